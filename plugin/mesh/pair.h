/* A convex body among the triangles that are close to it, and what the searches ask of each kind of body.
 *
 * A body is a hull, which may be a box's, or else round. All is in its frame, around its centre. */
#pragma once
#include "../geometry/clip.h"
#include "adjacency.h"
#include "best_first.h"
#include "driver.h"

/* How far each corner of a triangle is in front of eight of a hull's planes. */
typedef struct {
    float corners[3][LANES];
} HeightBlock;

typedef struct MeshPair {
    LocalMesh mesh;
    const Hull *hull; /* null for a round body */
    RoundSizes round;
    ShapeBounds bounds;
    double inner_radius;  /* inscribed, around the centre */
    Pose frame;           /* in the mesh */
    Vec3 mean;            /* of the geom's points */
    double noise;         /* in a length that has been through floats */
    bool is_thin;         /* a hull whose edges may be so sharp that floats cannot tell where they end */
    HeightBlock *heights; /* room for all of a hull's faces */
    const struct TriangleTests *tests;
    const struct MeshKernel *kernel;
} MeshPair;

typedef struct {
    Vec3 point;     /* that both hold */
    Vec3 lowest;    /* the body's deepest point behind the triangle's plane */
    double depth;   /* of that point */
    unsigned edges; /* a bit for each that passes through the body */
    Span spans[3];  /* of those */
} Overlap;

typedef enum { AXIS_OF_FACE, AXIS_OF_EDGE, AXIS_OF_CORNER } TriangleAxisKind;

typedef struct {
    Vec3 normal;  /* into the body */
    double depth; /* once the body has moved so far along it, the two are apart */
    TriangleAxisKind kind;
    int feature;      /* which edge or corner of the triangle */
    int body_feature; /* tells apart the body's features that an edge can cross; -1 if it crosses none */
    double crossing;  /* how far along the edge's line it does */
    double miss;      /* how far from that feature's line the normal leads from there */
    bool is_over;     /* it leads to the body's feature itself, and not just to its line or plane */
    bool is_open;     /* the edge or corner lies on the surface's border */
} TriangleAxis;

/* A body against one triangle. Vectors are passed by address: a copy of one would be read in wider pieces than it was
 * written, which stalls. */
typedef struct TriangleTests {
    /* The point that lies farthest against a normal. */
    Vec3 (*lowest_point)(const MeshPair *pair, const Vec3 *normal);
    /* The part of a whole line that lies in the body. If there is none, it ends before it starts. */
    Span (*span_of_line)(const MeshPair *pair, const Vec3 *start, const Vec3 *direction);
    /* How far a point in the body is from its underside, but no more than the axis's depth. Steep surfaces are left
     * out: where an edge enters through one of those, it is the face beyond that bears on it. */
    double (*depth_to_underside)(const MeshPair *pair, const TriangleAxis *axis, const Vec3 *point);
    /* Sets the overlap's edges and their spans, after the body has been shifted. Fails if the two are clearly apart. */
    bool (*clip_edges)(const MeshPair *pair, const PlacedTriangle *triangle, const Vec3 *shift, Overlap *overlap);
    /* Replaces the axis if a corner gives a shallower one. The corner need not lie in the body. */
    void (*try_corner)(const MeshPair *pair, const PlacedTriangle *triangle, int corner, Adjacency *adjacency,
                       TriangleAxis *axis);
    /* The same for an edge, at a point of it. The axis comes in with that edge's number, and the depth to beat. */
    void (*search_edge)(const MeshPair *pair, const PlacedTriangle *triangle, const Vec3 *point, Adjacency *adjacency,
                        TriangleAxis *axis);
} TriangleTests;

extern const TriangleTests ods_round_triangle_tests;

/* What is compiled for each instruction set. */
typedef struct MeshKernel {
    TreeDescent *descend;
    /* Gives each triangle a gap that is no more than its distance from the body. On a floor, all that is under a
     * triangle counts as part of it. There must be room for whole blocks of gaps. */
    void (*measure_gaps)(const MeshPair *pair, const Triangles *near, bool is_floor, float *gaps);
    SearchKernel search;
    /* See plane.inl and overlay.inl. */
    void (*collide_with_plane)(const MeshPair *pair, const Vec3 *normal, double offset, int limit, MeshContacts *found);
    bool (*overlay)(const MeshQuery *query, const MeshPair *pair, MeshContacts *found);
    bool (*confirm_plane)(const MeshPair *pair, const Triangles *near, MeshContacts *found);
    TriangleTests hull_tests;
} MeshKernel;

static inline TreeDescent *descent_in(const Backend *backend) { return backend->mesh->descend; }

static inline void set_face_axis(TriangleAxis *axis, const PlacedTriangle *triangle, double depth)
{
    *axis = (TriangleAxis){triangle->normal, depth, AXIS_OF_FACE, .feature = -1, .body_feature = -1};
}

/* What a search of an edge starts from. */
static inline TriangleAxis edge_axis_to_beat(const PlacedTriangle *triangle, int edge, double depth)
{
    return (TriangleAxis){triangle->normal, depth, AXIS_OF_EDGE, .feature = edge, .body_feature = -1};
}

static inline double limit_set_by(const MeshPair *pair, const TriangleAxis *axis)
{
    return axis->depth * (1 - FACE_PREFERENCE) - 4 * pair->noise;
}

static inline bool is_in_prism(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 point)
{
    double inset = min(inset_from_edge(triangle, 0, point), inset_from_edge(triangle, 1, point));
    return min(inset, inset_from_edge(triangle, 2, point)) >= -pair->noise;
}

/* Notes the part of an edge's line that lies in the body. */
static inline void set_edge_span(const PlacedTriangle *triangle, int edge, Span span, Overlap *overlap)
{
    span = overlap->spans[edge] = (Span){max(span.from, 0), min(span.to, triangle->lengths[edge])};
    overlap->edges |= (unsigned)(span.from <= span.to) << edge;
}

static inline Vec3 lowest_point_of(const MeshPair *pair, Vec3 normal)
{
    return pair->tests->lowest_point(pair, &normal);
}

/* How far the body extends from its centre against a normal. */
static inline double extent_under(const MeshPair *pair, Vec3 normal)
{
    return -dot(normal, lowest_point_of(pair, normal));
}

/* Whether the body is so narrow where it has sunk in along a normal, that a move to the side may free it far sooner. A
 * box or a round body has no sharp tip, and widens at once to its whole thickness. */
static inline bool is_slender_along(const MeshPair *pair, Vec3 normal, double depth)
{
    bool is_blunt = !pair->hull || pair->hull->cuboid;
    return (is_blunt ? depth : extent_under(pair, normal)) > 4 * pair->inner_radius;
}

/* Whether the body reaches so much farther behind a wall's plane than a contact is deep, that it has passed the wall.
 */
static inline bool is_glancing(const MeshPair *pair, double behind, double depth)
{
    return behind > 2 * (depth + PATCH_SLOPE * pair->bounds.radius);
}

/* Whether the body is in deeper than it is thick. On a hollow surface it must then be held where it enters: see
 * ods_hold_where_pierced. */
static inline bool has_pierced(const MeshPair *pair, const MeshContacts *found)
{
    return found->count > 0 && found->at[0].depth > max(pair->inner_radius, pair->mesh.weld);
}

/* A heightfield is as good as hollow if the body could swing right through its thickness. */
static inline bool may_fall_through(const MeshQuery *query, const MeshPair *pair, const MeshContacts *found)
{
    return has_pierced(pair, found) &&
           isgreater(query->shapes[1].source->field.bottom, pair->frame.position.y - 2 * pair->bounds.radius);
}

/* The search for a hull's contacts with a mesh: what its lane loops, which are compiled for each instruction set, share
 * with the rest of it. per_triangle.c has the stages. */
#pragma once
#include "../geometry/clip.h"
#include "../hull/hull.h"
#include "adjacency.h"

/* How far each corner of a triangle is in front of eight of the hull's planes. */
typedef struct {
    float corners[3][LANES];
} HeightBlock;

/* A hull among the triangles that are close to it. All is in the hull's frame, around its centre. */
typedef struct {
    LocalMesh mesh;
    const Hull *hull;
    Vec3 mean;            /* of the geom's points */
    double noise;         /* in a length that has been through floats */
    bool is_thin;         /* its edges may be so sharp that floats cannot tell where they end */
    HeightBlock *heights; /* room for all of the hull's faces */
    const struct MeshKernel *kernel;
} MeshPair;

typedef struct {
    Vec3 point;     /* that both hold */
    Vec3 lowest;    /* the hull's deepest vertex behind the triangle's plane */
    double depth;   /* of that vertex */
    unsigned edges; /* a bit for each that passes through the hull */
    Span spans[3];  /* of those */
} Overlap;

typedef enum { AXIS_OF_FACE, AXIS_OF_EDGE, AXIS_OF_CORNER } TriangleAxisKind;

typedef struct {
    Vec3 normal;  /* into the hull */
    double depth; /* once the hull has moved so far along it, the two are apart */
    TriangleAxisKind kind;
    int feature;   /* which edge or corner */
    int hull_edge; /* that an edge crosses */
    bool is_open;  /* the edge or corner lies on the surface's border */
} TriangleAxis;

/* If the edge gave no axis, its hull edge is -1, and its depth is the one that was to be beaten. */
typedef struct {
    Vec3 middle, direction;
    TriangleAxis axis;
} EdgeOutcome;

/* What the triangles of one query share. */
enum { EDGES_REMEMBERED = 8 };
typedef struct {
    EdgeOutcome edges[EDGES_REMEMBERED];
    int edge_count; /* ever */
    Adjacency adjacency;
} AxisSearch;

/* For eight vertices: how far inside each side of the prism, and how far behind the triangle. */
enum { DEPTH_ROW = 3 };
typedef struct {
    float rows[4][LANES];
} InsetBlock;

typedef struct {
    Vec3 down;      /* the direction of the sweep */
    Vec3 inward[3]; /* of its sides */
    const PlacedTriangle *triangle;
    InsetBlock *insets; /* room for all of the hull's vertices */
} Prism;

/* How many vertices of the hull are behind the triangle's plane, and how many of those are within the prism. */
typedef struct {
    int all, within;
} Submerged;

/* Vectors are passed by address: a copy of one would be read in wider pieces than it was written, which stalls. */
typedef struct MeshKernel {
    /* Gives each triangle a gap that is no more than its distance from the hull, whose pose in the mesh this is. There
     * must be room for whole blocks of gaps. */
    void (*measure_gaps)(const Hull *hull, const Pose *pose, Triangles near, float *gaps);
    /* Fills the local mesh with the triangles whose gaps are within reach. */
    void (*place_triangles)(const Pose *pose, Triangles near, const float *gaps, double reach, LocalMesh *mesh);
    /* Whether the hull crosses a triangle after it has been shifted. The overlap is in the shifted hull's frame. */
    bool (*crosses_triangle)(const MeshPair *pair, const PlacedTriangle *triangle, const Vec3 *shift, Overlap *overlap);
    /* Replaces the axis, if one of the triangle's edges or corners that lie in the hull gives a shallower one. */
    void (*improve_axis)(const MeshPair *pair, const PlacedTriangle *triangle, const Overlap *overlap,
                         AxisSearch *search, TriangleAxis *axis);
    /* The same for one corner, or for the axis's own edge at a point of it. Neither need lie in the hull. */
    void (*try_corner)(const MeshPair *pair, const PlacedTriangle *triangle, int corner, Adjacency *adjacency,
                       TriangleAxis *axis);
    void (*search_edge)(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 point, Adjacency *adjacency,
                        TriangleAxis *axis);
    /* Fills in the prism's insets. */
    Submerged (*measure_prism)(const MeshPair *pair, const Prism *prism);
} MeshKernel;

static inline void set_face_axis(TriangleAxis *axis, const PlacedTriangle *triangle, double depth)
{
    axis->normal = triangle->normal;
    axis->depth = depth;
    axis->kind = AXIS_OF_FACE;
    axis->feature = axis->hull_edge = -1;
    axis->is_open = false;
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

/* The part of a whole line that lies in a thin hull. If there is none, it ends before it starts. */
static inline Span span_in_doubles(const Hull *hull, Vec3 start, Vec3 direction)
{
    Span span = {-INFINITY, INFINITY};
    for (const Face *face = hull->faces; face < hull->faces + hull->face_count; face++)
        clip_span(&span, dot(face->normal, start) - face->offset - DOUBLE_ROUNDING * hull->bounds.radius,
                  dot(face->normal, direction));
    return span;
}

ALWAYS_INLINE Lanes submerged_in(const MeshPair *pair, const InsetBlock *block, int first)
{
    return lanes_and(lanes_at_least(lanes_load(block->rows[DEPTH_ROW]), lanes_splat(0)),
                     lanes_first(pair->hull->vertex_count - first));
}

/* Whether the hull no longer crosses a triangle once it has moved so far along a normal. */
static inline bool is_freed_after(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 normal, double distance)
{
    Overlap overlap;
    const Vec3 shift = scaled(normal, distance);
    return !pair->kernel->crosses_triangle(pair, triangle, &shift, &overlap);
}

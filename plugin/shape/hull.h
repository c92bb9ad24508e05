/* A prepared hull: one immutable allocation, with every position relative to the hull's centre.
 * The last block of each array is padded with copies of a real entry. */
#ifndef ODESAT_SHAPE_HULL_H
#define ODESAT_SHAPE_HULL_H

#include "base/assertions.h"
#include "base/status.h"
#include "base/tolerances.h"
#include "base/tuning.h"
#include "simd/blocks.h"

enum { HULL_MAX_POINTS = 65535 };

/* A polygon, as POLYGON_ROWS rows of count + 1 floats. The last column repeats the first. */
typedef struct {
    int32_t start, count;
} Polygon;

/* A border is the plane through a side, upright on the polygon and facing outward. */
enum { POLYGON_CORNER = 0, POLYGON_SIDE_NORMAL = 3, POLYGON_SIDE_OFFSET = 6, POLYGON_EDGE = 7, POLYGON_ROWS = 8 };

typedef struct {
    Vec3 normal;
    double offset;
    Polygon ring;
    /* Nearly coplanar neighbours form a patch, which is one face to the manifold. */
    Polygon outline;
    int32_t next_in_patch; /* a circular list */
    bool warped;           /* one plane cannot stand for the whole patch */
    bool ragged;           /* the outline, which is convex, takes in parts of other faces */
    bool pointed;          /* the outline has a corner that is too sharp to clip against */
} Face;

/* Seen from outside, face[0] is on the left of the way from vertex[0] to vertex[1]. */
typedef struct {
    int32_t vertex[2], face[2];
    float inverse_length;
    float min_extent; /* of the hull along the edge's normals */
} Edge;

typedef struct {
    VecBlock normal;
    float offset[LANES];
} PlaneBlock;

/* An edge's arc on the Gauss map: the normals cos(t) mid + sin(t) tangent, for |t| up to a half angle.
 * Unlike the two face normals, this frame is as accurate for a knife edge as for a nearly flat one. */
typedef struct {
    PlaneBlock mid, tangent; /* both planes hold the edge */
    float cos_half[LANES], sin_half[LANES];
    VecBlock direction; /* from vertex[0] to vertex[1] */
} ArcBlock;

/* For each of eight blocks of faces or edges, a cone around its normals. */
typedef struct {
    VecBlock axis;
    float cosine[LANES], sine[LANES];
    float min_offset[LANES]; /* of the hull's surface along any of those normals */
} ConeBlock;

/* The edges that leave one vertex. */
typedef struct {
    VecBlock direction;
    int32_t edge[LANES];
} SpokeBlock;

typedef struct {
    Vec3 center;         /* of a large inscribed sphere, in the geom's frame */
    double radius;       /* bounding, around the centre */
    double size;         /* the contract's radius: bounding, around the mean of the points */
    double lever;        /* a bound on both radii, around the centre: it turns an angle into motion */
    double inner_radius; /* inscribed, around the centre */
    double shortest_edge;
    int32_t vertex_count, face_count, edge_count;
    int32_t cube_map_size; /* zero unless the hull is big */

    VecBlock *vertex_blocks;
    Vec3 *vertices; /* with room to load a fourth element */
    Face *faces;
    Edge *edges;
    PlaneBlock *planes;
    ArcBlock *arcs;
    SpokeBlock *spokes;
    int32_t *first_spoke_block; /* for each vertex, and one more */
    float *rings;
    ConeBlock *face_cones, *edge_cones;
    int32_t *cube_map; /* a cube map from directions to vertices that are about the farthest that way */

    size_t bytes;
    size_t scratch_bytes; /* what a query needs for this hull */
} Hull;

/* The hull of 1 to HULL_MAX_POINTS points. A flat or collinear set is thickened within HULL_FUZZ.
 * Release it with free(). */
Status ods_hull_from_points(const Vec3 *points, int count, Hull **hull);

/* The same for a box around the origin, without Qhull. */
Status ods_hull_from_box(Vec3 half_lengths, Hull **hull);

ALWAYS_INLINE int cone_blocks(int count) { return blocks_for(count) > FEW_BLOCKS ? blocks_for(blocks_for(count)) : 0; }

ALWAYS_INLINE float *polygon_row(const Hull *hull, Polygon ring, int row)
{
    return hull->rings + ring.start + (ptrdiff_t)row * (ring.count + 1);
}

ALWAYS_INLINE int other_vertex(const Edge *edge, int vertex) { return edge->vertex[0] ^ edge->vertex[1] ^ vertex; }
ALWAYS_INLINE int other_face(const Edge *edge, int face) { return edge->face[0] ^ edge->face[1] ^ face; }

/* The cell of a nonzero direction: the cube's face is named by the largest component and its sign. */
ALWAYS_INLINE int cube_map_cell(int side, Vec3 direction)
{
    const double parts[5] = {direction.x, direction.y, direction.z, direction.x, direction.y};
    int axis = fabs(parts[1]) > fabs(parts[0]);
    axis = fabs(parts[2]) > fabs(parts[axis]) ? 2 : axis;
    double half = 0.5 * side, scale = 0.999 * half / (fabs(parts[axis]) + 1e-300);
    int row = (int)(half + scale * parts[axis + 1]), column = (int)(half + scale * parts[axis + 2]);
    return ((2 * axis + (parts[axis] < 0)) * side + row) * side + column;
}

#endif

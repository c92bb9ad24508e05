/* A hull's edges, vertices and faces, laid out for the lanes: as arcs, spokes and polygons.
 *
 * These take three times the memory of the rest, and a query reads only a few of them. So a hull starts lean, and a
 * query makes what it needs in a workspace. Only a hull that is searched often gets them all, as tables. The same
 * functions fill both, so no answer depends on which kind of hull gave it. */
#pragma once
#include "packing.h"

/* An edge's arc on the Gauss map: the normals cos(t) mid + sin(t) tangent, for |t| up to a half angle. Unlike the two
 * face normals, this frame is as accurate for a knife edge as for a nearly flat one. */
typedef struct ArcBlock {
    PlaneBlock mid; /* both planes hold the edge */
    PlaneBlock tangent;
    float cos_half[LANES];
    float sin_half[LANES];
    VecBlock direction; /* of the edge */
} ArcBlock;

/* A vertex's spokes are the edges that leave it. */
typedef struct SpokeBlock {
    VecBlock direction;
    int32_t edge[LANES];
} SpokeBlock;

typedef struct {
    const SpokeBlock *first;
    const SpokeBlock *end;
} Spokes;

/* The rows of a polygon. A side plane runs through an edge, upright on the polygon and facing outward. A float holds
 * any edge's number exactly, and an integer would reach the lanes as a slow denormal. */
enum { POLYGON_CORNER = 0, POLYGON_SIDE_NORMAL = 3, POLYGON_SIDE_OFFSET = 6, POLYGON_EDGE = 7, POLYGON_ROWS = 8 };

/* A face, or the outline of a patch. Each row has count + 1 floats, of which the last repeats the first. */
typedef struct Polygon {
    float *rows;
    int32_t count;
    float sharpest; /* 2 sin(t / 2), for the smallest angle t at a corner */
} Polygon;

/* A second header for a lean hull, unpacked and with tables behind it; or null. It must not outlive the lean one.
 * Release it with free(). Its `bytes` are its own. */
Hull *ods_hull_with_tables(const Hull *lean);

/* These three write to a lean hull's workspace. Spokes and polygons share one place, so each call ends the last's. */
COLD ArcBlock *ods_make_arcs(const Hull *hull);
COLD Spokes ods_make_spokes(const Hull *hull, int vertex);
COLD Polygon ods_make_polygon(const Hull *hull, int index);

static inline size_t arc_bytes_for(const Hull *hull)
{
    return aligned_size((size_t)blocks_for(hull->edge_count) * sizeof(ArcBlock));
}

/* What a query needs for a lean hull. */
static inline size_t workspace_bytes_for(const Hull *hull)
{
    return unpacked_bytes_for(hull) + arc_bytes_for(hull) +
           aligned_size((size_t)(hull->vertex_count + 3) * POLYGON_ROWS * sizeof(float));
}

/* Gives a query its own copy of a lean hull, in so much memory. */
static inline void open_workspace(const Hull *lean, char *memory, Hull *copy)
{
    *copy = *lean;
    ods_unpack(copy, memory);
    copy->workspace = memory + unpacked_bytes_for(lean);
}

/* Makes sure of hull->tables.arcs. If the hull is lean, this is the query's own copy of it, and may be written. */
ALWAYS_INLINE void require_arcs(const Hull *hull)
{
    if (!LIKELY(hull->tables.arcs)) ((Hull *)hull)->tables.arcs = ods_make_arcs(hull);
}

ALWAYS_INLINE Spokes spokes_of(const Hull *hull, int vertex)
{
    if (!LIKELY(hull->tables.spokes)) return ods_make_spokes(hull, vertex);
    const int32_t *first = hull->tables.first_spoke_block + vertex;
    return (Spokes){hull->tables.spokes + first[0], hull->tables.spokes + first[1]};
}

static inline float measure_inverse_length(const Hull *hull, int edge)
{
    const HalfEdge *halves = hull->edges[edge].half;
    double squared = squared_length(sub(hull->vertices[halves[1].vertex], hull->vertices[halves[0].vertex]));
    return 1 / sqrtf((float)max(squared, HULL_SMALLEST * HULL_SMALLEST));
}

ALWAYS_INLINE float inverse_edge_length(const Hull *hull, int edge)
{
    const float *table = hull->tables.inverse_lengths;
    return LIKELY(table) ? table[edge] : measure_inverse_length(hull, edge);
}

/* The index is a face's, or the number of faces plus a patch's. */
ALWAYS_INLINE Polygon polygon_of(const Hull *hull, int index)
{
    return LIKELY(hull->tables.polygons) ? hull->tables.polygons[index] : ods_make_polygon(hull, index);
}

ALWAYS_INLINE Polygon outline_of(const Hull *hull, int face)
{
    int patch = patch_of(hull, face);
    return polygon_of(hull, patch < 0 ? face : hull->face_count + patch);
}

ALWAYS_INLINE float *polygon_row(Polygon polygon, int row)
{
    return polygon.rows + (ptrdiff_t)row * (polygon.count + 1);
}

static inline bool is_lean(const Hull *hull) { return hull->edge_count > 0 && !hull->tables.polygons; }

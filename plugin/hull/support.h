/* The vertex of a hull that lies farthest along a direction, and the plane that a point is highest over. */
#pragma once
#include "../simd/lanes.h"
#include "indexes.h"
#include "tables.h"

static inline NativeVec3 vertex_of(const Hull *hull, int vertex) { return v_load(&hull->vertices[vertex].x); }
static inline NativeVec3 normal_of(const Face *face) { return v_load(&face->normal.x); }

ALWAYS_INLINE float scan_height(const Hull *hull, NativeVec3 direction)
{
    Lanes3 along = lanes3_of(direction);
    const VecBlock *block = hull->vertex_blocks;
    const VecBlock *end = block + blocks_for(hull->vertex_count);
    Lanes height = lanes3_dot(along, lanes3_load(block));
    while (++block < end) height = lanes_max(height, lanes3_dot(along, lanes3_load(block)));
    return lanes_reduce_max(height);
}

/* A point's greatest height over the hull's planes: negative inside. */
ALWAYS_INLINE float scan_planes(const Hull *hull, NativeVec3 point)
{
    Lanes3 lanes = lanes3_of(point);
    Lanes highest = height_over(hull->planes, lanes);
    for (int i = 1; i < blocks_for(hull->face_count); i++)
        highest = lanes_max(highest, height_over(&hull->planes[i], lanes));
    return lanes_reduce_max(highest);
}

ALWAYS_INLINE Maximum beyond_side_planes(Polygon polygon, int block, Lanes3 point)
{
    const float *side = polygon_row(polygon, POLYGON_SIDE_NORMAL) + (ptrdiff_t)block * LANES;
    ptrdiff_t stride = polygon.count + 1;
    Lanes beyond = lanes_sub(lanes3_dot(lanes3_rows(side, stride), point), lanes_load(side + 3 * stride));
    Maximum winner = lanes_argmax(lanes_where(lanes_first(polygon.count - block * LANES), beyond));
    winner.block = block;
    return winner;
}

/* The side plane that a point is farthest beyond: by a negative distance, if it is over the polygon. */
ALWAYS_INLINE Maximum farthest_side_plane(Polygon polygon, Lanes3 point)
{
    Maximum side = beyond_side_planes(polygon, 0, point);
    for (int block = 1; block * LANES < polygon.count; block++) {
        Maximum next = beyond_side_planes(polygon, block, point);
        if (next.score > side.score) side = next;
    }
    return side;
}

/* One column of three rows. */
static inline NativeVec3 polygon_vector(Polygon polygon, int row, int column)
{
    return v_of((Vec3){polygon_row(polygon, row)[column], polygon_row(polygon, row + 1)[column],
                       polygon_row(polygon, row + 2)[column]});
}

/* Padding repeats the last entry in later lanes, so it never wins. */
ALWAYS_INLINE int scan_support(const Hull *hull, NativeVec3 direction)
{
    Lanes3 along = lanes3_of(direction);
    const VecBlock *block = hull->vertex_blocks;
    const VecBlock *end = block + blocks_for(hull->vertex_count);
    if (hull->vertex_count <= LANES) return lanes_argmax(lanes3_dot(along, lanes3_load(block))).lane;
    Argmax argmax = argmax_start();
    do argmax_offer(&argmax, lanes3_dot(along, lanes3_load(block)));
    while (++block < end);
    return index_of_max(argmax_result(&argmax));
}

typedef struct {
    int edge;
    float slope;
} Spoke;

/* The edge from a vertex that rises most steeply along a unit direction. */
ALWAYS_INLINE Spoke steepest_spoke(const Hull *hull, int vertex, Lanes3 along)
{
    Spokes spokes = spokes_of(hull, vertex);
    const SpokeBlock *block = spokes.first;
    Maximum winner = lanes_argmax(lanes3_dot(along, lanes3_load(&block->direction)));
    Spoke steepest = {block->edge[winner.lane], winner.score};
    while (++block < spokes.end) {
        winner = lanes_argmax(lanes3_dot(along, lanes3_load(&block->direction)));
        if (winner.score > steepest.slope) steepest = (Spoke){block->edge[winner.lane], winner.score};
    }
    return steepest;
}

/* For a big hull: hill climbing along the edges, from the vertex in its cube map, until a vertex is high `enough`.
 * Rounding can stop this short on a nearly flat stretch. Any vertex still gives a lower bound of a depth, and a depth
 * that wins is confirmed. */
static int climb_support(const Hull *hull, NativeVec3 direction, double enough)
{
    int vertex = hull->cube_map[cube_map_cell(hull->cube_map_size, v_plain(direction))];
    Lanes3 along = lanes3_of(direction);
    for (int steps = 1; steps <= hull->vertex_count && v_dot(direction, vertex_of(hull, vertex)) < enough; steps++) {
        Spoke spoke = steepest_spoke(hull, vertex, along);
        if (spoke.slope < MIN_SLOPE) break;
        vertex = other_vertex(&hull->edges[spoke.edge], vertex);
    }
    return vertex;
}

/* The support to within rounding, on any hull. */
ALWAYS_INLINE int quick_support(const Hull *hull, NativeVec3 direction)
{
    return is_big(hull) ? climb_support(hull, direction, INFINITY) : scan_support(hull, direction);
}

/* Whether every edge from a vertex, save the `level` one, clearly falls. Then no vertex is higher. */
ALWAYS_INLINE bool is_peak(const Hull *hull, int vertex, int level, NativeVec3 direction)
{
    Lanes3 along = lanes3_of(direction);
    unsigned falling = (1u << LANES) - 1;
    Spokes spokes = spokes_of(hull, vertex);
    const SpokeBlock *block = spokes.first;
    do {
        Lanes falls = lanes_above(lanes_splat(-MIN_SLOPE), lanes3_dot(along, lanes3_load(&block->direction)));
        falling &= lanes_bits(lanes_or(falls, lanes_equal(block->edge, level)));
    } while (++block < spokes.end);
    return falling == (1u << LANES) - 1;
}

/* The true support, given the one that climbing found. */
static inline int sure_support(const Hull *hull, int vertex, NativeVec3 direction)
{
    return is_peak(hull, vertex, -1, direction) ? vertex : scan_support(hull, direction);
}

/* Whether no vertex of one hull stands out along the axis beyond this one. */
ALWAYS_INLINE bool is_highest(const Hull *hull, int vertex, int level_edge, NativeVec3 direction)
{
    if (hull->vertex_count > 2 * LANES && is_peak(hull, vertex, level_edge, direction)) return true;
    return scan_height(hull, direction) <= v_dot(direction, vertex_of(hull, vertex)) + HULL_FUZZ * hull->bounds.radius;
}

/* The vertex of a hull that lies farthest along a direction. */
#pragma once
#include "sat/query.h"
#include "simd/lanes.h"

/* A smaller slope along an edge may be rounding, and following it could go round in circles. */
#define LEAST_SLOPE 3e-7f

ALWAYS_INLINE float scan_height(const Hull *hull, Vec3 direction)
{
    Lanes3 along = lanes3_of(direction);
    const VecBlock *block = hull->vertex_blocks, *last = block + blocks_for(hull->vertex_count) - 1;
    Lanes even = lanes3_dot(along, lanes3_load(last)), odd = even;
    for (; block < last; block += 2) {
        even = lanes_max(even, lanes3_dot(along, lanes3_load(block)));
        odd = lanes_max(odd, lanes3_dot(along, lanes3_load(block + 1)));
    }
    return lanes_largest(lanes_max(even, odd));
}

/* Padding repeats the last entry, and a padded lane can win a tie between blocks. */
ALWAYS_INLINE int unpadded(Winner winner, int count)
{
    return winner_index(winner) < count ? winner_index(winner) : count - 1;
}

ALWAYS_INLINE int scan_support(const Hull *hull, Vec3 direction)
{
    Lanes3 along = lanes3_of(direction);
    Leaders leaders = leaders_start(lanes3_dot(along, lanes3_load(hull->vertex_blocks)));
    for (int i = 1; i < blocks_for(hull->vertex_count); i++)
        leaders_offer(&leaders, lanes3_dot(along, lanes3_load(&hull->vertex_blocks[i])), i);
    return unpadded(leaders_winner(&leaders), hull->vertex_count);
}

typedef struct {
    int edge;
    float slope;
} Spoke;

/* The edge from a vertex that rises most steeply along a unit direction. */
ALWAYS_INLINE Spoke steepest_spoke(const Hull *hull, int vertex, Vec3 direction)
{
    Lanes3 along = lanes3_of(direction);
    Spoke steepest = {0, LANES_LOWEST};
    const SpokeBlock *block = &hull->spokes[hull->first_spoke_block[vertex]];
    do {
        Winner winner = lanes_winner(lanes3_dot(along, lanes3_load(&block->direction)));
        if (winner.score > steepest.slope) steepest = (Spoke){block->edge[winner.lane], winner.score};
    } while (++block < &hull->spokes[hull->first_spoke_block[vertex + 1]]);
    return steepest;
}

/* On a big hull, rounding can stop this short on a nearly flat stretch. Any vertex still gives a lower
 * bound of a depth, and a depth that wins is checked by a scan. */
static int quick_support(const Hull *hull, Vec3 direction)
{
    if (!hull->atlas_side) return scan_support(hull, direction);
    int vertex = hull->atlas[atlas_cell(hull->atlas_side, direction)];
    for (int steps = hull->vertex_count; steps > 0; steps--) {
        Spoke spoke = steepest_spoke(hull, vertex, direction);
        if (spoke.slope < LEAST_SLOPE) break;
        vertex = other_vertex(&hull->edges[spoke.edge], vertex);
    }
    return vertex;
}

/* The depth along any direction, from the real vertices. It names no facet. */
static void measure_axis(const Query *query, Vec3 normal, Axis *axis)
{
    int a = scan_support(query->hull[0], normal), b = scan_support(query->hull[1], outward(query, 1, normal));
    Vec3 on_a = query->hull[0]->vertices[a], on_b = transform(&query->into[0], query->hull[1]->vertices[b]);
    *axis = (Axis){{{a, b}, {VERTEX, VERTEX}}, normal, dot(normal, sub(on_a, on_b)), {on_a, on_b}, 0};
}

/* Whether no vertex stands out beyond the features that gave the axis its depth. */
ALWAYS_INLINE bool is_confirmed(const Query *query, const Axis *axis)
{
    bool confirmed = true;
    for (int side = 0; side < 2; side++) {
        if (axis->features.kind[side] == FACE) continue;
        const Hull *hull = query->hull[side];
        Vec3 direction = outward(query, side, axis->normal);
        int index = axis->features.index[side];
        int vertex = axis->features.kind[side] == EDGE ? hull->edges[index].vertex[0] : index;
        confirmed &= scan_height(hull, direction) <= dot(direction, hull->vertices[vertex]) + HULL_FUZZ * hull->radius;
    }
    return confirmed;
}

/* The best axis among the pairs of two lists of edges, a pair in each lane.
 *
 * Two edges give a facet only if A's arc crosses B's negated arc on the Gauss map. The usual test takes
 * three signs, which are noise for nearly parallel edges. Here the axis is built on A's arc, square to
 * B's edge, and then tested against both arcs. Whatever passes is a real axis with its real depth. */
#pragma once
#include "sat/faces.inl"

typedef struct {
    int32_t *edges;
    int count;
} EdgeList;

typedef struct {
    Lanes3 mid, side;
    Lanes mid_offset, side_offset, cos_half, sin_half;
} Arcs;

/* B's edges in A's frame. */
typedef struct {
    VecBlock mid, side, direction, point;
    float cos_half[LANES], sin_half[LANES];
} MovedBlock;

ALWAYS_INLINE Arcs gather_arcs(const ArcBlock *arcs, const int32_t *list)
{
    const size_t stride = sizeof *arcs;
    return (Arcs){gather3(&arcs->mid.normal, stride, list), gather3(&arcs->side.normal, stride, list),
                  gather(arcs->mid.offset, stride, list),   gather(arcs->side.offset, stride, list),
                  gather(arcs->cos_half, stride, list),     gather(arcs->sin_half, stride, list)};
}

ALWAYS_INLINE void move_arcs(const Arcs *arcs, const Pose *pose, MovedBlock *moved)
{
    Lanes3 mid = lanes3_rotate(&pose->rotation, arcs->mid), side = lanes3_rotate(&pose->rotation, arcs->side);
    Lanes3 point = lanes3_blend(arcs->mid_offset, mid, arcs->side_offset, side), shift = lanes3_of(pose->position);
    lanes3_store(&moved->mid, mid);
    lanes3_store(&moved->side, side);
    lanes3_store(&moved->direction, lanes3_cross(mid, side));
    lanes3_store(&moved->point,
                 (Lanes3){lanes_add(point.x, shift.x), lanes_add(point.y, shift.y), lanes_add(point.z, shift.z)});
    lanes_store(moved->cos_half, arcs->cos_half);
    lanes_store(moved->sin_half, lanes_sub(lanes_splat(0), arcs->sin_half)); /* negates the arc */
}

/* The gap along each pair's axis, or "no candidate". The axis is not of unit length. */
ALWAYS_INLINE Lanes pair_gaps(const Arcs *a, const MovedBlock *moved, int index, Lanes3 *axis)
{
    const MovedBlock *b = &moved[block_of(index)];
    int lane = lane_of(index);
    Lanes3 direction = lanes3_splat(&b->direction, lane), point = lanes3_splat(&b->point, lane);
    Lanes on_side = lanes3_dot(a->side, direction), on_mid = lanes3_dot(a->mid, direction), sign = lanes_splat(-0.0f);
    Lanes x = lanes_abs(on_side), y = lanes_xor(lanes_xor(on_mid, sign), lanes_and(on_side, sign));
    *axis = lanes3_blend(x, a->mid, y, a->side);

    Lanes on_a = lanes_above(lanes_mul(x, a->sin_half), lanes_mul(lanes_abs(y), a->cos_half));
    Lanes b_x = lanes3_dot(*axis, lanes3_splat(&b->mid, lane)), b_y = lanes3_dot(*axis, lanes3_splat(&b->side, lane));
    Lanes on_b = lanes_above(lanes_mul(b_x, lanes_splat(b->sin_half[lane])),
                             lanes_mul(lanes_abs(b_y), lanes_splat(b->cos_half[lane])));
    /* Edges that are parallel to ten digits add nothing to their faces. */
    Lanes squared = lanes_dot2(x, x, y, y), parallel = lanes_splat(1e-20f);
    Lanes crossing = lanes_and(lanes_and(on_a, on_b), lanes_above(squared, parallel));

    Lanes gap = lanes_dot2(x, lanes_sub(lanes3_dot(a->mid, point), a->mid_offset), y,
                           lanes_sub(lanes3_dot(a->side, point), a->side_offset));
    return lanes_where(crossing, lanes_div(gap, lanes_sqrt(lanes_max(squared, parallel))));
}

static void search_edge_pairs(const Query *query, const EdgeList lists[2], char *scratch, Axis *best)
{
    MovedBlock *moved = (MovedBlock *)scratch;
    for (int side = 0; side < 2; side++) pad_list(lists[side].edges, lists[side].count);
    for (int i = 0; i < lists[1].count; i += LANES) {
        Arcs arcs = gather_arcs(query->hull[1]->arcs, lists[1].edges + i);
        move_arcs(&arcs, &query->into[0], &moved[block_of(i)]);
    }
    for (int i = 0; i < lists[0].count; i += LANES) {
        Arcs arcs = gather_arcs(query->hull[0]->arcs, lists[0].edges + i);
        Leaders leaders = leaders_start(lanes_splat(LANES_LOWEST));
        Lanes3 axes;
        for (int j = 0; j < lists[1].count; j++) leaders_offer(&leaders, pair_gaps(&arcs, moved, j, &axes), j);
        Winner winner = leaders_winner(&leaders);
        if (-winner.score >= depth_to_beat(query, best)) continue;

        VecBlock normals;
        pair_gaps(&arcs, moved, winner.block, &axes);
        lanes3_store(&normals, axes);
        improve(best, two_edges(0, lists[0].edges[i + winner.lane], lists[1].edges[winner.block]),
                unit(block_get(&normals, winner.lane)), -winner.score);
    }
    tally(query->counters, COUNT_EDGE_PAIRS_TESTED, (uint64_t)lists[0].count * (uint64_t)lists[1].count);
}

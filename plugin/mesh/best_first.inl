/* Lower bounds on the scores of eight boxes, by the shape's own box and its bounding ball, and the walk of a tree by
 * them. See best_first.h. */
#pragma once
#include "best_first.h"
#include "descent.inl"

ALWAYS_INLINE Lanes3 lanes3_positive_part(Lanes3 a) { return lanes3_max(a, lanes3_of_vec((Vec3){0, 0, 0})); }
ALWAYS_INLINE Lanes lanes3_length(Lanes3 a) { return lanes_sqrt(lanes3_dot(a, a)); }

/* Boxes around the shape's centre. */
typedef struct {
    Lanes3 centers, extents;
} LaneBoxes;

/* How far the shape must be shifted along each axis, at least and at most, for its own box to meet each of these. */
ALWAYS_INLINE void shifts_to_meet(const LaneShape *shape, const LaneBoxes *boxes, Lanes3 shifts[2])
{
    shifts[0] = lanes3_sub(lanes3_sub(boxes->centers, boxes->extents), lanes3_spread(shape->high, 1));
    shifts[1] = lanes3_sub(lanes3_add(boxes->centers, boxes->extents), lanes3_spread(shape->low, 1));
}

/* The ball also ranks the boxes that the shape's own meets. */
ALWAYS_INLINE Lanes bound_distances(const LaneShape *shape, const LaneBoxes *boxes)
{
    Lanes3 shifts[2];
    shifts_to_meet(shape, boxes, shifts);
    Lanes by_box =
        lanes3_length(lanes3_positive_part(lanes3_max(shifts[0], lanes3_scaled(shifts[1], lanes_splat(-1)))));
    Lanes by_ball =
        lanes_sub(lanes3_length(lanes3_positive_part(lanes3_sub(lanes3_abs(boxes->centers), boxes->extents))),
                  lanes_splat(shape->radius));
    return lanes_max(lanes_where(lanes_above(by_box, lanes_splat(0)), by_box), by_ball);
}

ALWAYS_INLINE void clip_travel(Lanes span[2], Lanes least, Lanes most, float inverse_rate)
{
    Lanes scale = lanes_splat(inverse_rate);
    const Lanes ends[2] = {lanes_mul(least, scale), lanes_mul(most, scale)};
    span[0] = lanes_max(lanes_min(ends[0], ends[1]), span[0]);
    span[1] = lanes_min(lanes_max(ends[0], ends[1]), span[1]);
}

/* The ball is held against a box around each, which is square to the way. */
ALWAYS_INLINE Lanes bound_travels(const LaneShape *shape, const LaneBoxes *boxes)
{
    Lanes room = lanes_splat(shape->radius * shape->radius);
    Lanes middle;
    Lanes half;
    for (int k = 0; k < 3; k++) {
        Lanes3 axis = lanes3_spread(shape->frame[k], 1);
        middle = lanes3_dot(axis, boxes->centers);
        half = lanes3_dot(lanes3_abs(axis), boxes->extents);
        Lanes aside = lanes_max(lanes_sub(lanes_abs(middle), half), lanes_splat(0));
        room = k < 2 ? lanes_sub(room, lanes_mul(aside, aside)) : room;
    }
    half = lanes_add(half, lanes_sqrt(lanes_abs(room)));
    Lanes span[2] = {lanes_sub(middle, half),
                     lanes_where(lanes_at_least(room, lanes_splat(0)), lanes_add(middle, half))};
    Lanes3 shifts[2];
    shifts_to_meet(shape, boxes, shifts);
    clip_travel(span, shifts[0].x, shifts[1].x, shape->inverse_rates[0]);
    clip_travel(span, shifts[0].y, shifts[1].y, shape->inverse_rates[1]);
    clip_travel(span, shifts[0].z, shifts[1].z, shape->inverse_rates[2]);
    return lanes_select(lanes_at_least(span[1], lanes_max(span[0], lanes_splat(0))), span[0], lanes_splat(INFINITY));
}

/* The nodes' own origin lies at `origin` from the shape's centre. */
ALWAYS_INLINE Lanes bound_nodes(const LaneShape *shape, const TreeNode *const nodes[LANES], Lanes3 origin)
{
    LaneBoxes boxes;
    read_eight_nodes(nodes, &boxes.centers, &boxes.extents);
    Lanes3 sizes = lanes3_add(lanes3_add(lanes3_abs(boxes.centers), boxes.extents), lanes3_abs(origin));
    boxes.extents = lanes3_add_scaled(boxes.extents, sizes, lanes_of(TREE_NOISE));
    boxes.centers = lanes3_add(boxes.centers, origin);
    return shape->moves ? bound_travels(shape, &boxes) : bound_distances(shape, &boxes);
}

static void bound_boxes(const LaneShape *shape, const TreeNode *boxes, int count, float bounds[LANES])
{
    const TreeNode *nodes[LANES];
    for (int i = 0; i < LANES; i++) nodes[i] = &boxes[clamped_index(i, count)];
    lanes_store(bounds, bound_nodes(shape, nodes, lanes3_of_vec((Vec3){0, 0, 0})));
    clear_wide_registers();
}

/* Takes eight nodes off the stack at a time. The children of the best go on top, so the first leaves are good ones. */
static void walk_tree(const LaneShape *shape, double limit, TreeWalk *walk)
{
    const Lanes3 origin = lanes3_of_vec(neg(shape->center));
    const Lanes most = lanes_of(min(limit, MAX_LANE_SCORE));
    const TreeNode **top = walk->stack + walk->depth;
    int32_t *leaves = walk->leaves + walk->leaf_count;
    while (top > walk->stack && top + LANES < walk->stack + walk->capacity && leaves < walk->leaves + LANES) {
        int count = top - walk->stack < LANES ? (int)(top - walk->stack) : LANES;
        const TreeNode *nodes[LANES];
        top -= count;
        for (int i = 0; i < LANES; i++) nodes[i] = top[clamped_index(i, count)];
        Lanes bounds = bound_nodes(shape, nodes, origin);
        unsigned wanted = lanes_bits(lanes_at_least(most, bounds)) & ((1u << count) - 1);
        int best = lanes_argmax(lanes_neg(bounds)).lane;
        for (unsigned bits = wanted & ~(1u << best); bits; bits &= bits - 1)
            sort_children(nodes[lowest_bit(bits)], 1, &top, &leaves);
        sort_children(nodes[best], wanted >> best & 1, &top, &leaves);
    }
    walk->depth = (int)(top - walk->stack);
    walk->leaf_count = (int)(leaves - walk->leaves);
    clear_wide_registers();
}

/* GJK and its ray cast (geometry/gjk.h) for a convex shape and eight triangles, one in each lane and with no branch.
 *
 * Floats cannot give the answer, but any direction shows a gap that the distance is not below, and any point of a
 * simplex one that it is not above. These bounds leave only a triangle or two for GJK in doubles.
 *
 * Each lane has its own unit of length, in which the shape and its triangle lie within 1 of the origin. */
#pragma once
#include "best_first.h"
#include "cull.inl"

/* A point of the shape minus a corner of the triangle. */
typedef struct {
    Lanes3 point;
    Lanes corner;
} LaneTip;

/* The fourth point of the simplex is the newest tip. At first, points are repeated. */
typedef struct {
    Lanes3 corners[3];
    Lanes scale;
    LaneTip old[3];
    Lanes3 nearest;
    Lanes nearest_corners;
} LaneSearch;

ALWAYS_INLINE LaneTip select_tip(Lanes mask, LaneTip yes, LaneTip no)
{
    return (LaneTip){lanes3_select(mask, yes.point, no.point), lanes_select(mask, yes.corner, no.corner)};
}

ALWAYS_INLINE Lanes3 lowest_of_shape(const LaneShape *shape, Lanes3 up)
{
    Lanes3 lowest = lanes3_spread(shape->points[0], 1);
    Lanes least = lanes3_dot(lowest, up);
    for (uint32_t i = 1; i < shape->count; i++) {
        Lanes3 point = lanes3_spread(shape->points[i], 1);
        Lanes height = lanes3_dot(point, up);
        lowest = lanes3_select(lanes_above(least, height), point, lowest);
        least = lanes_min(height, least);
    }
    if (shape->disc_radius == 0) return lowest;
    Lanes3 axis = lanes3_spread(shape->disc_axis, 1);
    Lanes3 across = lanes3_cross(axis, lanes3_cross(axis, up)); /* which is square to the axis however short it is */
    return lanes3_add_scaled(lowest, across, lanes_mul(lanes3_inverse_length(across), lanes_splat(shape->disc_radius)));
}

ALWAYS_INLINE LaneTip next_lane_tip(const LaneShape *shape, const LaneSearch *search, Lanes3 up)
{
    LaneTip highest = {search->corners[0], lanes_splat(NO_CORNERS + 1)};
    Lanes most = lanes3_dot(highest.point, up);
    for (int k = 1; k < 3; k++) {
        Lanes height = lanes3_dot(search->corners[k], up);
        highest = select_tip(lanes_above(height, most),
                             (LaneTip){search->corners[k], lanes_splat(NO_CORNERS + (float)(1 << k))}, highest);
        most = lanes_max(height, most);
    }
    highest.point = lanes3_sub(lanes3_scaled(lowest_of_shape(shape, up), search->scale), highest.point);
    return highest;
}

/* A point of the simplex, as the tip plus so much of each edge from there. It is nearer than the tip by the gain, in
 * squares. */
typedef struct {
    Lanes weights[3];
    Lanes gain;
} Blend;

ALWAYS_INLINE void try_blend(Lanes is_inside, Lanes gain, int first, Lanes of_first, Lanes of_next, Blend *best)
{
    Lanes is_better = lanes_and(is_inside, lanes_above(gain, best->gain));
    best->gain = lanes_select(is_better, gain, best->gain);
    Lanes *weights = best->weights;
    weights[first] = lanes_select(is_better, of_first, weights[first]);
    weights[next_corner(first)] = lanes_select(is_better, of_next, weights[next_corner(first)]);
    weights[previous_corner(first)] = lanes_select(is_better, lanes_splat(0), weights[previous_corner(first)]);
}

/* The nearest point of the three edges and the three faces that hold the tip. */
ALWAYS_INLINE Blend nearest_blend(const Lanes3 edges[3], Lanes3 tip)
{
    const Lanes zero = lanes_splat(0);
    Blend best = {{zero, zero, zero}, zero};
    Lanes along[3];
    Lanes whole[3];
    for (int k = 0; k < 3; k++) {
        along[k] = lanes_neg(lanes3_dot(tip, edges[k]));
        whole[k] = lanes_add(lanes3_dot(edges[k], edges[k]), lanes_splat(LANES_TINY));
        Lanes weight = lanes_div(lanes_min(lanes_max(along[k], zero), whole[k]), whole[k]);
        Lanes gain = lanes_mul(weight, lanes_sub(lanes_add(along[k], along[k]), lanes_mul(weight, whole[k])));
        try_blend(lanes_at_least(zero, zero), gain, k, weight, zero, &best);
    }
    for (int k = 0; k < 3; k++) {
        int next = next_corner(k);
        Lanes mixed = lanes3_dot(edges[k], edges[next]);
        Lanes area = lanes_sub(lanes_mul(whole[k], whole[next]), lanes_mul(mixed, mixed));
        Lanes u = lanes_sub(lanes_mul(along[k], whole[next]), lanes_mul(along[next], mixed));
        Lanes v = lanes_sub(lanes_mul(along[next], whole[k]), lanes_mul(along[k], mixed));
        Lanes is_inside = lanes_and(lanes_above(lanes_min(u, v), zero), lanes_above(area, lanes_add(u, v)));
        Lanes scale = lanes_div(lanes_splat(1), lanes_add(lanes_abs(area), lanes_splat(LANES_TINY)));
        u = lanes_mul(lanes_and(is_inside, u), scale);
        v = lanes_mul(lanes_and(is_inside, v), scale);
        Lanes gain = lanes_dot2(u, along[k], v, along[next]);
        try_blend(is_inside, lanes_mul(gain, lanes_splat(1 + (float)FLOAT_ROUNDING)), k, u, v, &best);
    }
    return best;
}

/* The shape has moved by `shift`. The oldest point that is not needed makes room. */
ALWAYS_INLINE void add_lane_tip(LaneSearch *search, LaneTip tip, Lanes3 shift)
{
    LaneTip *old = search->old;
    Lanes3 edges[3];
    for (int k = 0; k < 3; k++) edges[k] = lanes3_sub(old[k].point, tip.point);
    search->nearest = lanes3_add(tip.point, shift);
    search->nearest_corners = tip.corner;
    const Blend blend = nearest_blend(edges, search->nearest);
    Lanes is_needed[3];
    for (int k = 0; k < 3; k++) {
        is_needed[k] = lanes_above(blend.weights[k], lanes_splat(0));
        search->nearest = lanes3_add_scaled(search->nearest, edges[k], blend.weights[k]);
        search->nearest_corners = lanes_or(search->nearest_corners, lanes_and(is_needed[k], old[k].corner));
    }
    const LaneTip second = select_tip(lanes_and(is_needed[1], is_needed[2]), old[1], old[0]);
    old[2] = select_tip(is_needed[2], old[2], old[1]);
    old[1] = second;
    old[0] = tip;
}

/* The first direction leads from the triangle's middle to the shape's. */
ALWAYS_INLINE void open_lane_search(const LaneShape *shape, const Triangle *triangles, int count, LaneSearch *search)
{
    Lanes3 *corners = search->corners;
    load_corners(triangles, count, v_of(shape->center), corners);
    Lanes size = lanes_max(sum_of_sizes(corners[0]), lanes_max(sum_of_sizes(corners[1]), sum_of_sizes(corners[2])));
    search->scale = lanes_div(lanes_splat(1), lanes_add(size, lanes_splat(shape->radius)));
    for (int k = 0; k < 3; k++) corners[k] = lanes3_scaled(corners[k], search->scale);
    search->nearest = lanes3_scaled(lanes3_add(lanes3_add(corners[0], corners[1]), corners[2]), lanes_of(-1.0 / 3));
}

ALWAYS_INLINE void take_lane_tip(LaneSearch *search, int step, LaneTip tip, Lanes3 shift)
{
    if (step > 0) {
        add_lane_tip(search, tip, shift);
        return;
    }
    search->old[0] = search->old[1] = search->old[2] = tip;
    search->nearest = lanes3_add(tip.point, shift);
    search->nearest_corners = tip.corner;
}

ALWAYS_INLINE void estimate_distances(const LaneShape *shape, LaneSearch *search, Lanes limit, Lanes range,
                                      Estimates *estimates)
{
    const Lanes zero = lanes_splat(0);
    Lanes unit_length = lanes_div(lanes_splat(1), search->scale);
    Lanes noise = lanes_mul(unit_length, lanes_of(LANE_GJK_NOISE));
    Lanes ball = lanes_splat(shape->ball_radius);
    Lanes lower = lanes_neg(ball);
    Lanes upper = lanes_splat(-LANES_LOWEST);
    Lanes corners = lanes_splat(NO_CORNERS);
    Lanes3 normal = {zero, zero, zero};
    Lanes is_open = lanes_at_least(zero, zero);
    Lanes3 up = lanes3_unit(search->nearest);
    for (int step = 0; step < MAX_LANE_GJK_STEPS; step++) {
        const LaneTip tip = next_lane_tip(shape, search, up);
        lower = lanes_max(lanes_sub(lanes_mul(lanes3_dot(tip.point, up), unit_length), ball), lower);
        is_open = lanes_and(is_open, lanes_above(lanes_min(lanes_add(limit, noise), lanes_sub(upper, noise)), lower));
        if (!lanes_bits(is_open)) break;

        take_lane_tip(search, step, tip, (Lanes3){zero, zero, zero});
        Lanes size = lanes_sqrt(lanes_add(lanes3_dot(search->nearest, search->nearest), lanes_splat(LANES_TINY)));
        Lanes distance = lanes_sub(lanes_mul(size, unit_length), ball);
        Lanes is_nearer = lanes_above(upper, distance);
        up = lanes3_scaled(search->nearest, lanes_div(lanes_splat(1), size));
        is_open = lanes_and(is_open, is_nearer);
        upper = lanes_min(distance, upper);
        normal = lanes3_select(is_nearer, up, normal);
        corners = lanes_select(is_nearer, search->nearest_corners, corners);
        limit = lanes_min(lanes_sub(range, lanes_spread_max(lanes_neg(lanes_max(upper, zero)))), limit);
    }
    lanes_store(estimates->lower, lanes_sub(lower, noise));
    lanes_store(estimates->upper, lanes_add(upper, noise));
    lanes_store(estimates->corners, corners);
    lanes3_store(&estimates->normals, normal);
}

/* After a way of 2, the shape has passed its triangle. */
ALWAYS_INLINE void estimate_travel(const LaneShape *shape, LaneSearch *search, Lanes limit, Estimates *estimates)
{
    const Lanes zero = lanes_splat(0);
    const Lanes noise = lanes_of(LANE_GJK_NOISE);
    const Lanes past = lanes_splat(2);
    const Lanes3 direction = lanes3_spread(shape->frame[2], 1);
    Lanes ball = lanes_add(lanes_mul(lanes_splat(shape->ball_radius), search->scale), noise);
    Lanes unit_length = lanes_div(lanes_splat(1), search->scale);

    /* The first direction is taken from where the shape's ball would come to the triangle's middle. */
    Lanes ahead = lanes_sub(lanes_neg(lanes3_dot(search->nearest, direction)),
                            lanes_mul(lanes_splat(shape->radius), search->scale));
    Lanes3 up = lanes3_unit(lanes3_add_scaled(search->nearest, direction, lanes_max(ahead, zero)));
    Lanes travel = zero;
    Lanes is_open = lanes_at_least(zero, zero);
    for (int step = 0; step < MAX_LANE_GJK_STEPS; step++) {
        const LaneTip tip = next_lane_tip(shape, search, up);
        Lanes gap = lanes_sub(lanes3_dot(lanes3_add_scaled(tip.point, direction, travel), up), ball);
        Lanes rate = lanes_add(lanes_max(lanes_neg(lanes3_dot(direction, up)), zero), noise);
        travel = lanes_min(lanes_add(travel, lanes_div(lanes_max(gap, zero), rate)), past);
        is_open = lanes_and(is_open, lanes_above(lanes_min(lanes_mul(limit, search->scale), past), travel));
        if (!lanes_bits(is_open)) break;

        take_lane_tip(search, step, tip, lanes3_scaled(direction, travel));
        Lanes size = lanes_sqrt(lanes_add(lanes3_dot(search->nearest, search->nearest), lanes_splat(LANES_TINY)));
        Lanes has_arrived = lanes_above(lanes_add(ball, lanes_of(LANE_CAST_PRECISION)), size);
        up = lanes3_scaled(search->nearest, lanes_div(lanes_splat(1), size));
        is_open = lanes_select(has_arrived, zero, is_open);
        Lanes first = lanes_neg(lanes_spread_max(lanes_where(has_arrived, lanes_neg(lanes_mul(travel, unit_length)))));
        limit = lanes_min(first, limit);
    }
    lanes_store(estimates->lower,
                lanes_select(lanes_above(past, travel), lanes_mul(lanes_sub(travel, noise), unit_length),
                             lanes_splat(INFINITY)));
}

static void estimate_scores(const LaneShape *shape, const Triangle *triangles, int count, double limit, double range,
                            Estimates *estimates)
{
    LaneSearch search;
    Lanes most = lanes_of(min(limit, MAX_LANE_SCORE));
    open_lane_search(shape, triangles, count, &search);
    if (shape->moves) estimate_travel(shape, &search, most, estimates);
    else estimate_distances(shape, &search, most, lanes_of(range), estimates);
    clear_wide_registers();
}

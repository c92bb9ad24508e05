/* A gap between a body and each of many triangles, eight triangles at a time.
 *
 * Two axes are tried: the triangle's normal, and the line from the body's centre to the nearest point of its outline.
 * The triangle's extent along an axis comes from its corners, so an axis that rounding has spoilt is still a true one.
 */
#pragma once
#include "pair.h"

ALWAYS_INLINE Lanes sum_of_sizes(Lanes3 a)
{
    return lanes_add(lanes_add(lanes_abs(a.x), lanes_abs(a.y)), lanes_abs(a.z));
}

/* Around the body's centre, with the mesh's axes. The last lanes repeat the last triangle. */
ALWAYS_INLINE void load_corners(const Triangle *triangles, int count, NativeVec3 center, Lanes3 corners[3])
{
    for (int k = 0; k < 3; k++) {
        NativeFloat3 each[LANES];
        for (int lane = 0; lane < LANES; lane++)
            each[lane] = v_floats(v_sub(v_load_foreign(&triangles[clamped_index(lane, count)].corners[k].x), center));
        corners[k] = lanes3_transpose(each);
    }
}

/* Away from the origin. The edges are scaled first, so that no square overflows. */
ALWAYS_INLINE Lanes3 far_normal(const Lanes3 corners[3], Lanes size)
{
    Lanes scale = lanes_div(lanes_splat(1), lanes_add(size, lanes_splat(LANES_TINY)));
    Lanes3 area = lanes3_cross(lanes3_scaled(lanes3_sub(corners[1], corners[0]), scale),
                               lanes3_scaled(lanes3_sub(corners[2], corners[0]), scale));
    Lanes sign = lanes_and(lanes3_dot(area, corners[0]), lanes_splat(-0.0f));
    return lanes3_scaled(area, lanes_xor(lanes3_inverse_length(area), sign));
}

ALWAYS_INLINE Lanes3 direction_to_outline(const Lanes3 corners[3])
{
    Lanes3 nearest = corners[0];
    Lanes least = lanes_splat(-LANES_LOWEST);
    for (int k = 0; k < 3; k++) {
        Lanes3 edge = lanes3_sub(corners[k], corners[next_corner(k)]);
        Lanes squared = lanes_add(lanes3_dot(edge, edge), lanes_splat(LANES_TINY));
        Lanes ahead = lanes_min(lanes_max(lanes3_dot(edge, corners[k]), lanes_splat(0)), squared);
        Lanes3 point = lanes3_sub(corners[k], lanes3_scaled(edge, lanes_div(ahead, squared)));
        Lanes distance = lanes3_dot(point, point);
        Lanes is_nearer = lanes_above(least, distance);
        nearest = (Lanes3){lanes_select(is_nearer, point.x, nearest.x), lanes_select(is_nearer, point.y, nearest.y),
                           lanes_select(is_nearer, point.z, nearest.z)};
        least = lanes_min(distance, least);
    }
    return lanes3_scaled(nearest, lanes3_inverse_length(nearest));
}

ALWAYS_INLINE Lanes least_along(const Lanes3 corners[3], Lanes3 axis)
{
    return lanes_min(lanes3_dot(corners[0], axis),
                     lanes_min(lanes3_dot(corners[1], axis), lanes3_dot(corners[2], axis)));
}

/* For a long round body, the line starts at the point of its core that is beside the triangle. */
ALWAYS_INLINE Lanes3 direction_from_core(const MeshPair *pair, const Lanes3 corners[3])
{
    double half_length = pair->round.half_length - pair->round.disc_radius;
    Lanes3 offsets[3] = {corners[0], corners[1], corners[2]};
    if (half_length > 0) {
        Lanes3 axis = lanes3_of_vec(rotate(&pair->frame.rotation, (Vec3){0, 0, 1}));
        Lanes middle =
            lanes_mul(lanes3_dot(axis, lanes3_add(lanes3_add(corners[0], corners[1]), corners[2])), lanes_of(1.0 / 3));
        Lanes3 start = lanes3_scaled(axis, lanes_max(lanes_min(middle, lanes_of(half_length)), lanes_of(-half_length)));
        for (int k = 0; k < 3; k++) offsets[k] = lanes3_sub(corners[k], start);
    }
    return direction_to_outline(offsets);
}

/* How far a hull extends along two axes in its own frame. */
ALWAYS_INLINE void extents_of_hull(const Hull *hull, const Lanes3 axes[2], Lanes extents[2])
{
    extents[0] = extents[1] = lanes_splat(0);
    const VecBlock *block = hull->vertex_blocks;
    for (int left = hull->vertex_count; left > 0; left -= LANES, block++)
        for (int lane = 0; lane < LANES && lane < left; lane += 2) { /* the padding repeats a vertex */
            const Lanes3 vertices[2] = {lanes3_splat(block, lane), lanes3_splat(block, lane + 1)};
            for (int k = 0; k < 2; k++)
                extents[k] = lanes_max(lanes_max(lanes3_dot(axes[k], vertices[0]), lanes3_dot(axes[k], vertices[1])),
                                       extents[k]);
        }
}

ALWAYS_INLINE Lanes round_extents_along(RoundSizes sizes, Lanes3 axis)
{
    Lanes across = lanes_sqrt(lanes_dot2(axis.x, axis.x, axis.y, axis.y));
    return lanes_add(lanes_dot2(lanes_abs(axis.z), lanes_of(sizes.half_length), across, lanes_of(sizes.disc_radius)),
                     lanes_of(sizes.ball_radius));
}

ALWAYS_INLINE Lanes gaps_to(const MeshPair *pair, const FloatBasis *into_body, const Lanes3 corners[3],
                            Lanes most_upward)
{
    Lanes size = lanes_max(sum_of_sizes(corners[0]), lanes_max(sum_of_sizes(corners[1]), sum_of_sizes(corners[2])));
    const Lanes3 axes[2] = {far_normal(corners, size), direction_from_core(pair, corners)};
    Lanes extents[2] = {lanes_of(pair->round.ball_radius), lanes_of(pair->round.ball_radius)};
    if (pair->round.ball_radius < pair->bounds.radius) { /* it is no sphere */
        const Lanes3 own_axes[2] = {lanes3_rotate(into_body, axes[0]), lanes3_rotate(into_body, axes[1])};
        if (pair->hull) extents_of_hull(pair->hull, own_axes, extents);
        else
            for (int k = 0; k < 2; k++) extents[k] = round_extents_along(pair->round, own_axes[k]);
    }
    Lanes gap = lanes_splat(LANES_LOWEST);
    for (int k = 0; k < 2; k++)
        gap = lanes_max(
            lanes_where(lanes_at_least(most_upward, axes[k].y), lanes_sub(least_along(corners, axes[k]), extents[k])),
            gap);
    return lanes_sub(gap, lanes_mul(size, lanes_of(SIDE_PLANE_NOISE)));
}

NEVER_INLINE void measure_gaps(const MeshPair *pair, const Triangles *near, bool is_floor, float *gaps)
{
    FloatBasis basis;
    const Transform frame = into_frame(&pair->frame);
    float_basis(&basis, frame.basis);
    for (int first = 0; first < near->count; first += LANES) {
        Lanes3 corners[3];
        load_corners(near->at + first, near->count - first, frame.position, corners);
        lanes_store(gaps + first, gaps_to(pair, &basis, corners, lanes_splat(is_floor ? 0 : 2)));
    }
}

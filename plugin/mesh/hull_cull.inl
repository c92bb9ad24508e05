/* A gap between a hull and each of many triangles, eight triangles at a time.
 *
 * Two axes are tried: the triangle's normal, and the way from the hull's centre to the nearest point of its outline.
 * The triangle's extent along an axis comes from its corners, so an axis that rounding has spoilt is still a true one.
 */
#pragma once
#include "../hull/hull.h"
#include "../simd/lanes.h"
#include "triangle.h"

ALWAYS_INLINE Lanes sum_of_sizes(Lanes3 a)
{
    return lanes_add(lanes_add(lanes_abs(a.x), lanes_abs(a.y)), lanes_abs(a.z));
}

/* A vector that is too short to square stays shorter than 1, which only makes its gap look smaller. */
ALWAYS_INLINE Lanes inverse_length_of(Lanes3 a)
{
    return lanes_div(lanes_splat(1), lanes_sqrt(lanes_add(lanes3_dot(a, a), lanes_splat(LANES_TINY))));
}

/* Around the hull's centre, with the terrain's axes. The last lanes repeat the last triangle. */
ALWAYS_INLINE void load_corners(const Triangle *triangles, int count, NativeVec3 center, Lanes3 corners[3])
{
    VecBlock blocks[3];
    for (int lane = 0; lane < LANES; lane++) {
        const Triangle *triangle = &triangles[clamped_index(lane, count)];
        for (int k = 0; k < 3; k++) {
            NativeFloat3 corner = v_floats(v_sub(v_load_foreign(&triangle->corners[k].x), center));
            blocks[k].x[lane] = float_part(corner, 0);
            blocks[k].y[lane] = float_part(corner, 1);
            blocks[k].z[lane] = float_part(corner, 2);
        }
    }
    for (int k = 0; k < 3; k++) corners[k] = lanes3_load(&blocks[k]);
}

/* Away from the origin. The edges are scaled first, so that no square overflows. */
ALWAYS_INLINE Lanes3 far_normal(const Lanes3 corners[3], Lanes size)
{
    Lanes scale = lanes_div(lanes_splat(1), lanes_add(size, lanes_splat(LANES_TINY)));
    Lanes3 area = lanes3_cross(lanes3_scaled(lanes3_sub(corners[1], corners[0]), scale),
                               lanes3_scaled(lanes3_sub(corners[2], corners[0]), scale));
    Lanes sign = lanes_and(lanes3_dot(area, corners[0]), lanes_splat(-0.0f));
    return lanes3_scaled(area, lanes_xor(inverse_length_of(area), sign));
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
    return lanes3_scaled(nearest, inverse_length_of(nearest));
}

ALWAYS_INLINE Lanes least_along(const Lanes3 corners[3], Lanes3 axis)
{
    return lanes_min(lanes3_dot(corners[0], axis),
                     lanes_min(lanes3_dot(corners[1], axis), lanes3_dot(corners[2], axis)));
}

ALWAYS_INLINE Lanes gaps_to(const Hull *hull, const FloatBasis *into_hull, const Lanes3 corners[3])
{
    Lanes size = lanes_max(sum_of_sizes(corners[0]), lanes_max(sum_of_sizes(corners[1]), sum_of_sizes(corners[2])));
    const Lanes3 axes[2] = {far_normal(corners, size), direction_to_outline(corners)};
    const Lanes3 own_axes[2] = {lanes3_rotate(into_hull, axes[0]), lanes3_rotate(into_hull, axes[1])};
    Lanes extents[2] = {lanes_splat(0), lanes_splat(0)};
    for (int i = 0; i < hull->vertex_count; i++) {
        Lanes3 vertex = lanes3_splat(&hull->vertex_blocks[block_of(i)], lane_of(i));
        for (int k = 0; k < 2; k++) extents[k] = lanes_max(lanes3_dot(own_axes[k], vertex), extents[k]);
    }
    Lanes gap = lanes_max(lanes_sub(least_along(corners, axes[0]), extents[0]),
                          lanes_sub(least_along(corners, axes[1]), extents[1]));
    return lanes_sub(gap, lanes_mul(size, lanes_of(SIDE_PLANE_NOISE)));
}

NEVER_INLINE void measure_gaps(const Hull *hull, const Pose *pose, Triangles near, float *gaps)
{
    FloatBasis basis;
    const Vec3 *rows = pose->rotation.row;
    float_basis(&basis, (NativeVec3[]){v_of(rows[0]), v_of(rows[1]), v_of(rows[2])});
    for (int first = 0; first < near.count; first += LANES) {
        Lanes3 corners[3];
        load_corners(near.at + first, near.count - first, v_of(pose->position), corners);
        lanes_store(gaps + first, gaps_to(hull, &basis, corners));
    }
}

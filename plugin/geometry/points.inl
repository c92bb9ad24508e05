/* Scans of a program's own points, for the questions that need no hull. They go four points at a time, and the last
 * four may overlap those before. So there must be at least four: see with_four_points. */
#pragma once
#include "../base/assertions.h"
#include "../simd/lanes.h"
#include "../simd/quad.h"
#include "view.h"

/* The same points, or a padded copy of them if they are fewer than four. */
static inline Points with_four_points(Points points, Vec3 copy[4])
{
    if (LIKELY(points.count >= 4)) return points;
    for (uint32_t i = 0; i < 4; i++) copy[i] = point_at(points, i % points.count);
    return (Points){copy, 4, false};
}

static inline Quad heights_of_four(Points points, bool single, ptrdiff_t first, const Quad direction[3])
{
    Quad parts[3];
    ASSERT(first >= 0 && first + 4 <= points.count);
    quad_load_points(points.data, first, single, parts);
    return quad_dot(parts, direction);
}

ALWAYS_INLINE double farthest_squared(Points points, bool single)
{
    ptrdiff_t last = (ptrdiff_t)points.count - 4;
    Quad parts[3];
    quad_load_points(points.data, last, single, parts);
    Quad most = quad_dot(parts, parts);
    Quad sum = most; /* a maximum can lose a NaN, and a sum cannot */
    for (ptrdiff_t i = 0; i < last; i += 4) {
        quad_load_points(points.data, i, single, parts);
        Quad squared = quad_dot(parts, parts);
        most = quad_max(squared, most);
        sum = quad_add(squared, sum);
    }
    return quad_not_below(sum, quad_splat(INFINITY)) ? INFINITY : quad_first(quad_spread_max(most));
}

/* How far the points lie from their origin at most; infinity if one is not finite. */
static inline double radius_of_points(Points points)
{
    return sqrt(points.single ? farthest_squared(points, true) : farthest_squared(points, false));
}

ALWAYS_INLINE ptrdiff_t index_of_support(Points points, bool single, const Quad direction[3])
{
    ptrdiff_t last = (ptrdiff_t)points.count - 4;
    Quad most = heights_of_four(points, single, last, direction);
    Quad best_start = quad_splat((double)last);
    Quad start = quad_splat(0);
    for (ptrdiff_t i = 0; i < last; i += 4) {
        Quad heights = heights_of_four(points, single, i, direction);
        best_start = quad_select_above(heights, most, start, best_start);
        most = quad_max(heights, most);
        start = quad_add(start, quad_splat(4));
    }
    double starts[4];
    quad_store(starts, best_start);
    int element = lowest_bit(quad_not_below(most, quad_spread_max(most)) | 8);
    return (ptrdiff_t)starts[element] + element;
}

/* The point that lies farthest along a direction. */
static inline Vec3 support_of_points(Points points, NativeVec3 direction)
{
    Quad parts[3];
    quad_splat_vector(direction, parts);
    ptrdiff_t index = points.single ? index_of_support(points, true, parts) : index_of_support(points, false, parts);
    return point_at(points, (size_t)index);
}

/* Of up to 64 points from `first` on: a bit for each that is at least as high as `level`, or NaN. It may stop once it
 * has more than `enough`. */
ALWAYS_INLINE uint64_t points_beyond(Points points, bool single, ptrdiff_t first, const Quad direction[3], Quad level,
                                     int enough)
{
    ptrdiff_t count = (ptrdiff_t)points.count - first < 64 ? (ptrdiff_t)points.count - first : 64;
    ptrdiff_t whole = (count - 1) / 4 * 4;
    uint64_t bits = quad_not_below(heights_of_four(points, single, first + count - 4, direction), level);
    bits >>= whole + 4 - count;
    for (ptrdiff_t i = whole - 4; i >= 0; i -= 4) {
        bits = bits << 4 | quad_not_below(heights_of_four(points, single, first + i, direction), level);
        if (i == 32 && count_bits(bits) > enough) return bits << i;
    }
    return bits;
}

/* The points must be finite. */
static inline Extents extents_of_points(Points points, NativeVec3 center, const NativeVec3 axes[3])
{
    Quad shift[3];
    Quad directions[3][3];
    Quad low[3]; /* negated */
    Quad high[3];
    Quad squared = quad_splat(0);
    quad_splat_vector(v_neg(center), shift);
    for (int k = 0; k < 3; k++) {
        quad_splat_vector(axes[k], directions[k]);
        low[k] = high[k] = quad_splat(0);
    }
    ptrdiff_t last = (ptrdiff_t)points.count - 4;
    for (ptrdiff_t i = 0; i < last + 4; i += 4) {
        Quad parts[3];
        quad_load_points(points.data, i < last ? i : last, points.single, parts);
        for (int k = 0; k < 3; k++) parts[k] = quad_add(parts[k], shift[k]);
        squared = quad_max(quad_dot(parts, parts), squared);
        for (int k = 0; k < 3; k++) {
            Quad heights = quad_dot(parts, directions[k]);
            high[k] = quad_max(heights, high[k]);
            low[k] = quad_max(quad_mul(heights, quad_splat(-1)), low[k]);
        }
    }
#define MOST(quad) quad_first(quad_spread_max(quad))
    return (Extents){{-MOST(low[0]), -MOST(low[1]), -MOST(low[2])},
                     {MOST(high[0]), MOST(high[1]), MOST(high[2])},
                     sqrt(MOST(squared))};
#undef MOST
}

/* ---- for a convex view, whose points may be fewer than four ---- */

static inline Vec3 enter_support(const ConvexView *view, const Vec3 *direction)
{
    Vec3 copy[4];
    Vec3 support = support_of_points(with_four_points(view->points, copy), v_of(*direction));
    clear_wide_registers();
    return support;
}

static inline double enter_radius(Points points)
{
    Vec3 copy[4];
    double radius = radius_of_points(with_four_points(points, copy));
    clear_wide_registers();
    return radius;
}

static inline void enter_extents(Points points, const Vec3 *center, const Mat3 *axes, Extents *extents)
{
    Vec3 copy[4];
    const NativeVec3 rows[3] = {v_of(axes->row[0]), v_of(axes->row[1]), v_of(axes->row[2])};
    *extents = extents_of_points(with_four_points(points, copy), v_of(*center), rows);
    clear_wide_registers();
}

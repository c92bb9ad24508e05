/* Exact geometry for points on an integer grid, held as doubles. No two coordinates differ by more than 2^41.
 *
 * Doubles give the top bits of a long product, and unsigned integers, which wrap, give its bottom 64 exactly. Together
 * they give all of it, with no wide integer type. */
#pragma once
#include "../base/vec.h"

#define GRID_RADIUS 0x1p40

/* The number high * 2^40 + low. Each part is below 2^44. */
typedef struct {
    double high;
    double low;
} TwoParts;

static inline uint64_t wrapped(double whole) { return (uint64_t)(int64_t)whole; }

/* a * b - c * d */
static inline TwoParts exact_minor(double a, double b, double c, double d)
{
    int64_t high = (int64_t)((a * b - c * d) * 0x1p-40);
    uint64_t low = wrapped(a) * wrapped(b) - wrapped(c) * wrapped(d) - ((uint64_t)high << 40);
    return (TwoParts){(double)high, (double)(int64_t)low};
}

/* The cross product is high * 2^40 + low. */
static inline void exact_cross(Vec3 a, Vec3 b, Vec3 *high, Vec3 *low)
{
    TwoParts x = exact_minor(a.y, b.z, a.z, b.y);
    TwoParts y = exact_minor(a.z, b.x, a.x, b.z);
    TwoParts z = exact_minor(a.x, b.y, a.y, b.x);
    *high = (Vec3){x.high, y.high, z.high};
    *low = (Vec3){x.low, y.low, z.low};
}

/* The cross product, with each element rounded only once. */
static inline Vec3 accurate_cross(Vec3 a, Vec3 b)
{
    Vec3 high;
    Vec3 low;
    exact_cross(a, b, &high, &low);
    return add_scaled(low, high, 0x1p40);
}

static inline uint64_t wrapped_dot(Vec3 a, Vec3 b)
{
    return wrapped(a.x) * wrapped(b.x) + wrapped(a.y) * wrapped(b.y) + wrapped(a.z) * wrapped(b.z);
}

/* Positive if the point is in front of the counter-clockwise triangle, negative behind it, and zero in its plane. Each
 * stage either settles the sign, or shows that the volume is small enough for the next. */
static inline double exact_orientation(Vec3 a, Vec3 b, Vec3 c, Vec3 point)
{
    Vec3 offset = sub(point, a);
    double volume = dot(cross(sub(b, a), sub(c, a)), offset); /* to within 2^76 */
    if (fabs(volume) > 0x1p80) return volume;

    Vec3 high;
    Vec3 low;
    exact_cross(sub(b, a), sub(c, a), &high, &low);
    uint64_t upper = wrapped_dot(high, offset);
    volume = (double)(int64_t)upper * 0x1p40 + dot(low, offset); /* to within 2^36 */
    if (fabs(volume) > 0x1p50) return volume;

    return (double)(int64_t)((upper << 40) + wrapped_dot(low, offset));
}

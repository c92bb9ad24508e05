/* Four doubles, for reading a program's own points where they lie. Both forms round alike, and break ties alike. */
#pragma once
#include "vector.h"

#if defined(WITH_AVX2)

typedef __m256d Quad;

ALWAYS_INLINE Quad quad_load(const void *numbers, ptrdiff_t first, bool single)
{
    return single ? _mm256_cvtps_pd(_mm_loadu_ps((const float *)numbers + first))
                  : _mm256_loadu_pd((const double *)numbers + first);
}

/* Four packed points of floats or doubles, from the point `first` on, as their x, their y and their z. */
ALWAYS_INLINE void quad_load_points(const void *points, ptrdiff_t first, bool single, Quad parts[3])
{
    /* x y z x, y z x y, z x y z. Of a loop, GCC makes a copy in halves, which the wide loads then wait for. */
    const Quad row[3] = {quad_load(points, 3 * first, single), quad_load(points, 3 * first + 4, single),
                         quad_load(points, 3 * first + 8, single)};
    Quad xy = _mm256_blend_pd(row[0], row[1], 12);
    Quad zx = _mm256_permute2f128_pd(row[0], row[2], 0x21);
    Quad yz = _mm256_blend_pd(row[1], row[2], 12);
    parts[0] = _mm256_blend_pd(xy, zx, 10);
    parts[1] = _mm256_shuffle_pd(xy, yz, 5);
    parts[2] = _mm256_blend_pd(zx, yz, 10);
}

ALWAYS_INLINE Quad quad_splat(double a) { return _mm256_set1_pd(a); }
ALWAYS_INLINE Quad quad_add(Quad a, Quad b) { return a + b; }
ALWAYS_INLINE Quad quad_mul(Quad a, Quad b) { return a * b; }
ALWAYS_INLINE Quad quad_max(Quad a, Quad b) { return _mm256_max_pd(a, b); }
ALWAYS_INLINE double quad_first(Quad a) { return a[0]; }
ALWAYS_INLINE void quad_store(double *to, Quad a) { _mm256_storeu_pd(to, a); }

/* a > b ? yes : no */
ALWAYS_INLINE Quad quad_select_above(Quad a, Quad b, Quad yes, Quad no)
{
    return _mm256_blendv_pd(no, yes, _mm256_cmp_pd(a, b, _CMP_GT_OQ));
}

/* A bit for each element of a that is not below b's, or is NaN. */
ALWAYS_INLINE unsigned quad_not_below(Quad a, Quad b)
{
    return (unsigned)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_NLT_UQ));
}

ALWAYS_INLINE Quad quad_spread_max(Quad a)
{
    a = _mm256_max_pd(a, _mm256_permute2f128_pd(a, a, 1));
    return _mm256_max_pd(a, _mm256_permute_pd(a, 5));
}

#else

typedef struct {
    double part[4];
} Quad;

ALWAYS_INLINE void quad_load_points(const void *points, ptrdiff_t first, bool single, Quad parts[3])
{
    for (ptrdiff_t i = 0; i < 12; i++)
        parts[i % 3].part[i / 3] =
            single ? ((const float *)points)[3 * first + i] : ((const double *)points)[3 * first + i];
}

ALWAYS_INLINE Quad quad_splat(double a) { return (Quad){{a, a, a, a}}; }
ALWAYS_INLINE double quad_first(Quad a) { return a.part[0]; }

ALWAYS_INLINE Quad quad_add(Quad a, Quad b)
{
    for (int i = 0; i < 4; i++) a.part[i] += b.part[i];
    return a;
}

ALWAYS_INLINE Quad quad_mul(Quad a, Quad b)
{
    for (int i = 0; i < 4; i++) a.part[i] *= b.part[i];
    return a;
}

ALWAYS_INLINE Quad quad_max(Quad a, Quad b)
{
    for (int i = 0; i < 4; i++) a.part[i] = max(a.part[i], b.part[i]);
    return a;
}

ALWAYS_INLINE void quad_store(double *to, Quad a)
{
    for (int i = 0; i < 4; i++) to[i] = a.part[i];
}

ALWAYS_INLINE Quad quad_select_above(Quad a, Quad b, Quad yes, Quad no)
{
    for (int i = 0; i < 4; i++) no.part[i] = a.part[i] > b.part[i] ? yes.part[i] : no.part[i];
    return no;
}

ALWAYS_INLINE unsigned quad_not_below(Quad a, Quad b)
{
    unsigned bits = 0;
    for (int i = 0; i < 4; i++) bits |= (unsigned)!isless(a.part[i], b.part[i]) << i;
    return bits;
}

ALWAYS_INLINE Quad quad_spread_max(Quad a)
{
    return quad_splat(max(max(a.part[0], a.part[2]), max(a.part[1], a.part[3])));
}

#endif

ALWAYS_INLINE Quad quad_dot(const Quad a[3], const Quad b[3])
{
    return quad_add(quad_add(quad_mul(a[0], b[0]), quad_mul(a[1], b[1])), quad_mul(a[2], b[2]));
}

ALWAYS_INLINE void quad_splat_vector(NativeVec3 v, Quad parts[3])
{
    Vec3 plain = v_plain(v);
    parts[0] = quad_splat(plain.x);
    parts[1] = quad_splat(plain.y);
    parts[2] = quad_splat(plain.z);
}

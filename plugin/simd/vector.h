/* A 3D vector of doubles, in one register where there is one that wide. Both forms add x, y and z in that order, so
 * they round alike. */
#pragma once
#include "../base/vec.h"

#include <string.h>

#if defined(WITH_AVX2)
#include <immintrin.h>

/* The fourth element is some finite number, which no result depends on. */
typedef __m256d NativeVec3;
typedef __m128 NativeFloat3;

/* Memory must have room for a fourth element. Only v_load_foreign allows any bits there. */
ALWAYS_INLINE NativeVec3 v_load(const double *from) { return _mm256_loadu_pd(from); }
ALWAYS_INLINE NativeVec3 v_load_foreign(const double *from)
{
    return _mm256_blend_pd(v_load(from), _mm256_setzero_pd(), 8);
}
ALWAYS_INLINE NativeVec3 v_load_floats(const float *from) { return _mm256_cvtps_pd(_mm_loadu_ps(from)); }
/* Three floats or doubles, with no room after them and no alignment. */
ALWAYS_INLINE NativeVec3 v_load_packed(const void *from, bool single)
{
    return single ? _mm256_cvtps_pd(_mm_maskload_ps(from, _mm_setr_epi32(-1, -1, -1, 0)))
                  : _mm256_maskload_pd(from, _mm256_setr_epi64x(-1, -1, -1, 0));
}
ALWAYS_INLINE void v_store(double *to, NativeVec3 a) { _mm256_storeu_pd(to, a); }
ALWAYS_INLINE void v_store_floats(float *to, NativeVec3 a) { _mm_storeu_ps(to, _mm256_cvtpd_ps(a)); }
/* For a zero in the last place, GCC can emit a form of vmovq that stops a program under Valgrind 3.19. */
ALWAYS_INLINE NativeVec3 v_of(Vec3 a) { return (NativeVec3){a.x, a.y, a.z, a.z}; }
ALWAYS_INLINE Vec3 v_plain(NativeVec3 a) { return (Vec3){a[0], a[1], a[2]}; }
ALWAYS_INLINE NativeFloat3 v_floats(NativeVec3 a) { return _mm256_cvtpd_ps(a); }
ALWAYS_INLINE NativeFloat3 load_float3(const float *from) { return _mm_loadu_ps(from); }
ALWAYS_INLINE float float_part(NativeFloat3 a, int i) { return a[i]; }

ALWAYS_INLINE NativeVec3 v_add(NativeVec3 a, NativeVec3 b) { return a + b; }
ALWAYS_INLINE NativeVec3 v_sub(NativeVec3 a, NativeVec3 b) { return a - b; }
ALWAYS_INLINE NativeVec3 v_mul(NativeVec3 a, NativeVec3 b) { return a * b; }
ALWAYS_INLINE NativeVec3 v_neg(NativeVec3 a) { return -a; }
ALWAYS_INLINE NativeVec3 v_scaled(NativeVec3 a, double s) { return a * s; }

ALWAYS_INLINE NativeVec3 v_div(NativeVec3 a, NativeVec3 b) { return a / b; }
ALWAYS_INLINE NativeVec3 v_min(NativeVec3 a, NativeVec3 b) { return _mm256_min_pd(a, b); }
ALWAYS_INLINE NativeVec3 v_abs(NativeVec3 a) { return _mm256_andnot_pd(_mm256_set1_pd(-0.0), a); }
ALWAYS_INLINE NativeVec3 v_splat(double a) { return _mm256_set1_pd(a); }
ALWAYS_INLINE NativeVec3 v_yzx(NativeVec3 a) { return _mm256_permute4x64_pd(a, _MM_SHUFFLE(3, 0, 2, 1)); }
ALWAYS_INLINE NativeVec3 v_zxy(NativeVec3 a) { return _mm256_permute4x64_pd(a, _MM_SHUFFLE(3, 1, 0, 2)); }

/* A bit for each element of a that is at most b's. */
ALWAYS_INLINE unsigned v_at_most(NativeVec3 a, NativeVec3 b)
{
    return (unsigned)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LE_OQ)) & 7;
}

ALWAYS_INLINE double v_sum(NativeVec3 a)
{
    __m128d low = _mm256_castpd256_pd128(a);
    return _mm_cvtsd_f64(low + _mm_unpackhi_pd(low, low) + _mm256_extractf128_pd(a, 1));
}

ALWAYS_INLINE NativeVec3 v_combine(const NativeVec3 basis[3], NativeVec3 a)
{
    return basis[0] * _mm256_permute4x64_pd(a, 0x00) + basis[1] * _mm256_permute4x64_pd(a, 0x55) +
           basis[2] * _mm256_permute4x64_pd(a, 0xAA);
}

ALWAYS_INLINE void v_transpose(const NativeVec3 from[3], NativeVec3 to[3])
{
    NativeVec3 even = _mm256_unpacklo_pd(from[0], from[1]);
    NativeVec3 odd = _mm256_unpackhi_pd(from[0], from[1]);
    to[0] = _mm256_permute2f128_pd(even, from[2], 0x20);
    to[1] = _mm256_permute2f128_pd(odd, _mm256_unpackhi_pd(from[2], from[2]), 0x20);
    to[2] = _mm256_permute2f128_pd(even, _mm256_unpacklo_pd(from[2], from[2]), 0x31);
}

#else

/* Types of their own, so that mixing them up with Vec3 fails to compile here too. */
typedef struct {
    double x, y, z;
} NativeVec3;
typedef struct {
    float part[3];
} NativeFloat3;

ALWAYS_INLINE NativeVec3 v_load(const double *from) { return (NativeVec3){from[0], from[1], from[2]}; }
ALWAYS_INLINE NativeVec3 v_load_foreign(const double *from) { return v_load(from); }
ALWAYS_INLINE NativeVec3 v_load_floats(const float *from) { return (NativeVec3){from[0], from[1], from[2]}; }
ALWAYS_INLINE NativeVec3 v_load_packed(const void *from, bool single)
{
    float floats[3];
    double doubles[3];
    return single ? v_load_floats(memcpy(floats, from, sizeof floats)) : v_load(memcpy(doubles, from, sizeof doubles));
}
ALWAYS_INLINE void v_store(double *to, NativeVec3 a) { to[0] = a.x, to[1] = a.y, to[2] = a.z; }
ALWAYS_INLINE void v_store_floats(float *to, NativeVec3 a)
{
    to[0] = (float)a.x, to[1] = (float)a.y, to[2] = (float)a.z;
}
ALWAYS_INLINE NativeVec3 v_of(Vec3 a) { return (NativeVec3){a.x, a.y, a.z}; }
ALWAYS_INLINE Vec3 v_plain(NativeVec3 a) { return (Vec3){a.x, a.y, a.z}; }
ALWAYS_INLINE NativeFloat3 v_floats(NativeVec3 a) { return (NativeFloat3){{(float)a.x, (float)a.y, (float)a.z}}; }
ALWAYS_INLINE NativeFloat3 load_float3(const float *from) { return (NativeFloat3){{from[0], from[1], from[2]}}; }
ALWAYS_INLINE float float_part(NativeFloat3 a, int i) { return a.part[i]; }

ALWAYS_INLINE NativeVec3 v_add(NativeVec3 a, NativeVec3 b) { return v_of(add(v_plain(a), v_plain(b))); }
ALWAYS_INLINE NativeVec3 v_sub(NativeVec3 a, NativeVec3 b) { return v_of(sub(v_plain(a), v_plain(b))); }
ALWAYS_INLINE NativeVec3 v_mul(NativeVec3 a, NativeVec3 b) { return (NativeVec3){a.x * b.x, a.y * b.y, a.z * b.z}; }
ALWAYS_INLINE NativeVec3 v_neg(NativeVec3 a) { return v_of(neg(v_plain(a))); }
ALWAYS_INLINE NativeVec3 v_scaled(NativeVec3 a, double s) { return v_of(scaled(v_plain(a), s)); }
ALWAYS_INLINE double v_sum(NativeVec3 a) { return a.x + a.y + a.z; }
ALWAYS_INLINE NativeVec3 v_div(NativeVec3 a, NativeVec3 b) { return (NativeVec3){a.x / b.x, a.y / b.y, a.z / b.z}; }
ALWAYS_INLINE NativeVec3 v_abs(NativeVec3 a) { return (NativeVec3){fabs(a.x), fabs(a.y), fabs(a.z)}; }
ALWAYS_INLINE NativeVec3 v_splat(double a) { return (NativeVec3){a, a, a}; }
ALWAYS_INLINE NativeVec3 v_yzx(NativeVec3 a) { return (NativeVec3){a.y, a.z, a.x}; }
ALWAYS_INLINE NativeVec3 v_zxy(NativeVec3 a) { return (NativeVec3){a.z, a.x, a.y}; }

ALWAYS_INLINE NativeVec3 v_min(NativeVec3 a, NativeVec3 b)
{
    return (NativeVec3){min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

ALWAYS_INLINE unsigned v_at_most(NativeVec3 a, NativeVec3 b)
{
    return (unsigned)(a.x <= b.x) | (unsigned)(a.y <= b.y) << 1 | (unsigned)(a.z <= b.z) << 2;
}

ALWAYS_INLINE NativeVec3 v_combine(const NativeVec3 basis[3], NativeVec3 a)
{
    return v_add(v_add(v_scaled(basis[0], a.x), v_scaled(basis[1], a.y)), v_scaled(basis[2], a.z));
}

ALWAYS_INLINE void v_transpose(const NativeVec3 from[3], NativeVec3 to[3])
{
    to[0] = (NativeVec3){from[0].x, from[1].x, from[2].x};
    to[1] = (NativeVec3){from[0].y, from[1].y, from[2].y};
    to[2] = (NativeVec3){from[0].z, from[1].z, from[2].z};
}

#endif

ALWAYS_INLINE double v_dot(NativeVec3 a, NativeVec3 b) { return v_sum(v_mul(a, b)); }
ALWAYS_INLINE double v_length(NativeVec3 a) { return sqrt(v_dot(a, a)); }
ALWAYS_INLINE NativeVec3 v_add_scaled(NativeVec3 a, NativeVec3 b, double s) { return v_add(a, v_scaled(b, s)); }
ALWAYS_INLINE NativeVec3 v_unit(NativeVec3 a) { return v_scaled(a, 1 / v_length(a)); }

ALWAYS_INLINE NativeVec3 v_cross(NativeVec3 a, NativeVec3 b)
{
    return v_sub(v_mul(v_yzx(a), v_zxy(b)), v_mul(v_zxy(a), v_yzx(b)));
}

ALWAYS_INLINE double v_least(NativeVec3 a) { return v_plain(v_min(v_min(a, v_yzx(a)), v_zxy(a))).x; }

/* v_combine for a vector in memory, from where its elements are spread for free. */
ALWAYS_INLINE NativeVec3 v_combine_parts(const NativeVec3 basis[3], double x, double y, double z)
{
    return v_add_scaled(v_add_scaled(v_scaled(basis[0], x), basis[1], y), basis[2], z);
}

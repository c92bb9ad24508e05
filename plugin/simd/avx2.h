/* Eight lanes. No fused multiply-add: it would round differently from the other back ends. */
#include <immintrin.h>

#define NATIVE_IS_AVX2
#define NATIVE_WIDTH 8
typedef __m256 Native;

ALWAYS_INLINE Native native_load(const float *from) { return _mm256_loadu_ps(from); }
ALWAYS_INLINE void native_store(float *to, Native a) { _mm256_storeu_ps(to, a); }
ALWAYS_INLINE Native native_splat(float a) { return _mm256_set1_ps(a); }
ALWAYS_INLINE Native native_add(Native a, Native b) { return _mm256_add_ps(a, b); }
ALWAYS_INLINE Native native_sub(Native a, Native b) { return _mm256_sub_ps(a, b); }
ALWAYS_INLINE Native native_mul(Native a, Native b) { return _mm256_mul_ps(a, b); }
ALWAYS_INLINE Native native_div(Native a, Native b) { return _mm256_div_ps(a, b); }
ALWAYS_INLINE Native native_sqrt(Native a) { return _mm256_sqrt_ps(a); }
ALWAYS_INLINE Native native_min(Native a, Native b) { return _mm256_min_ps(a, b); }
ALWAYS_INLINE Native native_max(Native a, Native b) { return _mm256_max_ps(a, b); }
ALWAYS_INLINE Native native_abs(Native a) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), a); }
ALWAYS_INLINE Native native_above(Native a, Native b) { return _mm256_cmp_ps(a, b, _CMP_GT_OQ); }
ALWAYS_INLINE Native native_at_least(Native a, Native b) { return _mm256_cmp_ps(a, b, _CMP_GE_OQ); }
ALWAYS_INLINE Native native_and(Native a, Native b) { return _mm256_and_ps(a, b); }
ALWAYS_INLINE Native native_or(Native a, Native b) { return _mm256_or_ps(a, b); }
ALWAYS_INLINE Native native_xor(Native a, Native b) { return _mm256_xor_ps(a, b); }
ALWAYS_INLINE Native native_select(Native mask, Native yes, Native no) { return _mm256_blendv_ps(no, yes, mask); }
ALWAYS_INLINE unsigned native_bits(Native mask) { return (unsigned)_mm256_movemask_ps(mask); }
ALWAYS_INLINE float native_first(Native a) { return _mm256_cvtss_f32(a); }

ALWAYS_INLINE Native native_equal(const int32_t *from, int32_t a)
{
    return _mm256_castsi256_ps(_mm256_cmpeq_epi32(_mm256_loadu_si256((const void *)from), _mm256_set1_epi32(a)));
}

ALWAYS_INLINE Native native_spread_max(Native a)
{
    a = _mm256_max_ps(a, _mm256_permute2f128_ps(a, a, 1));
    a = _mm256_max_ps(a, _mm256_shuffle_ps(a, a, _MM_SHUFFLE(1, 0, 3, 2)));
    return _mm256_max_ps(a, _mm256_shuffle_ps(a, a, _MM_SHUFFLE(2, 3, 0, 1)));
}
ALWAYS_INLINE Native native_spread_sum(Native a)
{
    a = _mm256_add_ps(a, _mm256_permute2f128_ps(a, a, 1));
    a = _mm256_add_ps(a, _mm256_shuffle_ps(a, a, _MM_SHUFFLE(1, 0, 3, 2)));
    return _mm256_add_ps(a, _mm256_shuffle_ps(a, a, _MM_SHUFFLE(2, 3, 0, 1)));
}

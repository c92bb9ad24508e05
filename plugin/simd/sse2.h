/* Four lanes, on every x86-64 processor. */
#include <emmintrin.h>

#define NATIVE_WIDTH 4
typedef __m128 Native;

ALWAYS_INLINE Native native_load(const float *from) { return _mm_loadu_ps(from); }
ALWAYS_INLINE void native_store(float *to, Native a) { _mm_storeu_ps(to, a); }
ALWAYS_INLINE Native native_splat(float a) { return _mm_set1_ps(a); }
ALWAYS_INLINE Native native_add(Native a, Native b) { return _mm_add_ps(a, b); }
ALWAYS_INLINE Native native_sub(Native a, Native b) { return _mm_sub_ps(a, b); }
ALWAYS_INLINE Native native_mul(Native a, Native b) { return _mm_mul_ps(a, b); }
ALWAYS_INLINE Native native_div(Native a, Native b) { return _mm_div_ps(a, b); }
ALWAYS_INLINE Native native_sqrt(Native a) { return _mm_sqrt_ps(a); }
ALWAYS_INLINE Native native_min(Native a, Native b) { return _mm_min_ps(a, b); }
ALWAYS_INLINE Native native_max(Native a, Native b) { return _mm_max_ps(a, b); }
ALWAYS_INLINE Native native_abs(Native a) { return _mm_andnot_ps(_mm_set1_ps(-0.0f), a); }
ALWAYS_INLINE Native native_above(Native a, Native b) { return _mm_cmpgt_ps(a, b); }
ALWAYS_INLINE Native native_at_least(Native a, Native b) { return _mm_cmpge_ps(a, b); }
ALWAYS_INLINE Native native_and(Native a, Native b) { return _mm_and_ps(a, b); }
ALWAYS_INLINE Native native_or(Native a, Native b) { return _mm_or_ps(a, b); }
ALWAYS_INLINE Native native_xor(Native a, Native b) { return _mm_xor_ps(a, b); }
ALWAYS_INLINE unsigned native_bits(Native mask) { return (unsigned)_mm_movemask_ps(mask); }
ALWAYS_INLINE float native_first(Native a) { return _mm_cvtss_f32(a); }

ALWAYS_INLINE Native native_equal(const int32_t *from, int32_t a)
{
    return _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_loadu_si128((const void *)from), _mm_set1_epi32(a)));
}

ALWAYS_INLINE Native native_select(Native mask, Native yes, Native no)
{
    return _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no));
}

ALWAYS_INLINE Native native_spread_max(Native a)
{
    a = _mm_max_ps(a, _mm_shuffle_ps(a, a, _MM_SHUFFLE(1, 0, 3, 2)));
    return _mm_max_ps(a, _mm_shuffle_ps(a, a, _MM_SHUFFLE(2, 3, 0, 1)));
}
ALWAYS_INLINE Native native_spread_sum(Native a)
{
    a = _mm_add_ps(a, _mm_shuffle_ps(a, a, _MM_SHUFFLE(1, 0, 3, 2)));
    return _mm_add_ps(a, _mm_shuffle_ps(a, a, _MM_SHUFFLE(2, 3, 0, 1)));
}

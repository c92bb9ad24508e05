/* Four lanes, on every 64-bit Arm processor. */
#include <arm_neon.h>

#define NATIVE_WIDTH 4
typedef float32x4_t Native;

ALWAYS_INLINE uint32x4_t bits_of(Native a) { return vreinterpretq_u32_f32(a); }
ALWAYS_INLINE Native from_bits(uint32x4_t a) { return vreinterpretq_f32_u32(a); }

ALWAYS_INLINE Native native_load(const float *from) { return vld1q_f32(from); }
ALWAYS_INLINE void native_store(float *to, Native a) { vst1q_f32(to, a); }
ALWAYS_INLINE Native native_splat(float a) { return vdupq_n_f32(a); }
ALWAYS_INLINE Native native_add(Native a, Native b) { return vaddq_f32(a, b); }
ALWAYS_INLINE Native native_sub(Native a, Native b) { return vsubq_f32(a, b); }
ALWAYS_INLINE Native native_mul(Native a, Native b) { return vmulq_f32(a, b); }
ALWAYS_INLINE Native native_div(Native a, Native b) { return vdivq_f32(a, b); }
ALWAYS_INLINE Native native_sqrt(Native a) { return vsqrtq_f32(a); }
ALWAYS_INLINE Native native_abs(Native a) { return vabsq_f32(a); }
ALWAYS_INLINE Native native_above(Native a, Native b) { return from_bits(vcgtq_f32(a, b)); }
ALWAYS_INLINE Native native_at_least(Native a, Native b) { return from_bits(vcgeq_f32(a, b)); }
ALWAYS_INLINE Native native_and(Native a, Native b) { return from_bits(vandq_u32(bits_of(a), bits_of(b))); }
ALWAYS_INLINE Native native_or(Native a, Native b) { return from_bits(vorrq_u32(bits_of(a), bits_of(b))); }
ALWAYS_INLINE Native native_xor(Native a, Native b) { return from_bits(veorq_u32(bits_of(a), bits_of(b))); }
ALWAYS_INLINE Native native_select(Native mask, Native yes, Native no) { return vbslq_f32(bits_of(mask), yes, no); }
ALWAYS_INLINE Native native_equal(const int32_t *from, int32_t a)
{
    return from_bits(vceqq_s32(vld1q_s32(from), vdupq_n_s32(a)));
}
ALWAYS_INLINE float native_first(Native a) { return vgetq_lane_f32(a, 0); }

/* Not vminq and vmaxq: they order -0 and +0, and x86 does not. */
ALWAYS_INLINE Native native_min(Native a, Native b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
ALWAYS_INLINE Native native_max(Native a, Native b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }

ALWAYS_INLINE unsigned native_bits(Native mask)
{
    return vaddvq_u32(vandq_u32(bits_of(mask), (uint32x4_t){1, 2, 4, 8}));
}

ALWAYS_INLINE Native native_spread_max(Native a)
{
    a = native_max(a, vextq_f32(a, a, 2));
    return native_max(a, vrev64q_f32(a));
}
ALWAYS_INLINE Native native_spread_sum(Native a)
{
    a = native_add(a, vextq_f32(a, a, 2));
    return native_add(a, vrev64q_f32(a));
}

/* One lane, in plain C. A mask is a float with all bits set or none. */
#include <math.h>
#include <stdint.h>

#define NATIVE_WIDTH 1
typedef float Native;

typedef union {
    float real;
    uint32_t bits;
} Word;

ALWAYS_INLINE uint32_t bits_of(float a) { return (Word){.real = a}.bits; }
ALWAYS_INLINE float from_bits(uint32_t bits) { return (Word){.bits = bits}.real; }

ALWAYS_INLINE Native native_load(const float *from) { return *from; }
ALWAYS_INLINE void native_store(float *to, Native a) { *to = a; }
ALWAYS_INLINE Native native_splat(float a) { return a; }
ALWAYS_INLINE Native native_add(Native a, Native b) { return a + b; }
ALWAYS_INLINE Native native_sub(Native a, Native b) { return a - b; }
ALWAYS_INLINE Native native_mul(Native a, Native b) { return a * b; }
ALWAYS_INLINE Native native_div(Native a, Native b) { return a / b; }
ALWAYS_INLINE Native native_sqrt(Native a) { return sqrtf(a); }
ALWAYS_INLINE Native native_min(Native a, Native b) { return a < b ? a : b; }
ALWAYS_INLINE Native native_max(Native a, Native b) { return a > b ? a : b; }
ALWAYS_INLINE Native native_abs(Native a) { return fabsf(a); }
ALWAYS_INLINE Native native_above(Native a, Native b) { return from_bits(a > b ? UINT32_MAX : 0); }
ALWAYS_INLINE Native native_at_least(Native a, Native b) { return from_bits(a >= b ? UINT32_MAX : 0); }
ALWAYS_INLINE Native native_and(Native a, Native b) { return from_bits(bits_of(a) & bits_of(b)); }
ALWAYS_INLINE Native native_or(Native a, Native b) { return from_bits(bits_of(a) | bits_of(b)); }
ALWAYS_INLINE Native native_xor(Native a, Native b) { return from_bits(bits_of(a) ^ bits_of(b)); }
ALWAYS_INLINE Native native_select(Native mask, Native yes, Native no) { return bits_of(mask) ? yes : no; }
ALWAYS_INLINE unsigned native_bits(Native mask) { return bits_of(mask) >> 31; }
ALWAYS_INLINE Native native_spread_max(Native a) { return a; }
ALWAYS_INLINE Native native_spread_sum(Native a) { return a; }
ALWAYS_INLINE Native native_equal(const int32_t *from, int32_t a) { return from_bits(*from == a ? UINT32_MAX : 0); }
ALWAYS_INLINE float native_first(Native a) { return a; }

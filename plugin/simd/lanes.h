/* Eight floats, held in as many registers as the instruction set needs.
 *
 * The kernel sees the same eight lanes everywhere, and every operation is rounded once, so all back
 * ends give the same bits by construction. For the kernel, the build names the instruction set in
 * ODESAT_SIMD_HEADER. Other code gets the best that its compiler flags allow. */
#pragma once
#include "../base/vec.h"
#include "blocks.h"
#include "vector.h"

#if defined(ODESAT_SIMD_HEADER)
#include ODESAT_SIMD_HEADER
#elif defined(WITH_AVX2)
#include "avx2.h"
#elif defined(ON_X86_64)
#include "sse2.h"
#elif defined(ON_AARCH64)
#include "neon.h"
#else
#include "scalar.h"
#endif

/* Ends every way out of the kernel. While the upper halves of the AVX registers are in use, the program's SSE code runs
 * at about half its speed. GCC clears them by itself, but not after a call that took a wide vector by value. */
ALWAYS_INLINE void clear_wide_registers(void)
{
#ifdef WITH_AVX2
    _mm256_zeroupper();
#endif
}

enum { PARTS = LANES / NATIVE_WIDTH };

typedef struct {
    Native part[PARTS];
} Lanes;

typedef struct {
    Lanes x, y, z;
} Lanes3;

/* Stands for "no candidate". Far beyond any length or area, yet sums of it do not overflow. */
#define LANES_LOWEST (-1e37f)
/* Added to a divisor that may be zero, so that a host that traps division by zero is safe. */
#define LANES_TINY 1e-36f

/* Runs a statement for each register, which it calls `i`. A compiler would unroll a loop only after it has inlined
 * thousands of copies, and take twice as long. */
#define ON_PART(number, statement) \
    { \
        const ptrdiff_t i = number; \
        statement; \
    }
#define ON_TWO_PARTS(first, statement) ON_PART(first, statement) ON_PART((first) + 1, statement)
#if NATIVE_WIDTH == 8
#define EACH_PART(statement) ON_PART(0, statement)
#elif NATIVE_WIDTH == 4
#define EACH_PART(statement) ON_TWO_PARTS(0, statement)
#else
#define EACH_PART(statement) \
    ON_TWO_PARTS(0, statement) ON_TWO_PARTS(2, statement) ON_TWO_PARTS(4, statement) ON_TWO_PARTS(6, statement)
#endif

#define LANES_UNARY(name) \
    ALWAYS_INLINE Lanes lanes_##name(Lanes a) \
    { \
        EACH_PART(a.part[i] = native_##name(a.part[i])); \
        return a; \
    }

#define LANES_BINARY(name) \
    ALWAYS_INLINE Lanes lanes_##name(Lanes a, Lanes b) \
    { \
        EACH_PART(a.part[i] = native_##name(a.part[i], b.part[i])); \
        return a; \
    }

LANES_UNARY(sqrt)
LANES_UNARY(abs)
LANES_BINARY(add)
LANES_BINARY(sub)
LANES_BINARY(mul)
LANES_BINARY(div)
LANES_BINARY(min)
LANES_BINARY(max)
LANES_BINARY(above)
LANES_BINARY(at_least)
LANES_BINARY(and)
LANES_BINARY(or)
LANES_BINARY(xor)

ALWAYS_INLINE Lanes lanes_load(const float *from)
{
    Lanes a;
    EACH_PART(a.part[i] = native_load(from + i * NATIVE_WIDTH));
    return a;
}

ALWAYS_INLINE void lanes_store(float *to, Lanes a) { EACH_PART(native_store(to + i * NATIVE_WIDTH, a.part[i])); }

ALWAYS_INLINE Lanes lanes_splat(float value)
{
    Lanes a;
    EACH_PART(a.part[i] = native_splat(value));
    return a;
}

ALWAYS_INLINE Lanes lanes_of(double value) { return lanes_splat((float)value); }

ALWAYS_INLINE Lanes lanes_neg(Lanes a) { return lanes_xor(a, lanes_splat(-0.0f)); }

ALWAYS_INLINE Lanes lanes_select(Lanes mask, Lanes yes, Lanes no)
{
    EACH_PART(no.part[i] = native_select(mask.part[i], yes.part[i], no.part[i]));
    return no;
}

/* The score where the mask is set, and "no candidate" elsewhere. */
ALWAYS_INLINE Lanes lanes_where(Lanes mask, Lanes score)
{
    return lanes_select(mask, score, lanes_splat(LANES_LOWEST));
}

/* A mask of the eight numbers that equal `value`. */
ALWAYS_INLINE Lanes lanes_equal(const int32_t *numbers, int32_t value)
{
    Lanes a;
    EACH_PART(a.part[i] = native_equal(numbers + i * NATIVE_WIDTH, value));
    return a;
}

/* One bit for each lane of a mask. */
ALWAYS_INLINE unsigned lanes_bits(Lanes mask)
{
    unsigned bits = 0;
    EACH_PART(bits |= native_bits(mask.part[i]) << (i * NATIVE_WIDTH));
    return bits;
}

/* A mask of the first `count` lanes. */
ALWAYS_INLINE Lanes lanes_first(int count)
{
    static const float numbers[LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    return lanes_above(lanes_splat((float)count), lanes_load(numbers));
}

/* The largest lane, in every lane. Halving in this order is what one wide register does. */
ALWAYS_INLINE Lanes lanes_spread_max(Lanes a)
{
    for (int half = PARTS / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++) a.part[i] = native_max(a.part[i], a.part[i + half]);
    Native most = native_spread_max(a.part[0]);
    EACH_PART(a.part[i] = most);
    return a;
}

ALWAYS_INLINE float lanes_reduce_max(Lanes a) { return native_first(lanes_spread_max(a).part[0]); }

/* Added up in that same order. */
ALWAYS_INLINE float lanes_reduce_sum(Lanes a)
{
    for (int half = PARTS / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++) a.part[i] = native_add(a.part[i], a.part[i + half]);
    return native_first(native_spread_sum(a.part[0]));
}

/* a * b + c * d, the dot product in a plane. */
ALWAYS_INLINE Lanes lanes_dot2(Lanes a, Lanes b, Lanes c, Lanes d)
{
    return lanes_add(lanes_mul(a, b), lanes_mul(c, d));
}

ALWAYS_INLINE Lanes3 lanes3_of(NativeVec3 v)
{
    NativeFloat3 f = v_floats(v);
    return (Lanes3){lanes_splat(float_part(f, 0)), lanes_splat(float_part(f, 1)), lanes_splat(float_part(f, 2))};
}

ALWAYS_INLINE Lanes3 lanes3_of_vec(Vec3 v) { return (Lanes3){lanes_of(v.x), lanes_of(v.y), lanes_of(v.z)}; }

/* Three rows of floats, `stride` apart: the first eight of each, or the first of each in every lane. */
ALWAYS_INLINE Lanes3 lanes3_rows(const float *x, ptrdiff_t stride)
{
    return (Lanes3){lanes_load(x), lanes_load(x + stride), lanes_load(x + 2 * stride)};
}

ALWAYS_INLINE Lanes3 lanes3_spread(const float *x, ptrdiff_t stride)
{
    return (Lanes3){lanes_splat(x[0]), lanes_splat(x[stride]), lanes_splat(x[2 * stride])};
}

ALWAYS_INLINE Lanes3 lanes3_load(const VecBlock *block)
{
    return (Lanes3){lanes_load(block->x), lanes_load(block->y), lanes_load(block->z)};
}

ALWAYS_INLINE void lanes3_store(VecBlock *block, Lanes3 v)
{
    lanes_store(block->x, v.x);
    lanes_store(block->y, v.y);
    lanes_store(block->z, v.z);
}

/* A vector in each lane. By way of memory, the wide loads would have to wait for the narrow stores. */
ALWAYS_INLINE Lanes3 lanes3_transpose(const NativeFloat3 v[LANES])
{
#ifdef NATIVE_IS_AVX2
    __m256 rows[4];
    for (int i = 0; i < 4; i++) rows[i] = _mm256_set_m128(v[i + 4], v[i]);
    const __m256 xy[2] = {_mm256_unpacklo_ps(rows[0], rows[1]), _mm256_unpacklo_ps(rows[2], rows[3])};
    const __m256 z[2] = {_mm256_unpackhi_ps(rows[0], rows[1]), _mm256_unpackhi_ps(rows[2], rows[3])};
    return (Lanes3){{{_mm256_shuffle_ps(xy[0], xy[1], 0x44)}},
                    {{_mm256_shuffle_ps(xy[0], xy[1], 0xEE)}},
                    {{_mm256_shuffle_ps(z[0], z[1], 0x44)}}};
#else
    VecBlock block;
    for (int i = 0; i < LANES; i++)
        block_set(&block, i, (Vec3){float_part(v[i], 0), float_part(v[i], 1), float_part(v[i], 2)});
    return lanes3_load(&block);
#endif
}

/* Two vectors in the first three lanes of each half, and 0 in the fourth. */
ALWAYS_INLINE Lanes lanes_join(const NativeFloat3 v[2])
{
#ifdef NATIVE_IS_AVX2
    return (Lanes){{_mm256_blend_ps(_mm256_set_m128(v[1], v[0]), _mm256_setzero_ps(), 0x88)}};
#else
    float parts[LANES] = {0};
    for (int i = 0; i < 6; i++) parts[i + i / 3] = float_part(v[i / 3], i % 3);
    return lanes_load(parts);
#endif
}

/* One vector of a block, in every lane. */
ALWAYS_INLINE Lanes3 lanes3_splat(const VecBlock *block, int lane)
{
    return (Lanes3){lanes_splat(block->x[lane]), lanes_splat(block->y[lane]), lanes_splat(block->z[lane])};
}

ALWAYS_INLINE Lanes lanes3_dot(Lanes3 a, Lanes3 b)
{
    return lanes_add(lanes_dot2(a.x, b.x, a.y, b.y), lanes_mul(a.z, b.z));
}

ALWAYS_INLINE Lanes3 lanes3_cross(Lanes3 a, Lanes3 b)
{
    return (Lanes3){lanes_sub(lanes_mul(a.y, b.z), lanes_mul(a.z, b.y)),
                    lanes_sub(lanes_mul(a.z, b.x), lanes_mul(a.x, b.z)),
                    lanes_sub(lanes_mul(a.x, b.y), lanes_mul(a.y, b.x))};
}

ALWAYS_INLINE Lanes3 lanes3_add(Lanes3 a, Lanes3 b)
{
    return (Lanes3){lanes_add(a.x, b.x), lanes_add(a.y, b.y), lanes_add(a.z, b.z)};
}
ALWAYS_INLINE Lanes3 lanes3_sub(Lanes3 a, Lanes3 b)
{
    return (Lanes3){lanes_sub(a.x, b.x), lanes_sub(a.y, b.y), lanes_sub(a.z, b.z)};
}

ALWAYS_INLINE Lanes3 lanes3_min(Lanes3 a, Lanes3 b)
{
    return (Lanes3){lanes_min(a.x, b.x), lanes_min(a.y, b.y), lanes_min(a.z, b.z)};
}

ALWAYS_INLINE Lanes3 lanes3_max(Lanes3 a, Lanes3 b)
{
    return (Lanes3){lanes_max(a.x, b.x), lanes_max(a.y, b.y), lanes_max(a.z, b.z)};
}

ALWAYS_INLINE Lanes3 lanes3_abs(Lanes3 a) { return (Lanes3){lanes_abs(a.x), lanes_abs(a.y), lanes_abs(a.z)}; }

ALWAYS_INLINE Lanes lanes3_manhattan_length(Lanes3 a)
{
    return lanes_add(lanes_add(lanes_abs(a.x), lanes_abs(a.y)), lanes_abs(a.z));
}

ALWAYS_INLINE Lanes3 lanes3_select(Lanes mask, Lanes3 yes, Lanes3 no)
{
    return (Lanes3){lanes_select(mask, yes.x, no.x), lanes_select(mask, yes.y, no.y), lanes_select(mask, yes.z, no.z)};
}

ALWAYS_INLINE Lanes3 lanes3_scaled(Lanes3 a, Lanes s)
{
    return (Lanes3){lanes_mul(a.x, s), lanes_mul(a.y, s), lanes_mul(a.z, s)};
}

ALWAYS_INLINE Lanes3 lanes3_add_scaled(Lanes3 a, Lanes3 b, Lanes s) { return lanes3_add(a, lanes3_scaled(b, s)); }

/* A vector that is too short to square stays shorter than 1. */
ALWAYS_INLINE Lanes lanes3_inverse_length(Lanes3 a)
{
    return lanes_div(lanes_splat(1), lanes_sqrt(lanes_add(lanes3_dot(a, a), lanes_splat(LANES_TINY))));
}

ALWAYS_INLINE Lanes3 lanes3_unit(Lanes3 a) { return lanes3_scaled(a, lanes3_inverse_length(a)); }

/* s * a + t * b */
ALWAYS_INLINE Lanes3 lanes3_blend(Lanes s, Lanes3 a, Lanes t, Lanes3 b)
{
    return (Lanes3){lanes_dot2(s, a.x, t, b.x), lanes_dot2(s, a.y, t, b.y), lanes_dot2(s, a.z, t, b.z)};
}

/* How far a point is in front of each of eight planes. */
ALWAYS_INLINE Lanes height_over(const PlaneBlock *planes, Lanes3 point)
{
    return lanes_sub(lanes3_dot(lanes3_load(&planes->normal), point), lanes_load(planes->offset));
}

/* The columns of a rotation. */
typedef struct {
    float column[3][4];
} FloatBasis;

ALWAYS_INLINE void float_basis(FloatBasis *basis, const NativeVec3 columns[3])
{
    for (int i = 0; i < 3; i++) v_store_floats(basis->column[i], columns[i]);
    keep_in_memory(*basis); /* from there one load fills all lanes; from a register it takes a shuffle */
}

ALWAYS_INLINE Lanes3 lanes3_rotate(const FloatBasis *m, Lanes3 v)
{
    return lanes3_add_scaled(lanes3_blend(v.x, lanes3_spread(m->column[0], 1), v.y, lanes3_spread(m->column[1], 1)),
                             lanes3_spread(m->column[2], 1), v.z);
}

/* The best score so far in each lane, and the block that it came from. */
typedef struct {
    Lanes score, block, next_block;
} Argmax;

typedef struct {
    float score;
    int block, lane;
} Maximum;

ALWAYS_INLINE Argmax argmax_start(void) { return (Argmax){lanes_splat(LANES_LOWEST), lanes_splat(0), lanes_splat(0)}; }

/* Takes the scores of the next block. An earlier block keeps a tie. */
ALWAYS_INLINE void argmax_offer(Argmax *argmax, Lanes score)
{
    argmax->block = lanes_select(lanes_above(score, argmax->score), argmax->next_block, argmax->block);
    argmax->score = lanes_max(score, argmax->score);
    argmax->next_block = lanes_add(argmax->next_block, lanes_splat(1));
}

/* The best of one block. The lowest lane keeps a tie. */
ALWAYS_INLINE Maximum lanes_argmax(Lanes score)
{
    Lanes most = lanes_spread_max(score);
    unsigned ties = lanes_bits(lanes_at_least(score, most));
    return (Maximum){native_first(most.part[0]), 0, lowest_bit(ties | 1u << (LANES - 1))};
}

ALWAYS_INLINE Maximum argmax_result(const Argmax *argmax)
{
    float blocks[LANES];
    lanes_store(blocks, argmax->block);
    Maximum winner = lanes_argmax(argmax->score);
    winner.block = (int)blocks[winner.lane];
    return winner;
}

ALWAYS_INLINE int index_of_max(Maximum winner) { return winner.block * LANES + winner.lane; }

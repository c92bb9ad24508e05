/* Answers from the last real answer of a pair, while that is certain to stay inside the contract.
 *
 * No point of B has moved farther than `shift + turn` since then, so no depth has changed by more. */
#pragma once
#include "../query/support.inl"
#include "table.h"

typedef struct {
    NativeVec3 change[3]; /* of B's basis */
    double rise;          /* of B's centre, along the remembered normal */
    double turn;          /* the most that rotation has moved a point of B */
    double total;
} Motion;

/* The most that a change of basis moves a unit vector. Two rotations an angle t apart differ by 8 sin^2(t / 2) in the
 * sum of squares. */
ALWAYS_INLINE double turn_of(const NativeVec3 c[3])
{
    return sqrt(0.5 * v_sum(v_add(v_add(v_mul(c[0], c[0]), v_mul(c[1], c[1])), v_mul(c[2], c[2]))));
}

/* Whether the shift alone puts the last answer out of use. */
ALWAYS_INLINE bool has_jumped(const PairMemory *memory, const Placement *b_in_a, const Hull *b)
{
    NativeVec3 shift = v_sub(b_in_a->position, v_load(memory->position));
    return v_dot(shift, shift) > b->size * b->size;
}

ALWAYS_INLINE Motion motion_since(const PairMemory *memory, const Placement *b_in_a, const Hull *b)
{
    Motion motion;
    NativeVec3 shift = v_sub(b_in_a->position, v_load(memory->position));
    for (int i = 0; i < 3; i++) motion.change[i] = v_sub(b_in_a->basis[i], v_load_floats(memory->basis[i]));
    motion.turn = turn_of(motion.change) * b->lever;
    motion.rise = v_dot(shift, v_load(memory->normal));
    motion.total = v_length(shift) + motion.turn;
    return motion;
}

/* How much of a gap a pair's memory must leave unused. */
static inline double caution_of(const PairMemory *memory, const Query *query)
{
    return has_touched(memory) ? 0 : band_between(query->hull[0]->size, query->hull[1]->size);
}

ALWAYS_INLINE void remember_pose(PairMemory *memory, const Query *query, double depth)
{
    v_store(memory->position, query->into[0].position);
    for (int i = 0; i < 3; i++) v_store_floats(memory->basis[i], query->into[0].basis[i]);
    memory->state = depth >= 0 ? PAIR_TOUCHING : has_touched(memory) ? PAIR_APART : PAIR_NEVER_TOUCHED;
    memory->depth = (float)(depth + caution_of(memory, query));
}

static inline bool is_still_apart(const PairMemory *memory, const Motion *motion)
{
    return memory->depth + motion->turn < motion->rise;
}

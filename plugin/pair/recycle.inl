/* How far a pair has moved since its last search.
 *
 * No point of B has moved farther than `shift + turn`, so no depth has changed by more. */
#pragma once
#include "../query/support.inl"
#include "table.h"

ALWAYS_INLINE void store_pose(ExactPose *pose, const Placement *placement)
{
    v_store(pose->numbers, placement->position);
    for (ptrdiff_t i = 0; i < 3; i++) v_store(pose->numbers + 3 + 3 * i, placement->basis[i]);
}

/* By their bits, since even the sign of a zero can settle a tie. */
static inline bool is_same_pose(const ExactPose *pose, const Placement *placement)
{
    ExactPose now;
    store_pose(&now, placement);
    return memcmp(pose->numbers, now.numbers, sizeof(Vec3[4])) == 0;
}

typedef struct {
    NativeVec3 shift; /* of B's centre */
    double turn;      /* the most that rotation has moved a point of B */
} Motion;

/* The most that a change of basis moves a unit vector. Two rotations an angle t apart differ by 8 sin^2(t / 2) in the
 * sum of squares. */
ALWAYS_INLINE double turn_since(const ExactPose *pose, const Placement *now)
{
    NativeVec3 c[3];
    for (ptrdiff_t i = 0; i < 3; i++) c[i] = v_sub(now->basis[i], v_load(pose->numbers + 3 + 3 * i));
    return sqrt(0.5 * v_sum(v_add(v_add(v_mul(c[0], c[0]), v_mul(c[1], c[1])), v_mul(c[2], c[2]))));
}

/* Fails if the shift alone puts the last search out of use. */
ALWAYS_INLINE bool measure_motion(const PairMemory *memory, const Query *query, Motion *motion)
{
    const Hull *b = query->hull[1];
    motion->shift = v_sub(query->into[0].position, v_load(memory->pose.numbers));
    if (v_dot(motion->shift, motion->shift) > b->size * b->size) return false;
    motion->turn = turn_since(&memory->pose, &query->into[0]) * b->lever;
    return true;
}

/* A gap is beyond doubt only outside the band. Within it, the cold search must say whether the two touch. */
static inline bool is_clear_gap(const Query *query, double depth)
{
    return depth < -band_between(query->hull[0]->size, query->hull[1]->size);
}

static inline bool is_still_apart(const PairMemory *memory, const Query *query, const Motion *motion)
{
    return is_clear_gap(query, memory->depth + motion->turn - v_dot(motion->shift, v_load(memory->normal)));
}

/* The normal is out of A, in its frame. */
ALWAYS_INLINE void remember_axis(PairMemory *memory, const Query *query, NativeVec3 normal, double depth)
{
    store_pose(&memory->pose, &query->into[0]);
    v_store(memory->normal, normal);
    memory->depth = depth;
    memory->state = depth >= 0 ? PAIR_TOUCHING : PAIR_APART;
    memory->certificate.leeway = 0;
}

/* How far a pair has moved since its last search.
 *
 * No point of B has moved farther than `shift + turn`, so no depth has changed by more. */
#pragma once
#include "../collider/contact_cache.h"
#include "query.inl"

static inline float *pose_row(const CachedPair *cached, int row)
{
    return (float *)((const char *)cached + offsetof(CachedPair, pose) + (size_t)row * sizeof *cached->pose);
}

typedef struct {
    NativeVec3 shift; /* of B's centre */
    double turn;      /* the most that rotation has moved a point of B, and that rounding may hide */
} Motion;

/* The most that a change of basis moves a unit vector. Two rotations an angle t apart differ by 8 sin^2(t / 2) in the
 * sum of squares. */
ALWAYS_INLINE double turn_since(const CachedPair *cached, const Transform *now)
{
    NativeVec3 c[3];
    for (int i = 0; i < 3; i++) c[i] = v_sub(now->basis[i], v_load_floats(pose_row(cached, i)));
    return sqrt(0.5 * v_sum(v_add(v_add(v_mul(c[0], c[0]), v_mul(c[1], c[1])), v_mul(c[2], c[2]))));
}

/* Fails if there is no last search, or the shift alone puts it out of use. The shift comes first, since for a fast pair
 * that test is easier to predict. */
ALWAYS_INLINE bool measure_motion(const CachedPair *cached, const Query *query, Motion *motion)
{
    const ShapeBounds *b = query->bounds[1];
    motion->shift = v_sub(query->into[0].position, v_load_floats(pose_row(cached, 3)));
    if (v_dot(motion->shift, motion->shift) > b->size * b->size || cached->state < PAIR_APART) return false;
    motion->turn = turn_since(cached, &query->into[0]) * b->lever + POSE_ROUNDING * query->bounds[0]->lever;
    return true;
}

/* A gap is beyond doubt only outside the band. Within it, the cold search must say whether the two touch. */
static inline bool is_clear_gap(const Query *query, double depth)
{
    return depth < -band_between(query->bounds[0]->size, query->bounds[1]->size);
}

static inline bool is_still_apart(const CachedPair *cached, const Query *query, const Motion *motion)
{
    return is_clear_gap(query, cached->depth + motion->turn - v_dot(motion->shift, v_load(cached->normal)));
}

/* The normal is out of A, in its frame. */
ALWAYS_INLINE void remember_answer(CachedPair *cached, NativeVec3 normal, double depth, uint64_t call)
{
    v_store(cached->normal, normal);
    cached->depth = depth;
    cached->call = call;
}

ALWAYS_INLINE void remember_pose(CachedPair *cached, const Query *query, double depth)
{
    for (int i = 0; i < 3; i++) v_store_floats(pose_row(cached, i), query->into[0].basis[i]);
    v_store_floats(pose_row(cached, 3), query->into[0].position);
    cached->certificate.margin = cached->certificate.single_point_depth = 0;
    cached->did_touch = depth >= 0;
    cached->state = depth >= 0 ? PAIR_TOUCHING : PAIR_APART;
}

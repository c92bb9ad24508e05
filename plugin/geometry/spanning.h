/* Picks the few candidate points that span a patch. */
#pragma once
#include "../simd/lanes.h"
#include "manifold.h"
#include "shape.h"

typedef struct {
    const VecBlock *positions;
    float *depths; /* LANES_LOWEST in a lane without a point */
    int block_count;
    float spacing;
} Candidates;

/* Against a partner with no radius of its own: a plane, or a mesh. */
static inline float spacing_for(const ShapeBounds *bounds)
{
    return (float)(MIN_SPACING * bounds->size + 4 * HULL_SMALLEST);
}

static inline NativeVec3 candidate_at(const Candidates *candidates, int index)
{
    return v_of(block_get(&candidates->positions[block_of(index)], lane_of(index)));
}

static inline Lanes depths_of(const Candidates *candidates, ptrdiff_t block)
{
    return lanes_load(candidates->depths + block * LANES);
}

ALWAYS_INLINE Maximum deepest_candidate(const Candidates *candidates)
{
    Argmax argmax = argmax_start();
    for (int i = 0; i < candidates->block_count; i++) argmax_offer(&argmax, depths_of(candidates, i));
    return argmax_result(&argmax);
}

/* A bit for each candidate that is in contact; or all bits, if there are too many candidates for that. */
ALWAYS_INLINE uint64_t candidates_in_contact(const Candidates *candidates, float lowest)
{
    if (candidates->block_count > 64 / LANES) return UINT64_MAX;
    uint64_t bits = 0;
    for (int i = candidates->block_count - 1; i >= 0; i--)
        bits = bits << LANES | lanes_bits(lanes_at_least(depths_of(candidates, i), lanes_splat(lowest)));
    return bits;
}

/* The choice of contacts, seen along a unit axis. */
typedef struct {
    NativeVec3 axis;
    const Candidates *candidates;
    float touching; /* the least depth of a contact */
    float deepest;
    bool flatten; /* a candidate's depth is its height along the axis, which is no span */
} Choice;

/* What is added to a score: a little less for less depth, so that the deeper point wins a near tie. Rounding can make a
 * candidate deeper than the deepest, which must not pass for distance. */
ALWAYS_INLINE Lanes handicap(const Choice *choice, Lanes depth)
{
    Lanes touching = lanes_splat(choice->touching);
    Lanes shortfall = lanes_sub(lanes_max(depth, touching), lanes_splat(choice->deepest));
    return lanes_where(lanes_at_least(depth, touching),
                       lanes_mul(lanes_min(shortfall, lanes_splat(0)), lanes_splat(choice->candidates->spacing)));
}

ALWAYS_INLINE Maximum farthest_from(const Choice *choice, Lanes3 point)
{
    const Candidates *candidates = choice->candidates;
    Argmax argmax = argmax_start();
    for (int i = 0; i < candidates->block_count; i++) {
        Lanes3 offset = lanes3_sub(lanes3_load(&candidates->positions[i]), point);
        Lanes depth = depths_of(candidates, i);
        Lanes squared = lanes3_dot(offset, offset);
        if (choice->flatten) {
            Lanes rise = lanes_sub(lanes_max(depth, lanes_splat(choice->touching)), lanes_splat(choice->deepest));
            squared = lanes_sub(squared, lanes_mul(rise, rise));
        }
        argmax_offer(&argmax, lanes_add(squared, handicap(choice, depth)));
    }
    return argmax_result(&argmax);
}

/* The contacts farthest to the left and to the right of a line, scored by the area that they add. */
ALWAYS_INLINE void farthest_beside(const Choice *choice, NativeVec3 from, NativeVec3 to, Maximum beside[2])
{
    const Candidates *candidates = choice->candidates;
    NativeVec3 left = v_cross(choice->axis, v_sub(to, from));
    Lanes3 across = lanes3_of(left);
    Argmax argmax[2] = {argmax_start(), argmax_start()};
    for (int i = 0; i < candidates->block_count; i++) {
        Lanes area = lanes3_dot(across, lanes3_load(&candidates->positions[i]));
        Lanes extra = handicap(choice, depths_of(candidates, i));
        argmax_offer(&argmax[0], lanes_add(extra, area));
        argmax_offer(&argmax[1], lanes_sub(extra, area));
    }
    float base = (float)v_dot(left, from);
    for (int i = 0; i < 2; i++) beside[i] = argmax_result(&argmax[i]);
    beside[0].score -= base;
    beside[1].score += base;
}

/* The best fourth corner beyond the two other edges of the triangle. The third corner is to the `right` of the first
 * edge, or else to its left. */
NEVER_INLINE Maximum beyond_other_edges(const Choice *choice, NativeVec3 first, NativeVec3 second, NativeVec3 third,
                                        int right)
{
    Maximum one[2];
    Maximum other[2];
    farthest_beside(choice, first, third, one);
    farthest_beside(choice, third, second, other);
    return one[right].score > other[right].score ? one[right] : other[right];
}

/* Picks up to three contacts to go with the deepest one, in order of importance. Returns how many. */
ALWAYS_INLINE int pick_contacts(const Choice *choice, NativeVec3 deepest, int picked[MAX_CONTACTS - 1])
{
    float spacing = choice->candidates->spacing;
    Maximum far = farthest_from(choice, lanes3_of(deepest));
    Maximum beside[2];
    if (far.score <= spacing * spacing) return 0;
    NativeVec3 second = candidate_at(choice->candidates, picked[0] = index_of_max(far));
    farthest_beside(choice, deepest, second, beside);
    float min_area = spacing * sqrtf(far.score);
    int right = beside[1].score > beside[0].score;
    if (beside[right].score <= min_area) return 1;
    picked[1] = index_of_max(beside[right]);
    Maximum fourth = beside[1 - right];
    if (fourth.score <= max(LOPSIDED * beside[right].score, min_area)) {
        Maximum rival = beyond_other_edges(choice, deepest, second, candidate_at(choice->candidates, picked[1]), right);
        fourth = rival.score > fourth.score ? rival : fourth;
    }
    picked[2] = index_of_max(fourth);
    return fourth.score > min_area ? 3 : 2;
}

/* Picks the few candidate points that span a patch. */
#pragma once
#include "manifold/manifold.h"
#include "simd/lanes.h"

/* In radii of the smaller hull. Points closer than this are one point to a solver. */
#define LEAST_SPACING 1e-3

/* x and y lie in the contact plane. A lane without a point has the depth LANES_LOWEST. */
typedef struct {
    VecBlock position;
    float depth[LANES];
} CandidateBlock;

typedef struct {
    CandidateBlock *blocks;
    int block_count;
    float touching; /* the least depth of a contact */
    float spacing;
} Candidates;

typedef struct {
    float x, y;
} Spot;

ALWAYS_INLINE Spot spot_of(const Candidates *candidates, int index)
{
    const VecBlock *block = &candidates->blocks[block_of(index)].position;
    return (Spot){block->x[lane_of(index)], block->y[lane_of(index)]};
}

ALWAYS_INLINE Lanes squared_distance(const CandidateBlock *block, Spot from)
{
    Lanes x = lanes_sub(lanes_load(block->position.x), lanes_splat(from.x));
    Lanes y = lanes_sub(lanes_load(block->position.y), lanes_splat(from.y));
    return lanes_dot2(x, x, y, y);
}

/* Twice the area of the triangle with each candidate, positive to the right of the line. */
ALWAYS_INLINE Lanes area_beside(const CandidateBlock *block, Spot from, Spot to)
{
    return lanes_cross2(lanes_sub(lanes_load(block->position.x), lanes_splat(from.x)), lanes_splat(to.y - from.y),
                        lanes_sub(lanes_load(block->position.y), lanes_splat(from.y)), lanes_splat(to.x - from.x));
}

/* How much a candidate adds to one point, to a line or to a counter-clockwise triangle. */
ALWAYS_INLINE Lanes added_span(const CandidateBlock *block, const Spot *chosen, int count)
{
    if (count == 1) return squared_distance(block, chosen[0]);
    Lanes first = area_beside(block, chosen[0], chosen[1]);
    if (count == 2) return lanes_abs(first);
    return lanes_max(first, lanes_max(area_beside(block, chosen[1], chosen[2]), area_beside(block, chosen[2], chosen[0])));
}

/* The contact that adds the most, if that is over `least`, or else -1. The deeper one wins a near tie. */
ALWAYS_INLINE int widest_contact(const Candidates *candidates, const Spot *chosen, int count, float least)
{
    Leaders leaders = leaders_start(lanes_splat(LANES_LOWEST));
    for (int i = 0; i < candidates->block_count; i++) {
        const CandidateBlock *block = &candidates->blocks[i];
        Lanes span = added_span(block, chosen, count), depth = lanes_load(block->depth);
        Lanes touching = lanes_at_least(depth, lanes_splat(candidates->touching));
        Lanes score = lanes_add(span, lanes_mul(lanes_and(touching, depth), lanes_splat(candidates->spacing)));
        leaders_offer(&leaders, lanes_where(lanes_and(touching, lanes_above(span, lanes_splat(least))), score), i);
    }
    Winner winner = leaders_winner(&leaders);
    return winner.score > LANES_LOWEST ? winner_index(winner) : -1;
}

/* Picks up to three contacts to go with the deepest one, in order of importance. Returns how many. */
ALWAYS_INLINE int pick_contacts(const Candidates *candidates, Spot deepest, int picked[MOST_CONTACTS - 1])
{
    Spot chosen[3] = {deepest};
    picked[0] = widest_contact(candidates, chosen, 1, candidates->spacing * candidates->spacing);
    if (picked[0] < 0) return 0;
    Spot far = chosen[1] = spot_of(candidates, picked[0]), way = {far.x - deepest.x, far.y - deepest.y};
    float least_area = candidates->spacing * (fabsf(way.x) + fabsf(way.y));
    picked[1] = widest_contact(candidates, chosen, 2, least_area);
    if (picked[1] < 0) return 1;
    Spot third = spot_of(candidates, picked[1]);
    bool clockwise = (third.x - deepest.x) * way.y > (third.y - deepest.y) * way.x;
    chosen[2 - clockwise] = third;
    chosen[1 + clockwise] = far;
    picked[2] = widest_contact(candidates, chosen, 3, least_area);
    return picked[2] < 0 ? 2 : 3;
}

/* The point within `reach` of contact that is farthest from all chosen ones, or -1. */
ALWAYS_INLINE int pick_spare(const Candidates *candidates, const Spot *chosen, int count, float reach)
{
    Leaders leaders = leaders_start(lanes_splat(LANES_LOWEST));
    for (int i = 0; i < candidates->block_count; i++) {
        const CandidateBlock *block = &candidates->blocks[i];
        Lanes depth = lanes_load(block->depth), nearest = squared_distance(block, chosen[0]);
        for (int k = 1; k < count; k++) nearest = lanes_min(nearest, squared_distance(block, chosen[k]));
        Lanes spare = lanes_and(lanes_above(lanes_splat(0), depth), lanes_above(depth, lanes_splat(-reach)));
        leaders_offer(&leaders, lanes_where(spare, nearest), i);
    }
    Winner winner = leaders_winner(&leaders);
    return winner.score > candidates->spacing * candidates->spacing ? winner_index(winner) : -1;
}

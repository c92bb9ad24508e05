/* A sweep: a cast that stops a skin short, and that ignores what the moving shape leaves or slides along.
 *
 * The distance between two convex pieces is a convex function of the way, so one that is not being approached at the
 * start is never hit. That alone would let a body snag on the next piece of the same floor, whose edge lies within its
 * skin. So each surface that it starts on gives a lift: the shift that would just take it out of the skin there. A
 * piece counts only if it is also hit from each lifted start. That hides the rest of the floor, and leaves the walls
 * where they are. */
#pragma once
#include "gjk.h"

enum { MAX_LIFTS = 12 };

/* Its vectors are in one frame, and are about the shape that moves. */
typedef struct Sweep {
    double skin;
    double size; /* the contract's radius */
    double play; /* how much a slide may close a gap */
    Vec3 lifts[MAX_LIFTS];
    int lift_count;
    bool is_near;      /* the other shape is within the skin at the start */
    Vec3 start_normal; /* if so, that of the contact which most opposes the move */
    double start_gap;
} Sweep;

/* For a surface within the skin, whose gap closes at some rate. A move that has been laid along the normal of the last
 * hit must pass, though that normal is rough. But many such moves must not use up the skin. */
static inline bool goes_into(const Sweep *sweep, double gap, double rate)
{
    return rate > (gap >= sweep->skin - 0.5 * sweep->play ? MAX_RISE : MAX_SLIDING_RATE);
}

/* The play shrinks near the surface, so that slide after slide does not lead through it. */
static inline double play_at(const Sweep *sweep, double gap)
{
    return clamp(0.25 * fabs(gap), 0.1 * sweep->play, sweep->play);
}

/* By how much a gap to a plane may close. */
static inline double room_to_close(const Sweep *sweep, double gap, double rate)
{
    return max(gap - sweep->skin, goes_into(sweep, gap, rate) ? 0 : play_at(sweep, gap));
}

/* For a shape that a triangle's plane cuts, by how far it reaches behind that and in front. */
static inline bool is_touch_from_behind(double behind, double in_front, double size)
{
    return in_front < min(behind, BORDER_STEP * size);
}

/* The same sweep after a change of axes. The matrix may also reverse all vectors. */
Sweep ods_turn_sweep(const Sweep *sweep, const Mat3 *axes);

/* As ods_gjk_cast, where B is the shape that has the skin, and A stands in for it by moving the other way. If their
 * cores overlap at the start, the normal is the one given. */
bool ods_gjk_sweep(const ConvexView views[2], const Pose *b_in_a, Translation move, double precision,
                   Vec3 normal_of_overlap, CastHit *hit);

/* A sweep of one shape through any number of others (see geometry/sweep.h), in two passes.
 *
 *   1. Note the contacts of each shape that may be near the start. Those that the move slides along give the lifts.
 *   2. Sweep against each shape that may be in the way. */
#pragma once
#include "../geometry/sweep.h"
#include "dispatch.h"

/* Start it with a move, a skin, and no lifts. */
typedef struct {
    Translation move;
    double skin;
    struct {
        Vec3 lift;
        const void *only_for; /* a shape's id, or null for all */
    } slides[MAX_LIFTS];
    int slide_count;
} SweepPlan;

/* What the first pass has found about one other shape. Without that pass, it is all zeros. */
typedef struct {
    bool is_near;
    ContactPoint opposing; /* if so, the contact that most opposes the move, on that other shape */
} SweepStart;

/* In both, the first shape is the one that moves. */
Status ods_note_start(Collider *collider, const Shape shapes[2], SweepPlan *plan, SweepStart *start);

/* As a cast, but the point is on the second shape. */
Status ods_sweep_shapes(Collider *collider, const Shape shapes[2], const SweepPlan *plan, const SweepStart *start,
                        Manifold *manifold);

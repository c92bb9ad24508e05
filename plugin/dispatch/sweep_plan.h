/* A sweep of one shape through any number of others (see geometry/sweep.h), in two passes.
 *
 *   1. Note the contacts of each shape that may be near the start. They give the lifts.
 *   2. Sweep against each shape that may be in the way. */
#pragma once
#include "../geometry/sweep.h"
#include "dispatch.h"

/* A surface that the move goes into can only hide the seams with other shapes. And a body that has sunk deep into one
 * shape must not be lifted past others. */
typedef enum { LIFT_FOR_ALL, LIFT_FOR_OTHERS, LIFT_FOR_ITSELF } LiftScope;

typedef struct {
    Vec3 shift;
    LiftScope scope;
    const void *shape; /* the id of the one that it comes from, unless it is for all */
} Lift;

/* Start it with a move, a skin, and no lifts. */
typedef struct {
    Translation move;
    double skin;
    Lift lifts[MAX_LIFTS];
    int lift_count;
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

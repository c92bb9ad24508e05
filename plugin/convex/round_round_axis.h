/* The axis of least overlap of two round shapes. */
#pragma once
#include "../geometry/round.h"

typedef struct {
    RoundSizes sizes;
    Pose pose;
    Vec3 axis;
} PlacedRound;

/* It is about the cores, and leaves out the balls. */
typedef struct {
    Vec3 normal;  /* from A to B */
    double depth; /* across a gap, minus the distance */
    Vec3 witness; /* on A */
    bool has_witness;
} CoreAxis;

/* A lies at the origin. Any axis whose depth is below `enough` may end the search. A witness may be off by the
 * tolerance. */
CoreAxis ods_least_overlap_of_cores(const PlacedRound rounds[2], double enough, double tolerance);

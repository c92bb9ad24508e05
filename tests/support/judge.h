/* Holds an answer to the accuracy contract, with the oracle as the truth. */
#ifndef ODESAT_TESTS_JUDGE_H
#define ODESAT_TESTS_JUDGE_H

#include "oracle/oracle.h"

#define COLD_SLACK 1e-3
#define MOVING_SLACK 1e-2
/* In radii of the smaller hull. */
#define TWIN_DISTANCE 1e-6

typedef struct {
    const Solid *solid;
    Pose pose;
} Body;

/* The normal points into the first body. */
typedef struct {
    int count;
    Vec3 normal;
    Vec3 positions[4];
    double depths[4];
} Answer;

Pose pose_between(const Body *first, const Body *second);

/* Each returns null, or says which promise is broken. `depth` is the oracle's. */
const char *pair_fault(const Body *first, const Body *second, double depth, double slack, const Answer *answer);
const char *plane_fault(const Body *body, Vec3 normal, double offset, const Answer *answer);

/* Of the polygon that the contacts enclose. */
double spanned_area(const Answer *answer);

#endif

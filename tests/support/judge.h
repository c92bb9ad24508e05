/* Holds an answer to the accuracy contract, with the oracle as the truth. */
#ifndef ODESAT_TESTS_JUDGE_H
#define ODESAT_TESTS_JUDGE_H

#include "base/kinds.h"
#include "oracle/rounds.h"

/* In radii of the smaller hull. */
#define CONTRACT_SLACK 1e-3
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

/* A sphere, a capsule, a cylinder or a ray, with its sizes as ODE takes them. */
typedef struct {
    ShapeKind kind;
    double sizes[2];
    Pose pose;
} Partner;

Pose pose_between(const Body *first, const Body *second);

/* Moves a round shape along its axis of least overlap. The depth is in radii of the smaller of the two. */
void move_to_depth(const Body *body, Partner *partner, double depth);

/* Each returns null, or says which promise is broken. `depth` is the oracle's. */
const char *pair_fault(const Body *first, const Body *second, double depth, const Answer *answer);
const char *plane_fault(const Body *body, Vec3 normal, double offset, const Answer *answer);
const char *partner_fault(const Body *body, const Partner *partner, const Answer *answer);
const char *partner_yes_or_no_fault(const Body *body, const Partner *partner, bool touches);

/* Of the polygon that the contacts enclose. */
double spanned_area(const Answer *answer);

#endif

/* The closest points of two hulls that do not overlap. */
#ifndef ODESAT_CONTACT_CLOSEST_H
#define ODESAT_CONTACT_CLOSEST_H

#include "shape/hull.h"

typedef struct {
    Vec3 on_a, on_b; /* in A's frame */
    Vec3 normal;     /* from A to B */
    double gap;      /* along the normal; not above 0 if no gap was found */
} Closest;

Closest ods_closest_points(const Hull *a, const Hull *b, const Pose *b_in_a, Vec3 guess);

#endif

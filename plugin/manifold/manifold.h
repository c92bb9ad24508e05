/* Contact points that share a normal. */
#ifndef ODESAT_MANIFOLD_MANIFOLD_H
#define ODESAT_MANIFOLD_MANIFOLD_H

#include "base/vec.h"

enum {
    /* Four points span any patch, and each further one costs the solver more than it cost us. */
    MOST_CONTACTS = 4,
    /* Recycling also keeps points that are just out of contact, since they may come in. */
    MOST_POINTS = 6
};

typedef struct {
    Vec3 position; /* midway between the two surfaces */
    double depth;
} ContactPoint;

/* The deepest point is first, and any leading part of the list spans as much as so many points can. */
typedef struct {
    Vec3 normal;
    int count;
    int spare_count; /* points of negative depth, which follow the others */
    ContactPoint points[MOST_POINTS];
} Manifold;

#endif

/* Drives a collider without ODE. A body's address is its geom's. */
#ifndef ODESAT_TESTS_RIG_H
#define ODESAT_TESTS_RIG_H

#include "dispatch/dispatch.h"
#include "instrumented/instrumented.h"
#include "support/judge.h"

/* Each has a store of its own. */
Collider *rig_open(Settings settings);
Collider *rig_open_uncached(void);
/* Gives a new collider the instrumented kernel. */
void rig_switch_off(Collider *collider, Techniques techniques);
void rig_close(Collider *collider);

/* The body as a convex geom, whose pose is kept in the numbers. */
Shape rig_shape_of(const Body *body, double numbers[16]);

/* A refusal gives a count of -1. */
Answer rig_ask(Collider *collider, const Body *first, const Body *second, ShapeKind kind, const double *parameters,
               QuerySettings query);
Answer rig_collide(Collider *collider, const Body *first, const Body *second, int limit);
Answer rig_collide_box(Collider *collider, const Body *convex, const Body *box, const Vec3 *lengths, int limit);
Answer rig_collide_partner(Collider *collider, const Body *body, const Partner *partner, int limit);
Answer rig_collide_plane(Collider *collider, const Body *body, Vec3 normal, double offset, int limit);

/* A lean hull to free(), or null. */
Hull *rig_hull_of(Cloud cloud);

/* What the validator says of a lean hull, once that has been unpacked and given tables. */
const char *rig_hull_fault(const Hull *lean, Cloud cloud);

uint64_t rig_count(const Collider *collider, Counter which);
bool same_bits(const Answer *a, const Answer *b);

#endif

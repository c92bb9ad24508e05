/* A running ODE, with odesat's messages caught. Check gives each test a process of its own. */
#pragma once
#include "support/suite.h"

#include <odesat.h>

#define ROUNDING (sizeof(dReal) == sizeof(float) ? 1e-5 : 1e-7)

extern int message_count;
extern char last_message[512];

/* A TCase whose tests start with ODE initialised, and odesat not yet installed. */
TCase *ode_case(const char *name);

/* A geom with no planes or polygons: odesat and libccd read only the points. The array lasts for the test. */
typedef struct {
    dGeomID geom;
    dReal *points;
    unsigned count;
} Convex;

Convex convex_of(Cloud cloud, Vec3 position);
Convex cube_at(double x, double y, double z);
void set_points(dGeomID geom, const dReal *points, unsigned count);

void place(dGeomID geom, Pose pose);

/* With a limit of four. */
Answer collide(dGeomID first, dGeomID second);

/* The allocation after this many more fails, and if the failure lasts, so do all later ones. Negative: none does. */
extern _Thread_local int allocations_until_failure;
extern _Thread_local bool failure_lasts;
extern _Thread_local int failure_count;

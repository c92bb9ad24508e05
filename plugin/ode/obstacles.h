/* The geoms of a space that a moving geom may meet. */
#pragma once
#include "../base/arena.h"
#include "../dispatch/sweep_plan.h"
#include "../include/odesat.h"

typedef struct {
    dGeomID geom;
    double entry; /* how far the moving geom's box goes before it meets this one's */
    int order;    /* in which ODE gave it */
    SweepStart start;
} Obstacle;

typedef ARRAY_OF(Obstacle) Obstacles;

/* Lists them, the nearest first. As in dSpaceCollide2, geoms that are disabled or whose bits do not match are left out.
 * So are rays, which stop nothing. */
Status ods_find_obstacles(dGeomID geom, dSpaceID space, const SweepPlan *plan, Obstacles *found, Arena *arena);

/* odesat_collide, odesat_cast and odesat_sweep, with their answers in the judges' form. */
#pragma once
#include "fixture.h"
#include "support/rig.h"

/* A contact's triangle is the side that belongs to a trimesh. */
Answer ask_distance(dGeomID first, dGeomID second, double max_gap, int limit);
Answer ask_cast(dGeomID first, dGeomID second, Vec3 move);
/* The other is a geom or a space. `met` may be null. */
Answer ask_sweep(dGeomID geom, void *other, Vec3 move, double skin, dGeomID *met);

/* At the origin. */
dGeomID geom_of_body(const Body *body);

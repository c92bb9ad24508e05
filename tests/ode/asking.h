/* odesat_collide and odesat_cast, with their answers in the judges' form. */
#pragma once
#include "fixture.h"
#include "support/rig.h"

/* A contact's triangle is the side that belongs to a trimesh. */
Answer ask_distance(dGeomID first, dGeomID second, double max_gap, int limit);
Answer ask_cast(dGeomID first, dGeomID second, Vec3 move);

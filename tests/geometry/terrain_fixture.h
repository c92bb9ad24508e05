/* One body on one ground, for the cases whose answers are known. */
#pragma once
#include "support/rig.h"
#include "support/suite.h"

static const Vec3 UP = {0, 1, 0};

extern Collider *collider;
extern Ground ground;
extern Solid solid;
extern Body body;

/* Its tests start with a collider, and their ground and solid are freed for them. */
TCase *terrain_case(const char *name);

/* Takes over the cloud. */
void place_cloud(Cloud cloud, Pose pose);

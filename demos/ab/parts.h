/* What the scenes are built with. Without a geom, a part gets a convex one of its shape. */
#pragma once
#include "ab/scene.h"

/* Takes over the cloud, and returns the shape's number. */
int add_shape(Scene *scene, Cloud cloud);

dGeomID add_part(Scene *scene, dGeomID geom, int shape, Role role);

/* A free part with a mass of 1. */
dBodyID add_body(Scene *scene, dGeomID geom, int shape, Pose pose);

/* Evenly spread places on the ground. The square of their distance from the origin has this start and this step. */
Vec3 place_on_spiral(int index, double start, double step);

/* A car on cylinder wheels, which drives in circles from the origin. */
#pragma once
#include "ab/scene.h"

/* Takes over the cloud, which is the chassis's shape. Without a geom, that gets a convex one. */
void add_car(Scene *scene, dGeomID geom, Cloud shell);

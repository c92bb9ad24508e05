/* The scene of ODE's own solids, on a level of floors and ramps. */
#pragma once
#include "ab/scene.h"

void build_level(Scene *scene);

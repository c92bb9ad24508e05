/* The terrain scene: rocks tumble into a hilly valley, through which a car drives in circles. */
#pragma once
#include "ab/scene.h"

void build_hills(Scene *scene);

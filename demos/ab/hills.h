/* The terrain scene: rocks tumble into a hilly valley, through which a car drives in circles. */
#ifndef ODESAT_AB_HILLS_H
#define ODESAT_AB_HILLS_H

#include "ab/scene.h"

void build_hills(Scene *scene);

#endif

/* A second look at a shape that the kernel has refused. */
#ifndef ODESAT_ODE_REPAIR_H
#define ODESAT_ODE_REPAIR_H

#include "shapes.h"

/* Gives the shape the nearest true rotation, in the copy. Fails for a shape that is beyond repair, on which ODE's own
 * routines could hang. */
Status ods_repair_shape(Shape *shape, PoseCopy *copy);

#endif

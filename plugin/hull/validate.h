/* Checks all that queries take for granted about a hull. It is slow, and only tests and builds with assertions use it.
 */
#ifndef ODESAT_HULL_VALIDATE_H
#define ODESAT_HULL_VALIDATE_H

#include "hull.h"

/* Null if this is a sound hull of the points, or else the first thing that is wrong. */
const char *ods_hull_fault(const Hull *hull, const Vec3 *points, int count);

#endif

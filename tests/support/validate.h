/* Checks all that queries take for granted about a hull. */
#pragma once
#include "hull/hull.h"

/* Null if this is a sound hull of the points, or else the first thing that is wrong. */
const char *hull_fault(const Hull *hull, const Vec3 *points, int count);

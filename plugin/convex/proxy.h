/* Points that stand in for a box or a round shape, where a query has no convex geom to be its hull. */
#ifndef ODESAT_CONVEX_PROXY_H
#define ODESAT_CONVEX_PROXY_H

#include "../geometry/shape.h"

enum { MAX_PROXY_POINTS = 2 * PROXY_SIDES };

/* A box's corners; the core of a sphere or a capsule, without its ball; or a prism inside a cylinder, with a corner on
 * its x axis. The sizes must be sound. */
Points ods_proxy_points(const Shape *shape, Vec3 room[MAX_PROXY_POINTS]);

#endif

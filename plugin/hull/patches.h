/* Groups a hull's nearly coplanar faces for the manifold, and writes each group's outline. */
#ifndef ODESAT_HULL_PATCHES_H
#define ODESAT_HULL_PATCHES_H

#include "hull/hull.h"
#include "hull/polyhedron.h"

/* Needs the hull's vertices, faces, edges and borders. */
Status ods_hull_add_patches(Hull *hull, const Polyhedron *shape);

#endif

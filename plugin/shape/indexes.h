/* What lets a query skip most of a hull: the cube map and the cones. */
#ifndef ODESAT_SHAPE_INDEXES_H
#define ODESAT_SHAPE_INDEXES_H

#include "shape/hull.h"
#include "shape/topology.h"

/* Needs the hull's vertices, faces and edges. */
void ods_hull_add_indexes(Hull *hull, const Topology *topology);

#endif

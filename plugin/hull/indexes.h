/* What lets a query skip most of a hull: the atlas and the cones. */
#ifndef ODESAT_HULL_INDEXES_H
#define ODESAT_HULL_INDEXES_H

#include "hull/hull.h"
#include "hull/topology.h"

/* Needs the hull's vertices, faces and edges. */
void ods_hull_add_indexes(Hull *hull, const Topology *topology);

#endif

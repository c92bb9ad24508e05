/* What lets a query on a big hull skip most of it: the atlas and the clusters. */
#ifndef ODESAT_HULL_INDEXES_H
#define ODESAT_HULL_INDEXES_H

#include "hull/hull.h"
#include "hull/topology.h"

/* Needs the hull's vertices, faces and edges. */
void ods_hull_add_indexes(Hull *hull, const Topology *topology);

#endif

/* How a polyhedron's faces join. A face's side has the number of its first corner. */
#ifndef ODESAT_SHAPE_TOPOLOGY_H
#define ODESAT_SHAPE_TOPOLOGY_H

#include "shape/polyhedron.h"

typedef struct {
    int32_t *head, *face, *twin; /* for each side */
    int32_t *fans;               /* the sides, listed by the vertex that they leave */
    int32_t *first_in_fan;       /* for each vertex, and one more */
} Topology;

/* Fails unless the faces close up into the surface of a ball. Free it even then. */
Status ods_topology_of(const Polyhedron *shape, Topology *topology);
void ods_topology_free(Topology *topology);

static inline int degree(const Topology *topology, int vertex)
{
    return topology->first_in_fan[vertex + 1] - topology->first_in_fan[vertex];
}

#endif

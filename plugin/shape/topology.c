#include "shape/topology.h"

#include <stdlib.h>

static void list_fans(const Polyhedron *shape, Topology *topology)
{
    int32_t *first = topology->first_in_fan;
    for (int i = 0; i < corner_total(shape); i++) first[shape->corners[i] + 2]++;
    for (int i = 0; i < shape->vertex_count; i++) first[i + 2] += first[i + 1];
    for (int face = 0; face < shape->face_count; face++)
        for (int side = shape->first_corner[face]; side < shape->first_corner[face + 1]; side++) {
            topology->fans[first[shape->corners[side] + 1]++] = side;
            topology->head[side] = shape->corners[next_corner(shape, face, side)];
            topology->face[side] = face;
            topology->twin[side] = -1;
        }
}

/* The only side from one vertex to another, or -1. */
static int side_between(const Topology *topology, int tail, int head)
{
    int found = -1;
    for (int i = topology->first_in_fan[tail]; i < topology->first_in_fan[tail + 1]; i++) {
        if (topology->head[topology->fans[i]] != head) continue;
        if (found >= 0) return -1;
        found = topology->fans[i];
    }
    return found;
}

static bool join_sides(const Polyhedron *shape, Topology *topology)
{
    int edges = 0;
    for (int side = 0; side < corner_total(shape); side++) {
        int tail = shape->corners[side], head = topology->head[side];
        /* Look from the end with fewer edges, or the tip of a cone costs quadratic time. */
        int excess = degree(topology, tail) - degree(topology, head);
        if (excess < 0 || (excess == 0 && tail <= head)) continue;
        int twin = side_between(topology, head, tail);
        if (twin < 0 || topology->twin[twin] >= 0) return false;
        topology->twin[twin] = side;
        topology->twin[side] = twin;
        edges++;
    }
    for (int i = 0; i < shape->vertex_count; i++)
        if (degree(topology, i) < 2) return false;
    return 2 * edges == corner_total(shape) && shape->vertex_count - edges + shape->face_count == 2;
}

Status ods_topology_of(const Polyhedron *shape, Topology *topology)
{
    size_t sides = (size_t)corner_total(shape);
    int32_t *memory = topology->head = calloc(4 * sides + (size_t)shape->vertex_count + 2, sizeof *memory);
    if (!memory) return STATUS_NO_MEMORY;
    *topology = (Topology){memory, memory + sides, memory + 2 * sides, memory + 3 * sides, memory + 4 * sides};
    list_fans(shape, topology);
    return join_sides(shape, topology) ? STATUS_OK : STATUS_NO_HULL;
}

void ods_topology_free(Topology *topology) { free(topology->head); }

#include "shape/indexes.h"

static int climb_from(const Hull *hull, const Topology *topology, int vertex, Vec3 direction)
{
    double height = dot(direction, hull->vertices[vertex]);
    for (int last = -1; last != vertex;) {
        last = vertex;
        for (int i = topology->first_in_fan[last]; i < topology->first_in_fan[last + 1]; i++) {
            int next = topology->head[topology->fans[i]];
            double next_height = dot(direction, hull->vertices[next]);
            if (next_height > height) height = next_height, vertex = next;
        }
    }
    return vertex;
}

static void add_cube_map(Hull *hull, const Topology *topology)
{
    int side = hull->cube_map_size, vertex = 0;
    for (int cell = 0; cell < 6 * side * side; cell++) {
        int cube_face = cell / (side * side), axis = cube_face / 2, row = cell / side % side;
        int column = row % 2 ? side - 1 - cell % side : cell % side; /* to and fro, for short climbs */
        double parts[3];
        parts[axis] = cube_face % 2 ? -1 : 1;
        parts[(axis + 1) % 3] = (2.0 * row + 1) / side - 1;
        parts[(axis + 2) % 3] = (2.0 * column + 1) / side - 1;
        Vec3 direction = {parts[0], parts[1], parts[2]};
        hull->cube_map[cube_map_cell(side, direction)] = vertex = climb_from(hull, topology, vertex, direction);
    }
}

/* Entry i stands for a face, or for one end of an edge's arc. */
static const Face *face_of_entry(const Hull *hull, bool edges, int i)
{
    return &hull->faces[edges ? hull->edges[i / 2].face[i % 2] : i];
}

/* A cone narrower than a hemisphere holds every arc whose ends it holds, and along an arc the surface is
 * nearest at an end. A wider cone is made the whole sphere. */
static void set_cone(const Hull *hull, bool edges, int first, int end, ConeBlock *cones, int lane)
{
    Vec3 axis = {0, 0, 0};
    double cosine = 1, min_offset = hull->radius;
    for (int i = first; i < end; i++) axis = add(axis, face_of_entry(hull, edges, i)->normal);
    axis = unit(axis);
    for (int i = first; i < end; i++) {
        cosine = min(cosine, dot(axis, face_of_entry(hull, edges, i)->normal) - CONE_MARGIN);
        min_offset = min(min_offset, face_of_entry(hull, edges, i)->offset);
    }
    if (cosine <= 0) cosine = -1, axis = (Vec3){0, 0, 0};
    block_set(&cones->axis, lane, axis);
    cones->cosine[lane] = (float)cosine;
    cones->sine[lane] = (float)sqrt(1 - cosine * cosine);
    cones->min_offset[lane] = (float)(min_offset - HULL_FUZZ * hull->radius);
}

static void add_cones(Hull *hull, bool edges)
{
    ConeBlock *cones = edges ? hull->edge_cones : hull->face_cones;
    int count = edges ? hull->edge_count : hull->face_count, ends = edges ? 2 : 1;
    for (int i = 0; cone_blocks(count) > 0 && i < blocks_for(count); i++) {
        int end = (i + 1) * LANES < count ? (i + 1) * LANES : count;
        set_cone(hull, edges, ends * i * LANES, ends * end, &cones[block_of(i)], lane_of(i));
    }
}

void ods_hull_add_indexes(Hull *hull, const Topology *topology)
{
    add_cube_map(hull, topology);
    add_cones(hull, false);
    add_cones(hull, true);
}

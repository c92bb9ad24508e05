#include "hull/indexes.h"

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

static void add_atlas(Hull *hull, const Topology *topology)
{
    int side = hull->atlas_side, vertex = 0;
    for (int cell = 0; cell < 6 * side * side; cell++) {
        int cube_face = cell / (side * side), axis = cube_face / 2, row = cell / side % side;
        int column = row % 2 ? side - 1 - cell % side : cell % side; /* to and fro, for short climbs */
        double parts[3];
        parts[axis] = cube_face % 2 ? -1 : 1;
        parts[(axis + 1) % 3] = (2.0 * row + 1) / side - 1;
        parts[(axis + 2) % 3] = (2.0 * column + 1) / side - 1;
        Vec3 direction = {parts[0], parts[1], parts[2]};
        hull->atlas[atlas_cell(side, direction)] = vertex = climb_from(hull, topology, vertex, direction);
    }
}

/* Entry i stands for a face, or for one end of an edge's arc. */
static const Face *face_of_entry(const Hull *hull, bool edges, int i)
{
    return &hull->faces[edges ? hull->edges[i / 2].face[i % 2] : i];
}

/* A cone narrower than a hemisphere holds every arc whose ends it holds, and along an arc the surface is
 * nearest at an end. A wider cone is made the whole sphere. */
static Cluster cluster_of(const Hull *hull, bool edges, int first, int end)
{
    Cluster cluster = {.cosine = 1, .least_offset = hull->radius};
    for (int i = first; i < end; i++) cluster.axis = add(cluster.axis, face_of_entry(hull, edges, i)->normal);
    cluster.axis = unit(cluster.axis);
    for (int i = first; i < end; i++) {
        const Face *face = face_of_entry(hull, edges, i);
        cluster.cosine = lesser(cluster.cosine, dot(cluster.axis, face->normal));
        cluster.least_offset = lesser(cluster.least_offset, face->offset - HULL_FUZZ * hull->radius);
    }
    if (cluster.cosine <= 0) cluster.cosine = -1;
    cluster.sine = sqrt(1 - cluster.cosine * cluster.cosine);
    return cluster;
}

static void add_clusters(Hull *hull, bool edges)
{
    Cluster *cluster = edges ? hull->edge_clusters : hull->face_clusters;
    int entries = edges ? 2 * hull->edge_count : hull->face_count, step = edges ? 2 * CLUSTER_SIZE : CLUSTER_SIZE;
    for (int first = 0; first < entries; first += step)
        *cluster++ = cluster_of(hull, edges, first, first + step < entries ? first + step : entries);
}

void ods_hull_add_indexes(Hull *hull, const Topology *topology)
{
    add_atlas(hull, topology);
    add_clusters(hull, false);
    add_clusters(hull, true);
}

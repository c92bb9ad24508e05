/* A polyhedron to a prepared hull. */
#include "shape/hull.h"
#include "shape/indexes.h"
#include "shape/patches.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Polyhedron shape;
    Topology topology;
    Patches patches;
    int spoke_blocks, ring_floats;
} Plan;

/* Points the hull's arrays into the memory behind it, or, with no memory, only adds up their sizes. */
static size_t lay_out(Hull *hull, const Plan *plan, char *memory)
{
    size_t used = aligned_size(sizeof *hull);
#define PLACE(array, count) \
    ((array) = memory ? (void *)(memory + used) : NULL, used += ((size_t)(count) * sizeof *(array) + 31) / 32 * 32)
    PLACE(hull->spokes, plan->spoke_blocks);
    PLACE(hull->planes, blocks_for(hull->face_count));
    PLACE(hull->arcs, blocks_for(hull->edge_count));
    PLACE(hull->vertex_blocks, blocks_for(hull->vertex_count));
    PLACE(hull->vertices, hull->vertex_count + 1);
    PLACE(hull->first_spoke_block, hull->vertex_count + 1);
    PLACE(hull->faces, hull->face_count);
    PLACE(hull->edges, hull->edge_count);
    PLACE(hull->rings, plan->ring_floats + LANES);
    PLACE(hull->face_cones, cone_blocks(hull->face_count));
    PLACE(hull->edge_cones, cone_blocks(hull->edge_count));
    PLACE(hull->cube_map, 6 * hull->cube_map_size * hull->cube_map_size);
#undef PLACE
    return aligned_size(used);
}

static Hull *allocate(Plan *plan)
{
    const Polyhedron *shape = &plan->shape;
    Hull sizes = {
        .vertex_count = shape->vertex_count, .face_count = shape->face_count, .edge_count = corner_total(shape) / 2};
    if (sizes.vertex_count > HULL_BIG) sizes.cube_map_size = (int)sqrt(sizes.vertex_count / 2.0);
    for (int i = 0; i < sizes.vertex_count; i++) plan->spoke_blocks += blocks_for(degree(&plan->topology, i));
    plan->ring_floats = POLYGON_ROWS * (corner_total(shape) + shape->face_count + plan->patches.corner_count +
                                        plan->patches.outline_count);
    sizes.bytes = lay_out(&sizes, plan, NULL);
    /* Clipping needs the most: two candidates of four floats for each side of an outline. */
    sizes.scratch_bytes = aligned_size((size_t)(sizes.edge_count + 2 * LANES) * 8 * sizeof(float));

    Hull *hull = aligned_alloc(BLOCK_ALIGNMENT, sizes.bytes);
    if (!hull) return NULL;
    memset(hull, 0, sizes.bytes);
    *hull = sizes;
    lay_out(hull, plan, (char *)hull);
    return hull;
}

static int clamped(int index, int count) { return index < count ? index : count - 1; }

static void set_plane(PlaneBlock *block, int lane, Vec3 normal, double offset)
{
    block_set(&block->normal, lane, normal);
    block->offset[lane] = (float)offset;
}

static void add_vertices(Hull *hull, const Polyhedron *shape, Vec3 center)
{
    hull->center = add(shape->origin, center);
    for (int i = 0; i < hull->vertex_count; i++) {
        hull->vertices[i] = sub(shape->vertices[i], center);
        hull->radius = max(hull->radius, length(hull->vertices[i]));
    }
    hull->size = max(shape->size, HULL_SMALLEST);
    hull->lever = max(hull->radius, shape->size + length(center));
    for (int i = 0; i < LANES * blocks_for(hull->vertex_count); i++)
        block_set(&hull->vertex_blocks[block_of(i)], lane_of(i), hull->vertices[clamped(i, hull->vertex_count)]);
}

static Polygon add_ring(Hull *hull, int *used, const int32_t *corners, int count, Vec3 normal)
{
    Polygon ring = {*used, count};
    *used += POLYGON_ROWS * (count + 1);
    for (int i = 0; i <= count; i++) {
        Vec3 tail = hull->vertices[corners[i % count]], head = hull->vertices[corners[(i + 1) % count]];
        Vec3 outward = unit(cross(sub(head, tail), normal));
        const double column[POLYGON_EDGE] = {
            tail.x, tail.y, tail.z, outward.x, outward.y, outward.z, dot(outward, tail)};
        for (int row = 0; row < POLYGON_EDGE; row++) polygon_row(hull, ring, row)[i] = (float)column[row];
    }
    return ring;
}

static void add_faces(Hull *hull, const Polyhedron *shape, int *ring_floats)
{
    double nearest = hull->radius;
    for (int i = 0; i < hull->face_count; i++) {
        Face *face = &hull->faces[i];
        const int32_t *corners = &shape->corners[shape->first_corner[i]];
        face->normal = shape->normals[i];
        face->ring =
            add_ring(hull, ring_floats, corners, shape->first_corner[i + 1] - shape->first_corner[i], face->normal);
        face->offset = -hull->radius;
        for (int k = 0; k < face->ring.count; k++)
            face->offset = max(face->offset, dot(face->normal, hull->vertices[corners[k]]));
        nearest = min(nearest, face->offset);
    }
    hull->inner_radius = nearest - HULL_FUZZ * hull->radius;
    for (int i = 0; i < LANES * blocks_for(hull->face_count); i++) {
        const Face *face = &hull->faces[clamped(i, hull->face_count)];
        set_plane(&hull->planes[block_of(i)], lane_of(i), face->normal, face->offset);
    }
}

static void add_outlines(Hull *hull, const Patches *patches, int *ring_floats)
{
    for (int i = 0; i < hull->face_count; i++) {
        const PatchMember *patch = &patches->members[i];
        Face *face = &hull->faces[i];
        face->outline = patch->count
                            ? add_ring(hull, ring_floats, patches->corners + patch->first, patch->count, face->normal)
                            : face->ring;
    }
    for (int i = 0; i < hull->face_count; i++) {
        int leader = patches->members[i].leader;
        hull->faces[i].outline = hull->faces[leader].outline;
        hull->faces[i].next_in_patch = patches->members[i].next;
        hull->faces[i].warped = patches->members[leader].warped;
        hull->faces[i].ragged = patches->members[leader].ragged;
        hull->faces[i].pointed = patches->members[leader].pointed;
    }
}

/* A float holds any edge's number exactly, and an integer here would reach the lanes as a slow denormal. */
static float *edge_of_side(const Hull *hull, const Plan *plan, int side)
{
    int face = plan->topology.face[side];
    return polygon_row(hull, hull->faces[face].ring, POLYGON_EDGE) + (side - plan->shape.first_corner[face]);
}

static void add_edges(Hull *hull, const Plan *plan)
{
    const Topology *topology = &plan->topology;
    hull->shortest_edge = 2 * hull->radius;
    for (int side = 0, count = 0; side < 2 * hull->edge_count; side++) {
        int tail = plan->shape.corners[side], head = topology->head[side], twin = topology->twin[side];
        if (twin < side) continue;
        double size = length(sub(hull->vertices[head], hull->vertices[tail]));
        hull->shortest_edge = min(hull->shortest_edge, size);
        int left = topology->face[side], right = topology->face[twin];
        double reach = min(hull->faces[left].offset, hull->faces[right].offset) - HULL_FUZZ * hull->radius;
        hull->edges[count] =
            (Edge){{tail, head}, {left, right}, (float)(1 / max(size, 1e-15 * hull->radius)), (float)reach};
        *edge_of_side(hull, plan, side) = *edge_of_side(hull, plan, twin) = (float)count++;
    }
}

/* Arcs come from the normals, not the vertices, so that they meet exactly even where faces were merged. */
static void add_arcs(Hull *hull)
{
    for (int i = 0; i < LANES * blocks_for(hull->edge_count); i++) {
        const Edge *edge = &hull->edges[clamped(i, hull->edge_count)];
        Vec3 from = hull->faces[edge->face[0]].normal, to = hull->faces[edge->face[1]].normal;
        double cos_half = 0.5 * length(add(from, to)), sin_half = 0.5 * length(sub(to, from));
        Vec3 mid = unit(add(from, to));
        Vec3 point = hull->vertices[edge->vertex[0]], way = sub(hull->vertices[edge->vertex[1]], point);
        Vec3 side = unit(sin_half > 1e-9 ? sub(to, from) : cross(way, mid));
        side = unit(add_scaled(side, mid, -dot(side, mid)));

        ArcBlock *block = &hull->arcs[block_of(i)];
        block_set(&block->direction, lane_of(i), cross(mid, side));
        set_plane(&block->mid, lane_of(i), mid, dot(mid, point));
        set_plane(&block->tangent, lane_of(i), side, dot(side, point));
        block->cos_half[lane_of(i)] = (float)cos_half;
        block->sin_half[lane_of(i)] = (float)sin_half;
    }
}

static void add_spokes(Hull *hull, const Plan *plan)
{
    const Topology *topology = &plan->topology;
    for (int vertex = 0; vertex < hull->vertex_count; vertex++) {
        int count = degree(topology, vertex), first = hull->first_spoke_block[vertex];
        hull->first_spoke_block[vertex + 1] = first + blocks_for(count);
        for (int i = 0; i < LANES * blocks_for(count); i++) {
            int edge =
                (int)*edge_of_side(hull, plan, topology->fans[topology->first_in_fan[vertex] + clamped(i, count)]);
            Vec3 direction = block_get(&hull->arcs[block_of(edge)].direction, lane_of(edge));
            SpokeBlock *block = &hull->spokes[first + block_of(i)];
            block_set(&block->direction, lane_of(i),
                      hull->edges[edge].vertex[0] == vertex ? direction : neg(direction));
            block->edge[lane_of(i)] = edge;
        }
    }
}

static Status assemble(Plan *plan, Vec3 center, Hull **result)
{
    Hull *hull = *result = allocate(plan);
    if (!hull) return STATUS_NO_MEMORY;
    int ring_floats = 0;
    add_vertices(hull, &plan->shape, center);
    add_faces(hull, &plan->shape, &ring_floats);
    add_outlines(hull, &plan->patches, &ring_floats);
    add_edges(hull, plan);
    add_arcs(hull);
    add_spokes(hull, plan);
    ods_hull_add_indexes(hull, &plan->topology);
    return STATUS_OK;
}

static Status prepare(const Polyhedron *shape, Vec3 center, Hull **hull)
{
    Plan plan = {.shape = *shape};
    Status status = ods_topology_of(shape, &plan.topology);
    if (status == STATUS_OK) status = ods_patches_of(shape, &plan.topology, &plan.patches);
    if (status == STATUS_OK) status = assemble(&plan, center, hull);
    ods_patches_free(&plan.patches);
    ods_topology_free(&plan.topology);
    return status;
}

/* The distance from a point to the nearest plane, and that plane's face. */
static double clearance(const Polyhedron *shape, Vec3 point, int *nearest)
{
    double least = INFINITY;
    for (int i = 0; i < shape->face_count; i++) {
        double distance = dot(shape->normals[i], sub(corner_position(shape, shape->first_corner[i]), point));
        if (distance < least) least = distance, *nearest = i;
    }
    return least;
}

/* The larger the inscribed sphere, the more it culls. From the centroid, back away from the nearest face in
 * shrinking steps, and keep the roomiest point on the way. */
static Vec3 roomy_center(const Polyhedron *shape)
{
    enum { STEPS = 48 };
    int nearest = 0;
    Vec3 point = ods_polyhedron_centroid(shape), best = point;
    double most = clearance(shape, point, &nearest), step = 0.1 * min(most, shape->size - most);
    for (int i = 0; i < STEPS; i++, step *= 0.94) {
        point = add_scaled(point, shape->normals[nearest], -step);
        double room = clearance(shape, point, &nearest);
        if (room > most * (1 + 1e-6)) most = room, best = point;
    }
    return best;
}

static Status prepare_points(const Vec3 *points, int count, FaceStyle style, Hull **hull)
{
    Polyhedron shape;
    Status status = ods_polyhedron_from_points(points, count, style, 0, &shape);
    if (status == STATUS_OK) status = ods_polyhedron_sort(&shape);
    if (status == STATUS_OK) status = prepare(&shape, roomy_center(&shape), hull);
    ods_polyhedron_free(&shape);
    return status;
}

Status ods_hull_from_points(const Vec3 *points, int count, Hull **hull)
{
    fenv_t host; /* a host may trap floating-point exceptions, and Qhull raises some */
    feholdexcept(&host);
    Status status = prepare_points(points, count, FACES_MERGED, hull);
    if (status == STATUS_NO_HULL) status = prepare_points(points, count, FACES_JOGGLED, hull);
    fesetenv(&host);
    return status;
}

Status ods_hull_from_box(Vec3 half_lengths, Hull **hull)
{
    Polyhedron shape;
    Status status = ods_polyhedron_from_box(half_lengths, &shape);
    if (status == STATUS_OK) status = prepare(&shape, (Vec3){0, 0, 0}, hull);
    ods_polyhedron_free(&shape);
    return status;
}

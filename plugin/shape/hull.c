/* A polyhedron to a lean prepared hull. */
#include "shape/hull.h"
#include "shape/indexes.h"
#include "shape/patches.h"
#include "shape/validate.h"
#include "simd/lanes.h"

#include <string.h>

static void lay_out(Hull *hull, const Patches *patches, Layout *layout)
{
    hull->planes = place_array(layout, blocks_for(hull->face_count), sizeof *hull->planes);
    hull->vertex_blocks = place_array(layout, blocks_for(hull->vertex_count), sizeof *hull->vertex_blocks);
    hull->vertices = place_array(layout, hull->vertex_count + 1, sizeof *hull->vertices);
    hull->faces = place_array(layout, hull->face_count, sizeof *hull->faces);
    hull->edges = place_array(layout, hull->edge_count, sizeof *hull->edges);
    hull->inverse_lengths = place_array(layout, hull->edge_count, sizeof *hull->inverse_lengths);
    hull->vertex_starts = place_array(layout, hull->vertex_count, sizeof *hull->vertex_starts);
    hull->patches = place_array(layout, patches->count, sizeof *hull->patches);
    hull->patch_lists = place_array(layout, patches->list_length, sizeof *hull->patch_lists);
    hull->face_cones = place_array(layout, cone_blocks(hull->face_count), sizeof *hull->face_cones);
    hull->edge_cones = place_array(layout, cone_blocks(hull->edge_count), sizeof *hull->edge_cones);
    hull->cube_map = place_array(layout, 6 * hull->cube_map_size * hull->cube_map_size, sizeof *hull->cube_map);
}

static Hull *allocate(const Polyhedron *shape, const Patches *patches)
{
    Hull sizes = {.vertex_count = shape->vertex_count,
                  .face_count = shape->face_count,
                  .edge_count = shape->edge_count,
                  .patch_count = patches->count};
    if (sizes.vertex_count > HULL_BIG) sizes.cube_map_size = (int)sqrt(sizes.vertex_count / 2.0);
    Layout layout = {NULL, sizeof sizes + BLOCK_ALIGNMENT};
    lay_out(&sizes, patches, &layout);
    sizes.bytes = layout.used;
    Hull *hull = malloc(sizes.bytes);
    if (!hull) return NULL;
    *hull = sizes;
    lay_out(hull, patches, &(Layout){aligned_start(hull, sizeof *hull), 0});
    return hull;
}

/* The faces of the hull as if its centre were the polyhedron's origin. */
static void add_faces(Hull *hull, const Polyhedron *shape)
{
    for (int i = 0; i < LANES * blocks_for(hull->face_count); i++) {
        int face = clamped_index(i, hull->face_count);
        hull->faces[face] = (Face){shape->normals[face], -INFINITY, shape->face_starts[face], -1};
        block_set(&hull->planes[block_of(i)].normal, lane_of(i), shape->normals[face]);
    }
    for (const Edge *edge = shape->edges; edge < shape->edges + shape->edge_count; edge++)
        for (int k = 0; k < 2; k++) {
            Face *face = &hull->faces[edge->face[k]];
            face->offset = max(dot(face->normal, shape->vertices[edge->vertex[k]]), face->offset);
        }
}

/* Measures the planes from another centre. Returns the distance to the nearest. */
static double move_planes(Hull *hull, Vec3 shift)
{
    double nearest = INFINITY;
    for (Face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        face->offset -= dot(face->normal, shift);
        nearest = min(face->offset, nearest);
    }
    for (int i = 0; i < LANES * blocks_for(hull->face_count); i++)
        hull->planes[block_of(i)].offset[lane_of(i)] = (float)hull->faces[clamped_index(i, hull->face_count)].offset;
    return nearest;
}

static Maximum nearest_plane(const Hull *hull, Vec3 point)
{
    Lanes3 lanes = lanes3_of(v_of(point));
    Argmax argmax = argmax_start();
    for (int i = 0; i < blocks_for(hull->face_count); i++) argmax_offer(&argmax, height_over(&hull->planes[i], lanes));
    return argmax_result(&argmax);
}

/* The larger the inscribed sphere, the more it culls. From the present centre, back away from the nearest face in
 * shrinking steps, and return the roomiest point on the way. A hull with few faces has little to cull, and gets few. */
static Vec3 roomier_center(const Hull *hull, double size)
{
    int steps = hull->face_count < 2 * MAX_CENTERING_STEPS ? hull->face_count / 2 : MAX_CENTERING_STEPS;
    Vec3 point = {0, 0, 0};
    Vec3 best = point;
    Maximum nearest = nearest_plane(hull, point);
    double most = -nearest.score;
    double step = 3 * min(most, size - most) / (steps + 6);
    double decay = 1 - 2.5 / (steps + 3);
    for (int i = 0; i < steps; i++) {
        point = add_scaled(point, hull->faces[index_of_max(nearest)].normal, -step);
        step *= decay;
        nearest = nearest_plane(hull, point);
        if (-nearest.score <= most * (1 + HULL_FUZZ)) continue; /* so that a symmetric hull keeps its centre */
        most = -nearest.score;
        best = point;
    }
    return best;
}

static void add_vertices(Hull *hull, const Polyhedron *shape, Vec3 center)
{
    double squared = 0;
    for (int i = 0; i < LANES * blocks_for(hull->vertex_count); i++) {
        int vertex = clamped_index(i, hull->vertex_count);
        Vec3 position = hull->vertices[vertex] = sub(shape->vertices[vertex], center);
        block_set(&hull->vertex_blocks[block_of(i)], lane_of(i), position);
        squared = max(squared_length(position), squared);
    }
    hull->vertices[hull->vertex_count] = (Vec3){0, 0, 0};
    memcpy(hull->vertex_starts, shape->vertex_starts, (size_t)hull->vertex_count * sizeof *hull->vertex_starts);
    hull->center = add(shape->origin, center);
    hull->radius = sqrt(squared);
    hull->size = max(shape->size, HULL_SMALLEST);
    hull->lever = max(hull->radius, shape->size + length(center));
}

static void add_edges(Hull *hull, const Polyhedron *shape)
{
    memcpy(hull->edges, shape->edges, (size_t)hull->edge_count * sizeof *hull->edges);
    double shortest = INFINITY;
    for (int i = 0; i < hull->edge_count; i++) {
        const int32_t *ends = shape->edges[i].vertex;
        double size = length(sub(shape->vertices[ends[1]], shape->vertices[ends[0]]));
        hull->inverse_lengths[i] = 1 / (float)size;
        shortest = min(size, shortest);
    }
    hull->shortest_edge = shortest;
}

static void add_patches(Hull *hull, const Patches *patches)
{
    for (int i = 0; i < patches->list_length; i++) hull->patch_lists[i] = patches->lists[i];
    for (int i = 0; i < patches->count; i++) {
        const Patch *patch = &patches->patches[i];
        hull->patches[i] = *patch;
        for (int k = 0; k < patch->face_count; k++) hull->faces[patches->lists[patch->first_face + k]].patch = i;
    }
}

Status ods_hull_from_points(const Vec3 *points, int count, Hull **result, Arena *arena)
{
    Polyhedron shape;
    Patches patches;
    Status status = ods_polyhedron_from_points(points, count, count, &shape, arena);
    if (status == STATUS_OK) status = ods_find_patches(&shape, &patches, arena);
    if (status != STATUS_OK) return status;
    Hull *hull = *result = allocate(&shape, &patches);
    if (!hull) return STATUS_NO_MEMORY;

    add_faces(hull, &shape);
    Vec3 centroid = ods_polyhedron_centroid(&shape);
    move_planes(hull, centroid);
    Vec3 shift = roomier_center(hull, shape.size);
    add_vertices(hull, &shape, add(centroid, shift));
    hull->inner_radius = move_planes(hull, shift) - HULL_FUZZ * hull->radius;
    add_edges(hull, &shape);
    add_patches(hull, &patches);
    ods_add_indexes(hull);
    ASSERT(ods_hull_fault(hull, points, count) == NULL);
    return STATUS_OK;
}

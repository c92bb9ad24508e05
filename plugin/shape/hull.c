/* A polyhedron to a lean prepared hull. */
#include "hull.h"
#include "../simd/lanes.h"
#include "cuboid.h"
#include "indexes.h"
#include "patches.h"
#include "spine.h"
#include "validate.h"

#include <string.h>

ALWAYS_INLINE void lay_out(Hull *hull, const Patches *patches, size_t room, Layout *layout)
{
    place_array(layout, 1, room);
    hull->cuboid = place_array(layout, may_be_cuboid(hull), sizeof *hull->cuboid);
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
    hull->rim_places = NULL;
    if (!may_have_rims(hull)) return;
    hull->rim_places = place_array(layout, hull->vertex_count, sizeof *hull->rim_places);
    hull->rims = place_array(layout, 2 * hull->edge_count, sizeof *hull->rims);
}

static inline void set_counts(Hull *hull, const Polyhedron *shape, const Patches *patches)
{
    hull->vertex_count = shape->vertex_count;
    hull->face_count = shape->face_count;
    hull->edge_count = shape->edge_count;
    hull->patch_count = patches->count;
    hull->cube_map_size = shape->vertex_count > HULL_BIG ? (int)sqrt(shape->vertex_count / 2.0) : 0;
}

static Hull *allocate(const Polyhedron *shape, const Patches *patches, size_t room)
{
    Hull sizes;
    set_counts(&sizes, shape, patches);
    Layout layout = {NULL, sizeof sizes + BLOCK_ALIGNMENT};
    lay_out(&sizes, patches, room, &layout);
    Hull *hull = malloc(layout.used);
    if (!hull) return NULL;
    set_counts(hull, shape, patches);
    lay_out(hull, patches, room, &(Layout){room_in(hull), 0});
    hull->tables = (Tables){0};
    hull->workspace = NULL;
    hull->is_long = false;
    hull->spine = (Vec3){0, 0, 0};
    hull->spine_taper = 0;
    hull->bytes = layout.used;
    return hull;
}

static inline void set_offset(Hull *hull, unsigned face, double offset)
{
    hull->faces[face].offset = offset;
    hull->planes[face / LANES].offset[face % LANES] = (float)offset;
}

static void pad_planes(Hull *hull)
{
    PlaneBlock *block = &hull->planes[block_of(hull->face_count - 1)];
    for (int last = lane_of(hull->face_count - 1); last < LANES - 1; last++) {
        block->normal.x[last + 1] = block->normal.x[last];
        block->normal.y[last + 1] = block->normal.y[last];
        block->normal.z[last + 1] = block->normal.z[last];
        block->offset[last + 1] = block->offset[last];
    }
}

/* Returns the distance from the centre to the nearest plane. */
static double add_faces(Hull *hull, const Polyhedron *shape, Vec3 center)
{
    bool all_are_triangles = 2 * shape->edge_count == 3 * shape->face_count;
    double nearest = INFINITY;
    for (unsigned i = 0; i < (unsigned)shape->face_count; i++) {
        Vec3 normal = shape->normals[i];
        int start = shape->face_starts[i];
        double offset = dot(normal, sub(tail_position_of(shape, start), center));
        if (!all_are_triangles) /* a merged face passes through its highest corner */
            AROUND_FACE (half_edge, shape->edges, start)
                offset = max(dot(normal, sub(tail_position_of(shape, half_edge), center)), offset);
        hull->faces[i] = (Face){normal, offset, start, -1};
        block_set(&hull->planes[i / LANES].normal, (int)(i % LANES), normal);
        set_offset(hull, i, offset);
        nearest = min(offset, nearest);
    }
    pad_planes(hull);
    return nearest;
}

/* The same for a centre that has moved. */
static double move_planes(Hull *hull, Vec3 shift)
{
    double nearest = INFINITY;
    for (unsigned i = 0; i < (unsigned)hull->face_count; i++) {
        set_offset(hull, i, hull->faces[i].offset - dot(hull->faces[i].normal, shift));
        nearest = min(hull->faces[i].offset, nearest);
    }
    pad_planes(hull);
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
 * shrinking steps, and return the roomiest point on the way.  */
static Vec3 roomier_center(const Hull *hull, double size)
{
    int steps = hull->face_count < 3 * MAX_CENTERING_STEPS ? hull->face_count / 3 : MAX_CENTERING_STEPS;
    Vec3 point = {0, 0, 0};
    Vec3 best = point;
    Maximum nearest = nearest_plane(hull, point);
    double most = -nearest.score;
    if (most > ROUND_ENOUGH * size) return best;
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

static Vec3 mean_of_vertices(const Polyhedron *shape)
{
    Vec3 sum = {0, 0, 0};
    for (int i = 0; i < shape->vertex_count; i++) sum = add(sum, shape->vertices[i]);
    return scaled(sum, 1.0 / shape->vertex_count);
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
        double squared = squared_length(sub(tail_position_of(shape, 2 * i + 1), tail_position_of(shape, 2 * i)));
        hull->inverse_lengths[i] = 1 / sqrtf((float)max(squared, HULL_SMALLEST * HULL_SMALLEST));
        shortest = min(squared, shortest);
    }
    hull->shortest_edge = sqrt(shortest);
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

Status ods_hull_from_points(const Vec3 *points, int count, size_t room, Hull **result, Arena *arena)
{
    Polyhedron shape;
    Patches patches;
    Status status = ods_polyhedron_from_points(points, count, count, &shape, arena);
    if (status == STATUS_OK) status = ods_find_patches(&shape, &patches, arena);
    if (status != STATUS_OK) return status;
    Hull *hull = *result = allocate(&shape, &patches, room);
    if (!hull) return STATUS_NO_MEMORY;

    bool is_tiny = shape.vertex_count <= MAX_VERTICES_NOT_TO_CENTER;
    Vec3 center =
        shape.vertex_count <= MAX_VERTICES_TO_AVERAGE ? mean_of_vertices(&shape) : ods_polyhedron_centroid(&shape);
    double nearest = add_faces(hull, &shape, center);
    if (!is_tiny) {
        Vec3 shift = roomier_center(hull, shape.size);
        nearest = move_planes(hull, shift);
        center = add(center, shift);
    }
    add_vertices(hull, &shape, center);
    hull->inner_radius = nearest - HULL_FUZZ * hull->radius;
    add_edges(hull, &shape);
    add_patches(hull, &patches);
    if (hull->radius > LANKY * hull->inner_radius) ods_add_spine(hull);
    if (!may_be_cuboid(hull) || !ods_fit_cuboid(hull, hull->cuboid)) hull->cuboid = NULL;
    if (cone_blocks(hull->edge_count) > 0) ods_add_indexes(hull);
    ASSERT(ods_hull_fault(hull, points, count) == NULL);
    return STATUS_OK;
}

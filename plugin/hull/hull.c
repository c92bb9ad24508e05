/* A polyhedron to a lean prepared hull. */
#include "hull.h"

#include "cuboid.h"
#include "indexes.h"
#include "packing.h"
#include "patches.h"
#include "spine.h"

#include <string.h>

/* Returns the place of the indices. */
ALWAYS_INLINE void *lay_out(Hull *hull, size_t room, Layout *layout)
{
    place_array(layout, 1, room);
    hull->cuboid = place_array(layout, may_be_cuboid(hull), sizeof *hull->cuboid);
    hull->vertex_blocks = place_array(layout, blocks_for(hull->vertex_count), sizeof *hull->vertex_blocks);
    hull->vertices = place_array(layout, hull->vertex_count + 1, sizeof *hull->vertices);
    hull->faces = place_array(layout, hull->face_count, sizeof *hull->faces);
    hull->patches = place_array(layout, hull->patch_count, sizeof *hull->patches);
    hull->face_cones = place_array(layout, cone_blocks(hull->face_count), sizeof *hull->face_cones);
    hull->edge_cones = place_array(layout, cone_blocks(hull->edge_count), sizeof *hull->edge_cones);
    return place_array(layout, hull->index_count, can_be_packed(hull) ? sizeof(uint16_t) : sizeof(int32_t));
}

/* Indices that will be packed are in the arena until then. */
static Hull *allocate(const Polyhedron *shape, const Patches *patches, size_t room, Arena *arena)
{
    Hull header = {.vertex_count = shape->vertex_count,
                   .face_count = shape->face_count,
                   .edge_count = shape->edge_count,
                   .cube_map_size =
                       shape->vertex_count > MAX_VERTICES_WITHOUT_MAP ? (int)sqrt(shape->vertex_count / 2.0) : 0,
                   .scratch_needed = UINT64_MAX / 4,
                   .patch_count = patches->count,
                   .patch_list_length = patches->list_length};
    header.index_count = ods_place_indices(&header, NULL);
    Layout sizes = {NULL, sizeof header + BLOCK_ALIGNMENT};
    lay_out(&header, room, &sizes);
    bool is_packed = can_be_packed(&header);
    int32_t *unpacked = arena_take(arena, is_packed ? header.index_count : 0, sizeof *unpacked);
    Hull *hull = arena->failed ? NULL : malloc(sizes.used);
    if (!hull) return NULL;

    *hull = header;
    hull->bytes = sizes.used;
    void *indices = lay_out(hull, room, &(Layout){room_in(hull), 0});
    hull->packed_indices = is_packed ? indices : NULL;
    ods_place_indices(hull, is_packed ? unpacked : indices);
    return hull;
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
        hull->faces[i] = (Face){normal, offset};
        hull->face_starts[i] = start;
        nearest = min(offset, nearest);
    }
    return nearest;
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
    hull->bounds.center = add(shape->origin, center);
    hull->bounds.radius = sqrt(squared);
    hull->bounds.size = max(shape->size, HULL_SMALLEST);
    hull->bounds.lever = max(hull->bounds.radius, shape->size + length(center));
}

static void add_edges(Hull *hull, const Polyhedron *shape)
{
    memcpy(hull->edges, shape->edges, (size_t)hull->edge_count * sizeof *hull->edges);
    double shortest = INFINITY;
    for (int i = 0; i < hull->edge_count; i++)
        shortest =
            min(squared_length(sub(tail_position_of(shape, 2 * i + 1), tail_position_of(shape, 2 * i))), shortest);
    hull->shortest_edge = sqrt(shortest);
}

/* Finds how many edges each vertex has, and returns how many blocks of spokes that makes. */
static int count_degrees(const Polyhedron *shape, int32_t *degrees)
{
    memset(degrees, 0, (size_t)shape->vertex_count * sizeof *degrees);
    int blocks = 0;
    for (int i = 0; i < 2 * shape->edge_count; i++)
        blocks += (unsigned)degrees[tail_of(shape->edges, i)]++ % LANES == 0;
    return blocks;
}

static void add_patches(Hull *hull, const Patches *patches)
{
    if (patches->count > 0) memset(hull->face_patches, 0, (size_t)hull->face_count * sizeof *hull->face_patches);
    for (int i = 0; i < patches->list_length; i++) hull->patch_lists[i] = patches->lists[i];
    for (int i = 0; i < patches->count; i++) {
        const Patch *patch = &patches->patches[i];
        hull->patches[i] = *patch;
        for (int k = 0; k < patch->face_count; k++) hull->face_patches[patches->lists[patch->first_face + k]] = i + 1;
    }
}

Status ods_hull_from_points(const Vec3 *points, int count, size_t room, Hull **result, Arena *arena)
{
    Polyhedron shape;
    Patches patches;
    Status status = ods_polyhedron_from_points(points, count, count, &shape, arena);
    if (status == STATUS_OK) status = ods_find_patches(&shape, &patches, arena);
    if (status != STATUS_OK) return status;
    int32_t *degrees = arena_take(arena, shape.vertex_count, sizeof *degrees);
    Hull *hull = *result = allocate(&shape, &patches, room, arena);
    if (!hull) return STATUS_NO_MEMORY;

    Vec3 center = shape.vertex_count <= MAX_VERTICES_TO_AVERAGE
                      ? mean_of_points((Points){shape.vertices, (uint32_t)shape.vertex_count, false})
                      : ods_polyhedron_centroid(&shape);
    double nearest = add_faces(hull, &shape, center);
    hull->spoke_block_count = count_degrees(&shape, degrees);
    add_vertices(hull, &shape, center);
    hull->inner_radius = nearest - HULL_FUZZ * hull->bounds.radius;
    add_edges(hull, &shape);
    add_patches(hull, &patches);
    if (hull->bounds.radius > LANKY * hull->inner_radius) ods_add_spine(hull);
    if (!may_be_cuboid(hull) || !ods_fit_cuboid(hull, hull->cuboid)) hull->cuboid = NULL;
    if (hull->cube_map_size) ods_add_indexes(hull, degrees);
    ods_pack(hull);
    return STATUS_OK;
}

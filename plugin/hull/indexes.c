#include "indexes.h"

#include <string.h>

/* ---- the order of the faces ---- */

/* The place of a direction along a Hilbert curve through each face of a cube map, with 2^levels cells along a side. */
static uint32_t curve_place(Vec3 direction, int levels)
{
    uint32_t x = (uint32_t)cube_map_cell(1 << levels, direction); /* the loop reads only the lowest bits of x and y */
    uint32_t y = x >> levels;
    uint32_t place = y >> levels;
    for (int level = levels - 1; level >= 0; level--) {
        uint32_t right = x >> level & 1;
        uint32_t up = y >> level & 1;
        place = 4 * place + (3 * right ^ up);
        /* The curve enters a lower quarter mirrored: x and y change places, and on the right they are reversed. */
        uint32_t change = (x ^ y ^ (0 - right)) & (up - 1);
        x ^= change;
        y ^= change;
    }
    return place;
}

/* One pass of a radix sort, by the byte at `shift`. */
static void sort_by_byte(const uint64_t *from, uint64_t *to, int count, int shift)
{
    int32_t first[257] = {0};
    for (int i = 0; i < count; i++) first[(from[i] >> shift & 255) + 1]++;
    for (int i = 1; i < 256; i++) first[i] += first[i - 1];
    for (int i = 0; i < count; i++) to[first[from[i] >> shift & 255]++] = from[i];
}

bool ods_sort_by_direction(Vec3 *directions, int32_t *labels, int count, Arena *arena)
{
    uint64_t *keys = arena_take(arena, count, sizeof *keys); /* a place above an index */
    uint64_t *sorted = arena_take(arena, count, sizeof *sorted);
    Vec3 *old_directions = arena_take(arena, count, sizeof *old_directions);
    int32_t *old_labels = arena_take(arena, count, sizeof *old_labels);
    if (arena->failed) return false;
    /* Fine enough even for a prism, whose normals all lie on one line round the cube. A place has at most 23 bits. */
    int levels = count < 1 << 13 ? highest_bit((uint64_t)count | 32) - 3 : 10;
    for (int i = 0; i < count; i++) keys[i] = (uint64_t)curve_place(directions[i], levels) << 32 | (uint32_t)i;
    sort_by_byte(keys, sorted, count, 32);
    sort_by_byte(sorted, keys, count, 40);
    sort_by_byte(keys, sorted, count, 48);
    memcpy(old_directions, directions, (size_t)count * sizeof *directions);
    memcpy(old_labels, labels, (size_t)count * sizeof *labels);
    for (int i = 0; i < count; i++) {
        directions[i] = old_directions[(uint32_t)sorted[i]];
        labels[i] = old_labels[(uint32_t)sorted[i]];
    }
    return true;
}

/* ---- the cube map ---- */

/* A hub is a vertex with very many edges, as a cone's apex. To look along all of those for each cell of the map would
 * take quadratic time, so a climb never steps onto one. */
static inline bool is_hub(const int32_t *degrees, int vertex) { return degrees[vertex] > MAX_EDGES_TO_TRY; }

/* Takes the first edge that rises, which on the whole is quicker than looking for the best. Moves `vertex` to where the
 * climb ends, and returns that, or a hub beside it that is higher. */
static int climb_from(const Hull *hull, const int32_t *degrees, Vec3 direction, int *vertex)
{
    double height = dot(direction, hull->vertices[*vertex]);
    int stop = hull->vertex_starts[*vertex];
    int hub = -1;
    int half_edge = stop;
    do {
        int back = twin_of(half_edge);
        int neighbour = tail_of(hull->edges, back);
        double next_height = dot(direction, hull->vertices[neighbour]);
        if (next_height > height && is_hub(degrees, neighbour)) {
            hub = neighbour;
        } else if (next_height > height) {
            height = next_height;
            hub = -1;
            stop = back;
            back = half_edge;
        }
        half_edge = next_of(hull->edges, back);
    } while (half_edge != stop);
    *vertex = tail_of(hull->edges, stop);
    return hub >= 0 ? hub : *vertex;
}

/* Goes to and fro over each face of the cube, so that each climb is short. */
static void add_cube_map(Hull *hull, const int32_t *degrees)
{
    int size = hull->cube_map_size;
    int vertex = 0;
    while (is_hub(degrees, vertex)) vertex++;
    for (int cube_face = 0; cube_face < 6; cube_face++)
        for (int row = 0; row < size; row++)
            for (int i = 0; i < size; i++) {
                int axis = cube_face / 2;
                int column = row % 2 ? size - 1 - i : i;
                double parts[3];
                parts[axis] = cube_face % 2 ? -size : size;
                parts[(axis + 1) % 3] = 2 * row + 1 - size;
                parts[(axis + 2) % 3] = 2 * column + 1 - size;
                hull->cube_map[(cube_face * size + row) * size + column] =
                    climb_from(hull, degrees, (Vec3){parts[0], parts[1], parts[2]}, &vertex);
            }
}

/* ---- the cones ---- */

/* A cone narrower than a hemisphere holds every arc whose ends it holds, and along an arc the surface is nearest at an
 * end. So a cone around edges is one around their faces. A wider cone is made the whole sphere. */
static inline void set_cone(const Hull *hull, const Face *const *faces, int count, ConeBlock *cones, int lane)
{
    Vec3 axis = {0, 0, 0};
    double cosine = 1;
    double min_offset = hull->bounds.radius;
    for (int i = 0; i < count; i++) axis = add(axis, faces[i]->normal);
    axis = unit(axis);
    for (int i = 0; i < count; i++) {
        cosine = min(dot(axis, faces[i]->normal), cosine);
        min_offset = min(faces[i]->offset, min_offset);
    }
    cosine -= CONE_MARGIN;
    if (cosine <= 0) {
        cosine = -1;
        axis = (Vec3){0, 0, 0};
    }
    block_set(&cones->axis, lane, axis);
    cones->cosine[lane] = (float)cosine;
    cones->sine[lane] = (float)sqrt(1 - cosine * cosine);
    cones->min_offset[lane] = (float)(min_offset - HULL_FUZZ * hull->bounds.radius);
}

static void add_cones(Hull *hull)
{
    const Face *faces[2 * LANES];
    for (int i = 0; i < LANES * cone_blocks(hull->face_count); i++) {
        for (int k = 0; k < LANES; k++) faces[k] = &hull->faces[clamped_index(LANES * i + k, hull->face_count)];
        set_cone(hull, faces, LANES, &hull->face_cones[block_of(i)], lane_of(i));
    }
    for (int i = 0; i < LANES * cone_blocks(hull->edge_count); i++) {
        for (int k = 0; k < 2 * LANES; k++)
            faces[k] = &hull->faces[face_of(hull->edges, clamped_index(2 * LANES * i + k, 2 * hull->edge_count))];
        set_cone(hull, faces, 2 * LANES, &hull->edge_cones[block_of(i)], lane_of(i));
    }
}

void ods_add_indexes(Hull *hull, const int32_t *degrees)
{
    add_cube_map(hull, degrees);
    add_cones(hull);
}

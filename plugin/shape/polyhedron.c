#include "shape/polyhedron.h"
#include "shape/hull.h"

#include <stdlib.h>

bool ods_polyhedron_allocate(Polyhedron *shape, int vertices, int faces, int corners)
{
    shape->vertices = calloc((size_t)vertices + 1, sizeof *shape->vertices);
    shape->normals = calloc((size_t)faces + 1, sizeof *shape->normals);
    shape->first_corner = calloc((size_t)faces + 1, sizeof *shape->first_corner);
    shape->corners = calloc((size_t)corners + 1, sizeof *shape->corners);
    return shape->vertices && shape->normals && shape->first_corner && shape->corners;
}

void ods_polyhedron_free(Polyhedron *shape)
{
    free(shape->vertices);
    free(shape->normals);
    free(shape->first_corner);
    free(shape->corners);
    *shape = (Polyhedron){.origin = shape->origin, .size = shape->size, .thickened = shape->thickened};
}

Vec3 ods_polyhedron_centroid(const Polyhedron *shape)
{
    Vec3 moment = {0, 0, 0};
    double volume = 0;
    for (int face = 0; face < shape->face_count; face++) {
        Vec3 a = corner_position(shape, shape->first_corner[face]);
        for (int i = shape->first_corner[face] + 2; i < shape->first_corner[face + 1]; i++) {
            Vec3 b = corner_position(shape, i - 1), c = corner_position(shape, i);
            double part = dot(a, cross(sub(b, a), sub(c, a)));
            moment = add_scaled(moment, add(a, add(b, c)), part);
            volume += part;
        }
    }
    return scaled(moment, volume > 0 ? 0.25 / volume : 0);
}

Vec3 ods_polyhedron_area(const Polyhedron *shape, int face)
{
    Vec3 area = {0, 0, 0}, a = corner_position(shape, shape->first_corner[face]);
    for (int i = shape->first_corner[face] + 2; i < shape->first_corner[face + 1]; i++)
        area = add(area, cross(sub(corner_position(shape, i - 1), a), sub(corner_position(shape, i), a)));
    return area;
}

typedef struct {
    uint64_t key;
    int face;
} SortedFace;

static int by_key(const void *left, const void *right)
{
    uint64_t a = ((const SortedFace *)left)->key, b = ((const SortedFace *)right)->key;
    return (a > b) - (a < b);
}

/* The place of a direction along a Hilbert curve through each face of a cube map. */
static uint64_t curve_place(Vec3 direction)
{
    enum { SIDE = 1 << 10 };
    int cell = cube_map_cell(SIDE, direction), x = cell % SIDE, y = cell / SIDE % SIDE, place = cell / (SIDE * SIDE);
    for (int half = SIDE / 2; half > 0; half /= 2) {
        int right = (x & half) != 0, up = (y & half) != 0;
        place = 4 * place + (3 * right ^ up);
        if (up) continue;
        int old_x = x, flip = right ? SIDE - 1 : 0;
        x = y ^ flip;
        y = old_x ^ flip;
    }
    return (uint64_t)place;
}

/* No two faces start with the same two corners. */
static uint64_t key_of(const Polyhedron *shape, int face)
{
    const int32_t *corners = &shape->corners[shape->first_corner[face]];
    return curve_place(shape->normals[face]) << 40 | (uint64_t)corners[0] << 20 | (uint64_t)corners[1];
}

static void copy_in_order(const Polyhedron *shape, const SortedFace *keys, int32_t *new_number, Polyhedron *sorted)
{
    for (int i = 0, corner = 0; i < shape->face_count; i++) {
        int face = keys[i].face;
        for (int k = shape->first_corner[face]; k < shape->first_corner[face + 1]; k++) {
            int32_t *number = &new_number[shape->corners[k]]; /* from 1 */
            if (*number == 0) {
                sorted->vertices[sorted->vertex_count] = corner_position(shape, k);
                *number = ++sorted->vertex_count;
            }
            sorted->corners[corner++] = *number - 1;
        }
        sorted->normals[i] = shape->normals[face];
        sorted->first_corner[++sorted->face_count] = corner;
    }
}

Status ods_polyhedron_sort(Polyhedron *shape)
{
    Polyhedron sorted = {.origin = shape->origin, .size = shape->size, .thickened = shape->thickened};
    SortedFace *keys = malloc((size_t)shape->face_count * sizeof *keys);
    int32_t *new_number = calloc((size_t)shape->vertex_count, sizeof *new_number);
    bool have_memory = keys && new_number &&
                       ods_polyhedron_allocate(&sorted, shape->vertex_count, shape->face_count, corner_total(shape));
    if (have_memory) {
        for (int i = 0; i < shape->face_count; i++) keys[i] = (SortedFace){key_of(shape, i), i};
        qsort(keys, (size_t)shape->face_count, sizeof *keys, by_key);
        copy_in_order(shape, keys, new_number, &sorted);
    }
    free(keys);
    free(new_number);
    ods_polyhedron_free(shape);
    *shape = sorted;
    return have_memory ? STATUS_OK : STATUS_NO_MEMORY;
}

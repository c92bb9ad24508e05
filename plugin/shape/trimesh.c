/* The triangles of a mesh that lie near a hull, by a descent of ODE's own tree. */
#include "shape/terrain.h"
#include "simd/bounds.h"

#include <string.h>

/* Strides are the program's, so nothing need be aligned. */
ALWAYS_INLINE Vec3 vertex_at(const Trimesh *mesh, uint32_t index)
{
    const char *vertex = mesh->vertices + (ptrdiff_t)index * mesh->vertex_stride;
    float single[3];
    Vec3 twice;
    if (!mesh->single) return *(Vec3 *)memcpy(&twice, vertex, sizeof twice);
    memcpy(single, vertex, sizeof single);
    return (Vec3){single[0], single[1], single[2]};
}

ALWAYS_INLINE uint32_t corner_index(const Trimesh *mesh, int32_t triangle, ptrdiff_t corner)
{
    const char *indices = mesh->indices + triangle * mesh->triangle_stride;
    uint16_t narrow;
    uint32_t wide;
    if (mesh->short_indices) return *(uint16_t *)memcpy(&narrow, indices + corner * 2, sizeof narrow);
    return *(uint32_t *)memcpy(&wide, indices + corner * 4, sizeof wide);
}

/* Fails if the triangle is not finite. */
ALWAYS_INLINE bool read_triangle(const Terrain *terrain, int32_t index, Triangle *triangle)
{
    const Trimesh *mesh = &terrain->mesh;
    Vec3 *corners = triangle->corners;
    triangle->index = index;
    if (!LIKELY(!mesh->fetch)) mesh->fetch(terrain->context, index, corners);
    else
        for (int i = 0; i < 3; i++) corners[i] = vertex_at(mesh, corner_index(mesh, index, i));
    return is_usable_corner(corners[0]) && is_usable_corner(corners[1]) && is_usable_corner(corners[2]);
}

bool ods_trimesh_is_finite(const Terrain *terrain)
{
    Triangle triangle;
    for (int32_t i = 0; i < terrain->mesh.triangle_count; i++)
        if (!read_triangle(terrain, i, &triangle)) return false;
    return true;
}

typedef struct {
    int32_t *at;
    int count, capacity;
} IndexList;

/* Breadth first, so that the nodes' cache misses overlap, and with no branch that depends on a box. A node adds two
 * words to the two lists at most, which sets how many can be visited before they may be full. */
static Status descend(const TreeNode *root, const Region *region, IndexList *found, Arena *arena)
{
    const Bounds bounds = bounds_of(region->low, region->high, region->center, region->radius);
    int capacity = found->capacity;
    uintptr_t *queue = arena_take(arena, capacity, sizeof *queue);
    if (!queue) return STATUS_NO_MEMORY;
    int32_t *leaves = found->at;
    int leaf_count = 0;
    int queued = 1;
    queue[0] = (uintptr_t)root;
    for (int next = 0; next < queued; next++) {
        if (!LIKELY(queued + leaf_count + 2 <= capacity)) {
            if (leaf_count > MAX_NEAR_TRIANGLES) return STATUS_TOO_MANY_TRIANGLES;
            capacity *= 4;
            queue = arena_enlarge(arena, queue, queued, capacity, sizeof *queue);
            leaves = arena_enlarge(arena, leaves, leaf_count, capacity, sizeof *leaves);
            if (arena->failed) return STATUS_NO_MEMORY;
        }
        const TreeNode *node = (const TreeNode *)queue[next];
        int is_near = bounds_meet_box(&bounds, (const float *)node);
        for (int i = 0; i < 2; i++) {
            uintptr_t child = node->children[i];
            queue[queued] = child;
            leaves[leaf_count] = (int32_t)(child >> 1 & INT32_MAX);
            queued += is_near & (int)(~child & 1);
            leaf_count += is_near & (int)(child & 1);
        }
    }
    *found = (IndexList){leaves, leaf_count, capacity};
    return STATUS_OK;
}

static bool box_meets_region(const Vec3 corners[3], const Region *region)
{
#define MEETS_ALONG(axis) \
    (min(corners[0].axis, min(corners[1].axis, corners[2].axis)) <= region->high.axis && \
     max(corners[0].axis, max(corners[1].axis, corners[2].axis)) >= region->low.axis)
    return MEETS_ALONG(x) && MEETS_ALONG(z) && MEETS_ALONG(y);
}

static Status scan(const Terrain *terrain, const Region *region, IndexList *found, bool *met_bad_data, Arena *arena)
{
    for (int32_t i = 0; i < terrain->mesh.triangle_count; i++) {
        Triangle triangle;
        bool is_finite = read_triangle(terrain, i, &triangle);
        *met_bad_data |= !is_finite;
        if (!is_finite || !box_meets_region(triangle.corners, region)) continue;
        if (found->count == MAX_NEAR_TRIANGLES) return STATUS_TOO_MANY_TRIANGLES;
        if (found->count == found->capacity)
            found->at = arena_enlarge(arena, found->at, found->count, found->capacity *= 4, sizeof *found->at);
        if (!found->at) return STATUS_NO_MEMORY;
        found->at[found->count++] = i;
    }
    return STATUS_OK;
}

Status ods_gather_trimesh(const Terrain *terrain, const Region *region, Triangles *near, Arena *arena)
{
    enum { FIRST_CAPACITY = 256 };
    const Trimesh *mesh = &terrain->mesh;
    *near = (Triangles){0};
    IndexList found = {arena_take(arena, FIRST_CAPACITY, sizeof(int32_t)), 0, FIRST_CAPACITY};
    if (!found.at) return STATUS_NO_MEMORY;
    Status status = mesh->tree ? descend(mesh->tree, region, &found, arena)
                               : scan(terrain, region, &found, &near->met_bad_data, arena);
    if (status != STATUS_OK || found.count == 0) return status;
    if (mesh->filter) found.count = mesh->filter(terrain->context, found.at, found.count);

    Triangle *triangles = arena_take(arena, found.count, sizeof *triangles);
    if (!triangles) return STATUS_NO_MEMORY;
    int count = 0;
    for (int i = 0; i < found.count; i++) count += read_triangle(terrain, found.at[i], &triangles[count]);
    *near = (Triangles){triangles, count, near->met_bad_data || count < found.count};
    return STATUS_OK;
}

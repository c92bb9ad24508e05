/* Merging coplanar triangles, in linear time.
 *
 *   1. From the largest triangle down, flood over the neighbours whose points are within MERGE_DEPTH of its plane.
 *   2. Check that each region is a convex polygon. On a gently curved or noisy surface, some are not.
 *   3. Flood those again, over exactly coplanar neighbours only, and go back to 2.
 *
 * Exactly coplanar triangles of a convex surface always form a convex polygon. So after a few rounds every region is
 * made that way, and there is no way to fail. A region keeps its seed's plane, which no point is in front of. */
#include "regions.h"

#include "../base/assertions.h"
#include "../base/tolerances.h"

#include <string.h>

enum { MAX_ROUNDS = 6, AREA_CLASSES = 88 };

typedef struct {
    Regions *regions;
    const Mesh *mesh;
    int32_t *order; /* the triangles that are coplanar with a neighbour, or it with them; the largest first */
    int order_count;
    int32_t *queue;
    int32_t *boundary_length; /* for each seed */
    int32_t *last_visitor;    /* for each point: a seed */
    bool *exact;              /* for each slot: it may join only exactly coplanar triangles */
    bool *faulty;             /* for each seed */
} Merger;

/* The point of the neighbour that is not on the shared edge. */
static int point_across(const Mesh *mesh, int half_edge)
{
    return mesh_tail(mesh, next_in_triangle(next_in_triangle(mesh_twin(mesh, half_edge))));
}

static bool is_near_plane(const Mesh *mesh, const MeshTriangle *triangle, int point)
{
    return dot(triangle->polar, mesh->points[point]) >= 1 - MERGE_DEPTH - triangle->gauge_error;
}

/* Starts with a region for each triangle. Returns whether any could merge, and marks those with a seed of -1. */
static bool mark_flat_edges(const Mesh *mesh, Regions *regions)
{
    const Mesh own = *mesh;
    int32_t *seed = regions->seed;
    bool any = false;
    for (int slot = 0; slot < own.slot_count; slot++) seed[slot] = own.triangles[slot].point[0] < 0 ? -1 : slot;
    for (int slot = 0; slot < own.slot_count; slot++) {
        const MeshTriangle triangle = own.triangles[slot];
        for (int k = 0; triangle.point[0] >= 0 && k < 3; k++) {
            const int32_t *across = own.triangles[triangle_of(triangle.twin[k])].point;
            int shared = triangle.point[k] ^ triangle.point[(k + 1) % 3];
            regions->degree[triangle.point[k]] = 3; /* or more */
            if (!is_near_plane(&own, &triangle, across[0] ^ across[1] ^ across[2] ^ shared)) continue;
            seed[slot] = seed[triangle_of(triangle.twin[k])] = -1;
            any = true;
        }
    }
    return any;
}

static bool is_unclaimed(const Merger *merger, int slot)
{
    return merger->regions->seed[slot] < 0 && merger->mesh->triangles[slot].point[0] >= 0;
}

/* Larger triangles have lower classes, a class for each halving of the area. */
static int area_class(const Mesh *mesh, const MeshTriangle *triangle)
{
    Vec3 corner = mesh->points[triangle->point[0]];
    Vec3 area = cross(sub(mesh->points[triangle->point[1]], corner), sub(mesh->points[triangle->point[2]], corner));
    return AREA_CLASSES - 2 - ilogb(dot(area, area) + 1) / 2;
}

/* A counting sort. */
static void order_by_area(Merger *merger)
{
    const Mesh *mesh = merger->mesh;
    int32_t first[AREA_CLASSES] = {0};
    int32_t *classes = merger->queue;
    for (int slot = 0; slot < mesh->slot_count; slot++) {
        if (!is_unclaimed(merger, slot)) continue;
        classes[slot] = area_class(mesh, &mesh->triangles[slot]);
        first[classes[slot] + 1]++;
        merger->order_count++;
    }
    for (int i = 1; i < AREA_CLASSES; i++) first[i] += first[i - 1];
    for (int slot = 0; slot < mesh->slot_count; slot++)
        if (is_unclaimed(merger, slot)) merger->order[first[classes[slot]]++] = slot;
}

static void flood(Merger *merger, int seed)
{
    const Mesh *mesh = merger->mesh;
    const MeshTriangle *plane = &mesh->triangles[seed];
    int count = 1;
    merger->queue[0] = merger->regions->seed[seed] = seed;
    for (int i = 0; i < count; i++)
        for (int half_edge = 4 * merger->queue[i]; half_edge < 4 * merger->queue[i] + 3; half_edge++) {
            int neighbour = triangle_of(mesh_twin(mesh, half_edge));
            int point = point_across(mesh, half_edge);
            if (merger->regions->seed[neighbour] >= 0 || !is_near_plane(mesh, plane, point)) continue;
            if (merger->exact[seed] && orientation_to(mesh, plane, point) != 0) continue;
            merger->regions->seed[neighbour] = seed;
            merger->queue[count++] = neighbour;
        }
    merger->exact[seed] |= count == 1;
}

static void measure_boundaries(Merger *merger)
{
    Regions *regions = merger->regions;
    const Mesh *mesh = merger->mesh;
    memset(regions->degree, 0, (size_t)mesh->point_count * sizeof *regions->degree);
    memset(merger->last_visitor, -1, (size_t)mesh->point_count * sizeof *merger->last_visitor);
    memset(merger->boundary_length, 0, (size_t)mesh->slot_count * sizeof *merger->boundary_length);
    memset(merger->faulty, 0, (size_t)mesh->slot_count * sizeof *merger->faulty);
    for (int slot = 0; slot < mesh->slot_count; slot++)
        for (int half_edge = 4 * slot; regions->seed[slot] >= 0 && half_edge < 4 * slot + 3; half_edge++) {
            if (!is_on_boundary(regions, half_edge)) continue;
            regions->degree[mesh_tail(mesh, half_edge)]++;
            regions->start[regions->seed[slot]] = half_edge;
            merger->boundary_length[regions->seed[slot]]++;
        }
}

/* Whether the boundary is one loop that passes no point twice, and has three corners or more. Starts it at one. */
static bool is_polygon(Merger *merger, int seed)
{
    Regions *regions = merger->regions;
    int half_edge = regions->start[seed];
    int corners = 0;
    for (int i = 0; i < merger->boundary_length[seed]; i++) {
        int32_t *reader = &merger->last_visitor[mesh_tail(merger->mesh, half_edge)];
        if (*reader == seed) return false;
        *reader = seed;
        if (leaves_corner(regions, half_edge) && corners++ == 0) regions->start[seed] = half_edge;
        half_edge = next_on_boundary(regions, half_edge);
    }
    return corners >= 3;
}

static Vec3 tail_position(const Mesh *mesh, int half_edge) { return mesh->points[mesh_tail(mesh, half_edge)]; }

/* Whether the points between two corners, which the polygon leaves out, lie along the edge that replaces them. */
static bool is_straight(const Merger *merger, int from, int to, Vec3 edge)
{
    const double limit = MERGE_DEPTH * GRID_RADIUS;
    for (int i = next_on_boundary(merger->regions, from); i != to; i = next_on_boundary(merger->regions, i)) {
        Vec3 offset = sub(tail_position(merger->mesh, i), tail_position(merger->mesh, from));
        Vec3 aside = add_scaled(offset, edge, -max(min(dot(offset, edge) / dot(edge, edge), 1), 0));
        if (dot(aside, aside) > limit * limit) return false;
    }
    return true;
}

/* Adds up the angles by which the polygon turns the wrong way. */
static bool is_convex(const Merger *merger, int seed)
{
    const Regions *regions = merger->regions;
    Vec3 normal = merger->mesh->triangles[seed].polar;
    double reflex = 0;
    int arriving;
    int corner = regions->start[seed];
    int next = next_outline_corner(regions, corner, &arriving);
    Vec3 edge = sub(tail_position(merger->mesh, next), tail_position(merger->mesh, corner));
    do {
        if (arriving != corner && !is_straight(merger, corner, next, edge)) return false;
        corner = next;
        next = next_outline_corner(regions, corner, &arriving);
        Vec3 following = sub(tail_position(merger->mesh, next), tail_position(merger->mesh, corner));
        double turn = dot(normal, cross(edge, following));
        if (turn <= 0 && !merger->exact[seed])
            reflex += dot(edge, following) > 0 ? -turn / (length(normal) * length(edge) * length(following)) : 1;
        edge = following;
    } while (corner != regions->start[seed]);
    return reflex <= MAX_REFLEX_ANGLE;
}

/* A point that only two regions share was left out of both, so the fault may be the other one's. */
static void blame(Merger *merger, int seed)
{
    const Regions *regions = merger->regions;
    int half_edge = regions->start[seed];
    merger->faulty[seed] = true;
    for (int i = 0; merger->exact[seed] && i < merger->boundary_length[seed]; i++) {
        if (!leaves_corner(regions, half_edge))
            merger->faulty[regions->seed[triangle_of(mesh_twin(merger->mesh, half_edge))]] = true;
        half_edge = next_on_boundary(regions, half_edge);
    }
}

static bool all_are_convex_polygons(Merger *merger)
{
    bool all = true;
    measure_boundaries(merger);
    for (int seed = 0; seed < merger->mesh->slot_count; seed++) {
        if (merger->regions->seed[seed] != seed) continue;
        if (is_polygon(merger, seed) && is_convex(merger, seed)) continue;
        blame(merger, seed);
        all = false;
    }
    return all;
}

static void dissolve(Merger *merger, bool everything)
{
    for (int i = 0; i < merger->order_count; i++) {
        int32_t *seed = &merger->regions->seed[merger->order[i]];
        if (!everything && !merger->faulty[*seed]) continue;
        merger->exact[merger->order[i]] = true;
        *seed = -1;
    }
}

static Status merge(const Mesh *mesh, Regions *regions, Arena *arena)
{
    Merger merger = {.regions = regions, .mesh = mesh};
    regions->start = arena_take(arena, mesh->slot_count, sizeof(int32_t));
    merger.order = arena_take(arena, mesh->slot_count, sizeof(int32_t));
    merger.queue = arena_take(arena, mesh->slot_count, sizeof(int32_t));
    merger.boundary_length = arena_take(arena, mesh->slot_count, sizeof(int32_t));
    merger.last_visitor = arena_take(arena, mesh->point_count, sizeof(int32_t));
    merger.exact = arena_take(arena, mesh->slot_count, sizeof(bool));
    merger.faulty = arena_take(arena, mesh->slot_count, sizeof(bool));
    if (arena->failed) return STATUS_NO_MEMORY;

    for (int slot = 0; slot < mesh->slot_count; slot++) merger.exact[slot] = regions->seed[slot] >= 0;
    order_by_area(&merger);
    for (int round = 1;; round++) {
        for (int i = 0; i < merger.order_count; i++)
            if (regions->seed[merger.order[i]] < 0) flood(&merger, merger.order[i]);
        bool done = all_are_convex_polygons(&merger);
        ASSERT(done || round <= MAX_ROUNDS);
        if (done || round > MAX_ROUNDS) return STATUS_OK;
        dissolve(&merger, round == MAX_ROUNDS);
    }
}

Status ods_find_regions(const Mesh *mesh, Regions *regions, Arena *arena)
{
    regions->mesh = mesh;
    regions->seed = arena_take(arena, mesh->slot_count, sizeof(int32_t));

    regions->degree = arena_take(arena, mesh->point_count, sizeof(int32_t));
    if (arena->failed) return STATUS_NO_MEMORY;
    memset(regions->degree, 0, (size_t)mesh->point_count * sizeof *regions->degree);
    regions->all_are_triangles = !mark_flat_edges(mesh, regions);
    return regions->all_are_triangles ? STATUS_OK : merge(mesh, regions, arena);
}

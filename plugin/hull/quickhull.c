/* Quickhull (C. B. Barber, D. Dobkin and H. Huhdanpaa, 1996). From a tetrahedron, and until no point is outside:
 *
 *   1. Take a triangle's apex: the point that is farthest in front of it.
 *   2. Remove every triangle that the apex sees. The rim of the hole is the horizon.
 *   3. Close the hole with a fan from the horizon to the apex.
 *   4. Hand the points in front of the old triangles to the new ones.
 *
 * Step 2 alone decides how triangles join, and it is exact. So the hole is always a disc and the surface always convex,
 * with nothing to repair. Rounding only affects which point comes next, and whether one that is barely outside comes.
 */
#include "quickhull.h"

#include "../base/assertions.h"
#include "../base/tolerances.h"

/* An edge of the horizon, and the triangle that is built on it. */
typedef struct {
    Vec3 polar;
    int32_t tail;
    int32_t head;
    int32_t twin;
    int32_t triangle;
} HorizonEdge;

typedef struct {
    Mesh *mesh;
    int triangle_count;
    int unused;            /* the first unused slot, or -1 */
    int32_t *next_outside; /* for each point, the next in its list */
    int32_t *fan_at;       /* for each point of the horizon, the new triangle that starts there */
    uint64_t *waiting;     /* a bit for each slot that has points in front */
    int32_t *visible;
    int visible_count;
    HorizonEdge *horizon;
    int horizon_count;
} Growth;

static inline void set_plane(const Mesh *mesh, MeshTriangle *triangle)
{
    /* What rounding can leave in the dot product of a point and a normal, for each unit of the normal. */
    const double rounding = 0x1p-50 * 4 * GRID_RADIUS;
    Vec3 corner = mesh->points[triangle->point[0]];
    Vec3 first = sub(mesh->points[triangle->point[1]], corner);
    Vec3 second = sub(mesh->points[triangle->point[2]], corner);
    Vec3 normal = cross(first, second);
    double distance = dot(normal, corner);
    double error = rounding * 8 * GRID_RADIUS * GRID_RADIUS;
    if (error > MIN_PROTRUSION * distance) { /* a small triangle or a sliver, whose normal may have lost digits */
        normal = accurate_cross(first, second);
        distance = dot(normal, corner);
        error = rounding * (fabs(normal.x) + fabs(normal.y) + fabs(normal.z));
    }
    ASSERT(distance > 0);
    double scale = 1 / distance;
    triangle->polar = scaled(normal, scale);
    triangle->gauge_error = error * scale;
}

static inline bool sees(const Mesh *mesh, const MeshTriangle *triangle, int point, double gauge)
{
    if (fabs(gauge - 1) > triangle->gauge_error) return gauge > 1;
    return orientation_to(mesh, triangle, point) > 0;
}

static inline bool stands_out(const Mesh *mesh, const MeshTriangle *triangle, int point)
{
    double gauge = dot(triangle->polar, mesh->points[point]);
    return gauge > 1 + MIN_PROTRUSION && sees(mesh, triangle, point, gauge);
}

/* Builds a triangle from an edge to the apex. It is not yet joined to any. */
static inline void set_triangle(const Mesh *mesh, HorizonEdge *edge, int apex)
{
    MeshTriangle *triangle = &mesh->triangles[edge->triangle];
    triangle->point[0] = edge->tail;
    triangle->point[1] = edge->head;
    triangle->point[2] = apex;
    triangle->outside = triangle->seen_by = -1;
    set_plane(mesh, triangle);
    edge->polar = triangle->polar;
}

/* Takes the slots of removed triangles first. */
static void add_fan(Growth *growth, int apex)
{
    const Mesh mesh = *growth->mesh;
    int unused = growth->unused;
    int slot_count = mesh.slot_count;
    HorizonEdge *end = growth->horizon + growth->horizon_count;
    for (HorizonEdge *edge = growth->horizon; edge < end; edge++) {
        int slot = edge->triangle = growth->fan_at[edge->tail] = unused >= 0 ? unused : slot_count++;
        unused = unused >= 0 ? mesh.triangles[slot].seen_by : -1;
        set_triangle(&mesh, edge, apex);
        mesh.triangles[slot].twin[0] = edge->twin;
        mesh.triangles[triangle_of(edge->twin)].twin[edge->twin & 3] = 4 * slot;
    }
    for (const HorizonEdge *edge = growth->horizon; edge < end; edge++) {
        int next = growth->fan_at[edge->head];
        mesh.triangles[edge->triangle].twin[1] = 4 * next + 2;
        mesh.triangles[next].twin[2] = 4 * edge->triangle + 1;
    }
    growth->unused = unused;
    growth->mesh->slot_count = slot_count;
    growth->triangle_count += growth->horizon_count;
}

/* The new triangle with the highest gauge is the one between the origin and the point. If the point is not in front of
 * that one, it is inside the hull. */
static inline void hand_over(Growth *growth, int point)
{
    Vec3 position = growth->mesh->points[point];
    int64_t mask = mask_for_indexes(growth->horizon_count);
    int64_t rank = 0;
    for (int i = 0; i < growth->horizon_count; i++)
        rank = higher_rank(rank, dot(growth->horizon[i].polar, position), i, mask);
    int slot = growth->horizon[rank & mask].triangle;
    MeshTriangle *triangle = &growth->mesh->triangles[slot];
    if (!stands_out(growth->mesh, triangle, point)) return;
    int apex = triangle->outside;
    bool is_apex = apex < 0 || dot(triangle->polar, position) > dot(triangle->polar, growth->mesh->points[apex]);
    int32_t *link = is_apex ? &triangle->outside : &growth->next_outside[apex];
    growth->next_outside[point] = *link;
    *link = point;
    growth->waiting[(unsigned)slot / 64] |= UINT64_C(1) << (unsigned)slot % 64;
}

static void find_horizon(Growth *growth, int first, int apex)
{
    Mesh *mesh = growth->mesh;
    Vec3 position = mesh->points[apex];
    int visible_count = 1;
    int horizon_count = 0;
    growth->visible[0] = first;
    mesh->triangles[first].seen_by = apex;
    for (int i = 0; i < visible_count; i++) {
        const MeshTriangle *triangle = &mesh->triangles[growth->visible[i]];
        for (int k = 0; k < 3; k++) { /* writes to both lists, and keeps one: a branch would often be mispredicted */
            MeshTriangle *neighbour = &mesh->triangles[triangle_of(triangle->twin[k])];
            bool visible = sees(mesh, neighbour, apex, dot(neighbour->polar, position));
            growth->visible[visible_count] = triangle_of(triangle->twin[k]);
            visible_count += visible & (neighbour->seen_by != apex);
            neighbour->seen_by = apex;
            HorizonEdge *edge = &growth->horizon[horizon_count];
            edge->tail = triangle->point[k];
            edge->head = triangle->point[(k + 1) % 3];
            edge->twin = triangle->twin[k];
            horizon_count += !visible;
        }
    }
    growth->visible_count = visible_count;
    growth->horizon_count = horizon_count;
}

/* Frees the slots of the visible triangles, and leaves in `visible` the lists of points that they had. */
static void remove_visible(Growth *growth)
{
    int lists = 0;
    for (int i = 0; i < growth->visible_count; i++) {
        int slot = growth->visible[i];
        MeshTriangle *triangle = &growth->mesh->triangles[slot];
        growth->visible[lists] = triangle->outside;
        lists += triangle->outside >= 0;
        triangle->point[0] = -1;
        triangle->polar = (Vec3){0, 0, 0};
        growth->waiting[(unsigned)slot / 64] &= ~(UINT64_C(1) << (unsigned)slot % 64);

        triangle->outside = -1;
        triangle->seen_by = growth->unused;
        growth->unused = slot;
    }
    growth->triangle_count -= growth->visible_count;
    growth->visible_count = lists;
}

static void add_apex(Growth *growth, int slot)
{
    MeshTriangle *triangle = &growth->mesh->triangles[slot];
    int apex = triangle->outside;
    triangle->outside = growth->next_outside[apex];
    find_horizon(growth, slot, apex);
    remove_visible(growth);
    add_fan(growth, apex);
    for (int i = 0; i < growth->visible_count; i++)
        for (int point = growth->visible[i]; point >= 0;) {
            int next = growth->next_outside[point];
            hand_over(growth, point);
            point = next;
        }
}

/* A base triangle that faces away from the fourth point, and a fan on the back of its edges. */
static void add_tetrahedron(Growth *growth, const int simplex[4])
{
    Mesh *mesh = growth->mesh;
    Vec3 *points = mesh->points;
    Vec3 sum = add(add(points[simplex[0]], points[simplex[1]]), add(points[simplex[2]], points[simplex[3]]));
    Vec3 center = {(double)(int64_t)(sum.x / 4), (double)(int64_t)(sum.y / 4), (double)(int64_t)(sum.z / 4)};
    for (int i = 0; i < mesh->point_count; i++) points[i] = sub(points[i], center);

    bool flip = exact_orientation(points[simplex[0]], points[simplex[1]], points[simplex[2]], points[simplex[3]]) > 0;
    const int base[3] = {simplex[0], simplex[1 + flip], simplex[2 - flip]};
    growth->horizon[3] = (HorizonEdge){.tail = base[0], .head = base[1]};
    set_triangle(mesh, &growth->horizon[3], base[2]);
    mesh->slot_count = growth->triangle_count = 1;
    for (int i = 0; i < 3; i++)
        growth->horizon[i] = (HorizonEdge){.tail = base[(i + 1) % 3], .head = base[i], .twin = i};
    growth->horizon_count = 3;
    add_fan(growth, simplex[3]);
    growth->horizon_count = 4;
}

static double squared_apex_height(const Mesh *mesh, int slot)
{
    const MeshTriangle *triangle = &mesh->triangles[slot];
    if (triangle->outside < 0) return 0;
    double excess = dot(triangle->polar, mesh->points[triangle->outside]) - 1;
    return excess * excess / dot(triangle->polar, triangle->polar);
}

static int vertex_count(const Growth *growth) { return growth->triangle_count / 2 + 2; }

/* Goes round all the slots in turn, so that the hull is refined evenly and no horizon grows long. */
static void add_every_apex(Growth *growth)
{
    for (bool grown = true; grown;) {
        grown = false;
        for (int word = 0; 64 * word < growth->mesh->slot_count; word++)
            for (uint64_t left = growth->waiting[word]; left; left &= (left - 1) & growth->waiting[word]) {
                add_apex(growth, 64 * word + lowest_bit(left));
                grown = true;
            }
    }
}

/* Each round takes the apexes that are nearly as high as the highest. */
static void add_highest_apexes(Growth *growth, int max_vertices)
{
    const Mesh *mesh = growth->mesh;
    while (vertex_count(growth) < max_vertices) {
        double highest = 0;
        for (int slot = 0; slot < mesh->slot_count; slot++) highest = max(squared_apex_height(mesh, slot), highest);
        if (highest == 0) return;
        for (int slot = 0; slot < mesh->slot_count && vertex_count(growth) < max_vertices; slot++)
            if (squared_apex_height(mesh, slot) >= 0.8 * highest) add_apex(growth, slot);
    }
}

Status ods_quickhull(Mesh *mesh, const int simplex[4], int max_vertices, Arena *arena)
{
    int vertices = mesh->point_count < max_vertices ? mesh->point_count : max_vertices;
    Growth growth = {.mesh = mesh, .unused = -1};

    mesh->triangles = arena_take(arena, 2 * vertices, sizeof(MeshTriangle));
    growth.next_outside = arena_take(arena, mesh->point_count, sizeof(int32_t));
    growth.fan_at = arena_take(arena, mesh->point_count, sizeof(int32_t));
    growth.visible = arena_take(arena, 2 * vertices, sizeof(int32_t));
    growth.horizon = arena_take(arena, vertices + 1, sizeof(HorizonEdge));
    growth.waiting = arena_take(arena, vertices / 32 + 1, sizeof(uint64_t));
    if (arena->failed) return STATUS_NO_MEMORY;

    for (int word = 0; word <= vertices / 32; word++) growth.waiting[word] = 0;

    add_tetrahedron(&growth, simplex);
    for (int i = 0; i < mesh->point_count; i++) hand_over(&growth, i);
    if (vertices < mesh->point_count) add_highest_apexes(&growth, max_vertices);
    else add_every_apex(&growth);
    return STATUS_OK;
}

/* Triangles as a search for contacts wants them: in the frame of the convex shape, and with their planes worked out. */
#pragma once
#include "../geometry/transform.h"
#include "source.h"

/* Edge k runs from corner k to the next. */
typedef struct {
    Vec3 corners[3];
    Vec3 normal;
    Vec3 along[3];  /* the direction of each edge */
    Vec3 inward[3]; /* from each edge into the triangle, square to it */
    double lengths[3];
    int32_t slot; /* its place among the near triangles */
} PlacedTriangle;

/* The triangles that are close to a convex shape. */
typedef struct {
    PlacedTriangle *triangles;
    int count;
    double weld;   /* triangles that come this close to a point are neighbours there */
    double radius; /* of the shape, which lies around the origin */
    Arena *arena;
} LocalMesh;

static inline int next_corner(int corner) { return corner == 2 ? 0 : corner + 1; }
static inline int previous_corner(int corner) { return corner == 0 ? 2 : corner - 1; }

static inline double height_over_triangle(const PlacedTriangle *triangle, Vec3 point)
{
    return dot(triangle->normal, sub(point, triangle->corners[0]));
}

static inline double inset_from_edge(const PlacedTriangle *triangle, int edge, Vec3 point)
{
    return dot(triangle->inward[edge], sub(point, triangle->corners[edge]));
}

static inline Vec3 point_on_edge(const PlacedTriangle *triangle, int edge, double distance)
{
    return add_scaled(triangle->corners[edge], triangle->along[edge], distance);
}

/* Fails if the triangle has no area. Each vector is stored with a fourth element, so they must be stored in the order
 * of the fields. */
static inline bool place_triangle(const Triangle *triangle, const Transform *frame, PlacedTriangle *placed)
{
    NativeVec3 corners[3];
    NativeVec3 edges[3];
    double lengths[3];
    for (int k = 0; k < 3; k++)
        corners[k] = v_combine(frame->basis, v_sub(v_load_foreign(&triangle->corners[k].x), frame->position));
    for (int k = 0; k < 3; k++) {
        edges[k] = v_sub(corners[next_corner(k)], corners[k]);
        lengths[k] = v_length(edges[k]);
    }
    double longest = max(lengths[0], max(lengths[1], lengths[2]));
    NativeVec3 area = v_cross(edges[0], edges[1]);
    double size = v_length(area);
    double rounding = DOUBLE_ROUNDING * manhattan_length(v_plain(corners[0]));
    if (size <= (MIN_TRIANGLE_WIDTH * longest + rounding) * longest) return false;

    NativeVec3 normal = v_scaled(area, 1 / size);
    for (int k = 0; k < 3; k++) v_store(&placed->corners[k].x, corners[k]);
    v_store(&placed->normal.x, normal);
    for (int k = 0; k < 3; k++) v_store(&placed->along[k].x, edges[k] = v_scaled(edges[k], 1 / lengths[k]));
    for (int k = 0; k < 3; k++) v_store(&placed->inward[k].x, v_cross(normal, edges[k]));
    for (int k = 0; k < 3; k++) placed->lengths[k] = lengths[k];
    return true;
}

/* For place_triangle, from the pose of a frame in the mesh. */
static inline Transform into_frame(const Pose *pose)
{
    const Vec3 *rows = pose->rotation.row;
    return (Transform){{v_of(rows[0]), v_of(rows[1]), v_of(rows[2])}, v_of(pose->position)};
}

/* Lists the near triangles whose gaps are within reach, and returns their number. */
static inline int list_slots_within(const float *gaps, int count, double reach, int32_t *slots)
{
    int listed = 0;
    for (int slot = 0; slot < count; slot++) {
        slots[listed] = slot;
        listed += gaps[slot] <= reach;
    }
    return listed;
}

/* Fills a local mesh with some of the near triangles. */
static inline void place_slots(const Pose *pose, Triangles near, const int32_t *slots, int count, LocalMesh *mesh)
{
    const Transform frame = into_frame(pose);
    mesh->triangles = arena_take(mesh->arena, count, sizeof *mesh->triangles);
    mesh->count = 0;
    for (int i = 0; mesh->triangles && i < count; i++) {
        PlacedTriangle *placed = &mesh->triangles[mesh->count];
        placed->slot = slots[i];
        mesh->count += place_triangle(&near.at[slots[i]], &frame, placed);
    }
}

/* Contact points on a mesh, and the choice of a few among them.
 *
 * Unlike two convex shapes, a shape and a mesh can touch along several normals. Points with one normal form a group,
 * which gets up to four contacts that span it. Every group gets one contact before any gets two. */
#ifndef ODESAT_GEOMETRY_REDUCTION_H
#define ODESAT_GEOMETRY_REDUCTION_H

#include "../base/arena.h"
#include "manifold.h"
#include "shape.h"

/* In the convex shape's frame, around its centre. */
typedef struct {
    float position[3];
    float depth;
    float normal[3];  /* into the shape */
    int32_t triangle; /* its place among the near ones */
    int32_t vertex;   /* of the hull, if the point is one; or one of the two below */
} MeshPoint;

enum { ON_HULL = -1, ON_MESH = -2 };

/* It starts empty, with only its arena set. */
typedef struct {
    MeshPoint *at;
    int count, capacity;
    Arena *arena;
} PointList;

/* If memory is short, the point is lost and the arena has failed. */
ALWAYS_INLINE void add_point(PointList *list, Vec3 position, Vec3 normal, double depth, int slot, int vertex)
{
    if (!LIKELY(list->count < list->capacity)) {
        int capacity = 4 * list->capacity + 32;
        MeshPoint *larger = arena_enlarge(list->arena, list->at, list->count, capacity, sizeof *larger);
        if (!larger) return;
        list->at = larger;
        list->capacity = capacity;
    }
    list->at[list->count++] = (MeshPoint){{(float)position.x, (float)position.y, (float)position.z},
                                          (float)depth,
                                          {(float)normal.x, (float)normal.y, (float)normal.z},
                                          slot,
                                          vertex};
}

static inline Vec3 position_of(const MeshPoint *point)
{
    return (Vec3){point->position[0], point->position[1], point->position[2]};
}

static inline Vec3 normal_at(const MeshPoint *point)
{
    return (Vec3){point->normal[0], point->normal[1], point->normal[2]};
}

/* Returns how many it chose. The deepest is first. The points are put in another order. */
int ods_choose_contacts(const ShapeBounds *bounds, const PointList *points, int limit,
                        MeshPoint chosen[MAX_MESH_CONTACTS]);

#endif

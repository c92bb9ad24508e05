/* Manifold reduction: the choice of a few contacts among many points.
 *
 * A shape and a mesh can touch along several normals. Points with one normal form a group, which gets up to four
 * contacts that span it. Every group gets one contact before any gets two. */
#pragma once
#include "../base/arena.h"
#include "manifold.h"
#include "shape.h"

/* Around some centre near the shapes, so that floats will do. */
typedef struct {
    float position[3];
    float depth;
    float normal[3];
    int32_t triangle; /* which one it comes from, as the caller counts them */
    union {
        int32_t vertex;         /* of a hull, if the point is one; or NO_FEATURE */
        int32_t other_triangle; /* between two meshes */
    };
} LocalContact;

ALWAYS_INLINE LocalContact local_contact(Vec3 position, Vec3 normal, double depth, int slot, int vertex)
{
    return (LocalContact){{(float)position.x, (float)position.y, (float)position.z},
                          (float)depth,
                          {(float)normal.x, (float)normal.y, (float)normal.z},
                          slot,
                          {vertex}};
}

/* It starts empty, with only its arena set. */
typedef struct {
    LocalContact *at;
    int count, capacity;
    Arena *arena;
} PointList;

/* If memory is short, the point is lost and the arena has failed. */
ALWAYS_INLINE void add_point(PointList *list, Vec3 position, Vec3 normal, double depth, int slot, int vertex)
{
    if (!LIKELY(list->count < list->capacity)) {
        int capacity = 4 * list->capacity + 32;
        LocalContact *larger = arena_enlarge(list->arena, list->at, list->count, capacity, sizeof *larger);
        if (!larger) return;
        list->at = larger;
        list->capacity = capacity;
    }
    list->at[list->count++] = local_contact(position, normal, depth, slot, vertex);
}

static inline bool is_same_normal(Vec3 a, Vec3 b)
{
    Vec3 difference = sub(a, b);
    return dot(difference, difference) <= SAME_NORMAL * SAME_NORMAL;
}

static inline Vec3 position_of(const LocalContact *point)
{
    return (Vec3){point->position[0], point->position[1], point->position[2]};
}

static inline Vec3 normal_at(const LocalContact *point)
{
    return (Vec3){point->normal[0], point->normal[1], point->normal[2]};
}

/* Returns how many it chose. The deepest is first. The points are put in another order. */
int ods_choose_contacts(const ShapeBounds *bounds, const PointList *points, int limit,
                        LocalContact chosen[MAX_MESH_CONTACTS]);

/* ---- the patch that goes with one known contact ---- */

/* Open it with the deepest or closest point of two shapes, offer it other points that have that normal, and finish
 * it. */
typedef struct {
    Vec3 position, normal; /* of that first point, in the caller's frame */
    double depth;
    double range; /* how much less deep another may be */
    double size;  /* the contract's radius */
    PointList points;
} ContactPatch;

void ods_open_patch(ContactPatch *patch, const ContactPoint *first, double size, double max_separation, Arena *arena);
void ods_offer_to_patch(ContactPatch *patch, Vec3 position, double depth, int32_t feature);

/* Fills the manifold with up to four of them. `frame` is the pose of the caller's frame. */
void ods_finish_patch(ContactPatch *patch, const Pose *frame, Manifold *manifold);

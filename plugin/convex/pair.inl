/* A convex geom or a box, and another solid, made ready for a search. */
#pragma once
#include "../collider/collider.h"
#include "transform.inl"

/* A is the larger of the two, and B the smaller. */
typedef struct {
    Query query;
    const Shape *shape[2];
    StoredHull *stored[2]; /* null but for a convex geom */
    RoundSizes round;      /* of the one that is round, if any */
    ShapeBounds round_bounds;
    CachedPair *cached;
    uint64_t call; /* as in the cache entry */
    double sign;   /* 1 if the normal out of A points into the caller's first shape, and else -1 */
} Pair;

/* Carries a manifold from B's frame into the world. The normal leads out of A, in A's frame. The first point gets
 * `depth`, since the local manifold holds only a float. */
ALWAYS_INLINE Status place_manifold(const Pair *pair, const LocalManifold *manifold, NativeVec3 normal, double depth,
                                    Manifold *contacts)
{
    bool is_unit_normal = normal_into_world(pair->shape[0], normal, pair->sign, &normal);
    Transform world = world_transform(pair->shape[1], &pair->query.bounds[1]->center);
    int count = contacts->count = manifold->count;
    for (int i = 0; i < count; i++) {
        NativeVec3 position = v_combine(world.basis, v_load_floats((const float *)&manifold->points[i]));
        set_contact(&contacts->points[i], v_add(position, world.position), normal, manifold->points[i].depth);
    }
    contacts->points[0].depth = depth;
    return is_unit_normal ? STATUS_OK : STATUS_BAD_POSE;
}

/* Finds the bounds of a box or a round shape. A box also gets a hull, whose features are left until a search needs
 * them. */
ALWAYS_INLINE Status view_primitive(BoxView *box, const Shape *shape, ShapeKind kind, Pair *pair, const Hull **hull,
                                    const ShapeBounds **bounds)
{
    if (is_round(kind)) {
        if (!read_round_sizes(shape, kind, &pair->round)) return STATUS_BAD_SIZE;
        pair->round_bounds = bounds_of_round(pair->round);
        *bounds = &pair->round_bounds;
        return STATUS_OK;
    }
    Status status = LIKELY(box->hull) ? STATUS_OK : ods_box_open(box);
    if (status != STATUS_OK) return status;
    Vec3 half = half_lengths_of(shape);
    box_set_bounds(box, half);
    *hull = box->hull;
    *bounds = &box->hull->bounds;
    return islessequal(squared_length(half), 4 * HULL_LARGEST * HULL_LARGEST) ? STATUS_OK : STATUS_BAD_POINTS;
}

/* For two geoms with one hull: whether the second is taken for the larger. It goes by their places, so that a pair
 * keeps its cache entry and mirrors its answer if the geoms come in the other order. */
static inline bool second_takes_tie(const Shape shapes[2])
{
    NativeVec3 between = v_sub(v_load_foreign(shapes[1].position), v_load_foreign(shapes[0].position));
    return isless(v_dot(between, v_of((Vec3){0.36, 0.48, 0.8})), 0);
}

ALWAYS_INLINE uint64_t fingerprint_of(const Shape *shape, ShapeKind kind, const StoredHull *stored)
{
    return kind == SHAPE_CONVEX ? stored->fingerprint : fingerprint_of_sizes(shape, kind);
}

/* Between hulls of one size, the order must not depend on addresses or on the order of the call. A solid that is no
 * convex geom has no stored hull. */
ALWAYS_INLINE bool second_is_larger(const Shape shapes[2], const ShapeBounds *const bounds[2],
                                    StoredHull *const stored[2])
{
    if (LIKELY(bounds[0]->size != bounds[1]->size)) return bounds[1]->size > bounds[0]->size;
    if (stored[0] == stored[1]) return second_takes_tie(shapes);
    return fingerprint_of(&shapes[1], shapes[1].kind, stored[1]) > stored[0]->fingerprint;
}

ALWAYS_INLINE void set_pair(Pair *pair, const Shape shapes[2], StoredHull *const stored[2], const Hull *const hulls[2],
                            const ShapeBounds *const bounds[2], int larger)
{
    for (int i = 0; i < 2; i++) {
        pair->shape[i] = &shapes[i ^ larger];
        pair->stored[i] = stored[i ^ larger];
        pair->query.hull[i] = hulls[i ^ larger];
        pair->query.bounds[i] = bounds[i ^ larger];
    }
    pair->sign = 2 * larger - 1;
}

/* Makes room in the scratch memory, and unpacks any lean hull: for `count` of the pair's hulls, from the `first` on. */
static inline Status begin_search(Collider *collider, Pair *pair, int first, int count, Hull copies[2])
{
    Query *query = &pair->query;
    if (!reserve_for_hulls(collider, query->hull + first, pair->stored + first, count, copies)) return STATUS_NO_MEMORY;
    complete_query(query, &collider->counters, collider->scratch);
    return STATUS_OK;
}

/* For a query that leaves the contact cache alone. Finds the hulls, and places B in A's frame. */
static Status open_uncached_pair(Collider *collider, const Shape shapes[2], Pair *pair)
{
    StoredHull *stored[2] = {NULL, NULL};
    const Hull *hulls[2] = {NULL, NULL};
    const ShapeBounds *bounds[2];
    begin_reading_hulls(&collider->hull_cache);
    for (int i = 0; i < 2; i++) {
        Status status = shapes[i].kind == SHAPE_CONVEX ? find_hull(&collider->hull_cache, &shapes[i], &stored[i])
                                                       : view_primitive(&collider->boxes[i], &shapes[i], shapes[i].kind,
                                                                        pair, &hulls[i], &bounds[i]);
        if (status != STATUS_OK) return status;
        if (shapes[i].kind == SHAPE_BOX) box_set_features(&collider->boxes[i]);
        if (stored[i]) bounds[i] = &(hulls[i] = hull_in(stored[i]))->bounds;
    }
    set_pair(pair, shapes, stored, hulls, bounds, second_is_larger(shapes, bounds, stored));
    relate_hulls(pair->shape[0], pair->shape[1], &pair->query);
    return STATUS_OK;
}

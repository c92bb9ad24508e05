/* A query about a convex geom and a solid that is worth remembering, from end to end. Only the search depends on its
 * kind.
 *
 * Cheapest first:
 *   1. The geoms are out of each other's range, or have no hulls yet and are clearly apart.
 *   2. The bounding spheres are apart.
 *   3. The last separating axis still separates.
 *   4. The pair has not moved at all, or so little that its one contact can be recycled.
 *   5. The search runs. That of two hulls has more ways to use what is remembered: see hulls.inl.
 *
 * Whichever of these answers, the bits are those that a search from scratch would give. */
#pragma once
#include "../collider/collider.h"
#include "../geometry/round.h"
#include "../geometry/transform.h"
#include "../hull/support.h"
#include "motion.inl"
#include "query.inl"
#include "transform.inl"
#include "unprepared.c"

/* A is the larger of the two, and B the smaller. */
typedef struct {
    Query query;
    const Shape *shape[2];
    StoredHull *stored[2]; /* null but for a convex geom */
    RoundSizes round;      /* of the one that is round, if any */
    ShapeBounds round_bounds;
    CachedPair *cached;
    uint64_t call; /* as in the memory */
    double sign;   /* 1 if the normal out of A points into the caller's first shape, and else -1 */
} Pair;

/* The normal is out of A, in its frame. The first point gets the depth, with all of its digits. */
ALWAYS_INLINE Status place_manifold(const Pair *pair, const LocalManifold *manifold, NativeVec3 normal, double depth,
                                    Manifold *contacts)
{
    bool is_unit_normal = normal_into_world(pair->shape[0], normal, pair->sign, &normal);
    Transform world = world_transform(pair->shape[1], &pair->query.bounds[1]->center);
    place_points(manifold, &world, normal, contacts);
    contacts->points[0].depth = depth;
    return is_unit_normal ? STATUS_OK : STATUS_BAD_POSE;
}

/* ---- a real answer ---- */

/* Finds the axis and the manifold, between begin_search and end_search. No point of B has moved farther than `motion`
 * since the pair's last search. It is infinite if that is of no use. */
typedef Status Search(Collider *collider, Pair *pair, double motion, int limit, Manifold *contacts);

/* Gives the contacts without a search, or fails. */
typedef bool Recycler(const Pair *pair, double motion, Manifold *contacts);

/* For `count` of the pair's hulls, from the `first` on. */
static inline Status begin_search(Collider *collider, Pair *pair, int first, int count, Hull copies[2])
{
    Query *query = &pair->query;
    if (!reserve_for_hulls(collider, query->hull + first, pair->stored + first, count, copies)) return STATUS_NO_MEMORY;
    complete_query(query, &collider->counters, collider->scratch);
    return STATUS_OK;
}

/* Unless the depth is negative, the memory has its manifold. */
ALWAYS_INLINE Status end_search(const Pair *pair, NativeVec3 normal, double depth, Manifold *contacts)
{
    CachedPair *cached = pair->cached;
    remember_pose(cached, &pair->query, depth);
    remember_answer(cached, normal, depth, pair->call);
    return depth < 0 ? STATUS_OK : place_manifold(pair, &cached->manifold, normal, depth, contacts);
}

/* ---- an answer from memory ---- */

/* For a pair that sleeps. It leaves the call's fingerprint in the pair. */
ALWAYS_INLINE bool repeat_answer(const Collider *collider, Pair *pair, int limit, Manifold *contacts)
{
    const CachedPair *cached = pair->cached;
    if (collider->settings.cache != CACHE_RECYCLE) return false;
    const Transform *b = &pair->query.into[0];
    const Vec3 axes[3] = {v_plain(b->basis[0]), v_plain(b->basis[1]), v_plain(b->basis[2])};
    pair->call = fingerprint_of_pose(axes, v_plain(b->position), (uint64_t)limit);
    return cached->certificate.single_point_depth == 0 && cached->call == pair->call &&
           place_manifold(pair, &cached->manifold, v_load(cached->normal), cached->depth, contacts) == STATUS_OK;
}

ALWAYS_INLINE double extent_of(const Pair *pair, ShapeKind partner, int own, NativeVec3 direction)
{
    if (is_round(partner) && pair->shape[own]->kind == partner) return extent_of_round(pair->round, v_plain(direction));
    return scan_height(pair->query.hull[own], direction);
}

/* Measures the gap along the remembered axis anew. */
ALWAYS_INLINE bool axis_still_separates(const Pair *pair, ShapeKind partner)
{
    const Query *query = &pair->query;
    NativeVec3 normal = v_load(pair->cached->normal);
    double depth = extent_of(pair, partner, 0, normal) + extent_of(pair, partner, 1, opposing(query, 0, normal)) -
                   v_dot(normal, query->into[0].position);
    if (!is_clear_gap(query, depth)) return false;
    remember_pose(pair->cached, query, depth);
    pair->cached->depth = depth;
    return true;
}

/* The recycler may be null. */
ALWAYS_INLINE Status collide_pair(Collider *collider, Pair *pair, ShapeKind partner, Search *search, Recycler *recycle,
                                  int limit, Manifold *contacts)
{
    const CachedPair *cached = pair->cached;
    Query *query = &pair->query;
    if (!complete_poses(query)) return STATUS_BAD_POSE;
    Motion motion;
    double moved = INFINITY;
    pair->call = 0;
    if (measure_motion(cached, query, &motion)) {
        moved = v_length(motion.shift) + motion.turn;
        if (cached->state == PAIR_APART) {
            if (is_still_apart(cached, query, &motion)) return count_answer(collider, COUNT_AXIS_HITS);
        } else if ((recycle && recycle(pair, moved, contacts)) || repeat_answer(collider, pair, limit, contacts)) {
            return count_answer(collider, COUNT_RECYCLED);
        }
    }
    if (partner == SHAPE_BOX) box_set_features(&collider->box);
    if (moved > WARM_DISTANCE * query->bounds[1]->size) moved = INFINITY;
    else if (cached->state == PAIR_APART && axis_still_separates(pair, partner))
        return count_answer(collider, COUNT_AXIS_HITS);
    return search(collider, pair, moved, limit, contacts);
}

/* ---- finding the hulls ---- */

static inline bool is_same_array(Points a, Points b)
{
    return a.data == b.data && a.count == b.count && a.single == b.single;
}

/* Some hull is not at hand, but for a new pair another thread may have built it. Leaves the first null if the points
 * alone show the pair to be apart. */
NEVER_INLINE Status fetch_hulls(Collider *collider, const Shape *const shapes[2], CachedPair *cached,
                                StoredHull *stored[2])
{
    bool all_found = cached->state == PAIR_NEW && !collider->hull_cache.built_last;
    for (int i = 0; i < 2 && all_found; i++)
        if (!stored[i] && shapes[i]->kind == SHAPE_CONVEX)
            all_found = (stored[i] = ods_hull_cache_look_up(&collider->hull_cache, shapes[i]->points)) != NULL;
    if (all_found) return STATUS_OK;

    int a = cached->state != PAIR_NEW && cached->a_is_second;
    int steps = cached->state == PAIR_TOUCHING ? 0 : steps_to_clear_gap(shapes[a], shapes[1 - a], cached);
    cached->a_is_second = a;
    for (int i = 0; i < 2; i++) {
        if (stored[i] || shapes[i]->kind != SHAPE_CONVEX) continue;
        Status status = fetch_unless_apart(collider, shapes[i], steps, &stored[i]);
        if (status != STATUS_OK) return status;
    }
    if (steps > 0) stored[0] = stored[1] = NULL;
    return STATUS_OK;
}

static inline ShapeBounds bounds_of_round(RoundSizes sizes, ShapeKind kind)
{
    double radius = kind == SHAPE_CYLINDER ? bounding_radius_of(sizes) : sizes.half_length + sizes.ball_radius;
    radius = max(radius, HULL_SMALLEST);
    return (ShapeBounds){{0, 0, 0}, radius, radius, radius};
}

/* Finds the bounds of a box or a round shape. A box also gets a hull, whose features are left until a search needs
 * them. */
ALWAYS_INLINE Status view_primitive(BoxView *box, const Shape *shape, ShapeKind kind, Pair *pair, const Hull **hull,
                                    const ShapeBounds **bounds)
{
    if (is_round(kind)) {
        if (!read_round_sizes(shape, kind, &pair->round)) return STATUS_BAD_SIZE;
        pair->round_bounds = bounds_of_round(pair->round, kind);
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

/* A record for a pair that has none; or null if the geoms are so far apart that they deserve none. */
NEVER_INLINE CacheEntry *new_entry(Collider *collider, const Shape shapes[2])
{
    if (collider->settings.cache == CACHE_OFF) { /* the table stays empty, and lends its first place */
        CacheEntry *entry = collider->pairs.entries;
        make_temporary_entry(entry, shapes[0].id);
        return entry;
    }
    uint64_t points = (uint64_t)shapes[0].points.count + (shapes[1].kind == SHAPE_CONVEX ? shapes[1].points.count : 0);
    if (points <= MAX_POINTS_FOR_RANGE && is_out_of_range(shapes)) return NULL;
    return ods_contact_cache_insert(&collider->pairs, shapes[0].id, shapes[1].id, false);
}

/* For two geoms with one hull: whether the second is taken for the larger. It goes by their places, so that a pair
 * keeps its memory and mirrors its answer if the geoms come in the other order. */
static inline bool second_takes_tie(const Shape shapes[2])
{
    NativeVec3 between = v_sub(v_load_foreign(shapes[1].position), v_load_foreign(shapes[0].position));
    return isless(v_dot(between, v_of((Vec3){0.36, 0.48, 0.8})), 0);
}

/* Gives the pair its hulls, the larger first, or none if it has proven apart without them. `swapped` says whether the
 * record has the geoms in the other order than the call. */
ALWAYS_INLINE Status look_up_hulls(Collider *collider, const Shape shapes[2], ShapeKind partner, CacheEntry *entry,
                                   Pair *pair)
{
    int swapped = entry->key.geoms[0] != shapes[0].id;
    StoredHull *stored[2] = {NULL, NULL};
    entry->epoch = 0;
    stored[0] = hinted_hull(&collider->hull_cache, shapes[0].points);
    if (partner == SHAPE_CONVEX)
        stored[1] = is_same_array(shapes[0].points, shapes[1].points)
                        ? stored[0]
                        : hinted_hull(&collider->hull_cache, shapes[1].points);
    if (!LIKELY(stored[0] && (stored[1] || partner != SHAPE_CONVEX))) {
        StoredHull *in_order[2] = {stored[swapped], stored[1 - swapped]};
        Status status =
            fetch_hulls(collider, (const Shape *[]){&shapes[swapped], &shapes[1 - swapped]}, &entry->cached, in_order);
        pair->query.bounds[0] = NULL;
        if (status != STATUS_OK || !in_order[swapped]) return status;
        stored[0] = in_order[swapped];
        stored[1] = in_order[1 - swapped];
    }
    const uint64_t fingerprints[2] = {stored[0]->fingerprint, partner == SHAPE_CONVEX
                                                                  ? stored[1]->fingerprint
                                                                  : fingerprint_of_sizes(&shapes[1], partner)};
    const Hull *hulls[2] = {hull_in(stored[0]), partner == SHAPE_CONVEX ? hull_in(stored[1]) : NULL};
    const ShapeBounds *bounds[2] = {&hulls[0]->bounds, partner == SHAPE_CONVEX ? &hulls[1]->bounds : NULL};
    Status status = partner == SHAPE_CONVEX
                        ? STATUS_OK
                        : view_primitive(&collider->box, &shapes[1], partner, pair, &hulls[1], &bounds[1]);
    if (status != STATUS_OK) return status;

    /* The order is read back from the memory, since the processor can then start on the poses without waiting for the
     * hulls. */
    pair->cached = &entry->cached;
    uint64_t key = 3 * fingerprints[swapped] + fingerprints[1 - swapped];
    bool a_is_second = swapped ^ (LIKELY(bounds[0]->size != bounds[1]->size) ? bounds[1]->size > bounds[0]->size
                                  : stored[0] != stored[1]                   ? fingerprints[1] > fingerprints[0]
                                                                             : second_takes_tie(shapes));
    if (!LIKELY(entry->key.shapes == key && pair->cached->state >= PAIR_APART &&
                pair->cached->a_is_second == a_is_second))
        reset_entry(entry, key, a_is_second);
    int larger = pair->cached->a_is_second ^ swapped;
    for (int i = 0; i < 2; i++) {
        pair->shape[i] = &shapes[i ^ larger];
        pair->stored[i] = stored[i ^ larger];
        pair->query.hull[i] = hulls[i ^ larger];
        pair->query.bounds[i] = bounds[i ^ larger];
    }
    pair->sign = 2 * larger - 1;
    if (partner == SHAPE_CONVEX && !collider->hull_cache.trusted) { /* trust goes by the array's address */
        entry->epoch = collider->hull_cache.epoch;
        for (int i = 0; i < 2; i++) entry->hulls[i] = pair->stored[i];
    }
    return STATUS_OK;
}

/* The same from the record alone. Fails unless both geoms still have the points of its hulls. */
ALWAYS_INLINE bool recall_hulls(HullCache *hull_cache, const Shape shapes[2], int tie, CacheEntry *entry, Pair *pair)
{
    if (entry->epoch != hull_cache->epoch) return false;
    CachedPair *cached = pair->cached = &entry->cached;
    int swapped = entry->key.geoms[0] != shapes[0].id;
    int larger = cached->a_is_second ^ swapped;
    if (entry->hulls[0] == entry->hulls[1]) {
        if (!holds_points(entry->hulls[0], shapes[0].points, false)) return false;
        if (!is_same_array(shapes[0].points, shapes[1].points) &&
            !holds_points(entry->hulls[0], shapes[1].points, false))
            return false;
        int last = larger;
        larger = tie;
        cached->state = (uint8_t)(cached->state * (larger == last)); /* or PAIR_NEW, with no branch to mispredict */
        cached->a_is_second = larger ^ swapped;
    } else {
        for (int i = 0; i < 2; i++)
            if (!holds_points(entry->hulls[i], shapes[i ^ larger].points, false)) return false;
        note_use(&entry->hulls[1]->usage, hull_cache->now);
    }
    note_use(&entry->hulls[0]->usage, hull_cache->now);
    for (int i = 0; i < 2; i++) {
        pair->shape[i] = &shapes[i ^ larger];
        pair->query.hull[i] = hull_in(pair->stored[i] = entry->hulls[i]);
        pair->query.bounds[i] = &pair->query.hull[i]->bounds;
    }
    pair->sign = 2 * larger - 1;
    return true;
}

NEVER_INLINE Status look_up_two_hulls(Collider *collider, const Shape shapes[2], CacheEntry *entry, Pair *pair)
{
    return look_up_hulls(collider, shapes, SHAPE_CONVEX, entry, pair);
}

ALWAYS_INLINE Status find_hulls(Collider *collider, const Shape shapes[2], ShapeKind partner, int tie,
                                CacheEntry *entry, Pair *pair)
{
    begin_reading_hulls(&collider->hull_cache);
    if (partner != SHAPE_CONVEX) return look_up_hulls(collider, shapes, partner, entry, pair);
    return LIKELY(recall_hulls(&collider->hull_cache, shapes, tie, entry, pair))
               ? STATUS_OK
               : look_up_two_hulls(collider, shapes, entry, pair);
}

ALWAYS_INLINE Status collide_solids(Collider *collider, const Shape shapes[2], ShapeKind partner, Search *search,
                                    Recycler *recycle, QuerySettings settings, Manifold *contacts)
{
    if (settings.yes_or_no) return collide_yes_or_no(collider, shapes, contacts);
    for (int i = 0; i < 2; i++) { /* so that these misses overlap those of the look-ups */
        prefetch(shapes[i].position);
        prefetch(shapes[i].rotation + 4);
        prefetch(shapes[i].rotation + 10);
    }
    int tie = partner == SHAPE_CONVEX && second_takes_tie(shapes);
    keep_in_memory(tie); /* worked out now, it is ready when the hulls are */
    CacheEntry *entry = contact_cache_find(&collider->pairs, shapes[0].id, shapes[1].id, false);
    if (!LIKELY(entry)) entry = new_entry(collider, shapes);
    if (!entry) return count_answer(collider, COUNT_SPHERES_APART);

    Pair pair;
    Status status = find_hulls(collider, shapes, partner, tie, entry, &pair);
    if (status != STATUS_OK) return status;
    if (!pair.query.bounds[0]) return count_answer(collider, COUNT_WITHOUT_HULLS);

    relate_hulls(pair.shape[0], pair.shape[1], &pair.query);
    double squared = v_dot(pair.query.into[0].position, pair.query.into[0].position);
    double radii = pair.query.bounds[0]->radius + pair.query.bounds[1]->radius;
    if (islessequal(squared, radii * radii))
        return collide_pair(collider, &pair, partner, search, recycle, settings.limit, contacts);
    return isfinite(squared) ? count_answer(collider, COUNT_SPHERES_APART) : STATUS_BAD_POSE;
}

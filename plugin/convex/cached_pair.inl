/* A convex geom against another solid, by way of the contact cache. Only the last stage depends on the solid's kind.
 * A query leaves by the first exit that it can:
 *
 *   1. The geoms are out of each other's range, or have no hulls yet and GJK finds them clearly apart.
 *   2. The bounding spheres are apart.
 *   3. The pair has moved too little to close the gap along its last separating axis, or is two boxes with a clear gap.
 *   4. The pair has not moved at all, or so little that its one contact can be recycled.
 *   5. The search runs. For two hulls it can start from the cached features: see hull_hull.inl.
 *
 * Whichever of these answers, the bits are those that a search from scratch would give. */
#pragma once
#include "motion.inl"
#include "speculative.inl"
#include "unprepared.h"

/* ---- a real answer ---- */

/* Finds the axis and the manifold, between begin_search and end_search. No point of B has moved farther than `motion`
 * since the pair's last search. It is infinite if that is of no use. */
typedef Status Search(Collider *collider, Pair *pair, double motion, int limit, Manifold *contacts);

/* Gives the contacts without a search, or fails. */
typedef bool Recycler(const Pair *pair, double motion, Manifold *contacts);

/* Stores the pose and the axis in the cache entry. If the two overlap, the search has already put its manifold
 * there. */
ALWAYS_INLINE Status end_search(const Pair *pair, NativeVec3 normal, double depth, Manifold *contacts)
{
    CachedPair *cached = pair->cached;
    remember_pose(cached, &pair->query, depth);
    remember_answer(cached, normal, depth, pair->call);
    return depth < 0 ? STATUS_OK : place_manifold(pair, &cached->manifold, normal, depth, contacts);
}

/* ---- an answer from the cache ---- */

/* Repeats the last answer if the pose and the limit are the same to the bit, as for bodies that sleep. Either way, it
 * leaves the fingerprint of this call in the pair. */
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

/* For two hulls that are boxes, the 15 axes tell of a gap as quickly as a remembered one would, and at any pose. */
ALWAYS_INLINE bool rule_out_cuboids(Collider *collider, Query *query)
{
    if (!are_cuboids(query) || !are_cuboids_apart(query, band_between(query->bounds[0]->size, query->bounds[1]->size)))
        return false;
    query->counters = &collider->counters;
    count_15_axes(query);
    return true;
}

/* Stages 3 to 5, for a pair whose bounding spheres overlap. The recycler may be null. */
ALWAYS_INLINE Status collide_pair(Collider *collider, Pair *pair, ShapeKind partner, Search *search, Recycler *recycle,
                                  int limit, Manifold *contacts)
{
    const CachedPair *cached = pair->cached;
    Query *query = &pair->query;
    if (!complete_poses(query)) return STATUS_BAD_POSE;
    if (partner == SHAPE_CONVEX && !cached->did_touch && rule_out_cuboids(collider, query)) return STATUS_OK;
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
    if (partner == SHAPE_BOX) box_set_features(&collider->boxes[1]);
    return search(collider, pair, moved > WARM_DISTANCE * query->bounds[1]->size ? INFINITY : moved, limit, contacts);
}

/* ---- finding the hulls ---- */

static inline bool is_same_array(Points a, Points b)
{
    return a.data == b.data && a.count == b.count && a.single == b.single;
}

/* Finds the pair's hulls through the hull cache, and puts the larger first. If GJK has shown the pair to be apart
 * without them, it leaves the first bounds null. An entry that was about other shapes is started anew. */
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
        Status status = ods_fetch_hulls(collider, (const Shape *[]){&shapes[swapped], &shapes[1 - swapped]},
                                        &entry->cached, in_order);
        pair->query.bounds[0] = NULL;
        if (status != STATUS_OK || !in_order[swapped]) return status;
        stored[0] = in_order[swapped];
        stored[1] = in_order[1 - swapped];
    }
    const uint64_t fingerprints[2] = {stored[0]->fingerprint, fingerprint_of(&shapes[1], partner, stored[1])};
    const Hull *hulls[2] = {hull_in(stored[0]), partner == SHAPE_CONVEX ? hull_in(stored[1]) : NULL};
    const ShapeBounds *bounds[2] = {&hulls[0]->bounds, partner == SHAPE_CONVEX ? &hulls[1]->bounds : NULL};
    Status status = partner == SHAPE_CONVEX
                        ? STATUS_OK
                        : view_primitive(&collider->boxes[1], &shapes[1], partner, pair, &hulls[1], &bounds[1]);
    if (status != STATUS_OK) return status;

    /* The order is read back from the cache entry, since the processor can then start on the poses without waiting for
     * the hulls. */
    pair->cached = &entry->cached;
    uint64_t key = 3 * fingerprints[swapped] + fingerprints[1 - swapped];
    bool a_is_second = swapped ^ second_is_larger(shapes, bounds, stored);
    if (!LIKELY(entry->key.shapes == key && pair->cached->state >= PAIR_APART &&
                pair->cached->a_is_second == a_is_second)) {
        entry->key.shapes = key;
        pair->cached->state = PAIR_NEW;
        pair->cached->a_is_second = a_is_second;
    }
    set_pair(pair, shapes, stored, hulls, bounds, pair->cached->a_is_second ^ swapped);
    if (partner == SHAPE_CONVEX && !collider->hull_cache.trusted) { /* trust goes by the array's address */
        entry->epoch = collider->hull_cache.epoch;
        for (int i = 0; i < 2; i++) entry->hulls[i] = pair->stored[i];
    }
    return STATUS_OK;
}

/* The quick way to the hulls of two convex geoms: takes those that the entry names, if the geoms still have their
 * points. `tie` says which geom counts as the larger when both have the same hull. */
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
    if (settings.yes_or_no) return ods_collide_yes_or_no(collider, shapes, contacts);
    if (!LIKELY(settings.max_separation == 0)) return collide_within_separation(collider, shapes, settings, contacts);
    for (int i = 0; i < 2; i++) { /* so that these misses overlap those of the look-ups */
        prefetch(shapes[i].position);
        prefetch(shapes[i].rotation + 4);
        prefetch(shapes[i].rotation + 10);
    }
    int tie = partner == SHAPE_CONVEX && second_takes_tie(shapes);
    keep_in_memory(tie); /* worked out now, it is ready when the hulls are */
    CacheEntry *entry = contact_cache_find(&collider->pairs, shapes[0].id, shapes[1].id);
    if (!LIKELY(entry)) entry = ods_new_entry(collider, shapes);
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

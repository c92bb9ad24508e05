/* A query about a convex geom and a solid that is worth remembering, from end to end. Only the search depends on its
 * kind.
 *
 * Cheapest first:
 *   1. The geoms are out of each other's range, or have no hulls yet and are clearly apart.
 *   2. The bounding spheres are apart.
 *   3. The last separating axis still separates.
 *   4. The pair has barely moved, so the last answer is recycled.
 *   5. The search runs, from the last features if the pose is near theirs. */
#pragma once
#include "equip.inl"
#include "recycle.inl"
#include "unprepared.inl"

/* A is the larger of the two, and B the smaller. A round shape's hull has its bounds and nothing else. */
typedef struct {
    Query query;
    const Shape *shape[2];
    StoredHull *stored[2]; /* null but for a convex geom */
    RoundSizes round;
    PairMemory *memory;
    double sign; /* 1 if the normal out of A points into the caller's first shape, and else -1 */
} Pair;

ALWAYS_INLINE Status place_manifold(const Pair *pair, const Drift *drift, Contacts *contacts)
{
    NativeVec3 normal;
    bool is_rigid = normal_into_world(pair->shape[0], pair->memory->normal, pair->sign, &normal);
    Placement world = world_placement(pair->shape[1], &pair->query.hull[1]->center);
    place_points(&pair->memory->manifold, &world, normal, drift, contacts);
    return is_rigid ? STATUS_OK : STATUS_BAD_POSE;
}

/* ---- a real answer ---- */

/* Finds the axis and the manifold, between begin_search and end_search. It may start from the last features if it is
 * `warm`. */
typedef Status Search(Collider *collider, Pair *pair, bool warm, int limit, Contacts *contacts);

static inline Status begin_search(Collider *collider, Pair *pair, Hull copies[2])
{
    Query *query = &pair->query;
    if (!equip_hulls(collider, query->hull, pair->stored, 2, copies)) return STATUS_NO_MEMORY;
    complete_query(query, &collider->counters, collider->scratch);
    return is_rotation(query->into[0].basis, query->into[1].basis) ? STATUS_OK : STATUS_BAD_POSE;
}

/* How far out of contact a point may be and still be kept for recycling. That ends before the motion reaches the depth,
 * so points beyond that cannot come in. A pair that moves fast needs none at all. */
static inline double spare_gap_for(const Collider *collider, const Pair *pair, bool warm, double depth)
{
    const Settings *settings = &collider->settings;
    bool may_recycle = settings->cache == CACHE_RECYCLE && (warm || !has_touched(pair->memory));
    return may_recycle ? min(settings->recycle_distance * pair->query.hull[1]->size, depth + pair->query.tolerance) : 0;
}

/* The normal is in A's frame. Unless the depth is negative, the memory has its manifold. */
ALWAYS_INLINE Status end_search(const Pair *pair, NativeVec3 normal, double depth, Contacts *contacts)
{
    remember_pose(pair->memory, &pair->query, depth);
    v_store(pair->memory->normal, normal);
    if (depth < 0) return STATUS_OK;
    Status status = place_manifold(pair, NULL, contacts);
    contacts->points[0].depth = max(depth, 0);
    return status;
}

/* ---- an answer from memory ---- */

/* Fails if no point is in contact, or if more are than we return. */
ALWAYS_INLINE bool recycle(const Settings *settings, const Pair *pair, const Motion *motion, Contacts *contacts)
{
    const PairMemory *memory = pair->memory;
    const Hull *const *hulls = pair->query.hull;
    double still_overlapping = memory->depth + pair_tolerance(hulls[0], hulls[1]);
    if (!isless(motion->total, min(settings->recycle_distance * hulls[1]->size, still_overlapping))) return false;
    NativeVec3 rows[3];
    v_transpose(motion->change, rows);
    Drift drift = {v_combine_parts(rows, memory->normal[0], memory->normal[1], memory->normal[2]), motion->rise};
    Status status = place_manifold(pair, &drift, contacts);
    if (contacts->count > 1) put_deepest_first(contacts);
    if (status == STATUS_OK && contacts->count > 0 && contacts->count <= MAX_CONTACTS) return true;
    contacts->count = 0;
    return false;
}

ALWAYS_INLINE double extent_of(const Pair *pair, ShapeKind partner, int own, NativeVec3 direction)
{
    if (is_round(partner) && pair->shape[own]->kind == partner) return extent_of_round(pair->round, v_plain(direction));
    return scan_height(pair->query.hull[own], direction);
}

/* Measures the gap along the remembered axis anew. */
ALWAYS_INLINE bool axis_still_separates(const Pair *pair, ShapeKind partner)
{
    const Placement *b_in_a = &pair->query.into[0];
    NativeVec3 normal = v_load(pair->memory->normal);
    double depth = extent_of(pair, partner, 0, normal) +
                   extent_of(pair, partner, 1, v_neg(unturned(b_in_a->basis, normal))) -
                   v_dot(normal, b_in_a->position);
    if (depth + caution_of(pair->memory, &pair->query) >= 0) return false;
    remember_pose(pair->memory, &pair->query, depth);
    return true;
}

ALWAYS_INLINE Status collide_pair(Collider *collider, Pair *pair, ShapeKind partner, Search *search, int limit,
                                  Contacts *contacts)
{
    PairMemory *memory = pair->memory;
    const Query *query = &pair->query;
    bool is_near = false;
    if (memory->state >= PAIR_NEVER_TOUCHED && !has_jumped(memory, &query->into[0], query->hull[1])) {
        Motion motion = motion_since(memory, &query->into[0], query->hull[1]);
        is_near = isless(motion.total, WARM_DISTANCE * query->hull[1]->size);
        if (memory->state != PAIR_TOUCHING) {
            if (is_near && is_still_apart(memory, &motion)) return count_answer(collider, COUNT_AXIS_HITS);
        } else if (collider->settings.cache == CACHE_RECYCLE && recycle(&collider->settings, pair, &motion, contacts)) {
            return count_answer(collider, COUNT_RECYCLED);
        }
    }
    if (partner == SHAPE_BOX) box_set_features(&collider->box);
    if (is_near && memory->state != PAIR_TOUCHING && axis_still_separates(pair, partner))
        return count_answer(collider, COUNT_AXIS_HITS);
    return search(collider, pair, is_near && has_touched(memory), limit, contacts);
}

/* ---- finding the hulls ---- */

static inline bool is_same_array(Points a, Points b)
{
    return a.data == b.data && a.count == b.count && a.single == b.single;
}

/* Some hull is not at hand, but for a new pair another thread may have built it. Leaves the first null if the points
 * alone show the pair to be apart. */
NEVER_INLINE Status fetch_hulls(Collider *collider, const Shape *const shapes[2], PairMemory *memory,
                                StoredHull *stored[2])
{
    bool all_found = memory->state == PAIR_NEW && !collider->finder.built_last;
    for (int i = 0; i < 2 && all_found; i++)
        if (!stored[i] && shapes[i]->kind == SHAPE_CONVEX)
            all_found = (stored[i] = ods_finder_look_up(&collider->finder, shapes[i]->points)) != NULL;
    if (all_found) return STATUS_OK;

    int a = memory->state != PAIR_NEW && memory->a_is_second;
    int steps = has_touched(memory) ? 0 : steps_to_clear_gap(shapes[a], shapes[1 - a], memory);
    memory->a_is_second = a;
    for (int i = 0; i < 2; i++) {
        if (stored[i] || shapes[i]->kind != SHAPE_CONVEX) continue;
        Status status = fetch_unless_apart(collider, shapes[i], steps, &stored[i]);
        if (status != STATUS_OK) return status;
    }
    if (steps > 0) stored[0] = stored[1] = NULL;
    return STATUS_OK;
}

static inline uint64_t fingerprint_of_sizes(const Shape *shape, ShapeKind kind)
{
    uint64_t bits[3] = {0, 0, 0};
    memcpy(bits, shape->parameters, (kind == SHAPE_BOX ? 3 : kind == SHAPE_SPHERE ? 1 : 2) * sizeof *bits);
    return mix_bits(mix_bits(bits[0], kind) + mix_bits(bits[1], 0), bits[2]);
}

/* Gives a partner that is not a convex geom a hull, with only its bounds set. */
ALWAYS_INLINE Status view_partner(Collider *collider, const Shape *shape, ShapeKind kind, Pair *pair, const Hull **hull)
{
    if (is_round(kind)) {
        Hull *bounds = &collider->round_bounds;
        *hull = bounds;
        if (!read_round_sizes(shape, kind, &pair->round)) return STATUS_BAD_SIZE;
        double radius =
            kind == SHAPE_CAPSULE ? pair->round.half_length + pair->round.ball_radius : bounding_radius_of(pair->round);
        bounds->size = bounds->radius = bounds->lever = max(radius, HULL_SMALLEST);
        return STATUS_OK;
    }
    Status status = LIKELY(collider->box.hull) ? STATUS_OK : ods_box_open(&collider->box);
    if (status != STATUS_OK) return status;
    Vec3 half = half_lengths_of(shape);
    box_set_bounds(&collider->box, half);
    *hull = collider->box.hull;
    return islessequal(squared_length(half), 4 * HULL_LARGEST * HULL_LARGEST) ? STATUS_OK : STATUS_BAD_POINTS;
}

/* A record for a pair that has none; or null if the geoms are so far apart that they deserve none. What decides
 * that must be the call alone, since each record takes room from others. */
NEVER_INLINE PairRecord *new_record(Collider *collider, const Shape shapes[2])
{
    if (collider->settings.cache == CACHE_OFF) { /* the table stays empty, and lends its first place */
        PairRecord *record = (PairRecord *)collider->pairs.records;
        lend_record(record, shapes[0].id);
        return record;
    }
    uint64_t points = (uint64_t)shapes[0].points.count + (shapes[1].kind == SHAPE_CONVEX ? shapes[1].points.count : 0);
    if (points <= MAX_POINTS_FOR_RANGE && is_out_of_range(shapes)) return NULL;
    return ods_table_insert(&collider->pairs, shapes[0].id, shapes[1].id);
}

/* Gives the pair its hulls, the larger first, or none if it has proven apart without them. `swapped` says whether the
 * record has the geoms in the other order than the call. */
ALWAYS_INLINE Status look_up_hulls(Collider *collider, const Shape shapes[2], ShapeKind partner, PairRecord *record,
                                   Pair *pair)
{
    int swapped = record->key.geoms[0] != shapes[0].id;
    StoredHull *stored[2] = {NULL, NULL};
    record->epoch = 0;
    stored[0] = hinted_hull(&collider->finder, shapes[0].points);
    if (partner == SHAPE_CONVEX)
        stored[1] = is_same_array(shapes[0].points, shapes[1].points)
                        ? stored[0]
                        : hinted_hull(&collider->finder, shapes[1].points);
    if (!LIKELY(stored[0] && (stored[1] || partner != SHAPE_CONVEX))) {
        StoredHull *in_order[2] = {stored[swapped], stored[1 - swapped]};
        Status status =
            fetch_hulls(collider, (const Shape *[]){&shapes[swapped], &shapes[1 - swapped]}, &record->memory, in_order);
        pair->query.hull[0] = NULL;
        if (status != STATUS_OK || !in_order[swapped]) return status;
        stored[0] = in_order[swapped];
        stored[1] = in_order[1 - swapped];
    }
    const uint64_t fingerprints[2] = {stored[0]->fingerprint, partner == SHAPE_CONVEX
                                                                  ? stored[1]->fingerprint
                                                                  : fingerprint_of_sizes(&shapes[1], partner)};
    const Hull *hulls[2] = {hull_in(stored[0]), partner == SHAPE_CONVEX ? hull_in(stored[1]) : NULL};
    Status status = partner == SHAPE_CONVEX ? STATUS_OK : view_partner(collider, &shapes[1], partner, pair, &hulls[1]);
    if (status != STATUS_OK) return status;

    /* Between equals the record decides, so that it serves either order of arguments. The order is read from the memory
     * even when it is known anyway, since the processor can then start on the poses without waiting for the hulls. */
    pair->memory = &record->memory;
    uint64_t key = 3 * fingerprints[swapped] + fingerprints[1 - swapped];
    if (!LIKELY(record->key.shapes == key && pair->memory->state >= PAIR_NEVER_TOUCHED))
        wipe_memory(record, key, hulls[1 - swapped]->size > hulls[swapped]->size);
    int larger = pair->memory->a_is_second ^ swapped;
    for (int i = 0; i < 2; i++) {
        pair->shape[i] = &shapes[i ^ larger];
        pair->stored[i] = stored[i ^ larger];
        pair->query.hull[i] = hulls[i ^ larger];
    }
    pair->sign = 2 * larger - 1;
    if (partner == SHAPE_CONVEX && !collider->finder.trusted) { /* trust goes by the array's address */
        record->epoch = collider->finder.epoch;
        for (int i = 0; i < 2; i++) record->hulls[i] = pair->stored[i];
    }
    return STATUS_OK;
}

/* The same from the record alone. Fails unless both geoms still have the points of its hulls. */
ALWAYS_INLINE bool recall_hulls(Finder *finder, const Shape shapes[2], PairRecord *record, Pair *pair)
{
    if (record->epoch != finder->epoch) return false;
    int larger = record->memory.a_is_second ^ (record->key.geoms[0] != shapes[0].id);
    pair->shape[0] = &shapes[larger];
    pair->shape[1] = &shapes[1 - larger];
    if (!holds_points(record->hulls[0], pair->shape[0]->points, false)) return false;
    if (record->hulls[0] != record->hulls[1] || !is_same_array(shapes[0].points, shapes[1].points)) {
        if (!holds_points(record->hulls[1], pair->shape[1]->points, false)) return false;
        note_use(&record->hulls[1]->usage, finder->now);
    }
    note_use(&record->hulls[0]->usage, finder->now);
    for (int i = 0; i < 2; i++) pair->query.hull[i] = hull_in(pair->stored[i] = record->hulls[i]);
    pair->memory = &record->memory;
    pair->sign = 2 * larger - 1;
    return true;
}

NEVER_INLINE Status look_up_two_hulls(Collider *collider, const Shape shapes[2], PairRecord *record, Pair *pair)
{
    return look_up_hulls(collider, shapes, SHAPE_CONVEX, record, pair);
}

ALWAYS_INLINE Status find_hulls(Collider *collider, const Shape shapes[2], ShapeKind partner, PairRecord *record,
                                Pair *pair)
{
    begin_finding(&collider->finder);
    if (partner != SHAPE_CONVEX) return look_up_hulls(collider, shapes, partner, record, pair);
    return LIKELY(recall_hulls(&collider->finder, shapes, record, pair))
               ? STATUS_OK
               : look_up_two_hulls(collider, shapes, record, pair);
}

ALWAYS_INLINE Status collide_solids(Collider *collider, const Shape shapes[2], ShapeKind partner, Search *search,
                                    Demand demand, Contacts *contacts)
{
    if (demand.yes_or_no) return collide_yes_or_no(collider, shapes, contacts);
    for (int i = 0; i < 2; i++) { /* so that these misses overlap those of the look-ups */
        prefetch(shapes[i].position);
        prefetch(shapes[i].rotation + 4);
        prefetch(shapes[i].rotation + 10);
    }
    PairRecord *record = table_find(&collider->pairs, sizeof(PairRecord), shapes[0].id, shapes[1].id);
    if (!LIKELY(record)) record = new_record(collider, shapes);
    if (!record) return count_answer(collider, COUNT_SPHERES_APART);

    Pair pair;
    Status status = find_hulls(collider, shapes, partner, record, &pair);
    if (status != STATUS_OK) return status;
    if (!pair.query.hull[0]) return count_answer(collider, COUNT_WITHOUT_HULLS);

    relate_hulls(pair.shape[0], pair.shape[1], &pair.query);
    double squared = v_dot(pair.query.into[0].position, pair.query.into[0].position);
    double radii = pair.query.hull[0]->radius + pair.query.hull[1]->radius;
    if (islessequal(squared, radii * radii))
        return collide_pair(collider, &pair, partner, search, demand.limit, contacts);
    pair.memory->state = PAIR_NEW; /* a pair that jumps back must not get a recycled answer */
    return isfinite(squared) ? count_answer(collider, COUNT_SPHERES_APART) : STATUS_BAD_POSE;
}

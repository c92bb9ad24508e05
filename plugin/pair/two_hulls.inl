/* A query about a convex geom and another or a box, from end to end.
 *
 * Cheapest first:
 *   1. The geoms are out of each other's range, or have no hulls yet and are clearly apart.
 *   2. The bounding spheres are apart.
 *   3. The last separating axis still separates.
 *   4. The pair has barely moved, so the last answer is recycled.
 *   5. The search runs, from the last features if the pose is near theirs. */
#pragma once
#include "contact/manifold.inl"
#include "pair/recycle.inl"
#include "pair/unprepared.inl"
#include "query/search.inl"

/* A is the larger of the two, and B the smaller. */
typedef struct {
    Query query;
    const Shape *shape[2];
    StoredHull *stored[2]; /* null for a box */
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

/* A lean hull either gets its tables now, or the query gets a copy of its header that has a workspace. */
NEVER_INLINE bool equip_lean_hulls(Collider *collider, Pair *pair, Hull copies[2])
{
    const Hull **hulls = pair->query.hull;
    size_t bytes = scratch_bytes_for(hulls[0]) + scratch_bytes_for(hulls[1]);
    for (int i = 0; i < 2; i++) {
        if (hulls[i]->tables.arcs) continue;
        const Hull *hull = hull_in(pair->stored[i]);
        hulls[i] = hull->tables.arcs ? hull : ods_store_count_search(collider->finder.store, pair->stored[i], hull);
        collider->finder.has_built |= hulls[i] != hull;
    }
    if (!reserve_scratch(collider, bytes + workspace_bytes_for(hulls[0]) + workspace_bytes_for(hulls[1]))) return false;
    for (int i = 0; i < 2; i++) {
        if (hulls[i]->tables.arcs) continue;
        copies[i] = *hulls[i];
        copies[i].workspace = collider->scratch + bytes;
        bytes += workspace_bytes_for(hulls[i]);
        hulls[i] = &copies[i];
    }
    return true;
}

ALWAYS_INLINE bool equip_hulls(Collider *collider, Pair *pair, Hull copies[2])
{
    const Hull *const *hulls = pair->query.hull;
    if (!LIKELY(hulls[0]->tables.arcs && hulls[1]->tables.arcs)) return equip_lean_hulls(collider, pair, copies);
    return reserve_scratch(collider, scratch_bytes_for(hulls[0]) + scratch_bytes_for(hulls[1]));
}

NEVER_INLINE Status collide_anew(Collider *collider, Pair *pair, bool warm, int limit, Contacts *contacts)
{
    const Settings *settings = &collider->settings;
    Query *query = &pair->query;
    PairMemory *memory = pair->memory;
    Hull copies[2];
    if (!equip_hulls(collider, pair, copies)) return STATUS_NO_MEMORY;
    complete_query(query, &collider->counters, collider->scratch);
    if (!is_rotation(query->into[0].basis, query->into[1].basis)) return STATUS_BAD_POSE;
    Axis axis;
    find_axis(query, warm ? &memory->features : NULL, &axis);
    if (axis.depth >= 0) {
        /* Recycling ends before the motion reaches the depth, so points beyond that cannot come in. A pair that
         * moves fast needs no spare points at all. */
        double spare_gap = min(settings->recycle_distance * query->hull[1]->size, axis.depth + query->tolerance);
        bool may_recycle = settings->cache == CACHE_RECYCLE && (warm || !has_touched(memory));
        build_manifold(query, &axis, may_recycle ? spare_gap : 0, limit, &memory->manifold);
    }
    remember_pose(memory, query, axis.depth);
    v_store(memory->normal, axis.normal[0]);
    memory->features = axis.features;
    if (axis.depth < 0) return STATUS_OK;
    Status status = place_manifold(pair, NULL, contacts);
    contacts->points[0].depth = max(axis.depth, 0);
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

ALWAYS_INLINE Status collide_pair(Collider *collider, Pair *pair, ShapeKind partner, int limit, Contacts *contacts)
{
    PairMemory *memory = pair->memory;
    const Query *query = &pair->query;
    bool is_near = false;
    if (memory->state >= PAIR_NEVER_TOUCHED) {
        Motion motion = motion_since(memory, &query->into[0], query->hull[1]);
        is_near = isless(motion.total, WARM_DISTANCE * query->hull[1]->size);
        if (memory->state != PAIR_TOUCHING) {
            if (is_near && is_still_apart(memory, &motion)) return count_answer(collider, COUNT_AXIS_HITS);
        } else if (collider->settings.cache == CACHE_RECYCLE && recycle(&collider->settings, pair, &motion, contacts)) {
            return count_answer(collider, COUNT_RECYCLED);
        }
    }
    if (partner == SHAPE_BOX) box_set_features(&collider->box);
    if (is_near && memory->state != PAIR_TOUCHING && axis_still_separates(memory, query))
        return count_answer(collider, COUNT_AXIS_HITS);
    return collide_anew(collider, pair, is_near && has_touched(memory), limit, contacts);
}

/* ---- finding the hulls ---- */

static inline bool is_same_array(Points a, Points b)
{
    return a.data == b.data && a.count == b.count && a.single == b.single;
}

/* Some hull is not at hand, but for a new pair another thread may have built it. Leaves the first null if the points
 * alone show the pair to be apart. Even then it builds, once the scans have cost about as much as that does. */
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
        if (steps > 0 && !ods_finder_add_debt(&collider->finder, shapes[i]->points, steps - 1)) continue;
        Status status = find_hull(&collider->finder, shapes[i], &stored[i]);
        if (status != STATUS_OK && steps == 0) return status;
    }
    if (steps > 0) stored[0] = stored[1] = NULL;
    return STATUS_OK;
}

/* The box's hull has only its bounds as yet. */
ALWAYS_INLINE Status view_box(Collider *collider, const Shape *box, uint64_t *fingerprint)
{
    uint64_t bits[3];
    memcpy(bits, box->parameters, sizeof bits);
    *fingerprint = mix_bits(mix_bits(bits[0], 1) + mix_bits(bits[1], 2), bits[2]);
    Status status = LIKELY(collider->box.hull) ? STATUS_OK : ods_box_open(&collider->box);
    if (status != STATUS_OK) return status;
    Vec3 half = half_lengths_of(box);
    box_set_bounds(&collider->box, half);
    return islessequal(squared_length(half), 4 * HULL_LARGEST * HULL_LARGEST) ? STATUS_OK : STATUS_BAD_POINTS;
}

/* A record for a pair that has none; or null if the geoms are so far apart that they deserve none. What decides
 * that must be the call alone, since each record takes room from others. */
NEVER_INLINE PairRecord *new_record(Collider *collider, const Shape shapes[2])
{
    if (collider->settings.cache == CACHE_OFF) { /* the table stays empty, and lends its first place */
        PairRecord *record = collider->pairs.records;
        record->geoms[0] = shapes[0].id;
        record->memory.state = PAIR_NEW;
        return record;
    }
    uint64_t points = (uint64_t)shapes[0].points.count + (shapes[1].kind == SHAPE_CONVEX ? shapes[1].points.count : 0);
    if (points <= MAX_POINTS_FOR_RANGE && is_out_of_range(shapes)) return NULL;
    return ods_table_insert(&collider->pairs, shapes[0].id, shapes[1].id);
}

/* Gives the pair its hulls, the larger first, or none if it has proven apart without them. `swapped` says whether the
 * record has the geoms in the other order than the call. */
ALWAYS_INLINE Status find_hulls(Collider *collider, const Shape shapes[2], ShapeKind partner, PairRecord *record,
                                Pair *pair)
{
    int swapped = record->geoms[0] != shapes[0].id;
    StoredHull *stored[2] = {NULL, NULL};
    begin_finding(&collider->finder);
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
    uint64_t fingerprints[2] = {stored[0]->fingerprint, partner == SHAPE_CONVEX ? stored[1]->fingerprint : 0};
    Status status = partner == SHAPE_BOX ? view_box(collider, &shapes[1], &fingerprints[1]) : STATUS_OK;
    if (status != STATUS_OK) return status;
    const Hull *hulls[2] = {hull_in(stored[0]), partner == SHAPE_CONVEX ? hull_in(stored[1]) : collider->box.hull};

    /* Between equals the record decides, so that it serves either order of arguments. The order is read from the memory
     * even when it is known anyway, since the processor can then start on the poses without waiting for the hulls. */
    pair->memory = &record->memory;
    uint64_t key = 3 * fingerprints[swapped] + fingerprints[1 - swapped];
    if (!LIKELY(record->shapes == key && pair->memory->state >= PAIR_NEVER_TOUCHED))
        wipe_memory(record, key, hulls[1 - swapped]->size > hulls[swapped]->size);
    int larger = pair->memory->a_is_second ^ swapped;
    for (int i = 0; i < 2; i++) {
        pair->shape[i] = &shapes[i ^ larger];
        pair->stored[i] = stored[i ^ larger];
        pair->query.hull[i] = hulls[i ^ larger];
    }
    pair->sign = 2 * larger - 1;
    return STATUS_OK;
}

ALWAYS_INLINE Status collide_solids(Collider *collider, const Shape shapes[2], ShapeKind partner, Demand demand,
                                    Contacts *contacts)
{
    if (demand.yes_or_no) return collide_yes_or_no(collider, shapes, contacts);
    for (int i = 0; i < 2; i++) { /* so that these misses overlap those of the look-ups */
        prefetch(shapes[i].position);
        prefetch(shapes[i].rotation + 4);
        prefetch(shapes[i].rotation + 10);
    }
    PairRecord *record = table_find(&collider->pairs, shapes[0].id, shapes[1].id);
    if (!LIKELY(record)) record = new_record(collider, shapes);
    if (!record) return count_answer(collider, COUNT_SPHERES_APART);

    Pair pair;
    Status status = find_hulls(collider, shapes, partner, record, &pair);
    if (status != STATUS_OK) return status;
    if (!pair.query.hull[0]) return count_answer(collider, COUNT_WITHOUT_HULLS);

    relate_hulls(pair.shape[0], pair.shape[1], &pair.query);
    double squared = v_dot(pair.query.into[0].position, pair.query.into[0].position);
    double radii = pair.query.hull[0]->radius + pair.query.hull[1]->radius;
    if (islessequal(squared, radii * radii)) return collide_pair(collider, &pair, partner, demand.limit, contacts);
    pair.memory->state = PAIR_NEW; /* a pair that jumps back must not get a recycled answer */
    return isfinite(squared) ? count_answer(collider, COUNT_SPHERES_APART) : STATUS_BAD_POSE;
}

static Status collide_convex(Collider *collider, const Shape shapes[2], Demand demand, Contacts *contacts)
{
    return collide_solids(collider, shapes, SHAPE_CONVEX, demand, contacts);
}

static Status collide_box(Collider *collider, const Shape shapes[2], Demand demand, Contacts *contacts)
{
    return collide_solids(collider, shapes, SHAPE_BOX, demand, contacts);
}

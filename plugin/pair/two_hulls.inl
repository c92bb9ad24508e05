/* A query about two hulls, from end to end.
 *
 * Cheapest first:
 *   1. The bounding spheres are apart.
 *   2. The last separating axis still separates.
 *   3. The pair has barely moved, so the last answer is recycled.
 *   4. The search runs, from the last features if the pose is near theirs. */
#pragma once
#include "contact/manifold.inl"
#include "pair/poses.inl"
#include "pair/recycle.inl"
#include "query/search.inl"

NEVER_INLINE Status collide_anew(Collider *collider, Query *query, const Geom *b, PairMemory *memory, bool warm,
                                 int limit, Contacts *contacts)
{
    const Settings *settings = &collider->settings;
    complete_query(query, settings->techniques, &collider->counters, collider->hulls.scratch);
    if (!is_rigid(query)) return STATUS_BAD_POSE;
    Axis axis;
    find_axis(query, warm ? &memory->features : NULL, &axis);
    if (axis.depth >= 0) {
        /* Recycling ends before the motion reaches the depth, so points beyond that cannot come in. A pair that
         * moves fast needs no spare points at all. */
        double spare_gap = min(settings->recycle_distance * query->hull[1]->size, axis.depth + query->tolerance);
        bool may_recycle = settings->cache == CACHE_RECYCLE && (warm || memory->state == PAIR_NEW);
        build_manifold(query, &axis, may_recycle ? spare_gap : 0, limit, &memory->manifold);
    }
    remember_pose(memory, &query->into[0], axis.depth);
    v_store(memory->normal, axis.normal[0]);
    memory->features = axis.features;
    contacts->count = 0;
    if (axis.depth < 0) return STATUS_OK;

    Placement world = world_placement(b, query->hull[1]);
    place_points(&memory->manifold, &world, NULL, contacts);
    contacts->depths[0] = max(axis.depth, 0);
    return STATUS_OK;
}

/* Fails if no point is in contact, or if more are than we return. */
ALWAYS_INLINE bool recycle(const Settings *settings, const Query *query, const Geom *b, const PairMemory *memory,
                           const Motion *motion, Contacts *contacts)
{
    double still_overlapping = memory->depth + pair_tolerance(query->hull[0], query->hull[1]);
    if (!isless(motion->total, min(settings->recycle_distance * query->hull[1]->size, still_overlapping))) return false;
    NativeVec3 rows[3];
    v_transpose(motion->change, rows);
    Placement world = world_placement(b, query->hull[1]);
    place_points(&memory->manifold, &world,
                 &(Drift){v_combine_parts(rows, memory->normal[0], memory->normal[1], memory->normal[2]), motion->rise},
                 contacts);
    if (contacts->count > 1) put_deepest_first(contacts);
    return contacts->count > 0 && contacts->count <= MAX_CONTACTS;
}

ALWAYS_INLINE Status collide_pair(Collider *collider, Query *query, const Geom *b, PairMemory *memory, int limit,
                                  Contacts *contacts)
{
    bool warm = false;
    if (memory->state != PAIR_NEW) {
        Motion motion = motion_since(memory, &query->into[0], query->hull[1]);
        warm = isless(motion.total, WARM_DISTANCE * query->hull[1]->size);
        if (memory->state == PAIR_APART) {
            if (warm && (is_still_apart(memory, &motion) ||
                         axis_still_separates(memory, &query->into[0], query->hull[0], query->hull[1]))) {
                tally(&collider->counters, COUNT_AXIS_HITS, 1);
                return STATUS_OK;
            }
        } else if (collider->settings.cache == CACHE_RECYCLE &&
                   recycle(&collider->settings, query, b, memory, &motion, contacts)) {
            tally(&collider->counters, COUNT_RECYCLED, 1);
            return STATUS_OK;
        }
    }
    return collide_anew(collider, query, b, memory, warm, limit, contacts);
}

ALWAYS_INLINE Status find_hulls(HullStore *store, const Source *first, const Source *second, StoredHull *stored[2])
{
    Status status = store_find(store, *first, &stored[0]);
    if (status != STATUS_OK) return status;
    stored[1] = stored[0];
    bool same_array = first->data == second->data && first->count == second->count && first->kind == second->kind;
    return same_array ? STATUS_OK : store_find(store, *second, &stored[1]);
}

/* Wipes the record if a shape has changed. */
ALWAYS_INLINE PairMemory *memory_in(PairRecord *record, const Geom *a, const Geom *b, uint64_t shapes)
{
    if (record->shapes != shapes || record->geoms[0] != a->id) {
        record->geoms[0] = a->id;
        record->geoms[1] = b->id;
        record->shapes = shapes;
        record->memory.state = PAIR_NEW;
    }
    return &record->memory;
}

static Status collide(Collider *collider, const Geom geoms[2], int limit, Contacts *contacts)
{
    StoredHull *stored[2];
    contacts->count = 0;
    for (int i = 0; i < 2; i++) { /* so that these misses overlap those of the look-ups */
        prefetch(geoms[i].position);
        prefetch(geoms[i].rotation + 4);
        prefetch(geoms[i].rotation + 10);
    }
    bool caching = collider->settings.cache != CACHE_OFF;
    PairRecord *record = caching ? table_find(&collider->pairs, geoms[0].id, geoms[1].id) : NULL;
    Status status = find_hulls(&collider->hulls, &geoms[0].source, &geoms[1].source, stored);
    if (status != STATUS_OK) return status;

    /* A is the larger hull. Between equals the record decides, so that it serves either order of arguments. */
    double excess = stored[1]->hull->size - stored[0]->hull->size;
    int first = (excess > 0) | ((excess == 0) & (record && record->geoms[0] == geoms[1].id));
    const Geom *a = &geoms[first], *b = &geoms[1 - first];
    Query query;
    query.hull[0] = stored[first]->hull;
    query.hull[1] = stored[1 - first]->hull;
    relate(a, b, &query);

    double squared = v_dot(query.into[0].position, query.into[0].position),
           radii = query.hull[0]->radius + query.hull[1]->radius;
    if (!islessequal(squared, radii * radii)) {
        if (record) record->memory.state = PAIR_NEW; /* a pair that jumps back must not get a recycled answer */
        tally(&collider->counters, COUNT_SPHERES_APART, isfinite(squared) != 0);
        return isfinite(squared) ? STATUS_OK : STATUS_BAD_POSE;
    }

    PairMemory unkept, *memory = &unkept;
    unkept.state = PAIR_NEW;
    if (caching)
        memory = memory_in(record ? record : ods_table_insert(&collider->pairs, a->id, b->id), a, b,
                           stored[first]->fingerprint * 3 + stored[1 - first]->fingerprint);
    status = collide_pair(collider, &query, b, memory, limit, contacts);
    if (status != STATUS_OK || contacts->count == 0) return status;
    contacts->count = contacts->count < limit ? contacts->count : limit;
    return place_normal(a, memory->normal, 2 * first - 1, contacts);
}

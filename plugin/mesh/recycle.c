#include "recycle.h"

_Static_assert(offsetof(LocalContact, vertex) == CACHED_POINT_BYTES, "only a search needs a point's vertex");

static bool recycles(const MeshQuery *query)
{
    return query->collider->settings.cache == CACHE_RECYCLE && !query->settings.yes_or_no && query->margin == 0;
}

static uint64_t fingerprint_of_query(const MeshQuery *query, uint64_t pose)
{
    const Shape *convex = &query->shapes[0];
    Fingerprint sum = {{pose, 2 * (uint64_t)query->settings.limit + query->is_buried, (uint64_t)query->near.count}};
    if (convex->kind != SHAPE_CONVEX) add_word(&sum, fingerprint_of_sizes(convex, convex->kind));
    else
        for (size_t i = 0; i < convex->points.count; i++) add_vector(&sum, point_at(convex->points, i));
    for (const Triangle *triangle = query->near.at; triangle < query->near.at + query->near.count; triangle++) {
        for (int i = 0; i < 3; i++) add_vector(&sum, triangle->corners[i]);
        add_word(&sum, (uint32_t)triangle->index);
    }
    return finished(sum);
}

/* Only a pose that comes twice in a row is worth the fingerprint of all the rest. */
bool ods_recall_answer(const MeshQuery *query, Recall *recall, MeshAnswer *answer)
{
    *recall = (Recall){NULL, 0};
    if (recycles(query))
        recall->entry = contact_cache_find(&query->collider->pairs, query->shapes[0].id, query->shapes[1].id, true);
    if (!recall->entry) return false;

    CachedMeshPair *cached = &recall->entry->on_mesh;
    uint64_t pose = fingerprint_of_pose(query->pose.rotation.row, query->pose.position, 0);
    if (cached->pose == (uint32_t)pose) recall->fingerprint = fingerprint_of_query(query, pose);
    cached->pose = (uint32_t)pose;
    if (recall->fingerprint == 0 || recall->fingerprint != recall->entry->key.shapes) return false;
    answer->center = cached->center;
    answer->count = cached->count;
    for (int i = 0; i < cached->count; i++) memcpy(&answer->points[i], cached->points[i], CACHED_POINT_BYTES);
    return true;
}

/* A pair gets its entry when it first touches. */
void ods_remember_answer(const MeshQuery *query, const Recall *recall, const MeshAnswer *answer)
{
    if (!recall->entry && answer->count > 0 && recycles(query)) {
        CacheEntry *entry =
            ods_contact_cache_insert(&query->collider->pairs, query->shapes[0].id, query->shapes[1].id, true);
        entry->on_mesh.pose = (uint32_t)fingerprint_of_pose(query->pose.rotation.row, query->pose.position, 0);
    }
    if (!recall->entry || recall->fingerprint == 0 || answer->count > MAX_CACHED_POINTS) return;
    CachedMeshPair *cached = &recall->entry->on_mesh;
    recall->entry->key.shapes = recall->fingerprint;
    cached->center = answer->center;
    cached->count = answer->count;
    for (int i = 0; i < answer->count; i++) memcpy(cached->points[i], &answer->points[i], CACHED_POINT_BYTES);
}

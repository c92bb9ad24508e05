/* Gives a search the memory that it needs. */
#pragma once
#include "../collider/collider.h"

static inline bool is_lean(const Hull *hull) { return hull->edge_count > 0 && !hull->tables.polygons; }

/* A lean hull either gets its tables now, or the query gets a copy of its header that has a workspace. */
NEVER_INLINE bool unpack_lean_hulls(Collider *collider, const Hull **hulls, StoredHull *const *stored, int count,
                                    Hull *copies)
{
    size_t used = 0;
    size_t workspaces = 0;
    for (int i = 0; i < count; i++) {
        used += scratch_bytes_for(hulls[i]);
        if (!is_lean(hulls[i])) continue;
        const Hull *hull = hull_in(stored[i]);
        hulls[i] = is_lean(hull) ? ods_store_count_search(collider->hull_cache.store, stored[i], hull) : hull;
        collider->hull_cache.has_built |= hulls[i] != hull;
        workspaces += is_lean(hulls[i]) ? workspace_bytes_for(hulls[i]) : 0;
    }
    if (!reserve_scratch(collider, used + workspaces)) return false;
    for (int i = 0; i < count; i++) {
        if (!is_lean(hulls[i])) continue;
        open_workspace(hulls[i], collider->scratch + used, &copies[i]);
        used += workspace_bytes_for(hulls[i]);
        hulls[i] = &copies[i];
    }
    return true;
}

/* For one hull or two. Afterwards the collider's scratch has room for them all. Fails if memory is short. */
static inline bool reserve_for_hulls(Collider *collider, const Hull **hulls, StoredHull *const *stored, int count,
                                     Hull *copies)
{
    uint64_t needed = hulls[0]->scratch_needed + (count > 1 ? hulls[1]->scratch_needed : 0);
    return LIKELY(needed <= collider->scratch_bytes) || unpack_lean_hulls(collider, hulls, stored, count, copies);
}

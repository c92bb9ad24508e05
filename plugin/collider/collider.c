#include "collider.h"

#include "../hull/tables.h"

extern const Backend ods_backend_scalar, ods_backend_sse2, ods_backend_avx2, ods_backend_neon;

const Backend *ods_backend(int index)
{
    const Backend *usable[3];
    int count = 0;
#if defined(ON_X86_64)
    if (processor_has_avx2()) usable[count++] = &ods_backend_avx2;
    usable[count++] = &ods_backend_sse2;
#elif defined(ON_AARCH64)
    usable[count++] = &ods_backend_neon;
#endif
    usable[count++] = &ods_backend_scalar;
    return index < count ? usable[index] : NULL;
}

Settings ods_default_settings(void)
{
    return (Settings){
        .backend = ods_backend(0), .recycle_distance = DEFAULT_RECYCLE_DISTANCE, .memory_limit = SIZE_MAX};
}

bool ods_collider_open(Collider *collider, const Settings *settings, HullStore *store)
{
    size_t limit = settings->memory_limit;
    *collider = (Collider){.settings = *settings};
    HullCache *hull_cache = &collider->hull_cache;
    hull_cache->trusted = settings->trust_arrays;
    hull_cache->max_hint_bytes = sixteenths(limit, 1);
    hull_cache->max_hull_bytes = settings->takes_any_hull ? SIZE_MAX : sixteenths(limit, 3);
    hull_cache->counters = &collider->counters;
    return ods_hull_cache_open(hull_cache, store) &&
           ods_contact_cache_open(&collider->pairs, sixteenths(limit, 4), &collider->counters);
}

static void free_scratch(Collider *collider)
{
    free_aligned(collider->scratch);
    collider->scratch = NULL;
    collider->scratch_bytes = 0;
}

void ods_collider_close(Collider *collider)
{
    ods_hull_cache_tidy(&collider->hull_cache, collider->queries - collider->queries_at_tidy);
    ods_hull_cache_close(&collider->hull_cache);
    ods_contact_cache_close(&collider->pairs);
    for (int i = 0; i < 2; i++) ods_box_close(&collider->boxes[i]);
    free_scratch(collider);
}

bool ods_collider_grow_scratch(Collider *collider, size_t bytes)
{
    free_scratch(collider);
    collider->scratch = allocate_aligned(BLOCK_ALIGNMENT, bytes);
    collider->scratch_bytes = collider->scratch ? bytes : 0;
    collider->hull_cache.has_built = true;
    return collider->scratch != NULL;
}

void ods_collider_listen(Collider *collider, void (*listener)(void))
{
    collider->after_first_query = listener;
    collider->hull_cache.has_built = true; /* which leads to a tidy, at no cost to the other queries */
}

void ods_collider_tidy(Collider *collider)
{
    if (collider->after_first_query) collider->after_first_query();
    collider->after_first_query = NULL;
    ods_hull_cache_tidy(&collider->hull_cache, collider->queries - collider->queries_at_tidy);
    collider->queries_at_tidy = collider->queries;
    if (collider->queries % QUERIES_A_TIDY == 0) ods_contact_cache_age(&collider->pairs, QUERIES_A_TIDY);
    if (collider->queries % MIN_GRACE == 0 || collider->scratch_bytes > sixteenths(collider->settings.memory_limit, 1))
        free_scratch(collider); /* the hull that needed so much may be gone */
    counter_set(&collider->counters, COUNT_HULL_BYTES,
                hull_cache_bytes(&collider->hull_cache) + collider->scratch_bytes);
}

bool ods_unpack_lean_hulls(Collider *collider, const Hull **hulls, StoredHull *const *stored, int count, Hull *copies)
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

#include "cache.h"

enum { MIN_HINTS = 256, HINTS_AN_ARRAY = 4 };

static void add_hint(HullCache *cache, Hint hint)
{
    Hint *set = hint_set(cache, hint.address);
    if (set[0].address != hint.address) {
        cache->hint_count += set[1].address != hint.address;
        set[1] = set[0];
    }
    set[0] = hint;
}

/* If memory is short, the old table serves. */
static void resize_hints(HullCache *cache, size_t count, bool keep)
{
    Hint *old = cache->hints;
    size_t old_count = old ? cache->hint_mask + 2 : 0;
    Hint *hints =
        count != old_count && count * sizeof *hints <= cache->max_hint_bytes ? calloc(count, sizeof *hints) : NULL;
    cache->hint_count = 0;
    if (!hints) {
        if (old && !keep) memset(old, 0, old_count * sizeof *old);
        return;
    }
    cache->hints = hints;
    cache->hint_mask = count - 2;
    for (size_t i = 0; keep && i < old_count; i++)
        if (old[i].stored) add_hint(cache, old[i]);
    free(old);
}

static size_t hints_for(size_t arrays)
{
    size_t count = MIN_HINTS;
    while (count < HINTS_AN_ARRAY * arrays) count *= 2;
    return count;
}

bool ods_hull_cache_open(HullCache *cache, HullStore *store)
{
    cache->store = store;
    cache->epoch = atomic_load(&store->epoch);
    cache->now = atomic_load_explicit(&store->clock, memory_order_relaxed);
    ods_store_add_reader(store, &cache->reader);
    resize_hints(cache, MIN_HINTS, false);
    return cache->hints != NULL;
}

void ods_hull_cache_close(HullCache *cache)
{
    ods_store_remove_reader(cache->store, &cache->reader);
    free(cache->hints);
}

/* Some hint may lead to a hull that has been freed, so all of them go. The table shrinks if it was mostly empty. */
void ods_hull_cache_catch_up(HullCache *cache)
{
    cache->epoch = atomic_load(&cache->store->epoch);
    atomic_store(&cache->reader.epoch, cache->epoch);
    cache->now = atomic_load_explicit(&cache->store->clock, memory_order_relaxed);
    size_t count = hints_for(cache->hint_count);
    size_t affordable = hints_for(atomic_load_explicit(&cache->store->bytes, memory_order_relaxed) / 256);
    count = count < affordable ? count : affordable;
    resize_hints(cache, count < cache->hint_mask ? count : cache->hint_mask + 2, false);
}

void ods_hull_cache_tidy(HullCache *cache, uint64_t queries)
{
    tally(cache->counters, COUNT_HULLS_EVICTED, ods_store_tidy(cache->store, queries));
    cache->now = atomic_load_explicit(&cache->store->clock, memory_order_relaxed);
    cache->has_built = false;
}

static void keep_at_hand(HullCache *cache, const void *address, StoredHull *stored)
{
    size_t count = cache->hint_mask + 2;
    if (HINTS_AN_ARRAY * cache->hint_count > count && count < MAX_HINTS) resize_hints(cache, 2 * count, true);
    add_hint(cache, (Hint){address, stored});
    note_use(&stored->usage, cache->now);
}

StoredHull *ods_hull_cache_look_up(HullCache *cache, Points points)
{
    StoredHull *stored = is_empty(points) ? NULL : ods_store_look_up(cache->store, points);
    if (!stored || !hull_in(stored)) return NULL;
    keep_at_hand(cache, points.data, stored);
    return stored;
}

Status ods_hull_cache_fetch(HullCache *cache, const Shape *convex, StoredHull **stored)
{
    Points points = convex->points;
    if (is_empty(points)) return STATUS_EMPTY;
    if (points.count > HULL_MAX_POINTS) return STATUS_TOO_MANY_POINTS;
    bool built = false;
    Status status = ods_store_fetch(cache->store, points, convex->id, cache->max_hull_bytes, stored, &built);
    tally(cache->counters, COUNT_HULLS_BUILT, built);
    cache->has_built |= built;
    cache->built_last = built;
    if (status != STATUS_OK) return status;
    if (hull_in(*stored)) keep_at_hand(cache, points.data, *stored);
    else note_use(&(*stored)->usage, cache->now);
    return hull_in(*stored) ? STATUS_OK : STATUS_OVER_LIMIT;
}

bool ods_hull_cache_add_scans(HullCache *cache, Points points, int scans)
{
    ScanCount *done = &cache->scan_counts[hash_of_address(points.data) >> (64 - SCAN_COUNT_BITS)];
    done->scans = (done->address == points.data ? done->scans : 0) + (uint64_t)scans;
    done->address = points.data;
    if (done->scans < SCANS_TO_EARN_HULL) return false;
    done->scans = 0;
    return true;
}

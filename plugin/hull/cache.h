/* The hull cache: one thread's quick access to the shared store.
 *
 * It remembers which hull it found for the array at each address. ODE reports neither edits nor deaths, so that is only
 * a hint, and every look-up compares all of the contents. */
#pragma once
#include "../base/counters.h"
#include "store.h"

enum { SCAN_COUNT_BITS = 7 };

typedef struct {
    const void *address;
    StoredHull *stored;
} Hint;

/* The work that has been done on an array's own points, for lack of its hull. */
typedef struct {
    const void *address;
    uint64_t scans;
} ScanCount;

typedef struct {
    HullStore *store;
    Reader reader;
    uint64_t epoch; /* in which the hints were found */
    uint64_t now;   /* the store's clock, a moment ago */
    Hint *hints;    /* in sets of two */
    size_t hint_mask;
    bool trusted;    /* the program has promised that an array's contents never change */
    bool has_built;  /* since the store was last tidied */
    bool built_last; /* the last hull that it fetched was new, so the next probably is too */
    size_t hint_count;
    size_t max_hint_bytes;
    size_t max_hull_bytes;
    Counters *counters;
    ScanCount scan_counts[1 << SCAN_COUNT_BITS];
} HullCache;

/* The fields from `trusted` on are the caller's to set. Close it even if this fails. */
bool ods_hull_cache_open(HullCache *cache, HullStore *store);
void ods_hull_cache_close(HullCache *cache);

/* Outside a query: passes the time on to the store, and lets it evict. */
void ods_hull_cache_tidy(HullCache *cache, uint64_t queries);

/* Adds to the work done without a hull. Returns whether it now outweighs building one. */
bool ods_hull_cache_add_scans(HullCache *cache, Points points, int scans);

/* The hull of some points if any thread has built it, or else null. */
StoredHull *ods_hull_cache_look_up(HullCache *cache, Points points);

/* The slow halves of begin_reading_hulls and find_hull. */
void ods_hull_cache_catch_up(HullCache *cache);
Status ods_hull_cache_fetch(HullCache *cache, const Shape *convex, StoredHull **stored);

static inline size_t hull_cache_bytes(const HullCache *cache) { return (cache->hint_mask + 2) * sizeof(Hint); }

/* Hulls may be found and read only between these two. The first writes and then reads, and an eviction does the same
 * the other way round. Both are sequentially consistent, so at least one of them sees what the other wrote. That takes
 * a locked instruction, which a process with one thread is spared. */
ALWAYS_INLINE void begin_reading_hulls(HullCache *cache)
{
    if (IS_ONLY_THREAD()) atomic_store_explicit(&cache->reader.epoch, cache->epoch, memory_order_relaxed);
    else atomic_store(&cache->reader.epoch, cache->epoch);
    if (!LIKELY(atomic_load(&cache->store->epoch) == cache->epoch)) ods_hull_cache_catch_up(cache);
}

static inline void end_reading_hulls(HullCache *cache)
{
    atomic_store_explicit(&cache->reader.epoch, 0, memory_order_release);
}

static inline Hint *hint_set(const HullCache *cache, const void *address)
{
    return &cache->hints[(size_t)(hash_of_address(address) >> 32) & cache->hint_mask];
}

/* For an array of our own that is freed: the program's promise about addresses does not cover those. */
static inline void forget_array(HullCache *cache, const void *address)
{
    Hint *set = hint_set(cache, address);
    for (int i = 0; i < 2; i++)
        if (set[i].address == address) set[i].stored = NULL;
}

/* The hull of some points if it is at hand, or else null. */
ALWAYS_INLINE StoredHull *hinted_hull(HullCache *cache, Points points)
{
    const Hint *hint = hint_set(cache, points.data);
    hint += hint->address != points.data;
    StoredHull *stored = hint->stored;
    if (hint->address != points.data || !stored || !holds_points(stored, points, cache->trusted)) return NULL;
    note_use(&stored->usage, cache->now);
    return stored;
}

ALWAYS_INLINE Status find_hull(HullCache *cache, const Shape *convex, StoredHull **stored)
{
    *stored = hinted_hull(cache, convex->points);
    return LIKELY(*stored) ? STATUS_OK : ods_hull_cache_fetch(cache, convex, stored);
}

static inline const Hull *hull_in(StoredHull *stored)
{
    return atomic_load_explicit(&stored->hull, memory_order_acquire);
}

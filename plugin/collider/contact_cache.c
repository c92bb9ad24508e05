#include "contact_cache.h"

#include "../base/tuning.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_PAIR_CAPACITY = 64,
    /* Up to here the table grows without asking whether the pairs are alive. */
    FREE_CAPACITY = 1 << 14,
    MAX_CAPACITY = 1 << 28,
    /* One entry in so many outstays its eviction by that factor. If those are used again, evicted pairs are coming
     * back. A table of hashes would be smaller, but its collisions would depend on addresses. */
    SAMPLING = 509
};

static size_t bytes_for(uint32_t capacity) { return capacity * (sizeof(CacheEntry) + 2 * sizeof(PairSlot)); }

static PairKey *key_at(const ContactCache *cache, uint32_t index) { return &cache->entries[index].key; }

static void add_slot(ContactCache *cache, uint32_t index)
{
    const PairKey *entry = key_at(cache, index);
    uint32_t tag = (uint32_t)(pair_hash(entry->geoms[0], entry->geoms[1]) >> 32);
    uint32_t mask = 2 * cache->capacity - 1;
    uint32_t i = tag & mask;
    while (cache->slots[i].number) i = (i + 1) & mask;
    cache->slots[i] = (PairSlot){tag, index + 1};
}

/* Leaves the slots to be filled again. */
static bool resize(ContactCache *cache, uint32_t capacity)
{
    if (capacity > MAX_CAPACITY || bytes_for(capacity) > cache->limit) return false;
    PairSlot *slots = calloc(2 * (size_t)capacity, sizeof *slots);
    CacheEntry *entries = slots ? realloc(cache->entries, capacity * sizeof *entries) : NULL;
    if (!entries) {
        free(slots);
        return false;
    }
    cache->entries = entries;
    free(cache->slots);
    cache->slots = slots;
    tally(cache->counters, COUNT_PAIR_BYTES, (uint64_t)bytes_for(capacity) - bytes_for(cache->capacity));
    cache->capacity = capacity;
    return true;
}

static bool is_recent(const ContactCache *cache, const PairKey *entry)
{
    return cache->created - entry->last_use < cache->capacity / 4;
}

static bool should_grow(const ContactCache *cache)
{
    if (cache->capacity < FREE_CAPACITY) return true;
    if (cache->returns * SAMPLING > cache->uses / 8) return true; /* an eighth of all calls lost their entry */
    uint32_t recent = 0;
    for (uint32_t i = 0; i < cache->count; i++) recent += is_recent(cache, key_at(cache, i));
    return recent > cache->capacity / 2;
}

/* Frees at least a quarter of the table. */
static void evict_pairs(ContactCache *cache)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cache->count && kept < cache->capacity / 4 * 3; i++) {
        PairKey *entry = key_at(cache, i);
        entry->overdue = !is_recent(cache, entry);
        bool outstays = entry->sampled && (cache->created - entry->last_use) / SAMPLING < cache->capacity / 4;
        if (!entry->overdue || outstays) cache->entries[kept++] = cache->entries[i];
    }
    tally(cache->counters, COUNT_PAIRS_EVICTED, cache->count - kept);
    cache->count = kept;
    memset(cache->slots, 0, 2 * (size_t)cache->capacity * sizeof *cache->slots);
}

static void make_room(ContactCache *cache)
{
    if (!should_grow(cache) || !resize(cache, 2 * cache->capacity)) evict_pairs(cache);
    for (uint32_t i = 0; i < cache->count; i++) add_slot(cache, i);
    cache->uses = cache->returns = 0;
}

static void drop_idle_entries(ContactCache *cache, uint32_t in_use)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cache->count; i++)
        if (!key_at(cache, i)->idle) cache->entries[kept++] = cache->entries[i];
    tally(cache->counters, COUNT_PAIRS_EVICTED, cache->count - kept);
    cache->count = kept;
    cache->latest = 0;
    uint32_t capacity = FIRST_PAIR_CAPACITY;
    while (capacity < 2 * in_use) capacity *= 2;
    if (!resize(cache, capacity)) memset(cache->slots, 0, 2 * (size_t)cache->capacity * sizeof *cache->slots);
    for (uint32_t i = 0; i < cache->count; i++) add_slot(cache, i);
}

void ods_contact_cache_age(ContactCache *cache, uint64_t queries)
{
    cache->age += queries;
    if (cache->age < MIN_GRACE + (uint64_t)QUERIES_A_PAIR * cache->capacity) return;
    cache->age = 0;
    uint32_t in_use = 0;
    for (uint32_t i = 0; i < cache->count; i++) in_use += !key_at(cache, i)->idle;
    if (cache->capacity > SMALL_CONTACT_CACHE && in_use < cache->capacity / 8) drop_idle_entries(cache, in_use);
    for (uint32_t i = 0; i < cache->count; i++) key_at(cache, i)->idle = true;
}

CacheEntry *ods_contact_cache_insert(ContactCache *cache, const void *a, const void *b)
{
    if (cache->count == cache->capacity) make_room(cache);
    CacheEntry *entry = &cache->entries[cache->count];
    cache->created++;
    *entry =
        (CacheEntry){.key = {.geoms = {a, b}, .last_use = cache->created, .sampled = cache->created % SAMPLING == 0}};
    add_slot(cache, cache->count++);
    tally(cache->counters, COUNT_PAIRS_CREATED, 1);
    return entry;
}

bool ods_contact_cache_open(ContactCache *cache, size_t limit, Counters *counters)
{
    *cache = (ContactCache){.limit = limit, .counters = counters};
    if (!resize(cache, FIRST_PAIR_CAPACITY)) return false;
    memset(cache->entries, 0, sizeof *cache->entries); /* the latest, until there is one */
    return true;
}

void ods_contact_cache_close(ContactCache *cache)
{
    free(cache->slots);
    free(cache->entries);
}

/* The contact cache: for each pair of geoms that one thread has met, an entry with its last search.
 *
 * It only saves time, and no answer depends on it. Entries lie in order of creation, and a full cache drops those that
 * have been idle longest. */
#pragma once
#include "../base/counters.h"
#include "../geometry/manifold.h"
#include "../hull/hull.h"
#include "features.h"

typedef enum {
    PAIR_NEW,
    PAIR_HAS_AXIS, /* that separated the geoms' own points; only the normal is set */
    PAIR_APART,
    PAIR_TOUCHING
} PairState;

/* The features of a facet, as their hulls have them. A query that reads these need not read the hulls. */
typedef union {
    struct {
        Vec3 vertex;
        Face face;
    };
    struct {
        Vec3 ends[2][2];
        double inverse_lengths[2];
    };
} FacetCopy;

/* The last search. B's pose and the normal are in A's frame. */
typedef struct {
    uint8_t state;
    bool a_is_second; /* of the entry's geoms */
    uint8_t back_off; /* calls until the features are tried again */
    bool did_touch;   /* unlike the state, this outlasts a swap of A and B */
    Features features;
    /* Vectors are moved with a fourth element, which here is the start of what follows. */
    float pose[4][3];        /* the basis, and then the position */
    Certificate certificate; /* its margin is 0 if there is none */
    union {
        struct { /* a recycled answer renews these */
            double normal[3];
            double depth;
            uint64_t call; /* a fingerprint of the pose and the limit that they answer, or 0 */
            LocalManifold manifold;
        };
        FacetCopy facet; /* in their place, if the certificate has a single-point depth */
    };
} CachedPair;

enum { MAX_SUCCESSOR = (1 << 28) - 1 };

typedef struct {
    const void *geoms[2];    /* as in the call that made the entry */
    uint64_t shapes;         /* a fingerprint of the shapes that the entry is about */
    uint32_t last_use;       /* in entries created */
    uint32_t successor : 28; /* the entry that was wanted next, last time; only a hint */
    uint32_t sampled : 1;
    uint32_t overdue : 1;
    uint32_t idle : 1; /* not used since the cache was last aged */
} PairKey;

typedef struct {
    PairKey key;
    /* For two convex geoms, a short cut to their hulls: A's and B's as last found, in this epoch of the store. It is 0
     * if there are none. Like any hint, they are compared with the geoms' points. */
    uint64_t epoch;
    struct StoredHull *hulls[2];
    CachedPair cached;
} CacheEntry;

_Static_assert(sizeof(CacheEntry) <= sizeof(char[4][CACHE_LINE]), "each call fetches a whole record");

typedef struct {
    uint32_t tag;    /* more bits of the hash, which spare most looks at a wrong entry */
    uint32_t number; /* of the entry, from 1; 0 marks a free slot */
} PairSlot;

typedef struct {
    PairSlot *slots; /* twice the capacity */
    CacheEntry *entries;
    uint32_t capacity, count, created, latest;
    uint64_t uses, returns; /* since the last sweep */
    uint64_t age;           /* in queries, since it was last aged */
    size_t limit;
    Counters *counters;
} ContactCache;

bool ods_contact_cache_open(ContactCache *cache, size_t limit, Counters *counters);
void ods_contact_cache_close(ContactCache *cache);

/* For a pair that has no entry. The new one is zero behind its key. Other entries may move. */
CacheEntry *ods_contact_cache_insert(ContactCache *cache, const void *a, const void *b);

/* Lets some queries pass. A table that they have long made little use of shrinks. */
void ods_contact_cache_age(ContactCache *cache, uint64_t queries);

/* The same in either order. */
ALWAYS_INLINE uint64_t pair_hash(const void *a, const void *b)
{
    uint64_t x = hash_of_address(a);
    uint64_t y = hash_of_address(b);
    return ((x ^ x >> 32) + (y ^ y >> 32)) * UINT64_C(0xD6E8FEB86659FD93);
}

ALWAYS_INLINE bool is_entry_of(const PairKey *entry, const void *a, const void *b)
{
    const void *first = entry->geoms[0];
    const void *second = entry->geoms[1];
    return (((uintptr_t)first ^ (uintptr_t)second) == ((uintptr_t)a ^ (uintptr_t)b)) & ((first == a) | (first == b));
}

/* The entry's index, or the count if there is none. */
ALWAYS_INLINE uint32_t look_up(const ContactCache *cache, const void *a, const void *b)
{
    uint32_t tag = (uint32_t)(pair_hash(a, b) >> 32);
    uint32_t mask = 2 * cache->capacity - 1;
    for (uint32_t i = tag & mask; cache->slots[i].number; i = (i + 1) & mask)
        if (cache->slots[i].tag == tag && is_entry_of(&cache->entries[cache->slots[i].number - 1].key, a, b))
            return cache->slots[i].number - 1;
    return cache->count;
}

/* The entry of two geoms in either order, or null.
 *
 * Between two steps the solver empties the processor's caches, but the pairs come in nearly the same order again.
 * So each call fetches the entry that the next will probably want, and the next tries that one first. */
ALWAYS_INLINE CacheEntry *contact_cache_find(ContactCache *cache, const void *a, const void *b)
{
    PairKey *latest = &cache->entries[cache->latest].key;
    uint32_t index = latest->successor;
    cache->uses++;
    if (index >= cache->count || !is_entry_of(&cache->entries[index].key, a, b)) {
        index = look_up(cache, a, b);
        if (index == cache->count) return NULL;
        latest->successor = index & MAX_SUCCESSOR;
    }
    CacheEntry *entry = &cache->entries[cache->latest = index];
    for (size_t byte = 0; byte < sizeof *entry; byte += CACHE_LINE)
        prefetch_to_write((const char *)&cache->entries[entry->key.successor] + byte);
    if (!LIKELY(!entry->key.overdue && !entry->key.idle)) {
        cache->returns += entry->key.overdue;
        entry->key.overdue = entry->key.idle = false;
    }
    entry->key.last_use = cache->created;
    return entry;
}

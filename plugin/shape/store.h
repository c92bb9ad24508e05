/* One thread's prepared hulls, found by the contents of a geom's array.
 *
 * ODE reports neither edits nor deaths, so an address is only a hint, and every look-up compares all of
 * the contents. Old hulls are evicted; the store grows when evicted ones come back. */
#ifndef ODESAT_SHAPE_STORE_H
#define ODESAT_SHAPE_STORE_H

#include "base/counters.h"
#include "shape/hull.h"

#include <string.h>

typedef enum { SOURCE_DOUBLES, SOURCE_FLOATS, SOURCE_BOX_DOUBLES, SOURCE_BOX_FLOATS } SourceKind;

/* A geom's points, or a box's three side lengths as one point. */
typedef struct {
    const void *data;
    uint32_t count;
    SourceKind kind;
} Source;

typedef struct StoredHull {
    Hull *hull;           /* null if `status` says why there is none */
    uint64_t fingerprint; /* of the contents, so it is the same after an eviction */
    uint64_t last_use;
    uint32_t count;
    SourceKind kind;
    Status status;
    struct StoredHull *next; /* in its bucket */
    _Alignas(BLOCK_ALIGNMENT) unsigned char contents[];
} StoredHull;

typedef struct {
    const void *address;
    StoredHull *stored;
} Hint;

typedef struct {
    Hint *hints; /* in sets of two */
    size_t hint_mask;
    uint64_t clock;
    char *scratch; /* enough for a query about any two stored hulls */
    size_t scratch_bytes;

    StoredHull **buckets;
    size_t bucket_count, count;
    uint32_t *ghosts; /* fingerprints of evicted hulls */
    size_t ghost_count;
    size_t hull_bytes, budget, limit;
    bool trusted; /* the program has promised that an array's contents never change */
    Counters *counters;
} HullStore;

/* `limit` bounds all that the store holds. */
bool ods_store_open(HullStore *store, size_t limit, bool trusted, Counters *counters);
void ods_store_close(HullStore *store);

/* The slow half of store_find. */
Status ods_store_fetch(HullStore *store, Source source, StoredHull **stored);

ALWAYS_INLINE size_t source_bytes(Source source)
{
    return (size_t)source.count * 3 * (source.kind & SOURCE_FLOATS ? sizeof(float) : sizeof(double));
}

ALWAYS_INLINE Hint *hint_set(const HullStore *store, const void *address)
{
    return &store->hints[(size_t)((uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15) >> 32) & store->hint_mask];
}

ALWAYS_INLINE bool holds(const StoredHull *stored, Source source, bool trusted)
{
    return stored->count == source.count && stored->kind == source.kind &&
           (trusted || memcmp(stored->contents, source.data, source_bytes(source)) == 0);
}

/* The hull stays valid through the next look-up, so two can be held at once. */
ALWAYS_INLINE Status store_find(HullStore *store, Source source, StoredHull **stored)
{
    const Hint *hint = hint_set(store, source.data);
    hint += hint->address != source.data;
    bool trusted = store->trusted && source.kind < SOURCE_BOX_DOUBLES;
    if (!source.data || hint->address != source.data || !hint->stored || !holds(hint->stored, source, trusted))
        return ods_store_fetch(store, source, stored);
    hint->stored->last_use = ++store->clock;
    *stored = hint->stored;
    return STATUS_OK;
}

#endif

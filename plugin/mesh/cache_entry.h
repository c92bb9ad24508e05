/* What is remembered of a hull on terrain. A pair gets a record when it first touches. */
#ifndef ODESAT_MESH_CACHE_ENTRY_H
#define ODESAT_MESH_CACHE_ENTRY_H

#include "../collider/contact_cache.h"
#include "source.h"

enum { MAX_RECYCLED_CONTACTS = 8 };

typedef struct {
    PairKey key;
    uint64_t pose; /* a fingerprint of the geom's in the terrain's frame, at the last call */
    /* The last answer, if it is kept, and a fingerprint of all else that it depends on. */
    bool has_answer;
    int32_t count;
    uint64_t fingerprint;
    MeshPoint contacts[MAX_RECYCLED_CONTACTS];
} MeshCacheEntry;

#endif

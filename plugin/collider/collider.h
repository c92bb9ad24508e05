/* All that one thread needs to collide shapes. It knows nothing of ODE and has no global state. */
#pragma once
#include "../hull/box.h"
#include "../hull/cache.h"
#include "backend.h"
#include "contact_cache.h"

typedef enum { CACHE_RECYCLE, CACHE_FEATURES, CACHE_OFF } CacheMode;

typedef struct {
    const Backend *backend;
    CacheMode cache;
    double recycle_distance;
    size_t memory_limit; /* in bytes: SIZE_MAX, or at least MIN_MEMORY_LIMIT */
    bool trust_arrays;
    bool takes_any_hull; /* there is no other collider to leave an oversized one to */
} Settings;

enum { MIN_MEMORY_LIMIT = 1 << 20 };

struct Collider {
    Settings settings;
    uint64_t queries;
    char *scratch;
    size_t scratch_bytes;
    ContactCache pairs;
    BoxView boxes[2]; /* for the first shape of a pair, and the second */
    Counters counters;
    HullCache hull_cache;
    uint64_t queries_at_tidy;
    void (*after_first_query)(void); /* or null */
    bool met_bad_triangle;           /* for the caller to report, and to clear */
};

Settings ods_default_settings(void);

/* A memory limit is divided into sixteenths. The store gets ten, of which one hull may take three. Each thread gets
 * four for its pairs, and one each for hints, for scratch and for convex trimeshes. */
static inline size_t sixteenths(size_t limit, size_t count) { return limit == SIZE_MAX ? limit : limit / 16 * count; }
static inline size_t store_limit(size_t memory_limit) { return sixteenths(memory_limit, 10); }

/* The collider must not move while it is open. Close it even if opening fails. */
bool ods_collider_open(Collider *collider, const Settings *settings, HullStore *store);
void ods_collider_close(Collider *collider);

/* Has a function called once, at the end of the next query. */
void ods_collider_listen(Collider *collider, void (*listener)(void));

/* The slow halves of reserve_scratch and end_query. */
bool ods_collider_grow_scratch(Collider *collider, size_t bytes);
void ods_collider_tidy(Collider *collider);

static inline bool reserve_scratch(Collider *collider, size_t bytes)
{
    return LIKELY(bytes <= collider->scratch_bytes) || ods_collider_grow_scratch(collider, bytes);
}

/* A lean hull either gets its tables now, or the query gets a copy of its header that has a workspace. */
bool ods_unpack_lean_hulls(Collider *collider, const Hull **hulls, StoredHull *const *stored, int count, Hull *copies);

/* For one hull or two. Afterwards the collider's scratch has room for them all. Fails if memory is short. */
static inline bool reserve_for_hulls(Collider *collider, const Hull **hulls, StoredHull *const *stored, int count,
                                     Hull *copies)
{
    uint64_t needed = hulls[0]->scratch_needed + (count > 1 ? hulls[1]->scratch_needed : 0);
    return LIKELY(needed <= collider->scratch_bytes) || ods_unpack_lean_hulls(collider, hulls, stored, count, copies);
}

/* For a convex geom or a box, ready to be searched. A lean hull's header is copied. */
static inline Status find_hull_of(Collider *collider, const Shape *shape, Hull *copy, const Hull **hull)
{
    if (shape->kind == SHAPE_BOX) {
        BoxView *box = &collider->boxes[0];
        Status status = LIKELY(box->hull) ? STATUS_OK : ods_box_open(box);
        if (status != STATUS_OK) return status;
        box_set_bounds(box, half_lengths_of(shape));
        box_set_features(box);
        *hull = box->hull;
        return STATUS_OK;
    }
    StoredHull *stored;
    begin_reading_hulls(&collider->hull_cache);
    Status status = find_hull(&collider->hull_cache, shape, &stored);
    if (status != STATUS_OK) return status;
    *hull = hull_in(stored);
    return reserve_for_hulls(collider, hull, &stored, 1, copy) ? STATUS_OK : STATUS_NO_MEMORY;
}

static inline Status count_answer(Collider *collider, Counter stage)
{
    tally(&collider->counters, stage, 1);
    return STATUS_OK;
}

static inline void end_query(Collider *collider)
{
    end_reading_hulls(&collider->hull_cache);
    if ((++collider->queries % QUERIES_A_TIDY == 0) | collider->hull_cache.has_built) ods_collider_tidy(collider);
}

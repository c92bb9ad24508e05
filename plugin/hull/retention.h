/* How long an unused hull is kept. ODE never says that a geom has died, nor when a step ends.
 *
 * Time is counted in ticks: one for each query, and one for each BYTES_A_TICK that are built in place of another hull.
 * A hull is overdue when it has been idle for a few times its own longest rest, plus a period of grace.
 *
 * In the first step of a huge scene no hull has been used again yet, just as in a stream of debris. What tells the two
 * apart is that debris leaves its addresses to the next piece. So the grace is short while new hulls keep turning up
 * where others were, and otherwise long enough for one step over everything in the store. */
#pragma once
#include "../base/platform.h"
#include "../base/tuning.h"

#include <stdatomic.h>

typedef struct {
    _Atomic uint64_t last_use; /* to within USE_GRAIN */
    _Atomic uint64_t longest_rest;
} Usage;

/* What was last built for an array or a geom at some address. It may forget or confuse a few. */
typedef struct {
    struct Sighting *sightings; /* null while the store is small */
    uint64_t builds;            /* since the last sweep */
    uint64_t replacements;      /* those of them at an address that had another hull */
} History;

void ods_note_rest(Usage *usage, uint64_t now);

/* Other threads read the same cache line, so it is written only once in a long while. */
static inline void note_use(Usage *usage, uint64_t now)
{
    if ((int64_t)(now - atomic_load_explicit(&usage->last_use, memory_order_relaxed)) > USE_GRAIN)
        ods_note_rest(usage, now);
}

/* Starts or stops keeping a history, as fits a store of this size. */
void ods_history_follow(History *history, size_t store_bytes);

typedef struct {
    uint64_t rest;    /* since this same hull was last built for the array, or 0. If it was, it was evicted too soon. */
    bool may_replace; /* a hull that has died */
} Build;

Build ods_history_note_build(History *history, const void *array, const void *geom, uint64_t fingerprint, uint64_t now);

/* For a sweep of a store with so many hulls. Starts the counts anew. */
uint64_t ods_history_take_grace(History *history, size_t count);

uint64_t ods_idle_time(const Usage *usage, uint64_t now);
bool ods_is_overdue(const Usage *usage, uint64_t now, uint64_t grace);

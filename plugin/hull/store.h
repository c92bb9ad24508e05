/* The prepared hulls of all threads, found by the contents of a geom's array.
 *
 * Hulls never change, so threads share them. Looking one up takes no lock; adding and evicting do. An evicted hull is
 * freed once no query can still be reading it, by epoch-based reclamation (K. Fraser, 2004): each eviction starts a new
 * epoch, and each query says in which epoch it began. No answer depends on what the store happens to hold. */
#pragma once
#include "../simd/bytes.h"
#include "hull.h"
#include "retention.h"

/* The start of anything that a query may still be reading after it has left the store. */
typedef struct Retired {
    struct Retired *next;
    uint64_t epoch; /* the first in which no query can find it */
} Retired;

typedef struct StoredHull {
    Retired link;               /* in the list of all hulls, and then in that of retired ones */
    _Atomic(const Hull *) hull; /* with tables if it has them; null if it was too large for the limit */
    Points points;              /* a copy */
    uint64_t fingerprint;       /* of the points, so it is the same after an eviction */
    Usage usage;
    _Atomic uint32_t searches; /* while it is lean; it stops counting once they would earn tables */
    /* The rest is under the lock. */
    Hull *lean;
    size_t bytes;
    uint32_t owners; /* hulls of the program's that hold it in the store */
    bool is_disowned;
    bool is_retired;
} StoredHull;

/* A hash table with linear probing. */
typedef struct {
    Retired link;
    size_t mask;
    _Atomic(StoredHull *) slots[];
} HullIndex;

/* One thread's notice to the store. */
typedef struct Reader {
    _Atomic uint64_t epoch; /* in which the present query began; 0 between queries */
    struct Reader *next;
} Reader;

typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): it keeps writers off the readers' line */
    /* Every query reads these, so they have a cache line of their own. */
    _Alignas(CACHE_LINE) _Atomic uint64_t epoch;
    _Atomic(HullIndex *) index;

    _Alignas(CACHE_LINE) _Atomic uint64_t clock; /* see retention.h */
    _Atomic uint64_t next_sweep;
    _Atomic size_t bytes;       /* but for the hulls that the program owns */
    _Atomic size_t table_bytes; /* of all hulls */
    _Atomic size_t limit;

    Mutex lock; /* for the rest, and for writing the above */
    Retired *hulls;
    size_t count;
    size_t disowned_count;
    bool is_shrinking; /* the last sweep evicted, so the next is worth making however small the store is */
    Retired *retired_hulls;
    Retired *retired_indexes;
    Reader *readers;
    History history;
} HullStore;

#define EMPTY_STORE \
    { \
        .epoch = 1, .limit = SIZE_MAX, .lock = UNLOCKED_MUTEX \
    }

void ods_store_add_reader(HullStore *store, Reader *reader);
void ods_store_remove_reader(HullStore *store, Reader *reader);

/* ---- inside a query. What these return is valid until it ends. ---- */

/* Null if it has not been built. */
StoredHull *ods_store_look_up(HullStore *store, Points points);

/* Finds the points' hull, or builds it. `geom` is who asks. A hull of more than `max_bytes` is left null. */
Status ods_store_fetch(HullStore *store, Points points, const void *geom, size_t max_bytes, StoredHull **stored,
                       bool *built);

/* Notes a search of a lean hull. Returns the hull with tables if it has now earned them, and else the lean one. */
const Hull *ods_store_count_search(HullStore *store, StoredHull *stored, const Hull *lean);

/* ---- outside a query. Those that return a number return how many hulls they evicted. ---- */

/* Lets the clock run, and evicts what is overdue or over the limit. */
size_t ods_store_tidy(HullStore *store, uint64_t queries);

/* Evicts every hull that the program does not own. */
size_t ods_store_purge(HullStore *store);

/* Builds a hull that stays until it is disowned, whatever else happens to the store. */
Status ods_store_own(HullStore *store, Points points, StoredHull **stored);
void ods_store_disown(HullStore *store, StoredHull *stored);

/* `trusted` stands for the program's promise that the contents are the same. */
ALWAYS_INLINE bool holds_points(const StoredHull *stored, Points points, bool trusted)
{
    /* In one expression these become one load, which has to wait for the two stores that set them. */
    if (stored->points.count != points.count) return false;
    if (stored->points.single != points.single) return false;
    return trusted || are_equal_bytes(stored->points.data, points.data, bytes_of_points(points));
}

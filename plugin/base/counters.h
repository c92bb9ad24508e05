/* What one thread has done. Only that thread writes; any thread may read. */
#pragma once
#include "kinds.h"

#include <stdatomic.h>
#include <stdint.h>

/* The names are public: see docs/api.md. */
#define EACH_COUNTER(X) \
    X(CONTACTS, "contacts") \
    X(SPHERES_APART, "spheres_apart") \
    X(RECYCLED, "recycled") \
    X(AXIS_HITS, "axis_hits") \
    X(FEATURE_HITS, "feature_hits") \
    X(CLIMBS, "climbs") \
    X(SEARCHES, "searches") \
    X(WALKS, "walks") \
    X(RESCUES, "rescues") \
    X(FACES, "faces") \
    X(FACES_TESTED, "faces_tested") \
    X(EDGE_PAIRS, "edge_pairs") \
    X(EDGE_PAIRS_TESTED, "edge_pairs_tested") \
    X(HULLS_BUILT, "hulls_built") \
    X(HULLS_EVICTED, "hulls_evicted") \
    X(PAIRS_CREATED, "pairs_created") \
    X(PAIRS_EVICTED, "pairs_evicted") \
    X(REFUSED, "refused") \
    X(WITHOUT_HULLS, "without_hulls") \
    X(TRIANGLES_NEAR, "triangles_near") \
    X(TRIANGLES_PRUNED, "triangles_pruned") \
    X(TRIANGLES_TESTED, "triangles_tested") \
    X(CONVEX_MESH_CALLS, "convex_mesh_calls") \
    X(MESHES_CONVEX, "meshes_convex") \
    X(MESHES_OTHER, "meshes_other") \
    X(HULL_BYTES, "hull_bytes") \
    X(PAIR_BYTES, "pair_bytes") \
    X(MESH_BYTES, "mesh_bytes")

#define COUNTER_ENUMERATOR(id, name) COUNT_##id,
/* First come the calls for each two kinds, in the order of the table of pairs. */
typedef enum {
    LAST_PAIR_COUNTER = SHAPE_KINDS * SHAPE_KINDS - 1,
    EACH_COUNTER(COUNTER_ENUMERATOR) COUNTER_KINDS
} Counter;

static inline Counter calls_of(ShapeKind first, ShapeKind second) { return (Counter)(first * SHAPE_KINDS + second); }

/* From here on the values are levels, not totals: they are never reset, and end with their thread. */
enum { FIRST_GAUGE = COUNT_HULL_BYTES };

typedef struct {
    _Atomic uint64_t value[COUNTER_KINDS];
} Counters;

static inline uint64_t counter_value(const Counters *counters, Counter which)
{
    return atomic_load_explicit(&counters->value[which], memory_order_relaxed);
}

static inline void counter_set(Counters *counters, Counter which, uint64_t value)
{
    atomic_store_explicit(&counters->value[which], value, memory_order_relaxed);
}

/* A load and a store: with one writer, no locked instruction is needed. */
static inline void tally(Counters *counters, Counter which, uint64_t amount)
{
    counter_set(counters, which, counter_value(counters, which) + amount);
}

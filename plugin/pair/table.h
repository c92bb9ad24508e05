/* One thread's memory of geom pairs.
 *
 * Geom addresses find a pair but never decide whether it is kept, or runs would not repeat. Records lie
 * in order of creation, and a full table drops those that have been idle longest. */
#ifndef ODESAT_PAIR_TABLE_H
#define ODESAT_PAIR_TABLE_H

#include "base/counters.h"
#include "manifold/manifold.h"
#include "sat/features.h"

typedef enum { PAIR_NEW, PAIR_APART, PAIR_TOUCHING } PairState;

/* The last real answer. B's pose and the normal are in A's frame, each vector with room for a fourth element. */
typedef struct {
    float depth;
    PairState state;
    double position[4], normal[4];
    float basis[3][4];
    Manifold manifold;
    Features features;
} PairMemory;

typedef struct {
    const void *geoms[2]; /* A, then B */
    uint64_t shapes;      /* from the fingerprints of both hulls */
    uint32_t last_use;    /* in records created */
    bool sampled, overdue;
    PairMemory memory;
} PairRecord;

typedef struct {
    uint32_t tag;    /* more bits of the hash, which spare most looks at a wrong record */
    uint32_t number; /* of the record, from 1; 0 marks a free slot */
} PairSlot;

typedef struct {
    PairSlot *slots; /* twice the capacity */
    PairRecord *records;
    uint32_t capacity, count, created;
    uint64_t uses, returns; /* since the last sweep */
    size_t limit;
    Counters *counters;
} PairTable;

bool ods_table_open(PairTable *table, size_t limit, Counters *counters);
void ods_table_close(PairTable *table);

/* For a pair that has no record. Other records may move. */
PairRecord *ods_table_insert(PairTable *table, const void *a, const void *b);

/* The same in either order. */
ALWAYS_INLINE uint64_t pair_hash(const void *a, const void *b)
{
    uint64_t x = (uintptr_t)a * UINT64_C(0x9E3779B97F4A7C15), y = (uintptr_t)b * UINT64_C(0x9E3779B97F4A7C15);
    return ((x ^ x >> 32) + (y ^ y >> 32)) * UINT64_C(0xD6E8FEB86659FD93);
}

/* The record of two geoms in either order, or null. */
ALWAYS_INLINE PairRecord *table_find(PairTable *table, const void *a, const void *b)
{
    uint32_t tag = (uint32_t)(pair_hash(a, b) >> 32), mask = 2 * table->capacity - 1;
    table->uses++;
    for (uint32_t i = tag & mask; table->slots[i].number; i = (i + 1) & mask) {
        if (table->slots[i].tag != tag) continue;
        PairRecord *record = &table->records[table->slots[i].number - 1];
        /* Between two steps the solver empties the processor's caches, and the rest is wanted soon. */
        for (int line = 1; line <= 3; line++) __builtin_prefetch((const char *)record + 64 * (ptrdiff_t)line, 1);
        const void *first = record->geoms[0], *second = record->geoms[1];
        if (!(((first == a) & (second == b)) | ((first == b) & (second == a)))) continue;
        table->returns += record->overdue;
        record->overdue = false;
        record->last_use = table->created;
        return record;
    }
    return NULL;
}

#endif

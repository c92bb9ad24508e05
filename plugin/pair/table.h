/* One thread's memory of geom pairs.
 *
 * Geom addresses find a pair but never decide whether it is kept, or runs would not repeat. Records lie
 * in order of creation, and a full table drops those that have been idle longest. */
#ifndef ODESAT_PAIR_TABLE_H
#define ODESAT_PAIR_TABLE_H

#include "base/counters.h"
#include "contact/manifold.h"
#include "query/features.h"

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

enum { MAX_SUCCESSOR = (1 << 30) - 1 };

typedef struct {
    const void *geoms[2];    /* A, then B */
    uint64_t shapes;         /* from the fingerprints of both hulls */
    uint32_t last_use;       /* in records created */
    uint32_t successor : 30; /* the record that was wanted next, last time; only a hint */
    uint32_t sampled : 1, overdue : 1;
    PairMemory memory;
} PairRecord;

typedef struct {
    uint32_t tag;    /* more bits of the hash, which spare most looks at a wrong record */
    uint32_t number; /* of the record, from 1; 0 marks a free slot */
} PairSlot;

typedef struct {
    PairSlot *slots; /* twice the capacity */
    PairRecord *records;
    uint32_t capacity, count, created, latest;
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

ALWAYS_INLINE bool is_record_of(const PairRecord *record, const void *a, const void *b)
{
    const void *first = record->geoms[0], *second = record->geoms[1];
    return ((first == a) & (second == b)) | ((first == b) & (second == a));
}

/* The record's index, or the count if there is none. */
ALWAYS_INLINE uint32_t look_up(const PairTable *table, const void *a, const void *b)
{
    uint32_t tag = (uint32_t)(pair_hash(a, b) >> 32), mask = 2 * table->capacity - 1;
    for (uint32_t i = tag & mask; table->slots[i].number; i = (i + 1) & mask)
        if (table->slots[i].tag == tag && is_record_of(&table->records[table->slots[i].number - 1], a, b))
            return table->slots[i].number - 1;
    return table->count;
}

/* The record of two geoms in either order, or null.
 *
 * Between two steps the solver empties the processor's caches, but the pairs come in nearly the same order again.
 * So each call fetches the record that the next will probably want, and the next tries that one first. */
ALWAYS_INLINE PairRecord *table_find(PairTable *table, const void *a, const void *b)
{
    PairRecord *latest = &table->records[table->latest];
    uint32_t index = latest->successor;
    table->uses++;
    if (index >= table->count || !is_record_of(&table->records[index], a, b)) {
        index = look_up(table, a, b);
        if (index == table->count) return NULL;
        latest->successor = index & MAX_SUCCESSOR;
    }
    PairRecord *record = &table->records[table->latest = index];
    for (ptrdiff_t byte = 0; byte < (ptrdiff_t)sizeof *record; byte += 64)
        prefetch_to_write((const char *)&table->records[record->successor] + byte);
    if (record->overdue) {
        table->returns++;
        record->overdue = false;
    }
    record->last_use = table->created;
    return record;
}

#endif

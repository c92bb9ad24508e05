#include "contact_cache.h"
#include "../base/tuning.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_PAIR_CAPACITY = 64,
    /* Up to here the table grows without asking whether the pairs are alive. */
    FREE_CAPACITY = 1 << 14,
    MAX_CAPACITY = 1 << 28,
    /* One record in so many outstays its eviction by that factor. If those are used again, evicted pairs
     * are coming back. A table of hashes would be smaller, but its collisions would depend on addresses. */
    SAMPLING = 509
};

static size_t bytes_for(const PairTable *table, uint32_t capacity)
{
    return capacity * (table->record_bytes + 2 * sizeof(PairSlot));
}

static PairKey *key_at(const PairTable *table, uint32_t index) { return record_at(table, index, table->record_bytes); }

static void move_record(PairTable *table, uint32_t to, uint32_t from)
{
    memmove(key_at(table, to), key_at(table, from), table->record_bytes);
}

static void add_slot(PairTable *table, uint32_t index)
{
    const PairKey *record = key_at(table, index);
    uint32_t tag = (uint32_t)(pair_hash(record->geoms[0], record->geoms[1]) >> 32);
    uint32_t mask = 2 * table->capacity - 1;
    uint32_t i = tag & mask;
    while (table->slots[i].number) i = (i + 1) & mask;
    table->slots[i] = (PairSlot){tag, index + 1};
}

/* Leaves the slots to be filled again. */
static bool resize(PairTable *table, uint32_t capacity)
{
    if (capacity > MAX_CAPACITY || bytes_for(table, capacity) > table->limit) return false;
    PairSlot *slots = calloc(2 * (size_t)capacity, sizeof *slots);
    char *records = slots ? realloc(table->records, capacity * table->record_bytes) : NULL;
    if (!records) {
        free(slots);
        return false;
    }
    table->records = records;
    free(table->slots);
    table->slots = slots;
    tally(table->counters, COUNT_PAIR_BYTES, (uint64_t)bytes_for(table, capacity) - bytes_for(table, table->capacity));
    table->capacity = capacity;
    return true;
}

static bool is_recent(const PairTable *table, const PairKey *record)
{
    return table->created - record->last_use < table->capacity / 4;
}

static bool should_grow(const PairTable *table)
{
    if (table->capacity < FREE_CAPACITY) return true;
    if (table->returns * SAMPLING > table->uses / 8) return true; /* an eighth of all calls lost their record */
    uint32_t recent = 0;
    for (uint32_t i = 0; i < table->count; i++) recent += is_recent(table, key_at(table, i));
    return recent > table->capacity / 2;
}

/* Frees at least a quarter of the table. */
static void evict_pairs(PairTable *table)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < table->count && kept < table->capacity / 4 * 3; i++) {
        PairKey *record = key_at(table, i);
        record->overdue = !is_recent(table, record);
        bool outstays = record->sampled && (table->created - record->last_use) / SAMPLING < table->capacity / 4;
        if (!record->overdue || outstays) move_record(table, kept++, i);
    }
    tally(table->counters, COUNT_PAIRS_EVICTED, table->count - kept);
    table->count = kept;
    memset(table->slots, 0, 2 * (size_t)table->capacity * sizeof *table->slots);
}

static void make_room(PairTable *table)
{
    if (!should_grow(table) || !resize(table, 2 * table->capacity)) evict_pairs(table);
    for (uint32_t i = 0; i < table->count; i++) add_slot(table, i);
    table->uses = table->returns = 0;
}

static void drop_idle_records(PairTable *table, uint32_t in_use)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < table->count; i++)
        if (!key_at(table, i)->idle) move_record(table, kept++, i);
    tally(table->counters, COUNT_PAIRS_EVICTED, table->count - kept);
    table->count = kept;
    table->latest = 0;
    uint32_t capacity = FIRST_PAIR_CAPACITY;
    while (capacity < 2 * in_use) capacity *= 2;
    if (!resize(table, capacity)) memset(table->slots, 0, 2 * (size_t)table->capacity * sizeof *table->slots);
    for (uint32_t i = 0; i < table->count; i++) add_slot(table, i);
}

void ods_table_age(PairTable *table, uint64_t queries)
{
    table->age += queries;
    if (table->age < MIN_GRACE + (uint64_t)QUERIES_A_PAIR * table->capacity) return;
    table->age = 0;
    uint32_t in_use = 0;
    for (uint32_t i = 0; i < table->count; i++) in_use += !key_at(table, i)->idle;
    if (table->capacity > SMALL_PAIR_TABLE && in_use < table->capacity / 8) drop_idle_records(table, in_use);
    for (uint32_t i = 0; i < table->count; i++) key_at(table, i)->idle = true;
}

void *ods_table_insert(PairTable *table, const void *a, const void *b)
{
    if (table->count == table->capacity) make_room(table);
    PairKey *record = memset(key_at(table, table->count), 0, table->record_bytes);
    table->created++;
    *record = (PairKey){.geoms = {a, b}, .last_use = table->created, .sampled = table->created % SAMPLING == 0};
    add_slot(table, table->count++);
    tally(table->counters, COUNT_PAIRS_CREATED, 1);
    return record;
}

bool ods_table_open(PairTable *table, size_t record_bytes, size_t limit, Counters *counters)
{
    *table = (PairTable){.record_bytes = record_bytes, .limit = limit, .counters = counters};
    if (!resize(table, FIRST_PAIR_CAPACITY)) return false;
    memset(table->records, 0, record_bytes); /* the latest, until there is one */
    return true;
}

void ods_table_close(PairTable *table)
{
    free(table->slots);
    free(table->records);
}

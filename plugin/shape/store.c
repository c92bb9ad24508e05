#include "shape/store.h"

#include <stdlib.h>

enum {
    FIRST_BUDGET = 16 << 20,
    FIRST_BUCKETS = 64,
    HINTS_PER_BUCKET = 8,
    /* Enough to remember most of 100,000 evictions, in 1 MiB. */
    MAX_GHOSTS = 1 << 18,
    AGE_CLASSES = 64
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0xD6E8FEB86659FD93);
    hash = (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

static uint64_t fingerprint_of(Source source)
{
    const unsigned char *bytes = source.data;
    size_t size = source_bytes(source), done = 0;
    uint64_t lanes[4] = {source.count, source.kind, 2, 3}, words[4];
    for (; done + sizeof words <= size; done += sizeof words) {
        memcpy(words, bytes + done, sizeof words);
        for (int i = 0; i < 4; i++) lanes[i] = mix(lanes[i], words[i]);
    }
    memset(words, 0, sizeof words);
    memcpy(words, bytes + done, size - done);
    uint64_t hash = 1;
    for (int i = 0; i < 4; i++) hash = mix(hash, mix(lanes[i], words[i]));
    return hash;
}

static size_t header_bytes(Source source) { return aligned_size(sizeof(StoredHull) + source_bytes(source)); }

static size_t bytes_of(const StoredHull *stored)
{
    return header_bytes((Source){NULL, stored->count, stored->kind}) + (stored->hull ? stored->hull->bytes : 0);
}

static size_t table_bytes(size_t buckets) { return buckets * (sizeof(StoredHull *) + HINTS_PER_BUCKET * sizeof(Hint)); }

static size_t total_bytes(const HullStore *store)
{
    return store->hull_bytes + store->scratch_bytes + table_bytes(store->bucket_count) +
           store->ghost_count * sizeof *store->ghosts;
}

static bool fits(const HullStore *store, size_t more) { return total_bytes(store) + more <= store->limit; }

static StoredHull **bucket_of(const HullStore *store, uint64_t fingerprint)
{
    return &store->buckets[fingerprint & (store->bucket_count - 1)];
}

static void link_hull(HullStore *store, StoredHull *stored)
{
    StoredHull **bucket = bucket_of(store, stored->fingerprint);
    stored->next = *bucket;
    *bucket = stored;
}

static bool resize_tables(HullStore *store, size_t bucket_count)
{
    StoredHull **buckets = calloc(bucket_count, sizeof(StoredHull *)), **old = store->buckets;
    Hint *hints = calloc(HINTS_PER_BUCKET * bucket_count, sizeof *hints);
    if (!buckets || !hints) {
        free(buckets);
        free(hints);
        return false;
    }
    size_t old_count = store->bucket_count;
    free(store->hints);
    store->hints = hints;
    store->hint_mask = HINTS_PER_BUCKET * bucket_count - 2;
    store->buckets = buckets;
    store->bucket_count = bucket_count;
    for (size_t i = 0; i < old_count; i++)
        for (StoredHull *stored = old[i], *next; stored; stored = next) {
            next = stored->next;
            link_hull(store, stored);
        }
    free(old);
    return true;
}

/* ---- eviction ---- */

static uint32_t *ghost_of(const HullStore *store, uint64_t fingerprint)
{
    return &store->ghosts[fingerprint & (store->ghost_count - 1)];
}

static uint32_t ghost_mark(uint64_t fingerprint) { return (uint32_t)(fingerprint >> 32) | 1; }

static int age_class(const HullStore *store, const StoredHull *stored)
{
    uint64_t age = store->clock - stored->last_use;
    return age ? highest_bit(age) + 1 : 0;
}

/* The oldest class that can stay within `room`. Class 0, the hull that the caller holds, always stays. */
static int oldest_kept(const HullStore *store, size_t room)
{
    size_t bytes[AGE_CLASSES + 1] = {0};
    for (size_t i = 0; i < store->bucket_count; i++)
        for (const StoredHull *stored = store->buckets[i]; stored; stored = stored->next)
            bytes[age_class(store, stored)] += bytes_of(stored);
    int oldest = 0;
    for (size_t sum = bytes[0]; oldest < AGE_CLASSES && (sum += bytes[oldest + 1]) <= room;) oldest++;
    return oldest;
}

static void evict_beyond(HullStore *store, int oldest)
{
    for (size_t i = 0; i < store->bucket_count; i++)
        for (StoredHull **link = &store->buckets[i], *stored; (stored = *link);) {
            if (age_class(store, stored) <= oldest) {
                link = &stored->next;
                continue;
            }
            if (store->ghosts) *ghost_of(store, stored->fingerprint) = ghost_mark(stored->fingerprint);
            *link = stored->next;
            store->hull_bytes -= bytes_of(stored);
            store->count--;
            tally(store->counters, COUNT_HULLS_EVICTED, 1);
            free(stored->hull);
            free(stored);
        }
}

static void evict_down_to(HullStore *store, size_t room)
{
    if (!store->ghosts && store->budget < store->limit) { /* otherwise there is no room to grow into */
        store->ghosts = calloc(MAX_GHOSTS, sizeof *store->ghosts);
        store->ghost_count = store->ghosts ? MAX_GHOSTS : 0;
    }
    evict_beyond(store, oldest_kept(store, room));
    memset(store->hints, 0, (store->hint_mask + 2) * sizeof *store->hints);
}

/* A hull that comes back shows that the budget is too small for the program's live hulls. */
static void grow_if_returning(HullStore *store, uint64_t fingerprint, size_t bytes)
{
    if (!store->ghosts || *ghost_of(store, fingerprint) != ghost_mark(fingerprint)) return;
    *ghost_of(store, fingerprint) = 0;
    store->budget += store->budget < store->limit - 3 * bytes ? 3 * bytes : 0;
}

static bool make_room(HullStore *store, size_t bytes, size_t scratch)
{
    size_t more = bytes + (scratch > store->scratch_bytes ? scratch - store->scratch_bytes : 0);
    if (store->hull_bytes + bytes > store->budget || !fits(store, more)) evict_down_to(store, store->hull_bytes / 2);
    if (!fits(store, more)) evict_down_to(store, 0);
    return fits(store, more);
}

/* ---- building ---- */

static Vec3 point_of(Source source, uint32_t index)
{
    const float *single = (const float *)source.data + 3 * (size_t)index;
    const double *twice = (const double *)source.data + 3 * (size_t)index;
    if (source.kind & SOURCE_FLOATS) return (Vec3){single[0], single[1], single[2]};
    return (Vec3){twice[0], twice[1], twice[2]};
}

static Status build(Source source, Hull **hull)
{
    if (source.kind >= SOURCE_BOX_DOUBLES) return ods_hull_from_box(scaled(point_of(source, 0), 0.5), hull);
    Vec3 *points = malloc(source.count * sizeof *points);
    if (!points) return STATUS_NO_MEMORY;
    for (uint32_t i = 0; i < source.count; i++) points[i] = point_of(source, i);
    Status status = ods_hull_from_points(points, (int)source.count, hull);
    free(points);
    return status;
}

static bool reserve_scratch(HullStore *store, size_t bytes)
{
    if (bytes <= store->scratch_bytes) return true;
    char *scratch = aligned_alloc(BLOCK_ALIGNMENT, bytes);
    if (!scratch) return false;
    free(store->scratch);
    store->scratch = scratch;
    store->scratch_bytes = bytes;
    return true;
}

/* Gives the entry its hull. A lasting failure stays in the entry, or every call would run Qhull again. */
static Status complete(HullStore *store, Source source, StoredHull *stored)
{
    Status status = build(source, &stored->hull);
    if (status == STATUS_NO_MEMORY) return status;
    if (status == STATUS_OK) {
        size_t scratch = 2 * stored->hull->scratch_bytes;
        tally(store->counters, COUNT_HULLS_BUILT, 1);
        if (bytes_of(stored) <= store->limit / 4) grow_if_returning(store, stored->fingerprint, bytes_of(stored));
        /* With a quarter each, any two hulls and their scratch fit, whatever came before. */
        if (bytes_of(stored) > store->limit / 4 || !make_room(store, bytes_of(stored), scratch))
            status = STATUS_OVER_LIMIT;
        else if (reserve_scratch(store, scratch)) return STATUS_OK;
        else status = STATUS_NO_MEMORY;
        free(stored->hull);
        stored->hull = NULL;
    }
    stored->status = status;
    return status != STATUS_NO_MEMORY && make_room(store, bytes_of(stored), 0) ? STATUS_OK : status;
}

static Status insert(HullStore *store, Source source, uint64_t fingerprint, StoredHull **result)
{
    if (header_bytes(source) > store->limit / 4) return STATUS_OVER_LIMIT;
    StoredHull *stored = aligned_alloc(BLOCK_ALIGNMENT, header_bytes(source));
    if (!stored) return STATUS_NO_MEMORY;
    *stored = (StoredHull){.fingerprint = fingerprint, .count = source.count, .kind = source.kind};
    memcpy(stored->contents, source.data, source_bytes(source));
    Status status = complete(store, source, stored);
    if (status != STATUS_OK) {
        free(stored);
        return status;
    }
    link_hull(store, stored);
    store->hull_bytes += bytes_of(stored);
    size_t tables = table_bytes(store->bucket_count);
    if (++store->count > store->bucket_count && tables < store->limit / 32 && fits(store, tables))
        resize_tables(store, 2 * store->bucket_count);
    *result = stored;
    return STATUS_OK;
}

Status ods_store_fetch(HullStore *store, Source source, StoredHull **result)
{
    if (source.count == 0 || !source.data) return STATUS_EMPTY;
    if (source.count > HULL_MAX_POINTS) return STATUS_TOO_MANY_POINTS;
    uint64_t fingerprint = fingerprint_of(source);
    StoredHull *stored = *bucket_of(store, fingerprint);
    while (stored && !(stored->fingerprint == fingerprint && holds(stored, source, false))) stored = stored->next;
    if (!stored) {
        Status status = insert(store, source, fingerprint, &stored);
        counter_set(store->counters, COUNT_HULL_BYTES, total_bytes(store));
        if (status != STATUS_OK) return status;
    }
    stored->last_use = ++store->clock;
    if (!stored->hull) return stored->status;

    Hint *hints = hint_set(store, source.data);
    if (hints[0].address != source.data) hints[1] = hints[0];
    hints[0] = (Hint){source.data, stored};
    *result = stored;
    return STATUS_OK;
}

bool ods_store_open(HullStore *store, size_t limit, bool trusted, Counters *counters)
{
    *store = (HullStore){.budget = limit / 2 <= FIRST_BUDGET ? limit : FIRST_BUDGET,
                         .limit = limit,
                         .trusted = trusted,
                         .counters = counters};
    return resize_tables(store, FIRST_BUCKETS);
}

void ods_store_close(HullStore *store)
{
    for (size_t i = 0; i < store->bucket_count; i++)
        for (StoredHull *stored = store->buckets[i], *next; stored; stored = next) {
            next = stored->next;
            free(stored->hull);
            free(stored);
        }
    free(store->buckets);
    free(store->hints);
    free(store->ghosts);
    free(store->scratch);
}

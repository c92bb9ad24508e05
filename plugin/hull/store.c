#include "store.h"

#include "tables.h"

enum { MIN_SLOTS = 64, AGE_CLASSES = 65 };

#define LOAD(field) atomic_load_explicit(&(field), memory_order_relaxed)
#define STORE(field, value) atomic_store_explicit(&(field), value, memory_order_relaxed)

/* ---- the index ---- */

/* Four chains, so that the multiplications overlap. */
static uint64_t fingerprint_of(Points points)
{
    const unsigned char *bytes = points.data;
    size_t size = bytes_of_points(points);
    uint64_t chains[4] = {points.count, points.single, 2, 3};
    uint64_t words[4];
    size_t done = 0;
    for (; done + sizeof words <= size; done += sizeof words) {
        memcpy(words, bytes + done, sizeof words);
        for (int i = 0; i < 4; i++) {
            uint64_t sum = chains[i] + words[i];
            chains[i] = (sum ^ sum >> 32) * UINT64_C(0xD6E8FEB86659FD93);
        }
    }
    memset(words, 0, sizeof words);
    memcpy(words, bytes + done, size - done);
    uint64_t hash = 1;
    for (int i = 0; i < 4; i++) hash = mix_bits(hash + words[i], chains[i]);
    return hash;
}

/* Without the lock, this may miss a hull while the index is being rewritten. */
static StoredHull *look_up_stored(HullStore *store, Points points, uint64_t fingerprint)
{
    HullIndex *index = atomic_load_explicit(&store->index, memory_order_acquire);
    for (size_t i = 0; index && i <= index->mask; i++) {
        StoredHull *stored = atomic_load_explicit(&index->slots[(fingerprint + i) & index->mask], memory_order_acquire);
        if (!stored || (stored->fingerprint == fingerprint && holds_points(stored, points, false))) return stored;
    }
    return NULL;
}

StoredHull *ods_store_look_up(HullStore *store, Points points)
{
    return look_up_stored(store, points, fingerprint_of(points));
}

static void add_to_index(HullIndex *index, StoredHull *stored)
{
    size_t slot = stored->fingerprint & index->mask;
    while (LOAD(index->slots[slot])) slot = (slot + 1) & index->mask;
    atomic_store_explicit(&index->slots[slot], stored, memory_order_release);
}

static void retire(Retired **list, Retired *item, const HullStore *store)
{
    item->epoch = LOAD(store->epoch) + 1;
    item->next = *list;
    *list = item;
}

/* Indexes the hulls anew, with room for `count`. If memory is short, the old table serves. */
static void rewrite_index(HullStore *store, size_t count)
{
    HullIndex *old = LOAD(store->index);
    size_t slots = MIN_SLOTS;
    while (slots < 3 * count) slots *= 2;
    HullIndex *index = NULL;
    if (count > 0 && (!old || old->mask != slots - 1)) index = calloc(1, sizeof *index + slots * sizeof *index->slots);
    if (index) index->mask = slots - 1;
    else if (count > 0 && old) index = old;
    for (size_t i = 0; old && index == old && i <= old->mask; i++) STORE(old->slots[i], NULL);
    for (Retired *item = store->hulls; index && item; item = item->next) add_to_index(index, (StoredHull *)item);
    atomic_store_explicit(&store->index, index, memory_order_release);
    if (old && old != index) retire(&store->retired_indexes, &old->link, store);
}

static bool has_free_slots(const HullStore *store)
{
    const HullIndex *index = LOAD(store->index);
    return index && 2 * store->count < index->mask;
}

/* ---- evicting, under the lock ---- */

static Hull *tables_of(const StoredHull *stored)
{
    const Hull *hull = LOAD(stored->hull);
    return hull == stored->lean ? NULL : (Hull *)hull;
}

/* The C library keeps what is freed in the midst of its heap, and the process would stay as large as it was. */
static void free_block(void *block, size_t bytes)
{
    if (bytes >= MIN_BYTES_TO_RELEASE) ods_release_pages(block, bytes);
    free(block);
}

static void free_hull(StoredHull *stored)
{
    if (tables_of(stored)) free_block(tables_of(stored), tables_of(stored)->bytes);
    if (stored->lean) free_block(stored->lean, stored->lean->bytes);
    else free(stored);
}

static void free_up_to(Retired **link, uint64_t epoch, bool are_hulls)
{
    while (*link && (*link)->epoch > epoch) link = &(*link)->next; /* the newest come first */
    for (Retired *item = *link; item; item = *link) {
        *link = item->next;
        if (are_hulls) free_hull((StoredHull *)item);
        else free(item);
    }
}

static void free_retired(HullStore *store)
{
    uint64_t oldest = LOAD(store->epoch);
    for (Reader *reader = store->readers; reader; reader = reader->next) {
        uint64_t epoch = atomic_load(&reader->epoch);
        if (epoch != 0 && epoch < oldest) oldest = epoch;
    }
    free_up_to(&store->retired_hulls, oldest, true);
    free_up_to(&store->retired_indexes, oldest, false);
}

/* A class for each doubling of the idle time. */
static int age_class(const StoredHull *stored, uint64_t now)
{
    return highest_bit(ods_idle_time(&stored->usage, now) | 1);
}

/* Which hulls a sweep evicts: those that are overdue, and those from some age up. */
typedef struct {
    uint64_t now;
    uint64_t grace;
    int min_age_class;
} Eviction;

static bool must_go(const StoredHull *stored, const Eviction *eviction)
{
    return stored->owners == 0 && (stored->is_disowned || age_class(stored, eviction->now) >= eviction->min_age_class ||
                                   ods_is_overdue(&stored->usage, eviction->now, eviction->grace));
}

static size_t evict(HullStore *store, Eviction eviction)
{
    size_t evicted = 0;
    for (Retired **link = &store->hulls; *link;) {
        StoredHull *stored = (StoredHull *)*link;
        if (!must_go(stored, &eviction)) {
            link = &stored->link.next;
            continue;
        }
        *link = stored->link.next;
        stored->is_retired = true;
        store->bytes -= stored->bytes;
        store->table_bytes -= tables_of(stored) ? tables_of(stored)->bytes : 0;
        retire(&store->retired_hulls, &stored->link, store);
        evicted++;
    }
    store->count -= evicted;
    store->disowned_count = 0;
    if (evicted > 0) {
        rewrite_index(store, store->count);
        atomic_fetch_add(&store->epoch, 1);
    }
    free_retired(store);
    ods_history_follow(&store->history, store->limit / 8 > SMALL_STORE_BYTES ? LOAD(store->bytes) : 0);
    return evicted;
}

/* The youngest class that must go, if the rest is to fit in `room`. */
static int first_class_beyond(const HullStore *store, uint64_t now, size_t room)
{
    size_t bytes[AGE_CLASSES] = {0};
    for (const Retired *item = store->hulls; item; item = item->next) {
        const StoredHull *stored = (const StoredHull *)item;
        bytes[age_class(stored, now)] += stored->owners ? 0 : stored->bytes;
    }
    int age = 0;
    for (size_t sum = bytes[0]; sum <= room && age < AGE_CLASSES - 1; sum += bytes[age]) age++;
    return age;
}

/* A sweep reads every hull, so the more there are, the longer it is until the next. */
static size_t sweep_if_due(HullStore *store, uint64_t now)
{
    size_t bytes = LOAD(store->bytes);
    size_t evicted = 0;
    if (bytes > store->limit) {
        evicted = evict(store, (Eviction){now, UINT64_MAX / 2, first_class_beyond(store, now, store->limit / 4 * 3)});
    } else if (now < LOAD(store->next_sweep)) {
        return 0;
    } else if (bytes > SMALL_STORE_BYTES || store->is_shrinking) {
        evicted = evict(store, (Eviction){now, ods_history_take_grace(&store->history, store->count), AGE_CLASSES});
    } else {
        free_retired(store);
    }
    store->is_shrinking = evicted > 0;
    STORE(store->next_sweep, now + (MIN_GRACE + (uint64_t)store->count * QUERIES_A_HULL) / 4);
    return evicted;
}

size_t ods_store_tidy(HullStore *store, uint64_t queries)
{
    uint64_t now = atomic_fetch_add_explicit(&store->clock, queries, memory_order_relaxed) + queries;
    if (now < LOAD(store->next_sweep) && LOAD(store->bytes) <= store->limit) return 0;
    ods_mutex_lock(&store->lock);
    size_t evicted = sweep_if_due(store, now);
    ods_mutex_unlock(&store->lock);
    return evicted;
}

size_t ods_store_purge(HullStore *store)
{
    ods_mutex_lock(&store->lock);
    size_t evicted = evict(store, (Eviction){LOAD(store->clock), 0, 0});
    ods_mutex_unlock(&store->lock);
    return evicted;
}

/* ---- adding ---- */

static Status build_hull(Points points, size_t room, Hull **hull)
{
    Arena arena;
    arena_open(&arena);
    Vec3 *copy = points.single ? arena_take(&arena, (int)points.count, sizeof *copy) : NULL;
    for (uint32_t i = 0; copy && i < points.count; i++) copy[i] = point_at(points, i);
    Status status = STATUS_NO_MEMORY;
    if (!arena.failed) status = ods_hull_from_points(copy ? copy : points.data, (int)points.count, room, hull, &arena);
    ods_arena_close(&arena);
    return status;
}

/* The entry and the copy of the points lie in the hull's own allocation. A hull that is too large still leaves an
 * entry, or every call would build it again. */
static Status build_entry(Points points, uint64_t fingerprint, size_t max_bytes, StoredHull **result)
{
    size_t point_bytes = (bytes_of_points(points) + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    size_t room = point_bytes + sizeof(StoredHull);
    Hull *hull;
    Status status = room > max_bytes ? STATUS_OVER_LIMIT : build_hull(points, room, &hull);
    if (status != STATUS_OK) return status;
    char *copy = room_in(hull);
    StoredHull *stored = (StoredHull *)(copy + point_bytes);
    if (hull->bytes > max_bytes) {
        free(hull);
        hull = NULL;
        stored = malloc(room);
        if (!stored) return STATUS_NO_MEMORY;
        copy = (char *)(stored + 1);
    }
    *stored = (StoredHull){
        .hull = hull, .points = points, .fingerprint = fingerprint, .lean = hull, .bytes = hull ? hull->bytes : room};
    stored->points.data = memcpy(copy, points.data, bytes_of_points(points));
    *result = stored;
    return STATUS_OK;
}

/* In a store that is already huge, every new hull is taken for a sign that others have died. */
static void date_new_hull(HullStore *store, StoredHull *stored, const void *array, const void *geom)
{
    Build build = ods_history_note_build(&store->history, array, geom, stored->fingerprint, LOAD(store->clock));
    uint64_t ticks = build.may_replace || LOAD(store->bytes) > HUGE_STORE_BYTES ? stored->bytes / BYTES_A_TICK : 0;
    STORE(stored->usage.last_use, atomic_fetch_add_explicit(&store->clock, ticks, memory_order_relaxed) + ticks);
    STORE(stored->usage.longest_rest, build.rest);
}

/* Under the lock. Returns the entry to use, which is another if a second thread built it sooner; or null. */
static StoredHull *insert(HullStore *store, StoredHull *stored, const void *array, const void *geom)
{
    StoredHull *rival = look_up_stored(store, stored->points, stored->fingerprint);
    if (rival && !rival->lean && stored->lean) rival = NULL;
    if (!rival && !has_free_slots(store)) rewrite_index(store, store->count + 1);
    if (rival || !has_free_slots(store)) {
        free_hull(stored);
        return rival;
    }
    date_new_hull(store, stored, array, geom);
    stored->link.next = store->hulls;
    store->hulls = &stored->link;
    store->count++;
    STORE(store->bytes, LOAD(store->bytes) + stored->bytes);
    add_to_index(LOAD(store->index), stored);
    return stored;
}

Status ods_store_fetch(HullStore *store, Points points, const void *geom, size_t max_bytes, StoredHull **stored,
                       bool *built)
{
    uint64_t fingerprint = fingerprint_of(points);
    *stored = look_up_stored(store, points, fingerprint);
    if (*stored) return STATUS_OK;
    Status status = build_entry(points, fingerprint, max_bytes, stored);
    if (status != STATUS_OK) return status;
    *built = true;
    ods_mutex_lock(&store->lock);
    *stored = insert(store, *stored, points.data, geom);
    ods_mutex_unlock(&store->lock);
    return *stored ? STATUS_OK : STATUS_NO_MEMORY;
}

/* A small hull's tables pay only while they are in the processor's cache, so all share a budget. Without them, each
 * search of a big hull takes time in proportion to its size, so for that the budget is larger. */
static bool earns_tables(HullStore *store, StoredHull *stored, const Hull *lean)
{
    enum { TIMES_AS_LARGE = 4 };
    size_t bytes = TIMES_AS_LARGE * lean->bytes;
    if (LOAD(store->bytes) + bytes > store->limit / 4 * 3) return false;
    size_t used = LOAD(store->table_bytes);
    if (lean->vertex_count > HULL_HUGE && used < TABLE_BUDGET_BYTES) return true;
    uint32_t searches = LOAD(stored->searches);
    uint32_t enough = is_big(lean) ? BIG_SEARCHES_TO_EARN_TABLES : SEARCHES_TO_EARN_TABLES;
    if (searches < enough) STORE(stored->searches, searches + 1);
    return searches == enough && (used < TABLE_BUDGET_BYTES || used / TABLE_BUDGET_HULLS < bytes);
}

const Hull *ods_store_count_search(HullStore *store, StoredHull *stored, const Hull *lean)
{
    Hull *hull = earns_tables(store, stored, lean) ? ods_hull_with_tables(lean) : NULL;
    if (!hull) return lean;
    ods_mutex_lock(&store->lock);
    bool is_wanted = !stored->is_retired && !tables_of(stored);
    if (is_wanted) {
        stored->bytes += hull->bytes;
        store->bytes += stored->owners ? 0 : hull->bytes;
        store->table_bytes += hull->bytes;
        atomic_store_explicit(&stored->hull, hull, memory_order_release);
    }
    ods_mutex_unlock(&store->lock);
    if (!is_wanted) free(hull);
    return is_wanted ? hull : lean;
}

/* ---- hulls that the program owns ---- */

Status ods_store_own(HullStore *store, Points points, StoredHull **result)
{
    Status status = build_entry(points, fingerprint_of(points), SIZE_MAX, result);
    if (status != STATUS_OK) return status;
    ods_mutex_lock(&store->lock);
    StoredHull *stored = *result = insert(store, *result, points.data, *result);
    if (stored && stored->owners++ == 0) store->bytes -= stored->bytes;
    ods_mutex_unlock(&store->lock);
    return stored ? STATUS_OK : STATUS_NO_MEMORY;
}

/* Evicts in batches, so that destroying all hulls takes linear time and leaves none. */
void ods_store_disown(HullStore *store, StoredHull *stored)
{
    ods_mutex_lock(&store->lock);
    if (--stored->owners == 0) {
        stored->is_disowned = true;
        store->bytes += stored->bytes;
        if (++store->disowned_count > store->count / 4)
            evict(store, (Eviction){LOAD(store->clock), UINT64_MAX / 2, AGE_CLASSES});
    }
    ods_mutex_unlock(&store->lock);
}

/* ---- visitors ---- */

void ods_store_add_reader(HullStore *store, Reader *reader)
{
    ods_mutex_lock(&store->lock);
    reader->next = store->readers;
    store->readers = reader;
    ods_mutex_unlock(&store->lock);
}

void ods_store_remove_reader(HullStore *store, Reader *reader)
{
    ods_mutex_lock(&store->lock);
    Reader **link = &store->readers;
    while (*link && *link != reader) link = &(*link)->next;
    if (*link) *link = reader->next;
    ods_mutex_unlock(&store->lock);
}

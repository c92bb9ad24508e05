#include "cache.h"

enum { MIN_HINTS = 256, HINTS_AN_ARRAY = 4 };

static void add_hint(Finder *finder, Hint hint)
{
    Hint *set = hint_set(finder, hint.address);
    if (set[0].address != hint.address) {
        finder->hint_count += set[1].address != hint.address;
        set[1] = set[0];
    }
    set[0] = hint;
}

/* If memory is short, the old table serves. */
static void resize_hints(Finder *finder, size_t count, bool keep)
{
    Hint *old = finder->hints;
    size_t old_count = old ? finder->hint_mask + 2 : 0;
    Hint *hints =
        count != old_count && count * sizeof *hints <= finder->max_hint_bytes ? calloc(count, sizeof *hints) : NULL;
    finder->hint_count = 0;
    if (!hints) {
        if (old && !keep) memset(old, 0, old_count * sizeof *old);
        return;
    }
    finder->hints = hints;
    finder->hint_mask = count - 2;
    for (size_t i = 0; keep && i < old_count; i++)
        if (old[i].stored) add_hint(finder, old[i]);
    free(old);
}

static size_t hints_for(size_t arrays)
{
    size_t count = MIN_HINTS;
    while (count < HINTS_AN_ARRAY * arrays) count *= 2;
    return count;
}

bool ods_finder_open(Finder *finder, HullStore *store)
{
    finder->store = store;
    finder->epoch = atomic_load(&store->epoch);
    finder->now = atomic_load_explicit(&store->clock, memory_order_relaxed);
    ods_store_enter_visitor(store, &finder->visitor);
    resize_hints(finder, MIN_HINTS, false);
    return finder->hints != NULL;
}

void ods_finder_close(Finder *finder)
{
    ods_store_remove_visitor(finder->store, &finder->visitor);
    free(finder->hints);
}

/* Some hint may lead to a hull that has been freed, so all of them go. The table shrinks if it was mostly empty. */
void ods_finder_catch_up(Finder *finder)
{
    finder->epoch = atomic_load(&finder->store->epoch);
    atomic_store(&finder->visitor.epoch, finder->epoch);
    finder->now = atomic_load_explicit(&finder->store->clock, memory_order_relaxed);
    size_t count = hints_for(finder->hint_count);
    size_t affordable = hints_for(atomic_load_explicit(&finder->store->bytes, memory_order_relaxed) / 256);
    count = count < affordable ? count : affordable;
    resize_hints(finder, count < finder->hint_mask ? count : finder->hint_mask + 2, false);
}

void ods_finder_tidy(Finder *finder, uint64_t queries)
{
    tally(finder->counters, COUNT_HULLS_EVICTED, ods_store_tidy(finder->store, queries));
    finder->now = atomic_load_explicit(&finder->store->clock, memory_order_relaxed);
    finder->has_built = false;
}

static void keep_at_hand(Finder *finder, const void *address, StoredHull *stored)
{
    size_t count = finder->hint_mask + 2;
    if (HINTS_AN_ARRAY * finder->hint_count > count && count < MAX_HINTS) resize_hints(finder, 2 * count, true);
    add_hint(finder, (Hint){address, stored});
    note_use(&stored->usage, finder->now);
}

StoredHull *ods_finder_look_up(Finder *finder, Points points)
{
    StoredHull *stored = is_empty(points) ? NULL : ods_store_look_up(finder->store, points);
    if (!stored || !hull_in(stored)) return NULL;
    keep_at_hand(finder, points.data, stored);
    return stored;
}

Status ods_finder_fetch(Finder *finder, const Shape *convex, StoredHull **stored)
{
    Points points = convex->points;
    if (is_empty(points)) return STATUS_EMPTY;
    if (points.count > HULL_MAX_POINTS) return STATUS_TOO_MANY_POINTS;
    bool built = false;
    Status status = ods_store_fetch(finder->store, points, convex->id, finder->max_hull_bytes, stored, &built);
    tally(finder->counters, COUNT_HULLS_BUILT, built);
    finder->has_built |= built;
    finder->built_last = built;
    if (status != STATUS_OK) return status;
    if (hull_in(*stored)) keep_at_hand(finder, points.data, *stored);
    else note_use(&(*stored)->usage, finder->now);
    return hull_in(*stored) ? STATUS_OK : STATUS_OVER_LIMIT;
}

bool ods_finder_add_debt(Finder *finder, Points points, int scans)
{
    Debt *debt = &finder->debts[hash_of_address(points.data) >> (64 - DEBT_BITS)];
    debt->scans = (debt->address == points.data ? debt->scans : 0) + (uint64_t)scans;
    debt->address = points.data;
    if (debt->scans < SCANS_TO_EARN_HULL) return false;
    debt->scans = 0;
    return true;
}

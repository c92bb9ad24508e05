#include "retention.h"

#include "../base/hash.h"

enum { SIGHTING_BITS = 18, TIME_SHIFT = 8 };

typedef struct Sighting {
    uint16_t address; /* more bits of its hash; never 0 */
    uint16_t fingerprint;
    uint32_t time;
} Sighting;

uint64_t ods_idle_time(const Usage *usage, uint64_t now)
{
    uint64_t last_use = atomic_load_explicit(&usage->last_use, memory_order_relaxed);
    return now > last_use ? now - last_use : 0;
}

/* One long rest is forgotten bit by bit. */
void ods_note_rest(Usage *usage, uint64_t now)
{
    uint64_t rest = ods_idle_time(usage, now);
    uint64_t longest = atomic_load_explicit(&usage->longest_rest, memory_order_relaxed);
    longest -= longest / 4;
    atomic_store_explicit(&usage->longest_rest, rest > longest ? rest : longest, memory_order_relaxed);
    atomic_store_explicit(&usage->last_use, now, memory_order_relaxed);
}

bool ods_is_overdue(const Usage *usage, uint64_t now, uint64_t grace)
{
    uint64_t longest = atomic_load_explicit(&usage->longest_rest, memory_order_relaxed);
    return ods_idle_time(usage, now) > RESTS_TO_WAIT * longest + grace;
}

void ods_history_follow(History *history, size_t store_bytes)
{
    if (store_bytes > SMALL_STORE_BYTES && !history->sightings)
        history->sightings = calloc(1 << SIGHTING_BITS, sizeof(Sighting));
    if (store_bytes > SMALL_STORE_BYTES / 2) return;
    free(history->sightings);
    *history = (History){0};
}

/* Returns what was seen at the address before, or all zeros. */
static Sighting replace_sighting(History *history, const void *address, Sighting seen)
{
    uint64_t hash = hash_of_address(address);
    Sighting *place = &history->sightings[hash >> (64 - SIGHTING_BITS)];
    Sighting before = *place;
    seen.address = (uint16_t)(hash >> (48 - SIGHTING_BITS) | 1);
    *place = seen;
    return before.address == seen.address ? before : (Sighting){0};
}

Build ods_history_note_build(History *history, const void *array, const void *geom, uint64_t fingerprint, uint64_t now)
{
    if (!history->sightings) return (Build){0, true};
    Sighting seen = {0, (uint16_t)(fingerprint >> 48), (uint32_t)(now >> TIME_SHIFT)};
    Sighting at_array = replace_sighting(history, array, seen);
    Sighting at_geom = replace_sighting(history, geom, seen);
    history->builds++;
    if (at_array.address && at_array.fingerprint == seen.fingerprint)
        return (Build){(uint64_t)(uint32_t)(seen.time - at_array.time) << TIME_SHIFT, false};
    bool replaces = at_array.address || (at_geom.address && at_geom.fingerprint != seen.fingerprint);
    history->replacements += replaces;
    return (Build){0, replaces};
}

uint64_t ods_history_take_grace(History *history, size_t count)
{
    bool is_churning = history->replacements * BUILDS_A_REPLACEMENT > history->builds;
    history->builds = history->replacements = 0;
    uint64_t one_step = (uint64_t)count * QUERIES_A_HULL;
    return MIN_GRACE + (is_churning ? 0 : one_step < MAX_GRACE ? one_step : MAX_GRACE);
}

#include "stats.h"

#include "../base/text.h"
#include "../dispatch/pairs.h"
#include "classes.h"
#include "messages.h"
#include "threads.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_COUNTER_NAME = 40, MAX_NAMES = 1 + COUNTER_KINDS };

/* The public counters: all calls, then those of each pair that replaces ODE's, and then the rest. */
static struct {
    char text[MAX_COUNTER_NAME];
    Counter counter;
} counter_names[MAX_NAMES];

/* A pair with a convex geom goes by its other kind alone. */
static void make_names(void)
{
#define COUNTER_NAME(id, name) name,
    static const char *const others[] = {EACH_COUNTER(COUNTER_NAME)};
    int count = 0;
    (void)snprintf(counter_names[count++].text, MAX_COUNTER_NAME, "calls");
    const PairRow *row;
    for (int i = 0; (row = ods_pair_at(i)); i++) {
        if (row->role == ONLY_FOR_QUERIES) continue;
        const char *first = row->first == SHAPE_CONVEX ? "" : class_of(row->first).name;
        (void)snprintf(counter_names[count].text, MAX_COUNTER_NAME, "%s%s%s_calls", first, *first ? "_" : "",
                       class_of(row->second).name);
        counter_names[count++].counter = calls_of(row->first, row->second);
    }
    for (int i = 0; i < COUNT_OF(others); i++) {
        (void)snprintf(counter_names[count].text, MAX_COUNTER_NAME, "%s", others[i]);
        counter_names[count++].counter = (Counter)(LAST_PAIR_COUNTER + 1 + i);
    }
}

const char *ods_counter_name(int index)
{
    static Once once = NOT_YET;
    ods_run_once(&once, make_names);
    return index >= 0 && index < MAX_NAMES && counter_names[index].text[0] ? counter_names[index].text : NULL;
}

static uint64_t all_calls(const uint64_t totals[COUNTER_KINDS])
{
    uint64_t calls = 0;
    for (int i = 0; i <= LAST_PAIR_COUNTER; i++) calls += totals[i];
    return calls;
}

uint64_t ods_counter_named(const char *name)
{
    uint64_t totals[COUNTER_KINDS];
    ods_counter_totals(totals);
    for (int i = 0; name && ods_counter_name(i); i++)
        if (strcmp(name, counter_names[i].text) == 0)
            return i == 0 ? all_calls(totals) : totals[counter_names[i].counter];
    return 0;
}

static double percent(uint64_t part, uint64_t whole) { return whole ? 100 * (double)part / (double)whole : 0; }

/* Leaves out the pairs that had no call, but for two convex geoms. */
static void say_calls(const uint64_t n[COUNTER_KINDS])
{
    char pairs[MAX_MESSAGE] = "";
    const PairRow *row;
    for (int i = 0; (row = ods_pair_at(i)); i++) {
        uint64_t calls = n[calls_of(row->first, row->second)];
        if (i == 0 || calls > 0)
            append_text(pairs, sizeof pairs, "%s%" PRIu64 " %s-%s", i ? ", " : "", calls, class_of(row->first).name,
                        class_of(row->second).name);
    }
    ods_say("%" PRIu64 " calls (%s), %" PRIu64 " contacts, %" PRIu64 " calls refused", all_calls(n), pairs,
            n[COUNT_CONTACTS], n[COUNT_REFUSED]);
}

void ods_say_stats(void)
{
    uint64_t n[COUNTER_KINDS];
    ods_counter_totals(n);
    ods_raise_gauges(n);
    say_calls(n);
    uint64_t pairs = n[COUNT_SPHERES_APART] + n[COUNT_WITHOUT_HULLS] + n[COUNT_RECYCLED] + n[COUNT_AXIS_HITS] +
                     n[COUNT_FEATURE_HITS] + n[COUNT_CLIMBS] + n[COUNT_SEARCHES];
    ods_say("answered by: bounding spheres %.1f%%, points alone %.1f%%, recycled %.1f%%, cache hits %.1f%% (axis "
            "%.1f%%, features %.1f%%), "
            "climb %.1f%%, search %.1f%%",
            percent(n[COUNT_SPHERES_APART], pairs), percent(n[COUNT_WITHOUT_HULLS], pairs),
            percent(n[COUNT_RECYCLED], pairs), percent(n[COUNT_AXIS_HITS] + n[COUNT_FEATURE_HITS], pairs),
            percent(n[COUNT_AXIS_HITS], pairs), percent(n[COUNT_FEATURE_HITS], pairs), percent(n[COUNT_CLIMBS], pairs),
            percent(n[COUNT_SEARCHES], pairs));
    ods_say("in %" PRIu64 " searches: faces culled %.1f%%, edge pairs culled %.1f%%, Gauss-map walks %" PRIu64,
            n[COUNT_SEARCHES], percent(n[COUNT_FACES] - n[COUNT_FACES_TESTED], n[COUNT_FACES]),
            percent(n[COUNT_EDGE_PAIRS] - n[COUNT_EDGE_PAIRS_TESTED], n[COUNT_EDGE_PAIRS]), n[COUNT_WALKS]);
    if (n[COUNT_TRIANGLES_NEAR] > 0)
        ods_say("triangles: %" PRIu64 " near, %" PRIu64 " pruned, %" PRIu64 " tested", n[COUNT_TRIANGLES_NEAR],
                n[COUNT_TRIANGLES_PRUNED], n[COUNT_TRIANGLES_TESTED]);
    if (n[COUNT_MESHES_CONVEX] + n[COUNT_MESHES_OTHER] > 0)
        ods_say("trimeshes: %" PRIu64 " found convex, %" PRIu64 " not; %" PRIu64 " calls as hulls",
                n[COUNT_MESHES_CONVEX], n[COUNT_MESHES_OTHER], n[COUNT_CONVEX_MESH_CALLS]);
    ods_say("hulls: %" PRIu64 " built, %" PRIu64 " evicted, %" PRIu64 " KiB; pairs: %" PRIu64 " created, %" PRIu64
            " evicted, %" PRIu64 " KiB",
            n[COUNT_HULLS_BUILT], n[COUNT_HULLS_EVICTED], (n[COUNT_HULL_BYTES] + 1023) / 1024, n[COUNT_PAIRS_CREATED],
            n[COUNT_PAIRS_EVICTED], (n[COUNT_PAIR_BYTES] + 1023) / 1024);
}

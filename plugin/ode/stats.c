#include "stats.h"

#include "classes.h"
#include "messages.h"
#include "threads.h"

#include <inttypes.h>
#include <stdio.h>

const char *ods_counter_name(int index)
{
#define COUNTER_NAME(id, name) name,
#define PARTNER_COUNTER_NAME(KIND, name, ...) #name "_calls",
    static const char *const names[] = {"calls",
                                        EACH_OPTIONAL_PARTNER(PARTNER_COUNTER_NAME) EACH_COUNTER(COUNTER_NAME)};
    return index >= 0 && index < COUNTER_KINDS ? names[index] : NULL;
}

uint64_t ods_counter_named(const char *name)
{
    uint64_t totals[COUNTER_KINDS];
    ods_counter_totals(totals);
    for (int i = 0; name && i < COUNTER_KINDS; i++)
        if (strcmp(name, ods_counter_name(i)) == 0) return totals[i];
    return 0;
}

static double percent(uint64_t part, uint64_t whole) { return whole ? 100 * (double)part / (double)whole : 0; }

static void say_calls(const uint64_t n[COUNTER_KINDS])
{
    char others[SHAPE_KINDS * 48] = "";
    uint64_t convex = n[COUNT_CALLS];
    for (ShapeKind kind = SHAPE_CONVEX + 1; kind < SHAPE_KINDS; kind++) {
        size_t used = strlen(others);
        (void)snprintf(others + used, sizeof others - used, ", %" PRIu64 " convex-%s", n[calls_with(kind)],
                       partner_of(kind).name);
        convex -= n[calls_with(kind)];
    }
    ods_say("%" PRIu64 " calls (%" PRIu64 " convex-convex%s), %" PRIu64 " contacts, %" PRIu64 " calls refused",
            n[COUNT_CALLS], convex, others, n[COUNT_CONTACTS], n[COUNT_REFUSED]);
}

void ods_say_stats(void)
{
    uint64_t n[COUNTER_KINDS];
    ods_counter_totals(n);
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
    ods_say("in %" PRIu64 " searches: faces culled %.1f%%, edge pairs culled %.1f%%, overlay walks %" PRIu64,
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
            n[COUNT_HULLS_BUILT], n[COUNT_HULLS_EVICTED], n[COUNT_HULL_BYTES] / 1024, n[COUNT_PAIRS_CREATED],
            n[COUNT_PAIRS_EVICTED], n[COUNT_PAIR_BYTES] / 1024);
}

#include "profile.h"

#include "../preload/interpose.h"
#include "measure.h"
#include "stopwatch.h"
#include "tally.h"

/* The program gets ODE's answer. A convex trimesh is also timed as a hull, to show what --convex-meshes would gain. */
static int time_pair(void *first, void *second, int flags, void *contacts, int skip)
{
    const Call call = {{first, second}, flags, contacts, skip};
    const Interposed pair = ods_interposed(first, second);
    if (!ods_begin_measuring()) return call_function(pair.original, &call);

    const Binding *binding = pair.binding;
    SpareContacts spare;
    const Call aside = call_aside(call, &spare);
    int64_t nanoseconds[SIDES] = {0, 0};
    bool is_hull = binding->layout.mesh.knows_arrays && may_collide_as_hull(binding, pair.kinds[0], pair.kinds[1]) &&
                   binding->ode.dGetConfiguration == ods_bindings[pair.single].ode.dGetConfiguration &&
                   ods_time_as_hull(&aside, pair.single, pair.kinds, &nanoseconds[SIDE_ODESAT]) >= 0;
    Stopwatch stopwatch = ods_start_stopwatch();
    int count = call_function(pair.original, &call);
    nanoseconds[SIDE_STOCK] = ods_read_stopwatch(stopwatch);
    ods_tally_call(is_hull ? GROUP_MESHES : GROUP_LEFT, pair.kinds[0], pair.kinds[1], nanoseconds);
    ods_end_measuring();
    return count;
}

void ods_start_profile(bool single) { ods_interpose(single, time_pair); }

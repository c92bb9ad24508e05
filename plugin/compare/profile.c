#include "profile.h"

#include "../preload/interpose.h"
#include "measure.h"
#include "stopwatch.h"
#include "tally.h"

static int call_original(const Interposed *pair, const Call *call)
{
    return pair->original(call->convex, call->other, call->flags, call->contacts, call->skip);
}

static int time_as_left(const Interposed *pair, ColliderEntry entry, const Call *call)
{
    Stopwatch stopwatch = ods_start_stopwatch();
    int count = ods_call_entry(entry, pair->single, call);
    ods_tally_call(GROUP_LEFT, pair->kinds[0], pair->kinds[1],
                   (int64_t[SIDES]){[SIDE_STOCK] = ods_read_stopwatch(stopwatch)});
    return count;
}

/* -1 if neither geom is a convex trimesh. */
static int time_as_hull(const Call *call, bool single, ShapeKind partner, int64_t *nanoseconds)
{
    Stopwatch stopwatch = ods_start_stopwatch();
    int count = ods_collide_mesh_as_hull(call, single, partner);
    *nanoseconds = ods_read_stopwatch(stopwatch);
    return count;
}

/* Without --convex-meshes, the program gets ODE's answer. */
static int time_mesh_for_ode(const Interposed *pair, const Call *call)
{
    const Binding *binding = pair->binding;
    bool is_first = pair->kinds[0] == SHAPE_TRIMESH;
    ShapeKind partner = pair->kinds[is_first];
    SpareContacts spare;
    Call aside = call_aside(is_first ? *call : (Call){call->other, call->convex, call->flags, NULL, 0}, &spare);
    int64_t nanoseconds[SIDES];
    bool may_be_served = binding->layout.mesh.knows_arrays && (binding->taken[partner] || partner == SHAPE_TRIMESH) &&
                         binding->ode.dGetConfiguration == ods_bindings[pair->single].ode.dGetConfiguration;
    if (!may_be_served || time_as_hull(&aside, pair->single, partner, &nanoseconds[SIDE_ODESAT]) < 0)
        return time_as_left(pair, (ColliderEntry){pair->original, 0}, call);

    Stopwatch stopwatch = ods_start_stopwatch();
    int count = call_original(pair, call);
    nanoseconds[SIDE_STOCK] = ods_read_stopwatch(stopwatch);
    ods_tally_call(GROUP_MESHES, SHAPE_TRIMESH, partner, nanoseconds);
    return count;
}

/* With --convex-meshes, the trimesh comes first, and the program gets odesat's answer. */
static int time_mesh_for_odesat(const Interposed *pair, const Call *call)
{
    const Binding *binding = pair->binding;
    ShapeKind partner = pair->kinds[1];
    ColliderEntry beneath = binding->previous_of_meshes[partner];
    bool is_ours_beneath = beneath.function == binding->functions[SHAPE_TRIMESH];
    int64_t nanoseconds[SIDES];
    int count = time_as_hull(call, pair->single, partner, &nanoseconds[SIDE_ODESAT]);
    if (count < 0 && !is_ours_beneath) return time_as_left(pair, beneath, call);
    if (count < 0) {
        ods_end_measuring(); /* that one measures for itself */
        return ods_call_entry(beneath, pair->single, call);
    }

    ColliderEntry stock = beneath;
    if (is_ours_beneath)
        stock = (ColliderEntry){binding->previous[SHAPE_TRIMESH].function, !binding->previous[SHAPE_TRIMESH].reversed};
    SpareContacts spare;
    const Call aside = call_aside(*call, &spare);
    ods_lock_comparisons();
    ods_results()->running = number_of_call(SIDE_STOCK, partner, SHAPE_TRIMESH);
    ods_time_stock(stock, pair->single, &aside, &nanoseconds[SIDE_STOCK]);
    ods_results()->running = 0;
    ods_unlock_comparisons();
    ods_tally_call(GROUP_MESHES, SHAPE_TRIMESH, partner, nanoseconds);
    return count;
}

static int time_pair(void *first, void *second, int flags, void *contacts, int skip)
{
    const Call call = {first, second, flags, contacts, skip};
    const Interposed pair = ods_interposed(first, second);
    if (!ods_begin_measuring()) return call_original(&pair, &call);
    int count;
    if (pair.original == ods_mesh_colliders[pair.single][pair.kinds[1]]) count = time_mesh_for_odesat(&pair, &call);
    else if (pair.kinds[0] == SHAPE_TRIMESH || pair.kinds[1] == SHAPE_TRIMESH) count = time_mesh_for_ode(&pair, &call);
    else count = time_as_left(&pair, (ColliderEntry){pair.original, 0}, &call);
    ods_end_measuring();
    return count;
}

void ods_start_profile(bool single) { ods_interpose(single, time_pair, true); }

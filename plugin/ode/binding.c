#include "binding.h"

#include "classes.h"
#include "messages.h"
#include "options.h"
#include "progress.h"
#include "stats.h"
#include "threads.h"

#include <stdio.h>

Binding ods_bindings[2];

/* Whether a process has shown us more than one ODE. Then one may be busy while another starts. */
static bool several_copies;

bool ods_is_single(const OdeApi *ode) { return strstr(ode->dGetConfiguration(), "ODE_single_precision") != NULL; }

static bool can_see_colliders(const Binding *binding) { return binding->ode.dGetCollider || binding->table; }

static ColliderEntry entry_for(const Binding *binding, ShapeKind first, ShapeKind second)
{
    int row = partner_of(first).ode_class;
    int column = partner_of(second).ode_class;
    ColliderEntry entry = {NULL, 0};
    if (binding->ode.dGetCollider) entry.function = binding->ode.dGetCollider(row, column, &entry.reversed);
    else if (binding->table) entry = binding->table[row * ODE_CLASSES + column];
    return entry;
}

bool ods_current_collider(const Binding *binding, ShapeKind partner, ColliderEntry *entry)
{
    *entry = entry_for(binding, SHAPE_CONVEX, partner);
    return can_see_colliders(binding);
}

/* dSetColliderOverride aborts once ODE is closed, and in stock ODE it always reverses a class with itself,
 * so it could not restore the same bits. Writing to the table has neither fault. */
static void set_collider(const Binding *binding, ShapeKind first, ShapeKind second, ColliderEntry entry)
{
    int row = partner_of(first).ode_class;
    int column = partner_of(second).ode_class;
    if (binding->table) {
        binding->table[column * ODE_CLASSES + row] = (ColliderEntry){entry.function, !entry.reversed};
        binding->table[row * ODE_CLASSES + column] = entry;
    } else if (entry.reversed) {
        binding->ode.dSetColliderOverride(column, row, entry.function);
    } else {
        binding->ode.dSetColliderOverride(row, column, entry.function);
    }
}

static bool is_ours(const Binding *binding, ShapeKind partner)
{
    ColliderEntry now;
    return ods_current_collider(binding, partner, &now) && now.function == binding->functions[partner];
}

static void take(Binding *binding, ShapeKind partner)
{
    if (!is_ours(binding, partner)) ods_current_collider(binding, partner, &binding->previous[partner]);
    set_collider(binding, SHAPE_CONVEX, partner, (ColliderEntry){binding->functions[partner], 0});
    binding->taken[partner] = true;
}

/* If the program has put in a collider of its own since, that one stays. */
static void give_back(Binding *binding, ShapeKind partner)
{
    ColliderEntry now;
    if (!ods_current_collider(binding, partner, &now))
        ods_say("warning: ODE's collider table was not found, so the previous collider cannot be restored");
    else if (now.function == binding->functions[partner])
        set_collider(binding, SHAPE_CONVEX, partner, binding->previous[partner]);
    binding->taken[partner] = false;
}

bool ods_can_read(const Binding *binding, ShapeKind partner)
{
    const MeshLayout *layout = &binding->layout.mesh;
    return partner == SHAPE_TRIMESH ? layout->has_trimeshes
                                    : partner != SHAPE_HEIGHTFIELD || layout->knows_heightfields;
}

static bool is_wanted(ShapeKind partner)
{
    const Options *options = ods_options();
    return !options->disable && (partner == SHAPE_CONVEX || options->partners[partner]);
}

static ColliderFunction *const *mesh_colliders_of(const Binding *binding)
{
    return ods_mesh_colliders[binding - ods_bindings];
}

static void give_back_meshes(Binding *binding)
{
    for (ShapeKind partner = SHAPE_CONVEX; binding->has_meshes && partner < SHAPE_KINDS; partner++)
        if (entry_for(binding, SHAPE_TRIMESH, partner).function == mesh_colliders_of(binding)[partner])
            set_collider(binding, SHAPE_TRIMESH, partner, binding->previous_of_meshes[partner]);
    binding->has_meshes = false;
}

/* A program that is to be fed stock's contacts keeps its meshes. */
static void take_meshes_if_wanted(Binding *binding)
{
    const Options *options = ods_options();
    if (!binding->taken[SHAPE_CONVEX] || !options->convex_meshes) return;
    if (options->compare == COMPARE_FEED_STOCK && binding->functions != ods_colliders[binding - ods_bindings]) return;
    if (!can_see_colliders(binding) || !binding->layout.mesh.knows_arrays) {
        ods_say_once(
            "warning: this ODE's trimeshes or its collider table cannot be read, so no mesh collides as a hull");
        return;
    }
    for (ShapeKind partner = SHAPE_CONVEX; partner < SHAPE_KINDS; partner++) {
        if (!binding->taken[partner] && partner != SHAPE_TRIMESH) continue;
        binding->previous_of_meshes[partner] = entry_for(binding, SHAPE_TRIMESH, partner);
        set_collider(binding, SHAPE_TRIMESH, partner, (ColliderEntry){mesh_colliders_of(binding)[partner], 0});
    }
    binding->has_meshes = true;
}

static void follow_options(Binding *binding)
{
    give_back_meshes(binding);
    for (ShapeKind partner = SHAPE_CONVEX; partner < SHAPE_KINDS; partner++) {
        bool wanted = binding->attached && is_wanted(partner) && ods_can_read(binding, partner);
        if (wanted && !binding->taken[partner]) take(binding, partner);
        if (!wanted && binding->taken[partner]) give_back(binding, partner);
    }
    take_meshes_if_wanted(binding);
}

/* Frees all memory, and has the threads start again with the options in force. */
static void restart_threads(void)
{
    Settings settings = ods_options()->settings;
    for (int i = 0; i < 2; i++)
        settings.takes_any_hull |= ods_bindings[i].attached && !can_see_colliders(&ods_bindings[i]);
    ods_threads_release(&settings);
}

void ods_apply_options(void)
{
    for (int i = 0; i < 2; i++) follow_options(&ods_bindings[i]);
    restart_threads();
}

static bool is_attached(void) { return ods_bindings[0].attached || ods_bindings[1].attached; }

static void announce(const Binding *binding, bool single)
{
    char pairs[SHAPE_KINDS * 24] = "";
    for (ShapeKind kind = SHAPE_CONVEX; kind < SHAPE_KINDS; kind++) {
        size_t used = strlen(pairs);
        if (binding->taken[kind])
            (void)snprintf(pairs + used, sizeof pairs - used, "%sconvex-%s", used ? ", " : "", partner_of(kind).name);
    }
    if (ods_options()->disable) ods_say("disabled by ODESAT_DISABLE; ODE keeps its own colliders");
    else
        ods_say("active: %s%s; %s precision, %s, cache %s, arrays by %s", pairs,
                binding->has_meshes ? ", convex trimeshes" : "", single ? "single" : "double", ods_options_get("simd"),
                ods_options_get("cache"), binding->ode.dGeomGetConvex ? "getter" : "probe");
}

bool ods_learn_layout(const OdeApi *ode)
{
    static Mutex lock = UNLOCKED_MUTEX;
    bool single = ods_is_single(ode);
    Binding *binding = &ods_bindings[single];
    mutex_lock(&lock);
    const char *fault = binding->has_layout ? NULL : ods_probe_layout(ode, single, &binding->layout);
    if (!binding->has_layout && !fault) {
        binding->ode = *ode;
        ods_options_refresh();
        restart_threads();
        binding->has_layout = true;
    }
    mutex_unlock(&lock);
    if (fault) ods_say_once("no distances or casts: %s", fault);
    return !fault;
}

bool ods_attach(const OdeApi *ode, ColliderFunction *const functions[SHAPE_KINDS])
{
    bool single = ods_is_single(ode);
    Binding *binding = &ods_bindings[single];
    GeomLayout layout;
    ods_report_progress(PROGRESS_SAW_ODE);
    const char *fault = ods_probe_layout(ode, single, &layout);
    if (fault) {
        ods_say("not installed: %s", fault);
        return false;
    }
    bool another = binding->attached && binding->ode.dGetConfiguration != ode->dGetConfiguration;
    if (another && memcmp(&layout, &binding->layout, sizeof layout) != 0) {
        ods_say("not installed in a second ODE, whose geoms differ from those of the first");
        return false;
    }
    several_copies |= another || ods_bindings[!single].attached;
    if (!is_attached()) {
        ods_counters_reset();
        ods_forget_warnings();
    }
    if (!several_copies) ods_options_refresh();
    binding->layout = layout;
    binding->ode = *ode;
    binding->table = ode->dGetCollider ? NULL : ods_probe_table(ode);
    binding->functions = functions;
    binding->has_layout = true;
    binding->attached = true;
    if (!several_copies) restart_threads();
    give_back_meshes(binding);
    for (ShapeKind partner = SHAPE_CONVEX; partner < SHAPE_KINDS; partner++)
        binding->taken[partner] = is_ours(binding, partner);
    follow_options(binding);
    if (is_wanted(SHAPE_HEIGHTFIELD) && !ods_can_read(binding, SHAPE_HEIGHTFIELD))
        ods_say("warning: this ODE lays out its heightfields in an unknown way, so they stay with its own collider");
    if (!ods_options()->disable) ods_report_progress(PROGRESS_INSTALLED);
    if (ods_options()->verbose) announce(binding, single);
    return true;
}

static void report_stats(void)
{
    if (is_attached() && ods_options()->stats) ods_say_stats();
}

void ods_detach(void)
{
    report_stats();
    ods_bindings[0].attached = ods_bindings[1].attached = false;
    ods_apply_options();
}

void ods_note_close(bool was_last)
{
    if (was_last && !several_copies) restart_threads();
    else ods_threads_release_own();
}

/* A module that holds the static library can be unloaded with odesat still installed. Then neither ODE's table nor the
 * end of a thread may lead into it any more. At exit nothing is touched, since other threads may still be colliding. */
DESTRUCTOR static void leave_process(void)
{
    if (ods_process_is_exiting()) report_stats();
    else if (ods_bindings[0].has_layout || ods_bindings[1].has_layout) ods_detach();
}

int ods_call_entry(ColliderEntry entry, bool single, const Call *call)
{
    if (!entry.function) return 0;
    if (!entry.reversed) return entry.function(call->convex, call->other, call->flags, call->contacts, call->skip);
    int count = entry.function(call->other, call->convex, call->flags, call->contacts, call->skip);
    for (ptrdiff_t i = 0; i < count; i++) {
        void *slot = (char *)call->contacts + i * call->skip;
        Contact contact = read_contact(slot, single);
        int first_side = contact.part;
        contact.normal = neg(contact.normal);
        contact.part = sides_of(slot, single)[0];
        write_contact(slot, single, contact, call->convex, call->other);
        sides_of(slot, single)[0] = first_side;
    }
    return count;
}

int ods_call_previous(bool single, ShapeKind partner, void *convex, void *other, int flags, void *contacts, int skip)
{
    return ods_call_entry(ods_bindings[single].previous[partner], single,
                          &(Call){convex, other, flags, contacts, skip});
}

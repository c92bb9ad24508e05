#include "binding.h"
#include "messages.h"
#include "options.h"
#include "stats.h"
#include "threads.h"

#include <stdio.h>

Binding ods_bindings[2];

/* Whether a process has shown us more than one ODE. Then one may be busy while another starts. */
static bool several_copies;

bool ods_is_single(const OdeApi *ode) { return strstr(ode->dGetConfiguration(), "ODE_single_precision") != NULL; }

static bool can_see_colliders(const Binding *binding) { return binding->ode.dGetCollider || binding->table; }

bool ods_current_collider(const Binding *binding, ShapeKind partner, ColliderEntry *entry)
{
    int convex = partner_of(SHAPE_CONVEX).ode_class;
    *entry = (ColliderEntry){NULL, 0};
    if (binding->ode.dGetCollider)
        entry->function = binding->ode.dGetCollider(convex, partner_of(partner).ode_class, &entry->reversed);
    else if (binding->table) *entry = binding->table[convex * ODE_CLASSES + partner_of(partner).ode_class];
    return can_see_colliders(binding);
}

/* dSetColliderOverride aborts once ODE is closed, and in stock ODE it always reverses a class with itself,
 * so it could not restore the same bits. Writing to the table has neither fault. */
static void set_collider(const Binding *binding, ShapeKind partner, ColliderEntry entry)
{
    int convex = partner_of(SHAPE_CONVEX).ode_class;
    int other = partner_of(partner).ode_class;
    if (binding->table) {
        binding->table[other * ODE_CLASSES + convex] = (ColliderEntry){entry.function, !entry.reversed};
        binding->table[convex * ODE_CLASSES + other] = entry;
    } else if (entry.reversed) {
        binding->ode.dSetColliderOverride(other, convex, entry.function);
    } else {
        binding->ode.dSetColliderOverride(convex, other, entry.function);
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
    set_collider(binding, partner, (ColliderEntry){binding->functions[partner], 0});
    binding->taken[partner] = true;
}

/* If the program has put in a collider of its own since, that one stays. */
static void give_back(Binding *binding, ShapeKind partner)
{
    ColliderEntry now;
    if (!ods_current_collider(binding, partner, &now))
        ods_say("warning: ODE's collider table was not found, so the previous collider cannot be restored");
    else if (now.function == binding->functions[partner]) set_collider(binding, partner, binding->previous[partner]);
    binding->taken[partner] = false;
}

bool ods_can_read(const Binding *binding, ShapeKind partner)
{
    const TerrainLayout *layout = &binding->layout.terrain;
    return partner == SHAPE_TRIMESH ? layout->has_trimeshes
                                    : partner != SHAPE_HEIGHTFIELD || layout->knows_heightfields;
}

static bool is_wanted(ShapeKind partner)
{
    const Options *options = ods_options();
    return !options->disable && (partner == SHAPE_CONVEX || options->partners[partner]);
}

static void follow_options(Binding *binding)
{
    for (ShapeKind partner = SHAPE_CONVEX; partner < SHAPE_KINDS; partner++) {
        bool wanted = binding->attached && is_wanted(partner) && ods_can_read(binding, partner);
        if (wanted && !binding->taken[partner]) take(binding, partner);
        if (!wanted && binding->taken[partner]) give_back(binding, partner);
    }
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
        ods_say("active: %s; %s precision, %s, cache %s, arrays by %s", pairs, single ? "single" : "double",
                ods_options_get("simd"), ods_options_get("cache"), binding->ode.dGeomGetConvex ? "getter" : "probe");
}

#define UNKNOWN_LAYOUT "this ODE lays out its geoms in an unknown way (0.16.2 to 0.16.6 are tested)"

bool ods_learn_layout(const OdeApi *ode)
{
    static Mutex lock = UNLOCKED_MUTEX;
    bool single = ods_is_single(ode);
    Binding *binding = &ods_bindings[single];
    mutex_lock(&lock);
    if (!binding->has_layout && ods_probe_layout(ode, single, &binding->layout)) {
        binding->ode = *ode;
        ods_options_refresh();
        restart_threads();
        binding->has_layout = true;
    }
    mutex_unlock(&lock);
    if (!binding->has_layout) ods_say_once("no distances or casts: " UNKNOWN_LAYOUT);
    return binding->has_layout;
}

bool ods_attach(const OdeApi *ode, ColliderFunction *const functions[SHAPE_KINDS])
{
    bool single = ods_is_single(ode);
    Binding *binding = &ods_bindings[single];
    GeomLayout layout;
    if (!ods_probe_layout(ode, single, &layout)) {
        ods_say("not installed: " UNKNOWN_LAYOUT);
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
    for (ShapeKind partner = SHAPE_CONVEX; partner < SHAPE_KINDS; partner++)
        binding->taken[partner] = is_ours(binding, partner);
    follow_options(binding);
    if (is_wanted(SHAPE_HEIGHTFIELD) && !ods_can_read(binding, SHAPE_HEIGHTFIELD))
        ods_say("warning: this ODE lays out its heightfields in an unknown way, so they stay with its own collider");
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

int ods_call_previous(bool single, ShapeKind partner, void *convex, void *other, int flags, void *contacts, int skip)
{
    ColliderEntry previous = ods_bindings[single].previous[partner];
    if (!previous.function) return 0;
    if (!previous.reversed) return previous.function(convex, other, flags, contacts, skip);
    int count = previous.function(other, convex, flags, contacts, skip);
    for (ptrdiff_t i = 0; i < count; i++) {
        Contact contact = read_contact((char *)contacts + i * skip, single);
        contact.normal = neg(contact.normal);
        contact.part = -1;
        write_contact((char *)contacts + i * skip, single, contact, convex, other);
    }
    return count;
}

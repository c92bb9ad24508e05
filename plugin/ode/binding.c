#include "binding.h"

#include "../base/text.h"
#include "../dispatch/pairs.h"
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
    int row = class_of(first).ode_class;
    int column = class_of(second).ode_class;
    ColliderEntry entry = {NULL, 0};
    if (binding->ode.dGetCollider) entry.function = binding->ode.dGetCollider(row, column, &entry.reversed);
    else if (binding->table) entry = binding->table[row * ODE_CLASSES + column];
    return entry;
}

bool ods_current_collider(const Binding *binding, ColliderEntry *entry)
{
    *entry = entry_for(binding, SHAPE_CONVEX, SHAPE_CONVEX);
    return can_see_colliders(binding);
}

/* dSetColliderOverride aborts once ODE is closed, and in stock ODE it always reverses a class with itself, so it could
 * not restore the same bits. Writing to the table has neither fault. */
static void set_collider(const Binding *binding, ShapeKind first, ShapeKind second, ColliderEntry entry)
{
    int row = class_of(first).ode_class;
    int column = class_of(second).ode_class;
    if (binding->table) {
        binding->table[column * ODE_CLASSES + row] = (ColliderEntry){entry.function, !entry.reversed};
        binding->table[row * ODE_CLASSES + column] = entry;
    } else if (entry.reversed) {
        binding->ode.dSetColliderOverride(column, row, entry.function);
    } else {
        binding->ode.dSetColliderOverride(row, column, entry.function);
    }
}

bool ods_can_read(const Binding *binding, ShapeKind kind)
{
    const MeshLayout *layout = &binding->layout.mesh;
    return kind == SHAPE_TRIMESH ? layout->has_trimeshes : kind != SHAPE_HEIGHTFIELD || layout->knows_heightfields;
}

/* Puts a function in ODE's table, or with null the previous one. If the program has put in a collider of its own since
 * we did, that one stays. */
static void place(Binding *binding, ShapeKind first, ShapeKind second, ColliderFunction *function)
{
    ColliderFunction *placed = binding->placed[first][second];
    ColliderEntry now = entry_for(binding, first, second);
    if (function == placed) return;
    if (!placed) {
        binding->previous[second][first] = (ColliderEntry){now.function, !now.reversed};
        binding->previous[first][second] = now;
    }
    if (!function && !can_see_colliders(binding))
        ods_say_once("warning: ODE's collider table was not found, so the previous collider cannot be restored");
    else if (!placed || now.function == placed || !can_see_colliders(binding))
        set_collider(binding, first, second,
                     function ? (ColliderEntry){function, 0} : binding->previous[first][second]);
    binding->placed[first][second] = binding->placed[second][first] = function;
}

static bool is_wanted(ShapeKind kind)
{
    return !ods_options()->disable && (kind == SHAPE_CONVEX || ods_options()->kinds[kind]);
}

static bool should_serve(const Binding *binding, const PairRow *row)
{
    if (!row || row->role == ONLY_FOR_QUERIES || !binding->attached) return false;
    if (row->role == FOR_SOLID_MESHES && !(binding->has_solid_meshes && can_see_colliders(binding))) return false;
    if (ods_options()->only_convex_pairs && row->first != SHAPE_CONVEX) return false;
    return is_wanted(row->first) && is_wanted(row->second) && ods_can_read(binding, row->first) &&
           ods_can_read(binding, row->second);
}

static bool has_solid_meshes(const Binding *binding)
{
    if (!binding->attached || !is_wanted(SHAPE_TRIMESH) || !ods_options()->convex_meshes) return false;
    if (!binding->layout.mesh.knows_arrays)
        ods_say_once("warning: this ODE's trimeshes cannot be read, so none is solid");
    return binding->layout.mesh.knows_arrays;
}

static void follow_options(Binding *binding)
{
    binding->has_solid_meshes = has_solid_meshes(binding);
    const PairRow *row;
    for (int i = 0; (row = ods_pair_at(i)); i++) {
        bool serves = binding->serves[row->first][row->second] = binding->serves[row->second][row->first] =
            should_serve(binding, row);
        ColliderFunction *own = ods_colliders[binding == &ods_bindings[1]][row->first][row->second];
        place(binding, row->first, row->second, !serves ? NULL : binding->wrapper ? binding->wrapper : own);
    }
}

/* ODE fills its table anew when it starts, and a second ODE has a table of its own. */
static void forget_lost_places(Binding *binding)
{
    for (ShapeKind a = SHAPE_CONVEX; a < SHAPE_KINDS; a++)
        for (ShapeKind b = SHAPE_CONVEX; b < SHAPE_KINDS; b++)
            if (entry_for(binding, a, b).function != binding->placed[a][b]) binding->placed[a][b] = NULL;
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
    char pairs[MAX_MESSAGE] = "";
    const PairRow *row;
    for (int i = 0; (row = ods_pair_at(i)); i++)
        if (binding->serves[row->first][row->second])
            append_text(pairs, sizeof pairs, "%s%s-%s", i ? ", " : "", class_of(row->first).name,
                        class_of(row->second).name);
    if (ods_options()->disable) ods_say("disabled by ODESAT_DISABLE; ODE keeps its own colliders");
    else
        ods_say("active: %s%s; %s precision, %s, cache %s, arrays by %s", pairs,
                binding->has_solid_meshes ? ", solid convex trimeshes" : "", single ? "single" : "double",
                ods_options_get("simd"), ods_options_get("cache"), binding->ode.dGeomGetConvex ? "getter" : "probe");
}

bool ods_learn_layout(const OdeApi *ode)
{
    static Mutex lock = UNLOCKED_MUTEX;
    bool single = ods_is_single(ode);
    Binding *binding = &ods_bindings[single];
    ods_mutex_lock(&lock);
    const char *fault = binding->has_layout ? NULL : ods_probe_layout(ode, single, &binding->layout);
    if (!binding->has_layout && !fault) {
        binding->ode = *ode;
        ods_options_refresh();
        restart_threads();
        binding->has_layout = true;
    }
    ods_mutex_unlock(&lock);
    if (fault) ods_say_once("no distances or casts: %s", fault);
    return !fault;
}

bool ods_attach(const OdeApi *ode, ColliderFunction *wrapper)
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
    binding->wrapper = wrapper;
    binding->has_layout = true;
    binding->attached = true;
    if (!several_copies) restart_threads();
    forget_lost_places(binding);
    follow_options(binding);
    if (is_wanted(SHAPE_HEIGHTFIELD) && !ods_can_read(binding, SHAPE_HEIGHTFIELD))
        ods_say("warning: this ODE lays out its heightfields in an unknown way, so they stay with its own collider");
    if (is_wanted(SHAPE_TRIMESH) && !ods_can_read(binding, SHAPE_TRIMESH) &&
        strstr(ode->dGetConfiguration(), "ODE_EXT_trimesh"))
        ods_say("warning: this ODE lays out its trimeshes in an unknown way, so they stay with its own colliders");
    ods_report_progress(ods_options()->disable ? PROGRESS_DISABLED : PROGRESS_INSTALLED);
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
    if (!entry.reversed) return call_function(entry.function, call);
    int count = entry.function(call->geoms[1], call->geoms[0], call->flags, call->contacts, call->skip);
    for (int i = 0; i < count; i++) {
        Contact contact = read_contact(slot_of(call, i), single);
        write_contact(
            call, i, single,
            (Contact){contact.position, neg(contact.normal), contact.depth, {contact.sides[1], contact.sides[0]}});
    }
    return count;
}

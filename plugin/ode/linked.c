/* The public functions, for a program that links odesat and ODE. */
#include "linked.h"

#include "../include/odesat.h"
#include "binding.h"
#include "messages.h"
#include "options.h"
#include "stats.h"
#include "threads.h"

#define SAME_PLACE(theirs, ours) \
    (offsetof(dContactGeom, theirs) == (IS_SINGLE ? offsetof(SingleContact, ours) : offsetof(DoubleContact, ours)))
_Static_assert(SAME_PLACE(normal, normal) && SAME_PLACE(depth, depth) && SAME_PLACE(g1, geoms) &&
                   SAME_PLACE(side1, sides),
               "dContactGeom is not as in ODE 0.16");
#define HAS_ITS_NUMBER(KIND, name, class_name, class_number, ...) (int)(class_name) == (class_number) &&
_Static_assert(EACH_KIND(HAS_ITS_NUMBER)(int) dFirstSpaceClass == ODE_FIRST_SPACE_CLASS &&
                   (int)dGeomNumClasses == ODE_CLASSES,
               "the geom classes are not as in ODE 0.16");

/* Under other names, so that this compiles and runs with or without the patches. */
#ifdef ON_WINDOWS
#define OPTIONAL_FUNCTION(name) ods_function_beside(dGetConfiguration(), #name)
#else
#define DECLARE_GETTER(result, name, parameters) extern result optional_##name parameters WEAKLY_LINKED_AS(#name);
EACH_ODE_GETTER(DECLARE_GETTER)
#define OPTIONAL_FUNCTION(name) optional_##name
#endif

static OdeApi linked_ode(void)
{
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LINK_FUNCTION(result, name, parameters) .name = (result(*) parameters)(AnyFunction *)(name),
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LINK_GETTER(result, name, parameters) .name = (result(*) parameters)OPTIONAL_FUNCTION(name),
#define LINK_CREATOR(KIND, name, class_name, class_number, creator, ...) (AnyFunction *)(creator),
    return (OdeApi){.creators = {EACH_KIND(LINK_CREATOR)},
                    EACH_ODE_FUNCTION(LINK_FUNCTION) EACH_ODE_GETTER(LINK_GETTER)};
}

static const char *precision_name(bool single) { return single ? "single" : "double"; }

bool ods_precision_matches(size_t callers_real, const char *refusal)
{
    OdeApi ode = linked_ode();
    if (ods_is_single(&ode) != IS_SINGLE)
        ods_say("%s: odesat was built for %s precision, but this ODE uses %s. Build odesat against this ODE", refusal,
                precision_name(IS_SINGLE), precision_name(!IS_SINGLE));
    else if (callers_real != sizeof(dReal))
        ods_say("%s: the program was compiled for %s precision, but this ODE uses %s", refusal,
                precision_name(!IS_SINGLE), precision_name(IS_SINGLE));
    return ods_is_single(&ode) == IS_SINGLE && callers_real == sizeof(dReal);
}

bool ods_learn_linked_layout(void)
{
    OdeApi ode = linked_ode();
    if (ods_is_single(&ode) == IS_SINGLE) return ods_learn_layout(&ode);
    ods_say_once("no distances or casts: odesat was built for %s precision, but this ODE uses %s",
                 precision_name(IS_SINGLE), precision_name(!IS_SINGLE));
    return false;
}

void odesat_start_inside_ode(void)
{
    OdeApi ode = linked_ode();
    ods_attach(&ode, NULL);
}

/* ODE cannot say whether it is initialised. But if it was not, starting it erases our override. */
static bool is_surely_closed(void)
{
    const Binding *binding = &ods_bindings[IS_SINGLE];
    if (!dInitODE2(0)) return true;
    ColliderEntry now;
    bool erased = binding->serves[SHAPE_CONVEX][SHAPE_CONVEX] && ods_current_collider(binding, &now) &&
                  now.function == binding->previous[SHAPE_CONVEX][SHAPE_CONVEX].function;
    (dCloseODE)();
    return erased;
}

void odesat_close_ode(void)
{
    (dCloseODE)();
    if (ods_bindings[IS_SINGLE].has_layout) ods_note_close(is_surely_closed());
}

int odesat_install_checked(size_t size_of_real)
{
    if (!ods_precision_matches(size_of_real, "not installed")) return -1;
    if (!dInitODE2(0)) { /* ODE aborts on most calls unless it is initialised */
        ods_say("not installed: ODE cannot be initialised");
        return -1;
    }
    OdeApi ode = linked_ode();
    bool attached = ods_attach(&ode, NULL);
    (dCloseODE)();
    if (!attached) return -1;
    if (!is_surely_closed()) return 0;
    ods_detach();
    ods_say("not installed: call dInitODE2 before odesat_install");
    return -1;
}

int(odesat_install)(void) { return odesat_install(); }
void odesat_uninstall(void) { ods_detach(); }
const char *odesat_version(void) { return ODESAT_VERSION; }

int odesat_set_option(const char *name, const char *value)
{
    if (!ods_options_set(name, value)) return -1;
    ods_apply_options();
    return 0;
}

const char *odesat_get_option(const char *name) { return ods_options_get(name); }
uint64_t odesat_get_counter(const char *name) { return ods_counter_named(name); }
const char *odesat_counter_name(int index) { return ods_counter_name(index); }
void odesat_reset_counters(void) { ods_counters_reset(); }
void odesat_set_message_handler(odesat_message_handler *handler, void *user) { ods_set_message_handler(handler, user); }

/* The entry points of libodesat-preload.so: it stands in for the functions that start ODE, passes each call
 * on to the ODE that the caller would have reached, and then installs the collider there.
 *
 * It is not linked to ODE, since that could load another copy than the program's own. */
#include "../compare/compare.h"
#include "../compare/measure.h"
#include "../compare/profile.h"
#include "../compare/tally.h"
#include "../ode/binding.h"
#include "../ode/messages.h"
#include "../ode/options.h"
#include "../ode/progress.h"
#include "census.h"
#include "lookup.h"

#include <dlfcn.h>

#define INIT_COLLIDERS "_Z14dInitCollidersv"
#define FINISH_COLLIDERS "_Z15dFinitCollidersv"

EXPORTED void dInitODE(void);
EXPORTED int dInitODE2(unsigned flags);
/* ODE's own start-up calls this one, which catches a program that got dInitODE2 from dlsym. */
EXPORTED void init_colliders(void) LINKED_AS(INIT_COLLIDERS);
EXPORTED void dCloseODE(void);
/* Only the last close calls this one. */
EXPORTED void finish_colliders(void) LINKED_AS(FINISH_COLLIDERS);

static _Thread_local unsigned colliders_started;
/* Whether some ODE binds its own calls to itself, so that we never hear of them. */
static atomic_bool some_ode_binds_itself;

static void attach_to(void *library)
{
    bool complete = true;
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOAD_OPTIONAL(result, name, parameters) ode.name = (result(*) parameters)ods_function_in(library, #name);
#define LOAD_REQUIRED(result, name, parameters) LOAD_OPTIONAL(result, name, parameters) complete &= ode.name != NULL;
#define LOAD_CREATOR(KIND, name, class_name, class_number, creator, ...) \
    complete &= (ode.creators[SHAPE_##KIND] = ods_function_in(library, #creator)) != NULL;
    OdeApi ode;
    EACH_KIND(LOAD_CREATOR)
    EACH_ODE_FUNCTION(LOAD_REQUIRED)
    EACH_ODE_GETTER(LOAD_OPTIONAL)
    ods_report_progress(PROGRESS_SAW_ODE);
    if (!complete) {
        ods_say("not installed: this ODE does not export all the functions that odesat needs");
        return;
    }
    bool single = ods_is_single(&ode);
    bool has_odesat_inside = ods_function_in(library, "odesat_version") != NULL; /* and so no stock to compare */
    bool compare = ods_options()->compare != COMPARE_OFF && !has_odesat_inside;
    if (compare && !ods_results()) {
        ods_say_once("warning: there is no memory for a comparison");
        compare = false;
    }
    if (compare)
        ods_prepare_measuring(single, ods_function_in(library, "dGetDebugHandler"),
                              ods_function_in(library, "dSetDebugHandler"));

    if (!ods_attach(&ode, compare ? ods_comparers[single] : NULL) || ods_options()->disable) return;
    if (compare) ods_start_profile(single);
    else ods_start_census(single);
}

/* For an ODE that binds its own calls to itself, so that init_colliders never hears of it. Only a first start installs:
 * a nested one must not undo an override that the program has made since. */
static void attach_unless_running(void *library)
{
    if (colliders_started == 0) some_ode_binds_itself = true;
    for (int i = 0; i < 2; i++) {
        const Binding *binding = &ods_bindings[i];
        ColliderEntry now;
        if (binding->attached &&
            (AnyFunction *)binding->ode.dGetConfiguration == ods_function_in(library, "dGetConfiguration") &&
            ods_current_collider(binding, &now) &&
            now.function != binding->previous[SHAPE_CONVEX][SHAPE_CONVEX].function)
            return;
    }
    attach_to(library);
}

void init_colliders(void)
{
    void *ode = ods_find_ode(CALLER(), INIT_COLLIDERS);
    AnyFunction *real = ods_function_in(ode, INIT_COLLIDERS);
    if (!real) return;
    real();
    colliders_started++;
    attach_to(ode);
    dlerror(); /* our failed look-ups are not the program's */
}

static int start_ode(const void *caller, const char *name, const unsigned *flags)
{
    void *ode = ods_find_ode(caller, name);
    AnyFunction *real = ods_function_in(ode, name);
    unsigned before = colliders_started;
    int started = real != NULL;
    if (real && flags) started = ((int (*)(unsigned))real)(*flags);
    else if (real) real();
    if (started && colliders_started == before) attach_unless_running(ode);
    dlerror();
    return started;
}

void dInitODE(void) { start_ode(CALLER(), "dInitODE", NULL); }
int dInitODE2(unsigned flags) { return start_ode(CALLER(), "dInitODE2", &flags); }

static void close_ode(const void *caller, const char *name)
{
    AnyFunction *real = ods_function_for(caller, name);
    if (real) real();
}

void finish_colliders(void)
{
    close_ode(CALLER(), FINISH_COLLIDERS);
    ods_note_close(true);
}

void dCloseODE(void)
{
    close_ode(CALLER(), "dCloseODE");
    if (some_ode_binds_itself) ods_note_close(false);
}

/* The preloaded library also stands in for ODE's two steppers, so that a comparison can time them. */
#include "../preload/lookup.h"
#include "stopwatch.h"
#include "tally.h"

/* The size of the step is a float or a double. Either passes through a double's place unchanged. */
typedef int Stepper(void *world, double size);
EXPORTED Stepper dWorldStep, dWorldQuickStep;

/* A process can have more than one ODE, so the function is looked up anew for each new caller. */
typedef struct {
    const char *name;
    const void *caller;
    Stepper *function;
} KnownStepper;

static int step_world(KnownStepper *known, const void *caller, void *world, double size)
{
    if (known->caller != caller) known->function = (Stepper *)ods_function_for(known->caller = caller, known->name);
    if (!known->function) return 0;
    if (!ods_is_comparing()) return known->function(world, size);
    Stopwatch stopwatch = ods_start_stopwatch();
    int result = known->function(world, size);
    ods_results()->solver_nanoseconds += ods_read_stopwatch(stopwatch);
    return result;
}

int dWorldStep(void *world, double size)
{
    static _Thread_local KnownStepper known = {"dWorldStep", NULL, NULL};
    return step_world(&known, CALLER(), world, size);
}

int dWorldQuickStep(void *world, double size)
{
    static _Thread_local KnownStepper known = {"dWorldQuickStep", NULL, NULL};
    return step_world(&known, CALLER(), world, size);
}

/* For code that is linked to ODE and compiled with its headers. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* Whether the caller, odesat and ODE agree on dReal. If not, says so, starting with `refusal`. */
bool ods_precision_matches(size_t callers_real, const char *refusal);

/* A patched ODE calls this as it sets up its colliders, when odesat_install cannot yet run. */
void odesat_start_inside_ode(void);

#define IS_SINGLE (sizeof(dReal) == sizeof(float))

/* For a query that comes before any install. Fails with a message. */
bool ods_learn_linked_layout(void);

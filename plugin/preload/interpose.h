/* Puts one function, a hook, in place of each collider in ODE's table that is not odesat's, so that it hears of the
 * pairs that are left to ODE. Only the first ODE of a process is watched. */
#pragma once
#include "../ode/binding.h"

/* A call that has reached the stand-in. */
typedef struct {
    ColliderFunction *original;
    ShapeKind kinds[2];
} Interposed;

/* For a binding that has just been attached. */
void ods_interpose(bool single, ColliderFunction *hook);

Interposed ods_interposed(void *first, void *second);

/* Other threads may be reading the entry, and either function serves them. */
void ods_put_back(const Interposed *call);

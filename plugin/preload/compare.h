/* odesat-run --compare: both colliders answer every pair, and a report follows at exit. */
#ifndef ODESAT_PRELOAD_COMPARE_H
#define ODESAT_PRELOAD_COMPARE_H

#include "../ode/binding.h"

/* Like ods_colliders. */
extern ColliderFunction *const ods_comparers[2][SHAPE_KINDS];

/* Takes ODE's dGetDebugHandler and dSetDebugHandler, with which a failed assertion in stock is survived. */
void ods_compare_guard(bool single, AnyFunction *get_handler, AnyFunction *set_handler);

#endif

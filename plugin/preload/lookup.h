/* Finds the ODE that a call would have reached if this library were not in front of it. */
#pragma once
#include "../base/platform.h"

/* As the dynamic linker does: the global scope first, then the caller's own. A tail call hides the caller. Null, with a
 * message, if no library has that function. */
void *ods_find_ode(const void *caller, const char *name);

/* Null if the library is, or lacks it. */
AnyFunction *ods_function_in(void *library, const char *name);

/* Both of those. */
AnyFunction *ods_function_for(const void *caller, const char *name);

/* The kernel without SIMD. */
#include "flags.h"

#define ODESAT_SCALAR
#define ODESAT_BACKEND scalar
#define ODESAT_SIMD_HEADER "scalar.h"
#include "../dispatch/kernel.c"

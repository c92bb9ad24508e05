/* The kernel for the SIMD that every processor of the architecture has. */
#include "flags.h"

#if defined(__x86_64__)
#define ODESAT_BACKEND sse2
#define ODESAT_SIMD_HEADER "sse2.h"
#elif defined(__aarch64__)
#define ODESAT_BACKEND neon
#define ODESAT_SIMD_HEADER "neon.h"
#endif

#ifdef ODESAT_BACKEND
#include "../dispatch/kernel.c"
#endif

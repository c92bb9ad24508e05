/* States an invariant. The library must never abort its host, so only a build with ODESAT_ASSERTIONS checks them,
 * whatever NDEBUG says. The tests' sanitized builds and the fuzzer are such builds. */
#pragma once

#ifdef ODESAT_ASSERTIONS
#include <stdio.h>
#include <stdlib.h>
#define ASSERT(condition) \
    ((condition) ? (void)0 : ((void)fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition), abort()))
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif

/* The kernel for AVX2. It runs only where the processor has that. */
#include "flags.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,bmi,bmi2,popcnt")
#endif

#define WITH_AVX2
#define ODESAT_BACKEND avx2
#define ODESAT_SIMD_HEADER "avx2.h"
#include "../dispatch/kernel.c"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif

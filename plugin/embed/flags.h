/* Stands in for the compiler flags of odesat's own build, so that the files in this folder need none. It comes before
 * any other header. */
#ifndef ODESAT_EMBED_FLAGS_H
#define ODESAT_EMBED_FLAGS_H

#ifndef __GNUC__
#error "odesat needs GCC or Clang. A program that is built with MSVC can use odesat.dll."
#endif

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

/* Contraction into fused multiply-adds would give other bits on other processors, and fast math would drop the checks
 * for NaN. Clang has no pragma that turns the optimiser on, or that wholly undoes fast math. */
#ifdef __clang__
#if __FINITE_MATH_ONLY__
#error "Compile odesat's files with -fno-fast-math."
#endif
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("O3", "inline", "no-fast-math", "fp-contract=off", "no-math-errno")
#endif

#endif

/* The kernel: a function for each partner. */
#pragma once
#include "pair/plane.inl"
#include "pair/two_hulls.inl"

#define KERNEL_ENTRY(KIND, name, ...) collide_##name,
#define KERNEL_NAMED(text) \
    { \
        text, { EACH_PARTNER(KERNEL_ENTRY) } \
    }

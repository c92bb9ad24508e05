/* The kernel: a function for each partner. */
#pragma once
#include "pair/hulls.inl"
#include "pair/plane.inl"
#include "pair/ray.inl"
#include "pair/rounds.inl"
#include "pair/sphere.inl"
#include "pair/terrain.inl"

#define KERNEL_ENTRY(KIND, name, ...) collide_##name,
#define KERNEL_NAMED(text, queries) \
    { \
        text, {EACH_PARTNER(KERNEL_ENTRY)}, queries \
    }

/* The kernel: a function for each partner. */
#pragma once
#include "hulls.inl"
#include "plane.inl"
#include "ray.inl"
#include "rounds.inl"
#include "sphere.inl"
#include "terrain.inl"

#define KERNEL_ENTRY(KIND, name, ...) collide_##name,
#define KERNEL_NAMED(text, queries) \
    { \
        text, {EACH_PARTNER(KERNEL_ENTRY)}, queries \
    }

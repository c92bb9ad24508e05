/* The kernel: a function for each partner. */
#pragma once
#include "hulls.inl"
#include "plane.inl"
#include "ray.inl"
#include "rounds.inl"
#include "sphere.inl"
#include "terrain.inl"

#define DEFINE_ENTRY(KIND, name, ...) \
    static Status enter_##name(Collider *collider, const Shape shapes[2], Demand demand, Contacts *contacts) \
    { \
        Status status = collide_##name(collider, shapes, demand, contacts); \
        clear_wide_registers(); \
        return status; \
    }
EACH_PARTNER(DEFINE_ENTRY)

#define KERNEL_ENTRY(KIND, name, ...) enter_##name,
#define KERNEL_NAMED(text, queries) \
    { \
        text, {EACH_PARTNER(KERNEL_ENTRY)}, queries \
    }

/* The entry points of the kernel for convex pairs. Each ends by clearing the wide registers. */
#pragma once
#include "../collider/collider.h"
#include "hull_cast.inl"
#include "hull_hull.inl"
#include "hull_plane.inl"
#include "hull_ray.inl"
#include "hull_round.inl"
#include "hull_sphere.inl"
#include "speculative.inl"

/* The instrumented build for tests and tools learns here which techniques are off. */
#ifndef ON_ENTRY
#define ON_ENTRY(collider) ((void)0)
#endif

/* ODE keeps these pairs, so only a query with a separation asks for them. */
#define collide_box_solid collide_within_separation

#define DEFINE_ENTRY(name) \
    static Status enter_##name(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold) \
    { \
        ON_ENTRY(collider); \
        Status status = collide_##name(collider, shapes, settings, manifold); \
        clear_wide_registers(); \
        return status; \
    }
EACH_KERNEL_PAIR(DEFINE_ENTRY)

static bool enter_cast_hulls(Collider *collider, const Shape shapes[2], const Translation *move, Manifold *manifold)
{
    ON_ENTRY(collider);
    bool is_answered = cast_hulls(collider, shapes, move, manifold);
    clear_wide_registers();
    return is_answered;
}

/* The fields of a Backend that come from here. */
#define KERNEL_PAIR_ENTRY(name) .name = enter_##name,
#define CONVEX_KERNEL EACH_KERNEL_PAIR(KERNEL_PAIR_ENTRY).cast_hulls = enter_cast_hulls

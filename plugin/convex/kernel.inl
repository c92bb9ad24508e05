/* The entry points of the kernel for convex pairs. Each ends by clearing the wide registers. */
#pragma once
#include "hull_cast.inl"
#include "hull_hull.inl"
#include "hull_plane.inl"
#include "hull_ray.inl"
#include "hull_round.inl"
#include "hull_sphere.inl"
#include "speculative.inl"
#include "unprepared.h"

/* The instrumented build for tests and tools learns here which techniques are off. */
#ifndef ON_ENTRY
#define ON_ENTRY(collider) ((void)0)
#endif

/* Neither shape has a hull to look up, so the contact cache would save little. */
ALWAYS_INLINE Status collide_box_solid(Collider *collider, const Shape shapes[2], QuerySettings settings,
                                       Manifold *manifold)
{
    return settings.yes_or_no ? ods_collide_yes_or_no(collider, shapes, manifold)
                              : collide_within_separation(collider, shapes, settings, manifold);
}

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

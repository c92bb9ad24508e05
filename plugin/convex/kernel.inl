/* The kernel: a function for each partner. */
#pragma once
#include "hull_hull.inl"
#include "hull_plane.inl"
#include "hull_ray.inl"
#include "hull_round.inl"
#include "hull_sphere.inl"
#include "../mesh/driver.h"

#define collide_trimesh ods_collide_hull_mesh
#define collide_heightfield ods_collide_hull_mesh

#define DEFINE_ENTRY(KIND, name, ...) \
    static Status enter_##name(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *contacts) \
    { \
        Status status = collide_##name(collider, shapes, settings, contacts); \
        clear_wide_registers(); \
        return status; \
    }
EACH_PARTNER(DEFINE_ENTRY)

#define KERNEL_ENTRY(KIND, name, ...) enter_##name,
#define KERNEL_NAMED(text, ...) \
    { \
        text, {EACH_PARTNER(KERNEL_ENTRY)}, __VA_ARGS__ \
    }

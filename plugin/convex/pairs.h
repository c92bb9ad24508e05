/* The pairs of convex shapes that are compiled once. Those with a hull are in the kernel: see collider/backend.h. */
#pragma once
#include "../collider/collider.h"

Status ods_collide_two_rounds(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold);
Status ods_collide_solid_plane(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold);

Status ods_cast_solids(Collider *collider, const Shape shapes[2], Translation move, Manifold *manifold);
Status ods_cast_at_plane(Collider *collider, const Shape shapes[2], Translation move, Manifold *manifold);

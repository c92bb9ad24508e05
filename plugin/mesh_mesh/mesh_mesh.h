/* A trimesh against a trimesh or a heightfield. */
#pragma once
#include "../collider/collider.h"

Status ods_collide_two_meshes(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold);

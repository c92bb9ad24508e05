/* A detailed trimesh on a convex solid that is larger than it, as a robot's link on a table. */
#pragma once
#include "../mesh/driver.h"

static inline bool is_small_beside_solid(const MeshQuery *query)
{
    const Trimesh *mesh = &query->shapes[1].source->mesh;
    if (query->shapes[1].kind != SHAPE_TRIMESH || !mesh->tree || mesh->filter) return false;
    const float *half = mesh->tree->extents;
    return length((Vec3){half[0], half[1], half[2]}) < query->extents.radius && mesh->triangle_count > MAX_PLAIN_MESH;
}

/* For such a pair. Fails, with the manifold empty, if it is left to the mesh driver. */
bool ods_collide_with_large_solid(const MeshQuery *query, Manifold *manifold);

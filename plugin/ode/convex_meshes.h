/* A trimesh that is convex collides as its hull, which is quicker, and exact at any depth. */
#pragma once
#include "../collider/collider.h"
#include "../mesh/source.h"

/* The shapes are in the order of the table of pairs. Fails, with the manifold still to be found, unless one is such a
 * mesh. Unless it is solid, surfaces that do not cross get no contacts. */
bool ods_collide_as_hulls(Collider *collider, const Shape shapes[2], QuerySettings settings, bool is_solid,
                          Manifold *manifold);

/* A verdict is checked against the whole mesh on each call, and must be reached anew after each edit. That pays only
 * for a small mesh. But a solid one has no other way to collide. */
static inline bool may_be_hull(const Shape *shape, bool is_solid)
{
    if (shape->kind != SHAPE_TRIMESH) return false;
    const Trimesh *mesh = &shape->source->mesh;
    return (is_solid || mesh->triangle_count <= MAX_SMALL_MESH) && !mesh->fetch && !mesh->filter;
}

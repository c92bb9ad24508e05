/* Two meshes for the length of one query: their bounds, their trees, and the way into and out of their common frame. */
#pragma once
#include "../collider/collider.h"
#include "near_parts.h"

typedef struct {
    Vec3 center, extents;
} MeshBox;

/* Its arrays are in the order of the shapes. */
typedef struct {
    Collider *collider;
    const MeshMeshKernel *kernel;
    const Shape *shapes;
    QuerySettings settings;
    Pose poses[2];    /* of each mesh, in the other's frame */
    MeshBox boxes[2]; /* in its own. A heightfield has none */
    int smaller;
    double size; /* of the smaller: the longest half length of its box, which is no more than its radius */
    MeshTree trees[2];
    Triangles field; /* what is near of a heightfield */
    Arena *arena;
} TwoMeshes;

/* Sets all but the settings, the arena, the trees and the field. If a mesh is empty, the size is 0. */
Status ods_open_two_meshes(Collider *collider, const Shape shapes[2], TwoMeshes *query, bool *may_meet);

/* Around one mesh's box and a margin, in the other's frame. */
Region ods_region_around(const TwoMeshes *query, int index, double margin);

/* Both take what is within a margin of the other mesh. A heightfield is gathered first. A tree has no nodes if nothing
 * is near. */
Status ods_gather_field(TwoMeshes *query, double margin);
Status ods_find_tree_of(TwoMeshes *query, int index, double margin);

MeshSide ods_side_of(const TwoMeshes *query, int index, int coarse);

/* The contacts lie along the axes of the shape with this index, and point into it. Their first triangle is that
 * shape's. */
void ods_place_mesh_contacts(const TwoMeshes *query, int index, const LocalContact *found, int count,
                             Manifold *manifold);

/* For two trimeshes, if they are within the maximum separation. It opens the arena. */
Status ods_add_closest_points(TwoMeshes *query, Manifold *manifold);

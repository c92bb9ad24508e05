/* A mesh, or a part of one, as arrays with a tree of boxes. That is how ODE keeps a trimesh. The near triangles of a
 * heightfield, or of a trimesh whose tree cannot be used, are put in the same form for the length of a query.
 *
 * As in OPCODE, the nodes of a subtree lie together, with its root first and then the first child's subtree. */
#pragma once
#include "../mesh/source.h"

typedef struct {
    Trimesh arrays;
    const Triangle *list; /* if not null, the leaves count these */
} MeshTree;

/* There must be at least one. Fails if memory is short. */
bool ods_build_mesh_tree(const Triangle *triangles, int count, MeshTree *tree, Arena *arena);

static inline int32_t triangle_of_leaf(const MeshTree *tree, int32_t leaf)
{
    return tree->list ? tree->list[leaf].index : leaf;
}

static inline Vec3 center_of_node(const TreeNode *node)
{
    return (Vec3){node->center[0], node->center[1], node->center[2]};
}

static inline Vec3 extents_of_node(const TreeNode *node)
{
    return (Vec3){node->extents[0], node->extents[1], node->extents[2]};
}

/* A mesh that has sunk into a plane: its deepest vertex, and the submerged ones that span the most. */
#pragma once
#include "../geometry/spanning.h"
#include "dual_descent.inl"

typedef ARRAY_OF(int32_t) LeafList;

/* Those whose parents' boxes reach under the plane. */
ALWAYS_INLINE void list_low_leaves(const MeshSide *side, Vec3 normal, double offset, LeafList *found, Arena *arena)
{
    ARRAY_OF(const TreeNode *) queue = {0};
    const float up[3] = {(float)normal.x, (float)normal.y, (float)normal.z};
    const float sizes[3] = {fabsf(up[0]), fabsf(up[1]), fabsf(up[2])};
    float level = (float)(dot(normal, side->origin) + (offset + 8 * TREE_NOISE) / side->scale +
                          2 * TREE_NOISE * manhattan_length(side->origin));
    if (RESERVE(arena, &queue, 1)) queue.at[queue.count++] = side->tree->arrays.tree;
    for (int done = 0, end; (end = queue.count) > done; done = end) {
        if (!RESERVE(arena, &queue, 2 * (end - done)) || !RESERVE(arena, found, 2 * (end - done) + LANES)) return;
        const TreeNode **next = queue.at + end;
        int32_t *leaves = found->at + found->count;
        for (int i = done; i < end; i++) {
            const float *center = queue.at[i]->center;
            const float *extents = queue.at[i]->extents;
            float lowest = (up[0] * center[0] + up[1] * center[1] + up[2] * center[2]) -
                           (sizes[0] * extents[0] + sizes[1] * extents[1] + sizes[2] * extents[2]);
            sort_children(queue.at[i], islessequal(lowest, level), &next, &leaves);
        }
        queue.count = (int)(next - queue.at);
        found->count = (int)(leaves - found->at);
    }
}

/* Block 3 i + k holds corner k of the leaves from 8 i on. */
ALWAYS_INLINE int choose_low_corners(const MeshSide *side, Vec3 normal, double offset, const LeafList *leaves,
                                     LocalContact found[MAX_CONTACTS], Arena *arena)
{
    int block_count = 3 * blocks_for(leaves->count);
    VecBlock *positions = arena_take(arena, block_count, sizeof *positions);
    float *depths = arena_take(arena, block_count, LANES * sizeof *depths);
    if (arena->failed) return 0;
    pad_leaves(leaves->at, leaves->count);
    for (ptrdiff_t i = 0; i < block_count; i += 3) {
        Lanes3 corners[3];
        read_eight_triangles(side, leaves->at + i / 3 * LANES, corners);
        for (int k = 0; k < 3; k++) {
            Lanes depth = lanes_sub(lanes_of(offset), lanes3_dot(corners[k], lanes3_of_vec(normal)));
            Lanes is_sound = lanes_above(lanes_of(MAX_TRIANGLE_REACH), lanes3_manhattan_length(corners[k]));
            lanes3_store(&positions[i + k], lanes3_select(is_sound, corners[k], lanes3_of_vec((Vec3){0, 0, 0})));
            lanes_store(depths + (i + k) * LANES, lanes_where(is_sound, depth));
        }
    }
    const Candidates candidates = {positions, depths, block_count, MIN_SPACING};
    Maximum deepest = deepest_candidate(&candidates);
    if (deepest.score < 0) return 0;
    int picked[MAX_CONTACTS] = {index_of_max(deepest)};
    const Choice choice = {v_of(normal), &candidates, 0, deepest.score, true};
    int count = 1 + pick_contacts(&choice, candidate_at(&candidates, picked[0]), picked + 1);
    for (int i = 0; i < count; i++) {
        int leaf = block_of(picked[i]) / 3 * LANES + lane_of(picked[i]);
        found[i] = local_contact(v_plain(candidate_at(&candidates, picked[i])), normal, depths[picked[i]],
                                 triangle_of_leaf(side->tree, leaves->at[leaf]), NO_FEATURE);
    }
    return count;
}

/* The plane and the contacts lie along the mesh's own axes, but around the side's origin and in its unit. */
static int find_submerged(const MeshSide *side, const Vec3 *normal, double offset, LocalContact found[MAX_CONTACTS],
                          Arena *arena)
{
    LeafList leaves = {0};
    list_low_leaves(side, *normal, offset, &leaves, arena);
    int count = leaves.count > 0 ? choose_low_corners(side, *normal, offset, &leaves, found, arena) : 0;
    clear_wide_registers();
    return count;
}

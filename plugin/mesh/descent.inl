/* The descent of a trimesh's tree, eight nodes at a time. It is breadth first, so that the nodes' cache misses overlap,
 * and no branch depends on a box. The test errs only towards yes. */
#pragma once
#include "../simd/lanes.h"
#include "source.h"

/* A region in floats. From memory, one load fills all lanes. */
typedef struct {
    float box_center[4], box_extents[4], center[4];
    float axes[3][4], sizes_of_axes[3][4], half_lengths[4];
    float squared_rounding;
} FloatRegion;

ALWAYS_INLINE void round_region(const Region *region, FloatRegion *rounded)
{
    double noise = TREE_NOISE * (manhattan_length(region->center) + region->radius);
    NativeVec3 middle = v_scaled(v_add(v_of(region->low), v_of(region->high)), 0.5);
    const Vec3 *rows = region->axes->row;
    v_store_floats(rounded->box_center, middle);
    v_store_floats(rounded->box_extents, v_add(v_sub(v_of(region->high), middle), v_splat(noise)));
    v_store_floats(rounded->center, v_of(region->center));
    for (int k = 0; k < 3; k++) {
        v_store_floats(rounded->axes[k], v_of(rows[k]));
        v_store_floats(rounded->sizes_of_axes[k], v_abs(v_of(rows[k])));
    }
    v_store_floats(rounded->half_lengths, v_add(v_of(region->half_lengths), v_splat(2 * noise)));
    rounded->squared_rounding = (float)(region->rounding * region->rounding);
    keep_in_memory(*rounded);
}

ALWAYS_INLINE Lanes gap_along(Lanes offset, Lanes extent, float half_length)
{
    return lanes_max(lanes_sub(lanes_abs(offset), lanes_add(extent, lanes_splat(half_length))), lanes_splat(0));
}

/* A bit for each node whose box meets the region. */
ALWAYS_INLINE unsigned nodes_meeting(const FloatRegion *region, const TreeNode *const nodes[LANES])
{
    NativeFloat3 parts[2][LANES];
    for (int i = 0; i < LANES; i++)
        parts[0][i] = floats_at(nodes[i]->center), parts[1][i] = floats_at(nodes[i]->extents);
    Lanes3 center = lanes3_transpose(parts[0]);
    Lanes3 extents = lanes3_scaled(lanes3_transpose(parts[1]), lanes_of(1 + 2 * TREE_NOISE));
    Lanes3 from_box = lanes3_sub(center, lanes3_spread(region->box_center, 1));
    Lanes apart = lanes_max(lanes_max(gap_along(from_box.x, extents.x, region->box_extents[0]),
                                      gap_along(from_box.y, extents.y, region->box_extents[1])),
                            gap_along(from_box.z, extents.z, region->box_extents[2]));
    Lanes3 offset = lanes3_sub(center, lanes3_spread(region->center, 1));
    Lanes squared = lanes_splat(0);
    for (int k = 0; k < 3; k++) {
        Lanes gap =
            gap_along(lanes3_dot(offset, lanes3_spread(&region->axes[0][k], 4)),
                      lanes3_dot(extents, lanes3_spread(&region->sizes_of_axes[0][k], 4)), region->half_lengths[k]);
        squared = lanes_add(lanes_mul(gap, gap), squared);
    }
    return 255 ^ lanes_bits(lanes_or(lanes_above(apart, lanes_splat(0)),
                                     lanes_above(squared, lanes_splat(region->squared_rounding))));
}

ALWAYS_INLINE void add_children(const TreeNode *node, uintptr_t is_near, uintptr_t **end, uintptr_t **leaf)
{
    const uintptr_t children[2] = {node->children[0], node->children[1]};
    for (int k = 0; k < 2; k++) {
        uintptr_t child = **end = **leaf = children[k];
        *leaf += is_near & child;
        *end += is_near & ~child;
    }
}

/* A test takes as long for one node as for eight. So high in the tree, a few are opened without one. */
static void visit_nodes(const Region *region, int most, int widest, Descent *descent)
{
    FloatRegion rounded;
    round_region(region, &rounded);
    const uintptr_t *next = descent->queue + descent->visited;
    const uintptr_t *stop = next + most;
    uintptr_t *end = descent->queue + descent->queued;
    uintptr_t *leaf = descent->leaves + descent->leaf_count;
    while (next < end && next < stop && (end - next <= widest || leaf > descent->leaves)) {
        if (end - next <= LANES / 2 && leaf == descent->leaves) {
            for (const uintptr_t *last = end; next < last; next++)
                add_children((const TreeNode *)*next, 1, &end, &leaf);
            continue;
        }
        ptrdiff_t count = end - next < LANES ? end - next : LANES;
        const TreeNode *nodes[LANES];
        for (ptrdiff_t i = 0; i < LANES; i++) nodes[i] = (const TreeNode *)next[i < count ? i : 0];
        uintptr_t near = nodes_meeting(&rounded, nodes) & ((1u << count) - 1);
        for (int i = 0; i < LANES; i++) add_children(nodes[i], near >> i & 1, &end, &leaf);
        next += count;
    }
    descent->visited = (int)(next - descent->queue);
    descent->queued = (int)(end - descent->queue);
    descent->leaf_count = (int)(leaf - descent->leaves);
    clear_wide_registers();
}

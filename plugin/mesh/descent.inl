/* The descent of a trimesh's tree to the triangles near a region. A node's box is tested along six axes at once, one in
 * each lane: the mesh's three, and the region's own. The test errs only towards yes. */
#pragma once
#include "../simd/lanes.h"
#include "source.h"

ALWAYS_INLINE void read_eight_nodes(const TreeNode *const nodes[LANES], Lanes3 *centers, Lanes3 *extents)
{
    NativeFloat3 rows[2][LANES];
    for (int i = 0; i < LANES; i++) {
        rows[0][i] = load_float3(nodes[i]->center);
        rows[1][i] = load_float3(nodes[i]->extents);
    }
    *centers = lanes3_transpose(rows[0]);
    *extents = lanes3_transpose(rows[1]);
}

/* Puts a node's children among the nodes or among the leaves, if `is_wanted` is 1 and not 0. */
ALWAYS_INLINE void sort_children(const TreeNode *node, size_t is_wanted, const TreeNode ***nodes, int32_t **leaves)
{
    for (int k = 0; k < 2; k++) {
        uintptr_t child = node->children[k];
        **nodes = (const TreeNode *)child;
        **leaves = (int32_t)(child >> 1);
        *nodes += is_wanted & ~child;
        *leaves += is_wanted & child;
    }
}

enum { OWN_AXES = LANES / 2 }; /* the first of their lanes */

typedef struct {
    Lanes3 axes, sizes_of_axes;
    Lanes centers, half_lengths;
    float squared_rounding;
} Slabs;

ALWAYS_INLINE Lanes lanes_of_two(Vec3 first, Vec3 second)
{
    const NativeFloat3 halves[2] = {v_floats(v_of(first)), v_floats(v_of(second))};
    return lanes_join(halves);
}

ALWAYS_INLINE Slabs slabs_of(const Region *region)
{
    double noise = 2 * TREE_NOISE * (manhattan_length(region->center) + region->radius);
    Vec3 middle = scaled(add(region->low, region->high), 0.5);
    const Vec3 *rows = region->axes->row;
    const Lanes3 axes = {lanes_of_two(IDENTITY.row[0], rows[0]), lanes_of_two(IDENTITY.row[1], rows[1]),
                         lanes_of_two(IDENTITY.row[2], rows[2])};
    return (Slabs){axes, lanes3_scaled(lanes3_abs(axes), lanes_of(1 + 2 * TREE_NOISE)),
                   lanes_of_two(middle, unrotate(region->axes, region->center)),
                   lanes_add(lanes_of_two(sub(region->high, middle), region->half_lengths), lanes_of(noise)),
                   (float)(region->rounding * region->rounding)};
}

/* Most nodes that fail do so along the mesh's axes, which is known long before the sum is. */
ALWAYS_INLINE bool meets_slabs(const Slabs *slabs, const TreeNode *node)
{
    Lanes offsets = lanes_sub(lanes3_dot(slabs->axes, lanes3_spread(node->center, 1)), slabs->centers);
    Lanes extents = lanes_add(lanes3_dot(slabs->sizes_of_axes, lanes3_spread(node->extents, 1)), slabs->half_lengths);
    Lanes gaps = lanes_max(lanes_sub(lanes_abs(offsets), extents), lanes_splat(0));
    unsigned apart = lanes_bits(lanes_above(lanes_abs(offsets), extents)) % (1 << OWN_AXES);
    return !apart && !(lanes_reduce_sum(lanes_mul(gaps, gaps)) > slabs->squared_rounding);
}

static void descend_tree(const Region *region, Descent *descent)
{
    const Slabs slabs = slabs_of(region);
    const Level level = descent->level;
    uintptr_t *top = descent->stack + descent->depth;
    int32_t *next = descent->leaves + descent->leaf_count;
    const uintptr_t *const bottom = descent->stack;
    const uintptr_t *const stack_end = bottom + descent->capacity;
    const int32_t *const end = descent->leaves + descent->most_leaves;
    while (top > bottom && top < stack_end && next < end) {
        uintptr_t word = *--top;
        for (; !(word & 1) && top < stack_end - 1; word = ((const TreeNode *)word)->children[0]) {
            const TreeNode *node = (const TreeNode *)word;
            if (!meets_slabs(&slabs, node) || (level.room > 0 && lies_in_level(node, level))) break;
            descent->last_node = node;
            prefetch((const void *)(*top++ = node->children[1]));
        }
        if (word & 1) *next++ = (int32_t)(word >> 1);
        else if (top == stack_end - 1) *top++ = word;
    }
    descent->depth = (int)(top - bottom);
    descent->leaf_count = (int)(next - descent->leaves);
    clear_wide_registers();
}

/* Descends the trees of two meshes together, to the triangles that are within a margin of each other.
 *
 *   1. Go down the coarse tree, depth first. Each node carries the list of fine nodes whose boxes meet its own. Those
 *      that are larger than it are replaced by their children.
 *   2. A subtree of up to eight coarse triangles is read as one pack. From its list, go on down the fine tree with
 *      those triangles in the lanes, as a packet of rays would.
 *   3. Read the fine leaves in packs too, each only once, and pair each with the coarse triangles that it is near to.
 *
 * The lists are queues in which no branch depends on a test's outcome, since that could not be predicted. */
#pragma once
#include "../mesh/descent.inl"
#include "packs.inl"

/* A node of the coarse tree, and the fine nodes that its parent meets. */
typedef struct {
    uintptr_t child;
    int triangle_count;
    int first, end; /* in the lists */
} CoarseBranch;

typedef struct {
    NearParts *parts;
    /* Six axes, as seen from each mesh: the fine one's three, and then the coarse one's. */
    Lanes3 axes[2], sizes_of_axes[2];
    Lanes offsets, pads;
    FloatBasis into_common, into_fine;
    double pad; /* the margin and the noise of the trees, as a length of the meshes */
    ARRAY_OF(CoarseBranch) stack;
    ARRAY_OF(const TreeNode *) lists;
    ARRAY_OF(const TreeNode *) queue;
    ARRAY_OF(int32_t) leaves; /* of the fine tree: a run for each coarse pack */
    ARRAY_OF(int) ends;       /* of those runs */
    TrianglePack *spare;      /* a coarse pack that was near to nothing */
} DualDescent;

ALWAYS_INLINE void open_dual_descent(NearParts *parts, DualDescent *descent)
{
    const MeshSide *sides = parts->sides;
    const Mat3 *turn = &sides[FINE].rotation;
    const Mat3 back = inverse(&(Pose){*turn, {0, 0, 0}}).rotation;
    descent->parts = parts;
    descent->axes[FINE] =
        (Lanes3){lanes_of_two(IDENTITY.row[0], back.row[0]), lanes_of_two(IDENTITY.row[1], back.row[1]),
                 lanes_of_two(IDENTITY.row[2], back.row[2])};
    descent->axes[COARSE] =
        (Lanes3){lanes_of_two(turn->row[0], IDENTITY.row[0]), lanes_of_two(turn->row[1], IDENTITY.row[1]),
                 lanes_of_two(turn->row[2], IDENTITY.row[2])};
    for (int side = 0; side < 2; side++)
        descent->sizes_of_axes[side] = lanes3_scaled(lanes3_abs(descent->axes[side]), lanes_of(1 + 4 * TREE_NOISE));
    descent->offsets = lanes_sub(lanes3_dot(descent->axes[FINE], lanes3_of_vec(sides[FINE].origin)),
                                 lanes3_dot(descent->axes[COARSE], lanes3_of_vec(sides[COARSE].origin)));
    descent->pad = (parts->margin + 16 * TREE_NOISE) / sides[FINE].scale +
                   2 * TREE_NOISE * (manhattan_length(sides[COARSE].origin) + manhattan_length(sides[FINE].origin));
    descent->pads = lanes_of(descent->pad);
    float_basis_of(&descent->into_common, turn);
    float_basis_of(&descent->into_fine, &back);
    memset(&descent->stack, 0, sizeof *descent - offsetof(DualDescent, stack));
}

ALWAYS_INLINE float girth_of(const TreeNode *node) { return node->extents[0] + node->extents[1] + node->extents[2]; }

/* The queue starts with a branch's list. */
ALWAYS_INLINE bool start_queue(DualDescent *descent, const CoarseBranch *branch)
{
    descent->queue.count = 0;
    if (!RESERVE(descent->parts->arena, &descent->queue, branch->end - branch->first)) return false;
    for (int i = branch->first; i < branch->end; i++) descent->queue.at[descent->queue.count++] = descent->lists.at[i];
    return true;
}

/* Appends a coarse node's own list to the lists. A node that has a leaf for a child is never replaced. */
ALWAYS_INLINE void list_fine_nodes(DualDescent *descent, const TreeNode *coarse)
{
    Arena *arena = descent->parts->arena;
    Lanes centers = lanes_add(lanes3_dot(descent->axes[COARSE], lanes3_spread(coarse->center, 1)), descent->offsets);
    Lanes reach =
        lanes_add(lanes3_dot(descent->sizes_of_axes[COARSE], lanes3_spread(coarse->extents, 1)), descent->pads);
    float girth = girth_of(coarse);
    for (int done = 0, end; (end = descent->queue.count) > done; done = end) {
        if (!RESERVE(arena, &descent->queue, 2 * (end - done)) || !RESERVE(arena, &descent->lists, end - done)) return;
        const TreeNode **queue = descent->queue.at;
        const TreeNode **next = queue + end;
        const TreeNode **kept = descent->lists.at + descent->lists.count;
        for (int i = done; i < end; i++) {
            const TreeNode *node = queue[i];
            Lanes offsets = lanes_sub(lanes3_dot(descent->axes[FINE], lanes3_spread(node->center, 1)), centers);
            Lanes room = lanes_add(lanes3_dot(descent->sizes_of_axes[FINE], lanes3_spread(node->extents, 1)), reach);
            size_t meets = lanes_bits(lanes_above(lanes_abs(offsets), room)) == 0;
            size_t splits = meets & (girth_of(node) > girth) & ~(node->children[0] | node->children[1]);
            next[0] = (const TreeNode *)node->children[0];
            next[1] = (const TreeNode *)node->children[1];
            next += 2 * splits;
            *kept = node;
            kept += meets - splits;
        }
        descent->queue.count = (int)(next - queue);
        descent->lists.count = (int)(kept - descent->lists.at);
    }
}

/* A pack's boxes and planes in the fine mesh's own frame, grown by the pad. */
typedef struct {
    Lanes3 middles, half_lengths, normals, sizes_of_normals;
    Lanes offsets, pads;
    Lanes spared; /* what is not needed of the margin in front of a plane */
} Packet;

ALWAYS_INLINE Packet packet_of(const DualDescent *descent, const TrianglePack *pack)
{
    const MeshSide *fine = &descent->parts->sides[FINE];
    Lanes unit_length = lanes_of(1 / fine->scale);
    Lanes3 corners[3];
    for (int k = 0; k < 3; k++)
        corners[k] = lanes3_add_scaled(lanes3_of_vec(fine->origin),
                                       lanes3_rotate(&descent->into_fine, lanes3_load(&pack->corners[k])), unit_length);
    Lanes3 low = lanes3_min(corners[0], lanes3_min(corners[1], corners[2]));
    Lanes3 half =
        lanes3_scaled(lanes3_sub(lanes3_max(corners[0], lanes3_max(corners[1], corners[2])), low), lanes_splat(0.5f));
    Lanes3 normals = lanes3_rotate(&descent->into_fine, lanes3_load(&pack->plane.normal));
    Lanes pads = lanes_add(descent->pads, lanes_mul(lanes_mul(lanes_load(pack->noise), lanes_splat(8)), unit_length));
    pads = lanes_where(has_triangles(pack), pads);
    return (Packet){lanes3_add(low, half),
                    half,
                    normals,
                    lanes3_abs(normals),
                    lanes3_dot(normals, corners[0]),
                    pads,
                    lanes_of(descent->parts->is_first_round * descent->parts->margin / fine->scale)};
}

ALWAYS_INLINE bool packet_meets(const Packet *packet, const TreeNode *node)
{
    Lanes3 center = lanes3_spread(node->center, 1);
    Lanes3 extents = lanes3_scaled(lanes3_spread(node->extents, 1), lanes_of(1 + 2 * TREE_NOISE));
    Lanes3 gaps =
        lanes3_sub(lanes3_abs(lanes3_sub(center, packet->middles)), lanes3_add(extents, packet->half_lengths));
    Lanes height = lanes_sub(lanes3_dot(packet->normals, center), packet->offsets);
    height = lanes_sub(lanes_max(lanes_add(height, packet->spared), lanes_neg(height)),
                       lanes3_dot(packet->sizes_of_normals, extents));
    return lanes_bits(lanes_at_least(packet->pads, lanes_max(lanes_max(gaps.x, gaps.y), lanes_max(gaps.z, height)))) !=
           0;
}

ALWAYS_INLINE void list_fine_leaves(DualDescent *descent, const TrianglePack *pack)
{
    Arena *arena = descent->parts->arena;
    const Packet packet = packet_of(descent, pack);
    for (int done = 0, end; (end = descent->queue.count) > done; done = end) {
        if (!RESERVE(arena, &descent->queue, 2 * (end - done)) || !RESERVE(arena, &descent->leaves, 2 * (end - done)))
            return;
        const TreeNode **queue = descent->queue.at;
        const TreeNode **next = queue + end;
        int32_t *leaves = descent->leaves.at + descent->leaves.count;
        for (int i = done; i < end; i++) sort_children(queue[i], packet_meets(&packet, queue[i]), &next, &leaves);
        descent->queue.count = (int)(next - queue);
        descent->leaves.count = (int)(leaves - descent->leaves.at);
    }
}

ALWAYS_INLINE void search_from_pack(DualDescent *descent, const CoarseBranch *branch)
{
    NearParts *parts = descent->parts;
    int32_t own[2 * LANES] = {(int32_t)(branch->child >> 1)};
    const TreeNode *unused[LANES + 1];
    const TreeNode **nodes = unused;
    int32_t *next = own;
    for (int i = 0; i < branch->triangle_count - 1; i++)
        sort_children((const TreeNode *)branch->child + i, 1, &nodes, &next);
    pad_leaves(own, branch->triangle_count);
    if (!descent->spare) descent->spare = arena_take(parts->arena, 1, sizeof *descent->spare);
    if (!descent->spare || !start_queue(descent, branch)) return;
    load_pack(&parts->sides[COARSE], NULL, own, branch->triangle_count, descent->spare);
    parts->triangles_read += branch->triangle_count;

    int before = descent->leaves.count;
    list_fine_leaves(descent, descent->spare);
    if (descent->leaves.count == before || !RESERVE(parts->arena, &parts->packs[COARSE], 1) ||
        !RESERVE(parts->arena, &descent->ends, 1))
        return;
    parts->packs[COARSE].at[parts->packs[COARSE].count++] = descent->spare;
    descent->ends.at[descent->ends.count++] = descent->leaves.count;
    descent->spare = NULL;
    parts->is_cut_short = descent->leaves.count >= parts->most_pairs;
}

/* Reads each of the fine leaves once, and puts its slot in its place. Fails if memory is short. */
ALWAYS_INLINE bool read_fine_packs(DualDescent *descent)
{
    NearParts *parts = descent->parts;
    uint32_t mask = (uint32_t)mask_for_indexes(2 * descent->leaves.count);
    int32_t *slots = arena_take(parts->arena, (int)mask + 1, sizeof *slots);
    int32_t *distinct = arena_take(parts->arena, descent->leaves.count + LANES, sizeof *distinct);
    if (parts->arena->failed) return false;
    memset(slots, -1, ((size_t)mask + 1) * sizeof *slots);
    int count = 0;
    for (int i = 0; i < descent->leaves.count; i++) {
        int32_t leaf = distinct[count] = descent->leaves.at[i];
        uint32_t place = (uint32_t)(stirred(0, (uint64_t)leaf) >> 8) & mask;
        while (!LIKELY((slots[place] < 0) | (distinct[slots[place] < 0 ? count : slots[place]] == leaf)))
            place = (place + 1) & mask;
        int is_new = slots[place] < 0;
        descent->leaves.at[i] = slots[place] = is_new ? count : slots[place];
        count += is_new;
    }
    pad_leaves(distinct, count);
    parts->triangles_read += count;
    if (!RESERVE(parts->arena, &parts->packs[FINE], blocks_for(count))) return false;
    for (int i = 0; i < count; i += LANES) {
        TrianglePack *pack = arena_take(parts->arena, 1, sizeof *pack);
        if (!pack) return false;
        load_pack(&parts->sides[FINE], &descent->into_common, distinct + i, count - i, pack);
        parts->packs[FINE].at[parts->packs[FINE].count++] = pack;
    }
    return true;
}

/* One coarse pack against up to eight fine slots. Two triangles are a pair only if each has a corner behind the other,
 * unless that one has no front. */
NEVER_INLINE void pair_near_triangles(NearParts *parts, int index, const int32_t *slots, int count)
{
    if (!RESERVE(parts->arena, &parts->triangle_pairs, LANES * LANES)) return;
    TrianglePack *coarse = parts->packs[COARSE].at[index];
    Lanes margin = lanes_add(lanes_of(parts->margin), lanes_load(coarse->noise));
    const Lanes fronts[2] = {parts->sides[COARSE].is_two_sided ? margin : lanes_splat(0),
                             parts->sides[FINE].is_two_sided ? margin : lanes_splat(0)};
    uint64_t pairs = 0;
    for (int i = 0; i < count; i++) {
        TrianglePack *fine = parts->packs[FINE].at[block_of(slots[i])];
        int lane = lane_of(slots[i]);
        const Faces faces[2] = {faces_of(coarse), one_face_of(fine, lane)};
        Lanes heights[2][3];
        for (int side = 0; side < 2; side++) measure_heights_over(&faces[1 - side], &faces[side], heights[side]);
        Lanes gaps = lanes_max(gaps_to_box(coarse, lanes3_splat(&fine->low, lane), lanes3_splat(&fine->high, lane)),
                               lanes_neg(lanes_min(most_of_three(heights[COARSE]), most_of_three(heights[FINE]))));
        Lanes is_near = lanes_at_least(margin, gaps);
        Lanes are_behind = lanes_and(lanes_at_least(fronts[FINE], least_of_three(heights[COARSE])),
                                     lanes_at_least(fronts[COARSE], least_of_three(heights[FINE])));
        unsigned paired = lanes_bits(lanes_and(is_near, are_behind));
        coarse->near |= lanes_bits(is_near);
        coarse->paired |= paired;
        fine->near |= (unsigned)(lanes_bits(is_near) != 0) << lane;
        fine->paired |= (unsigned)(paired != 0) << lane;
        pairs |= (uint64_t)paired << LANES * i;
    }
    TrianglePair *next = parts->triangle_pairs.at + parts->triangle_pairs.count;
    for (; pairs; pairs &= pairs - 1)
        *next++ = (TrianglePair){{LANES * index + lane_of(lowest_bit(pairs)), slots[block_of(lowest_bit(pairs))]}};
    parts->triangle_pairs.count = (int)(next - parts->triangle_pairs.at);
}

ALWAYS_INLINE void pair_all_packs(const DualDescent *descent)
{
    NearParts *parts = descent->parts;
    int first = 0;
    for (int i = 0; i < descent->ends.count && parts->triangle_pairs.count < parts->most_pairs;
         first = descent->ends.at[i++])
        for (int end = descent->ends.at[i]; first < end; first += LANES)
            pair_near_triangles(parts, i, descent->leaves.at + first, end - first < LANES ? end - first : LANES);
    parts->is_cut_short |= first < descent->leaves.count;
}

/* A subtree has one node less than it has triangles, so the places of the children tell their sizes. */
ALWAYS_INLINE void push_children(DualDescent *descent, CoarseBranch branch)
{
    const TreeNode *node = (const TreeNode *)branch.child;
    int first = node->children[1] & 1 ? branch.triangle_count - 1 : (int)((const TreeNode *)node->children[1] - node);
    for (int k = 1; k >= 0; k--)
        descent->stack.at[descent->stack.count++] =
            (CoarseBranch){node->children[k], k ? branch.triangle_count - first : first, branch.first, branch.end};
}

static void find_near_parts(NearParts *parts)
{
    DualDescent descent;
    open_dual_descent(parts, &descent);
    const Trimesh *coarse = &parts->sides[COARSE].tree->arrays;
    if (RESERVE(parts->arena, &descent.lists, 1) && RESERVE(parts->arena, &descent.stack, 1)) {
        descent.lists.at[0] = parts->sides[FINE].tree->arrays.tree;
        descent.stack.at[descent.stack.count++] = (CoarseBranch){(uintptr_t)coarse->tree, coarse->triangle_count, 0, 1};
    }
    while (descent.stack.count > 0 && RESERVE(parts->arena, &descent.stack, 1) && !parts->arena->failed &&
           !parts->is_cut_short) {
        CoarseBranch branch = descent.stack.at[--descent.stack.count];
        descent.lists.count = branch.end;
        if (!(branch.child & 1) && start_queue(&descent, &branch)) {
            list_fine_nodes(&descent, (const TreeNode *)branch.child);
            branch.first = branch.end;
            branch.end = descent.lists.count;
        }
        if (branch.first == branch.end) continue;
        if (branch.triangle_count > LANES) push_children(&descent, branch);
        else search_from_pack(&descent, &branch);
    }
    if (descent.leaves.count > 0 && read_fine_packs(&descent)) pair_all_packs(&descent);
    clear_wide_registers();
}

/* A mesh that has sunk into a plane: its deepest vertex, and the submerged ones that span the most. The plane may be
 * given, or may be all that is near of another mesh. */
#pragma once
#include "../geometry/spanning.h"
#include "dual_descent.inl"

/* The corners of some packs of triangles. Among many triangles, the deepest corner of each is enough to span a patch.
 */
typedef struct {
    VecBlock *positions;
    float *depths;
    int block_count, blocks_a_pack;
    Vec3 normal;
    double offset;
} SunkenCorners;

ALWAYS_INLINE bool reserve_corners(SunkenCorners *corners, int pack_count, Arena *arena)
{
    corners->blocks_a_pack = pack_count > MAX_PACKS_FOR_ALL_CORNERS ? 1 : 3;
    corners->positions = arena_take(arena, corners->blocks_a_pack * pack_count, sizeof *corners->positions);
    corners->depths = arena_take(arena, corners->blocks_a_pack * pack_count, LANES * sizeof *corners->depths);
    return !arena->failed && pack_count > 0;
}

ALWAYS_INLINE void add_corners(SunkenCorners *corners, Lanes3 positions[3], Lanes is_sound)
{
    Lanes depths[3];
    for (int k = 0; k < 3; k++)
        depths[k] = lanes_sub(lanes_of(corners->offset), lanes3_dot(positions[k], lanes3_of_vec(corners->normal)));
    for (int k = 1; k < 3 && corners->blocks_a_pack == 1; k++) {
        positions[0] = lanes3_select(lanes_above(depths[k], depths[0]), positions[k], positions[0]);
        depths[0] = lanes_max(depths[k], depths[0]);
    }
    for (int k = 0; k < 3 && k < corners->blocks_a_pack; k++) {
        lanes3_store(&corners->positions[corners->block_count], positions[k]);
        lanes_store(corners->depths + (ptrdiff_t)corners->block_count++ * LANES, lanes_where(is_sound, depths[k]));
    }
}

/* Each contact's triangle is its number among those of the corners. */
NEVER_INLINE int pick_sunken_corners(const SunkenCorners *corners, LocalContact found[MAX_CONTACTS])
{
    const Candidates candidates = {corners->positions, corners->depths, corners->block_count, MIN_SPACING};
    Maximum deepest = deepest_candidate(&candidates);
    if (deepest.score < 0) return 0;
    int picked[MAX_CONTACTS] = {index_of_max(deepest)};
    const Choice choice = {v_of(corners->normal), &candidates, 0, deepest.score, true};
    int count = 1 + pick_contacts(&choice, candidate_at(&candidates, picked[0]), picked + 1);
    for (int i = 0; i < count; i++)
        found[i] =
            local_contact(v_plain(candidate_at(&candidates, picked[i])), corners->normal, corners->depths[picked[i]],
                          block_of(picked[i]) / corners->blocks_a_pack * LANES + lane_of(picked[i]), NO_FEATURE);
    return count;
}

/* ---- a plane that is given ---- */

typedef ARRAY_OF(int32_t) LeafList;

/* Those whose parents' boxes reach under the plane. The nodes go eight at a time. */
ALWAYS_INLINE void list_low_leaves(const MeshSide *side, Vec3 normal, double offset, LeafList *found, Arena *arena)
{
    ARRAY_OF(const TreeNode *) queue = {0};
    const Lanes3 up = lanes3_of_vec(normal);
    const Lanes level = lanes_of(dot(normal, side->origin) + (offset + 8 * TREE_NOISE) / side->scale +
                                 2 * TREE_NOISE * manhattan_length(side->origin));
    if (RESERVE(arena, &queue, 1)) queue.at[queue.count++] = side->tree->arrays.tree;
    for (int done = 0; done < queue.count && RESERVE(arena, &queue, 3 * LANES) && RESERVE(arena, found, 3 * LANES);) {
        const TreeNode **nodes = queue.at + done;
        const TreeNode **next = queue.at + queue.count;
        int32_t *leaves = found->at + found->count;
        int count = queue.count - done < LANES ? queue.count - done : LANES;
        const TreeNode *block[LANES];
        for (int i = 0; i < LANES; i++) block[i] = nodes[clamped_index(i, count)];
        Lanes3 centers;
        Lanes3 extents;
        read_eight_nodes(block, &centers, &extents);
        Lanes lowest = lanes_sub(lanes3_dot(up, centers), lanes3_dot(lanes3_abs(up), extents));
        unsigned bits = lanes_bits(lanes_at_least(level, lowest)) & ((1u << count) - 1);
        for (int i = 0; i < LANES; i++) sort_children(block[i], bits >> i & 1, &next, &leaves);
        done += count;
        queue.count = (int)(next - queue.at);
        found->count = (int)(leaves - found->at);
    }
}

/* The plane and the contacts lie along the mesh's own axes, but around the side's origin and in its unit. */
static int find_submerged(const MeshSide *side, const Vec3 *normal, double offset, LocalContact found[MAX_CONTACTS],
                          Arena *arena)
{
    LeafList leaves = {0};
    list_low_leaves(side, *normal, offset, &leaves, arena);
    SunkenCorners corners = {.normal = *normal, .offset = offset};
    int count = 0;
    if (reserve_corners(&corners, blocks_for(leaves.count), arena)) {
        pad_leaves(leaves.at, leaves.count);
        for (ptrdiff_t i = 0; i < blocks_for(leaves.count); i++) {
            Lanes3 read[3];
            Lanes reach;
            Lanes is_sound = read_sound_triangles(side, leaves.at + i * LANES, read, &reach);
            areas_of(read, reach, &is_sound);
            add_corners(&corners, read, is_sound);
        }
        count = pick_sunken_corners(&corners, found);
    }
    for (int i = 0; i < count; i++) found[i].triangle = triangle_of_leaf(side->tree, leaves.at[found[i].triangle]);
    clear_wide_registers();
    return count;
}

/* ---- flat ground, however finely it is cut ---- */

ALWAYS_INLINE bool is_all_in_plane(const NearParts *parts, int side, Vec3 normal, double offset)
{
    for (int i = 0; i < parts->packs[side].count; i++) {
        const TrianglePack *pack = parts->packs[side].at[i];
        Lanes turn = lanes3_manhattan_length(lanes3_sub(lanes3_load(&pack->plane.normal), lanes3_of_vec(normal)));
        Lanes shift = lanes_abs(lanes_sub(lanes_load(pack->plane.offset), lanes_of(offset)));
        if (pack->paired & lanes_bits(lanes_above(lanes_add(turn, shift), lanes_of(FLAT_SURFACE)))) return false;
    }
    return true;
}

/* The slot of a near triangle that a point lies right under, or -1. */
ALWAYS_INLINE int slot_over(const NearParts *parts, int side, Vec3 point)
{
    Lanes3 lanes = lanes3_of_vec(point);
    for (int i = 0; i < parts->packs[side].count; i++) {
        const TrianglePack *pack = parts->packs[side].at[i];
        unsigned bits =
            pack->paired & lanes_bits(lanes_at_least(lanes_of(parts->margin), gaps_to_box(pack, lanes, lanes)));
        if (!bits) continue;
        const Faces faces = faces_of(pack);
        Rims rims;
        measure_rims(&faces, &rims);
        bits &= lanes_bits(lanes_at_least(inset_in(&faces, &rims, lanes), lanes_of(-JOIN_DISTANCE)));
        if (bits) return i * LANES + lowest_bit(bits);
    }
    return -1;
}

/* Fails unless all that is near of the larger mesh lies in one plane, the overlap is within the margin, and each
 * contact lies under a triangle and not under a hole or beyond a border. */
ALWAYS_INLINE bool collide_with_flat_part(const NearParts *parts, PointList *points)
{
    int ground = parts->sides[COARSE].is_smaller;
    int body = 1 - ground;
    TrianglePair first = parts->triangle_pairs.at[0];
    SunkenCorners corners = {.normal = normal_of_triangle(parts, first, ground),
                             .offset = pack_of(parts, first, ground)->plane.offset[lane_of(first.slots[ground])]};
    if (!is_all_in_plane(parts, ground, corners.normal, corners.offset) ||
        !reserve_corners(&corners, parts->packs[body].count, parts->arena))
        return false;
    for (int i = 0; i < parts->packs[body].count; i++) {
        Faces faces = faces_of(parts->packs[body].at[i]);
        add_corners(&corners, faces.corners, has_triangles(parts->packs[body].at[i]));
    }
    LocalContact found[MAX_CONTACTS];
    TrianglePair pairs[MAX_CONTACTS];
    int count = pick_sunken_corners(&corners, found);
    if (count == 0 || found[0].depth > parts->margin) return false;
    for (int i = 0; i < count; i++) {
        pairs[i].slots[body] = found[i].triangle;
        if ((pairs[i].slots[ground] = slot_over(parts, ground, position_of(&found[i]))) < 0) return false;
    }
    for (int i = 0; i < count; i++)
        add_mesh_contact(parts, pairs[i], position_of(&found[i]), scaled(corners.normal, ground == FINE ? 1 : -1),
                         found[i].depth, points);
    return true;
}

static bool add_flat_contacts(const NearParts *parts, PointList *points)
{
    bool is_flat = collide_with_flat_part(parts, points);
    clear_wide_registers();
    return is_flat;
}

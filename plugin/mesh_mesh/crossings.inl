/* Where pairs of triangles cross, eight at a time (T. Möller, 1997).
 *
 * Two triangles cross only if each has corners on both sides of the other's plane. Each then cuts that plane in a
 * segment. Both segments lie on one line, and what they have in common is the crossing. */
#pragma once
#include "packs.inl"

/* The two points at which the edges pass through a plane, from the corners' heights over it. */
ALWAYS_INLINE void cut_by_plane(const Lanes3 corners[3], const Lanes heights[3], Lanes3 ends[2])
{
    Lanes3 cuts[3];
    Lanes passes[3];
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        Lanes rise = lanes_add(lanes_add(lanes_abs(heights[k]), lanes_abs(heights[next])), lanes_splat(LANES_TINY));
        cuts[k] = lanes3_add_scaled(corners[k], lanes3_sub(corners[next], corners[k]),
                                    lanes_div(lanes_abs(heights[k]), rise));
        passes[k] = lanes_xor(lanes_above(heights[k], lanes_splat(0)), lanes_above(heights[next], lanes_splat(0)));
    }
    ends[0] = lanes3_select(passes[0], cuts[0], cuts[1]);
    ends[1] = lanes3_select(passes[2], cuts[2], cuts[1]);
}

static inline void add_crossing(NearParts *parts, int index, Vec3 push, Vec3 middle, Vec3 along)
{
    const VecBlock *block = parts->blocks[block_of(index)].normals;
    const Vec3 normals[2] = {block_get(&block[COARSE], lane_of(index)), block_get(&block[FINE], lane_of(index))};
    if (squared_length(parts->exit) > 0 && !is_exit(parts, normals, parts->exit)) return;
    parts->crossings.at[parts->crossings.count++] = (Crossing){
        {sub(middle, push), middle}, {normals[COARSE], normals[FINE]}, along, parts->triangle_pairs.at[index], 0};
}

/* The heights are those of each side's corners over the other's plane. */
ALWAYS_INLINE void add_crossings(NearParts *parts, int block, Vec3 push, const Faces faces[2], Lanes heights[2][3],
                                 unsigned straddling)
{
    Lanes3 line = lanes3_cross(faces[FINE].normal, faces[COARSE].normal);
    Lanes3 ends[2][2];
    Lanes places[2][2];
    for (int side = 0; side < 2; side++) {
        cut_by_plane(faces[side].corners, heights[side], ends[side]);
        for (int i = 0; i < 2; i++) places[side][i] = lanes3_dot(line, ends[side][i]);
    }
    Lanes from = lanes_max(lanes_min(places[0][0], places[0][1]), lanes_min(places[1][0], places[1][1]));
    Lanes to = lanes_min(lanes_max(places[0][0], places[0][1]), lanes_max(places[1][0], places[1][1]));
    Lanes overlaps = lanes_above(to, lanes_add(from, lanes_splat(MIN_CROSSING_SPAN)));
    unsigned bits = straddling & lanes_bits(overlaps);
    if (!bits || !RESERVE(parts->arena, &parts->crossings, LANES)) return;

    Lanes whole = lanes_sub(places[FINE][1], places[FINE][0]); /* Clang would divide before a select, and so by 0 */
    whole = lanes_or(lanes_max(lanes_abs(whole), lanes_splat(MIN_CROSSING_SPAN)), lanes_and(whole, lanes_splat(-0.0f)));
    Lanes3 step = lanes3_scaled(lanes3_sub(ends[FINE][1], ends[FINE][0]), lanes_div(lanes_splat(1), whole));
    Lanes halfway = lanes_sub(lanes_mul(lanes_add(from, to), lanes_splat(0.5f)), places[FINE][0]);
    VecBlock middles;
    VecBlock alongs;
    lanes3_store(&middles, lanes3_add_scaled(ends[FINE][0], step, lanes_and(overlaps, halfway)));
    lanes3_store(&alongs, lanes3_scaled(step, lanes_and(overlaps, lanes_sub(to, from))));
    for (; bits; bits &= bits - 1)
        add_crossing(parts, block * LANES + lowest_bit(bits), push, block_get(&middles, lowest_bit(bits)),
                     block_get(&alongs, lowest_bit(bits)));
}

/* Spare lanes repeat the last pair. */
ALWAYS_INLINE void gather_pair_block(NearParts *parts, int index)
{
    PairBlock *block = &parts->blocks[index];
    for (int lane = 0; lane < LANES; lane++)
        for (int side = 0; side < 2; side++) {
            TrianglePair pair =
                parts->triangle_pairs.at[clamped_index(index * LANES + lane, parts->triangle_pairs.count)];
            const TrianglePack *pack = pack_of(parts, pair, side);
            for (int k = 0; k < 3; k++)
                block_copy(&block->corners[side][k], lane, &pack->corners[k], lane_of(pair.slots[side]));
            block_copy(&block->normals[side], lane, &pack->plane.normal, lane_of(pair.slots[side]));
        }
}

/* A block is gathered when it is first wanted. Each pass goes through them in order. */
ALWAYS_INLINE const PairBlock *pair_block_at(NearParts *parts, int index)
{
    if (index == parts->blocks_gathered) gather_pair_block(parts, parts->blocks_gathered++);
    return &parts->blocks[index];
}

static void find_crossings(NearParts *parts, double push, int most)
{
    if (!parts->blocks)
        parts->blocks = arena_take(parts->arena, blocks_for(parts->triangle_pairs.count), sizeof *parts->blocks);
    Vec3 shift = scaled(parts->exit, push);
    int count = parts->blocks ? parts->triangle_pairs.count : 0;
    parts->crossings.count = 0;
    for (int i = 0; i < blocks_for(count) && parts->crossings.count < most; i++) {
        const PairBlock *block = pair_block_at(parts, i);
        Faces faces[2] = {faces_in(block, COARSE), faces_in(block, FINE)};
        for (int k = 0; k < 3; k++)
            faces[COARSE].corners[k] = lanes3_add(faces[COARSE].corners[k], lanes3_of_vec(shift));
        faces[COARSE].offset = lanes3_dot(faces[COARSE].normal, faces[COARSE].corners[0]);
        Lanes heights[2][3];
        Lanes straddles = lanes_first(count - i * LANES);
        for (int side = 0; side < 2; side++) {
            measure_heights_over(&faces[1 - side], &faces[side], heights[side]);
            straddles =
                lanes_and(straddles,
                          lanes_above(lanes_min(lanes_neg(least_of_three(heights[side])), most_of_three(heights[side])),
                                      lanes_splat(0)));
        }
        if (lanes_bits(straddles)) add_crossings(parts, i, shift, faces, heights, lanes_bits(straddles));
    }
    clear_wide_registers();
}

/* A hull against a half-space: its deepest vertex, and the submerged vertices that span the most. `down` is a unit
 * vector in the geom's frame, and the surface lies at `level` along it. */
#pragma once
#include "../geometry/points.inl"
#include "../geometry/spanning.h"
#include "../hull/hull.h"

/* Lists the points that are submerged or NaN. Returns their number. If they are more than a block, it lists only one,
 * and returns LANES + 1. */
ALWAYS_INLINE int list_submerged_points(Points points, NativeVec3 down, double level, int list[LANES])
{
    Quad direction[3];
    quad_splat_vector(down, direction);
    int count = 0;
    for (ptrdiff_t first = 0; first < points.count; first += 64) {
        uint64_t bits = points.single ? points_beyond(points, true, first, direction, quad_splat(level), LANES)
                                      : points_beyond(points, false, first, direction, quad_splat(level), LANES);
        if (count + count_bits(bits) > LANES) {
            list[0] = (int)first + lowest_bit(bits);
            return LANES + 1;
        }
        for (; bits; bits &= bits - 1) list[count++] = (int)first + lowest_bit(bits);
    }
    return count;
}

/* The deepest of some candidates, and those that span the most with it. */
ALWAYS_INLINE int pick_submerged(const Hull *hull, const Candidates *candidates, NativeVec3 down, double level,
                                 int picked[MAX_CONTACTS])
{
    float surface = (float)max(level, -2 * hull->bounds.radius); /* stays inside the range of a float */
    Maximum deepest = deepest_candidate(candidates);
    picked[0] = index_of_max(deepest);
    return 1 + pick_contacts(&(Choice){down, candidates, surface, deepest.score, true},
                             candidate_at(candidates, picked[0]), picked + 1);
}

/* Shortens a list of up to a block of submerged points, which are all vertices of the hull. */
NEVER_INLINE int pick_from_list(const Hull *hull, Points points, NativeVec3 down, int list[LANES], int count)
{
    VecBlock block;
    float depths[LANES];
    int all[LANES];
    for (int i = 0; i < LANES; i++) {
        all[i] = list[clamped_index(i, count)];
        block_set(&block, i, sub(point_at(points, (size_t)all[i]), hull->bounds.center));
    }
    lanes_store(depths, lanes3_dot(lanes3_of(down), lanes3_load(&block)));
    int picked[MAX_CONTACTS];
    count = pick_submerged(hull, &(Candidates){&block, depths, 1, spacing_for(&hull->bounds)}, down, -INFINITY, picked);
    for (int i = 0; i < count; i++) list[i] = all[picked[i]];
    return count;
}

/* Here the level is relative to the hull's centre. The deepest vertex is first. */
ALWAYS_INLINE int pick_submerged_vertices(const Hull *hull, NativeVec3 down, double level, char *scratch,
                                          int picked[MAX_CONTACTS])
{
    Candidates candidates = {hull->vertex_blocks, (float *)scratch, blocks_for(hull->vertex_count),
                             spacing_for(&hull->bounds)};
    Lanes3 along = lanes3_of(down);
    for (ptrdiff_t i = 0; i < candidates.block_count; i++) {
        Lanes depths = lanes3_dot(along, lanes3_load(&hull->vertex_blocks[i]));
        bool is_last = i + 1 == candidates.block_count;
        lanes_store(candidates.depths + i * LANES,
                    is_last ? lanes_where(lanes_first(hull->vertex_count - (int)i * LANES), depths) : depths);
    }
    return pick_submerged(hull, &candidates, down, level, picked);
}

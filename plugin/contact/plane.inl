/* A hull against a half-space: its deepest vertex, and the submerged vertices that span the most.
 * `down` is a unit vector in the geom's frame, and the surface lies at `level` along it. */
#pragma once
#include "contact/reduce.inl"
#include "shape/hull.h"

/* Up to here, measuring a geom's own points is quicker than checking that a prepared hull is fresh. */
enum { FEW_POINTS = 16 };

/* Takes 4 to FEW_POINTS points. Returns a bit for each that is submerged or NaN. */
ALWAYS_INLINE unsigned submerged_points(const double *points, ptrdiff_t count, NativeVec3 down, double level,
                                        double *heights)
{
    ptrdiff_t last = count - 4; /* the last four may overlap those before */
    unsigned bits = v_four_heights(points + 3 * last, down, level, heights + last) << last;
    for (ptrdiff_t i = 0; i < last; i += 4) bits |= v_four_heights(points + 3 * i, down, level, heights + i) << i;
    return bits;
}

ALWAYS_INLINE void measure_depths(const Hull *hull, NativeVec3 down, const Candidates *candidates)
{
    Lanes3 along = lanes3_of(down);
    ptrdiff_t last = candidates->block_count - 1;
    for (ptrdiff_t i = 0; i < last; i++)
        lanes_store(candidates->depths + i * LANES, lanes3_dot(along, lanes3_load(&hull->vertex_blocks[i])));
    lanes_store(candidates->depths + last * LANES,
                lanes_where(lanes_first(hull->vertex_count - (int)last * LANES),
                            lanes3_dot(along, lanes3_load(&hull->vertex_blocks[last]))));
}

/* Here the level is relative to the hull's centre. The deepest vertex is first. */
ALWAYS_INLINE int submerged_vertices(const Hull *hull, NativeVec3 down, double level, int limit, char *scratch,
                                     int picked[MAX_CONTACTS])
{
    if (level > hull->radius) return 0;
    float surface = (float)max(level, -2 * hull->radius); /* stays inside the range of a float */
    Candidates candidates = {hull->vertex_blocks, (float *)scratch, blocks_for(hull->vertex_count),
                             (float)(MIN_SPACING * hull->size + 4 * HULL_SMALLEST)};
    measure_depths(hull, down, &candidates);
    int count = list_deeper(&candidates, hull, surface, limit, picked);
    if (count >= 0) {
        for (int i = 1; i < count; i++) {
            int first = picked[0], deeper = candidates.depths[picked[i]] > candidates.depths[first];
            picked[0] = deeper ? picked[i] : first;
            picked[i] = deeper ? first : picked[i];
        }
        return count;
    }
    Maximum deepest = deepest_candidate(&candidates);
    if (deepest.score < surface) return 0;
    picked[0] = index_of_max(deepest);
    count = 1 + pick_contacts(&(Choice){down, &candidates, surface, deepest.score, true},
                              candidate_at(&candidates, picked[0]), picked + 1);
    return count < limit ? count : limit;
}

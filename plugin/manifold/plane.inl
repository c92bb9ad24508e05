/* A hull against a half-space: its deepest vertex, and the submerged vertices that span the most. */
#pragma once
#include "hull/hull.h"
#include "manifold/reduce.inl"

/* `down` is a unit vector in the hull's frame, and the surface lies at `level` along it. If there is room
 * for all the submerged vertices, they are in no order. */
ALWAYS_INLINE int submerged_vertices(const Hull *hull, Vector down, double level, int limit, char *scratch, int picked[MOST_CONTACTS])
{
    if (level > hull->radius) return 0;
    Candidates candidates = {hull->vertex_blocks, (float *)scratch, blocks_for(hull->vertex_count), LEAST_SPACING * (float)hull->size};
    Lanes3 along = lanes3_of(down);
    ptrdiff_t block = 0;
    for (; block < candidates.block_count - 1; block++)
        lanes_store(candidates.depths + block * LANES, lanes3_dot(along, lanes3_load(&hull->vertex_blocks[block])));
    lanes_store(candidates.depths + block * LANES,
                lanes_where(lanes_first(hull->vertex_count - (int)block * LANES), lanes3_dot(along, lanes3_load(&hull->vertex_blocks[block]))));

    float surface = (float)greater(level, -2 * hull->radius); /* stays inside the range of a float */
    int count = list_deeper(&candidates, surface, limit, picked);
    if (count <= limit) return count;
    Winner deepest = deepest_candidate(&candidates);
    picked[0] = winner_index(deepest);
    count = 1 + pick_contacts(&(Choice){down, &candidates, surface, deepest.score, 1}, candidate_at(&candidates, picked[0]), picked + 1);
    return count < limit ? count : limit;
}

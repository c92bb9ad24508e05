/* A hull against a half-space: its deepest vertex, and the submerged vertices that span the most. */
#pragma once
#include "manifold/reduce.inl"
#include "sat/support.inl"

/* `down` is a unit vector in the hull's frame, and the surface lies at `level` along it. */
typedef struct {
    Vec3 down;
    double level;
} HalfSpace;

static int pick_vertices(const Hull *hull, HalfSpace space, char *scratch, int picked[MOST_CONTACTS])
{
    Mat3 frame = frame_around(space.down);
    Candidates candidates = {(CandidateBlock *)scratch, blocks_for(hull->vertex_count), (float)space.level,
                             (float)(LEAST_SPACING * hull->size)};
    for (int i = 0; i < candidates.block_count; i++) {
        Lanes3 p = lanes3_rotate(&frame, lanes3_load(&hull->vertex_blocks[i]));
        lanes_store(candidates.blocks[i].position.x, p.x);
        lanes_store(candidates.blocks[i].position.y, p.y);
        lanes_store(candidates.blocks[i].depth, lanes_where(lanes_first(hull->vertex_count - i * LANES), p.z));
    }
    return 1 + pick_contacts(&candidates, spot_of(&candidates, picked[0]), picked + 1);
}

/* Lists the submerged vertices, but gives up at one more than MOST_CONTACTS. */
ALWAYS_INLINE int list_submerged(const Hull *hull, HalfSpace space, int list[MOST_CONTACTS + 1])
{
    Lanes3 down = lanes3_of(space.down);
    Lanes level = lanes_of(space.level);
    int count = 0;
    for (int first = 0; first < hull->vertex_count; first += 64) {
        int here = hull->vertex_count - first < 64 ? hull->vertex_count - first : 64;
        uint64_t bits = 0;
        for (int i = 0; i < here; i += LANES) {
            Lanes depth = lanes3_dot(down, lanes3_load(&hull->vertex_blocks[block_of(first + i)]));
            bits |= (uint64_t)lanes_bits(lanes_at_least(depth, level)) << i;
        }
        for (bits &= UINT64_MAX >> (64 - here); bits; bits &= bits - 1) {
            list[count++] = first + __builtin_ctzll(bits);
            if (count > MOST_CONTACTS) return count;
        }
    }
    return count;
}

/* The contact vertices. If there is room for all that are submerged, they are in no order. */
ALWAYS_INLINE int half_space_vertices(const Hull *hull, HalfSpace space, int limit, char *scratch,
                                      int picked[MOST_CONTACTS + 1])
{
    if (space.level > hull->radius) return 0;
    space.level = greater(space.level, -2 * hull->radius); /* stays inside the range of a float */
    int count = list_submerged(hull, space, picked);
    if (count <= limit) return count;
    picked[0] = scan_support(hull, space.down);
    count = limit > 1 ? pick_vertices(hull, space, scratch, picked) : 1;
    return count < limit ? count : limit;
}

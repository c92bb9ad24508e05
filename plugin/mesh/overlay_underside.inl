/* Finds the part of a hull that the overlay must look at. */
#pragma once
#include "cull.inl"
#include "overlay_map.inl"

/* The part of the hull that can be under the surface: at least the edges that reach below its highest corner, their
 * vertices, and those of their faces that look down. */
typedef struct {
    uint64_t *vertices, *edges, *faces; /* a bit for each */
    float *lift_rates; /* for all faces: how far the hull must rise for each unit of depth behind one */
} Underside;

static inline int words_for(int bits) { return (bits + 63) >> 6; }
static inline void add_members(uint64_t *set, unsigned first, uint64_t bits) { set[first / 64] |= bits << first % 64; }
static inline uint64_t first_members(int count)
{
    return count >= 64 ? UINT64_MAX : count > 0 ? (UINT64_C(1) << count) - 1 : 0;
}

/* Runs through the set bits, of so many in all. */
#define EACH_MEMBER(index, set, total) \
    for (int word = 0, index; word < words_for(total); word++) \
        for (uint64_t left = (set)[word]; left && ((index) = 64 * word + lowest_bit(left), true); left &= left - 1)

/* Along up, with room for the rounding of far corners. */
ALWAYS_INLINE Lanes top_of_surface(const Overlay *overlay)
{
    Lanes top = lanes_splat(LANES_LOWEST);
    for (const OverlayBlock *block = overlay->blocks; block < overlay->blocks + blocks_for(overlay->count); block++)
        for (int k = 0; k < 3; k++) {
            Lanes3 corners = lanes3_load(&block->corners[k]);
            top = lanes_max(lanes_add(lanes3_dot(corners, overlay->ups),
                                      lanes_mul(sum_of_sizes(corners), lanes_of(4 * SIDE_PLANE_NOISE))),
                            top);
        }
    return lanes_of(lanes_reduce_max(top) + 16 * overlay->pair->noise);
}

/* Starts the underside as all vertices and edges, and all faces that look down. */
ALWAYS_INLINE void take_whole_underside(const Overlay *overlay, const Underside *underside)
{
    const Hull *hull = overlay->pair->hull;
    for (int i = 0; i < words_for(hull->edge_count); i++) {
        underside->vertices[i] = first_members(hull->vertex_count - 64 * i);
        underside->edges[i] = first_members(hull->edge_count - 64 * i);
        underside->faces[i] = 0;
    }
    for (int first = 0; first < hull->face_count; first += LANES) {
        Lanes facing =
            lanes_sub(lanes_splat(0), lanes3_dot(lanes3_load(&hull->planes[block_of(first)].normal), overlay->ups));
        lanes_store(underside->lift_rates + first,
                    lanes_div(lanes_splat(1), lanes_max(facing, lanes_of(MIN_FACING_DOWN))));
        add_members(underside->faces, (unsigned)first,
                    lanes_bits(lanes_and(lanes_above(facing, lanes_of(MIN_FACING_DOWN)),
                                         lanes_first(hull->face_count - first))));
    }
}

/* Writes a mask for each vertex, in whole blocks, and returns about how many are set. */
ALWAYS_INLINE int mark_low_vertices(const Overlay *overlay, float *are_low)
{
    const Hull *hull = overlay->pair->hull;
    Lanes top = top_of_surface(overlay);
    int count = 0;
    for (int first = 0; first < hull->vertex_count; first += LANES) {
        Lanes is_low =
            lanes_at_least(top, lanes3_dot(lanes3_load(&hull->vertex_blocks[block_of(first)]), overlay->ups));
        lanes_store(are_low + first, is_low);
        count += count_bits(lanes_bits(is_low));
    }
    return count;
}

/* Keeps the edges that have a low end, and their vertices and faces. */
ALWAYS_INLINE void keep_low_edges(const Hull *hull, const float *are_low, const Underside *underside)
{
    for (int word = 0; word < words_for(hull->edge_count); word++) {
        uint64_t bits = 0;
        for (int i = clamped_index(64 * word + 63, hull->edge_count); i >= 64 * word; i--) {
            int32_t masks[2];
            for (int end = 0; end < 2; end++)
                memcpy(&masks[end], &are_low[hull->edges[i].half[end].vertex], sizeof *masks);
            bits = 2 * bits - (uint64_t)(masks[0] | masks[1]);
        }
        underside->edges[word] = bits;
        underside->vertices[word] = underside->faces[word] = 0;
    }
    EACH_MEMBER (index, underside->edges, hull->edge_count)
        for (int end = 0; end < 2; end++) {
            const HalfEdge *half = &hull->edges[index].half[end];
            add_members(underside->vertices, (unsigned)half->vertex, 1);
            add_members(underside->faces, (unsigned)half->face,
                        underside->lift_rates[half->face] < 1 / (float)MIN_FACING_DOWN);
        }
}

/* Fails if memory is short. */
ALWAYS_INLINE bool find_underside(const Overlay *overlay, Underside *underside)
{
    const Hull *hull = overlay->pair->hull;
    int words = words_for(hull->edge_count); /* a hull has more of those than of vertices or faces */
    int face_room = blocks_for(hull->face_count) * LANES;
    uint64_t *sets = arena_take(overlay->points.arena, 3 * words, sizeof *sets);
    float *rates = arena_take(overlay->points.arena, face_room + blocks_for(hull->vertex_count) * LANES, sizeof *rates);
    if (!sets || !rates) return false;
    *underside = (Underside){sets, sets + words, sets + 2 * (ptrdiff_t)words, rates};
    take_whole_underside(overlay, underside);
    float *are_low = rates + face_room;
    if (hull->vertex_count > LANES && mark_low_vertices(overlay, are_low) < FEW_LOW_VERTICES * hull->vertex_count)
        keep_low_edges(hull, are_low, underside);
    return true;
}

ALWAYS_INLINE bool borders_underside(const Underside *underside, const Edge *edge)
{
    return min(underside->lift_rates[edge->half[0].face], underside->lift_rates[edge->half[1].face]) <
           1 / (float)MIN_FACING_DOWN;
}

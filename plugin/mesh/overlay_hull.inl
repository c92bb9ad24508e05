/* Lays a hull's vertices, edges and faces over the surface's triangles. */
#pragma once
#include "../hull/support.h"
#include "overlay_underside.inl"

/* Four bytes, each with a bit for each of eight triangles: a vertex is outside each of the three walls, and over the
 * face. */
typedef uint32_t Outcodes;

/* The triangles for which any of the four is set. */
ALWAYS_INLINE unsigned any_outcode(Outcodes codes) { return (codes | codes >> 8 | codes >> 16 | codes >> 24) & 255; }

ALWAYS_INLINE Lanes3 vertex_in_lanes(const Hull *hull, int vertex)
{
    return lanes3_splat(&hull->vertex_blocks[block_of(vertex)], lane_of(vertex));
}

/* A vertex against eight triangles. */
typedef struct {
    float distances[3][LANES]; /* from the walls */
    float heights[LANES];
} VertexPlace;

ALWAYS_INLINE void overlay_hull_vertices(Overlay *overlay, const OverlayBlock *block, const Underside *underside,
                                         VertexPlace *places, Outcodes *codes)
{
    const Hull *hull = overlay->pair->hull;
    const Lanes zero = lanes_splat(0);
    EACH_MEMBER (vertex, underside->vertices, hull->vertex_count) {
        Lanes3 point = vertex_in_lanes(hull, vertex);
        Lanes heights = height_over(&block->face, point);
        Outcodes code = lanes_bits(lanes_above(heights, zero)) << 24;
        lanes_store(places[vertex].heights, heights);
        for (int k = 0; k < 3; k++) {
            Lanes insets = height_over(&block->walls[k], point);
            lanes_store(places[vertex].distances[k], lanes_abs(insets));
            code |= lanes_bits(lanes_above(zero, insets)) << 8 * k;
        }
        codes[vertex] = code;
        offer_face_points(overlay, block, 255 ^ any_outcode(code), point, heights);
    }
}

/* How far along an edge it passes a wall that its ends are on either side of. */
ALWAYS_INLINE Lanes fraction_at_wall(const VertexPlace *tail, const VertexPlace *head, int wall)
{
    Lanes before = lanes_load(tail->distances[wall]);
    return lanes_div(before, lanes_add(lanes_add(before, lanes_load(head->distances[wall])), lanes_splat(LANES_TINY)));
}

/* A byte for each wall, with the triangles that the edge may be under as it passes there. */
ALWAYS_INLINE Outcodes passes_under(const VertexPlace *tail, const VertexPlace *head, Lanes noise)
{
    Lanes start = lanes_load(tail->heights);
    Lanes rise = lanes_sub(lanes_load(head->heights), start);
    Outcodes bits = 0;
    for (int k = 0; k < 3; k++)
        bits |= lanes_bits(lanes_above(noise, lanes_add(start, lanes_mul(rise, fraction_at_wall(tail, head, k)))))
                << 8 * k;
    return bits;
}

/* An edge can pass under a triangle's edge only if its ends are on either side of that wall, and share no outcode. */
ALWAYS_INLINE void overlay_hull_edges(Overlay *overlay, const OverlayBlock *block, const Underside *underside,
                                      const VertexPlace *places, const Outcodes *codes)
{
    const Hull *hull = overlay->pair->hull;
    Lanes noise = lanes_of(4 * overlay->pair->noise);
    EACH_MEMBER (index, underside->edges, hull->edge_count) {
        const Edge *edge = &hull->edges[index];
        int tail = edge->half[0].vertex;
        int head = edge->half[1].vertex;
        Outcodes crossed = (codes[tail] ^ codes[head]) & (255 ^ any_outcode(codes[tail] & codes[head])) * 0x010101;
        if (!crossed || !borders_underside(underside, edge)) continue;
        crossed &= passes_under(&places[tail], &places[head], noise);
        if (!crossed) continue;
        Lanes3 from = vertex_in_lanes(hull, tail);
        Lanes3 along = lanes3_sub(vertex_in_lanes(hull, head), from);
        for (int k = 0; k < 3; k++)
            offer_wall_points(overlay, block, k, crossed >> 8 * k & 255,
                              lanes3_add_scaled(from, along, fraction_at_wall(&places[tail], &places[head], k)), along);
    }
}

ALWAYS_INLINE Lanes height_over_face(const Hull *hull, int face, Lanes3 points)
{
    const PlaneBlock *planes = &hull->planes[block_of(face)];
    return lanes_sub(lanes3_dot(lanes3_splat(&planes->normal, lane_of(face)), points),
                     lanes_splat(planes->offset[lane_of(face)]));
}

/* For corners that lie over the planes of the whole underside. The point under each is on the hull unless it is beside
 * it, and the face there is the one that it is highest over. */
NEVER_INLINE void offer_corners_over_hull(Overlay *overlay, const OverlayBlock *block, int corner, unsigned bits,
                                          const float *lifts)
{
    const Hull *hull = overlay->pair->hull;
    Lanes3 under = lanes3_sub(lanes3_load(&block->corners[corner]), lanes3_scaled(overlay->ups, lanes_load(lifts)));
    Argmax highest = argmax_start();
    for (int face = 0; face < hull->face_count; face++) argmax_offer(&highest, height_over_face(hull, face, under));
    Lanes noise = lanes_mul(lanes_add(lanes_load(lifts), lanes_of(hull->bounds.radius)), lanes_of(2 * CLIP_NOISE));
    bits &= lanes_bits(lanes_at_least(noise, highest.score));
    if (!bits) return;
    float faces[LANES];
    NativeFloat3 normals[LANES];
    lanes_store(faces, highest.block);
    for (int lane = 0; lane < LANES; lane++) normals[lane] = v_floats(v_neg(normal_of(&hull->faces[(int)faces[lane]])));
    offer_corners(overlay, block, corner, bits, lanes_load(lifts), lanes3_transpose(normals));
}

ALWAYS_INLINE void overlay_hull_faces(Overlay *overlay, const OverlayBlock *block, const Underside *underside)
{
    const Hull *hull = overlay->pair->hull;
    Lanes drops[3]; /* minus the lifts */
    for (int k = 0; k < 3; k++) drops[k] = lanes_splat(LANES_LOWEST);
    EACH_MEMBER (face, underside->faces, hull->face_count)
        for (int k = 0; k < 3; k++)
            drops[k] = lanes_max(lanes_mul(height_over_face(hull, face, lanes3_load(&block->corners[k])),
                                           lanes_splat(underside->lift_rates[face])),
                                 drops[k]);
    for (int k = 0; k < 3; k++) {
        unsigned bits = lanes_bits(lanes_and(lanes_at_least(lanes_splat(0), drops[k]),
                                             lanes_above(drops[k], lanes_splat(LANES_LOWEST)))) &
                        lanes_in_use(overlay, block);
        if (!bits) continue;
        float lifts[LANES];
        lanes_store(lifts, lanes_abs(drops[k]));
        offer_corners_over_hull(overlay, block, k, bits, lifts);
    }
}

NEVER_INLINE void lay_hull_over(Overlay *overlay)
{
    const Hull *hull = overlay->pair->hull;
    Arena *arena = overlay->points.arena;
    Outcodes *codes = arena_take(arena, hull->vertex_count, sizeof *codes);
    VertexPlace *places = arena_take(arena, hull->vertex_count, sizeof *places);
    Underside underside;
    if (!find_underside(overlay, &underside)) return;
    for (const OverlayBlock *block = overlay->blocks; block < overlay->blocks + blocks_for(overlay->count); block++) {
        overlay_hull_vertices(overlay, block, &underside, places, codes);
        overlay_hull_edges(overlay, block, &underside, places, codes);
        overlay_hull_faces(overlay, block, &underside);
    }
}

/* One triangle in a hull's frame, and whether the two cross.
 *
 * They do if an edge of the triangle passes through the hull. If none does, the hull's section by the triangle's plane
 * lies wholly inside the triangle or wholly outside, and any one point of the section tells which. */
#pragma once

#include "../hull/support.h"
#include "pair.h"

ALWAYS_INLINE int is_never_clear(Lanes heights) { return !lanes_bits(lanes_above(heights, lanes_splat(0))); }

/* Fills in the pair's heights. Returns a bit for each edge that is not wholly in front of some plane, or -1 if the
 * whole triangle is. */
ALWAYS_INLINE int measure_heights(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 shift)
{
    Lanes3 corners[3];
    const Lanes zero = lanes_splat(0);
    Lanes clear[3] = {zero, zero, zero}; /* the most that both ends of an edge are in front of a plane */
    Lanes all_clear = zero;

    for (int k = 0; k < 3; k++) corners[k] = lanes3_of(v_sub(v_load(&triangle->corners[k].x), v_of(shift)));
    for (int i = 0; i < blocks_for(pair->hull->face_count); i++) {
        Lanes3 normals = lanes3_load(&pair->hull->planes[i].normal);
        Lanes offsets = lanes_add(lanes_load(pair->hull->planes[i].offset), lanes_of(pair->noise));
        Lanes heights[3];
        for (int k = 0; k < 3; k++) {
            heights[k] = lanes_sub(lanes3_dot(normals, corners[k]), offsets);
            lanes_store(pair->heights[i].corners[k], heights[k]);
        }
        clear[0] = lanes_max(lanes_min(heights[0], heights[1]), clear[0]);
        clear[1] = lanes_max(lanes_min(heights[1], heights[2]), clear[1]);
        clear[2] = lanes_max(lanes_min(heights[2], heights[0]), clear[2]);
        all_clear = lanes_max(lanes_min(lanes_min(heights[0], heights[1]), heights[2]), all_clear);
    }
    if (!is_never_clear(all_clear)) return -1;
    return is_never_clear(clear[0]) | is_never_clear(clear[1]) << 1 | is_never_clear(clear[2]) << 2;
}

/* Each plane that one end is in front of cuts a fraction off that end. If nothing is left, the span ends before it
 * starts. */
ALWAYS_INLINE Span clip_mesh_edge(const MeshPair *pair, const PlacedTriangle *triangle, int edge)
{
    Lanes cut[2] = {lanes_splat(0), lanes_splat(0)};
    for (const HeightBlock *block = pair->heights; block < pair->heights + blocks_for(pair->hull->face_count); block++)
        clip_lanes(cut, lanes_load(block->corners[edge]), lanes_load(block->corners[next_corner(edge)]));
    double length = triangle->lengths[edge];
    return (Span){length * (1 - MIN_FRACTION) * lanes_reduce_max(cut[0]),
                  length * (1 - (1 - MIN_FRACTION) * lanes_reduce_max(cut[1]))};
}

/* For a triangle whose edges miss the hull. The point is where the line from the lowest vertex to the highest meets
 * it. */
static bool holds_section(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 shift, Overlap *overlap)
{
    Vec3 highest = pair->hull->vertices[scan_support(pair->hull, v_of(triangle->normal))];
    double height = height_over_triangle(triangle, add(highest, shift));
    if (height < 0) return false;
    double fraction = overlap->depth / (overlap->depth + height + LANES_TINY);
    overlap->point = add_scaled(overlap->lowest, sub(highest, overlap->lowest), fraction);
    return is_in_prism(pair, triangle, add(overlap->point, shift));
}

NEVER_INLINE bool crosses_triangle(const MeshPair *pair, const PlacedTriangle *triangle, const Vec3 *by,
                                   Overlap *overlap)
{
    const Vec3 shift = {by->x, by->y, by->z};
    int edges = measure_heights(pair, triangle, shift);
    if (edges < 0) return false;
    overlap->lowest = pair->hull->vertices[scan_support(pair->hull, v_neg(v_load(&triangle->normal.x)))];
    overlap->depth = -height_over_triangle(triangle, add(overlap->lowest, shift));
    if (overlap->depth < 0) return false;
    overlap->edges = 0;
    for (unsigned bits = (unsigned)edges; bits; bits &= bits - 1) {
        int edge = lowest_bit(bits);
        Span span = LIKELY(!pair->is_thin)
                        ? clip_mesh_edge(pair, triangle, edge)
                        : span_in_doubles(pair->hull, sub(triangle->corners[edge], shift), triangle->along[edge]);
        span = overlap->spans[edge] = (Span){max(span.from, 0), min(span.to, triangle->lengths[edge])};
        overlap->edges |= (unsigned)(span.from <= span.to) << edge;
    }
    if (!overlap->edges) return holds_section(pair, triangle, shift, overlap);
    int edge = lowest_bit(overlap->edges);
    overlap->point = sub(point_on_edge(triangle, edge, overlap->spans[edge].from), shift);
    return true;
}

static inline bool holds_corner(const Overlap *overlap, int corner)
{
    return (overlap->edges >> corner & 1) && overlap->spans[corner].from == 0;
}

ALWAYS_INLINE void measure_insets(const MeshPair *pair, const Prism *prism)
{
    const PlacedTriangle *triangle = prism->triangle;
    for (int row = 0; row < 4; row++) {
        Vec3 direction = row == DEPTH_ROW ? neg(triangle->normal) : prism->inward[row];
        Lanes offset = lanes_of(row == DEPTH_ROW ? dot(direction, triangle->corners[0])
                                                 : dot(direction, triangle->corners[row]) - pair->noise);
        Lanes3 along = lanes3_of_vec(direction);
        for (int i = 0; i < blocks_for(pair->hull->vertex_count); i++)
            lanes_store(prism->insets[i].rows[row],
                        lanes_sub(lanes3_dot(along, lanes3_load(&pair->hull->vertex_blocks[i])), offset));
    }
}

NEVER_INLINE Submerged measure_prism(const MeshPair *pair, const Prism *prism)
{
    Submerged submerged = {0, 0};
    measure_insets(pair, prism);
    for (int first = 0; first < pair->hull->vertex_count; first += LANES) {
        const InsetBlock *block = &prism->insets[block_of(first)];
        Lanes inset =
            lanes_min(lanes_min(lanes_load(block->rows[0]), lanes_load(block->rows[1])), lanes_load(block->rows[2]));
        Lanes mask = submerged_in(pair, block, first);
        submerged.all += count_bits(lanes_bits(mask));
        submerged.within += count_bits(lanes_bits(lanes_and(mask, lanes_at_least(inset, lanes_splat(0)))));
    }
    return submerged;
}

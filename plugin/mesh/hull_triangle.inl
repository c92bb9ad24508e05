/* Points and lines in a hull's frame, against its planes, eight at a time. */
#pragma once
#include "../hull/clip_line.h"
#include "../hull/support.h"
#include "pair.h"

static Vec3 lowest_point_of_hull(const MeshPair *pair, const Vec3 *normal)
{
    return pair->hull->vertices[scan_support(pair->hull, v_of(neg(*normal)))];
}

/* For a thin hull. */
static Span span_in_doubles(const Hull *hull, Vec3 start, Vec3 direction)
{
    Span span = {-INFINITY, INFINITY};
    for (const Face *face = hull->faces; face < hull->faces + hull->face_count; face++)
        clip_span(&span, dot(face->normal, start) - face->offset - DOUBLE_ROUNDING * hull->bounds.radius,
                  dot(face->normal, direction));
    return span;
}

static Span span_in_hull(const MeshPair *pair, const Vec3 *start, const Vec3 *direction)
{
    double nearest = -dot(*start, *direction);
    Vec3 point = add_scaled(*start, *direction, nearest);
    double radius = pair->bounds.radius + pair->noise;
    if (dot(point, point) > radius * radius) return (Span){radius, -radius};
    if (pair->is_thin) return span_in_doubles(pair->hull, *start, *direction);
    Clipping clipping = clip_line(pair->hull, v_of(point), v_of(*direction));
    return (Span){nearest + clipping.entry.score - pair->noise, nearest + clipping.exit};
}

static double depth_in_hull(const MeshPair *pair, const TriangleAxis *axis, const Vec3 *point)
{
    const Hull *hull = pair->hull;
    Lanes3 from = lanes3_of_vec(*point);
    Lanes3 down = lanes3_of_vec(neg(axis->normal));
    Lanes most = lanes_of(-axis->depth);
    for (int i = 0; i < blocks_for(hull->face_count); i++) {
        Lanes rate = lanes3_dot(lanes3_load(&hull->planes[i].normal), down);
        Lanes height = lanes_div(height_over(&hull->planes[i], from), lanes_max(rate, lanes_of(MIN_UNDERSIDE)));
        most = lanes_max(lanes_where(lanes_above(rate, lanes_of(MIN_UNDERSIDE)), height), most);
    }
    return max(-lanes_reduce_max(most), 0);
}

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

static bool clip_edges_to_hull(const MeshPair *pair, const PlacedTriangle *triangle, const Vec3 *shift,
                               Overlap *overlap)
{
    int edges = measure_heights(pair, triangle, *shift);
    if (edges < 0) return false;
    for (unsigned bits = (unsigned)edges; bits; bits &= bits - 1) {
        int edge = lowest_bit(bits);
        Span span = LIKELY(!pair->is_thin)
                        ? clip_mesh_edge(pair, triangle, edge)
                        : span_in_doubles(pair->hull, sub(triangle->corners[edge], *shift), triangle->along[edge]);
        set_edge_span(triangle, edge, span, overlap);
    }
    return true;
}

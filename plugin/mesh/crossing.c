/* A body crosses a triangle if an edge of the triangle passes through it. If none does, the body's section by the
 * triangle's plane lies wholly inside the triangle or wholly outside, and any one point of the section tells which. */
#include "crossing.h"

/* The point is where the line from the body's lowest point to its highest meets the plane. */
static bool holds_section(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 shift, Overlap *overlap)
{
    Vec3 highest = lowest_point_of(pair, neg(triangle->normal));
    double height = height_over_triangle(triangle, add(highest, shift));
    if (height < 0) return false;
    double fraction = overlap->depth / (overlap->depth + height + LANES_TINY);
    overlap->point = add_scaled(overlap->lowest, sub(highest, overlap->lowest), fraction);
    return is_in_prism(pair, triangle, add(overlap->point, shift));
}

bool ods_crosses_triangle(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 shift, Overlap *overlap)
{
    overlap->lowest = pair->tests->lowest_point(pair, &triangle->normal);
    overlap->depth = -height_over_triangle(triangle, add(overlap->lowest, shift));
    overlap->edges = 0;
    if (overlap->depth < 0 || !pair->tests->clip_edges(pair, triangle, &shift, overlap)) return false;
    if (!overlap->edges) return holds_section(pair, triangle, shift, overlap);
    int edge = lowest_bit(overlap->edges);
    overlap->point = sub(point_on_edge(triangle, edge, overlap->spans[edge].from), shift);
    return true;
}

TriangleAxis ods_best_triangle_axis(const MeshPair *pair, const PlacedTriangle *triangle, const Overlap *overlap,
                                    Adjacency *adjacency)
{
    TriangleAxis best;
    set_face_axis(&best, triangle, overlap->depth);
    for (unsigned bits = overlap->edges; bits; bits &= bits - 1) {
        int edge = lowest_bit(bits);
        const Vec3 middle = point_on_edge(triangle, edge, 0.5 * (overlap->spans[edge].from + overlap->spans[edge].to));
        TriangleAxis axis = edge_axis_to_beat(triangle, edge, limit_set_by(pair, &best));
        pair->tests->search_edge(pair, triangle, &middle, adjacency, &axis);
        if (axis.body_feature >= 0) best = axis;
    }
    for (unsigned bits = overlap->edges; bits; bits &= bits - 1)
        if (overlap->spans[lowest_bit(bits)].from == 0)
            pair->tests->try_corner(pair, triangle, lowest_bit(bits), adjacency, &best);
    return best;
}

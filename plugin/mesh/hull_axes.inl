/* The axes that a triangle's corners and edges give with a hull's faces and edges, eight of those at a time. */
#pragma once
#include "hull_triangle.inl"
#include "probe.h"

/* Whether a corner's axis leads to the hull's face. A nearby corner may fall short of a thin hull. */
static bool leads_to_hull(const MeshPair *pair, Vec3 corner, const TriangleAxis *axis)
{
    if (!pair->is_thin)
        return scan_planes(pair->hull, v_of(add_scaled(corner, axis->normal, -axis->depth))) <= 16 * pair->noise;
    Span span = span_in_doubles(pair->hull, corner, axis->normal);
    return span.from <= min(span.to, pair->mesh.weld);
}

static void try_corner_on_hull(const MeshPair *pair, const PlacedTriangle *triangle, int corner, Adjacency *adjacency,
                               TriangleAxis *axis)
{
    const Hull *hull = pair->hull;
    Probe probe;
    if (!start_probe(pair, triangle, triangle->corners[corner], limit_set_by(pair, axis), adjacency, &probe)) return;
    Lanes3 point = lanes3_of_vec(probe.point);
    int face = -1;
    for (int i = 0; i < blocks_for(hull->face_count); i++) {
        Lanes3 normals = lanes3_load(&hull->planes[i].normal);
        Lanes depths = lanes_sub(lanes_load(hull->planes[i].offset), lanes3_dot(normals, point));
        int lane = offer_to_corner(&probe, triangle, corner, normals, depths);
        face = lane < 0 ? face : clamped_index(i * LANES + lane, hull->face_count);
    }
    if (face >= 0 && finish_probe(&probe, triangle, AXIS_OF_CORNER, corner, neg(hull->faces[face].normal), axis))
        axis->is_over = leads_to_hull(pair, probe.point, axis);
}

/* For eight edges of the hull, the normal on each one's great circle that is square to a direction. The mask says which
 * of them lie on their arcs. An arc holds the directions x mid + y tangent, for which |y| cos h <= x sin h. */
ALWAYS_INLINE Lanes normals_square_to(const ArcBlock *arcs, Lanes3 direction, Lanes3 point, Lanes3 *normals,
                                      Lanes *depths)
{
    Lanes3 mid = lanes3_load(&arcs->mid.normal);
    Lanes3 tangent = lanes3_load(&arcs->tangent.normal);
    Lanes on_mid = lanes3_dot(mid, direction);
    Lanes on_tangent = lanes3_dot(tangent, direction);
    Lanes squared = lanes_dot2(on_mid, on_mid, on_tangent, on_tangent);
    Lanes scale = lanes_div(lanes_splat(1), lanes_sqrt(lanes_max(squared, lanes_splat(MIN_SLOPE * MIN_SLOPE))));
    Lanes x = lanes_mul(lanes_abs(on_tangent), scale);
    Lanes y = lanes_mul(lanes_xor(lanes_sub(lanes_splat(0), on_mid), lanes_and(on_tangent, lanes_splat(-0.0f))), scale);
    *normals = lanes3_blend(x, mid, y, tangent);
    *depths = lanes_sub(lanes_dot2(x, lanes_load(arcs->mid.offset), y, lanes_load(arcs->tangent.offset)),
                        lanes3_dot(*normals, point));
    Lanes beyond =
        lanes_sub(lanes_mul(lanes_abs(y), lanes_load(arcs->cos_half)), lanes_mul(x, lanes_load(arcs->sin_half)));
    return lanes_and(lanes_above(lanes_splat(MIN_SLOPE), beyond),
                     lanes_above(squared, lanes_splat(MIN_SLOPE * MIN_SLOPE)));
}

static void search_edge_on_hull(const MeshPair *pair, const PlacedTriangle *triangle, const Vec3 *middle,
                                Adjacency *adjacency, TriangleAxis *axis)
{
    const Hull *hull = pair->hull;
    int edge = axis->feature;
    Probe probe;
    if (!start_edge_probe(pair, triangle, *middle, axis, adjacency, &probe)) return;
    require_arcs(hull);
    Lanes3 point = lanes3_of_vec(*middle);
    Lanes3 along = lanes3_of_vec(triangle->along[edge]);
    VecBlock best;
    int hull_edge = -1;
    for (int i = 0; i < blocks_for(hull->edge_count); i++) {
        Lanes3 normals;
        Lanes depths;
        Lanes mask = normals_square_to(&hull->tables.arcs[i], along, point, &normals, &depths);
        int lane = offer_to_edge(&probe, triangle, edge, mask, normals, depths);
        if (lane < 0) continue;
        hull_edge = i * LANES + lane;
        lanes3_store(&best, normals);
    }
    if (hull_edge < 0 ||
        !finish_probe(&probe, triangle, AXIS_OF_EDGE, edge, neg(block_get(&best, lane_of(hull_edge))), axis))
        return;
    hull_edge = clamped_index(hull_edge, hull->edge_count);
    const HalfEdge *halves = hull->edges[hull_edge].half;
    set_crossing(triangle, hull_edge, hull->vertices[halves[0].vertex], hull->vertices[halves[1].vertex], axis);
}

/* The short way out for a slender part of a hull that has pierced the surface just beside a convex edge.
 *
 * A spike that sticks in a step's riser, just under the tread, crosses nothing but the riser. Yet a little lift would
 * free it, and a depth may be no more than twice that. So here features count that are near the hull but not in it. */
#pragma once
#include "hull_internal_edges.c"

/* To get out sideways, the hull must move by the width of its section. The cone from its deepest vertex to its
 * inscribed sphere shows that to be over half of the depth, unless the hull is slender along the push; or unless the
 * section is cut short by a neighbour, which then pushes from the side. */
static bool may_have_shorter_axis(const HullAndTriangles *local, const TriangleManifold *stuck,
                                  const TriangleManifolds *manifolds)
{
    if (stuck->axis.depth <= local->weld) return false;
    for (const TriangleManifold *manifold = manifolds->at; manifold < manifolds->at + manifolds->count; manifold++)
        if (fabs(v_dot(manifold->axis.normal, stuck->axis.normal)) < SIDEWAYS &&
            MAX_STRETCH * manifold->axis.depth < stuck->axis.depth)
            return true;
    return scan_height(local->hull, v_neg(stuck->axis.normal)) > 4 * local->hull->inner_radius;
}

static const TriangleManifold *deepest_manifold(const TriangleManifolds *manifolds)
{
    const TriangleManifold *deepest = manifolds->at;
    for (const TriangleManifold *manifold = manifolds->at; manifold < manifolds->at + manifolds->count; manifold++)
        deepest = manifold->axis.depth > deepest->axis.depth ? manifold : deepest;
    return deepest;
}

static void offer_nearby_feature(const HullAndTriangles *local, const TriangleManifold *stuck, const TriangleHit *hit,
                                 TriangleHit *best)
{
    if (hit->axis.is_open && steps_over_borders(local, &stuck->axis)) return;
    if (hit->axis.depth > 0 && hit->axis.depth < best->axis.depth && is_direct(local, hit) &&
        is_freed_by(local, stuck, &hit->axis))
        *best = *hit;
}

/* An open edge's normal may have been cut at the side, and then no longer leads to the hull's edge in its depth. */
static bool meets_hull_edge(const HullAndTriangles *local, const TriangleHit *hit, double distance)
{
    const TriangleAxis *axis = &hit->axis;
    const HalfEdge *halves = local->hull->edges[axis->hull_edge].half;
    NativeVec3 tail = vertex_of(local->hull, halves[0].vertex);
    NativeVec3 direction = v_unit(v_sub(vertex_of(local->hull, halves[1].vertex), tail));
    NativeVec3 point = v_add_scaled(point_on_edge(hit->triangle, axis->feature, distance), axis->normal, -axis->depth);
    return v_length(v_cross(direction, v_sub(point, tail))) <= local->weld;
}

/* The site holds an edge's neighbours only near the hull. So an axis must be found again where the two edges cross. */
static bool find_nearby_edge_axis(const HullAndTriangles *local, int edge, double distance, double limit,
                                  Adjacency *adjacency, TriangleHit *hit)
{
    const PlacedTriangle *triangle = hit->triangle;
    double margin = min(2 * local->weld, 0.5 * triangle->lengths[edge]);
    int crossed[2];
    for (int pass = 0; pass < 2; pass++) {
        hit->axis = (TriangleAxis){triangle->normal, limit, AXIS_OF_EDGE, edge, -1, false};
        search_edge(local, triangle,
                    point_on_edge(triangle, edge, clamp(distance, margin, triangle->lengths[edge] - margin)), adjacency,
                    &hit->axis);
        crossed[pass] = hit->axis.hull_edge;
        if (crossed[pass] < 0) return false;
        distance = distance_to_crossing(local, triangle, &hit->axis);
    }
    hit->overlap.spans[edge] = (Span){distance, distance};
    return crossed[0] == crossed[1] && (!hit->axis.is_open || meets_hull_edge(local, hit, distance));
}

static void try_features_of(const HullAndTriangles *local, const PlacedTriangle *triangle,
                            const TriangleManifold *stuck, NativeVec3 tip, Adjacency *adjacency, TriangleHit *best)
{
    TriangleHit hit = {.triangle = triangle};
    Overlap *overlap = &hit.overlap;
    overlap->point = overlap->lowest = vertex_of(local->hull, scan_support(local->hull, v_neg(triangle->normal)));
    hit.axis = axis_of_face(triangle, -height_over_triangle(triangle, overlap->lowest));
    /* A face can bear on the tip, even if the hull goes lower somewhere else. */
    if (height_over_triangle(triangle, tip) <= 0 && is_in_prism(local, triangle, tip))
        overlap->point = overlap->lowest = tip;
    offer_nearby_feature(local, stuck, &hit, best);
    for (int k = 0; k < 3; k++) {
        hit.axis = axis_of_face(triangle, best->axis.depth);
        overlap->spans[k] = (Span){0, 0};
        try_corner(local, triangle, k, adjacency, &hit.axis);
        offer_nearby_feature(local, stuck, &hit, best);

        double distance = v_dot(triangle->along[k], v_sub(tip, triangle->corners[k]));
        if (!find_nearby_edge_axis(local, k, distance, best->axis.depth, adjacency, &hit)) continue;
        offer_nearby_feature(local, stuck, &hit, best);
    }
}

/* Adds a push that makes the stuck one needless, if there is one. The site must reach out to half of its depth. */
NEVER_INLINE void add_nearby_feature(const HullAndTriangles *local, const TriangleManifold *stuck,
                                     TriangleManifolds *manifolds)
{
    TriangleHit best = {.axis.depth = stuck->axis.depth / MAX_STRETCH};
    Adjacency adjacency;
    adjacency.tangents = NULL;
    NativeVec3 tip = position_of(&manifolds->points.at[stuck->first_point]);
    for (int i = 0; i < local->count; i++) try_features_of(local, &local->triangles[i], stuck, tip, &adjacency, &best);
    if (!best.triangle) return;
    best.axis.is_open = false; /* that has been weighed */
    TriangleManifold *added = &manifolds->at[manifolds->count];
    add_direct_manifold(local, &best, manifolds);
    added->obstacle = stuck->triangle;
}

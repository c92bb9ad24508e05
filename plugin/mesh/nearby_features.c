/* The short way out for a slender part of a hull that has pierced the surface just beside a convex edge.
 *
 * A spike that sticks in a step's riser, just under the tread, crosses nothing but the riser. Yet a little lift would
 * free it, and a depth may be no more than twice that. So here features count that are near the hull but not in it. */
#include "../hull/support.h"
#include "manifolds.h"

bool ods_may_have_shorter_axis(const MeshPair *pair, const TriangleManifold *stuck, const TriangleManifolds *manifolds)
{
    if (stuck->axis.depth <= pair->mesh.weld) return false;
    for (const TriangleManifold *manifold = manifolds->at; manifold < manifolds->at + manifolds->count; manifold++)
        if (fabs(dot(manifold->axis.normal, stuck->axis.normal)) < SIDEWAYS &&
            MAX_STRETCH * manifold->axis.depth < stuck->axis.depth)
            return true;
    return scan_height(pair->hull, v_of(neg(stuck->axis.normal))) > 4 * pair->hull->inner_radius;
}

const TriangleManifold *ods_deepest_manifold(const TriangleManifolds *manifolds)
{
    const TriangleManifold *deepest = manifolds->at;
    for (const TriangleManifold *manifold = manifolds->at; manifold < manifolds->at + manifolds->count; manifold++)
        deepest = manifold->axis.depth > deepest->axis.depth ? manifold : deepest;
    return deepest;
}

static void offer_nearby_feature(const MeshPair *pair, const TriangleManifold *stuck, const TriangleHit *hit,
                                 TriangleHit *best)
{
    if (hit->axis.is_open && steps_over_borders(pair, &stuck->axis)) return;
    if (hit->axis.depth > 0 && hit->axis.depth < best->axis.depth && ods_is_direct(pair, hit) &&
        ods_is_freed_by(pair, stuck, &hit->axis))
        *best = *hit;
}

/* An open edge's normal may have been cut at the side, and then no longer leads to the hull's edge in its depth. */
static bool meets_hull_edge(const MeshPair *pair, const TriangleHit *hit, double distance)
{
    const TriangleAxis *axis = &hit->axis;
    const HalfEdge *halves = pair->hull->edges[axis->hull_edge].half;
    Vec3 tail = pair->hull->vertices[halves[0].vertex];
    Vec3 direction = unit(sub(pair->hull->vertices[halves[1].vertex], tail));
    Vec3 point = add_scaled(point_on_edge(hit->triangle, axis->feature, distance), axis->normal, -axis->depth);
    return length(cross(direction, sub(point, tail))) <= pair->mesh.weld;
}

/* The local mesh holds an edge's neighbours only near the hull. So an axis must be found again where the two edges
 * cross. */
static bool find_nearby_edge_axis(const MeshPair *pair, int edge, double distance, double limit, Adjacency *adjacency,
                                  TriangleHit *hit)
{
    const PlacedTriangle *triangle = hit->triangle;
    double margin = min(2 * pair->mesh.weld, 0.5 * triangle->lengths[edge]);
    int crossed[2];
    for (int pass = 0; pass < 2; pass++) {
        hit->axis = (TriangleAxis){triangle->normal, limit, AXIS_OF_EDGE, edge, -1, false};
        pair->kernel->search_edge(
            pair, triangle, point_on_edge(triangle, edge, clamp(distance, margin, triangle->lengths[edge] - margin)),
            adjacency, &hit->axis);
        crossed[pass] = hit->axis.hull_edge;
        if (crossed[pass] < 0) return false;
        distance = ods_distance_to_crossing(pair, triangle, &hit->axis);
    }
    hit->overlap.spans[edge] = (Span){distance, distance};
    return crossed[0] == crossed[1] && (!hit->axis.is_open || meets_hull_edge(pair, hit, distance));
}

static void try_features_of(const MeshPair *pair, const PlacedTriangle *triangle, const TriangleManifold *stuck,
                            Vec3 tip, Adjacency *adjacency, TriangleHit *best)
{
    TriangleHit hit = {.triangle = triangle};
    Overlap *overlap = &hit.overlap;
    overlap->point = overlap->lowest = pair->hull->vertices[scan_support(pair->hull, v_of(neg(triangle->normal)))];
    set_face_axis(&hit.axis, triangle, -height_over_triangle(triangle, overlap->lowest));
    /* A face can bear on the tip, even if the hull goes lower somewhere else. */
    if (height_over_triangle(triangle, tip) <= 0 && is_in_prism(pair, triangle, tip))
        overlap->point = overlap->lowest = tip;
    offer_nearby_feature(pair, stuck, &hit, best);
    for (int k = 0; k < 3; k++) {
        set_face_axis(&hit.axis, triangle, best->axis.depth);
        overlap->spans[k] = (Span){0, 0};
        pair->kernel->try_corner(pair, triangle, k, adjacency, &hit.axis);
        offer_nearby_feature(pair, stuck, &hit, best);

        double distance = dot(triangle->along[k], sub(tip, triangle->corners[k]));
        if (!find_nearby_edge_axis(pair, k, distance, best->axis.depth, adjacency, &hit)) continue;
        offer_nearby_feature(pair, stuck, &hit, best);
    }
}

void ods_add_nearby_feature(const MeshPair *pair, const TriangleManifold *stuck, TriangleManifolds *manifolds)
{
    TriangleHit best = {.axis.depth = stuck->axis.depth / MAX_STRETCH};
    Adjacency adjacency;
    adjacency.tangents = NULL;
    Vec3 tip = position_of(&manifolds->points.at[stuck->first_point]);
    for (int i = 0; i < pair->mesh.count; i++)
        try_features_of(pair, &pair->mesh.triangles[i], stuck, tip, &adjacency, &best);
    if (!best.triangle) return;
    best.axis.is_open = false; /* that has been weighed */
    TriangleManifold *added = &manifolds->at[manifolds->count];
    ods_add_direct_manifold(pair, &best, manifolds);
    added->obstacle = stuck->triangle;
}

/* The short way out for a slender part of a body that has pierced the surface just beside a convex edge.
 *
 * A spike that sticks in a step's riser, just under the tread, crosses nothing but the riser. Yet a little lift would
 * free it, and a depth may be no more than twice that. So here features count that are near the body but not in it. */
#include "manifolds.h"

bool ods_may_have_shorter_axis(const MeshPair *pair, const TriangleManifold *stuck, const TriangleManifolds *manifolds)
{
    if (stuck->axis.depth <= pair->mesh.weld) return false;
    for (const TriangleManifold *manifold = manifolds->at; manifold < manifolds->at + manifolds->count; manifold++)
        if (fabs(dot(manifold->axis.normal, stuck->axis.normal)) < SIDEWAYS &&
            MAX_STRETCH * manifold->axis.depth < stuck->axis.depth)
            return true;
    return is_slender_along(pair, stuck->axis.normal, stuck->axis.depth);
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

/* The local mesh holds an edge's neighbours only near the body. So an axis must be found again where the two edges
 * cross. An open edge's normal may have been cut at the side, and then no longer leads to the body in its depth. */
static bool find_nearby_edge_axis(const MeshPair *pair, int edge, double distance, double limit, Adjacency *adjacency,
                                  TriangleHit *hit)
{
    const PlacedTriangle *triangle = hit->triangle;
    double margin = min(2 * pair->mesh.weld, 0.5 * triangle->lengths[edge]);
    int crossed[2];
    for (int pass = 0; pass < 2; pass++) {
        const Vec3 point = point_on_edge(triangle, edge, clamp(distance, margin, triangle->lengths[edge] - margin));
        hit->axis = edge_axis_to_beat(triangle, edge, limit);
        pair->tests->search_edge(pair, triangle, &point, adjacency, &hit->axis);
        crossed[pass] = hit->axis.body_feature;
        if (crossed[pass] < 0) return false;
        distance = hit->axis.crossing;
    }
    hit->overlap.spans[edge] = (Span){distance, distance};
    return crossed[0] == crossed[1] && (!hit->axis.is_open || hit->axis.miss <= pair->mesh.weld);
}

static void try_features_of(const MeshPair *pair, const PlacedTriangle *triangle, const TriangleManifold *stuck,
                            Vec3 tip, Adjacency *adjacency, TriangleHit *best)
{
    TriangleHit hit = {.triangle = triangle};
    Overlap *overlap = &hit.overlap;
    overlap->point = overlap->lowest = lowest_point_of(pair, triangle->normal);
    set_face_axis(&hit.axis, triangle, -height_over_triangle(triangle, overlap->lowest));
    /* A face can bear on the tip, even if the body goes lower somewhere else. */
    if (height_over_triangle(triangle, tip) <= 0 && is_in_prism(pair, triangle, tip))
        overlap->point = overlap->lowest = tip;
    offer_nearby_feature(pair, stuck, &hit, best);
    for (int k = 0; k < 3; k++) {
        set_face_axis(&hit.axis, triangle, best->axis.depth);
        overlap->spans[k] = (Span){0, 0};
        pair->tests->try_corner(pair, triangle, k, adjacency, &hit.axis);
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

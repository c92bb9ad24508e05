/* The search that takes one triangle at a time. It serves any surface, however it is folded.
 *
 *   1. Find the triangles that cross the body, and the best axis of each (crossing.c).
 *   2. Of the two sides of a thin wall, keep one (sides.c).
 *   3. Give each triangle a manifold (manifolds.c).
 *   4. Look for a shorter axis at the features beside the body (nearby_features.c).
 *   5. Drop the contacts that come from internal edges (internal_edges.c). */
#include "crossing.h"
#include "manifolds.h"
#include "searches.h"

typedef struct {
    const MeshQuery *mesh;
    float *gaps; /* for each near triangle, a distance from the body that it is not nearer than */
    bool is_buried;
} BodyQuery;

/* Fills the pair's local mesh with the triangles whose gaps are within reach. */
static void place_within_reach(const BodyQuery *query, double reach, MeshPair *pair)
{
    Triangles near = query->mesh->near;
    int32_t *slots = arena_take(pair->mesh.arena, near.count, sizeof *slots);
    int count = slots ? list_slots_within(query->gaps, near.count, reach, slots) : 0;
    place_slots(&pair->frame, near, slots, count, &pair->mesh);
}

static inline bool is_over_mean(const MeshPair *pair, const PlacedTriangle *triangle)
{
    return height_over_triangle(triangle, pair->mean) <= 0;
}

/* Stage 4. Returns how far from the body it needs the triangles. If they are not gathered that far, it does nothing
 * yet. */
static double try_nearby_features(const BodyQuery *query, const MeshPair *pair, TriangleManifolds *manifolds)
{
    const TriangleManifold *stuck = ods_deepest_manifold(manifolds);
    if (query->is_buried || query->mesh->settings.yes_or_no || !ods_may_have_shorter_axis(pair, stuck, manifolds))
        return 0;
    double reach = stuck->axis.depth / MAX_STRETCH;
    if (reach > query->mesh->margin) return reach;
    MeshPair wider = *pair;
    place_within_reach(query, reach + pair->mesh.weld, &wider);
    ods_add_nearby_feature(&wider, stuck, manifolds);
    return reach;
}

/* Stage 1. Returns how many triangles it tested. */
static int find_hits(const BodyQuery *query, const MeshPair *pair, TriangleManifolds *manifolds)
{
    manifolds->count = manifolds->points.count = 0;
    TriangleHit *hit = manifolds->waiting;
    Adjacency adjacency;
    adjacency.tangents = NULL;
    int tested = 0;
    while (tested < pair->mesh.count &&
           !(query->mesh->settings.yes_or_no && (manifolds->count > 0 || hit > manifolds->waiting))) {
        const PlacedTriangle *triangle = hit->triangle = &pair->mesh.triangles[tested++];
        if (query->is_buried && is_over_mean(pair, triangle)) {
            ods_add_lift(pair, triangle, pair->frame.rotation.row[1], manifolds);
        } else if (ods_crosses_triangle(pair, triangle, (Vec3){0, 0, 0}, &hit->overlap)) {
            hit->axis = ods_best_triangle_axis(pair, triangle, &hit->overlap, &adjacency);
            hit++;
        }
    }
    manifolds->waiting_count = (int)(hit - manifolds->waiting);
    return tested;
}

static bool lies_in_plane_of(const MeshPair *pair, const PlacedTriangle *plane, const PlacedTriangle *triangle)
{
    Vec3 nearest = scaled(triangle->normal, dot(triangle->normal, triangle->corners[0]));
    return is_same_normal(plane->normal, triangle->normal) &&
           fabs(height_over_triangle(plane, nearest)) <= pair->mesh.weld;
}

/* A vertex that has sunk in at a slant can lie under a triangle which the body does not cross at all. */
static void add_vertices_under_plane(const BodyQuery *query, const MeshPair *pair, TriangleManifolds *manifolds)
{
    const Transform frame = into_frame(&pair->frame);
    for (int slot = 0; slot < query->mesh->near.count; slot++) {
        PlacedTriangle triangle;
        triangle.slot = slot;
        if (!place_triangle(&query->mesh->near.at[slot], &frame, &triangle) ||
            !lies_in_plane_of(pair, manifolds->at[0].triangle, &triangle))
            continue;
        Prism prism;
        ods_measure_prism(pair, &triangle, triangle.normal, manifolds->insets, &prism);
        ods_add_prism_vertices(&prism, &manifolds->points);
    }
}

/* Stage 5. Nothing frees a buried body, so none of its manifolds is redundant. Returns how far from the body it needs
 * the triangles: those over a body that has sunk deep may be far from it. */
static double remove_internal_contacts(const BodyQuery *query, const MeshPair *pair, TriangleManifolds *manifolds)
{
    if (!ods_is_one_plane(pair, manifolds)) {
        if (!query->is_buried) ods_keep_needed_manifolds(pair, manifolds);
        return 0;
    }
    if (ods_drop_seam_points(pair, manifolds)) return 0;
    add_vertices_under_plane(query, pair, manifolds);
    const PlacedTriangle *plane = manifolds->at[0].triangle;
    if (ods_drop_seam_points(pair, manifolds) || query->is_buried || query->mesh->settings.yes_or_no ||
        !is_over_mean(pair, plane))
        return 0;
    return extent_under(pair, plane->normal) + dot(plane->normal, plane->corners[0]);
}

/* Stages 3 to 5. Returns how far from the body they need the triangles. */
static double build_and_filter_manifolds(const BodyQuery *query, const MeshPair *pair, TriangleManifolds *manifolds)
{
    ods_add_manifolds(pair, manifolds);
    if (manifolds->count == 0) return 0;
    double to_nearby = try_nearby_features(query, pair, manifolds);
    return max(remove_internal_contacts(query, pair, manifolds), to_nearby);
}

/* Stages 2 to 5. Stage 2 judges a wall by its near side's whole plane. If the body then turns out to be far less deep
 * in the triangles themselves, they were no wall, and the stages run again with both sides. */
static double build_one_sided_manifolds(const BodyQuery *query, const MeshPair *pair, TriangleManifolds *manifolds)
{
    double relied_on = ods_drop_far_sides(pair, manifolds);
    double reach = build_and_filter_manifolds(query, pair, manifolds);
    bool will_repeat = query->mesh->margin == 0 && reach > 0;
    if (relied_on == 0 || will_repeat || MAX_STRETCH * ods_greatest_depth(&manifolds->points) >= relied_on)
        return reach;
    find_hits(query, pair, manifolds);
    return build_and_filter_manifolds(query, pair, manifolds);
}

void ods_search_each_triangle(const MeshQuery *mesh, MeshPair *pair, MeshContacts *found)
{
    Arena *arena = mesh->arena;
    const BodyQuery query = {mesh, arena_take(arena, blocks_for(mesh->near.count) * LANES, sizeof(float)),
                             ods_is_buried(mesh)};
    if (!query.gaps) return;
    pair->kernel->measure_gaps(pair, &mesh->near, false, query.gaps);
    place_within_reach(&query, query.is_buried ? INFINITY : pair->mesh.weld, pair);
    TriangleManifolds manifolds = {.points.arena = arena};
    manifolds.at = arena_take(arena, pair->mesh.count + 1, sizeof *manifolds.at);
    manifolds.waiting = arena_take(arena, pair->mesh.count, sizeof *manifolds.waiting);
    manifolds.insets = arena_take(arena, blocks_for(vertex_count_of(pair)), sizeof *manifolds.insets);
    pair->heights = arena_take(arena, pair->hull ? blocks_for(pair->hull->face_count) : 0, sizeof *pair->heights);
    if (arena->failed) return;

    found->tested = find_hits(&query, pair, &manifolds);
    found->wanted_margin = build_one_sided_manifolds(&query, pair, &manifolds);
    if (manifolds.count == 0) return;
    if (!query.is_buried) ods_hold_where_pierced(pair, &manifolds);
    found->count = ods_choose_contacts(&pair->bounds, &manifolds.points, mesh->settings.limit, found->at);
}

/* A hull against a mesh.
 *
 *   1. Cull the near triangles, eight at a time (cull.inl).
 *   2. Find those that cross the hull (hull_triangle.inl), and the best axis of each (hull_axes.inl).
 *   3. Of the two sides of a thin wall, keep one (sides.c).
 *   4. Give each triangle a manifold (manifolds.c).
 *   5. Look for a shorter axis at the features beside the hull (nearby_features.c).
 *   6. Drop the contacts that come from internal edges (internal_edges.c). */
#include "../hull/support.h"
#include "driver.h"
#include "manifolds.h"
#include "prism.h"

typedef struct {
    const MeshQuery *mesh;
    Pose frame;  /* of the hull, around its centre, in the mesh */
    float *gaps; /* for each near triangle, a distance from the hull that it is not nearer than */
} HullQuery;

static inline bool is_over_mean(const MeshPair *pair, const PlacedTriangle *triangle)
{
    return height_over_triangle(triangle, pair->mean) <= 0;
}

/* Stage 5. Returns how far from the hull it needs the triangles. If they are not gathered that far, it does nothing
 * yet. */
static double try_nearby_features(const HullQuery *query, const MeshPair *pair, TriangleManifolds *manifolds)
{
    const TriangleManifold *stuck = ods_deepest_manifold(manifolds);
    if (query->mesh->is_buried || query->mesh->settings.yes_or_no || !ods_may_have_shorter_axis(pair, stuck, manifolds))
        return 0;
    double reach = stuck->axis.depth / MAX_STRETCH;
    if (reach > query->mesh->margin) return reach;
    MeshPair wider = *pair;
    pair->kernel->place_triangles(&query->frame, query->mesh->near, query->gaps, reach + pair->mesh.weld, &wider.mesh);
    ods_add_nearby_feature(&wider, stuck, manifolds);
    return reach;
}

/* Stage 2. Returns how many triangles it tested. */
static int find_hits(const HullQuery *query, const MeshPair *pair, TriangleManifolds *manifolds)
{
    manifolds->count = manifolds->points.count = 0;
    TriangleHit *hit = manifolds->waiting;
    AxisSearch search;
    search.edge_count = 0;
    search.adjacency.tangents = NULL;
    static const Vec3 no_shift;
    int tested = 0;
    while (tested < pair->mesh.count &&
           !(query->mesh->settings.yes_or_no && (manifolds->count > 0 || hit > manifolds->waiting))) {
        const PlacedTriangle *triangle = hit->triangle = &pair->mesh.triangles[tested++];
        if (query->mesh->is_buried && is_over_mean(pair, triangle)) {
            ods_add_lift(pair, triangle, query->frame.rotation.row[1], manifolds);
        } else if (pair->kernel->crosses_triangle(pair, triangle, &no_shift, &hit->overlap)) {
            set_face_axis(&hit->axis, triangle, hit->overlap.depth);
            pair->kernel->improve_axis(pair, triangle, &hit->overlap, &search, &hit->axis);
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

/* A vertex that has sunk in at a slant can lie under a triangle which the hull does not cross at all. */
static void add_vertices_under_plane(const HullQuery *query, const MeshPair *pair, TriangleManifolds *manifolds)
{
    const Transform frame = into_frame(&query->frame);
    for (int slot = 0; slot < query->mesh->near.count; slot++) {
        PlacedTriangle triangle;
        triangle.slot = slot;
        if (!place_triangle(&query->mesh->near.at[slot], &frame, &triangle) ||
            !lies_in_plane_of(pair, manifolds->at[0].triangle, &triangle))
            continue;
        Prism prism = prism_behind(&triangle, manifolds->insets);
        if (pair->kernel->measure_prism(pair, &prism).within > 0)
            ods_add_prism_points(pair, &prism, false, &manifolds->points);
    }
}

/* Stage 6. Nothing frees a buried hull, so none of its manifolds is redundant. Returns how far from the hull it needs
 * the triangles: those over a hull that has sunk deep may be far from it. */
static double remove_internal_contacts(const HullQuery *query, const MeshPair *pair, TriangleManifolds *manifolds)
{
    if (!ods_is_one_plane(pair, manifolds)) {
        if (!query->mesh->is_buried) ods_keep_needed_manifolds(pair, manifolds);
        return 0;
    }
    if (ods_drop_seam_points(pair, manifolds)) return 0;
    add_vertices_under_plane(query, pair, manifolds);
    const PlacedTriangle *plane = manifolds->at[0].triangle;
    if (ods_drop_seam_points(pair, manifolds) || query->mesh->is_buried || query->mesh->settings.yes_or_no ||
        !is_over_mean(pair, plane))
        return 0;
    return scan_height(pair->hull, v_of(neg(plane->normal))) + dot(plane->normal, plane->corners[0]);
}

/* Stages 4 to 6. Returns how far from the hull they need the triangles. */
static double build_and_filter_manifolds(const HullQuery *query, const MeshPair *pair, TriangleManifolds *manifolds)
{
    ods_add_manifolds(pair, manifolds);
    if (manifolds->count == 0) return 0;
    double to_nearby = try_nearby_features(query, pair, manifolds);
    return max(remove_internal_contacts(query, pair, manifolds), to_nearby);
}

/* Stages 3 to 6. Stage 3 judges a wall by its near side's whole plane. If the hull then turns out to be far less deep
 * in the triangles themselves, they were no wall, and the stages run again with both sides. */
static double build_one_sided_manifolds(const HullQuery *query, const MeshPair *pair, TriangleManifolds *manifolds)
{
    double relied_on = ods_drop_far_sides(pair, manifolds);
    double reach = build_and_filter_manifolds(query, pair, manifolds);
    bool will_repeat = query->mesh->margin == 0 && reach > 0;
    if (relied_on == 0 || will_repeat || MAX_STRETCH * ods_greatest_depth(&manifolds->points) >= relied_on)
        return reach;
    find_hits(query, pair, manifolds);
    return build_and_filter_manifolds(query, pair, manifolds);
}

static MeshPair pair_without_triangles(const MeshQuery *query, const Hull *hull)
{
    return (MeshPair){{NULL, 0, WELD_DISTANCE * hull->bounds.size, hull->bounds.radius, query->arena},
                      .hull = hull,
                      .mean = sub(query->mean, hull->bounds.center),
                      .noise = CLIP_NOISE * hull->bounds.radius,
                      .is_thin = hull->inner_radius < THIN_HULL * hull->bounds.radius,
                      .heights = arena_take(query->arena, blocks_for(hull->face_count), sizeof(HeightBlock)),
                      .kernel = query->collider->settings.backend->mesh};
}

/* For a pair whose triangles are placed. Returns how many of them it tested. */
static int search_triangles(const HullQuery *query, const MeshPair *pair, MeshContacts *found)
{
    Arena *arena = pair->mesh.arena;
    TriangleManifolds manifolds = {.points.arena = arena};
    manifolds.at = arena_take(arena, pair->mesh.count + 1, sizeof *manifolds.at);
    manifolds.waiting = arena_take(arena, pair->mesh.count, sizeof *manifolds.waiting);
    manifolds.insets = arena_take(arena, blocks_for(pair->hull->vertex_count), sizeof *manifolds.insets);
    if (arena->failed) return 0;

    int tested = find_hits(query, pair, &manifolds);
    found->wanted_margin = build_one_sided_manifolds(query, pair, &manifolds);
    if (manifolds.count == 0) return tested;
    if (!query->mesh->is_buried) ods_hold_where_pierced(pair, &manifolds);
    found->count = ods_choose_contacts(&pair->hull->bounds, &manifolds.points, query->mesh->settings.limit, found->at);
    return tested;
}

static Status find_hull_points(const MeshQuery *mesh, MeshContacts *found)
{
    Collider *collider = mesh->collider;
    StoredHull *stored;
    Hull copy;
    begin_reading_hulls(&collider->hull_cache);
    Status status = find_hull(&collider->hull_cache, &mesh->shapes[0], &stored);
    if (status != STATUS_OK) return status;
    const Hull *hull = hull_in(stored);
    found->center = hull->bounds.center;
    HullQuery query = {mesh,
                       {mesh->pose.rotation, transform(&mesh->pose, hull->bounds.center)},
                       arena_take(mesh->arena, blocks_for(mesh->near.count) * LANES, sizeof(float))};
    if (!query.gaps || !reserve_for_hulls(collider, &hull, &stored, 1, &copy)) return STATUS_NO_MEMORY;

    MeshPair pair = pair_without_triangles(mesh, hull);
    pair.kernel->measure_gaps(hull, &query.frame, mesh->near, query.gaps);
    pair.kernel->place_triangles(&query.frame, mesh->near, query.gaps, mesh->is_buried ? INFINITY : pair.mesh.weld,
                                 &pair.mesh);
    if (pair.mesh.count > 0) found->tested = search_triangles(&query, &pair, found);
    return STATUS_OK;
}

Status ods_collide_hull_mesh(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold)
{
    return ods_collide_with_mesh(collider, shapes, settings, find_hull_points, manifold);
}

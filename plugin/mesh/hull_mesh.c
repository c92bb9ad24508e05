/* A real answer about a hull and the triangles near it: prune them, let each that is left push, and choose contacts. */
#pragma once
#include "../collider/collider.h"
#include "hull_cull.inl"
#include "hull_nearby_features.c"
#include "hull_sides.c"
#include "reduction.c"

typedef struct {
    Transform into_hull; /* as place_triangle takes it */
    NativeVec3 mean;     /* in the hull's frame, around its centre */
    const Hull *hull;
    Triangles near;
    bool is_buried; /* in a heightfield, with its mean under the surface */
    QuerySettings settings;
    Arena *arena;
} MeshQuery;

typedef struct {
    double reach; /* beyond the hull, to which it needed the triangles */
    int count;
    MeshPoint contacts[MAX_MESH_CONTACTS];
} MeshAnswer;

static inline HullAndTriangles without_triangles(const MeshQuery *query)
{
    const Hull *hull = query->hull;
    return (HullAndTriangles){.mean = query->mean,
                              .hull = hull,
                              .noise = CLIP_NOISE * hull->bounds.radius,
                              .weld = WELD_DISTANCE * hull->bounds.size,
                              .is_thin = hull->inner_radius < THIN_HULL * hull->bounds.radius,
                              .arena = query->arena,
                              .heights = arena_take(query->arena, blocks_for(hull->face_count), sizeof(HeightBlock))};
}

static inline bool is_over_mean(const HullAndTriangles *local, const PlacedTriangle *triangle)
{
    return height_over_triangle(triangle, local->mean) <= 0;
}

/* Takes the triangles that may be within reach of the hull. `gaps` has a distance that each is not nearer than. */
static void place_triangles_within(const MeshQuery *query, const float *gaps, double reach, HullAndTriangles *local)
{
    int32_t *slots = arena_take(query->arena, query->near.count, sizeof *slots);
    int kept = 0;
    for (int i = 0; slots && i < query->near.count; i++) {
        slots[kept] = i;
        kept += gaps[i] <= reach;
    }
    local->triangles = take_aligned(query->arena, kept, sizeof *local->triangles);
    local->count = 0;
    for (int i = 0; !query->arena->failed && i < kept; i++) {
        PlacedTriangle *placed = &local->triangles[local->count];
        placed->slot = slots[i];
        local->count += place_triangle(&query->near.at[slots[i]], &query->into_hull, placed);
    }
}

/* Returns how far from the hull it needs the triangles. If they are not known that far, it does nothing. */
static double try_nearby_features(const MeshQuery *query, const float *gaps, double margin,
                                  const HullAndTriangles *local, TriangleManifolds *manifolds)
{
    const TriangleManifold *stuck = deepest_manifold(manifolds);
    if (query->is_buried || query->settings.yes_or_no || !may_have_shorter_axis(local, stuck, manifolds)) return 0;
    double reach = stuck->axis.depth / MAX_STRETCH;
    if (reach > margin) return reach;
    HullAndTriangles wider = *local;
    place_triangles_within(query, gaps, reach + local->weld, &wider);
    add_nearby_feature(&wider, stuck, manifolds);
    return reach;
}

static bool open_manifolds(const HullAndTriangles *local, TriangleManifolds *manifolds)
{
    enum { FIRST_CAPACITY = 32 };
    manifolds->at = take_aligned(local->arena, local->count + 1, sizeof *manifolds->at);
    manifolds->waiting = take_aligned(local->arena, local->count, sizeof *manifolds->waiting);
    manifolds->points = (PointList){arena_take(local->arena, FIRST_CAPACITY, sizeof(MeshPoint)), 0, FIRST_CAPACITY};
    manifolds->insets = arena_take(local->arena, blocks_for(local->hull->vertex_count), sizeof *manifolds->insets);
    return !local->arena->failed;
}

/* Lists the triangles that cross the hull, as waiting to push. Returns how many it tested. */
static int find_hits(const MeshQuery *query, const HullAndTriangles *local, TriangleManifolds *manifolds)
{
    manifolds->count = manifolds->points.count = 0;
    TriangleHit *hit = manifolds->waiting;
    AxisSearch search;
    search.edge_count = 0;
    search.adjacency.tangents = NULL;
    int tested = 0;
    while (tested < local->count &&
           !(query->settings.yes_or_no && (manifolds->count > 0 || hit > manifolds->waiting))) {
        const PlacedTriangle *triangle = hit->triangle = &local->triangles[tested++];
        if (query->is_buried && is_over_mean(local, triangle)) {
            add_lift(local, triangle, query->into_hull.basis[1], manifolds);
        } else if (crosses_triangle(local, triangle, v_of((Vec3){0, 0, 0}), &hit->overlap)) {
            hit->axis = axis_of_face(triangle, hit->overlap.depth);
            improve_axis(local, triangle, &hit->overlap, &search, &hit->axis);
            hit++;
        }
    }
    manifolds->waiting_count = (int)(hit - manifolds->waiting);
    return tested;
}

/* The direct pushes come first, since they may spare the others. */
static void add_manifolds(const HullAndTriangles *local, TriangleManifolds *manifolds)
{
    TriangleHit *hits = manifolds->waiting;
    int count = manifolds->waiting_count;
    manifolds->waiting_count = 0;
    for (int i = 0; i < count; i++)
        if (!add_direct_manifold(local, &hits[i], manifolds)) hits[manifolds->waiting_count++] = hits[i];
    add_indirect_manifolds(local, manifolds);
}

static bool lies_in_plane_of(const HullAndTriangles *local, const PlacedTriangle *plane, const PlacedTriangle *triangle)
{
    NativeVec3 nearest = v_scaled(triangle->normal, v_dot(triangle->normal, triangle->corners[0]));
    return is_same_normal(plane->normal, triangle->normal) && fabs(height_over_triangle(plane, nearest)) <= local->weld;
}

/* A vertex that has sunk in at a slant can lie under a triangle which the hull does not cross at all. */
NEVER_INLINE void add_vertices_under_plane(const MeshQuery *query, const HullAndTriangles *local,
                                           TriangleManifolds *manifolds)
{
    for (int slot = 0; slot < query->near.count; slot++) {
        PlacedTriangle triangle;
        triangle.slot = slot;
        if (!place_triangle(&query->near.at[slot], &query->into_hull, &triangle) ||
            !lies_in_plane_of(local, manifolds->at[0].triangle, &triangle))
            continue;
        Prism prism = prism_behind(&triangle, manifolds->insets);
        if (measure_prism(local, &prism).within > 0) add_prism_points(local, &prism, false, &manifolds->points);
    }
}

/* Leaves the points that are worth choosing from. A buried hull is never free, so none of its pushes is needless.
 * Returns how far from the hull it needs the triangles: those over a hull that has sunk deep may be far from it. */
static double remove_internal_contacts(const MeshQuery *query, const HullAndTriangles *local,
                                       TriangleManifolds *manifolds)
{
    if (!is_one_plane(local, manifolds)) {
        if (!query->is_buried) keep_needed_manifolds(local, manifolds);
        return 0;
    }
    if (drop_seam_points(local, manifolds)) return 0;
    add_vertices_under_plane(query, local, manifolds);
    const PlacedTriangle *plane = manifolds->at[0].triangle;
    if (drop_seam_points(local, manifolds) || query->is_buried || query->settings.yes_or_no ||
        !is_over_mean(local, plane))
        return 0;
    return scan_height(local->hull, v_neg(plane->normal)) + v_dot(plane->normal, plane->corners[0]);
}

/* Turns the meetings into points. Returns how far from the hull it needs the triangles. */
static double build_and_filter_manifolds(const MeshQuery *query, const float *gaps, double margin,
                                         const HullAndTriangles *local, TriangleManifolds *manifolds)
{
    add_manifolds(local, manifolds);
    if (manifolds->count == 0) return 0;
    double to_nearby = try_nearby_features(query, gaps, margin, local, manifolds);
    return max(remove_internal_contacts(query, local, manifolds), to_nearby);
}

/* The same, but the far side of a wall gives way. That is judged by the near side's whole plane. If the hull turns out
 * to be far less deep in the triangles themselves, they are no wall, and both sides push after all. */
static double build_one_sided_manifolds(const MeshQuery *query, const float *gaps, double margin,
                                        const HullAndTriangles *local, TriangleManifolds *manifolds)
{
    double relied_on =
        may_have_opposed(manifolds->waiting, manifolds->waiting_count) ? drop_far_sides(local, manifolds) : 0;
    double reach = build_and_filter_manifolds(query, gaps, margin, local, manifolds);
    bool will_repeat = margin == 0 && reach > 0;
    if (relied_on == 0 || will_repeat || MAX_STRETCH * greatest_depth(&manifolds->points) >= relied_on) return reach;
    find_hits(query, local, manifolds);
    return build_and_filter_manifolds(query, gaps, margin, local, manifolds);
}

/* The triangles are known out to the leeway around the hull. If the arena fails, the answer is not to be used. */
NEVER_INLINE void search_terrain(const MeshQuery *query, double margin, Counters *counters, MeshAnswer *answer)
{
    HullAndTriangles local = without_triangles(query);
    TriangleManifolds manifolds;
    int tested = 0;
    answer->count = 0;
    answer->reach = 0;
    float *gaps = arena_take(query->arena, blocks_for(query->near.count) * LANES, sizeof *gaps);
    if (!gaps) return;
    measure_gaps(query->hull, &query->into_hull, query->near, gaps);
    place_triangles_within(query, gaps, query->is_buried ? INFINITY : local.weld, &local);
    if (local.count > 0 && open_manifolds(&local, &manifolds)) {
        tested = find_hits(query, &local, &manifolds);
        answer->reach = build_one_sided_manifolds(query, gaps, margin, &local, &manifolds);
        if (manifolds.count > 0) {
            if (!query->is_buried) hold_where_pierced(&local, &manifolds);
            answer->count = choose_contacts(&local, &manifolds.points, query->settings.limit, answer->contacts);
        }
    }
    tally(counters, COUNT_TRIANGLES_PRUNED, (uint64_t)(query->near.count - tested));
    tally(counters, COUNT_TRIANGLES_TESTED, (uint64_t)tested);
}

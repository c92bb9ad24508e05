/* A real answer about a hull and the triangles near it: prune them, let each that is left push, and choose contacts. */
#pragma once
#include "../collider/collider.h"
#include "hull_cull.inl"
#include "hull_nearby_features.inl"
#include "hull_sides.inl"
#include "reduction.inl"

typedef struct {
    Placement into_hull; /* as place_triangle takes it */
    NativeVec3 mean;     /* in the hull's frame, around its centre */
    const Hull *hull;
    Triangles near;
    bool is_buried; /* in a heightfield, with its mean under the surface */
    Demand demand;
    Arena *arena;
} TerrainQuery;

typedef struct {
    double reach; /* beyond the hull, to which it needed the triangles */
    int count;
    TerrainPoint contacts[MAX_TERRAIN_CONTACTS];
} TerrainAnswer;

static inline Site empty_site(const TerrainQuery *query)
{
    const Hull *hull = query->hull;
    return (Site){.mean = query->mean,
                  .hull = hull,
                  .noise = CLIP_NOISE * hull->radius,
                  .weld = WELD_DISTANCE * hull->size,
                  .is_thin = hull->inner_radius < THIN_HULL * hull->radius,
                  .arena = query->arena,
                  .heights = arena_take(query->arena, blocks_for(hull->face_count), sizeof(HeightBlock))};
}

static inline bool is_over_mean(const Site *site, const PlacedTriangle *triangle)
{
    return height_over_triangle(triangle, site->mean) <= 0;
}

/* Takes the triangles that may be within reach of the hull. `gaps` has a distance that each is not nearer than. */
static void fill_site(const TerrainQuery *query, const float *gaps, double reach, Site *site)
{
    int32_t *slots = arena_take(query->arena, query->near.count, sizeof *slots);
    int kept = 0;
    for (int i = 0; slots && i < query->near.count; i++) {
        slots[kept] = i;
        kept += gaps[i] <= reach;
    }
    site->triangles = take_aligned(query->arena, kept, sizeof *site->triangles);
    site->count = 0;
    for (int i = 0; !query->arena->failed && i < kept; i++) {
        PlacedTriangle *placed = &site->triangles[site->count];
        placed->slot = slots[i];
        site->count += place_triangle(&query->near.at[slots[i]], &query->into_hull, placed);
    }
}

/* Returns how far from the hull it needs the triangles. If they are not known that far, it does nothing. */
static double try_to_escape(const TerrainQuery *query, const float *gaps, double leeway, const Site *site,
                            Pushes *pushes)
{
    const Push *stuck = deepest_push(pushes);
    if (query->is_buried || query->demand.yes_or_no || !may_escape_sideways(site, stuck, pushes)) return 0;
    double reach = stuck->axis.depth / MAX_STRETCH;
    if (reach > leeway) return reach;
    Site wider = *site;
    fill_site(query, gaps, reach + site->weld, &wider);
    add_escape(&wider, stuck, pushes);
    return reach;
}

static bool open_pushes(const Site *site, Pushes *pushes)
{
    enum { FIRST_CAPACITY = 32 };
    pushes->at = take_aligned(site->arena, site->count + 1, sizeof *pushes->at);
    pushes->waiting = take_aligned(site->arena, site->count, sizeof *pushes->waiting);
    pushes->points = (PointList){arena_take(site->arena, FIRST_CAPACITY, sizeof(TerrainPoint)), 0, FIRST_CAPACITY};
    pushes->insets = arena_take(site->arena, blocks_for(site->hull->vertex_count), sizeof *pushes->insets);
    return !site->arena->failed;
}

/* Lists the triangles that cross the hull, as waiting to push. Returns how many it tested. */
static int find_meetings(const TerrainQuery *query, const Site *site, Pushes *pushes)
{
    pushes->count = pushes->points.count = 0;
    Meeting *meeting = pushes->waiting;
    AxisSearch search;
    search.edge_count = 0;
    search.star.ways = NULL;
    int tested = 0;
    while (tested < site->count && !(query->demand.yes_or_no && (pushes->count > 0 || meeting > pushes->waiting))) {
        const PlacedTriangle *triangle = meeting->triangle = &site->triangles[tested++];
        if (query->is_buried && is_over_mean(site, triangle)) {
            add_lift(site, triangle, query->into_hull.basis[1], pushes);
        } else if (crosses_triangle(site, triangle, v_of((Vec3){0, 0, 0}), &meeting->overlap)) {
            meeting->axis = axis_of_face(triangle, meeting->overlap.depth);
            improve_axis(site, triangle, &meeting->overlap, &search, &meeting->axis);
            meeting++;
        }
    }
    pushes->waiting_count = (int)(meeting - pushes->waiting);
    return tested;
}

/* The direct pushes come first, since they may spare the others. */
static void add_pushes(const Site *site, Pushes *pushes)
{
    Meeting *meetings = pushes->waiting;
    int count = pushes->waiting_count;
    pushes->waiting_count = 0;
    for (int i = 0; i < count; i++)
        if (!add_direct_push(site, &meetings[i], pushes)) meetings[pushes->waiting_count++] = meetings[i];
    add_indirect_pushes(site, pushes);
}

static bool lies_in_plane_of(const Site *site, const PlacedTriangle *plane, const PlacedTriangle *triangle)
{
    NativeVec3 nearest = v_scaled(triangle->normal, v_dot(triangle->normal, triangle->corners[0]));
    return is_same_normal(plane->normal, triangle->normal) && fabs(height_over_triangle(plane, nearest)) <= site->weld;
}

/* A vertex that has sunk in at a slant can lie under a triangle which the hull does not cross at all. */
NEVER_INLINE void add_vertices_under_plane(const TerrainQuery *query, const Site *site, Pushes *pushes)
{
    for (int slot = 0; slot < query->near.count; slot++) {
        PlacedTriangle triangle;
        triangle.slot = slot;
        if (!place_triangle(&query->near.at[slot], &query->into_hull, &triangle) ||
            !lies_in_plane_of(site, pushes->at[0].triangle, &triangle))
            continue;
        Prism prism = prism_behind(&triangle, pushes->insets);
        if (measure_prism(site, &prism).within > 0) add_prism_points(site, &prism, false, &pushes->points);
    }
}

/* Leaves the points that are worth choosing from. A buried hull is never free, so none of its pushes is needless.
 * Returns how far from the hull it needs the triangles: those over a hull that has sunk deep may be far from it. */
static double sift_points(const TerrainQuery *query, const Site *site, Pushes *pushes)
{
    if (!is_one_plane(site, pushes)) {
        if (!query->is_buried) keep_needed_pushes(site, pushes);
        return 0;
    }
    if (drop_seam_points(site, pushes)) return 0;
    add_vertices_under_plane(query, site, pushes);
    const PlacedTriangle *plane = pushes->at[0].triangle;
    if (drop_seam_points(site, pushes) || query->is_buried || query->demand.yes_or_no || !is_over_mean(site, plane))
        return 0;
    return scan_height(site->hull, v_neg(plane->normal)) + v_dot(plane->normal, plane->corners[0]);
}

/* Turns the meetings into points. Returns how far from the hull it needs the triangles. */
static double push_and_sift(const TerrainQuery *query, const float *gaps, double leeway, const Site *site,
                            Pushes *pushes)
{
    add_pushes(site, pushes);
    if (pushes->count == 0) return 0;
    double to_escape = try_to_escape(query, gaps, leeway, site, pushes);
    return max(sift_points(query, site, pushes), to_escape);
}

/* The same, but the far side of a wall gives way. That is judged by the near side's whole plane. If the hull turns out
 * to be far less deep in the triangles themselves, they are no wall, and both sides push after all. */
static double push_from_one_side(const TerrainQuery *query, const float *gaps, double leeway, const Site *site,
                                 Pushes *pushes)
{
    double relied_on = may_have_opposed(pushes->waiting, pushes->waiting_count) ? drop_far_sides(site, pushes) : 0;
    double reach = push_and_sift(query, gaps, leeway, site, pushes);
    bool will_repeat = leeway == 0 && reach > 0;
    if (relied_on == 0 || will_repeat || MAX_STRETCH * greatest_depth(&pushes->points) >= relied_on) return reach;
    find_meetings(query, site, pushes);
    return push_and_sift(query, gaps, leeway, site, pushes);
}

/* The triangles are known out to the leeway around the hull. If the arena fails, the answer is not to be used. */
NEVER_INLINE void search_terrain(const TerrainQuery *query, double leeway, Counters *counters, TerrainAnswer *answer)
{
    Site site = empty_site(query);
    Pushes pushes;
    int tested = 0;
    answer->count = 0;
    answer->reach = 0;
    float *gaps = arena_take(query->arena, blocks_for(query->near.count) * LANES, sizeof *gaps);
    if (!gaps) return;
    measure_gaps(query->hull, &query->into_hull, query->near, gaps);
    fill_site(query, gaps, query->is_buried ? INFINITY : site.weld, &site);
    if (site.count > 0 && open_pushes(&site, &pushes)) {
        tested = find_meetings(query, &site, &pushes);
        answer->reach = push_from_one_side(query, gaps, leeway, &site, &pushes);
        if (pushes.count > 0) {
            if (!query->is_buried) hold_where_pierced(&site, &pushes);
            answer->count = choose_contacts(&site, &pushes.points, query->demand.limit, answer->contacts);
        }
    }
    tally(counters, COUNT_TRIANGLES_PRUNED, (uint64_t)(query->near.count - tested));
    tally(counters, COUNT_TRIANGLES_TESTED, (uint64_t)tested);
}

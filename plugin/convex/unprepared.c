#include "unprepared.h"

#include "../geometry/gjk.h"

/* A ray is a segment, which is cut to size once it has been placed. */
static Status view_both(const Collider *collider, const Shape *a, const Shape *b, ViewPair *pair)
{
    for (int i = 0; i < 2; i++) {
        const Shape *shape = i ? b : a;
        Status status = STATUS_OK;
        if (shape->kind == SHAPE_RAY) pair->views[i] = ods_view_round((RoundSizes){0, 0, 0});
        else status = ods_view_shape(shape, &collider->settings.backend->scans, &pair->views[i]);
        if (status == STATUS_OK) status = ods_bounding_radius(&pair->views[i], &pair->radii[i]);
        if (status != STATUS_OK) return status;
    }
    return STATUS_OK;
}

/* Makes the second shape the segment of a ray that comes within range of the first. Fails if it has no direction. */
static bool cut_ray_to_range(double length, ViewPair *pair)
{
    Vec3 *rows = pair->b_in_a.rotation.row;
    const Vec3 along = {rows[0].z, rows[1].z, rows[2].z};
    for (int i = 0; i < 3; i++) rows[i].x = rows[i].y = 0; /* dGeomRaySet leaves them as they were */
    double nearest = -dot(pair->b_in_a.position, along);
    double from = clamp(nearest - 2 * pair->radii[0], 0, length);
    double to = clamp(nearest + 2 * pair->radii[0], 0, length);
    pair->b_in_a.position = add_scaled(pair->b_in_a.position, along, 0.5 * (from + to));
    pair->views[1].round.half_length = 0.5 * (to - from);
    return islessequal(fabs(squared_length(along) - 1), 2 * ROTATION_ERROR);
}

Status ods_view_pair(const Collider *collider, const Shape *a, const Shape *b, ViewPair *pair)
{
    Status status = view_both(collider, a, b, pair);
    if (status != STATUS_OK) return status;
    pair->b_in_a = relative_pose(a, b);
    bool is_rigid =
        b->kind == SHAPE_RAY ? cut_ray_to_range(b->parameters[0], pair) : is_orthonormal(&pair->b_in_a.rotation);
    return is_rigid && isfinite(squared_length(pair->b_in_a.position)) ? STATUS_OK : STATUS_BAD_POSE;
}

/* No less than the band. A radius around the mean is at most twice one around the origin. */
static double clear_gap_of(const ViewPair *pair)
{
    return 2 * band_between(max(pair->radii[0], pair->radii[1]), min(pair->radii[0], pair->radii[1])) +
           8 * HULL_SMALLEST;
}

/* Whether the solids could not touch however they were turned. If in any doubt, they could. */
static bool is_out_of_range(const Collider *collider, const Shape shapes[2])
{
    ViewPair pair;
    if (view_both(collider, &shapes[0], &shapes[1], &pair) != STATUS_OK) return false;
    double range = pair.radii[0] + pair.radii[1] + clear_gap_of(&pair);
    double squared = squared_length(sub(vec_of(shapes[1].position), vec_of(shapes[0].position)));
    return isgreater(squared, range * range) && isfinite(squared);
}

/* Starts from the cached axis, which is in the frame of `a`, and leaves the new one there. Returns how many steps of
 * GJK it took to find the solids clearly apart, or 0. */
static int steps_to_clear_gap(const Collider *collider, const Shape *a, const Shape *b, CachedPair *cached)
{
    ViewPair pair;
    if (ods_view_pair(collider, a, b, &pair) != STATUS_OK) return 0;
    double gap = clear_gap_of(&pair) + radii_of(&pair);
    GjkResult result;
    result.normal = cached->state == PAIR_NEW ? line_between(&pair) : vec_of(cached->normal);
    ods_gjk_distance(pair.views, &pair.b_in_a, (GjkGoal){gap, gap, 0}, &result);
    if (result.gap <= gap) return 0;

    memcpy(cached->normal, &result.normal, sizeof result.normal);
    cached->state = PAIR_HAS_AXIS;
    return result.steps;
}

Status ods_fetch_hulls(Collider *collider, const Shape *const shapes[2], CachedPair *cached, StoredHull *stored[2])
{
    bool all_found = cached->state == PAIR_NEW && !collider->hull_cache.built_last;
    for (int i = 0; i < 2 && all_found; i++)
        if (!stored[i] && shapes[i]->kind == SHAPE_CONVEX)
            all_found = (stored[i] = ods_hull_cache_look_up(&collider->hull_cache, shapes[i]->points)) != NULL;
    if (all_found) return STATUS_OK;

    int a = cached->state != PAIR_NEW && cached->a_is_second;
    int steps = cached->state == PAIR_TOUCHING ? 0 : steps_to_clear_gap(collider, shapes[a], shapes[1 - a], cached);
    cached->a_is_second = a;
    for (int i = 0; i < 2; i++) {
        if (stored[i] || shapes[i]->kind != SHAPE_CONVEX) continue;
        /* Even a pair that is apart gets its hulls, once GJK on the points has cost about as much as building does. */
        if (steps > 0 && !ods_hull_cache_add_scans(&collider->hull_cache, shapes[i]->points, steps - 1)) continue;
        Status status = find_hull(&collider->hull_cache, shapes[i], &stored[i]);
        if (status != STATUS_OK && steps == 0) return status;
    }
    if (steps > 0) stored[0] = stored[1] = NULL;
    return STATUS_OK;
}

Status ods_fetch_first_hull(Collider *collider, const Shape shapes[2], StoredHull *stored[2])
{
    Status status = ods_fetch_hulls(collider, (const Shape *[]){&shapes[0], &shapes[1]}, &(CachedPair){0}, stored);
    if (status != STATUS_OK) stored[0] = NULL;
    else tally(&collider->counters, COUNT_WITHOUT_HULLS, !stored[0] && shapes[1].kind != SHAPE_RAY);
    return status;
}

CacheEntry *ods_new_entry(Collider *collider, const Shape shapes[2])
{
    if (collider->settings.cache == CACHE_OFF) { /* the table stays empty, and lends its first place */
        CacheEntry *entry = collider->pairs.entries;
        entry->key.geoms[0] = shapes[0].id;
        entry->epoch = 0;
        entry->cached = (CachedPair){.state = PAIR_NEW};
        return entry;
    }
    uint64_t points = (uint64_t)shapes[0].points.count + (shapes[1].kind == SHAPE_CONVEX ? shapes[1].points.count : 0);
    if (points <= MAX_POINTS_FOR_RANGE && is_out_of_range(collider, shapes)) return NULL;
    return ods_contact_cache_insert(&collider->pairs, shapes[0].id, shapes[1].id);
}

Status ods_collide_yes_or_no(Collider *collider, const Shape shapes[2], Manifold *manifold)
{
    ViewPair pair;
    Status status = ods_view_pair(collider, &shapes[0], &shapes[1], &pair);
    if (status != STATUS_OK) return status;

    double touching = rounding_of(&pair) + radii_of(&pair);
    GjkResult result;
    result.normal = line_between(&pair);
    ods_gjk_distance(pair.views, &pair.b_in_a, (GjkGoal){touching, touching, 0}, &result);
    tally(&collider->counters, COUNT_WITHOUT_HULLS, 1);
    if (result.gap > touching) return STATUS_OK;

    const Pose world = pose_of(&shapes[0]);
    add_in_frame(manifold, &world, ods_gjk_point_on_a(&result), neg(result.normal), 0);
    return STATUS_OK;
}

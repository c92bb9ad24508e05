/* What can be told about two solids without a hull: that they are clearly apart, or whether they overlap at all.
 *
 * Whether a hull is at hand depends on other threads and on evictions, and no answer may. So "clearly" means beyond the
 * contract's band, where the search on hulls is bound to agree. */
#pragma once
#include "../collider/collider.h"
#include "../geometry/gjk.c"
#include "../geometry/points.inl"
#include "../geometry/round.h"
#include "../geometry/simplex.h"
#include "../geometry/transform.h"
#include "query.inl"
#include "transform.inl"

/* Two shapes in their geoms' own frames. */
typedef struct {
    Transform into[2];
    ConvexView shapes[2];
    double radii[2];    /* around each geom's origin */
    double ball_radius; /* of the round shapes together, which GJK leaves out */
    Vec3 copies[2][4];
} RawPair;

ALWAYS_INLINE Status read_convex(const Shape *shape, int index, RawPair *pair)
{
    if (is_empty(shape->points)) return STATUS_EMPTY;
    pair->shapes[index].kind = SUPPORT_OF_POINTS;
    pair->shapes[index].points = with_four_points(shape->points, pair->copies[index]);
    pair->radii[index] = radius_of_points(pair->shapes[index].points);
    return islessequal(pair->radii[index], 2 * HULL_LARGEST) ? STATUS_OK : STATUS_BAD_POINTS;
}

ALWAYS_INLINE Status read_solid(const Shape *shape, int index, RawPair *pair)
{
    if (shape->kind == SHAPE_CONVEX) return read_convex(shape, index, pair);
    ConvexView *convex = &pair->shapes[index];
    double *radius = &pair->radii[index];
    if (shape->kind == SHAPE_BOX) {
        convex->kind = SUPPORT_OF_BOX;
        convex->half_lengths = half_lengths_of(shape);
        *radius = length(convex->half_lengths);
    } else {
        convex->kind = SUPPORT_OF_CORE;
        convex->round = (RoundSizes){0, 0, 0}; /* a ray is cut to size once it has been placed */
        if (shape->kind != SHAPE_RAY && !read_round_sizes(shape, shape->kind, &convex->round)) return STATUS_BAD_SIZE;
        pair->ball_radius += convex->round.ball_radius;
        *radius = bounding_radius_of(convex->round);
    }
    return islessequal(*radius, 2 * HULL_LARGEST) ? STATUS_OK : STATUS_BAD_POINTS;
}

static inline Status read_solids(const Shape *a, const Shape *b, RawPair *pair)
{
    pair->ball_radius = 0;
    Status status = read_solid(a, 0, pair);
    return status == STATUS_OK ? read_solid(b, 1, pair) : status;
}

/* Makes the second shape the segment of a ray that comes within range of the first. */
static inline void cut_ray_to_range(double length, RawPair *pair)
{
    Transform *ray = &pair->into[0];
    ray->basis[0] = ray->basis[1] = v_of((Vec3){0, 0, 0}); /* dGeomRaySet leaves them as they were */
    double nearest = -v_dot(ray->position, ray->basis[2]);
    double from = clamp(nearest - 2 * pair->radii[0], 0, length);
    double to = clamp(nearest + 2 * pair->radii[0], 0, length);
    ray->position = v_add_scaled(ray->position, ray->basis[2], 0.5 * (from + to));
    pair->shapes[1].round.half_length = 0.5 * (to - from);
}

static inline Status place_solids(const Shape *a, const Shape *b, RawPair *pair)
{
    relate_geoms(a, b, &pair->into[0]);
    if (b->kind == SHAPE_RAY) cut_ray_to_range(b->parameters[0], pair);
    invert_transform(&pair->into[0], &pair->into[1]);
    bool is_finite = isfinite(v_dot(pair->into[0].position, pair->into[0].position));
    bool is_turned =
        b->kind == SHAPE_RAY ? is_unit(pair->into[0].basis[2]) : is_rotation(pair->into[0].basis, pair->into[1].basis);
    return is_finite && is_turned ? STATUS_OK : STATUS_BAD_POSE;
}

/* No less than the band. A radius around the mean is at most twice one around the origin. */
static inline double clear_gap_of(const RawPair *pair)
{
    return 2 * band_between(max(pair->radii[0], pair->radii[1]), min(pair->radii[0], pair->radii[1])) +
           8 * HULL_SMALLEST;
}

static inline NativeVec3 line_between(const RawPair *pair)
{
    NativeVec3 between = pair->into[0].position;
    return v_dot(between, between) > HULL_SMALLEST * HULL_SMALLEST ? v_unit(between) : v_of((Vec3){0, 0, 1});
}

/* Whether the solids could not touch however they were turned. If in any doubt, they could. */
static inline bool is_out_of_range(const Shape shapes[2])
{
    RawPair pair;
    if (read_solids(&shapes[0], &shapes[1], &pair) != STATUS_OK) return false;
    NativeVec3 between = v_sub(v_load_foreign(shapes[1].position), v_load_foreign(shapes[0].position));
    double range = pair.radii[0] + pair.radii[1] + clear_gap_of(&pair);
    double squared = v_dot(between, between);
    return isgreater(squared, range * range) && isfinite(squared);
}

/* Starts from the axis that the pair's memory has, and leaves the new one there. `a` must be the geom that it is for.
 * Returns how many steps it took to find the solids clearly apart, or 0. */
NEVER_INLINE int steps_to_clear_gap(const Shape *a, const Shape *b, CachedPair *cached)
{
    RawPair pair;
    if (read_solids(a, b, &pair) != STATUS_OK || place_solids(a, b, &pair) != STATUS_OK) return 0;
    double gap = clear_gap_of(&pair) + pair.ball_radius;
    GjkResult result;
    result.normal = cached->state == PAIR_NEW ? line_between(&pair) : v_load(cached->normal);
    run_gjk(pair.shapes, pair.into, (GjkGoal){gap, gap, 0}, &result);
    if (result.gap <= gap) return 0;
    v_store(cached->normal, result.normal);
    cached->state = PAIR_HAS_AXIS;
    return result.steps;
}

/* Fetches the hull of a convex geom that has none at hand, unless the pair took so many steps to prove apart. Even then
 * it builds, once such scans have cost about as much as that does. */
static inline Status fetch_unless_apart(Collider *collider, const Shape *convex, int steps, StoredHull **stored)
{
    if (steps > 0 && !ods_hull_cache_add_scans(&collider->hull_cache, convex->points, steps - 1)) return STATUS_OK;
    Status status = find_hull(&collider->hull_cache, convex, stored);
    return steps > 0 ? STATUS_OK : status;
}

NEVER_INLINE Status fetch_hull_unless_apart(Collider *collider, const Shape shapes[2], StoredHull **stored)
{
    *stored = collider->hull_cache.built_last ? NULL : ods_hull_cache_look_up(&collider->hull_cache, shapes[0].points);
    if (*stored) return STATUS_OK;
    CachedPair cached;
    cached.state = PAIR_NEW;
    int steps = steps_to_clear_gap(&shapes[0], &shapes[1], &cached);
    Status status = fetch_unless_apart(collider, &shapes[0], steps, stored);
    if (status != STATUS_OK || steps > 0) *stored = NULL;
    return steps > 0 && shapes[1].kind != SHAPE_RAY ? count_answer(collider, COUNT_WITHOUT_HULLS) : status;
}

/* For a partner of which nothing is remembered. Gives null if there is no need for the hull, or if that fails. */
ALWAYS_INLINE Status find_hull_unless_apart(Collider *collider, const Shape shapes[2], StoredHull **stored)
{
    begin_reading_hulls(&collider->hull_cache);
    *stored = hinted_hull(&collider->hull_cache, shapes[0].points);
    if (LIKELY(*stored)) return STATUS_OK;
    StoredHull *fetched;
    Status status = fetch_hull_unless_apart(collider, shapes, &fetched);
    *stored = fetched;
    return status;
}

/* For CONTACTS_UNIMPORTANT. The contact is a point that both solids hold, with a depth of zero. */
NEVER_INLINE Status collide_yes_or_no(Collider *collider, const Shape shapes[2], Manifold *contacts)
{
    RawPair pair;
    Status status = read_solids(&shapes[0], &shapes[1], &pair);
    if (status == STATUS_OK) status = place_solids(&shapes[0], &shapes[1], &pair);
    if (status != STATUS_OK) return status;
    double touching = MIN_OFFSET * (pair.radii[0] + pair.radii[1]) + HULL_SMALLEST + pair.ball_radius;
    GjkResult result;
    result.normal = line_between(&pair);
    run_gjk(pair.shapes, pair.into, (GjkGoal){touching, touching, 0}, &result);
    tally(&collider->counters, COUNT_WITHOUT_HULLS, 1);
    if (result.gap > touching) return STATUS_OK;

    NativeVec3 normal;
    if (!normal_into_world(&shapes[0], result.normal, -1, &normal)) return STATUS_BAD_POSE;
    Transform world = world_transform(&shapes[0], &(Vec3){0, 0, 0});
    add_contact(contacts, v_add(v_combine(world.basis, nearest_on_a(&result.simplex, result.nearest)), world.position),
                normal, 0);
    return STATUS_OK;
}

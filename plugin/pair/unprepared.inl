/* What can be told about two solids without a hull: that they are clearly apart, or whether they overlap at all.
 *
 * Whether a hull is at hand depends on other threads and on evictions, and no answer may. So "clearly" means beyond the
 * contract's band, where the search on hulls is bound to agree. */
#pragma once
#include "pair/poses.inl"
#include "query/gjk.inl"

/* Two shapes in their geoms' own frames. */
typedef struct {
    Placement into[2];
    Convex shapes[2];
    double radii[2]; /* around each geom's origin */
    Vec3 copies[2][4];
} RawPair;

ALWAYS_INLINE Status read_solid(const Shape *shape, Convex *convex, double *radius, Vec3 copy[4])
{
    if (shape->kind == SHAPE_CONVEX) {
        if (is_empty(shape->points)) return STATUS_EMPTY;
        convex->kind = SUPPORT_OF_POINTS;
        convex->points = with_four_points(shape->points, copy);
        *radius = radius_of_points(convex->points);
    } else {
        convex->kind = SUPPORT_OF_BOX;
        convex->half_lengths = half_lengths_of(shape);
        *radius = length(convex->half_lengths);
    }
    return islessequal(*radius, 2 * HULL_LARGEST) ? STATUS_OK : STATUS_BAD_POINTS;
}

static inline Status read_solids(const Shape *a, const Shape *b, RawPair *pair)
{
    Status status = read_solid(a, &pair->shapes[0], &pair->radii[0], pair->copies[0]);
    return status == STATUS_OK ? read_solid(b, &pair->shapes[1], &pair->radii[1], pair->copies[1]) : status;
}

static inline Status place_solids(const Shape *a, const Shape *b, RawPair *pair)
{
    relate_geoms(a, b, &pair->into[0]);
    invert_placement(&pair->into[0], &pair->into[1]);
    bool is_finite = isfinite(v_dot(pair->into[0].position, pair->into[0].position));
    return is_finite && is_rotation(pair->into[0].basis, pair->into[1].basis) ? STATUS_OK : STATUS_BAD_POSE;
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
NEVER_INLINE int steps_to_clear_gap(const Shape *a, const Shape *b, PairMemory *memory)
{
    RawPair pair;
    if (read_solids(a, b, &pair) != STATUS_OK || place_solids(a, b, &pair) != STATUS_OK) return 0;
    double gap = clear_gap_of(&pair);
    GjkResult result;
    result.normal = memory->state == PAIR_NEW ? line_between(&pair) : v_load(memory->normal);
    run_gjk(pair.shapes, pair.into, (GjkGoal){gap, gap, 0}, &result);
    if (result.gap <= gap) return 0;
    v_store(memory->normal, result.normal);
    memory->state = PAIR_HAS_AXIS;
    return result.steps;
}

/* For CONTACTS_UNIMPORTANT. The contact is a point that both solids hold, with a depth of zero. */
NEVER_INLINE Status collide_yes_or_no(Collider *collider, const Shape shapes[2], Contacts *contacts)
{
    RawPair pair;
    Status status = read_solids(&shapes[0], &shapes[1], &pair);
    if (status == STATUS_OK) status = place_solids(&shapes[0], &shapes[1], &pair);
    if (status != STATUS_OK) return status;
    double rounding = DOUBLE_ROUNDING * (pair.radii[0] + pair.radii[1]) + HULL_SMALLEST;
    GjkResult result;
    result.normal = line_between(&pair);
    run_gjk(pair.shapes, pair.into, (GjkGoal){rounding, rounding, 0}, &result);
    tally(&collider->counters, COUNT_WITHOUT_HULLS, 1);
    if (result.gap > rounding) return STATUS_OK;

    double axis[4];
    NativeVec3 normal;
    v_store(axis, result.normal);
    if (!normal_into_world(&shapes[0], axis, -1, &normal)) return STATUS_BAD_POSE;
    Placement world = world_placement(&shapes[0], &(Vec3){0, 0, 0});
    add_contact(contacts, v_add(v_combine(world.basis, nearest_on_a(&result.simplex, result.nearest)), world.position),
                normal, 0);
    return STATUS_OK;
}

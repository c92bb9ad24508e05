/* The distance between two convex shapes, by the algorithm of Gilbert, Johnson and Keerthi (1988), and casts by the
 * same.
 *
 * Each step takes the support points of both shapes along a direction. Their difference shows a gap along it, which the
 * distance cannot be below. It also joins a simplex inside the Minkowski difference B - A, whose distance from the
 * origin the shapes' cannot be above. The simplex's nearest point is the next direction, and the two bounds close in.
 *
 * All is in A's frame, and about the cores: the views' radii are left to the caller. */
#pragma once
#include "manifold.h"
#include "view.h"

typedef struct {
    Vec3 point[4];
    Vec3 on_a[4]; /* the point of A that each came from */
    int count;
} Simplex;

/* When to stop: at a gap above the first, at a distance up to the second, or when the bounds are within the third. */
typedef struct {
    double wide_gap;
    double short_distance;
    double precision;
} GjkGoal;

typedef struct {
    Vec3 normal;  /* the direction with the widest gap, from A to B */
    Vec3 nearest; /* unless the gap is wide: the shortest offset from A to B so far, which is zero if they overlap */
    Simplex simplex;
    double gap;
    int steps;
} GjkResult;

/* The result's normal must be set to a unit vector to start from. With the normal of a call in nearly the same pose,
 * one step usually shows the gap again. */
void ods_gjk_distance(const ConvexView views[2], const Pose *b_in_a, GjkGoal goal, GjkResult *result);

/* The point of A from which the result's nearest offset starts. */
Vec3 ods_gjk_point_on_a(const GjkResult *result);

typedef struct {
    Vec3 normal;   /* from A to B */
    Vec3 position; /* on A's surface, in its own frame */
    double distance;
} CastHit;

/* Moves A until it touches B, radii included. Returns whether it does. The hit's normal must be set to a unit vector to
 * start from. */
bool ods_gjk_cast(const ConvexView views[2], const Pose *b_in_a, Translation move, double precision, CastHit *hit);

/* The distance is soon right, but its direction has only half as many digits. So GJK goes on to the end. */
static inline GjkGoal closest_within(double max_gap, double radius)
{
    return (GjkGoal){max_gap, MIN_OFFSET * radius, DOUBLE_ROUNDING * radius};
}

/* The direction of the gap between two shapes that are apart. The widest gap gives the better one while they are close,
 * but from afar it may lead past B by more than `max_aside`. */
static inline Vec3 normal_of_gap(const GjkResult *result, double max_aside)
{
    Vec3 aside = add_scaled(result->nearest, result->normal, -dot(result->nearest, result->normal));
    return squared_length(aside) > max_aside * max_aside ? unit(result->nearest) : result->normal;
}

/* The distance between two convex shapes, by the algorithm of Gilbert, Johnson and Keerthi (1988).
 *
 * Each step takes the support points of both shapes along a direction. Their difference shows a gap along it, which the
 * distance cannot be below. It also joins a simplex inside the Minkowski difference, whose distance from the origin the
 * shapes' cannot be above; and the way to that simplex is the next direction. The two bounds close in. */
#pragma once
#include "../base/tuning.h"
#include "points.inl"
#include "round.h"
#include "simplex.h"
#include "transform.h"

/* Anything that can give its support point. */
typedef struct {
    /* The second needs the hull's spokes, and rounding can leave it short of the true support. */
    enum { SUPPORT_OF_HULL, QUICK_SUPPORT_OF_HULL, SUPPORT_OF_POINTS, SUPPORT_OF_BOX, SUPPORT_OF_CORE } kind;
    const Hull *hull; /* around its centre */
    Points points;    /* at least four */
    Vec3 half_lengths;
    RoundSizes round; /* its ball is left out */
} ConvexView;

/* When to stop: at a gap above the first, at a distance up to the second, or when the bounds are within the third. */
typedef struct {
    double wide_gap;
    double short_distance;
    double precision;
} GjkGoal;

/* All in A's frame. */
typedef struct {
    NativeVec3 normal;  /* the direction with the widest gap, from A to B */
    NativeVec3 nearest; /* unless the gap is wide: the shortest way from A to B so far, which is zero if they overlap */
    Simplex simplex;    /* with nearest_on_a, it gives the point of A from which that way starts */
    double gap;
    int steps;
} GjkResult;

/* The direction times the scale is a unit vector. */
ALWAYS_INLINE NativeVec3 support_of(const ConvexView *convex, NativeVec3 direction, double scale)
{
    if (convex->kind == SUPPORT_OF_POINTS) return support_of_points(convex->points, direction);
    if (convex->kind == SUPPORT_OF_HULL)
        return vertex_of(convex->hull, scan_support(convex->hull, v_scaled(direction, scale)));
    if (convex->kind == QUICK_SUPPORT_OF_HULL)
        return vertex_of(convex->hull, quick_support(convex->hull, v_scaled(direction, scale)));
    if (convex->kind == SUPPORT_OF_CORE) return v_of(support_of_core(convex->round, v_plain(direction)));
    Vec3 half = convex->half_lengths;
    Vec3 signs = v_plain(direction);
    return v_of((Vec3){copysign(half.x, signs.x), copysign(half.y, signs.y), copysign(half.z, signs.z)});
}

/* The point of the Minkowski difference B - A that lies farthest against a direction, and the point of A in it. */
ALWAYS_INLINE NativeVec3 next_tip(const ConvexView shapes[2], const Transform into[2], NativeVec3 direction,
                                  double scale, NativeVec3 *on_a)
{
    *on_a = support_of(&shapes[0], direction, scale);
    NativeVec3 on_b = support_of(&shapes[1], v_neg(v_combine(into[1].basis, direction)), scale);
    return v_add(v_combine(into[0].basis, on_b), v_sub(into[0].position, *on_a));
}

/* `into` takes each shape's frame to the other's, as in a Query. The result's normal must be set to a unit vector to
 * start from. With the normal of a call in nearly the same pose, one step usually shows the gap again. */
static void run_gjk(const ConvexView *shapes, const Transform *into, GjkGoal goal, GjkResult *result)
{
    Simplex *simplex = &result->simplex;
    NativeVec3 direction = result->normal;
    double distance = INFINITY;
    double scale = 1; /* makes the direction a unit vector; the search for supports need not wait for it */
    simplex->point[0] = simplex->on_a[0] = direction;
    simplex->count = 0;
    result->gap = -INFINITY;
    for (result->steps = 1;; result->steps++) {
        NativeVec3 on_a;
        NativeVec3 tip = next_tip(shapes, into, direction, scale, &on_a);
        double gap = v_dot(tip, direction) * scale;
        if (gap > result->gap) {
            result->gap = gap;
            result->normal = v_scaled(direction, scale);
        }
        if (gap > goal.wide_gap || distance - result->gap <= goal.precision || result->steps == MAX_GJK_STEPS) return;

        Nearest nearest = nearest_with_tip(simplex, tip);
        double shorter = v_length(nearest.point);
        if (shorter >= distance) return; /* only rounding is left */
        keep_needed(simplex, &nearest, tip, on_a);
        direction = result->nearest = nearest.point;
        distance = shorter;
        if (distance <= goal.short_distance) return;
        scale = 1 / distance;
    }
}

/* The direction of the gap between two shapes that are apart. The widest gap gives the better one while they are
 * close, but from afar it may lead past B by more than `max_aside`. */
static inline NativeVec3 normal_of_gap(const GjkResult *result, double max_aside)
{
    NativeVec3 aside = v_add_scaled(result->nearest, result->normal, -v_dot(result->nearest, result->normal));
    return v_dot(aside, aside) > max_aside * max_aside ? v_unit(result->nearest) : result->normal;
}

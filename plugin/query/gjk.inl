/* The distance between two convex shapes, by the algorithm of Gilbert, Johnson and Keerthi (1988).
 *
 * Each step takes the support points of both shapes along a direction. Their difference shows a gap along it, which the
 * distance cannot be below. It also joins a simplex inside the Minkowski difference, whose distance from the origin the
 * shapes' cannot be above; and the way to that simplex is the next direction. The two bounds close in. */
#pragma once
#include "query/points.inl"
#include "query/simplex.inl"
#include "query/support.inl"

/* Anything that can give its support point. */
typedef struct {
    enum { SUPPORT_OF_HULL, SUPPORT_OF_POINTS, SUPPORT_OF_BOX } kind;
    const Hull *hull; /* around its centre */
    Points points;    /* at least four */
    Vec3 half_lengths;
} Convex;

/* When to stop: at a gap above the first, at a distance up to the second, or when the bounds are within the third. */
typedef struct {
    double wide_gap;
    double short_distance;
    double precision;
} GjkGoal;

/* All in A's frame. */
typedef struct {
    NativeVec3 normal; /* the direction with the widest gap, from A to B */
    NativeVec3 on_a;   /* unless the gap is wide: the closest points so far, which are equal if the shapes overlap */
    NativeVec3 on_b;
    double gap;
    int steps;
} GjkResult;

static inline NativeVec3 support_of(const Convex *convex, NativeVec3 direction)
{
    if (convex->kind == SUPPORT_OF_POINTS) return support_of_points(convex->points, direction);
    if (convex->kind == SUPPORT_OF_HULL) return vertex_of(convex->hull, scan_support(convex->hull, direction));
    Vec3 half = convex->half_lengths;
    Vec3 way = v_plain(direction);
    return v_of((Vec3){copysign(half.x, way.x), copysign(half.y, way.y), copysign(half.z, way.z)});
}

static inline void set_closest_points(const Simplex *simplex, const Subsimplex *part, GjkResult *result)
{
    NativeVec3 sum = v_scaled(simplex->on_a[0], part->weight[0]);
    double total = part->weight[0];
    for (int i = 1; i < simplex->count; i++) {
        sum = v_add_scaled(sum, simplex->on_a[i], part->weight[i]);
        total += part->weight[i];
    }
    result->on_a = v_scaled(sum, 1 / total);
    result->on_b = v_add(result->on_a, part->nearest);
}

/* `into` takes each shape's frame to the other's, as in a Query. The result's normal must be set to a unit vector to
 * start from. With the normal of a call in nearly the same pose, one step usually shows the gap again. */
static void run_gjk(const Convex shapes[2], const Placement into[2], GjkGoal goal, GjkResult *result)
{
    Simplex simplices[2]; /* the next is cut from the last */
    Simplex *simplex = simplices;
    Subsimplex part = {.squared = INFINITY};
    NativeVec3 direction = result->normal;
    simplex->count = 0;
    result->gap = -INFINITY;
    for (result->steps = 1;; result->steps++) {
        NativeVec3 on_a = support_of(&shapes[0], direction);
        NativeVec3 on_b = support_of(&shapes[1], v_neg(v_combine(into[1].basis, direction)));
        NativeVec3 point = v_sub(v_add(v_combine(into[0].basis, on_b), into[0].position), on_a);
        double gap = v_dot(point, direction);
        if (gap > result->gap) {
            result->gap = gap;
            result->normal = direction;
        }
        if (gap > goal.wide_gap) return;
        if (sqrt(part.squared) - result->gap <= goal.precision || result->steps == MAX_GJK_STEPS) break;

        Subsimplex nearer;
        simplex->point[simplex->count] = point;
        simplex->on_a[simplex->count++] = on_a;
        nearest_in_simplex(simplex, &nearer);
        if (nearer.squared >= part.squared) { /* only rounding is left */
            simplex->count--;
            break;
        }
        part = nearer;
        keep_part(simplex, &part, &simplices[simplex == simplices]);
        simplex = &simplices[simplex == simplices];
        if (part.squared <= goal.short_distance * goal.short_distance) break;
        direction = v_scaled(part.nearest, 1 / sqrt(part.squared));
    }
    set_closest_points(simplex, &part, result);
}

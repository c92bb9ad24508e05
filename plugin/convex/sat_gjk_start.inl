/* A new start for a long climb. Round a finely cut cone, the climb takes a step for each side that it passes, while GJK
 * halves the distance. GJK needs a gap, so B is lifted out along the best direction so far. The line between the
 * closest points is then a better direction, along which a shorter lift will do. */
#pragma once
#include "capsule_axis.inl"
#include "sat_climb.inl"

/* Improves a direction of A that has this depth, and returns the new depth. */
static inline double improve_by_gjk(const Query *query, NativeVec3 *normal, double depth)
{
    double precision = query->tolerance + GJK_START_PRECISION * query->hull[1]->inner_radius;
    double lift = 0; /* the hulls may be apart as they are */
    for (int round = 0; round < GJK_START_ROUNDS && depth >= -query->tolerance; round++) {
        GjkResult result = {.normal = v_plain(*normal)};
        gjk_of_hulls(query, quick_support_of_hull, lift, (GjkGoal){lift + query->tolerance, precision, precision},
                     &result);
        double new_depth = lift * v_dot(*normal, v_of(result.normal)) - result.gap;
        if (new_depth < depth) *normal = v_of(result.normal);
        depth = min(new_depth, depth);
        lift = depth + 10 * precision;
    }
    return depth;
}

/* Names a facet whose normal is near a direction of A: moves onto the nearest of A's arcs, and turns along it. */
static inline void find_facet_near(const Query *query, NativeVec3 direction, Axis *axis)
{
    const Hull *a = query->hull[0];
    int index = steepest_spoke(a, quick_support(a, direction), lanes3_of(direction)).edge;
    const HalfEdge *halves = a->edges[index].half;
    NativeVec3 edge = v_sub(vertex_of(a, halves[1].vertex), vertex_of(a, halves[0].vertex));
    NativeVec3 on_circle = v_cross(edge, v_cross(direction, edge));
    const NativeVec3 ends[2] = {normal_of(&a->faces[halves[0].face]), normal_of(&a->faces[halves[1].face])};
    NativeVec3 pole = v_cross(ends[0], ends[1]);
    bool is_on_arc = v_dot(v_cross(ends[0], on_circle), pole) > 0 && v_dot(v_cross(on_circle, ends[1]), pole) > 0;
    int nearer = v_dot(direction, ends[1]) > v_dot(direction, ends[0]);
    set_normal(query, axis, 0, is_on_arc ? v_unit(on_circle) : ends[nearer]);
    Exit exit = {0, index, halves[nearer].face, quick_support(query->hull[1], axis->normal[1])};
    if (is_on_arc) turn(query, &exit, axis);
    else set_features(&axis->features, 0, FACE, exit.face, exit.vertex);
}

/* Goes on from a climb that was cut short, and returns as a climb does. */
NEVER_INLINE bool restart_climb_from_gjk(const Query *query, int steps, Axis *axis)
{
    NativeVec3 normal = axis->normal[0];
    if (improve_by_gjk(query, &normal, axis->depth) < -query->tolerance) {
        measure_axis(query, normal, axis);
        if (axis->depth < 0) return true;
    }
    find_facet_near(query, normal, axis);
    return climb(query, steps, axis);
}

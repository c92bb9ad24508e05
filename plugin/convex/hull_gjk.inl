/* GJK on a query's hulls. The separating axis test turns to it for what that cannot tell. */
#pragma once
#include "../geometry/gjk.h"
#include "query.inl"
#include "round_axis.inl"

static Vec3 support_of_hull(const ConvexView *view, const Vec3 *direction)
{
    const Hull *hull = view->hull;
    int vertex = scan_support(hull, v_unit(v_of(*direction)));
    clear_wide_registers();
    return hull->vertices[vertex];
}

/* Far quicker on a big hull, but rounding can leave it short of the true support. */
static Vec3 quick_support_of_hull(const ConvexView *view, const Vec3 *direction)
{
    const Hull *hull = view->hull;
    int vertex = quick_support(hull, v_unit(v_of(*direction)));
    clear_wide_registers();
    return hull->vertices[vertex];
}

/* With B lifted by so much along the result's normal, which is also where GJK starts. */
static inline void gjk_of_hulls(const Query *query, SupportFunction *support, double lift, GjkGoal goal,
                                GjkResult *result)
{
    const ConvexView views[2] = {{support, .hull = query->hull[0]}, {support, .hull = query->hull[1]}};
    Pose pose = pose_of_transform(&query->into[0]);
    pose.position = add_scaled(pose.position, result->normal, lift);
    clear_wide_registers();
    ods_gjk_distance(views, &pose, goal, result);
}

static inline void gjk_of_hull_and_core(const Hull *hull, const Round *round, GjkGoal goal, GjkResult *result)
{
    const Pose pose =
        pose_of_transform(&(Transform){{round->basis[0], round->basis[1], round->basis[2]}, round->center});
    clear_wide_registers();
    const ConvexView views[2] = {{support_of_hull, .hull = hull}, ods_view_round(round->sizes)};
    ods_gjk_distance(views, &pose, goal, result);
}

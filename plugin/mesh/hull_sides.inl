/* Which side of the surface a hull belongs on. A triangle pushes toward its front, however deep the hull has sunk. So a
 * hull that crosses both sides of a thin wall would be pushed both ways, and one side has to give way. */
#pragma once
#include "hull_internal_edges.inl"

static inline bool are_opposed(NativeVec3 a, NativeVec3 b) { return v_dot(a, b) < -SIDEWAYS; }

/* Of two normals that are opposed, at least one is far from any third. */
static bool may_have_opposed(const Meeting *meetings, int count)
{
    for (int i = 1; i < count; i++)
        if (v_dot(meetings[i].axis.normal, meetings[0].axis.normal) < SIDEWAYS) return true;
    return false;
}

/* Two walls that face each other are opposed too, but neither lies behind the other, and both must hold the hull. */
static bool gives_way_to(const Site *site, const Meeting *meeting, const Meeting *shorter)
{
    const TerrainAxis *axis = &shorter->axis;
    Overlap overlap;
    return are_opposed(meeting->axis.normal, axis->normal) &&
           height_over_triangle(shorter->triangle, meeting->overlap.point) <= site->weld &&
           !crosses_triangle(site, meeting->triangle, v_scaled(axis->normal, axis->depth + 0.5 * site->weld), &overlap);
}

static int by_axis_depth(const void *a, const void *b)
{
    return compare_axes(&(*(const Meeting *const *)a)->axis, &(*(const Meeting *const *)b)->axis);
}

/* Takes out the waiting meetings on the side of a wall that has the longer push. Each is tried against the shortest few
 * that have different normals. Returns the longest push that any gave way to, or 0. */
NEVER_INLINE double drop_far_sides(const Site *site, Pushes *pushes)
{
    Meeting *meetings = pushes->waiting;
    int count = pushes->waiting_count;
    double relied_on = 0;
    Meeting **sorted = arena_take(site->arena, count, sizeof(Meeting *));
    if (!sorted) return 0;
    for (int i = 0; i < count; i++) sorted[i] = &meetings[i];
    qsort((void *)sorted, (size_t)count, sizeof(Meeting *), by_axis_depth);

    const Meeting *rivals[MAX_RIVALS];
    int rival_count = 0;
    for (int i = 0; i < count; i++) {
        Meeting *meeting = sorted[i];
        bool is_new = true;
        for (int k = 0; k < rival_count && meeting->triangle; k++) {
            is_new &= !is_same_normal(meeting->axis.normal, rivals[k]->axis.normal);
            if (!gives_way_to(site, meeting, rivals[k])) continue;
            meeting->triangle = NULL;
            relied_on = max(rivals[k]->axis.depth, relied_on);
        }
        if (meeting->triangle && is_new && rival_count < MAX_RIVALS) rivals[rival_count++] = meeting;
    }

    pushes->waiting_count = 0;
    for (int i = 0; i < count; i++)
        if (meetings[i].triangle) meetings[pushes->waiting_count++] = meetings[i];
    return relied_on;
}

static double greatest_depth(const PointList *points)
{
    double depth = 0;
    for (int i = 0; i < points->count; i++) depth = max(points->at[i].depth, depth);
    return depth;
}

/* Adds the points within a measured prism where the hull's edges pass through the triangle. One that is nearly over
 * its edge's submerged end is left out: that end holds the hull as well, and pushes it out too. */
static void add_points_on_surface(const Site *site, const Prism *prism, PointList *points)
{
    const Hull *hull = site->hull;
    for (const Edge *edge = hull->edges; edge < hull->edges + hull->edge_count; edge++) {
        int tail = edge->half[0].vertex;
        int head = edge->half[1].vertex;
        double depths[2] = {inset_of(prism, tail, DEPTH_ROW), inset_of(prism, head, DEPTH_ROW)};
        if ((depths[0] < 0) == (depths[1] < 0)) continue;
        NativeVec3 from = vertex_of(hull, tail);
        NativeVec3 point = v_add_scaled(from, v_sub(vertex_of(hull, head), from), depths[0] / (depths[0] - depths[1]));
        NativeVec3 aside = v_cross(prism->down, v_sub(point, vertex_of(hull, depths[0] < 0 ? head : tail)));
        if (v_length(aside) > max(hull->inner_radius, site->weld) && is_in_prism(site, prism->triangle, point))
            add_point(site, points, point, prism->triangle->normal, 0, prism->triangle->slot, ON_HULL);
    }
}

/* A plank that has pierced the surface, and is held only at its tip, swings about the tip until all of it is behind the
 * surface. So a hull that is in deeper than it is thick is also held where it enters. */
static void hold_where_pierced(const Site *site, Pushes *pushes)
{
    if (greatest_depth(&pushes->points) <= max(site->hull->inner_radius, site->weld)) return;
    for (const Push *push = pushes->at; push < pushes->at + pushes->count; push++) {
        if (push->axis.kind != AXIS_OF_FACE) continue;
        Prism prism = prism_behind(push->triangle, pushes->insets);
        measure_insets(site, &prism);
        add_points_on_surface(site, &prism, &pushes->points);
    }
}

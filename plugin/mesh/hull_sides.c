/* Which side of the surface a hull belongs on. A triangle pushes toward its front, however deep the hull has sunk. So a
 * hull that crosses both sides of a thin wall would be pushed both ways, and one side has to give way. */
#pragma once
#include "hull_internal_edges.c"

static inline bool are_opposed(NativeVec3 a, NativeVec3 b) { return v_dot(a, b) < -SIDEWAYS; }

/* Of two normals that are opposed, at least one is far from any third. */
static bool may_have_opposed(const TriangleHit *hits, int count)
{
    for (int i = 1; i < count; i++)
        if (v_dot(hits[i].axis.normal, hits[0].axis.normal) < SIDEWAYS) return true;
    return false;
}

/* Two walls that face each other are opposed too, but neither lies behind the other, and both must hold the hull. */
static bool yields_to(const HullAndTriangles *local, const TriangleHit *hit, const TriangleHit *shorter)
{
    const TriangleAxis *axis = &shorter->axis;
    Overlap overlap;
    return are_opposed(hit->axis.normal, axis->normal) &&
           height_over_triangle(shorter->triangle, hit->overlap.point) <= local->weld &&
           !crosses_triangle(local, hit->triangle, v_scaled(axis->normal, axis->depth + 0.5 * local->weld), &overlap);
}

static int by_axis_depth(const void *a, const void *b)
{
    return compare_axes(&(*(const TriangleHit *const *)a)->axis, &(*(const TriangleHit *const *)b)->axis);
}

/* Takes out the waiting meetings on the side of a wall that has the longer push. Each is tried against the shortest few
 * that have different normals. Returns the longest push that any gave way to, or 0. */
NEVER_INLINE double drop_far_sides(const HullAndTriangles *local, TriangleManifolds *manifolds)
{
    TriangleHit *hits = manifolds->waiting;
    int count = manifolds->waiting_count;
    double relied_on = 0;
    TriangleHit **sorted = arena_take(local->arena, count, sizeof(TriangleHit *));
    if (!sorted) return 0;
    for (int i = 0; i < count; i++) sorted[i] = &hits[i];
    qsort((void *)sorted, (size_t)count, sizeof(TriangleHit *), by_axis_depth);

    const TriangleHit *rivals[MAX_RIVALS];
    int rival_count = 0;
    for (int i = 0; i < count; i++) {
        TriangleHit *hit = sorted[i];
        bool is_new = true;
        for (int k = 0; k < rival_count && hit->triangle; k++) {
            is_new &= !is_same_normal(hit->axis.normal, rivals[k]->axis.normal);
            if (!yields_to(local, hit, rivals[k])) continue;
            hit->triangle = NULL;
            relied_on = max(rivals[k]->axis.depth, relied_on);
        }
        if (hit->triangle && is_new && rival_count < MAX_RIVALS) rivals[rival_count++] = hit;
    }

    manifolds->waiting_count = 0;
    for (int i = 0; i < count; i++)
        if (hits[i].triangle) hits[manifolds->waiting_count++] = hits[i];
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
static void add_points_on_surface(const HullAndTriangles *local, const Prism *prism, PointList *points)
{
    const Hull *hull = local->hull;
    for (const Edge *edge = hull->edges; edge < hull->edges + hull->edge_count; edge++) {
        int tail = edge->half[0].vertex;
        int head = edge->half[1].vertex;
        double depths[2] = {inset_of(prism, tail, DEPTH_ROW), inset_of(prism, head, DEPTH_ROW)};
        if ((depths[0] < 0) == (depths[1] < 0)) continue;
        NativeVec3 from = vertex_of(hull, tail);
        NativeVec3 point = v_add_scaled(from, v_sub(vertex_of(hull, head), from), depths[0] / (depths[0] - depths[1]));
        NativeVec3 aside = v_cross(prism->down, v_sub(point, vertex_of(hull, depths[0] < 0 ? head : tail)));
        if (v_length(aside) > max(hull->inner_radius, local->weld) && is_in_prism(local, prism->triangle, point))
            add_point(local, points, point, prism->triangle->normal, 0, prism->triangle->slot, ON_HULL);
    }
}

/* A plank that has pierced the surface, and is held only at its tip, swings about the tip until all of it is behind the
 * surface. So a hull that is in deeper than it is thick is also held where it enters. */
static void hold_where_pierced(const HullAndTriangles *local, TriangleManifolds *manifolds)
{
    if (greatest_depth(&manifolds->points) <= max(local->hull->inner_radius, local->weld)) return;
    for (const TriangleManifold *manifold = manifolds->at; manifold < manifolds->at + manifolds->count; manifold++) {
        if (manifold->axis.kind != AXIS_OF_FACE) continue;
        Prism prism = prism_behind(manifold->triangle, manifolds->insets);
        measure_insets(local, &prism);
        add_points_on_surface(local, &prism, &manifolds->points);
    }
}

/* Drops the pushes that another makes needless, and the points that only mark a seam. */
#pragma once
#include "hull_manifolds.c"

#include <stdlib.h>

static inline bool is_same_normal(NativeVec3 a, NativeVec3 b)
{
    NativeVec3 difference = v_sub(a, b);
    return v_dot(difference, difference) <= SAME_NORMAL * SAME_NORMAL;
}

static bool is_freed_by(const HullAndTriangles *local, const TriangleManifold *manifold, const TriangleAxis *other)
{
    double distance = min(MAX_STRETCH * other->depth + 0.5 * local->weld, CLEARLY_SHALLOWER * manifold->axis.depth);
    Overlap overlap;
    if (distance <= other->depth || is_same_normal(manifold->axis.normal, other->normal)) return false;
    NativeVec3 shift = v_scaled(other->normal, distance);
    return !crosses_triangle(local, manifold->triangle, shift, &overlap) &&
           !(manifold->obstacle && crosses_triangle(local, manifold->obstacle, shift, &overlap));
}

/* The shallower first. Equal ones keep the order of their array. */
static inline int compare_axes(const TriangleAxis *first, const TriangleAxis *second)
{
    if (first->depth != second->depth) return first->depth < second->depth ? -1 : 1;
    return (first > second) - (first < second);
}

static int by_depth(const void *a, const void *b)
{
    return compare_axes(&(*(const TriangleManifold *const *)a)->axis, &(*(const TriangleManifold *const *)b)->axis);
}

/* Takes out the pushes that have no points. Returns whether there were any. */
static bool close_gaps(TriangleManifolds *manifolds)
{
    PointList *points = &manifolds->points;
    int count = manifolds->count;
    points->count = manifolds->count = 0;
    for (int k = 0; k < count; k++) {
        TriangleManifold manifold = manifolds->at[k];
        if (manifold.point_count == 0) continue;
        memmove(points->at + points->count, points->at + manifold.first_point,
                (size_t)manifold.point_count * sizeof *points->at);
        manifold.first_point = points->count;
        points->count += manifold.point_count;
        manifolds->at[manifolds->count++] = manifold;
    }
    return manifolds->count < count;
}

/* A box that has sunk a little into a step's tread also crosses the top of the riser, which would throw it off. But the
 * tread's short push frees the riser too. Each push is tried against the deepest few of those that are shallower.
 * Returns whether it dropped any. */
static bool drop_redundant_manifolds(const HullAndTriangles *local, TriangleManifolds *manifolds)
{
    const TriangleAxis *rivals[MAX_RIVALS];
    int rival_count = 0;
    int oldest = 0;
    TriangleManifold **sorted = arena_take(local->arena, manifolds->count, sizeof(TriangleManifold *));
    if (!sorted) return false;
    for (int i = 0; i < manifolds->count; i++) sorted[i] = &manifolds->at[i];
    qsort((void *)sorted, (size_t)manifolds->count, sizeof(TriangleManifold *), by_depth);
    for (int i = 0; i < manifolds->count; i++) {
        TriangleManifold *manifold = sorted[i];
        int place = -1;
        for (int k = 0; k < rival_count && manifold->point_count > 0; k++) {
            if (is_same_normal(manifold->axis.normal, rivals[k]->normal)) place = k;
            else if (is_freed_by(local, manifold, rivals[k])) manifold->point_count = 0;
        }
        if (manifold->point_count == 0) continue;
        if (place < 0) place = rival_count < MAX_RIVALS ? rival_count++ : oldest++ % MAX_RIVALS;
        rivals[place] = &manifold->axis;
    }
    return close_gaps(manifolds);
}

/* A triangle that waits in the shadow of a push that is dropped gets its turn after all. */
static void keep_needed_manifolds(const HullAndTriangles *local, TriangleManifolds *manifolds)
{
    for (int settled = 1; manifolds->count > settled && drop_redundant_manifolds(local, manifolds);) {
        settled = manifolds->count;
        add_indirect_manifolds(local, manifolds);
    }
}

static bool is_one_plane(const HullAndTriangles *local, const TriangleManifolds *manifolds)
{
    const PlacedTriangle *first = manifolds->at[0].triangle;
    for (const TriangleManifold *manifold = manifolds->at; manifold < manifolds->at + manifolds->count; manifold++) {
        if (manifold->axis.kind != AXIS_OF_FACE || !is_same_normal(manifold->axis.normal, first->normal)) return false;
        NativeVec3 point = position_of(&manifolds->points.at[manifold->first_point]);
        if (fabs(height_over_triangle(manifold->triangle, point) - height_over_triangle(first, point)) > local->weld)
            return false;
    }
    return true;
}

/* On a plane that lies under all of the submerged vertices, those are the contacts. The other points only show where
 * the plane happens to be cut into triangles. Fails if some vertex is not among the points. */
static bool drop_seam_points(const HullAndTriangles *local, TriangleManifolds *manifolds)
{
    PointList *points = &manifolds->points;
    bool *is_seen = arena_take(local->arena, local->hull->vertex_count, sizeof *is_seen);
    if (!is_seen) return true;
    memset(is_seen, 0, (size_t)local->hull->vertex_count * sizeof *is_seen);
    int seen = 0;
    for (const MeshPoint *point = points->at; point < points->at + points->count; point++) {
        if (point->vertex < 0) continue;
        seen += !is_seen[point->vertex];
        is_seen[point->vertex] = true;
    }
    if (seen == 0 || seen < manifolds->at[0].submerged) return false;
    int kept = 0;
    for (int i = 0; i < points->count; i++)
        if (points->at[i].vertex >= 0) points->at[kept++] = points->at[i];
    points->count = kept;
    return true;
}

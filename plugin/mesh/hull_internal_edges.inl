/* Drops the pushes that another makes needless, and the points that only mark a seam. */
#pragma once
#include "hull_manifolds.inl"

#include <stdlib.h>

static inline bool is_same_normal(NativeVec3 a, NativeVec3 b)
{
    NativeVec3 difference = v_sub(a, b);
    return v_dot(difference, difference) <= SAME_NORMAL * SAME_NORMAL;
}

static bool is_freed_by(const Site *site, const Push *push, const TerrainAxis *other)
{
    double distance = min(MAX_STRETCH * other->depth + 0.5 * site->weld, CLEARLY_SHALLOWER * push->axis.depth);
    Overlap overlap;
    if (distance <= other->depth || is_same_normal(push->axis.normal, other->normal)) return false;
    NativeVec3 shift = v_scaled(other->normal, distance);
    return !crosses_triangle(site, push->triangle, shift, &overlap) &&
           !(push->obstacle && crosses_triangle(site, push->obstacle, shift, &overlap));
}

/* The shallower first. Equal ones keep the order of their array. */
static inline int compare_axes(const TerrainAxis *first, const TerrainAxis *second)
{
    if (first->depth != second->depth) return first->depth < second->depth ? -1 : 1;
    return (first > second) - (first < second);
}

static int by_depth(const void *a, const void *b)
{
    return compare_axes(&(*(const Push *const *)a)->axis, &(*(const Push *const *)b)->axis);
}

/* Takes out the pushes that have no points. Returns whether there were any. */
static bool close_gaps(Pushes *pushes)
{
    PointList *points = &pushes->points;
    int count = pushes->count;
    points->count = pushes->count = 0;
    for (int k = 0; k < count; k++) {
        Push push = pushes->at[k];
        if (push.point_count == 0) continue;
        memmove(points->at + points->count, points->at + push.first_point,
                (size_t)push.point_count * sizeof *points->at);
        push.first_point = points->count;
        points->count += push.point_count;
        pushes->at[pushes->count++] = push;
    }
    return pushes->count < count;
}

/* A box that has sunk a little into a step's tread also crosses the top of the riser, which would throw it off. But the
 * tread's short push frees the riser too. Each push is tried against the deepest few of those that are shallower.
 * Returns whether it dropped any. */
static bool drop_needless_pushes(const Site *site, Pushes *pushes)
{
    const TerrainAxis *rivals[MAX_RIVALS];
    int rival_count = 0;
    int oldest = 0;
    Push **sorted = arena_take(site->arena, pushes->count, sizeof(Push *));
    if (!sorted) return false;
    for (int i = 0; i < pushes->count; i++) sorted[i] = &pushes->at[i];
    qsort((void *)sorted, (size_t)pushes->count, sizeof(Push *), by_depth);
    for (int i = 0; i < pushes->count; i++) {
        Push *push = sorted[i];
        int place = -1;
        for (int k = 0; k < rival_count && push->point_count > 0; k++) {
            if (is_same_normal(push->axis.normal, rivals[k]->normal)) place = k;
            else if (is_freed_by(site, push, rivals[k])) push->point_count = 0;
        }
        if (push->point_count == 0) continue;
        if (place < 0) place = rival_count < MAX_RIVALS ? rival_count++ : oldest++ % MAX_RIVALS;
        rivals[place] = &push->axis;
    }
    return close_gaps(pushes);
}

/* A triangle that waits in the shadow of a push that is dropped gets its turn after all. */
static void keep_needed_pushes(const Site *site, Pushes *pushes)
{
    for (int settled = 1; pushes->count > settled && drop_needless_pushes(site, pushes);) {
        settled = pushes->count;
        add_indirect_pushes(site, pushes);
    }
}

static bool is_one_plane(const Site *site, const Pushes *pushes)
{
    const PlacedTriangle *first = pushes->at[0].triangle;
    for (const Push *push = pushes->at; push < pushes->at + pushes->count; push++) {
        if (push->axis.kind != AXIS_OF_FACE || !is_same_normal(push->axis.normal, first->normal)) return false;
        NativeVec3 point = position_of(&pushes->points.at[push->first_point]);
        if (fabs(height_over_triangle(push->triangle, point) - height_over_triangle(first, point)) > site->weld)
            return false;
    }
    return true;
}

/* On a plane that lies under all of the submerged vertices, those are the contacts. The other points only show where
 * the plane happens to be cut into triangles. Fails if some vertex is not among the points. */
static bool drop_seam_points(const Site *site, Pushes *pushes)
{
    PointList *points = &pushes->points;
    bool *is_seen = arena_take(site->arena, site->hull->vertex_count, sizeof *is_seen);
    if (!is_seen) return true;
    memset(is_seen, 0, (size_t)site->hull->vertex_count * sizeof *is_seen);
    int seen = 0;
    for (const TerrainPoint *point = points->at; point < points->at + points->count; point++) {
        if (point->vertex < 0) continue;
        seen += !is_seen[point->vertex];
        is_seen[point->vertex] = true;
    }
    if (seen == 0 || seen < pushes->at[0].submerged) return false;
    int kept = 0;
    for (int i = 0; i < points->count; i++)
        if (points->at[i].vertex >= 0) points->at[kept++] = points->at[i];
    points->count = kept;
    return true;
}

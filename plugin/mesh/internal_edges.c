/* Internal-edge removal: drops the manifolds that another makes redundant, and the points that only mark a seam. */
#include "crossing.h"
#include "manifolds.h"

#include <stdlib.h>

bool ods_is_freed_by(const MeshPair *pair, const TriangleManifold *manifold, const TriangleAxis *other)
{
    double distance = min(MAX_STRETCH * other->depth + 0.5 * pair->mesh.weld, CLEARLY_SHALLOWER * manifold->axis.depth);
    if (distance <= other->depth || is_same_normal(manifold->axis.normal, other->normal)) return false;
    return is_freed_after(pair, manifold->triangle, other->normal, distance) &&
           (!manifold->obstacle || is_freed_after(pair, manifold->obstacle, other->normal, distance));
}

/* The shallower first. Equal ones keep the order of their array. */
static int by_depth(const void *a, const void *b)
{
    const TriangleAxis *first = *(void *const *)a;
    const TriangleAxis *second = *(void *const *)b;
    if (first->depth != second->depth) return first->depth < second->depth ? -1 : 1;
    return (first > second) - (first < second);
}

void **ods_sort_by_depth(void *items, int count, size_t size, Arena *arena)
{
    void **sorted = arena_take(arena, count, sizeof *sorted);
    for (int i = 0; sorted && i < count; i++) sorted[i] = (char *)items + (size_t)i * size;
    if (sorted) qsort(sorted, (size_t)count, sizeof *sorted, by_depth);
    return sorted;
}

static void remove_redundant(TriangleManifolds *manifolds)
{
    PointList *points = &manifolds->points;
    int count = manifolds->count;
    points->count = manifolds->count = 0;
    for (int k = 0; k < count; k++) {
        TriangleManifold manifold = manifolds->at[k];
        if (manifold.is_redundant) continue;
        memmove(points->at + points->count, points->at + manifold.first_point,
                (size_t)manifold.point_count * sizeof *points->at);
        manifold.first_point = points->count;
        points->count += manifold.point_count;
        manifolds->at[manifolds->count++] = manifold;
    }
}

/* A box that has sunk a little into a step's tread also crosses the top of the riser, which would throw it off. But the
 * tread's short push frees the riser too, so the riser's manifold is redundant. Each is tried against the deepest few
 * of those that are shallower. Returns whether any is redundant. */
static bool mark_redundant(const MeshPair *pair, TriangleManifolds *manifolds)
{
    const TriangleAxis *rivals[MAX_RIVALS];
    int rival_count = 0;
    int oldest = 0;
    bool any = false;
    void **sorted = ods_sort_by_depth(manifolds->at, manifolds->count, sizeof *manifolds->at, pair->mesh.arena);
    if (!sorted) return false;
    for (int i = 0; i < manifolds->count; i++) {
        TriangleManifold *manifold = sorted[i];
        int place = -1;
        manifold->is_redundant = false;
        for (int k = 0; k < rival_count && !manifold->is_redundant; k++) {
            if (is_same_normal(manifold->axis.normal, rivals[k]->normal)) place = k;
            else manifold->is_redundant = ods_is_freed_by(pair, manifold, rivals[k]);
        }
        any |= manifold->is_redundant;
        if (manifold->is_redundant) continue;
        if (place < 0) place = rival_count < MAX_RIVALS ? rival_count++ : oldest++ % MAX_RIVALS;
        rivals[place] = &manifold->axis;
    }
    return any;
}

static bool has_passed_face(const MeshPair *pair, const TriangleManifold *manifold)
{
    const PlacedTriangle *triangle = manifold->triangle;
    return manifold->axis.kind == AXIS_OF_FACE &&
           is_glancing(pair, extent_under(pair, triangle->normal) + dot(triangle->normal, triangle->corners[0]),
                       manifold->axis.depth);
}

/* That box may also have one vertex just behind a small triangle of the riser, which is then no deeper than the tread.
 * But much of the box has passed the riser's plane, and the tread's push frees that triangle anyway. */
static void mark_glancing(const MeshPair *pair, TriangleManifolds *manifolds)
{
    TriangleManifold *end = manifolds->at + manifolds->count;
    const TriangleAxis *tread = NULL;
    for (const TriangleManifold *manifold = manifolds->at; manifold < end; manifold++)
        if (!manifold->is_redundant && (!tread || manifold->axis.depth > tread->depth) &&
            !has_passed_face(pair, manifold))
            tread = &manifold->axis;
    for (TriangleManifold *manifold = manifolds->at; tread && manifold < end; manifold++)
        manifold->is_redundant |=
            !manifold->obstacle && fabs(dot(manifold->axis.normal, tread->normal)) < SIDEWAYS &&
            has_passed_face(pair, manifold) &&
            is_freed_after(pair, manifold->triangle, tread->normal, tread->depth + 0.5 * pair->mesh.weld);
}

/* A new manifold can make one redundant that had itself displaced another, so all are judged again in each round. */
void ods_keep_needed_manifolds(const MeshPair *pair, TriangleManifolds *manifolds)
{
    for (int judged = 1; manifolds->count > judged && mark_redundant(pair, manifolds);) {
        judged = manifolds->count;
        ods_add_indirect_manifolds(pair, manifolds);
    }
    mark_glancing(pair, manifolds);
    remove_redundant(manifolds);
}

bool ods_is_one_plane(const MeshPair *pair, const TriangleManifolds *manifolds)
{
    const PlacedTriangle *first = manifolds->at[0].triangle;
    for (const TriangleManifold *manifold = manifolds->at; manifold < manifolds->at + manifolds->count; manifold++) {
        if (manifold->axis.kind != AXIS_OF_FACE || !is_same_normal(manifold->axis.normal, first->normal)) return false;
        Vec3 point = position_of(&manifolds->points.at[manifold->first_point]);
        if (fabs(height_over_triangle(manifold->triangle, point) - height_over_triangle(first, point)) >
            pair->mesh.weld)
            return false;
    }
    return true;
}

bool ods_drop_seam_points(const MeshPair *pair, TriangleManifolds *manifolds)
{
    PointList *points = &manifolds->points;
    bool *is_seen = arena_take(pair->mesh.arena, vertex_count_of(pair), sizeof *is_seen);
    if (!is_seen) return true;
    memset(is_seen, 0, (size_t)vertex_count_of(pair) * sizeof *is_seen);
    int seen = 0;
    for (const LocalContact *point = points->at; point < points->at + points->count; point++) {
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

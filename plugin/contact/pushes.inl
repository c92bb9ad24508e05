/* Each triangle that faces and crosses the hull pushes it along one axis, at a few points. Here those pushes are made,
 * and the ones that another makes needless are dropped. */
#pragma once
#include "contact/prism.inl"
#include "query/terrain_axes.inl"

#include <stdlib.h>

typedef struct {
    TerrainAxis axis;
    const PlacedTriangle *triangle;
    int first_point, point_count;
    int submerged; /* how many of the hull's vertices are behind the triangle's plane */
} Push;

typedef struct {
    Push *at;
    int count;
    PointList points;
    InsetBlock *insets;
    Star star;
} Pushes;

/* How far a point in the hull is from its underside, but no more than the axis's depth. The steep faces are left out:
 * where an edge enters through one of those, it is the face beyond that bears on it. */
static double depth_to_underside(const Site *site, const TerrainAxis *axis, NativeVec3 point)
{
    const Hull *hull = site->hull;
    Lanes3 from = lanes3_of(point);
    Lanes3 down = lanes3_of(v_neg(axis->normal));
    Lanes most = lanes_of(-axis->depth);
    for (int i = 0; i < blocks_for(hull->face_count); i++) {
        Lanes rate = lanes3_dot(lanes3_load(&hull->planes[i].normal), down);
        Lanes height = lanes_div(height_over(&hull->planes[i], from), lanes_max(rate, lanes_of(MIN_UNDERSIDE)));
        most = lanes_max(lanes_where(lanes_above(rate, lanes_of(MIN_UNDERSIDE)), height), most);
    }
    return max(-lanes_reduce_max(most), 0);
}

static void add_point_if_deep(const Site *site, const Push *push, NativeVec3 point, PointList *points)
{
    double depth = depth_to_underside(site, &push->axis, point);
    if (depth > 16 * site->noise) add_point(site, points, point, push->axis.normal, depth, push->triangle->slot, -1);
}

/* The point where the two edges cross, and both ends of the part that lies in the hull. */
static void add_edge_points(const Site *site, const Push *push, const Overlap *overlap, PointList *points)
{
    const PlacedTriangle *triangle = push->triangle;
    const TerrainAxis *axis = &push->axis;
    int edge = axis->feature;
    const HalfEdge *halves = site->hull->edges[axis->hull_edge].half;
    NativeVec3 tail = vertex_of(site->hull, halves[0].vertex);
    NativeVec3 across = v_cross(axis->normal, v_sub(vertex_of(site->hull, halves[1].vertex), tail));
    double rate = v_dot(across, triangle->along[edge]);
    double distance = v_dot(across, v_sub(tail, triangle->corners[edge])) / (rate + copysign(LANES_TINY, rate));

    Span span = overlap->spans[edge];
    NativeVec3 crossing = point_on_edge(triangle, edge, clamp(distance, span.from, span.to));
    bool is_on_edge = distance >= 0 && distance <= triangle->lengths[edge];
    add_point(site, points, crossing, axis->normal, is_on_edge ? axis->depth : depth_to_underside(site, axis, crossing),
              triangle->slot, -1);
    add_point_if_deep(site, push, point_on_edge(triangle, edge, span.from), points);
    add_point_if_deep(site, push, point_on_edge(triangle, edge, span.to), points);
}

/* The corner, and the far end of each edge that runs level from it. */
static void add_corner_points(const Site *site, const Push *push, const Overlap *overlap, PointList *points)
{
    const PlacedTriangle *triangle = push->triangle;
    const TerrainAxis *axis = &push->axis;
    int out = axis->feature;
    int in = previous_corner(out);
    add_point(site, points, triangle->corners[out], axis->normal, axis->depth, triangle->slot, -1);
    if (v_dot(axis->normal, triangle->along[out]) > -LEVEL_SLOPE)
        add_point_if_deep(site, push, point_on_edge(triangle, out, overlap->spans[out].to), points);
    if (v_dot(axis->normal, triangle->along[in]) < LEVEL_SLOPE && (overlap->edges >> in & 1))
        add_point_if_deep(site, push, point_on_edge(triangle, in, overlap->spans[in].from), points);
}

/* Starts the next push, along the face's normal. */
static Push *push_by_face(const Site *site, const Prism *prism, Pushes *pushes)
{
    Push *push = &pushes->at[pushes->count];
    push->triangle = prism->triangle;
    push->first_point = pushes->points.count;
    push->submerged = add_prism_points(site, prism, &pushes->points);
    push->axis = (TerrainAxis){prism->triangle->normal, 0, AXIS_OF_FACE, -1, -1};
    for (int i = push->first_point; i < pushes->points.count; i++)
        push->axis.depth = max(pushes->points.at[i].depth, push->axis.depth);
    return push;
}

static inline void end_push(Push *push, Pushes *pushes)
{
    push->point_count = pushes->points.count - push->first_point;
    pushes->count += push->point_count > 0;
}

static void add_push(const Site *site, const PlacedTriangle *triangle, const Overlap *overlap, Pushes *pushes)
{
    PointList *points = &pushes->points;
    Prism prism = prism_behind(triangle, pushes->insets);
    Push *push = push_by_face(site, &prism, pushes);
    if (points->count == push->first_point) /* the two only graze */
        add_point(site, points, overlap->point, triangle->normal, 0, triangle->slot, -1);
    improve_axis(site, triangle, overlap, &pushes->star, &push->axis);
    if (push->axis.kind != AXIS_OF_FACE) {
        points->count = push->first_point;
        (push->axis.kind == AXIS_OF_EDGE ? add_edge_points : add_corner_points)(site, push, overlap, points);
    }
    end_push(push, pushes);
}

/* For a triangle of a heightfield that a buried hull lies under. */
static void add_lift(const Site *site, const PlacedTriangle *triangle, NativeVec3 up, Pushes *pushes)
{
    Prism prism = column_under(triangle, up, pushes->insets);
    end_push(push_by_face(site, &prism, pushes), pushes);
}

/* ---- needless pushes ---- */

static inline bool is_same_normal(NativeVec3 a, NativeVec3 b)
{
    NativeVec3 difference = v_sub(a, b);
    return v_dot(difference, difference) <= SAME_NORMAL * SAME_NORMAL;
}

static bool is_freed_by(const Site *site, const Push *push, const TerrainAxis *other)
{
    double distance = min(MAX_STRETCH * other->depth, CLEARLY_SHALLOWER * push->axis.depth);
    Overlap overlap;
    return distance > other->depth && !is_same_normal(push->axis.normal, other->normal) &&
           !crosses_triangle(site, push->triangle, v_scaled(other->normal, distance + 4 * site->noise), &overlap);
}

static int by_depth(const void *a, const void *b)
{
    const Push *first = *(const Push *const *)a;
    const Push *second = *(const Push *const *)b;
    if (first->axis.depth != second->axis.depth) return first->axis.depth < second->axis.depth ? -1 : 1;
    return (first > second) - (first < second);
}

/* A box that has sunk a little into a step's tread also crosses the top of the riser, which would throw it off. But the
 * tread's short push frees the riser too. Each push is tried against the deepest few of those that are shallower. */
static void drop_needless_pushes(const Site *site, Pushes *pushes)
{
    enum { RIVALS = 6 };
    const TerrainAxis *rivals[RIVALS];
    int rival_count = 0;
    int oldest = 0;
    Push **sorted = arena_take(site->arena, pushes->count, sizeof(Push *));
    if (!sorted) return;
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
        if (place < 0) place = rival_count < RIVALS ? rival_count++ : oldest++ % RIVALS;
        rivals[place] = &push->axis;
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
 * the plane happens to be cut into triangles. */
static void drop_seam_points(const Site *site, Pushes *pushes)
{
    PointList *points = &pushes->points;
    bool *is_seen = arena_take(site->arena, site->hull->vertex_count, sizeof *is_seen);
    if (!is_seen) return;
    memset(is_seen, 0, (size_t)site->hull->vertex_count * sizeof *is_seen);
    int seen = 0;
    for (const TerrainPoint *point = points->at; point < points->at + points->count; point++) {
        if (point->vertex < 0) continue;
        seen += !is_seen[point->vertex];
        is_seen[point->vertex] = true;
    }
    if (seen == 0 || seen < pushes->at[0].submerged) return;
    int kept = 0;
    for (int i = 0; i < points->count; i++)
        if (points->at[i].vertex >= 0) points->at[kept++] = points->at[i];
    points->count = kept;
}

/* Leaves the points that are worth choosing from. There must be a push. A buried hull is never free, so it keeps all.
 */
static void sift_pushes(const Site *site, bool is_buried, Pushes *pushes)
{
    PointList *points = &pushes->points;
    if (is_one_plane(site, pushes)) {
        drop_seam_points(site, pushes);
    } else if (pushes->count > 1 && !is_buried) {
        drop_needless_pushes(site, pushes);
        points->count = 0;
        for (const Push *push = pushes->at; push < pushes->at + pushes->count; push++)
            for (int i = 0; i < push->point_count; i++) points->at[points->count++] = points->at[push->first_point + i];
    }
}

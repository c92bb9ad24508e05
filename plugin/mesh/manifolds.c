/* Gives each triangle that crosses the body a manifold: one axis, and a few points. The axis is the least deep among
 * the triangle's face, measured within its own prism, and its active edges and corners. */
#include "manifolds.h"

#include "crossing.h"

static void add_point_if_deep(const MeshPair *pair, const TriangleManifold *manifold, Vec3 point, PointList *points)
{
    double depth = pair->tests->depth_to_underside(pair, &manifold->axis, &point);
    if (depth > 16 * pair->noise)
        add_point(points, point, manifold->axis.normal, depth, manifold->triangle->slot, NO_FEATURE);
}

/* The point where the two cross, and both ends of the part that lies in the body. A capsule's underside curves up
 * before that part ends, so it is also measured under the ends of its core. */
static void add_edge_points(const MeshPair *pair, const TriangleManifold *manifold, const Overlap *overlap,
                            PointList *points)
{
    const PlacedTriangle *triangle = manifold->triangle;
    const TriangleAxis *axis = &manifold->axis;
    int edge = axis->feature;
    Span span = overlap->spans[edge];
    const Vec3 crossing = point_on_edge(triangle, edge, clamp(axis->crossing, span.from, span.to));
    bool is_on_edge = axis->crossing >= 0 && axis->crossing <= triangle->lengths[edge];
    add_point(points, crossing, axis->normal,
              is_on_edge ? axis->depth : pair->tests->depth_to_underside(pair, axis, &crossing), triangle->slot,
              NO_FEATURE);
    add_point_if_deep(pair, manifold, point_on_edge(triangle, edge, span.from), points);
    add_point_if_deep(pair, manifold, point_on_edge(triangle, edge, span.to), points);
    for (int end = -1; end <= 1 && pair->round.ball_radius > 0 && fabs(triangle->along[edge].z) > NEARLY_FLAT;
         end += 2) {
        double distance =
            dot(triangle->along[edge], sub((Vec3){0, 0, end * pair->round.half_length}, triangle->corners[edge]));
        add_point_if_deep(pair, manifold, point_on_edge(triangle, edge, clamp(distance, span.from, span.to)), points);
    }
}

/* The corner, and the far end of each edge that runs level from it. */
static void add_corner_points(const MeshPair *pair, const TriangleManifold *manifold, const Overlap *overlap,
                              PointList *points)
{
    const PlacedTriangle *triangle = manifold->triangle;
    const TriangleAxis *axis = &manifold->axis;
    int out = axis->feature;
    int in = previous_corner(out);
    add_point(points, triangle->corners[out], axis->normal, axis->depth, triangle->slot, NO_FEATURE);
    if (dot(axis->normal, triangle->along[out]) > -LEVEL_SLOPE)
        add_point_if_deep(pair, manifold, point_on_edge(triangle, out, overlap->spans[out].to), points);
    if (dot(axis->normal, triangle->along[in]) < LEVEL_SLOPE && (overlap->edges >> in & 1))
        add_point_if_deep(pair, manifold, point_on_edge(triangle, in, overlap->spans[in].from), points);
}

static TriangleManifold *start_manifold(const PlacedTriangle *triangle, TriangleManifolds *manifolds)
{
    TriangleManifold *manifold = &manifolds->at[manifolds->count];
    manifold->triangle = triangle;
    manifold->obstacle = NULL;
    manifold->is_redundant = false;
    manifold->first_point = manifolds->points.count;
    return manifold;
}

static inline void end_manifold(TriangleManifold *manifold, TriangleManifolds *manifolds)
{
    manifold->point_count = manifolds->points.count - manifold->first_point;
    manifolds->count += manifold->point_count > 0;
}

static void set_face_manifold(const MeshPair *pair, const Prism *prism, TriangleManifold *manifold, PointList *points)
{
    ods_add_prism_points(pair, prism, points);
    manifold->submerged = prism->submerged;
    set_face_axis(&manifold->axis, prism->triangle, 0);
    for (int i = manifold->first_point; i < points->count; i++)
        manifold->axis.depth = max(points->at[i].depth, manifold->axis.depth);
}

static void set_feature_manifold(const MeshPair *pair, const Overlap *overlap, TriangleManifold *manifold,
                                 PointList *points)
{
    points->count = manifold->first_point;
    (manifold->axis.kind == AXIS_OF_EDGE ? add_edge_points : add_corner_points)(pair, manifold, overlap, points);
}

/* For the last manifold, which must have a point. */
static LocalContact *deepest_point_of(const TriangleManifold *manifold, const PointList *points)
{
    LocalContact *deepest = &points->at[manifold->first_point];
    for (LocalContact *point = deepest; point < points->at + points->count; point++)
        deepest = point->depth > deepest->depth ? point : deepest;
    return deepest;
}

/* Where the body passes beyond the end of the triangle's edge, the points are shallower than the axis. Their own
 * depths are the better ones, but only if a push of about that length does free the triangle. */
static void settle_depth(const MeshPair *pair, TriangleManifold *manifold, PointList *points)
{
    if (points->count == manifold->first_point) return;
    LocalContact *deepest = deepest_point_of(manifold, points);
    double distance = MAX_STRETCH * deepest->depth + 0.5 * pair->mesh.weld;
    if (distance < manifold->axis.depth && !is_freed_after(pair, manifold->triangle, manifold->axis.normal, distance))
        deepest->depth = (float)manifold->axis.depth;
    manifold->axis.depth = deepest->depth;
}

/* A round body's points need not include its deepest in the prism. So if their push does not free the triangle, the
 * deepest is taken to be as deep as the shortest push that does, but for a factor of two. */
static void deepen_until_free(const MeshPair *pair, const TriangleHit *hit, TriangleManifold *manifold,
                              PointList *points)
{
    TriangleAxis *axis = &manifold->axis;
    LocalContact *deepest = deepest_point_of(manifold, points);
    while (MAX_STRETCH * axis->depth < hit->overlap.depth &&
           !is_freed_after(pair, hit->triangle, axis->normal, MAX_STRETCH * axis->depth + 0.5 * pair->mesh.weld))
        axis->depth = MAX_STRETCH * axis->depth + 0.5 * pair->mesh.weld;
    deepest->depth = (float)axis->depth;
}

/* Measures the face within its prism, and takes that unless the hit's own axis is shallower. */
static void add_full_manifold(const MeshPair *pair, const TriangleHit *hit, const Prism *prism,
                              TriangleManifolds *manifolds)
{
    PointList *points = &manifolds->points;
    TriangleManifold *manifold = start_manifold(hit->triangle, manifolds);
    set_face_manifold(pair, prism, manifold, points);
    if (points->count == manifold->first_point) /* the two only graze */
        add_point(points, hit->overlap.point, manifold->axis.normal, 0, hit->triangle->slot, NO_FEATURE);
    if (!pair->hull && points->count > manifold->first_point) deepen_until_free(pair, hit, manifold, points);
    if (hit->axis.kind != AXIS_OF_FACE && hit->axis.depth < limit_set_by(pair, &manifold->axis) &&
        !(hit->axis.is_open && steps_over_borders(pair, &manifold->axis))) {
        manifold->axis = hit->axis;
        set_feature_manifold(pair, &hit->overlap, manifold, points);
        settle_depth(pair, manifold, points);
    }
    end_manifold(manifold, manifolds);
}

bool ods_is_direct(const MeshPair *pair, const TriangleHit *hit)
{
    const TriangleAxis *axis = &hit->axis;
    if (axis->kind == AXIS_OF_FACE) return is_in_prism(pair, hit->triangle, hit->overlap.lowest);
    return axis->is_over && (axis->kind == AXIS_OF_CORNER ||
                             (axis->crossing >= 0 && axis->crossing <= hit->triangle->lengths[axis->feature]));
}

bool ods_add_direct_manifold(const MeshPair *pair, const TriangleHit *hit, TriangleManifolds *manifolds)
{
    if (!ods_is_direct(pair, hit)) return false;
    const TriangleAxis *axis = &hit->axis;
    if (axis->kind == AXIS_OF_FACE || axis->is_open ||
        dot(axis->normal, hit->triangle->normal) > 1 - 2 * FACE_PREFERENCE) {
        Prism prism;
        ods_measure_prism(pair, hit->triangle, hit->triangle->normal, manifolds->insets, &prism);
        add_full_manifold(pair, hit, &prism, manifolds);
    } else {
        TriangleManifold *manifold = start_manifold(hit->triangle, manifolds);
        manifold->axis = *axis;
        set_feature_manifold(pair, &hit->overlap, manifold, &manifolds->points);
        end_manifold(manifold, manifolds);
    }
    return true;
}

/* Whether the push of one of the first few manifolds, along another normal, lifts the whole body beyond the hit's
 * triangle. A deeper push from the side does not count, since the triangle may offer the shorter one. */
static bool is_in_shadow(const MeshPair *pair, const TriangleHit *hit, const TriangleManifolds *manifolds)
{
    const Vec3 *corners = hit->triangle->corners;
    for (int i = 0, tried = 0; i < manifolds->count && tried < MAX_RIVALS; i++) {
        const TriangleManifold *manifold = &manifolds->at[i];
        if (manifold->is_redundant) continue;
        tried++;
        Vec3 normal = manifold->axis.normal;
        if (dot(normal, hit->axis.normal) > 1 - 2 * FACE_PREFERENCE) return false;
        if (dot(normal, hit->triangle->normal) < SIDEWAYS && hit->axis.depth < manifold->axis.depth) continue;
        double top = max(max(dot(normal, corners[0]), dot(normal, corners[1])), dot(normal, corners[2]));
        if (top + extent_under(pair, normal) <= manifold->axis.depth + 16 * pair->noise) return true;
    }
    return false;
}

void ods_add_indirect_manifolds(const MeshPair *pair, TriangleManifolds *manifolds)
{
    int count = manifolds->waiting_count;
    manifolds->waiting_count = 0;
    for (const TriangleHit *hit = manifolds->waiting; hit < manifolds->waiting + count; hit++) {
        Prism prism;
        ods_measure_prism(pair, hit->triangle, hit->triangle->normal, manifolds->insets, &prism);
        if (prism.within > 0 || !is_in_shadow(pair, hit, manifolds)) add_full_manifold(pair, hit, &prism, manifolds);
        else manifolds->waiting[manifolds->waiting_count++] = *hit;
    }
}

void ods_add_manifolds(const MeshPair *pair, TriangleManifolds *manifolds)
{
    TriangleHit *hits = manifolds->waiting;
    int count = manifolds->waiting_count;
    manifolds->waiting_count = 0;
    for (int i = 0; i < count; i++)
        if (!ods_add_direct_manifold(pair, &hits[i], manifolds)) hits[manifolds->waiting_count++] = hits[i];
    ods_add_indirect_manifolds(pair, manifolds);
}

void ods_add_lift(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 up, TriangleManifolds *manifolds)
{
    Prism prism;
    ods_measure_prism(pair, triangle, up, manifolds->insets, &prism);
    TriangleManifold *manifold = start_manifold(triangle, manifolds);
    set_face_manifold(pair, &prism, manifold, &manifolds->points);
    /* Under a steep triangle, the column holds little of the body. Then the triangle's own prism is the measure. */
    if (!is_freed_after(pair, triangle, triangle->normal, MAX_STRETCH * manifold->axis.depth + 0.5 * pair->mesh.weld)) {
        ods_measure_prism(pair, triangle, triangle->normal, manifolds->insets, &prism);
        manifolds->points.count = manifold->first_point;
        set_face_manifold(pair, &prism, manifold, &manifolds->points);
    }
    end_manifold(manifold, manifolds);
}

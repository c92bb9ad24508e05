/* Each triangle that crosses the hull pushes it along one axis, at a few points: the least deep of the
 * triangle's face, measured within its own prism, and of those of its edges and corners that apply. */
#pragma once
#include "hull_axes.inl"
#include "hull_prism.c"

/* A triangle is compared with no more pushes than this, so that time does not grow with the square of their number. */
enum { MAX_RIVALS = 6 };

typedef struct {
    TriangleAxis axis;
    const PlacedTriangle *triangle;
    const PlacedTriangle *obstacle; /* in an escape, the other triangle that it frees the hull from; else null */
    int first_point, point_count;
    int submerged; /* how many of the hull's vertices are behind the triangle's plane */
} TriangleManifold;

typedef struct {
    TriangleManifold *at;
    int count;
    PointList points;
    InsetBlock *insets;
    struct TriangleHit *waiting; /* the triangles that cross the hull but have not pushed */
    int waiting_count;
} TriangleManifolds;

/* How far a point in the hull is from its underside, but no more than the axis's depth. The steep faces are left out:
 * where an edge enters through one of those, it is the face beyond that bears on it. */
static double depth_to_underside(const HullAndTriangles *local, const TriangleAxis *axis, NativeVec3 point)
{
    const Hull *hull = local->hull;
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

static void add_point_if_deep(const HullAndTriangles *local, const TriangleManifold *manifold, NativeVec3 point,
                              PointList *points)
{
    double depth = depth_to_underside(local, &manifold->axis, point);
    if (depth > 16 * local->noise)
        add_point(local, points, point, manifold->axis.normal, depth, manifold->triangle->slot, ON_MESH);
}

/* Along the triangle's edge, to where the hull's edge passes it. */
static double distance_to_crossing(const HullAndTriangles *local, const PlacedTriangle *triangle,
                                   const TriangleAxis *axis)
{
    const HalfEdge *halves = local->hull->edges[axis->hull_edge].half;
    NativeVec3 tail = vertex_of(local->hull, halves[0].vertex);
    NativeVec3 across = v_cross(axis->normal, v_sub(vertex_of(local->hull, halves[1].vertex), tail));
    double rate = v_dot(across, triangle->along[axis->feature]);
    return v_dot(across, v_sub(tail, triangle->corners[axis->feature])) / (rate + copysign(1e-100, rate));
}

/* The point where the two edges cross, and both ends of the part that lies in the hull. */
static void add_edge_points(const HullAndTriangles *local, const TriangleManifold *manifold, const Overlap *overlap,
                            PointList *points)
{
    const PlacedTriangle *triangle = manifold->triangle;
    const TriangleAxis *axis = &manifold->axis;
    int edge = axis->feature;
    double distance = distance_to_crossing(local, triangle, axis);
    Span span = overlap->spans[edge];
    NativeVec3 crossing = point_on_edge(triangle, edge, clamp(distance, span.from, span.to));
    bool is_on_edge = distance >= 0 && distance <= triangle->lengths[edge];
    add_point(local, points, crossing, axis->normal,
              is_on_edge ? axis->depth : depth_to_underside(local, axis, crossing), triangle->slot, ON_MESH);
    add_point_if_deep(local, manifold, point_on_edge(triangle, edge, span.from), points);
    add_point_if_deep(local, manifold, point_on_edge(triangle, edge, span.to), points);
}

/* The corner, and the far end of each edge that runs level from it. */
static void add_corner_points(const HullAndTriangles *local, const TriangleManifold *manifold, const Overlap *overlap,
                              PointList *points)
{
    const PlacedTriangle *triangle = manifold->triangle;
    const TriangleAxis *axis = &manifold->axis;
    int out = axis->feature;
    int in = previous_corner(out);
    add_point(local, points, triangle->corners[out], axis->normal, axis->depth, triangle->slot, ON_MESH);
    if (v_dot(axis->normal, triangle->along[out]) > -LEVEL_SLOPE)
        add_point_if_deep(local, manifold, point_on_edge(triangle, out, overlap->spans[out].to), points);
    if (v_dot(axis->normal, triangle->along[in]) < LEVEL_SLOPE && (overlap->edges >> in & 1))
        add_point_if_deep(local, manifold, point_on_edge(triangle, in, overlap->spans[in].from), points);
}

static TriangleManifold *start_manifold(const PlacedTriangle *triangle, TriangleManifolds *manifolds)
{
    TriangleManifold *manifold = &manifolds->at[manifolds->count];
    manifold->triangle = triangle;
    manifold->obstacle = NULL;
    manifold->first_point = manifolds->points.count;
    return manifold;
}

static inline void end_manifold(TriangleManifold *manifold, TriangleManifolds *manifolds)
{
    manifold->point_count = manifolds->points.count - manifold->first_point;
    manifolds->count += manifold->point_count > 0;
}

static void set_face_manifold(const HullAndTriangles *local, const Prism *prism, Submerged submerged,
                              TriangleManifold *manifold, PointList *points)
{
    bool is_sliver = has_sharp_tip(prism->triangle);
    add_prism_points(local, prism, submerged.within < submerged.all || is_sliver, points);
    if (is_sliver) drop_points_beyond_tips(local, prism, manifold->first_point, points);
    manifold->submerged = submerged.all;
    manifold->axis = axis_of_face(prism->triangle, 0);
    for (int i = manifold->first_point; i < points->count; i++)
        manifold->axis.depth = max(points->at[i].depth, manifold->axis.depth);
}

static void set_feature_manifold(const HullAndTriangles *local, const Overlap *overlap, TriangleManifold *manifold,
                                 PointList *points)
{
    points->count = manifold->first_point;
    (manifold->axis.kind == AXIS_OF_EDGE ? add_edge_points : add_corner_points)(local, manifold, overlap, points);
}

/* A triangle that crosses the hull, with the best axis of its edges and corners, or else that of its whole plane. */
typedef struct TriangleHit {
    Overlap overlap;
    TriangleAxis axis;
    const PlacedTriangle *triangle;
} TriangleHit;

/* Where the hull's edge passes beyond the end of the triangle's, the points are shallower than the axis. Their own
 * depths are the better ones, but only if a push of about that length does free the triangle. */
static void settle_depth(const HullAndTriangles *local, TriangleManifold *manifold, PointList *points)
{
    if (points->count == manifold->first_point) return;
    MeshPoint *deepest = &points->at[manifold->first_point];
    for (MeshPoint *point = deepest; point < points->at + points->count; point++)
        deepest = point->depth > deepest->depth ? point : deepest;
    double distance = MAX_STRETCH * deepest->depth + 0.5 * local->weld;
    Overlap overlap;
    if (distance < manifold->axis.depth &&
        crosses_triangle(local, manifold->triangle, v_scaled(manifold->axis.normal, distance), &overlap))
        deepest->depth = (float)manifold->axis.depth;
    manifold->axis.depth = deepest->depth;
}

/* The next tile of a floor may begin at an open edge, and a hull that rests there has sunk a little into both. So an
 * open edge does not push aside while the face's own push is this short. */
static inline bool steps_over_borders(const HullAndTriangles *local, const TriangleAxis *face)
{
    return face->depth < BORDER_STEP * local->hull->bounds.size;
}

/* Measures the face within its prism, and takes that unless the meeting's own axis is shallower. */
static void add_full_manifold(const HullAndTriangles *local, const TriangleHit *hit, const Prism *prism,
                              Submerged submerged, TriangleManifolds *manifolds)
{
    PointList *points = &manifolds->points;
    TriangleManifold *manifold = start_manifold(hit->triangle, manifolds);
    set_face_manifold(local, prism, submerged, manifold, points);
    if (points->count == manifold->first_point) /* the two only graze */
        add_point(local, points, hit->overlap.point, manifold->axis.normal, 0, hit->triangle->slot, ON_MESH);
    if (hit->axis.kind != AXIS_OF_FACE && hit->axis.depth < limit_set_by(local, &manifold->axis) &&
        !(hit->axis.is_open && steps_over_borders(local, &manifold->axis))) {
        manifold->axis = hit->axis;
        set_feature_manifold(local, &hit->overlap, manifold, points);
        settle_depth(local, manifold, points);
    }
    end_manifold(manifold, manifolds);
}

/* Whether the axis belongs to two features that really lie over each other, and not just to their planes or lines. */
static bool is_direct(const HullAndTriangles *local, const TriangleHit *hit)
{
    const PlacedTriangle *triangle = hit->triangle;
    const TriangleAxis *axis = &hit->axis;
    if (axis->kind == AXIS_OF_FACE) return is_in_prism(local, triangle, hit->overlap.lowest);
    if (axis->kind == AXIS_OF_CORNER) {
        NativeVec3 corner = triangle->corners[axis->feature];
        if (!local->is_thin)
            return scan_planes(local->hull, v_add_scaled(corner, axis->normal, -axis->depth)) <= 16 * local->noise;
        Span span = span_in_doubles(local->hull, corner, axis->normal);
        return span.from <= min(span.to, local->weld); /* in an escape, the corner may fall short of the hull */
    }
    double distance = distance_to_crossing(local, triangle, axis);
    if (distance < 0 || distance > triangle->lengths[axis->feature]) return false;
    const HalfEdge *halves = local->hull->edges[axis->hull_edge].half;
    NativeVec3 point = v_add_scaled(point_on_edge(triangle, axis->feature, distance), axis->normal, -axis->depth);
    return v_dot(v_sub(point, vertex_of(local->hull, halves[0].vertex)),
                 v_sub(point, vertex_of(local->hull, halves[1].vertex))) <= 0;
}

/* Whether the triangle across the meeting's edge has just pushed with that same edge. */
static bool repeats_edge_manifold(const TriangleHit *hit, const TriangleManifolds *manifolds)
{
    const TriangleAxis *axis = &hit->axis;
    NativeVec3 head = hit->triangle->corners[next_corner(axis->feature)];
    for (int i = manifolds->count - 1; i >= 0 && i >= manifolds->count - MAX_RIVALS; i--) {
        const TriangleManifold *manifold = &manifolds->at[i];
        if (manifold->axis.hull_edge != axis->hull_edge || manifold->axis.depth != axis->depth) continue;
        NativeVec3 offset = v_sub(manifold->triangle->corners[manifold->axis.feature], head);
        if (v_dot(offset, offset) == 0) return true;
    }
    return false;
}

/* Adds the push of a meeting that is direct, or else fails. */
static bool add_direct_manifold(const HullAndTriangles *local, const TriangleHit *hit, TriangleManifolds *manifolds)
{
    if (hit->axis.kind == AXIS_OF_EDGE && repeats_edge_manifold(hit, manifolds)) return true;
    if (!is_direct(local, hit)) return false;
    const TriangleAxis *axis = &hit->axis;
    if (axis->kind == AXIS_OF_FACE || axis->is_open ||
        v_dot(axis->normal, hit->triangle->normal) > 1 - 2 * FACE_PREFERENCE) {
        Prism prism = prism_behind(hit->triangle, manifolds->insets);
        add_full_manifold(local, hit, &prism, measure_prism(local, &prism), manifolds);
    } else {
        TriangleManifold *manifold = start_manifold(hit->triangle, manifolds);
        manifold->axis = *axis;
        set_feature_manifold(local, &hit->overlap, manifold, &manifolds->points);
        end_manifold(manifold, manifolds);
    }
    return true;
}

/* Whether one of the first few pushes, along another normal, lifts the whole hull beyond the triangle. A deeper
 * push from the side does not count: the triangle may be the shorter way out. */
static bool is_in_shadow(const HullAndTriangles *local, const TriangleHit *hit, const TriangleManifolds *manifolds)
{
    const NativeVec3 *corners = hit->triangle->corners;
    for (const TriangleManifold *manifold = manifolds->at;
         manifold < manifolds->at + manifolds->count && manifold < manifolds->at + MAX_RIVALS; manifold++) {
        NativeVec3 normal = manifold->axis.normal;
        if (v_dot(normal, hit->axis.normal) > 1 - 2 * FACE_PREFERENCE) return false;
        if (v_dot(normal, hit->triangle->normal) < SIDEWAYS && hit->axis.depth < manifold->axis.depth) continue;
        double top = max(max(v_dot(normal, corners[0]), v_dot(normal, corners[1])), v_dot(normal, corners[2]));
        if (top + scan_height(local->hull, v_neg(normal)) <= manifold->axis.depth + 16 * local->noise) return true;
    }
    return false;
}

/* Most triangles that are met only indirectly lie around a direct contact, and cross the hull because that has sunk in.
 * Those add nothing, and go on waiting. The others are parts of a patch, or of a crease that a vertex has sunk into. */
static void add_indirect_manifolds(const HullAndTriangles *local, TriangleManifolds *manifolds)
{
    int count = manifolds->waiting_count;
    manifolds->waiting_count = 0;
    for (const TriangleHit *hit = manifolds->waiting; hit < manifolds->waiting + count; hit++) {
        Prism prism = prism_behind(hit->triangle, manifolds->insets);
        Submerged submerged = measure_prism(local, &prism);
        if (submerged.within > 0 || !is_in_shadow(local, hit, manifolds))
            add_full_manifold(local, hit, &prism, submerged, manifolds);
        else manifolds->waiting[manifolds->waiting_count++] = *hit;
    }
}

/* For a triangle of a heightfield that a buried hull lies under. */
static void add_lift(const HullAndTriangles *local, const PlacedTriangle *triangle, NativeVec3 up,
                     TriangleManifolds *manifolds)
{
    Prism prism = column_under(triangle, up, manifolds->insets);
    TriangleManifold *manifold = start_manifold(triangle, manifolds);
    set_face_manifold(local, &prism, measure_prism(local, &prism), manifold, &manifolds->points);
    end_manifold(manifold, manifolds);
}

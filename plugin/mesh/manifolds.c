/* Gives each triangle that crosses the hull a manifold: one axis, and a few points. The axis is the least deep among
 * the triangle's face, measured within its own prism, and its active edges and corners. */
#include "manifolds.h"

#include "../hull/support.h"
#include "prism.h"

/* How far a point in the hull is from its underside, but no more than the axis's depth. The steep faces are left out:
 * where an edge enters through one of those, it is the face beyond that bears on it. */
static double depth_to_underside(const MeshPair *pair, const TriangleAxis *axis, Vec3 point)
{
    const Hull *hull = pair->hull;
    Lanes3 from = lanes3_of_vec(point);
    Lanes3 down = lanes3_of_vec(neg(axis->normal));
    Lanes most = lanes_of(-axis->depth);
    for (int i = 0; i < blocks_for(hull->face_count); i++) {
        Lanes rate = lanes3_dot(lanes3_load(&hull->planes[i].normal), down);
        Lanes height = lanes_div(height_over(&hull->planes[i], from), lanes_max(rate, lanes_of(MIN_UNDERSIDE)));
        most = lanes_max(lanes_where(lanes_above(rate, lanes_of(MIN_UNDERSIDE)), height), most);
    }
    return max(-lanes_reduce_max(most), 0);
}

static void add_point_if_deep(const MeshPair *pair, const TriangleManifold *manifold, Vec3 point, PointList *points)
{
    double depth = depth_to_underside(pair, &manifold->axis, point);
    if (depth > 16 * pair->noise)
        add_point(points, point, manifold->axis.normal, depth, manifold->triangle->slot, NO_FEATURE);
}

double ods_distance_to_crossing(const MeshPair *pair, const PlacedTriangle *triangle, const TriangleAxis *axis)
{
    const HalfEdge *halves = pair->hull->edges[axis->hull_edge].half;
    Vec3 tail = pair->hull->vertices[halves[0].vertex];
    Vec3 across = cross(axis->normal, sub(pair->hull->vertices[halves[1].vertex], tail));
    double rate = dot(across, triangle->along[axis->feature]);
    return dot(across, sub(tail, triangle->corners[axis->feature])) / (rate + copysign(1e-100, rate));
}

/* The point where the two edges cross, and both ends of the part that lies in the hull. */
static void add_edge_points(const MeshPair *pair, const TriangleManifold *manifold, const Overlap *overlap,
                            PointList *points)
{
    const PlacedTriangle *triangle = manifold->triangle;
    const TriangleAxis *axis = &manifold->axis;
    int edge = axis->feature;
    double distance = ods_distance_to_crossing(pair, triangle, axis);
    Span span = overlap->spans[edge];
    Vec3 crossing = point_on_edge(triangle, edge, clamp(distance, span.from, span.to));
    bool is_on_edge = distance >= 0 && distance <= triangle->lengths[edge];
    add_point(points, crossing, axis->normal, is_on_edge ? axis->depth : depth_to_underside(pair, axis, crossing),
              triangle->slot, NO_FEATURE);
    add_point_if_deep(pair, manifold, point_on_edge(triangle, edge, span.from), points);
    add_point_if_deep(pair, manifold, point_on_edge(triangle, edge, span.to), points);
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

static void set_face_manifold(const MeshPair *pair, const Prism *prism, Submerged submerged, TriangleManifold *manifold,
                              PointList *points)
{
    bool is_sliver = has_sharp_tip(prism->triangle);
    ods_add_prism_points(pair, prism, submerged.within < submerged.all || is_sliver, points);
    if (is_sliver) ods_drop_points_beyond_tips(pair, prism, manifold->first_point, points);
    manifold->submerged = submerged.all;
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

/* Where the hull's edge passes beyond the end of the triangle's, the points are shallower than the axis. Their own
 * depths are the better ones, but only if a push of about that length does free the triangle. */
static void settle_depth(const MeshPair *pair, TriangleManifold *manifold, PointList *points)
{
    if (points->count == manifold->first_point) return;
    LocalContact *deepest = &points->at[manifold->first_point];
    for (LocalContact *point = deepest; point < points->at + points->count; point++)
        deepest = point->depth > deepest->depth ? point : deepest;
    double distance = MAX_STRETCH * deepest->depth + 0.5 * pair->mesh.weld;
    if (distance < manifold->axis.depth && !is_freed_after(pair, manifold->triangle, manifold->axis.normal, distance))
        deepest->depth = (float)manifold->axis.depth;
    manifold->axis.depth = deepest->depth;
}

/* Measures the face within its prism, and takes that unless the hit's own axis is shallower. */
static void add_full_manifold(const MeshPair *pair, const TriangleHit *hit, const Prism *prism, Submerged submerged,
                              TriangleManifolds *manifolds)
{
    PointList *points = &manifolds->points;
    TriangleManifold *manifold = start_manifold(hit->triangle, manifolds);
    set_face_manifold(pair, prism, submerged, manifold, points);
    if (points->count == manifold->first_point) /* the two only graze */
        add_point(points, hit->overlap.point, manifold->axis.normal, 0, hit->triangle->slot, NO_FEATURE);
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
    const PlacedTriangle *triangle = hit->triangle;
    const TriangleAxis *axis = &hit->axis;
    if (axis->kind == AXIS_OF_FACE) return is_in_prism(pair, triangle, hit->overlap.lowest);
    if (axis->kind == AXIS_OF_CORNER) {
        Vec3 corner = triangle->corners[axis->feature];
        if (!pair->is_thin)
            return scan_planes(pair->hull, v_of(add_scaled(corner, axis->normal, -axis->depth))) <= 16 * pair->noise;
        Span span = span_in_doubles(pair->hull, corner, axis->normal);
        return span.from <= min(span.to, pair->mesh.weld); /* a nearby corner may fall short of the hull */
    }
    double distance = ods_distance_to_crossing(pair, triangle, axis);
    if (distance < 0 || distance > triangle->lengths[axis->feature]) return false;
    const HalfEdge *halves = pair->hull->edges[axis->hull_edge].half;
    Vec3 point = add_scaled(point_on_edge(triangle, axis->feature, distance), axis->normal, -axis->depth);
    return dot(sub(point, pair->hull->vertices[halves[0].vertex]),
               sub(point, pair->hull->vertices[halves[1].vertex])) <= 0;
}

/* If the triangle across the hit's edge has just given a manifold for that same edge, it will serve for both. */
static bool share_edge_manifold(const TriangleHit *hit, TriangleManifolds *manifolds)
{
    Vec3 head = hit->triangle->corners[next_corner(hit->axis.feature)];
    for (int i = manifolds->count - 1; i >= 0 && i >= manifolds->count - MAX_RIVALS; i--) {
        TriangleManifold *manifold = &manifolds->at[i];
        if (manifold->axis.hull_edge != hit->axis.hull_edge || manifold->axis.depth != hit->axis.depth ||
            manifold->obstacle || squared_length(sub(manifold->triangle->corners[manifold->axis.feature], head)) > 0)
            continue;
        manifold->obstacle = hit->triangle;
        return true;
    }
    return false;
}

bool ods_add_direct_manifold(const MeshPair *pair, const TriangleHit *hit, TriangleManifolds *manifolds)
{
    if (hit->axis.kind == AXIS_OF_EDGE && share_edge_manifold(hit, manifolds)) return true;
    if (!ods_is_direct(pair, hit)) return false;
    const TriangleAxis *axis = &hit->axis;
    if (axis->kind == AXIS_OF_FACE || axis->is_open ||
        dot(axis->normal, hit->triangle->normal) > 1 - 2 * FACE_PREFERENCE) {
        Prism prism = prism_behind(hit->triangle, manifolds->insets);
        add_full_manifold(pair, hit, &prism, pair->kernel->measure_prism(pair, &prism), manifolds);
    } else {
        TriangleManifold *manifold = start_manifold(hit->triangle, manifolds);
        manifold->axis = *axis;
        set_feature_manifold(pair, &hit->overlap, manifold, &manifolds->points);
        end_manifold(manifold, manifolds);
    }
    return true;
}

/* Whether the push of one of the first few manifolds, along another normal, lifts the whole hull beyond the hit's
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
        if (top + scan_height(pair->hull, v_of(neg(normal))) <= manifold->axis.depth + 16 * pair->noise) return true;
    }
    return false;
}

void ods_add_indirect_manifolds(const MeshPair *pair, TriangleManifolds *manifolds)
{
    int count = manifolds->waiting_count;
    manifolds->waiting_count = 0;
    for (const TriangleHit *hit = manifolds->waiting; hit < manifolds->waiting + count; hit++) {
        Prism prism = prism_behind(hit->triangle, manifolds->insets);
        Submerged submerged = pair->kernel->measure_prism(pair, &prism);
        if (submerged.within > 0 || !is_in_shadow(pair, hit, manifolds))
            add_full_manifold(pair, hit, &prism, submerged, manifolds);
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
    Prism prism = column_under(triangle, up, manifolds->insets);
    TriangleManifold *manifold = start_manifold(triangle, manifolds);
    set_face_manifold(pair, &prism, pair->kernel->measure_prism(pair, &prism), manifold, &manifolds->points);
    /* Under a steep triangle, the column holds little of the hull. Then the triangle's own prism is the measure. */
    if (!is_freed_after(pair, triangle, triangle->normal, MAX_STRETCH * manifold->axis.depth + 0.5 * pair->mesh.weld)) {
        prism = prism_behind(triangle, manifolds->insets);
        manifolds->points.count = manifold->first_point;
        set_face_manifold(pair, &prism, pair->kernel->measure_prism(pair, &prism), manifold, &manifolds->points);
    }
    end_manifold(manifold, manifolds);
}

/* Each triangle that crosses the hull pushes it along one axis, at a few points: the least deep of the
 * triangle's face, measured within its own prism, and of those of its edges and corners that apply. */
#pragma once
#include "hull_axes.inl"
#include "hull_prism.inl"

/* A triangle is compared with no more pushes than this, so that time does not grow with the square of their number. */
enum { MAX_RIVALS = 6 };

typedef struct {
    TerrainAxis axis;
    const PlacedTriangle *triangle;
    const PlacedTriangle *obstacle; /* in an escape, the other triangle that it frees the hull from; else null */
    int first_point, point_count;
    int submerged; /* how many of the hull's vertices are behind the triangle's plane */
} Push;

typedef struct {
    Push *at;
    int count;
    PointList points;
    InsetBlock *insets;
    struct Meeting *waiting; /* the triangles that cross the hull but have not pushed */
    int waiting_count;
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
    if (depth > 16 * site->noise)
        add_point(site, points, point, push->axis.normal, depth, push->triangle->slot, ON_TERRAIN);
}

/* Along the triangle's edge, to where the hull's edge passes it. */
static double distance_to_crossing(const Site *site, const PlacedTriangle *triangle, const TerrainAxis *axis)
{
    const HalfEdge *halves = site->hull->edges[axis->hull_edge].half;
    NativeVec3 tail = vertex_of(site->hull, halves[0].vertex);
    NativeVec3 across = v_cross(axis->normal, v_sub(vertex_of(site->hull, halves[1].vertex), tail));
    double rate = v_dot(across, triangle->along[axis->feature]);
    return v_dot(across, v_sub(tail, triangle->corners[axis->feature])) / (rate + copysign(1e-100, rate));
}

/* The point where the two edges cross, and both ends of the part that lies in the hull. */
static void add_edge_points(const Site *site, const Push *push, const Overlap *overlap, PointList *points)
{
    const PlacedTriangle *triangle = push->triangle;
    const TerrainAxis *axis = &push->axis;
    int edge = axis->feature;
    double distance = distance_to_crossing(site, triangle, axis);
    Span span = overlap->spans[edge];
    NativeVec3 crossing = point_on_edge(triangle, edge, clamp(distance, span.from, span.to));
    bool is_on_edge = distance >= 0 && distance <= triangle->lengths[edge];
    add_point(site, points, crossing, axis->normal, is_on_edge ? axis->depth : depth_to_underside(site, axis, crossing),
              triangle->slot, ON_TERRAIN);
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
    add_point(site, points, triangle->corners[out], axis->normal, axis->depth, triangle->slot, ON_TERRAIN);
    if (v_dot(axis->normal, triangle->along[out]) > -LEVEL_SLOPE)
        add_point_if_deep(site, push, point_on_edge(triangle, out, overlap->spans[out].to), points);
    if (v_dot(axis->normal, triangle->along[in]) < LEVEL_SLOPE && (overlap->edges >> in & 1))
        add_point_if_deep(site, push, point_on_edge(triangle, in, overlap->spans[in].from), points);
}

static Push *start_push(const PlacedTriangle *triangle, Pushes *pushes)
{
    Push *push = &pushes->at[pushes->count];
    push->triangle = triangle;
    push->obstacle = NULL;
    push->first_point = pushes->points.count;
    return push;
}

static inline void end_push(Push *push, Pushes *pushes)
{
    push->point_count = pushes->points.count - push->first_point;
    pushes->count += push->point_count > 0;
}

static void push_by_face(const Site *site, const Prism *prism, Submerged submerged, Push *push, PointList *points)
{
    bool is_sliver = has_sharp_tip(prism->triangle);
    add_prism_points(site, prism, submerged.within < submerged.all || is_sliver, points);
    if (is_sliver) drop_points_beyond_tips(site, prism, push->first_point, points);
    push->submerged = submerged.all;
    push->axis = axis_of_face(prism->triangle, 0);
    for (int i = push->first_point; i < points->count; i++)
        push->axis.depth = max(points->at[i].depth, push->axis.depth);
}

static void push_by_feature(const Site *site, const Overlap *overlap, Push *push, PointList *points)
{
    points->count = push->first_point;
    (push->axis.kind == AXIS_OF_EDGE ? add_edge_points : add_corner_points)(site, push, overlap, points);
}

/* A triangle that crosses the hull, with the best axis of its edges and corners, or else that of its whole plane. */
typedef struct Meeting {
    Overlap overlap;
    TerrainAxis axis;
    const PlacedTriangle *triangle;
} Meeting;

/* Where the hull's edge passes beyond the end of the triangle's, the points are shallower than the axis. Their own
 * depths are the better ones, but only if a push of about that length does free the triangle. */
static void settle_depth(const Site *site, Push *push, PointList *points)
{
    if (points->count == push->first_point) return;
    TerrainPoint *deepest = &points->at[push->first_point];
    for (TerrainPoint *point = deepest; point < points->at + points->count; point++)
        deepest = point->depth > deepest->depth ? point : deepest;
    double distance = MAX_STRETCH * deepest->depth + 0.5 * site->weld;
    Overlap overlap;
    if (distance < push->axis.depth &&
        crosses_triangle(site, push->triangle, v_scaled(push->axis.normal, distance), &overlap))
        deepest->depth = (float)push->axis.depth;
    push->axis.depth = deepest->depth;
}

/* The next tile of a floor may begin at an open edge, and a hull that rests there has sunk a little into both. So an
 * open edge does not push aside while the face's own push is this short. */
static inline bool steps_over_borders(const Site *site, const TerrainAxis *face)
{
    return face->depth < BORDER_STEP * site->hull->size;
}

/* Measures the face within its prism, and takes that unless the meeting's own axis is shallower. */
static void add_full_push(const Site *site, const Meeting *meeting, const Prism *prism, Submerged submerged,
                          Pushes *pushes)
{
    PointList *points = &pushes->points;
    Push *push = start_push(meeting->triangle, pushes);
    push_by_face(site, prism, submerged, push, points);
    if (points->count == push->first_point) /* the two only graze */
        add_point(site, points, meeting->overlap.point, push->axis.normal, 0, meeting->triangle->slot, ON_TERRAIN);
    if (meeting->axis.kind != AXIS_OF_FACE && meeting->axis.depth < limit_set_by(site, &push->axis) &&
        !(meeting->axis.is_open && steps_over_borders(site, &push->axis))) {
        push->axis = meeting->axis;
        push_by_feature(site, &meeting->overlap, push, points);
        settle_depth(site, push, points);
    }
    end_push(push, pushes);
}

/* Whether the axis belongs to two features that really lie over each other, and not just to their planes or lines. */
static bool is_direct(const Site *site, const Meeting *meeting)
{
    const PlacedTriangle *triangle = meeting->triangle;
    const TerrainAxis *axis = &meeting->axis;
    if (axis->kind == AXIS_OF_FACE) return is_in_prism(site, triangle, meeting->overlap.lowest);
    if (axis->kind == AXIS_OF_CORNER) {
        NativeVec3 corner = triangle->corners[axis->feature];
        if (!site->is_thin)
            return scan_planes(site->hull, v_add_scaled(corner, axis->normal, -axis->depth)) <= 16 * site->noise;
        Span span = span_in_doubles(site->hull, corner, axis->normal);
        return span.from <= min(span.to, site->weld); /* in an escape, the corner may fall short of the hull */
    }
    double distance = distance_to_crossing(site, triangle, axis);
    if (distance < 0 || distance > triangle->lengths[axis->feature]) return false;
    const HalfEdge *halves = site->hull->edges[axis->hull_edge].half;
    NativeVec3 point = v_add_scaled(point_on_edge(triangle, axis->feature, distance), axis->normal, -axis->depth);
    return v_dot(v_sub(point, vertex_of(site->hull, halves[0].vertex)),
                 v_sub(point, vertex_of(site->hull, halves[1].vertex))) <= 0;
}

/* Whether the triangle across the meeting's edge has just pushed with that same edge. */
static bool repeats_edge_push(const Meeting *meeting, const Pushes *pushes)
{
    const TerrainAxis *axis = &meeting->axis;
    NativeVec3 head = meeting->triangle->corners[next_corner(axis->feature)];
    for (int i = pushes->count - 1; i >= 0 && i >= pushes->count - MAX_RIVALS; i--) {
        const Push *push = &pushes->at[i];
        if (push->axis.hull_edge != axis->hull_edge || push->axis.depth != axis->depth) continue;
        NativeVec3 offset = v_sub(push->triangle->corners[push->axis.feature], head);
        if (v_dot(offset, offset) == 0) return true;
    }
    return false;
}

/* Adds the push of a meeting that is direct, or else fails. */
static bool add_direct_push(const Site *site, const Meeting *meeting, Pushes *pushes)
{
    if (meeting->axis.kind == AXIS_OF_EDGE && repeats_edge_push(meeting, pushes)) return true;
    if (!is_direct(site, meeting)) return false;
    const TerrainAxis *axis = &meeting->axis;
    if (axis->kind == AXIS_OF_FACE || axis->is_open ||
        v_dot(axis->normal, meeting->triangle->normal) > 1 - 2 * FACE_PREFERENCE) {
        Prism prism = prism_behind(meeting->triangle, pushes->insets);
        add_full_push(site, meeting, &prism, measure_prism(site, &prism), pushes);
    } else {
        Push *push = start_push(meeting->triangle, pushes);
        push->axis = *axis;
        push_by_feature(site, &meeting->overlap, push, &pushes->points);
        end_push(push, pushes);
    }
    return true;
}

/* Whether one of the first few pushes, along another normal, lifts the whole hull beyond the triangle. A deeper
 * push from the side does not count: the triangle may be the shorter way out. */
static bool is_in_shadow(const Site *site, const Meeting *meeting, const Pushes *pushes)
{
    const NativeVec3 *corners = meeting->triangle->corners;
    for (const Push *push = pushes->at; push < pushes->at + pushes->count && push < pushes->at + MAX_RIVALS; push++) {
        NativeVec3 normal = push->axis.normal;
        if (v_dot(normal, meeting->axis.normal) > 1 - 2 * FACE_PREFERENCE) return false;
        if (v_dot(normal, meeting->triangle->normal) < SIDEWAYS && meeting->axis.depth < push->axis.depth) continue;
        double top = max(max(v_dot(normal, corners[0]), v_dot(normal, corners[1])), v_dot(normal, corners[2]));
        if (top + scan_height(site->hull, v_neg(normal)) <= push->axis.depth + 16 * site->noise) return true;
    }
    return false;
}

/* Most triangles that are met only indirectly lie around a direct contact, and cross the hull because that has sunk in.
 * Those add nothing, and go on waiting. The others are parts of a patch, or of a crease that a vertex has sunk into. */
static void add_indirect_pushes(const Site *site, Pushes *pushes)
{
    int count = pushes->waiting_count;
    pushes->waiting_count = 0;
    for (const Meeting *meeting = pushes->waiting; meeting < pushes->waiting + count; meeting++) {
        Prism prism = prism_behind(meeting->triangle, pushes->insets);
        Submerged submerged = measure_prism(site, &prism);
        if (submerged.within > 0 || !is_in_shadow(site, meeting, pushes))
            add_full_push(site, meeting, &prism, submerged, pushes);
        else pushes->waiting[pushes->waiting_count++] = *meeting;
    }
}

/* For a triangle of a heightfield that a buried hull lies under. */
static void add_lift(const Site *site, const PlacedTriangle *triangle, NativeVec3 up, Pushes *pushes)
{
    Prism prism = column_under(triangle, up, pushes->insets);
    Push *push = start_push(triangle, pushes);
    push_by_face(site, &prism, measure_prism(site, &prism), push, &pushes->points);
    end_push(push, pushes);
}

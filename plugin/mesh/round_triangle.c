/* A capsule or a cylinder against one triangle, with its true round surface. The body lies along z. */
#include "../geometry/ellipse.h"
#include "probe.h"

static Vec3 lowest_point_of_round(const MeshPair *pair, const Vec3 *normal)
{
    return add_scaled(support_of_core(pair->round, neg(*normal)), *normal, -pair->round.ball_radius);
}

/* ---- lines ---- */

static Span span_in_tube(double radius, Vec3 start, Vec3 direction)
{
    if (direction.x * direction.x + direction.y * direction.y > PARALLEL_SQUARED)
        return span_in_circle(start.x, start.y, direction.x, direction.y, radius);
    double end = start.x * start.x + start.y * start.y <= radius * radius ? INFINITY : -INFINITY;
    return (Span){-end, end};
}

/* The start is relative to the ball's centre. */
static Span span_in_ball(double radius, Vec3 start, Vec3 direction)
{
    return span_in_circle(dot(start, direction), length(cross(start, direction)), 1, 0, radius);
}

/* The body is grown by what rounding leaves, so that one without thickness is met too. */
static Span span_in_round(const MeshPair *pair, const Vec3 *start, const Vec3 *direction)
{
    RoundSizes sizes = pair->round;
    double growth = MIN_OFFSET * pair->bounds.radius;
    Span span = span_in_tube(sizes.disc_radius + sizes.ball_radius + growth, *start, *direction);
    for (int end = -1; end <= 1; end += 2)
        clip_span(&span, end * start->z - sizes.half_length - growth, end * direction->z);
    if (span.from > span.to) span = (Span){INFINITY, -INFINITY};
    for (int end = -1; end <= 1 && sizes.ball_radius > 0; end += 2) {
        Span ball =
            span_in_ball(sizes.ball_radius + growth, sub(*start, (Vec3){0, 0, end * sizes.half_length}), *direction);
        span = (Span){min(ball.from, span.from), max(ball.to, span.to)};
    }
    return span;
}

static double depth_in_round(const MeshPair *pair, const TriangleAxis *axis, const Vec3 *point)
{
    RoundSizes sizes = pair->round;
    const Vec3 down = neg(axis->normal);
    double depth = axis->depth;
    if (sizes.ball_radius > 0) return clamp(span_in_round(pair, point, &down).to, 0, depth);
    if (fabs(down.z) > MIN_UNDERSIDE) depth = min((copysign(sizes.half_length, down.z) - point->z) / down.z, depth);
    if (down.x * down.x + down.y * down.y > MIN_UNDERSIDE * MIN_UNDERSIDE)
        depth = min(span_in_tube(sizes.disc_radius, *point, down).to, depth);
    return max(depth, 0);
}

static bool clip_edges_to_round(const MeshPair *pair, const PlacedTriangle *triangle, const Vec3 *shift,
                                Overlap *overlap)
{
    for (int edge = 0; edge < 3; edge++) {
        const Vec3 start = sub(triangle->corners[edge], *shift);
        set_edge_span(triangle, edge, span_in_round(pair, &start, &triangle->along[edge]), overlap);
    }
    return true;
}

/* ---- axes ---- */

/* Outward normals of the body, each with how far the body extends along it beyond a point. */
typedef struct {
    Vec3 normals[LANES];
    VecBlock block;
    float depths[LANES];
    int count;
} RoundNormals;

static void clear_normals(RoundNormals *list)
{
    *list = (RoundNormals){.count = 0};
    for (int i = 0; i < LANES; i++) list->depths[i] = -LANES_LOWEST;
}

/* One with no direction keeps its place in the list, but never wins. */
static void add_normal(const MeshPair *pair, Vec3 direction, Vec3 point, RoundNormals *list)
{
    int lane = list->count++;
    if (squared_length(direction) <= PARALLEL_SQUARED * HULL_SMALLEST * HULL_SMALLEST) return;
    Vec3 normal = list->normals[lane] = unit(direction);
    block_set(&list->block, lane, normal);
    list->depths[lane] = (float)(extent_of_round(pair->round, normal) - dot(normal, point));
}

/* A corner meets a capsule along the line from its core, and a cylinder on its side or on a cap. */
static void try_corner_on_round(const MeshPair *pair, const PlacedTriangle *triangle, int corner, Adjacency *adjacency,
                                TriangleAxis *axis)
{
    RoundSizes sizes = pair->round;
    Vec3 point = triangle->corners[corner];
    Probe probe;
    if (!start_probe(pair, triangle, point, limit_set_by(pair, axis), adjacency, &probe)) return;
    RoundNormals list;
    clear_normals(&list);
    double beyond = point.z - clamp(point.z, -sizes.half_length, sizes.half_length);
    add_normal(pair, (Vec3){point.x, point.y, sizes.disc_radius > 0 ? 0 : beyond}, point, &list);
    for (int end = -1; end <= 1; end += 2) add_normal(pair, (Vec3){0, 0, end}, point, &list);
    int lane = offer_to_corner(&probe, triangle, corner, lanes3_load(&list.block), lanes_load(list.depths));
    if (lane < 0 || !finish_probe(&probe, triangle, AXIS_OF_CORNER, corner, neg(list.normals[lane]), axis)) return;
    Span span = span_in_round(pair, &point, &axis->normal);
    axis->is_over = span.from <= min(span.to, 16 * pair->noise - axis->depth);
}

/* Square to an edge, where one end of the body comes nearest to it. `side` is square to both the edge and the body. */
static Vec3 normal_at_end(RoundSizes sizes, int end, Vec3 point, Vec3 along, Vec3 side)
{
    Vec3 offset = sub(point, (Vec3){0, 0, end * sizes.half_length});
    if (sizes.disc_radius == 0) return add_scaled(offset, along, -dot(offset, along));
    Vec3 outward = cross(along, side);
    outward = scaled(outward, copysign(1, end * outward.z));
    side = scaled(side, copysign(1, dot(side, offset)));
    return add_scaled(outward, side,
                      slope_to_ellipse(sizes.disc_radius, along.z, dot(outward, offset), dot(side, offset),
                                       FLOAT_ROUNDING * sizes.disc_radius));
}

static Vec3 pulled_into_tube(double radius, Vec3 point)
{
    double scale = radius / max(sqrt(point.x * point.x + point.y * point.y), radius);
    return (Vec3){scale * point.x, scale * point.y, point.z};
}

/* For an edge that runs at a slant to a rim, the two cross where the rim is lowest. If the edge lies along the cap, any
 * point under the cap is such a one, but an edge beside the body has none. */
static void set_crossing_of_end(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 middle, TriangleAxis *axis)
{
    Vec3 lowest = lowest_point_of_round(pair, &axis->normal);
    Vec3 along = triangle->along[axis->feature];
    bool lies_along = pair->round.disc_radius > 0 && fabs(along.z) < FLAT_ANGLE;
    if (lies_along) lowest = pulled_into_tube(pair->round.disc_radius, add_scaled(middle, axis->normal, -axis->depth));
    axis->crossing = dot(along, sub(lowest, triangle->corners[axis->feature]));
    axis->miss = length(
        sub(add_scaled(point_on_edge(triangle, axis->feature, axis->crossing), axis->normal, -axis->depth), lowest));
    axis->is_over = axis->miss <= pair->mesh.weld;
}

/* An edge meets the body on either side, or at either end. */
static void search_edge_on_round(const MeshPair *pair, const PlacedTriangle *triangle, const Vec3 *middle,
                                 Adjacency *adjacency, TriangleAxis *axis)
{
    enum { SIDES = 2 };
    RoundSizes sizes = pair->round;
    int edge = axis->feature;
    Probe probe;
    if (!start_edge_probe(pair, triangle, *middle, axis, adjacency, &probe)) return;
    Vec3 along = triangle->along[edge];
    bool is_parallel = along.x * along.x + along.y * along.y <= PARALLEL_SQUARED;
    Vec3 side = unit(is_parallel ? (Vec3){middle->x, middle->y, 0} : (Vec3){along.y, -along.x, 0});
    RoundNormals list;
    clear_normals(&list);
    add_normal(pair, side, *middle, &list);
    add_normal(pair, neg(side), *middle, &list);
    for (int end = -1; end <= 1 && !is_parallel; end += 2)
        add_normal(pair, normal_at_end(sizes, end, *middle, along, side), *middle, &list);
    int lane = offer_to_edge(&probe, triangle, edge, lanes_first(list.count), lanes3_load(&list.block),
                             lanes_load(list.depths));
    if (lane < 0 || !finish_probe(&probe, triangle, AXIS_OF_EDGE, edge, neg(list.normals[lane]), axis)) return;
    axis->body_feature = lane;
    if (lane < SIDES && !is_parallel && sizes.half_length > 0) {
        Vec3 line = scaled(list.normals[lane], sizes.disc_radius + sizes.ball_radius);
        Vec3 half = {0, 0, sizes.half_length};
        set_crossing(triangle, lane, sub(line, half), add(line, half), axis);
    } else {
        set_crossing_of_end(pair, triangle, *middle, axis);
    }
}

const TriangleTests ods_round_triangle_tests = {lowest_point_of_round, span_in_round,       depth_in_round,
                                                clip_edges_to_round,   try_corner_on_round, search_edge_on_round};

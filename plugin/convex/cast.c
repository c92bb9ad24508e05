/* Where a moving shape first touches another, from end to end. Two hulls slide from facet to facet. GJK answers for all
 * other pairs, and where that fails. */
#pragma once
#include "../collider/collider.h"
#include "hull_cast.inl"
#include "round_round.c"
#include "query.inl"
#include "solid_distance.inl"
#include "cached_pair.inl"
#include "transform.inl"
#include "unprepared.c"
#include "../geometry/gjk.c"
#include "../geometry/gjk_cast.inl"
#include "../geometry/points.inl"
#include "../geometry/round.h"
#include "../geometry/transform.h"
#include "../mesh/source.h"
#include "../mesh/visitor.c"
#include "../dispatch/distance.inl"

/* In the world's frame. */
typedef struct {
    NativeVec3 direction;
    double length;
} Path;

static void add_hit(const Shape *moving, const Sweep *sweep, const Hit *hit, int32_t feature, Manifold *contacts)
{
    NativeVec3 point = v_add_scaled(hit->on_a, sweep->direction, hit->distance);
    add_contact_on_geom(moving, point, hit->normal, hit->distance, feature, contacts);
}

/* Fails if GJK must answer, or say why there is no answer. */
static bool cast_at_hull(Collider *collider, const Shape shapes[2], Path path, Manifold *contacts)
{
    CacheEntry entry;
    Pair pair;
    Hull copies[2];
    Query *query = &pair.query;
    if (open_pair(collider, shapes, &entry, &pair) != STATUS_OK || !is_in_range(v_plain(query->into[0].position)) ||
        !complete_poses(query) || begin_search(collider, &pair, 0, 2, copies) != STATUS_OK)
        return false;
    NativeVec3 direction = v_scaled(into_geom(pair.shape[0], path.direction), pair.sign); /* of B */
    Slide slide = {{direction, opposing(query, 0, direction)}, path.length, 0};
    Axis axis;
    SlideOutcome outcome = slide_to_touch(query, &slide, &axis);
    if (outcome != SLIDE_HITS) return outcome == SLIDE_MISSES;

    NativeVec3 normal;
    int resting = pair.sign < 0;
    Transform world = world_transform(pair.shape[resting], &query->bounds[resting]->center);
    if (!normal_into_world(pair.shape[0], axis.normal[0], pair.sign, &normal)) return false;
    add_contact(contacts, v_add(v_combine(world.basis, axis.witness[resting]), world.position), normal, slide.distance);
    return true;
}

/* No more than twice the radius around the shape's mean, however far that is from its geom's origin. */
static inline double least_size_of(const RawPair *pair, int index)
{
    const ConvexView *convex = &pair->shapes[index];
    if (convex->kind != SUPPORT_OF_POINTS) return pair->radii[index];
    return length(sub(point_at(convex->points, 0), point_at(convex->points, convex->points.count / 2)));
}

static Status cast_at_solid(const Shape shapes[2], Path path, Manifold *contacts)
{
    RawPair pair;
    Status status = read_solids(&shapes[0], &shapes[1], &pair);
    if (status == STATUS_OK) status = place_solids(&shapes[0], &shapes[1], &pair);
    if (status != STATUS_OK) return status;
    double rounding = MIN_OFFSET * (least_size_of(&pair, 0) + least_size_of(&pair, 1)) +
                      DOUBLE_ROUNDING * (pair.radii[0] + pair.radii[1]) + HULL_SMALLEST;
    const Sweep sweep = {into_geom(&shapes[0], path.direction), path.length, pair.ball_radius, rounding};
    Hit hit = {.normal = line_between(&pair)};
    if (!run_cast(pair.shapes, pair.into, &sweep, &hit)) return STATUS_OK;
    if (pair.ball_radius > 0)
        hit.on_a = v_add_scaled(hit.on_a, hit.to_b, ball_radius_of(&shapes[0]) / pair.ball_radius);
    add_hit(&shapes[0], &sweep, &hit, -1, contacts);
    return STATUS_OK;
}

static Status cast_at_plane(const Shape shapes[2], Path path, Manifold *contacts)
{
    RawPair raw;
    Status status = read_convex(&shapes[0], 0, &raw);
    if (status != STATUS_OK) return status;
    HalfSpace under;
    if (!view_half_space(shapes, &under)) return STATUS_BAD_POSE;
    const Sweep sweep = {into_geom(&shapes[0], path.direction), path.length, 0, 0};
    Hit hit = {.normal = under.down, .on_a = support_of_points(raw.shapes[0].points, under.down)};
    double gap = under.level - v_dot(under.down, hit.on_a);
    double rate = v_dot(under.down, sweep.direction);
    if (gap > max(rate, 0) * path.length) return STATUS_OK;
    if (gap > 0) hit.distance = min(gap / rate, path.length);
    add_hit(&shapes[0], &sweep, &hit, -1, contacts);
    return STATUS_OK;
}

/* ---- terrain ---- */

typedef struct {
    ConvexVisitor source;
    Sweep sweep;
    Hit hit;
    Vec3 low, high; /* the hull's box, at the start */
    Vec3 direction; /* in the terrain's frame */
    int32_t triangle;
    bool has_hit;
} CastVisitor;

/* Narrows a stretch of the way to where the hull's box meets another along one axis: from when it has moved by `near`
 * until it has moved by `far`. Fails if nothing is left. */
static bool meet_along(double rate, double near, double far, double stretch[2])
{
    double speed = fabs(rate);
    double enters = rate < 0 ? -far : near;
    double leaves = rate < 0 ? -near : far;
    if (enters > speed * stretch[1] || leaves < speed * stretch[0]) return false;
    if (enters > speed * stretch[0]) stretch[0] = enters / speed;
    if (leaves < speed * stretch[1]) stretch[1] = leaves / speed;
    return true;
}

static double bound_travel(const TreeVisitor *visitor, Vec3 low, Vec3 high)
{
    const CastVisitor *own = (const CastVisitor *)visitor;
    double stretch[2] = {0, max(visitor->limit, 0)};
    bool meets = meet_along(own->direction.x, low.x - own->high.x, high.x - own->low.x, stretch) &&
                 meet_along(own->direction.y, low.y - own->high.y, high.y - own->low.y, stretch) &&
                 meet_along(own->direction.z, low.z - own->high.z, high.z - own->low.z, stretch);
    return meets ? stretch[0] : INFINITY;
}

/* The search starts from the triangle's own normal, on the side that the hull comes from, and keeps that unless it must
 * advance further. So an inner edge of level ground gives no other. */
static void offer_for_cast(TreeVisitor *visitor, const Triangle *triangle)
{
    CastVisitor *own = (CastVisitor *)visitor;
    const RawPair *pair = &own->source.pair;
    NativeVec3 normal;
    if (!take_triangle(&own->source, triangle, &normal)) return;
    NativeVec3 down = v_neg(v_combine(pair->into[0].basis, normal));
    Hit hit = {.normal = v_dot(down, own->sweep.direction) < 0 ? v_neg(down) : down};
    own->sweep.length = max(visitor->limit, 0);
    if (!run_cast(pair->shapes, pair->into, &own->sweep, &hit)) return;

    /* Only a front wins a tie, and only against a back. */
    double rounding = own->source.rounding;
    bool is_from_behind = meets_back(hit.normal, down);
    if (is_from_behind && own->has_hit && hit.distance > own->hit.distance - rounding) return;
    own->hit = hit;
    own->triangle = triangle->index;
    own->has_hit = true;
    visitor->limit = min(hit.distance + (is_from_behind ? rounding : -rounding), visitor->limit);
}

static Status cast_at_mesh(Collider *collider, const Shape shapes[2], Path path, Manifold *contacts)
{
    Status status = collide_shapes(collider, shapes, (QuerySettings){1, false}, contacts);
    contacts->points[0].depth = 0;
    if (status != STATUS_OK || contacts->count > 0) return status;

    CastVisitor own = {.source.visitor = {.bound = bound_travel, .offer = offer_for_cast, .limit = path.length}};
    TreeVisitor *visitor = &own.source.visitor;
    status = open_visitor(shapes, &own.source);
    if (status != STATUS_OK) return status;
    own.sweep = (Sweep){into_geom(&shapes[0], path.direction), path.length, 0, own.source.rounding};
    own.direction = v_plain(into_geom(&shapes[1], path.direction));
    own.low = visitor->low;
    own.high = visitor->high;
    Vec3 move = scaled(own.direction, path.length);
    visitor->low = add(own.low, (Vec3){min(move.x, 0), min(move.y, 0), min(move.z, 0)});
    visitor->high = add(own.high, (Vec3){max(move.x, 0), max(move.y, 0), max(move.z, 0)});
    status = visit_mesh(collider, &shapes[1], visitor);
    if (own.has_hit) add_hit(&shapes[0], &own.sweep, &own.hit, own.triangle, contacts);
    return status;
}

/* ---- all of it ---- */

/* Solids that overlap from the start get the normal and the deepest point of that overlap. */
static void describe_overlap(Collider *collider, const Shape shapes[2], Manifold *contacts)
{
    Manifold overlap;
    if (measure_shapes(collider, shapes, INFINITY, 1, &overlap) != STATUS_OK || overlap.count == 0) return;
    contacts->points[0] = overlap.points[0];
    contacts->points[0].depth = 0;
}

static Status cast_shapes(Collider *collider, const Shape shapes[2], Vec3 direction, double length, Manifold *contacts)
{
    const Path path = {v_of(direction), length};
    contacts->count = 0;
    if (is_mesh(shapes[1].kind)) return cast_at_mesh(collider, shapes, path, contacts);
    if (shapes[1].kind == SHAPE_PLANE) return cast_at_plane(shapes, path, contacts);
    if (shapes[0].kind == SHAPE_CONVEX && !is_round(shapes[1].kind) && length > 0) {
        bool is_answered = cast_at_hull(collider, shapes, path, contacts);
        end_query(collider);
        if (is_answered) return STATUS_OK;
    }
    Status status = cast_at_solid(shapes, path, contacts);
    if (contacts->count > 0 && contacts->points[0].depth == 0) describe_overlap(collider, shapes, contacts);
    return status;
}

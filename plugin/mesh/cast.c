/* Where a moving convex shape first touches a mesh, from either side. */
#include "../geometry/sweep.h"
#include "visitor.h"

typedef struct {
    ConvexVisitor convex;
    Translation move; /* of the triangles, which move instead */
    Sweep sweep;
    CastHit hit;
    int32_t triangle;
    bool has_hit;
} CastVisitor;

/* The normal of the triangle in hand, if a sweep starts inside it. */
static Vec3 normal_of_start(const CastVisitor *own, Vec3 front)
{
    const Sweep *sweep = &own->sweep;
    if (sweep->is_near && goes_into(sweep, sweep->start_gap, dot(own->move.direction, sweep->start_normal)))
        return sweep->start_normal;
    const ConvexVisitor *convex = &own->convex;
    Vec3 up = unrotate(&convex->convex.rotation, front);
    double height = dot(front, sub(convex->convex.position, convex->corners[0]));
    const ConvexView *view = &convex->query->view;
    return is_touch_from_behind(extent_along(view, neg(up)) - height, extent_along(view, up) + height, sweep->size)
               ? neg(front)
               : front;
}

/* GJK starts from the triangle's own normal, on the side that the shape comes from, and keeps that unless it must
 * advance further. So an inner edge of level ground gives no other. */
static bool hits_triangle(const CastVisitor *own, Vec3 front, CastHit *hit)
{
    const ConvexVisitor *convex = &own->convex;
    const Translation move = {own->move.direction, max(convex->tree.limit, 0), own->move.sweep};
    *hit = (CastHit){.normal = dot(front, move.direction) < 0 ? neg(front) : front};
    return move.sweep
               ? ods_gjk_sweep(convex->views, &convex->convex, move, convex->rounding, normal_of_start(own, front), hit)
               : ods_gjk_cast(convex->views, &convex->convex, move, convex->rounding, hit);
}

static void cast_at_triangle(TreeVisitor *tree, const Triangle *triangle, const Estimates *estimates, int lane)
{
    (void)estimates, (void)lane;
    CastVisitor *own = (CastVisitor *)tree;
    double rounding = own->convex.rounding;
    Vec3 front;
    CastHit hit;
    if (!ods_take_triangle(&own->convex, triangle, &front) || !hits_triangle(own, front, &hit)) return;

    /* Only a front wins a tie, and only against a back. */
    bool hits_back = is_from_behind(hit.normal, front);
    if (hits_back && own->has_hit && hit.distance > own->hit.distance - rounding) return;
    own->hit = hit;
    own->triangle = triangle->index;
    own->has_hit = true;
    tree->limit = min(hit.distance + (hits_back ? rounding : -rounding), tree->limit);
    if (own->move.sweep && own->sweep.lift_count > 0) return; /* the hit may be a lifted one */
    tree->cutoff_normal = hit.normal;
    tree->cutoff_level = level_of_triangle(tree, triangle, hit.normal) + (hits_back ? -rounding : rounding);
}

/* Nothing is hit that the first lift takes the shape clear of. That is mostly the floor. */
static void start_sweep(CastVisitor *own, const Sweep *sweep)
{
    ConvexVisitor *convex = &own->convex;
    own->sweep = ods_turn_sweep(sweep, &convex->world.rotation);
    own->move.sweep = &own->sweep;
    if (sweep->lift_count == 0 || dot(unit(own->sweep.lifts[0]), own->move.direction) > MAX_SLIDING_RATE) return;
    Vec3 up = convex->tree.cutoff_normal = unit(own->sweep.lifts[0]);
    convex->tree.cutoff_level = dot(up, add(convex->convex.position, own->sweep.lifts[0])) -
                                extent_along(&convex->views[1], unrotate(&convex->convex.rotation, neg(up))) -
                                max(dot(up, own->move.direction), 0) * own->move.length;
}

static void set_moving(LaneShape *shape, Vec3 direction)
{
    const Mat3 frame = frame_around(direction);
    const double rates[3] = {direction.x, direction.y, direction.z};
    shape->moves = true;
    for (int k = 0; k < 3; k++) {
        set_floats(shape->frame[k], frame.row[k]);
        shape->inverse_rates[k] = (float)copysign(1 / max(fabs(rates[k]), MIN_LANE_RATE), rates[k]);
    }
}

Status ods_cast_at_mesh(Collider *collider, const Shape shapes[2], Translation move, Manifold *manifold)
{
    Arena arena;
    MeshQuery query;
    query.arena = &arena;
    Status status = ods_open_mesh_query(collider, shapes, &query);
    if (status != STATUS_OK) return status;
    CastVisitor own;
    TreeVisitor *tree = &own.convex.tree;
    ods_open_visitor(&query, move.sweep ? move.sweep->skin : 0, &own.convex);
    own.has_hit = false;
    own.move = (Translation){unrotate(&own.convex.world.rotation, neg(move.direction)), move.length, NULL};
    if (move.sweep) start_sweep(&own, move.sweep);
    tree->refine = cast_at_triangle;
    tree->limit = move.length;
    set_moving(&tree->shape, neg(own.move.direction));

    status = ods_run_visitor(&own.convex);
    if (own.has_hit)
        add_in_frame(manifold, &own.convex.world, own.hit.position, own.hit.normal, own.hit.distance)->features[1] =
            own.triangle;
    return status;
}

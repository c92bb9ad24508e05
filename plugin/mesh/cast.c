/* Where a moving convex shape first touches a mesh, from either side. */
#include "../geometry/clip.h"
#include "../geometry/gjk.h"
#include "visitor.h"

typedef struct {
    ConvexVisitor convex;
    Vec3 direction; /* with the mesh's axes */
    Vec3 low, high; /* the shape's box, at the start */
    CastHit hit;
    int32_t triangle;
    bool has_hit;
} CastVisitor;

/* Keeps the part of the move in which the shape has gone between `near` and `far` along one axis. */
static void clip_to_slab(Span *span, double rate, double near, double far)
{
    clip_span(span, near, -rate);
    clip_span(span, -far, rate);
}

/* How far the shape moves before its box meets another. */
static double bound_travel(const TreeVisitor *tree, Vec3 low, Vec3 high)
{
    const CastVisitor *own = (const CastVisitor *)tree;
    Span span = {0, max(tree->limit, 0)};
    clip_to_slab(&span, own->direction.x, low.x - own->high.x, high.x - own->low.x);
    clip_to_slab(&span, own->direction.y, low.y - own->high.y, high.y - own->low.y);
    clip_to_slab(&span, own->direction.z, low.z - own->high.z, high.z - own->low.z);
    return span.from <= span.to ? span.from : INFINITY;
}

/* GJK moves the triangle the other way. It starts from the triangle's own normal, on the side that the shape comes
 * from, and keeps that unless it must advance further. So an inner edge of level ground gives no other. */
static void offer_for_cast(TreeVisitor *tree, const Triangle *triangle)
{
    CastVisitor *own = (CastVisitor *)tree;
    double rounding = own->convex.rounding;
    Vec3 front;
    if (!ods_take_triangle(&own->convex, triangle, &front)) return;
    CastHit hit = {.normal = dot(front, own->direction) > 0 ? neg(front) : front};
    if (!ods_gjk_cast(own->convex.views, &own->convex.convex, (Translation){neg(own->direction), max(tree->limit, 0)},
                      rounding, &hit))
        return;

    /* Only a front wins a tie, and only against a back. */
    bool hits_back = is_from_behind(hit.normal, front);
    if (hits_back && own->has_hit && hit.distance > own->hit.distance - rounding) return;
    own->hit = hit;
    own->triangle = triangle->index;
    own->has_hit = true;
    tree->limit = min(hit.distance + (hits_back ? rounding : -rounding), tree->limit);
}

Status ods_cast_at_mesh(Collider *collider, const Shape shapes[2], Translation move, Manifold *manifold)
{
    MeshQuery query;
    Status status = ods_open_mesh_query(collider, shapes, &query);
    if (status != STATUS_OK) return status;
    CastVisitor own = {.convex.tree = {.bound = bound_travel, .offer = offer_for_cast, .limit = move.length}};
    TreeVisitor *tree = &own.convex.tree;
    ods_open_visitor(&query, &own.convex);
    own.direction = unrotate(&own.convex.world.rotation, move.direction);
    own.low = tree->low;
    own.high = tree->high;
    tree->low = add(own.low, lower_of(scaled(own.direction, move.length), (Vec3){0, 0, 0}));
    tree->high = add(own.high, higher_of(scaled(own.direction, move.length), (Vec3){0, 0, 0}));

    status = ods_run_visitor(&own.convex);
    if (own.has_hit)
        add_in_frame(manifold, &own.convex.world, own.hit.position, own.hit.normal, own.hit.distance)->features[1] =
            own.triangle;
    return status;
}

/* Where a moving convex shape first touches a mesh, from either side. */
#include "../geometry/gjk.h"
#include "visitor.h"

typedef struct {
    ConvexVisitor convex;
    Vec3 direction; /* with the mesh's axes */
    CastHit hit;
    int32_t triangle;
    bool has_hit;
} CastVisitor;

/* GJK moves the triangle the other way. It starts from the triangle's own normal, on the side that the shape comes
 * from, and keeps that unless it must advance further. So an inner edge of level ground gives no other. */
static void cast_at_triangle(TreeVisitor *tree, const Triangle *triangle, const Estimates *estimates, int lane)
{
    (void)estimates, (void)lane;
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
    tree->cutoff_normal = hit.normal;
    tree->cutoff_level = level_of_triangle(tree, triangle, hit.normal) + (hits_back ? -rounding : rounding);
    tree->limit = min(hit.distance + (hits_back ? rounding : -rounding), tree->limit);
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
    ods_open_visitor(&query, 0, &own.convex);
    own.has_hit = false;
    own.direction = unrotate(&own.convex.world.rotation, move.direction);
    tree->refine = cast_at_triangle;
    tree->limit = move.length;
    tree->shape.moves = true;
    tree->shape.frame = frame_around(own.direction);

    status = ods_run_visitor(&own.convex);
    if (own.has_hit)
        add_in_frame(manifold, &own.convex.world, own.hit.position, own.hit.normal, own.hit.distance)->features[1] =
            own.triangle;
    return status;
}

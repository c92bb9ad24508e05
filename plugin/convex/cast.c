/* Where a moving solid first touches another. */
#include "../geometry/sweep.h"
#include "pairs.h"
#include "unprepared.h"

/* No more than twice the radius around the shape's mean, however far that is from its geom's origin. */
static double least_size_of(const ViewPair *pair, int index)
{
    const ConvexView *view = &pair->views[index];
    if (!view->scans) return pair->radii[index];
    return length(sub(point_at(view->points, 0), point_at(view->points, view->points.count / 2)));
}

static double precision_for(const ViewPair *pair)
{
    return MIN_OFFSET * (least_size_of(pair, 0) + least_size_of(pair, 1)) +
           DOUBLE_ROUNDING * (pair->radii[0] + pair->radii[1]) + HULL_SMALLEST;
}

/* The solids may be of any kinds, in any order. */
static Status sweep_solids(Collider *collider, const Shape shapes[2], Translation move, Manifold *manifold)
{
    ViewPair pair;
    Status status = ods_view_pair(collider, &shapes[1], &shapes[0], &pair);
    if (status != STATUS_OK) return status;
    const Pose world = pose_of(&shapes[1]);
    const Sweep sweep = ods_turn_sweep(move.sweep, &world.rotation);
    pair.views[1].radius += sweep.skin;
    CastHit hit = {.normal = sweep.is_near ? sweep.start_normal : line_between(&pair)};
    if (ods_gjk_sweep(pair.views, &pair.b_in_a,
                      (Translation){unrotate(&world.rotation, neg(move.direction)), move.length, &sweep},
                      precision_for(&pair), hit.normal, &hit))
        add_in_frame(manifold, &world, hit.position, hit.normal, hit.distance);
    return STATUS_OK;
}

/* Two hulls advance from facet to facet. GJK answers for all other pairs, and where that fails. */
Status ods_cast_solids(Collider *collider, const Shape shapes[2], Translation move, Manifold *manifold)
{
    if (move.sweep) return sweep_solids(collider, shapes, move, manifold);
    bool has_two_hulls = !is_round(shapes[0].kind) && !is_round(shapes[1].kind);
    if (has_two_hulls && move.length > 0 && collider->settings.backend->cast_hulls(collider, shapes, &move, manifold))
        return STATUS_OK;

    ViewPair pair;
    Status status = ods_view_pair(collider, &shapes[0], &shapes[1], &pair);
    if (status != STATUS_OK) return status;
    const Pose world = pose_of(&shapes[0]);
    CastHit hit = {.normal = line_between(&pair)};
    move.direction = unrotate(&world.rotation, move.direction);
    if (ods_gjk_cast(pair.views, &pair.b_in_a, move, precision_for(&pair), &hit))
        add_in_frame(manifold, &world, add_scaled(hit.position, move.direction, hit.distance), neg(hit.normal),
                     hit.distance);
    return STATUS_OK;
}

/* Where a moving solid first touches another, or a plane. */
#include "../geometry/gjk.h"
#include "pairs.h"
#include "unprepared.h"

/* No more than twice the radius around the shape's mean, however far that is from its geom's origin. */
static double least_size_of(const ViewPair *pair, int index)
{
    const ConvexView *view = &pair->views[index];
    if (!view->scans) return pair->radii[index];
    return length(sub(point_at(view->points, 0), point_at(view->points, view->points.count / 2)));
}

/* Two hulls advance from facet to facet. GJK answers for all other pairs, and where that fails. */
Status ods_cast_solids(Collider *collider, const Shape shapes[2], Translation move, Manifold *manifold)
{
    bool has_two_hulls = !is_round(shapes[0].kind) && !is_round(shapes[1].kind);
    if (has_two_hulls && move.length > 0 && collider->settings.backend->cast_hulls(collider, shapes, &move, manifold))
        return STATUS_OK;

    ViewPair pair;
    Status status = ods_view_pair(collider, &shapes[0], &shapes[1], &pair);
    if (status != STATUS_OK) return status;
    const Pose world = pose_of(&shapes[0]);
    double precision = MIN_OFFSET * (least_size_of(&pair, 0) + least_size_of(&pair, 1)) +
                       DOUBLE_ROUNDING * (pair.radii[0] + pair.radii[1]) + HULL_SMALLEST;
    CastHit hit = {.normal = line_between(&pair)};
    move.direction = unrotate(&world.rotation, move.direction);
    if (ods_gjk_cast(pair.views, &pair.b_in_a, move, precision, &hit))
        add_in_frame(manifold, &world, add_scaled(hit.position, move.direction, hit.distance), neg(hit.normal),
                     hit.distance);
    return STATUS_OK;
}

Status ods_cast_at_plane(Collider *collider, const Shape shapes[2], Translation move, Manifold *manifold)
{
    ConvexView view;
    double radius;
    Status status = ods_view_shape(&shapes[0], &collider->settings.backend->scans, &view);
    if (status == STATUS_OK) status = ods_bounding_radius(&view, &radius);
    if (status != STATUS_OK) return status;
    const Pose world = pose_of(&shapes[0]);
    const Vec3 normal = vec_of(shapes[1].parameters);
    const Vec3 down = unrotate(&world.rotation, neg(normal));
    double height = dot(normal, world.position) - shapes[1].parameters[3];
    if (!isfinite(height) || !isfinite(squared_length(normal)) || !is_orthonormal(&world.rotation))
        return STATUS_BAD_POSE;

    Vec3 lowest = add_scaled(view.support(&view, &down), down, view.radius);
    double gap = height - dot(down, lowest);
    double rate = -dot(normal, move.direction);
    if (gap > max(rate, 0) * move.length) return STATUS_OK;
    double distance = gap > 0 ? min(gap / rate, move.length) : 0;
    add_to_manifold(manifold, add_scaled(transform(&world, lowest), move.direction, distance), normal, distance);
    return STATUS_OK;
}

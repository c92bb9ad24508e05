#include "repair.h"

#include "threads.h"

static bool is_within(Vec3 v, double limit) { return islessequal(manhattan_length(v), limit); }

/* Puts in the nearest rotation by Gram and Schmidt's method. Fails if that is not near. */
static bool repair_pose(Shape *shape, PoseCopy *copy)
{
    Pose pose = pose_of(shape);
    const Vec3 *rows = pose.rotation.row;
    if (!is_within(pose.position, 1e30) || !is_within(rows[0], 2) || !is_within(rows[1], 2) || !is_within(rows[2], 2))
        return false;
    Vec3 x = unit(rows[0]);
    Vec3 z = unit(cross(x, rows[1]));
    Vec3 y = cross(z, x);
    const double rotation[12] = {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0};
    shape->rotation = memcpy(copy->rotation, rotation, sizeof rotation);
    double change = max(length(sub(x, rows[0])), max(length(sub(y, rows[1])), length(sub(z, rows[2]))));
    return change < MAX_REPAIR && length(y) > 0.5;
}

/* Of a ray's matrix, dGeomRaySet sets only the last column, and nothing reads the rest. */
static bool repair_ray(Shape *ray, PoseCopy *copy)
{
    Vec3 direction = {ray->rotation[2], ray->rotation[6], ray->rotation[10]};
    if (!is_within(pose_of(ray).position, 1e30) || !is_within(direction, 2)) return false;
    Vec3 z = unit(direction);
    const double rotation[12] = {0, 0, z.x, 0, 0, 0, z.y, 0, 0, 0, z.z, 0};
    ray->rotation = memcpy(copy->rotation, rotation, sizeof rotation);
    return fabs(length(direction) - 1) < MAX_REPAIR;
}

static Status repair_shape(Shape *shape, PoseCopy *copy)
{
    if (shape->kind == SHAPE_PLANE)
        return is_within(vec_at(shape->parameters, 0, false), 2) && isfinite(shape->parameters[3]) ? STATUS_OK
                                                                                                   : STATUS_BAD_POSE;
    if (shape->kind == SHAPE_BOX && !is_within(half_lengths_of(shape), 3 * HULL_LARGEST)) return STATUS_BAD_POINTS;
    if (shape->kind == SHAPE_CONVEX && is_empty(shape->points)) return STATUS_EMPTY;
    for (size_t i = 0; shape->kind == SHAPE_CONVEX && i < shape->points.count; i++)
        if (!is_within(point_at(shape->points, i), 3 * HULL_LARGEST)) return STATUS_BAD_POINTS;
    return (shape->kind == SHAPE_RAY ? repair_ray : repair_pose)(shape, copy) ? STATUS_OK : STATUS_BAD_POSE;
}

Status ods_prepare_retry(Status status, ShapePair *pair)
{
    if (is_bad_input(status) && status != STATUS_BAD_POSE) return status;
    for (int i = 0; i < 2; i++) {
        Status fault = repair_shape(&pair->shapes[i], &pair->poses[i]);
        if (fault != STATUS_OK) return fault;
    }
    if (status == STATUS_NO_MEMORY) ods_store_purge(ods_shared_store());
    return status == STATUS_BAD_POSE || status == STATUS_NO_MEMORY ? STATUS_OK : status;
}

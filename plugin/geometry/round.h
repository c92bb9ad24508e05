/* The sizes of a sphere, a capsule or a cylinder.
 *
 * All three are a segment that is swept by a disc square to it, and then by a ball. The segment with its disc is the
 * core. A sphere has only the ball, a capsule has no disc, and a cylinder has no ball. */
#pragma once
#include "manifold.h"
#include "shape.h"

static inline bool is_round(ShapeKind kind)
{
    return kind == SHAPE_SPHERE || kind == SHAPE_CAPSULE || kind == SHAPE_CYLINDER;
}

typedef struct {
    double half_length;
    double disc_radius;
    double ball_radius;
} RoundSizes;

/* Fails if a size is negative, NaN or too large. */
static inline bool read_round_sizes(const Shape *shape, ShapeKind kind, RoundSizes *sizes)
{
    double radius = shape->parameters[0];
    double length = kind == SHAPE_SPHERE ? 0 : shape->parameters[1];
    *sizes = (RoundSizes){0.5 * length, kind == SHAPE_CYLINDER ? radius : 0, kind == SHAPE_CYLINDER ? 0 : radius};
    return isgreaterequal(radius, 0) && isgreaterequal(length, 0) && radius + length <= HULL_LARGEST;
}

static inline double bounding_radius_of(RoundSizes sizes)
{
    return sqrt(sizes.half_length * sizes.half_length + sizes.disc_radius * sizes.disc_radius) + sizes.ball_radius;
}

static inline ShapeBounds bounds_of_round(RoundSizes sizes)
{
    double radius = sizes.disc_radius > 0 ? bounding_radius_of(sizes) : sizes.half_length + sizes.ball_radius;
    radius = max(radius, HULL_SMALLEST);
    return (ShapeBounds){{0, 0, 0}, radius, radius, radius};
}

/* The core's farthest point along a direction, both in the shape's own frame. */
static inline Vec3 support_of_core(RoundSizes sizes, Vec3 direction)
{
    double across = sqrt(direction.x * direction.x + direction.y * direction.y);
    double scale = across > 0 ? sizes.disc_radius / across : 0;
    return (Vec3){scale * direction.x, scale * direction.y, copysign(sizes.half_length, direction.z)};
}

/* The core's lowest point against a unit normal. Of a rim that is level, it is a fixed one. */
static inline Vec3 lowest_of_core(RoundSizes sizes, Vec3 normal)
{
    bool is_level = normal.x * normal.x + normal.y * normal.y < LEVEL_RIM * LEVEL_RIM;
    return support_of_core(sizes, is_level ? (Vec3){1, 0, -normal.z} : neg(normal));
}

/* The lowest point of each end, and of a cylinder's lower rim also the opposite point and the two between. Returns how
 * many, in order of importance. */
static inline int points_of_round(RoundSizes sizes, Vec3 normal, Vec3 points[MAX_CONTACTS + 1])
{
    Vec3 core = lowest_of_core(sizes, normal);
    int count = 1;
    points[0] = add_scaled(core, normal, -sizes.ball_radius);
    if (sizes.half_length > MIN_SPACING * (sizes.disc_radius + sizes.ball_radius))
        points[count++] = sub(points[0], (Vec3){0, 0, 2 * core.z});
    if (sizes.disc_radius <= MIN_SPACING * sizes.half_length) return count;
    points[count++] = (Vec3){-core.x, -core.y, core.z};
    points[count++] = (Vec3){-core.y, core.x, core.z};
    points[count++] = (Vec3){core.y, -core.x, core.z};
    return count;
}

/* How far the shape extends from its centre along a unit direction in its own frame. */
static inline double extent_of_round(RoundSizes sizes, Vec3 direction)
{
    return sizes.half_length * fabs(direction.z) + sizes.ball_radius +
           sizes.disc_radius * sqrt(direction.x * direction.x + direction.y * direction.y);
}

/* For a point in the shape's own frame. It is negative outside. */
static inline double depth_in_round_shape(RoundSizes sizes, Vec3 point)
{
    double along = fabs(point.z) - sizes.half_length;
    double across = sqrt(point.x * point.x + point.y * point.y) - sizes.disc_radius;
    return sizes.ball_radius - (along > 0 && across > 0 ? sqrt(along * along + across * across) : max(along, across));
}

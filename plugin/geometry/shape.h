/* A view of a geom for the length of one query. It owns nothing. */
#ifndef ODESAT_GEOMETRY_SHAPE_H
#define ODESAT_GEOMETRY_SHAPE_H

#include "../base/kinds.h"
#include "../base/vec.h"

/* A program's own array: x, y and z of each point, packed. */
typedef struct {
    const void *data;
    uint32_t count;
    bool single; /* floats, not doubles */
} Points;

typedef struct {
    ShapeKind kind;
    const void *id; /* tells geoms apart, and is never followed */
    /* As in ODE: rows of four, whose last element may hold any bits. A plane has neither. */
    const double *position;
    const double *rotation;
    Points points; /* of a convex geom */
    /* Of the other kinds, as ODE's getters give them. A box has its three lengths. A plane has (n, d), and holds the
     * points with n . p <= d. A sphere has its radius, a capsule or a cylinder its radius and length, and a ray its
     * length. */
    const double *parameters;
    const struct TriangleSource *source; /* of a trimesh or a heightfield */
} Shape;

/* Spheres around a convex shape. A query places the shape by its centre, so that floats lose nothing to a far origin.
 */
typedef struct {
    Vec3 center;   /* in the geom's frame */
    double radius; /* around the centre */
    double size;   /* the contract's radius, which is around the mean of the points */
    double lever;  /* at least both of those: a turn by some angle moves no point by more than this times the angle */
} ShapeBounds;

static inline size_t bytes_of_points(Points points)
{
    return (size_t)points.count * 3 * (points.single ? sizeof(float) : sizeof(double));
}

static inline bool is_empty(Points points) { return points.count == 0 || !points.data; }

static inline Vec3 point_at(Points points, size_t index)
{
    const float *single = (const float *)points.data + 3 * index;
    const double *twice = (const double *)points.data + 3 * index;
    return points.single ? (Vec3){single[0], single[1], single[2]} : (Vec3){twice[0], twice[1], twice[2]};
}

static inline Vec3 half_lengths_of(const Shape *box)
{
    return (Vec3){0.5 * fabs(box->parameters[0]), 0.5 * fabs(box->parameters[1]), 0.5 * fabs(box->parameters[2])};
}

static inline Pose pose_of(const Shape *shape)
{
    const double *r = shape->rotation;
    const double *p = shape->position;
    return (Pose){{{{r[0], r[1], r[2]}, {r[4], r[5], r[6]}, {r[8], r[9], r[10]}}}, {p[0], p[1], p[2]}};
}

#endif

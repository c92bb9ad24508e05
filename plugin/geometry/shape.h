/* A view of a geom for the length of one query. It owns nothing. */
#pragma once
#include "../base/hash.h"
#include "../base/kinds.h"
#include "../base/tolerances.h"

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

/* Spheres around a convex shape. A query places the shape by its centre, so that floats lose nothing to a far
 * origin. */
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

static inline Vec3 mean_of_points(Points points)
{
    Vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < points.count; i++) sum = add(sum, point_at(points, i));
    return scaled(sum, 1.0 / points.count);
}

/* How far some points lie from a centre: along three axes, and in any direction. */
typedef struct {
    Vec3 low, high;
    double radius;
} Extents;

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

static inline double manhattan_length(Vec3 v) { return fabs(v.x) + fabs(v.y) + fabs(v.z); }
static inline bool is_in_range(Vec3 v) { return islessequal(manhattan_length(v), HULL_LARGEST); }

/* The second shape's pose in the first one's frame. */
static inline Pose relative_pose(const Shape *first, const Shape *second)
{
    Pose a = pose_of(first);
    Pose b = pose_of(second);
    Pose pose = {inverse(&a).rotation, unrotate(&a.rotation, sub(b.position, a.position))};
    for (int i = 0; i < 3; i++) pose.rotation.row[i] = unrotate(&b.rotation, pose.rotation.row[i]);
    return pose;
}

/* A direction that lies in no plane of symmetry. Under a rotation and then its transpose, it comes back as it was. */
#define SKEW_VECTOR ((Vec3){0.48, 0.6, 0.64})

static inline bool is_orthonormal(const Mat3 *matrix)
{
    Vec3 error = sub(unrotate(matrix, rotate(matrix, SKEW_VECTOR)), SKEW_VECTOR);
    return islessequal(squared_length(error), 4 * MAX_SKEW * MAX_SKEW);
}

/* Of a box or a round shape. */
static inline uint64_t fingerprint_of_sizes(const Shape *shape, ShapeKind kind)
{
    uint64_t bits[3] = {0, 0, 0};
    memcpy(bits, shape->parameters, (kind == SHAPE_BOX ? 3 : kind == SHAPE_SPHERE ? 1 : 2) * sizeof *bits);
    return mix_bits(mix_bits(bits[0], kind) + mix_bits(bits[1], 0), bits[2]);
}

/* The contract's, from the two radii. */
static inline double band_between(double larger, double smaller)
{
    return BAND_OF_LARGER * larger + BAND_OF_SMALLER * smaller;
}

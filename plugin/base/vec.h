/* Vectors and rigid poses in double precision. */
#pragma once
#include "platform.h"

#include <math.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

typedef struct {
    double x, y, z;
} Vec3;

typedef struct {
    Vec3 row[3];
} Mat3;

#define IDENTITY ((Mat3){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

typedef struct {
    Mat3 rotation;
    Vec3 position;
} Pose;

/* Unlike fmin and fmax, these compile to one instruction. */
ALWAYS_INLINE double min(double a, double b) { return a < b ? a : b; }
ALWAYS_INLINE double max(double a, double b) { return a > b ? a : b; }
ALWAYS_INLINE double clamp(double a, double low, double high) { return min(max(a, low), high); }

/* A score and its index in one integer, so that a running argmax needs no branch. The index takes the place of the
 * score's last bits: `mask` has a bit set for each. Scores that are not negative keep their order, and beat those that
 * are. */
ALWAYS_INLINE int64_t higher_rank(int64_t best, double score, int index, int64_t mask)
{
    int64_t rank = ((union {
                        double real;
                        int64_t bits;
                    }){score}
                        .bits &
                    ~mask) |
                   index;
    return rank > best ? rank : best;
}

ALWAYS_INLINE int64_t mask_for_indexes(int count) { return ((int64_t)2 << highest_bit((uint64_t)count)) - 1; }

ALWAYS_INLINE Vec3 vec_of(const double *parts) { return (Vec3){parts[0], parts[1], parts[2]}; }
ALWAYS_INLINE Vec3 vec_of_floats(const float *parts) { return (Vec3){parts[0], parts[1], parts[2]}; }
ALWAYS_INLINE Vec3 add(Vec3 a, Vec3 b) { return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
ALWAYS_INLINE Vec3 sub(Vec3 a, Vec3 b) { return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
ALWAYS_INLINE Vec3 neg(Vec3 a) { return (Vec3){-a.x, -a.y, -a.z}; }
ALWAYS_INLINE Vec3 scaled(Vec3 a, double s) { return (Vec3){s * a.x, s * a.y, s * a.z}; }
ALWAYS_INLINE Vec3 add_scaled(Vec3 a, Vec3 b, double s) { return add(a, scaled(b, s)); }
ALWAYS_INLINE double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
ALWAYS_INLINE double squared_length(Vec3 a) { return dot(a, a); }
ALWAYS_INLINE double length(Vec3 a) { return sqrt(dot(a, a)); }

ALWAYS_INLINE Vec3 lower_of(Vec3 a, Vec3 b) { return (Vec3){min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
ALWAYS_INLINE Vec3 higher_of(Vec3 a, Vec3 b) { return (Vec3){max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }

ALWAYS_INLINE Vec3 abs_of(Vec3 a) { return (Vec3){fabs(a.x), fabs(a.y), fabs(a.z)}; }
ALWAYS_INLINE double longest_of(Vec3 a) { return max(a.x, max(a.y, a.z)); }

ALWAYS_INLINE Vec3 cross(Vec3 a, Vec3 b)
{
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* The zero vector stays zero. */
ALWAYS_INLINE Vec3 unit(Vec3 a)
{
    double size = length(a);
    return size > 0 ? scaled(a, 1 / size) : a;
}

/* Completes the unit vector n to a right-handed frame with rows (u, v, n), without a branch (Duff et al., "Building an
 * Orthonormal Basis, Revisited", 2017). */
ALWAYS_INLINE Mat3 frame_around(Vec3 n)
{
    double sign = copysign(1, n.z);
    double a = -1 / (sign + n.z);
    double b = n.x * n.y * a;
    return (Mat3){{{1 + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}, n}};
}

ALWAYS_INLINE Vec3 rotate(const Mat3 *m, Vec3 v)
{
    return (Vec3){dot(m->row[0], v), dot(m->row[1], v), dot(m->row[2], v)};
}

ALWAYS_INLINE Vec3 unrotate(const Mat3 *m, Vec3 v)
{
    return add_scaled(add_scaled(scaled(m->row[0], v.x), m->row[1], v.y), m->row[2], v.z);
}

ALWAYS_INLINE Vec3 transform(const Pose *pose, Vec3 point)
{
    return add(rotate(&pose->rotation, point), pose->position);
}

ALWAYS_INLINE Pose inverse(const Pose *pose)
{
    const Vec3 *r = pose->rotation.row;
    return (Pose){{{{r[0].x, r[1].x, r[2].x}, {r[0].y, r[1].y, r[2].y}, {r[0].z, r[1].z, r[2].z}}},
                  neg(unrotate(&pose->rotation, pose->position))};
}

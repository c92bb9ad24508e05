/* A sphere, a capsule or a cylinder, placed in a hull's frame, and what a search can say about the two. */
#pragma once
#include "../collider/features.h"
#include "../geometry/round.h"
#include "../geometry/transform.h"
#include "../hull/support.h"

typedef struct {
    NativeVec3 basis[3]; /* its own axes; the last runs along the segment */
    NativeVec3 center;
    RoundSizes sizes;
} Round;

/* A direction, and how far the two overlap along it. */
typedef struct {
    NativeVec3 normal; /* out of the hull */
    double depth;
    FeatureKind kind; /* the part of the hull that is farthest along it */
    int index;
    bool has_witness;
    NativeVec3 witness; /* the point of that part which faces the round shape's deepest one */
} RoundAxis;

/* A direction of the hull's frame, in the round shape's. */
static inline Vec3 into_round(const Round *round, NativeVec3 direction)
{
    return v_plain(unrotated(round->basis, direction));
}

/* Sets the depth, from a point of the hull that is the farthest along the normal. */
static inline void measure_round_axis(const Round *round, NativeVec3 farthest, RoundAxis *axis)
{
    axis->depth = extent_of_round(round->sizes, into_round(round, axis->normal)) -
                  v_dot(axis->normal, v_sub(round->center, farthest));
}

/* Sets all the rest of an axis from its normal. */
static inline void measure_round_normal(const Hull *hull, const Round *round, NativeVec3 normal, RoundAxis *axis)
{
    axis->normal = normal;
    axis->kind = VERTEX;
    axis->index = scan_support(hull, normal);
    axis->has_witness = false;
    measure_round_axis(round, vertex_of(hull, axis->index), axis);
}

static inline NativeVec3 nearest_on_axis(const Round *round, NativeVec3 point)
{
    double along = v_dot(v_sub(point, round->center), round->basis[2]);
    return v_add_scaled(round->center, round->basis[2],
                        clamp(along, -round->sizes.half_length, round->sizes.half_length));
}

/* Where along a line of the hull it comes closest to the segment: 0 at its start, and 1 a whole `direction` on. */
ALWAYS_INLINE double fraction_nearest_to_axis(const Round *round, NativeVec3 start, NativeVec3 direction)
{
    NativeVec3 offset = v_sub(round->center, start);
    NativeVec3 across = v_cross(direction, round->basis[2]);
    double squared = v_dot(across, across);
    double whole = v_dot(direction, direction);
    double fraction =
        squared > PARALLEL_SQUARED * whole ? v_dot(v_cross(offset, round->basis[2]), across) / squared : 0.5;
    NativeVec3 on_axis = nearest_on_axis(round, v_add_scaled(start, direction, clamp(fraction, 0, 1)));
    return v_dot(v_sub(on_axis, start), direction) / whole;
}

/* How far a point is outside the shape; 0 inside. */
static inline double distance_to_round(const Round *round, NativeVec3 point)
{
    Vec3 p = into_round(round, v_sub(point, round->center));
    double beyond_cap = max(fabs(p.z) - round->sizes.half_length, 0);
    double beyond_side = max(sqrt(p.x * p.x + p.y * p.y) - round->sizes.disc_radius, 0);
    return max(sqrt(beyond_cap * beyond_cap + beyond_side * beyond_side) - round->sizes.ball_radius, 0);
}

/* From the geoms' poses to the kernel's frames, and from its contacts back to the world. */
#pragma once
#include "../geometry/manifold.h"
#include "query.inl"

ALWAYS_INLINE void load_rows(const Shape *shape, NativeVec3 rows[3])
{
    for (ptrdiff_t i = 0; i < 3; i++) rows[i] = v_load_foreign(shape->rotation + 4 * i);
}

ALWAYS_INLINE void load_columns(const Shape *shape, NativeVec3 columns[3])
{
    NativeVec3 rows[3];
    load_rows(shape, rows);
    v_transpose(rows, columns);
}

/* Into the world, from the geom's axes around a centre. */
ALWAYS_INLINE Transform world_transform(const Shape *shape, const Vec3 *center)
{
    Transform pose;
    load_columns(shape, pose.basis);
    pose.position = v_add(rotated(pose.basis, center), v_load_foreign(shape->position));
    return pose;
}

/* Places B in A's frame, with each frame moved to its shape's centre. */
ALWAYS_INLINE void relate_hulls(const Shape *a, const Shape *b, Query *query)
{
    Transform *b_in_a = &query->into[0];
    NativeVec3 rows[3];
    load_rows(a, rows);
    for (int i = 0; i < 3; i++)
        b_in_a->basis[i] = v_combine_parts(rows, b->rotation[i], b->rotation[4 + i], b->rotation[8 + i]);
    NativeVec3 origin = v_combine(rows, v_sub(v_load_foreign(b->position), v_load_foreign(a->position)));
    b_in_a->position =
        v_add(origin, v_sub(rotated(b_in_a->basis, &query->bounds[1]->center), v_load(&query->bounds[0]->center.x)));
}

ALWAYS_INLINE NativeVec3 into_geom(const Shape *shape, NativeVec3 direction)
{
    NativeVec3 rows[3];
    load_rows(shape, rows);
    return v_combine(rows, direction);
}

/* Where the second geom stands, in the frame of the first one's hull. `rows` are the first geom's. */
ALWAYS_INLINE NativeVec3 origin_in_hull(const Shape shapes[2], const NativeVec3 rows[3], const Hull *hull)
{
    NativeVec3 between = v_sub(v_load_foreign(shapes[1].position), v_load_foreign(shapes[0].position));
    return v_sub(v_combine(rows, between), v_load(&hull->bounds.center.x));
}

static inline bool is_unit(NativeVec3 v) { return islessequal(fabs(v_dot(v, v) - 1), 2 * ROTATION_ERROR); }

/* As is_orthonormal, for a matrix that is in registers. */
static inline bool is_rotation(const NativeVec3 basis[3], const NativeVec3 transpose[3])
{
    const Vec3 skew = SKEW_VECTOR;
    NativeVec3 error = v_sub(v_combine(transpose, rotated(basis, &skew)), v_of(skew));
    return islessequal(v_dot(error, error), 4 * MAX_SKEW * MAX_SKEW);
}

/* Adds A's transform in B's frame to that of B in A's. Fails if they are not rigid. */
ALWAYS_INLINE bool complete_poses(Query *query)
{
    invert_transform(&query->into[0], &query->into[1]);
    return is_rotation(query->into[0].basis, query->into[1].basis);
}

/* A nearly unit vector, times a sign. One Newton step takes out what a slightly stretched rotation has put in. */
static inline NativeVec3 renormalized(NativeVec3 v, double sign)
{
    return v_scaled(v, sign * (1.5 - 0.5 * v_dot(v, v)));
}

/* The geom's z axis, along which a ray, a capsule or a cylinder runs. */
static inline NativeVec3 axis_of_shape(const Shape *shape)
{
    return v_of((Vec3){shape->rotation[2], shape->rotation[6], shape->rotation[10]});
}

/* A unit vector in a geom's frame, times a sign. Fails if the geom's matrix stretches it. */
ALWAYS_INLINE bool normal_into_world(const Shape *shape, NativeVec3 normal, double sign, NativeVec3 *result)
{
    NativeVec3 basis[3];
    load_columns(shape, basis);
    NativeVec3 world = v_combine(basis, normal);
    *result = renormalized(world, sign);
    return is_unit(world);
}

static inline void set_contact(ContactPoint *contact, NativeVec3 position, NativeVec3 normal, double depth)
{
    v_store(contact->position, position);
    v_store(contact->normal, normal);
    contact->depth = depth;
    contact->features[0] = contact->features[1] = NO_FEATURE;
}

static inline void add_contact(Manifold *contacts, NativeVec3 position, NativeVec3 normal, double depth)
{
    set_contact(&contacts->points[contacts->count++], position, normal, depth);
}

/* For contacts that differ only in position and depth. */
ALWAYS_INLINE void put_deepest_first(Manifold *contacts)
{
    ContactPoint *points = contacts->points;
    int deepest = 0;
    double most = points[0].depth;
    for (int i = 1; i < contacts->count; i++) {
        deepest = points[i].depth > most ? i : deepest;
        most = max(points[i].depth, most);
    }
    NativeVec3 position = v_load(points[deepest].position);
    v_store(points[deepest].position, v_load(points[0].position));
    v_store(points[0].position, position);
    points[deepest].depth = points[0].depth;
    points[0].depth = most;
}

/* A rigid pose as the kernel keeps it: the columns of its rotation, in registers. */
#pragma once
#include "../simd/vector.h"

typedef struct {
    NativeVec3 basis[3], position;
} Transform;

static inline void invert_transform(const Transform *pose, Transform *inverse)
{
    v_transpose(pose->basis, inverse->basis);
    inverse->position = v_neg(v_combine(inverse->basis, pose->position));
}

static inline NativeVec3 unrotated(const NativeVec3 basis[3], NativeVec3 v)
{
    NativeVec3 rows[3];
    v_transpose(basis, rows);
    return v_combine(rows, v);
}

static inline NativeVec3 rotated(const NativeVec3 basis[3], const Vec3 *v)
{
    return v_combine_parts(basis, v->x, v->y, v->z);
}

static inline Pose pose_of_transform(const Transform *transform)
{
    NativeVec3 rows[3];
    v_transpose(transform->basis, rows);
    return (Pose){{{v_plain(rows[0]), v_plain(rows[1]), v_plain(rows[2])}}, v_plain(transform->position)};
}

/* Answers from the last real answer of a pair, while that is certain to stay inside the contract.
 *
 * No point of B has moved farther than `shift + turn` since then, so no depth has changed by more. */
#pragma once
#include "pair/table.h"
#include "sat/support.inl"

typedef struct {
    double rise; /* of B's centre, along the remembered normal */
    double turn; /* the most that rotation has moved a point of B */
    double total;
} Motion;

ALWAYS_INLINE double squared_change(Vec3 row, const float *old)
{
    Vec3 change = sub(row, (Vec3){old[0], old[1], old[2]});
    return dot(change, change);
}

ALWAYS_INLINE Motion motion_since(const PairMemory *memory, const Pose *b_in_a, const Hull *b)
{
    const Vec3 *rows = b_in_a->rotation.row;
    Vec3 shift = sub(b_in_a->position, memory->position);
    /* Two rotations an angle t apart differ by 8 sin^2(t / 2) in the sum of squares. */
    double squares = squared_change(rows[0], memory->rotation) + squared_change(rows[1], memory->rotation + 3) +
                     squared_change(rows[2], memory->rotation + 6);
    double turn = sqrt(0.5 * squares) * b->lever;
    return (Motion){dot(shift, memory->normal), turn, length(shift) + turn};
}

ALWAYS_INLINE void remember_pose(PairMemory *memory, const Pose *b_in_a, double depth)
{
    memory->position = b_in_a->position;
    for (ptrdiff_t i = 0; i < 3; i++) {
        memory->rotation[3 * i] = (float)b_in_a->rotation.row[i].x;
        memory->rotation[3 * i + 1] = (float)b_in_a->rotation.row[i].y;
        memory->rotation[3 * i + 2] = (float)b_in_a->rotation.row[i].z;
    }
    memory->depth = (float)depth;
}

ALWAYS_INLINE void remember_axis(PairMemory *memory, const Pose *b_in_a, const Axis *axis)
{
    remember_pose(memory, b_in_a, axis->depth);
    memory->normal = axis->normal;
    memory->features = axis->features;
    memory->state = axis->depth < 0 ? PAIR_APART : PAIR_TOUCHING;
}

ALWAYS_INLINE void remember_points(PairMemory *memory, const Pose *b_in_a, const Manifold *manifold)
{
    memory->point_count = (uint8_t)(manifold->count + manifold->spare_count);
    for (int i = 0; i < memory->point_count; i++) {
        const ContactPoint *point = &manifold->points[i];
        Vec3 on_b = add_scaled(sub(point->position, b_in_a->position), manifold->normal, -0.5 * point->depth);
        Vec3 local = unrotate(&b_in_a->rotation, on_b);
        memory->points[i] =
            (KeptPoint){(float)local.x, (float)local.y, (float)local.z, (float)(dot(on_b, manifold->normal) + point->depth)};
    }
}

ALWAYS_INLINE bool is_still_apart(const PairMemory *memory, Motion motion)
{
    return memory->depth + motion.turn < motion.rise;
}

/* Measures the gap along the remembered axis anew. A's reach along it cannot have changed. */
ALWAYS_INLINE bool axis_still_separates(PairMemory *memory, const Pose *b_in_a, const Hull *a, const Hull *b)
{
    double depth = scan_height(a, memory->normal) + scan_height(b, neg(unrotate(&b_in_a->rotation, memory->normal))) -
                   dot(memory->normal, b_in_a->position);
    if (depth >= 0) return false;
    remember_pose(memory, b_in_a, depth);
    return true;
}

ALWAYS_INLINE void put_deepest_first(Manifold *manifold)
{
    int deepest = 0;
    for (int i = 1; i < manifold->count; i++)
        deepest = manifold->points[i].depth > manifold->points[deepest].depth ? i : deepest;
    if (deepest == 0) return;
    ContactPoint held = manifold->points[0];
    manifold->points[0] = manifold->points[deepest];
    manifold->points[deepest] = held;
}

/* Moves the kept points with B, whose pose and the manifold's normal are in the world's axes. Fails if
 * none is in contact, or if more are than a manifold holds. */
ALWAYS_INLINE bool refresh_points(const PairMemory *memory, const Pose *b, double rise, Manifold *manifold)
{
    int count = 0;
    for (int i = 0; i < memory->point_count; i++) {
        const KeptPoint *kept = &memory->points[i];
        Vec3 offset = rotate(&b->rotation, (Vec3){kept->x, kept->y, kept->z});
        double depth = kept->level - rise - dot(offset, manifold->normal);
        manifold->points[count] = (ContactPoint){add(add_scaled(offset, manifold->normal, 0.5 * depth), b->position), depth};
        count += depth >= 0;
    }
    manifold->count = count;
    put_deepest_first(manifold);
    return count > 0 && count <= MOST_CONTACTS;
}

/* A hull and a round shape, of which either may be the larger. */
#pragma once
#include "pair.inl"
#include "round_manifold.inl"

/* A manifold's points lie on B's surface and in its frame, and either of the two may be B. */
ALWAYS_INLINE void store_round_contacts(const Query *query, int own, const RoundAxis *axis, const RoundContacts *found,
                                        LocalManifold *manifold)
{
    for (int i = 0; i < found->count; i++) {
        NativeVec3 position = found->positions[i];
        if (own == 0) position = point_into(query, 1, v_add_scaled(position, axis->normal, -found->depths[i]));
        set_point(&manifold->points[i], position, (float)found->depths[i]);
    }
    manifold->count = found->count;
}

ALWAYS_INLINE Round round_in_hull(const Pair *pair, int own)
{
    const Transform *pose = &pair->query.into[own];
    return (Round){{pose->basis[0], pose->basis[1], pose->basis[2]}, pose->position, pair->round};
}

/* A normal out of the hull, as the normal out of A. */
ALWAYS_INLINE NativeVec3 out_of_a(const Query *query, int own, NativeVec3 normal)
{
    return own == 0 ? normal : opposing(query, 1, normal);
}

ALWAYS_INLINE void find_round_axis(const Query *query, int own, const Round *round, ShapeKind kind, RoundAxis *axis)
{
    Counter stage = COUNT_SEARCHES;
    if (kind == SHAPE_CYLINDER) find_cylinder_axis(query->hull[own], round, query->tolerance, query->scratch, axis);
    else stage = find_capsule_axis(query->hull[own], round, kind == SHAPE_SPHERE, query->counters, axis);
    tally(query->counters, stage, 1);
}

/* A real answer about a convex geom and a capsule or a cylinder. */
#pragma once
#include "cached_pair.inl"

NEVER_INLINE Status search_round(Collider *collider, Pair *pair, double motion, int limit, Manifold *contacts)
{
    (void)motion, (void)limit;
    const Query *query = &pair->query;
    Hull copies[2];
    int own = !query->hull[0];
    Status status = begin_search(collider, pair, own, 1, copies);
    if (status != STATUS_OK) return status;
    const Round round = round_in_hull(pair, own);
    RoundAxis axis;
    find_round_axis(query, own, &round, pair->shape[1 - own]->kind, &axis);
    if (axis.depth >= 0) {
        RoundContacts found;
        build_round_manifold(query, own, &round, &axis, &found);
        store_round_contacts(query, own, &axis, &found, &pair->cached->manifold);
    }
    return end_search(pair, out_of_a(query, own, axis.normal), axis.depth, contacts);
}

ALWAYS_INLINE Status collide_hull_capsule(Collider *collider, const Shape shapes[2], QuerySettings settings,
                                          Manifold *contacts)
{
    return collide_solids(collider, shapes, SHAPE_CAPSULE, search_round, NULL, settings, contacts);
}

ALWAYS_INLINE Status collide_hull_cylinder(Collider *collider, const Shape shapes[2], QuerySettings settings,
                                           Manifold *contacts)
{
    return collide_solids(collider, shapes, SHAPE_CYLINDER, search_round, NULL, settings, contacts);
}

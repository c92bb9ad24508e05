/* A real answer about a convex geom and a capsule or a cylinder. */
#pragma once
#include "cached_pair.inl"

ALWAYS_INLINE Status search_round(Collider *collider, Pair *pair, ShapeKind kind, Manifold *contacts)
{
    const Query *query = &pair->query;
    Hull copies[2];
    int own = pair->shape[0]->kind == kind;
    Status status = begin_search(collider, pair, own, 1, copies);
    if (status != STATUS_OK) return status;
    const Round round = round_in_hull(pair, own);
    RoundAxis axis;
    find_round_axis(query, own, &round, kind, &axis);
    if (axis.depth >= 0) {
        RoundContacts found;
        build_round_manifold(query, own, &round, &axis, &found);
        store_round_contacts(query, own, &axis, &found, &pair->cached->manifold);
    }
    return end_search(pair, out_of_a(query, own, axis.normal), axis.depth, contacts);
}

NEVER_INLINE Status search_capsule(Collider *collider, Pair *pair, double motion, int limit, Manifold *contacts)
{
    (void)motion, (void)limit;
    return search_round(collider, pair, SHAPE_CAPSULE, contacts);
}

NEVER_INLINE Status search_cylinder(Collider *collider, Pair *pair, double motion, int limit, Manifold *contacts)
{
    (void)motion, (void)limit;
    return search_round(collider, pair, SHAPE_CYLINDER, contacts);
}

ALWAYS_INLINE Status collide_hull_capsule(Collider *collider, const Shape shapes[2], QuerySettings settings,
                                          Manifold *contacts)
{
    return collide_solids(collider, shapes, SHAPE_CAPSULE, search_capsule, NULL, settings, contacts);
}

ALWAYS_INLINE Status collide_hull_cylinder(Collider *collider, const Shape shapes[2], QuerySettings settings,
                                           Manifold *contacts)
{
    return collide_solids(collider, shapes, SHAPE_CYLINDER, search_cylinder, NULL, settings, contacts);
}

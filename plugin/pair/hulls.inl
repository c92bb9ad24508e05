/* A real answer about a convex geom and another, or a box. */
#pragma once
#include "../contact/manifold.inl"
#include "../query/search.inl"
#include "solids.inl"

NEVER_INLINE Status search_hulls(Collider *collider, Pair *pair, bool warm, int limit, Contacts *contacts)
{
    Query *query = &pair->query;
    PairMemory *memory = pair->memory;
    Hull copies[2];
    Status status = begin_search(collider, pair, copies);
    if (status != STATUS_OK) return status;
    Axis axis;
    find_axis(query, warm ? &memory->features : NULL, &axis);
    if (axis.depth >= 0)
        build_manifold(query, &axis, spare_gap_for(collider, pair, warm, axis.depth), limit, &memory->manifold);
    memory->features = axis.features;
    return end_search(pair, axis.normal[0], axis.depth, contacts);
}

ALWAYS_INLINE Status collide_convex(Collider *collider, const Shape shapes[2], Demand demand, Contacts *contacts)
{
    return collide_solids(collider, shapes, SHAPE_CONVEX, search_hulls, demand, contacts);
}

ALWAYS_INLINE Status collide_box(Collider *collider, const Shape shapes[2], Demand demand, Contacts *contacts)
{
    return collide_solids(collider, shapes, SHAPE_BOX, search_hulls, demand, contacts);
}

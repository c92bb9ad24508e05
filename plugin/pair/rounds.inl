/* A real answer about a convex geom and a capsule or a cylinder. */
#pragma once
#include "contact/round.inl"
#include "pair/solids.inl"

/* A manifold's points lie on B's surface and in its frame, and either of the two may be B. */
ALWAYS_INLINE void store_round_contacts(const Query *query, int own, const RoundAxis *axis, const RoundContacts *found,
                                        Manifold *manifold)
{
    for (int i = 0; i < found->count; i++) {
        NativeVec3 position = found->positions[i];
        if (own == 0) position = point_into(query, 1, v_add_scaled(position, axis->normal, -found->depths[i]));
        set_point(&manifold->points[i], position, (float)found->depths[i]);
    }
    manifold->count = found->count;
}

ALWAYS_INLINE Status search_round(Collider *collider, Pair *pair, ShapeKind kind, bool warm, Contacts *contacts)
{
    const Query *query = &pair->query;
    Hull copies[2];
    Status status = begin_search(collider, pair, copies);
    if (status != STATUS_OK) return status;
    int own = pair->shape[0]->kind == kind;
    const Placement *placement = &query->into[own];
    const Round round = {
        {placement->basis[0], placement->basis[1], placement->basis[2]}, placement->position, pair->round};
    RoundAxis axis;
    Counter stage = COUNT_SEARCHES;
    if (kind == SHAPE_CAPSULE) stage = find_capsule_axis(query->hull[own], &round, false, query->counters, &axis);
    else find_cylinder_axis(query->hull[own], &round, query->tolerance, query->scratch, &axis);
    tally(query->counters, stage, 1);
    if (axis.depth >= 0) {
        RoundContacts found;
        build_round_manifold(query, own, &round, &axis, spare_gap_for(collider, pair, warm, axis.depth), &found);
        store_round_contacts(query, own, &axis, &found, &pair->memory->manifold);
    }
    return end_search(pair, own == 0 ? axis.normal : opposing(query, 1, axis.normal), axis.depth, contacts);
}

NEVER_INLINE Status search_capsule(Collider *collider, Pair *pair, bool warm, int limit, Contacts *contacts)
{
    (void)limit;
    return search_round(collider, pair, SHAPE_CAPSULE, warm, contacts);
}

NEVER_INLINE Status search_cylinder(Collider *collider, Pair *pair, bool warm, int limit, Contacts *contacts)
{
    (void)limit;
    return search_round(collider, pair, SHAPE_CYLINDER, warm, contacts);
}

static Status collide_capsule(Collider *collider, const Shape shapes[2], Demand demand, Contacts *contacts)
{
    return collide_solids(collider, shapes, SHAPE_CAPSULE, search_capsule, demand, contacts);
}

static Status collide_cylinder(Collider *collider, const Shape shapes[2], Demand demand, Contacts *contacts)
{
    return collide_solids(collider, shapes, SHAPE_CYLINDER, search_cylinder, demand, contacts);
}

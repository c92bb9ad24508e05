/* A convex geom or a box against another solid, with a maximum separation.
 *
 *   1. Search as for dCollide. If the two overlap, those contacts come first.
 *   2. If not, go on from the separating axis to the closest points, and bring the two together along it.
 *   3. Build the manifold with the separation that is left. Its points that are apart are the speculative contacts.
 *
 * The contact cache has no part in it. */
#pragma once
#include "closest_points.inl"
#include "round_pair.inl"
#include "sat.inl"

static inline bool has_contact_near(const Manifold *contacts, NativeVec3 position, double spacing)
{
    for (int i = 0; i < contacts->count; i++) {
        NativeVec3 offset = v_sub(v_load(contacts->points[i].position), position);
        if (v_dot(offset, offset) <= spacing * spacing) return true;
    }
    return false;
}

/* Moves B along the normal out of A until a gap has closed, and lets the manifold have points that are apart. */
static void bring_together(Query *query, NativeVec3 normal, double gap, double max_separation)
{
    query->into[0].position = v_add_scaled(query->into[0].position, normal, -gap);
    query->into[1].position = v_add_scaled(query->into[1].position, opposing(query, 0, normal), -gap);
    query->lowest = (float)-min(max_separation - gap, 4 * query->bounds[0]->radius);
}

/* For a manifold that was built after a gap had been closed. Its points are on B, and go onto the caller's first
 * shape. */
static Status add_speculative_contacts(const Pair *pair, const LocalManifold *local, NativeVec3 normal, double gap,
                                       double max_separation, Manifold *contacts)
{
    Manifold together;
    Status status = place_manifold(pair, local, normal, 0, &together);
    double spacing = max(spacing_of(&pair->query), pair->query.tolerance);
    for (const ContactPoint *point = together.points; point < together.points + together.count; point++) {
        double depth = max(min(point->depth, 0) - gap, -max_separation);
        NativeVec3 position = v_add_scaled(v_load(point->position), v_load(point->normal), pair->sign < 0 ? -depth : 0);
        if (depth < 0 && !has_contact_near(contacts, position, spacing))
            add_contact(contacts, position, v_load(point->normal), depth);
    }
    return status;
}

static inline bool has_room(QuerySettings settings, const Manifold *contacts)
{
    return settings.limit > (contacts->count > 0 ? contacts->count : 1) && settings.max_separation > 0;
}

static Status collide_hulls_within(Pair *pair, QuerySettings settings, Manifold *contacts)
{
    Query *query = &pair->query;
    LocalManifold local;
    Axis axis;
    find_axis(query, &axis);
    if (axis.depth >= 0) build_manifold(query, &axis, settings.limit, &local);
    if (axis.depth < 0) find_closest(query, settings.max_separation, &axis);
    else if (place_manifold(pair, &local, axis.normal[0], axis.depth, contacts) != STATUS_OK) return STATUS_BAD_POSE;
    double gap = max(-axis.depth, 0);
    if (gap > settings.max_separation) return STATUS_OK;

    bring_together(query, axis.normal[0], gap, settings.max_separation);
    if (gap > 0) { /* the closest points now are the witness of a touch */
        axis.witness[1] = witness_on_b(&axis);
        axis.inset = max(axis.inset, HULL_SMALLEST);
        axis.depth = 0;
    }
    set_single_point(&axis, &local);
    if (has_room(settings, contacts)) {
        SupportingFace supports[2];
        double steepness = find_supporting_faces(query, &axis, supports);
        if (steepness < 1 - NEARLY_FLAT * NEARLY_FLAT && !is_single_point(query, &axis, steepness, -query->lowest))
            add_patch(query, &axis, supports, MAX_CONTACTS, &local);
    }
    return add_speculative_contacts(pair, &local, axis.normal[0], gap, settings.max_separation, contacts);
}

/* GJK names a vertex, even where a whole face is closest. */
static void name_supporting_face(const Query *query, int own, RoundAxis *axis)
{
    if (axis->kind != VERTEX) return;
    SupportingFace support;
    int edge = steepest_spoke(query->hull[own], axis->index, lanes3_of(axis->normal)).edge;
    set_face_beside(query, own, edge, axis->normal, &support);
    if (support.cosine < 1 - 0.5 * PATCH_ANGLE * PATCH_ANGLE) return;
    axis->kind = FACE;
    axis->index = support.index;
}

static void build_local_round_manifold(const Pair *pair, int own, RoundAxis *axis, LocalManifold *local)
{
    const Round round = round_in_hull(pair, own);
    RoundContacts found;
    build_round_manifold(&pair->query, own, &round, axis, &found);
    store_round_contacts(&pair->query, own, axis, &found, local);
}

/* The pair's shape `own` is the one with a hull. */
static Status collide_round_within(Pair *pair, int own, QuerySettings settings, Manifold *contacts)
{
    Query *query = &pair->query;
    const Round round = round_in_hull(pair, own);
    LocalManifold local;
    RoundAxis axis;
    find_round_axis(query, own, &round, pair->shape[1 - own]->kind, &axis);
    if (axis.depth >= 0) build_local_round_manifold(pair, own, &axis, &local);
    if (axis.depth < 0) find_closest_to_round(query, own, &round, settings.max_separation, &axis);
    NativeVec3 normal = out_of_a(query, own, axis.normal);
    if (axis.depth >= 0 && place_manifold(pair, &local, normal, axis.depth, contacts) != STATUS_OK)
        return STATUS_BAD_POSE;
    double gap = max(-axis.depth, 0);
    if (gap > settings.max_separation || (gap == 0 && !has_room(settings, contacts))) return STATUS_OK;

    bring_together(query, normal, gap, settings.max_separation);
    axis.depth = max(axis.depth, 0);
    if (has_room(settings, contacts)) {
        name_supporting_face(query, own, &axis);
        build_local_round_manifold(pair, own, &axis, &local);
    } else {
        store_round_contacts(query, own, &axis, &(RoundContacts){{axis.witness}, {0}, 1}, &local);
    }
    return add_speculative_contacts(pair, &local, normal, gap, settings.max_separation, contacts);
}

NEVER_INLINE Status collide_within_separation(Collider *collider, const Shape shapes[2], QuerySettings settings,
                                              Manifold *contacts)
{
    Pair pair;
    Query *query = &pair.query;
    Status status = open_uncached_pair(collider, shapes, &pair);
    if (status != STATUS_OK) return status;
    double squared = v_dot(query->into[0].position, query->into[0].position);
    double reach = query->bounds[0]->radius + query->bounds[1]->radius + settings.max_separation;
    if (!islessequal(squared, reach * reach))
        return isfinite(squared) ? count_answer(collider, COUNT_SPHERES_APART) : STATUS_BAD_POSE;

    Hull copies[2];
    bool has_round = is_round(shapes[1].kind);
    int own = !query->hull[0];
    status = complete_poses(query) ? begin_search(collider, &pair, own, 2 - has_round, copies) : STATUS_BAD_POSE;
    if (status != STATUS_OK) return status;
    return has_round ? collide_round_within(&pair, own, settings, contacts)
                     : collide_hulls_within(&pair, settings, contacts);
}

/* The contacts of a convex geom and a solid, out to a gap.
 *
 *   1. Search as dCollide does. If the two overlap, its contacts come first.
 *   2. Otherwise go on from the separating axis to the closest points.
 *   3. Add the points at which the surfaces hover over each other. */
#pragma once
#include "../collider/collider.h"
#include "../geometry/round.h"
#include "../geometry/transform.h"
#include "closest_points.inl"
#include "hull_round.inl"
#include "manifold.inl"
#include "query.inl"
#include "round_axis.inl"
#include "round_manifold.inl"
#include "sat.inl"
#include "cached_pair.inl"
#include "speculative.inl"
#include "supporting_faces.inl"
#include "transform.inl"

typedef struct {
    double max_gap;
    int limit;
} Range;

static inline bool has_contact_near(const Manifold *contacts, NativeVec3 position, double spacing)
{
    for (int i = 0; i < contacts->count; i++) {
        NativeVec3 offset = v_sub(v_load(contacts->points[i].position), position);
        if (v_dot(offset, offset) <= spacing * spacing) return true;
    }
    return false;
}

/* The patch is on the surface of the pair's shape `own` and in its frame, and goes onto the caller's first shape. The
 * direction is out of A, in A's frame. */
ALWAYS_INLINE Status add_gap_contacts(const Pair *pair, int own, const HoverPatch *patch, NativeVec3 direction,
                                      Manifold *contacts)
{
    NativeVec3 normal;
    if (!normal_into_world(pair->shape[0], direction, pair->sign, &normal)) return STATUS_BAD_POSE;
    Transform world = world_transform(pair->shape[own], &pair->query.bounds[own]->center);
    double shift = (pair->sign > 0) == own ? 0 : -1;
    double spacing = max(spacing_of(&pair->query), pair->query.tolerance);
    for (int i = patch->depths[0] >= 0; i < patch->count; i++) {
        NativeVec3 position = v_add(v_combine(world.basis, patch->positions[i]), world.position);
        position = v_add_scaled(position, normal, shift * patch->depths[i]);
        if (!has_contact_near(contacts, position, spacing)) add_contact(contacts, position, normal, patch->depths[i]);
    }
    return STATUS_OK;
}

static inline bool has_room(Range range, const Manifold *contacts)
{
    return range.limit > (contacts->count > 0 ? contacts->count : 1) && range.max_gap > 0;
}

ALWAYS_INLINE void open_hover_patch(NativeVec3 position, double depth, Range range, HoverPatch *patch)
{
    patch->positions[0] = position;
    patch->depths[0] = depth;
    patch->count = 1;
    patch->max_gap = range.max_gap;
}

static Status measure_hulls(const Pair *pair, Range range, Manifold *contacts)
{
    const Query *query = &pair->query;
    LocalManifold *manifold = &pair->cached->manifold;
    Axis axis;
    HoverPatch patch;
    find_axis(query, &axis);
    if (axis.depth >= 0) build_manifold(query, &axis, range.limit, manifold);
    if (axis.depth >= 0) {
        if (place_manifold(pair, manifold, axis.normal[0], axis.depth, contacts) != STATUS_OK) return STATUS_BAD_POSE;
        open_hover_patch(v_load_floats((const float *)manifold->points), axis.depth, range, &patch);
    } else {
        find_closest(query, range.max_gap, &axis);
        if (-axis.depth > range.max_gap) return STATUS_OK;
        open_hover_patch(witness_on_b(&axis), axis.depth, range, &patch);
    }
    if (has_room(range, contacts)) find_hover_points(query, &axis, &patch);
    return add_gap_contacts(pair, 1, &patch, axis.normal[0], contacts);
}

static Status measure_round(const Pair *pair, ShapeKind kind, Range range, Manifold *contacts)
{
    const Query *query = &pair->query;
    int own = pair->shape[0]->kind == kind;
    const Round round = round_in_hull(pair, own);
    RoundAxis axis;
    RoundContacts found;
    HoverPatch patch;
    find_round_axis(query, own, &round, kind, &axis);
    bool may_overlap = axis.depth >= 0;
    if (may_overlap) build_round_manifold(query, own, &round, &axis, &found); /* which may yet find a gap */
    if (may_overlap && axis.depth >= 0) {
        LocalManifold *manifold = &pair->cached->manifold;
        store_round_contacts(query, own, &axis, &found, manifold);
        if (place_manifold(pair, manifold, out_of_a(query, own, axis.normal), axis.depth, contacts) != STATUS_OK)
            return STATUS_BAD_POSE;
        open_hover_patch(found.positions[0], axis.depth, range, &patch);
    } else {
        find_closest_to_round(query, own, &round, range.max_gap, &axis);
        if (-axis.depth > range.max_gap) return STATUS_OK;
        open_hover_patch(axis.witness, axis.depth, range, &patch);
    }
    if (has_room(range, contacts)) find_round_hover_points(query, own, round, axis, &patch);
    return add_gap_contacts(pair, own, &patch, out_of_a(query, own, axis.normal), contacts);
}

/* Finds the hulls and relates them. The record is only lent. */
ALWAYS_INLINE Status open_pair(Collider *collider, const Shape shapes[2], CacheEntry *entry, Pair *pair)
{
    ShapeKind kind = shapes[1].kind;
    entry->key = (PairKey){.geoms = {shapes[0].id, shapes[1].id}};
    entry->epoch = 0;
    entry->cached.state = PAIR_TOUCHING; /* a pair that touches always gets its hulls */
    entry->cached.a_is_second = false;
    Status status = kind == SHAPE_CONVEX
                        ? find_hulls(collider, shapes, SHAPE_CONVEX, second_takes_tie(shapes), entry, pair)
                        : find_hulls(collider, shapes, kind, 0, entry, pair);
    if (status != STATUS_OK || !pair->query.bounds[0]) return status == STATUS_OK ? STATUS_EMPTY : status;
    if (kind == SHAPE_BOX) box_set_features(&collider->box);
    relate_hulls(pair->shape[0], pair->shape[1], &pair->query);
    return STATUS_OK;
}

static Status measure_solids(Collider *collider, const Shape shapes[2], Range range, Manifold *contacts)
{
    ShapeKind kind = shapes[1].kind;
    CacheEntry entry;
    Pair pair;
    Status status = open_pair(collider, shapes, &entry, &pair);
    if (status != STATUS_OK) return status;
    double squared = v_dot(pair.query.into[0].position, pair.query.into[0].position);
    double reach = pair.query.bounds[0]->radius + pair.query.bounds[1]->radius + min(range.max_gap, 4 * HULL_LARGEST);
    if (!islessequal(squared, reach * reach)) return isfinite(squared) ? STATUS_OK : STATUS_BAD_POSE;

    Hull copies[2];
    status = complete_poses(&pair.query)
                 ? begin_search(collider, &pair, !pair.query.hull[0], 2 - is_round(kind), copies)
                 : STATUS_BAD_POSE;
    if (status != STATUS_OK) return status;
    range.limit = range.limit < MAX_CONTACTS ? range.limit : MAX_CONTACTS;
    return is_round(kind) ? measure_round(&pair, kind, range, contacts) : measure_hulls(&pair, range, contacts);
}

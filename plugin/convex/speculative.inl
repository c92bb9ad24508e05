/* The further contacts of two surfaces that hover over each other, nearly parallel.
 *
 * If the shapes are apart, they are brought together until they touch. The patch is then clipped as for any contact,
 * and those of its corners are kept that are out of contact, but not too far. */
#pragma once
#include "../collider/features.h"
#include "../geometry/spanning.h"
#include "../hull/support.h"
#include "manifold.inl"
#include "manifold_clip.inl"
#include "query.inl"
#include "round_axis.inl"
#include "round_manifold.inl"
#include "supporting_faces.inl"

/* It starts with the closest or the deepest point alone. */
typedef struct {
    NativeVec3 positions[MAX_CONTACTS];
    double depths[MAX_CONTACTS];
    int count;
    double max_gap;
} HoverPatch;

static inline double gap_of(const HoverPatch *patch) { return max(-patch->depths[0], 0); }

/* The candidates are as they are with the shapes together. Between parallel faces any point is the closest, and then a
 * corner takes the first place, since it spans more. */
static void pick_hover_points(const Query *query, const Candidates *candidates, NativeVec3 normal, HoverPatch *patch)
{
    double gap = gap_of(patch);
    bool overlaps = patch->depths[0] >= 0;
    Maximum closest = deepest_candidate(candidates);
    if (!overlaps && closest.score >= -DEEP_ENOUGH * query->bounds[1]->size - query->tolerance)
        patch->positions[0] = candidate_at(candidates, index_of_max(closest));
    float lowest = (float)-min(patch->max_gap - gap, 4 * query->bounds[0]->radius);
    int picked[MAX_CONTACTS - 1];
    int count = pick_contacts(&(Choice){normal, candidates, lowest, (float)(patch->depths[0] + gap), false},
                              patch->positions[0], picked);
    for (int i = 0; i < count; i++) {
        double depth = candidates->depths[picked[i]];
        if (overlaps && depth >= 0) continue; /* the overlap has its contacts already */
        patch->positions[patch->count] = candidate_at(candidates, picked[i]);
        patch->depths[patch->count++] = max(min(depth, 0) - gap, -patch->max_gap);
    }
}

NEVER_INLINE void clip_hover_patch(const Query *apart, const Axis *axis, SupportingFace supports[2], HoverPatch *patch)
{
    Query query = *apart;
    for (int i = 0; i < 2; i++) {
        query.into[i].position = v_add_scaled(query.into[i].position, axis->normal[i], -gap_of(patch));
        add_outline(&query, i, &supports[i]);
    }
    int own = reference_hull(supports);
    if (own < 0) return;
    Candidates candidates = {.spacing = (float)spacing_of(&query)};
    clip_patches(&query, axis, &supports[own], &supports[1 - own], &candidates);
    if (own == 0) patch->positions[0] = v_combine(query.into[0].basis, patch->positions[0]);
    pick_hover_points(&query, &candidates, axis->normal[own], patch);
    for (int i = 0; own == 0 && i < patch->count; i++)
        patch->positions[i] = v_combine(query.into[1].basis, patch->positions[i]);
}

/* For two hulls. The points are on B's surface and in its frame. */
ALWAYS_INLINE void find_hover_points(const Query *query, const Axis *axis, HoverPatch *patch)
{
    SupportingFace supports[2];
    double steepness = find_supporting_faces(query, axis, supports);
    if (steepness < 1 - NEARLY_FLAT * NEARLY_FLAT && !is_single_point(query, axis, steepness, patch->max_gap))
        clip_hover_patch(query, axis, supports, patch);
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

/* For the query's hull `own` and a round shape. The points are on that hull and in its frame. */
static void find_round_hover_points(const Query *query, int own, Round round, RoundAxis axis, HoverPatch *patch)
{
    round.center = v_add_scaled(round.center, axis.normal, -gap_of(patch));
    axis.depth = max(axis.depth, 0);
    name_supporting_face(query, own, &axis);
    RoundPatch clipped;
    open_round_patch(query, own, &round, &axis, &clipped);
    if (clipped.count == 0) return;
    Candidates candidates = candidates_in(&clipped);
    patch->positions[0] = v_sub(patch->positions[0], clipped.origin);
    pick_hover_points(query, &candidates, axis.normal, patch);
    for (int i = 0; i < patch->count; i++) patch->positions[i] = v_add(patch->positions[i], clipped.origin);
}

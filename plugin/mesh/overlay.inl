/* The quick search, for a surface whose triangles all face within 60 degrees of one direction, `up`.
 *
 * Seen along up, the surface and the body's underside are two maps. The lift at a point is how far the body must rise
 * there to be clear. It can peak only at a vertex of the maps' overlay: where a vertex of the body lies under a face,
 * an edge under an edge, or a face under a corner. Those are found for eight triangles at a time. Each has the normal
 * of its two features, which counts only if the surface rises along it in no direction. So a flat or concave edge
 * gives nothing, and costs next to nothing. A depth is at least half its lift, which meets the contract's bounds.
 *
 *   1. Cull the near triangles, and bring the rest into the body's frame (overlay_triangles.inl).
 *   2. Choose up. If the triangles lie in one plane, that plane may answer. If they are too steep, but all lie in or
 *      under one plane, as at the edge of a table, go on with only that top.
 *   3. Lay the body over the triangles (overlay_hull.inl, overlay_round.inl).
 *   4. Give contacts to the features that the surface has a normal for (overlay_features.inl).
 *   5. Make sure that the body is really under the surface there, and not beside a border or under another layer
 *      (overlay_hollow.inl).
 *
 * Wherever it cannot vouch for its answer, it fails, and per_triangle.c takes over. */
#pragma once
#include "overlay_features.inl"
#include "overlay_hollow.inl"
#include "overlay_hull.inl"
#include "overlay_round.inl"
#include "overlay_triangles.inl"
#include "plane.inl"

/* The plane answers if it lies over all of its contacts. */
ALWAYS_INLINE bool answer_by_plane(Overlay *overlay, double offset, int limit, MeshContacts *found)
{
    find_plane_contacts(overlay->pair, &overlay->up, offset, limit, found);
    return is_covered(overlay, true, found);
}

NEVER_INLINE bool answer_by_overlay(Overlay *overlay, bool is_floor, int limit, MeshContacts *found)
{
    Arena *arena = overlay->pair->mesh.arena;
    overlay->chain_mask = (uint32_t)mask_for_indexes(overlay->count | 31);
    overlay->chains = arena_take(arena, (int)overlay->chain_mask + 1, sizeof *overlay->chains);
    if (!overlay->chains) return false;
    memset(overlay->chains, 0, (overlay->chain_mask + (size_t)1) * sizeof *overlay->chains);
    overlay->features = NULL;
    overlay->feature_count = overlay->feature_capacity = 0;
    overlay->points = (PointList){.arena = arena};
    overlay->greatest_lift = 0;
    (overlay->pair->hull ? lay_hull_over : lay_round_body_over)(overlay);
    if (!settle_points(overlay, is_floor)) return false;
    clear_wide_registers();
    found->count = ods_choose_contacts(&overlay->pair->bounds, &overlay->points, limit, found->at);
    return true;
}

/* A push by the body's depth in the whole plane frees all the rest too. So those may be left out if the contacts are at
 * least half that deep. */
NEVER_INLINE bool answer_by_top(Overlay *overlay, const MeshQuery *query, MeshContacts *found)
{
    const MeshPair *pair = overlay->pair;
    const Top top = shallowest_plane(overlay);
    int limit = query->settings.limit;
    return top.depth < BORDER_STEP * pair->bounds.size && keep_only_top(overlay, &top) &&
           fill_blocks(overlay, query->near.at) && raise_walls(overlay, &top.normal) &&
           (answer_by_plane(overlay, top.offset, limit, found) || answer_by_overlay(overlay, false, limit, found)) &&
           is_pinned(overlay, found) && top.depth <= 2 * found->at[0].depth + pair->mesh.weld;
}

/* A floor that is gentle enough is taken as solid. Any other surface is taken as hollow, which does not do for a body
 * that is buried in it. */
ALWAYS_INLINE bool search_overlay(const MeshQuery *query, const MeshPair *pair, MeshContacts *found)
{
    const Triangles *near = &query->near;
    bool is_floor = near->is_floor;
    if (!is_floor && ods_is_buried(query)) return false;
    Overlay overlay;
    overlay.pair = pair;
    overlay.slots = arena_take(query->arena, near->count, sizeof *overlay.slots);
    float *gaps = arena_take(query->arena, blocks_for(near->count) * LANES, sizeof *gaps);
    if (query->arena->failed) return false;
    measure_gaps(pair, near, is_floor, gaps);
    found->tested = overlay.count = list_slots_within(gaps, near->count, pair->noise, overlay.slots);
    if (overlay.count == 0) return true;
    overlay.blocks = arena_take(query->arena, blocks_for(overlay.count), sizeof *overlay.blocks);
    if (!overlay.blocks || !fill_blocks(&overlay, near->at)) return false;
    if (overlay.count == 0) return true;

    if (is_floor && raise_walls(&overlay, &pair->frame.rotation.row[1]))
        return answer_by_overlay(&overlay, true, query->settings.limit, found) && !may_fall_through(query, pair, found);
    clear_wide_registers();
    if (is_floor && ods_is_buried(query)) return false;
    NormalRange normals = measure_normals(&overlay);
    const Vec3 up = unit(normals.middle);
    if (!raise_walls(&overlay, &up)) return answer_by_top(&overlay, query, found);
    if (normals.is_flat && answer_by_plane(&overlay, normals.offset, query->settings.limit, found)) return true;
    return answer_by_overlay(&overlay, false, query->settings.limit, found) &&
           (is_covered(&overlay, false, found) || (normals.is_flat && is_pinned(&overlay, found)));
}

static bool enter_overlay(const MeshQuery *query, const MeshPair *pair, MeshContacts *found)
{
    bool is_answered = search_overlay(query, pair, found);
    clear_wide_registers();
    return is_answered;
}

/* For the contacts with a plane: whether some triangles of that plane cover them all. If so, the contacts name them. */
static bool confirm_plane(const MeshPair *pair, const Triangles *near, MeshContacts *found)
{
    Overlay overlay = {.pair = pair, .count = near->count};
    overlay.slots = arena_take(pair->mesh.arena, near->count, sizeof *overlay.slots);
    overlay.blocks = arena_take(pair->mesh.arena, blocks_for(near->count), sizeof *overlay.blocks);
    if (pair->mesh.arena->failed) return false;
    for (int i = 0; i < near->count; i++) overlay.slots[i] = i;
    const Vec3 up = normal_at(found->at);
    bool is_confirmed = fill_blocks(&overlay, near->at) && overlay.count > 0 && raise_walls(&overlay, &up) &&
                        is_covered(&overlay, true, found);
    clear_wide_registers();
    return is_confirmed;
}

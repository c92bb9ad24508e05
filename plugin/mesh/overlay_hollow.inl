/* Whether the overlay's contacts hold on a hollow surface, which may have borders and further layers. */
#pragma once
#include "overlay_map.inl"

/* What lies over a point of the body. */
typedef struct {
    int triangle;  /* that the point is farthest within */
    float inset;   /* by so much */
    bool is_sound; /* there is one layer, and the line to the body's centre comes up through the surface */
} Cover;

NEVER_INLINE Cover cover_of(const Overlay *overlay, const Vec3 *point, double lift)
{
    Lanes3 points = lanes3_of_vec(*point);
    const Lanes zero = lanes_splat(0);
    Lanes tolerance = lanes_of(16 * overlay->pair->noise);
    Argmax within = argmax_start();
    unsigned crossed = 0;
    unsigned layers = 0;
    for (const OverlayBlock *block = overlay->blocks; block < overlay->blocks + blocks_for(overlay->count); block++) {
        Lanes depth = lanes_neg(height_over(&block->face, points));
        Lanes center_height = lanes_neg(lanes_load(block->face.offset));
        Lanes inset = lanes_splat(-LANES_LOWEST);
        Lanes fraction =
            lanes_div(lanes_max(depth, zero),
                      lanes_add(lanes_add(lanes_abs(depth), lanes_abs(center_height)), lanes_splat(LANES_TINY)));
        Lanes clearance = lanes_min(depth, center_height);
        for (int k = 0; k < 3; k++) {
            Lanes own = height_over(&block->walls[k], points);
            inset = lanes_min(own, inset);
            clearance = lanes_min(
                lanes_sub(own, lanes_mul(fraction, lanes_add(own, lanes_load(block->walls[k].offset)))), clearance);
        }
        Lanes step = lanes_abs(lanes_sub(lanes_mul(depth, lanes_load(block->lift_rates)), lanes_of(lift)));
        crossed |= positive_bits(lanes_add(clearance, tolerance));
        layers |=
            positive_bits(lanes_min(lanes_add(inset, tolerance), lanes_sub(step, lanes_of(overlay->pair->mesh.weld)))) &
            lanes_in_use(overlay, block);
        argmax_offer(&within, inset);
    }
    Maximum best = argmax_result(&within);
    return (Cover){clamped_index(index_of_max(best), overlay->count), best.score, crossed && !layers};
}

/* A slender part that has pierced a face near its edge may have a far shorter way out, past triangles that it does not
 * touch. */
ALWAYS_INLINE bool is_covered(const Overlay *overlay, bool names_triangles, MeshContacts *found)
{
    const MeshPair *pair = overlay->pair;
    for (LocalContact *contact = found->at; contact < found->at + found->count; contact++) {
        double lift = contact->depth / dot(normal_at(contact), overlay->up);
        const Vec3 point = add_scaled(position_of(contact), overlay->up, contact->depth - lift);
        Cover cover = cover_of(overlay, &point, lift);
        if (!cover.is_sound || (names_triangles && cover.inset < -16 * pair->noise)) return false;
        if (names_triangles) contact->triangle = overlay->slots[cover.triangle];
        if (contact->depth > max(2 * cover.inset, pair->mesh.weld) &&
            is_slender_along(pair, normal_at(contact), contact->depth))
            return false;
    }
    return !has_pierced(pair, found);
}

/* Negative outside. */
ALWAYS_INLINE double depth_in_body(const MeshPair *pair, Vec3 point)
{
    return pair->hull ? -scan_planes(pair->hull, v_of(point)) : depth_in_round_shape(pair->round, point);
}

/* For shallow contacts with one plane: whether the body truly touches it, and no move of half their depth frees it.
 * That is shown by a contact that lies so far within a triangle, or else by their middle if that lies so far in the
 * body. */
NEVER_INLINE bool is_pinned(const Overlay *overlay, const MeshContacts *found)
{
    const MeshPair *pair = overlay->pair;
    if (found->count == 0 || found->at[0].depth >= BORDER_STEP * pair->bounds.size || has_pierced(pair, found))
        return false;
    double least = max(0.5 * found->at[0].depth - 0.25 * pair->mesh.weld, 0);
    Vec3 middle = {0, 0, 0};
    for (const LocalContact *contact = found->at; contact < found->at + found->count; contact++) {
        const Vec3 point = position_of(contact);
        Cover cover = cover_of(overlay, &point, contact->depth);
        if (cover.is_sound && min(cover.inset, contact->depth) >= least) return true;
        middle = add_scaled(middle, add_scaled(point, overlay->up, contact->depth), 1.0 / found->count);
    }
    return depth_in_body(pair, middle) >= least && cover_of(overlay, &middle, 0).inset >= -16 * pair->noise;
}

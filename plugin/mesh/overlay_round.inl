/* Lays a capsule or a cylinder over the surface's triangles. The body lies along z. A wall cuts a ball in a circle and
 * a rim in two points, so everything has a closed form. */
#pragma once
#include "overlay_map.inl"

ALWAYS_INLINE Lanes root_or_zero(Lanes a) { return lanes_sqrt(lanes_max(a, lanes_splat(0))); }

/* ---- under faces ---- */

ALWAYS_INLINE void offer_round_points(Overlay *overlay, const OverlayBlock *block, Lanes3 points)
{
    Lanes heights = height_over(&block->face, points);
    Lanes outside = lanes_max(heights, lanes_neg(least_inset_of(block, points)));
    offer_face_points(overlay, block, 255 ^ positive_bits(outside), points, heights);
}

/* Each face meets each end at that end's lowest point. A cap that looks down also gets four points of its rim, or else
 * it would stand on one. */
ALWAYS_INLINE void overlay_round_faces(Overlay *overlay, const OverlayBlock *block, RoundSizes sizes)
{
    Lanes3 normal = lanes3_load(&block->face.normal);
    Lanes3 lowest = lanes3_scaled(normal, lanes_of(-sizes.ball_radius));
    if (sizes.disc_radius > 0) {
        Lanes across = lanes_sqrt(lanes_dot2(normal.x, normal.x, normal.y, normal.y));
        Lanes is_tilted = lanes_above(across, lanes_of(LEVEL_RIM));
        Lanes scale = lanes_div(lanes_of(-sizes.disc_radius), lanes_max(across, lanes_of(LEVEL_RIM)));
        lowest.x = lanes_select(is_tilted, lanes_mul(normal.x, scale), lanes_of(sizes.disc_radius));
        lowest.y = lanes_and(is_tilted, lanes_mul(normal.y, scale));
    }
    for (int end = -1; end <= 1; end += 2)
        offer_round_points(overlay, block,
                           (Lanes3){lowest.x, lowest.y, lanes_add(lowest.z, lanes_of(end * sizes.half_length))});
    if (sizes.disc_radius == 0 || fabs(overlay->up.z) < MIN_UPWARD) return;
    Vec3 point = lowest_of_core(sizes, overlay->up);
    for (int i = 0; i < 4; i++, point = (Vec3){-point.y, point.x, point.z})
        offer_round_points(overlay, block, lanes3_of_vec(point));
}

/* ---- under edges ---- */

/* The side meets an edge along the one line that is square to both. */
ALWAYS_INLINE void offer_side_crossings(Overlay *overlay, const OverlayBlock *block, int edge, Lanes3 along,
                                        RoundSizes sizes)
{
    const PlaneBlock *wall = &block->walls[edge];
    const Lanes zero = lanes_splat(0);
    Lanes3 normal = lanes3_unit((Lanes3){along.y, lanes_neg(along.x), zero});
    Lanes sign = lanes_and(lanes3_dot(normal, overlay->ups), lanes_splat(-0.0f));
    Lanes3 points = lanes3_scaled(normal, lanes_xor(lanes_of(-sizes.disc_radius - sizes.ball_radius), sign));
    Lanes rate = lanes_load(wall->normal.z);
    Lanes way = lanes_neg(height_over(wall, points));
    Lanes is_on_side = lanes_above(lanes_mul(lanes_abs(rate), lanes_of(sizes.half_length)), lanes_abs(way));
    points.z = lanes_div(lanes_and(is_on_side, way), lanes_select(is_on_side, rate, lanes_splat(1)));
    offer_wall_points(overlay, block, edge, lanes_bits(is_on_side), points, (Lanes3){zero, zero, lanes_splat(1)});
}

/* A point that is well inside the side is left to that. */
ALWAYS_INLINE void offer_ball_crossings(Overlay *overlay, const OverlayBlock *block, int edge, Lanes3 along,
                                        RoundSizes sizes)
{
    Lanes3 wall = lanes3_load(&block->walls[edge].normal);
    Lanes3 down = lanes3_cross(along, wall);
    down =
        lanes3_scaled(down, lanes_xor(lanes_splat(-1), lanes_and(lanes3_dot(down, overlay->ups), lanes_splat(-0.0f))));
    for (int end = -1; end <= 1; end += 2) {
        Lanes center = lanes_of(end * sizes.half_length);
        Lanes aside = lanes_sub(lanes_load(block->walls[edge].offset), lanes_mul(wall.z, center));
        Lanes squared = lanes_sub(lanes_of(sizes.ball_radius * sizes.ball_radius), lanes_mul(aside, aside));
        Lanes3 offset = lanes3_blend(aside, wall, root_or_zero(squared), down);
        Lanes beyond = lanes_add(lanes_mul(offset.z, lanes_of(end)), lanes_of(PATCH_SLOPE * sizes.ball_radius));
        offer_wall_points(overlay, block, edge, positive_bits(lanes_min(squared, beyond)),
                          (Lanes3){offset.x, offset.y, lanes_add(offset.z, center)}, lanes3_cross(offset, along));
    }
}

ALWAYS_INLINE void offer_rim_crossings(Overlay *overlay, const OverlayBlock *block, int edge, RoundSizes sizes)
{
    Lanes3 wall = lanes3_load(&block->walls[edge].normal);
    Lanes across = lanes_sqrt(lanes_dot2(wall.x, wall.x, wall.y, wall.y));
    Lanes scale = lanes_div(lanes_splat(1), lanes_max(across, lanes_splat(MIN_SLOPE)));
    Lanes3 outward = lanes3_scaled((Lanes3){wall.x, wall.y, lanes_splat(0)}, scale);
    Lanes radius = lanes_of(sizes.disc_radius);
    for (int end = -1; end <= 1; end += 2) {
        Lanes center = lanes_of(end * sizes.half_length);
        Lanes aside = lanes_mul(lanes_sub(lanes_load(block->walls[edge].offset), lanes_mul(wall.z, center)), scale);
        unsigned bits = positive_bits(lanes_sub(radius, lanes_abs(aside))) &
                        lanes_bits(lanes_above(across, lanes_splat(MIN_SLOPE)));
        aside = lanes_max(lanes_min(aside, radius), lanes_neg(radius));
        Lanes half_chord = root_or_zero(lanes_mul(lanes_sub(radius, aside), lanes_add(radius, aside)));
        for (int side = 0; side < 2 && bits; side++, half_chord = lanes_neg(half_chord)) {
            Lanes3 points = {lanes_dot2(aside, outward.x, lanes_neg(half_chord), outward.y),
                             lanes_dot2(aside, outward.y, half_chord, outward.x), center};
            offer_wall_points(overlay, block, edge, bits, points,
                              (Lanes3){lanes_neg(points.y), points.x, lanes_splat(0)});
        }
    }
}

/* ---- under corners. A line runs straight down from each, and leaves the body through its underside. ---- */

/* As distances down from the corners. The bits say which lines come within the radius of the body's axis at all. */
ALWAYS_INLINE unsigned clip_to_tube(Vec3 up, double radius, Lanes3 corners, Lanes *entry, Lanes *exit)
{
    double squared = up.x * up.x + up.y * up.y;
    if (squared < MIN_SLOPE * MIN_SLOPE) {
        *entry = lanes_of(-4 * HULL_LARGEST);
        *exit = lanes_of(4 * HULL_LARGEST);
        return positive_bits(
            lanes_sub(lanes_of(radius * radius), lanes_dot2(corners.x, corners.x, corners.y, corners.y)));
    }
    double slowness = 1 / sqrt(squared);
    Lanes x = lanes_of(up.x * slowness);
    Lanes y = lanes_of(up.y * slowness);
    Lanes aside = lanes_dot2(corners.x, y, corners.y, lanes_neg(x));
    Lanes ahead = lanes_dot2(corners.x, x, corners.y, y);
    Lanes room = lanes_sub(lanes_of(radius * radius), lanes_mul(aside, aside));
    *entry = lanes_mul(lanes_sub(ahead, root_or_zero(room)), lanes_of(slowness));
    *exit = lanes_mul(lanes_add(ahead, root_or_zero(room)), lanes_of(slowness));
    return positive_bits(room);
}

ALWAYS_INLINE void offer_corners_over_cylinder(Overlay *overlay, const OverlayBlock *block, int corner,
                                               RoundSizes sizes)
{
    Lanes3 corners = lanes3_load(&block->corners[corner]);
    Lanes entry;
    Lanes exit;
    unsigned bits = clip_to_tube(overlay->up, sizes.disc_radius, corners, &entry, &exit) & lanes_in_use(overlay, block);
    double sign = copysign(1, overlay->up.z);
    Lanes slowness = lanes_of(1 / max(fabs(overlay->up.z), MIN_SLOPE));
    Lanes height = lanes_mul(corners.z, lanes_of(sign));
    Lanes cap = lanes_mul(lanes_add(height, lanes_of(sizes.half_length)), slowness);
    entry = lanes_max(lanes_mul(lanes_sub(height, lanes_of(sizes.half_length)), slowness), entry);
    Lanes lifts = lanes_min(exit, cap);
    bits &= lanes_bits(lanes_at_least(lifts, lanes_max(entry, lanes_splat(0))));
    if (!bits) return;
    Lanes is_side = lanes_above(cap, exit);
    Lanes3 inward =
        lanes3_sub(lanes3_scaled(overlay->ups, lanes_min(lanes_abs(lifts), lanes_of(HULL_LARGEST))), corners);
    Lanes3 normals = {lanes_and(is_side, inward.x), lanes_and(is_side, inward.y),
                      lanes_select(is_side, lanes_splat(0), lanes_of(sign))};
    offer_corners(overlay, block, corner, bits, lifts, lanes3_unit(normals));
}

/* The line leaves a capsule as it leaves the ball around the point of the core that is nearest to where it leaves the
 * endless tube. */
ALWAYS_INLINE void offer_corners_over_capsule(Overlay *overlay, const OverlayBlock *block, int corner, RoundSizes sizes)
{
    Lanes3 offset = lanes3_load(&block->corners[corner]);
    Lanes entry;
    Lanes exit;
    unsigned bits = clip_to_tube(overlay->up, sizes.ball_radius, offset, &entry, &exit) & lanes_in_use(overlay, block);
    Lanes core = lanes_sub(offset.z, lanes_mul(exit, overlay->ups.z));
    offset.z =
        lanes_sub(offset.z, lanes_max(lanes_min(core, lanes_of(sizes.half_length)), lanes_of(-sizes.half_length)));
    Lanes3 aside = lanes3_cross(offset, overlay->ups);
    Lanes room = lanes_sub(lanes_of(sizes.ball_radius * sizes.ball_radius), lanes3_dot(aside, aside));
    Lanes lifts = lanes_add(lanes3_dot(offset, overlay->ups), root_or_zero(room));
    bits &= positive_bits(lanes_min(room, lifts));
    if (bits)
        offer_corners(overlay, block, corner, bits, lifts,
                      lanes3_unit(lanes3_sub(lanes3_scaled(overlay->ups, lifts), offset)));
}

NEVER_INLINE void lay_round_body_over(Overlay *overlay)
{
    const RoundSizes sizes = overlay->pair->round;
    for (const OverlayBlock *block = overlay->blocks; block < overlay->blocks + blocks_for(overlay->count); block++) {
        overlay_round_faces(overlay, block, sizes);
        for (int k = 0; k < 3; k++) {
            Lanes3 along = direction_of_edge(block, k, next_corner(k));
            offer_side_crossings(overlay, block, k, along, sizes);
            if (sizes.disc_radius > 0) {
                offer_rim_crossings(overlay, block, k, sizes);
                offer_corners_over_cylinder(overlay, block, k, sizes);
            } else {
                offer_ball_crossings(overlay, block, k, along, sizes);
                offer_corners_over_capsule(overlay, block, k, sizes);
            }
        }
    }
}

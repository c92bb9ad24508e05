/* The overlay's contacts at the edges and corners of the surface. */
#pragma once
#include "overlay_map.inl"

/* With the normal of one of the feature's two triangles: the nearer to its own, or the farther. */
ALWAYS_INLINE void add_with_face_normal(Overlay *overlay, const Feature *feature, int which)
{
    int triangle = feature->triangles[which];
    add_lifted_point(overlay, vec_of_floats(feature->point), feature->lift, face_normal_of(overlay, triangle),
                     triangle);
}

static inline bool is_open_at(const Feature *feature)
{
    return squared_length(vec_of_floats(feature->opening)) > MIN_OVERLAY_OPENING * MIN_OVERLAY_OPENING;
}

/* A feature that lies all but flat on one face is on the outline of a patch: where a box overhangs a table, or where it
 * passes from the floor into a wall. */
static inline bool outlines_patch(const Feature *feature)
{
    return feature->cosines[0] > 1 - 0.5 * PATCH_SLOPE * PATCH_SLOPE &&
           feature->cosines[1] < (feature->bend < 0 ? 1 - 2 * PATCH_SLOPE * PATCH_SLOPE : STEEP_WALL);
}

/* At an open edge the normal is the face's, unless the lift grows inward from there. */
ALWAYS_INLINE void add_feature_point(Overlay *overlay, const Feature *feature)
{
    Vec3 normal = vec_of_floats(feature->normal);
    bool is_open = is_open_at(feature);
    if (!is_open && feature->rise <= 0 && feature->bend < -MIN_BEND &&
        dot(normal, overlay->up) >= MIN_UPWARD - MAX_RISE)
        add_lifted_point(overlay, vec_of_floats(feature->point), feature->lift, normal, feature->triangles[0]);
    else if (is_open ? feature->rise <= PATCH_SLOPE : outlines_patch(feature))
        add_with_face_normal(overlay, feature, 0);
}

static inline bool has_normal(const PointList *points, Vec3 normal)
{
    for (int i = 0; i < points->count; i++)
        if (is_same_normal(normal_at(&points->at[i]), normal)) return true;
    return false;
}

/* A vertex that has sunk into a groove lies under one side only. The other must bear too, or the vertex would rattle
 * between the two. A body with many contacts has no such play. */
ALWAYS_INLINE void add_sides_of_groove(Overlay *overlay, const Feature *feature)
{
    const Vec3 normals[2] = {face_normal_of(overlay, feature->triangles[0]),
                             face_normal_of(overlay, feature->triangles[1])};
    if (overlay->points.count > 2 * LANES || dot(normals[0], normals[1]) > SHALLOW_GROOVE) return;
    for (int which = 0; which < 2; which++)
        if (!has_normal(&overlay->points, normals[which])) add_with_face_normal(overlay, feature, which);
}

/* Returns whether some feature is open. Rounding, or a bend too slight to count, can leave the greatest lift without a
 * contact. It then gets its face's. */
NEVER_INLINE bool add_feature_points(Overlay *overlay)
{
    const Feature *end = overlay->features + overlay->feature_count;
    const Feature *highest = overlay->features;
    double size = overlay->pair->bounds.size;
    bool is_open = false;
    for (const Feature *feature = overlay->features; feature < end; feature++) {
        add_feature_point(overlay, feature);
        is_open |= is_open_at(feature) & (feature->lift > DEEP_ENOUGH * size);
        highest = feature->lift > highest->lift ? feature : highest;
    }
    if (overlay->points.count == 0 || highest->lift > overlay->greatest_lift + DEEP_ENOUGH * size)
        add_with_face_normal(overlay, highest, 0);
    for (const Feature *feature = overlay->features; feature < end; feature++)
        if (feature->bend > 0) add_sides_of_groove(overlay, feature);
    return is_open;
}

/* A box that has sunk a little into a step's tread may have a vertex just behind the riser, which would stop it there.
 * Such a contact differs from the deepest, and has much of the body behind its plane. Returns whether there is a wall:
 * some contact differs, or up does. */
NEVER_INLINE bool drop_glancing_points(Overlay *overlay)
{
    PointList *points = &overlay->points;
    const LocalContact *deepest = points->at;
    for (const LocalContact *point = points->at + 1; point < points->at + points->count; point++)
        deepest = point->depth > deepest->depth ? point : deepest;
    const Vec3 main_normal = normal_at(deepest);
    const double main_depth = deepest->depth;
    int kept = 0;
    bool has_wall = dot(main_normal, overlay->up) < STEEP_WALL;
    for (const LocalContact *point = points->at; point < points->at + points->count; point++) {
        Vec3 normal = normal_at(point);
        bool differs = dot(normal, main_normal) < STEEP_WALL;
        has_wall |= differs;
        if (!differs || !is_glancing(overlay->pair,
                                     extent_under(overlay->pair, normal) + dot(normal, position_of(point)), main_depth))
            points->at[kept++] = *point;
    }
    points->count = kept;
    return has_wall;
}

/* Only a body that is little deep may step over an open edge, so this fails for any other. It also fails if there is a
 * wall, whose edge may only look open because of a T-junction. A floor has no open edges but for rounding. */
ALWAYS_INLINE bool settle_points(Overlay *overlay, bool is_floor)
{
    bool is_open = overlay->feature_count > 0 && add_feature_points(overlay);
    bool has_wall = overlay->points.count > 1 && drop_glancing_points(overlay);
    return is_floor || !is_open || (!has_wall && overlay->greatest_lift < BORDER_STEP * overlay->pair->bounds.size);
}

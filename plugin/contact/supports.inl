/* How the two surfaces lie around the witness: which face of each best faces the axis, and whether they part so
 * quickly that the witness is the only contact. */
#pragma once
#include "../query/climb.inl"
#include "clip.inl"

static inline void set_supporting_face(const Query *query, int own, int index, double cosine, SupportingFace *support)
{
    support->own = own;
    support->index = index;
    support->face = &query->hull[own]->faces[index];
    support->cosine = cosine;
}

/* Whichever of an edge's two faces better faces a direction. */
ALWAYS_INLINE void set_face_beside(const Query *query, int own, int edge, NativeVec3 direction, SupportingFace *support)
{
    const Hull *hull = query->hull[own];
    const HalfEdge *halves = hull->edges[edge].half;
    double first = v_dot(direction, normal_of(&hull->faces[halves[0].face]));
    double second = v_dot(direction, normal_of(&hull->faces[halves[1].face]));
    set_supporting_face(query, own, halves[second > first].face, max(first, second), support);
}

/* If two side planes are each off by a little, their meeting point is off by that over half their angle. */
static inline bool is_too_sharp(const Query *query, double angle)
{
    double error = 2 * (CLIP_NOISE + SIDE_PLANE_NOISE) * query->hull[0]->radius;
    return angle < SHARPEST_CORNER || error > angle * (MAX_STRAY * query->hull[1]->size + 2 * query->tolerance);
}

ALWAYS_INLINE void add_outline(const Query *query, int own, SupportingFace *support)
{
    const Hull *hull = query->hull[own];
    int patch = patch_of(hull, support->index);
    support->patch = !LIKELY(patch < 0) && hull->patches[patch].warped ? &hull->patches[patch] : NULL;
    support->outline = outline_of(hull, support->index);
    support->pointed =
        !LIKELY(support->outline.sharpest > (float)BLUNT_CORNER) && is_too_sharp(query, support->outline.sharpest);
}

/* Finds the patch, and returns the squared sine of the surface's gentlest fall from the feature. */
ALWAYS_INLINE double find_supporting_face(const Query *query, const Axis *axis, int own, SupportingFace *support)
{
    const Hull *hull = query->hull[own];
    int index = axis->features.index[own];
    if (axis->features.kind[own] == FACE) {
        set_supporting_face(query, own, index, 1, support);
        return 1;
    }
    NativeVec3 direction = axis->normal[own];
    Spoke flattest =
        axis->features.kind[own] == VERTEX ? steepest_spoke(hull, index, lanes3_of(direction)) : (Spoke){index, -1};
    set_face_beside(query, own, flattest.edge, direction, support);
    return min(flattest.slope * flattest.slope, 1 - support->cosine * support->cosine);
}

/* The same for both hulls. */
ALWAYS_INLINE double find_supporting_faces(const Query *query, const Axis *axis, SupportingFace supports[2])
{
    return min(find_supporting_face(query, axis, 0, &supports[0]), find_supporting_face(query, axis, 1, &supports[1]));
}

/* No other contact that matters lies within this distance of the witness: either no edge there ends or leaves the other
 * hull's face so soon, or the point has too little leverage. */
static inline double extent_around(const Query *query, const Axis *axis, double inset)
{
    if (axis->features.kind[0] != EDGE) inset = min(inset, query->hull[axis->features.kind[0] == FACE]->shortest_edge);
    return max(inset, MIN_LEVERAGE * query->hull[1]->inner_radius);
}

/* Whether the surfaces are more than `gap` apart before any edge at the witness ends. */
static inline bool is_lone_point(const Query *query, const Axis *axis, double steepness, double gap)
{
    double extent = extent_around(query, axis, axis->inset);
    double rise = axis->depth + gap;
    return (axis->inset > 0) & (steepness * extent * extent > rise * rise);
}

/* A depth below which the witness stays the only contact, while the axis turns by so much and keeps this inset. */
static inline double lone_depth_of(const Query *query, const Axis *axis, double turn, double inset)
{
    SupportingFace supports[2];
    double slope = sqrt(max(find_supporting_faces(query, axis, supports), 0)) - turn - MIN_SLOPE;
    return 0.999 * slope * extent_around(query, axis, inset);
}

/* B's witness, in B's frame: the point of B that faces A's. */
static inline NativeVec3 witness_on_b(const Axis *axis)
{
    return v_add_scaled(axis->witness[1], axis->normal[1], axis->depth);
}

static inline void set_point(LocalPoint *point, NativeVec3 position, float depth)
{
    v_store_floats((float *)point, position);
    point->depth = depth;
}

ALWAYS_INLINE void set_lone_point(const Axis *axis, Manifold *manifold)
{
    set_point(&manifold->points[0], witness_on_b(axis), (float)axis->depth);
    manifold->count = 1;
}

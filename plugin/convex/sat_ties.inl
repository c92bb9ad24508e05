/* Settles the tie between the axes of two hulls that lie flat on each other.
 *
 * Parallel faces, or an edge that lies level on a face, make many facets with almost the same normal and depth. Which
 * of them a search ends on is a matter of rounding, and changes with every tremor. So there is a dead zone: the face of
 * A is taken whenever it is nearly the best. A pair at rest then lies well inside one choice, which certificate.inl can
 * vouch for. */
#pragma once
#include "sat_climb.inl"

/* The axis of one of A's faces. It depends on the face and the pose alone, whichever of B's vertices tie. */
ALWAYS_INLINE void measure_level_face(const Query *query, int face, Axis *axis)
{
    const Hull *b = query->hull[1];
    NativeVec3 inward = opposing_face(query, 0, &query->hull[0]->faces[face]);
    int vertex = quick_support(b, inward);
    axis->features = (Features){{face, is_big(b) ? sure_support(b, vertex, inward) : vertex}, {FACE, VERTEX}, true};
    measure_facet(query, axis);
}

/* For a face of A that is within LEVEL_ANGLE of the axis. Returns whether it took the axis's place. */
NEVER_INLINE bool take_level_face(const Query *query, int face, Axis *axis)
{
    Axis level;
    measure_level_face(query, face, &level);
    double excess = LEVEL_EXCESS * query->bounds[1]->size + search_error_of(query);
    if (level.depth < 0 || level.depth > axis->depth + excess) return false;
    *axis = level;
    return true;
}

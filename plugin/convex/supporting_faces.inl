/* How the two surfaces lie around the witness: which face of each best faces the axis, and whether they part so quickly
 * that the witness is the only contact. */
#pragma once
#include "../hull/supporting_face.h"
#include "manifold_clip.inl"

static inline void set_supporting_face(const Query *query, int own, int index, double cosine, SupportingFace *support)
{
    support->own = own;
    support->index = index;
    support->face = &query->hull[own]->faces[index];
    support->cosine = cosine;
}

ALWAYS_INLINE void set_face_beside(const Query *query, int own, int edge, NativeVec3 direction, SupportingFace *support)
{
    FacingFace best = face_beside(query->hull[own], edge, direction);
    set_supporting_face(query, own, best.index, best.cosine, support);
    support->edge = edge;
}

/* If two side planes are each off by a little, their meeting point is off by that over half their angle. */
static inline bool is_too_sharp(const Query *query, double angle)
{
    double error = 2 * (CLIP_NOISE + SIDE_PLANE_NOISE) * query->bounds[0]->radius;
    return angle < SHARPEST_CORNER || error > angle * (MAX_STRAY * query->bounds[1]->size + 2 * query->tolerance);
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

/* Finds one hull's supporting face. Returns how steeply the surface falls away from the axis's feature at the least, as
 * a squared sine. */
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

/* How far from the witness a second contact would have to be. Any nearer, either no edge ends or leaves the other
 * hull's face, or the point has too little leverage to matter. */
static inline double extent_around(const Query *query, const Axis *axis, double inset)
{
    if (axis->features.kind[0] != EDGE) inset = min(inset, query->hull[axis->features.kind[0] == FACE]->shortest_edge);
    return max(inset, MIN_LEVERAGE * query->hull[1]->inner_radius);
}

/* Whether the witness is the only contact: the surfaces, which part at this squared slope, are over `gap` apart by
 * then. */
static inline bool is_single_point(const Query *query, const Axis *axis, double steepness, double gap)
{
    double extent = extent_around(query, axis, axis->inset);
    double rise = axis->depth + gap;
    return (axis->inset > 0) & (steepness * extent * extent > rise * rise);
}

/* ---- a closer look, for a witness that is not plainly alone ---- */

static inline double sine_of(double cosine) { return sqrt(max(1 - cosine * cosine, 0)); }

/* An edge that is too short to turn the body counts as so many times steeper. It then gives a second contact only if it
 * is all but level, and the rim of a wheel with many corners rolls on one. */
static inline double steepening_of(const Query *query, int own, int edge)
{
    double leverage = MIN_LEVERAGE * query->hull[1]->inner_radius;
    return inverse_edge_length(query->hull[own], edge) * leverage > 1 ? SHORT_EDGE_STEEPENING : 1;
}

/* The gentlest fall of the edges and faces at the own hull's vertex. */
static double slope_at_vertex(const Query *query, const Axis *axis, int own, double turn)
{
    const Hull *hull = query->hull[own];
    NativeVec3 up = axis->normal[own];
    double cosine = 0;
    double slope = 1;
    Spokes spokes = spokes_of(hull, axis->features.index[own]);
    for (const SpokeBlock *block = spokes.first; block < spokes.end; block++)
        for (int lane = 0; lane < LANES && (lane == 0 || block->edge[lane] != block->edge[0]); lane++) {
            const HalfEdge *halves = hull->edges[block->edge[lane]].half;
            double fall = -v_dot(up, v_of(block_get(&block->direction, lane)));
            slope = min((fall - turn) * steepening_of(query, own, block->edge[lane]), slope);
            for (int k = 0; k < 2; k++) cosine = max(v_dot(up, normal_of(&hull->faces[halves[k].face])), cosine);
        }
    return min(sine_of(cosine) - turn, slope);
}

/* The gentlest slope at which the surfaces part around the witness, even if the axis turns by so much. Where two edges
 * cross, each runs out over a face of the other hull, and parts from it no faster than that face falls. */
static double parting_slope(const Query *query, const Axis *axis, const SupportingFace supports[2], double turn)
{
    if (axis->features.kind[0] != EDGE) return slope_at_vertex(query, axis, axis->features.kind[0] == FACE, turn);
    const double falls[2] = {sine_of(supports[0].cosine) - turn, sine_of(supports[1].cosine) - turn};
    int steep = falls[1] > falls[0];
    return min(falls[steep], falls[1 - steep] * steepening_of(query, steep, supports[steep].edge));
}

/* Whether a short edge is all that keeps the witness from being alone. The witness must lie inside its facet. */
ALWAYS_INLINE bool is_single_but_for_short_edge(const Query *query, const Axis *axis, const SupportingFace supports[2],
                                                int own)
{
    if (steepening_of(query, own, supports[own].edge) == 1) return false;
    return parting_slope(query, axis, supports, 0) * extent_around(query, axis, axis->inset) > axis->depth;
}

/* A depth below which the witness stays the only contact, while the axis turns by so much and keeps this inset. */
static inline double single_point_depth_of(const Query *query, const Axis *axis, double turn, double inset)
{
    SupportingFace supports[2];
    double steepness = find_supporting_faces(query, axis, supports);
    if (sqrt(max(steepness, 0)) - turn < 1.1 * LEVEL_ANGLE) return 0; /* sat_ties.inl might step in */
    return 0.999 * parting_slope(query, axis, supports, turn + MIN_SLOPE) * extent_around(query, axis, inset);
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

ALWAYS_INLINE void set_single_point(const Axis *axis, LocalManifold *manifold)
{
    set_point(&manifold->points[0], witness_on_b(axis), (float)axis->depth);
    manifold->count = 1;
}

/* Points closer than this are one. */
static inline double spacing_of(const Query *query)
{
    double size = query->bounds[1]->size;
    return MIN_SPACING * size + min(0.5 * query->tolerance, MAX_SPACING * size) + 4 * HULL_SMALLEST;
}

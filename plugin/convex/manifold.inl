/* From the axis of least overlap to contact points, in B's frame.
 *
 *   1. On each hull, take the face at the winning feature that best faces the axis.
 *      If that of A all but has the axis as its normal, it settles the tie: see sat_ties.inl.
 *   2. If the surfaces fall away steeply around the witness, it is the only point.
 *      If they do so on both sides of an edge, the points are the ends of a segment: see manifold_edge.inl.
 *   3. Otherwise clip one face's patch against the other's, whatever kind of feature won. An edge axis
 *      between nearly parallel faces then still gives a full patch, with no bias toward faces.
 *   4. Keep the deepest point and those that span the most. */
#pragma once
#include "hull_gjk.inl"
#include "manifold_edge.inl"
#include "sat_ties.inl"

/* The hull whose patch the other is clipped against, or -1 if neither can serve. Of two flat ones it is A's: the
 * reference plane is placed in double precision, and it is the larger hull whose corners a float would blur. */
static inline int reference_hull(const SupportingFace supports[2])
{
    double a = supports[0].pointed ? 0 : supports[0].cosine;
    double b = supports[1].pointed ? 0 : supports[1].cosine;
    return max(a, b) < MIN_FACING ? -1 : a < min(b, 0.5 * (1 + NEARLY_FLAT));
}

/* Finds B's deepest point when neither clipping nor the witness gives it: with B lifted out along the axis, GJK's
 * closest points are the deepest ones. If they are farther apart than the lift, there was a gap between two sharp tips
 * that no face or edge axis showed, and the axis becomes that gap's. */
NEVER_INLINE NativeVec3 rescue_deepest(const Query *query, Axis *axis)
{
    double lift = axis->depth + query->tolerance;
    NativeVec3 normal = axis->normal[0];
    GjkResult closest = {.normal = v_plain(normal)};
    gjk_of_hulls(query, support_of_hull, lift, (GjkGoal){INFINITY, DOUBLE_ROUNDING * query->bounds[0]->radius, 0},
                 &closest);
    tally(query->counters, COUNT_RESCUES, 1);
    if (closest.gap > lift + 0.5 * query->tolerance) measure_axis(query, v_of(closest.normal), axis);
    NativeVec3 on_b = v_add(v_of(ods_gjk_point_on_a(&closest)), v_of(closest.nearest));
    return point_into(query, 1, v_add_scaled(on_b, normal, -lift));
}

/* Whether a candidate can stand for the deepest point. */
static inline bool is_deep_enough(const Query *query, double own_depth, double depth)
{
    return own_depth >= depth - min(DEEP_ENOUGH * query->bounds[1]->size, depth) - query->tolerance;
}

/* Candidates on their way into a manifold that has its deepest point. */
typedef struct {
    const Candidates *candidates;
    const NativeVec3 *into_b; /* from the candidates' axes */
    LocalManifold *manifold;
} Gathering;

static inline void take_candidate(const Gathering *gathering, int index, int place)
{
    float depth = gathering->candidates->depths[index];
    LocalPoint *points = gathering->manifold->points;
    set_point(&points[place], v_combine(gathering->into_b, candidate_at(gathering->candidates, index)),
              depth < points[0].depth ? depth : points[0].depth);
}

/* Twins can differ in depth, where a flat hull is seen edge on. */
static inline bool are_twins(const LocalPoint *a, const LocalPoint *b, float spacing)
{
    return fabsf(a->position[0] - b->position[0]) + fabsf(a->position[1] - b->position[1]) +
               fabsf(a->position[2] - b->position[2]) <
           spacing;
}

/* The usual case: there is room for all. Fails if two are on one spot. */
ALWAYS_INLINE bool take_all(const Gathering *gathering, uint64_t bits)
{
    const LocalPoint *points = gathering->manifold->points;
    int count = 1;
    for (; bits; bits &= bits - 1, count++) {
        take_candidate(gathering, lowest_bit(bits), count);
        for (int i = 0; i < count; i++)
            if (are_twins(&points[i], &points[count], gathering->candidates->spacing)) return false;
    }
    gathering->manifold->count = count;
    return true;
}

/* The general case: too many candidates, or none that is deep enough. */
NEVER_INLINE void reduce_patch(const Gathering *gathering, NativeVec3 axis, float lowest, NativeVec3 first)
{
    const Candidates *candidates = gathering->candidates;
    int picked[MAX_CONTACTS - 1];
    int count =
        pick_contacts(&(Choice){axis, candidates, lowest, gathering->manifold->points[0].depth, false}, first, picked);
    for (int i = 0; i < count; i++) take_candidate(gathering, picked[i], i + 1);
    gathering->manifold->count = count + 1;
}

/* When A's face has taken a tie, its depth is measured to B's deepest vertex. If that vertex hangs over the face's
 * edge, the deepest clipped point has the truer depth. */
static inline void discount_overhang(const Query *query, double deepest, Axis *axis)
{
    double shortfall = axis->depth - deepest;
    double error = search_error_of(query);
    if (axis->features.kind[0] == FACE && axis->inset < 0 && deepest >= 0 && shortfall > error &&
        shortfall <= LEVEL_EXCESS * query->bounds[1]->size + 2 * error)
        axis->depth = deepest;
}

ALWAYS_INLINE void add_patch(const Query *query, Axis *axis, SupportingFace supports[2], int limit,
                             LocalManifold *manifold)
{
    static const double identity[3][4] = {{1}, {0, 1}, {0, 0, 1}};
    Candidates candidates = {(VecBlock *)query->scratch, (float *)query->scratch, 0, (float)spacing_of(query)};
    for (int i = 0; i < 2; i++) add_outline(query, i, &supports[i]);
    int own = reference_hull(supports);
    if (own >= 0) clip_patches(query, axis, &supports[own], &supports[1 - own], &candidates);
    const NativeVec3 same[3] = {v_load(identity[0]), v_load(identity[1]), v_load(identity[2])};
    const NativeVec3 *into_b = own ? same : query->into[1].basis;
    const NativeVec3 *from_b = own ? same : query->into[0].basis;

    Maximum deepest = deepest_candidate(&candidates);
    if (!LIKELY(axis->inset >= 0)) discount_overhang(query, deepest.score, axis);
    bool deep_enough = is_deep_enough(query, deepest.score, axis->depth);
    NativeVec3 first = deep_enough
                           ? candidate_at(&candidates, index_of_max(deepest))
                           : v_combine(from_b, axis->inset > 0 ? witness_on_b(axis) : rescue_deepest(query, axis));
    set_point(&manifold->points[0], v_combine(into_b, first), (float)axis->depth);
    const Gathering gathering = {&candidates, into_b, manifold};
    uint64_t bits =
        deep_enough && deepest.score >= query->lowest ? candidates_in_contact(&candidates, query->lowest) : UINT64_MAX;
    if (count_bits(bits) > limit || !take_all(&gathering, bits ^ UINT64_C(1) << index_of_max(deepest)))
        reduce_patch(&gathering, axis->normal[own != 0], query->lowest, first);
}

/* If the faces on both sides of one hull's edge fall away steeply, only that edge touches, and no polygon need be
 * clipped. Fails if they do not. */
ALWAYS_INLINE bool touch_along_edge(const Query *query, const Axis *axis, const SupportingFace supports[2],
                                    LocalManifold *manifold)
{
    int own = axis->features.kind[0] == EDGE ? supports[1].cosine < supports[0].cosine : axis->features.kind[0] == FACE;
    if (!is_single_point(query, axis, 1 - supports[own].cosine * supports[own].cosine, 0)) return false;
    if (!is_single_but_for_short_edge(query, axis, supports, own))
        return add_segment(query, axis, supports, own, manifold);
    set_single_point(axis, manifold);
    return true;
}

/* For an axis that shows an overlap. The rescue of the deepest point may still turn it into one that shows a gap. */
ALWAYS_INLINE void build_manifold(const Query *query, Axis *axis, int limit, LocalManifold *manifold)
{
    SupportingFace supports[2];
    double steepness = find_supporting_faces(query, axis, supports);
    if (!LIKELY(steepness >= LEVEL_ANGLE * LEVEL_ANGLE) && !axis->features.is_level &&
        supports[0].cosine > 1 - 0.5 * LEVEL_ANGLE * LEVEL_ANGLE && take_level_face(query, supports[0].index, axis))
        steepness = find_supporting_faces(query, axis, supports);
    if (is_single_point(query, axis, steepness, 0)) set_single_point(axis, manifold);
    else if (!touch_along_edge(query, axis, supports, manifold)) add_patch(query, axis, supports, limit, manifold);
}

/* From the axis of least overlap to contact points, in A's frame.
 *
 *   1. On each hull, take the face at the winning feature that best faces the axis.
 *   2. If the surfaces fall away steeply around the witness, it is the only point.
 *   3. Otherwise clip one face's patch against the other's, whatever kind of feature won. An edge axis
 *      between nearly parallel faces then still gives a full patch, with no bias toward faces.
 *   4. Keep the deepest point and those that span the most. */
#pragma once
#include "manifold/clip.inl"
#include "manifold/closest.h"
#include "sat/support.inl"

/* In radii of the smaller hull: how much less deep than the axis a clipped point may be and still stand
 * for the deepest. A fifth of the contract's slack. */
#define DEEP_ENOUGH 2e-4
/* A's patch is the reference down to this cosine: its plane is used in double precision, and it is the
 * larger hull whose corners a float would blur. */
#define GOOD_FACING 0.7

typedef struct {
    const Face *face;
    double cosine;
    double steepness; /* the squared sine of the surface's gentlest fall from the feature */
} Facing;

ALWAYS_INLINE Facing facing_at(const Query *query, const Axis *axis, int side)
{
    const Hull *hull = query->hull[side];
    int index = axis->features.index[side];
    if (axis->features.kind[side] == FACE) return (Facing){&hull->faces[index], 1, 1};

    Vec3 direction = outward(query, side, axis->normal);
    bool at_vertex = axis->features.kind[side] == VERTEX;
    Spoke flattest = at_vertex ? steepest_spoke(hull, index, direction) : (Spoke){index, -1};
    const int32_t *faces = hull->edges[flattest.edge].face;
    double first = dot(direction, hull->faces[faces[0]].normal), second = dot(direction, hull->faces[faces[1]].normal);
    double cosine = greater(first, second);
    return (Facing){&hull->faces[faces[second > first]], cosine,
                    lesser(flattest.slope * flattest.slope, 1 - cosine * cosine)};
}

/* Whether the surfaces are more than `reach` apart before any edge at the witness ends. */
ALWAYS_INLINE bool is_lone_point(const Query *query, const Axis *axis, const Facing facing[2], double reach)
{
    double extent = axis->margin, rise = axis->depth + reach;
    for (int side = 0; side < 2; side++)
        if (axis->features.kind[side] == VERTEX) extent = lesser(extent, query->hull[side]->shortest_edge);
    return (extent > 0) & (lesser(facing[0].steepness, facing[1].steepness) * extent * extent > rise * rise);
}

ALWAYS_INLINE Vec3 witness_position(const Axis *axis) { return scaled(add(axis->witness[0], axis->witness[1]), 0.5); }

/* The side whose patch the other is clipped against, or -1 if neither can serve. */
ALWAYS_INLINE int reference_side(const Facing facing[2])
{
    double a = facing[0].face->sliver ? 0 : facing[0].cosine, b = facing[1].face->sliver ? 0 : facing[1].cosine;
    return greater(a, b) < LEAST_FACING ? -1 : a < lesser(b, GOOD_FACING);
}

/* Finds the candidates, and returns the frame that they are in. It lies around B's centre. */
ALWAYS_INLINE Mat3 find_candidates(const Query *query, const Axis *axis, const Facing facing[2], Candidates *candidates)
{
    int side = reference_side(facing);
    Mat3 frame = frame_around(side == 1 ? neg(axis->normal) : axis->normal);
    if (side < 0) return frame;
    const Mat3 *turn = &query->into[0].rotation;
    Patch patches[2];
    patches[0].into_frame = (Pose){frame, neg(rotate(&frame, query->into[0].position))};
    patches[1].into_frame = (Pose){
        {{unrotate(turn, frame.row[0]), unrotate(turn, frame.row[1]), unrotate(turn, frame.row[2])}}, {0, 0, 0}};
    for (int i = 0; i < 2; i++) {
        patches[i].hull = query->hull[i];
        patches[i].face = facing[i].face;
        patches[i].facing = facing[i].cosine;
    }
    clip_patches(query, &patches[side], &patches[1 - side], candidates);
    return frame;
}

ALWAYS_INLINE Winner deepest_candidate(const Candidates *candidates)
{
    Leaders leaders = leaders_start(lanes_splat(LANES_LOWEST));
    for (int i = 0; i < candidates->block_count; i++) leaders_offer(&leaders, lanes_load(candidates->blocks[i].depth), i);
    return leaders_winner(&leaders);
}

/* With B lifted out along the axis, the closest points are the deepest ones. Sharp tips can also be far
 * apart although no face or edge axis shows more than rounding; then the axis becomes the true gap's. */
NEVER_INLINE Vec3 rescue_deepest(const Query *query, Axis *axis)
{
    double lift = axis->depth + query->tolerance;
    Pose lifted = query->into[0];
    lifted.position = add_scaled(lifted.position, axis->normal, lift);
    Closest closest = ods_closest_points(query->hull[0], query->hull[1], &lifted, axis->normal);
    tally(query->counters, COUNT_RESCUES, 1);
    if (closest.gap > lift + 0.5 * query->tolerance) measure_axis(query, closest.normal, axis);
    return scaled(add(closest.on_a, add_scaled(closest.on_b, axis->normal, -lift)), 0.5);
}

ALWAYS_INLINE ContactPoint candidate_point(const Query *query, const Mat3 *frame, const Candidates *candidates, int index)
{
    const CandidateBlock *block = &candidates->blocks[block_of(index)];
    return (ContactPoint){add(unrotate(frame, block_get(&block->position, lane_of(index))), query->into[0].position),
                          block->depth[lane_of(index)]};
}

static void add_patch(const Query *query, Axis *axis, const Facing facing[2], double reach, Manifold *manifold)
{
    double size = query->hull[1]->size;
    Candidates candidates = {NULL, 0, 0, (float)(LEAST_SPACING * size + 0.5 * query->tolerance)};
    Mat3 frame = find_candidates(query, axis, facing, &candidates);

    Winner deepest = deepest_candidate(&candidates);
    Vec3 *first = &manifold->points[0].position;
    if (deepest.score >= axis->depth - lesser(DEEP_ENOUGH * size, axis->depth) - query->tolerance)
        *first = candidate_point(query, &frame, &candidates, winner_index(deepest)).position;
    else if (axis->margin <= 0)
        *first = rescue_deepest(query, axis);
    Vec3 in_frame = rotate(&frame, sub(*first, query->into[0].position));

    int picked[MOST_POINTS - 1];
    Spot chosen[MOST_POINTS] = {{(float)in_frame.x, (float)in_frame.y}};
    int count = manifold->count = 1 + pick_contacts(&candidates, chosen[0], picked);
    for (int i = 1; i < count; i++) chosen[i] = spot_of(&candidates, picked[i - 1]);
    for (; reach > 0 && count < MOST_POINTS; count++) {
        picked[count - 1] = pick_spare(&candidates, chosen, count, (float)reach);
        if (picked[count - 1] < 0) break;
        chosen[count] = spot_of(&candidates, picked[count - 1]);
    }
    manifold->spare_count = count - manifold->count;
    for (int i = 1; i < count; i++) {
        manifold->points[i] = candidate_point(query, &frame, &candidates, picked[i - 1]);
        manifold->points[i].depth = lesser(manifold->points[i].depth, axis->depth);
    }
}

/* The axis must not show a gap, but it may afterwards. Spare points are within `reach` of contact. */
ALWAYS_INLINE void build_manifold(const Query *query, Axis *axis, double reach, Manifold *manifold)
{
    Facing facing[2] = {facing_at(query, axis, 0), facing_at(query, axis, 1)};
    manifold->normal = axis->normal;
    manifold->count = 1;
    manifold->spare_count = 0;
    manifold->points[0] = (ContactPoint){witness_position(axis), axis->depth};
    if (!is_lone_point(query, axis, facing, reach)) add_patch(query, axis, facing, reach, manifold);
}

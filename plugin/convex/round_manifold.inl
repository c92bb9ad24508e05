/* From the axis of least overlap of a hull and a round shape to contact points, on the hull's surface and in its frame.
 *
 *   1. If the shape lies on its side, take both ends of its lowest line, cut to the hull's supporting face or edge.
 *      If a cylinder stands, take the corners of the overlap of its cap and that face.
 *   2. Put the deepest first. If none of those is deep enough, that is the witness.
 *   3. Keep the others that span the most. */
#pragma once
#include "cylinder_axis.inl"
#include "manifold.inl"

typedef struct {
    const Query *query;
    const Hull *hull;
    const Round *round;
    RoundAxis *axis;
    Vec3 normal_in_round;
    SupportingFace support;
    int flattest_edge; /* at the hull's feature; -1 for a face */
    /* Candidates lie around the round shape's centre or the hull's, whichever is the smaller, so that floats lose
     * nothing. */
    NativeVec3 origin;
    VecBlock *positions;
    float *depths;
    int count;
} RoundPatch;

/* The points are on the hull's surface. */
typedef struct {
    NativeVec3 positions[MAX_CONTACTS];
    double depths[MAX_CONTACTS];
    int count;
} RoundContacts;

ALWAYS_INLINE void find_support_for_round(RoundPatch *patch, int own)
{
    const RoundAxis *axis = patch->axis;
    const Hull *hull = patch->hull;
    patch->flattest_edge = -1;
    if (axis->kind == FACE) {
        set_supporting_face(patch->query, own, axis->index, 1, &patch->support);
    } else {
        patch->flattest_edge =
            axis->kind == EDGE ? axis->index : steepest_spoke(hull, axis->index, lanes3_of(axis->normal)).edge;
        set_face_beside(patch->query, own, patch->flattest_edge, axis->normal, &patch->support);
    }
    add_outline(patch->query, own, &patch->support);
}

/* Takes a point of the supporting face's plane. Where that stands for a warped patch, the point moves onto the real
 * surface, unless that is seen edge on. */
static inline void add_round_candidate(RoundPatch *patch, NativeVec3 point, double depth, bool is_on_plane)
{
    if (!LIKELY(!patch->support.patch) && is_on_plane && patch->support.cosine > MIN_FACING) {
        double rise = depth_under(patch->hull, &patch->support, patch->axis->normal, point);
        if (has_left_hull(patch->query, &patch->support, patch->axis->normal, point, rise)) return;
        point = v_add_scaled(point, patch->axis->normal, rise);
        depth += rise;
    }
    block_set(&patch->positions[block_of(patch->count)], lane_of(patch->count), v_plain(v_sub(point, patch->origin)));
    patch->depths[patch->count++] = (float)depth;
}

/* Carries a point of the round shape along the normal to the supporting face's plane. The distance is its depth. */
static inline NativeVec3 lifted_to_face(const RoundPatch *patch, NativeVec3 point, double *depth)
{
    const Face *face = patch->support.face;
    *depth = (face->offset - v_dot(normal_of(face), point)) / patch->support.cosine;
    return v_add_scaled(point, patch->axis->normal, *depth);
}

/* ---- on its side ---- */

/* From the round shape's axis toward the hull, square to that axis. */
static inline NativeVec3 side_direction(const RoundPatch *patch)
{
    Vec3 normal = patch->normal_in_round;
    double scale = -1 / sqrt(normal.x * normal.x + normal.y * normal.y);
    return v_add_scaled(v_scaled(patch->round->basis[0], scale * normal.x), patch->round->basis[1], scale * normal.y);
}

static void add_line_on_face(RoundPatch *patch)
{
    const Round *round = patch->round;
    NativeVec3 middle =
        v_add_scaled(round->center, side_direction(patch), round->sizes.disc_radius + round->sizes.ball_radius);
    double depths[2];
    NativeVec3 start =
        lifted_to_face(patch, v_add_scaled(middle, round->basis[2], -round->sizes.half_length), &depths[0]);
    NativeVec3 direction = v_sub(
        lifted_to_face(patch, v_add_scaled(middle, round->basis[2], round->sizes.half_length), &depths[1]), start);

    Polygon outline = patch->support.outline;
    Span span = {0, 1};
    for (int i = 0; i < outline.count; i++) {
        NativeVec3 side = polygon_vector(outline, POLYGON_SIDE_NORMAL, i);
        clip_span(&span, v_dot(side, start) - polygon_row(outline, POLYGON_SIDE_OFFSET)[i], v_dot(side, direction));
    }
    const double fractions[2] = {span.from, span.to};
    for (int end = 0; end < 2 && fractions[0] <= fractions[1]; end++)
        add_round_candidate(patch, v_add_scaled(start, direction, fractions[end]),
                            depths[0] + fractions[end] * (depths[1] - depths[0]), true);
}

/* The ends of an edge that runs along the round shape, cut to that shape's length. Fails if it does not run along. */
static bool add_line_on_edge(RoundPatch *patch)
{
    const Round *round = patch->round;
    const HalfEdge *halves = patch->hull->edges[patch->flattest_edge].half;
    NativeVec3 start = vertex_of(patch->hull, halves[0].vertex);
    NativeVec3 direction = v_sub(vertex_of(patch->hull, halves[1].vertex), start);
    double rate = v_dot(direction, round->basis[2]);
    if (fabs(rate) * inverse_edge_length(patch->hull, patch->flattest_edge) < NEARLY_FLAT) return false;

    /* Along a slanted normal, a point too near an end would leave through that end and not through the side. */
    double slant = patch->normal_in_round.z;
    double half = max(round->sizes.half_length - fabs(slant) * patch->axis->depth, 0);
    double along = v_dot(v_sub(start, round->center), round->basis[2]);
    double radius = round->sizes.disc_radius + round->sizes.ball_radius;
    NativeVec3 down = side_direction(patch);
    for (int end = -1; end <= 1; end += 2) {
        double fraction = clamp((end * half - along) / rate, 0, 1);
        NativeVec3 point = v_add_scaled(start, direction, fraction);
        NativeVec3 offset = v_sub(point, round->center);
        double aside = v_dot(offset, v_cross(down, round->basis[2]));
        if (fabs(along + fraction * rate) > half + patch->query->tolerance || fabs(aside) > radius) continue;
        double depth = (sqrt(radius * radius - aside * aside) - v_dot(offset, down)) / sqrt(1 - slant * slant);
        add_round_candidate(patch, point, depth, false);
    }
    return true;
}

/* ---- on a cap ---- */

/* A point of the hull, dropped along the normal onto the plane of the cap. */
typedef struct {
    NativeVec3 point;
    double depth;
    double x; /* where it lands, in the cylinder's frame */
    double y;
} Landing;

static inline Landing dropped_on_cap(const RoundPatch *patch, NativeVec3 point)
{
    Vec3 normal = patch->normal_in_round;
    Vec3 p = into_round(patch->round, v_sub(point, patch->round->center));
    double depth = (p.z + copysign(patch->round->sizes.half_length, normal.z)) / normal.z;
    return (Landing){point, depth, p.x - depth * normal.x, p.y - depth * normal.y};
}

/* The part of an edge of the outline that lands on the cap: its start, and its end if the rim cuts that off. */
static inline void add_edge_on_cap(RoundPatch *patch, const Landing *from, const Landing *to)
{
    Span span = span_in_circle(from->x, from->y, to->x - from->x, to->y - from->y, patch->round->sizes.disc_radius);
    const double fractions[2] = {max(span.from, 0), span.to};
    for (int end = 0; end < 2 && fractions[end] < 1 && fractions[1] > 0; end++)
        add_round_candidate(patch, v_add_scaled(from->point, v_sub(to->point, from->point), fractions[end]),
                            from->depth + fractions[end] * (to->depth - from->depth), true);
}

/* Eight points of the rim, from its deepest on, so that four of them make a square around the cap's centre. */
static void add_rim_on_face(RoundPatch *patch)
{
    const Round *round = patch->round;
    Vec3 slope = into_round(round, normal_of(patch->support.face));
    double size = sqrt(slope.x * slope.x + slope.y * slope.y);
    double radius = round->sizes.disc_radius;
    Vec3 point = {radius, 0, -copysign(round->sizes.half_length, patch->normal_in_round.z)};
    if (size > MIN_SLOPE) point = (Vec3){-radius * slope.x / size, -radius * slope.y / size, point.z};
    for (int i = 0; i < 8; i++) {
        double depth;
        NativeVec3 lifted = lifted_to_face(patch, v_add(round->center, rotated(round->basis, &point)), &depth);
        if (farthest_side_plane(patch->support.outline, lanes3_of(lifted)).score < 0)
            add_round_candidate(patch, lifted, depth, true);
        point = (Vec3){sqrt(0.5) * (point.x - point.y), sqrt(0.5) * (point.x + point.y), point.z};
    }
}

static void add_cap(RoundPatch *patch)
{
    Polygon outline = patch->support.outline;
    if (patch->support.cosine > NEARLY_FLAT && !patch->support.pointed) add_rim_on_face(patch);
    Landing from = dropped_on_cap(patch, polygon_vector(outline, POLYGON_CORNER, 0));
    for (int i = 1; i <= outline.count; i++) {
        Landing to = dropped_on_cap(patch, polygon_vector(outline, POLYGON_CORNER, i));
        add_edge_on_cap(patch, &from, &to);
        from = to;
    }
}

/* ---- the deepest point ---- */

/* The point of the hull's feature that faces the round shape's deepest one, if the axis is the best. */
static inline NativeVec3 guess_witness(const RoundPatch *patch)
{
    const RoundAxis *axis = patch->axis;
    const Round *round = patch->round;
    if (axis->kind == VERTEX) return vertex_of(patch->hull, axis->index);
    NativeVec3 deepest = deepest_of_core(round, axis->normal);
    if (axis->kind == FACE) return v_add_scaled(deepest, axis->normal, axis->depth - round->sizes.ball_radius);
    const HalfEdge *halves = patch->hull->edges[axis->index].half;
    NativeVec3 start = vertex_of(patch->hull, halves[0].vertex);
    NativeVec3 direction = v_sub(vertex_of(patch->hull, halves[1].vertex), start);
    Round lifted = *round; /* until it just touches, with its axis as near as it comes */
    lifted.center =
        v_add_scaled(round->center, axis->normal, axis->depth - round->sizes.disc_radius - round->sizes.ball_radius);
    double fraction = fabs(patch->normal_in_round.z) < SIDE_PLANE_NOISE
                          ? fraction_nearest_to_axis(&lifted, start, direction)
                          : v_dot(v_sub(deepest, start), direction) / v_dot(direction, direction);
    return v_add_scaled(start, direction, clamp(fraction, 0, 1));
}

static inline bool is_true_witness(const RoundPatch *patch, NativeVec3 witness)
{
    const RoundAxis *axis = patch->axis;
    if (axis->kind == FACE)
        return farthest_side_plane(polygon_of(patch->hull, axis->index), lanes3_of(witness)).score <
               -SIDE_PLANE_NOISE * patch->hull->bounds.radius;
    double allowed = DEEP_ENOUGH * patch->query->bounds[1]->size + patch->query->tolerance;
    return distance_to_round(patch->round, v_add_scaled(witness, axis->normal, -axis->depth)) <=
           min(allowed, axis->depth + patch->query->tolerance);
}

/* As between two hulls: with the round shape lifted out, the closest points are the deepest ones. If they are farther
 * apart than the lift, there was a gap that no axis showed, and the axis becomes that gap's. */
NEVER_INLINE NativeVec3 rescue_witness(const RoundPatch *patch)
{
    RoundAxis *axis = patch->axis;
    double tolerance = patch->query->tolerance;
    double lift = axis->depth + tolerance;
    Round lifted = *patch->round;
    lifted.center = v_add_scaled(lifted.center, axis->normal, lift);
    GjkResult closest = {.normal = v_plain(axis->normal)};
    gjk_of_hull_and_core(patch->hull, &lifted, (GjkGoal){INFINITY, 0.1 * tolerance, 0.1 * tolerance}, &closest);
    tally(patch->query->counters, COUNT_RESCUES, 1);
    if (closest.gap - lifted.sizes.ball_radius > lift + 0.5 * tolerance)
        measure_round_normal(patch->hull, patch->round, v_of(closest.normal), axis);
    return v_of(ods_gjk_point_on_a(&closest));
}

static inline NativeVec3 find_witness(const RoundPatch *patch)
{
    if (patch->axis->has_witness) return patch->axis->witness;
    NativeVec3 witness = guess_witness(patch);
    return is_true_witness(patch, witness) ? witness : rescue_witness(patch);
}

/* ---- all of it ---- */

NEVER_INLINE void gather_round_candidates(RoundPatch *patch, int own, bool is_lying)
{
    find_support_for_round(patch, own);
    int room = blocks_for(2 * patch->support.outline.count + 8);
    patch->positions = (VecBlock *)patch->query->scratch;
    patch->depths = (float *)(patch->positions + room);
    ASSERT(is_in_scratch(patch->query, patch->depths + (ptrdiff_t)LANES * room));
    for (ptrdiff_t i = 0; i < room; i++) {
        lanes3_store(&patch->positions[i], (Lanes3){lanes_splat(0), lanes_splat(0), lanes_splat(0)});
        lanes_store(patch->depths + i * LANES, lanes_splat(LANES_LOWEST));
    }
    patch->origin = v_scaled(patch->round->center, own == 0);
    if (!is_lying) add_cap(patch);
    else if (patch->flattest_edge >= 0 && fabs(patch->normal_in_round.z) < MAX_EDGE_SLANT && add_line_on_edge(patch))
        return;
    else if (patch->support.cosine > NEARLY_FLAT && !patch->support.pointed) add_line_on_face(patch);
}

static inline Candidates candidates_in(const RoundPatch *patch)
{
    /* On a slanted capsule, the lowest line ends a little short of the deepest point. That end is no second contact. */
    double spacing = spacing_of(patch->query) + 2 * fabs(patch->normal_in_round.z) * patch->round->sizes.ball_radius;
    return (Candidates){patch->positions, patch->depths, blocks_for(patch->count), (float)spacing};
}

NEVER_INLINE void reduce_round_patch(RoundPatch *patch, RoundContacts *contacts)
{
    const Query *query = patch->query;
    RoundAxis *axis = patch->axis;
    Candidates candidates = candidates_in(patch);
    Maximum deepest = deepest_candidate(&candidates);
    NativeVec3 first = is_deep_enough(query, deepest.score, axis->depth)
                           ? candidate_at(&candidates, index_of_max(deepest))
                           : v_sub(find_witness(patch), patch->origin);
    int picked[MAX_CONTACTS - 1];
    int count =
        pick_contacts(&(Choice){axis->normal, &candidates, query->lowest, (float)axis->depth, false}, first, picked);
    contacts->positions[0] = v_add(first, patch->origin);
    for (int i = 0; i < count; i++) {
        contacts->positions[i + 1] = v_add(candidate_at(&candidates, picked[i]), patch->origin);
        contacts->depths[i + 1] = min(candidates.depths[picked[i]], axis->depth);
    }
    contacts->count = count + 1;
}

/* The hull is the query's hull `own`. There are candidates only if the shape lies or stands. */
ALWAYS_INLINE void open_round_patch(const Query *query, int own, const Round *round, RoundAxis *axis, RoundPatch *patch)
{
    patch->query = query;
    patch->hull = query->hull[own];
    patch->round = round;
    patch->axis = axis;
    patch->normal_in_round = into_round(round, axis->normal);
    patch->count = 0;
    double slant = fabs(patch->normal_in_round.z);
    bool is_lying = slant * slant < 1 - NEARLY_FLAT * NEARLY_FLAT && round->sizes.half_length > 0;
    if (is_lying || (slant > NEARLY_FLAT && round->sizes.disc_radius > 0))
        gather_round_candidates(patch, own, is_lying);
}

/* For an axis that shows an overlap. The rescue of the witness may still turn it into one that shows a gap. */
ALWAYS_INLINE void build_round_manifold(const Query *query, int own, const Round *round, RoundAxis *axis,
                                        RoundContacts *contacts)
{
    RoundPatch patch;
    open_round_patch(query, own, round, axis, &patch);
    contacts->count = 1;
    if (patch.count > 0) reduce_round_patch(&patch, contacts);
    else contacts->positions[0] = find_witness(&patch);
    contacts->depths[0] = axis->depth;
}

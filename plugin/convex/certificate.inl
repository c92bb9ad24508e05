/* Proves that a cold search would end on given features: in this pose, and in every pose nearby.
 *
 * An answer must not depend on earlier calls. So the features of the last call may be used only if they are certain to
 * be the ones that a search from scratch finds. That search ends on some facet that is within its error of the best,
 * and it is enough to show that there is only one such facet:
 *
 *   1. No other facet has a normal within some angle of the axis.
 *   2. From that angle out to the rim of a cone, the disc around the witness makes every direction deeper by more than
 *      the error. This is the disc of is_proven, in sat_climb.inl.
 *   3. Beyond the cone, so does a pair of balls inside the hulls.
 *
 * If B moves by some margin, then no depth changes by more than that, and the witness and the axis move in proportion.
 * The three steps are taken for the worst that this can do.
 *
 * Where two faces are all but parallel, step 1 fails. Then the certificate is for the level face of sat_ties.inl: there
 * are other facets near it, but each of them gives way to it. */
#pragma once
#include "sat.inl"

/* A lower bound on how the depth rises as the direction turns away from an axis. Angles are given as their sines. */
typedef struct {
    NativeVec3 normal; /* out of A */
    double depth;
    double inset;     /* the radius of the disc */
    double wear;      /* how much of that it may lose, for each unit of B's motion */
    double excess;    /* by how much a direction must be deeper to be ruled out */
    double isolation; /* the angle of step 1, as far as motion cannot change it */
    double fall;      /* and as far as it can */
    double turn_rate; /* the most that the axis turns on either hull, for each unit of B's motion */
    bool is_fixed;    /* it does not turn on A */
} Basin;

static inline double inset_within(const Basin *basin, double margin) { return basin->inset - basin->wear * margin; }

/* Step 2. At an angle `a`, the disc adds w sin(a) - s (1 - cos(a)) to the depth. That rises and falls again, so it is
 * least at the two ends: at the isolation, and where the cone of a disc of 0.9 w ends. */
static inline bool is_steep_within(const Basin *basin, double margin)
{
    double s = basin->depth + margin + basin->excess;
    double w = inset_within(basin, margin);
    double angle = min(basin->isolation, basin->fall - basin->turn_rate * margin);
    return (w > 0) & (0.8 * w * angle > basin->excess) & (w * w > 12 * basin->excess * s);
}

/* Step 3, after B has moved by up to the margin. */
static inline bool is_covered_within(const Basin *basin, InnerBalls balls, double margin)
{
    double swing = basin->is_fixed ? 0 : basin->turn_rate * v_length(balls.between);
    balls.radii -= margin * (1 + swing);
    return is_proven(&balls, basin->normal, basin->depth + margin + basin->excess, 0.9 * inset_within(basin, margin));
}

/* The largest of a few margins, from `most` down to 0, for which step 3 holds; or -1. */
static double covered_margin(const Basin *basin, const InnerBalls *balls, double most)
{
    for (int tries = 3; tries > 0 && most > 0; tries--, most *= 0.4)
        if (is_covered_within(basin, *balls, most)) return most;
    return is_covered_within(basin, *balls, 0) ? 0 : -1;
}

/* For when the hulls' own balls are too small. Push B deeper along the axis, and search: the depth that is found is the
 * radius of a ball inside the Minkowski difference. It lies behind the facet, so it rules out what the cone does
 * not. */
NEVER_INLINE bool find_ball_by_search(const Query *query, const Axis *axis, InnerBalls *ball)
{
    double push = TRIAL_DEPTH * query->hull[1]->inner_radius + axis->depth;
    Counters uncounted = {{0}};
    Query deeper = *query;
    deeper.counters = &uncounted;
    for (int own = 0; own < 2; own++)
        deeper.into[own].position = v_add_scaled(query->into[own].position, axis->normal[own], -push);
    Axis best = {.features = axis->features};
    if (!climb(&deeper, MAX_LEVEL_STEPS, &best)) return false;
    culled_search(&deeper, &best);
    ball->between = v_scaled(axis->normal[0], push);
    ball->radii = best.depth - search_error_of(query);
    return true;
}

/* The margin that a pair would like, and the least that is worth a search to it. */
typedef struct {
    double most, least;
} MarginRange;

/* The largest margin that the three steps can be proven for; or -1 if they fail even in this pose. */
static double find_margin(const Query *query, const Axis *axis, const Basin *basin, MarginRange wanted)
{
    if (!is_steep_within(basin, 0)) return -1;
    double most = wanted.most;
    for (int tries = 5; !is_steep_within(basin, most); tries--) most = tries > 0 ? 0.6 * most : 0;
    InnerBalls balls = nearest_balls(query);
    double margin = covered_margin(basin, &balls, most);
    if (margin >= 0.3 * most || most <= wanted.least || !find_ball_by_search(query, axis, &balls)) return margin;
    return max(covered_margin(basin, &balls, most), margin);
}

/* ---- step 1 ---- */

/* How steeply the gentlest of a vertex's edges falls along a direction, leaving out the `level` one. No arc of the
 * hull's Gauss map comes nearer to the direction than that. */
ALWAYS_INLINE double least_fall(const Hull *hull, int vertex, int level, NativeVec3 direction)
{
    Lanes3 along = lanes3_of(direction);
    Lanes most = lanes_splat(-1);
    Spokes spokes = spokes_of(hull, vertex);
    for (const SpokeBlock *block = spokes.first; block < spokes.end; block++) {
        Lanes slope = lanes3_dot(along, lanes3_load(&block->direction));
        most = lanes_max(lanes_select(lanes_equal(block->edge, level), most, slope), most);
    }
    return -lanes_reduce_max(most) - MIN_SLOPE;
}

/* No other face's normal is nearer to this one's. A face that shares only a corner with it can be nearer than those
 * across its edges, but only as far as that corner is sharp. */
static double isolation_of_face(const Hull *hull, int index)
{
    NativeVec3 normal = normal_of(&hull->faces[index]);
    double most = 0;
    AROUND_FACE (half_edge, hull->edges, hull->face_starts[index])
        most = max(fabs(v_dot(normal, normal_of(&hull->faces[face_of(hull->edges, twin_of(half_edge))]))), most);
    return sqrt(max(1 - most * most, 0)) * 0.5 * polygon_of(hull, index).sharpest;
}

/* Step 1 for a face and a vertex. */
static void isolate_face(const Query *query, const Axis *axis, Basin *basin)
{
    int own = axis->features.kind[1] == FACE;
    basin->isolation = isolation_of_face(query->hull[own], axis->features.index[own]);
    basin->fall = least_fall(query->hull[1 - own], axis->features.index[1 - own], -1, axis->normal[1 - own]);
    basin->turn_rate = 1;
    basin->wear = 1 + own; /* a vertex of A can lie two radii from B's centre */
    basin->is_fixed = own == 0;
}

/* Step 1 for two edges. The more nearly parallel they are, the faster their axis turns. */
static void isolate_edges(const Query *query, const Axis *axis, Basin *basin)
{
    double falls[2] = {1, 1};
    for (int own = 0; own < 2; own++) {
        int edge = axis->features.index[own];
        for (int end = 0; end < 2; end++)
            falls[own] = min(
                least_fall(query->hull[own], query->hull[own]->edges[edge].half[end].vertex, edge, axis->normal[own]),
                falls[own]);
    }
    const EdgePair edges = edges_of(query, &axis->features);
    Axis again;
    Passing passing = {.area = 0};
    measure_edges(query, &edges, &again, &passing);
    basin->isolation = 1;
    basin->fall = min(falls[0], falls[1]);
    basin->turn_rate = 1.25 / (passing.area * edges.inverse_lengths[0] * edges.inverse_lengths[1]);
    basin->wear = 0.5; /* any will do, since each recycled call measures the inset */
    basin->is_fixed = false;
}

/* The 15 axes of two boxes stand for the hulls' facets only to within this angle. */
static inline double skew_of_cuboids(const Query *query)
{
    const Hull *const *hulls = query->hull;
    return 4 * CUBOID_FUZZ *
           (hulls[0]->bounds.radius / hulls[0]->shortest_edge + hulls[1]->bounds.radius / hulls[1]->shortest_edge);
}

/* A search in floats cannot tell the ends of a very short edge apart, such as one across a flat hull. */
static inline double fall_lost_in_rounding(const Query *query)
{
    const Hull *const *hulls = query->hull;
    return SIDE_PLANE_NOISE *
           max(hulls[0]->bounds.radius / hulls[0]->shortest_edge, hulls[1]->bounds.radius / hulls[1]->shortest_edge);
}

/* ---- the two kinds of certificate. ---- */

/* Certifies the facet on which a climb has ended. Gives how far its axis may turn within the margin, from which the
 * caller works out the single-point depth. */
static bool certify_facet(const Query *query, const Axis *axis, MarginRange wanted, Certificate *certificate,
                          double *turn)
{
    const double max_turn = 0.1; /* which keeps the turn rate of two edges within its factor */
    double lever = query->bounds[1]->lever;
    if (axis->inset <= 0 || axis->depth > 0.5 * lever) return false;
    Basin basin = {axis->normal[0], axis->depth, axis->inset, .excess = 2 * search_error_of(query)};
    (axis->features.kind[0] == EDGE ? isolate_edges : isolate_face)(query, axis, &basin);
    if (are_cuboids(query)) basin.fall -= skew_of_cuboids(query) * basin.turn_rate;
    if (basin.fall <= fall_lost_in_rounding(query)) return false;
    basin.turn_rate /= lever;

    wanted.most =
        min(min(wanted.most, 0.5 * basin.inset / basin.wear), min(0.8 * basin.fall, max_turn) / basin.turn_rate);
    double margin = find_margin(query, axis, &basin, wanted);
    *certificate = (Certificate){.margin = (float)margin, .min_inset = (float)inset_within(&basin, margin)};
    *turn = basin.turn_rate * margin;
    return margin >= 0;
}

/* Whether the anchor still shows that the hulls overlap, and that a level face is within its dead zone. */
ALWAYS_INLINE bool is_anchored(const Query *query, const Axis *axis, const Certificate *certificate)
{
    NativeVec3 anchor = point_into(query, 0, v_load_floats(certificate->anchor));
    double spread = v_dot(axis->normal[0], v_sub(anchor, axis->witness[0]));
    return spread <= certificate->max_spread && axis->depth - spread > search_error_of(query);
}

/* For a level face. B's deepest vertex may hang over the face's edge, so the disc lies around an anchor: any point of B
 * that is under the face and nearly as deep. */
static bool certify_level_face(const Query *query, const Axis *axis, NativeVec3 anchor, MarginRange wanted,
                               Certificate *certificate)
{
    const Hull *a = query->hull[0];
    int face = axis->features.index[0];
    double error = 2 * search_error_of(query);
    double inset = -farthest_side_plane(polygon_of(a, face), lanes3_of(point_into(query, 0, anchor))).score -
                   SIDE_PLANE_NOISE * a->bounds.radius;
    double spread = min(LEVEL_EXCESS * query->bounds[1]->size, 0.6 * LEVEL_ANGLE * inset - error);
    Vec3 place = v_plain(anchor);
    *certificate =
        (Certificate){.anchor = {(float)place.x, (float)place.y, (float)place.z}, .max_spread = (float)spread};
    if (!is_anchored(query, axis, certificate) || isolation_of_face(a, face) < 4 * LEVEL_ANGLE) return false;

    const Basin basin = {axis->normal[0], axis->depth, inset, 2, spread + error, 0.9 * LEVEL_ANGLE, 1, 0, true};
    wanted.most = min(wanted.most, inset / 16);
    double margin = find_margin(query, axis, &basin, wanted);
    certificate->margin = (float)margin;
    return margin >= 0;
}

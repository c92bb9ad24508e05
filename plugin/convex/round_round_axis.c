/* The least overlap of two cores is along a normal of their Minkowski difference: a cap's, one that is square to both
 * axes, or one at which a rim comes closest to the other's axis or to one of its rims. The end of a core without a disc
 * counts as a rim.
 *
 * The two extend alike to either side of the plane that holds both axes' directions. So the best normal leads to that
 * side of it on which B lies, and only that half of each rim is searched. */
#include "round_round_axis.h"

typedef struct {
    const PlacedRound *rounds;
    double tolerance;
    CoreAxis best;
} AxisSearch;

/* ---- candidates ---- */

static inline Vec3 across_axis(const PlacedRound *round, Vec3 v)
{
    return add_scaled(v, round->axis, -dot(v, round->axis));
}

static inline Vec3 end_of(const PlacedRound *round, double end)
{
    return add_scaled(round->pose.position, round->axis, end * round->sizes.half_length);
}

static inline bool holds_point(const PlacedRound *round, Vec3 point, double tolerance)
{
    Vec3 offset = sub(point, round->pose.position);
    double radius = round->sizes.disc_radius + tolerance;
    return (fabs(dot(offset, round->axis)) <= round->sizes.half_length + tolerance) &&
           (squared_length(across_axis(round, offset)) <= radius * radius);
}

/* In whichever sense is the better. The guess is the own core's point that faces the other. Of axes that tie, as
 * between parallel faces, one whose guess is right wins. */
static void offer_axis(AxisSearch *search, const Vec3 *direction, int own, const Vec3 *guess)
{
    const PlacedRound *rounds = search->rounds;
    double squared = squared_length(*direction);
    if (squared < HULL_SMALLEST * HULL_SMALLEST * PARALLEL_SQUARED) return;
    double between = dot(*direction, rounds[1].pose.position);
    double extents = 0;
    for (int i = 0; i < 2; i++)
        extents += rounds[i].sizes.half_length * fabs(dot(*direction, rounds[i].axis)) +
                   rounds[i].sizes.disc_radius * length(cross(*direction, rounds[i].axis));
    double scale = 1 / sqrt(squared);
    double depth = (extents - fabs(between)) * scale;
    double tie = ROUND_TIE * search->tolerance;
    if (depth > search->best.depth + tie) return;

    Vec3 normal = scaled(*direction, copysign(scale, between));
    Vec3 witness = add_scaled(*guess, normal, own * depth);
    bool has_witness = holds_point(&rounds[0], witness, search->tolerance) &&
                       holds_point(&rounds[1], add_scaled(witness, normal, -depth), search->tolerance);
    if (depth < search->best.depth - tie || has_witness > search->best.has_witness)
        search->best = (CoreAxis){normal, depth, witness, has_witness};
}

/* The other's cap meets the own core's point that lies farthest toward it. Of a rim that is parallel to the cap, that
 * is taken to be the one nearest to the cap's middle. */
static void offer_cap(AxisSearch *search, int own)
{
    const PlacedRound *round = &search->rounds[own];
    const PlacedRound *other = &search->rounds[1 - own];
    Vec3 between = sub(other->pose.position, round->pose.position);
    Vec3 toward = scaled(other->axis, copysign(1, dot(other->axis, between)));
    Vec3 radial = across_axis(round, toward);
    radial = unit(squared_length(radial) > MIN_SLOPE * MIN_SLOPE ? radial : across_axis(round, between));
    const Vec3 guess =
        add_scaled(end_of(round, copysign(1, dot(round->axis, toward))), radial, round->sizes.disc_radius);
    offer_axis(search, &toward, own, &guess);
}

/* Side against side, where the axes pass each other. `side` is square to both, and leads toward B. */
static void offer_sides(AxisSearch *search, Vec3 side)
{
    const PlacedRound *a = &search->rounds[0];
    const PlacedRound *b = &search->rounds[1];
    Vec3 across = cross(side, b->axis);
    double rate = dot(across, a->axis);
    double along = fabs(rate) > MIN_SLOPE ? dot(across, b->pose.position) / rate : dot(a->axis, b->pose.position);
    const Vec3 guess = add_scaled(scaled(a->axis, clamp(along, -a->sizes.half_length, a->sizes.half_length)), side,
                                  a->sizes.disc_radius);
    offer_axis(search, &side, 0, &guess);
}

/* ---- a rim and a curve of the other core: its axis, or one of its rims ---- */

typedef struct {
    int own;
    Vec3 center;    /* of the own rim */
    Vec3 spokes[2]; /* from there to the middle of the half that is searched, and to its end */
    const PlacedRound *other;
    Vec3 other_center;
    bool is_axis;
} RimAndCurve;

typedef struct {
    Vec3 point, tangent; /* of the rim */
    Vec3 inward;         /* from the point straight to the other's axis */
    Vec3 offset;         /* from the point to the nearest one of the curve */
} RimPoint;

/* The half is traced as t runs from -1 to 1. C libraries differ in the last bit of a sine, so none is called. */
ALWAYS_INLINE RimPoint point_of_rim(const RimAndCurve *pair, double t)
{
    double scale = 1 / (1 + t * t);
    double cosine = (1 - t * t) * scale;
    double sine = 2 * t * scale;
    RimPoint rim = {.point = add(pair->center, add_scaled(scaled(pair->spokes[0], cosine), pair->spokes[1], sine)),
                    .tangent = add_scaled(scaled(pair->spokes[1], cosine), pair->spokes[0], -sine)};
    Vec3 offset = sub(pair->other_center, rim.point);
    rim.inward = across_axis(pair->other, offset);
    rim.offset = pair->is_axis ? rim.inward
                               : add_scaled(offset, rim.inward,
                                            -pair->other->sizes.disc_radius / (length(rim.inward) + MIN_CLIP_RATE));
    return rim;
}

/* Negative while the rim draws nearer to the curve. */
ALWAYS_INLINE double slope_at(const RimAndCurve *pair, double t)
{
    RimPoint rim = point_of_rim(pair, t);
    return -dot(rim.offset, rim.tangent);
}

/* The direction that is square to both curves is the offset's, but stays accurate when the two all but meet. The offset
 * does when they run side by side. */
static void offer_rim_point(AxisSearch *search, const RimAndCurve *pair, double t)
{
    const RimPoint rim = point_of_rim(pair, t);
    const Vec3 square = cross(rim.tangent, pair->is_axis ? pair->other->axis : cross(pair->other->axis, rim.inward));
    offer_axis(search, &square, pair->own, &rim.point);
    offer_axis(search, &rim.offset, pair->own, &rim.point);
}

/* Where the slope is zero between two places, by the Illinois method. Its first step is a bisection, since one end may
 * be a farthest point, with no slope either. */
static double nearest_between(const RimAndCurve *pair, double places[2], double slopes[2])
{
    double t = 0.5 * (places[0] + places[1]);
    int last = -1;
    for (int step = 0; step < MAX_NEWTON_STEPS; step++) {
        double slope = slope_at(pair, t);
        int end = slope > 0;
        slopes[1 - end] *= end == last ? 0.5 : 1;
        places[end] = t, slopes[end] = slope, last = end;
        t = places[0] - slopes[0] * (places[1] - places[0]) / (slopes[1] - slopes[0] + MIN_CLIP_RATE);
        if (fabs(t - places[end]) < RIM_PRECISION) break;
    }
    return t;
}

static void search_rim(AxisSearch *search, const RimAndCurve *pair)
{
    const double step = 2.0 / RIM_INTERVALS;
    double slopes[RIM_INTERVALS + 1];
    for (int i = 0; i <= RIM_INTERVALS; i++) slopes[i] = slope_at(pair, i * step - 1);
    if (slopes[0] > 0) offer_rim_point(search, pair, -1);
    if (slopes[RIM_INTERVALS] <= 0) offer_rim_point(search, pair, 1);
    for (int i = 0; i < RIM_INTERVALS; i++)
        if (slopes[i] <= 0 && slopes[i + 1] > 0)
            offer_rim_point(search, pair,
                            nearest_between(pair, (double[]){i * step - 1, (i + 1) * step - 1},
                                            (double[]){slopes[i], slopes[i + 1]}));
}

static RimAndCurve rim_and_axis(const AxisSearch *search, int own, double end, Vec3 side)
{
    const PlacedRound *round = &search->rounds[own];
    const PlacedRound *other = &search->rounds[1 - own];
    Vec3 spoke = scaled(side, own ? -round->sizes.disc_radius : round->sizes.disc_radius);
    return (RimAndCurve){own,   end_of(round, end),   {spoke, cross(round->axis, spoke)},
                         other, other->pose.position, true};
}

/* Seen along the other's axis, only the rim on that axis's side of the middle can be the nearest. A bare end is tried
 * against the axis and the nearer rim. */
static void search_ends(AxisSearch *search, int own, Vec3 side)
{
    const PlacedRound *round = &search->rounds[own];
    const PlacedRound *other = &search->rounds[1 - own];
    if (round->sizes.disc_radius > 0) {
        double end = copysign(1, dot(across_axis(other, round->axis), sub(other->pose.position, round->pose.position)));
        const RimAndCurve pair = rim_and_axis(search, own, end, side);
        search_rim(search, &pair);
        return;
    }
    for (int end = -1; end <= 1; end += 2) {
        RimAndCurve pair = rim_and_axis(search, own, end, side);
        offer_rim_point(search, &pair, 0);
        pair.other_center = end_of(other, copysign(1, dot(other->axis, sub(pair.center, other->pose.position))));
        pair.is_axis = false;
        offer_rim_point(search, &pair, 0);
    }
}

/* Two rims overlap by their distance, so a pair that is farther apart than the best depth is passed over. */
static void search_rim_pairs(AxisSearch *search, Vec3 side, double enough)
{
    const PlacedRound *a = &search->rounds[0];
    const PlacedRound *b = &search->rounds[1];
    double sine = length(cross(a->axis, b->axis));
    for (int ends = 0; ends < 4 && search->best.depth >= enough; ends++) {
        RimAndCurve pair = rim_and_axis(search, 0, ends & 1 ? 1 : -1, side);
        pair.other_center = end_of(b, ends & 2 ? 1 : -1);
        pair.is_axis = false;
        Vec3 between = sub(pair.other_center, pair.center);
        double least = max(max(fabs(dot(between, a->axis)) - sine * b->sizes.disc_radius,
                               fabs(dot(between, b->axis)) - sine * a->sizes.disc_radius),
                           length(between) - a->sizes.disc_radius - b->sizes.disc_radius);
        if (search->best.depth < 0 || least <= search->best.depth + search->tolerance) search_rim(search, &pair);
    }
}

/* ---- all of it ---- */

/* A unit vector that is square to both axes, and leads toward B. */
static Vec3 common_side(const PlacedRound rounds[2])
{
    Vec3 between = rounds[1].pose.position;
    Vec3 side = cross(rounds[0].axis, rounds[1].axis);
    if (squared_length(side) <= PARALLEL_SQUARED) side = across_axis(&rounds[0], between);
    side = squared_length(side) > 0 ? unit(side) : frame_around(rounds[0].axis).row[0];
    return scaled(side, copysign(1, dot(side, between)));
}

/* A witness across a gap proves the distance. */
static inline bool is_settled(const AxisSearch *search, double enough)
{
    return search->best.depth < enough || (search->best.depth < 0 && search->best.has_witness);
}

CoreAxis ods_least_overlap_of_cores(const PlacedRound rounds[2], double enough, double tolerance)
{
    AxisSearch search = {rounds, tolerance, {.depth = INFINITY}};
    Vec3 side = common_side(rounds);
    offer_sides(&search, side);
    for (int own = 0; own < 2; own++) offer_cap(&search, own);
    for (int own = 0; own < 2 && !is_settled(&search, enough); own++) search_ends(&search, own, side);
    if (rounds[0].sizes.disc_radius > 0 && rounds[1].sizes.disc_radius > 0 && !is_settled(&search, enough))
        search_rim_pairs(&search, side, enough);
    return search.best;
}

/* The least overlap of two cores is along a normal of their Minkowski difference. These are tried in order of cost,
 * until one is proven to be the best:
 *
 *   1. a cap's, or the one that is square to both axes;
 *   2. one at which a rim, or the end of a core without a disc, comes closest to the other's side;
 *   3. one at which two rims come closest.
 *
 * The two extend alike to either side of the plane that holds both axes' directions. So the best normal leads to that
 * side of it on which B lies, and only that half of each rim is searched. */
#include "round_round_axis.h"

#include "../geometry/ellipse.h"

typedef struct {
    const PlacedRound *rounds;
    Vec3 side;           /* a unit vector that is square to both axes, and leads toward B */
    double sine, cosine; /* of the angle between the axes; neither is negative */
    double enough, tolerance;
    CoreAxis best;
    bool is_settled;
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

/* From the own core's middle to the other's. */
static inline Vec3 way_from(const AxisSearch *search, int own)
{
    return scaled(search->rounds[1].pose.position, own ? -1 : 1);
}

/* Negative outside. */
static inline double depth_in_core(const PlacedRound *round, Vec3 point)
{
    Vec3 offset = sub(point, round->pose.position);
    return min(round->sizes.half_length - fabs(dot(offset, round->axis)),
               round->sizes.disc_radius - length(across_axis(round, offset)));
}

static inline bool is_too_deep(const AxisSearch *search, double depth)
{
    return depth > search->best.depth + ROUND_TIE * search->tolerance;
}

/* The normal leads from A to B, and the guess is the own core's point that faces the other. Of axes that tie, as
 * between parallel faces, one whose guess is right wins.
 *
 * Across a gap, a right guess proves the distance. In an overlap it proves the depth if it lies that deep in the other
 * core, since no shorter move in any direction would free it. */
static void offer_axis(AxisSearch *search, const Vec3 *normal, double depth, int own, const Vec3 *guess)
{
    double tie = ROUND_TIE * search->tolerance;
    Vec3 witness = add_scaled(*guess, *normal, own * depth);
    double in_other = depth_in_core(&search->rounds[1 - own], add_scaled(witness, *normal, (own - 1) * depth));
    bool has_witness = in_other >= -search->tolerance;
    if (depth >= search->best.depth - tie && has_witness <= search->best.has_witness) return;
    search->best = (CoreAxis){*normal, depth, witness, has_witness};
    search->is_settled =
        depth < search->enough ||
        (has_witness &&
         (depth <= 0 || depth_in_core(&search->rounds[1 - own], *guess) >= depth - tie ||
          depth_in_core(&search->rounds[own], add_scaled(*guess, *normal, own ? depth : -depth)) >= depth - tie));
}

/* In whichever sense is the better. */
static void offer_direction(AxisSearch *search, const Vec3 *direction, int own, const Vec3 *guess)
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
    const Vec3 normal = scaled(*direction, copysign(scale, between));
    if (!is_too_deep(search, depth)) offer_axis(search, &normal, depth, own, guess);
}

/* ---- 1. caps and sides ---- */

static inline double depth_at_cap(const AxisSearch *search, int own)
{
    const RoundSizes sizes = search->rounds[own].sizes;
    const PlacedRound *other = &search->rounds[1 - own];
    return other->sizes.half_length + sizes.half_length * search->cosine + sizes.disc_radius * search->sine -
           fabs(dot(other->axis, search->rounds[1].pose.position));
}

/* The other's cap meets the own core's point that lies farthest toward it. Of a rim that is parallel to the cap, that
 * is taken to be the one nearest to the cap's middle. */
static void offer_cap(AxisSearch *search, int own, double depth)
{
    const PlacedRound *round = &search->rounds[own];
    const Vec3 *cap_axis = &search->rounds[1 - own].axis;
    Vec3 between = way_from(search, own);
    Vec3 toward = scaled(*cap_axis, copysign(1, dot(*cap_axis, between)));
    Vec3 radial = unit(across_axis(round, search->sine > MIN_SLOPE ? toward : between));
    const Vec3 guess =
        add_scaled(end_of(round, copysign(1, dot(round->axis, toward))), radial, round->sizes.disc_radius);
    const Vec3 normal = scaled(toward, own ? -1 : 1);
    offer_axis(search, &normal, depth, own, &guess);
}

/* Side against side, where the axes pass each other. */
static void offer_sides(AxisSearch *search, double depth)
{
    const PlacedRound *a = &search->rounds[0];
    const PlacedRound *b = &search->rounds[1];
    Vec3 across = cross(search->side, b->axis);
    double rate = dot(across, a->axis);
    double along = fabs(rate) > MIN_SLOPE ? dot(across, b->pose.position) / rate : dot(a->axis, b->pose.position);
    const Vec3 guess = add_scaled(scaled(a->axis, clamp(along, -a->sizes.half_length, a->sizes.half_length)),
                                  search->side, a->sizes.disc_radius);
    offer_axis(search, &search->side, depth, 0, &guess);
}

static void search_caps_and_sides(AxisSearch *search)
{
    const PlacedRound *rounds = search->rounds;
    double at_sides =
        rounds[0].sizes.disc_radius + rounds[1].sizes.disc_radius - dot(search->side, rounds[1].pose.position);
    const double at_caps[2] = {depth_at_cap(search, 0), depth_at_cap(search, 1)};
    double most = min(at_sides, min(at_caps[0], at_caps[1])) + ROUND_TIE * search->tolerance;
    if (at_sides <= most) offer_sides(search, at_sides);
    for (int own = 0; own < 2; own++)
        if (at_caps[own] <= most) offer_cap(search, own, at_caps[own]);
}

/* ---- 2. an end and a side ---- */

/* Seen along the other's axis, that axis is a point, and the nearer rim an ellipse. */
static void offer_rim_at_side(AxisSearch *search, int own)
{
    const PlacedRound *round = &search->rounds[own];
    Vec3 between = way_from(search, own);
    Vec3 side = scaled(search->side, own ? -1 : 1);
    Vec3 outward = cross(search->rounds[1 - own].axis, side);
    outward = scaled(outward, copysign(1, dot(outward, between)));
    double slope = slope_to_ellipse(round->sizes.disc_radius, search->cosine,
                                    dot(outward, between) - search->sine * round->sizes.half_length, dot(side, between),
                                    ROUND_TIE * search->tolerance);
    const Vec3 direction = add_scaled(outward, side, slope);
    const Vec3 guess = add_scaled(end_of(round, copysign(1, dot(round->axis, outward))),
                                  unit(across_axis(round, direction)), round->sizes.disc_radius);
    offer_direction(search, &direction, own, &guess);
}

/* The line to the other core's nearest point, or from within its width the line to its side. */
static void offer_bare_end(AxisSearch *search, int own, double end)
{
    const PlacedRound *other = &search->rounds[1 - own];
    const Vec3 point = end_of(&search->rounds[own], end);
    Vec3 offset = sub(point, other->pose.position);
    double along = dot(offset, other->axis);
    Vec3 direction = across_axis(other, offset);
    double radial = length(direction);
    if (radial > other->sizes.disc_radius)
        direction = add_scaled(scaled(direction, radial - other->sizes.disc_radius), other->axis,
                               radial * (along - clamp(along, -other->sizes.half_length, other->sizes.half_length)));
    offer_direction(search, &direction, own, &point);
}

static void search_ends(AxisSearch *search, int own)
{
    const PlacedRound *round = &search->rounds[own];
    if (round->sizes.disc_radius > 0) {
        offer_rim_at_side(search, own);
        return;
    }
    double nearer = copysign(1, dot(round->axis, way_from(search, own)));
    offer_bare_end(search, own, nearer);
    if (!search->is_settled) offer_bare_end(search, own, -nearer);
}

/* ---- 3. two rims. The smaller is traced, since the distance from the larger changes the more gently. ---- */

typedef struct {
    int own;
    Vec3 center;    /* of the own rim, from the other's */
    Vec3 spokes[2]; /* from there to the middle of the half that is traced, and to its end */
    double radius, other_radius;
    Vec3 other_center;
    double squared;    /* the mean of the squared distance from the other's centre */
    double pulls[2];   /* each spoke's product with the centre */
    double heights[2]; /* along the other's axis, of the centre and of the second spoke. The first is level */
} RimPair;

/* The half is traced as t runs from -1 to 1. C libraries differ in the last bit of a sine, so none is called. */
typedef struct {
    double cosine, sine;
} RimAngle;

ALWAYS_INLINE RimAngle angle_at(double t)
{
    double scale = 1 / (1 + t * t);
    return (RimAngle){(1 - t * t) * scale, 2 * t * scale};
}

/* The distance from the other rim, and the first and the second derivative by the angle of half its square. Those two
 * are multiplied by the distance from the other's axis. */
typedef struct {
    double distance, first, second;
} RimSlope;

ALWAYS_INLINE RimSlope slope_at(const RimPair *pair, RimAngle angle)
{
    double pull = pair->pulls[0] * angle.cosine + pair->pulls[1] * angle.sine;
    double pull_rate = pair->pulls[1] * angle.cosine - pair->pulls[0] * angle.sine;
    double rise = pair->heights[1] * angle.sine;
    double rise_rate = pair->heights[1] * angle.cosine;
    double height = pair->heights[0] + rise;
    double squared = max(pair->squared + 2 * pull - height * height, MIN_CLIP_RATE);
    double radial = sqrt(squared);
    double outward = pull_rate - height * rise_rate;
    double beside = radial - pair->other_radius;
    return (RimSlope){sqrt(beside * beside + height * height), pull_rate * radial - pair->other_radius * outward,
                      pair->other_radius *
                              (pull + rise_rate * rise_rate - height * rise + outward * outward / squared) -
                          pull * radial};
}

/* Where the slope is zero between two places, by Newton's method. A step that would leave them is a bisection. */
static double nearest_between(const RimPair *pair, double places[2], const double slopes[2])
{
    double t = places[0] - slopes[0] * (places[1] - places[0]) / (slopes[1] - slopes[0]);
    for (int step = 0; step < MAX_NEWTON_STEPS; step++) {
        RimAngle angle = angle_at(t);
        RimSlope slope = slope_at(pair, angle);
        double rate = slope.second * (1 + angle.cosine);
        places[slope.first > 0] = t;
        bool stays_within = fabs(slope.first) < rate * (places[1] - places[0]);
        double next = stays_within ? t - slope.first / rate : 0.5 * (places[0] + places[1]);
        if (fabs(next - t) < RIM_PRECISION) return next;
        t = next;
    }
    return t;
}

/* The direction that is square to both rims is that of the line between them, but stays accurate when they all but
 * meet. The line does when they run side by side. */
static void offer_rim_point(AxisSearch *search, const RimPair *pair, double t)
{
    const PlacedRound *other = &search->rounds[1 - pair->own];
    RimAngle angle = angle_at(t);
    Vec3 offset = add(pair->center, add_scaled(scaled(pair->spokes[0], angle.cosine), pair->spokes[1], angle.sine));
    Vec3 tangent = add_scaled(scaled(pair->spokes[1], angle.cosine), pair->spokes[0], -angle.sine);
    Vec3 radial = across_axis(other, offset);
    const Vec3 point = add(pair->other_center, offset);
    const Vec3 square = cross(tangent, cross(other->axis, radial));
    offer_direction(search, &square, pair->own, &point);
    if (squared_length(square) > CROSSING_RIMS * CROSSING_RIMS * squared_length(tangent) * squared_length(radial))
        return;
    const Vec3 line = add_scaled(offset, unit(radial), -pair->other_radius);
    offer_direction(search, &line, pair->own, &point);
}

/* The depth or the gap at two rims is their distance. A witness shows that neither is greater than the best depth. */
static inline bool are_too_far(const AxisSearch *search, double distance)
{
    return search->best.has_witness && is_too_deep(search, distance);
}

static void search_arc(AxisSearch *search, const RimPair *pair, double start, double step)
{
    double slopes[RIM_INTERVALS + 1];
    for (int i = 0; i <= RIM_INTERVALS; i++) slopes[i] = slope_at(pair, angle_at(start + i * step)).first;
    if (start == -1 && slopes[0] > 0) offer_rim_point(search, pair, -1);
    if (start + RIM_INTERVALS * step == 1 && slopes[RIM_INTERVALS] <= 0) offer_rim_point(search, pair, 1);
    for (int i = 0; i < RIM_INTERVALS; i++)
        if (slopes[i] <= 0 && slopes[i + 1] > 0)
            offer_rim_point(search, pair,
                            nearest_between(pair, (double[]){start + i * step, start + (i + 1) * step}, &slopes[i]));
}

/* The arcs are searched from the nearest on. None is longer than twice the radius times its step. */
static void search_rim_pair(AxisSearch *search, const RimPair *pair)
{
    const double step = 2.0 / RIM_ARCS;
    double least[RIM_ARCS + 1];
    int nearest = 0;
    for (int i = 0; i <= RIM_ARCS; i++) least[i] = slope_at(pair, angle_at(i * step - 1)).distance;
    for (int i = 0; i < RIM_ARCS; i++) {
        least[i] = 0.5 * (least[i] + least[i + 1]) - pair->radius * step;
        nearest = least[i] < least[nearest] ? i : nearest;
    }
    for (int i = 0; i < RIM_ARCS && !search->is_settled; i++)
        if (!are_too_far(search, least[i ^ nearest]))
            search_arc(search, pair, (i ^ nearest) * step - 1, step / RIM_INTERVALS);
}

static inline double least_distance_of_rims(const AxisSearch *search, int ends)
{
    const PlacedRound *a = &search->rounds[0];
    const PlacedRound *b = &search->rounds[1];
    Vec3 between = sub(end_of(b, ends & 2 ? 1 : -1), end_of(a, ends & 1 ? 1 : -1));
    return max(max(fabs(dot(between, a->axis)) - search->sine * b->sizes.disc_radius,
                   fabs(dot(between, b->axis)) - search->sine * a->sizes.disc_radius),
               length(between) - a->sizes.disc_radius - b->sizes.disc_radius);
}

/* A bit of `ends` chooses each one's rim. */
static RimPair rim_pair_at(const AxisSearch *search, int ends)
{
    int own = search->rounds[1].sizes.disc_radius < search->rounds[0].sizes.disc_radius;
    const PlacedRound *round = &search->rounds[own];
    const PlacedRound *other = &search->rounds[1 - own];
    double radius = round->sizes.disc_radius;
    Vec3 other_center = end_of(other, ends & 2 >> own ? 1 : -1);
    Vec3 center = sub(end_of(round, ends & 1 << own ? 1 : -1), other_center);
    Vec3 first = scaled(search->side, own ? -radius : radius);
    Vec3 second = cross(round->axis, first);
    return (RimPair){own,
                     center,
                     {first, second},
                     radius,
                     other->sizes.disc_radius,
                     other_center,
                     squared_length(center) + radius * radius,
                     {dot(center, first), dot(center, second)},
                     {dot(center, other->axis), dot(second, other->axis)}};
}

static void search_rims(AxisSearch *search)
{
    double least[4];
    int nearest = 0;
    for (int ends = 0; ends < 4; ends++) {
        least[ends] = least_distance_of_rims(search, ends);
        nearest = least[ends] < least[nearest] ? ends : nearest;
    }
    for (int i = 0; i < 4 && !search->is_settled; i++) {
        if (are_too_far(search, least[i ^ nearest])) continue;
        const RimPair pair = rim_pair_at(search, i ^ nearest);
        search_rim_pair(search, &pair);
    }
}

/* ---- all of it ---- */

static void find_common_side(AxisSearch *search)
{
    const PlacedRound *rounds = search->rounds;
    Vec3 between = rounds[1].pose.position;
    Vec3 side = cross(rounds[0].axis, rounds[1].axis);
    search->sine = length(side);
    search->cosine = fabs(dot(rounds[0].axis, rounds[1].axis));
    if (squared_length(side) <= PARALLEL_SQUARED) side = across_axis(&rounds[0], between);
    side = squared_length(side) > 0 ? unit(side) : frame_around(rounds[0].axis).row[0];
    search->side = scaled(side, copysign(1, dot(side, between)));
}

CoreAxis ods_least_overlap_of_cores(const PlacedRound rounds[2], double enough, double tolerance)
{
    AxisSearch search = {rounds, .enough = enough, .tolerance = tolerance, .best = {.depth = INFINITY}};
    find_common_side(&search);
    search_caps_and_sides(&search);
    for (int own = 0; own < 2 && !search.is_settled; own++) search_ends(&search, own);
    if (rounds[0].sizes.disc_radius > 0 && rounds[1].sizes.disc_radius > 0 && !search.is_settled) search_rims(&search);
    return search.best;
}

/* Two round shapes: spheres, capsules and cylinders, with their true surfaces. All is in the first one's frame.
 *
 *   1. If their cores are apart, the axis runs through the closest points, which GJK finds.
 *   2. If not, it is the best of the normals that their Minkowski difference can have there: a cap's, one that
 *      is square to both axes, and those at which a rim comes closest to the other's axis or to one of its rims.
 *   3. Where sides or caps lie on each other, each one's supporting face gives the points of a patch. */
#include "../geometry/clip.h"
#include "../geometry/gjk.h"
#include "../geometry/reduction.h"
#include "pairs.h"
#include "unprepared.h"

typedef struct {
    RoundSizes sizes;
    Pose pose;
    Vec3 axis;
} PlacedRound;

/* ---- 2. the axis of cores that overlap ---- */

typedef struct {
    const PlacedRound *rounds;
    Vec3 normal; /* from A to B */
    double depth;
} BestAxis;

/* In whichever sense is the better. */
static void offer_axis(BestAxis *best, Vec3 direction)
{
    if (squared_length(direction) < HULL_SMALLEST * HULL_SMALLEST * PARALLEL_SQUARED) return;
    Vec3 normal = unit(direction);
    double between = dot(normal, best->rounds[1].pose.position);
    double depth = -fabs(between);
    for (int i = 0; i < 2; i++)
        depth += extent_of_round(best->rounds[i].sizes, unrotate(&best->rounds[i].pose.rotation, normal));
    if (depth < best->depth) *best = (BestAxis){best->rounds, scaled(normal, copysign(1, between)), depth};
}

/* One end of a shape, and a curve of the other: its axis, or the rim at one of its ends. */
typedef struct {
    const PlacedRound *own, *other;
    int end, other_end; /* -1 or 1; the other's is 0 for its axis */
} RimAndCurve;

/* From the rim's point toward a unit vector in its plane, to the nearest point of the curve. Also gives the direction
 * that is square to both there, which is the same one but stays accurate when the two all but meet. */
static Vec3 offset_to_curve(const RimAndCurve *pair, Vec3 outward, Vec3 *square)
{
    const PlacedRound *own = pair->own;
    const PlacedRound *other = pair->other;
    Vec3 radial = rotate(&own->pose.rotation, outward);
    Vec3 point = add_scaled(add_scaled(own->pose.position, own->axis, pair->end * own->sizes.half_length), radial,
                            own->sizes.disc_radius);
    Vec3 offset = sub(add_scaled(other->pose.position, other->axis, pair->other_end * other->sizes.half_length), point);
    Vec3 inward = add_scaled(offset, other->axis, -dot(offset, other->axis));
    if (square) *square = cross(cross(own->axis, radial), pair->other_end ? cross(other->axis, inward) : other->axis);
    return pair->other_end ? add_scaled(offset, unit(inward), -other->sizes.disc_radius) : inward;
}

static double squared_to_curve(const RimAndCurve *pair, Vec3 outward)
{
    return squared_length(offset_to_curve(pair, outward, NULL));
}

static Vec3 turned_in_plane(Vec3 v, Vec3 turn)
{
    return (Vec3){v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x, 0};
}

/* Of a turn, as its cosine and sine. C libraries differ in the last bit of those, so none is called. */
static Vec3 half_of_turn(Vec3 turn) { return unit((Vec3){turn.x + 1, turn.y, 0}); }

/* Closes in on a point of the rim that is nearer to the curve than those a turn away on either side. */
static void offer_nearest_on_rim(BestAxis *best, const RimAndCurve *pair, Vec3 outward, Vec3 turn)
{
    double least = squared_to_curve(pair, outward);
    for (int step = 0; step < RIM_HALVINGS && pair->own->sizes.disc_radius > 0; step++) {
        turn = half_of_turn(turn);
        const Vec3 beside[2] = {turned_in_plane(outward, turn), turned_in_plane(outward, (Vec3){turn.x, -turn.y, 0})};
        for (int i = 0; i < 2; i++) {
            double squared = squared_to_curve(pair, beside[i]);
            if (squared < least) least = squared, outward = beside[i];
        }
    }
    Vec3 square;
    offer_axis(best, offset_to_curve(pair, outward, &square));
    offer_axis(best, square);
}

static void search_rim(BestAxis *best, const RimAndCurve *pair)
{
    Vec3 turn = {0, 1, 0};
    for (int count = 4; count < RIM_SAMPLES; count *= 2) turn = half_of_turn(turn);
    Vec3 samples[RIM_SAMPLES] = {{1, 0, 0}};
    double squares[RIM_SAMPLES];
    int count = pair->own->sizes.disc_radius > 0 ? RIM_SAMPLES : 1;
    for (int i = 0; i < count; i++) {
        if (i > 0) samples[i] = turned_in_plane(samples[i - 1], turn);
        squares[i] = squared_to_curve(pair, samples[i]);
    }
    for (int i = 0; i < count; i++)
        if (squares[i] <= min(squares[(i + 1) % count], squares[(i + count - 1) % count]))
            offer_nearest_on_rim(best, pair, samples[i], turn);
}

static BestAxis least_overlap(const PlacedRound rounds[2], Vec3 guess)
{
    BestAxis best = {rounds, guess, INFINITY};
    offer_axis(&best, guess);
    offer_axis(&best, cross(rounds[0].axis, rounds[1].axis));
    for (int own = 0; own < 2; own++) {
        const PlacedRound *other = &rounds[1 - own];
        offer_axis(&best, other->axis);
        offer_axis(&best, frame_around(other->axis).row[0]); /* for shapes on one axis, any side will do */
        int rims = own == 0 && other->sizes.disc_radius > 0 && rounds[own].sizes.disc_radius > 0;
        for (int end = -1; end <= 1; end += 2)
            for (int other_end = -rims; other_end <= rims; other_end++)
                search_rim(&best, &(RimAndCurve){&rounds[own], other, end, other_end});
    }
    return best;
}

/* ---- 3. the patch ---- */

typedef struct {
    const PlacedRound *rounds;
    Vec3 outward[2]; /* the axis, out of each shape and in its own frame */
    double tolerance;
    ContactPatch patch;
} TwoRoundsPatch;

/* How far a point must go along the axis to reach the side or the cap that a shape turns that way. Fails if it misses.
 * The point is in the shape's frame. */
static bool distance_to_surface(RoundSizes sizes, Vec3 outward, Vec3 point, double tolerance, double *distance)
{
    if (fabs(outward.z) > NEARLY_FLAT) {
        *distance = (copysign(sizes.half_length, outward.z) - point.z) / outward.z;
        Vec3 landing = add_scaled(point, outward, *distance);
        return length((Vec3){landing.x, landing.y, 0}) <= sizes.disc_radius + tolerance;
    }
    *distance =
        span_in_circle(point.x, point.y, outward.x, outward.y, sizes.disc_radius + sizes.ball_radius + tolerance).to -
        tolerance;
    return isfinite(*distance) && fabs(point.z + *distance * outward.z) <= sizes.half_length + tolerance;
}

/* For a point of the own shape's supporting face, in the other's frame. */
static void offer_point(TwoRoundsPatch *patch, int own, Vec3 point)
{
    const PlacedRound *other = &patch->rounds[1 - own];
    double depth;
    if (!distance_to_surface(other->sizes, patch->outward[1 - own], point, patch->tolerance, &depth)) return;
    Vec3 on_a = own == 0 ? transform(&other->pose, point) : add_scaled(point, patch->outward[0], depth);
    ods_offer_to_patch(&patch->patch, on_a, depth, NO_FEATURE);
}

/* The face's corners, and the points where its edges pass the rim of the other shape's cap. */
static void offer_supporting_face(TwoRoundsPatch *patch, int own, const SupportingPolygon *face)
{
    const PlacedRound *other = &patch->rounds[1 - own];
    const Pose into_other = own == 0 ? inverse(&other->pose) : patch->rounds[1].pose;
    Vec3 outward = patch->outward[1 - own];
    for (int i = 0; i < face->count; i++) {
        Vec3 from = transform(&into_other, face->corners[i]);
        Vec3 edge = sub(transform(&into_other, face->corners[(i + 1) % face->count]), from);
        offer_point(patch, own, from);
        if (fabs(outward.z) <= NEARLY_FLAT) continue;
        Vec3 start = add_scaled(from, outward, (copysign(other->sizes.half_length, outward.z) - from.z) / outward.z);
        Vec3 along = add_scaled(edge, outward, -edge.z / outward.z);
        Span span = span_in_circle(start.x, start.y, along.x, along.y, other->sizes.disc_radius);
        if (span.from > 0 && span.from < 1) offer_point(patch, own, add_scaled(from, edge, span.from));
        if (span.to > 0 && span.to < 1) offer_point(patch, own, add_scaled(from, edge, span.to));
    }
}

/* Takes the manifold's one point, which is still in A's frame, and leaves the whole patch in the world's. */
static Status complete_manifold(const PlacedRound rounds[2], const ViewPair *pair, QuerySettings settings,
                                const Pose *world, Manifold *manifold)
{
    const ContactPoint first = manifold->points[0];
    const Pose *b = &rounds[1].pose;
    double size = max(min(pair->radii[0], pair->radii[1]), HULL_SMALLEST);
    TwoRoundsPatch patch = {rounds,
                            {neg(vec_of(first.normal)), unrotate(&b->rotation, vec_of(first.normal))},
                            .tolerance = HULL_FUZZ * size};
    SupportingPolygon faces[2];
    ods_supporting_face_of_round(rounds[0].sizes, patch.outward[0], b->position, &faces[0]);
    ods_supporting_face_of_round(rounds[1].sizes, patch.outward[1], inverse(b).position, &faces[1]);

    Arena arena;
    arena_open(&arena);
    ods_open_patch(&patch.patch, &first, size, settings.max_separation, &arena);
    for (int own = 0; own < 2 && settings.limit > 1 && faces[0].count > 0 && faces[1].count > 0; own++)
        offer_supporting_face(&patch, own, &faces[own]);
    ods_finish_patch(&patch.patch, world, manifold);
    ods_arena_close(&arena);
    return arena.failed ? STATUS_NO_MEMORY : STATUS_OK;
}

/* ---- all of it ---- */

Status ods_collide_two_rounds(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold)
{
    ViewPair pair;
    Status status = ods_view_pair(collider, &shapes[0], &shapes[1], &pair);
    if (status != STATUS_OK) return status;
    const PlacedRound rounds[2] = {{pair.views[0].round, {IDENTITY, {0, 0, 0}}, {0, 0, 1}},
                                   {pair.views[1].round, pair.b_in_a, rotate(&pair.b_in_a.rotation, (Vec3){0, 0, 1})}};
    double size = min(pair.radii[0], pair.radii[1]);
    double sizes = pair.radii[0] + pair.radii[1];

    GjkResult closest = {.normal = line_between(&pair)};
    ods_gjk_distance(pair.views, &pair.b_in_a, closest_within(settings.max_separation + radii_of(&pair), sizes),
                     &closest);
    if (closest.gap - radii_of(&pair) > settings.max_separation) return STATUS_OK;
    BestAxis best = {rounds, normal_of_gap(&closest, MAX_ASIDE * size), radii_of(&pair) - closest.gap};
    if (closest.gap <= rounding_of(&pair)) { /* with B lifted out, the closest points are the deepest ones */
        best = least_overlap(rounds, closest.normal);
        if (-best.depth > settings.max_separation) return STATUS_OK;
        Pose lifted = pair.b_in_a;
        lifted.position = add_scaled(lifted.position, best.normal, best.depth - radii_of(&pair) + HULL_FUZZ * size);
        closest.normal = best.normal;
        ods_gjk_distance(pair.views, &lifted, closest_within(INFINITY, sizes), &closest);
    }

    const Pose world = pose_of(&shapes[0]);
    add_to_manifold(manifold, add_scaled(ods_gjk_point_on_a(&closest), best.normal, pair.views[0].radius),
                    neg(best.normal), best.depth);
    return complete_manifold(rounds, &pair, settings, &world, manifold);
}

/* Two round shapes: spheres, capsules and cylinders, with their true surfaces. All is in the first one's frame.
 *
 *   1. Find the axis of least overlap, which mostly comes with its deepest or closest points (round_round_axis.c).
 *   2. If it does not, GJK finds those.
 *   3. Where sides or caps lie on each other, each one's supporting face gives the points of a patch. */
#include "../geometry/clip.h"
#include "../geometry/gjk.h"
#include "../geometry/reduction.h"
#include "pairs.h"
#include "round_round_axis.h"
#include "unprepared.h"

/* ---- 2. the witness ---- */

/* With B lifted out of an overlap, the closest points are the deepest ones. Across a gap they also give the axis. */
static void find_witness(const ViewPair *pair, double size, CoreAxis *axis)
{
    bool is_apart = axis->depth < -rounding_of(pair);
    Pose lifted = pair->b_in_a;
    if (!is_apart) lifted.position = add_scaled(lifted.position, axis->normal, axis->depth + HULL_FUZZ * size);
    GjkResult closest = {.normal = axis->normal};
    ods_gjk_distance(pair->views, &lifted, closest_within(INFINITY, pair->radii[0] + pair->radii[1]), &closest);
    axis->witness = ods_gjk_point_on_a(&closest);
    if (!is_apart) return;
    axis->normal = normal_of_gap(&closest, MAX_ASIDE * size);
    axis->depth = -closest.gap;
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

/* For a first contact that is still in A's frame. */
static Status build_manifold_of_rounds(const PlacedRound rounds[2], const ContactPoint *first, double size,
                                       QuerySettings settings, const Pose *world, Manifold *manifold)
{
    const Pose *b = &rounds[1].pose;
    const Vec3 outward[2] = {neg(vec_of(first->normal)), unrotate(&b->rotation, vec_of(first->normal))};
    SupportingPolygon faces[2];
    ods_supporting_face_of_round(rounds[0].sizes, outward[0], b->position, &faces[0]);
    ods_supporting_face_of_round(rounds[1].sizes, outward[1], unrotate(&b->rotation, neg(b->position)), &faces[1]);
    if (settings.limit == 1 || faces[0].count == 0 || faces[1].count == 0) {
        add_in_frame(manifold, world, vec_of(first->position), vec_of(first->normal), first->depth);
        return STATUS_OK;
    }

    TwoRoundsPatch patch = {rounds, {outward[0], outward[1]}, .tolerance = HULL_FUZZ * size};
    Arena arena;
    arena_open(&arena);
    ods_open_patch(&patch.patch, first, size, settings.max_separation, &arena);
    for (int own = 0; own < 2; own++) offer_supporting_face(&patch, own, &faces[own]);
    ods_finish_patch(&patch.patch, world, manifold);
    ods_arena_close(&arena);
    return arena.failed ? STATUS_NO_MEMORY : STATUS_OK;
}

/* ---- all of it ---- */

Status ods_collide_two_rounds(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold)
{
    if (settings.yes_or_no) return ods_collide_yes_or_no(collider, shapes, manifold);
    ViewPair pair;
    Status status = ods_view_pair(collider, &shapes[0], &shapes[1], &pair);
    if (status != STATUS_OK) return status;
    const PlacedRound rounds[2] = {{pair.views[0].round, {IDENTITY, {0, 0, 0}}, {0, 0, 1}},
                                   {pair.views[1].round, pair.b_in_a, rotate(&pair.b_in_a.rotation, (Vec3){0, 0, 1})}};
    double size = max(min(pair.radii[0], pair.radii[1]), HULL_SMALLEST);
    double least = -settings.max_separation - radii_of(&pair);
    double range = pair.radii[0] + pair.radii[1] + settings.max_separation;
    if (squared_length(pair.b_in_a.position) > range * range) return count_answer(collider, COUNT_SPHERES_APART);

    tally(&collider->counters, COUNT_SEARCHES, 1);
    CoreAxis axis = ods_least_overlap_of_cores(rounds, least, MAX_ASIDE * size);
    if (axis.depth >= least && !axis.has_witness) find_witness(&pair, size, &axis);
    if (axis.depth < least) return STATUS_OK;
    Vec3 point = add_scaled(axis.witness, axis.normal, pair.views[0].radius);
    const ContactPoint first = {{point.x, point.y, point.z},
                                {-axis.normal.x, -axis.normal.y, -axis.normal.z},
                                max(axis.depth + radii_of(&pair), -settings.max_separation),
                                {NO_FEATURE, NO_FEATURE}};
    const Pose world = pose_of(&shapes[0]);
    return build_manifold_of_rounds(rounds, &first, size, settings, &world, manifold);
}

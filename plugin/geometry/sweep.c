#include "sweep.h"

Sweep ods_turn_sweep(const Sweep *sweep, const Mat3 *axes)
{
    Sweep turned = *sweep;
    for (int i = 0; i < sweep->lift_count; i++) turned.lifts[i] = unrotate(axes, sweep->lifts[i]);
    turned.start_normal = unrotate(axes, sweep->start_normal);
    return turned;
}

/* For a piece that is within the skin already. Gives the hit the true normal, and returns the gap. */
static double describe_start(const ConvexView views[2], const Pose *b_in_a, const Sweep *sweep, double precision,
                             Vec3 normal_of_overlap, CastHit *hit)
{
    GjkResult closest = {.normal = hit->normal};
    ods_gjk_distance(views, b_in_a, closest_within(INFINITY, precision / MIN_OFFSET), &closest);
    if (closest.gap <= precision) {
        hit->normal = normal_of_overlap;
        return -INFINITY;
    }
    hit->normal = closest.normal;
    hit->position = add_scaled(ods_gjk_point_on_a(&closest), closest.normal, views[0].radius);
    return closest.gap - views[0].radius - views[1].radius + sweep->skin;
}

/* A hit on a seam has a normal that the lifted one does not bear out. */
static bool is_borne_out(const CastHit *hit, const CastHit *lifted, Vec3 direction)
{
    return lifted->distance <= hit->distance ||
           length(sub(hit->normal, lifted->normal)) <= 0.5 * dot(direction, lifted->normal);
}

bool ods_gjk_sweep(const ConvexView views[2], const Pose *b_in_a, Translation move, double precision,
                   Vec3 normal_of_overlap, CastHit *hit)
{
    const Sweep *sweep = move.sweep;
    const CastHit guess = *hit;
    if (!ods_gjk_cast(views, b_in_a, move, precision, hit)) return false;
    bool counts = true;
    if (hit->distance == 0) {
        double gap = describe_start(views, b_in_a, sweep, precision, normal_of_overlap, hit);
        double rate = dot(move.direction, hit->normal);
        if (rate <= 0) return false;
        counts = goes_into(sweep, gap, rate);
    }

    const Translation onward = {move.direction, move.length + sweep->size / MAX_RISE, NULL};
    for (const Vec3 *lift = sweep->lifts; lift < sweep->lifts + sweep->lift_count; lift++) {
        CastHit lifted = guess;
        if (!ods_gjk_cast(views, &(Pose){b_in_a->rotation, add(b_in_a->position, *lift)}, onward, precision, &lifted))
            return false;
        if (lifted.distance == 0 || (counts && is_borne_out(hit, &lifted, move.direction))) continue;
        *hit = lifted;
        counts = true;
    }
    return counts && hit->distance <= move.length;
}

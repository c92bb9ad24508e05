#include "sweep.h"

Sweep ods_turn_sweep(const Sweep *sweep, const Mat3 *axes)
{
    Sweep turned = *sweep;
    for (int i = 0; i < sweep->lift_count; i++) turned.lifts[i] = unrotate(axes, sweep->lifts[i]);
    turned.start_normal = unrotate(axes, sweep->start_normal);
    return turned;
}

/* Gives a hit the normal and the point of the closest pair where it stops. Returns the gap there, which is endlessly
 * negative if the cores overlap. */
static double describe_hit(const ConvexView views[2], const Pose *b_in_a, Translation move, double precision,
                           CastHit *hit)
{
    const Pose stop = {b_in_a->rotation, add_scaled(b_in_a->position, move.direction, -hit->distance)};
    GjkResult closest = {.normal = hit->normal};
    ods_gjk_distance(views, &stop, closest_within(INFINITY, precision / MIN_OFFSET), &closest);
    if (closest.gap <= precision) return -INFINITY;
    hit->normal = normal_of_gap(&closest, MAX_ASIDE * move.sweep->size);
    hit->position = add_scaled(ods_gjk_point_on_a(&closest), hit->normal, views[0].radius);
    return closest.gap - views[0].radius - views[1].radius + move.sweep->skin;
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
    if (hit->distance == 0 || squared_length(sub(hit->normal, guess.normal)) > 0) { /* a cast's normal is a step old */
        double gap = describe_hit(views, b_in_a, move, precision, hit);
        if (hit->distance == 0 && gap == -INFINITY) hit->normal = normal_of_overlap;
        double rate = dot(move.direction, hit->normal);
        if (rate <= 0) return false;
        counts = hit->distance > 0 || goes_into(sweep, gap, rate);
    }

    /* These go on past the end, so that a short move does not hide a surface that it is on. */
    const Translation onward = {move.direction, move.length + sweep->size / MAX_RISE, NULL};
    for (const Vec3 *lift = sweep->lifts; lift < sweep->lifts + sweep->lift_count; lift++) {
        CastHit lifted = guess;
        if (!ods_gjk_cast(views, &(Pose){b_in_a->rotation, add(b_in_a->position, *lift)}, onward, precision, &lifted))
            return false;
        if (lifted.distance == 0 || (counts && is_borne_out(hit, &lifted, move.direction))) continue;
        double rate = dot(move.direction, lifted.normal);
        if (rate > MAX_RISE) /* which leaves the next move some play to slide in */
            lifted.distance = max(lifted.distance - 0.5 * sweep->play / rate, hit->distance);
        *hit = lifted;
        counts = true;
    }
    return counts && hit->distance <= move.length;
}

#include "support/judge.h"

Pose pose_between(const Body *first, const Body *second)
{
    Pose back = inverse(&(Pose){first->pose.rotation, {0, 0, 0}});
    return compose(back, (Pose){second->pose.rotation, sub(second->pose.position, first->pose.position)});
}

static double outside(const Body *body, Vec3 point)
{
    return distance_outside(body->solid, unrotate(&body->pose.rotation, sub(point, body->pose.position)));
}

static double position_rounding(const Body *body)
{
    return 4 * 0x1p-52 * (length(body->pose.position) + length(body->solid->mean));
}

static const char *common_fault(double depth, double band, double allowed, const Answer *answer)
{
    if (answer->count == 0) return depth > band ? "missed an overlap" : NULL;
    if (depth < -band) return "contact across a gap";
    if (!(fabs(length(answer->normal) - 1) < 1e-6)) return "the normal is not of unit length";
    if (!(fabs(answer->depths[0] - max(depth, 0)) <= allowed)) return "wrong depth";
    for (int i = 0; i < answer->count; i++) {
        if (!(answer->depths[i] >= 0) || !isfinite(length(answer->positions[i])))
            return "a contact is negative or not finite";
        if (answer->depths[i] > answer->depths[0] + band) return "the deepest point is not first";
    }
    return NULL;
}

/* A solver counts each contact, so two on one spot push twice as hard. */
static const char *twin_fault(const Answer *answer, double radius)
{
    for (int i = 0; i < answer->count; i++)
        for (int k = 0; k < i; k++)
            if (length(sub(answer->positions[i], answer->positions[k])) <= TWIN_DISTANCE * radius)
                return "two contacts are twins";
    return NULL;
}

const char *pair_fault(const Body *first, const Body *second, double depth, double slack, const Answer *answer)
{
    /* A single point is given a size of 1e-15. */
    double band = band_of(first->solid, second->solid) + position_rounding(first) + position_rounding(second) + 1e-14;
    double allowed = band + slack * min(first->solid->radius, second->solid->radius);
    const char *fault = common_fault(depth, band, allowed, answer);
    if (fault || answer->count == 0) return fault;

    Pose between = pose_between(first, second);
    Vec3 out_of_first = neg(unrotate(&first->pose.rotation, answer->normal));
    if (overlap_along(first->solid, second->solid, &between, out_of_first) > max(depth, 0) + allowed)
        return "wrong normal";
    for (int i = 0; i < answer->count; i++) {
        Vec3 p = answer->positions[i], across = scaled(answer->normal, answer->depths[i]);
        double from_first = max(fabs(outside(first, p)), fabs(outside(second, add(p, across))));
        double from_second = max(fabs(outside(second, p)), fabs(outside(first, sub(p, across))));
        if (min(from_first, from_second) > allowed)
            return "a point's depth does not reach from one surface to the other";
    }
    return twin_fault(answer, min(first->solid->radius, second->solid->radius));
}

const char *plane_fault(const Body *body, Vec3 normal, double offset, const Answer *answer)
{
    double depth = -INFINITY, band = 1e-5 * body->solid->radius + position_rounding(body) + 1e-14;
    for (int i = 0; i < body->solid->cloud.count; i++)
        depth = max(depth, offset - dot(normal, transform(&body->pose, body->solid->cloud.points[i])));
    const char *fault = common_fault(depth, band, band, answer);
    if (fault || answer->count == 0) return fault;
    if (length(sub(normal, answer->normal)) > 1e-6) return "wrong normal";
    for (int i = 0; i < answer->count; i++) {
        if (outside(body, answer->positions[i]) > band) return "a point is outside the hull";
        if (fabs(offset - dot(normal, answer->positions[i]) - answer->depths[i]) > band)
            return "a point lacks its own depth";
    }
    return twin_fault(answer, body->solid->radius);
}

double spanned_area(const Answer *answer)
{
    const Vec3 *p = answer->positions;
    double twice = 0;
    if (answer->count == 3) twice = fabs(dot(cross(sub(p[1], p[0]), sub(p[2], p[0])), answer->normal));
    for (int i = 1; answer->count == 4 && i < 4; i++) /* whichever two lines are the diagonals */
        twice = max(twice, fabs(dot(cross(sub(p[i], p[0]), sub(p[i % 3 + 1], p[(i + 1) % 3 + 1])), answer->normal)));
    return twice / 2;
}

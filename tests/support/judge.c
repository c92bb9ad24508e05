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

const char *pair_fault(const Body *first, const Body *second, double depth, const Answer *answer)
{
    /* A single point is given a size of 1e-15. */
    double band = band_of(first->solid, second->solid) + position_rounding(first) + position_rounding(second) + 1e-14;
    double allowed = band + CONTRACT_SLACK * min(first->solid->radius, second->solid->radius);
    const char *fault = common_fault(depth, band, allowed, answer);
    if (fault || answer->count == 0) return fault;

    Pose between = pose_between(first, second);
    Vec3 out_of_first = neg(unrotate(&first->pose.rotation, answer->normal));
    if (overlap_along(first->solid, second->solid, &between, out_of_first) > max(depth, 0) + allowed)
        return "wrong normal";
    for (int i = 0; i < answer->count; i++) {
        Vec3 p = answer->positions[i];
        Vec3 across = scaled(answer->normal, answer->depths[i]);
        double from_first = max(fabs(outside(first, p)), fabs(outside(second, add(p, across))));
        double from_second = max(fabs(outside(second, p)), fabs(outside(first, sub(p, across))));
        if (min(from_first, from_second) > allowed)
            return "a point's depth does not reach from one surface to the other";
    }
    return twin_fault(answer, min(first->solid->radius, second->solid->radius));
}

const char *plane_fault(const Body *body, Vec3 normal, double offset, const Answer *answer)
{
    double depth = -INFINITY;
    double band = 1e-5 * body->solid->radius + position_rounding(body) + 1e-14;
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

static RoundBody round_beside(const Body *body, const Partner *partner)
{
    bool is_cylinder = partner->kind == SHAPE_CYLINDER;
    return (RoundBody){partner->kind == SHAPE_SPHERE ? 0 : partner->sizes[1] / 2, is_cylinder ? partner->sizes[0] : 0,
                       is_cylinder ? 0 : partner->sizes[0], pose_between(body, &(Body){NULL, partner->pose})};
}

void move_to_depth(const Body *body, Partner *partner, double depth)
{
    RoundBody round = round_beside(body, partner);
    Vec3 direction;
    double way = round_depth(body->solid, &round, &direction) -
                 depth * max(min(body->solid->radius, radius_of_round(&round)), 1e-3);
    partner->pose.position = add_scaled(partner->pose.position, rotate(&body->pose.rotation, direction), way);
}

static double round_band(const Body *body, const RoundBody *round)
{
    return band_of(body->solid, &(Solid){.radius = radius_of_round(round)}) + 2 * position_rounding(body) + 1e-14;
}

const char *partner_yes_or_no_fault(const Body *body, const Partner *partner, bool touches)
{
    RoundBody round = round_beside(body, partner);
    Vec3 direction;
    double depth = round_depth(body->solid, &round, &direction);
    return (touches ? -depth : depth) > round_band(body, &round) ? "yes for no, or no for yes" : NULL;
}

static const char *round_fault(const Body *body, const Partner *partner, const Answer *answer)
{
    RoundBody round = round_beside(body, partner);
    Vec3 normal;
    double depth = round_depth(body->solid, &round, &normal);
    double radius = min(body->solid->radius, radius_of_round(&round));
    double allowed = round_band(body, &round) + CONTRACT_SLACK * radius;
    const char *fault = common_fault(depth, round_band(body, &round), allowed, answer);
    if (fault || answer->count == 0) return fault;

    normal = unrotate(&body->pose.rotation, answer->normal);
    if (round_overlap_along(body->solid, &round, neg(normal)) > max(depth, 0) + allowed) return "wrong normal";
    for (int i = 0; i < answer->count; i++) {
        Vec3 p = unrotate(&body->pose.rotation, sub(answer->positions[i], body->pose.position));
        Vec3 across = scaled(normal, answer->depths[i]);
        double from_hull =
            max(fabs(distance_outside(body->solid, p)), fabs(distance_outside_round(&round, add(p, across))));
        double from_round =
            max(fabs(distance_outside_round(&round, p)), fabs(distance_outside(body->solid, sub(p, across))));
        if (min(from_hull, from_round) > allowed) return "a point's depth does not reach from one surface to the other";
    }
    return twin_fault(answer, radius);
}

/* The crossing must lie between those of the solid shrunk and grown by the band. */
static const char *ray_fault(const Body *body, const Partner *ray, const Answer *answer)
{
    Pose pose = pose_between(body, &(Body){NULL, ray->pose});
    Vec3 way = rotate(&pose.rotation, (Vec3){0, 0, 1});
    double band = 1e-5 * body->solid->radius + position_rounding(body) + 1e-14;
    Crossing inner = span_of_line(body->solid, pose.position, way, -band);
    Crossing outer = span_of_line(body->solid, pose.position, way, band);
    bool pierces = inner.entry < inner.exit && inner.exit > 0;
    double latest = pierces && outer.entry > 0 ? inner.entry : outer.exit;
    if (answer->count == 0) return pierces && latest < ray->sizes[0] ? "missed a crossing" : NULL;

    double depth = answer->depths[0];
    bool starts_inside = pierces && inner.entry < 0;
    if (answer->count > 1 || !(depth >= 0 && depth <= ray->sizes[0])) return "not one contact within the ray's length";
    if (depth < (starts_inside ? inner.exit : outer.entry) || depth > latest) return "wrong distance";
    Vec3 point = add_scaled(pose.position, way, depth);
    if (length(sub(transform(&body->pose, point), answer->positions[0])) > band)
        return "the point is not at its distance";
    Vec3 normal = unrotate(&body->pose.rotation, answer->normal);
    if (dot(normal, way) < -1e-6 || !(fabs(length(normal) - 1) < 1e-6)) return "the normal does not face the ray";
    const RoundBody at_point = {.pose = pose_at(point)};
    double overlap = min(round_overlap_along(body->solid, &at_point, normal),
                         round_overlap_along(body->solid, &at_point, neg(normal)));
    return overlap > band ? "the normal is not the surface's" : NULL;
}

const char *partner_fault(const Body *body, const Partner *partner, const Answer *answer)
{
    return partner->kind == SHAPE_RAY ? ray_fault(body, partner, answer) : round_fault(body, partner, answer);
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

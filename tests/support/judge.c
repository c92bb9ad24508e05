#include "support/judge.h"

#include "oracle/models.h"

#include <float.h>

/* ---- what holds for every answer ---- */

typedef struct {
    double radius; /* the smaller */
    double band, slack;
} Tolerances;

static double rounding_of_position(const Body *body)
{
    return 4 * DBL_EPSILON * (length(body->pose.position) + (body->solid ? length(body->solid->mean) : 0));
}

/* Against a plane or a ray. A single point is given a size of 1e-15. */
static double lone_band_of(const Body *body)
{
    return 1e-5 * radius_of_body(body) + rounding_of_position(body) + 1e-14;
}

static Tolerances tolerances_of(double radius, double other_radius, double rounding)
{
    double smaller = min(radius, other_radius);
    double band = 1e-4 * smaller + 1e-5 * max(radius, other_radius) + rounding;
    return (Tolerances){smaller, band, band + CONTRACT_SLACK * smaller};
}

static Tolerances tolerances_between(const Body *first, const Body *second)
{
    return tolerances_of(radius_of_body(first), radius_of_body(second),
                         rounding_of_position(first) + rounding_of_position(second) + 1e-14);
}

double band_of_bodies(const Body *first, const Body *second) { return tolerances_between(first, second).band; }

/* There must be contacts if the overlap is at least `sure`, and there may be if it is at most `possible`. */
static const char *presence_fault(const Answer *answer, double sure, double possible, double band)
{
    if (answer->count < 0) return "refused";
    if (answer->count == 0) return sure > band ? "missed an overlap" : NULL;
    return possible < -band ? "contact across a gap" : NULL;
}

static bool is_unit(Vec3 normal) { return fabs(length(normal) - 1) < 1e-6; }

/* A solver counts each contact, so two on one spot push twice as hard. */
static const char *format_fault(const Answer *answer, double radius, double max_separation)
{
    for (const AnswerPoint *point = answer->at; point < answer->at + answer->count; point++) {
        if (!is_unit(point->normal)) return "a normal is not of unit length";
        if (!(point->depth >= -max_separation) || !isfinite(length(point->position)))
            return "a contact is too far apart, or not finite";
        if (point->depth > answer->at[0].depth + 1e-7 * fabs(point->depth)) return "the deepest point is not first";
        int alike = 0;
        for (const AnswerPoint *other = answer->at; other < point; other++) {
            if (length(sub(other->normal, point->normal)) > 1e-5) continue;
            if (length(sub(other->position, point->position)) <= TWIN_DISTANCE * radius)
                return "two contacts are twins";
            if (++alike == 4) return "a normal has more than four contacts";
        }
    }
    return NULL;
}

/* ---- two solids ---- */

/* Measured around the first body, so that no digits are lost far from the origin. */
static double overlap_along_normal(const Body *first, const Body *second, Vec3 normal)
{
    Body bodies[2] = {*first, *second};
    for (int i = 0; i < 2; i++) bodies[i].pose.position = sub(bodies[i].pose.position, first->pose.position);
    return reach_of(&bodies[0], neg(normal)) + reach_of(&bodies[1], normal);
}

/* A point of an overlap may lie on either body, and a point across a gap lies on the first. */
static bool joins_surfaces(const Body *first, const Body *second, const AnswerPoint *point, double slack)
{
    Vec3 p = point->position;
    Vec3 across = scaled(point->normal, point->depth);
    double from_first = max(fabs(outside_body(first, p)), fabs(outside_body(second, add(p, across))));
    double from_second = max(fabs(outside_body(second, p)), fabs(outside_body(first, sub(p, across))));
    return from_first <= slack || (point->depth >= 0 && from_second <= slack);
}

const char *depth_fault(const Body *first, const Body *second, double depth, double max_separation,
                        const Answer *answer)
{
    Tolerances allowed = tolerances_between(first, second);
    const char *fault = presence_fault(answer, depth + max_separation, depth + max_separation, allowed.band);
    if (fault || answer->count == 0) return fault;
    const AnswerPoint *deepest = answer->at;
    double expected = max(depth, -max_separation);
    if (!(fabs(deepest->depth - expected) <= allowed.slack)) return "wrong depth";
    if (fabs(depth) > allowed.band && (depth < 0) != (deepest->depth < 0)) return "the depth has the wrong sign";
    if (!(overlap_along_normal(first, second, deepest->normal) <= expected + allowed.slack)) return "wrong normal";
    for (const AnswerPoint *point = answer->at; point < answer->at + answer->count; point++) {
        if (length(sub(point->normal, deepest->normal)) > 1e-5) return "two solids have more than one normal";
        if (!joins_surfaces(first, second, point, allowed.slack))
            return "a point's depth does not reach from one surface to the other";
    }
    return format_fault(answer, allowed.radius, max_separation);
}

const char *yes_or_no_fault(const Body *first, const Body *second, const Answer *answer)
{
    Vec3 direction;
    double depth = depth_between(first, second, &direction);
    const char *fault = presence_fault(answer, depth, depth, band_of_bodies(first, second));
    return fault ? fault : format_fault(answer, 0, 0);
}

/* ---- a ray, a plane ---- */

/* The crossing must lie between those of the solid shrunk and grown by the band. */
static const char *ray_fault(const Body *body, const Body *ray, const Answer *answer)
{
    Pose pose = pose_between(body, ray);
    Vec3 direction = rotate(&pose.rotation, (Vec3){0, 0, 1});
    double band = lone_band_of(body);
    LineSpan inner = span_of_line(body->solid, pose.position, direction, -band);
    LineSpan outer = span_of_line(body->solid, pose.position, direction, band);
    bool pierces = inner.entry < inner.exit && inner.exit > 0;
    double latest = pierces && outer.entry > 0 ? inner.entry : outer.exit;
    if (answer->count < 0) return "refused";
    if (answer->count == 0) return pierces && latest < ray->sizes[0] ? "missed a crossing" : NULL;

    double depth = answer->at[0].depth;
    bool starts_inside = pierces && inner.entry < 0;
    if (answer->count > 1 || !(depth >= 0 && depth <= ray->sizes[0])) return "not one contact within the ray's length";
    if (depth < (starts_inside ? inner.exit : outer.entry) || depth > latest) return "wrong distance";
    Vec3 point = add_scaled(pose.position, direction, depth);
    if (length(sub(transform(&body->pose, point), answer->at[0].position)) > band)
        return "the point is not at its distance";
    Vec3 normal = unrotate(&body->pose.rotation, answer->at[0].normal);
    if (dot(normal, direction) < -1e-6 || !is_unit(normal)) return "the normal does not face the ray";
    const RoundBody at_point = {.pose = pose_at(point)};
    double overlap = min(round_overlap_along(body->solid, &at_point, normal),
                         round_overlap_along(body->solid, &at_point, neg(normal)));
    return overlap > band ? "the normal is not the surface's" : NULL;
}

const char *pair_fault(const Body *first, const Body *second, double max_separation, const Answer *answer)
{
    Vec3 direction;
    if (second->kind == SHAPE_RAY) return ray_fault(first, second, answer);
    return depth_fault(first, second, depth_between(first, second, &direction), max_separation, answer);
}

const char *plane_fault(const Body *body, Vec3 normal, double offset, const Answer *answer)
{
    double depth = offset + reach_of(body, neg(normal));
    double band = lone_band_of(body);
    const char *fault = presence_fault(answer, depth, depth, band);
    if (fault || answer->count == 0) return fault;
    if (!(fabs(answer->at[0].depth - max(depth, 0)) <= band)) return "wrong depth";
    for (const AnswerPoint *point = answer->at; point < answer->at + answer->count; point++) {
        if (length(sub(normal, point->normal)) > 1e-6) return "wrong normal";
        if (outside_body(body, point->position) > band) return "a point is outside the hull";
        if (fabs(offset - dot(normal, point->position) - point->depth) > band) return "a point lacks its own depth";
    }
    return format_fault(answer, radius_of_body(body), 0);
}

/* ---- a cast ---- */

/* A gap that is closing shows that nothing is met before it has closed, and one that is not, that nothing ever is. Even
 * a move that only grazes is decided in a few dozen steps, each of which halves what is left. */
static const char *miss_fault(const Body *first, const Body *second, Vec3 move, double least_gap, double band)
{
    enum { MAX_STEPS = 200 };
    Body moved = *first;
    double fraction = 0;
    for (int step = 0; step < MAX_STEPS; step++) {
        Vec3 direction;
        moved.pose.position = add_scaled(first->pose.position, move, min(fraction, 1));
        double depth = depth_between(&moved, second, &direction) + least_gap;
        if (depth > band) return "missed a hit";
        if (dot(direction, move) <= 0 || fraction >= 1) return NULL;
        fraction += (1.5 * band - depth) / dot(direction, move);
    }
    return "the judge cannot tell whether the cast hits";
}

const char *cast_fault(const Body *first, const Body *second, Vec3 move, const Answer *answer)
{
    Tolerances allowed = tolerances_between(first, second);
    allowed.band += 1e-13;
    if (answer->count < 0 || answer->count > 1) return "refused";
    if (answer->count == 0) return miss_fault(first, second, move, 0, allowed.band);
    const AnswerPoint *hit = answer->at;
    if (!(hit->depth >= 0 && hit->depth <= length(move) * (1 + 1e-6))) return "the hit is not on the way";
    if (!is_unit(hit->normal)) return "a normal is not of unit length";

    Body moved = *first;
    Vec3 direction;
    moved.pose.position = add_scaled(moved.pose.position, unit(move), hit->depth);
    double depth = depth_between(&moved, second, &direction);
    if (depth < -allowed.band) return "the hit is too early";
    if (hit->depth > 0 && (depth > allowed.band || dot(hit->normal, move) > 0)) return "the hit is too late";
    if (!(overlap_along_normal(&moved, second, hit->normal) <= depth + allowed.slack + 1e-13)) return "wrong normal";
    double outside = max(outside_body(&moved, hit->position), outside_body(second, hit->position));
    return outside <= max(depth, 0) + allowed.slack + 1e-13 ? NULL : "the point is not where they touch";
}

/* ---- distances and sweeps, against anything that is made of convex pieces ---- */

static Tolerances tolerances_for(const Body *body, Pieces other)
{
    Tolerances allowed = tolerances_between(body, other.is_surface ? body : other.at);
    double rounding = 1e-12; /* and the thickness that the oracle gives a triangle */
    for (int i = 0; other.is_surface && i < other.count; i++)
        rounding = max(2e-9 * radius_of_body(&other.at[i]), rounding);
    allowed.band += rounding;
    allowed.slack += rounding;
    return allowed;
}

static Vec3 middle_of(const Body *body)
{
    return body->solid ? transform(&body->pose, body->solid->mean) : body->pose.position;
}

/* By their bounding spheres. */
static double rough_gap(const Body *body, const Body *piece, Vec3 move)
{
    Vec3 offset = sub(middle_of(piece), middle_of(body));
    offset = add_scaled(offset, unit(move), -clamp(dot(offset, unit(move)), 0, length(move)));
    return length(offset) - 1.001 * (radius_of_body(body) + radius_of_body(piece));
}

static double gap_within(const Body *body, Pieces other, double least)
{
    Vec3 direction;
    for (const Body *piece = other.at; piece < other.at + other.count; piece++)
        if (rough_gap(body, piece, (Vec3){0, 0, 0}) < least)
            least = min(-depth_between(body, piece, &direction), least);
    return least;
}

double gap_to_pieces(const Body *body, Pieces other) { return gap_within(body, other, INFINITY); }

/* Whether some piece holds the point, and lies wholly behind the plane through it. */
static bool is_outermost(Pieces other, Vec3 point, Vec3 normal, double slack)
{
    for (const Body *piece = other.at; piece < other.at + other.count; piece++)
        if (outside_body(piece, point) <= slack &&
            reach_of(piece, normal) <= dot(point, normal) + slack + 1e-6 * radius_of_body(piece))
            return true;
    return false;
}

/* The point is on the other shape, and the body's lowest point lies so far over it. */
static const char *facing_fault(const Body *body, Pieces other, Vec3 point, Vec3 normal, double gap, double slack)
{
    if (!is_outermost(other, point, normal, slack)) return "a point is off the surface, or has a normal that it lacks";
    if (outside_body(body, add_scaled(point, normal, gap)) > slack) return "a point is not under the body";
    return -reach_of(body, neg(normal)) - dot(point, normal) >= gap - 2 * slack ? NULL : "wrong normal";
}

const char *distance_fault(const Body *body, Pieces other, double max_separation, const Answer *answer)
{
    Tolerances allowed = tolerances_for(body, other);
    double gap = gap_to_pieces(body, other);
    if (answer->count < 0) return "refused";
    if (gap <= allowed.band) return NULL;
    if (answer->count == 0) return gap < max_separation - allowed.band ? "missed a contact" : NULL;
    if (fabs(answer->at[0].depth + gap) > allowed.band) return "wrong distance";
    for (const AnswerPoint *point = answer->at; point < answer->at + answer->count; point++) {
        Vec3 far_end = add_scaled(point->position, point->normal, point->depth);
        if (fabs(outside_body(body, point->position)) > allowed.slack) return "a point is off the body";
        if (!is_outermost(other, far_end, point->normal, 2 * allowed.slack)) return "a far end is off the surface";
    }
    const AnswerPoint *first = answer->at;
    const char *fault = facing_fault(body, other, add_scaled(first->position, first->normal, first->depth),
                                     first->normal, gap, allowed.slack);
    return fault ? fault : format_fault(answer, radius_of_body(body), max_separation);
}

const char *mesh_distance_fault(Pieces first, Pieces second, double radius, double max_separation, const Answer *answer)
{
    Tolerances allowed = tolerances_of(radius, radius, 0);
    double gap = INFINITY;
    for (const Body *piece = first.at; piece < first.at + first.count; piece++) gap = gap_within(piece, second, gap);
    if (answer->count < 0) return "refused";
    if (answer->count == 0) return gap < max_separation - allowed.band ? "missed a contact" : NULL;
    const AnswerPoint *closest = answer->at;
    if (gap <= allowed.band) return closest->depth >= -2 * allowed.band ? NULL : "missed an overlap";
    if (fabs(closest->depth + gap) > allowed.band) return "wrong distance";
    if (!is_outermost(first, closest->position, neg(closest->normal), allowed.slack) ||
        !is_outermost(second, add_scaled(closest->position, closest->normal, closest->depth), closest->normal,
                      allowed.slack))
        return "a point is off its surface";
    return format_fault(answer, radius, max_separation);
}

/* A body that starts within the skin may not come nearer than it was, and may be stopped by anything there. */
const char *sweep_fault(const Body *body, Pieces other, Vec3 move, double skin, const Answer *answer)
{
    Tolerances allowed = tolerances_for(body, other);
    const AnswerPoint *hit = answer->at;
    if (answer->count < 0 || answer->count > 1) return "refused";
    if (answer->count && !(hit->depth >= 0 && hit->depth <= length(move) * (1 + 1e-6)))
        return "the hit is not on the way";
    if (answer->count && (!is_unit(hit->normal) || dot(hit->normal, move) >= 0))
        return "the normal does not oppose the move";
    double start = gap_to_pieces(body, other);
    if (other.is_surface && start < 0) return NULL;

    Vec3 way = answer->count ? scaled(unit(move), hit->depth) : move;
    double least = min(start, skin) - (start < allowed.band ? allowed.slack : 0);
    for (const Body *piece = other.at; piece < other.at + other.count; piece++) {
        const char *fault =
            rough_gap(body, piece, way) < skin ? miss_fault(body, piece, way, least, allowed.band) : NULL;
        if (fault) return fault;
    }
    if (answer->count == 0) return NULL;

    Body moved = *body;
    moved.pose.position = add(moved.pose.position, way);
    double gap = gap_to_pieces(&moved, other);
    if (gap > skin + allowed.band) return "the hit is too early";
    if (!other.is_surface && !(overlap_along_normal(&moved, other.at, hit->normal) <= allowed.slack - gap))
        return "wrong normal";
    if (start > skin + allowed.band)
        return facing_fault(&moved, other, hit->position, hit->normal, skin, allowed.slack);
    return outside_body(&moved, hit->position) <= max(2 * skin, -gap) + allowed.slack ? NULL
                                                                                      : "the point is off the body";
}

/* ---- a ground ---- */

static double distance_from_ground(const Ground *ground, int triangle, Vec3 point)
{
    if (triangle >= 0)
        return triangle < ground->triangle_count ? distance_from_triangle(ground, triangle, point) : INFINITY;
    double least = INFINITY;
    for (int i = 0; i < ground->triangle_count; i++) least = min(least, distance_from_triangle(ground, i, point));
    return least;
}

/* `reach` is how far from the point the surface may have its normal. A buried body's points lie straight under their
 * triangles. */
static const char *ground_point_fault(const Body *body, const Ground *ground, const AnswerPoint *point, double slack,
                                      double reach, bool is_buried, bool is_soup)
{
    double from_surface = is_buried ? point->depth / max(point->normal.y, 0.01) : point->depth;
    if (outside_body(body, point->position) > point->depth + slack) return "a point is off the body";
    if (distance_from_ground(ground, point->triangle, point->position) > from_surface + slack)
        return "a point is off its triangle";
    reach = 2 * (max(reach, from_surface) + slack);
    if (ground_has_normal(ground, point->position, reach, is_soup ? slack : 0, point->normal)) return NULL;
    if (!is_soup || ground->side) return "a normal is a ghost";
    /* Triangles that pass through each other make no surface. But the contact's own one must have its normal. */
    Ground own = *ground;
    own.triangles += point->triangle;
    own.triangle_count = 1;
    return ground_has_normal(&own, point->position, reach, slack, point->normal) ? NULL : "a normal is a ghost";
}

const char *ground_fault(const Body *body, const Ground *ground, GroundTruth truth, const Answer *answer)
{
    double radius = radius_of_body(body);
    Tolerances allowed = tolerances_of(radius, max(radius, ground->cell), 0);
    GroundOverlap overlap = overlap_of_body(ground, body);
    Vec3 mean = body->kind == SHAPE_CONVEX ? transform(&body->pose, body->solid->mean) : body->pose.position;
    double burial = truth.is_solid ? depth_under_ground(ground, mean) : -INFINITY;
    bool is_inside = mean.y > -FIELD_THICKNESS && max(fabs(mean.x), fabs(mean.z)) < ground->half_width - allowed.band;
    double sure = is_inside ? max(overlap.wide, burial) : overlap.wide;
    const char *fault = presence_fault(answer, sure, max(overlap.any, burial), allowed.band);
    if (fault || answer->count == 0) return fault;

    double depth = answer->at[0].depth;
    if (depth < (truth.is_level ? truth.lift : overlap.wide / 2) - allowed.slack) return "too shallow";
    if (depth > max(truth.lift, 0) * (truth.is_level ? 1 : 2) + allowed.slack && !isnan(truth.lift)) return "too deep";
    for (const AnswerPoint *point = answer->at; !fault && point < answer->at + answer->count; point++) {
        if (truth.is_level && length(sub(point->normal, (Vec3){0, 1, 0})) > 1e-3) return "a normal is a ghost";
        fault = ground_point_fault(body, ground, point, allowed.slack,
                                   isnan(truth.lift) ? max(overlap.any, depth) : truth.lift, burial > -allowed.band,
                                   isnan(truth.lift));
    }
    return fault ? fault : format_fault(answer, radius, 0);
}

/* A point of a patch may be a whole diameter from the features that gave its normal. */
static const char *mesh_point_fault(const Ground *model, const Pose *pose, const Ground *ground,
                                    const AnswerPoint *point, double slack, double reach)
{
    const Pose back = inverse(pose);
    Vec3 own = transform(&back, point->position);
    if (point->first_triangle < 0 ||
        max(distance_from_ground(model, point->first_triangle, own),
            distance_from_ground(ground, point->triangle, point->position)) > point->depth + slack)
        return "a point is off its triangles";
    bool is_had =
        isnan(reach) || (ground_has_normal(ground, point->position, reach, 1e-6, point->normal) &&
                         ground_has_normal(model, own, reach, 1e-6, rotate(&back.rotation, neg(point->normal))));
    return is_had ? NULL : "a normal is a ghost";
}

const char *meshes_fault(const Ground *model, const Pose *pose, const Ground *ground, GroundTruth truth,
                         const Answer *answer)
{
    double radius = radius_of_model(model);
    Tolerances allowed = tolerances_of(radius, max(radius, ground->cell), 0);
    GroundOverlap overlap = meeting_of_meshes(ground, model, pose).overlap;
    double burial = -INFINITY;
    for (int i = 0; truth.is_solid && i < model->vertex_count; i++)
        burial = max(burial, depth_under_ground(ground, transform(pose, model->vertices[i])));
    const char *fault = presence_fault(answer, overlap.wide, max(overlap.any, burial), allowed.band);
    if (fault || answer->count == 0) return fault;
    if (overlap.any < allowed.band && burial > allowed.band) return format_fault(answer, radius, 0);

    double depth = answer->at[0].depth;
    if (depth < (truth.is_level ? truth.lift : overlap.wide / 2) - allowed.slack && !truth.is_soup)
        return "too shallow";
    if (depth > max(truth.lift, 0) * (truth.is_level ? 1 : 2) + allowed.slack && !isnan(truth.lift)) return "too deep";
    for (const AnswerPoint *point = answer->at; !fault && point < answer->at + answer->count; point++) {
        if (truth.is_level && length(sub(point->normal, (Vec3){0, 1, 0})) > 1e-3) return "a normal is a ghost";
        double reach = point == answer->at ? 2 * (max(truth.lift, depth) + allowed.slack) : 2 * radius;
        fault = mesh_point_fault(model, pose, ground, point, allowed.slack,
                                 truth.is_level || isnan(truth.lift) ? NAN : reach);
    }
    return fault ? fault : format_fault(answer, radius, 0);
}

const char *ray_on_ground_fault(const Body *ray, const Ground *ground, const Answer *answer)
{
    double band = 1e-5 * ground->cell;
    Vec3 direction = rotate(&ray->pose.rotation, (Vec3){0, 0, 1});
    double first = way_to_crossing(ground, ray->pose.position, direction);
    if (answer->count < 0 || answer->count > 1) return "refused";
    const AnswerPoint *hit = answer->at;
    if (first + band < (answer->count ? hit->depth : ray->sizes[0])) return "missed a crossing";
    if (answer->count == 0) return NULL;
    if (!(hit->depth >= 0 && hit->depth <= ray->sizes[0])) return "the hit is not within the ray's length";
    if (length(sub(add_scaled(ray->pose.position, direction, hit->depth), hit->position)) > band)
        return "the point is not at its distance";
    if (distance_from_ground(ground, -1, hit->position) > band) return "a point is off its triangle";
    if (dot(hit->normal, direction) > 1e-6 || !is_unit(hit->normal)) return "the normal does not face the ray";
    return ground_has_normal(ground, hit->position, band, 0, scaled(hit->normal, copysign(1, hit->normal.y)))
               ? NULL
               : "the normal is not the surface's";
}

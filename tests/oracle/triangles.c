#include "oracle/triangles.h"

#include "oracle/facet.h"

#include <stdlib.h>

/* So narrow that the contract lets it be ignored. */
static bool is_hair(const Facet *facet, double radius)
{
    return facet->width < 1.01e-6 * facet->length + 4e-13 * radius;
}

/* Over all axes so far: the least overlap, and the range of lifts for which none of them separates. */
typedef struct {
    double overlap, lowest, highest;
} Verdict;

/* The greatest overlap and lift of the facets before. Infinity stands for one that is not wanted. */
typedef struct {
    double overlap, lift;
} Record;

/* Further axes can only lower a verdict. */
static bool may_beat(const Verdict *verdict, Record record)
{
    return verdict->overlap > record.overlap || (verdict->lowest <= verdict->highest && verdict->highest > record.lift);
}

/* For an axis along which the body's lowest point is at `bottom`. */
static inline void weigh_normal(Vec3 normal, double bottom, const Vec3 corners[3], Vec3 up, Verdict *verdict)
{
    double overlap = max(dot(normal, corners[0]), max(dot(normal, corners[1]), dot(normal, corners[2]))) - bottom;
    double rate = dot(normal, up);
    rate += copysign(1e-13, rate);
    verdict->overlap = min(verdict->overlap, overlap);
    if (rate > 0) verdict->highest = min(verdict->highest, overlap / rate);
    else verdict->lowest = max(verdict->lowest, overlap / rate);
}

static void weigh_axis(const Solid *solid, const Vec3 corners[3], Vec3 up, Vec3 axis, Verdict *verdict)
{
    if (length(axis) < 1e-10) return;
    axis = unit(axis);
    double bottom = INFINITY;
    double top = -INFINITY;
    for (int i = 0; i < solid->cloud.count; i++) {
        bottom = min(bottom, dot(axis, solid->cloud.points[i]));
        top = max(top, dot(axis, solid->cloud.points[i]));
    }
    weigh_normal(axis, bottom, corners, up, verdict);
    weigh_normal(neg(axis), -top, corners, up, verdict);
}

static Verdict weigh_facet(const Solid *solid, const Pose *pose, const Facet *facet, Record record)
{
    Verdict verdict = {INFINITY, -INFINITY, INFINITY};
    Pose back = inverse(pose);
    Vec3 up = rotate(&back.rotation, (Vec3){0, 1, 0});
    Vec3 normal = rotate(&back.rotation, facet->normal);
    Vec3 corners[3];
    for (int k = 0; k < 3; k++) corners[k] = transform(&back, facet->corners[k]);
    weigh_axis(solid, corners, up, normal, &verdict);
    for (int i = 0; i < solid->normal_count && may_beat(&verdict, record); i++)
        weigh_axis(solid, corners, up, solid->normals[i], &verdict);
    for (int k = 0; k < 3; k++) {
        Vec3 way = unit(sub(corners[(k + 1) % 3], corners[k]));
        weigh_axis(solid, corners, up, cross(way, normal), &verdict);
        for (int i = 0; i < solid->edge_count && may_beat(&verdict, record); i++)
            weigh_axis(solid, corners, up, cross(way, unit(solid->edges[i].way)), &verdict);
    }
    return verdict;
}

/* The first triangle of a grid's row at some z, or of the next row. Other grounds are all one row. */
static int row_start(const Ground *ground, double z, bool next)
{
    if (!ground->side) return next ? ground->triangle_count : 0;
    double cells = ground->side - 1;
    return (int)(2 * cells * clamp(floor((z + ground->half_width) / ground->cell) + next, 0, cells));
}

GroundOverlap overlap_with_ground(const Ground *ground, const Solid *solid, const Pose *pose)
{
    GroundOverlap most = {-INFINITY, -INFINITY};
    Vec3 mean = transform(pose, solid->mean);
    int end = row_start(ground, mean.z + 1.02 * solid->radius, true);
    for (int i = row_start(ground, mean.z - 1.02 * solid->radius, false); i < end; i++) {
        Facet facet = facet_of(ground, i);
        if (!comes_within(&facet, mean, 1.01 * solid->radius + 1e-3 * ground->cell)) continue;
        double overlap = weigh_facet(solid, pose, &facet, (Record){most.wide, INFINITY}).overlap;
        most.any = max(most.any, overlap);
        if (!is_hair(&facet, solid->radius)) most.wide = max(most.wide, overlap);
    }
    return most;
}

/* Whether a facet has an area, and may lie straight under or over a ball. */
static bool is_under_ball(const Facet *facet, Vec3 center, double radius)
{
    Vec3 middle = scaled(add(facet->corners[0], add(facet->corners[1], facet->corners[2])), 1.0 / 3);
    double reach = 0;
    for (int k = 0; k < 3; k++)
        reach = max(reach, hypot(facet->corners[k].x - middle.x, facet->corners[k].z - middle.z));
    return has_area(facet) && hypot(middle.x - center.x, middle.z - center.z) <= reach + radius;
}

double lift_off_ground(const Ground *ground, const Solid *solid, const Pose *pose)
{
    double lift = -INFINITY;
    Vec3 mean = transform(pose, solid->mean);
    int end = row_start(ground, mean.z + 1.02 * solid->radius, true);
    for (int i = row_start(ground, mean.z - 1.02 * solid->radius, false); i < end; i++) {
        Facet facet = facet_of(ground, i);
        if (!is_under_ball(&facet, mean, solid->radius)) continue;
        Verdict verdict = weigh_facet(solid, pose, &facet, (Record){INFINITY, lift});
        if (verdict.lowest <= verdict.highest) lift = max(lift, verdict.highest);
    }
    return lift;
}

/* ---- a mesh ---- */

typedef struct {
    Facet facet;
    Vec3 low, high;
} BoxedFacet;

static BoxedFacet boxed_facet(const Ground *mesh, int triangle, const Pose *pose)
{
    BoxedFacet boxed = {.facet = facet_of(mesh, triangle)};
    Vec3 *c = boxed.facet.corners;
    for (int k = 0; k < 3; k++) c[k] = transform(pose, c[k]);
    boxed.facet.normal = rotate(&pose->rotation, boxed.facet.normal);
    boxed.low = lower_of(c[0], lower_of(c[1], c[2]));
    boxed.high = higher_of(c[0], higher_of(c[1], c[2]));
    return boxed;
}

static Verdict weigh_two_facets(Facet own, const Facet *other, Record record)
{
    Vec3 normals[4] = {[3] = own.normal};
    SolidEdge edges[3];
    for (int k = 0; k < 3; k++) {
        edges[k].way = sub(own.corners[(k + 1) % 3], own.corners[k]);
        normals[k] = cross(unit(edges[k].way), own.normal);
    }
    const Solid flat = {{own.corners, 3}, .normals = normals, .edges = edges, .normal_count = 4, .edge_count = 3};
    return weigh_facet(&flat, &(Pose){.rotation = IDENTITY}, other, record);
}

/* Between two meshes, the contract lets a wider triangle be ignored than under a solid. */
static bool is_sliver(const Facet *facet, double radius) { return facet->width < 3e-5 * (facet->length + radius); }

MeshMeeting meeting_of_meshes(const Ground *ground, const Ground *model, const Pose *pose)
{
    MeshMeeting meeting = {{-INFINITY, -INFINITY}, -INFINITY};
    BoxedFacet *own = must_allocate((size_t)model->triangle_count + 1, sizeof *own);
    double radius = 0;
    for (int i = 0; i < model->triangle_count; i++) own[i] = boxed_facet(model, i, pose);
    for (int i = 0; i < model->vertex_count; i++) radius = max(radius, length(model->vertices[i]));
    double pad = 1e-3 * (radius + ground->cell);
    int end = row_start(ground, pose->position.z + radius + pad, true);
    for (int i = row_start(ground, pose->position.z - radius - pad, false); i < end; i++) {
        const BoxedFacet other = boxed_facet(ground, i, &(Pose){.rotation = IDENTITY});
        if (!is_under_ball(&other.facet, pose->position, radius + pad)) continue;
        for (const BoxedFacet *boxed = own; boxed < own + model->triangle_count; boxed++) {
            Vec3 gaps = higher_of(sub(boxed->low, other.high), sub(other.low, boxed->high));
            if (max(gaps.x, gaps.z) > pad || (gaps.y > pad && other.high.y - boxed->low.y < meeting.lift) ||
                !has_area(&boxed->facet))
                continue;
            Verdict verdict =
                weigh_two_facets(boxed->facet, &other.facet, (Record){meeting.overlap.wide, meeting.lift});
            if (verdict.lowest <= verdict.highest) meeting.lift = max(meeting.lift, verdict.highest);
            meeting.overlap.any = max(meeting.overlap.any, verdict.overlap);
            if (!is_sliver(&boxed->facet, radius) && !is_sliver(&other.facet, radius))
                meeting.overlap.wide = max(meeting.overlap.wide, verdict.overlap);
        }
    }
    free(own);
    return meeting;
}

/* ---- a round body ---- */

static void weigh_core_axis(const RoundBody *round, const Vec3 corners[3], Vec3 up, Vec3 axis, Verdict *verdict)
{
    if (squared_length(axis) < 1e-20) return;
    axis = unit(axis);
    double extent = round->half_length * fabs(axis.z) + round->disc_radius * sqrt(axis.x * axis.x + axis.y * axis.y);
    weigh_normal(axis, -extent, corners, up, verdict);
    weigh_normal(neg(axis), -extent, corners, up, verdict);
}

/* The body without its ball. A cylinder is measured truly, along the axes of a prism that is within 1e-5 radii of it.
 */
static Verdict weigh_core(const RoundBody *round, const Facet *facet, Record record)
{
    enum { HALF_OF_SIDES = 360 };
    const double step[2] = {cos(PI / HALF_OF_SIDES), sin(PI / HALF_OF_SIDES)};
    Verdict verdict = {INFINITY, -INFINITY, INFINITY};
    Pose back = inverse(&round->pose);
    Vec3 up = rotate(&back.rotation, (Vec3){0, 1, 0});
    Vec3 normal = rotate(&back.rotation, facet->normal);
    Vec3 corners[3];
    Vec3 ways[3];
    for (int k = 0; k < 3; k++) corners[k] = transform(&back, facet->corners[k]);
    weigh_core_axis(round, corners, up, normal, &verdict);
    weigh_core_axis(round, corners, up, (Vec3){0, 0, 1}, &verdict);
    for (int k = 0; k < 3; k++) {
        ways[k] = unit(sub(corners[(k + 1) % 3], corners[k]));
        weigh_core_axis(round, corners, up, cross(ways[k], normal), &verdict);
        weigh_core_axis(round, corners, up, cross(ways[k], (Vec3){0, 0, 1}), &verdict);
    }
    Vec3 radial = {1, 0, 0};
    for (int i = 0; i < HALF_OF_SIDES && round->disc_radius > 0 && may_beat(&verdict, record); i++) {
        weigh_core_axis(round, corners, up, radial, &verdict);
        for (int k = 0; k < 3; k++) weigh_core_axis(round, corners, up, cross(ways[k], radial), &verdict);
        radial = (Vec3){step[0] * radial.x - step[1] * radial.y, step[1] * radial.x + step[0] * radial.y, 0};
    }
    return verdict;
}

/* From the segment at the core of a sphere or a capsule, which has been raised by some lift. The nearest point of the
 * segment is an end, or in the facet's plane, or nearest to a corner or to the line of an edge. */
static double distance_after_lift(const Facet *facet, const RoundBody *round, double lift)
{
    Vec3 center = add(round->pose.position, (Vec3){0, lift, 0});
    if (round->half_length == 0) return distance_from_facet(facet, center);
    Vec3 axis = rotate(&round->pose.rotation, (Vec3){0, 0, 1});
    double places[9] = {-INFINITY, INFINITY,
                        dot(facet->normal, sub(facet->corners[0], center)) / (dot(facet->normal, axis) + 1e-200)};
    for (int k = 0; k < 3; k++) {
        Vec3 way = sub(facet->corners[(k + 1) % 3], facet->corners[k]);
        Vec3 across = cross(way, cross(axis, way));
        places[3 + k] = dot(axis, sub(facet->corners[k], center));
        places[6 + k] = dot(across, sub(facet->corners[k], center)) / (dot(across, axis) + 1e-200);
    }
    double least = INFINITY;
    for (int i = 0; i < COUNT_OF(places); i++)
        least =
            min(least, distance_from_facet(
                           facet, add_scaled(center, axis, clamp(places[i], -round->half_length, round->half_length))));
    return least;
}

GroundOverlap overlap_of_round(const Ground *ground, const RoundBody *round)
{
    GroundOverlap most = {-INFINITY, -INFINITY};
    double radius = radius_of_round(round);
    Vec3 center = round->pose.position;
    int end = row_start(ground, center.z + 1.02 * radius, true);
    for (int i = row_start(ground, center.z - 1.02 * radius, false); i < end; i++) {
        Facet facet = facet_of(ground, i);
        if (!comes_within(&facet, center, 1.01 * radius + 1e-3 * ground->cell)) continue;
        double distance = round->disc_radius > 0 ? 0 : distance_after_lift(&facet, round, 0);
        const Record record = {most.wide - round->ball_radius, INFINITY};
        double overlap =
            round->ball_radius + (distance > 1e-9 * radius ? -distance : weigh_core(round, &facet, record).overlap);
        most.any = max(most.any, overlap);
        if (!is_hair(&facet, radius)) most.wide = max(most.wide, overlap);
    }
    return most;
}

/* The distance is a convex function of the lift. So find where it is least, and from there up where it is the radius.
 */
static double lift_of_ball_off(const Facet *facet, const RoundBody *round, double low, double top)
{
    double high = top;
    for (int i = 0; i < 60 && distance_after_lift(facet, round, low) > round->ball_radius; i++) {
        double inset = 0.4 * (high - low);
        if (distance_after_lift(facet, round, low + inset) < distance_after_lift(facet, round, high - inset))
            high -= inset;
        else low += inset;
    }
    if (distance_after_lift(facet, round, low) > round->ball_radius) return -INFINITY;
    for (int i = 0; i < 50; i++) {
        double middle = 0.5 * (low + top);
        *(distance_after_lift(facet, round, middle) > round->ball_radius ? &top : &low) = middle;
    }
    return top;
}

double lift_of_round(const Ground *ground, const RoundBody *round)
{
    double lift = -INFINITY;
    double radius = radius_of_round(round);
    Vec3 center = round->pose.position;
    double half_height =
        round_overlap_along(&(Solid){.cloud = {&(Vec3){0, 0, 0}, 1}}, round, (Vec3){0, 1, 0}) + center.y;
    int end = row_start(ground, center.z + 1.02 * radius, true);
    for (int i = row_start(ground, center.z - 1.02 * radius, false); i < end; i++) {
        Facet facet = facet_of(ground, i);
        const Vec3 *corners = facet.corners;
        double low = min(corners[0].y, min(corners[1].y, corners[2].y)) - center.y - half_height;
        double top = max(corners[0].y, max(corners[1].y, corners[2].y)) - center.y + half_height;
        if (top <= lift || !is_under_ball(&facet, center, radius)) continue;
        if (round->disc_radius == 0) {
            lift = max(lift, lift_of_ball_off(&facet, round, low, top));
        } else {
            Verdict verdict = weigh_core(round, &facet, (Record){INFINITY, lift});
            if (verdict.lowest <= verdict.highest) lift = max(lift, verdict.highest);
        }
    }
    return lift;
}

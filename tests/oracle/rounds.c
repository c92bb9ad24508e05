/* Each feature of the solid proposes directions, and all of its points measure them. An edge's directions are found by
 * sampling the circle that is square to it. */
#include "oracle/rounds.h"

enum { SAMPLES = 96, REFINEMENTS = 60 };

typedef struct {
    const Solid *solid;
    const RoundBody *round;
    double least;
    Vec3 direction;
    double steepest;      /* no overlap changes faster with the angle of its direction */
    Vec3 circle[SAMPLES]; /* evenly round the z axis */
} Search;

static Vec3 axis_of(const RoundBody *round) { return rotate(&round->pose.rotation, (Vec3){0, 0, 1}); }

double radius_of_round(const RoundBody *round)
{
    return hypot(round->half_length, round->disc_radius) + round->ball_radius;
}

static inline double overlap_with_point(const RoundBody *round, Vec3 point, Vec3 direction)
{
    Vec3 axis = axis_of(round);
    return dot(direction, sub(point, round->pose.position)) + round->half_length * fabs(dot(direction, axis)) +
           round->disc_radius * length(cross(direction, axis)) + round->ball_radius;
}

double round_overlap_along(const Solid *solid, const RoundBody *round, Vec3 direction)
{
    double reach = -INFINITY;
    for (int i = 0; i < solid->cloud.count; i++)
        reach = max(reach, dot(direction, sub(solid->cloud.points[i], round->pose.position)));
    return reach + overlap_with_point(round, round->pose.position, direction);
}

double distance_outside_round(const RoundBody *round, Vec3 point)
{
    Vec3 p = unrotate(&round->pose.rotation, sub(point, round->pose.position));
    double along = fabs(p.z) - round->half_length;
    double across = hypot(p.x, p.y) - round->disc_radius;
    return hypot(max(along, 0), max(across, 0)) + min(max(along, across), 0) - round->ball_radius;
}

static void propose(Search *search, Vec3 line)
{
    Vec3 direction = unit(line);
    for (int sense = 0; sense < 2 && length(direction) > 0.5; sense++, direction = neg(direction)) {
        double overlap = round_overlap_along(search->solid, search->round, direction);
        if (overlap >= search->least) continue;
        search->least = overlap;
        search->direction = direction;
    }
}

/* Toward the side, and toward the nearest point of either rim. */
static void propose_for_point(Search *search, Vec3 point)
{
    const RoundBody *round = search->round;
    Vec3 axis = axis_of(round);
    Vec3 offset = sub(point, round->pose.position);
    Vec3 radial = cross(axis, cross(offset, axis));
    propose(search, radial);
    for (int end = -1; end <= 1; end += 2)
        propose(search,
                sub(offset, add_scaled(scaled(axis, end * round->half_length), unit(radial), round->disc_radius)));
}

static Vec3 round_z(double angle) { return (Vec3){cos(angle), sin(angle), 0}; }

static Vec3 on_circle(const Mat3 *frame, double angle) { return unrotate(frame, round_z(angle)); }

static void propose_for_edge(Search *search, const SolidEdge *edge)
{
    const double step = 2 * PI / SAMPLES;
    if (length(edge->way) < 0.5) return;
    Mat3 frame = frame_around(edge->way);
    double samples[SAMPLES];
    propose(search, cross(edge->way, axis_of(search->round)));
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = overlap_with_point(search->round, edge->start, unrotate(&frame, search->circle[i]));
    for (int i = 0; i < SAMPLES; i++) {
        if (samples[i] > samples[(i + 1) % SAMPLES] || samples[i] > samples[(i + SAMPLES - 1) % SAMPLES]) continue;
        if (round_overlap_along(search->solid, search->round, unrotate(&frame, search->circle[i])) -
                step * search->steepest >
            search->least)
            continue;
        double low = (i - 1) * step;
        double high = (i + 1) * step;
        for (int k = 0; k < REFINEMENTS; k++) {
            double inset = 0.45 * (high - low);
            if (overlap_with_point(search->round, edge->start, on_circle(&frame, low + inset)) <
                overlap_with_point(search->round, edge->start, on_circle(&frame, high - inset)))
                high -= inset;
            else low += inset;
        }
        propose(search, on_circle(&frame, low));
    }
}

double round_depth(const Solid *solid, const RoundBody *round, Vec3 *direction)
{
    Search search = {.solid = solid, .round = round, .least = INFINITY, .direction = {0, 0, 1}};
    for (int i = 0; i < SAMPLES; i++) search.circle[i] = round_z(i * 2 * PI / SAMPLES);
    for (int i = 0; i < solid->cloud.count; i++)
        search.steepest = max(search.steepest, round->half_length + round->disc_radius +
                                                   length(sub(solid->cloud.points[i], round->pose.position)));
    propose(&search, axis_of(round));
    for (int i = 0; i < solid->normal_count; i++) propose(&search, solid->normals[i]);
    for (int i = 0; i < solid->cloud.count; i++) propose_for_point(&search, solid->cloud.points[i]);
    for (int i = 0; i < solid->edge_count; i++) propose_for_edge(&search, &solid->edges[i]);
    *direction = search.direction;
    return search.least;
}

LineSpan span_of_line(const Solid *solid, Vec3 origin, Vec3 way, double growth)
{
    LineSpan span = {-INFINITY, INFINITY};
    for (int i = 0; i < solid->normal_count; i++) {
        double height = dot(solid->normals[i], origin) - solid->offsets[i] - growth;
        double rate = dot(solid->normals[i], way);
        if (rate < 0) span.entry = max(span.entry, -height / rate);
        else if (rate > 0) span.exit = min(span.exit, -height / rate);
        else if (height > 0) return (LineSpan){INFINITY, -INFINITY};
    }
    return span;
}

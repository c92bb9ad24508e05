/* Clipping: what is left of a segment or a polygon inside some planes, or inside a circle. */
#pragma once
#include "../base/tolerances.h"
#include "../simd/lanes.h"

/* A part of a line, as distances or fractions along it. It is empty if it ends before it starts. */
typedef struct {
    double from, to;
} Span;

/* Keeps the part that is behind a plane, given the line's height over the plane at 0 and how fast that rises. */
static inline void clip_span(Span *span, double height, double rate)
{
    double distance = height / max(fabs(rate), MIN_CLIP_RATE);
    if (rate > 0) span->to = min(-distance, span->to);
    else span->from = max(distance, span->from);
}

/* The same for eight segments or eight planes at a time, given how far each end is in front. `cuts` are the fractions
 * that have been cut off at the start and at the end so far. Nothing is left once they add up to 1. */
ALWAYS_INLINE void clip_lanes(Lanes cuts[2], Lanes at_start, Lanes at_end)
{
    Lanes scale = lanes_div(lanes_splat(1),
                            lanes_add(lanes_add(lanes_abs(at_start), lanes_splat(LANES_TINY)), lanes_abs(at_end)));
    cuts[0] = lanes_max(cuts[0], lanes_mul(at_start, scale));
    cuts[1] = lanes_max(cuts[1], lanes_mul(at_end, scale));
}

/* The part of the line (x, y) + t (dx, dy) that is within a radius of the origin. */
static inline Span span_in_circle(double x, double y, double dx, double dy, double radius)
{
    double squared = dx * dx + dy * dy;
    double aside = x * dy - y * dx;
    double chord = radius * radius * squared - aside * aside;
    if (chord <= 0) return (Span){INFINITY, -INFINITY};
    double middle = -(x * dx + y * dy) / squared;
    double half = sqrt(chord) / squared;
    return (Span){middle - half, middle + half};
}

/* Sutherland and Hodgman's step: keeps the part of a convex polygon for which normal . p <= offset. Returns its number
 * of corners, which is at most `room`. */
static inline int clip_polygon(const Vec3 *corners, int count, Vec3 normal, double offset, Vec3 *kept, int room)
{
    int next = 0;
    for (int i = 0, last = count - 1; i < count && next + 2 <= room; last = i++) {
        double from = dot(normal, corners[last]) - offset;
        double to = dot(normal, corners[i]) - offset;
        if ((from > 0) != (to > 0))
            kept[next++] = add_scaled(corners[last], sub(corners[i], corners[last]), from / (from - to));
        if (to <= 0) kept[next++] = corners[i];
    }
    return next;
}

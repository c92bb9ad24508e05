/* One triangle of a ground, and its distance from a point. */
#pragma once
#include "oracle/grounds.h"

typedef struct {
    Vec3 corners[3];
    Vec3 normal; /* zero if it has no area */
    double length, width;
} Facet;

static inline Facet facet_of(const Ground *ground, int triangle)
{
    Facet facet;
    ground_corners(ground, triangle, facet.corners);
    Vec3 a = sub(facet.corners[1], facet.corners[0]);
    Vec3 b = sub(facet.corners[2], facet.corners[0]);
    Vec3 area = cross(a, b);
    facet.normal = length(area) > 1e-12 * (dot(a, a) + dot(b, b)) ? unit(area) : (Vec3){0, 0, 0};
    facet.length = max(length(a), max(length(b), length(sub(a, b))));
    facet.width = facet.length > 0 ? length(area) / facet.length : 0;
    return facet;
}

static inline bool has_area(const Facet *facet) { return squared_length(facet->normal) > 0; }

static inline Vec3 nearest_on_segment(Vec3 from, Vec3 to, Vec3 point)
{
    Vec3 way = sub(to, from);
    return add_scaled(from, way, clamp(dot(sub(point, from), way) / (dot(way, way) + 1e-300), 0, 1));
}

static inline double distance_from_facet(const Facet *facet, Vec3 point)
{
    if (!has_area(facet)) return INFINITY;
    double least = INFINITY;
    bool is_over = true;
    for (int k = 0; k < 3; k++) {
        Vec3 from = facet->corners[k];
        Vec3 to = facet->corners[(k + 1) % 3];
        is_over &= dot(cross(sub(to, from), sub(point, from)), facet->normal) >= 0;
        least = min(least, length(sub(point, nearest_on_segment(from, to, point))));
    }
    return is_over ? fabs(dot(facet->normal, sub(point, facet->corners[0]))) : least;
}

static inline bool comes_within(const Facet *facet, Vec3 point, double reach)
{
    double bound = 1.01 * (reach + facet->length);
    return squared_length(sub(point, facet->corners[0])) <= bound * bound && distance_from_facet(facet, point) <= reach;
}

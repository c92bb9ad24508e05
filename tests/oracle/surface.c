#include "oracle/surface.h"

#include "oracle/facet.h"

#include <stdlib.h>

/* A sine: how far a normal may be from the surface's own. */
#define NORMAL_ERROR 0.02

double distance_from_triangle(const Ground *ground, int triangle, Vec3 point)
{
    Facet facet = facet_of(ground, triangle);
    return distance_from_facet(&facet, point);
}

double depth_under_ground(const Ground *ground, Vec3 point)
{
    double depth = -INFINITY;
    for (int i = 0; i < ground->triangle_count; i++) {
        Facet facet = facet_of(ground, i);
        if (facet.normal.y <= 0) continue;
        double rise = dot(facet.normal, sub(facet.corners[0], point)) / facet.normal.y;
        if (comes_within(&facet, add(point, (Vec3){0, rise, 0}), 1e-9 * facet.length)) depth = max(depth, rise);
    }
    return depth;
}

double way_to_crossing(const Ground *ground, Vec3 origin, Vec3 direction)
{
    const double step = 1e-4 * ground->cell;
    double least = INFINITY;
    for (int i = 0; i < ground->triangle_count; i++) {
        Facet facet = facet_of(ground, i);
        double way = dot(facet.normal, sub(facet.corners[0], origin)) / (dot(facet.normal, direction) + 1e-200);
        Vec3 point = add_scaled(origin, direction, way);
        if (way < step || way > least || distance_from_facet(&facet, point) > 0.01 * step ||
            max(fabs(point.x), fabs(point.z)) > ground->half_width - 2 * step)
            continue;
        double before = depth_under_ground(ground, add_scaled(point, direction, -step));
        double after = depth_under_ground(ground, add_scaled(point, direction, step));
        if (min(before, after) < -0.01 * step && max(before, after) > 0.01 * step) least = way;
    }
    return least;
}

/* Whether the surface goes nowhere uphill from a spot, and some of it there has its front that way. */
static bool is_hilltop(const Facet *facets, int count, Vec3 spot, double touching, double weld, Vec3 up)
{
    bool has_front = false;
    for (const Facet *facet = facets; facet < facets + count; facet++) {
        if (!comes_within(facet, spot, touching)) continue;
        has_front |= dot(facet->normal, up) > 0;
        for (int k = 0; k < 3; k++) {
            Vec3 way = sub(facet->corners[k], spot);
            if (dot(way, up) > NORMAL_ERROR * length(way) + touching + weld) return false;
        }
    }
    return has_front;
}

bool ground_has_normal(const Ground *ground, Vec3 point, double reach, double weld, Vec3 normal)
{
    Facet *facets = must_allocate((size_t)ground->triangle_count + 1, sizeof *facets);
    double touching = 1e-9 * (ground->cell + length(point));
    int count = 0;
    for (int i = 0; i < ground->triangle_count; i++) {
        facets[count] = facet_of(ground, i);
        count += comes_within(&facets[count], point, reach + touching);
    }
    bool found = false;
    for (const Facet *facet = facets; facet < facets + count && !found; facet++) {
        found = length(sub(facet->normal, normal)) < NORMAL_ERROR;
        for (int k = 0; k < 3 && !found; k++) {
            Vec3 from = facet->corners[k];
            Vec3 way = sub(facet->corners[(k + 1) % 3], from);
            const Vec3 spots[2] = {
                from, nearest_on_segment(add_scaled(from, way, 1e-4), add_scaled(from, way, 1 - 1e-4), point)};
            for (int i = 0; i < 2; i++)
                found |= length(sub(spots[i], point)) <= reach &&
                         is_hilltop(facets, count, spots[i], touching, weld, normal);
        }
    }
    free(facets);
    return found;
}

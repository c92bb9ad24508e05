/* GJK's simplex: up to four points of the Minkowski difference B - A, and the point among them that is nearest the
 * origin.
 *
 * The newest point, the tip, is always needed for the nearest one, or GJK would have ended. So only the parts of the
 * simplex that hold it are tried. The tests use signed lengths, areas and volumes, which keep their meaning when it is
 * thin. */
#pragma once
#include "gjk.h"

/* The nearest point, and which of the old points it needs beside the tip. */
typedef struct {
    Vec3 point;
    int needed[2]; /* in rising order */
    int count;     /* 3 if the origin is inside */
} Nearest;

/* On the edge that leaves the tip in a direction. `along` is that direction's dot product with -tip, and `whole` its
 * squared length. */
static inline Nearest nearest_along(Vec3 tip, Vec3 direction, double along, double whole, int old)
{
    if (along <= 0) return (Nearest){tip, {0, 0}, 0};
    return (Nearest){add_scaled(tip, direction, min(along / whole, 1)), {old, 0}, 1};
}

static inline Nearest nearest_on_segment(const Simplex *simplex, Vec3 tip)
{
    Vec3 direction = sub(simplex->point[0], tip);
    return nearest_along(tip, direction, -dot(tip, direction), dot(direction, direction), 0);
}

ALWAYS_INLINE Nearest nearest_on_triangle(const Simplex *simplex, int first, int second, Vec3 tip)
{
    const Vec3 edges[2] = {sub(simplex->point[first], tip), sub(simplex->point[second], tip)};
    Vec3 normal = cross(edges[0], edges[1]);
    double area = dot(normal, normal);
    double first_weight = dot(normal, cross(edges[1], tip));
    double second_weight = dot(normal, cross(tip, edges[0]));
    if ((first_weight > 0) & (second_weight > 0) & (first_weight + second_weight <= area))
        return (Nearest){scaled(normal, dot(normal, tip) / area), {first, second}, 2};

    /* Along an edge, the squared distance falls by along^2 / whole. */
    const double along[2] = {-dot(tip, edges[0]), -dot(tip, edges[1])};
    const double whole[2] = {dot(edges[0], edges[0]), dot(edges[1], edges[1])};
    double first_gain = along[0] * fabs(along[0]) * whole[1];
    int i = (along[1] * fabs(along[1]) * whole[0] > first_gain) | (whole[0] == 0);
    return nearest_along(tip, edges[i], along[i], whole[i], i ? second : first);
}

ALWAYS_INLINE Nearest nearest_in_tetrahedron(const Simplex *simplex, Vec3 tip)
{
    Vec3 edges[3];
    for (int i = 0; i < 3; i++) edges[i] = sub(simplex->point[i], tip);
    double volume = dot(edges[0], cross(edges[1], edges[2]));
    double rest = fabs(volume);
    unsigned faces = 0; /* a bit for each point whose opposite face has the origin in front */
    for (int i = 0; i < 3; i++) {
        double weight = -copysign(1, volume) * dot(tip, cross(edges[(i + 1) % 3], edges[(i + 2) % 3]));
        faces |= (unsigned)(weight < 0) << i;
        rest -= weight;
    }
    Nearest best = {scaled(tip, 0), {0, 1}, 3};
    double sides = dot(edges[0], edges[0]) + dot(edges[1], edges[1]) + dot(edges[2], edges[2]);
    if (volume * volume <= FLAT_SIMPLEX * FLAT_SIMPLEX * sides * sides * sides) faces = 7; /* its signs are noise */
    if ((faces == 0) & (rest > 0)) return best;
    double least = INFINITY;
    for (faces = faces ? faces : 7; faces; faces &= faces - 1) {
        int left_out = lowest_bit(faces);
        Nearest nearest = nearest_on_triangle(simplex, left_out == 0, 2 - (left_out == 2), tip);
        double squared = dot(nearest.point, nearest.point);
        if (squared < least) best = nearest;
        least = min(squared, least);
    }
    return best;
}

static inline Nearest nearest_with_tip(const Simplex *simplex, Vec3 tip)
{
    if (simplex->count == 0) return (Nearest){tip, {0, 0}, 0};
    if (simplex->count == 1) return nearest_on_segment(simplex, tip);
    if (simplex->count == 2) return nearest_on_triangle(simplex, 0, 1, tip);
    return nearest_in_tetrahedron(simplex, tip);
}

ALWAYS_INLINE void keep_needed(Simplex *simplex, const Nearest *nearest, Vec3 tip, Vec3 on_a)
{
    for (int i = 0; i < 2; i++) { /* an entry that is not needed is copied in vain, which is quicker than asking */
        simplex->point[i] = simplex->point[nearest->needed[i]];
        simplex->on_a[i] = simplex->on_a[nearest->needed[i]];
    }
    simplex->point[nearest->count] = tip;
    simplex->on_a[nearest->count] = on_a;
    simplex->count = nearest->count + 1;
}

/* The fraction of an edge at which a point lies, given its offset from the edge's start. */
static inline double fraction_of_edge(Vec3 edge, Vec3 offset)
{
    double whole = dot(edge, edge);
    return whole > 0 ? clamp(dot(edge, offset), 0, whole) / whole : 0;
}

static inline Vec3 on_a_of_segment(const Simplex *simplex, Vec3 nearest)
{
    double fraction = fraction_of_edge(sub(simplex->point[1], simplex->point[0]), sub(nearest, simplex->point[0]));
    return add_scaled(simplex->on_a[0], sub(simplex->on_a[1], simplex->on_a[0]), fraction);
}

/* A long edge beside a round shape gives a needle, whose areas are mostly rounding. So the point is placed along the
 * longest edge first, and only then across it, where an error is no greater than the needle's width. */
static inline Vec3 on_a_of_triangle(const Simplex *simplex, Vec3 nearest)
{
    const Vec3 *points = simplex->point;
    double lengths[3];
    for (int i = 0; i < 3; i++) lengths[i] = squared_length(sub(points[(i + 1) % 3], points[i]));
    int tail = lengths[0] >= max(lengths[1], lengths[2]) ? 0 : lengths[1] >= lengths[2] ? 1 : 2;
    int head = (tail + 1) % 3;
    int apex = (tail + 2) % 3;

    Vec3 base = sub(points[head], points[tail]);
    Vec3 to_apex = sub(points[apex], points[tail]);
    Vec3 to_nearest = sub(nearest, points[tail]);
    double foot = fraction_of_edge(base, to_apex);
    double along = fraction_of_edge(base, to_nearest);
    double across = fraction_of_edge(add_scaled(to_apex, base, -foot), add_scaled(to_nearest, base, -along));
    if (across * foot > along) across = along / foot;
    if (across * (1 - foot) > 1 - along) across = (1 - along) / (1 - foot);

    const Vec3 *on_a = simplex->on_a;
    return add_scaled(add_scaled(on_a[tail], sub(on_a[head], on_a[tail]), along - across * foot),
                      sub(on_a[apex], on_a[tail]), across);
}

/* The origin is inside. A point's weight is the volume that the others span with it. */
static inline Vec3 on_a_of_tetrahedron(const Simplex *simplex)
{
    const Vec3 *points = simplex->point;
    Vec3 sum = {0, 0, 0};
    double total = 0;
    for (int i = 0; i < 4; i++) {
        double weight = fabs(dot(cross(points[(i + 1) % 4], points[(i + 2) % 4]), points[(i + 3) % 4]));
        sum = add_scaled(sum, simplex->on_a[i], weight);
        total += weight;
    }
    return total > 0 ? scaled(sum, 1 / total) : simplex->on_a[0];
}

/* The point of A that goes with the nearest point. */
static inline Vec3 nearest_on_a(const Simplex *simplex, Vec3 nearest)
{
    if (simplex->count == 2) return on_a_of_segment(simplex, nearest);
    if (simplex->count == 3) return on_a_of_triangle(simplex, nearest);
    return simplex->count == 4 ? on_a_of_tetrahedron(simplex) : simplex->on_a[0];
}

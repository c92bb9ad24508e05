/* Where a moving convex shape first touches another: GJK's ray cast (G. van den Bergen, 2004).
 *
 * A moves, so the Minkowski difference B - A comes toward the origin. Whenever a step of GJK shows a gap, A can safely
 * advance until that gap has closed; and if it is not closing, they never touch. The simplex moves along, so GJK goes
 * on where it was. */
#pragma once
#include "gjk.c"
#include "simplex.h"
#include "transform.h"

/* In A's frame. */
typedef struct {
    NativeVec3 direction; /* a unit vector */
    double length;
    double ball_radius; /* the distance at which the cores count as touching */
    double precision;
} Sweep;

/* In A's frame, when it has arrived. */
typedef struct {
    NativeVec3 normal; /* from A to B */
    NativeVec3 on_a;   /* on its core */
    NativeVec3 to_b;   /* from there to B's core. The normal is a step older, and may lead past a small B */
    double distance;
} Hit;

/* Returns whether they touch. The hit's normal must be set to a unit vector to start from. */
static bool run_cast(const ConvexView *shapes, const Transform *start, const Sweep *sweep, Hit *hit)
{
    Transform into[2] = {start[0], start[1]};
    Simplex simplex;
    NativeVec3 direction = simplex.point[0] = simplex.on_a[0] = hit->normal;
    double distance = INFINITY;
    double scale = 1;
    simplex.count = 0;
    hit->distance = 0;
    for (int steps = 0; steps < MAX_GJK_STEPS; steps++) {
        NativeVec3 on_a;
        NativeVec3 tip = next_tip(shapes, into, direction, scale, &on_a);
        double gap = v_dot(tip, direction) * scale - sweep->ball_radius;
        if (gap > 0.5 * sweep->precision) {
            double rate = v_dot(sweep->direction, direction) * scale;
            if (gap > rate * (sweep->length - hit->distance)) return false;
            NativeVec3 advance = v_scaled(sweep->direction, gap / rate);
            hit->distance = min(hit->distance + gap / rate, sweep->length);
            hit->normal = v_scaled(direction, scale);
            into[0].position = v_sub(into[0].position, advance);
            tip = v_sub(tip, advance);
            for (int i = 0; i < simplex.count; i++) simplex.point[i] = v_sub(simplex.point[i], advance);
            distance = INFINITY;
        }
        Nearest nearest = nearest_with_tip(&simplex, tip);
        double shorter = v_length(nearest.point);
        if (shorter >= distance) break; /* only rounding is left */
        keep_needed(&simplex, &nearest, tip, on_a);
        direction = nearest.point;
        distance = shorter;
        if (distance <= sweep->ball_radius + sweep->precision) break;
        scale = 1 / distance;
    }
    hit->on_a = nearest_on_a(&simplex, direction);
    hit->to_b = direction;
    return true;
}

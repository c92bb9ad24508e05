/* Where two hulls first touch as B moves along a line, by the climb.
 *
 * B is put where the plane of the present facet is reached. If the witness then lies inside the facet, that is the
 * touch. If it lies beyond a boundary, the facet across it still shows a gap, so B can advance to that one's plane.
 * This is the simplex method, and each step comes strictly later. */
#pragma once
#include "../collider/features.h"
#include "../hull/hull.h"
#include "query.inl"
#include "sat.inl"
#include "sat_climb.inl"
#include "sat_inner_balls.inl"

typedef enum { SLIDE_HITS, SLIDE_MISSES, SLIDE_UNSURE } SlideOutcome;

typedef struct {
    NativeVec3 direction[2]; /* of the other hull, in each one's frame */
    double length;
    double distance; /* that B has gone */
} Slide;

ALWAYS_INLINE void advance(Query *query, Slide *slide, double step)
{
    for (int i = 0; i < 2; i++)
        query->into[i].position = v_add_scaled(query->into[i].position, slide->direction[i], step);
    slide->distance += step;
}

/* To where two balls of the hulls' middling sizes would meet, or come closest. Fails if the hulls' bounding spheres
 * never do. */
ALWAYS_INLINE bool advance_to_guess(Query *query, Slide *slide)
{
    const Hull *a = query->hull[0];
    const Hull *b = query->hull[1];
    double nearest = -v_dot(query->into[0].position, slide->direction[0]);
    NativeVec3 passing = v_add_scaled(query->into[0].position, slide->direction[0], clamp(nearest, 0, slide->length));
    if (v_dot(passing, passing) > (a->bounds.radius + b->bounds.radius) * (a->bounds.radius + b->bounds.radius))
        return false;
    double middling = 0.5 * (a->bounds.radius + b->bounds.radius + a->inner_radius + b->inner_radius);
    NativeVec3 aside = v_add_scaled(query->into[0].position, slide->direction[0], nearest);
    advance(query, slide, nearest - sqrt(max(middling * middling - v_dot(aside, aside), 0.04 * middling * middling)));
    return true;
}

/* The gap along one normal closes, and that along the other does not. Between the two lies one that is square to the
 * way. If it shows a gap, the whole line misses. */
NEVER_INLINE bool line_misses(const Query *query, NativeVec3 direction, NativeVec3 closing, NativeVec3 opening)
{
    NativeVec3 square = v_add_scaled(v_scaled(closing, v_dot(opening, direction)), opening, -v_dot(closing, direction));
    if (v_length(square) < MIN_NORMAL_CHANGE) return false;
    Axis axis;
    measure_axis(query, v_unit(square), &axis);
    return axis.depth < 0;
}

/* After a hit, the query has the hulls touching, and the axis has the witness. */
ALWAYS_INLINE SlideOutcome slide_to_touch(Query *query, Slide *slide, Axis *axis)
{
    if (!advance_to_guess(query, slide)) return SLIDE_MISSES;
    const InnerBalls balls = nearest_balls(query);
    set_face_facet(query, 0, guess_face(query, &balls), &axis->features);
    NativeVec3 last_normal = slide->direction[0];
    double along[2] = {0, 0};
    int most = query->hull[0]->vertex_count + query->hull[1]->vertex_count;
    for (int steps = 0;; steps++) {
        Exit exit;
        if (steps == most || !visit_facet(query, axis, &exit, along)) return SLIDE_UNSURE;
        double rate = -v_dot(axis->normal[0], slide->direction[0]);
        if (rate < MIN_CLOSING_RATE)
            return steps > 0 && line_misses(query, slide->direction[0], last_normal, axis->normal[0]) ? SLIDE_MISSES
                                                                                                      : SLIDE_UNSURE;
        advance(query, slide, -axis->depth / rate);
        visit_facet(query, axis, &exit, along);
        if ((axis->inset >= 0) | (slide->distance > slide->length)) break;
        last_normal = axis->normal[0];
        turn(query, &exit, axis);
    }
    bool is_true = axis->features.kind[0] == EDGE ? finish_edges(query, along, axis) : finish_face(query, axis);
    if (!is_true || slide->distance <= 0) return SLIDE_UNSURE;
    return slide->distance > slide->length ? SLIDE_MISSES : axis->inset > 0 ? SLIDE_HITS : SLIDE_UNSURE;
}

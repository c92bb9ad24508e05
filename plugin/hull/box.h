/* A box, seen as a hull. All boxes have the same faces and edges, so a thread has one view and stretches it to fit. */
#pragma once
#include "hull.h"

typedef struct {
    Hull *hull; /* null until it is first needed */
    Hull *lean; /* holds the arrays that are not tables */
    Vec3 wanted;
    Vec3 stretched_to;
} BoxView;

/* Close it even if this fails. */
Status ods_box_open(BoxView *view);
void ods_box_close(BoxView *view);

void ods_box_stretch(BoxView *view);

/* Sets the hull's radii alone, which is all that a cached answer needs. The half lengths must be in range. */
static inline void box_set_bounds(BoxView *view, Vec3 half)
{
    Hull *hull = view->hull;
    hull->bounds.size = hull->bounds.radius = hull->bounds.lever = max(length(half), 2 * HULL_SMALLEST);
    view->wanted = half;
}

/* Sets the rest, for the last half lengths. */
static inline void box_set_features(BoxView *view)
{
    Vec3 had = view->stretched_to;
    if ((had.x != view->wanted.x) | (had.y != view->wanted.y) | (had.z != view->wanted.z)) ods_box_stretch(view);
}

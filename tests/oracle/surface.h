/* Where a ground's surface is, and which normals it has, by looking at every triangle. */
#pragma once
#include "oracle/grounds.h"

/* How far a point is under the highest triangle over it. It is minus infinity if there is none over or under it. */
double depth_under_ground(const Ground *ground, Vec3 point);

/* How far a line runs from a point until it first passes clearly from one side of a grid to the other; or infinity. */
double way_to_crossing(const Ground *ground, Vec3 origin, Vec3 direction);

/* Infinite for a triangle of no area. */
double distance_from_triangle(const Ground *ground, int triangle, Vec3 point);

/* Whether a face, a convex edge or a convex vertex within reach of the point has this normal, to a degree or so.
 * Corners that are closer than `weld` are one. */
bool ground_has_normal(const Ground *ground, Vec3 point, double reach, double weld, Vec3 normal);

/* The slow, obvious answer for a solid and a ground. Poses are the solid's, in the ground's frame. */
#pragma once
#include "oracle/grounds.h"
#include "oracle/rounds.h"

/* The greatest of the solid's least overlaps with each triangle, and with each that is too wide to be ignored. */
typedef struct {
    double any, wide;
} GroundOverlap;

GroundOverlap overlap_with_ground(const Ground *ground, const Solid *solid, const Pose *pose);

/* How far the solid must rise to be over all of the ground. It is negative if the solid could sink. */
double lift_off_ground(const Ground *ground, const Solid *solid, const Pose *pose);

/* The same two for a sphere, a capsule or a cylinder. */
GroundOverlap overlap_of_round(const Ground *ground, const RoundBody *round);
double lift_of_round(const Ground *ground, const RoundBody *round);

/* The same two for a mesh, over all pairs of its triangles and the ground's. */
typedef struct {
    GroundOverlap overlap;
    double lift;
} MeshMeeting;

MeshMeeting meeting_of_meshes(const Ground *ground, const Ground *model, const Pose *pose);

/* How far a point is under the highest triangle over it. It is minus infinity if there is none over or under it. */
double depth_under_ground(const Ground *ground, Vec3 point);

/* How far a line runs from a point until it first passes clearly from one side of a grid to the other; or infinity. */
double way_to_crossing(const Ground *ground, Vec3 origin, Vec3 direction);

/* Infinite for a triangle of no area. */
double distance_from_triangle(const Ground *ground, int triangle, Vec3 point);

/* Whether a face, a convex edge or a convex vertex within reach of the point has this normal, to a degree or so.
 * Corners that are closer than `weld` are one. */
bool ground_has_normal(const Ground *ground, Vec3 point, double reach, double weld, Vec3 normal);

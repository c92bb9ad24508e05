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

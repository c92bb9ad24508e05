/* The slow, obvious answer: every face normal and every pair of edges, measured against every point.
 * It shares no code with the collider but the vector type, and never merges, culls or caches. */
#pragma once
#include "oracle/clouds.h"

typedef struct {
    Vec3 way;
    Vec3 normal[2];
    Vec3 start;
} SolidEdge;

typedef struct {
    Cloud cloud;
    Vec3 mean;
    double radius; /* around the mean */
    Vec3 *normals;
    double *offsets;
    SolidEdge *edges;
    int normal_count, edge_count;
} Solid;

/* Takes over the cloud. */
Solid solid_of(Cloud cloud);
void solid_free(Solid *solid);

/* How far B, posed in A's frame, must move along a unit direction to clear A. */
double overlap_along(const Solid *a, const Solid *b, const Pose *b_in_a, Vec3 direction);

/* How far a point in the solid's frame is outside its planes. */
double distance_outside(const Solid *solid, Vec3 point);

/* All candidate axes for one relative rotation, with their overlaps when B is at A's origin. */
typedef struct {
    Vec3 *normals;
    double *overlaps;
    int count, room;
    Vec3 concentric; /* where B's mean meets A's */
} Axes;

Axes axes_of(const Solid *a, const Solid *b, const Mat3 *rotation);
void axes_free(Axes *axes);

/* The least overlap. A negative one is a gap, and the distance is at least that. */
double depth_at(const Axes *axes, Vec3 position);
double true_depth(const Solid *a, const Solid *b, const Pose *b_in_a);

/* Moves B from the concentric position along a direction until the depth has fallen to `depth`. */
Vec3 position_for_depth(const Axes *axes, Vec3 direction, double depth);

/* The contract's band. */
double band_of(const Solid *a, const Solid *b);

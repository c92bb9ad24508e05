/* The triangles of a mesh that are nearest to a convex shape, and their closest points. */
#pragma once
#include "visitor.h"

typedef struct {
    Vec3 position; /* on the convex shape */
    Vec3 normal;   /* into it */
    double distance;
    int32_t triangle;
    bool has_face_normal;
    bool is_from_behind;
} Gap;

/* A triangle whose distance is known only roughly. */
typedef struct {
    Triangle triangle;
    float lower, upper;
    float normal[3];
    unsigned corners;
} RoughGap;

enum { MAX_ROUGH_GAPS = 128 };

typedef struct {
    ConvexVisitor convex;
    double radius;
    Gap closest;     /* its distance is infinite if nothing is within the separation */
    double touching; /* the search ends at a distance up to this */
    RoughGap others[2 * MAX_ROUGH_GAPS];
    int count;
    double last_of_use; /* once there are too many others, the bound of the last that was kept */
} NearestTriangles;

/* Finds the closest triangle within a separation. If the query has room for more contacts than one, it also lists those
 * within MAX_SPECULATIVE_RANGE of that. The caller sets `touching`. */
Status ods_find_nearest(const MeshQuery *query, double max_separation, NearestTriangles *nearest);

/* Of that list, leaves the triangles that may be closest to the shape among their neighbours, the nearest first. */
void ods_keep_local_minima(NearestTriangles *nearest);

/* Fails if the triangle has no area, or is farther than the limit. */
bool ods_measure_gap(NearestTriangles *nearest, const RoughGap *rough, double limit, Gap *gap);

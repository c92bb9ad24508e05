/* Triangles as a search for contacts wants them: in the frame of the convex shape, and with their planes worked out. */
#ifndef ODESAT_MESH_TRIANGLE_H
#define ODESAT_MESH_TRIANGLE_H

#include "source.h"

/* Edge k runs from corner k to the next. */
typedef struct {
    Vec3 corners[3];
    Vec3 normal;
    Vec3 along[3];  /* the way that each edge runs */
    Vec3 inward[3]; /* from each edge into the triangle, square to it */
    double lengths[3];
    int32_t slot; /* its place among the near triangles */
} PlacedTriangle;

/* The triangles that are close to a convex shape. */
typedef struct {
    PlacedTriangle *triangles;
    int count;
    double weld;   /* triangles that come this close to a point are neighbours there */
    double radius; /* of the shape, which lies around the origin */
    Arena *arena;
} LocalMesh;

/* `frame` is the pose, in the mesh, of the frame that the triangle goes into. Fails if the triangle has no area. */
bool ods_place_triangle(const Triangle *triangle, const Pose *frame, PlacedTriangle *placed);

static inline int next_corner(int corner) { return corner == 2 ? 0 : corner + 1; }
static inline int previous_corner(int corner) { return corner == 0 ? 2 : corner - 1; }

static inline double height_over_triangle(const PlacedTriangle *triangle, Vec3 point)
{
    return dot(triangle->normal, sub(point, triangle->corners[0]));
}

static inline double inset_from_edge(const PlacedTriangle *triangle, int edge, Vec3 point)
{
    return dot(triangle->inward[edge], sub(point, triangle->corners[edge]));
}

static inline Vec3 point_on_edge(const PlacedTriangle *triangle, int edge, double distance)
{
    return add_scaled(triangle->corners[edge], triangle->along[edge], distance);
}

static inline bool is_same_normal(Vec3 a, Vec3 b)
{
    Vec3 difference = sub(a, b);
    return dot(difference, difference) <= SAME_NORMAL * SAME_NORMAL;
}

#endif

/* A trimesh that is closed, faces outward and is convex within the band, and so can collide as its hull. */
#pragma once
#include "../simd/blocks.h"
#include "source.h"

/* A convex mesh is compared whole on each call, so a larger one is better left a mesh. */
enum { MAX_CONVEX_CORNERS = 65535, MAX_CONVEX_TRIANGLES = 2 * MAX_CONVEX_CORNERS - 4 };

/* Eight triangles: the plane of the hull's face that each lies in, and the side planes through its edges. */
typedef struct {
    PlaneBlock face;
    PlaneBlock sides[3];
} TriangleBlock;

/* One allocation. */
typedef struct {
    Points points; /* the distinct corners */
    Vec3 center;   /* their mean, which the planes are relative to */
    double size;
    size_t bytes;
    int block_count;
    TriangleBlock blocks[];
} ConvexMesh;

/* For a mesh with arrays. Returns null if it does not qualify or memory is short, and then gives a triangle that shows
 * why, or else the first. Release the result with free(). */
ConvexMesh *ods_examine_mesh(const Trimesh *mesh, int32_t *culprit);

/* The triangle that a point near the surface lies over. At an edge or a corner, it is one that faces `outside`. */
int32_t ods_triangle_under(const ConvexMesh *mesh, Vec3 point, Vec3 outside);

/* Whether a point is in front of some face, by more than a dent. */
bool ods_is_outside_mesh(const ConvexMesh *mesh, Vec3 point);

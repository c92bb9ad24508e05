/* Jolt Physics as a rival. Only built where Jolt is installed. Poses are twelve doubles: the rows of the
 * rotation, then the position. */
#pragma once
#include <ode/ode.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct JoltPairs JoltPairs;

/* A convex geom comes with its points. So does a trimesh or a heightfield, which is a square grid with its triangles.
 */
typedef struct {
    dGeomID geom;
    const double *points;
    int point_count;
    const uint32_t *corners;
    int triangle_count;
} JoltShape;

/* Null if Jolt cannot hold the shapes. `poses` has two for each query. */
JoltPairs *jolt_open(const JoltShape shapes[2], const double *poses, int queries);
void jolt_close(JoltPairs *pairs);

/* GJK and EPA, then the manifold cut to four points; on a mesh, for each triangle. Returns the number of manifolds. */
int jolt_collide(const JoltPairs *pairs, int first, int count);

/* GJK alone, for two hulls. Returns the sum of the distances. */
double jolt_distance(const JoltPairs *pairs, int first, int count);

#ifdef __cplusplus
}
#endif

/* Points on a grid to a closed, exactly convex surface of triangles. */
#pragma once
#include "../base/arena.h"
#include "../base/status.h"
#include "exact.h"

/* A half-edge of the mesh has the number 4 * triangle + corner, and leaves that corner. */
typedef struct {
    /* The outward normal, divided by the plane's distance from the origin. A point's dot product with it is the point's
     * gauge: 0 at the origin and 1 on the plane. So a tolerance on the gauge is relative to the hull's thickness in
     * that direction, and a sliver is no harder than a die. */
    Vec3 polar;
    double gauge_error; /* a bound on what rounding leaves in a gauge */
    int32_t point[3];   /* counter-clockwise from outside; the first is -1 in an unused slot */
    int32_t twin[3];    /* the neighbour's half-edge that runs the other way */
    /* Only while the hull grows: */
    int32_t outside; /* the list of points in front, which starts with the apex; or -1 */
    int32_t seen_by; /* the last apex that was tested against it; in an unused slot, the next of those */

} MeshTriangle;

typedef struct {
    Vec3 *points; /* around an origin inside the hull */
    int point_count;
    MeshTriangle *triangles;
    int slot_count;
} Mesh;

/* The mesh's points must be set; they are shifted. `simplex` names four of them that span the rest well. The hull stops
 * growing at `max_vertices`, and takes the farthest points first if that matters. */
Status ods_quickhull(Mesh *mesh, const int simplex[4], int max_vertices, Arena *arena);

static inline int triangle_of(int half_edge) { return half_edge >> 2; }
static inline int next_in_triangle(int half_edge) { return half_edge + ((half_edge & 3) == 2 ? -2 : 1); }
static inline int mesh_tail(const Mesh *mesh, int half_edge)
{
    return mesh->triangles[triangle_of(half_edge)].point[half_edge & 3];
}
static inline int mesh_twin(const Mesh *mesh, int half_edge)
{
    return mesh->triangles[triangle_of(half_edge)].twin[half_edge & 3];
}

static inline double orientation_to(const Mesh *mesh, const MeshTriangle *triangle, int point)
{
    const Vec3 *points = mesh->points;
    return exact_orientation(points[triangle->point[0]], points[triangle->point[1]], points[triangle->point[2]],
                             points[point]);
}

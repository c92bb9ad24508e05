/* The surface around one point of a mesh, and which normals it has there: its active edges and corners.
 *
 * A tangent is a direction in which the surface leads on from the point. The surface has a normal there only if no
 * tangent rises along that normal. On the Gauss map that leaves an arc for a convex edge and a region for a convex
 * corner, and nothing new where the surface is flat or concave. Neighbours are found by position, so it does not matter
 * whether the mesh is welded or has T-junctions. */
#pragma once
#include "../simd/blocks.h"
#include "triangle.h"

typedef struct {
    VecBlock low, high;
} BoxBlock;

/* Boxes around the triangles, around each eight of those boxes, and so on up to a single block. */
enum { MAX_BOX_LEVELS = 9 };

typedef struct {
    BoxBlock *levels[MAX_BOX_LEVELS];
    uint64_t *order; /* for each of the lowest boxes, its triangle in the low half */
    int top;
} BoxTree;

typedef struct {
    float x, y, z;
} Tangent;

/* Start it with null tangents, and use it with one mesh only. */
typedef struct {
    BoxTree boxes;     /* made at the first look-up */
    Tangent *tangents; /* unit vectors */
    int tangent_count;
    int32_t *triangles; /* those that touch the point */
    int triangle_count;
} Adjacency;

/* Looks at the surface around a point. The other functions are about the last such point. Fails if memory is short. */
bool ods_find_neighbours(const LocalMesh *mesh, Vec3 point, Adjacency *adjacency);

/* Whether the surface falls away beyond a triangle's edge. If it rises or goes on level, the edge has no normals. */
bool ods_is_active_edge(const Adjacency *adjacency, const PlacedTriangle *triangle, int edge);

/* As a sine, along a unit direction. Up to MAX_RISE, the surface has that direction among its normals there. */
double ods_steepest_rise(const Adjacency *adjacency, Vec3 direction);

/* Whether the front of some triangle there looks along a direction. */
bool ods_any_neighbour_faces(const LocalMesh *mesh, const Adjacency *adjacency, Vec3 direction);

/* Whether a direction leads out of the back of a pit. Seen from there, the pit is a peak. */
bool ods_leaves_back_of_pit(const LocalMesh *mesh, const Adjacency *adjacency, Vec3 direction);

/* Whether an open edge, one with a triangle on one side only, runs to or through the point. */
bool ods_is_on_border(const LocalMesh *mesh, const Adjacency *adjacency, Vec3 point);

static inline Vec3 tangent_at(const Adjacency *adjacency, int index)
{
    Tangent tangent = adjacency->tangents[index];
    return (Vec3){tangent.x, tangent.y, tangent.z};
}

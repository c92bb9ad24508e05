/* Contact points that share a normal. */
#ifndef ODESAT_GEOMETRY_MANIFOLD_H
#define ODESAT_GEOMETRY_MANIFOLD_H

#include "../base/vec.h"

enum {
    /* Four points span any patch, and each further one costs the solver more than it cost us. */
    MAX_CONTACTS = 4,
    /* Terrain can give several normals, each with a patch of its own. */
    MAX_MESH_CONTACTS = 64
};

/* On the surface of hull B, in its frame. */
typedef struct {
    float position[3];
    float depth;
} LocalPoint;

/* The deepest point is first. */
typedef struct {
    int32_t count;
    LocalPoint points[MAX_CONTACTS];
} LocalManifold;

/* In the world's frame. Each vector has room for a fourth element. */
typedef struct {
    double position[4];
    double normal[4];
    double depth;
    int32_t feature; /* which part of the second shape, if it has parts; or -1 */
    bool is_on_mesh; /* and not on the hull's surface; set only for terrain */
} ContactPoint;

typedef struct {
    int count;
    ContactPoint points[MAX_MESH_CONTACTS];
} Manifold;

static inline ContactPoint *add_to_manifold(Manifold *manifold, Vec3 position, Vec3 normal, double depth)
{
    ContactPoint *point = &manifold->points[manifold->count++];
    point->position[0] = position.x, point->position[1] = position.y, point->position[2] = position.z;
    point->normal[0] = normal.x, point->normal[1] = normal.y, point->normal[2] = normal.z;
    point->position[3] = point->normal[3] = 0;
    point->depth = depth;
    point->feature = -1;
    return point;
}

#endif

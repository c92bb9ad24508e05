/* The answer to a query: contact points, each with a normal and a depth. */
#pragma once
#include "../base/vec.h"

enum {
    /* Four points span any patch, and each further one costs the solver more than it cost us. */
    MAX_CONTACTS = 4,
    /* A mesh can give several normals, each with a patch of its own. */
    MAX_MESH_CONTACTS = 64
};

/* What a query wants in its manifold. */
typedef struct {
    int limit;      /* from 1 to MAX_CONTACTS, or on a mesh to MAX_MESH_CONTACTS */
    bool yes_or_no; /* one contact of any quality will do */
    /* Points that are apart by up to this count too, as speculative contacts. For dCollide it is 0. */
    double max_separation;
} QuerySettings;

/* A straight move without a turn. */
typedef struct {
    Vec3 direction; /* a unit vector */
    double length;
    const struct Sweep *sweep; /* null for a plain cast: see sweep.h */
} Translation;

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
    double position[4];  /* across a gap, on the first shape */
    double normal[4];    /* into the first shape */
    double depth;        /* across a gap, minus the distance */
    int32_t features[2]; /* names the part of each shape that touches: a trimesh's triangle, or NO_FEATURE */
} ContactPoint;

enum { NO_FEATURE = -1 };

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
    point->features[0] = point->features[1] = NO_FEATURE;
    return point;
}

/* The same, for a point and a normal in some frame that has this pose. */
static inline ContactPoint *add_in_frame(Manifold *manifold, const Pose *frame, Vec3 position, Vec3 normal,
                                         double depth)
{
    return add_to_manifold(manifold, transform(frame, position), unit(rotate(&frame->rotation, normal)), depth);
}

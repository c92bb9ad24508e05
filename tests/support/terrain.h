/* Drives a collider over a ground without ODE, and holds its answers to the contract for terrain. */
#ifndef ODESAT_TESTS_TERRAIN_H
#define ODESAT_TESTS_TERRAIN_H

#include "oracle/triangles.h"
#include "support/rig.h"

/* In the ground's frame, with normals into the body. A triangle is -1 on a heightfield. */
typedef struct {
    int count; /* -1 for a refusal */
    struct {
        Vec3 position, normal;
        double depth;
        int64_t triangle;
    } at[MAX_MESH_CONTACTS];
} TerrainContacts;

/* The body's pose is in the ground's frame, and `world` places both. A heightfield is 10 thick. */
TerrainContacts rig_collide_ground(Collider *collider, const Body *body, const Ground *ground, ShapeKind kind,
                                   Pose world, QuerySettings query);

/* Moves the body along y until it would have to rise by `depth` to be free. */
void sink_into(const Ground *ground, Body *body, double depth);

/* From its lowest point to its highest, along y. */
double height_of_body(const Body *body);

/* What the judge is told. On level ground the lift is the depth, and every normal is up. */
typedef struct {
    double lift; /* that frees the body; if NaN, neither the greatest depth nor the normals are judged */
    bool is_level;
} GroundTruth;

/* Null, or which promise is broken. */
const char *ground_fault(const Body *body, const Ground *ground, GroundTruth truth, const TerrainContacts *found);

/* How many of the contacts have about this normal. */
int count_with_normal(const TerrainContacts *found, Vec3 normal);

bool same_terrain_bits(const TerrainContacts *a, const TerrainContacts *b);

#endif

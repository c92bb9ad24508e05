/* Drives a collider without ODE. A body's address is its geom's. */
#pragma once
#include "dispatch/dispatch.h"
#include "instrumented/instrumented.h"
#include "mesh/source.h"
#include "support/judge.h"

/* Each has a store of its own. */
Collider *rig_open(Settings settings);
Collider *rig_open_uncached(void);
/* Uncached and with the plainest back end. Any other collider must give its bits. */
Collider *rig_open_twin(void);
/* Gives a new collider the instrumented kernel. */
void rig_switch_off(Collider *collider, Techniques techniques);
void rig_close(Collider *collider);

/* The shape's pose is kept in the numbers. */
Shape rig_shape_of(const Body *body, double numbers[16]);

Answer rig_query(Collider *collider, const Shape shapes[2], QuerySettings query);
Answer rig_ask(Collider *collider, const Body *first, const Body *second, QuerySettings query);
Answer rig_cast(Collider *collider, const Body *first, const Body *second, Vec3 move);

Answer rig_collide(Collider *collider, const Body *first, const Body *second, int limit);
/* The second body stands for a box of these lengths. */
Answer rig_collide_box(Collider *collider, const Body *convex, const Body *box, const Vec3 *lengths, int limit);
/* All partners count as one geom, which changes its kind and its sizes. */
Answer rig_collide_partner(Collider *collider, const Body *body, const Body *partner, int limit);
Answer rig_collide_plane(Collider *collider, const Body *body, Vec3 normal, double offset, int limit);

/* The body and the answer are in the ground's frame, and `world` places both. */
Answer rig_collide_ground(Collider *collider, const Body *body, const Ground *ground, ShapeKind kind, Pose world,
                          QuerySettings query);
Answer rig_collide_meshes(Collider *collider, const Ground *model, Pose pose, const Ground *ground, ShapeKind kind,
                          Pose world, QuerySettings query);

/* A ground as a shape. It must not move while it is open. */
typedef struct {
    Shape shape;
    TriangleSource source;
    double numbers[16];
    Arena arena;
} RigMesh;

void rig_open_mesh(RigMesh *mesh, const Ground *ground, ShapeKind kind, Pose pose, bool has_tree);
void rig_close_mesh(RigMesh *mesh);

Answer rig_ask_shape(Collider *collider, const Body *body, const Shape *other, QuerySettings query);
Answer rig_cast_at(Collider *collider, const Body *body, const Shape *other, Vec3 move);
Answer rig_sweep(Collider *collider, const Body *body, const Shape *other, Vec3 move, double skin);

/* A lean hull to free(), or null. */
Hull *rig_hull_of(Cloud cloud);

/* What the validator says of a lean hull, once that has been unpacked and given tables. */
const char *rig_hull_fault(const Hull *lean, Cloud cloud);

uint64_t rig_count(const Collider *collider, Counter which);

/* A shape of any kind in a pose, and what the oracle can tell about it. */
#pragma once
#include "base/kinds.h"
#include "oracle/rounds.h"
#include "oracle/surface.h"
#include "oracle/triangles.h"

/* The solid is the shape itself, the core of a sphere or a capsule, or a prism within 2e-5 radii of a cylinder. A ray
 * has none, and a round shape needs one only to be measured against another round shape. */
typedef struct {
    const Solid *solid;
    Pose pose;
    ShapeKind kind;
    double sizes[3]; /* as ODE takes them */
} Body;

/* These bodies own their solids. The first takes over the cloud. */
Body body_of_cloud(Cloud cloud);
Body body_of_kind(ShapeKind kind, double first, double second, double third);
/* A cloud's name, or box, plank, sphere, dot, capsule, rod, drum or disc. */
Body body_named(const char *name, Random *random);
void body_free(Body *body);

/* The contract's. */
double radius_of_body(const Body *body);

/* The second in the frame of the first, with no loss of digits if both are far from the origin. */
Pose pose_between(const Body *first, const Body *second);

/* How far a point is outside a body, or a little less. It is negative inside. */
double outside_body(const Body *body, Vec3 point);

/* How far it extends from the world's origin along a unit direction. */
double reach_of(const Body *body, Vec3 direction);

/* The least overlap, or minus the distance. The direction leads from the first to the second. */
double depth_between(const Body *first, const Body *second, Vec3 *direction);

/* Moves the second one until the gap is as asked. A negative one is an overlap. */
void set_gap(const Body *first, Body *second, double gap);

/* The same, to a depth in radii of the smaller of the two. */
void move_to_depth(const Body *first, Body *second, double depth);

/* One body, or the triangles of a surface. */
typedef struct {
    Body *at;
    int count;
    bool is_surface;
} Pieces;

/* Of those that have an area. */
Pieces pieces_of_ground(const Ground *ground, Pose pose);
void pieces_free(Pieces *pieces);

/* ---- a body in the frame of a ground ---- */

GroundOverlap overlap_of_body(const Ground *ground, const Body *body);

/* How far it must rise to be over all of the ground. */
double lift_of_body(const Ground *ground, const Body *body);

/* Moves it along y until it would have to rise by `depth` to be free. */
void sink_into(const Ground *ground, Body *body, double depth);

/* From its lowest point to its highest, along y. */
double height_of_body(const Body *body);

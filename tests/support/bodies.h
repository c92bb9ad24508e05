/* Solids of every kind that distances and casts serve, and the judge of those answers. */
#ifndef ODESAT_TESTS_BODIES_H
#define ODESAT_TESTS_BODIES_H

#include "support/terrain.h"

/* The solid is the shape itself, the core of a sphere or a capsule, or a prism within 2e-5 radii of a cylinder. */
typedef struct {
    ShapeKind kind;
    double sizes[3]; /* as ODE takes them */
    Solid solid;
    Pose pose;
} Figure;

/* Takes over the cloud. */
Figure figure_of_cloud(Cloud cloud);
Figure figure_of_kind(ShapeKind kind, double first, double second, double third);

/* A cloud's name, or box, plank, sphere, dot, capsule, rod, drum or disc. */
Figure figure_named(const char *name, Random *random);
void figure_free(Figure *figure);

double radius_of_figure(const Figure *figure);
double band_of_figures(const Figure *first, const Figure *second);

/* How far it extends from the world's origin along a unit direction. */
double reach_of(const Figure *figure, Vec3 direction);

/* The least overlap, or minus the distance. The direction leads from the first to the second. */
double depth_between(const Figure *first, const Figure *second, Vec3 *direction);

/* Moves the second one until the gap is as asked. A negative one is an overlap. */
void set_gap(const Figure *first, Figure *second, double gap);

Shape shape_of_figure(const Figure *figure, double numbers[16]);

/* The kernel's answers about two shapes. A refusal gives a count of -1. */
TerrainContacts rig_measure(Collider *collider, const Shape shapes[2], double max_gap, int limit);
TerrainContacts rig_cast(Collider *collider, const Shape shapes[2], Vec3 move);

/* Each returns null, or says which promise is broken. */
const char *distance_fault(const Figure *first, const Figure *second, double max_gap, const TerrainContacts *found);
const char *cast_fault(const Figure *first, const Figure *second, Vec3 move, const TerrainContacts *found);

/* How far a point is outside a figure, or a little less. */
double outside_figure(const Figure *figure, Vec3 point);

#endif

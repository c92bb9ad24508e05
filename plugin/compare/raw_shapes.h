/* Measurements of two geoms from their raw points and sizes, with no help from either collider. */
#pragma once
#include "../collider/backend.h"
#include "../mesh/source.h"
#include "results.h"

/* Whether both shapes have points, and all their numbers are finite. Stock crashes on a mesh that is too small to have
 * a tree. */
bool ods_can_compare(const Shape shapes[2]);

static inline bool has_ray(const Shape shapes[2]) { return shapes[0].kind == SHAPE_RAY || shapes[1].kind == SHAPE_RAY; }

/* The contract's, as lengths. */
typedef struct {
    double radius, band, slack;
} Tolerances;

Tolerances ods_tolerances_for(const Shape shapes[2], bool single);

/* In the shape's own frame. Of a trimesh, the points are a sample of its corners. */
Vec3 ods_point_of(const Shape *shape, size_t i);
Vec3 ods_mean_of(const Shape *shape);

/* These two work in the world's frame, though the triangles are in the mesh's. The program's callbacks do not hear of
 * them. */
double ods_ball_around_mesh(const Shape *trimesh, Vec3 *center);
bool ods_gather_around(const Shape *mesh, Vec3 center, double radius, Triangles *near, Arena *arena);

/* An Answer's overlap. */
double ods_overlap_along(const Shape shapes[2], const Contact *contact);

/* For a case that has its answers. */
void ods_take_snapshots(const Shape shapes[2], Case *found);

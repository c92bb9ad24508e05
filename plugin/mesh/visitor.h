/* What a distance and a cast have in common: a best-first search, and GJK in doubles on the few triangles that it
 * leaves.
 *
 * They work with the mesh's axes, around the convex shape's mean. The triangle is GJK's shape A, and the convex one is
 * B. */
#pragma once
#include "best_first.h"
#include "driver.h"

typedef struct {
    TreeVisitor tree;
    const MeshQuery *query;
    Pose convex; /* around the shape's centre */
    Pose world;  /* takes a point from there to the world */
    double rounding;
    Vec3 corners[3]; /* of the triangle in hand */
    ConvexView views[2];
} ConvexVisitor;

/* The shape is grown by a skin. The caller then sets the tree visitor's `refine` and limit. */
void ods_open_visitor(const MeshQuery *query, double skin, ConvexVisitor *visitor);
Status ods_run_visitor(ConvexVisitor *visitor);

/* Takes a triangle in hand, and gives its normal. Fails if it has no area. */
bool ods_take_triangle(ConvexVisitor *visitor, const Triangle *triangle, Vec3 *normal);

/* For a contact's normal, and that of its triangle. */
static inline bool is_from_behind(Vec3 normal, Vec3 front) { return dot(normal, front) < -MAX_RISE; }

/* What a distance and a cast have in common: both walk the mesh's tree, and run GJK on one triangle at a time.
 *
 * They work with the mesh's axes, around the convex shape's mean. The triangle is GJK's shape A, and the convex one is
 * B. */
#pragma once
#include "driver.h"

typedef struct {
    TreeVisitor tree; /* its box is the convex shape's */
    const MeshQuery *query;
    Vec3 center; /* that mean, in the mesh's frame */
    Pose convex; /* around that centre */
    Pose world;  /* takes a point from there to the world */
    double rounding;
    Vec3 corners[3]; /* of the triangle in hand */
    ConvexView views[2];
} ConvexVisitor;

/* The tree visitor's functions and its limit are the caller's to set. */
void ods_open_visitor(const MeshQuery *query, ConvexVisitor *visitor);
Status ods_run_visitor(ConvexVisitor *visitor);

/* Takes a triangle in hand, and gives its normal. Fails if it has no area. */
bool ods_take_triangle(ConvexVisitor *visitor, const Triangle *triangle, Vec3 *normal);

/* For a contact's normal, and that of its triangle. */
static inline bool is_from_behind(Vec3 normal, Vec3 front) { return dot(normal, front) < -MAX_RISE; }

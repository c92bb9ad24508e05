/* Any convex shape, as GJK and the mesh driver see it: a core that can give its support point, grown by a radius.
 *
 * A sphere is a point with a radius, and a capsule a segment with one. The other shapes are all core. A view owns
 * nothing, and is in its shape's own frame. */
#pragma once
#include "../base/status.h"
#include "round.h"

typedef struct ConvexView ConvexView;

/* The point of the core that lies farthest along a direction, which need not be a unit vector. */
typedef Vec3 SupportFunction(const ConvexView *view, const Vec3 *direction);

/* The lane loops over a program's own points, for one instruction set. */
typedef struct {
    SupportFunction *support;
    double (*radius)(Points points);
    void (*extents)(Points points, const Vec3 *center, const Mat3 *axes, Extents *extents);
} PointScans;

struct ConvexView {
    SupportFunction *support;
    double radius;
    const PointScans *scans; /* null unless this is a geom's points */
    union {
        Points points;
        Vec3 half_lengths;
        RoundSizes round;
        const Vec3 *triangle;
        const void *hull; /* a prepared one, around its centre */
    };
};

/* The part of a shape's surface that lies flat against a plane: a polygon, a segment, or nothing. */
typedef struct {
    Vec3 corners[MAX_OUTLINE_CORNERS];
    int count;
} SupportingPolygon;

/* For a convex geom, a box or a round shape. */
Status ods_view_shape(const Shape *shape, const PointScans *scans, ConvexView *view);
ConvexView ods_view_round(RoundSizes sizes);
ConvexView ods_view_triangle(const Vec3 corners[3]);

/* ---- for what ods_view_shape has made ---- */

/* Around the shape's origin. Fails if the shape is not finite, or too large. */
Status ods_bounding_radius(const ConvexView *view, double *radius);

/* The shape's mean, and how far it extends from there along the rows of a matrix. Fails as above. */
Status ods_measure_extents(const ConvexView *view, const Mat3 *axes, Vec3 *mean, Extents *extents);

/* For a round shape: the line of its side, or eight points of a rim, if that faces a unit direction to within 8
 * degrees. Of a rim that is level, one point lies toward `side`. A hull's is in hull/supporting_face.h. */
void ods_supporting_face_of_round(RoundSizes sizes, Vec3 direction, Vec3 side, SupportingPolygon *face);

/* How far the shape extends from its origin along a unit direction. */
static inline double extent_along(const ConvexView *view, Vec3 direction)
{
    return dot(direction, view->support(view, &direction)) + view->radius;
}

static inline double width_along(const ConvexView *view, Vec3 direction)
{
    return extent_along(view, direction) + extent_along(view, neg(direction));
}

/* The face of a hull that best faces a direction. */
#pragma once
#include "../geometry/view.h"
#include "support.h"

/* Of the faces at the hull's support point, or at one of its edges. */
typedef struct {
    int index;
    int edge;      /* of that face, the one that lies flattest */
    double cosine; /* between its normal and the direction */
} FacingFace;

/* Whichever of an edge's two faces better faces a unit direction. */
ALWAYS_INLINE FacingFace face_beside(const Hull *hull, int edge, NativeVec3 direction)
{
    const HalfEdge *halves = hull->edges[edge].half;
    double first = v_dot(direction, normal_of(&hull->faces[halves[0].face]));
    double second = v_dot(direction, normal_of(&hull->faces[halves[1].face]));
    return (FacingFace){halves[second > first].face, edge, max(first, second)};
}

/* The outline of a face, or else an edge, if that faces a unit direction to within 8 degrees. It is in the geom's
 * frame. */
static inline void supporting_face_of_hull(const Hull *hull, Vec3 direction, SupportingPolygon *face)
{
    Spoke flattest = steepest_spoke(hull, scan_support(hull, v_of(direction)), lanes3_of_vec(direction));
    FacingFace best = face_beside(hull, flattest.edge, v_of(direction));
    face->count = 0;
    if (best.cosine > NEARLY_FLAT) {
        Polygon outline = outline_of(hull, best.index);
        for (int i = 0; i < outline.count; i += 1 + (outline.count - 1) / MAX_OUTLINE_CORNERS)
            face->corners[face->count++] =
                add(v_plain(polygon_vector(outline, POLYGON_CORNER, i)), hull->bounds.center);
    } else if (flattest.slope * flattest.slope < 1 - NEARLY_FLAT * NEARLY_FLAT) {
        for (; face->count < 2; face->count++)
            face->corners[face->count] =
                add(hull->vertices[hull->edges[best.edge].half[face->count].vertex], hull->bounds.center);
    }
}

/* A convex polyhedron as plain lists: the step between a point cloud and a prepared hull. */
#ifndef ODESAT_SHAPE_POLYHEDRON_H
#define ODESAT_SHAPE_POLYHEDRON_H

#include "base/status.h"
#include "base/vec.h"

typedef struct {
    Vec3 origin; /* the mean of the points; vertices are relative to it */
    double size; /* the distance from there to the farthest point */
    bool thickened;
    int vertex_count, face_count;
    Vec3 *vertices;
    Vec3 *normals;
    int32_t *first_corner; /* for each face, and one more */
    int32_t *corners;      /* vertex numbers, counter-clockwise from outside */
} Polyhedron;

typedef enum {
    FACES_MERGED,  /* coplanar faces are one, up to 2,048 vertices; fails if that moves the surface */
    FACES_JOGGLED, /* triangles of slightly moved points, which always works */
} FaceStyle;

/* With max_vertices above 0, stops after taking that many points, the farthest outside first. */
Status ods_polyhedron_from_points(const Vec3 *points, int count, FaceStyle style, int max_vertices, Polyhedron *shape);
Status ods_polyhedron_from_box(Vec3 half_lengths, Polyhedron *shape);

/* Whatever fails, the shape must be freed. */
bool ods_polyhedron_allocate(Polyhedron *shape, int vertices, int faces, int corners);
void ods_polyhedron_free(Polyhedron *shape);

/* Of the volume, relative to the origin. */
Vec3 ods_polyhedron_centroid(const Polyhedron *shape);

/* Twice the face's area, along its normal. */
Vec3 ods_polyhedron_area(const Polyhedron *shape, int face);

static inline int corner_total(const Polyhedron *shape) { return shape->first_corner[shape->face_count]; }

static inline int next_corner(const Polyhedron *shape, int face, int corner)
{
    return corner + 1 < shape->first_corner[face + 1] ? corner + 1 : shape->first_corner[face];
}

static inline Vec3 corner_position(const Polyhedron *shape, int corner)
{
    return shape->vertices[shape->corners[corner]];
}

/* Renumbers the faces by their normals and the vertices by their faces, so that neighbours on the surface
 * are neighbours in memory, and the order owes nothing to the path that Qhull took. */
Status ods_polyhedron_sort(Polyhedron *shape);

#endif

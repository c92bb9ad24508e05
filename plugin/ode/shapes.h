/* Reads two of ODE's geoms for the kernel. */
#ifndef ODESAT_ODE_SHAPES_H
#define ODESAT_ODE_SHAPES_H

#include "ode/binding.h"

typedef struct {
    double position[4], rotation[12];
} PoseCopy;

typedef struct {
    Geom geoms[2];       /* the second is unused against a plane */
    const double *plane; /* unused otherwise */
    /* Numbers in double precision are read where they are. */
    PoseCopy poses[2];
    double plane_copy[4];
} Shapes;

ALWAYS_INLINE const void *field(const void *geom, ptrdiff_t offset) { return (const char *)geom + offset; }

/* In a padded array, ODE never sets every fourth element. */
ALWAYS_INLINE const double *as_doubles(const void *reals, bool single, double *copy, int count, bool padded)
{
    if (!single) return reals;
    for (int i = 0; i < count; i++) copy[i] = padded && i % 4 == 3 ? 0 : ((const float *)reals)[i];
    return copy;
}

/* dCollide has brought the pose up to date. It is the geom's own, so offsets and transforms work. */
ALWAYS_INLINE void read_geom(void *geom, bool single, bool box, Geom *result, PoseCopy *copy)
{
    const Binding *binding = &ods_bindings[single];
    const void *position = *(const void *const *)field(geom, binding->layout.pose);
    result->id = geom;
    result->position = as_doubles(position, single, copy->position, 4, true);
    result->rotation = as_doubles(field(position, binding->layout.rotation), single, copy->rotation, 12, true);
    if (box) {
        result->source =
            (Source){field(geom, binding->layout.lengths), 1, single ? SOURCE_BOX_FLOATS : SOURCE_BOX_DOUBLES};
        return;
    }
    result->source.kind = single ? SOURCE_FLOATS : SOURCE_DOUBLES;
    if (binding->ode.dGeomGetConvex) {
        binding->ode.dGeomGetConvex(geom, NULL, NULL, &result->source.data, &result->source.count, NULL);
    } else {
        result->source.data = *(const void *const *)field(geom, binding->layout.points);
        result->source.count = *(const unsigned *)field(geom, binding->layout.point_count);
    }
}

ALWAYS_INLINE void read_shapes(void *convex, void *other, bool single, Partner partner, Shapes *shapes)
{
    read_geom(convex, single, false, &shapes->geoms[0], &shapes->poses[0]);
    if (partner == MEETS_PLANE)
        shapes->plane =
            as_doubles(field(other, ods_bindings[single].layout.plane), single, shapes->plane_copy, 4, false);
    else read_geom(other, single, partner == MEETS_BOX, &shapes->geoms[1], &shapes->poses[1]);
}

static inline Pose pose_of(const Geom *geom)
{
    return (Pose){
        {{vec_at(geom->rotation, 0, false), vec_at(geom->rotation, 4, false), vec_at(geom->rotation, 8, false)}},
        vec_at(geom->position, 0, false)};
}

#endif

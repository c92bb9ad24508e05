/* Reads two of ODE's geoms for the kernel. */
#ifndef ODESAT_ODE_SHAPES_H
#define ODESAT_ODE_SHAPES_H

#include "../collider/collider.h"
#include "binding.h"
#include "classes.h"

/* Numbers in double precision are read where they are, and others are copied. */
typedef struct {
    double position[4];
    double rotation[12];
} PoseCopy;

typedef struct {
    Shape shapes[2];
    PoseCopy poses[2];
    double parameters[2][MAX_PARAMETERS];
    MeshView source;
} ShapePair;

ALWAYS_INLINE const void *field(const void *geom, ptrdiff_t offset) { return (const char *)geom + offset; }

/* In a padded array, ODE never sets every fourth element. */
ALWAYS_INLINE const double *as_doubles(const void *reals, bool single, double *copy, int count, bool padded)
{
    if (!single) return reals;
    for (int i = 0; i < count; i++) copy[i] = padded && i % 4 == 3 ? 0 : ((const float *)reals)[i];
    return copy;
}

/* dCollide has brought the pose up to date. It is the geom's own, so offsets and transforms work. */
ALWAYS_INLINE void read_pose(const void *geom, bool single, Shape *shape, PoseCopy *copy)
{
    const GeomLayout *layout = &ods_bindings[single].layout;
    const void *position = *(const void *const *)field(geom, layout->pose);
    shape->position = as_doubles(position, single, copy->position, 4, true);
    shape->rotation = as_doubles(field(position, layout->rotation), single, copy->rotation, 12, true);
}

ALWAYS_INLINE void read_points(void *geom, bool single, Points *points)
{
    const Binding *binding = &ods_bindings[single];
    points->single = single;
    if (!LIKELY(!binding->ode.dGeomGetConvex)) { /* only a patched ODE has it */
        binding->ode.dGeomGetConvex(geom, NULL, NULL, &points->data, &points->count, NULL);
    } else {
        points->data = *(const void *const *)field(geom, binding->layout.points);
        points->count = *(const unsigned *)field(geom, binding->layout.point_count);
    }
}

ALWAYS_INLINE void read_shape(void *geom, bool single, ShapeKind kind, int index, ShapePair *pair)
{
    const GeomLayout *layout = &ods_bindings[single].layout;
    Shape *shape = &pair->shapes[index];
    shape->kind = kind;
    shape->id = geom;
    if (kind != SHAPE_PLANE) read_pose(geom, single, shape, &pair->poses[index]);
    if (kind == SHAPE_CONVEX) read_points(geom, single, &shape->points);
    else
        shape->parameters = as_doubles(field(geom, layout->parameters[kind]), single, pair->parameters[index],
                                       partner_of(kind).parameter_count, false);
}

/* A heightfield that cannot be placed has no pose, and ODE's getter gives a triangle in the world's frame. */
ALWAYS_INLINE void read_mesh(void *convex, void *geom, bool single, ShapeKind kind, ShapePair *pair)
{
    static const PoseCopy unmoved = {{0}, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}};
    const Binding *binding = &ods_bindings[single];
    MeshView *view = &pair->source;
    view->ode = &binding->ode;
    view->geom = geom;
    view->convex = convex;
    view->single = single;
    if (kind == SHAPE_TRIMESH) ods_view_trimesh(&binding->layout.mesh, view);
    else ods_view_heightfield(view);

    Shape *shape = &pair->shapes[1];
    *shape = (Shape){
        .kind = kind, .id = geom, .position = unmoved.position, .rotation = unmoved.rotation, .source = &view->source};
    bool has_pose = *(const void *const *)field(geom, binding->layout.pose) != NULL;
    if (has_pose && !(kind == SHAPE_TRIMESH && view->source.mesh.fetch))
        read_pose(geom, single, shape, &pair->poses[1]);
}

ALWAYS_INLINE QuerySettings query_settings_of(int flags, ShapeKind partner)
{
    int most = is_mesh(partner) ? MAX_MESH_CONTACTS : MAX_CONTACTS;
    int limit = flags & ODE_LIMIT_MASK;
    return (QuerySettings){limit < most ? limit : most, ((unsigned)flags & ODE_CONTACTS_UNIMPORTANT) != 0};
}

ALWAYS_INLINE void read_shapes(void *convex, void *other, bool single, ShapeKind partner, ShapePair *pair)
{
    read_shape(convex, single, SHAPE_CONVEX, 0, pair);
    if (is_mesh(partner)) read_mesh(convex, other, single, partner, pair);
    else read_shape(other, single, partner, 1, pair);
}

#endif

/* Reads two of ODE's geoms as shapes, and writes a manifold as ODE's contacts. */
#pragma once
#include "../collider/collider.h"
#include "binding.h"
#include "messages.h"

/* Numbers in double precision are read where they are, and others are copied. */
typedef struct {
    double position[4];
    double rotation[12];
} PoseCopy;

typedef struct {
    Shape shapes[2];
    PoseCopy poses[2];
    double parameters[2][MAX_PARAMETERS];
    MeshView meshes[2];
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

/* A heightfield that cannot be placed has no pose, and ODE's getter gives a triangle in the world's frame. */
ALWAYS_INLINE void read_mesh(void *const geoms[2], int index, bool single, ShapePair *pair)
{
    static const PoseCopy unmoved = {{0}, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}};
    const Binding *binding = &ods_bindings[single];
    Shape *shape = &pair->shapes[index];
    MeshView *view = &pair->meshes[index];
    view->ode = &binding->ode;
    view->geom = geoms[index];
    view->other = geoms[1 - index];
    view->single = single;
    bool is_trimesh = shape->kind == SHAPE_TRIMESH;
    if (is_trimesh) ods_view_trimesh(&binding->layout.mesh, view);
    else ods_view_heightfield(view);

    shape->source = &view->source;
    shape->position = unmoved.position;
    shape->rotation = unmoved.rotation;
    bool has_pose = *(const void *const *)field(view->geom, binding->layout.pose) != NULL;
    if (has_pose && !(is_trimesh && view->source.mesh.fetch)) read_pose(view->geom, single, shape, &pair->poses[index]);
}

ALWAYS_INLINE void read_shape(void *const geoms[2], int index, bool single, ShapeKind kind, ShapePair *pair)
{
    const GeomLayout *layout = &ods_bindings[single].layout;
    Shape *shape = &pair->shapes[index];
    shape->kind = kind;
    shape->id = geoms[index];
    if (is_mesh(kind)) read_mesh(geoms, index, single, pair);
    else if (kind != SHAPE_PLANE) read_pose(geoms[index], single, shape, &pair->poses[index]);
    if (kind == SHAPE_CONVEX) read_points(geoms[index], single, &shape->points);
    else if (!is_mesh(kind))
        shape->parameters = as_doubles(field(geoms[index], layout->parameters[kind]), single, pair->parameters[index],
                                       class_of(kind).parameter_count, false);
}

ALWAYS_INLINE void read_shapes(const Call *call, bool single, ShapeKind first, ShapeKind second, ShapePair *pair)
{
    read_shape(call->geoms, 0, single, first, pair);
    read_shape(call->geoms, 1, single, second, pair);
    for (int i = 0; first == SHAPE_TRIMESH && i <= (second == SHAPE_TRIMESH); i++)
        pair->meshes[i].source.mesh.filter = NULL; /* as in ODE, no callback hears of two meshes */
}

/* For a pair that gives at most so many contacts. */
ALWAYS_INLINE QuerySettings query_settings_of(const Call *call, int most)
{
    int limit = call->flags & ODE_LIMIT_MASK;
    return (QuerySettings){limit < most ? limit : most, ((unsigned)call->flags & ODE_CONTACTS_UNIMPORTANT) != 0, 0};
}

/* Returns how many contacts it wrote. */
ALWAYS_INLINE int write_manifold(const Manifold *manifold, const Call *call, bool single)
{
    NOT_UNROLLED
    for (int i = 0; i < manifold->count; i++) {
        const ContactPoint *point = &manifold->points[i];
        write_contact_parts(call, i, single, point->position, point->normal, point->depth, point->features);
    }
    return manifold->count;
}

static inline void warn_of_bad_triangles(Collider *collider)
{
    if (collider->met_bad_triangle) ods_warn_once(STATUS_BAD_TRIANGLE, false);
    collider->met_bad_triangle = false;
}

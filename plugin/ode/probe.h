/* Finds what ODE has no getter for, by looking at a running copy. */
#pragma once
#include "mesh_data.h"

/* Byte offsets inside a geom. The pose and the parameters have getters, but at a call each those would be a fifth of a
 * recycled query. */
typedef struct {
    ptrdiff_t points, point_count; /* unused where ODE has dGeomGetConvex */
    ptrdiff_t pose;                /* a pointer to the position */
    ptrdiff_t rotation;            /* from the position */
    ptrdiff_t parameters[SHAPE_KINDS];
    MeshLayout mesh;
} GeomLayout;

/* Returns null, or why this ODE cannot be served. */
const char *ods_probe_layout(const OdeApi *ode, bool single, GeomLayout *layout);

/* ODE's table of ODE_CLASSES by ODE_CLASSES colliders, or null. Writes nothing. */
ColliderEntry *ods_probe_table(const OdeApi *ode);

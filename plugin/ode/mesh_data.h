/* Reads ODE's trimeshes and heightfields for the kernel. ODE has no getters for most of their data, so we know its
 * layout, and confirm that on a running copy before we rely on it. */
#pragma once
#include "../mesh/source.h"
#include "abi.h"

/* All of one type, so that two layouts can be compared as bytes. */
typedef struct {
    ptrdiff_t has_trimeshes;
    ptrdiff_t knows_arrays;      /* of a trimesh. If not, its triangles come one by one from ODE's getter. */
    ptrdiff_t fetcher_of_floats; /* 0, unless the data is that of ODE before 0.15 */
    ptrdiff_t short_indices;
    ptrdiff_t tree; /* the offset of a pointer to it in a trimesh's data, or -1 */
    ptrdiff_t knows_heightfields;
} MeshLayout;

/* The context of a triangle source. */
typedef struct {
    TriangleSource source;
    const OdeApi *ode;
    void *geom;
    void *other; /* the geom that it meets, for the callbacks */
    bool single;
} MeshView;

/* The data is what dGeomTriMeshDataCreate has just returned, in so many bytes. */
void ods_probe_trimesh(const OdeApi *ode, void *data, size_t size, MeshLayout *layout);
void ods_probe_heightfield(const OdeApi *ode, bool single, MeshLayout *layout);

/* These fill in the view's source from its other fields. */
void ods_view_trimesh(const MeshLayout *layout, MeshView *view);
void ods_view_heightfield(MeshView *view);

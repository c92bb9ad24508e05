/* The oracle's models and grounds as ODE's geoms, which last for the test. */
#pragma once
#include "fixture.h"
#include "oracle/models.h"

/* Its tests start with odesat installed. */
TCase *model_geom_case(const char *name);

typedef struct {
    Ground mesh; /* rounded to floats, as ODE has it */
    float (*vertices)[3];
    void *indices;
    dTriMeshDataID data;
    dHeightfieldDataID field;
} MeshData;

/* Takes over the mesh. */
MeshData *data_of(Ground mesh, bool is_heightfield);
dGeomID geom_of(const MeshData *data, dSpaceID space);

/* Tells ODE that the mesh's vertices have moved. */
void update_data(MeshData *data);

Answer collide_meshes(dGeomID first, dGeomID second, int flags);

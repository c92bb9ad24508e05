/* A grid as one of ODE's trimeshes or heightfields, with y up. */
#pragma once
#include "oracle/grounds.h"

#include <ode/ode.h>

typedef struct {
    dGeomID geom; /* null if there is no terrain */
    Ground ground;
    dTriIndex *indices;
} TerrainGeom;

/* Takes over the grid. A trimesh gets the face angles without which ODE's own collider aborts. Ends the program if
 * ODE's indices are too short for it. */
TerrainGeom terrain_open(Ground grid, bool is_heightfield, dSpaceID space);
void terrain_close(TerrainGeom *terrain);

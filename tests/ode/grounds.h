/* A grid as one of ODE's trimeshes or heightfields. */
#pragma once
#include "fixture.h"
#include "oracle/surface.h"
#include "oracle/triangles.h"

enum { CELLS = 12, SIDE = CELLS + 1, VERTICES = SIDE * SIDE, TRIANGLES = 2 * CELLS * CELLS };
/* A test may replace the ground with a grid of up to so many cells each way. */
enum { MOST_CELLS = 60 };

typedef union {
    uint16_t narrow[2 * MOST_CELLS * MOST_CELLS * 5];
    uint32_t wide[2 * MOST_CELLS * MOST_CELLS * 5];
} Indices;

typedef union {
    float single[(MOST_CELLS + 1) * (MOST_CELLS + 1) * 7];
    double twice[(MOST_CELLS + 1) * (MOST_CELLS + 1) * 7];
} Vertices;

extern Ground ground;
extern Indices indices;
extern Vertices vertices;
extern dGeomID terrain;
extern dTriMeshDataID mesh_data;
extern dHeightfieldDataID field_data;

/* Its tests start with odesat installed and a level ground, which is not yet a geom. */
TCase *ground_case(const char *name);

void roughen(int salt);
bool takes_any_stride(void);
void write_vertices(bool single, int stride);
void make_mesh(bool single, int stride, dSpaceID space);
void make_field(bool wraps, bool placeable);

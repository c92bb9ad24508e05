/* Surfaces of triangles with y up, for tests and demos. */
#pragma once
#include "oracle/clouds.h"

typedef struct {
    Vec3 *vertices;
    uint32_t (*triangles)[3];
    int vertex_count, triangle_count;
    double cell; /* about the size of a triangle */
    double half_width;
    /* Of a grid, whose vertices run row by row as a heightfield's samples do. Else zero and null. */
    int side;
    float *heights;
} Ground;

typedef double HeightFunction(double x, double z, void *data);

/* A square of cells around the origin. Without a function, it is level. */
Ground ground_grid(int cells, double cell, HeightFunction *height, void *data);

/* Heights at random, within `roughness` cells of zero. */
Ground ground_scree(Random *random, int cells, double cell, double roughness);

/* Grids: level, dunes, scree, gravel, slabs and teeth. Unwelded: patchwork and sheet, which are level, and terraces. */
Ground ground_named(const char *name, Random *random);

/* Triangles that share no vertices: three corners each. */
Ground ground_of(const Vec3 *corners, int triangle_count);

/* A closed box around the origin. */
Ground ground_slab(Vec3 half_lengths);

void ground_corners(const Ground *ground, int triangle, Vec3 corners[3]);
void ground_free(Ground *ground);

/* Solids as trimeshes, with arrays that a test may edit. */
#pragma once
#include "fixture.h"

enum { MAX_CORNERS = 6000 };

typedef struct {
    dGeomID geom; /* null until the model is shown to ODE */
    dTriMeshDataID data;
    int vertex_count, corner_count;
    float vertices[MAX_CORNERS][3];
    dTriIndex indices[MAX_CORNERS];
} Model;

/* Its tests start with odesat installed and convex meshes on. The models last for the test. */
TCase *model_case(const char *name);

/* The hull of a named cloud. In one that is not welded, each triangle has vertices of its own. */
Model *model_of(const char *name, bool is_welded);
dGeomID show_model(Model *model);

/* Tells ODE of an edit. */
void update_model(const Model *model);

Vec3 corner_of_model(const Model *model, int corner);
void add_triangle(Model *model, Vec3 a, Vec3 b, Vec3 c);

/* Replaces the first triangle by three that meet under its middle, and returns the vertex there. */
float *add_dent(Model *model, double depth);

/* A convex geom with the model's vertices. */
dGeomID twin_of_model(const Model *model);

#include "mesh_models.h"

#include <stdlib.h>

static Model *models[16];
static int model_count;

static void start(void)
{
    ck_assert_int_eq(odesat_set_option("convex_meshes", "on"), 0);
    ck_assert_int_eq(odesat_install(), 0);
}

static void finish(void)
{
    for (int i = 0; i < model_count; i++) {
        if (models[i]->geom) dGeomDestroy(models[i]->geom);
        if (models[i]->data) dGeomTriMeshDataDestroy(models[i]->data);
        free(models[i]);
    }
}

TCase *model_case(const char *name)
{
    TCase *tests = ode_case(name);
    tcase_add_checked_fixture(tests, start, finish);
    return tests;
}

static dTriIndex add_vertex(Model *model, Vec3 v)
{
    ck_assert_int_lt(model->vertex_count, MAX_CORNERS);
    float *vertex = model->vertices[model->vertex_count];
    vertex[0] = (float)v.x, vertex[1] = (float)v.y, vertex[2] = (float)v.z;
    return (dTriIndex)model->vertex_count++;
}

static void add_indices(Model *model, unsigned a, unsigned b, unsigned c)
{
    const unsigned corners[3] = {a, b, c};
    for (int i = 0; i < 3; i++) model->indices[model->corner_count++] = (dTriIndex)corners[i];
}

void add_triangle(Model *model, Vec3 a, Vec3 b, Vec3 c)
{
    unsigned first = add_vertex(model, a);
    add_vertex(model, b);
    add_vertex(model, c);
    add_indices(model, first, first + 1, first + 2);
}

static Vec3 point_in(const dReal *points, size_t i)
{
    return (Vec3){points[3 * i], points[3 * i + 1], points[3 * i + 2]};
}

Model *model_of(const char *name, bool is_welded)
{
    Random random = seeded(1500);
    Cloud cloud = cloud_named(name, &random);
    odesat_hull *hull = odesat_hull_create(cloud.points, cloud.count, 0, 0, ODESAT_HULL_DOUBLES);
    Model *model = models[model_count++] = must_allocate(1, sizeof *model);
    unsigned point_count;
    unsigned face_count;
    const dReal *points = odesat_hull_points(hull, &point_count);
    odesat_hull_planes(hull, &face_count);
    for (unsigned i = 0; is_welded && i < point_count; i++) add_vertex(model, point_in(points, i));
    for (const unsigned *p = odesat_hull_polygons(hull); face_count-- > 0; p += *p + 1)
        for (unsigned i = 2; i < *p; i++)
            if (is_welded) add_indices(model, p[1], p[i], p[i + 1]);
            else add_triangle(model, point_in(points, p[1]), point_in(points, p[i]), point_in(points, p[i + 1]));
    odesat_hull_destroy(hull);
    cloud_free(&cloud);
    return model;
}

dGeomID show_model(Model *model)
{
    model->data = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildSingle(model->data, model->vertices, sizeof *model->vertices, model->vertex_count,
                                model->indices, model->corner_count, sizeof(dTriIndex[3]));
    return model->geom = dCreateTriMesh(NULL, model->data, NULL, NULL, NULL);
}

void update_model(const Model *model)
{
    dGeomTriMeshDataUpdate(model->data);
    dGeomSetPosition(model->geom, 0, 0, 0);
}

Vec3 corner_of_model(const Model *model, int corner)
{
    const float *vertex = model->vertices[model->indices[corner]];
    return (Vec3){vertex[0], vertex[1], vertex[2]};
}

float *add_dent(Model *model, double depth)
{
    const Vec3 c[3] = {corner_of_model(model, 0), corner_of_model(model, 1), corner_of_model(model, 2)};
    Vec3 normal = unit(cross(sub(c[1], c[0]), sub(c[2], c[0])));
    dTriIndex middle = add_vertex(model, add_scaled(scaled(add(add(c[0], c[1]), c[2]), 1.0 / 3), normal, -depth));
    add_indices(model, model->indices[1], model->indices[2], middle);
    add_indices(model, model->indices[2], model->indices[0], middle);
    model->indices[2] = middle;
    return model->vertices[middle];
}

dGeomID twin_of_model(const Model *model)
{
    Cloud cloud = {must_allocate(model->corner_count, sizeof(Vec3)), 0};
    for (int i = 0; i < model->corner_count; i++) {
        int known = 0;
        cloud.points[cloud.count] = corner_of_model(model, i);
        while (length(sub(cloud.points[known], cloud.points[cloud.count])) > 0) known++;
        cloud.count += known == cloud.count;
    }
    return convex_of(cloud, (Vec3){0, 0, 0}).geom;
}

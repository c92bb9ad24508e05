#include "model_geoms.h"

#include <stdlib.h>

static MeshData datas[8];
enum { MAX_GEOMS = 128 };
static dGeomID geoms[MAX_GEOMS];
static int data_count, geom_count;

static void start(void) { ck_assert_int_eq(odesat_install(), 0); }

static void finish(void)
{
    for (int i = 0; i < geom_count; i++) dGeomDestroy(geoms[i]);
    for (MeshData *data = datas; data < datas + data_count; data++) {
        if (data->field) dGeomHeightfieldDataDestroy(data->field);
        else dGeomTriMeshDataDestroy(data->data);
        ground_free(&data->mesh);
        free(data->vertices);
        free(data->indices);
    }
}

TCase *model_geom_case(const char *name)
{
    TCase *tests = ode_case(name);
    tcase_add_checked_fixture(tests, start, finish);
    return tests;
}

void update_data(MeshData *data)
{
    for (int i = 0; i < data->mesh.vertex_count; i++) {
        Vec3 *v = &data->mesh.vertices[i];
        float *rounded = data->vertices[i];
        rounded[0] = (float)v->x, rounded[1] = (float)v->y, rounded[2] = (float)v->z;
        *v = (Vec3){rounded[0], rounded[1], rounded[2]};
    }
    if (data->data) dGeomTriMeshDataUpdate(data->data);
}

MeshData *data_of(Ground mesh, bool is_heightfield)
{
    ck_assert_int_lt(data_count, COUNT_OF(datas));
    MeshData *data = &datas[data_count++];
    *data = (MeshData){mesh, must_allocate((size_t)mesh.vertex_count + 1, sizeof(float[3])),
                       must_allocate((size_t)mesh.triangle_count + 1, sizeof(uint32_t[3]))};
    if (is_heightfield) {
        dReal width = (dReal)(2 * mesh.half_width);
        data->field = dGeomHeightfieldDataCreate();
        dGeomHeightfieldDataBuildSingle(data->field, mesh.heights, 0, width, width, mesh.side, mesh.side, 1, 0,
                                        FIELD_THICKNESS, 0);
        return data;
    }
    bool is_narrow = dCheckConfiguration("ODE_OPC_16bit_indices"); /* this may not be the ODE that we were built with */
    for (int i = 0; i < 3 * mesh.triangle_count; i++) {
        if (is_narrow) ((uint16_t *)data->indices)[i] = (uint16_t)mesh.triangles[i / 3][i % 3];
        else ((uint32_t *)data->indices)[i] = mesh.triangles[i / 3][i % 3];
    }
    update_data(data);
    data->data = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildSingle(data->data, data->vertices, sizeof(float[3]), mesh.vertex_count, data->indices,
                                3 * mesh.triangle_count, is_narrow ? 6 : 12);
    return data;
}

dGeomID geom_of(const MeshData *data, dSpaceID space)
{
    ck_assert_int_lt(geom_count, MAX_GEOMS);
    return geoms[geom_count++] = data->field ? dCreateHeightfield(space, data->field, 1)
                                             : dCreateTriMesh(space, data->data, NULL, NULL, NULL);
}

Answer collide_meshes(dGeomID first, dGeomID second, int flags)
{
    dContactGeom contacts[MAX_MESH_CONTACTS] = {0};
    Answer answer = {dCollide(first, second, flags, contacts, sizeof *contacts)};
    for (int i = 0; i < answer.count; i++) {
        const dContactGeom *c = &contacts[i];
        ck_assert(c->g1 == first && c->g2 == second);
        answer.at[i] = (AnswerPoint){{c->pos[0], c->pos[1], c->pos[2]},
                                     {c->normal[0], c->normal[1], c->normal[2]},
                                     c->depth,
                                     c->side2,
                                     c->side1};
    }
    return answer;
}

#include "grounds.h"

Ground ground;
Indices indices;
Vertices vertices;
dGeomID terrain;
dTriMeshDataID mesh_data;
dHeightfieldDataID field_data;

/* Steps of 1/8, which every kind of sample can hold. */
static double stepped_height(double x, double z, void *random)
{
    (void)x, (void)z;
    return random_below(random, 3) / 8.0;
}

static void start(void)
{
    ck_assert_int_eq(odesat_install(), 0);
    ground = ground_grid(CELLS, 0.5, NULL, NULL);
}

static void finish(void)
{
    if (terrain) dGeomDestroy(terrain);
    if (mesh_data) dGeomTriMeshDataDestroy(mesh_data);
    if (field_data) dGeomHeightfieldDataDestroy(field_data);
    ground_free(&ground);
}

void roughen(int salt)
{
    Random random = seeded(salt);
    ground_free(&ground);
    ground = ground_grid(CELLS, 0.5, stepped_height, &random);
}

/* GIMPACT takes only packed floats. */
bool takes_any_stride(void) { return dCheckConfiguration("ODE_EXT_opcode"); }

void write_vertices(bool single, int stride)
{
    for (int i = 0; i < 3 * ground.vertex_count; i++) {
        Vec3 v = ground.vertices[i / 3];
        double value = i % 3 == 0 ? v.x : i % 3 == 1 ? v.y : v.z;
        if (single) vertices.single[i / 3 * stride + i % 3] = (float)value;
        else vertices.twice[i / 3 * stride + i % 3] = value;
    }
}

void make_mesh(bool single, int stride, dSpaceID space)
{
    int index_stride = stride == 3 ? 3 : 5;
    write_vertices(single, stride);
    bool is_narrow = dCheckConfiguration("ODE_OPC_16bit_indices"); /* this may not be the ODE that we were built with */
    for (int i = 0; i < 3 * ground.triangle_count; i++) {
        if (is_narrow) indices.narrow[i / 3 * index_stride + i % 3] = (uint16_t)ground.triangles[i / 3][i % 3];
        else indices.wide[i / 3 * index_stride + i % 3] = ground.triangles[i / 3][i % 3];
    }
    mesh_data = dGeomTriMeshDataCreate();
    (single ? dGeomTriMeshDataBuildSingle : dGeomTriMeshDataBuildDouble)(
        mesh_data, &vertices, stride * (int)(single ? sizeof(float) : sizeof(double)), ground.vertex_count, &indices,
        3 * ground.triangle_count, index_stride * (is_narrow ? 2 : 4));
    terrain = dCreateTriMesh(space, mesh_data, NULL, NULL, NULL);
}

void make_field(bool wraps, bool placeable)
{
    field_data = dGeomHeightfieldDataCreate();
    dGeomHeightfieldDataBuildSingle(field_data, ground.heights, 0, 6, 6, ground.side, ground.side, 1, 0, 1, wraps);
    terrain = dCreateHeightfield(NULL, field_data, placeable);
}

TCase *ground_case(const char *name)
{
    TCase *tests = ode_case(name);
    tcase_add_checked_fixture(tests, start, finish);
    return tests;
}

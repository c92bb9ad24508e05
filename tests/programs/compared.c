/* An ODE program with known pairs, for odesat-run --compare. Each argument is a job, and they are done in order.
 * Whatever is no job is ignored. */
#include <ode/ode.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef INSTALL
#include <odesat.h>
#endif

enum { CALLS = 2000, LIMIT = 4, SIDE = 5 };

static const dReal CUBE[] = {-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1, -1, 1, -1, 1, 1, 1, 1, 1};
static const dReal PLANES[] = {1, 0, 0, 1, -1, 0, 0, 1, 0, 1, 0, 1, 0, -1, 0, 1, 0, 0, 1, 1, 0, 0, -1, 1};
static const unsigned POLYGONS[] = {4, 1, 3, 7, 5, 4, 0, 4, 6, 2, 4, 2, 6, 7, 3,
                                    4, 0, 1, 5, 4, 4, 4, 5, 7, 6, 4, 0, 2, 3, 1};

static dGeomID new_cube(void) { return dCreateConvex(NULL, PLANES, 6, CUBE, 8, POLYGONS); }

static dGeomID new_mesh(const dReal *points, int point_count, const dTriIndex *indices, int triangles)
{
    dTriMeshDataID data = dGeomTriMeshDataCreate();
    (sizeof(dReal) == sizeof(float) ? dGeomTriMeshDataBuildSingle : dGeomTriMeshDataBuildDouble)(
        data, points, 3 * sizeof *points, point_count, indices, 3 * triangles, 3 * sizeof *indices);
    return dCreateTriMesh(NULL, data, NULL, NULL, NULL);
}

/* With fewer than 12 triangles, it is open. */
static dGeomID new_mesh_of_cube(int triangles)
{
    static const dTriIndex indices[] = {4, 5, 7, 4, 7, 6, 1, 3, 7, 1, 7, 5, 0, 4, 6, 0, 6, 2,
                                        2, 6, 7, 2, 7, 3, 0, 1, 5, 0, 5, 4, 0, 2, 3, 0, 3, 1};
    return new_mesh(CUBE, 8, indices, triangles);
}

static int collide(dGeomID first, dGeomID second)
{
    dContactGeom contacts[LIMIT];
    dReal bounds[6];
    dGeomGetAABB(first, bounds); /* as a space would; stock needs them fresh on a trimesh */
    dGeomGetAABB(second, bounds);
    return dCollide(first, second, LIMIT, contacts, sizeof *contacts);
}

static void turn(dGeomID geom, double x, double y, double z, double angle)
{
    dMatrix3 rotation;
    dRFromAxisAndAngle(rotation, (dReal)x, (dReal)y, (dReal)z, (dReal)angle);
    dGeomSetRotation(geom, rotation);
}

static dReal anywhere(void) { return 2 * dRandReal() - 1; }

/* The first geom lands on the second, turned anyhow. */
static void tumble(dGeomID upper, dGeomID lower, int calls)
{
    for (int i = 0; i < calls; i++) {
        turn(upper, anywhere(), anywhere(), anywhere(), 3 * anywhere());
        dGeomSetPosition(upper, anywhere(), anywhere(), (dReal)1.6 + anywhere() / 4);
        collide(upper, lower);
    }
}

/* Two cubes with crossed edges, one of which sways. Stock's error grows with their offset, and here is within the
 * slack. */
static void sway(void)
{
    dGeomID upper = new_cube();
    dGeomID lower = new_cube();
    turn(lower, 0, 1, 0, M_PI / 4);
    dGeomSetPosition(upper, (dReal)0.0005, (dReal)0.001, (dReal)2.5);
    for (int i = 0; i < CALLS; i++) {
        turn(upper, 1, anywhere() / 50, 0, M_PI / 4);
        collide(upper, lower);
    }
}

/* Edits a cube's points in place, so that its top slopes. Under ODESAT_STATIC_ARRAYS, odesat does not see that. */
static void shear(void)
{
    static dReal points[24];
    memcpy(points, CUBE, sizeof points);
    dGeomID upper = new_cube();
    dGeomID lower = dCreateConvex(NULL, PLANES, 6, points, 8, POLYGONS);
    turn(upper, 1, 1, 0, 1);
    dGeomSetPosition(upper, 0, 0, (dReal)2.6);
    collide(upper, lower);
    for (int i = 0; i < 24; i += 3) points[i + 2] += points[i] / 5;
    for (int i = 0; i < CALLS; i++) collide(upper, lower);
}

static int collide_meanwhile(dGeomID mesh, dGeomID other, int triangle)
{
    static dGeomID cubes[2];
    (void)mesh, (void)other, (void)triangle;
    for (int i = 0; i < 2; i++) cubes[i] = cubes[i] ? cubes[i] : new_cube();
    dGeomSetPosition(cubes[0], (dReal)0.1, (dReal)0.2, (dReal)1.9);
    return collide(cubes[0], cubes[1]) > 0;
}

static void collide_in_callback(void)
{
    dGeomID mesh = new_mesh_of_cube(12);
    dGeomTriMeshDataPreprocess2(dGeomTriMeshGetData(mesh), 1u << dTRIDATAPREPROCESS_BUILD_FACE_ANGLES, NULL);
    dGeomTriMeshSetCallback(mesh, collide_meanwhile);
    tumble(new_cube(), mesh, 10);
}

static void meet_tiny_meshes(void)
{
    tumble(new_mesh_of_cube(12), dCreateTriMesh(NULL, dGeomTriMeshDataCreate(), NULL, NULL, NULL), 10);
    tumble(new_mesh_of_cube(12), new_mesh_of_cube(1), 10);
}

static dGeomID new_field(void)
{
    static float heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) heights[i] = (float)anywhere() / 2;
    dHeightfieldDataID data = dGeomHeightfieldDataCreate();
    dGeomHeightfieldDataBuildSingle(data, heights, 0, 6, 6, SIDE, SIDE, 1, 1, 1, 0);
    dGeomID field = dCreateHeightfield(NULL, data, 1);
    turn(field, 1, 0, 0, M_PI / 2);
    return field;
}

static void meet_every_partner(void)
{
    dGeomID partners[] = {dCreateBox(NULL, 3, 2, 2),
                          dCreatePlane(NULL, 0, 0, 1, 1),
                          dCreateSphere(NULL, 1),
                          dCreateCapsule(NULL, 0.5, 1),
                          dCreateCylinder(NULL, 1, 2),
                          dCreateRay(NULL, 3),
                          new_field()};
    for (size_t i = 0; i < sizeof partners / sizeof(dGeomID); i++) tumble(new_cube(), partners[i], 200);
}

static void meet_as_solids(void)
{
    dGeomID solids[] = {dCreateBox(NULL, 3, 2, 2), dCreateCapsule(NULL, 1, 1), dCreateCylinder(NULL, 1, 2)};
    dGeomID partners[] = {new_mesh_of_cube(12), new_field(), dCreateCylinder(NULL, 1, 1)};
    for (int i = 0; i < 9; i++) tumble(solids[i / 3], partners[i % 3], 200);
}

static void meet_vast_floor(void)
{
    static const dReal corners[] = {-500, -500, 1, 500, -500, 1, 500, 500, 1, -500, 500, 1};
    static const dTriIndex indices[] = {0, 1, 2, 0, 2, 3};
    tumble(dCreateCapsule(NULL, 0.5, 2), new_mesh(corners, 4, indices, 2), CALLS);
    tumble(dCreateBox(NULL, 1, 2, 3), new_mesh(corners, 4, indices, 2), CALLS);
}

static void lie_inside_mesh(void)
{
    dGeomID box = dCreateBox(NULL, 0.2f, 0.2f, 0.2f);
    dGeomID mesh = new_mesh_of_cube(12);
    for (int i = 0; i < CALLS; i++) collide(box, mesh);
}

/* From afar, and at a low angle over a field with y up. */
static void shoot_far(void)
{
    enum { WIDE = 65 };
    static float heights[WIDE * WIDE];
    for (int i = 0; i < WIDE * WIDE; i++) heights[i] = (float)anywhere() / 4;
    dHeightfieldDataID data = dGeomHeightfieldDataCreate();
    dGeomHeightfieldDataBuildSingle(data, heights, 0, 128, 128, WIDE, WIDE, 1, 0, 1, 0);
    dGeomID field = dCreateHeightfield(NULL, data, 1);
    dGeomID ray = dCreateRay(NULL, 100);
    for (int i = 0; i < 100; i++) {
        dGeomRaySet(ray, 50, 1, anywhere(), -1, (dReal)-0.015, anywhere() / 20);
        collide(ray, field);
    }
}

static void step_world(void)
{
    dWorldID world = dWorldCreate();
    dBodyID last = NULL;
    for (int i = 0; i < 30; i++) {
        dBodyID body = dBodyCreate(world);
        dJointAttach(dJointCreateBall(world, NULL), body, last);
        last = body;
    }
    dBodyID loose = dBodyCreate(world);
    dBodySetLinearVel(loose, 1, 0, 0);
    for (int i = 0; i < 200; i++)
        if (!(i % 2 ? dWorldStep : dWorldQuickStep)(world, (dReal)0.01)) exit(4);
    if (fabs(dBodyGetPosition(loose)[0] - 2) > 1e-3) exit(5);
}

static void wait_for_signal(void)
{
    puts("ready");
    fflush(stdout);
    for (;;) pause();
}

static void do_job(const char *job)
{
    if (strcmp(job, "hulls") == 0) tumble(new_cube(), new_cube(), CALLS);
    if (strcmp(job, "spheres") == 0) tumble(dCreateSphere(NULL, 1), dCreateSphere(NULL, 1), CALLS);
    if (strcmp(job, "meshes") == 0) tumble(new_mesh_of_cube(12), new_mesh_of_cube(12), CALLS);
    if (strcmp(job, "open-meshes") == 0) tumble(new_mesh_of_cube(10), new_mesh_of_cube(10), CALLS);
    if (strcmp(job, "tiny-meshes") == 0) meet_tiny_meshes();
    if (strcmp(job, "level") == 0) tumble(new_cube(), new_mesh_of_cube(2), 10); /* it has no face angles */
    if (strcmp(job, "partners") == 0) meet_every_partner();
    if (strcmp(job, "solids") == 0) meet_as_solids();
    if (strcmp(job, "rays") == 0) tumble(dCreateRay(NULL, 3), new_field(), CALLS);
    if (strcmp(job, "sway") == 0) sway();
    if (strcmp(job, "shear") == 0) shear();
    if (strcmp(job, "callback") == 0) collide_in_callback();
    if (strcmp(job, "floor") == 0) meet_vast_floor();
    if (strcmp(job, "inside") == 0) lie_inside_mesh();
    if (strcmp(job, "far-rays") == 0) shoot_far();
    if (strcmp(job, "steps") == 0) step_world();
    if (strcmp(job, "wait") == 0) wait_for_signal();
    if (strcmp(job, "abort") == 0) abort();
    if (strcmp(job, "vanish") == 0) _exit(3);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "early-abort") == 0) abort();
    dInitODE2(0);
#ifdef INSTALL
    odesat_install();
#endif
    for (int i = 1; i < argc; i++) do_job(argv[i]);
    return 0;
}

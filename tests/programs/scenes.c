/* A stack, and hulls on a trimesh and a heightfield, with a hash of every contact. It uses no function of libm that
 * could round differently on another system. On Windows, the argument "threads" checks instead that ended threads leave
 * nothing behind. Only with -DINSTALL does it know of odesat. */
#include <ode/ode.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#ifdef INSTALL
#include <odesat.h>
#endif

enum { BODIES = 6, SIDE = 17, ROCK_POINTS = 24, STEPS = 300, MAX_CONTACTS = 16 };

static const dReal CUBE[] = {-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1, -1, 1, -1, 1, 1, 1, 1, 1};
static const unsigned NO_POLYGONS[] = {0};
static uint64_t hash = 1;

static void add_to_hash(dReal number)
{
    double wide = number;
    uint64_t bits;
    memcpy(&bits, &wide, sizeof bits);
    hash = (hash ^ bits ^ (hash >> 29)) * 0x100000001B3u;
}

/* From -1 to 1. */
static dReal next_random(void)
{
    static uint32_t state = 7;
    state = state * 1664525u + 1013904223u;
    return (dReal)(state >> 16) / 32768 - 1;
}

static void join(dWorldID world, dJointGroupID joints, dGeomID first, dGeomID second)
{
    dContact contacts[MAX_CONTACTS];
    memset(contacts, 0, sizeof contacts);
    int count = dCollide(first, second, MAX_CONTACTS, &contacts[0].geom, sizeof *contacts);
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++) add_to_hash(contacts[i].geom.pos[k]), add_to_hash(contacts[i].geom.normal[k]);
        add_to_hash(contacts[i].geom.depth);
        contacts[i].surface.mu = 100;
        dJointAttach(dJointCreateContact(world, joints, &contacts[i]), dGeomGetBody(first), dGeomGetBody(second));
    }
}

/* Drops a column of hulls along y, which is up for a heightfield. Returns the height at which the last one ends.
 * The geoms are never destroyed, since the bits depend on whether the system then reuses their addresses. */
static dReal drop(dGeomID ground, const dReal *points, unsigned point_count)
{
    dWorldID world = dWorldCreate();
    dJointGroupID joints = dJointGroupCreate(0);
    dWorldSetGravity(world, 0, -10, 0);
    dGeomID geoms[BODIES + 1] = {ground};
    for (int i = 1; i <= BODIES; i++) {
        geoms[i] = dCreateConvex(NULL, points, 0, points, point_count, NO_POLYGONS);
        dGeomSetBody(geoms[i], dBodyCreate(world));
        dGeomSetPosition(geoms[i], next_random() / 16, 2 * i - 1, next_random() / 16);
    }
    for (int step = 0; step < STEPS; step++) {
        dJointGroupEmpty(joints);
        for (int i = 1; i <= BODIES; i++)
            for (int j = 0; j < i; j++) join(world, joints, geoms[i], geoms[j]);
        dWorldQuickStep(world, (dReal)1 / 128);
    }
    dReal height = dGeomGetPosition(geoms[BODIES])[1];
    dJointGroupDestroy(joints);
    dWorldDestroy(world);
    return height;
}

static int run_scenes(void)
{
    static float heights[SIDE * SIDE];
    static float vertices[SIDE * SIDE][3];
    static dTriIndex indices[6 * SIDE * SIDE];
    int index_count = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE;
        int row = i / SIDE;
        heights[i] = (float)next_random() / 4 - 0.25f;
        memcpy(vertices[i], (float[]){(float)(2 * column - 16), heights[i], (float)(2 * row - 16)}, sizeof *vertices);
        const int cell[6] = {i, i + SIDE, i + 1, i + 1, i + SIDE, i + SIDE + 1};
        for (int k = 0; k < 6 && column < SIDE - 1 && row < SIDE - 1; k++) indices[index_count++] = (dTriIndex)cell[k];
    }
    dReal rock[3 * ROCK_POINTS];
    for (int i = 0; i < 3 * ROCK_POINTS; i++) rock[i] = next_random();

    dTriMeshDataID mesh = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildSingle(mesh, vertices, sizeof *vertices, SIDE * SIDE, indices, index_count,
                                sizeof(dTriIndex[3]));
    dHeightfieldDataID field = dGeomHeightfieldDataCreate();
    dGeomHeightfieldDataBuildSingle(field, heights, 0, 32, 32, SIDE, SIDE, 1, 0, 1, 0);

    dReal top = drop(dCreatePlane(NULL, 0, 1, 0, 0), CUBE, 8);
    dReal on_mesh = drop(dCreateTriMesh(NULL, mesh, NULL, NULL, NULL), rock, ROCK_POINTS);
    dReal on_field = drop(dCreateHeightfield(NULL, field, 1), rock, ROCK_POINTS);
    printf("the stack %s, the terrain %s, hash %08lx%08lx\n", top > 2 * BODIES - 1.1 ? "stands" : "fell",
           on_mesh > -0.5 && on_field > -0.5 ? "holds" : "leaks", (unsigned long)(hash >> 32),
           (unsigned long)(hash & 0xFFFFFFFF));
    dGeomTriMeshDataDestroy(mesh);
    dGeomHeightfieldDataDestroy(field);
    return 0;
}

#ifdef _WIN32
#include <malloc.h>
#include <windows.h>

static long bytes_in_use(void)
{
    long bytes = 0;
    for (_HEAPINFO block = {0}; _heapwalk(&block) == _HEAPOK;)
        if (block._useflag == _USEDENTRY) bytes += (long)block._size;
    return bytes;
}

static long bytes_in_thread;

static DWORD WINAPI collide_once(void *geoms)
{
    dContactGeom contacts[4];
    int count = dCollide(((dGeomID *)geoms)[0], ((dGeomID *)geoms)[1], 4, contacts, sizeof *contacts);
    bytes_in_thread = bytes_in_use();
    return (DWORD)count;
}

static int run_threads(void)
{
    dGeomID cubes[2];
    for (int i = 0; i < 2; i++) cubes[i] = dCreateConvex(NULL, CUBE, 0, CUBE, 8, NO_POLYGONS);
    dGeomSetPosition(cubes[1], 0, 0, (dReal)1.9);
    long before = 0;
    for (int i = 0; i < 200; i++) {
        if (i == 100) before = bytes_in_use(); /* what is made only once has been by now */
        DWORD count = 0;
        HANDLE thread = CreateThread(NULL, 0, collide_once, cubes, 0, NULL);
        WaitForSingleObject(thread, INFINITE);
        GetExitCodeThread(thread, &count);
        CloseHandle(thread);
        if (count != 4) return puts("odesat did not answer") >= 0;
    }
    long after = bytes_in_use();
    printf("a thread holds %ld bytes, and 100 ended threads left %ld\n", bytes_in_thread - after, after - before);
    return 0;
}
#else
static int run_threads(void) { return 2; }
#endif

int main(int argc, char **argv)
{
    dInitODE2(0);
#ifdef INSTALL
    if (odesat_install() != 0) return 1;
#endif
    int status = argc > 1 && strcmp(argv[1], "threads") == 0 ? run_threads() : run_scenes();
    dCloseODE();
    return status;
}

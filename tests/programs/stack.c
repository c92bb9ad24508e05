/* An ODE program that finds out who collides its cubes, in C or C++. It starts and closes ODE three times, and
 * prints "odesat" or "stock" each time. Only with -DINSTALL does it know of odesat. */
#include <ode/ode.h>
#include <stdio.h>
#include <string.h>
#ifdef INSTALL
#include <odesat.h>
#endif

enum { CUBES = 4 };

static dWorldID world;
static dJointGroupID joints;

static int join(dGeomID upper, dGeomID lower)
{
    dContact contacts[4];
    memset(contacts, 0, sizeof contacts);
    int count = dCollide(upper, lower, 4, &contacts[0].geom, sizeof *contacts);
    for (int i = 0; i < count; i++) {
        contacts[i].surface.mu = 1;
        dJointAttach(dJointCreateContact(world, joints, &contacts[i]), dGeomGetBody(upper), dGeomGetBody(lower));
    }
    return count;
}

/* The cubes have no planes or polygons. libccd then gives one contact, and the native routine none. */
static const char *stack_cubes(dSpaceID space)
{
    static const dReal points[] = {-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1, -1, 1, -1, 1, 1, 1, 1, 1};
    static const unsigned no_polygons[] = {0};
    dGeomID cubes[CUBES];
    for (int i = 0; i < CUBES; i++) {
        cubes[i] = dCreateConvex(space, points, 0, points, 8, no_polygons);
        if (i > 0) dGeomSetBody(cubes[i], dBodyCreate(world));
        dGeomSetPosition(cubes[i], (dReal)0.1 * i, 0, (dReal)1.99 * i);
    }
    if (join(cubes[1], cubes[0]) != 4) return "stock";
    for (int step = 0; step < 200; step++) {
        dJointGroupEmpty(joints);
        for (int i = 1; i < CUBES; i++) join(cubes[i], cubes[i - 1]);
        dWorldQuickStep(world, (dReal)0.01);
    }
    return fabs(dGeomGetPosition(cubes[CUBES - 1])[2] - 2 * (CUBES - 1)) < 0.03 ? "odesat" : "fell";
}

int run_stack(void)
{
    for (int round = 0; round < 3; round++) {
        if (round == 1) dInitODE();
        else dInitODE2(0);
#ifdef INSTALL
        if (odesat_install() != 0) return 1;
#endif
        world = dWorldCreate();
        joints = dJointGroupCreate(0);
        dSpaceID space = dSimpleSpaceCreate(0);
        dWorldSetGravity(world, 0, 0, -10);
        printf("%s%c", stack_cubes(space), round < 2 ? ' ' : '\n');
        dJointGroupDestroy(joints);
        dSpaceDestroy(space);
        dWorldDestroy(world);
        dCloseODE();
    }
    return fflush(stdout);
}

int main(void) { return run_stack(); }

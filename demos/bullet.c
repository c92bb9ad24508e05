/* A hull that flies three metres a step at walls two centimetres thick. dCollide never sees it touch one, but a sweep
 * through the space along each step's way does. */
#include <odesat.h>
#include <stdio.h>

#define STEP ((dReal)1 / 100)
#define SKIN ((dReal)1 / 1000)

/* Stops the body just short of the first thing that it would touch in the coming step. */
static void stop_at_obstacle(dBodyID body, dGeomID geom, dSpaceID space)
{
    dVector3 move;
    dContactGeom hit;
    dCopyScaledVector3(move, dBodyGetLinearVel(body), STEP);
    if (odesat_sweep(geom, (dGeomID)space, move, SKIN, &hit) != 1) return;
    dAddScaledVectors3(move, dBodyGetPosition(body), move, 1, hit.depth / dCalcVectorLength3(move));
    dBodySetPosition(body, move[0], move[1], move[2]);
    dBodySetLinearVel(body, 0, 0, 0);
}

static void shoot(const odesat_hull *hull, int sweeps)
{
    dWorldID world = dWorldCreate();
    dSpaceID space = dHashSpaceCreate(0);
    dBodyID body = dBodyCreate(world);
    dGeomID geom = odesat_hull_create_geom(hull, space);
    dGeomSetBody(geom, body);
    dBodySetLinearVel(body, 300, 0, 0);
    dGeomID walls[3];
    for (int i = 0; i < 3; i++) {
        walls[i] = dCreateBox(space, 0.02f, 5, 5);
        dGeomSetPosition(walls[i], (dReal)(10 + 0.5 * i), 0, 0);
    }

    dContactGeom closest;
    odesat_collide(geom, walls[0], dInfinity, 1, &closest, sizeof closest);
    for (int step = 0; step < 10; step++) {
        if (sweeps) stop_at_obstacle(body, geom, space);
        dWorldQuickStep(world, STEP);
    }
    printf("%s sweeps: starts %.2f m from the first wall, and ends at x = %.2f\n", sweeps ? "with" : "without",
           -closest.depth, dBodyGetPosition(body)[0]);
    dSpaceDestroy(space);
    dWorldDestroy(world);
}

int main(void)
{
    const dReal points[][3] = {{0.1f, 0, 0}, {0, 0.02f, 0}, {0, -0.02f, 0.02f}, {0, -0.02f, -0.02f}};
    dInitODE2(0);
    odesat_hull *hull = odesat_hull_create(points, 4, sizeof *points, 0, 0);
    if (!hull) return 1;
    shoot(hull, 0);
    shoot(hull, 1);
    odesat_hull_destroy(hull);
    dCloseODE();
    return 0;
}

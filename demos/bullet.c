/* A hull that flies three metres a step at a wall two centimetres thick. dCollide never sees the two together, but a
 * cast along each step's way does. */
#include <odesat.h>
#include <stdio.h>

#define STEP ((dReal)1 / 100)

/* Stops the body where it would first touch the wall in the coming step. */
static void stop_at_wall(dBodyID body, dGeomID geom, dGeomID wall)
{
    dVector3 move;
    dContactGeom hit;
    dCopyScaledVector3(move, dBodyGetLinearVel(body), STEP);
    if (odesat_cast(geom, wall, move, &hit) != 1 || dCalcVectorDot3(move, hit.normal) >= 0) return;
    dAddScaledVectors3(move, dBodyGetPosition(body), move, 1, hit.depth / dCalcVectorLength3(move));
    dBodySetPosition(body, move[0], move[1], move[2]);
    dBodySetLinearVel(body, 0, 0, 0);
}

static void shoot(const odesat_hull *hull, int casts)
{
    dWorldID world = dWorldCreate();
    dBodyID body = dBodyCreate(world);
    dGeomID geom = odesat_hull_create_geom(hull, 0);
    dGeomID wall = dCreateBox(0, 0.02f, 5, 5);
    dGeomSetBody(geom, body);
    dGeomSetPosition(wall, 10, 0, 0);
    dBodySetLinearVel(body, 300, 0, 0);

    dContactGeom closest;
    odesat_collide(geom, wall, dInfinity, 1, &closest, sizeof closest);
    for (int step = 0; step < 10; step++) {
        if (casts) stop_at_wall(body, geom, wall);
        dWorldQuickStep(world, STEP);
    }
    printf("%s casts: starts %.2f m from the wall, and ends at x = %.2f\n", casts ? "with" : "without", -closest.depth,
           dBodyGetPosition(body)[0]);
    dGeomDestroy(geom);
    dGeomDestroy(wall);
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

/* From a point cloud to a body at rest. */
#include <odesat.h>
#include <stdio.h>

int main(void)
{
    const dReal cloud[][3] = {{0, 0, 0}, {2, 0, 0}, {0, 1, 0}, {2, 1, 0}, {1, 0, 1}, {1, 1, 1}, {1, 0.5, 0.25}};
    dInitODE2(0);
    odesat_hull *hull = odesat_hull_create(cloud, 7, sizeof *cloud, 0, ODESAT_HULL_CENTERED);
    if (!hull || odesat_install() != 0) return 1;

    dWorldID world = dWorldCreate();
    dWorldSetGravity(world, 0, 0, -10);
    dWorldSetAutoDisableFlag(world, 1);
    dJointGroupID joints = dJointGroupCreate(0);
    dBodyID body = dBodyCreate(world);
    dGeomID ground = dCreatePlane(0, 0, 0, 1, 0);
    dGeomID geom = odesat_hull_create_geom(hull, 0);
    dMass mass;
    odesat_hull_mass(hull, 500, &mass);
    dBodySetMass(body, &mass);
    dGeomSetBody(geom, body);
    dBodySetPosition(body, 0, 0, 2);

    for (int step = 0; step < 2000 && dBodyIsEnabled(body); step++) {
        dContact contacts[4] = {0};
        for (int i = dCollide(geom, ground, 4, &contacts->geom, sizeof *contacts); i-- > 0;) {
            contacts[i].surface.mu = dInfinity;
            dJointAttach(dJointCreateContact(world, joints, &contacts[i]), body, 0);
        }
        dWorldQuickStep(world, 1.0f / 200);
        dJointGroupEmpty(joints);
    }
    dReal height = dBodyGetPosition(body)[2];
    printf("%.0f kg, %s at z = %.3f\n", mass.mass, dBodyIsEnabled(body) ? "moving" : "at rest", height);
    dGeomDestroy(geom); /* before the hull, whose arrays it uses */
    odesat_hull_destroy(hull);
    dWorldDestroy(world);
    dCloseODE();
    return 0;
}

#include "ab/car.h"

#include "ab/parts.h"

/* The car's parts do not collide with each other. */
static dBodyID add_car_part(Scene *scene, dGeomID geom, int shape, Pose pose)
{
    const unsigned long car = 1;
    dBodyID body = add_body(scene, geom, shape, pose);
    dGeomSetCategoryBits(dBodyGetFirstGeom(body), car);
    dGeomSetCollideBits(dBodyGetFirstGeom(body), ~car);
    dBodySetAutoDisableFlag(body, 0);
    return body;
}

static void add_wheel(Scene *scene, dBodyID chassis, int shape, Vec3 place, double speed)
{
    dGeomID tyre = dCreateCylinder(scene->space, (dReal)0.4, (dReal)0.3);
    dBodyID wheel = add_car_part(scene, tyre, shape, pose_turned(place, (Vec3){1, 0, 0}, PI / 2));
    dJointID axle = dJointCreateHinge(scene->world, NULL);
    dJointAttach(axle, wheel, chassis);
    dJointSetHingeAnchor(axle, (dReal)place.x, (dReal)place.y, (dReal)place.z);
    dJointSetHingeAxis(axle, 0, 1, 0);
    dJointSetHingeParam(axle, dParamVel, (dReal)speed);
    dJointSetHingeParam(axle, dParamFMax, 6);
}

/* It steers as a tank does: the wheels of one side turn faster. */
void add_car(Scene *scene, dGeomID geom, Cloud shell)
{
    dBodyID chassis = add_car_part(scene, geom, add_shape(scene, shell), pose_at((Vec3){0, 0, 1}));
    dMass mass;
    dMassSetBoxTotal(&mass, 4, 2, 1, (dReal)0.5);
    dBodySetMass(chassis, &mass);
    int outline = add_shape(scene, cloud_prism(16, 0.4, 0.15)); /* for its mass and its picture */
    for (int i = 0; i < 4; i++)
        add_wheel(scene, chassis, outline, (Vec3){i & 1 ? 0.7 : -0.7, i & 2 ? 0.7 : -0.7, 0.8}, i & 2 ? 5 : 9);
    scene->has_motor = true;
}

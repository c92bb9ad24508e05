#include "ab/hills.h"
#include "ab/parts.h"

static double valley_height(const Scene *scene, double x, double y)
{
    double outward = (x * x + y * y) / (scene->extent * scene->extent);
    return scene->extent * 0.75 * outward / (1 + outward) + 0.2 * sin(1.1 * x) * sin(0.9 * y);
}

/* On a spiral up the slopes, so that none starts inside another or on the car. */
static void add_rocks(Scene *scene)
{
    enum { KINDS = 6 };
    const double golden_angle = PI * (3 - sqrt(5));
    int first = scene->shape_count;
    for (int i = 0; i < KINDS; i++) add_shape(scene, cloud_ball(&scene->random, 10 + 4 * i, (Vec3){0.5, 0.45, 0.4}));
    for (int i = 0; i < scene->bodies; i++) {
        double distance = sqrt(25 + 0.8 * i);
        Pose pose = random_pose(&scene->random, 0);
        pose.position = (Vec3){distance * cos(i * golden_angle), distance * sin(i * golden_angle), 0};
        pose.position.z = valley_height(scene, pose.position.x, pose.position.y) + 1;
        add_body(scene, NULL, first + i % KINDS, pose);
    }
}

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
static void add_car(Scene *scene)
{
    Cloud shell = cloud_box((Vec3){1, 0.5, 0.25});
    for (int i = 0; i < shell.count; i++) shell.points[i].x *= shell.points[i].z > 0 ? 0.6 : 1;
    dBodyID chassis = add_car_part(scene, NULL, add_shape(scene, shell), pose_at((Vec3){0, 0, 1}));
    dMass mass;
    dMassSetBoxTotal(&mass, 4, 2, 1, (dReal)0.5);
    dBodySetMass(chassis, &mass);
    int outline = add_shape(scene, cloud_prism(16, 0.4, 0.15)); /* for its mass and its picture */
    for (int i = 0; i < 4; i++)
        add_wheel(scene, chassis, outline, (Vec3){i & 1 ? 0.7 : -0.7, i & 2 ? 0.7 : -0.7, 0.8}, i & 2 ? 5 : 9);
    scene->has_motor = true;
}

void build_hills(Scene *scene)
{
    scene->extent = sqrt(25 + 0.8 * scene->bodies);
    scene->focus.z = 0.15 * scene->extent;
    scene->height = valley_height;
    add_rocks(scene);
    add_car(scene);
}

#include "ab/level.h"

#include "ab/car.h"
#include "ab/parts.h"

/* A square yard. Around it come a ramp, a terrace, and a steeper ramp up to the rim. */
static double yard_height(const Scene *scene, double x, double y)
{
    double outward = max(fabs(x), fabs(y)) - 0.45 * scene->extent;
    return 0.25 * clamp(outward, 0, 0.2 * scene->extent) +
           0.6 * clamp(outward - 0.4 * scene->extent, 0, 0.3 * scene->extent);
}

static Cloud outline_of_capsule(double radius, double half_length)
{
    enum { MERIDIANS = 10, PARALLELS = 6 };
    Vec3 points[MERIDIANS * PARALLELS];
    for (int i = 0; i < COUNT_OF(points); i++) {
        int parallel = i / MERIDIANS;
        double longitude = 2 * PI * i / MERIDIANS;
        double latitude = PI * ((parallel + 0.5) / PARALLELS - 0.5);
        points[i] =
            scaled((Vec3){cos(longitude) * cos(latitude), sin(longitude) * cos(latitude), sin(latitude)}, radius);
        points[i].z += copysign(half_length, latitude);
    }
    return cloud_of(points, COUNT_OF(points));
}

/* On a spiral around the car. Each is dropped and pushed, and every fifth is a capsule. */
static void add_crates_and_capsules(Scene *scene)
{
    int crate = add_shape(scene, cloud_box((Vec3){0.4, 0.3, 0.25}));
    int capsule = add_shape(scene, outline_of_capsule(0.25, 0.3));
    for (int i = 0; i < scene->bodies; i++) {
        bool is_capsule = i % 5 == 1;
        Vec3 place = place_on_spiral(i, 9, 1);
        place.z = yard_height(scene, place.x, place.y) + 1;
        dGeomID geom = is_capsule ? dCreateCapsule(scene->space, (dReal)0.25, (dReal)0.6)
                                  : dCreateBox(scene->space, (dReal)0.8, (dReal)0.6, (dReal)0.5);
        dBodyID body = add_body(scene, geom, is_capsule ? capsule : crate,
                                pose_turned(place, is_capsule ? (Vec3){1, i, 0} : (Vec3){0, 0, 1}, i));
        Vec3 push = scaled(unit((Vec3){place.y - place.x, -place.x - place.y, 0}), 4);
        dBodySetLinearVel(body, (dReal)push.x, (dReal)push.y, 0);
    }
}

void build_level(Scene *scene)
{
    scene->extent = 2 + sqrt(9 + scene->bodies);
    scene->height = yard_height;
    add_crates_and_capsules(scene);
    add_car(scene, dCreateBox(scene->space, 2, 1, (dReal)0.5), cloud_box((Vec3){1, 0.5, 0.25}));
}

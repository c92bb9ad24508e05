#include "ab/hills.h"
#include "ab/car.h"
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
    int first = scene->shape_count;
    for (int i = 0; i < KINDS; i++) add_shape(scene, cloud_ball(&scene->random, 10 + 4 * i, (Vec3){0.5, 0.45, 0.4}));
    for (int i = 0; i < scene->bodies; i++) {
        Pose pose = random_pose(&scene->random, 0);
        pose.position = place_on_spiral(i, 25, 0.8);
        pose.position.z = valley_height(scene, pose.position.x, pose.position.y) + 1;
        add_body(scene, NULL, first + i % KINDS, pose);
    }
}

void build_hills(Scene *scene)
{
    scene->extent = sqrt(25 + 0.8 * scene->bodies);
    scene->focus.z = 0.15 * scene->extent;
    scene->height = valley_height;
    add_rocks(scene);
    Cloud shell = cloud_box((Vec3){1, 0.5, 0.25});
    for (int i = 0; i < shell.count; i++) shell.points[i].x *= shell.points[i].z > 0 ? 0.6 : 1;
    add_car(scene, NULL, shell);
}

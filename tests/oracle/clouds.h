/* Seeded random numbers, poses and point clouds, for tests and demos. */
#pragma once
#include "base/vec.h"

#define PI 3.14159265358979323846

typedef struct {
    uint64_t state;
} Random;

double random_real(Random *random, double low, double high);
int random_below(Random *random, int count);
Vec3 random_direction(Random *random);
Pose random_pose(Random *random, double distance);

Pose pose_at(Vec3 position);
Pose pose_turned(Vec3 position, Vec3 axis, double angle);
Pose compose(Pose outer, Pose inner);
/* Rounding adds up over many turns, and the judges take the transpose for the inverse. */
Pose squared_up(Pose pose);

/* calloc that ends the program when memory runs out. */
void *must_allocate(size_t count, size_t size);

typedef struct {
    Vec3 *points;
    int count;
} Cloud;

Cloud cloud_of(const Vec3 *points, int count);
Cloud cloud_box(Vec3 half_lengths);
Cloud cloud_prism(int sides, double radius, double half_height);
Cloud cloud_cone(int sides, double radius, double height);
Cloud cloud_ball(Random *random, int count, Vec3 radii);

/* cube, rock, complex, cylinder, coin, ballN, prismN and the awkward shapes that clouds.c lists.
 * An unknown name gives no points. */
Cloud cloud_named(const char *name, Random *random);
void cloud_free(Cloud *cloud);

#include "oracle/clouds.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* SplitMix64 (Steele, Lea and Flood). */
double random_real(Random *random, double low, double high)
{
    uint64_t z = random->state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return low + (high - low) * 0x1p-53 * (double)((z ^ z >> 31) >> 11);
}

int random_below(Random *random, int count) { return (int)random_real(random, 0, count); }

/* By rejection, as the C library's sine differs between machines. */
Vec3 random_direction(Random *random)
{
    for (;;) {
        double x = random_real(random, -1, 1);
        double y = random_real(random, -1, 1);
        double z = random_real(random, -1, 1);
        Vec3 v = {x, y, z};
        if (dot(v, v) < 1 && dot(v, v) > 0.01) return unit(v);
    }
}

Pose random_pose(Random *random, double distance)
{
    Vec3 x = random_direction(random);
    Vec3 y = unit(cross(x, random_direction(random)));
    return (Pose){{{x, y, cross(x, y)}}, scaled(random_direction(random), distance)};
}

Pose pose_at(Vec3 position) { return (Pose){{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, position}; }

Pose pose_turned(Vec3 position, Vec3 axis, double angle)
{
    Pose pose = pose_at(position);
    axis = unit(axis);
    for (int i = 0; i < 3; i++) { /* a row is a basis vector turned the other way */
        Vec3 v = pose.rotation.row[i];
        Vec3 along = scaled(axis, dot(axis, v));
        pose.rotation.row[i] = add_scaled(add_scaled(along, sub(v, along), cos(angle)), cross(v, axis), sin(angle));
    }
    return pose;
}

Pose squared_up(Pose pose)
{
    Vec3 x = unit(pose.rotation.row[0]);
    Vec3 z = unit(cross(x, pose.rotation.row[1]));
    return (Pose){{{x, cross(z, x), z}}, pose.position};
}

Pose compose(Pose outer, Pose inner)
{
    Pose pose = {.position = transform(&outer, inner.position)};
    for (int i = 0; i < 3; i++) pose.rotation.row[i] = unrotate(&inner.rotation, outer.rotation.row[i]);
    return pose;
}

void *must_allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (memory) return memory;
    (void)fputs("out of memory\n", stderr);
    exit(1);
}

static Cloud blank(int count) { return (Cloud){must_allocate((size_t)count, sizeof(Vec3)), count}; }

void cloud_free(Cloud *cloud) { free(cloud->points); }

Cloud cloud_of(const Vec3 *points, int count)
{
    Cloud cloud = blank(count);
    memcpy(cloud.points, points, (size_t)count * sizeof *points);
    return cloud;
}

Cloud cloud_box(Vec3 half)
{
    Cloud cloud = blank(8);
    for (int i = 0; i < 8; i++)
        cloud.points[i] = (Vec3){i / 4 ? half.x : -half.x, i / 2 % 2 ? half.y : -half.y, i % 2 ? half.z : -half.z};
    return cloud;
}

Cloud cloud_prism(int sides, double radius, double half_height)
{
    Cloud cloud = blank(2 * sides);
    for (int i = 0; i < cloud.count; i++) {
        double angle = 2 * PI * (i % sides) / sides;
        cloud.points[i] = (Vec3){radius * cos(angle), radius * sin(angle), i < sides ? -half_height : half_height};
    }
    return cloud;
}

Cloud cloud_ball(Random *random, int count, Vec3 radii)
{
    Cloud cloud = blank(count);
    for (int i = 0; i < count; i++) {
        Vec3 v = random_direction(random);
        cloud.points[i] = (Vec3){v.x * radii.x, v.y * radii.y, v.z * radii.z};
    }
    return cloud;
}

/* Points spread evenly on a spiral. */
static Cloud spiral(int count)
{
    Cloud cloud = blank(count);
    for (int i = 0; i < count; i++) {
        double latitude = asin((count - 1 - 2.0 * i) / count);
        double longitude = 2.399963229728653 * i;
        cloud.points[i] = (Vec3){cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude)};
    }
    return cloud;
}

Cloud cloud_cone(int sides, double radius, double height)
{
    Cloud cloud = cloud_prism(sides, radius, height / 2);
    cloud.points[sides] = (Vec3){0, 0, height / 2};
    cloud.count = sides + 1;
    return cloud;
}

static Cloud moved(Cloud cloud, Pose pose)
{
    for (int i = 0; i < cloud.count; i++) cloud.points[i] = transform(&pose, cloud.points[i]);
    return cloud;
}

static Cloud shaken(Cloud cloud, Random *random, double distance)
{
    for (int i = 0; i < cloud.count; i++)
        cloud.points[i] = add_scaled(cloud.points[i], random_direction(random), distance);
    return cloud;
}

/* A block of 5 x 5 x 5 points, so most lie inside the hull, a face or an edge. Its top may bulge. */
static Cloud lattice(Vec3 half, double bulge)
{
    Cloud cloud = blank(125);
    for (int i = 0; i < cloud.count; i++) {
        int column = i % 5;
        int row = i / 5 % 5;
        int layer = i / 25;
        double x = column / 2.0 - 1;
        double y = row / 2.0 - 1;
        double z = layer / 2.0 - 1;
        cloud.points[i] = (Vec3){x * half.x, y * half.y, z * half.z + (layer == 4) * bulge * (2 - x * x - y * y)};
    }
    return cloud;
}

static int number_after(const char *name, const char *prefix)
{
    char *end;
    long number = strncmp(name, prefix, strlen(prefix)) == 0 ? strtol(name + strlen(prefix), &end, 10) : 0;
    return number >= 6 && number <= 100000 && !*end ? (int)number : 0;
}

Cloud cloud_named(const char *name, Random *random)
{
    const Pose askew = {{{{0.36, 0.48, -0.8}, {-0.8, 0.6, 0}, {0.48, 0.64, 0.6}}}, {0.1, -0.2, 0.15}};
    const Vec3 round = {1, 1, 1};
    const Vec3 half = {0.5, 0.5, 0.5};
#define SHAPE(text, cloud) \
    if (strcmp(name, text) == 0) return cloud
    SHAPE("cube", cloud_box(half));
    SHAPE("rock", spiral(10));
    SHAPE("complex", cloud_ball(random, 32, round));
    SHAPE("cylinder", cloud_prism(32, 0.15, 1));
    SHAPE("coin", cloud_prism(32, 0.5, 0.1));
    SHAPE("slab", cloud_box((Vec3){40, 30, 0.5}));
    SHAPE("brick", shaken(moved(cloud_box((Vec3){0.9, 0.4, 0.15}), askew), random, 5e-8));
    SHAPE("crooked", shaken(cloud_box((Vec3){0.9, 0.4, 0.15}), random, 1e-4));
    SHAPE("tetrahedron", cloud_cone(3, 0.7, 1));
    SHAPE("cone", cloud_cone(40, 0.4, 1.5));
    SHAPE("spike", cloud_cone(5, 1e-5, 2));
    SHAPE("blade", cloud_ball(random, 12, (Vec3){1, 0.4, 1e-5}));
    SHAPE("splinter", cloud_ball(random, 4, (Vec3){1, 1e-4, 1e-4}));
    SHAPE("egg", cloud_ball(random, 200, (Vec3){1, 0.5, 0.3}));
    SHAPE("lattice", lattice(half, 0));
    SHAPE("dome", lattice((Vec3){30, 30, 1}, 0.004));
    SHAPE("distant", moved(cloud_ball(random, 14, round), pose_at((Vec3){-7, 20, 3})));
    SHAPE("noisy", shaken(moved(cloud_prism(10, 0.7, 0.4), askew), random, 7e-7));
    SHAPE("warped", shaken(lattice(half, 0), random, 2e-4));
    SHAPE("flat", moved(cloud_ball(random, 9, (Vec3){1, 0.6, 0}), askew));
    SHAPE("line", moved(cloud_ball(random, 3, (Vec3){1, 0, 0}), askew));
    SHAPE("point", cloud_ball(random, 1, round));
#undef SHAPE
    if (number_after(name, "ball")) return cloud_ball(random, number_after(name, "ball"), round);
    if (number_after(name, "prism")) return cloud_prism(number_after(name, "prism") / 2, 0.15, 1);
    if (number_after(name, "cone")) return cloud_cone(number_after(name, "cone") - 1, 0.4, 1.5);
    return (Cloud){NULL, 0};
}

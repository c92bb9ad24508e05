#include "common/stage.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

const char *const CONTENDER_NAMES[CONTENDERS] = {"libccd", "native", "odesat"};

static dColliderFn *stock_routine(const char *name)
{
    char symbol[96];
    snprintf(symbol, sizeof symbol, "_Z%zu%sP6dxGeomS0_iP12dContactGeomi", strlen(name), name);
    dColliderFn *routine;
    void *address = dlsym(RTLD_DEFAULT, symbol);
    memcpy(&routine, &address, sizeof routine);
    return routine;
}

/* A build of ODE has one stock routine in its table, but on Linux it exports all that it was built with. */
bool use_contender(Contender contender)
{
    odesat_uninstall();
    if (contender == ODESAT) return odesat_install() == 0;
    bool libccd = contender == STOCK_LIBCCD;
    dColliderFn *convex = stock_routine(libccd ? "dCollideConvexConvexCCD" : "dCollideConvexConvex");
    dColliderFn *box = stock_routine(libccd ? "dCollideConvexBoxCCD" : "dCollideConvexBox");
    if (!convex || !box) return false;
    dSetColliderOverride(dConvexClass, dConvexClass, convex);
    dSetColliderOverride(dConvexClass, dBoxClass, box);
    return true;
}

odesat_hull *hull_of_cloud(Cloud cloud, unsigned flags)
{
    odesat_hull *hull = odesat_hull_create(cloud.points, (size_t)cloud.count, 0, 0, flags | ODESAT_HULL_DOUBLES);
    cloud_free(&cloud);
    if (!hull) exit(1);
    return hull;
}

Hull *lean_hull_of(Cloud cloud)
{
    Arena arena;
    Hull *hull;
    arena_open(&arena);
    if (ods_hull_from_points(cloud.points, cloud.count, 0, &hull, &arena) != STATUS_OK) exit(1);
    ods_arena_close(&arena);
    return hull;
}

Prepared prepared_of(Cloud cloud)
{
    Hull *lean = lean_hull_of(cloud);
    Prepared prepared = {lean, ods_hull_with_tables(lean)};
    if (!prepared.hull) exit(1);
    return prepared;
}

void prepared_free(Prepared *prepared)
{
    free(prepared->hull);
    free(prepared->lean);
}

Cloud cloud_of_hull(const odesat_hull *hull)
{
    unsigned count;
    const dReal *p = odesat_hull_points(hull, &count);
    Cloud cloud = {must_allocate(count, sizeof(Vec3)), (int)count};
    for (unsigned i = 0; i < count; i++, p += 3) cloud.points[i] = (Vec3){p[0], p[1], p[2]};
    return cloud;
}

void set_pose(dGeomID geom, Pose pose)
{
    dMatrix3 rotation = {0};
    for (ptrdiff_t i = 0; i < 3; i++) {
        rotation[4 * i] = (dReal)pose.rotation.row[i].x;
        rotation[4 * i + 1] = (dReal)pose.rotation.row[i].y;
        rotation[4 * i + 2] = (dReal)pose.rotation.row[i].z;
    }
    dGeomSetRotation(geom, rotation);
    dGeomSetPosition(geom, (dReal)pose.position.x, (dReal)pose.position.y, (dReal)pose.position.z);
}

Pose get_pose(dGeomID geom)
{
    const dReal *r = dGeomGetRotation(geom);
    const dReal *p = dGeomGetPosition(geom);
    return (Pose){{{{r[0], r[1], r[2]}, {r[4], r[5], r[6]}, {r[8], r[9], r[10]}}}, {p[0], p[1], p[2]}};
}

double now_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int whole_number(const char *option, const char *text, int least, int most)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (end > text && !*end && number >= least && number <= most) return (int)number;
    fprintf(stderr, "%s takes a whole number from %d to %d, not \"%s\"\n", option, least, most, text);
    exit(2);
}

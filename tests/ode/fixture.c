#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int message_count;
char last_message[512];
_Thread_local int allocations_until_failure = -1;
_Thread_local bool failure_lasts;
_Thread_local int failure_count;

static Convex *made;
static int made_count;

static bool should_fail(void)
{
    bool fails = allocations_until_failure == 0;
    if (allocations_until_failure > 0 || (fails && !failure_lasts)) allocations_until_failure--;
    failure_count += fails;
    return fails;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__wrap_malloc(size_t size) { return should_fail() ? NULL : __real_malloc(size); }
void *__wrap_calloc(size_t count, size_t size) { return should_fail() ? NULL : __real_calloc(count, size); }
void *__wrap_realloc(void *old, size_t size) { return should_fail() ? NULL : __real_realloc(old, size); }
void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return should_fail() ? NULL : __real_aligned_alloc(alignment, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void catch_message(const char *message, void *user)
{
    if (strstr(message, "GIMPACT")) return; /* which is about the ODE that a stage has put in, and not the test */
    ++*(int *)user;
    snprintf(last_message, sizeof last_message, "%s", message);
}

static void start(void)
{
    dInitODE2(0);
    odesat_set_message_handler(catch_message, &message_count);
    made = must_allocate(1024, sizeof *made);
}

static void finish(void)
{
    for (int i = 0; i < made_count; i++) {
        dGeomDestroy(made[i].geom);
        free(made[i].points);
    }
    free(made);
    odesat_uninstall();
    dCloseODE();
}

TCase *ode_case(const char *name)
{
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, start, finish);
    return tests;
}

static const dReal NO_PLANES[4];
static const unsigned NO_POLYGONS[1];

void set_points(dGeomID geom, const dReal *points, unsigned count)
{
    dGeomSetConvex(geom, NO_PLANES, 0, points, count, NO_POLYGONS);
}

Convex convex_of(Cloud cloud, Vec3 position)
{
    Convex convex = {NULL, must_allocate(3 * (size_t)cloud.count, sizeof(dReal)), cloud.count};
    for (ptrdiff_t i = 0; i < cloud.count; i++) {
        convex.points[3 * i] = (dReal)cloud.points[i].x;
        convex.points[3 * i + 1] = (dReal)cloud.points[i].y;
        convex.points[3 * i + 2] = (dReal)cloud.points[i].z;
    }
    cloud_free(&cloud);
    convex.geom = dCreateConvex(NULL, NO_PLANES, 0, convex.points, convex.count, NO_POLYGONS);
    dGeomSetPosition(convex.geom, (dReal)position.x, (dReal)position.y, (dReal)position.z);
    return made[made_count++] = convex;
}

Convex cube_at(double x, double y, double z) { return convex_of(cloud_named("cube", NULL), (Vec3){x, y, z}); }

void place(dGeomID geom, Pose pose)
{
    const Vec3 *r = pose.rotation.row;
    dGeomSetRotation(geom, (dMatrix3){(dReal)r[0].x, (dReal)r[0].y, (dReal)r[0].z, 0, (dReal)r[1].x, (dReal)r[1].y,
                                      (dReal)r[1].z, 0, (dReal)r[2].x, (dReal)r[2].y, (dReal)r[2].z, 0});
    dGeomSetPosition(geom, (dReal)pose.position.x, (dReal)pose.position.y, (dReal)pose.position.z);
}

Answer collide(dGeomID first, dGeomID second)
{
    dContactGeom contacts[4] = {0}; /* some of stock's routines leave the sides unset */
    Answer answer = {dCollide(first, second, 4, contacts, sizeof *contacts)};
    for (int i = 0; i < answer.count; i++) {
        const dContactGeom *c = &contacts[i];
        answer.at[i] = (AnswerPoint){
            {c->pos[0], c->pos[1], c->pos[2]}, {c->normal[0], c->normal[1], c->normal[2]}, c->depth, c->side2};
    }
    return answer;
}

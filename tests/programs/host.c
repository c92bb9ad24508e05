/* Things that programs do around ODE, each of which works on stock. The argument names one, and the exit status says
 * whether it went well. Built as a module, it offers collide_on_this_thread. Only with -DINSTALL does it know of
 * odesat. */
#include <malloc.h>
#include <ode/ode.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef INSTALL
#include <odesat.h>
#endif

static const dReal CUBE[] = {-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1, -1, 1, -1, 1, 1, 1, 1, 1};
static const unsigned NO_POLYGONS[] = {0};

static void start(void)
{
    dInitODE2(0);
#ifdef INSTALL
    if (odesat_install() != 0) exit(2);
#endif
}

/* Whether odesat answered: it gives four contacts. */
static int collide_cubes(dReal stretch)
{
    dReal points[24];
    dContactGeom contacts[4];
    for (int i = 0; i < 24; i++) points[i] = CUBE[i] * (i % 3 ? 1 : stretch);
    dGeomID lower = dCreateConvex(NULL, CUBE, 0, CUBE, 8, NO_POLYGONS);
    dGeomID upper = dCreateConvex(NULL, CUBE, 0, points, 8, NO_POLYGONS);
    dGeomSetPosition(upper, 0, 0, (dReal)1.9);
    int count = dCollide(upper, lower, 4, contacts, sizeof *contacts);
    dGeomDestroy(upper);
    dGeomDestroy(lower);
    return count == 4;
}

int collide_on_this_thread(int closes)
{
    start();
    int answered = collide_cubes(1);
    if (closes) (dCloseODE)(); /* as a file that does not include odesat.h would */
    return answered;
}

/* ---- allocation handlers that are set right after the init ---- */

enum { MARK = 0x5AFE, HEADER = 16 };

static void *marked_allocation(size_t size)
{
    int *block = malloc(size + HEADER);
    if (!block) exit(2);
    *block = MARK;
    return (char *)block + HEADER;
}

static void marked_free(void *memory, size_t size)
{
    (void)size;
    int *block = (int *)((char *)memory - HEADER);
    if (*block != MARK) exit(puts("the handler was given a block that is not its own") > 0);
    free(block);
}

static int set_handlers(void)
{
    start();
    dSetAllocHandler(marked_allocation);
    dSetFreeHandler(marked_free);
    return !collide_cubes(1); /* with no close: ODE's init has blocks of its own */
}

/* ---- forks while threads come and go, and an exit while they still do ---- */

static void *collide_new_shapes(void *unused)
{
    static atomic_int shapes;
    for (int i = 0; i < 20; i++) collide_cubes((dReal)(1 + 1e-5 * (shapes++ % 50000)));
    return unused;
}

static void *start_threads_forever(void *unused)
{
    for (pthread_t thread; pthread_create(&thread, NULL, collide_new_shapes, NULL) == 0;) pthread_join(thread, NULL);
    return unused;
}

static int fork_among_threads(void)
{
    start();
    for (int i = 0; i < 2; i++) pthread_create(&(pthread_t){0}, NULL, start_threads_forever, NULL);
    for (int i = 0; i < 400; i++) {
        int status;
        if (fork() == 0) {
            alarm(20);
            _exit(!collide_cubes((dReal)0.5));
        }
        if (wait(&status) < 0 || status != 0) return puts("a child hung or failed") > 0;
    }
    return 0;
}

/* ---- memory after a close ---- */

static int close_after_many_hulls(void)
{
    size_t before = mallinfo2().uordblks;
    start();
    for (int i = 0; i < 2000; i++) collide_cubes((dReal)(1 + 1e-4 * i));
    size_t during = mallinfo2().uordblks;
    dCloseODE();
    size_t after = mallinfo2().uordblks;
    printf("bytes in use: %zu before, %zu with the hulls, %zu after\n", before, during, after);
    return during < before + 2000000 || after > before + 200000;
}

/* ---- partners that stock gets wrong: a ball near a rim, and an oblique ray ---- */

static int meet_other_partners(void)
{
    static const dReal planes[] = {1, 0, 0, 1, -1, 0, 0, 1, 0, 1, 0, 1, 0, -1, 0, 1, 0, 0, 1, 1, 0, 0, -1, 1};
    static const unsigned polygons[] = {4, 1, 3, 7, 5, 4, 0, 4, 6, 2, 4, 2, 6, 7, 3,
                                        4, 0, 1, 5, 4, 4, 4, 5, 7, 6, 4, 0, 2, 3, 1};
    start();
    dGeomID cube = dCreateConvex(NULL, planes, 6, CUBE, 8, polygons);
    dGeomID partners[] = {dCreateSphere(NULL, 0.1f), dCreateCapsule(NULL, 0.1f, 0.1f),
                          dCreateCylinder(NULL, 0.1f, 0.2f), dCreateRay(NULL, 10)};
    for (int i = 0; i < 3; i++) dGeomSetPosition(partners[i], 0.95f, 0.1f, 1.09f);
    dGeomRaySet(partners[3], 4, 4, 0.2f, -1, -0.9f, 0);
    int touching = 0;
    for (int i = 0; i < 4; i++) touching += dCollide(partners[i], cube, 1, &(dContactGeom){0}, sizeof(dContactGeom));
    return touching != 4;
}

int main(int argc, char **argv)
{
    const char *job = argc > 1 ? argv[1] : "";
    if (strcmp(job, "handlers") == 0) return set_handlers();
    if (strcmp(job, "fork") == 0) return fork_among_threads();
    if (strcmp(job, "close") == 0) return close_after_many_hulls();
    if (strcmp(job, "partners") == 0) return meet_other_partners();
    return 2;
}

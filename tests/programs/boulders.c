/* A scene of many big hulls comes and goes. The exit status says whether the process stayed small, and shrank again. */
#include <math.h>
#include <ode/ode.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { HULLS = 1000, POINTS = 1100 };

static const unsigned NO_POLYGONS[] = {0};

static double resident_megabytes(void)
{
    char text[100];
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(text, sizeof text, file)) exit(2);
    fclose(file);
    char *second;
    (void)strtod(text, &second);
    return strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) / 1e6;
}

static dGeomID new_ball(dReal *points, unsigned count, double radius)
{
    for (size_t i = 0; i < count; i++) {
        double z = 1 - (2 * (double)i + 1) / count;
        points[3 * i] = (dReal)(radius * sqrt(1 - z * z) * cos(2.4 * (double)i));
        points[3 * i + 1] = (dReal)(radius * sqrt(1 - z * z) * sin(2.4 * (double)i));
        points[3 * i + 2] = (dReal)(radius * z);
    }
    return dCreateConvex(NULL, points, 0, points, count, NO_POLYGONS);
}

static void touch(dGeomID ball, dGeomID box, int round)
{
    dContactGeom contacts[4];
    dGeomSetPosition(box, (dReal)(0.01 * (round % 3)), 0, (dReal)1.3);
    if (dCollide(ball, box, 4, contacts, sizeof *contacts) == 0) exit(3);
}

int main(void)
{
    static dGeomID balls[HULLS];
    static dReal pebble_points[3 * 32];
    dInitODE();
    dGeomID box = dCreateBox(NULL, 1, 1, 1);
    dReal(*points)[3 * POINTS] = malloc(HULLS * sizeof *points);
    if (!points) return 2;
    for (int i = 0; i < HULLS; i++) balls[i] = new_ball(points[i], POINTS, 1 + 1e-5 * i);
    for (int i = 0; i < 3 * HULLS; i++) touch(balls[i % HULLS], box, i / HULLS);
    double during = resident_megabytes();

    dGeomID pebble = new_ball(pebble_points, 32, 1);
    touch(pebble, box, 0); /* its hull now lies above the others in the heap */
    for (int i = 0; i < HULLS; i++) dGeomDestroy(balls[i]);
    free(points);
    for (int i = 0; i < 1000000; i++) touch(pebble, box, i);
    double after = resident_megabytes();
    printf("%.0f MB with the hulls, and %.0f MB after\n", during, after);
    return during > 250 || after > 32;
}

/* Stands in for drawstuff, the window of ODE's demos. It runs DEMO_FRAMES frames at a fixed rate, presses
 * DEMO_KEYS, draws nothing, and reports where the convex hulls were drawn. */
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES_A_SECOND = 60, FRAMES_A_KEY = 20, MAX_HULLS = 4096 };

typedef struct {
    int version;
    void (*start)(void);
    void (*step)(int pause);
    void (*command)(int key);
    void (*stop)(void);
} Callbacks;

typedef struct {
    double positions[MAX_HULLS][3];
    int count;
} Frame;

static Frame drawn, before;
static bool stopped;

static void describe(long frame)
{
    double height = 0;
    double spread = 0;
    double speed = 0;
    for (int i = 0; i < drawn.count; i++) {
        const double *p = drawn.positions[i];
        const double *q = i < before.count ? before.positions[i] : p;
        height += p[2] / drawn.count;
        spread += hypot(p[0], p[1]) / drawn.count;
        speed += FRAMES_A_SECOND * hypot(hypot(p[0] - q[0], p[1] - q[1]), p[2] - q[2]) / drawn.count;
    }
    printf("frame %ld: %d convex hulls, mean height %.3f, spread %.3f, speed %.3f\n", frame, drawn.count, height,
           spread, speed);
    fflush(stdout);
}

void dsSimulationLoop(int argc, char **argv, int width, int height, const Callbacks *demo)
{
    (void)argc, (void)argv, (void)width, (void)height;
    const char *count = getenv("DEMO_FRAMES");
    const char *keys = getenv("DEMO_KEYS");
    long frames = count ? strtol(count, NULL, 10) : 600;
    long key_count = keys ? (long)strlen(keys) : 0;
    long pressed = 0;
    long key_frames = key_count * FRAMES_A_KEY < frames ? key_count * FRAMES_A_KEY : frames;
    if (demo->start) demo->start();
    for (long frame = 0; frame < frames && !stopped; frame++) {
        for (; pressed < key_count && pressed * key_frames / key_count <= frame; pressed++)
            if (demo->command) demo->command(keys[pressed]);
        before = drawn;
        drawn.count = 0;
        demo->step(0);
        if (frame == 0 || frame + 1 == frames || stopped) describe(frame + 1);
    }
    if (demo->stop) demo->stop();
}

double dsElapsedTime(void) { return 1.0 / FRAMES_A_SECOND; }
void dsStop(void) { stopped = true; }

/* Here and below, the arguments that are not needed are left out. */
void dsDrawConvexD(const double position[3])
{
    if (drawn.count < MAX_HULLS) memcpy(drawn.positions[drawn.count++], position, sizeof drawn.positions[0]);
}

void dsDrawConvex(const float position[3]) { dsDrawConvexD((double[]){position[0], position[1], position[2]}); }

void dsGetViewpoint(float position[3], float angles[3])
{
    for (int i = 0; i < 3; i++) position[i] = angles[i] = 0;
}

#define PRINTER(name, stream, afterwards) \
    void name(const char *format, ...) \
    { \
        va_list arguments; \
        va_start(arguments, format); \
        vfprintf(stream, format, arguments); \
        va_end(arguments); \
        afterwards; \
    }
PRINTER(dsPrint, stdout, fflush(stdout))
PRINTER(dsError, stderr, exit(1))
PRINTER(dsDebug, stderr, abort())

#define IGNORED(name) \
    void name(void) {}
#define IGNORED_SHAPE(name) IGNORED(name) IGNORED(name##D)
IGNORED(dsSetViewpoint)
IGNORED(dsSetTexture)
IGNORED(dsSetColor)
IGNORED(dsSetColorAlpha)
IGNORED(dsSetSphereQuality)
IGNORED(dsSetCapsuleQuality)
IGNORED(dsSetDrawMode)
IGNORED_SHAPE(dsDrawBox)
IGNORED_SHAPE(dsDrawSphere)
IGNORED_SHAPE(dsDrawTriangle)
IGNORED_SHAPE(dsDrawTriangles)
IGNORED_SHAPE(dsDrawCylinder)
IGNORED_SHAPE(dsDrawCapsule)
IGNORED_SHAPE(dsDrawLine)

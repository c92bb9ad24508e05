/* One scene under each collider. Every run has a process of its own and writes its results to shared memory,
 * so that what it did before an abort is still there. */
#pragma once
#include "ab/scene.h"

/* NaN where a step was not measured. */
typedef enum { NARROW_MS, STEP_MS, CONTACTS, PENETRATION_MM, SPEED_MM_S, ASLEEP, SERIES } Series;

enum { FILM_FRAMES = 60, FILM_PARTS = 400, FILM_CONTACTS = 400, MAX_COUNTERS = 64 };

typedef struct {
    int step;
    int contact_count, all_contacts; /* those that are filmed, and those of the step */
    int asleep, fallen;              /* of all bodies, filmed or not */
    float poses[FILM_PARTS][7];      /* a position and a quaternion */
    float contacts[FILM_CONTACTS][3];
    bool is_asleep[FILM_PARTS];
} Frame;

typedef enum { NOT_RUN, ABORTED, OUT_OF_TIME, FELL_THROUGH, FINISHED } Outcome;

typedef struct {
    Outcome outcome;
    char reason[200]; /* for an abort */
    int steps, frame_count;
    int fallen, first_fall; /* bodies that went through the ground, and the step in which the first had */
    double narrow_seconds, step_seconds, calls, contacts, invalid;
    double sampled, overlaps, missed, penetration_sum, worst_penetration;
    double replay_ns;
    uint64_t counters[MAX_COUNTERS];
    Frame film[FILM_FRAMES + 2]; /* with those of the event and of the last step */
    float series[][SERIES];
} Run;

/* What "failed" means everywhere: it aborted, lost bodies, or gave contacts that would have aborted a program. */
static inline bool has_run_failed(const Run *run)
{
    return run && (run->outcome == ABORTED || run->outcome == FELL_THROUGH || run->invalid > 0);
}

typedef struct {
    Recipe recipe;
    Scene scene; /* never stepped in this process, so each run starts from a copy */
    Run *runs[CONTENDERS];
} Trial;

/* `wanted` has a bit for each contender. A stock run may take `patience` times as long as odesat's, or 0 for
 * any time. */
Trial trial_run(const Recipe *recipe, unsigned wanted, int patience);
void trial_free(Trial *trial);

/* The parts that are filmed: all, or an even sample that keeps the fixtures. */
int filmed_parts(const Scene *scene, int parts[FILM_PARTS]);

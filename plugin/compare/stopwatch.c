/* A call to a collider takes well under a microsecond, and a turn of another process takes milliseconds, so on a busy
 * machine a few interrupted calls outweigh all the others. The thread's processor time leaves those turns out, but
 * reading it is a system call that takes longer than a collider. So it is read only now and then, and whenever a
 * stretch was long enough to hide a turn. */
#include "stopwatch.h"

#include "../base/platform.h"

#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

enum { LONG_NANOSECONDS = 100000, TRIALS = 101 };

static int64_t cost_of_reading;
static bool has_processor_time; /* some sandboxes count it only in coarse ticks */

static int64_t read_clock(clockid_t clock)
{
    struct timespec time = {0, 0};
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* The median difference between two readings in a row. */
static int64_t usual_step_of(clockid_t clock)
{
    int64_t steps[TRIALS];
    for (int i = 0; i < TRIALS; i++) {
        int64_t first = read_clock(clock);
        steps[i] = read_clock(clock) - first;
    }
    qsort(steps, TRIALS, sizeof *steps, compare_times);
    return steps[TRIALS / 2];
}

static void calibrate(void)
{
    cost_of_reading = usual_step_of(CLOCK_MONOTONIC);
    has_processor_time = usual_step_of(CLOCK_THREAD_CPUTIME_ID) > 0;
}

static int64_t idle_time(void)
{
    if (!has_processor_time) return 0;
    int64_t busy = read_clock(CLOCK_THREAD_CPUTIME_ID);
    return read_clock(CLOCK_MONOTONIC) - busy;
}

Stopwatch ods_start_stopwatch(void)
{
    static Once once = NOT_YET;
    static _Thread_local Stopwatch checkpoint;
    for (int attempt = 0;; attempt++) {
        int64_t now = read_clock(CLOCK_MONOTONIC);
        if (now - checkpoint.start < LONG_NANOSECONDS || attempt == 2) return (Stopwatch){now, checkpoint.idle};
        ods_run_once(&once, calibrate);
        checkpoint = (Stopwatch){read_clock(CLOCK_MONOTONIC), 0};
        checkpoint.idle = idle_time();
    }
}

int64_t ods_read_stopwatch(Stopwatch stopwatch)
{
    int64_t elapsed = read_clock(CLOCK_MONOTONIC) - stopwatch.start - cost_of_reading;
    if (elapsed < LONG_NANOSECONDS) return elapsed;
    int64_t lost = idle_time() - stopwatch.idle;
    return lost < 0 ? elapsed : lost < elapsed ? elapsed - lost : 0;
}

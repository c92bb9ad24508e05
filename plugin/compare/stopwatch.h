/* Times a stretch of one thread's work, without the time for which the system ran something else. */
#pragma once
#include <stdint.h>

/* In nanoseconds. */
typedef struct {
    int64_t start;
    int64_t idle; /* how far the thread's processor time lay behind the clock, shortly before the start */
} Stopwatch;

Stopwatch ods_start_stopwatch(void);

/* Nanoseconds, less what it takes to read the clock. So a stretch with no work in it can be a little below zero. */
int64_t ods_read_stopwatch(Stopwatch stopwatch);

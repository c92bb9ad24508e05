/* The figures of a run, as every report gives them. */
#pragma once
#include "ab/trial.h"

typedef enum {
    STEPS_DONE,
    FALLEN_BODIES,
    REPLAY_NS,
    MEAN_CALL_NS,
    MEAN_NARROW_MS,
    MEAN_STEP_MS,
    AWAKE_STEP_MS,
    WORST_STEP_MS,
    MEAN_CONTACTS,
    AWAKE_CONTACTS,
    INVALID_CONTACTS,
    SAMPLED_OVERLAPS,
    MISSED_OVERLAPS,
    WORST_PENETRATION_MM,
    MEAN_PENETRATION_MM,
    JITTER_MM_S,
    ASLEEP_PERCENT,
    ASLEEP_AT_END,
    FIGURES
} Figure;

typedef struct {
    const char *key; /* in JSON; these are public */
    const char *heading;
    int decimals;
    /* A run that lost its bodies or stopped early had less to do, so the figure would flatter it. */
    bool needs_whole_run;
} FigureKind;

extern const FigureKind FIGURE_KINDS[FIGURES];
extern const char *const OUTCOME_NAMES[FINISHED + 1];

/* NaN where a figure was not measured, and for a contender that was not run. */
typedef struct {
    double measured[CONTENDERS][FIGURES];
    double comparable[CONTENDERS][FIGURES]; /* the same, less those that need a whole run and did not get one */
    int awake_steps;                        /* on which nearly all bodies were awake in every run that finished */
} Figures;

Figures figures_of(const Trial *trial);

enum { OUTCOME_BYTES = 300 };

/* As "native aborted in step 3: why". Empty for a run that finished. */
void describe_outcome(const Trial *trial, Contender contender, char text[OUTCOME_BYTES]);

const char *ground_name_of(const Trial *trial);

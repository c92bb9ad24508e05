/* What a run's process does. */
#pragma once
#include "ab/trial.h"

typedef struct {
    Pose pose;
    bool awake;
} Placing;

/* Every part's place in the last steps of one run: all steps, if memory allows. */
typedef struct {
    int first_step, steps;
    Placing placings[];
} Recording;

typedef struct {
    Scene *scene;
    const Recipe *recipe;
    Contender contender;
    double seconds_allowed;
    Recording *recording;
    Run *run;
} Job;

/* Records if the job has a recording. */
void simulate(const Job *job);

/* Times the collider on the recorded poses. */
void replay(const Job *job);

#include "ab/figures.h"

#include <stdio.h>

/* A step counts as awake if no more of the bodies sleep. */
#define FEW_ASLEEP 0.05

const char *const OUTCOME_NAMES[FINISHED + 1] = {"unavailable", "aborted", "out of time", "fell through", "finished"};

const FigureKind FIGURE_KINDS[FIGURES] = {
    [STEPS_DONE] = {"steps", "steps done", 0, false},
    [FALLEN_BODIES] = {"fallen_bodies", "bodies that fell through", 0, false},
    [REPLAY_NS] = {"replay_ns", "a dCollide, same poses, ns", 0, false},
    [MEAN_CALL_NS] = {"call_ns", "a dCollide, own run, ns", 0, true},
    [MEAN_NARROW_MS] = {"narrow_ms", "narrow phase of a step, ms", 3, true},
    [MEAN_STEP_MS] = {"step_ms", "whole step, ms", 3, true},
    [AWAKE_STEP_MS] = {"awake_step_ms", "  while awake, ms", 3, true},
    [WORST_STEP_MS] = {"worst_step_ms", "  worst, ms", 3, true},
    [MEAN_CONTACTS] = {"contacts", "contacts a step", 1, true},
    [AWAKE_CONTACTS] = {"awake_contacts", "  while awake", 1, true},
    [INVALID_CONTACTS] = {"invalid_contacts", "invalid contacts, dropped", 0, false},
    [SAMPLED_OVERLAPS] = {"sampled_overlaps", "overlaps sampled", 0, false},
    [MISSED_OVERLAPS] = {"missed_overlaps", "  missed by the collider", 0, false},
    [WORST_PENETRATION_MM] = {"worst_penetration_mm", "  worst penetration, mm", 2, true},
    [MEAN_PENETRATION_MM] = {"mean_penetration_mm", "  mean penetration, mm", 2, true},
    [JITTER_MM_S] = {"jitter_mm_s", "jitter at rest, mm/s", 2, true},
    [ASLEEP_PERCENT] = {"asleep_percent", "time spent asleep, %", 0, true},
    [ASLEEP_AT_END] = {"asleep", "bodies asleep at the end", 0, true}};

static bool is_awake_step(const Trial *trial, int step)
{
    for (int i = 0; i < CONTENDERS; i++) {
        const Run *run = trial->runs[i];
        if (run && run->outcome == FINISHED && run->series[step][ASLEEP] > FEW_ASLEEP * trial->scene.bodies)
            return false;
    }
    return true;
}

static double mean_of(const Trial *trial, const Run *run, Series series, bool only_awake)
{
    double sum = 0;
    double count = 0;
    for (int step = 0; step < run->steps; step++) {
        if (only_awake && !is_awake_step(trial, step)) continue;
        sum += run->series[step][series];
        count++;
    }
    return sum / count;
}

/* The bodies' root-mean-square speed over the last tenth of a run in which nothing drives them. */
static double jitter_of(const Trial *trial, const Run *run)
{
    if (trial->scene.driver || trial->scene.has_motor) return NAN;
    int count = run->steps / 10 + 1;
    double squares = 0;
    for (int i = run->steps - count; i < run->steps; i++) squares += pow(run->series[i][SPEED_MM_S], 2);
    return sqrt(squares / count);
}

static double worst_step_of(const Run *run)
{
    double worst = NAN;
    for (int i = 0; i < run->steps; i++) worst = max(worst, run->series[i][STEP_MS]);
    return worst;
}

static void measure(const Trial *trial, const Run *run, double figures[FIGURES])
{
    figures[STEPS_DONE] = run->steps;
    figures[FALLEN_BODIES] = run->fallen;
    figures[REPLAY_NS] = run->replay_ns;
    figures[MEAN_CALL_NS] = 1e9 * run->narrow_seconds / run->calls;
    figures[MEAN_NARROW_MS] = 1e3 * run->narrow_seconds / run->steps;
    figures[MEAN_STEP_MS] = 1e3 * run->step_seconds / run->steps;
    figures[WORST_STEP_MS] = worst_step_of(run);
    figures[MEAN_CONTACTS] = run->contacts / run->steps;
    figures[INVALID_CONTACTS] = run->invalid;
    figures[SAMPLED_OVERLAPS] = run->overlaps;
    figures[MISSED_OVERLAPS] = run->missed;
    figures[WORST_PENETRATION_MM] = run->overlaps > 0 ? 1e3 * run->worst_penetration : NAN;
    figures[MEAN_PENETRATION_MM] = 1e3 * run->penetration_sum / run->overlaps;
    if (run->outcome != FINISHED) return;
    figures[AWAKE_STEP_MS] = mean_of(trial, run, STEP_MS, true);
    figures[AWAKE_CONTACTS] = mean_of(trial, run, CONTACTS, true);
    figures[JITTER_MM_S] = jitter_of(trial, run);
    figures[ASLEEP_PERCENT] = 100 * mean_of(trial, run, ASLEEP, false) / trial->scene.bodies;
    figures[ASLEEP_AT_END] = run->series[run->steps - 1][ASLEEP];
}

Figures figures_of(const Trial *trial)
{
    Figures figures = {0};
    for (int step = 0; step < trial->recipe.steps; step++) figures.awake_steps += is_awake_step(trial, step);
    for (int i = 0; i < CONTENDERS; i++) {
        const Run *run = trial->runs[i];
        for (int k = 0; k < FIGURES; k++) figures.measured[i][k] = NAN;
        if (run) measure(trial, run, figures.measured[i]);
        for (int k = 0; k < FIGURES; k++) {
            bool counts =
                run && run->outcome != NOT_RUN && (run->outcome == FINISHED || !FIGURE_KINDS[k].needs_whole_run);
            figures.comparable[i][k] = counts ? figures.measured[i][k] : NAN;
        }
    }
    return figures;
}

void describe_outcome(const Trial *trial, Contender contender, char text[OUTCOME_BYTES])
{
    const Run *run = trial->runs[contender];
    const char *name = CONTENDER_NAMES[contender];
    switch (run ? run->outcome : FINISHED) {
    case NOT_RUN: snprintf(text, OUTCOME_BYTES, "%s is unavailable in this build of ODE", name); break;
    case ABORTED: snprintf(text, OUTCOME_BYTES, "%s aborted in step %d: %s", name, run->steps + 1, run->reason); break;
    case OUT_OF_TIME:
        snprintf(text, OUTCOME_BYTES, "%s was too slow, and was stopped after %d steps", name, run->steps);
        break;
    case FELL_THROUGH:
        snprintf(text, OUTCOME_BYTES, "%s let %d of %d bodies fall through", name, run->fallen, trial->scene.bodies);
        break;
    case FINISHED: text[0] = '\0'; break;
    }
}

const char *ground_name_of(const Trial *trial)
{
    return trial->recipe.ground < GROUNDS ? GROUND_NAMES[trial->recipe.ground] : "none";
}

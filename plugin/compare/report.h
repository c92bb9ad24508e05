/* The report of odesat-run --compare: the sums of the results, the verdict that follows from them, and three ways to
 * write it. Numbers are written in the thread's locale, which should be "C". */
#pragma once
#include "decision.h"
#include "ending.h"
#include "results.h"

#include <stdio.h>

enum { PAIR_NAME_BYTES = 32, VERDICT_BYTES = 1400 };

typedef struct {
    char pair[PAIR_NAME_BYTES];
    Group group;
    uint64_t calls;
    double seconds[SIDES]; /* odesat's is NaN for what is left to ODE */
} ProfileRow;

typedef struct {
    uint64_t count;
    uint64_t better[SIDES];
    Case *worst; /* or null */
} Disagreement;

/* What the results themselves cannot tell. */
typedef struct {
    char *const *command; /* null if a process reports for itself */
    Ending ending;
    double processor_seconds; /* of all the program's processes */
    const char *silence;      /* why nothing would have been compared, if that is known; or null */
} Circumstances;

/* The program's processor time if only one collider had run. The solver's time is measured for the side that fed it,
 * and for the other is scaled by the contacts. */
typedef struct {
    double narrow, solver, whole;
} Forecast;

typedef struct {
    Circumstances run;
    Side crashed_in;
    char crashed_on[PAIR_NAME_BYTES];

    bool feeds_stock, uses_convex_meshes;
    int row_count;
    ProfileRow rows[GROUPS * SHAPE_KINDS * SHAPE_KINDS]; /* by group, and then the costliest first */
    ProfileRow sums[GROUPS];
    Forecast forecasts[SIDES];

    uint64_t contacts[SIDES], within_slack, unfit_calls, better[SIDES];
    Disagreement disagreements[DIFFERENCES];

    Decision decision;
    char verdict[VERDICT_BYTES];
} Report;

extern const Term ods_sides[SIDES], ods_groups[GROUPS], ods_differences[DIFFERENCES], ods_faults[FAULTS];

/* The program may have scribbled on the results, so nothing in them is trusted. */
void ods_open_report(Report *report, const Results *results, const Circumstances *run);
void ods_close_report(Report *report);

/* Fills in the decision and the verdict from the rest. */
void ods_reach_verdict(Report *report);

static inline uint64_t compared_calls_of(const Report *report) { return report->sums[GROUP_SERVED].calls; }

static inline Side fed_side_of(const Report *report) { return report->feeds_stock ? SIDE_STOCK : SIDE_ODESAT; }

static inline bool has_any_call(const Report *report)
{
    return report->row_count > 0 || report->crashed_in != NEITHER_SIDE;
}

static inline double percent_of(double part, double whole) { return whole > 0 ? 100 * part / whole : 0; }

void ods_write_report_as_text(FILE *out, const Report *report);
void ods_write_report_as_json(FILE *out, const Report *report);
void ods_write_report_as_page(FILE *out, const Report *report);

/* One JSON object, with the faces of both shapes in the world's frame. */
void ods_write_drawing(FILE *out, const Case *found);

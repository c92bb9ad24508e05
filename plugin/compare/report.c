/* From the results to their sums. */
#include "report.h"

#include "../ode/classes.h"

#include <stdlib.h>

const Term ods_sides[SIDES] = {{"odesat", "odesat"}, {"stock", "stock"}};

const Term ods_groups[GROUPS] = {{"served", "served by odesat"}, {"left", "left to ODE"}};

const Term ods_differences[DIFFERENCES] = {{"only_odesat", "only odesat finds contact"},
                                           {"only_stock", "only stock finds contact"},
                                           {"normal", "normals differ"},
                                           {"depth", "depths differ"},
                                           {"unsound", "stock gives a zero or NaN normal"},
                                           {"assertion", "stock fails an assertion"}};

const Term ods_faults[FAULTS] = {{NULL, NULL},
                                 {"false_contact", "a false contact, as the shapes do not touch there"},
                                 {"missed_overlap", "a miss, as the shapes do meet"},
                                 {"ghost_normal", "a ghost among its normals, which the surface has nowhere near"}};

static void name_pair(char name[PAIR_NAME_BYTES], ShapeKind first, ShapeKind second)
{
    snprintf(name, PAIR_NAME_BYTES, "%s-%s", class_of(first).name, class_of(second).name);
}

static void read_crash(Report *report, int running)
{
    report->crashed_in = NEITHER_SIDE;
    if (!has_crashed(report->run.ending)) return;
    for (Side side = SIDE_ODESAT; side < SIDES; side++)
        for (ShapeKind first = SHAPE_CONVEX; first < SHAPE_KINDS; first++)
            for (ShapeKind second = SHAPE_CONVEX; second < SHAPE_KINDS; second++) {
                if (running != number_of_call(side, first, second)) continue;
                report->crashed_in = side;
                name_pair(report->crashed_on, first, second);
            }
}

static int compare_rows(const void *first, const void *second)
{
    const ProfileRow *a = first;
    const ProfileRow *b = second;
    if (a->group != b->group) return (int)a->group - (int)b->group;
    if (a->seconds[SIDE_STOCK] == b->seconds[SIDE_STOCK]) return strcmp(a->pair, b->pair);
    return a->seconds[SIDE_STOCK] > b->seconds[SIDE_STOCK] ? -1 : 1;
}

static double seconds_in(int64_t nanoseconds) { return max(1e-9 * (double)nanoseconds, 0); }

static void add_row(Report *report, Group group, ShapeKind first, ShapeKind second, const Timing *timing)
{
    ProfileRow row = {.group = group, .calls = timing->calls};
    if (row.calls == 0) return;
    name_pair(row.pair, first, second);
    report->sums[group].calls += row.calls;
    for (Side side = SIDE_ODESAT; side < SIDES; side++) {
        bool was_timed = group != GROUP_LEFT || side == SIDE_STOCK;
        row.seconds[side] = was_timed ? seconds_in(timing->nanoseconds[side]) : NAN;
        report->sums[group].seconds[side] += row.seconds[side];
    }
    report->rows[report->row_count++] = row;
}

static void read_profile(Report *report, const Results *results)
{
    for (Group group = GROUP_SERVED; group < GROUPS; group++)
        for (ShapeKind first = SHAPE_CONVEX; first < SHAPE_KINDS; first++)
            for (ShapeKind second = first; second < SHAPE_KINDS; second++)
                add_row(report, group, first, second, &results->timings[group][first][second]);
    qsort(report->rows, (size_t)report->row_count, sizeof *report->rows, compare_rows);
}

static void forecast_times(Report *report, const Results *results)
{
    double left = report->sums[GROUP_LEFT].seconds[SIDE_STOCK];
    double solver = seconds_in(results->solver_nanoseconds);
    double whole = max(report->run.processor_seconds, seconds_in(results->processor_nanoseconds));
    double rest = max(whole - seconds_in(results->comparing_nanoseconds) - left - solver, 0);
    double fed = (double)report->contacts[fed_side_of(report)] + (double)results->left_contacts;
    for (Side side = SIDE_ODESAT; side < SIDES; side++) {
        Forecast *own = &report->forecasts[side];
        own->narrow = report->sums[GROUP_SERVED].seconds[side] + left;
        own->solver =
            fed > 0 ? solver * ((double)report->contacts[side] + (double)results->left_contacts) / fed : solver;
        own->whole = own->narrow + own->solver + rest;
    }
}

static Case *copy_worst_case(const Finding *finding)
{
    unsigned written = finding->cases_written;
    Case *copy = written ? malloc(sizeof *copy) : NULL;
    if (!copy) return NULL;
    *copy = finding->cases[written % 2];
    if ((unsigned)copy->geoms[0].kind < SHAPE_KINDS && (unsigned)copy->geoms[1].kind < SHAPE_KINDS &&
        (unsigned)copy->better <= NEITHER_SIDE && (unsigned)copy->answers[0].fault < FAULTS &&
        (unsigned)copy->answers[1].fault < FAULTS && copy->geoms[0].point_count <= KEPT_POINTS &&
        copy->geoms[1].point_count <= KEPT_POINTS)
        return copy;
    free(copy);
    return NULL;
}

static void read_findings(Report *report, const Results *results)
{
    report->unfit_calls = results->unfit_calls;
    report->within_slack = results->within_slack;
    for (Side side = SIDE_ODESAT; side < SIDES; side++) report->contacts[side] = results->contacts[side];
    for (Difference kind = ONLY_ODESAT; kind < DIFFERENCES; kind++) {
        const Finding *finding = &results->findings[kind];
        Disagreement *sum = &report->disagreements[kind];
        *sum = (Disagreement){finding->count, {finding->better[0], finding->better[1]}, copy_worst_case(finding)};
        for (Side side = SIDE_ODESAT; side < SIDES; side++) report->better[side] += sum->better[side];
    }
}

void ods_open_report(Report *report, const Results *results, const Circumstances *run)
{
    memset(report, 0, sizeof *report);
    report->run = *run;
    report->feeds_stock = results->feeds_stock;
    report->uses_convex_meshes = results->uses_convex_meshes;
    read_crash(report, results->running);
    read_profile(report, results);
    read_findings(report, results);
    forecast_times(report, results);
    ods_reach_verdict(report);
}

void ods_close_report(Report *report)
{
    for (Difference kind = ONLY_ODESAT; kind < DIFFERENCES; kind++) free(report->disagreements[kind].worst);
}

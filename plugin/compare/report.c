/* From the results to their sums. */
#include "report.h"

#include "../ode/classes.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

const Term ods_sides[SIDES] = {{"odesat", "odesat"}, {"stock", "stock"}};

const Term ods_groups[GROUPS] = {{"served", "served by odesat"}, {"left", "left to ODE"}};

const Term ods_differences[DIFFERENCES] = {{"only_odesat", "only odesat finds contact"},
                                           {"only_stock", "only stock finds contact"},
                                           {"normal", "normals differ"},
                                           {"depth", "depths differ"},
                                           {"unsound", "stock gives a zero or NaN normal"},
                                           {"assertion", "stock fails an assertion"}};

static void name_pair(char name[PAIR_NAME_BYTES], ShapeKind first, ShapeKind second)
{
    snprintf(name, PAIR_NAME_BYTES, "%s-%s", class_of(first).name, class_of(second).name);
}

static bool is_fault(int signal)
{
    return signal == SIGABRT || signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL;
}

/* A shell between us and the program turns its signal into a status above 128. */
static void read_ending(Report *report, int running, int status)
{
    report->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    report->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    report->crashed_in = NEITHER_SIDE;
    if (!is_fault(report->signal) && !is_fault(report->exit_status - 128)) return;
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

static void add_row(Report *report, Group group, ShapeKind first, ShapeKind second, const Timing *timing)
{
    ProfileRow row = {.group = group, .calls = timing->calls};
    if (row.calls == 0) return;
    name_pair(row.pair, first, second);
    report->sums[group].calls += row.calls;
    for (Side side = SIDE_ODESAT; side < SIDES; side++) {
        bool was_timed = group != GROUP_LEFT || side == SIDE_STOCK;
        row.seconds[side] = was_timed ? max(1e-9 * (double)timing->nanoseconds[side], 0) : NAN;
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

    const double *served = report->sums[GROUP_SERVED].seconds;
    double left = report->sums[GROUP_LEFT].seconds[SIDE_STOCK];
    report->stock_seconds = served[SIDE_STOCK] + left;
    report->odesat_seconds = served[SIDE_ODESAT] + left;
}

static Case *copy_worst_case(const Finding *finding)
{
    unsigned written = finding->cases_written;
    Case *copy = written ? malloc(sizeof *copy) : NULL;
    if (!copy) return NULL;
    *copy = finding->cases[written % 2];
    if ((unsigned)copy->geoms[0].kind < SHAPE_KINDS && (unsigned)copy->geoms[1].kind < SHAPE_KINDS &&
        (unsigned)copy->better <= NEITHER_SIDE && copy->geoms[0].point_count <= KEPT_POINTS &&
        copy->geoms[1].point_count <= KEPT_POINTS)
        return copy;
    free(copy);
    return NULL;
}

static void read_findings(Report *report, const Results *results)
{
    report->within_slack = results->within_slack;
    for (Side side = SIDE_ODESAT; side < SIDES; side++) report->contacts[side] = results->contacts[side];
    for (Difference kind = ONLY_ODESAT; kind < DIFFERENCES; kind++) {
        const Finding *finding = &results->findings[kind];
        Disagreement *sum = &report->disagreements[kind];
        *sum = (Disagreement){finding->count, {finding->better[0], finding->better[1]}, copy_worst_case(finding)};
        for (Side side = SIDE_ODESAT; side < SIDES; side++) report->better[side] += sum->better[side];
    }
}

void ods_open_report(Report *report, const Results *results, char *const *command, int status)
{
    memset(report, 0, sizeof *report);
    report->command = command;
    report->feeds_stock = results->feeds_stock;
    report->uses_convex_meshes = results->uses_convex_meshes;
    read_ending(report, results->running, status);
    read_profile(report, results);
    read_findings(report, results);
    ods_reach_verdict(report);
}

void ods_close_report(Report *report)
{
    for (Difference kind = ONLY_ODESAT; kind < DIFFERENCES; kind++) free(report->disagreements[kind].worst);
}

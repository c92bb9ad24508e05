/* Whether to switch, and why, in a few sentences: on a failure, on speed and on accuracy. docs/comparing.md has the
 * rules. */
#include "../base/text.h"
#include "report.h"

#include <inttypes.h>

/* A fraction of the calls that stock may get wrong without that being a reason to switch. */
#define RARE 1e-3
/* Fewer calls mostly time cold caches and the building of hulls. */
enum { ENOUGH_CALLS = 1000 };

static double ratio_of(double stock, double odesat) { return odesat > 0 ? stock / odesat : 1; }

static double narrow_gain_of(const Report *report)
{
    return ratio_of(report->forecasts[SIDE_STOCK].narrow, report->forecasts[SIDE_ODESAT].narrow);
}

static double step_gain_of(const Report *report)
{
    const Forecast *times = report->forecasts;
    return ratio_of(times[SIDE_STOCK].narrow + times[SIDE_STOCK].solver,
                    times[SIDE_ODESAT].narrow + times[SIDE_ODESAT].solver);
}

static bool has_timed_enough(const Report *report)
{
    return compared_calls_of(report) >= report->disagreements[ABORTED].count + ENOUGH_CALLS;
}

/* It may be the contacts' fault, unless it happened inside stock. */
static bool has_failed_on_odesat(const Report *report)
{
    return has_failed(report->run.ending) && !report->feeds_stock && report->crashed_in == NEITHER_SIDE &&
           compared_calls_of(report) > 0;
}

/* Answers that would have stopped the program. */
static uint64_t fatal_answers_of(const Report *report)
{
    return report->disagreements[UNSOUND].count + report->disagreements[ABORTED].count;
}

/* The others that are proven worse. */
static uint64_t poor_answers_of(const Report *report) { return report->better[SIDE_ODESAT] - fatal_answers_of(report); }

/* The solver's time on the other side is an estimate, so it can cancel a gain but cannot make a loss. */
static double speed_of(const Report *report)
{
    if (compared_calls_of(report) == 0)
        return report->run.silence || report->unfit_calls > 0 || has_failed(report->run.ending) ? NAN : 0;
    if (!has_timed_enough(report)) return NAN;
    double narrow = narrow_gain_of(report);
    return clamp(step_gain_of(report), min(narrow, 1), max(narrow, 1));
}

static Decision decide(const Report *report)
{
    if (!has_any_call(report)) return UNDECIDED;
    Decision decision = decision_for(
        (Evidence){speed_of(report),
                   .odesat_is_worse =
                       report->crashed_in == SIDE_ODESAT || report->better[SIDE_STOCK] > report->better[SIDE_ODESAT],
                   .stock_is_worse = report->crashed_in == SIDE_STOCK || fatal_answers_of(report) > 0 ||
                                     (double)poor_answers_of(report) > RARE * (double)compared_calls_of(report)});
    return has_failed_on_odesat(report) && decision != STAY ? UNDECIDED : decision;
}

#define SAY(report, ...) append_text((report)->verdict, sizeof(report)->verdict, __VA_ARGS__)
#define SAY_ENDING(report) describe_ending((report)->run.ending, (report)->verdict, sizeof(report)->verdict)

static void describe_failure(Report *report)
{
    SAY(report, "the program ");
    SAY_ENDING(report);
    SAY(report, ", while it was given odesat's contacts. Run it with --compare=stock: if it then ends well, stay with "
                "stock. Up to there, ");
}

static void say_gain(Report *report, const char *before, double gain)
{
    SAY(report, "%s%.*f", before, gain < 1.15 ? 2 : 1, gain);
}

static void describe_gain(Report *report)
{
    const Forecast *times = report->forecasts;
    const Forecast *stock = &times[SIDE_STOCK];
    if (stock->solver > 0) say_gain(report, "a step is about ", step_gain_of(report));
    say_gain(report, stock->solver > 0 ? " times as fast, and its narrow phase " : "the narrow phase is ",
             narrow_gain_of(report));
    say_gain(report,
             stock->solver > 0 ? " times. The whole program is about " : " times as fast. The whole program is about ",
             ratio_of(stock->whole, times[SIDE_ODESAT].whole));
    SAY(report, " times as fast: with stock, the narrow phase takes %.0f%% of its processor time",
        percent_of(stock->narrow, stock->whole));
    if (stock->solver > 0) SAY(report, " and the solver %.0f%%", percent_of(stock->solver, stock->whole));
    SAY(report, ". odesat gives %" PRIu64 " contacts where stock gives %" PRIu64 ".", report->contacts[SIDE_ODESAT],
        report->contacts[SIDE_STOCK]);
}

static void describe_silence(Report *report)
{
    if (report->unfit_calls > 0)
        SAY(report,
            "nothing was compared. Each of %" PRIu64
            " calls had a mesh of under two triangles, or a number that is not "
            "finite, and stock may crash or hang on those.",
            report->unfit_calls);
    else if (report->run.silence) SAY(report, "nothing was compared, as %s", report->run.silence);
    else if (!has_any_call(report)) SAY(report, "odesat saw no collision in this run.");
    else
        SAY(report, "no pair in this run is one that odesat serves%s.",
            report->decision == STAY ? ", so it would change nothing" : "");
    if (!has_failed(report->run.ending)) return;
    SAY(report, " The program ");
    SAY_ENDING(report);
    SAY(report, ", before odesat had answered any call. Mend that first, and compare again.");
}

static void describe_speed(Report *report)
{
    if (compared_calls_of(report) == 0 && report->crashed_in == NEITHER_SIDE) describe_silence(report);
    else if (!has_timed_enough(report))
        SAY(report, "the run was too short to judge speed, which takes %d calls that both colliders finish.",
            ENOUGH_CALLS);
    else describe_gain(report);
}

static void describe_faults(Report *report)
{
    uint64_t poor = poor_answers_of(report);
    uint64_t fatal = fatal_answers_of(report);
    SAY(report, " Of %" PRIu64 " calls, stock", report->sums[GROUP_SERVED].calls);
    if (poor > 0) SAY(report, " misses an overlap or gives a worse contact in %" PRIu64 ",", poor);
    if (fatal > 0) SAY(report, " fails in %" PRIu64 " in a way that can abort a program,", fatal);
    if (poor + fatal > 0) SAY(report, " and");
    if (report->better[SIDE_STOCK] == 0) SAY(report, " is never better.");
    else SAY(report, " gives the better contact in %" PRIu64 ".", report->better[SIDE_STOCK]);
}

static void describe_accuracy(Report *report)
{
    uint64_t judged = report->sums[GROUP_SERVED].calls;
    uint64_t differing = 0;
    for (Difference kind = ONLY_ODESAT; kind < DIFFERENCES; kind++) differing += report->disagreements[kind].count;

    if (report->crashed_in != NEITHER_SIDE)
        SAY(report, " The program crashed inside %s's collider for %s.", ods_sides[report->crashed_in].words,
            report->crashed_on);
    else if (judged == 0) return;
    else if (differing == 0) SAY(report, " The answers agree in all %" PRIu64 " calls that odesat serves.", judged);
    else if (poor_answers_of(report) + fatal_answers_of(report) + report->better[SIDE_STOCK] == 0)
        SAY(report, " The answers differ in %" PRIu64 " of %" PRIu64 " calls, with no proof of which is better.",
            differing, judged);
    else describe_faults(report);
}

void ods_reach_verdict(Report *report)
{
    report->decision = decide(report);
    report->verdict[0] = '\0';
    SAY(report, "%s: ", term_for(report->decision).words);
    if (has_failed_on_odesat(report)) describe_failure(report);
    describe_speed(report);
    describe_accuracy(report);
    if (!has_failed(report->run.ending) || !report->feeds_stock || report->crashed_in != NEITHER_SIDE ||
        compared_calls_of(report) == 0)
        return;
    SAY(report, " On stock's contacts, the program ");
    SAY_ENDING(report);
    SAY(report, ".");
}

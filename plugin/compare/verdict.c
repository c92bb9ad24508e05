/* Whether to switch, and why, in two sentences: one on speed and one on accuracy. docs/comparing.md has the rules. */
#include "../base/text.h"
#include "report.h"

#include <inttypes.h>

/* A fraction of the calls that stock may get wrong without that being a reason to switch. */
#define RARE 1e-3
/* Fewer calls mostly time cold caches and the building of hulls. */
enum { ENOUGH_CALLS = 1000 };

static double gain_of(const Report *report)
{
    return report->odesat_seconds > 0 ? report->stock_seconds / report->odesat_seconds : 1;
}

/* Answers that would have stopped the program. */
static uint64_t fatal_answers_of(const Report *report)
{
    return report->disagreements[UNSOUND].count + report->disagreements[ABORTED].count;
}

/* Those that are provably worse, and overlaps that only odesat finds. */
static uint64_t poor_answers_of(const Report *report)
{
    const Disagreement *missed = &report->disagreements[ONLY_ODESAT];
    return report->better[SIDE_ODESAT] - fatal_answers_of(report) + missed->count - missed->better[SIDE_ODESAT] -
           missed->better[SIDE_STOCK];
}

static Decision decide(const Report *report)
{
    uint64_t calls = compared_calls_of(report);
    if (!has_any_call(report)) return UNDECIDED;
    double speed = calls == 0 ? 0 : calls < ENOUGH_CALLS ? NAN : gain_of(report);
    return decision_for((Evidence){speed,
                                   .odesat_is_worse = report->crashed_in == SIDE_ODESAT ||
                                                      report->better[SIDE_STOCK] > report->better[SIDE_ODESAT],
                                   .stock_is_worse = report->crashed_in == SIDE_STOCK || fatal_answers_of(report) > 0 ||
                                                     (double)poor_answers_of(report) > RARE * (double)calls});
}

#define SAY(report, ...) append_text((report)->verdict, sizeof(report)->verdict, __VA_ARGS__)

static void describe_gain(Report *report)
{
    double gain = gain_of(report);
    double served = report->sums[GROUP_SERVED].seconds[SIDE_STOCK];
    SAY(report, "the narrow phase is %.*f times as fast", gain < 0.95 ? 2 : 1, gain);
    SAY(report, ", and the pairs that odesat serves take %.0f%% of stock's time.",
        report->stock_seconds > 0 ? 100 * served / report->stock_seconds : 0);
}

static void describe_speed(Report *report)
{
    uint64_t calls = compared_calls_of(report);
    if (!has_any_call(report)) SAY(report, "odesat saw no collision in this run.");
    else if (calls == 0 && report->crashed_in == NEITHER_SIDE)
        SAY(report, "no pair in this run is one that odesat serves, so it would change nothing.");
    else if (calls < ENOUGH_CALLS)
        SAY(report, "the run was too short to judge speed, which takes %d calls.", ENOUGH_CALLS);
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
    describe_speed(report);
    describe_accuracy(report);
}

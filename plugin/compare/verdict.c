/* Whether to switch, and why, in two sentences: one on speed and one on accuracy. docs/comparing.md has the rules. */
#include "report.h"

#include <inttypes.h>

/* A share of the calls that stock may get wrong without that being a reason to switch. */
#define RARE 1e-3
/* Fewer calls mostly time cold caches and the building of hulls. */
enum { ENOUGH_CALLS = 1000 };

static double gain_over(const Report *report, double seconds)
{
    return seconds > 0 ? report->stock_seconds / seconds : 1;
}

static bool meshes_matter(const Report *report)
{
    return gain_over(report, report->meshes_seconds) >= WORTHWHILE * max(gain_over(report, report->odesat_seconds), 1);
}

static bool counts_meshes(const Report *report)
{
    bool has_only_meshes = report->sums[GROUP_SERVED].calls == 0;
    return report->sums[GROUP_MESHES].calls > 0 &&
           (report->uses_convex_meshes || has_only_meshes || meshes_matter(report));
}

static double gain_of(const Report *report)
{
    return gain_over(report, counts_meshes(report) ? report->meshes_seconds : report->odesat_seconds);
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
    if (report->crashed_in == SIDE_ODESAT || report->better[SIDE_STOCK] > report->better[SIDE_ODESAT]) return STAY;
    if (calls >= ENOUGH_CALLS && meshes_matter(report)) return SWITCH_WITH_MESHES;
    if (calls >= ENOUGH_CALLS && gain_of(report) >= WORTHWHILE)
        return counts_meshes(report) ? SWITCH_WITH_MESHES : SWITCH;
    if (report->crashed_in == SIDE_STOCK || fatal_answers_of(report) > 0 ||
        (double)poor_answers_of(report) > RARE * (double)calls)
        return SWITCH_FOR_ACCURACY;
    if (calls == 0) return STAY;
    if (calls < ENOUGH_CALLS) return UNDECIDED;
    return gain_of(report) < SLOWER ? STAY : LITTLE_GAIN;
}

static void describe_speed(const Report *report, char text[SENTENCE_BYTES])
{
    uint64_t calls = compared_calls_of(report);
    double gain = gain_of(report);
    double reach = report->sums[GROUP_SERVED].seconds[SIDE_STOCK];
    if (counts_meshes(report)) reach += report->sums[GROUP_MESHES].seconds[SIDE_STOCK];
    char without[64] = "";
    if (counts_meshes(report))
        snprintf(without, sizeof without, " (%.1f without --convex-meshes)", gain_over(report, report->odesat_seconds));

    if (!has_any_call(report)) snprintf(text, SENTENCE_BYTES, "odesat saw no collision in this run.");
    else if (calls == 0 && report->crashed_in == NEITHER_SIDE)
        snprintf(text, SENTENCE_BYTES, "no pair in this run is one that odesat serves, so it would change nothing.");
    else if (calls < ENOUGH_CALLS)
        snprintf(text, SENTENCE_BYTES, "the run was too short to judge speed, which takes %d calls.", ENOUGH_CALLS);
    else
        snprintf(
            text, SENTENCE_BYTES,
            "the narrow phase is %.*f times as fast%s, and the pairs that odesat serves take %.0f%% of stock's time.",
            gain < 0.95 ? 2 : 1, gain, without, report->stock_seconds > 0 ? 100 * reach / report->stock_seconds : 0);
}

static void describe_faults(const Report *report, char text[SENTENCE_BYTES])
{
    enum { CLAUSE_BYTES = 96 };
    char poor[CLAUSE_BYTES] = "";
    char fatal[CLAUSE_BYTES] = "";
    char better[CLAUSE_BYTES] = " is never better";
    if (poor_answers_of(report) > 0)
        snprintf(poor, sizeof poor, " misses an overlap or gives a worse contact in %" PRIu64 ",",
                 poor_answers_of(report));
    if (fatal_answers_of(report) > 0)
        snprintf(fatal, sizeof fatal, " fails in %" PRIu64 " in a way that can abort a program,",
                 fatal_answers_of(report));
    if (report->better[SIDE_STOCK] > 0)
        snprintf(better, sizeof better, " gives the better contact in %" PRIu64, report->better[SIDE_STOCK]);
    snprintf(text, SENTENCE_BYTES, " Of %" PRIu64 " calls, stock%s%s%s%s.", report->sums[GROUP_SERVED].calls, poor,
             fatal, poor[0] || fatal[0] ? " and" : "", better);
}

static void describe_accuracy(const Report *report, char text[SENTENCE_BYTES])
{
    uint64_t judged = report->sums[GROUP_SERVED].calls;
    uint64_t differing = 0;
    for (Difference kind = ONLY_ODESAT; kind < DIFFERENCES; kind++) differing += report->disagreements[kind].count;

    if (report->crashed_in != NEITHER_SIDE)
        snprintf(text, SENTENCE_BYTES, " The program crashed inside %s's collider for %s.",
                 ods_sides[report->crashed_in].words, report->crashed_on);
    else if (judged == 0) text[0] = '\0';
    else if (differing == 0)
        snprintf(text, SENTENCE_BYTES, " The answers agree in all %" PRIu64 " calls that odesat serves.", judged);
    else if (poor_answers_of(report) + fatal_answers_of(report) + report->better[SIDE_STOCK] == 0)
        snprintf(text, SENTENCE_BYTES,
                 " The answers differ in %" PRIu64 " of %" PRIu64 " calls, with no proof of which is better.",
                 differing, judged);
    else describe_faults(report, text);
}

void ods_reach_verdict(Report *report)
{
    char speed[SENTENCE_BYTES];
    char accuracy[SENTENCE_BYTES];
    report->decision = decide(report);
    describe_speed(report, speed);
    describe_accuracy(report, accuracy);
    snprintf(report->verdict, sizeof report->verdict, "%s: %.*s%.*s", term_for(report->decision).words,
             SENTENCE_BYTES - 32, speed, SENTENCE_BYTES - 32, accuracy);
}

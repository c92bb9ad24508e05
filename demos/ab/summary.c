#include "ab/summary.h"

#include "base/text.h"

/* Bodies that end slower than the first are at rest, and faster than the second are plainly not. */
#define STILL_MM_S 1.0
#define RESTLESS_MM_S 10.0
/* Points of the time spent asleep, by which two runs must differ for that to explain their times. */
#define MORE_SLEEP 10.0

const RatioKind RATIO_KINDS[RATIOS] = {
    {"collision_speed", "collisions", "the speed of dCollide on the same poses", REPLAY_NS},
    {"awake_step_speed", "awake step", "the speed of a whole step, solver included, while the bodies are awake",
     AWAKE_STEP_MS},
    {"run_speed", "whole run", "the speed of all steps, where sleeping bodies cost nothing", MEAN_STEP_MS},
    {"accuracy", "accuracy", "how many times less deep the bodies sink into each other, on average",
     MEAN_PENETRATION_MM}};

const char *const CONTENDER_DESCRIPTIONS[CONTENDERS] = {
    "ODE's collider as Debian and conda-forge build it: approximate, with one contact a pair",
    "ODE's own routine, the default of its CMake build: several contacts, but it misses overlaps",
    "this plugin: exact, with up to four contacts a pair, which steady a stack but cost solver time"};

#define SAY(text, ...) append_text(text, PROSE_BYTES, __VA_ARGS__)

static bool has_run(const Trial *trial, Contender contender)
{
    return trial->runs[contender] && trial->runs[contender]->outcome != NOT_RUN;
}

/* ---- a scene's sentence ---- */

static void describe_speed(SceneSummary *scene, const double *stock, const double *ours)
{
    double awake = scene->ratios[AWAKE_RATIO];
    double contacts = ours[AWAKE_CONTACTS] / stock[AWAKE_CONTACTS];
    double more_sleep = ours[ASLEEP_PERCENT] - stock[ASLEEP_PERCENT];
    if (isnan(awake)) SAY(scene->sentence, "No step was awake in both runs");
    else if (awake >= 1 / SLOWER) SAY(scene->sentence, "Faster");
    else if (awake >= SLOWER) SAY(scene->sentence, "About as fast while awake");
    else SAY(scene->sentence, "Slower while awake");
    if (awake < 1 / SLOWER && contacts > WORTHWHILE)
        SAY(scene->sentence, ", as the solver gets %.1f times the contacts", contacts);
    if (more_sleep > MORE_SLEEP && scene->ratios[RUN_RATIO] > max(awake, 1))
        SAY(scene->sentence, awake < 1 / SLOWER ? "; the whole run is faster only because the bodies fall asleep"
                                                : ", and more so as the bodies fall asleep sooner");
    if (more_sleep < -MORE_SLEEP) SAY(scene->sentence, "; stock's bodies fall asleep sooner");
}

static bool is_restless(const double *stock, const double *ours)
{
    return stock[JITTER_MM_S] > RESTLESS_MM_S && ours[JITTER_MM_S] < STILL_MM_S;
}

/* What is most worth saying about one run, if anything. */
static void describe_faults(SceneSummary *scene, const Trial *trial, const Figures *figures, Contender contender)
{
    const double *own = figures->comparable[contender];
    const char *name = CONTENDER_NAMES[contender];
    const char *joint = scene->sentence[0] ? "; " : "";
    char outcome[OUTCOME_BYTES];
    describe_outcome(trial, contender, outcome);
    if (outcome[0]) SAY(scene->sentence, "%s%s", joint, outcome);
    else if (own[INVALID_CONTACTS] > 0)
        SAY(scene->sentence, "%s%s gave %.0f contacts that would abort a program", joint, name, own[INVALID_CONTACTS]);
    else if (own[MISSED_OVERLAPS] > 0)
        SAY(scene->sentence, "%s%s missed %.0f of %.0f sampled overlaps", joint, name, own[MISSED_OVERLAPS],
            own[SAMPLED_OVERLAPS]);
    else if (is_restless(own, figures->comparable[ODESAT]))
        SAY(scene->sentence, "%s%s's bodies never come to rest", joint, name);
}

static SceneSummary summarise_scene(const Trial *trial, const Figures *figures, Contender baseline)
{
    SceneSummary scene = {.scene = trial->recipe.name};
    const double *stock = figures->comparable[baseline];
    const double *ours = figures->comparable[ODESAT];
    for (int i = 0; i < RATIOS; i++) {
        double ratio = stock[RATIO_KINDS[i].figure] / ours[RATIO_KINDS[i].figure];
        scene.ratios[i] = isfinite(ratio) && ratio > 0 ? ratio : NAN;
    }
    if (!isnan(scene.ratios[RUN_RATIO])) describe_speed(&scene, stock, ours);
    if (scene.ratios[DEPTH_RATIO] < SLOWER)
        SAY(scene.sentence, "; the bodies sink deeper than %s's", CONTENDER_NAMES[baseline]);
    static const Contender order[CONTENDERS] = {ODESAT, STOCK_LIBCCD, STOCK_NATIVE};
    for (int i = 0; i < CONTENDERS; i++) describe_faults(&scene, trial, figures, order[i]);
    SAY(scene.sentence, scene.sentence[0] ? "." : "Finished, with nothing to compare.");
    return scene;
}

/* ---- the verdict ---- */

typedef struct {
    double least, most, mean; /* the mean is geometric, and NaN if no scene has the ratio */
} Spread;

static Spread spread_of(const Summary *summary, Ratio ratio)
{
    Spread spread = {INFINITY, 0, 0};
    double count = 0;
    for (const SceneSummary *scene = summary->scenes; scene < summary->scenes + summary->scene_count; scene++) {
        double value = scene->ratios[ratio];
        if (isnan(value)) continue;
        spread = (Spread){min(spread.least, value), max(spread.most, value), spread.mean + log(value)};
        count++;
    }
    spread.mean = exp(spread.mean / count);
    return spread;
}

static void add_spread(char *text, const char *before, Spread spread, const char *after)
{
    if (isnan(spread.mean)) return;
    SAY(text, "%s%.1f", before, spread.least);
    if (spread.most - spread.least > 0.1) SAY(text, " to %.1f", spread.most);
    SAY(text, "%s", after);
}

static int count_failures(const Trial *trials, int count, Contender contender)
{
    int failures = 0;
    for (const Trial *trial = trials; trial < trials + count; trial++)
        failures += has_run_failed(trial->runs[contender]);
    return failures;
}

static Decision decide(const Summary *summary, const Trial *trials, int restless_scenes)
{
    double awake = spread_of(summary, AWAKE_RATIO).mean;
    double collisions = spread_of(summary, COLLISION_RATIO).mean;
    int stock_failures = count_failures(trials, summary->scene_count, summary->baseline);
    if (!has_run(trials, ODESAT)) return UNDECIDED;
    return decision_for((Evidence){
        isnan(awake) ? collisions : awake, .odesat_is_worse = count_failures(trials, summary->scene_count, ODESAT) > 0,
        .stock_is_worse = stock_failures + restless_scenes > 0 || spread_of(summary, DEPTH_RATIO).mean >= WORTHWHILE});
}

static void describe_ratios(Summary *summary)
{
    char *text = summary->verdict;
    Spread awake = spread_of(summary, AWAKE_RATIO);
    add_spread(text, " odesat collides ", spread_of(summary, COLLISION_RATIO), " times as fast as ");
    SAY(text, "%s", CONTENDER_NAMES[summary->baseline]);
    add_spread(text, ", and is ", spread_of(summary, DEPTH_RATIO), " times as accurate");
    add_spread(text, ". A whole step, while the bodies are awake, is ", awake, " times as fast");
    SAY(text, awake.least < SLOWER ? ": fuller contacts cost solver time." : ".");
}

static void describe_failures(Summary *summary, const Trial *trials)
{
    int written = 0;
    for (Contender contender = STOCK_LIBCCD; contender < CONTENDERS; contender++) {
        const char *name = CONTENDER_NAMES[contender];
        int failures = count_failures(trials, summary->scene_count, contender);
        if (!has_run(trials, contender) || (failures == 0 && (contender != ODESAT || written == 0))) continue;
        if (written++ == 0) SAY(summary->verdict, " %s failed %d of %d scenes", name, failures, summary->scene_count);
        else if (failures > 0) SAY(summary->verdict, ", %s %d", name, failures);
        else SAY(summary->verdict, ", %s none", name);
    }
    if (written) SAY(summary->verdict, " (by an abort, an invalid contact or lost bodies).");
}

static void describe_verdict(Summary *summary, const Trial *trials)
{
    SAY(summary->verdict, "%s:", term_for(summary->decision).words);
    if (!isnan(spread_of(summary, COLLISION_RATIO).mean)) describe_ratios(summary);
    else if (summary->decision == UNDECIDED)
        SAY(summary->verdict, " that takes a run of odesat and one of a stock collider, in which bodies meet.");
    describe_failures(summary, trials);
}

Summary summary_of(const Trial *trials, int count)
{
    Summary summary = {.scene_count = count};
    summary.baseline = has_run(trials, STOCK_LIBCCD) || !has_run(trials, STOCK_NATIVE) ? STOCK_LIBCCD : STOCK_NATIVE;
    summary.has_ratios = has_run(trials, summary.baseline) && has_run(trials, ODESAT);
    for (int i = 0; i < CONTENDERS; i++) summary.contenders |= (unsigned)(trials->runs[i] != NULL) << i;
    int restless_scenes = 0;
    for (int i = 0; i < count; i++) {
        Figures figures = figures_of(&trials[i]);
        summary.scenes[i] = summarise_scene(&trials[i], &figures, summary.baseline);
        restless_scenes += is_restless(figures.comparable[summary.baseline], figures.comparable[ODESAT]);
    }
    summary.decision = decide(&summary, trials, restless_scenes);
    describe_verdict(&summary, trials);
    return summary;
}

/* The report for a terminal. */
#include "ab/report.h"
#include "compare/wrap.h"

#include <string.h>

static double counter_of(const Run *run, const char *name)
{
    for (int i = 0; i < MAX_COUNTERS && odesat_counter_name(i); i++)
        if (strcmp(odesat_counter_name(i), name) == 0) return (double)run->counters[i];
    return NAN;
}

static double calls_on_terrain(const Run *run)
{
    double calls = 0;
    for (int i = 0; i < MAX_COUNTERS && odesat_counter_name(i); i++)
        if (strstr(odesat_counter_name(i), "trimesh_calls") || strstr(odesat_counter_name(i), "heightfield_calls"))
            calls += (double)run->counters[i];
    return calls;
}

static void print_counters(const Run *run)
{
    double calls = counter_of(run, "calls");
    double planes = counter_of(run, "plane_calls");
    double pairs = max(calls - planes, 1) / 100;
    printf("  odesat (%s): %.0f calls, %.0f with a box, %.0f with a plane\n", odesat_get_option("simd"), calls,
           counter_of(run, "box_calls"), planes);
    printf("    bounding spheres apart %.1f%%, points alone %.1f%%, recycled %.1f%%, cache hits %.1f%%, climbed "
           "%.1f%%, searched %.1f%%\n",
           counter_of(run, "spheres_apart") / pairs, counter_of(run, "without_hulls") / pairs,
           counter_of(run, "recycled") / pairs,
           (counter_of(run, "axis_hits") + counter_of(run, "feature_hits")) / pairs, counter_of(run, "climbs") / pairs,
           counter_of(run, "searches") / pairs);
    double near = counter_of(run, "triangles_near");
    if (near > 0)
        printf("    on terrain: %.1f triangles near a body, of which %.1f%% were tested\n",
               near / calls_on_terrain(run), 100 * counter_of(run, "triangles_tested") / near);
    if (counter_of(run, "faces") > 0 && counter_of(run, "edge_pairs") > 0)
        printf("    in the searches: faces culled %.1f%%, edge pairs culled %.1f%%\n",
               100 - 100 * counter_of(run, "faces_tested") / counter_of(run, "faces"),
               100 - 100 * counter_of(run, "edge_pairs_tested") / counter_of(run, "edge_pairs"));
}

static void print_notes(const Trial *trial, const Figures *figures)
{
    for (Contender contender = STOCK_LIBCCD; contender < CONTENDERS; contender++) {
        char outcome[OUTCOME_BYTES];
        describe_outcome(trial, contender, outcome);
        if (outcome[0]) printf("  %s\n", outcome);
        if (outcome[0] && trial->runs[contender]->steps > 0)
            puts("    so its averages are left out: only \"same poses\" compares");
        double ratio = figures->comparable[contender][REPLAY_NS] / figures->comparable[ODESAT][REPLAY_NS];
        if (contender != ODESAT && isfinite(ratio))
            printf("  on the same poses, odesat is %.1f x as fast as %s\n", ratio, CONTENDER_NAMES[contender]);
    }
    if (figures->awake_steps < trial->recipe.steps)
        printf("  \"while awake\" is the %d steps before the bodies sleep in any run that finished\n",
               figures->awake_steps);
    if (trial->runs[ODESAT] && trial->runs[ODESAT]->outcome == FINISHED) print_counters(trial->runs[ODESAT]);
}

static void print_figure(int width, int decimals, double value)
{
    if (isfinite(value)) printf("%*.*f", width, decimals, value);
    else printf("%*s", width, "-");
}

void print_trial(const Trial *trial)
{
    const Recipe *recipe = &trial->recipe;
    Figures figures = figures_of(trial);
    printf("%s: %s (%d bodies, %d steps, ground: %s)\n  %-27s", recipe->name, recipe->summary, recipe->bodies,
           recipe->steps, ground_name_of(trial), "");
    for (int i = 0; i < CONTENDERS; i++)
        if (trial->runs[i]) printf("%14s", CONTENDER_NAMES[i]);
    printf("\n  %-27s", "outcome");
    for (int i = 0; i < CONTENDERS; i++)
        if (trial->runs[i]) printf("%14s", OUTCOME_NAMES[trial->runs[i]->outcome]);
    for (int row = 0; row < FIGURES; row++) {
        printf("\n  %-27s", FIGURE_KINDS[row].heading);
        for (int i = 0; i < CONTENDERS; i++)
            if (trial->runs[i]) print_figure(14, FIGURE_KINDS[row].decimals, figures.comparable[i][row]);
    }
    putchar('\n');
    print_notes(trial, &figures);
    putchar('\n');
    fflush(stdout);
}

static void print_entry(const char *name, const char *text)
{
    char lead[32];
    snprintf(lead, sizeof lead, "  %-10s", name);
    ods_write_wrapped(stdout, lead, text, (int)strlen(lead) + 1);
}

static void print_ratios(const Summary *summary)
{
    printf("\nodesat against %s. Above 1, odesat is better.\n", CONTENDER_NAMES[summary->baseline]);
    for (int i = 0; i < RATIOS; i++) print_entry(RATIO_KINDS[i].heading, RATIO_KINDS[i].meaning);
    printf("\n  %-9s", "");
    for (int i = 0; i < RATIOS; i++) printf("%12s", RATIO_KINDS[i].heading);
    for (const SceneSummary *scene = summary->scenes; scene < summary->scenes + summary->scene_count; scene++) {
        printf("\n  %-9s", scene->scene);
        for (int i = 0; i < RATIOS; i++) print_figure(12, 1, scene->ratios[i]);
    }
    putchar('\n');
}

void print_summary(const Summary *summary)
{
    puts("Summary");
    for (int i = 0; i < CONTENDERS; i++)
        if (summary->contenders >> i & 1) print_entry(CONTENDER_NAMES[i], CONTENDER_DESCRIPTIONS[i]);
    if (summary->has_ratios) print_ratios(summary);
    putchar('\n');
    for (int i = 0; i < summary->scene_count; i++) print_entry(summary->scenes[i].scene, summary->scenes[i].sentence);
    putchar('\n');
    ods_write_wrapped(stdout, "Verdict.", summary->verdict, 2);
}

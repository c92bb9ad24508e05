/* The results as JSON. The keys are public: docs/comparing.md lists them. */
#include "compare/json.h"
#include "ab/report.h"

enum { DIGITS = 10 };

static void write_number(FILE *out, const char *key, double value)
{
    fprintf(out, ", \"%s\": ", key);
    ods_write_json_number(out, value, DIGITS);
}

static void write_text(FILE *out, const char *key, const char *text)
{
    fprintf(out, ", \"%s\": ", key);
    ods_write_json_text(out, text);
}

static void write_counters(FILE *out, const Run *run)
{
    for (int i = 0; i < MAX_COUNTERS && odesat_counter_name(i); i++)
        fprintf(out, "%s\"%s\": %llu", i ? ", " : ", \"counters\": {", odesat_counter_name(i),
                (unsigned long long)run->counters[i]);
    fputc('}', out);
}

static void write_runs(FILE *out, const Trial *trial, const Figures *figures)
{
    int written = 0;
    for (Contender contender = STOCK_LIBCCD; contender < CONTENDERS; contender++) {
        const Run *run = trial->runs[contender];
        if (!run) continue;
        fprintf(out, "%s\n  {\"collider\": \"%s\", \"outcome\": \"%s\", \"comparable\": %s", written++ ? "," : "",
                CONTENDER_NAMES[contender], OUTCOME_NAMES[run->outcome], run->outcome == FINISHED ? "true" : "false");
        fprintf(out, ", \"failed\": %s", has_run_failed(run) ? "true" : "false");
        write_text(out, "reason", run->reason);
        for (int i = 0; i < FIGURES; i++) write_number(out, FIGURE_KINDS[i].key, figures->measured[contender][i]);
        if (contender == ODESAT) write_counters(out, run);
        fputc('}', out);
    }
}

static void write_summary(FILE *out, const Summary *summary)
{
    fprintf(out, "\"summary\": {\"decision\": \"%s\"", term_for(summary->decision).key);
    write_text(out, "verdict", summary->verdict);
    write_text(out, "baseline", CONTENDER_NAMES[summary->baseline]);
    fprintf(out, ", \"has_ratios\": %s", summary->has_ratios ? "true" : "false");
    fputs(", \"scenes\": [", out);
    for (const SceneSummary *scene = summary->scenes; scene < summary->scenes + summary->scene_count; scene++) {
        fprintf(out, "%s\n  {\"scene\": \"%s\"", scene > summary->scenes ? "," : "", scene->scene);
        for (int i = 0; i < RATIOS; i++) write_number(out, RATIO_KINDS[i].key, scene->ratios[i]);
        write_text(out, "sentence", scene->sentence);
        fputc('}', out);
    }
    fputs("]}", out);
}

void write_results(FILE *out, const Trial *trials, const Summary *summary,
                   void (*write_more)(FILE *out, const Trial *trial))
{
    fprintf(out, "{\"version\": \"%s\", \"simd\": \"%s\",\n", odesat_version(), odesat_get_option("simd"));
    write_summary(out, summary);
    fputs(",\n\"scenes\": [", out);
    for (const Trial *trial = trials; trial < trials + summary->scene_count; trial++) {
        const Recipe *recipe = &trial->recipe;
        Figures figures = figures_of(trial);
        fprintf(out,
                "%s\n{\"scene\": \"%s\", \"summary\": \"%s\", \"bodies\": %d, \"steps\": %d, \"awake_steps\": %d, "
                "\"ground\": \"%s\", \"runs\": [",
                trial > trials ? "," : "", recipe->name, recipe->summary, recipe->bodies, recipe->steps,
                figures.awake_steps, ground_name_of(trial));
        write_runs(out, trial, &figures);
        fputc(']', out);
        if (write_more) write_more(out, trial);
        fputc('}', out);
    }
    fputs("]}\n", out);
}

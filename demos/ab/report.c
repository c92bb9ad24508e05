#include "ab/report.h"
#include "common/table.h"

#include <string.h>

static const char *const OUTCOME_NAMES[] = {"unavailable", "aborted", "out of time", "finished"};

static const Column FIGURES[] = {{"steps", "steps done", 0},
                                 {"narrow_ms", "narrow phase, ms a step", 3},
                                 {"step_ms", "whole step, ms", 3},
                                 {"worst_step_ms", "worst step, ms", 3},
                                 {"call_ns", "ns a dCollide", 0},
                                 {"replay_ns", "ns a dCollide, same poses", 0},
                                 {"contacts", "contacts a step", 1},
                                 {"invalid_contacts", "invalid contacts, dropped", 0},
                                 {"sampled_overlaps", "overlaps sampled", 0},
                                 {"missed_overlaps", "  missed by the collider", 0},
                                 {"worst_penetration_mm", "  worst penetration, mm", 2},
                                 {"mean_penetration_mm", "  mean penetration, mm", 2},
                                 {"jitter_mm_s", "jitter at rest, mm/s", 2},
                                 {"asleep", "bodies asleep at the end", 0}};
enum { FIGURE_COUNT = COUNT_OF(FIGURES) };

/* The bodies' root-mean-square speed over the last tenth of a run in which nothing drives them. */
static double jitter_of(const Trial *trial, const Run *run)
{
    if (trial->scene.driver || trial->scene.has_motor || run->outcome != FINISHED) return NAN;
    int count = run->steps / 10 + 1;
    double squares = 0;
    for (int i = run->steps - count; i < run->steps; i++) squares += run->series[i][SPEED] * run->series[i][SPEED];
    return 1e3 * sqrt(squares / count);
}

static double worst_step_of(const Run *run)
{
    double worst = NAN;
    for (int i = 0; i < run->steps; i++) worst = max(worst, run->series[i][STEP_MS]);
    return worst;
}

static void figures_of(const Trial *trial, const Run *run, double figures[FIGURE_COUNT])
{
    const double values[FIGURE_COUNT] = {run->steps,
                                         1e3 * run->narrow_seconds / run->steps,
                                         1e3 * run->step_seconds / run->steps,
                                         worst_step_of(run),
                                         1e9 * run->narrow_seconds / run->calls,
                                         run->replay_ns,
                                         run->contacts / run->steps,
                                         run->invalid,
                                         run->overlaps,
                                         run->missed,
                                         run->overlaps > 0 ? 1e3 * run->worst_penetration : NAN,
                                         1e3 * run->penetration_sum / run->overlaps,
                                         jitter_of(trial, run),
                                         run->outcome == FINISHED ? run->series[run->steps - 1][ASLEEP] : NAN};
    memcpy(figures, values, sizeof values);
}

static const char *ground_name_of(const Trial *trial)
{
    return trial->recipe.ground < GROUNDS ? GROUND_NAMES[trial->recipe.ground] : "none";
}

static double counter_of(const Run *run, const char *name)
{
    for (int i = 0; i < MAX_COUNTERS && odesat_counter_name(i); i++)
        if (strcmp(odesat_counter_name(i), name) == 0) return (double)run->counters[i];
    return NAN;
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
        printf("    on terrain: %.1f triangles near a hull, of which %.1f%% were tested\n",
               near / (counter_of(run, "trimesh_calls") + counter_of(run, "heightfield_calls")),
               100 * counter_of(run, "triangles_tested") / near);
    if (counter_of(run, "faces") > 0 && counter_of(run, "edge_pairs") > 0)
        printf("    in the searches: faces culled %.1f%%, edge pairs culled %.1f%%\n",
               100 - 100 * counter_of(run, "faces_tested") / counter_of(run, "faces"),
               100 - 100 * counter_of(run, "edge_pairs_tested") / counter_of(run, "edge_pairs"));
}

static void print_notes(const Trial *trial)
{
    const Run *ours = trial->runs[ODESAT];
    for (int i = 0; i < CONTENDERS; i++) {
        const Run *run = trial->runs[i];
        if (run && run->outcome == ABORTED)
            printf("  %s aborted in step %d: %s\n", CONTENDER_NAMES[i], run->steps + 1, run->reason);
        if (run && run->outcome == OUT_OF_TIME)
            printf("  %s was stopped for being slow (see --patience), so only \"same poses\" compares\n",
                   CONTENDER_NAMES[i]);
        if (run && ours && i != ODESAT && isfinite(run->replay_ns / ours->replay_ns))
            printf("  on the same poses, odesat is %.1f x as fast as %s\n", run->replay_ns / ours->replay_ns,
                   CONTENDER_NAMES[i]);
    }
    if (ours && ours->outcome == FINISHED) print_counters(ours);
}

void print_trial(const Trial *trial)
{
    const Recipe *recipe = &trial->recipe;
    double figures[CONTENDERS][FIGURE_COUNT];
    printf("%s: %s (%d bodies, %d steps, ground: %s)\n  %-27s", recipe->name, recipe->summary, recipe->bodies,
           recipe->steps, ground_name_of(trial), "");
    for (int i = 0; i < CONTENDERS; i++)
        if (trial->runs[i]) printf("%13s", CONTENDER_NAMES[i]), figures_of(trial, trial->runs[i], figures[i]);
    for (int row = -1; row < FIGURE_COUNT; row++) {
        printf("\n  %-27s", row < 0 ? "outcome" : FIGURES[row].heading);
        for (int i = 0; i < CONTENDERS; i++) {
            if (!trial->runs[i]) continue;
            if (row >= 0 && isfinite(figures[i][row])) printf("%13.*f", FIGURES[row].decimals, figures[i][row]);
            else printf("%13s", row < 0 ? OUTCOME_NAMES[trial->runs[i]->outcome] : "-");
        }
    }
    putchar('\n');
    print_notes(trial);
    putchar('\n');
}

/* ---- JSON ---- */

/* Safe inside a script element too. */
static void write_text(FILE *out, const char *text)
{
    fputc('"', out);
    for (; *text; text++) fprintf(out, *text < ' ' || strchr("\"\\<", *text) ? "\\u%04x" : "%c", (unsigned char)*text);
    fputc('"', out);
}

/* In thousandths, which is a third of the size of decimals. */
static void write_thousandths(FILE *out, const float *values, int count)
{
    fputc('[', out);
    for (int i = 0; i < count; i++) fprintf(out, i ? ",%.0f" : "%.0f", isfinite(values[i]) ? 1e3 * values[i] : 0);
    fputc(']', out);
}

static void write_series(FILE *out, const Run *run)
{
    enum { MAX_STEPS_SHOWN = 2000 };
    int stride = run->steps / MAX_STEPS_SHOWN + 1;
    fputs(",\n\"series\": [", out);
    for (int step = 0; step < run->steps; step++) {
        if (step % stride && isnan(run->series[step][PENETRATION])) continue;
        fprintf(out, "%s[%d", step ? "," : "", step);
        for (int i = 0; i < SERIES; i++)
            fprintf(out, isfinite(run->series[step][i]) ? ",%.3g" : ",null", run->series[step][i]);
        fputc(']', out);
    }
    fputc(']', out);
}

static void write_film(FILE *out, const Run *run, int parts)
{
    fputs(",\n\"film\": [", out);
    for (const Frame *frame = run->film; frame < run->film + run->frame_count; frame++) {
        fprintf(out, "%s{\"step\":%d,\"poses\":", frame > run->film ? ",\n" : "", frame->step);
        write_thousandths(out, (const float *)frame->poses, 7 * parts);
        fputs(",\"contacts\":", out);
        write_thousandths(out, (const float *)frame->contacts, 3 * frame->contact_count);
        fputc('}', out);
    }
    fputc(']', out);
}

static void write_shape(FILE *out, const odesat_hull *hull)
{
    unsigned points;
    unsigned faces;
    const dReal *p = odesat_hull_points(hull, &points);
    odesat_hull_planes(hull, &faces);
    fputs("{\"points\":[", out);
    for (unsigned i = 0; i < points; i++, p += 3) fprintf(out, "%s[%.3f,%.3f,%.3f]", i ? "," : "", p[0], p[1], p[2]);
    fputs("],\"faces\":[", out);
    for (const unsigned *polygon = odesat_hull_polygons(hull); faces-- > 0; polygon += *polygon + 1) {
        for (unsigned i = 1; i <= *polygon; i++) fprintf(out, i > 1 ? ",%u" : "[%u", polygon[i]);
        fputs(faces ? "]," : "]", out);
    }
    fputs("]}", out);
}

/* A square of heights that reaches to the scene's extent, in rows along x. */
static void write_relief(FILE *out, const Scene *scene)
{
    enum { HALF = 12 };
    fputs(", \"relief\": [", out);
    for (int row = -HALF; scene->height && row <= HALF; row++)
        for (int column = -HALF; column <= HALF; column++)
            fprintf(out, "%s%.2f%s",
                    column > -HALF ? ","
                    : row > -HALF  ? ",["
                                   : "[",
                    scene->height(scene, scene->extent * column / HALF, scene->extent * row / HALF),
                    column == HALF ? "]" : "");
    fputc(']', out);
}

/* Returns the number of parts. A shape is written with the first part that has it. */
static int write_stage(FILE *out, const Scene *scene)
{
    int parts[FILM_PARTS];
    int count = filmed_parts(scene, parts);
    write_relief(out, scene);
    fprintf(out, ", \"focus\": %g, \"extent\": %g, \"figures\": [", scene->focus.z, scene->extent);
    for (int i = 0; i < FIGURE_COUNT; i++)
        fprintf(out, "%s[\"%s\",\"%s\",%d]", i ? "," : "", FIGURES[i].key, FIGURES[i].heading, FIGURES[i].decimals);
    fputs("],\n\"parts\": [", out);
    for (int i = 0; i < count; i++) {
        const Part *part = &scene->parts[parts[i]];
        int first = 0;
        while (scene->parts[parts[first]].shape != part->shape) first++;
        fprintf(out, "%s{\"role\":%d,\"shape\":", i ? "," : "", part->role);
        if (first < i) fprintf(out, "%d", first);
        else write_shape(out, scene->shapes[part->shape]);
        fputc('}', out);
    }
    fputc(']', out);
    return count;
}

static void write_run(FILE *out, const Trial *trial, Contender contender)
{
    const Run *run = trial->runs[contender];
    double figures[FIGURE_COUNT];
    figures_of(trial, run, figures);
    fprintf(out, "\n  {\"collider\": \"%s\", \"outcome\": \"%s\", \"reason\": ", CONTENDER_NAMES[contender],
            OUTCOME_NAMES[run->outcome]);
    write_text(out, run->reason);
    for (int i = 0; i < FIGURE_COUNT; i++) {
        fprintf(out, ", \"%s\": ", FIGURES[i].key);
        print_json_number(out, figures[i]);
    }
    if (contender != ODESAT) return;
    for (int i = 0; i < MAX_COUNTERS && odesat_counter_name(i); i++)
        fprintf(out, "%s\"%s\": %llu", i ? ", " : ", \"counters\": {", odesat_counter_name(i),
                (unsigned long long)run->counters[i]);
    fputc('}', out);
}

void write_trial_json(FILE *out, const Trial *trial, bool for_page)
{
    const Recipe *recipe = &trial->recipe;
    fprintf(out, "{\"scene\": \"%s\", \"summary\": \"%s\", \"bodies\": %d, \"steps\": %d, \"ground\": \"%s\"",
            recipe->name, recipe->summary, recipe->bodies, recipe->steps, ground_name_of(trial));
    int parts = for_page ? write_stage(out, &trial->scene) : 0;
    int written = 0;
    fputs(", \"runs\": [", out);
    for (Contender contender = STOCK_LIBCCD; contender < CONTENDERS; contender++) {
        if (!trial->runs[contender]) continue;
        if (written++) fputc(',', out);
        write_run(out, trial, contender);
        if (for_page) write_series(out, trial->runs[contender]);
        if (for_page) write_film(out, trial->runs[contender], parts);
        fputc('}', out);
    }
    fputs("]}", out);
}

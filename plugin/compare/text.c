/* The report for a terminal. The worst cases are long, so they come early, and the last screen has all the rest. */
#include "../ode/classes.h"
#include "report.h"
#include "wrap.h"

#include <inttypes.h>

/* ---- the worst cases ---- */

static void write_vectors(FILE *out, const char *label, int number, const Vec3 *vectors, size_t count)
{
    fprintf(out, "    %s%d = {", label, number);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s%.17g, %.17g, %.17g", i ? ",  " : "", vectors[i].x, vectors[i].y, vectors[i].z);
    fputs("}\n", out);
}

static void write_answer(FILE *out, Side side, const Answer *answer, bool is_ray)
{
    const Contact *deepest = &answer->contacts[0];
    fprintf(out, "    %-7s", side == SIDE_STOCK ? "stock:" : "odesat:");
    if (answer->count <= 0) fputs(answer->count < 0 ? " failed an assertion" : " no contact", out);
    else
        fprintf(out, " depth %g, normal (%g, %g, %g)", deepest->depth, deepest->normal.x, deepest->normal.y,
                deepest->normal.z);
    if (answer->fault != NO_FAULT) fprintf(out, "; %s", ods_faults[answer->fault].words);
    else if (answer->count > 0 && isfinite(answer->overlap))
        fprintf(out, is_ray ? ", off the surface by %g" : ", parted along it by %g", answer->overlap);
    fputc('\n', out);
}

static void write_geom(FILE *out, int number, const Snapshot *geom)
{
    GeomClass type = class_of(geom->kind);
    bool has_points = geom->kind == SHAPE_CONVEX || geom->kind == SHAPE_BOX;
    if (has_points) write_vectors(out, "points", number, geom->points, geom->point_count);
    if (geom->kind != SHAPE_PLANE) {
        write_vectors(out, "position", number, &geom->pose.position, 1);
        write_vectors(out, "rotation_rows", number, geom->pose.rotation.row, 3);
    }
    if (has_points || is_mesh(geom->kind)) return;
    fprintf(out, "    %s = {", type.name);
    for (int i = 0; i < type.parameter_count; i++) fprintf(out, "%s%.17g", i ? ", " : "", geom->parameters[i]);
    fputs("}\n", out);
}

static void write_case(FILE *out, Difference kind, const Case *found)
{
    fprintf(out, "  worst case of \"%s\" (%s-%s):\n", ods_differences[kind].words, class_of(found->geoms[0].kind).name,
            class_of(found->geoms[1].kind).name);
    for (Side side = SIDE_ODESAT; side < SIDES; side++)
        write_answer(out, side, &found->answers[side], is_ray_case(found));
    if (found->better != NEITHER_SIDE)
        fprintf(out, "    %s's answer is the better one\n", ods_sides[found->better].words);
    for (int i = 0; i < 2; i++) write_geom(out, i + 1, &found->geoms[i]);
    for (int i = 0; i < SIDES && is_mesh(found->geoms[1].kind); i++)
        if (found->answers[i].count > 0)
            write_vectors(out, "contact_of_answer", i + 1, &found->answers[i].contacts[0].position, 1);
}

/* ---- the tables ---- */

static void write_timing(FILE *out, const Report *report, int indent, const char *name, const ProfileRow *row)
{
    fprintf(out, "%*s%-*s %12" PRIu64, indent, "", 32 - indent, name, row->calls);
    if (isnan(row->seconds[SIDE_ODESAT])) fprintf(out, " %12s", "-");
    else fprintf(out, " %12.3f", 1e3 * row->seconds[SIDE_ODESAT]);
    fprintf(out, " %12.3f %15.1f%%\n", 1e3 * row->seconds[SIDE_STOCK],
            percent_of(row->seconds[SIDE_STOCK], report->forecasts[SIDE_STOCK].narrow));
}

static void write_profile(FILE *out, const Report *report)
{
    fprintf(out, "\n%-32s %12s %12s %12s %16s\n", "The narrow phase", "calls", "odesat ms", "stock ms",
            "share of stock's");
    for (int i = 0; i < report->row_count; i++) {
        const ProfileRow *row = &report->rows[i];
        if (i == 0 || row->group != row[-1].group)
            write_timing(out, report, 2, ods_groups[row->group].words, &report->sums[row->group]);
        write_timing(out, report, 4, row->pair, row);
    }
    fprintf(out, "%-45s %12.3f %12.3f\n", "  in all", 1e3 * report->forecasts[SIDE_ODESAT].narrow,
            1e3 * report->forecasts[SIDE_STOCK].narrow);
}

static void write_forecast(FILE *out, const Report *report)
{
    const Forecast *ours = &report->forecasts[SIDE_ODESAT];
    const Forecast *stock = &report->forecasts[SIDE_STOCK];
    fprintf(out, "\n%-45s %12s %12s\n", "The program's processor time", "odesat", "stock");
    fprintf(out, "%-45s %11.1f%% %11.1f%%\n", "  narrow phase", percent_of(ours->narrow, ours->whole),
            percent_of(stock->narrow, stock->whole));
    fprintf(out, "%-45s %11.1f%% %11.1f%%\n", "  solver", percent_of(ours->solver, ours->whole),
            percent_of(stock->solver, stock->whole));
    fprintf(out, "%-45s %12.3f %12.3f\n", "  in all, ms", 1e3 * ours->whole, 1e3 * stock->whole);
    if (ours->solver + stock->solver > 0)
        fprintf(out, "  The solver was timed on %s's contacts, and is taken to follow their number.\n",
                ods_sides[fed_side_of(report)].words);
}

static void write_disagreements(FILE *out, const Report *report)
{
    fprintf(out, "\n%-36s %8s %16s %16s\n", "Disagreements beyond the slack", "calls", "odesat is better",
            "stock is better");
    for (Difference kind = ONLY_ODESAT; kind < DIFFERENCES; kind++) {
        const Disagreement *sum = &report->disagreements[kind];
        fprintf(out, "  %-34s %8" PRIu64 " %16" PRIu64 " %16" PRIu64 "\n", ods_differences[kind].words, sum->count,
                sum->better[SIDE_ODESAT], sum->better[SIDE_STOCK]);
    }
    fprintf(out,
            "  A contact is better if the shapes' own geometry proves it. Not counted: %" PRIu64 " calls that differ\n"
            "  within the slack, about 0.1%% of the smaller radius.\n"
            "  contacts: odesat %" PRIu64 ", stock %" PRIu64 "\n",
            report->within_slack, report->contacts[SIDE_ODESAT], report->contacts[SIDE_STOCK]);
}

static void write_ending(FILE *out, const Report *report)
{
    char words[200] = "";
    describe_ending(report->run.ending, words, sizeof words);
    if (report->run.ending.signal || report->run.ending.exit_status)
        fprintf(out, "\nThe program %s. All its calls until then are counted.\n", words);
}

void ods_write_report_as_text(FILE *out, const Report *report)
{
    uint64_t calls = compared_calls_of(report);
    fprintf(out, "odesat: compared %" PRIu64 " calls", calls);
    if (calls > 0) fprintf(out, "; the program was given %s's contacts", ods_sides[fed_side_of(report)].words);
    fprintf(out, ". %s: see the end for why.\n", term_for(report->decision).words);
    for (Difference kind = ONLY_ODESAT; kind < DIFFERENCES; kind++)
        if (report->disagreements[kind].worst) write_case(out, kind, report->disagreements[kind].worst);
    if (report->row_count > 0) write_profile(out, report);
    if (calls > 0) {
        write_forecast(out, report);
        write_disagreements(out, report);
        write_ending(out, report);
    }
    fputc('\n', out);
    ods_write_wrapped(out, "Verdict.", report->verdict, 2);
}

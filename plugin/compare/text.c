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
    if (answer->count > 0 && isfinite(answer->overlap))
        fprintf(out, is_ray ? ", off the surface by %g" : ", real overlap along it %g", answer->overlap);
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
        write_answer(out, side, &found->answers[side], found->geoms[1].kind == SHAPE_RAY);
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
            report->stock_seconds > 0 ? 100 * row->seconds[SIDE_STOCK] / report->stock_seconds : 0);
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
    fprintf(out, "  in all: %.3f ms with stock, %.3f ms with odesat\n", 1e3 * report->stock_seconds,
            1e3 * report->odesat_seconds);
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
            "  A contact is better if the shapes' own points prove it. Not counted: %" PRIu64 " calls that differ\n"
            "  within the slack, about 0.1%% of the smaller radius.\n"
            "  contacts: odesat %" PRIu64 ", stock %" PRIu64 "\n",
            report->within_slack, report->contacts[SIDE_ODESAT], report->contacts[SIDE_STOCK]);
}

void ods_write_report_as_text(FILE *out, const Report *report)
{
    fprintf(out, "odesat: compared %" PRIu64 " calls; the program was given %s's contacts. %s: see the end for why.\n",
            compared_calls_of(report), report->feeds_stock ? "stock" : "odesat", term_for(report->decision).words);
    for (Difference kind = ONLY_ODESAT; kind < DIFFERENCES; kind++)
        if (report->disagreements[kind].worst) write_case(out, kind, report->disagreements[kind].worst);
    write_profile(out, report);
    if (report->sums[GROUP_SERVED].calls > 0) write_disagreements(out, report);
    if (report->signal)
        fprintf(out, "\nThe program was ended by signal %d (%s). All its calls until then are counted.\n",
                report->signal, strsignal(report->signal));
    fputc('\n', out);
    ods_write_wrapped(out, "Verdict.", report->verdict, 2);
}

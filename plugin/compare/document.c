/* The report as JSON, and as a page that draws that JSON. Its keys are public: docs/comparing.md lists them. */
#include "../ode/classes.h"
#include "json.h"
#include "page.h"
#include "report.h"

#include <inttypes.h>
#include <time.h>

extern const unsigned char ODS_REPORT_MARKUP[], ODS_REPORT_SCRIPT[];

enum { ALL_DIGITS = 17, TIME_DIGITS = 6 };

static void write_number(FILE *out, const char *key, double value, int digits)
{
    fprintf(out, ", \"%s\": ", key);
    ods_write_json_number(out, value, digits);
}

static void write_numbers(FILE *out, const double *values, int count)
{
    fputc('[', out);
    for (int i = 0; i < count; i++) {
        if (i) fputs(", ", out);
        ods_write_json_number(out, values[i], ALL_DIGITS);
    }
    fputc(']', out);
}

static void write_triple(FILE *out, const char *before, Vec3 vector)
{
    fputs(before, out);
    write_numbers(out, (double[]){vector.x, vector.y, vector.z}, 3);
}

static void write_triples(FILE *out, const char *key, const Vec3 *vectors, size_t count)
{
    fprintf(out, ", \"%s\": [", key);
    for (size_t i = 0; i < count; i++) write_triple(out, i ? ", " : "", vectors[i]);
    fputc(']', out);
}

/* ---- a case ---- */

static void write_geom(FILE *out, const Snapshot *geom)
{
    ShapeKind kind = geom->kind;
    fprintf(out, "\n    {\"class\": \"%s\", \"parameters\": ", class_of(kind).name);
    write_numbers(out, geom->parameters, class_of(kind).parameter_count);
    if (kind != SHAPE_PLANE) {
        write_triple(out, ", \"position\": ", geom->pose.position);
        write_triples(out, "rotation_rows", geom->pose.rotation.row, 3);
        write_triples(out, "points", geom->points, geom->point_count);
    }
    fputc('}', out);
}

static void write_answer(FILE *out, Side side, const Answer *answer)
{
    fprintf(out, ",\n   \"%s\": {\"count\": %d", ods_sides[side].key, answer->count);
    write_number(out, "overlap", answer->overlap, ALL_DIGITS);
    fputs(", \"fault\": ", out);
    if (answer->fault == NO_FAULT) fputs("null", out);
    else
        fprintf(out, "{\"kind\": \"%s\", \"description\": \"%s\"}", ods_faults[answer->fault].key,
                ods_faults[answer->fault].words);
    fputs(", \"contacts\": [", out);
    for (int i = 0; i < kept_contacts_of(answer); i++) {
        write_triple(out, i ? ", {\"position\": " : "{\"position\": ", answer->contacts[i].position);
        write_triple(out, ", \"normal\": ", answer->contacts[i].normal);
        write_number(out, "depth", answer->contacts[i].depth, ALL_DIGITS);
        fputc('}', out);
    }
    fputs("]}", out);
}

static void write_case(FILE *out, const Case *found, bool for_page)
{
    fprintf(out, "{\"pair\": \"%s-%s\", \"better\": ", class_of(found->geoms[0].kind).name,
            class_of(found->geoms[1].kind).name);
    if (found->better == NEITHER_SIDE) fputs("null", out);
    else ods_write_json_text(out, ods_sides[found->better].key);
    for (Side side = SIDE_ODESAT; side < SIDES; side++) write_answer(out, side, &found->answers[side]);
    fputs(",\n   \"geoms\": [", out);
    write_geom(out, &found->geoms[0]);
    fputc(',', out);
    write_geom(out, &found->geoms[1]);
    fputs(for_page ? "],\n   \"drawing\": " : "]", out);
    if (for_page) ods_write_drawing(out, found);
    fputc('}', out);
}

/* ---- the whole ---- */

static void write_ending(FILE *out, const Report *report)
{
    fputs(",\n \"command\": [", out);
    for (char *const *word = report->run.command; word && *word; word++) {
        if (word > report->run.command) fputs(", ", out);
        ods_write_json_text(out, *word);
    }
    fputc(']', out);
    write_number(out, "exit_status", report->run.ending.signal ? NAN : (double)report->run.ending.exit_status,
                 ALL_DIGITS);
    write_number(out, "signal", report->run.ending.signal ? (double)report->run.ending.signal : NAN, ALL_DIGITS);
    char words[200] = "";
    describe_ending(report->run.ending, words, sizeof words);
    fputs(", \"ending\": ", out);
    ods_write_json_text(out, words);
    if (report->crashed_in == NEITHER_SIDE) fputs(", \"crash\": null", out);
    else
        fprintf(out, ", \"crash\": {\"collider\": \"%s\", \"pair\": \"%s\"}", ods_sides[report->crashed_in].key,
                report->crashed_on);
}

static void write_profile(FILE *out, const Report *report)
{
    fprintf(out, ",\n \"calls\": %" PRIu64, compared_calls_of(report));
    write_number(out, "stock_ms", 1e3 * report->forecasts[SIDE_STOCK].narrow, TIME_DIGITS);
    write_number(out, "odesat_ms", 1e3 * report->forecasts[SIDE_ODESAT].narrow, TIME_DIGITS);
    write_number(out, "convex_meshes_ms", 1e3 * report->forecasts[SIDE_ODESAT].narrow, TIME_DIGITS);
    write_number(out, "stock_solver_ms", 1e3 * report->forecasts[SIDE_STOCK].solver, TIME_DIGITS);
    write_number(out, "odesat_solver_ms", 1e3 * report->forecasts[SIDE_ODESAT].solver, TIME_DIGITS);
    write_number(out, "stock_program_ms", 1e3 * report->forecasts[SIDE_STOCK].whole, TIME_DIGITS);
    write_number(out, "odesat_program_ms", 1e3 * report->forecasts[SIDE_ODESAT].whole, TIME_DIGITS);
    fputs(",\n \"pairs\": [", out);
    for (int i = 0; i < report->row_count; i++) {
        const ProfileRow *row = &report->rows[i];
        fprintf(out, "%s\n  {\"pair\": \"%s\", \"group\": \"%s\", \"calls\": %" PRIu64, i ? "," : "", row->pair,
                ods_groups[row->group].key, row->calls);
        write_number(out, "stock_ms", 1e3 * row->seconds[SIDE_STOCK], TIME_DIGITS);
        write_number(out, "odesat_ms", 1e3 * row->seconds[SIDE_ODESAT], TIME_DIGITS);
        fputc('}', out);
    }
    fputc(']', out);
}

static void write_disagreements(FILE *out, const Report *report, bool for_page)
{
    fprintf(out,
            ",\n \"odesat_contacts\": %" PRIu64 ", \"stock_contacts\": %" PRIu64 ", \"within_slack\": %" PRIu64
            ",\n \"disagreements\": [",
            report->contacts[SIDE_ODESAT], report->contacts[SIDE_STOCK], report->within_slack);
    for (Difference kind = ONLY_ODESAT; kind < DIFFERENCES; kind++) {
        const Disagreement *sum = &report->disagreements[kind];
        fprintf(out,
                "%s\n  {\"kind\": \"%s\", \"description\": \"%s\", \"calls\": %" PRIu64 ", \"odesat_better\": %" PRIu64
                ", \"stock_better\": %" PRIu64 ", \"worst\": ",
                kind ? "," : "", ods_differences[kind].key, ods_differences[kind].words, sum->count,
                sum->better[SIDE_ODESAT], sum->better[SIDE_STOCK]);
        if (sum->worst) write_case(out, sum->worst, for_page);
        else fputs("null", out);
        fputc('}', out);
    }
    fputc(']', out);
}

static void write_date(FILE *out)
{
    char date[32] = "";
    struct tm local;
    if (localtime_r(&(time_t){time(NULL)}, &local)) strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S%z", &local);
    fprintf(out, ", \"date\": \"%s\"", date);
}

static void write_report(FILE *out, const Report *report, bool for_page)
{
    fprintf(out, "{\"decision\": \"%s\",\n \"verdict\": ", term_for(report->decision).key);
    ods_write_json_text(out, report->verdict);
    fprintf(out, ",\n \"version\": \"" ODESAT_VERSION "\", \"fed_by\": \"%s\", \"convex_meshes\": %s",
            ods_sides[fed_side_of(report)].key, report->uses_convex_meshes ? "true" : "false");
    write_date(out);
    write_ending(out, report);
    write_profile(out, report);
    write_disagreements(out, report, for_page);
    fputs("}\n", out);
}

void ods_write_report_as_json(FILE *out, const Report *report) { write_report(out, report, false); }

void ods_write_report_as_page(FILE *out, const Report *report)
{
    ods_begin_page(out, ODS_REPORT_MARKUP);
    write_report(out, report, true);
    ods_end_page(out, ODS_REPORT_SCRIPT);
}

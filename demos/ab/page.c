/* The page's data: the results, and with each scene its shapes, series and films. The files in web/ draw it. */
#include "compare/page.h"
#include "ab/report.h"
#include "compare/json.h"

extern const unsigned char AB_MARKUP[], AB_SCRIPT[];

/* In thousandths, which is a third of the size of decimals. */
static void write_thousandths(FILE *out, const float *values, int count)
{
    fputc('[', out);
    for (int i = 0; i < count; i++) fprintf(out, i ? ",%.0f" : "%.0f", isfinite(values[i]) ? 1e3 * values[i] : 0);
    fputc(']', out);
}

/* A long run is thinned. A row then has the peaks of the steps from its own to the next row's. */
static void write_series(FILE *out, const Run *run, int stride)
{
    fputs(",\n\"series\": [", out);
    for (int first = 0; first < run->steps; first += stride) {
        fprintf(out, "%s[%d", first ? "," : "", first + 1);
        for (int i = 0; i < SERIES; i++) {
            double peak = NAN;
            for (int step = first; step < first + stride && step < run->steps; step++)
                peak = fmax(peak, run->series[step][i]);
            fputc(',', out);
            ods_write_json_number(out, peak, i == CONTACTS || i == ASLEEP ? 7 : 3);
        }
        fputc(']', out);
    }
    fputc(']', out);
}

static void write_film(FILE *out, const Run *run, int parts)
{
    fputs(",\n\"film\": [", out);
    for (const Frame *frame = run->film; frame < run->film + run->frame_count; frame++) {
        fprintf(out, "%s{\"step\":%d,\"all_contacts\":%d,\"asleep\":%d,\"fallen\":%d,\"sleepers\":\"",
                frame > run->film ? ",\n" : "", frame->step + 1, frame->all_contacts, frame->asleep, frame->fallen);
        for (int i = 0; i < parts; i++) fputc(frame->is_asleep[i] ? '1' : '0', out);
        fputs("\",\"poses\":", out);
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

static void write_model(FILE *out, const Ground *model)
{
    fputs("{\"isConcave\":true,\"points\":[", out);
    for (const Vec3 *p = model->vertices; p < model->vertices + model->vertex_count; p++)
        fprintf(out, "%s[%.3f,%.3f,%.3f]", p > model->vertices ? "," : "", p->x, p->y, p->z);
    fputs("],\"faces\":[", out);
    for (int i = 0; i < model->triangle_count; i++)
        fprintf(out, "%s[%u,%u,%u]", i ? "," : "", model->triangles[i][0], model->triangles[i][1],
                model->triangles[i][2]);
    fputs("]}", out);
}

/* A square of heights that reaches to the scene's extent, in rows along x. */
static void write_relief(FILE *out, const Scene *scene)
{
    enum { HALF = 20 };
    fputs(", \"relief\": [", out);
    for (int row = -HALF; scene->height && row <= HALF; row++) {
        fputs(row > -HALF ? ",[" : "[", out);
        for (int column = -HALF; column <= HALF; column++)
            fprintf(out, column < HALF ? "%.2f," : "%.2f]",
                    scene->height(scene, scene->extent * column / HALF, scene->extent * row / HALF));
    }
    fputc(']', out);
}

/* A shape is written with the first part that has it. */
static void write_parts(FILE *out, const Scene *scene, const int *parts, int count)
{
    fputs(",\n\"parts\": [", out);
    for (int i = 0; i < count; i++) {
        const Part *part = &scene->parts[parts[i]];
        int first = 0;
        while (scene->parts[parts[first]].shape != part->shape) first++;
        fprintf(out, "%s{\"role\":%d,\"shape\":", i ? "," : "", part->role);
        if (first < i) {
            fprintf(out, "%d", first);
        } else if (part->model) {
            write_model(out, part->model);
        } else if (dGeomGetClass(part->geom) == dCylinderClass) {
            dReal radius;
            dReal width;
            dGeomCylinderGetParams(part->geom, &radius, &width);
            fprintf(out, "{\"radius\":%g,\"width\":%g}", radius, width);
        } else {
            write_shape(out, scene->shapes[part->shape]);
        }
        fputc('}', out);
    }
    fputc(']', out);
}

static void write_recordings(FILE *out, const Trial *trial)
{
    enum { MAX_ROWS = 2000 };
    const Scene *scene = &trial->scene;
    int stride = (trial->recipe.steps + MAX_ROWS - 1) / MAX_ROWS;
    int parts[FILM_PARTS];
    int count = filmed_parts(scene, parts);
    fprintf(out, ", \"focus\": %g, \"extent\": %g, \"free_bodies\": %d, \"stride\": %d", scene->focus.z, scene->extent,
            scene->bodies, stride);
    write_relief(out, scene);
    write_parts(out, scene, parts, count);
    int written = 0;
    for (Contender contender = STOCK_LIBCCD; contender < CONTENDERS; contender++) {
        const Run *run = trial->runs[contender];
        if (!run) continue;
        char outcome[OUTCOME_BYTES];
        describe_outcome(trial, contender, outcome);
        fprintf(out, "%s{\"sound_steps\": %d, \"fault\": ", written++ ? ",\n" : ",\n\"recordings\": [",
                run->fallen ? run->first_fall : run->steps);
        ods_write_json_text(out, outcome);
        write_series(out, run, stride);
        write_film(out, run, count);
        fputc('}', out);
    }
    fputc(']', out);
}

/* The words that the terminal uses too. */
static void write_legends(FILE *out)
{
    for (int i = 0; i < CONTENDERS; i++)
        fprintf(out, "%s\"%s\": \"%s\"", i ? ", " : "\"colliders\": {", CONTENDER_NAMES[i], CONTENDER_DESCRIPTIONS[i]);
    for (int i = 0; i < RATIOS; i++)
        fprintf(out, "%s[\"%s\", \"%s\", \"%s\"]", i ? ", " : "},\n\"ratios\": [", RATIO_KINDS[i].key,
                RATIO_KINDS[i].heading, RATIO_KINDS[i].meaning);
    for (int i = 0; i < FIGURES; i++)
        fprintf(out, "%s[\"%s\", \"%s\", %d, %s]", i ? ", " : "],\n\"figures\": [", FIGURE_KINDS[i].key,
                FIGURE_KINDS[i].heading, FIGURE_KINDS[i].decimals, FIGURE_KINDS[i].needs_whole_run ? "true" : "false");
    fputc(']', out);
}

void write_page(FILE *out, const Trial *trials, const Summary *summary)
{
    ods_begin_page(out, AB_MARKUP);
    fputc('{', out);
    write_legends(out);
    fputs(",\n\"results\": ", out);
    write_results(out, trials, summary, write_recordings);
    fputs(", \"culling\": ", out);
    write_culling(out);
    fputc('}', out);
    ods_end_page(out, AB_SCRIPT);
}

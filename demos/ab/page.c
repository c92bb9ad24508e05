/* The self-contained page: page.html, the results, one pair of hulls with what the search culls, and page.js. */
#include "ab/report.h"
#include "instrumented/instrumented.h"

#include <stdlib.h>

/* The build turns the two files into these. */
extern const unsigned char PAGE_HTML[], PAGE_JS[];

static void write_vector(FILE *out, const char *before, Vec3 v)
{
    fprintf(out, "%s[%.4f,%.4f,%.4f]", before, v.x, v.y, v.z);
}

static void write_hull(FILE *out, const Hull *hull, const Mat3 *rotation)
{
    fputs("{\"faces\":[", out);
    for (int i = 0; i < hull->face_count; i++) {
        Polygon ring = polygon_of(hull, i);
        const float *x = polygon_row(ring, POLYGON_CORNER);
        const float *y = polygon_row(ring, POLYGON_CORNER + 1);
        const float *z = polygon_row(ring, POLYGON_CORNER + 2);
        for (int k = 0; k < ring.count; k++)
            write_vector(out, k ? "," : i ? ",[" : "[", rotate(rotation, (Vec3){x[k], y[k], z[k]}));
        fputc(']', out);
    }
    fputs("],\"edges\":[", out);
    for (int i = 0; i < hull->edge_count; i++) {
        for (int k = 0; k < 2; k++)
            write_vector(out,
                         k   ? ","
                         : i ? ",["
                             : "[",
                         rotate(rotation, hull->vertices[hull->edges[i].half[k].vertex]));
        fputc(']', out);
    }
    fputs("]}", out);
}

static void write_list(FILE *out, const char *before, const int32_t *list, int count)
{
    fprintf(out, "%s[", before);
    for (int i = 0; i < count; i++) fprintf(out, i ? ",%d" : "%d", list[i]);
    fputc(']', out);
}

/* Two copies of one hull close in along x, from first contact until their centres meet. */
static void write_culling(FILE *out)
{
    enum { POINTS = 32, STOPS = 40 };
    Random random = {3};
    Cloud cloud = cloud_ball(&random, POINTS, (Vec3){1, 1, 1});
    Prepared prepared = prepared_of(cloud);
    const Hull *hull = prepared.hull;
    char *scratch = must_allocate(2, scratch_bytes_for(hull));
    Pose still = pose_at((Vec3){0, 0, 0});
    Pose moving = random_pose(&random, 0);
    for (int side = 0; side < 2; side++) {
        fputs(side ? "," : "{\"hulls\":[", out);
        write_hull(out, hull, side ? &moving.rotation : &still.rotation);
    }
    fputs("],\"stops\":[", out);
    for (int stop = STOPS, written = 0; stop >= 0; stop--) {
        int32_t lists[2][2][7 * POINTS];
        Survivors survivors[2] = {{lists[0][0], lists[0][1], 0, 0}, {lists[1][0], lists[1][1], 0, 0}};
        Counters counters = {0};
        moving.position.x = 2.0 * stop / STOPS;
        double depth = instrumented_baseline.search(hull, hull, &moving, &counters, scratch, survivors);
        if (depth < 0) continue;
        fprintf(out, "%s{\"x\":%g,\"depth\":%.3f,\"proven\":%d", written++ ? "," : "", moving.position.x, depth,
                counter_value(&counters, COUNT_SEARCHES) == 0);
        for (int side = 0; side < 2; side++)
            write_list(out, side ? "," : ",\"faces\":[", survivors[side].faces, survivors[side].face_count);
        for (int side = 0; side < 2; side++)
            write_list(out, side ? "," : "],\"edges\":[", survivors[side].edges, survivors[side].edge_count);
        fputs("]}", out);
    }
    fputs("]}", out);
    free(scratch);
    prepared_free(&prepared);
    cloud_free(&cloud);
}

void write_page(FILE *out, const Trial *trials, int count)
{
    fprintf(out, "%s<script>\nconst results = {\"version\": \"%s\", \"simd\": \"%s\", \"scenes\": [", PAGE_HTML,
            odesat_version(), odesat_get_option("simd"));
    for (int i = 0; i < count; i++) {
        fputs(i ? ",\n" : "\n", out);
        write_trial_json(out, &trials[i], true);
    }
    fputs("],\n\"culling\": ", out);
    write_culling(out);
    fprintf(out, "};\n%s</script>\n", PAGE_JS);
}

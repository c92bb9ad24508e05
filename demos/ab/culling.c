/* For the page: which faces and edges survive the search's culling, as two hulls close in. */
#include "ab/report.h"
#include "instrumented/instrumented.h"

#include <stdlib.h>

enum { POINTS = 32, STOPS = 40 };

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

/* Returns the depth, which is negative if they are apart. Writes nothing then, or if there is nowhere to. */
static double write_stop(FILE *out, const Hull *hull, const Pose *moving, char *scratch)
{
    int32_t lists[2][2][7 * POINTS];
    Survivors survivors[2] = {{lists[0][0], lists[0][1], 0, 0}, {lists[1][0], lists[1][1], 0, 0}};
    Counters counters = {0};
    double depth = instrumented_baseline.search(hull, hull, moving, &counters, scratch, survivors);
    if (!out || depth < 0) return depth;
    fprintf(out, "{\"x\":%g,\"depth\":%.3f,\"proven\":%d", moving->position.x, depth / hull->bounds.size,
            counter_value(&counters, COUNT_SEARCHES) == 0);
    for (int side = 0; side < 2; side++)
        write_list(out, side ? "," : ",\"faces\":[", survivors[side].faces, survivors[side].face_count);
    for (int side = 0; side < 2; side++)
        write_list(out, side ? "," : "],\"edges\":[", survivors[side].edges, survivors[side].edge_count);
    fputs("]}", out);
    return depth;
}

/* Two copies of one hull close in along x, from first contact until their centres meet. */
static void write_pair(FILE *out, const char *name, Cloud cloud, Pose moving)
{
    Prepared prepared = prepared_of(cloud);
    const Hull *hull = prepared.hull;
    char *scratch = must_allocate(2, scratch_bytes_for(hull));
    Pose still = pose_at((Vec3){0, 0, 0});
    fprintf(out, "{\"name\":\"%s\",\"hulls\":[", name);
    write_hull(out, hull, &still.rotation);
    fputc(',', out);
    write_hull(out, hull, &moving.rotation);

    moving.position = (Vec3){2 * hull->bounds.radius, 0, 0};
    while (write_stop(NULL, hull, &moving, scratch) < 0) moving.position.x *= 0.99;
    double first_contact = moving.position.x;
    for (int stop = STOPS; stop >= 0; stop--) {
        moving.position.x = first_contact * stop / STOPS;
        fputs(stop < STOPS ? "," : "],\"stops\":[", out);
        write_stop(out, hull, &moving, scratch);
    }
    fputs("]}", out);
    free(scratch);
    prepared_free(&prepared);
    cloud_free(&cloud);
}

void write_culling(FILE *out)
{
    Random random = {3};
    Cloud round = cloud_ball(&random, POINTS, (Vec3){1, 1, 1});
    fputc('[', out);
    write_pair(out, "round", round, random_pose(&random, 0));
    fputs(",\n", out);
    write_pair(out, "skinny", cloud_ball(&random, POINTS, (Vec3){0.2, 0.2, 1}),
               pose_turned((Vec3){0, 0, 0}, unit((Vec3){1, 0.3, 0.2}), 1));
    fputc(']', out);
}

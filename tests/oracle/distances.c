#include "oracle/distances.h"

typedef struct {
    const Solid *a, *b;
    const Pose *b_in_a;
    double least;
    Vec3 direction;
} Search;

/* The line runs between a point of A and one of B, so their own gap is a bound that spares most measurements. */
static void propose(Search *search, Vec3 line)
{
    if (length(line) <= -search->least || length(line) == 0) return;
    double overlap = overlap_along(search->a, search->b, search->b_in_a, unit(line));
    if (overlap >= search->least) return;
    search->least = overlap;
    search->direction = unit(line);
}

static Vec3 square_to(Vec3 offset, Vec3 way) { return add_scaled(offset, way, -dot(offset, way)); }

double signed_depth(const Solid *a, const Solid *b, const Pose *b_in_a, Vec3 *direction)
{
    Search search = {a, b, b_in_a, INFINITY, {0, 0, 1}};
    Axes axes = axes_of(a, b, &b_in_a->rotation);
    for (int i = 0; i < axes.count; i++) {
        double overlap = axes.overlaps[i] - dot(axes.normals[i], b_in_a->position);
        if (overlap < search.least) search.least = overlap, search.direction = axes.normals[i];
    }
    axes_free(&axes);

    for (int j = 0; j < b->cloud.count; j++) {
        Vec3 point = transform(b_in_a, b->cloud.points[j]);
        for (int i = 0; i < a->cloud.count; i++) propose(&search, sub(point, a->cloud.points[i]));
        for (int i = 0; i < a->edge_count; i++)
            propose(&search, square_to(sub(point, a->edges[i].start), a->edges[i].way));
    }
    for (int j = 0; j < b->edge_count; j++) {
        Vec3 start = transform(b_in_a, b->edges[j].start);
        Vec3 way = rotate(&b_in_a->rotation, b->edges[j].way);
        for (int i = 0; i < a->cloud.count; i++) propose(&search, square_to(sub(start, a->cloud.points[i]), way));
    }
    *direction = search.direction;
    return search.least;
}

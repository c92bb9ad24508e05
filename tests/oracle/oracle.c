#include "oracle/oracle.h"

#include <libqhull_r/qhull_ra.h>
#include <stdlib.h>

static double reach(const Solid *solid, Vec3 direction)
{
    double most = -INFINITY;
    for (int i = 0; i < solid->cloud.count; i++) most = max(most, dot(direction, solid->cloud.points[i]));
    return most;
}

static void read_triangles(qhT *qh, Solid *solid)
{
    solid->normals = must_allocate((size_t)qh->num_facets, sizeof *solid->normals);
    solid->edges = must_allocate(2 * (size_t)qh->num_facets, sizeof *solid->edges);
    for (facetT *facet = qh->facet_list; facet && facet->next; facet = facet->next) {
        solid->normals[solid->normal_count++] = vec_of(facet->normal);
        for (int i = 0; i < 3; i++) { /* neighbour i lies opposite vertex i */
            const facetT *neighbour = facet->neighbors->e[i].p;
            const vertexT *from = facet->vertices->e[(i + 1) % 3].p;
            const vertexT *to = facet->vertices->e[(i + 2) % 3].p;
            if (facet->id < neighbour->id)
                solid->edges[solid->edge_count++] =
                    (SolidEdge){unit(sub(vec_of(to->point), vec_of(from->point))),
                                {vec_of(facet->normal), vec_of(neighbour->normal)},
                                add_scaled(solid->mean, vec_of(from->point), solid->radius)};
        }
    }
}

/* Qhull shakes the points by about 1e-11, which makes triangles of anything, even of one point repeated.
 * The triangles only propose axes; the real points measure them. */
Solid solid_of(Cloud cloud)
{
    Solid solid = {.cloud = cloud};
    for (int i = 0; i < cloud.count; i++) solid.mean = add_scaled(solid.mean, cloud.points[i], 1.0 / cloud.count);
    for (int i = 0; i < cloud.count; i++) solid.radius = fmax(solid.radius, length(sub(cloud.points[i], solid.mean)));

    int count = cloud.count + 4;
    int pieces;
    int bytes;
    Vec3 *points = must_allocate((size_t)count, sizeof *points);
    Random random = {1};
    for (int i = 0; i < count; i++) {
        Vec3 offset = sub(cloud.points[i % cloud.count], solid.mean);
        points[i] = i < cloud.count ? scaled(offset, solid.radius > 0 ? 1 / solid.radius : 0)
                                    : scaled(random_direction(&random), 1e-9);
    }
    qhT *qh = must_allocate(1, sizeof *qh);
    char command[] = "qhull QJ Pp";
    qh_zero(qh, stderr);
    if (qh_new_qhull(qh, 3, count, &points->x, False, command, NULL, stderr) != 0) abort();
    read_triangles(qh, &solid);
    solid.offsets = must_allocate((size_t)solid.normal_count, sizeof *solid.offsets);
    for (int i = 0; i < solid.normal_count; i++) solid.offsets[i] = reach(&solid, solid.normals[i]);
    qh_freeqhull(qh, !qh_ALL);
    qh_memfreeshort(qh, &pieces, &bytes);
    free(qh);
    free(points);
    return solid;
}

void solid_free(Solid *solid)
{
    cloud_free(&solid->cloud);
    free(solid->normals);
    free(solid->offsets);
    free(solid->edges);
}

double overlap_along(const Solid *a, const Solid *b, const Pose *b_in_a, Vec3 direction)
{
    return reach(a, direction) + reach(b, neg(unrotate(&b_in_a->rotation, direction))) -
           dot(direction, b_in_a->position);
}

double distance_outside(const Solid *solid, Vec3 point)
{
    double most = length(sub(point, solid->mean)) - solid->radius;
    for (int i = 0; i < solid->normal_count; i++) most = max(most, dot(solid->normals[i], point) - solid->offsets[i]);
    return most;
}

static void add_axis(Axes *axes, const Solid *a, const Solid *b, const Mat3 *rotation, Vec3 normal)
{
    if (axes->count == axes->room) {
        axes->room = 2 * axes->room + 64;
        axes->normals = realloc(axes->normals, (size_t)axes->room * sizeof *axes->normals);
        axes->overlaps = realloc(axes->overlaps, (size_t)axes->room * sizeof *axes->overlaps);
        if (!axes->normals || !axes->overlaps) abort();
    }
    axes->normals[axes->count] = normal;
    axes->overlaps[axes->count++] = overlap_along(a, b, &(Pose){*rotation, {0, 0, 0}}, normal);
}

/* An axis square to both edges matters only if it lies between the two faces of each. */
static bool lies_between_faces(const SolidEdge *edge, Vec3 other_way)
{
    return dot(edge->normal[0], other_way) * dot(edge->normal[1], other_way) <= 0;
}

/* Of such an axis and its opposite, only one leads out of the solid. At an edge as sharp as a blade, both are kept. */
static bool may_lead_out(const SolidEdge *edge, Vec3 axis)
{
    return dot(add(edge->normal[0], edge->normal[1]), axis) > -0.01;
}

Axes axes_of(const Solid *a, const Solid *b, const Mat3 *rotation)
{
    Axes axes = {.concentric = sub(a->mean, rotate(rotation, b->mean))};
    for (int i = 0; i < a->normal_count; i++) add_axis(&axes, a, b, rotation, a->normals[i]);
    for (int j = 0; j < b->normal_count; j++) add_axis(&axes, a, b, rotation, neg(rotate(rotation, b->normals[j])));
    for (int j = 0; j < b->edge_count; j++) {
        const SolidEdge *edge = &b->edges[j];
        SolidEdge rotated = {rotate(rotation, edge->way),
                             {rotate(rotation, edge->normal[0]), rotate(rotation, edge->normal[1])},
                             rotate(rotation, edge->start)};
        for (int i = 0; i < a->edge_count; i++) {
            if (!lies_between_faces(&a->edges[i], rotated.way) || !lies_between_faces(&rotated, a->edges[i].way))
                continue;
            Vec3 normal = unit(cross(a->edges[i].way, rotated.way));
            if (dot(normal, normal) == 0) continue;
            for (int sign = 0; sign < 2; sign++, normal = neg(normal))
                if (may_lead_out(&a->edges[i], normal) && may_lead_out(&rotated, neg(normal)))
                    add_axis(&axes, a, b, rotation, normal);
        }
    }
    return axes;
}

void axes_free(Axes *axes)
{
    free(axes->normals);
    free(axes->overlaps);
}

double depth_at(const Axes *axes, Vec3 position)
{
    double least = INFINITY;
    for (int i = 0; i < axes->count; i++) least = min(least, axes->overlaps[i] - dot(axes->normals[i], position));
    return least;
}

double true_depth(const Solid *a, const Solid *b, const Pose *b_in_a)
{
    Axes axes = axes_of(a, b, &b_in_a->rotation);
    double depth = depth_at(&axes, b_in_a->position);
    axes_free(&axes);
    return depth;
}

Vec3 position_for_depth(const Axes *axes, Vec3 direction, double depth)
{
    double way = INFINITY;
    for (int i = 0; i < axes->count; i++) {
        double speed = dot(axes->normals[i], direction);
        if (speed > 1e-9) way = min(way, (axes->overlaps[i] - dot(axes->normals[i], axes->concentric) - depth) / speed);
    }
    return add_scaled(axes->concentric, direction, max(way, 0));
}

double band_of(const Solid *a, const Solid *b)
{
    return 1e-4 * min(a->radius, b->radius) + 1e-5 * max(a->radius, b->radius);
}

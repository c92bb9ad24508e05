/* Points to faces, with Qhull.
 *
 * Qhull sees the points stretched to fill a cube. A sliver is then as easy as a die, and a merging
 * tolerance is relative to the thickness in each direction, so it cannot blunt a sharp edge. */
#include "shape/hull.h"
#include "shape/polyhedron.h"

#include <libqhull_r/qhull_ra.h>
#include <stdio.h>
#include <stdlib.h>

/* The half thickness, in radii, that a flat or collinear set is given. */
#define THINNEST 5e-7
/* Above the rounding of single-precision input, and far enough below HULL_FUZZ for merges to add up. */
#define MERGE_OPTION "C-5e-7"
/* How far a face's own normal may be from Qhull's, and still be the same but for rounding. */
#define SAME_NORMAL 1e-9

/* Merging takes quadratic time on faces with thousands of corners; joggling does not. */
enum { MAX_POINTS_TO_MERGE = 2048 };

/* A box around the points, turned to fit them closely. */
typedef struct {
    Mat3 axes;
    Vec3 middle; /* along the axes */
    Vec3 half;
} Bounds;

static const Mat3 IDENTITY = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static bool in_range(Vec3 v, double limit)
{
    return islessequal(fabs(v.x), limit) && islessequal(fabs(v.y), limit) && islessequal(fabs(v.z), limit);
}

static Vec3 times(Vec3 a, Vec3 b) { return (Vec3){a.x * b.x, a.y * b.y, a.z * b.z}; }
static Vec3 over(Vec3 a, Vec3 b) { return (Vec3){a.x / b.x, a.y / b.y, a.z / b.z}; }

static Status measure(const Vec3 *points, int count, Polyhedron *shape)
{
    Vec3 sum = {0, 0, 0};
    for (int i = 0; i < count; i++) {
        if (!in_range(points[i], HULL_LARGEST)) return STATUS_BAD_POINTS;
        sum = add(sum, sub(points[i], points[0]));
    }
    shape->origin = add_scaled(points[0], sum, 1.0 / count);
    for (int i = 0; i < count; i++) shape->size = max(shape->size, length(sub(points[i], shape->origin)));
    return STATUS_OK;
}

/* The point that is farthest from `from`, leaving out the way along a unit or zero vector. */
static int farthest(const Vec3 *points, int count, Vec3 from, Vec3 ignored)
{
    int best = 0;
    double most = 0;
    for (int i = 0; i < count; i++) {
        Vec3 offset = sub(points[i], from);
        offset = add_scaled(offset, ignored, -dot(offset, ignored));
        if (dot(offset, offset) > most) most = dot(offset, offset), best = i;
    }
    return best;
}

static Mat3 fitted_axes(const Vec3 *points, int count, const Polyhedron *shape)
{
    const Vec3 none = {0, 0, 0};
    Vec3 tip = points[farthest(points, count, shape->origin, none)];
    Vec3 along = unit(sub(points[farthest(points, count, tip, none)], tip));
    if (dot(along, along) < 0.5) return IDENTITY;
    Vec3 thin = cross(along, sub(points[farthest(points, count, tip, along)], tip));
    thin = length(thin) > 0.01 * THINNEST * shape->size ? unit(thin) : frame_around(along).row[0];
    return (Mat3){{along, cross(thin, along), thin}};
}

static Bounds fitted_bounds(const Vec3 *points, int count, const Polyhedron *shape)
{
    Mat3 axes = fitted_axes(points, count, shape);
    /* Not from the mean, which rounding can put outside a tiny set that is far from the origin. */
    Vec3 low = rotate(&axes, sub(points[0], shape->origin)), high = low;
    for (int i = 0; i < count; i++) {
        Vec3 p = rotate(&axes, sub(points[i], shape->origin));
        low = (Vec3){min(low.x, p.x), min(low.y, p.y), min(low.z, p.z)};
        high = (Vec3){max(high.x, p.x), max(high.y, p.y), max(high.z, p.z)};
    }
    return (Bounds){axes, scaled(add(low, high), 0.5), scaled(sub(high, low), 0.5)};
}

/* Returns how many of the box's three directions were too thin. */
static int thicken(Bounds *bounds, double size)
{
    double least = max(THINNEST * size, HULL_SMALLEST);
    Vec3 half = bounds->half;
    bounds->half = (Vec3){max(half.x, least), max(half.y, least), max(half.z, least)};
    return half.y < least || half.x < least ? 2 : half.z < least;
}

static Vec3 shrunk(const Bounds *bounds, Vec3 stretched)
{
    return unrotate(&bounds->axes, add(bounds->middle, times(stretched, bounds->half)));
}

/* A normal from the face's own corners is exact for an upright face, and its bits do not depend on how Qhull
 * was compiled. But where faces were merged, only Qhull's is sure to keep the hull convex. */
static Vec3 face_normal(const Bounds *bounds, const Polyhedron *shape, int face, Vec3 stretched)
{
    Vec3 qhulls = unit(unrotate(&bounds->axes, over(stretched, bounds->half))), area = ods_polyhedron_area(shape, face);
    double size = length(area);
    if (size == 0) return qhulls;
    Vec3 own = over(area, (Vec3){size, size, size});
    return length(sub(own, qhulls)) < SAME_NORMAL ? own : qhulls;
}

static Status box_faces(const Bounds *bounds, Polyhedron *shape)
{
    static const int32_t corners[24] = {1, 3, 7, 5, 0, 4, 6, 2, 2, 6, 7, 3, 0, 1, 5, 4, 4, 5, 7, 6, 0, 2, 3, 1};
    if (!ods_polyhedron_allocate(shape, 8, 6, 24)) return STATUS_NO_MEMORY;
    shape->vertex_count = 8;
    shape->face_count = 6;
    for (int i = 0; i < 8; i++)
        shape->vertices[i] = shrunk(bounds, (Vec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1});
    for (int i = 0; i < 6; i++) {
        shape->normals[i] = scaled(bounds->axes.row[i / 2], i % 2 ? -1 : 1);
        shape->first_corner[i + 1] = 4 * (i + 1);
    }
    for (int i = 0; i < 24; i++) shape->corners[i] = corners[i];
    return STATUS_OK;
}

/* ---- Qhull ---- */

typedef struct {
    qhT qh;
    Bounds bounds;
    FaceStyle style;
    int count;
    Vec3 *stretched;
    Vec3 *exact;              /* the same points before stretching */
    int32_t *vertex_of_point; /* or -1 */
} Run;

/* Numbers the vertices in the order of the input. */
static Status copy_vertices(Run *run, Polyhedron *shape)
{
    qhT *qh = &run->qh;
    for (int i = 0; i < run->count; i++) run->vertex_of_point[i] = -1;
    for (vertexT *vertex = qh->vertex_list; vertex && vertex->next; vertex = vertex->next) {
        int point = qh_pointid(qh, vertex->point);
        if (point < 0 || point >= run->count) return STATUS_NO_HULL;
        run->vertex_of_point[point] = 0;
    }
    for (int i = 0; i < run->count; i++) {
        if (run->vertex_of_point[i] < 0) continue;
        const double *joggled = qh_point(qh, i);
        run->vertex_of_point[i] = shape->vertex_count;
        shape->vertices[shape->vertex_count++] = run->style == FACES_MERGED
                                                     ? run->exact[i]
                                                     : shrunk(&run->bounds, (Vec3){joggled[0], joggled[1], joggled[2]});
    }
    return STATUS_OK;
}

static int vertex_number(Run *run, setT *ring, int index)
{
    const vertexT *vertex = SETaddr_(ring, vertexT)[index];
    return run->vertex_of_point[qh_pointid(&run->qh, vertex->point)];
}

/* Starts at the lowest vertex, and goes the other way from Qhull, which goes clockwise. */
static void copy_face(Run *run, facetT *facet, Polyhedron *shape)
{
    setT *ring = qh_facet3vertex(&run->qh, facet);
    int face = shape->face_count++, count = qh_setsize(&run->qh, ring), lowest = 0;
    for (int i = 1; i < count; i++)
        if (vertex_number(run, ring, i) < vertex_number(run, ring, lowest)) lowest = i;
    for (int i = 0; i < count; i++)
        shape->corners[shape->first_corner[face] + i] = vertex_number(run, ring, (lowest + count - i) % count);
    qh_settempfree(&run->qh, &ring);
    shape->first_corner[face + 1] = shape->first_corner[face] + count;
    shape->normals[face] =
        face_normal(&run->bounds, shape, face, (Vec3){facet->normal[0], facet->normal[1], facet->normal[2]});
}

static Status copy_faces(Run *run, Polyhedron *shape)
{
    qhT *qh = &run->qh;
    int corner_count = 0;
    for (facetT *facet = qh->facet_list; facet && facet->next; facet = facet->next)
        corner_count += qh_setsize(qh, facet->vertices);
    if (!ods_polyhedron_allocate(shape, qh->num_vertices, qh->num_facets, corner_count)) return STATUS_NO_MEMORY;
    Status status = copy_vertices(run, shape);
    for (facetT *facet = qh->facet_list; status == STATUS_OK && facet && facet->next; facet = facet->next)
        copy_face(run, facet, shape);
    return status;
}

static Status status_of(int qhull_error) { return qhull_error == qh_ERRmem ? STATUS_NO_MEMORY : STATUS_NO_HULL; }

/* Outside its own calls, Qhull ends the process on an error unless it has somewhere to jump to. */
static Status copy_faces_guarded(Run *run, Polyhedron *shape)
{
    if (setjmp(run->qh.errexit)) return STATUS_NO_MEMORY;
    run->qh.NOerrexit = False;
    return copy_faces(run, shape);
}

static Status run_qhull(Run *run, FaceStyle style, int max_vertices, Polyhedron *shape)
{
    char command[64], discarded[64];
    const char *faces = style == FACES_MERGED ? MERGE_OPTION : "QJ";
    if (max_vertices > 0) (void)snprintf(command, sizeof command, "qhull Pp %s Q9 TA%d", faces, max_vertices - 4);
    else (void)snprintf(command, sizeof command, "qhull Pp %s", faces);
    FILE *silent = fmemopen(discarded, sizeof discarded, "w");
    if (!silent) return STATUS_NO_MEMORY;

    qhT *qh = &run->qh;
    run->style = style;
    qh_zero(qh, silent);
    int error = qh_new_qhull(qh, 3, run->count, &run->stretched->x, False, command, NULL, silent);
    double moved = style == FACES_MERGED ? qh->max_outside - qh->min_vertex : qh->JOGGLEmax;
    Status status = error                     ? status_of(error)
                    : moved > 0.8 * HULL_FUZZ ? STATUS_NO_HULL
                                              : copy_faces_guarded(run, shape);

    int pieces, bytes;
    qh->NOerrexit = True;
    qh_freeqhull(qh, !qh_ALL);
    qh_memfreeshort(qh, &pieces, &bytes);
    (void)fclose(silent);
    return status;
}

/* A flat set becomes a thin prism: each point stands once on either side. */
static void stretch(Run *run, const Vec3 *points, int count, const Polyhedron *shape)
{
    for (int i = 0; i < run->count; i++) {
        run->exact[i] = sub(points[i % count], shape->origin);
        Vec3 p = over(sub(rotate(&run->bounds.axes, run->exact[i]), run->bounds.middle), run->bounds.half);
        if (shape->thickened) {
            p.z = i < count ? -1 : 1;
            run->exact[i] = shrunk(&run->bounds, p);
        }
        run->stretched[i] = p;
    }
}

static void keep_only_vertices(Run *run)
{
    int kept = 0;
    for (int i = 0; i < run->count; i++) {
        if (run->vertex_of_point[i] < 0) continue;
        run->stretched[kept] = run->stretched[i];
        run->exact[kept++] = run->exact[i];
    }
    run->count = kept;
}

/* A joggled hull first sifts a set that is too large to merge, or that is to be cut down. */
static Status find_faces(Run *run, FaceStyle style, int max_vertices, Polyhedron *shape)
{
    if (style == FACES_JOGGLED || max_vertices > 0 || run->count > MAX_POINTS_TO_MERGE) {
        Status status = run_qhull(run, FACES_JOGGLED, max_vertices, shape);
        if (status != STATUS_OK || style == FACES_JOGGLED || shape->vertex_count > MAX_POINTS_TO_MERGE) return status;
        keep_only_vertices(run);
        ods_polyhedron_free(shape);
    }
    return run_qhull(run, FACES_MERGED, 0, shape);
}

Status ods_polyhedron_from_points(const Vec3 *points, int count, FaceStyle style, int max_vertices, Polyhedron *shape)
{
    *shape = (Polyhedron){0};
    Status status = measure(points, count, shape);
    if (status != STATUS_OK) return status;
    Bounds bounds = fitted_bounds(points, count, shape);
    int thin_directions = thicken(&bounds, shape->size);
    shape->thickened = thin_directions > 0;
    if (thin_directions > 1) return box_faces(&bounds, shape);

    Run *run = calloc(1, sizeof *run);
    if (!run) return STATUS_NO_MEMORY;
    run->bounds = bounds;
    run->count = shape->thickened ? 2 * count : count;
    run->stretched = calloc(2 * (size_t)run->count, sizeof *run->stretched);
    run->vertex_of_point = calloc((size_t)run->count, sizeof *run->vertex_of_point);
    status = STATUS_NO_MEMORY;
    if (run->stretched && run->vertex_of_point) {
        run->exact = run->stretched + run->count;
        stretch(run, points, count, shape);
        status = find_faces(run, style, max_vertices, shape);
    }
    free(run->stretched);
    free(run->vertex_of_point);
    free(run);
    return status;
}

Status ods_polyhedron_from_box(Vec3 half_lengths, Polyhedron *shape)
{
    *shape = (Polyhedron){0};
    if (!in_range(half_lengths, HULL_LARGEST)) return STATUS_BAD_POINTS;
    Bounds bounds = {IDENTITY, {0, 0, 0}, {fabs(half_lengths.x), fabs(half_lengths.y), fabs(half_lengths.z)}};
    shape->size = length(half_lengths);
    shape->thickened = thicken(&bounds, shape->size) > 0;
    return box_faces(&bounds, shape);
}

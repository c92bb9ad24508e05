/* A point cloud to the arrays and the mass that ODE wants. */
#include "../include/odesat.h"
#include "abi.h"
#include "linked.h"
#include "messages.h"
#include "threads.h"
#include <stdlib.h>
#include <string.h>

enum { KNOWN_FLAGS = ODESAT_HULL_CENTERED | ODESAT_HULL_FLOATS | ODESAT_HULL_DOUBLES, MAX_INPUT_POINTS = 1 << 28 };

struct odesat_hull {
    unsigned point_count, plane_count;
    dReal *points, *planes;
    unsigned *polygons;
    StoredHull *prepared; /* what the collider would build from the arrays */
    double volume;
    Vec3 center;       /* of mass, in the input's coordinates */
    Vec3 local_center; /* the same, in the arrays' */
    Mat3 moments;      /* the integral of p p^T over the volume, about the centre */
};

static void add_outer_product(Mat3 *sum, Vec3 v, double weight)
{
    sum->row[0] = add_scaled(sum->row[0], v, weight * v.x);
    sum->row[1] = add_scaled(sum->row[1], v, weight * v.y);
    sum->row[2] = add_scaled(sum->row[2], v, weight * v.z);
}

/* Over a tetrahedron with one corner at the centre, the integral of p p^T is its volume / 20 times the sum of v v^T
 * over the other three corners and their sum. */
static void integrate(odesat_hull *hull, const Polyhedron *shape, Vec3 centroid)
{
    for (int face = 0; face < shape->face_count; face++) {
        Vec3 a = sub(tail_position_of(shape, shape->face_starts[face]), centroid);
        AROUND_FACE (half_edge, shape->edges, shape->face_starts[face]) {
            Vec3 b = sub(tail_position_of(shape, half_edge), centroid);
            Vec3 c = sub(tail_position_of(shape, twin_of(half_edge)), centroid);
            const Vec3 terms[4] = {a, b, c, add(a, add(b, c))};
            double volume = dot(a, cross(b, c)) / 6;
            hull->volume += volume;
            for (int k = 0; k < 4; k++) add_outer_product(&hull->moments, terms[k], volume / 20);
        }
    }
}

static void put(dReal *to, Vec3 v)
{
    to[0] = (dReal)v.x;
    to[1] = (dReal)v.y;
    to[2] = (dReal)v.z;
}

/* ODE takes a polygon's winding from its first three corners, so those must not be in line. */
static int sharpest_start(const Polyhedron *shape, int face)
{
    int best = shape->face_starts[face];
    double most = 0;
    AROUND_FACE (half_edge, shape->edges, best) {
        Vec3 a = tail_position_of(shape, half_edge);
        Vec3 b = tail_position_of(shape, twin_of(half_edge));
        Vec3 c = tail_position_of(shape, twin_of(next_of(shape->edges, half_edge)));
        double turn = dot(shape->normals[face], cross(sub(b, a), sub(c, b)));
        best = turn > most ? half_edge : best;
        most = max(turn, most);
    }
    return best;
}

static void write_arrays(odesat_hull *hull, const Polyhedron *shape, Vec3 shift)
{
    for (ptrdiff_t i = 0; i < shape->vertex_count; i++) put(hull->points + 3 * i, add(shape->vertices[i], shift));
    unsigned *polygon = hull->polygons;
    for (int face = 0; face < shape->face_count; face++) {
        unsigned *count = polygon++;
        double offset = -INFINITY;
        AROUND_FACE (half_edge, shape->edges, sharpest_start(shape, face)) {
            *polygon++ = (unsigned)tail_of(shape->edges, half_edge);
            offset = max(offset, dot(shape->normals[face], add(tail_position_of(shape, half_edge), shift)));
            ++*count;
        }
        put(hull->planes + 4 * (ptrdiff_t)face, shape->normals[face]);
        hull->planes[4 * face + 3] = (dReal)offset;
    }
}

static odesat_hull *hull_of(const Polyhedron *shape, bool centered)
{
    size_t points = (size_t)shape->vertex_count;
    size_t planes = (size_t)shape->face_count;
    odesat_hull *hull = calloc(1, sizeof *hull + (3 * points + 4 * planes) * sizeof(dReal) +
                                      (planes + 2 * (size_t)shape->edge_count) * sizeof(unsigned));
    if (!hull) return NULL;
    hull->point_count = (unsigned)points;
    hull->plane_count = (unsigned)planes;
    hull->points = (dReal *)(hull + 1);
    hull->planes = hull->points + 3 * points;
    hull->polygons = (unsigned *)(hull->planes + 4 * planes);

    Vec3 centroid = ods_polyhedron_centroid(shape);
    hull->center = add(shape->origin, centroid);
    if (!centered) hull->local_center = hull->center;
    integrate(hull, shape, centroid);
    write_arrays(hull, shape, centered ? neg(centroid) : shape->origin);
    Points own = {hull->points, hull->point_count, sizeof(dReal) == sizeof(float)};
    /* If this fails, the collider will try again for itself. */
    if (ods_store_own(ods_shared_store(), own, &hull->prepared) != STATUS_OK) hull->prepared = NULL;
    return hull;
}

static Vec3 *copy_points(const char *input, size_t count, size_t stride, bool single, Arena *arena)
{
    Vec3 *points = arena_take(arena, (int)count, sizeof *points);
    for (size_t i = 0; points && i < count; i++) { /* copied bytewise, as a stride may break alignment */
        float floats[3];
        if (single) points[i] = vec_at(memcpy(floats, input + i * stride, sizeof floats), 0, true);
        else memcpy(&points[i], input + i * stride, sizeof *points);
    }
    return points;
}

static odesat_hull *refuse(const char *reason)
{
    ods_say("no hull: %s", reason);
    return NULL;
}

odesat_hull *odesat_hull_create(const void *input, size_t count, size_t stride, unsigned max_points, unsigned flags)
{
    bool single = flags & ODESAT_HULL_FLOATS || (!(flags & ODESAT_HULL_DOUBLES) && sizeof(dReal) == sizeof(float));
    size_t packed = 3 * (single ? sizeof(float) : sizeof(double));
    if (!ods_precision_matches(sizeof(dReal), "no hull")) return NULL;
    if (flags & ~(unsigned)KNOWN_FLAGS || (single && flags & ODESAT_HULL_DOUBLES))
        return refuse("the flags are unknown or conflict");
    if (!input || count < 4 || count > MAX_INPUT_POINTS) return refuse("it takes from 4 to 2^28 points");
    if (stride > 0 && stride < packed) return refuse("the stride is in bytes, and is less than one point");
    if (max_points > 0 && max_points < 4) return refuse("max_points must be 0, or at least 4");

    Arena arena;
    arena_open(&arena);
    Polyhedron shape;
    int max_vertices = max_points && max_points < HULL_MAX_POINTS ? (int)max_points : HULL_MAX_POINTS;
    const Vec3 *points = copy_points(input, count, stride ? stride : packed, single, &arena);
    Status status =
        points ? ods_polyhedron_from_points(points, (int)count, max_vertices, &shape, &arena) : STATUS_NO_MEMORY;
    bool flat = status == STATUS_OK && shape.is_flat;
    odesat_hull *hull = status == STATUS_OK && !flat ? hull_of(&shape, flags & ODESAT_HULL_CENTERED) : NULL;
    ods_arena_close(&arena);
    if (hull) return hull;
    if (status == STATUS_BAD_POINTS) return refuse("a point is NaN, infinite or beyond 1e15");
    if (flat) return refuse("the points lie in a plane, so they enclose no volume");
    return refuse("out of memory");
}

void odesat_hull_destroy(odesat_hull *hull)
{
    if (hull && hull->prepared) ods_store_disown(ods_shared_store(), hull->prepared);
    free(hull);
}

dGeomID odesat_hull_create_geom(const odesat_hull *hull, dSpaceID space)
{
    return dCreateConvex(space, hull->planes, hull->plane_count, hull->points, hull->point_count, hull->polygons);
}

const dReal *odesat_hull_points(const odesat_hull *hull, unsigned *count)
{
    if (count) *count = hull->point_count;
    return hull->points;
}

const dReal *odesat_hull_planes(const odesat_hull *hull, unsigned *count)
{
    if (count) *count = hull->plane_count;
    return hull->planes;
}

const unsigned *odesat_hull_polygons(const odesat_hull *hull) { return hull->polygons; }
dReal odesat_hull_volume(const odesat_hull *hull) { return (dReal)hull->volume; }
void odesat_hull_center(const odesat_hull *hull, dReal center[3]) { put(center, hull->center); }

/* Fills the fields itself: dMassSetParameters aborts on a mass that it dislikes. */
void odesat_hull_mass(const odesat_hull *hull, dReal density, dMass *mass)
{
    Mat3 moments = hull->moments;
    add_outer_product(&moments, hull->local_center, hull->volume);
    double trace = moments.row[0].x + moments.row[1].y + moments.row[2].z;
    const Vec3 diagonal[3] = {{trace, 0, 0}, {0, trace, 0}, {0, 0, trace}};
    dMassSetZero(mass);
    mass->mass = (dReal)(density * hull->volume);
    put(mass->c, hull->local_center);
    for (ptrdiff_t i = 0; i < 3; i++) put(mass->I + 4 * i, scaled(sub(diagonal[i], moments.row[i]), density));
    mass->I[4] = mass->I[1];
    mass->I[8] = mass->I[2];
    mass->I[9] = mass->I[6];
}

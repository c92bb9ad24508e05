/* No test here looks at which triangles share indices, since real meshes are unwelded and have T-junctions.
 *
 *   1. The triangles' areas, as vectors, cancel. That is quick, and rules out any open ground.
 *   2. Seen from the middle, they all face away, and cover the whole sphere once.
 *   3. Each lies in a face of the hull of their corners. */
#include "convex_mesh.h"

#include "../hull/polyhedron.h"
#include "../simd/lanes.h"
#include "mesh_arrays.h"

#define WHOLE_SPHERE 12.566370614359172

/* A walk over the hull is short when neighbours in the list are neighbours in space. This bounds it if they are not. */
enum { RECENT_FACES = 4, MAX_FACE_VISITS = 200000000 };

static void read_corners(const Trimesh *mesh, int32_t triangle, Vec3 origin, Vec3 corners[3])
{
    for (int i = 0; i < 3; i++) corners[i] = sub(corner_of(mesh, triangle, i), origin);
}

static Vec3 area_of_corners(const Vec3 c[3]) { return cross(sub(c[1], c[0]), sub(c[2], c[0])); }
static Vec3 sum_of_corners(const Vec3 c[3]) { return add(add(c[0], c[1]), c[2]); }

/* Also gives the centroid of the surface. */
static bool areas_cancel(const Trimesh *mesh, Vec3 *middle, int32_t *culprit)
{
    Vec3 sum = {0, 0, 0};
    Vec3 moment = {0, 0, 0};
    double total = 0;
    for (int32_t i = 0; i < mesh->triangle_count; i++) {
        Vec3 c[3] = {corner_of(mesh, i, 0), corner_of(mesh, i, 1), corner_of(mesh, i, 2)};
        if (!is_in_range(c[0]) || !is_in_range(c[1]) || !is_in_range(c[2])) {
            *culprit = i;
            return false;
        }
        Vec3 area = area_of_corners(c);
        sum = add(sum, area);
        moment = add_scaled(moment, sum_of_corners(c), length(area));
        total += length(area);
    }
    if (total < HULL_SMALLEST * HULL_SMALLEST) return false;
    *middle = scaled(moment, 1 / (3 * total));
    return length(sum) <= MAX_CRACK_AREA * total;
}

/* By the formula of A. van Oosterom and J. Strackee (1983). It is negative if the triangle faces the origin. */
static double solid_angle_of(const Vec3 c[3])
{
    const double d[3] = {length(c[0]), length(c[1]), length(c[2])};
    return 2 * atan2(dot(c[0], area_of_corners(c)),
                     d[0] * d[1] * d[2] + dot(c[0], c[1]) * d[2] + dot(c[0], c[2]) * d[1] + dot(c[1], c[2]) * d[0]);
}

static bool surrounds_once(const Trimesh *mesh, Vec3 middle, int32_t *culprit)
{
    double total = 0;
    for (int32_t i = 0; i < mesh->triangle_count; i++) {
        Vec3 corners[3];
        read_corners(mesh, i, middle, corners);
        double angle = solid_angle_of(corners);
        if (angle < -MAX_CRACK_ANGLE) {
            *culprit = i;
            return false;
        }
        total += angle;
    }
    return fabs(total - WHOLE_SPHERE) <= MAX_CRACK_ANGLE;
}

/* The distinct corners in the order of their first use, or null. */
static Vec3 *weld_corners(const Trimesh *mesh, int *count, Arena *arena)
{
    int corners = 3 * mesh->triangle_count;
    uint32_t mask = (uint32_t)mask_for_indexes(2 * corners);
    Vec3 *points = arena_take(arena, corners, sizeof *points);
    int32_t *slots = arena_take(arena, (int)mask + 1, sizeof *slots);
    if (arena->failed) return NULL;
    memset(slots, -1, ((size_t)mask + 1) * sizeof *slots);
    *count = 0;
    for (int i = 0; i < corners; i++) {
        Vec3 point = add(corner_of(mesh, i / 3, i % 3), (Vec3){0, 0, 0}); /* which turns -0 into 0 */
        Fingerprint hash = {{0, 1, 2}};
        add_vector(&hash, point);
        uint64_t slot = finished(hash) >> 32 & mask;
        while (slots[slot] >= 0 && memcmp(&points[slots[slot]], &point, sizeof point) != 0) slot = (slot + 1) & mask;
        if (slots[slot] < 0) points[slots[slot] = (*count)++] = point;
    }
    return points;
}

/* ---- the face of the hull that a triangle lies in ---- */

typedef struct {
    const Polyhedron *hull;
    double *offsets;
    int recent[RECENT_FACES];
    int oldest;
    int visits_left;
} FaceSearch;

/* How far toward a face a point lies, as a fraction of that face's distance. The face that it lies under has the most,
 * and any other has a neighbour with more. */
static double fraction_toward_face(const FaceSearch *search, int face, Vec3 point)
{
    return dot(search->hull->normals[face], point) / search->offsets[face];
}

static bool lies_in_face(const FaceSearch *search, int face, const Vec3 c[3])
{
    Vec3 normal = search->hull->normals[face];
    return search->offsets[face] - min(dot(normal, c[0]), min(dot(normal, c[1]), dot(normal, c[2]))) <=
           MAX_DENT * search->hull->size;
}

/* Or -1. */
static int face_holding(FaceSearch *search, const Vec3 corners[3])
{
    const Polyhedron *hull = search->hull;
    Vec3 point = sum_of_corners(corners);
    int face = search->recent[0];
    for (int i = 1; i < RECENT_FACES; i++)
        if (fraction_toward_face(search, search->recent[i], point) > fraction_toward_face(search, face, point))
            face = search->recent[i];
    int start = face;
    while (!lies_in_face(search, face, corners)) {
        int from = face;
        AROUND_FACE (half_edge, hull->edges, hull->face_starts[from]) {
            int neighbour = face_of(hull->edges, twin_of(half_edge));
            if (fraction_toward_face(search, neighbour, point) > fraction_toward_face(search, face, point))
                face = neighbour;
            search->visits_left--;
        }
        if (face == from || search->visits_left < 0) return -1;
    }
    if (face != start) search->recent[search->oldest++ % RECENT_FACES] = face;
    return face;
}

/* A triangle with no area gets a face that no point is over, as the padding does. */
static void record_triangle(ConvexMesh *mesh, int index, const Vec3 c[3], Vec3 normal, double offset)
{
    TriangleBlock *block = &mesh->blocks[block_of(index)];
    bool has_area = dot(area_of_corners(c), normal) > 0;
    set_block_plane(&block->face, lane_of(index), normal, has_area ? offset : -LANES_LOWEST);
    for (int i = 0; i < 3; i++) {
        Vec3 outward = unit(cross(sub(c[(i + 1) % 3], c[i]), normal));
        set_block_plane(&block->sides[i], lane_of(index), outward, dot(outward, c[i]));
    }
}

static bool place_triangles(const Trimesh *mesh, const Polyhedron *hull, ConvexMesh *convex, int32_t *culprit,
                            Arena *arena)
{
    FaceSearch search = {hull, arena_take(arena, hull->face_count, sizeof(double)), .visits_left = MAX_FACE_VISITS};
    if (!search.offsets) return false;
    for (int i = 0; i < hull->face_count; i++) {
        search.offsets[i] = dot(hull->normals[i], tail_position_of(hull, hull->face_starts[i]));
        if (search.offsets[i] <= DOUBLE_ROUNDING * hull->size) return false;
    }
    const Vec3 nowhere[3] = {{0, 0, 0}};
    for (int i = mesh->triangle_count; i < LANES * convex->block_count; i++)
        record_triangle(convex, i, nowhere, nowhere[0], 0);
    for (int32_t i = 0; i < mesh->triangle_count; i++) {
        Vec3 corners[3];
        read_corners(mesh, i, hull->origin, corners);
        int face = face_holding(&search, corners);
        if (face < 0) {
            *culprit = i;
            return false;
        }
        record_triangle(convex, i, corners, hull->normals[face], search.offsets[face]);
    }
    return true;
}

static ConvexMesh *match_with_hull(const Trimesh *mesh, int32_t *culprit, Arena *arena)
{
    int count;
    Polyhedron hull;
    const Vec3 *points = weld_corners(mesh, &count, arena);
    if (!points || count > MAX_CONVEX_CORNERS) return NULL;
    if (ods_polyhedron_from_points(points, count, count, &hull, arena) != STATUS_OK || hull.is_flat) return NULL;

    int block_count = blocks_for(mesh->triangle_count);
    size_t bytes = sizeof(ConvexMesh) + (size_t)block_count * sizeof(TriangleBlock) + (size_t)count * sizeof *points;
    ConvexMesh *convex = malloc(bytes);
    if (!convex) return NULL;
    *convex = (ConvexMesh){{NULL, (uint32_t)count, false}, hull.origin, hull.size, bytes, block_count};
    convex->points.data =
        memcpy((char *)convex + bytes - (size_t)count * sizeof *points, points, (size_t)count * sizeof *points);
    if (place_triangles(mesh, &hull, convex, culprit, arena)) return convex;
    free(convex);
    return NULL;
}

ConvexMesh *ods_examine_mesh(const Trimesh *mesh, int32_t *culprit)
{
    Vec3 middle;
    *culprit = 0;
    if (mesh->triangle_count < 4 || mesh->triangle_count > MAX_CONVEX_TRIANGLES) return NULL;
    if (!areas_cancel(mesh, &middle, culprit) || !surrounds_once(mesh, middle, culprit)) return NULL;
    Arena arena;
    arena_open(&arena);
    ConvexMesh *convex = match_with_hull(mesh, culprit, &arena);
    ods_arena_close(&arena);
    return convex;
}

/* In every lane. */
static inline Lanes height_over_mesh(const ConvexMesh *mesh, Lanes3 point)
{
    Lanes highest = height_over(&mesh->blocks[0].face, point);
    for (int i = 1; i < mesh->block_count; i++) highest = lanes_max(highest, height_over(&mesh->blocks[i].face, point));
    return lanes_spread_max(highest);
}

bool ods_is_outside_mesh(const ConvexMesh *mesh, Vec3 point)
{
    return lanes_bits(lanes_above(height_over_mesh(mesh, lanes3_of(v_of(sub(point, mesh->center)))),
                                  lanes_of(MAX_DENT * mesh->size))) != 0;
}

/* Of the triangles in the planes that `outside` is highest over, the one that the point lies least aside from. */
int32_t ods_triangle_under(const ConvexMesh *mesh, Vec3 point, Vec3 outside)
{
    Lanes3 lanes = lanes3_of(v_of(sub(point, mesh->center)));
    Lanes3 raised = lanes3_of(v_of(sub(outside, mesh->center)));
    const TriangleBlock *blocks = mesh->blocks;
    Lanes high_enough = lanes_sub(height_over_mesh(mesh, raised), lanes_of(MAX_DENT * mesh->size));
    Maximum best = {LANES_LOWEST, 0, 0};
    for (int i = 0; i < mesh->block_count; i++) {
        Lanes is_high = lanes_at_least(height_over(&blocks[i].face, raised), high_enough);
        if (!lanes_bits(is_high)) continue;
        const PlaneBlock *sides = blocks[i].sides;
        Lanes aside = lanes_max(lanes_max(height_over(&sides[0], lanes), height_over(&sides[1], lanes)),
                                height_over(&sides[2], lanes));
        Maximum here = lanes_argmax(lanes_where(is_high, lanes_sub(lanes_splat(0), aside)));
        if (here.score > best.score) best = (Maximum){here.score, i, here.lane};
    }
    return index_of_max(best);
}

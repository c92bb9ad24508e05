/* Points to a polyhedron.
 *
 *   1. Find a large tetrahedron among the points. If there is none, give the set a little thickness.
 *   2. Round the points to a grid, on which orientation tests are exact, and take their hull as triangles.
 *   3. Merge coplanar triangles.
 *   4. Write the faces as half-edges. The vertices are the real points, not the rounded ones. */
#include "../base/assertions.h"
#include "indexes.h"
#include "regions.h"

#include <string.h>

/* Points around the polyhedron's origin. */
typedef struct {
    Vec3 *points;
    int count;
    double radius;
    int simplex[4];
    double thickness; /* the simplex's least height; 0 if even its base is too narrow */
} Cloud;

static bool are_in_range(Vec3 v)
{
    return islessequal(fabs(v.x), HULL_LARGEST) & islessequal(fabs(v.y), HULL_LARGEST) &
           islessequal(fabs(v.z), HULL_LARGEST);
}

static Status center_points(const Vec3 *points, Cloud *cloud, Polyhedron *shape)
{
    Vec3 sum = {0, 0, 0};
    for (int i = 0; i < cloud->count; i++) {
        if (!are_in_range(points[i])) return STATUS_BAD_POINTS;
        sum = add(sum, sub(points[i], points[0]));
    }
    shape->origin = add_scaled(points[0], sum, 1.0 / cloud->count);
    for (int i = 0; i < cloud->count; i++) cloud->points[i] = sub(points[i], shape->origin);
    return STATUS_OK;
}

/* The index of the point whose offset from `from` scores highest, and that score. */
#define FARTHEST(cloud, from, score, index, highest) \
    { \
        int64_t mask = mask_for_indexes((cloud)->count); \
        int64_t rank = 0; \
        for (int i = 0; i < (cloud)->count; i++) { \
            Vec3 offset = sub((cloud)->points[i], from); \
            rank = higher_rank(rank, score, i, mask); \
        } \
        Vec3 offset = sub((cloud)->points[(index) = (int)(rank & mask)], from); \
        (highest) = (score); \
    }

/* The farthest point, then the one farthest from it, from their line, and from their plane. */
static void find_simplex(Cloud *cloud)
{
    int *simplex = cloud->simplex;
    double scores[4];
    FARTHEST(cloud, ((Vec3){0, 0, 0}), squared_length(offset), simplex[0], scores[0])
    Vec3 first = cloud->points[simplex[0]];
    FARTHEST(cloud, first, squared_length(offset), simplex[1], scores[1])
    Vec3 along = sub(cloud->points[simplex[1]], first);
    FARTHEST(cloud, first, squared_length(cross(along, offset)), simplex[2], scores[2])
    Vec3 normal = cross(along, sub(cloud->points[simplex[2]], first));
    FARTHEST(cloud, first, fabs(dot(normal, offset)), simplex[3], scores[3])
    cloud->radius = sqrt(scores[0]);
    /* The normal of a narrow base is mostly rounding. */
    bool has_width = scores[2] > MIN_WIDTH * MIN_WIDTH * scores[0] * scores[1];
    cloud->thickness = has_width ? scores[3] / sqrt(scores[2]) : 0;
}

/* ---- sets with no volume ---- */

/* The rows run along the set's length, its width and its thickness. */
static Mat3 fitted_axes(const Cloud *cloud)
{
    Vec3 first = cloud->points[cloud->simplex[0]];
    Vec3 along = unit(sub(cloud->points[cloud->simplex[1]], first));
    if (squared_length(along) < 0.5) along = (Vec3){1, 0, 0};
    Vec3 thin = cross(along, sub(cloud->points[cloud->simplex[2]], first));
    thin = length(thin) > MIN_WIDTH * cloud->radius ? unit(thin) : frame_around(along).row[0];
    Vec3 across = unit(cross(thin, along));
    return (Mat3){{along, across, cross(along, across)}};
}

/* A flat set becomes a thin prism, with each point once on either side. A line or a point becomes a thin box. The new
 * points are along the axes, where the prism's caps are exactly flat. */
static Status thicken(Cloud *cloud, const Mat3 *axes, Vec3 *middle, Arena *arena)
{
    Vec3 *points = arena_take(arena, 2 * cloud->count + 8, sizeof *points);
    if (!points) return STATUS_NO_MEMORY;
    Vec3 low = rotate(axes, cloud->points[0]);
    Vec3 high = low;
    for (int i = 0; i < cloud->count; i++) {
        Vec3 p = points[i] = rotate(axes, cloud->points[i]);
        low = lower_of(low, p);
        high = higher_of(high, p);
    }
    *middle = scaled(add(low, high), 0.5);
    Vec3 half = scaled(sub(high, low), 0.5);
    double least = max(THICKENING * cloud->radius, HULL_SMALLEST);
    bool is_line = half.x < least || half.y < least;
    half = (Vec3){max(half.x, least), max(half.y, least), max(half.z, least)};
    int layer = is_line ? 4 : cloud->count;
    for (int i = 0; i < layer; i++) {
        Vec3 p = is_line ? (Vec3){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, 0} : sub(points[i], *middle);
        points[i] = (Vec3){p.x, p.y, -half.z};
        points[layer + i] = (Vec3){p.x, p.y, half.z};
    }
    *cloud = (Cloud){.points = points, .count = 2 * layer};
    find_simplex(cloud);
    return STATUS_OK;
}

static void turn_back(Polyhedron *shape, const Mat3 *axes, Vec3 middle)
{
    for (int i = 0; i < shape->vertex_count; i++) shape->vertices[i] = unrotate(axes, add(shape->vertices[i], middle));
    for (int i = 0; i < shape->face_count; i++) shape->normals[i] = unrotate(axes, shape->normals[i]);
}

/* ---- regions to faces ---- */

static Status triangulate(const Cloud *cloud, int max_vertices, Mesh *mesh, Arena *arena)
{
    *mesh = (Mesh){.points = arena_take(arena, cloud->count, sizeof(Vec3)), .point_count = cloud->count};
    if (!mesh->points) return STATUS_NO_MEMORY;
    double scale = 0.999 * GRID_RADIUS / cloud->radius;
    for (int i = 0; i < cloud->count; i++) {
        Vec3 p = scaled(cloud->points[i], scale);
        mesh->points[i] = (Vec3){(double)(int64_t)p.x, (double)(int64_t)p.y, (double)(int64_t)p.z};
    }
    return ods_quickhull(mesh, cloud->simplex, max_vertices, arena);
}

typedef struct {
    const Regions *regions;
    Polyhedron *shape;
    int32_t *vertex_of_point;
    int32_t *numbers; /* for each half-edge of the mesh: the polyhedron's that starts with it, or -1 */
    int edge_count;
} Writer;

static void write_vertices(const Writer *writer, const Cloud *cloud)
{
    Vec3 *vertices = writer->shape->vertices;
    int count = 0;
    for (int i = 0; i < cloud->count; i++) {
        writer->vertex_of_point[i] = count;
        vertices[count] = cloud->points[i];
        count += writer->regions->degree[i] > 2;
    }
    writer->shape->vertex_count = count;
}

/* The number of the half-edge that starts with one of the mesh's. The first of two twins to ask opens their edge. */
static inline int number_half_edge(Writer *writer, int first, int first_of_twin)
{
    int known = writer->numbers[first];
    int number = known < 0 ? 2 * writer->edge_count : known;
    writer->edge_count += known < 0;
    writer->numbers[first_of_twin] = twin_of(number);
    return number;
}

static inline HalfEdge *write_half_edge(const Writer *writer, int number, int point, int face)
{
    HalfEdge *half_edge = half_edge_at(writer->shape->edges, number);
    half_edge->vertex = writer->vertex_of_point[point];
    half_edge->face = face;
    writer->shape->vertex_starts[half_edge->vertex] = number;
    return half_edge;
}

static inline void write_triangle(Writer *writer, int seed, int face)
{
    const MeshTriangle *triangle = &writer->regions->mesh->triangles[seed];
    int numbers[3];
    for (int k = 0; k < 3; k++) numbers[k] = number_half_edge(writer, 4 * seed + k, triangle->twin[k]);
    for (int k = 0; k < 3; k++)
        write_half_edge(writer, numbers[k], triangle->point[k], face)->next = numbers[(k + 1) % 3];
    writer->shape->face_starts[face] = numbers[0];
}

static inline void write_polygon(Writer *writer, int seed, int face)
{
    const Mesh *mesh = writer->regions->mesh;
    int32_t *link = &writer->shape->face_starts[face];
    int corner = writer->regions->start[seed];
    do {
        int arriving;
        int next = next_outline_corner(writer->regions, corner, &arriving);
        *link = number_half_edge(writer, corner, mesh_twin(mesh, arriving));
        link = &write_half_edge(writer, *link, mesh_tail(mesh, corner), face)->next;
        corner = next;
    } while (corner != writer->regions->start[seed]);
    *link = writer->shape->face_starts[face];
}

/* Dividing, unlike multiplying by an inverse, keeps an upright face exactly upright. */
static Vec3 normal_of_polar(Vec3 polar)
{
    double size = length(polar);
    return (Vec3){polar.x / size, polar.y / size, polar.z / size};
}

static Status write_faces(const Cloud *cloud, const Regions *regions, Polyhedron *shape, Arena *arena)
{
    const Mesh *mesh = regions->mesh;
    int max_vertices = mesh->slot_count / 2 + 2;
    Writer writer = {regions, shape, arena_take(arena, cloud->count, sizeof(int32_t)),
                     arena_take(arena, 4 * mesh->slot_count, sizeof(int32_t)), 0};
    int32_t *seeds = arena_take(arena, mesh->slot_count, sizeof *seeds);
    shape->vertices = arena_take(arena, max_vertices + 1, sizeof *shape->vertices);
    shape->vertex_starts = arena_take(arena, max_vertices, sizeof *shape->vertex_starts);
    shape->normals = arena_take(arena, mesh->slot_count, sizeof *shape->normals);
    shape->face_starts = arena_take(arena, mesh->slot_count, sizeof *shape->face_starts);
    shape->edges = arena_take(arena, 3 * max_vertices, sizeof *shape->edges);
    if (arena->failed) return STATUS_NO_MEMORY;

    for (int slot = 0; slot < mesh->slot_count; slot++) {
        if (regions->seed[slot] != slot) continue;
        shape->normals[shape->face_count] = normal_of_polar(mesh->triangles[slot].polar);
        seeds[shape->face_count++] = slot;
    }
    bool is_big = mesh->slot_count > FEW_BLOCKS * LANES * 2 / 3; /* enough for cones around its edges */
    if (is_big && !ods_sort_by_direction(shape->normals, seeds, shape->face_count, arena)) return STATUS_NO_MEMORY;
    write_vertices(&writer, cloud);
    memset(writer.numbers, -1, 4 * (size_t)mesh->slot_count * sizeof *writer.numbers);
    for (int face = 0; face < shape->face_count; face++) {
        if (regions->all_are_triangles) write_triangle(&writer, seeds[face], face);
        else write_polygon(&writer, seeds[face], face);
    }
    shape->edge_count = writer.edge_count;
    ASSERT(shape->vertex_count - shape->edge_count + shape->face_count == 2);
    return STATUS_OK;
}

static Status build_solid(const Cloud *cloud, int max_vertices, Polyhedron *shape, Arena *arena)
{
    Mesh mesh;
    Regions regions;
    Status status = triangulate(cloud, max_vertices, &mesh, arena);
    if (status == STATUS_OK) status = ods_find_regions(&mesh, &regions, arena);
    return status == STATUS_OK ? write_faces(cloud, &regions, shape, arena) : status;
}

Status ods_polyhedron_from_points(const Vec3 *points, int count, int max_vertices, Polyhedron *shape, Arena *arena)
{
    *shape = (Polyhedron){0};
    Cloud cloud = {.points = arena_take(arena, count, sizeof(Vec3)), .count = count};
    Status status = cloud.points ? center_points(points, &cloud, shape) : STATUS_NO_MEMORY;
    if (status != STATUS_OK) return status;
    find_simplex(&cloud);
    shape->size = cloud.radius;
    shape->is_flat = cloud.thickness <= max(2 * THICKENING * cloud.radius, HULL_SMALLEST);
    if (cloud.thickness > max(MIN_THICKNESS * cloud.radius, HULL_SMALLEST))
        return build_solid(&cloud, max_vertices, shape, arena);

    Mat3 axes = fitted_axes(&cloud);
    Vec3 middle;
    status = thicken(&cloud, &axes, &middle, arena);
    if (status == STATUS_OK) status = build_solid(&cloud, cloud.count, shape, arena);
    if (status == STATUS_OK) turn_back(shape, &axes, middle);
    return status;
}

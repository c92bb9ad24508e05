/* A polyhedron to a prepared hull. */
#include "hull/hull.h"
#include "hull/patches.h"
#include "hull/polyhedron.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

/* The faces' sides, listed by the vertex that they leave. A side has the number of its first corner. */
typedef struct {
    int32_t *first; /* for each vertex, and one more */
    int32_t *sides;
    int32_t *head, *face; /* for each side */
} Fans;

static int degree(const Fans *fans, int vertex) { return fans->first[vertex + 1] - fans->first[vertex]; }

static bool list_fans(const Polyhedron *shape, Fans *fans)
{
    size_t corners = (size_t)corner_total(shape);
    int32_t *memory = calloc(3 * corners + (size_t)shape->vertex_count + 2, sizeof *memory);
    if (!memory) return false;
    *fans = (Fans){memory + 3 * corners, memory, memory + corners, memory + 2 * corners};
    for (size_t i = 0; i < corners; i++) fans->first[shape->corners[i] + 2]++;
    for (int i = 0; i < shape->vertex_count; i++) fans->first[i + 2] += fans->first[i + 1];
    for (int face = 0; face < shape->face_count; face++)
        for (int side = shape->first_corner[face]; side < shape->first_corner[face + 1]; side++) {
            fans->sides[fans->first[shape->corners[side] + 1]++] = side;
            fans->head[side] = shape->corners[next_corner(shape, face, side)];
            fans->face[side] = face;
        }
    return true;
}

/* Points the hull's arrays into the memory behind it, or, with no memory, only adds up their sizes. */
static size_t lay_out(Hull *hull, int spoke_blocks, char *memory)
{
    int borders = 2 * hull->edge_count + LANES, corners = borders + hull->face_count;
    size_t used = aligned_size(sizeof *hull);
#define PLACE(array, count) \
    ((array) = memory ? (void *)(memory + used) : NULL, used += ((size_t)(count) * sizeof *(array) + 31) / 32 * 32)
    PLACE(hull->spokes, spoke_blocks);
    PLACE(hull->planes, blocks_for(hull->face_count));
    PLACE(hull->arcs, blocks_for(hull->edge_count));
    PLACE(hull->vertex_blocks, blocks_for(hull->vertex_count));
    PLACE(hull->vertices, hull->vertex_count);
    PLACE(hull->first_spoke_block, hull->vertex_count + 1);
    PLACE(hull->faces, hull->face_count);
    PLACE(hull->edges, hull->edge_count);
    PLACE(hull->borders.x, borders);
    PLACE(hull->borders.y, borders);
    PLACE(hull->borders.z, borders);
    PLACE(hull->borders.offset, borders);
    PLACE(hull->borders.edge, borders);
    PLACE(hull->corners.x, corners);
    PLACE(hull->corners.y, corners);
    PLACE(hull->corners.z, corners);
    PLACE(hull->atlas, 6 * hull->atlas_side * hull->atlas_side);
#undef PLACE
    return aligned_size(used);
}

static Hull *allocate(const Polyhedron *shape, const Fans *fans)
{
    Hull plan = {.vertex_count = shape->vertex_count,
                 .face_count = shape->face_count,
                 .edge_count = corner_total(shape) / 2};
    if (plan.vertex_count > HULL_BIG) plan.atlas_side = (int)sqrt(plan.vertex_count / 2.0);
    int spoke_blocks = 0;
    for (int i = 0; i < plan.vertex_count; i++) spoke_blocks += blocks_for(degree(fans, i));
    plan.bytes = lay_out(&plan, spoke_blocks, NULL);
    /* The search's lists of edges are the largest that any stage makes. */
    plan.scratch_bytes = aligned_size((size_t)(blocks_for(plan.edge_count) + 2) * 2 * sizeof(ArcBlock));

    Hull *hull = aligned_alloc(BLOCK_ALIGNMENT, plan.bytes);
    if (!hull) return NULL;
    memset(hull, 0, plan.bytes);
    *hull = plan;
    lay_out(hull, spoke_blocks, (char *)hull);
    return hull;
}

static int clamped(int index, int count) { return index < count ? index : count - 1; }

static void set_plane(PlaneBlock *block, int lane, Vec3 normal, double offset)
{
    block_set(&block->normal, lane, normal);
    block->offset[lane] = (float)offset;
}

static void add_vertices(Hull *hull, const Polyhedron *shape, Vec3 centroid)
{
    hull->center = add(shape->origin, centroid);
    for (int i = 0; i < hull->vertex_count; i++) {
        hull->vertices[i] = sub(shape->vertices[i], centroid);
        hull->radius = greater(hull->radius, length(hull->vertices[i]));
    }
    hull->size = greater(shape->size, HULL_SMALLEST);
    hull->lever = greater(hull->radius, shape->size + length(centroid));
    for (int i = 0; i < LANES * blocks_for(hull->vertex_count); i++)
        block_set(&hull->vertex_blocks[block_of(i)], lane_of(i), hull->vertices[clamped(i, hull->vertex_count)]);
}

static void add_faces(Hull *hull, const Polyhedron *shape)
{
    double nearest = hull->radius;
    for (int i = 0; i < hull->face_count; i++) {
        Face *face = &hull->faces[i];
        face->normal = shape->normals[i];
        face->offset = -hull->radius;
        face->first_border = shape->first_corner[i];
        face->border_count = shape->first_corner[i + 1] - face->first_border;
        for (int side = face->first_border; side < shape->first_corner[i + 1]; side++) {
            Vec3 tail = hull->vertices[shape->corners[side]];
            Vec3 head = hull->vertices[shape->corners[next_corner(shape, i, side)]];
            Vec3 outward = unit(cross(sub(head, tail), face->normal));
            face->offset = greater(face->offset, dot(face->normal, tail));
            hull->borders.x[side] = (float)outward.x;
            hull->borders.y[side] = (float)outward.y;
            hull->borders.z[side] = (float)outward.z;
            hull->borders.offset[side] = (float)dot(outward, tail);
        }
        nearest = lesser(nearest, face->offset);
    }
    hull->inner_radius = nearest - HULL_FUZZ * hull->radius;
    for (int i = 0; i < LANES * blocks_for(hull->face_count); i++) {
        const Face *face = &hull->faces[clamped(i, hull->face_count)];
        set_plane(&hull->planes[block_of(i)], lane_of(i), face->normal, face->offset);
    }
}

/* The only side from one vertex to another, or -1. */
static int side_between(const Fans *fans, int tail, int head)
{
    int found = -1;
    for (int i = fans->first[tail]; i < fans->first[tail + 1]; i++) {
        if (fans->head[fans->sides[i]] != head) continue;
        if (found >= 0) return -1;
        found = fans->sides[i];
    }
    return found;
}

/* Joins the sides in pairs. Fails unless they close up into the surface of a ball. */
static bool add_edges(Hull *hull, const Polyhedron *shape, const Fans *fans)
{
    int count = 0, sides = corner_total(shape);
    hull->shortest_edge = 2 * hull->radius;
    for (int side = 0; side < sides; side++) hull->borders.edge[side] = -1;
    for (int side = 0; side < sides; side++) {
        int tail = shape->corners[side], head = fans->head[side];
        /* Look from the end with fewer edges, or the tip of a cone costs quadratic time. */
        int excess = degree(fans, tail) - degree(fans, head);
        if (excess < 0 || (excess == 0 && tail <= head)) continue;
        int twin = side_between(fans, head, tail);
        if (twin < 0 || count == hull->edge_count || hull->borders.edge[twin] >= 0) return false;
        double size = length(sub(hull->vertices[head], hull->vertices[tail]));
        hull->shortest_edge = lesser(hull->shortest_edge, size);
        float inverse_length = (float)(1 / greater(size, 1e-15 * hull->radius));
        hull->edges[count] = (Edge){{tail, head}, {fans->face[side], fans->face[twin]}, inverse_length};
        hull->borders.edge[side] = hull->borders.edge[twin] = count++;
    }
    for (int i = 0; i < hull->vertex_count; i++)
        if (degree(fans, i) < 2) return false;
    return 2 * count == sides && hull->vertex_count - count + hull->face_count == 2;
}

/* Arcs come from the normals, not the vertices, so that they meet exactly even where faces were merged. */
static void add_arcs(Hull *hull)
{
    for (int i = 0; i < LANES * blocks_for(hull->edge_count); i++) {
        const Edge *edge = &hull->edges[clamped(i, hull->edge_count)];
        Vec3 from = hull->faces[edge->face[0]].normal, to = hull->faces[edge->face[1]].normal;
        double cos_half = 0.5 * length(add(from, to)), sin_half = 0.5 * length(sub(to, from));
        Vec3 mid = unit(add(from, to));
        Vec3 side = sin_half > 1e-9 ? unit(sub(to, from)) : frame_around(mid).row[0];
        side = unit(add_scaled(side, mid, -dot(side, mid)));

        ArcBlock *block = &hull->arcs[block_of(i)];
        Vec3 point = hull->vertices[edge->vertex[0]];
        set_plane(&block->mid, lane_of(i), mid, dot(mid, point));
        set_plane(&block->side, lane_of(i), side, dot(side, point));
        block->cos_half[lane_of(i)] = (float)cos_half;
        block->sin_half[lane_of(i)] = (float)sin_half;
    }
}

static void add_spokes(Hull *hull, const Fans *fans)
{
    for (int vertex = 0; vertex < hull->vertex_count; vertex++) {
        int count = degree(fans, vertex), first = hull->first_spoke_block[vertex];
        hull->first_spoke_block[vertex + 1] = first + blocks_for(count);
        for (int i = 0; i < LANES * blocks_for(count); i++) {
            int side = fans->sides[fans->first[vertex] + clamped(i, count)];
            SpokeBlock *block = &hull->spokes[first + block_of(i)];
            block_set(&block->direction, lane_of(i),
                      unit(sub(hull->vertices[fans->head[side]], hull->vertices[vertex])));
            block->edge[lane_of(i)] = hull->borders.edge[side];
        }
    }
}

static int climb_from(const Hull *hull, const Fans *fans, int vertex, Vec3 direction)
{
    double height = dot(direction, hull->vertices[vertex]);
    for (int last = -1; last != vertex;) {
        last = vertex;
        for (int i = fans->first[last]; i < fans->first[last + 1]; i++) {
            int next = fans->head[fans->sides[i]];
            double next_height = dot(direction, hull->vertices[next]);
            if (next_height > height) height = next_height, vertex = next;
        }
    }
    return vertex;
}

static void add_atlas(Hull *hull, const Fans *fans)
{
    int side = hull->atlas_side, vertex = 0;
    for (int cell = 0; cell < 6 * side * side; cell++) {
        int cube_face = cell / (side * side), axis = cube_face / 2, row = cell / side % side;
        int column = row % 2 ? side - 1 - cell % side : cell % side; /* to and fro, for short climbs */
        double parts[3];
        parts[axis] = cube_face % 2 ? -1 : 1;
        parts[(axis + 1) % 3] = (2.0 * row + 1) / side - 1;
        parts[(axis + 2) % 3] = (2.0 * column + 1) / side - 1;
        Vec3 direction = {parts[0], parts[1], parts[2]};
        hull->atlas[atlas_cell(side, direction)] = vertex = climb_from(hull, fans, vertex, direction);
    }
}

static Status fill(Hull *hull, const Polyhedron *shape, const Fans *fans, Vec3 centroid)
{
    add_vertices(hull, shape, centroid);
    add_faces(hull, shape);
    if (!add_edges(hull, shape, fans)) return STATUS_NO_HULL;
    add_arcs(hull);
    add_spokes(hull, fans);
    add_atlas(hull, fans);
    return ods_hull_add_patches(hull, shape);
}

static Status prepare(const Polyhedron *shape, Vec3 centroid, Hull **result)
{
    Fans fans;
    if (!list_fans(shape, &fans)) return STATUS_NO_MEMORY;
    Hull *hull = allocate(shape, &fans);
    Status status = hull ? fill(hull, shape, &fans, centroid) : STATUS_NO_MEMORY;
    free(fans.sides);
    if (status == STATUS_OK) *result = hull;
    else free(hull);
    return status;
}

static Status prepare_points(const Vec3 *points, int count, FaceStyle style, Hull **hull)
{
    Polyhedron shape;
    Status status = ods_polyhedron_from_points(points, count, style, 0, &shape);
    if (status == STATUS_OK) status = prepare(&shape, ods_polyhedron_centroid(&shape), hull);
    ods_polyhedron_free(&shape);
    return status;
}

Status ods_hull_from_points(const Vec3 *points, int count, Hull **hull)
{
    fenv_t host; /* a host may trap floating-point exceptions, and Qhull raises some */
    feholdexcept(&host);
    Status status = prepare_points(points, count, FACES_MERGED, hull);
    if (status == STATUS_NO_HULL) status = prepare_points(points, count, FACES_JOGGLED, hull);
    fesetenv(&host);
    return status;
}

Status ods_hull_from_box(Vec3 half_lengths, Hull **hull)
{
    Polyhedron shape;
    Status status = ods_polyhedron_from_box(half_lengths, &shape);
    if (status == STATUS_OK) status = prepare(&shape, (Vec3){0, 0, 0}, hull);
    ods_polyhedron_free(&shape);
    return status;
}

#include "patches.h"

#include <string.h>

/* A point in a patch's plane, or anything else that is sorted by x and then y. */
typedef struct {
    double x;
    double y;
    int32_t index;
} Ranked;

typedef struct {
    const Polyhedron *shape;
    Patches *patches;
    bool *is_free; /* for each face: it has a nearly coplanar neighbour, or many corners, and no patch yet */
    Ranked *points;
    Ranked *outline;
} Builder;

static int by_rank(const void *left, const void *right)
{
    const Ranked *a = left;
    const Ranked *b = right;
    if (a->x != b->x) return a->x < b->x ? -1 : 1;
    if (a->y != b->y) return a->y < b->y ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static double squared_angle(const Polyhedron *shape, int face, int other)
{
    return squared_length(sub(shape->normals[face], shape->normals[other]));
}

/* Most hulls have none, and then there is nothing more to do. */
static bool mark_candidates(const Polyhedron *shape, bool *is_candidate)
{
    bool any = false;
    memset(is_candidate, 0, (size_t)shape->face_count * sizeof *is_candidate);
    for (const Edge *edge = shape->edges; edge < shape->edges + shape->edge_count; edge++)
        if (dot(shape->normals[edge->half[0].face], shape->normals[edge->half[1].face]) >=
            1 - PATCH_ANGLE * PATCH_ANGLE / 2)
            any = is_candidate[edge->half[0].face] = is_candidate[edge->half[1].face] = true;
    for (int face = 0; shape->vertex_count > MAX_OUTLINE_CORNERS && face < shape->face_count; face++) {
        int corners = 0;
        AROUND_FACE (half_edge, shape->edges, shape->face_starts[face]) corners++;
        if (corners > MAX_OUTLINE_CORNERS) any = is_candidate[face] = true;
    }
    return any;
}

/* Lists the patch's faces, from its largest outward. */
static void flood_patch(const Builder *builder, int largest, Patch *patch)
{
    const Polyhedron *shape = builder->shape;
    int32_t *faces = builder->patches->lists + patch->first_face;
    faces[patch->face_count++] = largest;
    builder->is_free[largest] = false;
    for (int i = 0; i < patch->face_count; i++)
        AROUND_FACE (half_edge, shape->edges, shape->face_starts[faces[i]]) {
            int neighbour = face_of(shape->edges, twin_of(half_edge));
            double squared = squared_angle(shape, neighbour, largest);
            if (!builder->is_free[neighbour] || squared > PATCH_ANGLE * PATCH_ANGLE) continue;
            patch->warped |= squared > FLAT_ANGLE * FLAT_ANGLE;
            builder->is_free[neighbour] = false;
            faces[patch->face_count++] = neighbour;
        }
}

/* Twice the signed area of a triangle: positive if it turns left. */
static double turn_of(const Ranked *a, const Ranked *b, const Ranked *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

/* Andrew's monotone chain: the lower side from left to right, then the upper side back. */
static int convex_outline(Ranked *points, int count, Ranked *outline)
{
    qsort(points, (size_t)count, sizeof *points, by_rank);
    int size = 0;
    int kept = 1;
    for (int i = 0; i < 2 * count - 1; i++) {
        const Ranked *next = &points[i < count ? i : 2 * count - 2 - i];
        if (i == count) kept = size;
        while (size > kept && turn_of(&outline[size - 2], &outline[size - 1], next) <= 0) size--;
        outline[size++] = *next;
    }
    return size - 1 < count ? size - 1 : count;
}

/* Returns the number of corners. */
static int find_outline(const Builder *builder, const int32_t *faces, int face_count)
{
    const Polyhedron *shape = builder->shape;
    Mat3 frame = frame_around(shape->normals[faces[0]]);
    Ranked *points = face_count > 1 ? builder->points : builder->outline;
    int count = 0;
    for (int i = 0; i < face_count; i++)
        AROUND_FACE (half_edge, shape->edges, shape->face_starts[faces[i]]) {
            Vec3 p = rotate(&frame, tail_position_of(shape, half_edge));
            points[count++] = (Ranked){p.x, p.y, tail_of(shape->edges, half_edge)};
        }
    return face_count > 1 ? convex_outline(points, count, builder->outline) : count;
}

static Vec3 heading(const Ranked *from, const Ranked *to) { return unit((Vec3){to->x - from->x, to->y - from->y, 0}); }

/* Keeps a corner for each equal turn, so sharp corners stay. */
static int thin_out(Ranked *outline, int count)
{
    const double min_turn = 6.2832 / MAX_OUTLINE_CORNERS;
    Vec3 last = heading(&outline[0], &outline[1]);
    int kept = 1;
    for (int i = 1; i < count; i++) {
        Vec3 next = heading(&outline[i], &outline[(i + 1) % count]);
        if (length(sub(next, last)) < min_turn) continue;
        last = next;
        outline[kept++] = outline[i];
    }
    return kept;
}

/* Whether the convex outline takes in more than the patch's own faces. */
static bool is_ragged(const Builder *builder, const int32_t *faces, int face_count, int corner_count)
{
    const Ranked *outline = builder->outline;
    double outline_area = 0;
    double own_area = 0;
    for (int i = 2; i < corner_count; i++) outline_area += turn_of(&outline[0], &outline[i - 1], &outline[i]);
    for (int i = 0; i < face_count; i++)
        own_area += dot(ods_polyhedron_area(builder->shape, faces[i]), builder->shape->normals[faces[0]]);
    return outline_area > own_area * (1 + AREA_NOISE);
}

static void add_patch(const Builder *builder, int largest)
{
    Patches *patches = builder->patches;
    Patch patch = {.first_face = patches->list_length};
    const int32_t *faces = patches->lists + patch.first_face;
    flood_patch(builder, largest, &patch);
    int count = find_outline(builder, faces, patch.face_count);
    if (patch.face_count == 1 && count <= MAX_OUTLINE_CORNERS) return;
    patch.ragged = is_ragged(builder, faces, patch.face_count, count);
    patch.warped |= patch.ragged;
    patch.first_corner = patch.first_face + patch.face_count;
    patch.corner_count = count > MAX_OUTLINE_CORNERS ? thin_out(builder->outline, count) : count;
    for (int i = 0; i < patch.corner_count; i++) patches->lists[patch.first_corner + i] = builder->outline[i].index;
    patches->list_length = patch.first_corner + patch.corner_count;
    patches->patches[patches->count++] = patch;
}

Status ods_find_patches(const Polyhedron *shape, Patches *patches, Arena *arena)
{
    *patches = (Patches){0};
    Builder builder = {
        .shape = shape, .patches = patches, .is_free = arena_take(arena, shape->face_count, sizeof(bool))};
    if (!builder.is_free) return STATUS_NO_MEMORY;
    if (!mark_candidates(shape, builder.is_free)) return STATUS_OK;

    int corners = 2 * shape->edge_count;
    Ranked *largest_first = arena_take(arena, shape->face_count, sizeof *largest_first);
    builder.points = arena_take(arena, corners, sizeof(Ranked));
    builder.outline = arena_take(arena, 2 * corners, sizeof(Ranked));
    patches->patches = arena_take(arena, shape->face_count, sizeof(Patch));
    patches->lists = arena_take(arena, shape->face_count + corners, sizeof(int32_t));
    if (arena->failed) return STATUS_NO_MEMORY;

    int count = 0;
    for (int i = 0; i < shape->face_count; i++)
        if (builder.is_free[i]) largest_first[count++] = (Ranked){-squared_length(ods_polyhedron_area(shape, i)), 0, i};
    qsort(largest_first, (size_t)count, sizeof *largest_first, by_rank);
    for (int i = 0; i < count; i++)
        if (builder.is_free[largest_first[i].index]) add_patch(&builder, largest_first[i].index);
    return STATUS_OK;
}

#include "shape/patches.h"
#include "base/tolerances.h"

#include <stdlib.h>

/* Clipping takes the product of two outlines' corners. At this many, a disc loses 1e-4 of its radius. */
enum { MAX_CORNERS = 256 };

typedef struct {
    double x, y;
    int32_t index;
} Ranked;

typedef struct {
    const Polyhedron *shape;
    const Topology *topology;
    Patches *patches;
    int32_t *faces; /* of the patch in hand */
    Ranked *points, *ring;
} Builder;

static int by_rank(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    if (a->x != b->x) return a->x < b->x ? -1 : 1;
    if (a->y != b->y) return a->y < b->y ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* Returns the number of faces. */
static int flood(Builder *builder, int leader)
{
    const Polyhedron *shape = builder->shape;
    PatchMember *members = builder->patches->members;
    int count = 1;
    builder->faces[0] = members[leader].next = members[leader].leader = leader;
    for (int i = 0; i < count; i++)
        for (int side = shape->first_corner[builder->faces[i]]; side < shape->first_corner[builder->faces[i] + 1];
             side++) {
            int neighbour = builder->topology->face[builder->topology->twin[side]];
            double angle = length(sub(shape->normals[neighbour], shape->normals[leader]));
            if (members[neighbour].leader >= 0 || angle > PATCH_ANGLE) continue;
            members[leader].warped |= angle > FLAT_ANGLE;
            members[neighbour] = (PatchMember){.next = members[leader].next, .leader = leader};
            builder->faces[count++] = members[leader].next = neighbour;
        }
    return count;
}

static bool turns_left(const Ranked *a, const Ranked *b, const Ranked *c)
{
    return (b->x - a->x) * (c->y - a->y) > (b->y - a->y) * (c->x - a->x);
}

/* Andrew's monotone chain: the lower side from left to right, then the upper side back. */
static int convex_ring(Ranked *points, int count, Ranked *ring)
{
    qsort(points, (size_t)count, sizeof *points, by_rank);
    int size = 0;
    for (int i = 0, kept = 1; i < 2 * count - 1; i++) {
        const Ranked *next = &points[i < count ? i : 2 * count - 2 - i];
        if (i == count) kept = size;
        while (size > kept && !turns_left(&ring[size - 2], &ring[size - 1], next)) size--;
        ring[size++] = *next;
    }
    return size - 1 < count ? size - 1 : count;
}

static int outline(Builder *builder, int face_count)
{
    const Polyhedron *shape = builder->shape;
    Mat3 frame = frame_around(shape->normals[builder->faces[0]]);
    Ranked *points = face_count > 1 ? builder->points : builder->ring;
    int count = 0;
    for (int i = 0; i < face_count; i++) {
        int face = builder->faces[i];
        for (int corner = shape->first_corner[face]; corner < shape->first_corner[face + 1]; corner++) {
            Vec3 p = rotate(&frame, corner_position(shape, corner));
            points[count++] = (Ranked){p.x, p.y, shape->corners[corner]};
        }
    }
    return face_count > 1 ? convex_ring(points, count, builder->ring) : count;
}

static Vec3 heading(const Ranked *from, const Ranked *to) { return unit((Vec3){to->x - from->x, to->y - from->y, 0}); }

/* Keeps a corner for each equal turn, so sharp corners stay. */
static int thin_out(Ranked *ring, int count)
{
    const double min_turn = 6.2832 / MAX_CORNERS;
    Vec3 last = heading(&ring[0], &ring[1]);
    int kept = 1;
    for (int i = 1; i < count; i++) {
        Vec3 next = heading(&ring[i], &ring[(i + 1) % count]);
        if (length(sub(next, last)) < min_turn) continue;
        last = next;
        ring[kept++] = ring[i];
    }
    return kept;
}

static bool is_pointed(const Ranked *ring, int count)
{
    for (int i = 0; i < count; i++) {
        Vec3 back = heading(&ring[i], &ring[(i + count - 1) % count]),
             ahead = heading(&ring[i], &ring[(i + 1) % count]);
        if (length(sub(back, ahead)) < SHARPEST_CORNER) return true;
    }
    return false;
}

/* Whether the convex outline takes in more than the patch's own faces. */
static bool is_ragged(const Builder *builder, int face_count, int corner_count)
{
    const Ranked *ring = builder->ring;
    double outline_area = 0, own_area = 0;
    for (int i = 2; i < corner_count; i++)
        outline_area += (ring[i - 1].x - ring[0].x) * (ring[i].y - ring[0].y) -
                        (ring[i - 1].y - ring[0].y) * (ring[i].x - ring[0].x);
    for (int i = 0; i < face_count; i++)
        own_area +=
            dot(ods_polyhedron_area(builder->shape, builder->faces[i]), builder->shape->normals[builder->faces[0]]);
    return outline_area > own_area * (1 + 1e-9);
}

static void add_patch(Builder *builder, int leader)
{
    Patches *patches = builder->patches;
    PatchMember *patch = &patches->members[leader];
    int face_count = flood(builder, leader), count = outline(builder, face_count);
    patch->pointed = is_pointed(builder->ring, count);
    if (face_count == 1 && count <= MAX_CORNERS) return;
    patch->ragged = is_ragged(builder, face_count, count);
    patch->warped |= patch->ragged;
    patch->first = patches->corner_count;
    patch->count = count > MAX_CORNERS ? thin_out(builder->ring, count) : count;
    patch->pointed |= is_pointed(builder->ring, patch->count);
    for (int i = 0; i < patch->count; i++) patches->corners[patches->corner_count++] = builder->ring[i].index;
    patches->outline_count++;
}

Status ods_patches_of(const Polyhedron *shape, const Topology *topology, Patches *patches)
{
    size_t faces = (size_t)shape->face_count, corners = (size_t)corner_total(shape);
    *patches = (Patches){calloc(faces, sizeof *patches->members), calloc(corners + faces, sizeof(int32_t)), 0, 0};
    Ranked *largest_first = malloc((faces + 3 * corners) * sizeof *largest_first);
    Status status = patches->members && patches->corners && largest_first ? STATUS_OK : STATUS_NO_MEMORY;
    if (status == STATUS_OK) {
        Builder builder = {shape,
                           topology,
                           patches,
                           patches->corners + corners,
                           largest_first + faces,
                           largest_first + faces + corners};
        for (int i = 0; i < shape->face_count; i++) {
            largest_first[i] = (Ranked){-length(ods_polyhedron_area(shape, i)), 0, i};
            patches->members[i].leader = -1;
        }
        qsort(largest_first, faces, sizeof *largest_first, by_rank);
        for (int i = 0; i < shape->face_count; i++)
            if (patches->members[largest_first[i].index].leader < 0) add_patch(&builder, largest_first[i].index);
    }
    free(largest_first);
    return status;
}

void ods_patches_free(Patches *patches)
{
    free(patches->members);
    free(patches->corners);
}

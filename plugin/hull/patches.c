/* The limits are angles. A contact patch is never wider than the smaller hull, so an angle bounds the
 * error relative to that hull, whichever of the two this one turns out to be. */
#include "hull/patches.h"

#include <stdlib.h>

/* Faces within this angle of a larger neighbour join its patch, so that a warped base rests whole. */
#define PATCH_ANGLE 5e-3
/* Within this angle, one plane gives every depth of the patch to within half of the slack. */
#define FLAT_ANGLE 1e-4
/* In radii. The direction of a shorter side is lost when its ends are rounded to floats. */
#define SHORTEST_SIDE 1e-5
/* At a sharper corner, rounding moves the meeting point of two sides by more than the band. */
#define SHARPEST_CORNER 0.02

typedef struct {
    double x, y;
    int32_t index;
} Ranked;

typedef struct {
    Hull *hull;
    const Polyhedron *shape;
    int32_t *members;
    Ranked *points, *ring;
    int corners_used;
} Builder;

static int by_rank(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    if (a->x != b->x) return a->x < b->x ? -1 : 1;
    if (a->y != b->y) return a->y < b->y ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* Returns the number of members. A face is free until it has a next_in_patch. */
static int flood(Builder *builder, int seed, bool *warped)
{
    Hull *hull = builder->hull;
    Face *first = &hull->faces[seed];
    int count = 1;
    builder->members[0] = first->next_in_patch = seed;
    for (int i = 0; i < count; i++) {
        const Face *member = &hull->faces[builder->members[i]];
        for (int border = 0; border < member->border_count; border++) {
            const Edge *edge = &hull->edges[hull->borders.edge[member->first_border + border]];
            int index = other_face(edge, builder->members[i]);
            Face *neighbour = &hull->faces[index];
            double angle = length(sub(neighbour->normal, first->normal));
            if (neighbour->next_in_patch >= 0 || angle > PATCH_ANGLE) continue;
            *warped |= angle > FLAT_ANGLE;
            neighbour->next_in_patch = first->next_in_patch;
            builder->members[count++] = first->next_in_patch = index;
        }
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

static int outline(Builder *builder, int member_count)
{
    const Polyhedron *shape = builder->shape;
    Mat3 frame = frame_around(shape->normals[builder->members[0]]);
    Ranked *points = member_count > 1 ? builder->points : builder->ring;
    int count = 0;
    for (int i = 0; i < member_count; i++) {
        int face = builder->members[i];
        for (int corner = shape->first_corner[face]; corner < shape->first_corner[face + 1]; corner++) {
            Vec3 p = rotate(&frame, corner_position(shape, corner));
            points[count++] = (Ranked){p.x, p.y, shape->corners[corner]};
        }
    }
    return member_count > 1 ? convex_ring(points, count, builder->ring) : count;
}

static int drop_short_sides(Ranked *ring, int count, double shortest)
{
    int kept = 1;
    for (int i = 1; i < count; i++) {
        Vec3 from_last = {ring[i].x - ring[kept - 1].x, ring[i].y - ring[kept - 1].y, 0};
        Vec3 to_first = {ring[i].x - ring[0].x, ring[i].y - ring[0].y, 0};
        if (length(from_last) > shortest && length(to_first) > shortest) ring[kept++] = ring[i];
    }
    return kept;
}

static bool is_sliver(const Ranked *ring, int count)
{
    for (int i = 0; i < count; i++) {
        const Ranked *before = &ring[(i + count - 1) % count], *after = &ring[(i + 1) % count];
        Vec3 back = unit((Vec3){before->x - ring[i].x, before->y - ring[i].y, 0});
        Vec3 ahead = unit((Vec3){after->x - ring[i].x, after->y - ring[i].y, 0});
        if (length(sub(back, ahead)) < SHARPEST_CORNER) return true;
    }
    return false;
}

static void add_patch(Builder *builder, int seed)
{
    Hull *hull = builder->hull;
    bool warped = false;
    int member_count = flood(builder, seed, &warped);
    int count = drop_short_sides(builder->ring, outline(builder, member_count), SHORTEST_SIDE * hull->radius);
    bool sliver = is_sliver(builder->ring, count);
    for (int i = 0; i < member_count; i++) {
        Face *face = &hull->faces[builder->members[i]];
        face->first_corner = builder->corners_used;
        face->corner_count = count;
        face->warped = warped;
        face->sliver = sliver;
    }
    for (int i = 0; i <= count; i++, builder->corners_used++) {
        Vec3 corner = hull->vertices[builder->ring[i < count ? i : 0].index];
        hull->corners.x[builder->corners_used] = (float)corner.x;
        hull->corners.y[builder->corners_used] = (float)corner.y;
        hull->corners.z[builder->corners_used] = (float)corner.z;
    }
}

Status ods_hull_add_patches(Hull *hull, const Polyhedron *shape)
{
    size_t faces = (size_t)hull->face_count, corners = (size_t)corner_total(shape);
    Ranked *largest_first = calloc(faces + 3 * corners, sizeof *largest_first);
    int32_t *members = malloc(faces * sizeof *members);
    Status status = largest_first && members ? STATUS_OK : STATUS_NO_MEMORY;
    if (status == STATUS_OK) {
        Builder builder = {hull, shape, members, largest_first + faces, largest_first + faces + corners, 0};
        for (int i = 0; i < hull->face_count; i++) {
            largest_first[i] = (Ranked){-length(ods_polyhedron_area(shape, i)), 0, i};
            hull->faces[i].next_in_patch = -1;
        }
        qsort(largest_first, faces, sizeof *largest_first, by_rank);
        for (int i = 0; i < hull->face_count; i++)
            if (hull->faces[largest_first[i].index].next_in_patch < 0) add_patch(&builder, largest_first[i].index);
    }
    free(largest_first);
    free(members);
    return status;
}

#include "nearest.h"

#include "../geometry/gjk.h"

#include <stdlib.h>

/* ---- the search ---- */

static bool is_over_face(Vec3 normal, Vec3 area)
{
    return squared_length(cross(area, normal)) <= PATCH_SLOPE * PATCH_SLOPE * squared_length(area);
}

/* GJK finds no direction between shapes that touch. Unless the triangle's plane parts them, it gets one once the shape
 * has drawn back a little from there. */
static Vec3 normal_of_touch(const NearestTriangles *nearest, Vec3 front, Vec3 point)
{
    const ConvexVisitor *convex = &nearest->convex;
    Vec3 up = scaled(front, copysign(1, -dot(front, point)));
    double height = dot(up, sub(convex->convex.position, point));
    if (height - extent_along(&convex->views[1], unrotate(&convex->convex.rotation, neg(up))) >= -4 * convex->rounding)
        return up;
    GjkResult closest = {.normal = up};
    const Pose back = {convex->convex.rotation, add_scaled(convex->convex.position, point, -BAND_OF_LARGER)};
    ods_gjk_distance(convex->views, &back, closest_within(INFINITY, nearest->radius), &closest);
    return closest.normal;
}

bool ods_measure_gap(NearestTriangles *nearest, const RoughGap *rough, double limit, Gap *gap)
{
    ConvexVisitor *convex = &nearest->convex;
    double ball = convex->views[1].radius;
    Vec3 front;
    if (!ods_take_triangle(convex, &rough->triangle, &front)) return false;
    Vec3 guess = vec_of_floats(rough->normal);
    GjkResult closest; /* which keeps its first normal unless another is better, so a face gives exactly its own */
    closest.normal = is_over_face(guess, front) || squared_length(guess) < 0.5
                         ? scaled(front, copysign(1, dot(guess, front)))
                         : unit(guess);
    closest.nearest = (Vec3){0, 0, 0};
    ods_gjk_distance(convex->views, &convex->convex,
                     closest_within(limit + ball, nearest->radius + length(convex->convex.position)), &closest);
    if (closest.gap - ball > limit) return false;

    Vec3 point = ods_gjk_point_on_a(&closest);
    Vec3 normal = closest.gap > 4 * convex->rounding ? normal_of_gap(&closest, MAX_ASIDE * nearest->radius)
                                                     : normal_of_touch(nearest, front, point);
    bool hits_back = is_from_behind(normal, front);
    double distance = max(closest.gap - ball, 0) + (hits_back ? 2 * convex->rounding : 0); /* a front wins a tie */
    Vec3 position = add_scaled(add(point, closest.nearest), normal, -ball);
    *gap = (Gap){position, normal, distance, rough->triangle.index, is_same_normal(normal, front), hits_back};
    return distance <= limit;
}

static int by_lower_bound(const void *a, const void *b)
{
    float first = ((const RoughGap *)a)->lower;
    float second = ((const RoughGap *)b)->lower;
    return (first > second) - (first < second);
}

static void drop_farther_half(NearestTriangles *own)
{
    qsort(own->others, (size_t)own->count, sizeof *own->others, by_lower_bound);
    own->count = MAX_ROUGH_GAPS;
    own->last_of_use = own->others[own->count - 1].lower;
}

/* A triangle that ties with it is of no use, unless that may be a front to its back. */
static void set_closest(NearestTriangles *own, const Triangle *triangle, const Gap *gap)
{
    TreeVisitor *tree = &own->convex.tree;
    own->closest = *gap;
    if (gap->distance <= own->touching) tree->limit = -1;
    if (gap->distance <= 2 * own->convex.rounding) return; /* the normal need not part the two */
    tree->cutoff_normal = gap->normal;
    tree->cutoff_level = level_of_triangle(tree, triangle, gap->normal) - tree->range +
                         (gap->is_from_behind ? -own->convex.rounding : own->convex.rounding);
}

static void refine_distance(TreeVisitor *tree, const Triangle *triangle, const Estimates *estimates, int lane)
{
    NearestTriangles *own = (NearestTriangles *)tree;
    RoughGap *rough = &own->others[own->count];
    rough->triangle = *triangle;
    rough->lower = estimates->lower[lane];
    rough->upper = estimates->upper[lane];
    rough->normal[0] = estimates->normals.x[lane];
    rough->normal[1] = estimates->normals.y[lane];
    rough->normal[2] = estimates->normals.z[lane];
    rough->corners = corners_of(estimates, lane);

    double to_beat = min(own->closest.distance - own->convex.rounding, tree->limit);
    Gap gap;
    if (max(rough->lower, 0) <= to_beat &&
        level_of_triangle(tree, triangle, tree->cutoff_normal) > tree->cutoff_level + tree->range &&
        ods_measure_gap(own, rough, to_beat, &gap))
        set_closest(own, triangle, &gap);
    own->count += rough->lower < own->last_of_use;
    if (own->count == COUNT_OF(own->others)) drop_farther_half(own);
    double of_use = min(own->closest.distance + tree->range, own->last_of_use);
    tree->limit = min(max(own->closest.distance - own->convex.rounding, of_use), tree->limit);
}

Status ods_find_nearest(const MeshQuery *query, double max_separation, NearestTriangles *nearest)
{
    TreeVisitor *tree = &nearest->convex.tree;
    bool lists_others = query->settings.limit > 1;
    ods_open_visitor(query, 0, &nearest->convex);
    nearest->radius = query->extents.radius;
    nearest->closest.distance = INFINITY;
    nearest->count = 0;
    nearest->last_of_use = lists_others ? INFINITY : -INFINITY;
    tree->refine = refine_distance;
    tree->range = lists_others ? MAX_SPECULATIVE_RANGE * nearest->radius : 0;
    tree->limit = max_separation;
    return ods_run_visitor(&nearest->convex);
}

/* ---- local minima. If a triangle's nearest part also belongs to a nearer triangle, the surface rises from there
 * towards the shape. ---- */

enum { CORNER_BUCKETS = 512 };

/* The corners of all listed triangles, hashed by place. Corner k of triangle i has the number 4 i + k + 1. */
typedef struct {
    uint16_t first[CORNER_BUCKETS];
    uint16_t next[8 * MAX_ROUGH_GAPS];
} CornerTable;

static unsigned bucket_of_corner(const Vec3 *corner)
{
    union {
        double real;
        uint64_t bits;
    } blend = {dot(*corner, SKEW_VECTOR)};
    return (unsigned)(stirred(blend.bits, 0) >> 20) % CORNER_BUCKETS;
}

static bool is_same_place(Vec3 a, Vec3 b) { return (a.x == b.x) & (a.y == b.y) & (a.z == b.z); }

/* Only a triangle whose bounds have met knows its nearest part. Over its face, any point may be that. */
static bool rises_to_neighbour(const NearestTriangles *own, const CornerTable *table, const RoughGap *rough)
{
    const Vec3 *corners = rough->triangle.corners;
    Vec3 area = cross(sub(corners[1], corners[0]), sub(corners[2], corners[0]));
    if (rough->corners % 7 == 0 || rough->upper - rough->lower > SLACK * own->radius ||
        is_over_face(vec_of_floats(rough->normal), area))
        return false;
    Vec3 first = corners[lowest_bit(rough->corners)];
    Vec3 last = corners[highest_bit(rough->corners)];
    for (unsigned i = table->first[bucket_of_corner(&first)]; i > 0; i = table->next[i]) {
        const RoughGap *other = &own->others[i / 4];
        const Vec3 *c = other->triangle.corners;
        if (other->upper < rough->lower && is_same_place(c[i % 4 - 1], first) &&
            (is_same_place(c[0], last) || is_same_place(c[1], last) || is_same_place(c[2], last)))
            return true;
    }
    return false;
}

void ods_keep_local_minima(NearestTriangles *nearest)
{
    CornerTable table;
    memset(table.first, 0, sizeof table.first);
    for (int i = 0; i < nearest->count; i++)
        for (int k = 0; k < 3; k++) {
            uint16_t *first = &table.first[bucket_of_corner(&nearest->others[i].triangle.corners[k])];
            table.next[4 * i + k + 1] = *first;
            *first = (uint16_t)(4 * i + k + 1);
        }
    bool is_kept[2 * MAX_ROUGH_GAPS];
    for (int i = 0; i < nearest->count; i++)
        is_kept[i] = nearest->others[i].lower <= nearest->convex.tree.limit &&
                     !rises_to_neighbour(nearest, &table, &nearest->others[i]);
    int count = 0;
    for (int i = 0; i < nearest->count; i++)
        if (is_kept[i]) nearest->others[count++] = nearest->others[i];
    nearest->count = count;
    qsort(nearest->others, (size_t)count, sizeof *nearest->others, by_lower_bound);
}

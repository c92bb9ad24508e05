/* The contacts of a convex geom and terrain, out to a gap.
 *
 *   1. Where the two overlap, dCollide's contacts come first.
 *   2. Find the nearest triangles, each with its closest points.
 *   3. One of those gives a contact, unless the surface rises toward the hull from its point. Then that is only
 *      the end of a triangle, and the normal would be a ghost. The back of a triangle counts only if nothing is nearer.
 *   4. Add the patch that goes with each normal. */
#pragma once
#include "../collider/collider.h"
#include "../convex/closest_points.inl"
#include "../convex/query.inl"
#include "../convex/unprepared.c"
#include "../geometry/gjk.c"
#include "../geometry/simplex.h"
#include "../geometry/transform.h"
#include "source.h"
#include "speculative_patch.inl"
#include "visitor.c"

enum { MAX_GAPS = 128 };

/* In the hull's frame. */
typedef struct {
    NativeVec3 on_hull;
    NativeVec3 normal; /* out of the hull */
    double distance;
    int32_t triangle;
    bool has_face_normal;
    bool is_from_behind;
} Gap;

typedef struct {
    ConvexVisitor source;
    Gap gaps[MAX_GAPS];
    uint8_t order[MAX_GAPS]; /* the nearest first */
    int count;
    int wanted;
} DistanceVisitor;

static double gap_along(double low, double high, double other_low, double other_high)
{
    return max(max(other_low - high, low - other_high), 0);
}

static double distance_between_boxes(Vec3 low, Vec3 high, Vec3 other_low, Vec3 other_high)
{
    return length((Vec3){gap_along(low.x, high.x, other_low.x, other_high.x),
                         gap_along(low.y, high.y, other_low.y, other_high.y),
                         gap_along(low.z, high.z, other_low.z, other_high.z)});
}

/* By the hull's box and its bounding sphere. The sphere also ranks the boxes that the hull's own meets. */
static double bound_distance(const TreeVisitor *visitor, Vec3 low, Vec3 high)
{
    const ConvexVisitor *own = (const ConvexVisitor *)visitor;
    Vec3 mean = v_plain(own->mean);
    double by_sphere = distance_between_boxes(mean, mean, low, high) - (1 + ROTATION_ERROR) * own->radius;
    double by_box = distance_between_boxes(visitor->low, visitor->high, low, high);
    return by_box > 0 ? max(by_box, by_sphere) : by_sphere - own->rounding;
}

static void keep_gap(DistanceVisitor *own, const Gap *gap)
{
    if (own->count < own->wanted) own->order[own->count] = (uint8_t)own->count, own->count++;
    int place = own->count - 1;
    uint8_t slot = own->order[place];
    for (; place > 0 && own->gaps[own->order[place - 1]].distance > gap->distance; place--)
        own->order[place] = own->order[place - 1];
    own->order[place] = slot;
    own->gaps[slot] = *gap;

    double *limit = &own->source.visitor.limit;
    *limit = min(gap->distance + MAX_SPECULATIVE_RANGE * own->source.radius, *limit);
    if (own->count == own->wanted) /* a tie with the last is of no use */
        *limit = min(own->gaps[own->order[own->count - 1]].distance - own->source.rounding, *limit);
}

static void offer_for_distance(TreeVisitor *visitor, const Triangle *triangle)
{
    DistanceVisitor *own = (DistanceVisitor *)visitor;
    const RawPair *pair = &own->source.pair;
    NativeVec3 normal;
    if (!take_triangle(&own->source, triangle, &normal)) return;

    NativeVec3 down = v_neg(v_combine(pair->into[0].basis, normal));
    GjkResult closest = {.normal = down};
    run_gjk(pair->shapes, pair->into, closest_within(visitor->limit, pair->radii[0]), &closest);
    if (closest.gap > visitor->limit) return;
    NativeVec3 direction = normal_of_gap(&closest, MAX_ASIDE * own->source.radius);
    bool is_from_behind = meets_back(direction, down);
    double distance = max(closest.gap, 0) + (is_from_behind ? 2 * own->source.rounding : 0); /* a front wins a tie */
    if (distance > visitor->limit) return;
    keep_gap(own, &(Gap){nearest_on_a(&closest.simplex, closest.nearest), direction, distance, triangle->index,
                         v_length(v_sub(direction, down)) < SAME_NORMAL, is_from_behind});
}

static bool holds_point(const Triangle *triangle, Vec3 point, double weld)
{
    const Vec3 *corners = triangle->corners;
    Vec3 normal = unit(cross(sub(corners[1], corners[0]), sub(corners[2], corners[0])));
    bool holds = squared_length(normal) > 0 && fabs(dot(normal, sub(point, corners[0]))) <= weld;
    for (int i = 0; i < 3 && holds; i++) {
        Vec3 outward = cross(sub(corners[(i + 1) % 3], corners[i]), normal);
        holds = dot(outward, sub(point, corners[i])) <= weld * length(outward);
    }
    return holds;
}

static bool rises_from(const Triangle *triangle, Vec3 point, Vec3 up, double weld)
{
    bool rises = false;
    for (int i = 0; i < 3; i++) rises |= dot(sub(triangle->corners[i], point), up) > 0.1 * weld;
    return rises && holds_point(triangle, point, weld);
}

static bool is_ghost(const Shape *source, const ConvexVisitor *own, const Gap *gap)
{
    const Transform *into_mesh = &own->pair.into[1];
    NativeVec3 in_hull = v_add_scaled(gap->on_hull, gap->normal, gap->distance);
    Vec3 point = v_plain(v_add(v_combine(into_mesh->basis, in_hull), into_mesh->position));
    Vec3 up = v_plain(v_neg(v_combine(into_mesh->basis, gap->normal)));
    double weld = WELD_DISTANCE * own->radius + own->rounding;
    const Vec3 pad = {weld, weld, weld};
    const Region region = {sub(point, pad), add(point, pad), point, weld};
    Triangles near;
    Arena arena;
    arena_open(&arena);
    bool rises = (source->kind == SHAPE_TRIMESH ? ods_gather_trimesh : ods_gather_heightfield)(
                     source->source, &region, &near, &arena) != STATUS_OK;
    for (int i = 0; !rises && i < near.count; i++) rises = rises_from(&near.at[i], point, up, weld);
    ods_arena_close(&arena);
    return rises;
}

static void add_nearest_contacts(const Shape shapes[2], const DistanceVisitor *own, int limit, Manifold *contacts)
{
    double band = band_between(own->source.radius, own->source.radius);
    bool overlaps = contacts->count > 0;
    for (int place = 0; place < own->count && contacts->count < limit; place++) {
        const Gap *gap = &own->gaps[own->order[place]];
        if (gap->distance > own->gaps[own->order[0]].distance + MAX_SPECULATIVE_RANGE * own->source.radius) break;
        if ((overlaps && gap->distance <= band) || (gap->is_from_behind && contacts->count > 0)) continue;
        add_contact_on_geom(&shapes[0], gap->on_hull, gap->normal, -gap->distance, gap->triangle, contacts);
        bool is_known = count_with_normal(contacts, v_load(contacts->points[contacts->count - 1].normal)) > 1;
        if (is_known || (contacts->count > 1 && !gap->has_face_normal && is_ghost(&shapes[1], &own->source, gap)))
            contacts->count--;
    }
}

NEVER_INLINE Status measure_mesh(Collider *collider, const Shape shapes[2], double max_gap, int limit,
                                 Manifold *contacts)
{
    Status status = collide_shapes(collider, shapes, (QuerySettings){limit, false}, contacts);
    if (status != STATUS_OK || contacts->count == limit || max_gap == 0) return status;

    DistanceVisitor own;
    own.source.visitor = (TreeVisitor){.bound = bound_distance, .offer = offer_for_distance, .limit = max_gap};
    own.count = 0;
    own.wanted = limit == 1 ? 1 : MAX_GAPS;
    status = open_visitor(shapes, &own.source);
    if (status != STATUS_OK) return status;
    if (contacts->count > 0) own.source.visitor.limit = min(max_gap, MAX_SPECULATIVE_RANGE * own.source.radius);
    status = visit_mesh(collider, &shapes[1], &own.source.visitor);
    if (status != STATUS_OK) return status;
    int overlapping = contacts->count; /* of these, only the deepest gets a patch */
    add_nearest_contacts(shapes, &own, limit, contacts);

    const PatchRequest request = {shapes, &own.source, max_gap, limit};
    for (int i = 0, end = contacts->count; i < end && contacts->count < limit && status == STATUS_OK; i++)
        if (i == 0 || i >= overlapping) status = add_terrain_patch(collider, &request, &contacts->points[i], contacts);
    return status;
}

/* The patch over which a hull hovers above terrain. The hull is pushed a little into the terrain along the normal of a
 * contact, the lead, and the points that then touch with that normal are carried back. */
#pragma once
#include "../collider/collider.h"
#include "../convex/transform.inl"
#include "../geometry/gjk.c"
#include "../geometry/gjk_cast.inl"
#include "../geometry/points.inl"
#include "../geometry/transform.h"
#include "visitor.c"

static bool is_alike(const ContactPoint *point, NativeVec3 normal)
{
    return v_length(v_sub(v_load(point->normal), normal)) < SAME_NORMAL;
}

static int count_with_normal(const Manifold *contacts, NativeVec3 normal)
{
    int count = 0;
    for (int i = 0; i < contacts->count; i++) count += is_alike(&contacts->points[i], normal);
    return count;
}

/* How far the hull reaches from its mean, against a normal in the world's frame. */
static double reach_against(const Shape *convex, const ConvexVisitor *own, NativeVec3 normal)
{
    NativeVec3 down = v_neg(into_geom(convex, normal));
    return v_dot(down,
                 v_sub(support_of_points(own->pair.shapes[0].points, down), v_of(mean_of_points(convex->points))));
}

static bool has_point_near(const Manifold *contacts, NativeVec3 position, NativeVec3 normal, double spacing)
{
    for (int i = 0; i < contacts->count; i++)
        if (v_length(v_cross(v_sub(v_load(contacts->points[i].position), position), normal)) <= spacing &&
            is_alike(&contacts->points[i], normal))
            return true;
    return false;
}

typedef struct {
    const Shape *shapes;
    const ConvexVisitor *visitor;
    double max_gap;
    int limit;
} PatchRequest;

/* The depth of a point of the terrain: minus its distance from the hull along a normal, or else zero. The one that
 * comes with a contact is only close while that is shallow. */
static double depth_by_cast(const PatchRequest *request, NativeVec3 point, NativeVec3 normal)
{
    const Shape *convex = &request->shapes[0];
    const ConvexView shapes[2] = {request->visitor->pair.shapes[0], {.kind = SUPPORT_OF_BOX}};
    Transform into[2] = {request->visitor->pair.into[0], request->visitor->pair.into[1]};
    into[0].position = into_geom(convex, v_sub(point, v_load_foreign(convex->position)));
    Hit hit = {.normal = v_neg(into_geom(convex, normal))};
    const Sweep sweep = {hit.normal, min(request->max_gap, HULL_LARGEST), 0, MAX_ASIDE * request->visitor->radius};
    return run_cast(shapes, into, &sweep, &hit) ? -hit.distance : 0;
}

/* Adds the points that come into contact along the lead's normal if the hull sinks by so much more. */
static Status add_sunken_points(Collider *collider, const PatchRequest *request, ContactPoint *lead, double sink,
                                Manifold *contacts)
{
    NativeVec3 normal = v_load(lead->normal);
    double shift = sink - min(lead->depth, 0);
    double position[4];
    Shape sunken[2] = {request->shapes[0], request->shapes[1]};
    v_store(position, v_add_scaled(v_load_foreign(sunken[0].position), normal, -shift));
    sunken[0].position = position;
    bool may_move_lead = lead->depth < 0; /* to a corner that is as close, and spans more */
    Manifold found;
    Status status = collide_shapes(collider, sunken, (QuerySettings){MAX_MESH_CONTACTS, false}, &found);
    for (const ContactPoint *point = found.points; status == STATUS_OK && point < found.points + found.count; point++) {
        if (contacts->count == request->limit || count_with_normal(contacts, normal) == MAX_CONTACTS) break;
        if (!is_alike(point, normal)) continue;
        double depth =
            point->is_on_mesh ? depth_by_cast(request, v_load(point->position), normal) : point->depth - shift;
        double slack = SLACK * request->visitor->radius;
        NativeVec3 on_hull = v_add_scaled(v_load(point->position), normal, point->is_on_mesh ? -depth : shift);
        bool belongs = depth < 0 && depth < lead->depth + slack;
        if (belongs && may_move_lead && depth >= lead->depth - DEEP_ENOUGH * request->visitor->radius) {
            v_store(lead->position, on_hull);
            lead->feature = point->feature;
        }
        may_move_lead &= !belongs;
        if (!belongs || has_point_near(contacts, on_hull, normal, slack)) continue;
        add_contact(contacts, on_hull, normal, clamp(depth, -request->max_gap, lead->depth));
        contacts->points[contacts->count - 1].feature = point->feature;
    }
    return status;
}

/* The hull sinks only halfway to its mean, or the far side of a thin wall would take over. Even so deep, it may find a
 * shorter way out sideways, and then a slight one is tried. */
static Status add_terrain_patch(Collider *collider, const PatchRequest *request, ContactPoint *lead, Manifold *contacts)
{
    double reach = reach_against(&request->shapes[0], request->visitor, v_load(lead->normal)) - max(lead->depth, 0);
    double sink = min(request->max_gap + min(lead->depth, 0), 0.5 * reach);
    double slight = SLIGHT_SINK * request->visitor->radius;
    int count = contacts->count;
    if (sink <= 0) return STATUS_OK;
    Status status = add_sunken_points(collider, request, lead, sink, contacts);
    if (status != STATUS_OK || contacts->count > count || sink <= slight) return status;
    return add_sunken_points(collider, request, lead, slight, contacts);
}

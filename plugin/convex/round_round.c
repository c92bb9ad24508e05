/* The contacts of two solids of which neither is a convex geom, out to a gap. A proxy takes the place of one, so that
 * the search for a hull and a solid serves.
 *
 * A box's proxy is exact, and so is that of a sphere or a capsule once its ball is added back. A cylinder's is a prism.
 * So two round shapes go to GJK first, which is exact and quicker, and need a proxy only if their cores overlap or
 * they lie along each other. */
#pragma once
#include "../collider/collider.h"
#include "../geometry/gjk.c"
#include "../geometry/simplex.h"
#include "../geometry/transform.h"
#include "closest_points.inl"
#include "proxy.h"
#include "solid_distance.inl"
#include "transform.inl"
#include "unprepared.c"

static inline double ball_radius_of(const Shape *shape)
{
    return shape->kind == SHAPE_SPHERE || shape->kind == SHAPE_CAPSULE ? shape->parameters[0] : 0;
}

/* For contacts that all lie on the first shape: puts them on the second, which becomes the first. */
static void reverse_contacts(Manifold *contacts)
{
    for (ContactPoint *point = contacts->points; point < contacts->points + contacts->count; point++) {
        NativeVec3 normal = v_load(point->normal);
        set_contact(point, v_add_scaled(v_load(point->position), normal, min(point->depth, 0)), v_neg(normal),
                    point->depth);
    }
}

/* The proxy stands in for the shape `own`, and has this rotation. */
static Status measure_by_proxy(Collider *collider, const Shape shapes[2], int own, const double *rotation, Range range,
                               Manifold *contacts)
{
    if (!collider->proxy) collider->proxy = malloc(MAX_PROXY_POINTS * sizeof *collider->proxy);
    if (!collider->proxy) return STATUS_NO_MEMORY;
    Shape pair[2] = {shapes[own], shapes[1 - own]};
    pair[0].kind = SHAPE_CONVEX;
    pair[0].rotation = rotation;
    pair[0].points = ods_proxy_points(&shapes[own], collider->proxy);
    bool trusted = collider->hull_cache.trusted;
    collider->hull_cache.trusted = false; /* the program's promise does not cover our array */
    contacts->count = 0;
    Status status = measure_solids(collider, pair, range, contacts);
    collider->hull_cache.trusted = trusted;
    if (own == 1) reverse_contacts(contacts);
    return status;
}

/* The shape whose proxy has the least error. */
static int better_proxy(const Shape shapes[2], const RawPair *pair)
{
    if (shapes[0].kind == SHAPE_CYLINDER && shapes[1].kind == SHAPE_CYLINDER) return pair->radii[1] < pair->radii[0];
    return shapes[0].kind == SHAPE_CYLINDER;
}

static Status measure_overlapping_cores(Collider *collider, const Shape shapes[2], int own, Manifold *contacts)
{
    Status status = measure_by_proxy(collider, shapes, own, shapes[own].rotation, (Range){INFINITY, 1}, contacts);
    if (status != STATUS_OK || contacts->count == 0) return status;
    contacts->count = 1;
    contacts->points[0].depth = max(contacts->points[0].depth, 0) + ball_radius_of(&shapes[own]);
    return STATUS_OK;
}

/* The cylinder's rotation, turned about its axis until its proxy has a corner along a direction. */
static void turn_corner_toward(const Shape *cylinder, NativeVec3 direction, double rotation[12])
{
    Pose pose = pose_of(cylinder);
    Vec3 own = unrotate(&pose.rotation, v_plain(direction));
    Vec3 turn = fabs(own.x) + fabs(own.y) > MIN_OFFSET ? unit((Vec3){own.x, own.y, 0}) : (Vec3){1, 0, 0};
    for (ptrdiff_t i = 0; i < 3; i++) {
        Vec3 row = pose.rotation.row[i];
        const double turned_row[4] = {turn.x * row.x + turn.y * row.y, turn.x * row.y - turn.y * row.x, row.z, 0};
        memcpy(rotation + 4 * i, turned_row, sizeof turned_row);
    }
}

/* With a corner toward the contact, the prism has the cylinder's own line or cap there. */
static Status add_cylinder_patch(Collider *collider, const Shape shapes[2], int own, double slack, Range range,
                                 Manifold *contacts)
{
    const ContactPoint *first = &contacts->points[0];
    double rotation[12];
    Manifold patch;
    turn_corner_toward(&shapes[own], v_load(first->normal), rotation);
    Status status = measure_by_proxy(collider, shapes, own, rotation, range, &patch);
    if (status != STATUS_OK || patch.count < 2 || fabs(patch.points[0].depth - first->depth) > slack) return status;
    if (first->depth < 0 && v_dot(v_load(first->normal), v_load(patch.points[0].normal)) < 1 - SLACK * SLACK)
        return STATUS_OK;
    contacts->count = patch.count;
    memcpy(contacts->points, patch.points, (size_t)patch.count * sizeof *patch.points);
    return STATUS_OK;
}

/* Two capsules side by side also meet at the ends of the stretch that they share. */
static void add_capsule_ends(const Shape shapes[2], double spacing, Range range, Manifold *contacts)
{
    const ContactPoint first = contacts->points[0];
    NativeVec3 normal = v_load(first.normal);
    const NativeVec3 axes[2] = {axis_of_shape(&shapes[0]), axis_of_shape(&shapes[1])};
    double cosine = v_dot(axes[0], axes[1]);
    if (fabs(cosine) < NEARLY_FLAT) return;
    NativeVec3 between = v_sub(v_load_foreign(shapes[1].position), v_load_foreign(shapes[0].position));
    double half = 0.5 * shapes[0].parameters[1];
    double other_half = 0.5 * shapes[1].parameters[1];
    bool may_move_first = true; /* to an end that is as close */
    for (int end = -1; end <= 1 && contacts->count < range.limit; end += 2) {
        double along = clamp(v_dot(between, axes[0]) + end * other_half * fabs(cosine), -half, half);
        NativeVec3 offset = v_add_scaled(v_neg(between), axes[0], along);
        offset = v_add_scaled(offset, axes[1], -clamp(v_dot(offset, axes[1]), -other_half, other_half));
        double height = v_dot(offset, normal);
        double depth = min(shapes[0].parameters[0] + shapes[1].parameters[0] - height, first.depth);
        NativeVec3 position = v_add_scaled(v_add_scaled(v_load_foreign(shapes[0].position), axes[0], along), normal,
                                           -min(shapes[0].parameters[0], max(height, 0)));
        double aside = v_length(v_add_scaled(offset, normal, -height));
        /* A point that lies aside of the normal is less deep, by about aside^2 / 2 radius. */
        if (-depth > range.max_gap || aside * aside > spacing * (shapes[1].parameters[0] + spacing)) continue;
        if (may_move_first && depth >= first.depth - DEEP_ENOUGH / SLACK * spacing) {
            v_store(contacts->points[0].position, position);
            may_move_first = false;
        }
        bool is_new = true;
        for (int i = 0; i < contacts->count; i++)
            is_new &= fabs(v_dot(v_sub(position, v_load(contacts->points[i].position)), axes[0])) > spacing;
        if (is_new) add_contact(contacts, position, normal, depth);
    }
}

static Status add_closest_of_cores(const Shape shapes[2], const RawPair *pair, const GjkResult *closest,
                                   Manifold *contacts)
{
    NativeVec3 normal = normal_of_gap(closest, MAX_ASIDE * min(pair->radii[0], pair->radii[1]));
    if (!normal_into_world(&shapes[0], normal, -1, &normal)) return STATUS_BAD_POSE;
    Transform world = world_transform(&shapes[0], &(Vec3){0, 0, 0});
    NativeVec3 on_core =
        v_add(v_combine(world.basis, nearest_on_a(&closest->simplex, closest->nearest)), world.position);
    double depth = pair->ball_radius - closest->gap;
    double ball = ball_radius_of(&shapes[0]);
    add_contact(contacts, v_add_scaled(on_core, normal, -min(ball, closest->gap)), normal, depth);
    return STATUS_OK;
}

static Status measure_two_rounds(Collider *collider, const Shape shapes[2], RawPair *pair, Range range,
                                 Manifold *contacts)
{
    double rounding = MIN_OFFSET * (pair->radii[0] + pair->radii[1]) + HULL_SMALLEST;
    double wide_gap = range.max_gap + pair->ball_radius;
    GjkResult closest = {.normal = line_between(pair)};
    run_gjk(pair->shapes, pair->into, closest_within(wide_gap, pair->radii[0] + pair->radii[1]), &closest);
    if (closest.gap > wide_gap || closest.gap - pair->ball_radius > range.max_gap) return STATUS_OK; /* by rounding */
    int own = better_proxy(shapes, pair);
    Status status = closest.gap > rounding ? add_closest_of_cores(shapes, pair, &closest, contacts)
                                           : measure_overlapping_cores(collider, shapes, own, contacts);
    bool has_sphere = shapes[0].kind == SHAPE_SPHERE || shapes[1].kind == SHAPE_SPHERE;
    if (status != STATUS_OK || contacts->count == 0 || range.limit == 1 || has_sphere) return status;

    double slack = SLACK * min(pair->radii[0], pair->radii[1]);
    if (shapes[0].kind == SHAPE_CAPSULE && shapes[1].kind == SHAPE_CAPSULE) {
        add_capsule_ends(shapes, slack, range, contacts);
        return STATUS_OK;
    }
    return add_cylinder_patch(collider, shapes, shapes[own].kind == SHAPE_CYLINDER ? own : 1 - own, 0.4 * slack, range,
                              contacts);
}

static Status measure_without_hull(Collider *collider, const Shape shapes[2], Range range, Manifold *contacts)
{
    RawPair pair;
    Status status = read_solids(&shapes[0], &shapes[1], &pair);
    if (status == STATUS_OK) status = place_solids(&shapes[0], &shapes[1], &pair);
    if (status != STATUS_OK) return status;
    if (shapes[0].kind == SHAPE_BOX) return measure_by_proxy(collider, shapes, 0, shapes[0].rotation, range, contacts);
    return measure_two_rounds(collider, shapes, &pair, range, contacts);
}

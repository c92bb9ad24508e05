#include "support/bodies.h"

#include "geometry/round.h"
#include "oracle/distances.h"
#include <stdlib.h>

#include <string.h>

Body body_of_cloud(Cloud cloud)
{
    Solid *solid = must_allocate(1, sizeof *solid);
    *solid = solid_of(cloud);
    return (Body){solid, pose_at((Vec3){0, 0, 0})};
}

Body body_of_kind(ShapeKind kind, double first, double second, double third)
{
    double half = kind == SHAPE_SPHERE ? 0 : second / 2;
    Body body = body_of_cloud(kind == SHAPE_BOX        ? cloud_box((Vec3){first / 2, second / 2, third / 2})
                              : kind == SHAPE_CYLINDER ? cloud_prism(512, first, half)
                                                       : cloud_of((Vec3[]){{0, 0, -half}, {0, 0, half}}, 2));
    return (Body){body.solid, body.pose, kind, {first, second, third}};
}

Body body_named(const char *name, Random *random)
{
    static const struct {
        const char *name;
        ShapeKind kind;
        double sizes[3];
    } kinds[] = {{"box", SHAPE_BOX, {1, 1.5, 0.8}},    {"plank", SHAPE_BOX, {30, 2, 0.01}},
                 {"sphere", SHAPE_SPHERE, {0.7}},      {"dot", SHAPE_SPHERE, {0.01}},
                 {"capsule", SHAPE_CAPSULE, {0.4, 1}}, {"rod", SHAPE_CAPSULE, {0.02, 4}},
                 {"drum", SHAPE_CYLINDER, {0.6, 1.4}}, {"disc", SHAPE_CYLINDER, {2, 0.1}}};
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(name, kinds[i].name) == 0)
            return body_of_kind(kinds[i].kind, kinds[i].sizes[0], kinds[i].sizes[1], kinds[i].sizes[2]);
    return body_of_cloud(cloud_named(name, random));
}

void body_free(Body *body)
{
    if (body->solid) solid_free((Solid *)body->solid);
    free((Solid *)body->solid);
    body->solid = NULL;
}

static double ball_of(const Body *body)
{
    return body->kind == SHAPE_SPHERE || body->kind == SHAPE_CAPSULE ? body->sizes[0] : 0;
}

static RoundBody round_of(const Body *body, Pose pose)
{
    return (RoundBody){body->kind == SHAPE_SPHERE ? 0 : body->sizes[1] / 2, body->sizes[0] - ball_of(body),
                       ball_of(body), pose};
}

double radius_of_body(const Body *body)
{
    const RoundBody round = round_of(body, body->pose);
    return is_round(body->kind) ? radius_of_round(&round) : body->solid->radius;
}

Pose pose_between(const Body *first, const Body *second)
{
    Pose back = inverse(&(Pose){first->pose.rotation, {0, 0, 0}});
    return compose(back, (Pose){second->pose.rotation, sub(second->pose.position, first->pose.position)});
}

double outside_body(const Body *body, Vec3 point)
{
    const RoundBody round = round_of(body, body->pose);
    if (is_round(body->kind)) return distance_outside_round(&round, point);
    return distance_outside(body->solid, unrotate(&body->pose.rotation, sub(point, body->pose.position)));
}

double reach_of(const Body *body, Vec3 direction)
{
    Vec3 own = unrotate(&body->pose.rotation, direction);
    const RoundBody round = round_of(body, body->pose);
    double most = -INFINITY;
    if (is_round(body->kind))
        most = round.disc_radius * hypot(own.x, own.y) + round.half_length * fabs(own.z) + round.ball_radius;
    else
        for (int i = 0; i < body->solid->cloud.count; i++) most = max(dot(own, body->solid->cloud.points[i]), most);
    return most + dot(direction, body->pose.position);
}

/* How unfit a body is to be taken as its solid. */
static double roundness(const Body *body)
{
    return body->kind == SHAPE_CYLINDER ? 2 + body->sizes[0] : is_round(body->kind);
}

double depth_between(const Body *first, const Body *second, Vec3 *direction)
{
    bool swaps = roundness(first) > roundness(second);
    const Body *a = swaps ? second : first;
    const Body *b = swaps ? first : second;
    Pose between = pose_between(a, b);
    RoundBody round = round_of(b, between);
    double depth = is_round(b->kind) ? round_depth(a->solid, &round, direction)
                                     : signed_depth(a->solid, b->solid, &between, direction);
    *direction = scaled(rotate(&a->pose.rotation, *direction), swaps ? -1 : 1);
    return depth + ball_of(a);
}

void set_gap(const Body *first, Body *second, double gap)
{
    Vec3 direction;
    double depth = depth_between(first, second, &direction);
    second->pose.position = add_scaled(second->pose.position, direction, depth + gap);
}

void move_to_depth(const Body *first, Body *second, double depth)
{
    set_gap(first, second, -depth * max(min(radius_of_body(first), radius_of_body(second)), 1e-3));
}

Pieces pieces_of_ground(const Ground *ground, Pose pose)
{
    Pieces pieces = {calloc((size_t)ground->triangle_count + 1, sizeof(Body)), 0, true};
    for (int i = 0; i < ground->triangle_count; i++) {
        Vec3 corners[3];
        ground_corners(ground, i, corners);
        if (isinf(distance_from_triangle(ground, i, corners[0]))) continue;
        pieces.at[pieces.count] = body_of_cloud(cloud_of(corners, 3));
        pieces.at[pieces.count++].pose = pose;
    }
    return pieces;
}

void pieces_free(Pieces *pieces)
{
    for (int i = 0; i < pieces->count; i++) body_free(&pieces->at[i]);
    free(pieces->at);
}

/* ---- on a ground ---- */

GroundOverlap overlap_of_body(const Ground *ground, const Body *body)
{
    const RoundBody round = round_of(body, body->pose);
    return is_round(body->kind) ? overlap_of_round(ground, &round)
                                : overlap_with_ground(ground, body->solid, &body->pose);
}

double lift_of_body(const Ground *ground, const Body *body)
{
    const RoundBody round = round_of(body, body->pose);
    return is_round(body->kind) ? lift_of_round(ground, &round) : lift_off_ground(ground, body->solid, &body->pose);
}

void sink_into(const Ground *ground, Body *body, double depth)
{
    body->pose.position.y += lift_of_body(ground, body) - depth;
}

double height_of_body(const Body *body) { return reach_of(body, (Vec3){0, 1, 0}) + reach_of(body, (Vec3){0, -1, 0}); }

#include "support/bodies.h"
#include "geometry/round.h"
#include "oracle/distances.h"

#include <float.h>
#include <string.h>

Figure figure_of_cloud(Cloud cloud) { return (Figure){SHAPE_CONVEX, {0}, solid_of(cloud), pose_at((Vec3){0, 0, 0})}; }

Figure figure_of_kind(ShapeKind kind, double first, double second, double third)
{
    double half = kind == SHAPE_SPHERE ? 0 : second / 2;
    Cloud cloud = kind == SHAPE_BOX        ? cloud_box((Vec3){first / 2, second / 2, third / 2})
                  : kind == SHAPE_CYLINDER ? cloud_prism(512, first, half)
                                           : cloud_of((Vec3[]){{0, 0, -half}, {0, 0, half}}, 2);
    return (Figure){kind, {first, kind == SHAPE_SPHERE ? 0 : second, third}, solid_of(cloud), pose_at((Vec3){0, 0, 0})};
}

Figure figure_named(const char *name, Random *random)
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
            return figure_of_kind(kinds[i].kind, kinds[i].sizes[0], kinds[i].sizes[1], kinds[i].sizes[2]);
    return figure_of_cloud(cloud_named(name, random));
}

void figure_free(Figure *figure) { solid_free(&figure->solid); }

static double ball_of(const Figure *figure)
{
    return figure->kind == SHAPE_SPHERE || figure->kind == SHAPE_CAPSULE ? figure->sizes[0] : 0;
}

static RoundBody round_of(const Figure *figure, Pose pose)
{
    return (RoundBody){figure->sizes[1] / 2, figure->sizes[0] - ball_of(figure), ball_of(figure), pose};
}

double radius_of_figure(const Figure *figure) { return figure->solid.radius + ball_of(figure); }

double band_of_figures(const Figure *first, const Figure *second)
{
    double a = radius_of_figure(first);
    double b = radius_of_figure(second);
    double farthest =
        max(length(transform(&first->pose, first->solid.mean)), length(transform(&second->pose, second->solid.mean)));
    return 1e-4 * min(a, b) + 1e-5 * max(a, b) + 4 * DBL_EPSILON * farthest + 1e-13;
}

double reach_of(const Figure *figure, Vec3 direction)
{
    Vec3 own = unrotate(&figure->pose.rotation, direction);
    double most = -INFINITY;
    for (int i = 0; i < figure->solid.cloud.count; i++) most = max(dot(own, figure->solid.cloud.points[i]), most);
    if (figure->kind == SHAPE_CYLINDER)
        most = figure->sizes[0] * hypot(own.x, own.y) + figure->sizes[1] / 2 * fabs(own.z);
    return most + ball_of(figure) + dot(direction, figure->pose.position);
}

double outside_figure(const Figure *figure, Vec3 point)
{
    RoundBody round = round_of(figure, figure->pose);
    Pose back = inverse(&figure->pose);
    return is_round(figure->kind) ? distance_outside_round(&round, point)
                                  : distance_outside(&figure->solid, transform(&back, point));
}

/* How unfit a figure is to be taken as its solid. */
static double roundness(const Figure *figure)
{
    return figure->kind == SHAPE_CYLINDER ? 2 + figure->sizes[0] : is_round(figure->kind);
}

double depth_between(const Figure *first, const Figure *second, Vec3 *direction)
{
    bool swaps = roundness(first) > roundness(second);
    const Figure *a = swaps ? second : first;
    const Figure *b = swaps ? first : second;
    Pose between = compose(inverse(&a->pose), b->pose);
    RoundBody round = round_of(b, between);
    double depth = is_round(b->kind) ? round_depth(&a->solid, &round, direction)
                                     : signed_depth(&a->solid, &b->solid, &between, direction);
    *direction = scaled(rotate(&a->pose.rotation, *direction), swaps ? -1 : 1);
    return depth + ball_of(a);
}

void set_gap(const Figure *first, Figure *second, double gap)
{
    Vec3 direction;
    double depth = depth_between(first, second, &direction);
    second->pose.position = add_scaled(second->pose.position, direction, depth + gap);
}

/* ---- asking ---- */

Shape shape_of_figure(const Figure *figure, double numbers[16])
{
    Shape shape = rig_shape_of(&(Body){&figure->solid, figure->pose}, numbers);
    shape.kind = figure->kind;
    shape.id = figure;
    shape.parameters = figure->sizes;
    return shape;
}

static TerrainContacts copy_of(Status status, const Manifold *contacts)
{
    TerrainContacts found = {.count = status == STATUS_OK ? contacts->count : -1};
    for (int i = 0; i < found.count; i++) {
        memcpy(&found.at[i].position, contacts->points[i].position, sizeof(Vec3));
        memcpy(&found.at[i].normal, contacts->points[i].normal, sizeof(Vec3));
        found.at[i].depth = contacts->points[i].depth;
        found.at[i].triangle = contacts->points[i].features[1];
    }
    return found;
}

TerrainContacts rig_measure(Collider *collider, const Shape shapes[2], double max_gap, int limit)
{
    Manifold contacts;
    return copy_of(ods_collide_shapes(collider, shapes, (QuerySettings){limit, false, max_gap}, &contacts), &contacts);
}

TerrainContacts rig_cast(Collider *collider, const Shape shapes[2], Vec3 move)
{
    Manifold contacts;
    return copy_of(ods_cast_shapes(collider, shapes, (Translation){unit(move), length(move)}, &contacts), &contacts);
}

/* ---- judging ---- */

static double slack_of(const Figure *first, const Figure *second)
{
    return band_of_figures(first, second) + CONTRACT_SLACK * min(radius_of_figure(first), radius_of_figure(second));
}

static double overlap_of_figures(const Figure *first, const Figure *second, Vec3 normal)
{
    return reach_of(first, neg(normal)) + reach_of(second, normal);
}

static const char *point_fault(const Figure *first, const Figure *second, double slack, const TerrainContacts *found,
                               int i)
{
    Vec3 position = found->at[i].position;
    double depth = found->at[i].depth;
    double twin_distance = TWIN_DISTANCE * min(radius_of_figure(first), radius_of_figure(second));
    if (!(fabs(length(found->at[i].normal) - 1) < 1e-5)) return "the normal is not a unit vector";
    if (!(depth <= found->at[0].depth + 1e-7 * fabs(depth))) return "the deepest is not first";
    for (int k = 0; k < i; k++)
        if (length(sub(position, found->at[k].position)) <= twin_distance) return "two contacts are twins";
    if (depth >= 0)
        return max(outside_figure(first, position), outside_figure(second, position)) <= depth + slack
                   ? NULL
                   : "a point is outside the overlap";
    if (!(fabs(outside_figure(first, position)) <= slack)) return "a point is not on the first shape";
    Vec3 far_end = add_scaled(position, found->at[i].normal, depth);
    return fabs(outside_figure(second, far_end)) <= slack ? NULL : "a point's far end is not on the second shape";
}

const char *distance_fault(const Figure *first, const Figure *second, double max_gap, const TerrainContacts *found)
{
    Vec3 direction;
    double depth = depth_between(first, second, &direction);
    double band = band_of_figures(first, second);
    double slack = slack_of(first, second);
    if (found->count < 0) return "refused";
    if (found->count == 0) return depth > band - max_gap ? "missed" : NULL;
    if (depth < -band - max_gap) return "invented";
    if (!(fabs(found->at[0].depth - depth) <= slack)) return "the depth is wrong";
    if (fabs(depth) > band && (depth < 0) != (found->at[0].depth < 0)) return "the depth has the wrong sign";
    if (!(overlap_of_figures(first, second, found->at[0].normal) <= depth + slack)) return "the normal is wrong";
    for (int i = 0; i < found->count; i++) {
        const char *fault = point_fault(first, second, slack, found, i);
        if (fault) return fault;
        if (found->at[i].depth < -max_gap) return "a point is too far";
    }
    return NULL;
}

static double depth_on_the_way(Figure moved, const Figure *second, Vec3 move, double share, Vec3 *direction)
{
    moved.pose.position = add_scaled(moved.pose.position, move, share);
    return depth_between(&moved, second, direction);
}

/* A gap that is closing shows that nothing is met before it has closed, and one that is not, that nothing ever is. */
static bool overlaps_on_the_way(const Figure *first, const Figure *second, Vec3 move, double band)
{
    double share = 0;
    for (int i = 0; i < 30 && share <= 1; i++) {
        Vec3 direction;
        double depth = depth_on_the_way(*first, second, move, share, &direction);
        if (depth > band) return true;
        if (dot(direction, move) <= 0) return false;
        share += (1.5 * band - depth) / dot(direction, move);
    }
    return false;
}

const char *cast_fault(const Figure *first, const Figure *second, Vec3 move, const TerrainContacts *found)
{
    double band = band_of_figures(first, second);
    double slack = slack_of(first, second);
    if (found->count < 0 || found->count > 1) return "refused";
    if (found->count == 0) return overlaps_on_the_way(first, second, move, band) ? "missed" : NULL;
    double distance = found->at[0].depth;
    Vec3 normal = found->at[0].normal;
    if (!(distance >= 0 && distance <= length(move) * (1 + 1e-6))) return "the hit is not on the way";
    if (!(fabs(length(normal) - 1) < 1e-5)) return "the normal is not a unit vector";

    Figure moved = *first;
    Vec3 direction;
    moved.pose.position = add_scaled(moved.pose.position, unit(move), distance);
    double depth = depth_between(&moved, second, &direction);
    if (depth < -band) return "the hit is too early";
    if (distance > 0 && (depth > band || dot(normal, move) > 0)) return "the hit is too late";
    if (!(overlap_of_figures(&moved, second, normal) <= depth + slack)) return "the normal is wrong";
    double outside = max(outside_figure(&moved, found->at[0].position), outside_figure(second, found->at[0].position));
    return outside <= max(depth, 0) + slack ? NULL : "the point is not where they touch";
}

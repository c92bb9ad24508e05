/* Normals are judged from the geoms' raw points, with no help from either collider. */
#include "verdicts.h"
#include "../ode/options.h"
#include "../shape/round.h"

#include <stdio.h>
#include <stdlib.h>

/* In radii of the smaller hull: odesat's own slack for a recycled answer. */
#define SMALL_DIFFERENCE 1e-2
/* In the same unit: about the band in which either answer is right. */
#define GRAZING 1e-4
#define SAME_NORMAL_COSINE 0.99985 /* one degree */

typedef enum { ONLY_ODESAT, ONLY_STOCK, NORMAL, DEPTH, UNSOUND, ABORTED, KINDS, AGREED = KINDS } Kind;

static const char *const KIND_NAMES[KINDS] = {
    "only odesat finds contact",        "only stock finds contact",
    "normals differ by over 1 degree",  "depths differ by over 1% of the radius",
    "stock gives a zero or NaN normal", "stock fails an assertion"};

typedef struct {
    Vec3 *points;
    size_t count;
    Pose pose;
} Snapshot;

typedef struct {
    double severity;
    ShapeKind partner;
    Snapshot geoms[2];
    double parameters[MAX_PARAMETERS];
    Answer answers[2];
    double overlaps[2];
} Case;

static struct {
    unsigned long long calls[SHAPE_KINDS], contacts[2], found[KINDS], overlaps_less[2];
    double seconds[SHAPE_KINDS][2];
    Case worst[KINDS];
} tallies;

/* A round shape or a ray counts as the one point where it stands. */
static size_t point_count(const Shape *shape)
{
    if (shape->kind == SHAPE_CONVEX) return shape->points.data ? shape->points.count : 0;
    return shape->kind == SHAPE_BOX ? 8 : !is_terrain(shape->kind);
}

/* Zero for a shape that is not round. */
static RoundSizes round_sizes_of(const Shape *shape)
{
    RoundSizes sizes = {0, 0, 0};
    if (is_round(shape->kind)) read_round_sizes(shape, shape->kind, &sizes);
    return sizes;
}

static bool is_solid(ShapeKind kind) { return kind != SHAPE_PLANE && kind != SHAPE_RAY && !is_terrain(kind); }
static bool is_polyhedron(ShapeKind kind) { return kind == SHAPE_CONVEX || kind == SHAPE_BOX; }

static Vec3 corner_of(const Shape *shape, size_t i)
{
    if (shape->kind == SHAPE_CONVEX) return point_at(shape->points, i);
    if (shape->kind != SHAPE_BOX) return (Vec3){0, 0, 0};
    Vec3 half = half_lengths_of(shape);
    return (Vec3){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
}

static Vec3 mean_of(const Shape *source)
{
    Vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < point_count(source); i++) sum = add(sum, corner_of(source, i));
    return scaled(sum, 1 / (double)point_count(source));
}

static double radius_of(const Shape *geom)
{
    size_t count = point_count(geom);
    Vec3 mean = mean_of(geom);
    double radius = HULL_SMALLEST;
    for (size_t i = 0; i < count; i++) radius = max(radius, length(sub(corner_of(geom, i), mean)));
    return radius + bounding_radius_of(round_sizes_of(geom));
}

static double extent_of(const Shape *geom, Vec3 direction)
{
    Pose pose = pose_of(geom);
    Vec3 local = unrotate(&pose.rotation, direction);
    double most = -INFINITY;
    for (size_t i = 0; i < point_count(geom); i++) most = max(most, dot(local, corner_of(geom, i)));
    return most + dot(direction, pose.position) + extent_of_round(round_sizes_of(geom), local);
}

/* How far a ray's contact lies under the hull's supporting plane with its normal, whichever way that points. */
static double error_of_hit(const Shape *convex, const Contact *hit)
{
    double height = dot(hit->normal, hit->position);
    return min(fabs(extent_of(convex, hit->normal) - height), fabs(extent_of(convex, neg(hit->normal)) + height));
}

/* How far the convex geom must move along a contact's normal to come clear. */
static double overlap_along(const Shape shapes[2], const Contact *contact)
{
    Vec3 normal = contact->normal;
    if (shapes[1].kind == SHAPE_RAY) return error_of_hit(&shapes[0], contact);
    if (is_terrain(shapes[1].kind)) return NAN; /* no one plane bounds it */
    return extent_of(&shapes[0], neg(normal)) +
           (shapes[1].kind == SHAPE_PLANE ? shapes[1].parameters[3] : extent_of(&shapes[1], normal));
}

bool ods_can_compare(const Shape shapes[2])
{
    if (shapes[1].kind == SHAPE_TRIMESH && shapes[1].terrain->mesh.triangle_count < 2) return false;
    for (int i = 0; i < (shapes[1].kind == SHAPE_PLANE || is_terrain(shapes[1].kind) ? 1 : 2); i++) {
        const Shape *geom = &shapes[i];
        if (point_count(geom) == 0) return false;
        Pose pose = pose_of(geom);
        if (!isfinite(length(transform(&pose, mean_of(geom))))) return false;
    }
    bool has_sizes = is_round(shapes[1].kind) || shapes[1].kind == SHAPE_RAY;
    for (int i = 0; has_sizes && i < partner_of(shapes[1].kind).parameter_count; i++)
        if (!isgreaterequal(shapes[1].parameters[i], 0) || (is_solid(shapes[1].kind) && isinf(shapes[1].parameters[i])))
            return false;
    return true;
}

static Kind classify(const Shape shapes[2], Case *found)
{
    const Answer *ours = &found->answers[0];
    const Answer *stock = &found->answers[1];
    if (stock->count < 0) return ABORTED;
    if (!stock->sound) return UNSOUND;
    if (ours->count == 0 && stock->count == 0) return AGREED;
    double radius = radius_of(&shapes[0]);
    if (is_solid(shapes[1].kind)) radius = min(radius, radius_of(&shapes[1]));
    for (int i = 0; i < 2; i++)
        if (found->answers[i].count > 0) found->overlaps[i] = overlap_along(shapes, &found->answers[i].deepest);
    found->severity = fabs(ours->deepest.depth - stock->deepest.depth) / radius;
    if (shapes[1].kind == SHAPE_RAY && ours->count != stock->count) return ours->count ? ONLY_ODESAT : ONLY_STOCK;
    if (ours->count == 0 || stock->count == 0)
        return found->severity < GRAZING ? AGREED : ours->count ? ONLY_ODESAT : ONLY_STOCK;
    if (dot(ours->deepest.normal, stock->deepest.normal) > SAME_NORMAL_COSINE)
        return found->severity > SMALL_DIFFERENCE ? DEPTH : AGREED;
    if (is_terrain(shapes[1].kind)) {
        found->severity = length(sub(ours->deepest.normal, stock->deepest.normal));
        return NORMAL;
    }
    found->severity = fabs(found->overlaps[0] - found->overlaps[1]) / radius;
    tallies.overlaps_less[found->overlaps[1] < found->overlaps[0]] += found->severity > GRAZING;
    return NORMAL;
}

static Snapshot snapshot_of(const Shape *geom)
{
    size_t count = point_count(geom);
    Snapshot snapshot = {count ? malloc(count * sizeof(Vec3)) : NULL, 0, pose_of(geom)};
    for (; snapshot.points && snapshot.count < count; snapshot.count++)
        snapshot.points[snapshot.count] = corner_of(geom, snapshot.count);
    return snapshot;
}

void ods_judge_answers(const Shape shapes[2], const Answer *ours, const Answer *stock)
{
    ShapeKind partner = shapes[1].kind;
    Case found = {.partner = partner, .answers = {*ours, *stock}};
    tallies.calls[partner]++;
    for (int i = 0; i < 2; i++) {
        tallies.seconds[partner][i] += found.answers[i].seconds;
        tallies.contacts[i] += found.answers[i].count > 0 ? (unsigned)found.answers[i].count : 0;
    }
    Kind kind = classify(shapes, &found);
    if (kind == AGREED) return;
    Case *worst = &tallies.worst[kind];
    if (tallies.found[kind]++ > 0 && found.severity <= worst->severity) return;
    found.geoms[0] = snapshot_of(&shapes[0]);
    for (int i = 0; i < partner_of(partner).parameter_count; i++) found.parameters[i] = shapes[1].parameters[i];
    if (partner != SHAPE_PLANE) found.geoms[1] = snapshot_of(&shapes[1]);
    for (int i = 0; i < 2; i++) free(worst->geoms[i].points);
    *worst = found;
}

/* ---- the report ---- */

#define PRINT(...) ((void)fprintf(stderr, __VA_ARGS__))

static void print_vectors(const char *label, int geom, const Vec3 *vectors, size_t count)
{
    PRINT("    %s%d = {", label, geom);
    for (size_t i = 0; i < count; i++)
        PRINT("%s%.17g, %.17g, %.17g", i ? ",  " : "", vectors[i].x, vectors[i].y, vectors[i].z);
    PRINT("}\n");
}

static void print_case(Kind kind, const Case *worst)
{
    PRINT("  worst case of \"%s\" (convex-%s):\n", KIND_NAMES[kind], partner_of(worst->partner).name);
    for (int i = 0; i < 2; i++) {
        const Answer *answer = &worst->answers[i];
        Vec3 n = answer->deepest.normal;
        PRINT("    %-7s", i ? "stock:" : "odesat:");
        if (answer->count <= 0) PRINT(" no contact\n");
        else if (kind >= UNSOUND || is_terrain(worst->partner))
            PRINT(" depth %g, normal (%g, %g, %g)\n", answer->deepest.depth, n.x, n.y, n.z);
        else
            PRINT(" depth %g, normal (%g, %g, %g), real overlap along it %g\n", answer->deepest.depth, n.x, n.y, n.z,
                  worst->overlaps[i]);
    }
    if (kind == NORMAL && !is_terrain(worst->partner))
        PRINT("    %s's normal overlaps less\n", worst->overlaps[1] < worst->overlaps[0] ? "stock" : "odesat");
    for (int i = 0; i < (worst->partner == SHAPE_PLANE ? 1 : 2); i++) {
        if (i == 0 || is_polyhedron(worst->partner))
            print_vectors("points", i + 1, worst->geoms[i].points, worst->geoms[i].count);
        print_vectors("position", i + 1, &worst->geoms[i].pose.position, 1);
        print_vectors("rotation_rows", i + 1, worst->geoms[i].pose.rotation.row, 3);
    }
    for (int i = 0; i < 2 && is_terrain(worst->partner); i++)
        if (worst->answers[i].count > 0)
            print_vectors("contact_of_answer", i + 1, &worst->answers[i].deepest.position, 1);
    if (is_polyhedron(worst->partner) || is_terrain(worst->partner)) return;
    PRINT("    %s = {", partner_of(worst->partner).name);
    for (int i = 0; i < partner_of(worst->partner).parameter_count; i++)
        PRINT("%s%.17g", i ? ", " : "", worst->parameters[i]);
    PRINT("}\n");
}

void ods_print_verdicts(void)
{
    unsigned long long calls = 0;
    for (int i = 0; i < SHAPE_KINDS; i++) calls += tallies.calls[i];
    if (calls == 0) return;
    PRINT("odesat: compared %llu calls; the program was given %s's contacts\n", calls,
          ods_options()->compare == COMPARE_FEED_STOCK ? "stock" : "odesat");
    PRINT("  %-18s %12s %12s %12s   (times include reading the clock)\n", "", "calls", "odesat ms", "stock ms");
    for (ShapeKind i = SHAPE_CONVEX; i < SHAPE_KINDS; i++)
        PRINT("  convex-%-11s %12llu %12.3f %12.3f\n", partner_of(i).name, tallies.calls[i],
              1e3 * tallies.seconds[i][0], 1e3 * tallies.seconds[i][1]);
    PRINT("  contacts: odesat %llu, stock %llu\n  disagreements:\n", tallies.contacts[0], tallies.contacts[1]);
    for (int kind = 0; kind < KINDS; kind++) PRINT("  %12llu  %s\n", tallies.found[kind], KIND_NAMES[kind]);
    PRINT("  where the normals differ, odesat's overlaps less %llu times and stock's %llu times\n",
          tallies.overlaps_less[0], tallies.overlaps_less[1]);
    for (int kind = 0; kind < KINDS; kind++)
        if (tallies.found[kind]) print_case((Kind)kind, &tallies.worst[kind]);
}

#include "raw_shapes.h"

#include "../mesh/mesh_arrays.h"
#include "../mesh/pair.h"
#include "../ode/classes.h"

/* More would only hide the contacts in a drawing. */
enum { KEPT_TRIANGLES = 2000 };

/* So many corners stand for a trimesh, when its size is measured. */
enum { SAMPLED_CORNERS = 64 };

/* A round shape or a ray counts as the one point where it stands. */
static size_t point_count(const Shape *shape)
{
    if (shape->kind == SHAPE_CONVEX) return shape->points.data ? shape->points.count : 0;
    if (shape->kind == SHAPE_TRIMESH) return shape->source->mesh.triangle_count > 0 ? SAMPLED_CORNERS : 0;
    return shape->kind == SHAPE_BOX ? 8 : !is_mesh(shape->kind);
}

static Vec3 corner_in(const TriangleSource *source, int32_t triangle, ptrdiff_t corner)
{
    Vec3 corners[3];
    if (!source->mesh.fetch) return corner_of(&source->mesh, triangle, corner);
    source->mesh.fetch(source->context, triangle, corners);
    return corners[corner];
}

/* Zero for a shape that is not round. */
static RoundSizes round_sizes_of(const Shape *shape)
{
    RoundSizes sizes = {0, 0, 0};
    if (is_round(shape->kind)) read_round_sizes(shape, shape->kind, &sizes);
    return sizes;
}

static bool is_solid(ShapeKind kind) { return kind != SHAPE_PLANE && kind != SHAPE_RAY && !is_mesh(kind); }
static bool is_polyhedron(ShapeKind kind) { return kind == SHAPE_CONVEX || kind == SHAPE_BOX; }

Vec3 ods_point_of(const Shape *shape, size_t i)
{
    if (shape->kind == SHAPE_CONVEX) return point_at(shape->points, i);
    if (shape->kind == SHAPE_TRIMESH)
        return corner_in(shape->source, (int32_t)(i * (uint64_t)shape->source->mesh.triangle_count / SAMPLED_CORNERS),
                         (ptrdiff_t)i % 3);
    if (shape->kind != SHAPE_BOX) return (Vec3){0, 0, 0};
    Vec3 half = half_lengths_of(shape);
    return (Vec3){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
}

Vec3 ods_mean_of(const Shape *shape)
{
    Vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < point_count(shape); i++) sum = add(sum, ods_point_of(shape, i));
    return scaled(sum, 1 / (double)point_count(shape));
}

static double radius_of(const Shape *geom)
{
    size_t count = point_count(geom);
    Vec3 mean = ods_mean_of(geom);
    double radius = HULL_SMALLEST;
    for (size_t i = 0; i < count; i++) radius = max(radius, length(sub(ods_point_of(geom, i), mean)));
    return radius + bounding_radius_of(round_sizes_of(geom));
}

static double extent_of(const Shape *geom, Vec3 direction)
{
    Pose pose = pose_of(geom);
    Vec3 local = unrotate(&pose.rotation, direction);
    double most = -INFINITY;
    for (int32_t i = 0; geom->kind == SHAPE_TRIMESH && i / 3 < geom->source->mesh.triangle_count; i++)
        most = max(most, dot(local, corner_in(geom->source, i / 3, i % 3)));
    for (size_t i = 0; i < point_count(geom); i++) most = max(most, dot(local, ods_point_of(geom, i)));
    return most + dot(direction, pose.position) + extent_of_round(round_sizes_of(geom), local);
}

/* How far a ray's contact lies under the hull's supporting plane with its normal, whichever way that points. */
static double error_of_hit(const Shape *convex, const Contact *hit)
{
    double height = dot(hit->normal, hit->position);
    return min(fabs(extent_of(convex, hit->normal) - height), fabs(extent_of(convex, neg(hit->normal)) + height));
}

/* Square to the surface, if the normal is that of the surface. */
static double error_of_hit_on_field(const Shape *field, const Contact *hit)
{
    const Pose pose = pose_of(field);
    Vec3 point = unrotate(&pose.rotation, sub(hit->position, pose.position));
    double height = point.y - ods_height_of_surface(field->source, point);
    return isfinite(height) ? fabs(height * unrotate(&pose.rotation, hit->normal).y) : NAN;
}

double ods_ball_around_mesh(const Shape *trimesh, Vec3 *center)
{
    const TreeNode *root = trimesh->source->mesh.tree;
    const Pose pose = pose_of(trimesh);
    Vec3 low = root ? sub(vec_of_floats(root->center), vec_of_floats(root->extents)) : (Vec3){0, 0, 0};
    Vec3 high = root ? add(vec_of_floats(root->center), vec_of_floats(root->extents)) : low;
    if (!root && !ods_measure_trimesh(trimesh->source, &low, &high, &(bool){false})) low = high = (Vec3){0, 0, 0};
    *center = transform(&pose, scaled(add(low, high), 0.5));
    return 0.5 * length(sub(high, low));
}

bool ods_gather_around(const Shape *mesh, Vec3 center, double radius, Triangles *near, Arena *arena)
{
    const Pose pose = pose_of(mesh);
    center = unrotate(&pose.rotation, sub(center, pose.position));
    if (!is_in_range(center) || !islessequal(radius, HULL_LARGEST)) return false;
    const Vec3 corner = {radius, radius, radius};
    const Region region = region_of(sub(center, corner), add(center, corner), center, radius);
    TriangleSource source = *mesh->source;
    if (mesh->kind == SHAPE_TRIMESH) source.mesh.filter = NULL;
    return gather_triangles(&(Shape){mesh->kind, .source = &source}, &region, descent_in(ods_backend(0)), near,
                            arena) == STATUS_OK;
}

double ods_overlap_along(const Shape shapes[2], const Contact *contact)
{
    Vec3 normal = contact->normal;
    if (shapes[1].kind == SHAPE_RAY) return error_of_hit(&shapes[0], contact);
    if (shapes[0].kind == SHAPE_RAY) return error_of_hit_on_field(&shapes[1], contact);
    if (is_mesh(shapes[1].kind)) return NAN; /* no one plane bounds it */
    return extent_of(&shapes[0], neg(normal)) +
           (shapes[1].kind == SHAPE_PLANE ? shapes[1].parameters[3] : extent_of(&shapes[1], normal));
}

static bool has_sound_sizes(const Shape *shape)
{
    RoundSizes sizes;
    if (shape->kind == SHAPE_RAY) return isgreaterequal(shape->parameters[0], 0);
    return !is_round(shape->kind) || read_round_sizes(shape, shape->kind, &sizes);
}

bool ods_can_compare(const Shape shapes[2])
{
    for (int i = 0; i < 2; i++)
        if (shapes[i].kind == SHAPE_TRIMESH && shapes[i].source->mesh.triangle_count < 2) return false;
    for (int i = 0; i < (shapes[1].kind == SHAPE_PLANE || is_mesh(shapes[1].kind) ? 1 : 2); i++) {
        const Shape *geom = &shapes[i];
        if (point_count(geom) == 0) return false;
        Pose pose = pose_of(geom);
        if (!isfinite(length(transform(&pose, ods_mean_of(geom))))) return false;
    }
    return has_sound_sizes(&shapes[0]) && has_sound_sizes(&shapes[1]);
}

/* A ray on a heightfield has no size of its own, and takes a cell's. */
static double radius_of_first(const Shape shapes[2])
{
    if (shapes[0].kind != SHAPE_RAY) return radius_of(&shapes[0]);
    const Heightfield *field = &shapes[1].source->field;
    return max(max(field->width / max(field->columns - 1, 1), field->depth / max(field->rows - 1, 1)), HULL_SMALLEST);
}

/* The positions may have been floats. */
Tolerances ods_tolerances_for(const Shape shapes[2], bool single)
{
    double first = radius_of_first(shapes);
    double second = is_solid(shapes[1].kind) || shapes[0].kind == shapes[1].kind ? radius_of(&shapes[1]) : first;
    double band = band_between(max(first, second), min(first, second)) +
                  (single ? 4 * FLOAT_ROUNDING : DOUBLE_ROUNDING) * length(vec_of(shapes[0].position));
    return (Tolerances){min(first, second), band, band + SLACK * min(first, second)};
}

static void copy_triangles_around(const Shape *mesh, Vec3 focus, double reach, int room, Snapshot *snapshot)
{
    Triangles near;
    Arena arena;
    arena_open(&arena);
    if (ods_gather_around(mesh, focus, reach, &near, &arena))
        for (int i = 0; i < near.count && i < room; i++)
            for (int k = 0; k < 3; k++) snapshot->points[snapshot->point_count++] = near.at[i].corners[k];
    ods_arena_close(&arena);
}

/* Those around the first geom; around the contact if that is another mesh; and around each hit of a ray. */
static void copy_near_triangles(const Shape shapes[2], int index, Case *found)
{
    Pose pose = pose_of(&shapes[0]);
    double reach = 1.5 * ods_tolerances_for(shapes, false).radius;
    Vec3 focus = is_solid(shapes[0].kind) ? transform(&pose, ods_mean_of(&shapes[0])) : first_contact_in(found);
    const Answer *stocks = &found->answers[SIDE_STOCK];
    double apart =
        shapes[0].kind == SHAPE_RAY && stocks->count > 0 ? length(sub(stocks->contacts[0].position, focus)) : 0;
    bool has_two_places = apart > 4 * reach;
    reach = has_two_places ? clamp(0.15 * apart, reach, 6 * reach) : reach + apart;
    copy_triangles_around(&shapes[index], focus, reach, KEPT_TRIANGLES, &found->geoms[index]);
    if (has_two_places)
        copy_triangles_around(&shapes[index], stocks->contacts[0].position, reach, KEPT_TRIANGLES,
                              &found->geoms[index]);
}

void ods_take_snapshots(const Shape shapes[2], Case *found)
{
    Snapshot *snapshots = found->geoms;
    for (int i = 0; i < 2; i++) {
        Snapshot *snapshot = &snapshots[i];
        snapshot->kind = shapes[i].kind;
        for (int k = 0; k < class_of(shapes[i].kind).parameter_count; k++)
            snapshot->parameters[k] = shapes[i].parameters[k];
        size_t count = is_polyhedron(shapes[i].kind) ? point_count(&shapes[i]) : 0;
        snapshot->point_count = count < KEPT_POINTS ? (uint32_t)count : KEPT_POINTS;
        for (uint64_t k = 0; k < snapshot->point_count; k++) /* of too many, an even sample */
            snapshot->points[k] = ods_point_of(&shapes[i], (size_t)(k * count / snapshot->point_count));
        if (shapes[i].kind != SHAPE_PLANE) snapshot->pose = pose_of(&shapes[i]);
    }
    for (int i = 0; i < 2; i++)
        if (is_mesh(shapes[i].kind)) copy_near_triangles(shapes, i, found);
}

/* A box or a round shape against a plane, and any solid that moves towards one. A hull at rest is in hull_plane.inl. */
#include "../geometry/reduction.h"
#include "../geometry/sweep.h"
#include "pairs.h"

typedef struct {
    ConvexView view;
    double radius;
    Pose world;
    Vec3 normal;   /* of the plane */
    Vec3 up;       /* the same, in the solid's frame */
    double height; /* of its origin */
} SolidOverPlane;

static Status view_over_plane(const Collider *collider, const Shape shapes[2], SolidOverPlane *pair)
{
    Status status = ods_view_shape(&shapes[0], &collider->settings.backend->scans, &pair->view);
    if (status == STATUS_OK) status = ods_bounding_radius(&pair->view, &pair->radius);
    if (status != STATUS_OK) return status;
    pair->world = pose_of(&shapes[0]);
    pair->normal = vec_of(shapes[1].parameters);
    pair->up = unrotate(&pair->world.rotation, pair->normal);
    pair->height = dot(pair->normal, pair->world.position) - shapes[1].parameters[3];
    bool is_sound =
        isfinite(pair->height) && isfinite(squared_length(pair->normal)) && is_orthonormal(&pair->world.rotation);
    return is_sound ? STATUS_OK : STATUS_BAD_POSE;
}

/* The lowest is first. */
static int list_outer_points(const SolidOverPlane *pair, ShapeKind kind, Vec3 points[8])
{
    if (kind != SHAPE_BOX) return points_of_round(pair->view.round, pair->up, points);
    const Vec3 down = neg(pair->up);
    Vec3 lowest = pair->view.support(&pair->view, &down);
    for (int i = 0; i < 8; i++)
        points[i] = (Vec3){i & 1 ? -lowest.x : lowest.x, i & 2 ? -lowest.y : lowest.y, i & 4 ? -lowest.z : lowest.z};
    return 8;
}

Status ods_collide_solid_plane(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold)
{
    SolidOverPlane pair;
    Status status = view_over_plane(collider, shapes, &pair);
    if (status != STATUS_OK) return status;
    Vec3 points[8];
    int count = list_outer_points(&pair, shapes[0].kind, points);
    double deepest = -pair.height - dot(pair.up, points[0]);
    if (deepest < -settings.max_separation) return STATUS_OK;

    Arena arena; /* which has room for so few */
    arena_open(&arena);
    double size = max(pair.radius, HULL_SMALLEST);
    double range = min(deepest + settings.max_separation, 2 * size);
    PointList within = {.arena = &arena};
    for (int i = 0; i < count; i++) {
        double rank = range - max(dot(pair.up, sub(points[i], points[0])), 0);
        if (rank >= 0) add_point(&within, points[i], pair.up, rank, i, NO_FEATURE);
    }
    LocalContact chosen[MAX_MESH_CONTACTS];
    count = ods_choose_contacts(&(ShapeBounds){{0, 0, 0}, size, size, size}, &within, settings.limit, chosen);
    for (int i = 0; i < count; i++) {
        Vec3 point = points[chosen[i].triangle];
        add_to_manifold(manifold, transform(&pair.world, point), pair.normal,
                        clamp(-pair.height - dot(pair.up, point), -settings.max_separation, deepest));
    }
    return STATUS_OK;
}

Status ods_cast_at_plane(Collider *collider, const Shape shapes[2], Translation move, Manifold *manifold)
{
    SolidOverPlane pair;
    Status status = view_over_plane(collider, shapes, &pair);
    if (status != STATUS_OK) return status;
    const Vec3 down = neg(pair.up);
    Vec3 lowest = add_scaled(pair.view.support(&pair.view, &down), down, pair.view.radius);
    double gap = pair.height - dot(down, lowest);
    double rate = -dot(pair.normal, move.direction);
    double room = move.sweep ? room_to_close(move.sweep, gap, rate) : gap;
    if (room > max(rate, 0) * move.length) return STATUS_OK;
    double distance = room > 0 ? min(room / rate, move.length) : 0;
    Vec3 point = add_scaled(transform(&pair.world, lowest), move.direction, distance);
    add_to_manifold(manifold, add_scaled(point, pair.normal, rate * distance - gap), pair.normal, distance);
    return STATUS_OK;
}

#include "visitor.h"

#include "pair.h"

void ods_judge_waiting(TreeVisitor *visitor)
{
    static const int32_t numbers[LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    Estimates estimates;
    int count = visitor->waiting_count;
    visitor->waiting_count = 0;
    visitor->kernel->estimate(&visitor->shape, visitor->waiting, count, visitor->limit, visitor->range, &estimates);
    Lanes left = lanes_select(lanes_first(count), lanes_neg(lanes_load(estimates.lower)), lanes_splat(-INFINITY));
    for (Maximum lowest; lowest = lanes_argmax(left), is_within_limit(visitor, -lowest.score);) {
        const Triangle *triangle = &visitor->waiting[lowest.lane];
        if (passes_cutoff(visitor, triangle)) visitor->refine(visitor, triangle, &estimates, lowest.lane);
        left = lanes_select(lanes_equal(numbers, lowest.lane), lanes_splat(-INFINITY), left);
    }
}

void ods_open_visitor(const MeshQuery *query, double skin, ConvexVisitor *visitor)
{
    const Pose own = pose_of(&query->shapes[0]);
    double radius = query->extents.radius + skin;
    Vec3 center = transform(&query->pose, query->mean);
    visitor->query = query;
    visitor->convex = (Pose){query->pose.rotation, neg(rotate(&query->pose.rotation, query->mean))};
    visitor->world = (Pose){pose_of(&query->shapes[1]).rotation, transform(&own, query->mean)};
    visitor->rounding = MIN_OFFSET * (radius + length(query->mean)) + DOUBLE_ROUNDING * length(center) + HULL_SMALLEST;
    visitor->views[0] = ods_view_triangle(visitor->corners);
    visitor->views[1] = query->view;
    visitor->views[1].radius += skin;

    TreeVisitor *tree = &visitor->tree;
    double margin = visitor->rounding + ROTATION_ERROR * radius + skin;
    const Vec3 pad = {margin, margin, margin};
    tree->kernel = &query->collider->settings.backend->mesh->search;
    tree->shape = (LaneShape){.ball_radius = (float)visitor->views[1].radius,
                              .radius = (float)(query->extents.radius + margin),
                              .center = center};
    set_floats(tree->shape.low, sub(query->extents.low, pad));
    set_floats(tree->shape.high, add(query->extents.high, pad));
    tree->met_bad_data = false;
    tree->range = 0;
    tree->cutoff_normal = (Vec3){0, 0, 0};
    tree->cutoff_level = -INFINITY;
    tree->waiting_count = 0;
}

/* A geom's points, a box's corners, or the ends of a round shape's axis. */
static Vec3 point_of_core(const MeshQuery *query, uint32_t index)
{
    const ConvexView *view = &query->view;
    if (query->shapes[0].kind == SHAPE_CONVEX) return sub(point_at(view->points, index), query->mean);
    Vec3 half = query->shapes[0].kind == SHAPE_BOX ? view->half_lengths : (Vec3){0, 0, view->round.half_length};
    return (Vec3){index & 4 ? half.x : -half.x, index & 2 ? half.y : -half.y, index & 1 ? half.z : -half.z};
}

static bool copy_core(const MeshQuery *query, Arena *arena, LaneShape *shape)
{
    ShapeKind kind = query->shapes[0].kind;
    shape->count = kind == SHAPE_CONVEX ? query->view.points.count : kind == SHAPE_BOX ? 8 : 2;
    shape->points = shape->count <= INT32_MAX ? arena_take(arena, (int)shape->count, sizeof *shape->points) : NULL;
    if (!shape->points) return false;
    for (uint32_t i = 0; i < shape->count; i++)
        set_floats(shape->points[i], rotate(&query->pose.rotation, point_of_core(query, i)));
    shape->disc_radius = is_round(kind) ? (float)query->view.round.disc_radius : 0;
    set_floats(shape->disc_axis, rotate(&query->pose.rotation, (Vec3){0, 0, 1}));
    return true;
}

Status ods_run_visitor(ConvexVisitor *visitor)
{
    const MeshQuery *query = visitor->query;
    TreeVisitor *tree = &visitor->tree;
    const Shape *mesh = &query->shapes[1];
    arena_open(query->arena);
    Status status = !copy_core(query, query->arena, &tree->shape) ? STATUS_NO_MEMORY
                    : mesh->kind == SHAPE_TRIMESH                 ? ods_visit_trimesh(mesh->source, tree, query->arena)
                                                                  : ods_visit_heightfield(mesh->source, tree);
    if (status == STATUS_OK && tree->waiting_count > 0) ods_judge_waiting(tree);
    ods_arena_close(query->arena);
    query->collider->met_bad_triangle |= visitor->tree.met_bad_data;
    return status;
}

bool ods_take_triangle(ConvexVisitor *visitor, const Triangle *triangle, Vec3 *normal)
{
    const Vec3 *corners = triangle->corners;
    const Vec3 sides[3] = {sub(corners[1], corners[0]), sub(corners[2], corners[0]), sub(corners[2], corners[1])};
    Vec3 area = cross(sides[0], sides[1]);
    double longest = max(squared_length(sides[0]), max(squared_length(sides[1]), squared_length(sides[2])));
    *normal = unit(area);
    for (int i = 0; i < 3; i++) visitor->corners[i] = sub(corners[i], visitor->tree.shape.center);
    return length(area) > MIN_TRIANGLE_WIDTH * longest;
}

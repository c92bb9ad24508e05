#include "visitor.h"

void ods_open_visitor(const MeshQuery *query, ConvexVisitor *visitor)
{
    const Pose own = pose_of(&query->shapes[0]);
    double radius = query->extents.radius;
    visitor->query = query;
    visitor->center = transform(&query->pose, query->mean);
    visitor->convex = (Pose){query->pose.rotation, neg(rotate(&query->pose.rotation, query->mean))};
    visitor->world = (Pose){pose_of(&query->shapes[1]).rotation, transform(&own, query->mean)};
    visitor->rounding =
        MIN_OFFSET * (radius + length(query->mean)) + DOUBLE_ROUNDING * length(visitor->center) + HULL_SMALLEST;
    visitor->views[0] = ods_view_triangle(visitor->corners);
    visitor->views[1] = query->view;

    double margin = visitor->rounding + ROTATION_ERROR * radius;
    const Vec3 pad = {margin, margin, margin};
    visitor->tree.low = sub(add(visitor->center, query->extents.low), pad);
    visitor->tree.high = add(add(visitor->center, query->extents.high), pad);
    visitor->tree.met_bad_data = false;
}

Status ods_run_visitor(ConvexVisitor *visitor)
{
    Status status = visit_triangles(&visitor->query->shapes[1], &visitor->tree);
    visitor->query->collider->met_bad_triangle |= visitor->tree.met_bad_data;
    return status;
}

bool ods_take_triangle(ConvexVisitor *visitor, const Triangle *triangle, Vec3 *normal)
{
    const Vec3 *corners = triangle->corners;
    const Vec3 sides[3] = {sub(corners[1], corners[0]), sub(corners[2], corners[0]), sub(corners[2], corners[1])};
    Vec3 area = cross(sides[0], sides[1]);
    double longest = max(squared_length(sides[0]), max(squared_length(sides[1]), squared_length(sides[2])));
    *normal = unit(area);
    for (int i = 0; i < 3; i++) visitor->corners[i] = sub(corners[i], visitor->center);
    return length(area) > MIN_TRIANGLE_WIDTH * longest;
}

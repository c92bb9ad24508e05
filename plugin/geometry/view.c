#include "view.h"

static Vec3 support_of_box(const ConvexView *view, const Vec3 *direction)
{
    Vec3 half = view->half_lengths;
    return (Vec3){copysign(half.x, direction->x), copysign(half.y, direction->y), copysign(half.z, direction->z)};
}

static Vec3 support_of_round(const ConvexView *view, const Vec3 *direction)
{
    return support_of_core(view->round, *direction);
}

static Vec3 support_of_triangle(const ConvexView *view, const Vec3 *direction)
{
    const Vec3 *corners = view->triangle;
    int best = dot(*direction, corners[1]) > dot(*direction, corners[0]);
    return corners[dot(*direction, corners[2]) > dot(*direction, corners[best]) ? 2 : best];
}

ConvexView ods_view_round(RoundSizes sizes)
{
    return (ConvexView){support_of_round, sizes.ball_radius, .round = sizes};
}
ConvexView ods_view_triangle(const Vec3 corners[3]) { return (ConvexView){support_of_triangle, .triangle = corners}; }

Status ods_view_shape(const Shape *shape, const PointScans *scans, ConvexView *view)
{
    if (shape->kind == SHAPE_CONVEX) {
        *view = (ConvexView){scans->support, 0, scans, .points = shape->points};
        return is_empty(shape->points) ? STATUS_EMPTY : STATUS_OK;
    }
    if (shape->kind == SHAPE_BOX) {
        *view = (ConvexView){support_of_box, .half_lengths = half_lengths_of(shape)};
        return STATUS_OK;
    }
    RoundSizes sizes;
    bool is_sound = read_round_sizes(shape, shape->kind, &sizes);
    *view = ods_view_round(sizes);
    return is_sound ? STATUS_OK : STATUS_BAD_SIZE;
}

Status ods_bounding_radius(const ConvexView *view, double *radius)
{
    if (view->scans) *radius = view->scans->radius(view->points);
    else *radius = view->support == support_of_box ? length(view->half_lengths) : bounding_radius_of(view->round);
    return islessequal(*radius, 2 * HULL_LARGEST) ? STATUS_OK : STATUS_BAD_POINTS;
}

Status ods_measure_extents(const ConvexView *view, const Mat3 *axes, Vec3 *mean, Extents *extents)
{
    if (view->scans) {
        *mean = mean_of_points(view->points);
        if (!is_in_range(*mean)) return STATUS_BAD_POINTS;
        view->scans->extents(view->points, mean, axes, extents);
        return extents->radius <= 2 * HULL_LARGEST ? STATUS_OK : STATUS_BAD_POINTS;
    }
    Status status = ods_bounding_radius(view, &extents->radius);
    if (status != STATUS_OK) return status;
    *mean = (Vec3){0, 0, 0}; /* the other shapes are symmetric about their origins */
    double high[3];
    for (int k = 0; k < 3; k++) {
        Vec3 axis = axes->row[k];
        high[k] = view->support == support_of_box
                      ? dot((Vec3){fabs(axis.x), fabs(axis.y), fabs(axis.z)}, view->half_lengths)
                      : extent_of_round(view->round, axis);
    }
    extents->high = vec_of(high);
    extents->low = neg(vec_of(high));
    return STATUS_OK;
}

void ods_supporting_face_of_round(RoundSizes sizes, Vec3 direction, Vec3 side, SupportingPolygon *face)
{
    Vec3 across = {direction.x, direction.y, 0};
    face->count = 0;
    if (length(across) > NEARLY_FLAT && sizes.half_length > 0) {
        Vec3 middle = scaled(unit(across), sizes.disc_radius + sizes.ball_radius);
        for (int end = -1; end <= 1; end += 2)
            face->corners[face->count++] = (Vec3){middle.x, middle.y, end * sizes.half_length};
    } else if (fabs(direction.z) > NEARLY_FLAT && sizes.disc_radius > 0) {
        if (length(across) <= MIN_SLOPE)
            across = side.x == 0 && side.y == 0 ? (Vec3){1, 0, 0} : (Vec3){side.x, side.y, 0};
        Vec3 corner = support_of_core(sizes, (Vec3){across.x, across.y, direction.z});
        for (; face->count < 8;
             corner = (Vec3){sqrt(0.5) * (corner.x - corner.y), sqrt(0.5) * (corner.x + corner.y), corner.z})
            face->corners[face->count++] = corner;
    }
}

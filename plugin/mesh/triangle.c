#include "triangle.h"

bool ods_place_triangle(const Triangle *triangle, const Pose *frame, PlacedTriangle *placed)
{
    Vec3 edges[3];
    for (int k = 0; k < 3; k++)
        placed->corners[k] = unrotate(&frame->rotation, sub(triangle->corners[k], frame->position));
    for (int k = 0; k < 3; k++) {
        edges[k] = sub(placed->corners[next_corner(k)], placed->corners[k]);
        placed->lengths[k] = length(edges[k]);
    }
    double longest = max(placed->lengths[0], max(placed->lengths[1], placed->lengths[2]));
    Vec3 area = cross(edges[0], edges[1]);
    double size = length(area);
    double rounding = DOUBLE_ROUNDING * manhattan_length(placed->corners[0]);
    if (size <= (MIN_TRIANGLE_WIDTH * longest + rounding) * longest) return false;
    placed->normal = scaled(area, 1 / size);
    for (int k = 0; k < 3; k++) {
        placed->along[k] = scaled(edges[k], 1 / placed->lengths[k]);
        placed->inward[k] = cross(placed->normal, placed->along[k]);
    }
    return true;
}

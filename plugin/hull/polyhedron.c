/* The measures of a polyhedron. */
#include "polyhedron.h"

Vec3 ods_polyhedron_centroid(const Polyhedron *shape)
{
    /* A tetrahedron from the origin to each triangle of each face's fan. */
    Vec3 moment = {0, 0, 0};
    double volume = 0;
    for (int face = 0; face < shape->face_count; face++) {
        int start = shape->face_starts[face];
        int half_edge = next_of(shape->edges, start);
        Vec3 a = tail_position_of(shape, start);
        Vec3 b = tail_position_of(shape, half_edge);
        while ((half_edge = next_of(shape->edges, half_edge)) != start) {
            Vec3 c = tail_position_of(shape, half_edge);
            double part = dot(a, cross(sub(b, a), sub(c, a)));
            moment = add_scaled(moment, add(a, add(b, c)), part);
            volume += part;
            b = c;
        }
    }
    return scaled(moment, volume > 0 ? 0.25 / volume : 0);
}

Vec3 ods_polyhedron_area(const Polyhedron *shape, int face)
{
    Vec3 area = {0, 0, 0};
    Vec3 first = tail_position_of(shape, shape->face_starts[face]);
    AROUND_FACE (half_edge, shape->edges, shape->face_starts[face])
        area = add(area, cross(sub(tail_position_of(shape, half_edge), first),
                               sub(tail_position_of(shape, twin_of(half_edge)), first)));
    return area;
}

#include "spine.h"

enum { POWER_STEPS = 6 };

/* The vertices' principal axis, by power iteration from the farthest one. Fails if they spread less than twice as much
 * along it as across. */
static bool find_long_axis(const Hull *hull, Vec3 *axis)
{
    Mat3 spread = {0};
    *axis = (Vec3){0, 0, 0};
    for (const Vec3 *v = hull->vertices; v < hull->vertices + hull->vertex_count; v++) {
        spread.row[0] = add_scaled(spread.row[0], *v, v->x);
        spread.row[1] = add_scaled(spread.row[1], *v, v->y);
        spread.row[2] = add_scaled(spread.row[2], *v, v->z);
        if (squared_length(*v) > squared_length(*axis)) *axis = *v;
    }
    for (int i = 0; i < POWER_STEPS; i++) *axis = unit(rotate(&spread, *axis));
    return 3 * dot(*axis, rotate(&spread, *axis)) > 2 * (spread.row[0].x + spread.row[1].y + spread.row[2].z);
}

/* How far along the axis a ball can go, both ways. */
static double travel_of_ball(const Hull *hull, Vec3 axis, double radius)
{
    double travel = hull->bounds.radius;
    for (const Face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        double rate = fabs(dot(face->normal, axis));
        if (rate * travel > face->offset - radius) travel = (face->offset - radius) / rate;
    }
    return travel;
}

void ods_add_spine(Hull *hull)
{
    Vec3 axis;
    if (hull->inner_radius <= 0 || !find_long_axis(hull, &axis)) return;
    /* A prism's ball goes nearly all the way at its full size. Where the hull tapers, a smaller one goes farther. */
    double radius = hull->inner_radius;
    double travel = travel_of_ball(hull, axis, radius + HULL_FUZZ / 2 * hull->bounds.radius);
    double farther = travel_of_ball(hull, axis, radius / 2 + HULL_FUZZ * hull->bounds.radius);
    bool tapers = farther > travel + radius;
    hull->is_long = true;
    hull->spine = scaled(axis, tapers ? farther : travel);
    hull->spine_taper = tapers ? radius / 2 : 0;
}

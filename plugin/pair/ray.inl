/* A query about a convex geom and a ray, from end to end. As with ODE's box, the contact is where the ray first crosses
 * the surface, and its depth is the distance. A ray runs along its geom's z axis. */
#pragma once
#include "pair/unprepared.inl"
#include "query/ray.inl"

/* In the hull's frame. Distances count from `point`, which is the nearest of the ray's line to the hull's centre. */
typedef struct {
    NativeVec3 point;
    NativeVec3 way;
    double start;
    double end;
} Ray;

/* The crossing of a face in double precision, unless the ray grazes it so that this would be another place. */
ALWAYS_INLINE double refined_distance(const Hull *hull, const Ray *ray, const Face *face, double distance)
{
    double rate = v_dot(normal_of(face), ray->way);
    double error = face->offset - v_dot(normal_of(face), ray->point) - distance * rate;
    return fabs(error) < HULL_FUZZ * hull->radius * fabs(rate) ? distance + error / rate : distance;
}

ALWAYS_INLINE Status cast_at_hull(const Hull *hull, const Ray *ray, const Shape shapes[2], Contacts *contacts)
{
    Clipping clipping = clip_line(hull, ray->point, ray->way);
    double entry = lanes_reduce_max(clipping.entering.score);
    double exit = -lanes_reduce_max(clipping.leaving.score);
    bool is_inside = entry < ray->start;
    double distance = is_inside ? exit : entry;
    if ((entry > exit) | (exit < ray->start) | (distance > ray->end)) return STATUS_OK;

    const Face *face = &hull->faces[index_of_max(argmax_result(is_inside ? &clipping.leaving : &clipping.entering))];
    double depth = clamp(refined_distance(hull, ray, face, distance) - ray->start, 0, shapes[1].parameters[0]);
    NativeVec3 rows[3];
    NativeVec3 columns[3];
    load_rows(&shapes[0], rows);
    v_transpose(rows, columns);
    if (!is_rotation(rows, columns)) return STATUS_BAD_POSE;
    /* The normal faces the ray if that is the first geom, and here it is the second. */
    add_contact(contacts, v_add_scaled(v_load_foreign(shapes[1].position), direction_of_ray(&shapes[1]), depth),
                renormalized(turned(columns, &face->normal), is_inside ? 1 : -1), depth);
    return STATUS_OK;
}

static Status collide_ray(Collider *collider, const Shape shapes[2], Demand demand, Contacts *contacts)
{
    (void)demand; /* the one contact is as quickly found as any */
    double length = shapes[1].parameters[0];
    if (!isgreaterequal(length, 0)) return STATUS_BAD_SIZE;
    StoredHull *stored;
    Status status = find_hull_unless_apart(collider, shapes, &stored);
    if (!LIKELY(stored)) return status;

    const Hull *hull = hull_in(stored);
    NativeVec3 rows[3];
    load_rows(&shapes[0], rows);
    NativeVec3 between = v_sub(v_load_foreign(shapes[1].position), v_load_foreign(shapes[0].position));
    NativeVec3 origin = v_sub(v_combine(rows, between), v_load(&hull->center.x));
    Ray ray = {.way = v_combine_parts(rows, shapes[1].rotation[2], shapes[1].rotation[6], shapes[1].rotation[10])};
    ray.start = v_dot(origin, ray.way);
    ray.end = ray.start + length;
    ray.point = v_add_scaled(origin, ray.way, -ray.start);
    double squared = v_dot(ray.point, ray.point);
    if (!is_unit(ray.way) || !isfinite(squared)) return STATUS_BAD_POSE;
    return squared <= hull->radius * hull->radius ? cast_at_hull(hull, &ray, shapes, contacts) : STATUS_OK;
}

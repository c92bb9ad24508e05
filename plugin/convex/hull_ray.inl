/* A query about a convex geom and a ray, from end to end. As with ODE's box, the contact is where the ray first crosses
 * the surface, and its depth is the distance. A ray runs along its geom's z axis. */
#pragma once
#include "../hull/clip_line.h"
#include "transform.inl"
#include "unprepared.h"

/* In the hull's frame. Distances count from `point`, which is the nearest of the ray's line to the hull's centre. */
typedef struct {
    NativeVec3 point;
    NativeVec3 direction;
    double start;
} Ray;

/* The face through which a line leaves is the one through which it would enter if it ran the other way. */
NEVER_INLINE int exit_face(const Hull *hull, NativeVec3 point, NativeVec3 direction)
{
    return index_of_max(clip_line(hull, point, v_neg(direction)).entry);
}

ALWAYS_INLINE Status cast_ray_at_hull(const Hull *hull, const Ray *ray, const Shape shapes[2], Manifold *contacts)
{
    Clipping clipping = clip_line(hull, ray->point, ray->direction);
    const Face *face = &hull->faces[index_of_max(clipping.entry)];
    double distance = clipping.entry.score;
    double sign = -1; /* the normal faces the ray if that is the first geom, and here it is the second */
    prefetch(face);
    if (clipping.entry.score > clipping.exit) return STATUS_OK;
    if (distance < ray->start) {
        if (clipping.exit < ray->start) return STATUS_OK;
        face = &hull->faces[exit_face(hull, ray->point, ray->direction)];
        distance = clipping.exit;
        sign = 1;
    }
    double depth = distance - ray->start;
    if (depth > shapes[1].parameters[0]) return STATUS_OK;
    NativeVec3 normal;
    if (!normal_into_world(&shapes[0], normal_of(face), sign, &normal)) return STATUS_BAD_POSE;
    add_contact(contacts, v_add_scaled(v_load_foreign(shapes[1].position), axis_of_shape(&shapes[1]), depth), normal,
                depth);
    return STATUS_OK;
}

ALWAYS_INLINE Status collide_hull_ray(Collider *collider, const Shape shapes[2], QuerySettings settings,
                                      Manifold *contacts)
{
    (void)settings; /* the one contact is as quickly found as any */
    if (!isgreaterequal(shapes[1].parameters[0], 0)) return STATUS_BAD_SIZE;
    StoredHull *stored;
    Status status = find_hull_unless_apart(collider, shapes, &stored);
    if (!LIKELY(stored)) return status;

    const Hull *hull = hull_in(stored);
    NativeVec3 rows[3];
    load_rows(&shapes[0], rows);
    NativeVec3 origin = origin_in_hull(shapes, rows, hull);
    Ray ray = {.direction =
                   v_combine_parts(rows, shapes[1].rotation[2], shapes[1].rotation[6], shapes[1].rotation[10])};
    ray.start = v_dot(origin, ray.direction);
    ray.point = v_add_scaled(origin, ray.direction, -ray.start);
    double squared = v_dot(ray.point, ray.point);
    if (!is_unit(ray.direction) || !isfinite(squared)) return STATUS_BAD_POSE;
    if (squared > hull->bounds.radius * hull->bounds.radius) return STATUS_OK;
    Hull copy;
    if (!LIKELY(hull->planes) && !reserve_for_hulls(collider, &hull, &stored, 1, &copy)) return STATUS_NO_MEMORY;
    return cast_ray_at_hull(hull, &ray, shapes, contacts);
}

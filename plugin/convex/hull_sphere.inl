/* A query about a convex geom and a sphere, from end to end. The search takes about as long as looking the pair up
 * would, so nothing is remembered. */
#pragma once
#include "speculative.inl"
#include "unprepared.h"

ALWAYS_INLINE Status collide_hull_sphere(Collider *collider, const Shape shapes[2], QuerySettings settings,
                                         Manifold *contacts)
{
    if (!LIKELY(!settings.yes_or_no)) return ods_collide_yes_or_no(collider, shapes, contacts);
    if (!LIKELY(settings.max_separation == 0)) return collide_within_separation(collider, shapes, settings, contacts);
    Round sphere;
    if (!read_round_sizes(&shapes[1], SHAPE_SPHERE, &sphere.sizes)) return STATUS_BAD_SIZE;
    StoredHull *stored;
    Status status = find_hull_unless_apart(collider, shapes, &stored);
    if (!LIKELY(stored)) return status;

    const Hull *hull = hull_in(stored);
    NativeVec3 rows[3];
    load_rows(&shapes[0], rows);
    sphere.center = origin_in_hull(shapes, rows, hull);
    for (int i = 0; i < 3; i++) sphere.basis[i] = rows[i]; /* any will do */
    double squared = v_dot(sphere.center, sphere.center);
    double radii = hull->bounds.radius + sphere.sizes.ball_radius;
    if (!islessequal(squared, radii * radii))
        return isfinite(squared) ? count_answer(collider, COUNT_SPHERES_APART) : STATUS_BAD_POSE;
    NativeVec3 columns[3];
    v_transpose(rows, columns);
    if (!is_rotation(rows, columns)) return STATUS_BAD_POSE;

    Hull copy;
    RoundAxis axis;
    if (!LIKELY(!is_lean(hull)) && !reserve_for_hulls(collider, &hull, &stored, 1, &copy)) return STATUS_NO_MEMORY;
    tally(&collider->counters, find_capsule_axis(hull, &sphere, true, &collider->counters, &axis), 1);
    if (axis.depth < 0) return STATUS_OK;
    NativeVec3 witness = axis.has_witness
                             ? axis.witness
                             : v_add_scaled(sphere.center, axis.normal, axis.depth - sphere.sizes.ball_radius);
    NativeVec3 position =
        v_add(v_combine(columns, v_add(witness, v_load(&hull->bounds.center.x))), v_load_foreign(shapes[0].position));
    add_contact(contacts, position, renormalized(v_combine(columns, axis.normal), -1), axis.depth);
    return STATUS_OK;
}

/* From the geoms' poses to the kernel's frames, and from its contacts back to the world. */
#pragma once
#include "pair/collider.h"
#include "query/query.inl"

ALWAYS_INLINE void load_rows(const Geom *geom, NativeVec3 rows[3])
{
    for (ptrdiff_t i = 0; i < 3; i++) rows[i] = v_load_foreign(geom->rotation + 4 * i);
}

ALWAYS_INLINE Placement world_placement(const Geom *geom, const Hull *hull)
{
    Placement placement;
    NativeVec3 rows[3];
    load_rows(geom, rows);
    v_transpose(rows, placement.basis);
    placement.position = v_add(turned(placement.basis, &hull->center), v_load_foreign(geom->position));
    return placement;
}

/* From B's centre and axes to A's. */
ALWAYS_INLINE void relate(const Geom *a, const Geom *b, Query *query)
{
    NativeVec3 rows[3], *basis = query->into[0].basis;
    load_rows(a, rows);
    for (int i = 0; i < 3; i++)
        basis[i] = v_combine_parts(rows, b->rotation[i], b->rotation[4 + i], b->rotation[8 + i]);
    NativeVec3 between = v_combine(rows, v_sub(v_load_foreign(b->position), v_load_foreign(a->position)));
    query->into[0].position =
        v_add(between, v_sub(turned(basis, &query->hull[1]->center), v_load(&query->hull[0]->center.x)));
}

ALWAYS_INLINE bool is_unit(NativeVec3 v) { return islessequal(fabs(v_dot(v, v) - 1), 2 * ROTATION_ERROR); }

/* A skew vector comes back from the other frame as it was. */
ALWAYS_INLINE bool is_rigid(const Query *query)
{
    const Vec3 skew = {0.48, 0.6, 0.64};
    NativeVec3 error = v_sub(v_combine(query->into[0].basis, turned(query->into[1].basis, &skew)), v_of(skew));
    return islessequal(v_dot(error, error), 4 * ROTATION_ERROR * ROTATION_ERROR);
}

ALWAYS_INLINE void put_deepest_first(Contacts *contacts)
{
    int deepest = 0;
    double most = contacts->depths[0];
    for (int i = 1; i < contacts->count; i++) {
        deepest = contacts->depths[i] > most ? i : deepest;
        most = max(contacts->depths[i], most);
    }
    NativeVec3 position = v_load(contacts->positions[deepest]);
    v_store(contacts->positions[deepest], v_load(contacts->positions[0]));
    v_store(contacts->positions[0], position);
    contacts->depths[deepest] = contacts->depths[0];
    contacts->depths[0] = most;
}

/* Since a manifold was made, a point's depth has fallen by `rise` plus its dot product with `tilt`. */
typedef struct {
    NativeVec3 tilt;
    double rise;
} Drift;

/* Carries the points into the world with B, and keeps those in contact. The drift may be null. */
ALWAYS_INLINE void place_points(const Manifold *manifold, const Placement *b, const Drift *drift, Contacts *contacts)
{
    int count = 0;
    for (int i = 0; i < manifold->count; i++) {
        NativeVec3 position = v_load_floats((const float *)&manifold->points[i]);
        double depth = contacts->depths[count] =
            manifold->points[i].depth - (drift ? drift->rise + v_dot(position, drift->tilt) : 0);
        v_store(contacts->positions[count], v_add(v_combine(b->basis, position), b->position));
        count += depth >= 0;
    }
    contacts->count = count;
}

/* `normal` is in A's frame. One Newton step takes out what a slightly stretched rotation has put in. */
ALWAYS_INLINE Status place_normal(const Geom *a, const double *normal, double sign, Contacts *contacts)
{
    NativeVec3 rows[3], basis[3];
    load_rows(a, rows);
    v_transpose(rows, basis);
    NativeVec3 world = v_combine_parts(basis, normal[0], normal[1], normal[2]);
    v_store(contacts->normal, v_scaled(world, sign * (1.5 - 0.5 * v_dot(world, world))));
    return is_unit(world) ? STATUS_OK : STATUS_BAD_POSE;
}

/* The contacts of two shapes out to a gap, from end to end. */
#pragma once
#include "../collider/collider.h"
#include "../convex/round_round.c"
#include "../convex/solid_distance.inl"
#include "../convex/unprepared.c"
#include "../mesh/speculative.c"

/* The plane is raised by the gap, but not beyond the hull, and the depths are lowered again. */
static Status measure_plane(Collider *collider, const Shape shapes[2], Range range, Manifold *contacts)
{
    RawPair raw;
    Status status = read_convex(&shapes[0], 0, &raw);
    if (status != STATUS_OK) return status;
    const double *plane = shapes[1].parameters;
    double height = v_dot(v_load_foreign(plane), v_load_foreign(shapes[0].position)) - plane[3];
    if (!isfinite(height)) return STATUS_BAD_POSE;
    double rise = clamp(height + 2 * raw.radii[0] + HULL_SMALLEST, 0, range.max_gap);
    const double raised[4] = {plane[0], plane[1], plane[2], plane[3] + rise};
    Shape pair[2] = {shapes[0], shapes[1]};
    pair[1].parameters = raised;
    status = collide_shapes(collider, pair,
                            (QuerySettings){range.limit < MAX_CONTACTS ? range.limit : MAX_CONTACTS, false}, contacts);
    for (int i = 0; i < contacts->count; i++) contacts->points[i].depth -= rise;
    return status;
}

static Status measure_shapes(Collider *collider, const Shape shapes[2], double max_gap, int limit, Manifold *contacts)
{
    Range range = {max_gap, limit};
    Status status;
    contacts->count = 0;
    if (shapes[0].kind != SHAPE_CONVEX) status = measure_without_hull(collider, shapes, range, contacts);
    else if (shapes[1].kind == SHAPE_PLANE) status = measure_plane(collider, shapes, range, contacts);
    else if (is_mesh(shapes[1].kind)) status = measure_mesh(collider, shapes, max_gap, limit, contacts);
    else status = measure_solids(collider, shapes, range, contacts);
    contacts->count = contacts->count < limit ? contacts->count : limit;
    end_query(collider);
    return status;
}

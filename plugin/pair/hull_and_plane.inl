/* A query about a hull and a plane, from end to end. It is too cheap for anything to be worth remembering. */
#pragma once
#include "contact/plane.inl"
#include "pair/poses.inl"

ALWAYS_INLINE void place_vertex(const Placement *world, const double *point, double depth, int index,
                                Contacts *contacts)
{
    contacts->depths[index] = depth;
    v_store(contacts->positions[index],
            v_add(v_combine_parts(world->basis, point[0], point[1], point[2]), world->position));
}

/* Returns every submerged point of a small geom. Fails if they are too many, or not finite. */
ALWAYS_INLINE bool collide_points_with_plane(const Geom *geom, const NativeVec3 rows[3], NativeVec3 down, double level,
                                             int limit, Contacts *contacts)
{
    double copy[3 * FEW_POINTS], heights[FEW_POINTS];
    const double *points = geom->source.data;
    if (geom->source.kind == SOURCE_FLOATS) {
        for (uint32_t i = 0; i < 3 * geom->source.count; i++) copy[i] = ((const float *)geom->source.data)[i];
        points = copy;
    }
    unsigned bits = submerged_points(points, geom->source.count, down, level, heights);
    contacts->count = count_bits(bits);
    if (bits == 0 || contacts->count > limit) return bits == 0;

    ptrdiff_t index = lowest_bit(bits);
    double most = heights[index], sum = most;
    for (unsigned rest = bits & (bits - 1); rest; rest &= rest - 1) {
        double height = heights[lowest_bit(rest)];
        index = isgreater(height, most) ? lowest_bit(rest) : index;
        most = max(height, most);
        sum += height;
    }
    Placement world = {.position = v_load_foreign(geom->position)};
    v_transpose(rows, world.basis);
    for (int i = 0; bits; i++, index = lowest_bit(bits | 1u << FEW_POINTS)) {
        place_vertex(&world, points + 3 * index, heights[index] - level, i, contacts);
        bits ^= 1u << index;
    }
    return islessequal(fabs(sum), HULL_LARGEST);
}

NEVER_INLINE Status collide_hull_with_plane(Collider *collider, const Geom *geom, const double *down, double level,
                                            int limit, Contacts *contacts)
{
    StoredHull *stored;
    Status status = store_find(&collider->hulls, geom->source, &stored);
    if (status != STATUS_OK) return status;
    const Hull *hull = stored->hull;
    int vertices[MAX_CONTACTS];
    level -= v_dot(v_load(down), v_load(&hull->center.x));
    int count = contacts->count =
        submerged_vertices(hull, v_load(down), level, limit, collider->hulls.scratch, vertices);
    if (count == 0) return STATUS_OK;
    Placement world = world_placement(geom, hull);
    for (int i = 0; i < count; i++)
        place_vertex(&world, &hull->vertices[vertices[i]].x,
                     max(v_dot(v_load(down), vertex_of(hull, vertices[i])) - level, 0), i, contacts);
    return STATUS_OK;
}

static Status collide_plane(Collider *collider, const Geom *geom, const double plane[4], int limit, Contacts *contacts)
{
    NativeVec3 rows[3], up = v_load_foreign(plane);
    load_rows(geom, rows);
    NativeVec3 down = v_neg(v_combine_parts(rows, plane[0], plane[1], plane[2]));
    double level = v_dot(up, v_load_foreign(geom->position)) - plane[3], direction[4];
    if (!isfinite(level) || !is_unit(down)) return STATUS_BAD_POSE;
    v_store(contacts->normal, up);
    bool few = geom->source.count >= 4 && geom->source.count <= FEW_POINTS && geom->source.data;
    if (few && collide_points_with_plane(geom, rows, down, level, limit, contacts)) return STATUS_OK;
    v_store(direction, down);
    return collide_hull_with_plane(collider, geom, direction, level, limit, contacts);
}

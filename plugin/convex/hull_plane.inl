/* A query about a convex geom and a plane, from end to end. It is too cheap for anything to be worth remembering.
 *
 * The geom's own points are scanned first. If none is submerged, or only one, that is the answer. Of several, some may
 * be twins or lie inside, and only the hull can tell. */
#pragma once
#include "../collider/collider.h"
#include "plane_manifold.inl"
#include "transform.inl"

/* A plane in a geom's frame: the points that lie beyond `level` along `down` are under it. */
typedef struct {
    NativeVec3 down;
    double level;
    double lowest; /* the least depth of a contact */
} HalfSpace;

/* The second shape in the first one's frame. Fails if the pose is bad. */
ALWAYS_INLINE bool view_half_space(const Shape shapes[2], double max_separation, HalfSpace *under)
{
    const double *plane = shapes[1].parameters;
    NativeVec3 rows[3];
    NativeVec3 columns[3];
    load_rows(&shapes[0], rows);
    v_transpose(rows, columns);
    *under =
        (HalfSpace){v_neg(v_combine_parts(rows, plane[0], plane[1], plane[2])),
                    v_dot(v_load_foreign(plane), v_load_foreign(shapes[0].position)) - plane[3], 0 - max_separation};
    return isfinite(under->level) && is_unit(under->down) && is_rotation(rows, columns);
}

/* A NaN or a far point is not placed, since that could raise an exception that the program traps. */
ALWAYS_INLINE Status place_submerged_points(const Shape shapes[2], Points points, const HalfSpace *under,
                                            const int *list, int count, Manifold *contacts)
{
    NativeVec3 basis[3];
    load_columns(&shapes[0], basis);
    NativeVec3 origin = v_load_foreign(shapes[0].position);
    NativeVec3 normal = v_load_foreign(shapes[1].parameters);
    for (int i = 0; i < count; i++) {
        Vec3 point = point_at(points, (size_t)list[i]);
        if (!islessequal(manhattan_length(point), 3 * HULL_LARGEST)) return STATUS_BAD_POINTS;
        set_contact(&contacts->points[i], v_add(rotated(basis, &point), origin), normal,
                    max(dot(point, v_plain(under->down)) - under->level, under->lowest));
    }
    contacts->count = count;
    return STATUS_OK;
}

NEVER_INLINE Status place_submerged_vertices(Collider *collider, const Shape shapes[2], const Hull *hull,
                                             const HalfSpace *under, Manifold *contacts)
{
    if (!reserve_scratch(collider, scratch_bytes_for(hull))) return STATUS_NO_MEMORY;
    int vertices[MAX_CONTACTS];
    double level = under->level - v_dot(under->down, v_load(&hull->bounds.center.x));
    int count = pick_submerged_vertices(hull, under->down, level + under->lowest, collider->scratch, vertices);
    Transform world = world_transform(&shapes[0], &hull->bounds.center);
    for (int i = 0; i < count; i++)
        add_contact(contacts, v_add(rotated(world.basis, &hull->vertices[vertices[i]]), world.position),
                    v_load_foreign(shapes[1].parameters),
                    max(v_dot(under->down, vertex_of(hull, vertices[i])) - level, under->lowest));
    if (count > 0) put_deepest_first(contacts);
    return STATUS_OK;
}

ALWAYS_INLINE Status collide_hull_plane(Collider *collider, const Shape shapes[2], QuerySettings settings,
                                        Manifold *contacts)
{
    HalfSpace under;
    if (is_empty(shapes[0].points)) return STATUS_EMPTY;
    if (!view_half_space(shapes, settings.max_separation, &under)) return STATUS_BAD_POSE;

    Vec3 copy[4];
    int list[LANES];
    Points points = with_four_points(shapes[0].points, copy);
    int count = list_submerged_points(points, under.down, under.level + under.lowest, list);
    if (count == 0) return STATUS_OK;
    if (count == 1 || settings.yes_or_no) return place_submerged_points(shapes, points, &under, list, 1, contacts);

    StoredHull *stored;
    begin_reading_hulls(&collider->hull_cache);
    Status status = find_hull(&collider->hull_cache, &shapes[0], &stored);
    if (status != STATUS_OK) return status;
    const Hull *hull = hull_in(stored);
    bool all_are_vertices =
        (uint32_t)hull->vertex_count == points.count && hull->shortest_edge >= spacing_for(&hull->bounds);
    if (count > LANES || !all_are_vertices) return place_submerged_vertices(collider, shapes, hull, &under, contacts);
    if (count > settings.limit) count = pick_from_list(hull, points, under.down, list, count);
    status = place_submerged_points(shapes, points, &under, list, count, contacts);
    if (status == STATUS_OK) put_deepest_first(contacts);
    return status;
}

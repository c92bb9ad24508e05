/* A query about a convex geom and a plane, from end to end. It is too cheap for anything to be worth remembering.
 *
 * The geom's own points are scanned first. If none is submerged, or only one, that is the answer. Of several, some may
 * be twins or lie inside, and only the hull can tell. */
#pragma once
#include "contact/plane.inl"
#include "pair/poses.inl"

static inline void add_plane_contact(const Placement *world, Vec3 point, double depth, const Shape *plane,
                                     Contacts *contacts)
{
    add_contact(contacts, v_add(turned(world->basis, &point), world->position), v_load_foreign(plane->parameters),
                depth);
}

ALWAYS_INLINE Status place_submerged_points(const Shape shapes[2], Points points, const HalfSpace *under,
                                            const int *list, int count, Contacts *contacts)
{
    double depths[MAX_CONTACTS];
    double most = 0;
    double sum = 0;
    int deepest = 0;
    for (int i = 0; i < count; i++) {
        Vec3 point = point_at(points, (size_t)list[i]);
        depths[i] = max(dot(point, v_plain(under->down)) - under->level, 0);
        deepest = depths[i] > most ? i : deepest;
        most = max(depths[i], most);
        sum += fabs(point.x) + fabs(point.y) + fabs(point.z);
    }
    if (!islessequal(sum, 3 * HULL_LARGEST * count)) return STATUS_BAD_POINTS;

    Placement world = world_placement(&shapes[0], &(Vec3){0, 0, 0});
    NativeVec3 normal = v_load_foreign(shapes[1].parameters);
    for (int i = 0; i < count; i++) {
        int place = i == deepest ? 0 : i + (i < deepest);
        Vec3 point = point_at(points, (size_t)list[i]);
        set_contact(&contacts->points[place], v_add(turned(world.basis, &point), world.position), normal, depths[i]);
    }
    contacts->count = count;
    return STATUS_OK;
}

NEVER_INLINE Status place_submerged_vertices(Collider *collider, const Shape shapes[2], const Hull *hull,
                                             const HalfSpace *under, Contacts *contacts)
{
    if (!reserve_scratch(collider, scratch_bytes_for(hull))) return STATUS_NO_MEMORY;
    int vertices[MAX_CONTACTS];
    double level = under->level - v_dot(under->down, v_load(&hull->center.x));
    int count = pick_submerged_vertices(hull, under->down, level, collider->scratch, vertices);
    Placement world = world_placement(&shapes[0], &hull->center);
    for (int i = 0; i < count; i++)
        add_plane_contact(&world, hull->vertices[vertices[i]],
                          max(v_dot(under->down, vertex_of(hull, vertices[i])) - level, 0), &shapes[1], contacts);
    return STATUS_OK;
}

static Status collide_plane(Collider *collider, const Shape shapes[2], Demand demand, Contacts *contacts)
{
    HalfSpace under;
    if (is_empty(shapes[0].points)) return STATUS_EMPTY;
    if (!view_half_space(shapes, &under)) return STATUS_BAD_POSE;

    Vec3 copy[4];
    int list[MAX_CONTACTS + 1];
    Points points = with_four_points(shapes[0].points, copy);
    int count = list_submerged_points(points, under.down, under.level, list);
    if (count == 0) return STATUS_OK;
    if (count > 1 && !demand.yes_or_no) {
        StoredHull *stored;
        begin_finding(&collider->finder);
        Status status = find_hull(&collider->finder, &shapes[0], &stored);
        if (status != STATUS_OK) return status;
        const Hull *hull = hull_in(stored);
        bool all_are_vertices =
            (uint32_t)hull->vertex_count == points.count && hull->shortest_edge >= spacing_for(hull);
        if (count > demand.limit || !all_are_vertices)
            return place_submerged_vertices(collider, shapes, hull, &under, contacts);
    }
    return place_submerged_points(shapes, points, &under, list, demand.yes_or_no ? 1 : count, contacts);
}

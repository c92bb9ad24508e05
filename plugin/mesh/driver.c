#include "driver.h"

Status ods_open_mesh_query(Collider *collider, const Shape shapes[2], MeshQuery *query)
{
    query->collider = collider;
    query->shapes = shapes;
    Status status = ods_view_shape(&shapes[0], &collider->settings.backend->scans, &query->view);
    if (status != STATUS_OK) return status;
    query->pose = relative_pose(&shapes[1], &shapes[0]);
    if (!is_in_range(query->pose.position) || !is_orthonormal(&query->pose.rotation)) return STATUS_BAD_POSE;
    return ods_measure_extents(&query->view, &query->pose.rotation, &query->mean, &query->extents);
}

static Status gather(MeshQuery *query)
{
    const Shape *mesh = &query->shapes[1];
    Extents extents = query->extents;
    Vec3 center = transform(&query->pose, query->mean);
    double margin = query->margin + (WELD_DISTANCE + ROTATION_ERROR) * extents.radius + 8 * HULL_SMALLEST;
    const Vec3 pad = {margin, margin, margin};
    const Region region = {sub(add(center, extents.low), pad), add(add(center, extents.high), pad), center,
                           extents.radius + margin};
    Status status = gather_triangles(mesh, &region, &query->near, query->arena);
    query->collider->met_bad_triangle |= query->near.met_bad_data;
    tally(&query->collider->counters, COUNT_TRIANGLES_NEAR, (uint64_t)query->near.count);
    return status;
}

bool ods_is_buried(const MeshQuery *query)
{
    const TriangleSource *source = query->shapes[1].source;
    Vec3 center = transform(&query->pose, query->mean);
    return center.y <= query->near.top && ods_heightfield_covers(source, center) &&
           !isless(center.y + query->extents.high.y, source->field.bottom);
}

static void place_contacts(const MeshQuery *query, const MeshContacts *found, Manifold *manifold)
{
    Pose world = pose_of(&query->shapes[0]);
    world.position = transform(&world, found->center);
    manifold->count = 0;
    for (const LocalContact *point = found->at; point < found->at + found->count; point++) {
        ContactPoint *contact = add_in_frame(manifold, &world, position_of(point), normal_at(point), point->depth);
        contact->features[1] = query->near.at[point->triangle].index;
    }
}

static Status collide_near_triangles(const MeshQuery *query, MeshSearch *search, double *wanted_margin,
                                     Manifold *manifold)
{
    if (query->near.count == 0) return count_answer(query->collider, COUNT_WITHOUT_HULLS);
    MeshContacts found;
    found.center = query->mean;
    found.count = found.tested = 0;
    found.wanted_margin = 0;
    Status status = search(query, &found);
    if (status != STATUS_OK || query->arena->failed) return status != STATUS_OK ? status : STATUS_NO_MEMORY;
    Counters *counters = &query->collider->counters;
    tally(counters, COUNT_TRIANGLES_PRUNED, (uint64_t)(query->near.count - found.tested));
    tally(counters, COUNT_TRIANGLES_TESTED, (uint64_t)found.tested);
    tally(counters, COUNT_SEARCHES, query->margin == 0); /* a call counts once */
    *wanted_margin = found.wanted_margin;
    place_contacts(query, &found, manifold);
    return STATUS_OK;
}

static Status collide_within_margin(MeshQuery *query, MeshSearch *search, double *wanted_margin, Manifold *manifold)
{
    arena_open(query->arena);
    Status status = gather(query);
    if (status == STATUS_OK) status = collide_near_triangles(query, search, wanted_margin, manifold);
    if (query->arena->chunks) ods_arena_close(query->arena);
    return status;
}

Status ods_collide_with_mesh(Collider *collider, const Shape shapes[2], QuerySettings settings, MeshSearch *search,
                             Manifold *manifold)
{
    Arena arena;
    MeshQuery query;
    query.settings = settings;
    query.margin = 0;
    query.arena = &arena;
    double wanted_margin = 0;
    Status status = ods_open_mesh_query(collider, shapes, &query);
    if (status == STATUS_OK) status = collide_within_margin(&query, search, &wanted_margin, manifold);
    if (status == STATUS_OK && wanted_margin > 0) {
        query.margin = 1.01 * wanted_margin;
        status = collide_within_margin(&query, search, &wanted_margin, manifold);
    }
    bool has_room = settings.max_separation > 0 && manifold->count < settings.limit;
    return status == STATUS_OK && has_room ? ods_add_speculative_contacts(&query, manifold) : status;
}

#include "driver.h"

#include "../mesh_mesh/large_solid.h"
#include "level.h"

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

/* A box or a round shape is bounded along its own axes too. */
static Status gather(MeshQuery *query, bool may_stop)
{
    const Extents *extents = &query->extents;
    Vec3 center = transform(&query->pose, query->mean);
    double margin = query->margin + (WELD_DISTANCE + ROTATION_ERROR) * extents->radius + 8 * HULL_SMALLEST;
    const Vec3 pad = {margin, margin, margin};
    Region region = region_of(sub(add(center, extents->low), pad), add(add(center, extents->high), pad), center,
                              extents->radius + margin);
    const Shape *mesh = &query->shapes[1];
    if (mesh->kind == SHAPE_HEIGHTFIELD)
        return ods_gather_heightfield(mesh->source, &region, &query->near, query->arena);
    if (query->shapes[0].kind != SHAPE_CONVEX) {
        RoundSizes sizes = query->view.round;
        region.axes = &query->pose.rotation;
        region.half_lengths = query->shapes[0].kind == SHAPE_BOX
                                  ? query->view.half_lengths
                                  : (Vec3){sizes.disc_radius, sizes.disc_radius, sizes.half_length};
        region.rounding = query->view.radius + margin;
    }
    return ods_gather_trimesh(mesh->source, &region, descent_in(query->collider->settings.backend), may_stop,
                              &query->near, query->arena);
}

bool ods_is_buried(const MeshQuery *query)
{
    const TriangleSource *source = query->shapes[1].source;
    Vec3 center = transform(&query->pose, query->mean);
    return query->shapes[1].kind == SHAPE_HEIGHTFIELD && center.y <= query->near.top &&
           center.y < ods_height_of_surface(source, center) &&
           !isless(center.y + query->extents.high.y, source->field.bottom);
}

static void set_hull_body(const Hull *hull, MeshPair *pair)
{
    pair->hull = hull;
    pair->round = (RoundSizes){0, 0, 0};
    pair->bounds = hull->bounds;
    pair->inner_radius = hull->inner_radius;
    pair->is_thin = hull->inner_radius < THIN_HULL * hull->bounds.radius;
    pair->tests = &pair->kernel->hull_tests;
}

static void set_round_body(RoundSizes sizes, MeshPair *pair)
{
    pair->hull = NULL;
    pair->round = sizes;
    pair->bounds = bounds_of_round(sizes);
    pair->inner_radius = sizes.ball_radius + min(sizes.disc_radius, sizes.half_length);
    pair->is_thin = false;
    pair->tests = &ods_round_triangle_tests;
}

static Status open_mesh_pair(const MeshQuery *query, Hull *copy, MeshPair *pair)
{
    pair->kernel = query->collider->settings.backend->mesh;
    if (is_round(query->shapes[0].kind)) {
        set_round_body(query->view.round, pair);
    } else {
        const Hull *hull;
        Status status = find_hull_of(query->collider, &query->shapes[0], copy, &hull);
        if (status != STATUS_OK) return status;
        set_hull_body(hull, pair);
    }
    pair->mesh = (LocalMesh){NULL, 0, WELD_DISTANCE * pair->bounds.size, pair->bounds.radius, query->arena};
    pair->frame = (Pose){query->pose.rotation, transform(&query->pose, pair->bounds.center)};
    pair->mean = sub(query->mean, pair->bounds.center);
    pair->noise = CLIP_NOISE * pair->bounds.radius;
    return STATUS_OK;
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

static Status find_contacts(MeshQuery *query, MeshSearch *search, MeshContacts *found)
{
    MeshPair pair;
    Hull copy;
    Status status = open_mesh_pair(query, &copy, &pair);
    if (status != STATUS_OK) return status;
    found->center = pair.bounds.center;
    if (query->near.is_level) {
        if (ods_answer_by_level(query, &pair, found)) return STATUS_OK;
        found->count = 0;
        if (query->shapes[1].kind == SHAPE_TRIMESH) status = gather(query, false); /* it has no callback */
    }
    if (status == STATUS_OK && query->near.count > 0) search(query, &pair, found);
    return query->arena->failed ? STATUS_NO_MEMORY : status;
}

static Status collide_near_triangles(MeshQuery *query, MeshSearch *search, double *wanted_margin, Manifold *manifold)
{
    if (query->near.count == 0 && !query->near.is_level) return count_answer(query->collider, COUNT_WITHOUT_HULLS);
    MeshContacts found;
    found.count = found.tested = 0;
    found.wanted_margin = 0;
    Status status = find_contacts(query, search, &found);
    if (status != STATUS_OK) return status;
    Counters *counters = &query->collider->counters;
    tally(counters, COUNT_TRIANGLES_NEAR, (uint64_t)query->near.count);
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
    Status status = gather(query, query->margin == 0);
    if (status == STATUS_OK) status = collide_near_triangles(query, search, wanted_margin, manifold);
    query->collider->met_bad_triangle |= query->near.met_bad_data;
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
    bool is_apart = false;
    if (status == STATUS_OK && settings.max_separation > 0 && shapes[1].kind == SHAPE_TRIMESH)
        status = ods_answer_if_apart(&query, manifold, &is_apart);
    if (status != STATUS_OK || is_apart) return status;
    if (!(is_small_beside_solid(&query) && ods_collide_with_large_solid(&query, manifold)))
        status = collide_within_margin(&query, search, &wanted_margin, manifold);
    if (status == STATUS_OK && wanted_margin > 0) {
        query.margin = 1.01 * wanted_margin;
        status = collide_within_margin(&query, search, &wanted_margin, manifold);
    }
    bool has_room = settings.max_separation > 0 && manifold->count < settings.limit;
    return status == STATUS_OK && has_room ? ods_add_speculative_contacts(&query, manifold) : status;
}

/* A convex geom, a box, a capsule or a cylinder against a mesh. The first of three searches that can answer does:
 *
 *   1. A level floor is a plane (plane.inl).
 *   2. A surface that faces one way is laid over the body (overlay.inl).
 *   3. Any other is taken one triangle at a time (per_triangle.c). */
#include "searches.h"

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

static bool answer_by_level(const MeshQuery *query, const MeshPair *pair, MeshContacts *found)
{
    if (!query->near.is_floor || !query->near.is_level) return false;
    pair->kernel->collide_with_plane(pair, &pair->frame.rotation.row[1], query->near.top - pair->frame.position.y,
                                     query->settings.limit, found);
    return !may_fall_through(query, pair, found);
}

/* A box's edges are square however thin it is. A second pass is one that the last search has asked for. */
static bool suits_overlay(const MeshQuery *query, const MeshPair *pair)
{
    return (!pair->is_thin || pair->hull->cuboid) && query->margin == 0;
}

static Status find_solid_contacts(const MeshQuery *query, MeshContacts *found)
{
    MeshPair pair;
    Hull copy;
    Status status = open_mesh_pair(query, &copy, &pair);
    if (status != STATUS_OK) return status;
    found->center = pair.bounds.center;
    if (answer_by_level(query, &pair, found) ||
        (suits_overlay(query, &pair) && pair.kernel->overlay(query, &pair, found)))
        return STATUS_OK;
    found->count = 0;
    ods_search_each_triangle(query, &pair, found);
    return STATUS_OK;
}

Status ods_collide_solid_mesh(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold)
{
    return ods_collide_with_mesh(collider, shapes, settings, find_solid_contacts, manifold);
}

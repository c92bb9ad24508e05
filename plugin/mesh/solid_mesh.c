/* A convex geom, a box, a capsule or a cylinder against a mesh. */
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

static Status find_solid_contacts(const MeshQuery *query, MeshContacts *found)
{
    MeshPair pair;
    Hull copy;
    Status status = open_mesh_pair(query, &copy, &pair);
    if (status != STATUS_OK) return status;
    found->center = pair.bounds.center;
    ods_search_each_triangle(query, &pair, found);
    return STATUS_OK;
}

Status ods_collide_solid_mesh(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold)
{
    return ods_collide_with_mesh(collider, shapes, settings, find_solid_contacts, manifold);
}

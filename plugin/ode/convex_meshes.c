#include "convex_meshes.h"

#include "../dispatch/dispatch.h"
#include "../mesh/mesh_arrays.h"
#include "threads.h"

/* A contact lies on the mesh's surface, or up to its depth beneath it. It is moved out past there, so that among the
 * triangles at an edge or a corner, the one that best faces the other geom is the highest. */
static void name_triangles(const ConvexMesh *mesh, const Shape shapes[2], int index, Manifold *found)
{
    Pose pose = pose_of(&shapes[index]);
    double sign = index ? 1 : -1;
    for (ContactPoint *point = found->points; point < found->points + found->count; point++) {
        Vec3 outside =
            add_scaled(vec_of(point->position), vec_of(point->normal), sign * (point->depth + SLACK * mesh->size));
        point->features[index] = ods_triangle_under(mesh, unrotate(&pose.rotation, sub(outside, pose.position)));
    }
}

/* Whether a shape surely is not wholly inside the hull that it touches. A convex one is not if it is wider along the
 * normal than the two overlap, and a trimesh is not if the triangle that touches has a corner outside. */
static bool sticks_out(const Collider *collider, const ConvexMesh *hull, const Shape shapes[2], int index,
                       const ContactPoint *deepest)
{
    const Shape *shape = &shapes[index];
    if (shape->kind == SHAPE_HEIGHTFIELD) return true;
    if (shape->kind == SHAPE_TRIMESH) {
        const Pose pose = relative_pose(&shapes[1 - index], shape);
        for (int k = 0; k < 3; k++)
            if (ods_is_outside_mesh(hull,
                                    transform(&pose, corner_of(&shape->source->mesh, deepest->features[index], k))))
                return true;
        return false;
    }
    ConvexView view;
    const Pose pose = pose_of(shape);
    Vec3 normal = unrotate(&pose.rotation, vec_of(deepest->normal));
    return ods_view_shape(shape, &collider->settings.backend->scans, &view) == STATUS_OK &&
           extent_along(&view, normal) + extent_along(&view, neg(normal)) > deepest->depth + 2 * SLACK * hull->size;
}

/* In doubt, the triangles decide. */
static bool do_surfaces_cross(Collider *collider, const ConvexMesh *const meshes[2], const Shape shapes[2],
                              const Shape hulls[2], const ContactPoint *deepest)
{
    bool is_sure = true;
    for (int i = 0; i < 2; i++) is_sure &= !meshes[i] || sticks_out(collider, meshes[i], hulls, 1 - i, deepest);
    Manifold crossing;
    return is_sure || ods_collide_shapes(collider, shapes, (QuerySettings){1, true, 0}, &crossing) != STATUS_OK ||
           crossing.count > 0;
}

bool ods_collide_as_hulls(Collider *collider, const Shape shapes[2], QuerySettings settings, bool is_solid,
                          Manifold *manifold)
{
    ConvexMeshCache *cache = ods_convex_meshes_of(collider);
    const ConvexMesh *meshes[2];
    Shape hulls[2] = {shapes[0], shapes[1]};
    ods_tidy_meshes(cache, &collider->hull_cache);
    for (int i = 0; i < 2; i++) {
        meshes[i] = may_be_hull(&shapes[i], is_solid)
                        ? ods_look_up_mesh(cache, &shapes[i].source->mesh, &collider->hull_cache)
                        : NULL;
        if (!meshes[i]) continue;
        hulls[i].kind = SHAPE_CONVEX;
        hulls[i].points = meshes[i]->points;
    }
    if (!meshes[0] && !meshes[1]) return false;

    settings.yes_or_no &= is_solid; /* a hollow mesh needs the depth */
    cache->queries_running++;
    Status status = ods_collide_shapes(collider, hulls, settings, manifold);
    cache->queries_running--;
    if (status != STATUS_OK) return false;
    tally(&collider->counters, COUNT_CONVEX_MESH_CALLS, 1);
    if (manifold->count > 0 && !is_solid && !do_surfaces_cross(collider, meshes, shapes, hulls, manifold->points))
        manifold->count = 0;
    for (int i = 0; i < 2 && manifold->count > 0; i++)
        if (meshes[i]) name_triangles(meshes[i], hulls, i, manifold);
    return true;
}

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
        Vec3 own = unrotate(&pose.rotation, sub(vec_of(point->position), pose.position));
        Vec3 normal = unrotate(&pose.rotation, vec_of(point->normal));
        point->features[index] =
            ods_triangle_under(mesh, own, add_scaled(own, normal, sign * (point->depth + SLACK * mesh->size)));
    }
}

static double width_at_contact(const Collider *collider, const Shape *convex, const ContactPoint *contact)
{
    ConvexView view;
    const Pose pose = pose_of(convex);
    Vec3 normal = unrotate(&pose.rotation, vec_of(contact->normal));
    if (ods_view_shape(convex, &collider->settings.backend->scans, &view) != STATUS_OK) return 0;
    return width_along(&view, normal);
}

/* Whether the triangle that touches a hull has a corner outside it. */
static bool sticks_out(const ConvexMesh *hull, const Shape shapes[2], int index, const ContactPoint *contact)
{
    const Pose pose = relative_pose(&shapes[1 - index], &shapes[index]);
    for (int k = 0; k < 3; k++)
        if (ods_is_outside_mesh(hull,
                                transform(&pose, corner_of(&shapes[index].source->mesh, contact->features[index], k))))
            return true;
    return false;
}

/* Whether the surfaces surely cross. Two convex shapes do if both are wider than their overlap, and by some margin
 * neither has then pierced the other. */
static bool is_plain_crossing(const Collider *collider, const ConvexMesh *const meshes[2], const Shape hulls[2],
                              const ContactPoint *deepest)
{
    for (int i = 0; i < 2; i++)
        if (is_mesh(hulls[i].kind))
            return hulls[i].kind == SHAPE_HEIGHTFIELD || sticks_out(meshes[1 - i], hulls, i, deepest);
    return 2 * deepest->depth <
           min(width_at_contact(collider, &hulls[0], deepest), width_at_contact(collider, &hulls[1], deepest));
}

/* The mesh driver promises only that the ground has each normal. Between two meshes both must, so the hull may reach no
 * farther against a normal than the deepest contact does. Within the slack it may, at a corner that lies beside the
 * contact or all but level with it. The hull is the shape with this index. */
static bool has_all_normals(const Collider *collider, const ConvexMesh *mesh, const Shape hulls[2], int index,
                            const Manifold *found)
{
    ConvexView view;
    const Pose pose = pose_of(&hulls[index]);
    bool has_all = ods_view_shape(&hulls[index], &collider->settings.backend->scans, &view) == STATUS_OK;
    Vec3 outward = {0};
    Vec3 corner = {0};
    for (const ContactPoint *point = found->points; has_all && point < found->points + found->count; point++) {
        if (point == found->points || memcmp(point->normal, point[-1].normal, sizeof(Vec3)) != 0) {
            outward = unrotate(&pose.rotation, scaled(vec_of(point->normal), index ? 1 : -1));
            corner = view.support(&view, &outward);
        }
        Vec3 position = unrotate(&pose.rotation, sub(vec_of(point->position), pose.position));
        Vec3 to_corner = sub(corner, position);
        double beyond = dot(outward, to_corner);
        double deepest = found->points[0].depth;
        if (point == found->points &&
            (beyond < 0.5 * deepest || ods_is_outside_mesh(mesh, add_scaled(position, outward, 0.5 * deepest))))
            beyond += deepest; /* it lies on the hull's surface, and not on the ground's */
        double distance = length(to_corner);
        double allowed = min(SLACK * mesh->size, distance <= 2 * deepest ? INFINITY : PATCH_ANGLE * distance);
        has_all = point->depth == 0 || beyond <= deepest + allowed;
    }
    return has_all;
}

static bool do_triangles_cross(Collider *collider, const Shape shapes[2])
{
    Manifold crossing;
    return ods_collide_shapes(collider, shapes, (QuerySettings){1, true, 0}, &crossing) != STATUS_OK ||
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
    for (int i = 0; i < 2 && shapes[0].kind == SHAPE_TRIMESH && !is_solid; i++)
        if (meshes[i] && !meshes[1 - i] && !has_all_normals(collider, meshes[i], hulls, i, manifold)) return false;
    if (manifold->count > 0 && !is_solid && !is_plain_crossing(collider, meshes, hulls, manifold->points)) {
        if (shapes[0].kind != SHAPE_TRIMESH) return false; /* the mesh driver also holds a body that pierces a wall */
        if (!do_triangles_cross(collider, shapes)) manifold->count = 0;
    }
    tally(&collider->counters, COUNT_CONVEX_MESH_CALLS, 1);
    for (int i = 0; i < 2 && manifold->count > 0; i++)
        if (meshes[i]) name_triangles(meshes[i], hulls, i, manifold);
    return true;
}

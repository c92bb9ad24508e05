/* What dCollide calls for a trimesh under ODESAT_CONVEX_MESHES. A convex one collides as its hull, and any other as it
 * would without that option. */
#include "../dispatch/dispatch.h"
#include "../dispatch/pairs.h"
#include "progress.h"
#include "shapes.h"
#include "threads.h"

static const ConvexMesh *convex_mesh_of(Collider *collider, const Binding *binding, void *geom)
{
    Trimesh mesh;
    if (!ods_view_plain_trimesh(&binding->ode, &binding->layout.mesh, geom, &mesh)) return NULL;
    return ods_look_up_mesh(ods_convex_meshes_of(collider), &mesh, &collider->hull_cache);
}

/* A contact lies on the mesh's surface, or up to its depth beneath it. It is moved out past there, so that among the
 * triangles at an edge or a corner, the one that best faces the other geom is the highest. A ray's depth is a distance,
 * and its normal may point either way. */
static void name_triangles(const ConvexMesh *mesh, const Shape shapes[2], int index, Manifold *found)
{
    Pose pose = pose_of(&shapes[index]);
    double sign = shapes[1 - index].kind == SHAPE_RAY ? 0 : index ? 1 : -1;
    for (ContactPoint *point = found->points; point < found->points + found->count; point++) {
        Vec3 outside =
            add_scaled(vec_of(point->position), vec_of(point->normal), sign * (point->depth + SLACK * mesh->size));
        point->features[index] = ods_triangle_under(mesh, unrotate(&pose.rotation, sub(outside, pose.position)));
    }
}

int ods_collide_mesh_as_hull(const Call *call, bool single, const ShapeKind geom_kinds[2])
{
    const Binding *binding = &ods_bindings[single];
    Collider *collider = thread_collider();
    if (!collider) return -1;
    ConvexMeshCache *cache = ods_convex_meshes_of(collider);
    const ConvexMesh *meshes[2];
    ShapeKind kinds[2];
    ods_tidy_meshes(cache, &collider->hull_cache);
    for (int i = 0; i < 2; i++) {
        meshes[i] = geom_kinds[i] == SHAPE_TRIMESH ? convex_mesh_of(collider, binding, call->geoms[i]) : NULL;
        kinds[i] = meshes[i] ? SHAPE_CONVEX : geom_kinds[i];
    }
    if ((!meshes[0] && !meshes[1]) || !binding->serves[kinds[0]][kinds[1]]) return -1;

    ShapePair pair;
    for (int i = 0; i < 2; i++) {
        if (meshes[i]) pair.shapes[i] = (Shape){SHAPE_CONVEX, call->geoms[i], .points = meshes[i]->points};
        if (meshes[i]) read_pose(call->geoms[i], single, &pair.shapes[i], &pair.poses[i]);
        else read_shape(call->geoms, i, single, kinds[i], &pair);
    }
    Manifold found;
    cache->queries_running++;
    Status status = ods_collide_shapes(collider, pair.shapes, query_settings_of(call, MAX_MESH_CONTACTS), &found);
    cache->queries_running--;
    warn_of_bad_triangles(collider);
    if (status != STATUS_OK) return -1;

    const PairRow *row = ods_pair_of(kinds[0], kinds[1]);
    tally(&collider->counters, calls_of(row->first, row->second), 1);
    tally(&collider->counters, COUNT_CONVEX_MESH_CALLS, 1);
    tally(&collider->counters, COUNT_CONTACTS, (uint64_t)found.count);
    for (int i = 0; i < 2; i++)
        if (meshes[i]) name_triangles(meshes[i], pair.shapes, i, &found);
    return write_manifold(&found, call, single);
}

static int collide_trimesh(const Call *call, bool single)
{
    const Binding *binding = &ods_bindings[single];
    const ShapeKind kinds[2] = {kind_of_geom(binding, call->geoms[0]), kind_of_geom(binding, call->geoms[1])};
    int count = ods_collide_mesh_as_hull(call, single, kinds);
    if (count >= 0) return count;
    if (binding->serves[kinds[0]][kinds[1]]) return call_function(ods_colliders[single][kinds[0]][kinds[1]], call);
    ods_report_pair(class_of(kinds[0]).ode_class, class_of(kinds[1]).ode_class);
    return ods_call_entry(binding->previous[kinds[0]][kinds[1]], single, call);
}

DEFINE_FOR_BOTH_PRECISIONS(ods_trimesh_colliders, collide_trimesh);

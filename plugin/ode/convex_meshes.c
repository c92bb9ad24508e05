/* The functions that dCollide calls for a trimesh, under ODESAT_CONVEX_MESHES. A convex one collides as its hull, and
 * any other goes to the collider that was there before. */
#include "messages.h"
#include "progress.h"
#include "shapes.h"
#include "threads.h"

/* The kernel wants a hull first. */
typedef struct {
    void *geoms[2];
    const ConvexMesh *meshes[2]; /* the second is null unless that geom is such a mesh too */
    ShapeKind partner;
    bool is_swapped; /* against the call */
} MeshPair;

static const ConvexMesh *convex_mesh_of(Collider *collider, const Binding *binding, void *geom)
{
    Trimesh mesh;
    if (!ods_view_plain_trimesh(&binding->ode, &binding->layout.mesh, geom, &mesh)) return NULL;
    return ods_look_up_mesh(ods_convex_meshes_of(collider), &mesh, &collider->hull_cache);
}

/* Fails if the pair is not ours. */
static bool find_convex_meshes(Collider *collider, const Binding *binding, const Call *call, ShapeKind partner,
                               MeshPair *pair)
{
    ods_tidy_meshes(ods_convex_meshes_of(collider), &collider->hull_cache);
    const ConvexMesh *first = convex_mesh_of(collider, binding, call->convex);
    const ConvexMesh *second = partner == SHAPE_TRIMESH ? convex_mesh_of(collider, binding, call->other) : NULL;
    if (first) *pair = (MeshPair){{call->convex, call->other}, {first, second}, second ? SHAPE_CONVEX : partner, false};
    else *pair = (MeshPair){{call->other, call->convex}, {second, NULL}, partner, true};
    return pair->meshes[0] && (pair->partner != SHAPE_TRIMESH || binding->taken[SHAPE_TRIMESH]);
}

static void read_mesh_as_hull(const MeshPair *pair, int index, bool single, ShapePair *view)
{
    void *geom = pair->geoms[index];
    view->shapes[index] = (Shape){.kind = SHAPE_CONVEX, .id = geom, .points = pair->meshes[index]->points};
    read_pose(geom, single, &view->shapes[index], &view->poses[index]);
}

static void read_mesh_pair(const MeshPair *pair, bool single, ShapePair *view)
{
    read_mesh_as_hull(pair, 0, single, view);
    if (pair->meshes[1]) read_mesh_as_hull(pair, 1, single, view);
    else if (is_mesh(pair->partner)) read_mesh(pair->geoms[0], pair->geoms[1], single, pair->partner, view);
    else read_shape(pair->geoms[1], single, pair->partner, 1, view);
}

/* A contact lies on this surface, or up to its depth beneath it. It is moved out past there, so that among the
 * triangles at an edge or a corner, the one that best faces the other geom is the highest. */
static int triangle_at(const ConvexMesh *mesh, const Shape *shape, Vec3 position, Vec3 outward, double depth)
{
    Pose pose = pose_of(shape);
    Vec3 point = add_scaled(position, outward, depth + SLACK * mesh->size);
    return ods_triangle_under(mesh, unrotate(&pose.rotation, sub(point, pose.position)));
}

static void deliver_mesh_contacts(const MeshPair *pair, const Shape shapes[2], const Manifold *found, const Call *call,
                                  bool single)
{
    for (ptrdiff_t i = 0; i < found->count; i++) {
        const ContactPoint *point = &found->points[i];
        Vec3 position = vec_of(point->position);
        Vec3 normal = vec_of(point->normal);
        bool is_ray = pair->partner == SHAPE_RAY; /* its depth is a distance, and its normal may point either way */
        int sides[2] = {
            triangle_at(pair->meshes[0], &shapes[0], position, scaled(normal, is_ray ? 0 : -1), point->depth),
            is_mesh(pair->partner) ? point->feature : -1};
        if (pair->meshes[1]) sides[1] = triangle_at(pair->meshes[1], &shapes[1], position, normal, point->depth);

        void *slot = (char *)call->contacts + i * call->skip;
        Contact contact = {position, pair->is_swapped ? neg(normal) : normal, point->depth, sides[!pair->is_swapped]};
        write_contact(slot, single, contact, call->convex, call->other);
        sides_of(slot, single)[0] = sides[pair->is_swapped];
    }
}

/* The number of contacts, or -1 if the kernel refuses. */
static int collide_as_hulls(Collider *collider, const MeshPair *pair, const Call *call, bool single)
{
    ShapePair view;
    Manifold found;
    read_mesh_pair(pair, single, &view);
    ods_convex_meshes_of(collider)->queries_running++;
    Status status = collide_shapes(collider, view.shapes, query_settings_of(call->flags, pair->partner), &found);
    ods_convex_meshes_of(collider)->queries_running--;
    if (collider->met_bad_triangle) ods_warn_once(STATUS_BAD_TRIANGLE, false);
    collider->met_bad_triangle = false;
    if (status != STATUS_OK) return -1;

    tally(&collider->counters, COUNT_CALLS, 1);
    tally(&collider->counters, COUNT_CONVEX_MESH_CALLS, 1);
    if (pair->partner != SHAPE_CONVEX) tally(&collider->counters, calls_with(pair->partner), 1);
    tally(&collider->counters, COUNT_CONTACTS, (uint64_t)found.count);
    deliver_mesh_contacts(pair, view.shapes, &found, call, single);
    return found.count;
}

int ods_collide_mesh_as_hull(const Call *call, bool single, ShapeKind partner)
{
    Collider *collider = thread_collider();
    MeshPair pair;
    if (!collider || !find_convex_meshes(collider, &ods_bindings[single], call, partner, &pair)) return -1;
    return collide_as_hulls(collider, &pair, call, single);
}

NEVER_INLINE int collide_mesh(Call call, bool single, ShapeKind partner)
{
    int count = ods_collide_mesh_as_hull(&call, single, partner);
    if (count >= 0) return count;
    ods_report_pair(partner_of(SHAPE_TRIMESH).ode_class, partner_of(partner).ode_class);
    return ods_call_entry(ods_bindings[single].previous_of_meshes[partner], single, &call);
}

#define MESH_COLLIDERS(KIND, name, ...) DEFINE_COLLIDERS(collide_mesh, KIND, mesh_##name)
#define MESH_SLOTS(KIND, name, ...) COLLIDER_SLOTS(KIND, mesh_##name, )
EACH_PARTNER(MESH_COLLIDERS)
ColliderFunction *const ods_mesh_colliders[2][SHAPE_KINDS] = {EACH_PARTNER(MESH_SLOTS)};

/* One function stands in for each of ODE's own colliders until its first call, and then puts it back. For a trimesh it
 * stays until it has met a convex one, or enough others. */
#include "census.h"

#include "../mesh/convex_mesh.h"
#include "../ode/progress.h"
#include "interpose.h"

enum { MESH_SLOTS = 1024, MAX_MESHES = 500 };

static _Atomic uintptr_t meshes_seen[MESH_SLOTS];
static atomic_int mesh_count;

static bool wants_meshes(void)
{
    return mesh_count < MAX_MESHES && !ods_has_reported(PROGRESS_SAW_CONVEX_MESH) &&
           !ods_has_reported(PROGRESS_QUERIED);
}

static bool is_new_mesh(const Trimesh *mesh)
{
    uint64_t hash =
        mix_bits(hash_of_address(mesh->vertices), (uintptr_t)mesh->indices + (uint32_t)mesh->triangle_count);
    uintptr_t key = (uintptr_t)hash | 1;
    for (size_t i = 0; i < MESH_SLOTS; i++) {
        _Atomic uintptr_t *slot = &meshes_seen[((hash >> 32) + i) % MESH_SLOTS];
        uintptr_t found = atomic_load(slot);
        if (found == 0 && atomic_compare_exchange_strong(slot, &found, key)) return true;
        if (found == key) break;
    }
    return false;
}

static void look_at_mesh(const Binding *binding, void *geom)
{
    Trimesh mesh;
    int32_t culprit;
    if (!ods_view_plain_trimesh(&binding->ode, &binding->layout.mesh, geom, &mesh) || !is_new_mesh(&mesh)) return;
    mesh_count++;
    ConvexMesh *convex = ods_examine_mesh(&mesh, &culprit);
    if (convex) ods_report_progress(PROGRESS_SAW_CONVEX_MESH);
    free(convex);
}

static int note_pair(void *first, void *second, int flags, void *contacts, int skip)
{
    Interposed call = ods_interposed(first, second);
    ods_report_pair(class_of(call.kinds[0]).ode_class, class_of(call.kinds[1]).ode_class);
    bool stays = false;
    for (int i = 0; i < 2; i++) {
        if (call.kinds[i] != SHAPE_TRIMESH || !wants_meshes()) continue;
        look_at_mesh(call.binding, i ? second : first);
        stays = true;
    }
    if (!stays) ods_put_back(&call);
    return call.original(first, second, flags, contacts, skip);
}

void ods_start_census(bool single)
{
    if (getenv(PROGRESS_VARIABLE)) ods_interpose(single, note_pair);
}

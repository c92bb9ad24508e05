/* One function stands in for each of ODE's own colliders until its first call, and then puts it back. For a trimesh it
 * stays until it has met a convex one, or enough others. */
#include "census.h"
#include "../ode/binding.h"
#include "../ode/progress.h"

enum { CLASSES = ODE_FIRST_SPACE_CLASS, TRANSFORM_CLASS = 7, MESH_SLOTS = 1024, MAX_MESHES = 500 };

static Binding watched; /* a copy, since a second ODE may take the binding over */
static ColliderFunction *originals[CLASSES][CLASSES];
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

static void look_at_mesh(void *geom)
{
    Trimesh mesh;
    int32_t culprit;
    if (!ods_view_plain_trimesh(&watched.ode, &watched.layout.terrain, geom, &mesh) || !is_new_mesh(&mesh)) return;
    mesh_count++;
    ConvexMesh *convex = ods_examine_mesh(&mesh, &culprit);
    if (convex) ods_report_progress(PROGRESS_SAW_CONVEX_MESH);
    free(convex);
}

static ColliderFunction note_pair;

/* Other threads may be reading the entry, and either function serves them. */
static void put_back(int first, int second)
{
    ColliderFunction *ours = note_pair;
    atomic_compare_exchange_strong((_Atomic(ColliderFunction *) *)&watched.table[first * ODE_CLASSES + second].function,
                                   &ours, originals[first][second]);
}

static int note_pair(void *first, void *second, int flags, void *contacts, int skip)
{
    void *const geoms[2] = {first, second};
    const int classes[2] = {watched.ode.dGeomGetClass(first), watched.ode.dGeomGetClass(second)};
    ods_report_pair(classes[0], classes[1]);
    bool stays = false;
    for (int i = 0; i < 2; i++) {
        if (classes[i] != partner_of(SHAPE_TRIMESH).ode_class || !wants_meshes()) continue;
        look_at_mesh(geoms[i]);
        stays = true;
    }
    for (int i = 0; i < 2 && !stays; i++) put_back(classes[i], classes[1 - i]);
    return originals[classes[0]][classes[1]](first, second, flags, contacts, skip);
}

static bool is_odesats(const Binding *binding, bool single, ColliderFunction *function)
{
    for (ShapeKind kind = SHAPE_CONVEX; kind < SHAPE_KINDS; kind++)
        if (function == binding->functions[kind] || function == ods_mesh_colliders[single][kind]) return true;
    return function == note_pair;
}

void ods_start_census(bool single)
{
    const Binding *binding = &ods_bindings[single];
    if (!getenv(PROGRESS_VARIABLE) || !binding->table || (watched.table && watched.table != binding->table)) return;
    watched.table = binding->table;
    watched.ode = binding->ode;
    watched.layout = binding->layout;
    for (int i = 0; i < CLASSES; i++)
        for (int j = 0; j < CLASSES; j++) {
            ColliderFunction **function = &binding->table[i * ODE_CLASSES + j].function;
            /* A transform asks dCollide again about the geom inside it. */
            if (i == TRANSFORM_CLASS || j == TRANSFORM_CLASS || !*function || is_odesats(binding, single, *function))
                continue;
            originals[i][j] = *function;
            *function = note_pair;
        }
}

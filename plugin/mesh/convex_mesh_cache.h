/* One thread's verdicts on which trimeshes are convex, found by their arrays' addresses.
 *
 * ODE reports no edits. A convex mesh, or a small one, is therefore compared whole at each look-up. That would cost too
 * much for the others, which are only looked up if convex meshes are solid. Of those, each look-up checks the
 * triangle that decided the verdict, and the next two in turn. */
#pragma once
#include "../hull/cache.h"
#include "convex_mesh.h"

typedef struct {
    struct MeshEntry **buckets; /* null until the first look-up */
    size_t mask;
    size_t count;
    size_t bytes;
    size_t max_bytes;
    uint64_t look_ups; /* since the last sweep */
    uint64_t sweep_at;
    int queries_running; /* a callback of a mesh's may start another */
} ConvexMeshCache;

static inline ConvexMeshCache empty_convex_mesh_cache(size_t limit)
{
    return (ConvexMeshCache){.max_bytes = limit < MAX_CONVEX_MESH_BYTES ? limit : MAX_CONVEX_MESH_BYTES};
}

/* Null unless the mesh qualifies. The result lasts until the table is tidied, or this mesh is edited. */
const ConvexMesh *ods_look_up_mesh(ConvexMeshCache *cache, const Trimesh *mesh, HullCache *hull_cache);

/* Before a query's look-ups: drops the entries of meshes that seem to be gone. */
void ods_tidy_meshes(ConvexMeshCache *cache, HullCache *hull_cache);

void ods_close_meshes(ConvexMeshCache *cache, HullCache *hull_cache);

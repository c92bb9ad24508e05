#include "convex_mesh_cache.h"

#include "mesh_arrays.h"

enum {
    FIRST_BUCKETS = 64,
    /* Arrays with more than this for each triangle hold mostly other data, and are hashed in place of being copied. */
    MAX_BYTES_A_TRIANGLE = 256,
    TRIANGLES_A_CHECK = 2,
    /* How often in a row a change of the deciding triangle is followed at once. A soft body changes it all the time. */
    PROMPT_RETRIALS = 4
};

/* The parts of the two arrays that the triangles use. */
typedef struct {
    size_t index_bytes;
    size_t vertex_bytes;
    ptrdiff_t vertex_start;
} ArrayRange;

typedef struct MeshEntry {
    struct MeshEntry *next;
    Trimesh arrays;
    ConvexMesh *convex;
    char *copy; /* of the span, or null if the hashes serve */
    ArrayRange span;
    uint64_t hash; /* of all triangles */
    uint64_t hash_so_far;
    uint64_t culprit_hash;
    int32_t checked;
    int32_t culprit;
    int retrials;
    bool is_idle;
} MeshEntry;

/* ---- noticing edits ---- */

static uint64_t hash_of_triangles(const Trimesh *mesh, int32_t first, int32_t end)
{
    uint64_t sum = 0;
    for (int32_t i = first; i < end; i++) {
        Fingerprint triangle = {{(uint64_t)i, 1, 2}};
        for (int k = 0; k < 3; k++) add_vector(&triangle, corner_of(mesh, i, k));
        sum += finished(triangle);
    }
    return sum;
}

static bool find_span(const Trimesh *mesh, ArrayRange *span)
{
    if (mesh->vertex_stride <= 0 || mesh->triangle_stride <= 0) return false;
    uint32_t low = UINT32_MAX;
    uint32_t high = 0;
    for (int32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t index = corner_index(mesh, i / 3, i % 3);
        low = index < low ? index : low;
        high = index > high ? index : high;
    }
    *span = (ArrayRange){(size_t)((mesh->triangle_count - 1) * mesh->triangle_stride) + (mesh->short_indices ? 6 : 12),
                         (size_t)((high - low) * mesh->vertex_stride) + (mesh->single ? 12 : 24),
                         low * mesh->vertex_stride};
    return span->index_bytes + span->vertex_bytes <= (size_t)mesh->triangle_count * MAX_BYTES_A_TRIANGLE;
}

static bool seems_unchanged(MeshEntry *entry)
{
    const Trimesh *mesh = &entry->arrays;
    if (entry->retrials < PROMPT_RETRIALS &&
        hash_of_triangles(mesh, entry->culprit, entry->culprit + 1) != entry->culprit_hash)
        return false;
    int32_t first = entry->checked;
    entry->checked =
        mesh->triangle_count - first < TRIANGLES_A_CHECK ? mesh->triangle_count : first + TRIANGLES_A_CHECK;
    entry->hash_so_far += hash_of_triangles(mesh, first, entry->checked);
    if (entry->checked < mesh->triangle_count) return true;
    if (entry->hash_so_far != entry->hash) return false;
    entry->hash_so_far = 0;
    entry->checked = entry->retrials = 0;
    return true;
}

static bool is_compared_whole(const MeshEntry *entry)
{
    return entry->convex || entry->arrays.triangle_count <= MAX_SMALL_MESH;
}

/* The indices come first: if they are the same, so is the part of the vertices that may be read. */
static bool is_unchanged(MeshEntry *entry)
{
    const Trimesh *mesh = &entry->arrays;
    const ArrayRange *span = &entry->span;
    if (entry->copy)
        return memcmp(entry->copy, mesh->indices, span->index_bytes) == 0 &&
               memcmp(entry->copy + span->index_bytes, mesh->vertices + span->vertex_start, span->vertex_bytes) == 0;
    return is_compared_whole(entry) ? hash_of_triangles(mesh, 0, mesh->triangle_count) == entry->hash
                                    : seems_unchanged(entry);
}

/* ---- an entry's verdict ---- */

static size_t bytes_of_verdict(const MeshEntry *entry)
{
    return (entry->convex ? entry->convex->bytes : 0) +
           (entry->copy ? entry->span.index_bytes + entry->span.vertex_bytes : 0);
}

static void drop_verdict(ConvexMeshCache *cache, MeshEntry *entry, HullCache *hull_cache)
{
    cache->bytes -= bytes_of_verdict(entry);
    if (entry->convex) forget_array(hull_cache, entry->convex->points.data);
    free(entry->convex);
    free(entry->copy);
    entry->convex = NULL;
    entry->copy = NULL;
}

static void copy_arrays(MeshEntry *entry)
{
    const Trimesh *mesh = &entry->arrays;
    ArrayRange *span = &entry->span;
    if (!is_compared_whole(entry) || !find_span(mesh, span)) return;
    if (!(entry->copy = malloc(span->index_bytes + span->vertex_bytes))) return;
    memcpy(entry->copy, mesh->indices, span->index_bytes);
    memcpy(entry->copy + span->index_bytes, mesh->vertices + span->vertex_start, span->vertex_bytes);
}

static void give_verdict(ConvexMeshCache *cache, MeshEntry *entry, HullCache *hull_cache)
{
    const Trimesh *mesh = &entry->arrays;
    drop_verdict(cache, entry, hull_cache);
    entry->convex = ods_examine_mesh(mesh, &entry->culprit);
    if (entry->convex && entry->convex->bytes > cache->max_bytes / 4) {
        free(entry->convex);
        entry->convex = NULL;
    }
    copy_arrays(entry);
    cache->bytes += bytes_of_verdict(entry);
    entry->hash = entry->copy ? 0 : hash_of_triangles(mesh, 0, mesh->triangle_count);
    entry->culprit_hash = hash_of_triangles(mesh, entry->culprit, entry->culprit + 1);
    entry->hash_so_far = 0;
    entry->checked = 0;
    entry->retrials = entry->convex ? 0 : entry->retrials + (entry->retrials < PROMPT_RETRIALS);
    tally(hull_cache->counters, entry->convex ? COUNT_MESHES_CONVEX : COUNT_MESHES_OTHER, 1);
}

/* ---- the table, with a chain of entries in each bucket ---- */

static MeshEntry **bucket_of(const ConvexMeshCache *cache, const Trimesh *mesh)
{
    uint64_t hash = hash_of_address(mesh->vertices) + 3 * hash_of_address(mesh->indices);
    return &cache->buckets[(size_t)(hash >> 32) & cache->mask];
}

static bool are_same_arrays(const Trimesh *a, const Trimesh *b)
{
    return a->vertices == b->vertices && a->indices == b->indices && a->triangle_count == b->triangle_count &&
           a->vertex_stride == b->vertex_stride && a->triangle_stride == b->triangle_stride && a->single == b->single &&
           a->short_indices == b->short_indices;
}

static void link_entry(ConvexMeshCache *cache, MeshEntry *entry)
{
    MeshEntry **bucket = bucket_of(cache, &entry->arrays);
    entry->next = *bucket;
    *bucket = entry;
}

/* If memory is short, the old buckets serve. */
static void add_buckets(ConvexMeshCache *cache)
{
    MeshEntry **old = cache->buckets;
    size_t old_count = old ? cache->mask + 1 : 0;
    size_t count = old ? 2 * old_count : FIRST_BUCKETS;
    MeshEntry **buckets = calloc(count, sizeof(MeshEntry *));
    if (!buckets) return;
    cache->buckets = buckets;
    cache->mask = count - 1;
    cache->bytes += (count - old_count) * sizeof(MeshEntry *);
    for (size_t i = 0; i < old_count; i++)
        while (old[i]) {
            MeshEntry *entry = old[i];
            old[i] = entry->next;
            link_entry(cache, entry);
        }
    free(old);
}

static MeshEntry *add_entry(ConvexMeshCache *cache, const Trimesh *mesh)
{
    if (cache->count >= cache->mask) add_buckets(cache);
    MeshEntry *entry = cache->buckets ? malloc(sizeof *entry) : NULL;
    if (!entry) return NULL;
    *entry = (MeshEntry){.arrays = *mesh};
    link_entry(cache, entry);
    cache->count++;
    cache->bytes += sizeof *entry;
    return entry;
}

const ConvexMesh *ods_look_up_mesh(ConvexMeshCache *cache, const Trimesh *mesh, HullCache *hull_cache)
{
    if (mesh->triangle_count < 4 || mesh->triangle_count > MAX_CONVEX_TRIANGLES) return NULL;
    cache->look_ups++;
    MeshEntry *entry = cache->buckets ? *bucket_of(cache, mesh) : NULL;
    while (entry && !are_same_arrays(&entry->arrays, mesh)) entry = entry->next;
    if (!entry || !is_unchanged(entry)) {
        if (!entry && !(entry = add_entry(cache, mesh))) return NULL;
        give_verdict(cache, entry, hull_cache);
        counter_set(hull_cache->counters, COUNT_MESH_BYTES, cache->bytes);
    }
    entry->is_idle = false;
    return entry->convex;
}

static void sweep(ConvexMeshCache *cache, HullCache *hull_cache, bool drops_all)
{
    for (size_t i = 0; cache->buckets && i <= cache->mask; i++)
        for (MeshEntry **link = &cache->buckets[i]; *link;) {
            MeshEntry *entry = *link;
            if (!entry->is_idle && !drops_all) {
                entry->is_idle = true;
                link = &entry->next;
                continue;
            }
            *link = entry->next;
            drop_verdict(cache, entry, hull_cache);
            free(entry);
            cache->count--;
            cache->bytes -= sizeof *entry;
        }
    cache->look_ups = 0;
    cache->sweep_at = QUERIES_A_HULL * (uint64_t)cache->count;
    counter_set(hull_cache->counters, COUNT_MESH_BYTES, cache->bytes);
}

void ods_tidy_meshes(ConvexMeshCache *cache, HullCache *hull_cache)
{
    if (cache->queries_running > 0) return;
    bool is_full = cache->bytes > cache->max_bytes;
    if (is_full || (cache->bytes > SMALL_STORE_BYTES && cache->look_ups > MIN_GRACE + cache->sweep_at))
        sweep(cache, hull_cache, is_full);
}

void ods_close_meshes(ConvexMeshCache *cache, HullCache *hull_cache)
{
    if (cache->buckets) sweep(cache, hull_cache, true);
    free(cache->buckets);
}

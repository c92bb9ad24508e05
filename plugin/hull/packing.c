#include "packing.h"

static inline int32_t *next_list(int32_t *array, int *used, int length)
{
    *used += length;
    return array && length > 0 ? array + *used - length : NULL;
}

int ods_place_indices(Hull *hull, int32_t *array)
{
    enum { OF_EDGE = sizeof(Edge) / sizeof(int32_t) };
    int used = 0;
    hull->edges = (Edge *)next_list(array, &used, OF_EDGE * hull->edge_count);
    hull->vertex_starts = next_list(array, &used, hull->vertex_count);
    hull->face_starts = next_list(array, &used, hull->face_count);
    hull->face_patches = next_list(array, &used, hull->patch_count > 0 ? hull->face_count : 0);
    hull->patch_lists = next_list(array, &used, hull->patch_list_length);
    hull->cube_map = next_list(array, &used, 6 * hull->cube_map_size * hull->cube_map_size);
    return used;
}

void ods_pack(Hull *hull)
{
    if (!hull->packed_indices) return;
    const int32_t *indices = (const int32_t *)hull->edges;
    for (int i = 0, count = hull->index_count; i < count; i++) hull->packed_indices[i] = (uint16_t)indices[i];
    ods_place_indices(hull, NULL);
}

static void fill_planes(Hull *hull)
{
    for (int i = 0; i < LANES * blocks_for(hull->face_count); i++) {
        const Face *face = &hull->faces[clamped_index(i, hull->face_count)];
        set_block_plane(&hull->planes[block_of(i)], lane_of(i), face->normal, face->offset);
    }
}

void ods_unpack(Hull *copy, char *memory)
{
    copy->planes = (PlaneBlock *)memory;
    fill_planes(copy);
    if (!copy->packed_indices) return;
    int32_t *indices = (int32_t *)(copy->planes + blocks_for(copy->face_count));
    for (int i = 0, count = copy->index_count; i < count; i++) indices[i] = copy->packed_indices[i];
    ods_place_indices(copy, indices);
}

/* How a lean hull saves memory. It has no planes for the lanes, since those repeat its faces. And unless it is huge, it
 * keeps its lists of indices in 16 bits. A query unpacks both into its own copy of the hull's header. */
#pragma once
#include "hull.h"

static inline bool can_be_packed(const Hull *hull) { return 2 * hull->edge_count <= UINT16_MAX; }

/* The hull's lists of indices follow each other in one array, which starts with the edges. Points them into it, or
 * nowhere if it is null, and returns its length. */
int ods_place_indices(Hull *hull, int32_t *array);

/* For a finished hull. If it has room for packed indices, its lists are still in temporary memory. */
void ods_pack(Hull *hull);

static inline size_t unpacked_bytes_for(const Hull *hull)
{
    return aligned_size((size_t)blocks_for(hull->face_count) * sizeof(PlaneBlock)) +
           aligned_size(hull->packed_indices ? (size_t)hull->index_count * sizeof(int32_t) : 0);
}

/* For a copy of a lean hull's header. The memory is aligned for blocks. */
void ods_unpack(Hull *copy, char *memory);

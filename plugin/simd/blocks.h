/* How data lies in memory for the lanes, whatever the instruction set. */
#pragma once
#include "../base/vec.h"

enum { LANES = 8, BLOCK_ALIGNMENT = 64 };

typedef struct {
    float x[LANES], y[LANES], z[LANES];
} VecBlock;

typedef struct {
    VecBlock normal;
    float offset[LANES];
} PlaneBlock;

ALWAYS_INLINE int blocks_for(int count) { return (int)(((unsigned)count + LANES - 1) / LANES); }
ALWAYS_INLINE int block_of(int index) { return (int)((unsigned)index / LANES); }
ALWAYS_INLINE int lane_of(int index) { return (int)((unsigned)index % LANES); }
/* The entry that a lane holds: padding repeats the last. */
ALWAYS_INLINE int clamped_index(int index, int count) { return index < count ? index : count - 1; }

ALWAYS_INLINE Vec3 block_get(const VecBlock *block, int lane)
{
    return (Vec3){block->x[lane], block->y[lane], block->z[lane]};
}

ALWAYS_INLINE void block_set(VecBlock *block, int lane, Vec3 v)
{
    block->x[lane] = (float)v.x;
    block->y[lane] = (float)v.y;
    block->z[lane] = (float)v.z;
}

ALWAYS_INLINE void block_copy(VecBlock *to, ptrdiff_t lane, const VecBlock *from, ptrdiff_t from_lane)
{
    to->x[lane] = from->x[from_lane];
    to->y[lane] = from->y[from_lane];
    to->z[lane] = from->z[from_lane];
}

ALWAYS_INLINE void set_block_plane(PlaneBlock *block, int lane, Vec3 normal, double offset)
{
    block_set(&block->normal, lane, normal);
    block->offset[lane] = (float)offset;
}

ALWAYS_INLINE size_t aligned_size(size_t bytes)
{
    return (bytes + BLOCK_ALIGNMENT - 1) / BLOCK_ALIGNMENT * BLOCK_ALIGNMENT;
}

/* Cuts an aligned array off the front of a buffer. */
ALWAYS_INLINE void *carve(char **buffer, int count, size_t size)
{
    void *array = *buffer;
    *buffer += aligned_size((size_t)count * size);
    return array;
}

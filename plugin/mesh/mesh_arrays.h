/* Reads a trimesh's own arrays. */
#pragma once
#include "source.h"

/* Strides are the program's, so nothing need be aligned. */
ALWAYS_INLINE Vec3 vertex_at(const Trimesh *mesh, uint32_t index)
{
    const char *vertex = mesh->vertices + (ptrdiff_t)index * mesh->vertex_stride;
    float single[3];
    Vec3 twice;
    if (!mesh->single) return *(Vec3 *)memcpy(&twice, vertex, sizeof twice);
    memcpy(single, vertex, sizeof single);
    return (Vec3){single[0], single[1], single[2]};
}

ALWAYS_INLINE uint32_t corner_index(const Trimesh *mesh, int32_t triangle, ptrdiff_t corner)
{
    const char *indices = mesh->indices + triangle * mesh->triangle_stride;
    uint16_t narrow;
    uint32_t wide;
    if (mesh->short_indices) return *(uint16_t *)memcpy(&narrow, indices + corner * 2, sizeof narrow);
    return *(uint32_t *)memcpy(&wide, indices + corner * 4, sizeof wide);
}

ALWAYS_INLINE Vec3 corner_of(const Trimesh *mesh, int32_t triangle, ptrdiff_t corner)
{
    return vertex_at(mesh, corner_index(mesh, triangle, corner));
}

/* Reads triangles eight at a time, into the frame that two meshes have in common. */
#pragma once
#include "../mesh/descent.inl"
#include "../mesh/mesh_arrays.h"
#include "../simd/lanes.h"
#include "near_parts.h"

/* Eight triangles in registers, or one in all lanes. */
typedef struct {
    Lanes3 corners[3], normal;
    Lanes offset;
} Faces;

/* Edge k runs from corner k to the next. */
typedef struct {
    Lanes3 along[3];
    Lanes3 inward[3]; /* into the triangle, square to the edge */
    Lanes lengths[3];
} Rims;

ALWAYS_INLINE Lanes least_of_three(const Lanes a[3]) { return lanes_min(a[0], lanes_min(a[1], a[2])); }
ALWAYS_INLINE Lanes most_of_three(const Lanes a[3]) { return lanes_max(a[0], lanes_max(a[1], a[2])); }

ALWAYS_INLINE void float_basis_of(FloatBasis *basis, const Mat3 *matrix)
{
    NativeVec3 columns[3];
    v_transpose((NativeVec3[]){v_of(matrix->row[0]), v_of(matrix->row[1]), v_of(matrix->row[2])}, columns);
    float_basis(basis, columns);
}

ALWAYS_INLINE void read_corners_as(const MeshSide *side, const char *const rows[LANES], bool single, Lanes3 corners[3])
{
    const char *vertices = side->tree->arrays.vertices;
    ptrdiff_t stride = side->tree->arrays.vertex_stride;
    NativeVec3 origin = v_of(side->origin);
    for (size_t k = 0; k < 3; k++) {
        size_t place = side->is_flipped ? 2 - k : k;
        NativeFloat3 lanes[LANES];
        _Pragma("GCC unroll 8") for (int i = 0; i < LANES; i++)
        {
            uint32_t index;
            memcpy(&index, rows[i] + place * sizeof index, sizeof index);
            lanes[i] = v_floats(v_sub(v_load_packed(vertices + (ptrdiff_t)index * stride, single), origin));
        }
        corners[k] = lanes3_scaled(lanes3_transpose(lanes), lanes_of(side->scale));
    }
}

/* Of eight leaves. They come around the common origin and in its unit, but still along the mesh's own axes. */
ALWAYS_INLINE void read_eight_triangles(const MeshSide *side, const int32_t leaves[LANES], Lanes3 corners[3])
{
    const Trimesh *mesh = &side->tree->arrays;
    const char *rows[LANES];
    uint32_t widened[LANES][3];
    for (int i = 0; i < LANES; i++) rows[i] = mesh->indices + leaves[i] * mesh->triangle_stride;
    for (int i = 0; !LIKELY(!mesh->short_indices) && i < LANES; i++) {
        for (int k = 0; k < 3; k++) widened[i][k] = corner_index(mesh, leaves[i], k);
        rows[i] = (const char *)widened[i];
    }
    if (mesh->single) read_corners_as(side, rows, true, corners);
    else read_corners_as(side, rows, false, corners);
}

/* The same, but a triangle that floats cannot hold shrinks to the origin. Returns a mask of the others. */
ALWAYS_INLINE Lanes read_sound_triangles(const MeshSide *side, const int32_t leaves[LANES], Lanes3 corners[3],
                                         Lanes *reach)
{
    read_eight_triangles(side, leaves, corners);
    *reach = lanes_add(lanes3_manhattan_length(corners[0]),
                       lanes_add(lanes3_manhattan_length(corners[1]), lanes3_manhattan_length(corners[2])));
    Lanes is_sound = lanes_above(lanes_of(MAX_TRIANGLE_REACH), *reach);
    if (LIKELY(lanes_bits(is_sound) == (1u << LANES) - 1)) return is_sound;
    *reach = lanes_and(is_sound, *reach);
    for (int k = 0; k < 3; k++) corners[k] = lanes3_select(is_sound, corners[k], lanes3_of_vec((Vec3){0, 0, 0}));
    return is_sound;
}

/* Twice each triangle's area, as a vector. Clears the mask where floats cannot tell which way that points. */
ALWAYS_INLINE Lanes3 areas_of(const Lanes3 corners[3], Lanes reach, Lanes *is_sound)
{
    const Lanes3 edges[2] = {lanes3_sub(corners[1], corners[0]), lanes3_sub(corners[2], corners[0])};
    Lanes3 area = lanes3_cross(edges[0], edges[1]);
    Lanes length = lanes_max(lanes3_manhattan_length(edges[0]), lanes3_manhattan_length(edges[1]));
    Lanes least = lanes_mul(lanes_mul(reach, length), lanes_of(MIN_WIDTH_IN_NOISE * FLOAT_ROUNDING));
    *is_sound = lanes_and(*is_sound, lanes_above(lanes3_manhattan_length(area), least));
    return area;
}

/* Fills a block after the last of some leaves, so that they can be read in eights. */
ALWAYS_INLINE void pad_leaves(int32_t *leaves, int count)
{
    int32_t last = leaves[count - 1];
    for (int i = 0; i < LANES; i++) leaves[count + i] = last;
}

/* A triangle is left out if floats cannot hold its area, or cannot tell which way it faces. */
NEVER_INLINE void load_pack(const MeshSide *side, const FloatBasis *rotation, const int32_t *leaves, int count,
                            TrianglePack *pack)
{
    Lanes3 corners[3];
    Lanes reach;
    Lanes is_sound = lanes_and(read_sound_triangles(side, leaves, corners, &reach), lanes_first(count));
    for (int k = 0; k < 3; k++) {
        corners[k] = rotation ? lanes3_rotate(rotation, corners[k]) : corners[k];
        lanes3_store(&pack->corners[k], corners[k]);
    }
    Lanes3 low = lanes3_min(corners[0], lanes3_min(corners[1], corners[2]));
    Lanes3 high = lanes3_max(corners[0], lanes3_max(corners[1], corners[2]));
    Lanes noise = lanes_mul(reach, lanes_of(FLOAT_ROUNDING));
    Lanes3 normal = lanes3_unit(areas_of(corners, reach, &is_sound));
    Lanes far = lanes_of(MAX_TRIANGLE_REACH);
    lanes3_store(&pack->plane.normal, normal);
    lanes_store(pack->plane.offset, lanes3_dot(normal, corners[0]));
    lanes3_store(&pack->low, lanes3_select(is_sound, low, (Lanes3){far, far, far}));
    far = lanes_neg(far);
    lanes3_store(&pack->high, lanes3_select(is_sound, high, (Lanes3){far, far, far}));
    lanes_store(pack->noise, noise);
    memcpy(pack->leaves, leaves, sizeof pack->leaves);
    pack->near = pack->paired = 0;
}

ALWAYS_INLINE Faces faces_of(const TrianglePack *pack)
{
    return (Faces){{lanes3_load(&pack->corners[0]), lanes3_load(&pack->corners[1]), lanes3_load(&pack->corners[2])},
                   lanes3_load(&pack->plane.normal),
                   lanes_load(pack->plane.offset)};
}

ALWAYS_INLINE Faces faces_in(const PairBlock *block, int side)
{
    const VecBlock *corners = block->corners[side];
    Lanes3 normal = lanes3_load(&block->normals[side]);
    return (Faces){{lanes3_load(&corners[0]), lanes3_load(&corners[1]), lanes3_load(&corners[2])},
                   normal,
                   lanes3_dot(normal, lanes3_load(&corners[0]))};
}

ALWAYS_INLINE Faces one_face_of(const TrianglePack *pack, int lane)
{
    return (Faces){{lanes3_splat(&pack->corners[0], lane), lanes3_splat(&pack->corners[1], lane),
                    lanes3_splat(&pack->corners[2], lane)},
                   lanes3_splat(&pack->plane.normal, lane),
                   lanes_splat(pack->plane.offset[lane])};
}

ALWAYS_INLINE void measure_rims(const Faces *faces, Rims *rims)
{
    for (int k = 0; k < 3; k++) {
        Lanes3 edge = lanes3_sub(faces->corners[(k + 1) % 3], faces->corners[k]);
        rims->along[k] = lanes3_unit(edge);
        rims->lengths[k] = lanes3_dot(edge, rims->along[k]);
        rims->inward[k] = lanes3_cross(faces->normal, rims->along[k]);
    }
}

/* How far a point is inside each triangle's edges, seen along its normal. */
ALWAYS_INLINE Lanes inset_in(const Faces *faces, const Rims *rims, Lanes3 point)
{
    Lanes insets[3];
    for (int k = 0; k < 3; k++) insets[k] = lanes3_dot(rims->inward[k], lanes3_sub(point, faces->corners[k]));
    return least_of_three(insets);
}

ALWAYS_INLINE Lanes has_triangles(const TrianglePack *pack)
{
    return lanes_at_least(lanes_load(pack->high.x), lanes_load(pack->low.x));
}

/* Of each corner of some triangles, over the planes of others. */
ALWAYS_INLINE void measure_heights_over(const Faces *planes, const Faces *triangles, Lanes heights[3])
{
    for (int k = 0; k < 3; k++)
        heights[k] = lanes_sub(lanes3_dot(planes->normal, triangles->corners[k]), planes->offset);
}

/* How far each triangle's box is from another box, along the axis that parts them most. */
ALWAYS_INLINE Lanes gaps_to_box(const TrianglePack *pack, Lanes3 low, Lanes3 high)
{
    Lanes3 gaps = lanes3_max(lanes3_sub(lanes3_load(&pack->low), high), lanes3_sub(low, lanes3_load(&pack->high)));
    return lanes_max(gaps.x, lanes_max(gaps.y, gaps.z));
}

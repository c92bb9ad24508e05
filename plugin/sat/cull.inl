/* Lists the faces and edges of one hull that could still beat the best axis.
 *
 * Along a normal of this hull, the other hull reaches at least as deep as anything inside it does. Two
 * such things serve: its inscribed sphere (P. Terdiman; for edges, E. Catto) and the best axis's witness
 * (D. Gregorius). Both bounds are exact, so culling changes no result beyond rounding. */
#pragma once
#include "sat/query.h"
#include "simd/lanes.h"

/* A ball inside the other hull. A direction stays only if the ball's centre is higher than `level`. */
typedef struct {
    Lanes3 center;
    Lanes level;
} Probe;

typedef struct {
    Probe sphere, witness;
} Probes;

ALWAYS_INLINE Probes probes_for(const Query *query, int side, const Axis *best)
{
    Vec3 witness = side ? transform(&query->into[1], best->witness[0]) : best->witness[1];
    return (Probes){{lanes3_of(query->into[side].position), lanes_of(query->hull[1 - side]->inner_radius - best->depth)},
                    {lanes3_of(witness), lanes_of(-best->depth)}};
}

ALWAYS_INLINE Lanes height_over(const PlaneBlock *planes, Lanes3 point)
{
    return lanes_sub(lanes3_dot(lanes3_load(&planes->normal), point), lanes_load(planes->offset));
}

ALWAYS_INLINE Lanes face_stays(const PlaneBlock *planes, const Probe *probe)
{
    return lanes_above(height_over(planes, probe->center), probe->level);
}

/* Over an arc, the height is greatest at the nearer end, unless the probe lies in the arc's own wedge. */
ALWAYS_INLINE Lanes arc_stays(const ArcBlock *arcs, const Probe *probe)
{
    Lanes cos_half = lanes_load(arcs->cos_half), sin_half = lanes_load(arcs->sin_half);
    Lanes x = height_over(&arcs->mid, probe->center), y = lanes_abs(height_over(&arcs->side, probe->center));
    Lanes at_end = lanes_above(lanes_dot2(x, cos_half, y, sin_half), probe->level);
    Lanes in_wedge = lanes_above(lanes_mul(x, sin_half), lanes_mul(y, cos_half));
    Lanes far = lanes_above(lanes_dot2(x, x, y, y), lanes_mul(probe->level, lanes_abs(probe->level)));
    return lanes_or(at_end, lanes_and(in_wedge, far));
}

/* Lists the entries that both probes keep. Bits are gathered 64 at a time, since a loop over the bits
 * of each block would mispredict once for each. */
ALWAYS_INLINE int list_survivors(const Hull *hull, FeatureKind kind, const Probes *probes, int32_t *list)
{
    int total = kind == FACE ? hull->face_count : hull->edge_count, count = 0;
    for (int first = 0; first < total; first += 64) {
        int here = total - first < 64 ? total - first : 64;
        uint64_t bits = 0;
        for (int i = 0; i < here; i += LANES) {
            const PlaneBlock *planes = kind == FACE ? &hull->planes[block_of(first + i)] : NULL;
            const ArcBlock *arcs = kind == FACE ? NULL : &hull->arcs[block_of(first + i)];
            Lanes stays = kind == FACE ? lanes_and(face_stays(planes, &probes->sphere), face_stays(planes, &probes->witness))
                                       : lanes_and(arc_stays(arcs, &probes->sphere), arc_stays(arcs, &probes->witness));
            bits |= (uint64_t)lanes_bits(stays) << i;
        }
        for (bits &= UINT64_MAX >> (64 - here); bits; bits &= bits - 1) list[count++] = first + __builtin_ctzll(bits);
    }
    return count;
}

static int list_all(int count, int32_t *list)
{
    for (int i = 0; i < count; i++) list[i] = i;
    return count;
}

static int list_faces(const Query *query, int side, const Axis *best, int32_t *list)
{
    if (query->techniques.no_face_cull) return list_all(query->hull[side]->face_count, list);
    Probes probes = probes_for(query, side, best);
    return list_survivors(query->hull[side], FACE, &probes, list);
}

static int list_edges(const Query *query, int side, const Axis *best, int32_t *list)
{
    if (query->techniques.no_edge_cull) return list_all(query->hull[side]->edge_count, list);
    Probes probes = probes_for(query, side, best);
    return list_survivors(query->hull[side], EDGE, &probes, list);
}

/* Fills the last block of a list that is not empty with copies of its last entry. */
ALWAYS_INLINE void pad_list(int32_t *list, int count)
{
    for (int i = 0; i < LANES; i++) list[count + i] = list[count - 1];
}

/* One field of eight listed entries. `field` is its array in the first block, and blocks are `stride` apart. */
ALWAYS_INLINE Lanes gather(const float *field, size_t stride, const int32_t *list)
{
    float values[LANES];
    for (int i = 0; i < LANES; i++)
        values[i] = field[(size_t)block_of(list[i]) * (stride / sizeof(float)) + (size_t)lane_of(list[i])];
    return lanes_load(values);
}

ALWAYS_INLINE Lanes3 gather3(const VecBlock *field, size_t stride, const int32_t *list)
{
    return (Lanes3){gather(field->x, stride, list), gather(field->y, stride, list), gather(field->z, stride, list)};
}

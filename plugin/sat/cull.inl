/* Lists the faces and edges of one hull that could still beat the best axis.
 *
 * Along a normal of this hull, the other hull reaches at least as deep as anything inside it does. Two
 * such things serve: its inscribed sphere (P. Terdiman; for edges, E. Catto) and the best axis's witness
 * (D. Gregorius). Both bounds are exact, so culling changes no result beyond rounding. */
#pragma once
#include "sat/query.inl"

/* In inscribed radii. In a deeper overlap, the witness culls too little to pay for its test. */
#define WITNESS_DEPTH 0.4

/* A ball inside the other hull. A direction stays only if the ball's centre is higher than `level`. */
typedef struct {
    Lanes3 center;
    Lanes level;
} Probe;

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

/* A bit for each of up to 64 entries. A loop over the bits of each block would mispredict once for each. */
ALWAYS_INLINE uint64_t staying(const Hull *hull, FeatureKind kind, int first, int count, const Probe *probe)
{
    uint64_t bits = 0;
    for (ptrdiff_t i = block_of(first) + blocks_for(count) - 1; i >= block_of(first); i--)
        bits = bits << LANES | lanes_bits(kind == FACE ? face_stays(&hull->planes[i], probe) : arc_stays(&hull->arcs[i], probe));
    return bits;
}

ALWAYS_INLINE int list_survivors(const Query *query, int side, FeatureKind kind, const Axis *best, int32_t *list)
{
    const Hull *hull = query->hull[side];
    int total = kind == FACE ? hull->face_count : hull->edge_count, count = 0;
    double inner_radius = query->hull[1 - side]->inner_radius;
    bool cull = !(kind == FACE ? query->techniques.no_face_cull : query->techniques.no_edge_cull);
    bool shallow = best->depth < WITNESS_DEPTH * inner_radius;
    for (int first = 0; first < total; first += 64) {
        int here = total - first < 64 ? total - first : 64;
        uint64_t bits = UINT64_MAX >> (64 - here);
        if (cull)
            bits &= staying(hull, kind, first, here, &(Probe){lanes3_of(query->into[side].position), lanes_of(inner_radius - best->depth)});
        if (cull && shallow && bits)
            bits &= staying(hull, kind, first, here, &(Probe){lanes3_of(best->witness[side]), lanes_of(-best->depth)});
        for (; bits; bits &= bits - 1) list[count++] = first + __builtin_ctzll(bits);
    }
    return count;
}

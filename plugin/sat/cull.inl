/* Lists the faces and edges of one hull that could still beat the best axis.
 *
 * Along a normal of this hull, the other hull reaches at least as deep as anything inside it does. Two
 * such things serve: its inscribed sphere (P. Terdiman; for edges, E. Catto) and the best axis's witness
 * (D. Gregorius). Both bounds are exact, so culling changes no result beyond rounding. */
#pragma once
#include "sat/support.inl"

/* With no more than this left of a cluster, a further test costs more than it saves. */
enum { FEW_SURVIVORS = 12 };
/* The ratio of bounding to inscribed radius from which a ball near the contact adds to the central one. */
#define LANKY 3

/* A ball inside the other hull. A direction stays only if the ball's centre is higher than `level`. */
typedef struct {
    Lanes3 center;
    Lanes level;
} Probe;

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

/* A bit for each entry of a cluster. A loop over the bits of each block would mispredict once for each. */
ALWAYS_INLINE uint64_t staying(const Hull *hull, FeatureKind kind, int first, int count, const Probe *probe)
{
    uint64_t bits = 0;
    for (ptrdiff_t i = block_of(first) + blocks_for(count) - 1; i >= block_of(first); i--)
        bits = bits << LANES |
               lanes_bits(kind == FACE ? face_stays(&hull->planes[i], probe) : arc_stays(&hull->arcs[i], probe));
    return bits;
}

/* Whether any direction in the cluster's cone has `center` higher than `level`. */
ALWAYS_INLINE bool cluster_stays(const Cluster *cluster, Vector center, double level)
{
    double squared = v_dot(center, center), distance = sqrt(squared);
    double along = v_dot(v_load(&cluster->axis.x), center), across = sqrt(greater(squared - along * along, 0));
    double most = along > distance * cluster->cosine ? distance : along * cluster->cosine + across * cluster->sine;
    return most - cluster->least_offset > level;
}

/* The largest ball around a point of the other hull: beneath its witness, as deep as its inscribed radius.
 * On a long or flat hull, that one is near the contact when the centre is not. */
ALWAYS_INLINE bool local_ball(const Query *query, int side, const Axis *best, Probe *probe)
{
    const Hull *other = query->hull[1 - side];
    Vector center = v_add_scaled(best->witness[side], best->normal[side], other->inner_radius);
    double radius = -scan_planes(other, point_into(query, 1 - side, center)) - HULL_FUZZ * other->radius;
    *probe = (Probe){lanes3_of(center), lanes_of(radius - best->depth)};
    return radius > 0;
}

/* The probes that are only worth making when the inscribed sphere leaves many. */
typedef struct {
    Probe witness, local;
    bool made, lanky;
} MoreProbes;

NEVER_INLINE uint64_t cull_further(const Query *query, int side, FeatureKind kind, const Axis *best, int first,
                                   uint64_t bits, MoreProbes *probes)
{
    if (!probes->made) {
        const Hull *other = query->hull[1 - side];
        probes->witness = (Probe){lanes3_of(best->witness[side]), lanes_of(-best->depth)};
        probes->lanky = other->radius > LANKY * other->inner_radius && local_ball(query, side, best, &probes->local);
        probes->made = true;
    }
    int count = CLUSTER_SIZE - __builtin_clzll(bits);
    bits &= staying(query->hull[side], kind, first, count, &probes->witness);
    if (probes->lanky && __builtin_popcountll(bits) > FEW_SURVIVORS)
        bits &= staying(query->hull[side], kind, first, count, &probes->local);
    return bits;
}

NEVER_INLINE int list_all(int count, int32_t *list)
{
    for (int i = 0; i < count; i++) list[i] = i;
    return count;
}

/* `other_reach` is the least that the other hull reaches from its centre, along the axes in question. */
ALWAYS_INLINE int list_survivors(const Query *query, int side, FeatureKind kind, double other_reach, const Axis *best,
                                 int32_t *list)
{
    const Hull *hull = query->hull[side];
    int total = kind == FACE ? hull->face_count : hull->edge_count;
    if (kind == FACE ? query->techniques.no_face_cull : query->techniques.no_edge_cull) return list_all(total, list);
    const Cluster *clusters = kind == FACE ? hull->face_clusters : hull->edge_clusters;
    double level = other_reach - best->depth;
    MoreProbes more;
    more.made = false;
    int32_t *next = list;
    for (int first = 0; first < total; first += CLUSTER_SIZE) {
        if (hull->atlas_side && !cluster_stays(clusters++, query->into[side].position, level)) continue;
        int here = total - first < CLUSTER_SIZE ? total - first : CLUSTER_SIZE;
        uint64_t bits =
            staying(hull, kind, first, here, &(Probe){lanes3_of(query->into[side].position), lanes_of(level)}) &
            UINT64_MAX >> (CLUSTER_SIZE - here);
        if (__builtin_popcountll(bits) > FEW_SURVIVORS)
            bits = cull_further(query, side, kind, best, first, bits, &more);
        for (; bits; bits &= bits - 1) *next++ = first + __builtin_ctzll(bits);
    }
    return (int)(next - list);
}

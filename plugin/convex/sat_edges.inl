/* The best axis among the pairs of two lists of edges, a pair in each lane.
 *
 * Two edges give a facet only if one's arc crosses the other's negated arc on the Gauss map. The usual test
 * takes three signs, which are noise for nearly parallel edges. Here the axis is built on the first arc,
 * square to the second edge, and then tested against both arcs. Whatever passes is a real axis with its
 * real depth. */
#pragma once
#include "sat_faces.inl"

typedef struct {
    int32_t *edges;
    int count;
} EdgeList;

/* Eight edges of one hull, in the other hull's frame. */
typedef struct {
    Lanes3 mid, tangent;
    Lanes mid_offset, tangent_offset, cos_half, sin_half;
} Arcs;

#define ARC_FIELD(field) (offsetof(ArcBlock, field) / sizeof(float))

/* An edge's place in the first array of its block. */
static inline const float *arc_of(const ArcBlock *arcs, int edge)
{
    size_t index = (unsigned)edge;
    return (const float *)arcs + index + index / LANES * (sizeof *arcs / sizeof(float) - LANES);
}

ALWAYS_INLINE Lanes gather(const float *const arcs[LANES], size_t field)
{
    float values[LANES];
    for (int i = 0; i < LANES; i++) values[i] = arcs[i][field];
    return lanes_load(values);
}

static inline Lanes3 gather3(const float *const arcs[LANES], size_t field)
{
    return (Lanes3){gather(arcs, field), gather(arcs, field + LANES), gather(arcs, field + 2 * (size_t)LANES)};
}

ALWAYS_INLINE Arcs gather_arcs(const Hull *hull, const int32_t *edges, const FloatBasis *basis, NativeVec3 position)
{
    const float *from[LANES];
    for (int i = 0; i < LANES; i++) from[i] = arc_of(hull->tables.arcs, edges[i]);
    Lanes3 mid = lanes3_rotate(basis, gather3(from, ARC_FIELD(mid.normal)));
    Lanes3 tangent = lanes3_rotate(basis, gather3(from, ARC_FIELD(tangent.normal)));
    Lanes3 shift = lanes3_of(position);
    return (Arcs){mid,
                  tangent,
                  lanes_add(gather(from, ARC_FIELD(mid.offset)), lanes3_dot(mid, shift)),
                  lanes_add(gather(from, ARC_FIELD(tangent.offset)), lanes3_dot(tangent, shift)),
                  gather(from, ARC_FIELD(cos_half)),
                  gather(from, ARC_FIELD(sin_half))};
}

/* Each lane's axis points out of the single edge's hull. It and its depth are scaled by sqrt(squared). */
typedef struct {
    Lanes3 axis;
    Lanes squared, depth, crossing;
} Crossings;

/* A lane's arc holds the directions x mid + y tangent. The one that is square to the single edge has (x, y) in
 * proportion to (on_tangent, -on_mid), in either sense. We want the sense that points into the lanes' hull, where x is
 * negative. So x is -|on_tangent|, which is on_tangent with its sign bit set, and y is on_mid, negated wherever
 * on_tangent was negative already: an exclusive or with that sign bit. A direction is on an arc of half angle h if |y|
 * cos h < x sin h. For the lanes both terms are negated, since the axis is the negative of their direction. */
ALWAYS_INLINE Crossings cross_arcs(const Arcs *arcs, const float *single)
{
    const Lanes sign = lanes_splat(-0.0f);
    Lanes3 direction = lanes3_spread(single + ARC_FIELD(direction), LANES);
    Lanes on_tangent = lanes3_dot(arcs->tangent, direction);
    Lanes on_mid = lanes3_dot(arcs->mid, direction);
    Lanes x = lanes_or(on_tangent, sign);
    Lanes y = lanes_xor(on_mid, lanes_and(on_tangent, sign));
    Lanes3 axis = lanes3_blend(x, arcs->mid, y, arcs->tangent);
    Lanes single_x = lanes3_dot(axis, lanes3_spread(single + ARC_FIELD(mid.normal), LANES));
    Lanes single_y = lanes3_dot(axis, lanes3_spread(single + ARC_FIELD(tangent.normal), LANES));

    Lanes on_lanes = lanes_above(lanes_mul(lanes_or(y, sign), arcs->cos_half), lanes_mul(x, arcs->sin_half));
    Lanes on_single = lanes_above(lanes_mul(single_x, lanes_splat(single[ARC_FIELD(sin_half)])),
                                  lanes_mul(lanes_abs(single_y), lanes_splat(single[ARC_FIELD(cos_half)])));
    Lanes extent = lanes_dot2(single_x, lanes_splat(single[ARC_FIELD(mid.offset)]), single_y,
                              lanes_splat(single[ARC_FIELD(tangent.offset)]));
    return (Crossings){axis, lanes_dot2(x, x, y, y),
                       lanes_sub(extent, lanes_dot2(x, arcs->mid_offset, y, arcs->tangent_offset)),
                       lanes_and(on_lanes, on_single)};
}

/* Keeps the order of numbers, so depths can be compared without a root. */
static inline Lanes signed_square(Lanes a) { return lanes_mul(a, lanes_abs(a)); }

/* Minus the depth of each real crossing. */
ALWAYS_INLINE Lanes score_crossings(Crossings crossings)
{
    Lanes parallel = lanes_of(PARALLEL_SQUARED);
    Lanes size = lanes_sqrt(lanes_max(crossings.squared, parallel));
    return lanes_where(lanes_and(crossings.crossing, lanes_above(crossings.squared, parallel)),
                       lanes_div(lanes_sub(lanes_splat(0), crossings.depth), size));
}

/* The slow half of the loop below: takes the root, and the best lane if it really wins. */
NEVER_INLINE void offer_crossings(const Query *query, int own, const int32_t *packed, int single, const Arcs *arcs,
                                  Axis *best)
{
    Crossings crossings = cross_arcs(arcs, arc_of(query->hull[1 - own]->tables.arcs, single));
    Maximum winner = lanes_argmax(score_crossings(crossings));
    if (-winner.score >= best->depth) return;
    VecBlock axes;
    lanes3_store(&axes, crossings.axis);
    set_features(&best->features, own, EDGE, packed[winner.lane], single);
    improve(query, best, 1 - own, v_unit(v_of(block_get(&axes, winner.lane))), -winner.score);
}

ALWAYS_INLINE void search_edge_pairs(const Query *query, const EdgeList lists[2], Axis *best)
{
    /* The list that wastes fewer lanes goes into them, and the edges of the other are taken singly. */
    int own =
        blocks_for(lists[1].count) * (int64_t)lists[0].count < blocks_for(lists[0].count) * (int64_t)lists[1].count;
    const EdgeList packed = lists[own];
    const EdgeList singles = lists[1 - own];
    ASSERT(packed.count > 0 && singles.count > 0);
    const ArcBlock *other = query->hull[1 - own]->tables.arcs;
    FloatBasis basis;
    float_basis(&basis, query->into[1 - own].basis);
    for (int i = 0, last = packed.edges[packed.count - 1]; i < LANES; i++) packed.edges[packed.count + i] = last;

    for (int i = 0; i < packed.count; i += LANES) {
        Arcs arcs = gather_arcs(query->hull[own], packed.edges + i, &basis, query->into[1 - own].position);
        Lanes to_beat = signed_square(lanes_of(depth_to_beat(query, best)));
        for (int j = 0; j < singles.count; j++) {
            /* Few pairs beat the best, so squares are compared and the root is left for those. */
            Crossings crossings = cross_arcs(&arcs, arc_of(other, singles.edges[j]));
            Lanes better = lanes_at_least(lanes_mul(to_beat, crossings.squared), signed_square(crossings.depth));
            if (!lanes_bits(lanes_and(better, crossings.crossing))) continue;
            offer_crossings(query, own, packed.edges + i, singles.edges[j], &arcs, best);
            to_beat = signed_square(lanes_of(depth_to_beat(query, best)));
        }
    }
    tally(query->counters, COUNT_EDGE_PAIRS_TESTED, (uint64_t)lists[0].count * (uint64_t)lists[1].count);
}

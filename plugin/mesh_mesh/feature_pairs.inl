/* The pairs of features that could touch: pruning by orientation, on eight pairs of triangles at a time.
 *
 * A vertex can rest on a face only if the face's normal lies in the vertex's region of the Gauss map, and two edges can
 * cross only if their arcs do. These are B. Donald's applicability constraints (1987). One triangle knows only its own
 * side of such a region or arc, which rules out most pairs. Those that are left meet their neighbours later, and only
 * if they are wanted: see active_features.inl. */
#pragma once
#include "active_features.inl"
#include "crossings.inl"

typedef struct {
    Faces faces[2];
    Rims rims[2];
    Lanes is_pair, margin;
    Lanes max_aside; /* how far a feature may lie aside of another, beyond twice their depth */
    NearParts *parts;
    int block;
} PairSearch;

/* One pair of features in each lane. */
typedef struct {
    Lanes3 points[2], normals;
    Lanes depths, squared_distances, may_touch;
} PairLanes;

ALWAYS_INLINE void add_feature_pairs(const PairSearch *search, const PairLanes *found, unsigned bits,
                                     int coarse_feature, int fine_feature)
{
    NearParts *parts = search->parts;
    if (!bits || !RESERVE(parts->arena, &parts->pairs, LANES)) return;
    VecBlock vectors[3];
    float lengths[2][LANES];
    lanes3_store(&vectors[0], found->points[COARSE]);
    lanes3_store(&vectors[1], found->points[FINE]);
    lanes3_store(&vectors[2], found->normals);
    lanes_store(lengths[0], found->depths);
    lanes_store(lengths[1], lanes_sqrt(found->squared_distances));
    unsigned may_touch = lanes_bits(found->may_touch);
    for (; bits; bits &= bits - 1) {
        int i = lowest_bit(bits);
        parts->pairs.at[parts->pairs.count++] = (FeaturePair){
            {{vectors[0].x[i], vectors[0].y[i], vectors[0].z[i]}, {vectors[1].x[i], vectors[1].y[i], vectors[1].z[i]}},
            {vectors[2].x[i], vectors[2].y[i], vectors[2].z[i]},
            lengths[0][i],
            lengths[1][i],
            parts->triangle_pairs.at[search->block * LANES + i],
            {(int8_t)coarse_feature, (int8_t)fine_feature},
            may_touch >> i & 1};
    }
}

ALWAYS_INLINE Lanes clamp_along(Lanes place, Lanes length)
{
    return lanes_min(lanes_max(place, lanes_splat(0)), length);
}

/* How far apart two features may be, if they are to touch. */
ALWAYS_INLINE Lanes reach_of_pair(const PairSearch *search, Lanes depth)
{
    return lanes_min(search->margin, lanes_add(lanes_add(depth, depth), search->max_aside));
}

ALWAYS_INLINE Lanes3 nearest_on_rims(const Faces *faces, const Rims *rims, Lanes3 point)
{
    Lanes3 nearest = point;
    Lanes least = lanes_splat(-LANES_LOWEST);
    for (int k = 0; k < 3; k++) {
        Lanes place = clamp_along(lanes3_dot(lanes3_sub(point, faces->corners[k]), rims->along[k]), rims->lengths[k]);
        Lanes3 on_edge = lanes3_add_scaled(faces->corners[k], rims->along[k], place);
        Lanes3 offset = lanes3_sub(on_edge, point);
        Lanes squared = lanes3_dot(offset, offset);
        nearest = lanes3_select(lanes_above(least, squared), on_edge, nearest);
        least = lanes_min(squared, least);
    }
    return nearest;
}

/* A corner of the own side's triangles, under the other's face. One that lies over the face is kept whether it may
 * touch or not, since it belongs to a patch. One that lies aside of it is needed in a groove. */
ALWAYS_INLINE void pair_corner_with_face(const PairSearch *search, int own, int corner, Lanes height)
{
    const Faces *faces = &search->faces[1 - own];
    const Rims *rims = &search->rims[1 - own];
    Lanes3 point = search->faces[own].corners[corner];
    Lanes is_under = lanes_above(lanes_splat(0), height);
    Lanes mask = lanes_and(search->is_pair, lanes_at_least(search->margin, lanes_abs(height)));
    if (!search->parts->sides[1 - own].is_two_sided) mask = lanes_and(mask, is_under);
    if (!lanes_bits(mask)) return;

    Lanes3 normal = lanes3_scaled(faces->normal, lanes_select(is_under, lanes_splat(1), lanes_splat(-1)));
    Lanes inset = inset_in(faces, rims, point);
    Lanes is_over = lanes_at_least(inset, lanes_splat(0));
    Lanes fall = lanes_max(lanes_neg(lanes3_dot(normal, search->rims[own].along[corner])),
                           lanes3_dot(normal, search->rims[own].along[(corner + 2) % 3]));
    Lanes reach = reach_of_pair(search, lanes_abs(height));
    PairLanes found;
    found.may_touch = lanes_and(lanes_at_least(lanes_of(MAX_RISE), fall), lanes_above(inset, lanes_neg(reach)));
    mask = lanes_and(mask, lanes_or(is_over, found.may_touch));
    if (!lanes_bits(mask)) return;

    found.depths = lanes_abs(height);
    found.normals = own == COARSE ? normal : lanes3_scaled(normal, lanes_splat(-1));
    found.points[own] = point;
    found.points[1 - own] =
        lanes3_select(is_over, lanes3_add_scaled(point, normal, found.depths), nearest_on_rims(faces, rims, point));
    Lanes3 offset = lanes3_sub(found.points[0], found.points[1]);
    found.squared_distances = lanes3_dot(offset, offset);
    mask = lanes_and(mask, lanes_at_least(lanes_mul(reach, reach), found.squared_distances));
    add_feature_pairs(search, &found, lanes_bits(mask), own == COARSE ? corner : WHOLE_FACE,
                      own == FINE ? corner : WHOLE_FACE);
}

/* Edges that cross are kept for a patch if their triangles rise only a little. Parallel edges give no normal, and their
 * ends stand in for them. */
ALWAYS_INLINE void pair_edges(const PairSearch *search, int coarse_edge, int fine_edge)
{
    const Rims *rims = search->rims;
    const Lanes3 along[2] = {rims[COARSE].along[coarse_edge], rims[FINE].along[fine_edge]};
    const Lanes3 starts[2] = {search->faces[COARSE].corners[coarse_edge], search->faces[FINE].corners[fine_edge]};
    Lanes3 between = lanes3_sub(starts[FINE], starts[COARSE]);
    Lanes3 across = lanes3_cross(along[COARSE], along[FINE]);
    Lanes squared_sine = lanes3_dot(across, across);
    Lanes inverse_sine =
        lanes_div(lanes_splat(1), lanes_sqrt(lanes_max(squared_sine, lanes_of(MIN_EDGE_SINE * MIN_EDGE_SINE))));
    Lanes height = lanes3_dot(across, between);
    PairLanes found;
    found.normals = lanes3_scaled(across, lanes_xor(inverse_sine, lanes_and(height, lanes_splat(-0.0f))));
    found.depths = lanes_mul(lanes_abs(height), inverse_sine);
    Lanes rise = lanes_max(lanes3_dot(found.normals, rims[FINE].inward[fine_edge]),
                           lanes_neg(lanes3_dot(found.normals, rims[COARSE].inward[coarse_edge])));
    Lanes mask =
        lanes_and(lanes_and(search->is_pair, lanes_above(squared_sine, lanes_of(MIN_EDGE_SINE * MIN_EDGE_SINE))),
                  lanes_and(lanes_above(lanes_of(PATCH_SLOPE), rise), lanes_at_least(search->margin, found.depths)));
    if (!lanes_bits(mask)) return;

    /* The closest points of two segments, as in C. Ericson's Real-Time Collision Detection, section 5.1.9. */
    Lanes cosine = lanes3_dot(along[COARSE], along[FINE]);
    Lanes free =
        lanes_mul(lanes3_dot(lanes3_cross(between, along[FINE]), across), lanes_mul(inverse_sine, inverse_sine));
    Lanes places[2] = {clamp_along(free, rims[COARSE].lengths[coarse_edge])};
    places[FINE] = clamp_along(lanes_sub(lanes_mul(places[COARSE], cosine), lanes3_dot(between, along[FINE])),
                               rims[FINE].lengths[fine_edge]);
    places[COARSE] = clamp_along(lanes_add(lanes_mul(places[FINE], cosine), lanes3_dot(between, along[COARSE])),
                                 rims[COARSE].lengths[coarse_edge]);
    for (int side = 0; side < 2; side++)
        found.points[side] = lanes3_add_scaled(starts[side], along[side], places[side]);
    Lanes3 offset = lanes3_sub(found.points[0], found.points[1]);
    found.squared_distances = lanes3_dot(offset, offset);
    found.may_touch = lanes_at_least(lanes_of(MAX_RISE), rise);
    Lanes limit = lanes_select(found.may_touch, reach_of_pair(search, found.depths),
                               lanes_add(found.depths, lanes_of(BAND_OF_SMALLER)));
    mask = lanes_and(mask, lanes_at_least(lanes_mul(limit, limit), found.squared_distances));
    add_feature_pairs(search, &found, lanes_bits(mask), FIRST_EDGE + coarse_edge, FIRST_EDGE + fine_edge);
}

ALWAYS_INLINE void pair_features_of_block(PairSearch *search)
{
    for (int side = 0; side < 2; side++) {
        search->faces[side] = faces_in(pair_block_at(search->parts, search->block), side);
        measure_rims(&search->faces[side], &search->rims[side]);
    }
    search->is_pair = lanes_first(search->parts->triangle_pairs.count - search->block * LANES);
    Lanes heights[2][3];
    for (int side = 0; side < 2; side++)
        measure_heights_over(&search->faces[1 - side], &search->faces[side], heights[side]);
    NOT_UNROLLED
    for (int k = 0; k < 3; k++) {
        pair_corner_with_face(search, COARSE, k, heights[COARSE][k]);
        pair_corner_with_face(search, FINE, k, heights[FINE][k]);
        NOT_UNROLLED
        for (int other = 0; other < 3; other++) pair_edges(search, k, other);
    }
}

static void find_feature_pairs(NearParts *parts)
{
    PairSearch search;
    search.parts = parts;
    search.margin = lanes_of(parts->margin);
    search.max_aside = lanes_of(parts->is_first_round ? SLACK : parts->margin);
    for (search.block = 0; search.block < blocks_for(parts->triangle_pairs.count); search.block++)
        pair_features_of_block(&search);
    if (parts->is_first_round)
        EACH_IN_ARRAY (pair, parts->pairs)
            pair->may_touch =
                pair->may_touch && !is_plain_ghost(parts, pair, COARSE) && !is_plain_ghost(parts, pair, FINE);
    clear_wide_registers();
}

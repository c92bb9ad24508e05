/* The pairs of features that could touch: pruning by orientation, one feature against eight of the other mesh.
 *
 * A vertex can rest on a face only if the face's normal lies in the vertex's region of the Gauss map, and two edges can
 * cross only if their arcs do. These are B. Donald's applicability constraints (1987). Both say that the surface rises
 * along the normal in no direction from the feature, which is how they are tested. A flat or concave feature fails for
 * any normal but its faces' own. */
#pragma once
#include "weld.inl"

typedef struct {
    Lanes margin;
    Lanes max_aside; /* how far a feature may lie aside of another, beyond twice their depth */
    NearParts *parts;
    Weld welds[2];
} PairSearch;

/* One pair of features in each lane. */
typedef struct {
    Lanes3 points[2], normals;
    Lanes depths, rises;
} PairLanes;

ALWAYS_INLINE Lanes may_touch(const PairLanes *found) { return lanes_at_least(lanes_of(MAX_RISE), found->rises); }

/* How far apart two features may be, if they are to touch. */
ALWAYS_INLINE Lanes reach_of_pair(const PairSearch *search, Lanes depth)
{
    return lanes_min(search->margin, lanes_add(lanes_add(depth, depth), search->max_aside));
}

/* Adds those that may touch and are within reach, and those that lie right over each other, for a patch. Their features
 * are left to the caller. Returns a bit for each. */
ALWAYS_INLINE unsigned add_feature_pairs(const PairSearch *search, const PairLanes *found, unsigned bits)
{
    NearParts *parts = search->parts;
    Lanes3 offset = lanes3_sub(found->points[COARSE], found->points[FINE]);
    Lanes distances = lanes_sqrt(lanes3_dot(offset, offset));
    Lanes over = lanes_add(found->depths, lanes_of(BAND_OF_SMALLER));
    bits &= lanes_bits(lanes_at_least(
        lanes_select(may_touch(found), lanes_max(reach_of_pair(search, found->depths), over), over), distances));
    if (!bits || !RESERVE(parts->arena, &parts->pairs, LANES)) return 0;
    VecBlock vectors[3];
    float numbers[3][LANES];
    for (int i = 0; i < 3; i++) lanes3_store(&vectors[i], i < 2 ? found->points[i] : found->normals);
    lanes_store(numbers[0], found->depths);
    lanes_store(numbers[1], distances);
    lanes_store(numbers[2], found->rises);
    FeaturePair *next = parts->pairs.at + parts->pairs.count;
    for (unsigned left = bits; left; left &= left - 1) {
        int i = lowest_bit(left);
        *next++ = (FeaturePair){
            {{vectors[0].x[i], vectors[0].y[i], vectors[0].z[i]}, {vectors[1].x[i], vectors[1].y[i], vectors[1].z[i]}},
            {vectors[2].x[i], vectors[2].y[i], vectors[2].z[i]},
            numbers[0][i],
            numbers[1][i],
            numbers[2][i],
            .may_touch = numbers[2][i] <= (float)MAX_RISE};
    }
    return bits;
}

/* Finishes the next pair that has been added. */
ALWAYS_INLINE void name_features(NearParts *parts, int side, FeatureOrigin own, FeatureOrigin other)
{
    FeaturePair *pair = &parts->pairs.at[parts->pairs.count++];
    pair->triangles.slots[side] = own.slot;
    pair->triangles.slots[1 - side] = other.slot;
    pair->features[side] = (uint8_t)own.feature;
    pair->features[1 - side] = (uint8_t)other.feature;
}

ALWAYS_INLINE Lanes clamp_along(Lanes place, Lanes length)
{
    return lanes_min(lanes_max(place, lanes_splat(0)), length);
}

/* A box around some lanes' boxes and the margin, in every lane. */
typedef struct {
    Lanes3 low, high;
} LaneBox;

ALWAYS_INLINE LaneBox box_around(const PairSearch *search, Lanes mask, Lanes3 low, Lanes3 high)
{
#define MOST(values) lanes_add(lanes_spread_max(lanes_where(mask, values)), search->margin)
#define LEAST(values) lanes_neg(MOST(lanes_neg(values)))
    return (LaneBox){{LEAST(low.x), LEAST(low.y), LEAST(low.z)}, {MOST(high.x), MOST(high.y), MOST(high.z)}};
#undef MOST
#undef LEAST
}

/* A bit for each of the first so many boxes that meets one. */
ALWAYS_INLINE unsigned boxes_meeting(const LaneBox *box, Lanes3 low, Lanes3 high, int count)
{
    Lanes3 gaps = lanes3_max(lanes3_sub(low, box->high), lanes3_sub(box->low, high));
    return lanes_bits(
        lanes_and(lanes_first(count), lanes_at_least(lanes_splat(0), lanes_max(gaps.x, lanes_max(gaps.y, gaps.z)))));
}

/* ---- a vertex and a face ---- */

typedef struct {
    Faces faces;
    Rims rims;
    int side, index;
    unsigned bits; /* of those that count */
} FaceLanes;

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

/* The sine at which the steepest edge falls from a vertex, against each normal; or 0. */
ALWAYS_INLINE Lanes steepest_fall(const Weld *weld, int vertex, Lanes3 normals)
{
    Lanes fall = lanes_splat(0);
    int spoke = weld->vertices[vertex].first_spoke;
    for (int i = 0; spoke >= 0 && i < MAX_SPOKES_TO_TRY; i++, spoke = weld->edges[spoke >> 1].next_spokes[spoke & 1]) {
        Lanes slope =
            lanes3_dot(normals, lanes3_splat(&weld->edge_blocks[block_of(spoke >> 1)].along, lane_of(spoke >> 1)));
        fall = lanes_max(fall, lanes_mul(slope, lanes_splat((float)(2 * (spoke & 1) - 1))));
    }
    return fall;
}

/* A vertex that lies aside of a face, and not over it, is needed in a groove. */
ALWAYS_INLINE void pair_vertex_with_faces(const PairSearch *search, const FaceLanes *lanes, int vertex)
{
    int own = 1 - lanes->side;
    const Weld *weld = &search->welds[own];
    Lanes3 point = lanes3_splat(&weld->positions[block_of(vertex)], lane_of(vertex));
    Lanes height = lanes_sub(lanes3_dot(lanes->faces.normal, point), lanes->faces.offset);
    Lanes is_under = lanes_above(lanes_splat(0), height);
    PairLanes found;
    found.depths = lanes_abs(height);
    Lanes inset = inset_in(&lanes->faces, &lanes->rims, point);
    Lanes is_close = lanes_and(lanes_at_least(search->margin, found.depths),
                               lanes_above(inset, lanes_neg(reach_of_pair(search, found.depths))));
    unsigned bits =
        lanes->bits &
        lanes_bits(search->parts->sides[lanes->side].is_two_sided ? is_close : lanes_and(is_close, is_under));
    if (!bits) return;

    Lanes3 normals = lanes3_scaled(lanes->faces.normal, lanes_select(is_under, lanes_splat(1), lanes_splat(-1)));
    Lanes is_over = lanes_at_least(inset, lanes_splat(0));
    found.rises = steepest_fall(weld, vertex, normals);
    bits &= lanes_bits(lanes_or(is_over, may_touch(&found)));
    if (!bits) return;

    Lanes3 foot = lanes3_add_scaled(point, normals, found.depths);
    if (bits & ~lanes_bits(is_over))
        foot = lanes3_select(is_over, foot, nearest_on_rims(&lanes->faces, &lanes->rims, point));
    found.normals = lanes3_scaled(normals, lanes_splat(own == COARSE ? 1 : -1));
    found.points[COARSE] = own == COARSE ? point : foot;
    found.points[FINE] = own == COARSE ? foot : point;
    for (bits = add_feature_pairs(search, &found, bits); bits; bits &= bits - 1)
        name_features(search->parts, own, weld->vertices[vertex].origin,
                      (FeatureOrigin){LANES * lanes->index + lowest_bit(bits), WHOLE_FACE});
}

NEVER_INLINE void pair_vertices_with_pack(const PairSearch *search, int side, int index)
{
    const TrianglePack *pack = search->parts->packs[side].at[index];
    const Weld *weld = &search->welds[1 - side];
    const LaneBox box = box_around(search, has_triangles(pack), lanes3_load(&pack->low), lanes3_load(&pack->high));
    FaceLanes lanes;
    lanes.faces = faces_of(pack);
    measure_rims(&lanes.faces, &lanes.rims);
    lanes.side = side;
    lanes.index = index;
    lanes.bits = pack->paired;
    for (int first = 0; first < weld->vertex_count; first += LANES) {
        Lanes3 points = lanes3_load(&weld->positions[block_of(first)]);
        for (unsigned bits = boxes_meeting(&box, points, points, weld->vertex_count - first); bits; bits &= bits - 1)
            pair_vertex_with_faces(search, &lanes, first + lowest_bit(bits));
    }
}

/* ---- two edges ---- */

/* The closest points of two segments, as in C. Ericson's Real-Time Collision Detection, section 5.1.9. `free` is where
 * the first one's line comes closest. */
ALWAYS_INLINE void find_closest_points(const Lanes3 tails[2], const Lanes3 along[2], const Lanes lengths[2], Lanes free,
                                       Lanes3 points[2])
{
    Lanes3 between = lanes3_sub(tails[1], tails[0]);
    Lanes cosine = lanes3_dot(along[0], along[1]);
    Lanes second = clamp_along(
        lanes_sub(lanes_mul(clamp_along(free, lengths[0]), cosine), lanes3_dot(between, along[1])), lengths[1]);
    Lanes first = clamp_along(lanes_add(lanes_mul(second, cosine), lanes3_dot(between, along[0])), lengths[0]);
    points[0] = lanes3_add_scaled(tails[0], along[0], first);
    points[1] = lanes3_add_scaled(tails[1], along[1], second);
}

/* One coarse edge and a block of fine ones. Edges whose triangles rise only a little are kept for a patch. Parallel
 * edges give no normal, and their ends stand in for them. */
ALWAYS_INLINE void pair_edges(const PairSearch *search, int edge, int block)
{
    const EdgeBlock *coarse = &search->welds[COARSE].edge_blocks[block_of(edge)];
    const EdgeBlock *fine = &search->welds[FINE].edge_blocks[block];
    int lane = lane_of(edge);
    const Lanes3 along[2] = {lanes3_splat(&coarse->along, lane), lanes3_load(&fine->along)};
    const Lanes3 tails[2] = {lanes3_splat(&coarse->tails, lane), lanes3_load(&fine->tails)};
    const Lanes parallel = lanes_of(MIN_EDGE_SINE * MIN_EDGE_SINE);
    Lanes3 between = lanes3_sub(tails[FINE], tails[COARSE]);
    Lanes3 across = lanes3_cross(along[COARSE], along[FINE]);
    Lanes squared_sine = lanes3_dot(across, across);
    Lanes inverse_sine = lanes_div(lanes_splat(1), lanes_sqrt(lanes_max(squared_sine, parallel)));
    Lanes height = lanes3_dot(across, between);
    PairLanes found;
    found.normals = lanes3_scaled(across, lanes_xor(inverse_sine, lanes_and(height, lanes_splat(-0.0f))));
    found.depths = lanes_mul(lanes_abs(height), inverse_sine);
    Lanes rise = lanes_max(lanes_max(lanes3_dot(found.normals, lanes3_load(&fine->wings[0])),
                                     lanes3_dot(found.normals, lanes3_load(&fine->wings[1]))),
                           lanes_neg(lanes_min(lanes3_dot(found.normals, lanes3_splat(&coarse->wings[0], lane)),
                                               lanes3_dot(found.normals, lanes3_splat(&coarse->wings[1], lane)))));
    unsigned bits = lanes_bits(
        lanes_and(lanes_above(squared_sine, parallel),
                  lanes_and(lanes_above(lanes_of(PATCH_SLOPE), rise), lanes_at_least(search->margin, found.depths))));
    if (!bits) return;

    const Lanes lengths[2] = {lanes_splat(coarse->lengths[lane]), lanes_load(fine->lengths)};
    Lanes free =
        lanes_mul(lanes3_dot(lanes3_cross(between, along[FINE]), across), lanes_mul(inverse_sine, inverse_sine));
    find_closest_points(tails, along, lengths, free, found.points);
    found.rises = rise;
    for (bits = add_feature_pairs(search, &found, bits); bits; bits &= bits - 1)
        name_features(search->parts, COARSE, search->welds[COARSE].edges[edge].origin,
                      search->welds[FINE].edges[LANES * block + lowest_bit(bits)].origin);
}

NEVER_INLINE void pair_edges_with_block(const PairSearch *search, int block)
{
    const Weld *coarse = &search->welds[COARSE];
    const EdgeBlock *fine = &search->welds[FINE].edge_blocks[block];
    Lanes3 tails = lanes3_load(&fine->tails);
    Lanes3 heads = lanes3_load(&fine->heads);
    const LaneBox box = box_around(search, lanes_first(search->welds[FINE].edge_count - LANES * block),
                                   lanes3_min(tails, heads), lanes3_max(tails, heads));
    for (int first = 0; first < coarse->edge_count; first += LANES) {
        tails = lanes3_load(&coarse->edge_blocks[block_of(first)].tails);
        heads = lanes3_load(&coarse->edge_blocks[block_of(first)].heads);
        for (unsigned bits =
                 boxes_meeting(&box, lanes3_min(tails, heads), lanes3_max(tails, heads), coarse->edge_count - first);
             bits; bits &= bits - 1)
            pair_edges(search, first + lowest_bit(bits), block);
    }
}

static void find_feature_pairs(NearParts *parts)
{
    PairSearch search;
    search.parts = parts;
    search.margin = lanes_of(parts->margin);
    search.max_aside = lanes_of(parts->is_first_round ? SLACK : parts->margin);
    if (weld_side(parts, COARSE, &search.welds[COARSE]) && weld_side(parts, FINE, &search.welds[FINE])) {
        for (int side = 0; side < 2; side++)
            for (int i = 0; i < parts->packs[side].count; i++)
                if (parts->packs[side].at[i]->paired) pair_vertices_with_pack(&search, side, i);
        for (int i = 0; i < blocks_for(search.welds[FINE].edge_count); i++) pair_edges_with_block(&search, i);
    }
    clear_wide_registers();
}

/* Whether a corner or an edge really has a normal, and is on a border or not.
 *
 * It has if the surface rises along that normal in no triangle around it. Welding finds only the triangles that share
 * its very corners. Here they are found by position, so the mesh may have cracks and T-junctions. They are all among
 * the near ones, since the feature is. This is only asked of the few features that would give a contact. */
#pragma once
#include "packs.inl"

typedef struct {
    Lanes3 point, normal;
    Lanes3 open_edges; /* two triangles run along a shared edge in opposite ways, so a sum leaves the open ones */
    Lanes facing;      /* the most that any triangle does, along the normal */
} Neighbourhood;

/* Takes in the triangles of a pack that touch the point. Fails if one rises. */
ALWAYS_INLINE bool add_neighbours(const TrianglePack *pack, Neighbourhood *around)
{
    Lanes reach = lanes_add(lanes_of(JOIN_DISTANCE), lanes_mul(lanes_load(pack->noise), lanes_splat(2)));
    Lanes touches = lanes_at_least(reach, gaps_to_box(pack, around->point, around->point));
    if (!lanes_bits(touches)) return true;
    const Faces faces = faces_of(pack);
    Rims rims;
    measure_rims(&faces, &rims);
    Lanes height = lanes3_dot(faces.normal, lanes3_sub(around->point, faces.corners[0]));
    touches = lanes_and(touches, lanes_at_least(reach, lanes_abs(height)));

    /* The steepest way up leads to a corner, or else along the slope of the plane, if no edge at the point bars that.
     */
    Lanes facing = lanes3_dot(faces.normal, around->normal);
    Lanes3 sideways = lanes3_cross(faces.normal, around->normal);
    Lanes slope_rises = lanes_above(lanes3_dot(sideways, sideways), lanes_of(MIN_FEATURE_ANGLE * MIN_FEATURE_ANGLE));
    Lanes corner_rises = lanes_splat(0);
    Lanes3 edges = lanes3_of_vec((Vec3){0, 0, 0});
    for (int k = 0; k < 3; k++) {
        Lanes3 offset = lanes3_sub(faces.corners[k], around->point);
        Lanes outside = lanes3_dot(rims.inward[k], offset);
        Lanes is_on_line = lanes_at_least(outside, lanes_neg(reach));
        Lanes behind = lanes_neg(lanes3_dot(rims.along[k], offset));
        Lanes level = lanes_add(lanes_mul(lanes_sqrt(lanes3_dot(offset, offset)), lanes_of(MAX_RISE)), reach);
        Lanes bars = lanes_and(is_on_line, lanes_above(lanes_splat(0), lanes3_dot(rims.inward[k], around->normal)));
        Lanes ways = lanes_add(lanes_and(lanes_above(behind, reach), lanes_splat(1)),
                               lanes_and(lanes_above(lanes_sub(rims.lengths[k], behind), reach), lanes_splat(1)));
        touches = lanes_and(touches, lanes_at_least(reach, outside));
        corner_rises = lanes_or(corner_rises, lanes_above(lanes3_dot(offset, around->normal), level));
        slope_rises = lanes_select(bars, lanes_splat(0), slope_rises);
        edges = lanes3_add_scaled(edges, rims.along[k], lanes_and(is_on_line, ways));
    }
    around->open_edges = lanes3_add_scaled(around->open_edges, edges, lanes_and(touches, lanes_splat(1)));
    around->facing = lanes_max(around->facing, lanes_where(touches, facing));
    return !lanes_bits(lanes_and(touches, lanes_or(corner_rises, slope_rises)));
}

/* An edge is looked at some way from its ends, where other triangles would join in. */
static inline Vec3 point_of_feature(const TrianglePack *pack, const FeaturePair *pair, int side)
{
    int feature = pair->features[side];
    Vec3 point = vec_of_floats(pair->points[side]);
    if (feature < FIRST_EDGE) return point;
    Vec3 tail = block_get(&pack->corners[feature - FIRST_EDGE], lane_of(pair->triangles.slots[side]));
    Vec3 edge = sub(block_get(&pack->corners[(feature + 1) % 3], lane_of(pair->triangles.slots[side])), tail);
    return add_scaled(tail, edge, clamp(dot(sub(point, tail), edge) / dot(edge, edge), EDGE_END, 1 - EDGE_END));
}

/* The search goes outward from the feature's own pack, since neighbours in space are mostly neighbours in the tree, and
 * the first that rises ends it. */
ALWAYS_INLINE FeatureVerdict judge_neighbourhood(const NearParts *parts, const FeaturePair *pair, int side)
{
    TrianglePack *const *packs = parts->packs[side].at;
    int end = parts->packs[side].count;
    int own = block_of(pair->triangles.slots[side]);
    Neighbourhood around = {lanes3_of_vec(point_of_feature(packs[own], pair, side)),
                            lanes3_of_vec(scaled(vec_of_floats(pair->normal), side == FINE ? 1 : -1)),
                            lanes3_of_vec((Vec3){0, 0, 0}), lanes_splat(-1)};
    for (int step = 0; own + step / 2 < end || own - step / 2 > 0; step++) {
        int i = step % 2 ? own - 1 - step / 2 : own + step / 2;
        if (i >= 0 && i < end && !add_neighbours(packs[i], &around)) return FEATURE_GHOST;
    }
    if (parts->sides[side].is_two_sided) return FEATURE_ACTIVE;
    Vec3 open = {lanes_reduce_sum(around.open_edges.x), lanes_reduce_sum(around.open_edges.y),
                 lanes_reduce_sum(around.open_edges.z)};
    bool is_open = squared_length(open) > MIN_OPENING * MIN_OPENING;
    if (lanes_reduce_max(around.facing) <= (is_open ? -MAX_BACKWARD : 0)) return FEATURE_FROM_BEHIND;
    return is_open ? FEATURE_OPEN : FEATURE_ACTIVE;
}

static FeatureVerdict judge_feature(const NearParts *parts, const FeaturePair *pair, int side)
{
    FeatureVerdict verdict = judge_neighbourhood(parts, pair, side);
    clear_wide_registers();
    return verdict;
}

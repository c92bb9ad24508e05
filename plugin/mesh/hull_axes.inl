/* The axes that a triangle's corners and edges give, pruned by orientation.
 *
 * Two features can touch only if their images on the Gauss map meet: a corner's region must hold the opposite of a hull
 * face's normal, and an edge's arc must cross the opposite of a hull edge's. These are B. Donald's applicability
 * constraints (1987). Eight faces or edges of the hull are tried at a time: first against the triangle alone, and only
 * if one is left against its neighbours. A flat or concave feature has no image, so it gives no axis and no ghost. */
#pragma once
#include "hull_triangle.inl"

/* A mask of those of the hull's outward normals whose opposite the surface has at the adjacency's point. */
ALWAYS_INLINE Lanes opposes_active_feature(const Adjacency *adjacency, Lanes3 normals)
{
    Lanes least = lanes_splat(0);
    for (int i = 0; i < adjacency->tangent_count; i++)
        least = lanes_min(lanes3_dot(normals, lanes3_spread((const float *)&adjacency->tangents[i], 1)), least);
    return lanes_above(least, lanes_of(-MAX_RISE));
}

/* The search at one edge or corner. */
typedef struct {
    Vec3 point; /* of the feature, inside the hull */
    Lanes3 front, to_mean;
    const MeshPair *pair;
    Adjacency *adjacency;
    bool has_neighbours;
    float limit; /* the depth to beat */
} Probe;

/* No axis through a point is shallower than the point lies inside the inscribed sphere. Fails if that settles it. */
ALWAYS_INLINE bool start_probe(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 point, double limit,
                               Probe *probe)
{
    double room = pair->hull->inner_radius - limit;
    if (limit <= 0 || (room > 0 && dot(point, point) <= room * room)) return false;
    probe->point = point;
    probe->front = lanes3_of_vec(triangle->normal);
    probe->to_mean = lanes3_of_vec(sub(pair->mean, point));
    probe->pair = pair;
    probe->has_neighbours = false;
    probe->limit = (float)limit;
    return true;
}

/* Among the hull's outward normals in a mask, the least deep whose opposite the surface has at the probe; or -1. Seen
 * from behind, a concave feature is convex too. So the opposite must also lead to the triangle's front, or else to its
 * side and toward the hull's mean. */
ALWAYS_INLINE int best_opposed(Probe *probe, Lanes mask, Lanes3 normals, Lanes depths)
{
    Lanes behind = lanes3_dot(normals, probe->front);
    Lanes backward =
        lanes_min(behind, lanes_max(lanes3_dot(normals, probe->to_mean), lanes_sub(behind, lanes_of(MAX_BACKWARD))));
    Lanes3 turn = lanes3_add(normals, probe->front);
    Lanes is_new = lanes_above(lanes3_dot(turn, turn), lanes_of(MIN_FEATURE_ANGLE * MIN_FEATURE_ANGLE));
    mask = lanes_and(mask, lanes_and(lanes_above(lanes_splat(0), backward), is_new));
    if (!lanes_bits(mask)) return -1;
    if (!probe->has_neighbours &&
        !(probe->has_neighbours = ods_find_neighbours(&probe->pair->mesh, probe->point, probe->adjacency)))
        return -1;
    mask = lanes_and(mask, opposes_active_feature(probe->adjacency, normals));
    if (!lanes_bits(mask)) return -1;
    Maximum winner = lanes_argmax(lanes_where(mask, lanes_sub(lanes_splat(0), depths)));
    probe->limit = -winner.score;
    return winner.lane;
}

ALWAYS_INLINE Lanes falls_along(Lanes3 normals, Lanes3 direction)
{
    return lanes_above(lanes3_dot(normals, direction), lanes_of(-MAX_RISE));
}

/* At an open border the normals go on round to the back, where the surface has none. Such a one is cut at the side.
 * Fails if the surface then rises along it. */
static bool keep_in_front(const Probe *probe, const PlacedTriangle *triangle, Vec3 *normal)
{
    double facing = dot(*normal, triangle->normal);
    if (facing > MAX_RISE || ods_any_neighbour_faces(&probe->pair->mesh, probe->adjacency, *normal)) return true;
    *normal = unit(add_scaled(*normal, triangle->normal, MAX_RISE - facing));
    return ods_steepest_rise(probe->adjacency, *normal) <= MIN_FEATURE_ANGLE;
}

static void try_corner(const MeshPair *pair, const PlacedTriangle *triangle, int corner, Adjacency *adjacency,
                       TriangleAxis *axis)
{
    const Hull *hull = pair->hull;
    Probe probe;
    probe.adjacency = adjacency;
    if (!start_probe(pair, triangle, triangle->corners[corner], limit_set_by(pair, axis), &probe)) return;
    Lanes3 point = lanes3_of_vec(probe.point);
    Lanes3 out = lanes3_of_vec(triangle->along[corner]);
    Lanes3 back = lanes3_of_vec(neg(triangle->along[previous_corner(corner)]));
    int face = -1;
    for (int i = 0; i < blocks_for(hull->face_count); i++) {
        Lanes3 normals = lanes3_load(&hull->planes[i].normal);
        Lanes depths = lanes_sub(lanes_load(hull->planes[i].offset), lanes3_dot(normals, point));
        Lanes mask = lanes_and(lanes_above(lanes_splat(probe.limit), depths),
                               lanes_and(falls_along(normals, out), falls_along(normals, back)));
        int lane = lanes_bits(mask) ? best_opposed(&probe, mask, normals, depths) : -1;
        face = lane < 0 ? face : clamped_index(i * LANES + lane, hull->face_count);
    }
    if (face < 0) return;
    Vec3 normal = neg(hull->faces[face].normal);
    bool is_open = ods_is_on_border(&pair->mesh, adjacency, probe.point);
    if (!is_open && ods_leaves_back_of_pit(&pair->mesh, adjacency, normal)) return;
    if (!keep_in_front(&probe, triangle, &normal)) return;
    *axis = (TriangleAxis){normal, max(probe.limit, 0), AXIS_OF_CORNER, corner, -1, is_open};
}

/* For eight edges of the hull, the normal on each one's great circle that is square to a direction. The mask says which
 * of them lie on their arcs. An arc holds the directions x mid + y tangent, for which |y| cos h <= x sin h. */
ALWAYS_INLINE Lanes normals_square_to(const ArcBlock *arcs, Lanes3 direction, Lanes3 point, Lanes3 *normals,
                                      Lanes *depths)
{
    Lanes3 mid = lanes3_load(&arcs->mid.normal);
    Lanes3 tangent = lanes3_load(&arcs->tangent.normal);
    Lanes on_mid = lanes3_dot(mid, direction);
    Lanes on_tangent = lanes3_dot(tangent, direction);
    Lanes squared = lanes_dot2(on_mid, on_mid, on_tangent, on_tangent);
    Lanes scale = lanes_div(lanes_splat(1), lanes_sqrt(lanes_max(squared, lanes_splat(MIN_SLOPE * MIN_SLOPE))));
    Lanes x = lanes_mul(lanes_abs(on_tangent), scale);
    Lanes y = lanes_mul(lanes_xor(lanes_sub(lanes_splat(0), on_mid), lanes_and(on_tangent, lanes_splat(-0.0f))), scale);
    *normals = lanes3_blend(x, mid, y, tangent);
    *depths = lanes_sub(lanes_dot2(x, lanes_load(arcs->mid.offset), y, lanes_load(arcs->tangent.offset)),
                        lanes3_dot(*normals, point));
    Lanes beyond =
        lanes_sub(lanes_mul(lanes_abs(y), lanes_load(arcs->cos_half)), lanes_mul(x, lanes_load(arcs->sin_half)));
    return lanes_and(lanes_above(lanes_splat(MIN_SLOPE), beyond),
                     lanes_above(squared, lanes_splat(MIN_SLOPE * MIN_SLOPE)));
}

/* Tries the hull's edges against one edge of the triangle. The axis comes in with that edge's number, and the depth to
 * beat. */
static void search_edge(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 middle, Adjacency *adjacency,
                        TriangleAxis *axis)
{
    const Hull *hull = pair->hull;
    int edge = axis->feature;
    Probe probe;
    probe.adjacency = adjacency;
    if (!start_probe(pair, triangle, middle, axis->depth, &probe)) return;
    if (!(probe.has_neighbours = ods_find_neighbours(&pair->mesh, middle, adjacency))) return;
    if (!ods_is_active_edge(adjacency, triangle, edge)) {
        axis->depth = INFINITY;
        return;
    }
    require_arcs(hull);
    Lanes3 point = lanes3_of_vec(middle);
    Lanes3 along = lanes3_of_vec(triangle->along[edge]);
    Lanes3 inward = lanes3_of_vec(triangle->inward[edge]);
    VecBlock best;
    int hull_edge = -1;
    for (int i = 0; i < blocks_for(hull->edge_count); i++) {
        Lanes3 normals;
        Lanes depths;
        Lanes mask = normals_square_to(&hull->tables.arcs[i], along, point, &normals, &depths);
        mask = lanes_and(mask, lanes_and(lanes_above(lanes_splat(probe.limit), depths), falls_along(normals, inward)));
        int lane = lanes_bits(mask) ? best_opposed(&probe, mask, normals, depths) : -1;
        if (lane < 0) continue;
        hull_edge = i * LANES + lane;
        lanes3_store(&best, normals);
    }
    if (hull_edge < 0) return;
    Vec3 normal = neg(block_get(&best, lane_of(hull_edge)));
    if (!keep_in_front(&probe, triangle, &normal)) return;
    hull_edge = clamped_index(hull_edge, hull->edge_count);
    *axis = (TriangleAxis){normal, max(probe.limit, 0), AXIS_OF_EDGE,
                           edge,   hull_edge,           ods_is_on_border(&pair->mesh, adjacency, middle)};
}

/* An edge that two triangles share is searched once. Returns the outcome of an earlier search that settles this one. */
static const EdgeOutcome *recall_edge(const MeshPair *pair, const AxisSearch *search, Vec3 middle, Vec3 direction,
                                      double limit)
{
    for (int i = 0; i < search->edge_count && i < EDGES_REMEMBERED; i++) {
        const EdgeOutcome *outcome = &search->edges[i];
        Vec3 offset = sub(outcome->middle, middle);
        Vec3 turn = add(outcome->direction, direction);
        if (dot(offset, offset) <= pair->mesh.weld * pair->mesh.weld && dot(turn, turn) <= PARALLEL_SQUARED &&
            (outcome->axis.hull_edge >= 0 || outcome->axis.depth >= limit))
            return outcome;
    }
    return NULL;
}

static void try_edge(const MeshPair *pair, const PlacedTriangle *triangle, int edge, Span span, AxisSearch *search,
                     TriangleAxis *axis)
{
    Vec3 middle = point_on_edge(triangle, edge, 0.5 * (span.from + span.to));
    double limit = limit_set_by(pair, axis);
    const EdgeOutcome *outcome = recall_edge(pair, search, middle, triangle->along[edge], limit);
    if (!outcome) {
        EdgeOutcome *fresh = &search->edges[search->edge_count++ % EDGES_REMEMBERED];
        *fresh = (EdgeOutcome){middle, triangle->along[edge], {triangle->normal, limit, AXIS_OF_EDGE, edge, -1, false}};
        search_edge(pair, triangle, middle, &search->adjacency, &fresh->axis);
        outcome = fresh;
    }
    if (outcome->axis.hull_edge < 0 || outcome->axis.depth >= limit) return;
    *axis = outcome->axis;
    axis->feature = edge;
}

static void improve_axis(const MeshPair *pair, const PlacedTriangle *triangle, const Overlap *overlap,
                         AxisSearch *search, TriangleAxis *axis)
{
    for (unsigned bits = overlap->edges; bits; bits &= bits - 1)
        try_edge(pair, triangle, lowest_bit(bits), overlap->spans[lowest_bit(bits)], search, axis);
    for (int corner = 0; corner < 3; corner++)
        if (holds_corner(overlap, corner)) try_corner(pair, triangle, corner, &search->adjacency, axis);
}

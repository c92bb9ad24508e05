/* The axes that a triangle's corners and edges give, pruned by orientation.
 *
 * Two features can touch only if their images on the Gauss map meet: a corner's region must hold the opposite of a hull
 * face's normal, and an edge's arc must cross the opposite of a hull edge's. These are B. Donald's applicability
 * constraints (1987). Eight faces or edges of the hull are tried at a time: first against the triangle alone, and only
 * if one is left against its neighbours. A flat or concave feature has no image, so it gives no axis and no ghost. */
#pragma once
#include "adjacency.c"

typedef enum { AXIS_OF_FACE, AXIS_OF_EDGE, AXIS_OF_CORNER } TriangleAxisKind;

typedef struct {
    NativeVec3 normal; /* into the hull */
    double depth;      /* a push of this length along it frees the triangle */
    TriangleAxisKind kind;
    int feature;   /* which edge or corner */
    int hull_edge; /* that an edge crosses */
    bool is_open;  /* the edge or corner lies on the surface's border */
} TriangleAxis;

static inline TriangleAxis axis_of_face(const PlacedTriangle *triangle, double depth)
{
    return (TriangleAxis){
        .normal = triangle->normal, .depth = depth, .kind = AXIS_OF_FACE, .feature = -1, .hull_edge = -1};
}

/* If the edge gave no axis, its hull edge is -1, and its depth is the one that was to be beaten. */
typedef struct {
    NativeVec3 middle, direction;
    TriangleAxis axis;
} EdgeOutcome;

/* What the triangles of one query share. */
enum { EDGES_REMEMBERED = 8 };
typedef struct {
    EdgeOutcome edges[EDGES_REMEMBERED];
    int edge_count; /* ever */
    Adjacency adjacency;
} AxisSearch;

/* The search at one edge or corner. */
typedef struct {
    NativeVec3 point; /* of the feature, inside the hull */
    Lanes3 front, to_mean;
    const HullAndTriangles *local;
    Adjacency *adjacency;
    bool has_neighbours;
    float limit; /* the depth to beat */
} Probe;

/* No axis through a point is shallower than the point lies inside the inscribed sphere. Fails if that settles it. */
ALWAYS_INLINE bool start_probe(const HullAndTriangles *local, const PlacedTriangle *triangle, NativeVec3 point,
                               double limit, Probe *probe)
{
    double room = local->hull->inner_radius - limit;
    if (limit <= 0 || (room > 0 && v_dot(point, point) <= room * room)) return false;
    probe->point = point;
    probe->front = lanes3_of(triangle->normal);
    probe->to_mean = lanes3_of(v_sub(local->mean, point));
    probe->local = local;
    probe->has_neighbours = false;
    probe->limit = (float)limit;
    return true;
}

/* The best of the hull's outward normals in a mask that the surface can oppose, or -1. The back of a concave feature is
 * convex, so a push must also come from the triangle's front, or else from its side and the way in which most of the
 * hull lies. */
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
        !(probe->has_neighbours = find_neighbours(probe->local, probe->point, probe->adjacency)))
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

/* At an open border the arc goes on round to the back, where the surface has no normals. It is cut at the side. */
static NativeVec3 kept_in_front(const Probe *probe, const PlacedTriangle *triangle, NativeVec3 normal)
{
    double facing = v_dot(normal, triangle->normal);
    if (facing > MAX_RISE || any_neighbour_faces(probe->local, probe->adjacency, normal)) return normal;
    return v_unit(v_add_scaled(normal, triangle->normal, MAX_RISE - facing));
}

static inline double limit_set_by(const HullAndTriangles *local, const TriangleAxis *axis)
{
    return axis->depth * (1 - FACE_PREFERENCE) - 4 * local->noise;
}

static void try_corner(const HullAndTriangles *local, const PlacedTriangle *triangle, int corner, Adjacency *adjacency,
                       TriangleAxis *axis)
{
    const Hull *hull = local->hull;
    Probe probe;
    probe.adjacency = adjacency;
    if (!start_probe(local, triangle, triangle->corners[corner], limit_set_by(local, axis), &probe)) return;
    Lanes3 point = lanes3_of(probe.point);
    Lanes3 out = lanes3_of(triangle->along[corner]);
    Lanes3 back = lanes3_of(v_neg(triangle->along[previous_corner(corner)]));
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
    NativeVec3 normal = v_neg(normal_of(&hull->faces[face]));
    bool is_open = is_on_border(local, adjacency, probe.point);
    if (!is_open && leaves_back_of_pit(local, adjacency, normal)) return;
    normal = kept_in_front(&probe, triangle, normal);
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

/* A bit for each of up to 64 blocks of arcs that may have an axis within the limit. Along no normal of an arc is a
 * point in the hull shallower than along the better of its two ends. */
ALWAYS_INLINE uint64_t blocks_within(const Hull *hull, int first, Lanes3 point, float limit)
{
    if (hull->edge_count <= 2 * LANES) return (1u << blocks_for(hull->edge_count)) - 1;
    uint64_t bits = 0;
    for (int i = clamped_index(first + 63, blocks_for(hull->edge_count)); i >= first; i--) {
        const ArcBlock *arcs = &hull->tables.arcs[i];
        Lanes height = lanes_dot2(height_over(&arcs->mid, point), lanes_load(arcs->cos_half),
                                  lanes_abs(height_over(&arcs->tangent, point)), lanes_load(arcs->sin_half));
        bits = 2 * bits + (lanes_bits(lanes_above(height, lanes_splat(-limit))) != 0);
    }
    return bits;
}

/* Whether the surface at an edge falls away from a triangle's plane. If it rises or goes on level, the edge has no arc.
 */
static bool is_active_edge(const Adjacency *adjacency, const PlacedTriangle *triangle, int edge)
{
    for (const Tangent *tangent = adjacency->tangents; tangent < adjacency->tangents + adjacency->tangent_count;
         tangent++) {
        NativeVec3 direction = v_load_floats((const float *)tangent);
        double rise = v_dot(direction, triangle->normal);
        if (rise > 0.1 || (rise > -MAX_RISE && v_dot(direction, triangle->inward[edge]) < -0.1)) return false;
    }
    return true;
}

/* The axis comes with its edge, and with the depth to beat. */
static void search_edge(const HullAndTriangles *local, const PlacedTriangle *triangle, NativeVec3 middle,
                        Adjacency *adjacency, TriangleAxis *axis)
{
    const Hull *hull = local->hull;
    int edge = axis->feature;
    Probe probe;
    probe.adjacency = adjacency;
    if (!start_probe(local, triangle, middle, axis->depth, &probe)) return;
    if (!(probe.has_neighbours = find_neighbours(local, middle, adjacency))) return;
    if (!is_active_edge(adjacency, triangle, edge)) {
        axis->depth = INFINITY;
        return;
    }
    require_arcs(hull);
    Lanes3 point = lanes3_of(middle);
    Lanes3 along = lanes3_of(triangle->along[edge]);
    Lanes3 inward = lanes3_of(triangle->inward[edge]);
    VecBlock best;
    int hull_edge = -1;
    for (int first = 0; first < blocks_for(hull->edge_count); first += 64)
        for (uint64_t bits = blocks_within(hull, first, point, probe.limit); bits; bits &= bits - 1) {
            int i = first + lowest_bit(bits);
            Lanes3 normals;
            Lanes depths;
            Lanes mask = normals_square_to(&hull->tables.arcs[i], along, point, &normals, &depths);
            mask =
                lanes_and(mask, lanes_and(lanes_above(lanes_splat(probe.limit), depths), falls_along(normals, inward)));
            int lane = lanes_bits(mask) ? best_opposed(&probe, mask, normals, depths) : -1;
            if (lane < 0) continue;
            hull_edge = i * LANES + lane;
            lanes3_store(&best, normals);
        }
    if (hull_edge < 0) return;
    NativeVec3 normal = kept_in_front(&probe, triangle, v_neg(v_of(block_get(&best, lane_of(hull_edge)))));
    hull_edge = clamped_index(hull_edge, hull->edge_count);
    *axis = (TriangleAxis){normal, max(probe.limit, 0), AXIS_OF_EDGE,
                           edge,   hull_edge,           is_on_border(local, adjacency, middle)};
}

/* An edge that two triangles share is searched once. Returns the outcome of an earlier search that settles this one. */
static const EdgeOutcome *recall_edge(const HullAndTriangles *local, const AxisSearch *search, NativeVec3 middle,
                                      NativeVec3 direction, double limit)
{
    for (int i = 0; i < search->edge_count && i < EDGES_REMEMBERED; i++) {
        const EdgeOutcome *outcome = &search->edges[i];
        NativeVec3 offset = v_sub(outcome->middle, middle);
        NativeVec3 turn = v_add(outcome->direction, direction);
        if (v_dot(offset, offset) <= local->weld * local->weld && v_dot(turn, turn) <= PARALLEL_SQUARED &&
            (outcome->axis.hull_edge >= 0 || outcome->axis.depth >= limit))
            return outcome;
    }
    return NULL;
}

static void try_edge(const HullAndTriangles *local, const PlacedTriangle *triangle, int edge, Span span,
                     AxisSearch *search, TriangleAxis *axis)
{
    NativeVec3 middle = point_on_edge(triangle, edge, 0.5 * (span.from + span.to));
    double limit = limit_set_by(local, axis);
    const EdgeOutcome *outcome = recall_edge(local, search, middle, triangle->along[edge], limit);
    if (!outcome) {
        EdgeOutcome *fresh = &search->edges[search->edge_count++ % EDGES_REMEMBERED];
        *fresh = (EdgeOutcome){middle, triangle->along[edge], {triangle->normal, limit, AXIS_OF_EDGE, edge, -1, false}};
        search_edge(local, triangle, middle, &search->adjacency, &fresh->axis);
        outcome = fresh;
    }
    if (outcome->axis.hull_edge < 0 || outcome->axis.depth >= limit) return;
    *axis = outcome->axis;
    axis->feature = edge;
}

/* Replaces the face's axis, if an edge or a corner that lies in the hull gives a shallower one. */
NEVER_INLINE void improve_axis(const HullAndTriangles *local, const PlacedTriangle *triangle, const Overlap *overlap,
                               AxisSearch *search, TriangleAxis *axis)
{
    for (unsigned bits = overlap->edges; bits; bits &= bits - 1)
        try_edge(local, triangle, lowest_bit(bits), overlap->spans[lowest_bit(bits)], search, axis);
    for (int corner = 0; corner < 3; corner++)
        if (holds_corner(overlap, corner)) try_corner(local, triangle, corner, &search->adjacency, axis);
}

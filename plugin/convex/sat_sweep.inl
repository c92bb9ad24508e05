/* The face sweep: a search of two small hulls that are deep in each other, where a sphere culls little and the proof
 * fails.
 *
 *   1. Sweep one hull's faces against every vertex of the other, and note which vertex is deepest under each.
 *   2. Search the other's faces.
 *   3. Along an edge's arc, the depth is at least that of either vertex that its two faces have noted. If they are one
 *      vertex, the edge makes no facet. If not, the bound is least where they are equally deep, and mostly exact.
 *   4. Pair the edge of the least bound with all edges of the other hull, until no bound can beat the best. */
#pragma once
#include "sat_edges.inl"

enum {
    MAX_SWEPT_FACES = 2 * MAX_VERTICES_NOT_TO_CLIMB + LANES,
    MAX_SWEPT_EDGES = 3 * MAX_VERTICES_NOT_TO_CLIMB + LANES
};

typedef struct {
    float points[MAX_VERTICES_NOT_TO_CLIMB][4]; /* the other hull's vertices, in the own hull's frame */
    float deepest[MAX_SWEPT_FACES];             /* for each face, the number of one of those */
} SweptFaces;

/* A face in each lane. The score is minus the least depth. */
ALWAYS_INLINE Maximum sweep_faces(const Query *query, int own, bool notes_vertices, SweptFaces *swept)
{
    const Hull *hull = query->hull[own];
    int count = query->hull[1 - own]->vertex_count;
    int stored = 0;
    do v_store_floats(swept->points[stored], vertex_into(query, own, stored));
    while (++stored < count);
    Argmax argmax = argmax_start();
    for (ptrdiff_t block = 0; block < blocks_for(hull->face_count); block++) {
        Lanes3 normal = lanes3_load(&hull->planes[block].normal);
        Lanes least = lanes3_dot(normal, lanes3_spread(swept->points[0], 1));
        Lanes deepest = lanes_splat(0);
        Lanes number = deepest;
        for (int i = 1; i < count; i++) {
            Lanes height = lanes3_dot(normal, lanes3_spread(swept->points[i], 1));
            number = lanes_add(number, lanes_splat(1));
            if (notes_vertices) deepest = lanes_select(lanes_above(least, height), number, deepest);
            least = lanes_min(height, least);
        }
        if (notes_vertices) lanes_store(swept->deepest + block * LANES, deepest);
        argmax_offer(&argmax, lanes_sub(least, lanes_load(hull->planes[block].offset)));
    }
    tally(query->counters, COUNT_FACES_TESTED, (uint64_t)hull->face_count);
    return argmax_result(&argmax);
}

/* Of more than a few blocks, the sphere may still leave so few faces that those are quicker one by one. */
ALWAYS_INLINE void search_other_faces(const Query *query, int own, Axis *best)
{
    const Hull *hull = query->hull[own];
    int32_t *list = (int32_t *)query->scratch;
    int count = hull->face_count > 3 * LANES ? list_survivors(query, own, FACE, best, list) : hull->face_count;
    if (3 * count < hull->face_count) {
        tally(query->counters, COUNT_FACES_TESTED, (uint64_t)count);
        scan_faces(query, own, list, count, best);
        return;
    }
    SweptFaces swept;
    Maximum winner = sweep_faces(query, own, false, &swept);
    if (-winner.score < best->depth) lead_with_face(query, own, index_of_max(winner), -winner.score, best);
}

/* Seen along the edge, the bound is how far it lies beyond the line through the two vertices. On a long arc that can be
 * negative. The score is minus the bound. */
ALWAYS_INLINE Lanes score_edges(const Hull *hull, int block, const SweptFaces *swept)
{
    const ArcBlock *arcs = &hull->tables.arcs[block];
    Lanes x[2];
    Lanes y[2];
    for (int end = 0; end < 2; end++) {
        NativeFloat3 each[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            int face = hull->edges[clamped_index(block * LANES + lane, hull->edge_count)].half[end].face;
            each[lane] = load_float3(swept->points[(int)swept->deepest[face]]);
        }
        Lanes3 points = lanes3_transpose(each);
        x[end] = height_over(&arcs->mid, points);
        y[end] = height_over(&arcs->tangent, points);
    }
    Lanes dx = lanes_sub(x[1], x[0]);
    Lanes dy = lanes_sub(y[1], y[0]);
    Lanes squared = lanes_dot2(dx, dx, dy, dy);
    Lanes scale = lanes_div(lanes_splat(1), lanes_sqrt(lanes_add(squared, lanes_splat(LANES_TINY))));
    Lanes distance = lanes_mul(lanes_sub(lanes_mul(x[0], dy), lanes_mul(y[0], dx)), scale);
    return lanes_where(lanes_and(lanes_above(squared, lanes_splat(0)), lanes_first(hull->edge_count - block * LANES)),
                       lanes_neg(distance));
}

/* One edge of the own hull, in the first lane of a block and in the other hull's frame. */
ALWAYS_INLINE void carry_arc(const Query *query, int own, int edge, ArcBlock *carried)
{
    const ArcBlock *arcs = &query->hull[own]->tables.arcs[block_of(edge)];
    const Transform *into = &query->into[1 - own];
    int lane = lane_of(edge);
    const PlaneBlock *planes[2] = {&arcs->mid, &arcs->tangent};
    for (int i = 0; i < 2; i++) {
        NativeVec3 normal = v_combine_parts(into->basis, planes[i]->normal.x[lane], planes[i]->normal.y[lane],
                                            planes[i]->normal.z[lane]);
        set_block_plane(i ? &carried->tangent : &carried->mid, 0, v_plain(normal),
                        planes[i]->offset[lane] + v_dot(normal, into->position));
    }
    block_set(&carried->direction, 0,
              v_plain(v_combine_parts(into->basis, arcs->direction.x[lane], arcs->direction.y[lane],
                                      arcs->direction.z[lane])));
    carried->cos_half[0] = arcs->cos_half[lane];
    carried->sin_half[0] = arcs->sin_half[lane];
}

/* Eight edges of a hull as they lie in its table, against the one that carry_arc has made. */
ALWAYS_INLINE Crossings cross_block(const ArcBlock *block, const ArcBlock *single)
{
    const Arcs arcs = {lanes3_load(&block->mid.normal), lanes3_load(&block->tangent.normal),
                       lanes_load(block->mid.offset),   lanes_load(block->tangent.offset),
                       lanes_load(block->cos_half),     lanes_load(block->sin_half)};
    return cross_arcs(&arcs, (const float *)single);
}

/* The axis of a crossing points out of the own hull, but is in the other one's frame. */
ALWAYS_INLINE void pair_with_all(const Query *query, int own, int edge, Axis *best)
{
    const Hull *other = query->hull[1 - own];
    ArcBlock single;
    carry_arc(query, own, edge, &single);
    Argmax argmax = argmax_start();
    for (int i = 0; i < blocks_for(other->edge_count); i++)
        argmax_offer(&argmax, score_crossings(cross_block(&other->tables.arcs[i], &single)));
    tally(query->counters, COUNT_EDGE_PAIRS_TESTED, (uint64_t)other->edge_count);
    Maximum winner = argmax_result(&argmax);
    if (-winner.score >= depth_to_beat(query, best)) return;
    VecBlock axes;
    lanes3_store(&axes, cross_block(&other->tables.arcs[winner.block], &single).axis);
    set_features(&best->features, own, EDGE, edge, index_of_max(winner));
    improve(query, best, 1 - own, v_neg(v_unit(v_of(block_get(&axes, winner.lane)))), -winner.score);
}

/* Takes the edges in the order of their bounds, so that the first mostly rules out the rest. */
ALWAYS_INLINE void search_swept_edges(const Query *query, int own, const SweptFaces *swept, Axis *best)
{
    const Hull *hull = query->hull[own];
    int block_count = blocks_for(hull->edge_count);
    float scores[MAX_SWEPT_EDGES];
    require_arcs(hull);
    Argmax argmax = argmax_start();
    for (int i = 0; i < block_count; i++) {
        Lanes score = score_edges(hull, i, swept);
        lanes_store(scores + (ptrdiff_t)i * LANES, score);
        argmax_offer(&argmax, score);
    }
    for (Maximum next; next = argmax_result(&argmax), -next.score < depth_to_beat(query, best);) {
        require_arcs(query->hull[1 - own]);
        scores[index_of_max(next)] = LANES_LOWEST;
        pair_with_all(query, own, index_of_max(next), best);
        argmax = argmax_start();
        for (ptrdiff_t i = 0; i < block_count; i++) argmax_offer(&argmax, lanes_load(scores + i * LANES));
    }
}

static inline int hull_to_sweep(const Query *query) { return query->hull[1]->edge_count < query->hull[0]->edge_count; }

/* A sweep takes as long at any depth, while the spheres cull ever less as their centres come together. */
static inline bool is_worth_sweeping(const Query *query)
{
    double near = NEARLY_CONCENTRIC * (query->hull[0]->inner_radius + query->hull[1]->inner_radius);
    return !IS_SWITCHED_OFF(sweep) && (query->hull[hull_to_sweep(query)]->edge_count <= MAX_EDGES_TO_SWEEP ||
                                       v_dot(query->into[0].position, query->into[0].position) < near * near);
}

/* Leaves a face's vertex to name_vertex. */
ALWAYS_INLINE void sweep_for_axis(const Query *query, Axis *best)
{
    int own = hull_to_sweep(query);
    SweptFaces swept;
    Maximum winner = sweep_faces(query, own, true, &swept);
    lead_with_face(query, own, index_of_max(winner), -winner.score, best);
    search_other_faces(query, 1 - own, best);
    search_swept_edges(query, own, &swept, best);
}

/* The axis of least overlap, or any axis that separates the hulls.
 *
 *   1. Start from a guess.
 *   2. Climb to a locally best axis. Stop if it separates, or if it is proven to be the best.
 *   3. Search the faces that the inscribed spheres and the witness cannot cull.
 *   4. The same for the edges: in pairs, or by the Gauss-map walk if many are left.
 *   5. Settle the winner in double precision.
 *
 * Steps 3 and 4 follow Box3D's inscribed-sphere search. They decide whenever the proof fails, and small hulls in a
 * deep overlap go straight to them. Two boxes need none of this: see sat_boxes.inl.
 *
 * This is the cold search. It knows nothing of earlier calls, and it defines the answer: see certificate.inl. */
#pragma once
#include "sat_boxes.inl"
#include "sat_gauss_map.inl"
#include "sat_gjk_start.inl"
#include "sat_sweep.inl"

/* Where to start the climb: the face of A over which B's inner ball is highest. A big hull that is roughly round looks
 * one up in its cube map instead. On a prism or a disc, that face could be a long climb from the right one. */
ALWAYS_INLINE int guess_face(const Query *query, const InnerBalls *balls)
{
    const Hull *hull = query->hull[0];
    if (is_big(hull) && hull->bounds.radius <= LANKY * hull->inner_radius)
        return face_of(
            hull->edges,
            hull->vertex_starts[hull->cube_map[cube_map_cell(hull->cube_map_size, v_plain(balls->between))]]);
    Lanes3 point = lanes3_of(balls->of_b);
    const PlaneBlock *block = hull->planes;
    const PlaneBlock *end = block + blocks_for(hull->face_count);
    if (hull->face_count <= LANES) return lanes_argmax(height_over(block, point)).lane;
    Argmax argmax = argmax_start();
    do argmax_offer(&argmax, height_over(block, point));
    while (++block < end);
    return index_of_max(argmax_result(&argmax));
}

/* A true facet: a face, and the other hull's vertex that is deepest under it. */
ALWAYS_INLINE void set_face_facet(const Query *query, int own, int face, Features *features)
{
    NativeVec3 inward = opposing_face(query, own, &query->hull[own]->faces[face]);
    set_features(features, own, FACE, face, quick_support(query->hull[1 - own], inward));
}

static void search_edges(const Query *query, Axis *best)
{
    char *scratch = query->scratch;
    EdgeList lists[2];
    for (int own = 0; own < 2; own++) { /* each list is carved only after the one before is complete */
        require_arcs(query->hull[own]);
        lists[own].edges = carve(&scratch, query->hull[own]->edge_count + LANES, sizeof(int32_t));
        lists[own].count = list_survivors(query, own, EDGE, best, lists[own].edges);
        if (lists[own].count == 0) return;
    }
    int fewer = lists[1].count < lists[0].count;
    bool walk = lists[1 - fewer].count > MAX_EDGES_TO_PAIR && query->hull[1 - fewer]->cube_map_size;
    if (walk && !IS_SWITCHED_OFF(walk)) walk_arcs(query, fewer, &lists[fewer], scratch, best);
    else search_edge_pairs(query, lists, best);
}

/* The culled search works in floats, and finds no witness. A climb of a few steps from its winner gives both a witness
 * and the depth in doubles. If the winner's edges are too nearly parallel for that, its normal is measured on the
 * vertices. */
static inline void settle(const Query *query, Axis *best)
{
    name_vertex(query, best);
    NativeVec3 normal = best->normal[0];
    double depth = best->depth;
    if (!climb(query, MAX_LEVEL_STEPS, best) ||
        best->depth > depth + (best->inset > 0 ? search_error_of(query) : 0.25 * query->tolerance))
        measure_axis(query, normal, best);
}

ALWAYS_INLINE void count_search(const Query *query)
{
    const Hull *a = query->hull[0];
    const Hull *b = query->hull[1];
    tally(query->counters, COUNT_SEARCHES, 1);
    tally(query->counters, COUNT_FACES, (uint64_t)a->face_count + (uint64_t)b->face_count);
    tally(query->counters, COUNT_EDGE_PAIRS, (uint64_t)a->edge_count * (uint64_t)b->edge_count);
}

NEVER_INLINE void culled_search(const Query *query, Axis *best)
{
    count_search(query);
    /* A gap within the tolerance might turn out to be an overlap, so it does not end the search. */
    double start = best->depth;
    double clear_gap = -query->tolerance;
    for (int own = 0; own < 2 && best->depth > clear_gap; own++) search_faces(query, own, best);
    if (best->depth > clear_gap) search_edges(query, best);
    if (best->depth < start) settle(query, best);
}

/* Where the inscribed spheres overlap, the proof nearly always fails, and on small hulls the climb then costs more than
 * the culling that it brings. Beside a far larger A, though, B needs the climb's double precision. */
static inline bool is_small_and_deep(const Query *query)
{
    const Hull *a = query->hull[0];
    const Hull *b = query->hull[1];
    double radii = a->inner_radius + (1 - DEEP_OVERLAP) * b->inner_radius;
    return v_dot(query->into[0].position, query->into[0].position) < radii * fabs(radii) &&
           a->vertex_count + b->vertex_count <= MAX_VERTICES_NOT_TO_CLIMB && a->bounds.radius < 100 * b->bounds.radius;
}

/* For an axis that has no witness. The culls still need a real point of each hull, and get its centre. */
ALWAYS_INLINE void leave_without_witness(const Query *query, Axis *axis)
{
    for (int own = 0; own < 2; own++) axis->witness[own] = query->into[own].position;
    axis->inset = 0;
}

/* The search without a climb, for small hulls that are deep in each other. It finds no witness, but at this depth the
 * manifold is always clipped, which finds the deepest point too. */
NEVER_INLINE void direct_search(const Query *query, Axis *best)
{
    count_search(query);
    leave_without_witness(query, best);
    best->features = (Features){0};
    if (is_worth_sweeping(query)) {
        sweep_for_axis(query, best);
    } else {
        const InnerBalls spheres = inscribed_spheres(query);
        best->depth = INFINITY;
        scan_faces(query, 0, &(int32_t){guess_face(query, &spheres)}, 1, best);
        for (int own = 1; own >= 0; own--) search_faces(query, own, best);
        search_edges(query, best);
    }
    name_vertex(query, best);
}

/* A hull is a box only to within rounding, which can turn a narrow face, or the direction between two nearly parallel
 * edges. So this checks the winner of the 15 axes against the hull's real vertices. */
NEVER_INLINE bool is_true_facet(const Query *query, Axis *facet, double depth)
{
    return climb(query, 0, facet) && facet->depth <= depth + search_error_of(query);
}

/* Measures the winner of the 15 axes on the hulls' own features, which gives it a witness. */
ALWAYS_INLINE void settle_cuboids(const Query *query, Axis *best)
{
    NativeVec3 normal = best->normal[0];
    double depth = best->depth;
    if (measure_facet(query, best)) {
        NativeVec3 error = v_sub(best->normal[0], normal);
        if (LIKELY(v_dot(error, error) < HULL_FUZZ * HULL_FUZZ) || is_true_facet(query, best, depth)) return;
    }
    improve(query, best, 0, normal, depth);
    leave_without_witness(query, best);
}

ALWAYS_INLINE void count_15_axes(const Query *query)
{
    count_search(query);
    tally(query->counters, COUNT_FACES_TESTED, 6);
    tally(query->counters, COUNT_EDGE_PAIRS_TESTED, 9);
}

ALWAYS_INLINE void search_cuboids(const Query *query, Axis *best)
{
    count_15_axes(query);
    best_axis_of_cuboids(query, best);
    if (best->depth < -query->tolerance || is_small_and_deep(query)) leave_without_witness(query, best);
    else settle_cuboids(query, best);
}

/* Between big hulls, a climb that has not arrived after a few steps starts again from GJK's direction. */
ALWAYS_INLINE bool climb_with_restart(const Query *query, Axis *axis)
{
    /* Enough to go half way round two prisms, and still in proportion to a culled search. */
    int steps = IS_SWITCHED_OFF(climb) ? 0 : query->hull[0]->vertex_count + query->hull[1]->vertex_count;
    bool may_restart = steps > MAX_VERTICES_FOR_PLAIN_CLIMB && !IS_SWITCHED_OFF(gjk_start);
    bool is_true = climb(query, may_restart ? STEPS_BEFORE_GJK : steps, axis);
    return may_restart && is_true && axis->inset < 0 && axis->depth >= 0 ? restart_climb_from_gjk(query, steps, axis)
                                                                         : is_true;
}

static inline bool are_cuboids(const Query *query)
{
    return query->hull[0]->cuboid && query->hull[1]->cuboid && !IS_SWITCHED_OFF(cuboids);
}

ALWAYS_INLINE void find_axis(const Query *query, Axis *best)
{
    ASSERT(query->bounds[0]->size >= query->bounds[1]->size);
    best->features.is_level = false;
    if (are_cuboids(query)) {
        search_cuboids(query, best);
        return;
    }
    if (is_small_and_deep(query)) {
        direct_search(query, best);
        return;
    }
    const InnerBalls balls = nearest_balls(query);
    set_face_facet(query, 0, guess_face(query, &balls), &best->features);
    if (!climb_with_restart(query, best)) {
        measure_axis(query, normal_of(&query->hull[0]->faces[guess_face(query, &balls)]), best);
    } else if (best->depth < 0 ||
               (!IS_SWITCHED_OFF(climb) && is_proven(&balls, best->normal[0], best->depth, best->inset))) {
        tally(query->counters, COUNT_CLIMBS, 1);
        return;
    }
    culled_search(query, best);
}

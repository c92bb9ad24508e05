/* The axis of least overlap, or any axis that separates the hulls.
 *
 *   1. Start from the features of the last call, or from a guess.
 *   2. Climb to a locally best axis. Stop if it separates, or if it is proven to be the best.
 *   3. Search the faces that the inscribed spheres and the witness cannot cull.
 *   4. The same for the edges: in pairs, or by the overlay walk if many are left.
 *   5. Settle the winner in double precision.
 *
 * Steps 3 and 4 follow Box3D's inscribed-sphere search. They decide whenever the proof fails. */
#pragma once
#include "sat/climb.inl"
#include "sat/walk.inl"

/* With more edges than this left on one hull, walking an arc is cheaper than testing it against each. */
enum { MOST_EDGES_TO_PAIR = 96 };

/* A's face that has B's centre highest above it; on a big hull, a face that points that way. */
ALWAYS_INLINE int guess_face(const Query *query)
{
    const Hull *hull = query->hull[0];
    Vector center = query->into[0].position;
    if (hull->atlas_side)
        return hull->edges[spokes_of(hull, hull->atlas[atlas_cell(hull->atlas_side, v_plain(center))])->edge[0]].face[0];
    Lanes3 point = lanes3_of(center);
    const PlaneBlock *block = hull->planes, *end = block + blocks_for(hull->face_count);
    if (hull->face_count <= LANES) return lanes_winner(height_over(block, point)).lane;
    Leaders leaders = leaders_start();
    do leaders_offer(&leaders, height_over(block, point));
    while (++block < end);
    return winner_index(leaders_winner(&leaders));
}

/* Whether an edge's two faces lie on opposite sides of square to the other hull's edge. */
ALWAYS_INLINE bool straddles(const Query *query, const Features *edges, int side)
{
    const Hull *hull = query->hull[side], *other = query->hull[1 - side];
    const Edge *edge = &hull->edges[edges->index[side]], *crossing = &other->edges[edges->index[1 - side]];
    Vector way = v_combine(query->into[side].basis, v_sub(vertex_of(other, crossing->vertex[1]), vertex_of(other, crossing->vertex[0])));
    return v_dot(way, normal_of(&hull->faces[edge->face[0]])) * v_dot(way, normal_of(&hull->faces[edge->face[1]])) < 0;
}

/* A true facet: what the last features have become, or else a guess. */
ALWAYS_INLINE void first_facet(const Query *query, const Features *last, Features *features)
{
    int side = last && last->kind[1] == FACE, face;
    if (!last) {
        face = guess_face(query);
    } else if (last->kind[0] != EDGE) {
        face = last->index[side];
    } else if (straddles(query, last, 0) && straddles(query, last, 1)) {
        *features = *last;
        return;
    } else {
        face = query->hull[0]->edges[last->index[0]].face[0];
    }
    const Hull *other = query->hull[1 - side];
    Vector inward = opposing_face(query, side, &query->hull[side]->faces[face]);
    set_features(features, side, FACE, face, other->atlas_side ? climb_support(other, inward) : scan_support(other, inward));
}

ALWAYS_INLINE void search_edges(const Query *query, Axis *best)
{
    char *scratch = query->scratch;
    EdgeList lists[2];
    for (int side = 0; side < 2; side++) {
        lists[side].edges = carve(&scratch, query->hull[side]->edge_count + LANES, sizeof(int32_t));
        lists[side].count = list_survivors(query, side, EDGE, best, lists[side].edges);
        if (lists[side].count == 0) return;
    }
    int fewer = lists[1].count < lists[0].count;
    bool walk = lists[1 - fewer].count > MOST_EDGES_TO_PAIR && query->hull[1 - fewer]->atlas_side;
    if (walk && !query->techniques.no_walk) walk_arcs(query, fewer, &lists[fewer], scratch, best);
    else search_edge_pairs(query, lists, best);
}

/* A new winner has a float's depth and no witness. The climb gives both, unless its edges are so nearly
 * parallel that they fix no direction; then the vertices alone say how deep the axis is. */
ALWAYS_INLINE void settle(const Query *query, Axis *best)
{
    Vector normal = best->normal[0];
    double depth = best->depth;
    if (!climb(query, MOST_LEVEL_STEPS, best) || best->depth > depth + 0.25 * query->tolerance) measure_axis(query, normal, best);
}

NEVER_INLINE void culled_search(const Query *query, Axis *best)
{
    const Hull *a = query->hull[0], *b = query->hull[1];
    tally(query->counters, COUNT_SEARCHES, 1);
    tally(query->counters, COUNT_FACES, (uint64_t)a->face_count + (uint64_t)b->face_count);
    tally(query->counters, COUNT_EDGE_PAIRS, (uint64_t)a->edge_count * (uint64_t)b->edge_count);
    /* A gap within the tolerance might turn out to be an overlap, so it does not end the search. */
    double start = best->depth, clear_gap = -query->tolerance;
    for (int side = 0; side < 2 && best->depth > clear_gap; side++) search_faces(query, side, best);
    if (best->depth > clear_gap) search_edges(query, best);
    if (best->depth < start) settle(query, best);
}

/* `last` is null, or the features of a call in nearly the same pose. */
ALWAYS_INLINE void find_axis(const Query *query, const Features *last, Axis *best)
{
    if (last && last->kind[0] == VERTEX && last->kind[1] == VERTEX) last = NULL;
    first_facet(query, last, &best->features);
    /* Enough to go half way round two prisms, and still in proportion to a culled search. */
    int steps = query->techniques.no_climb ? 0 : query->hull[0]->vertex_count + query->hull[1]->vertex_count;
    if (!climb(query, steps, best)) {
        measure_axis(query, normal_of(&query->hull[0]->faces[guess_face(query)]), best);
    } else if (best->depth < 0 || (steps > 0 && is_proven(query, best))) {
        tally(query->counters, last ? COUNT_FEATURE_HITS : COUNT_CLIMBS, 1);
        return;
    }
    culled_search(query, best);
}

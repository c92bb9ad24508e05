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
    Vec3 center = query->into[0].position;
    if (hull->atlas_side) {
        int vertex = hull->atlas[atlas_cell(hull->atlas_side, center)];
        return hull->edges[hull->spokes[hull->first_spoke_block[vertex]].edge[0]].face[0];
    }
    Lanes3 point = lanes3_of(center);
    Leaders leaders = leaders_start(height_over(hull->planes, point));
    for (int i = 1; i < blocks_for(hull->face_count); i++) leaders_offer(&leaders, height_over(&hull->planes[i], point), i);
    return unpadded(leaders_winner(&leaders), hull->face_count);
}

ALWAYS_INLINE Features facet_at_face(const Query *query, int side, int face)
{
    Vec3 inward = opposing(query, side, query->hull[side]->faces[face].normal);
    return face_and_vertex(side, face, quick_support(query->hull[1 - side], inward));
}

/* Whether an edge's two faces lie on opposite sides of square to the other hull's edge. */
ALWAYS_INLINE bool straddles(const Query *query, const Features *edges, int side)
{
    const Hull *hull = query->hull[side], *other = query->hull[1 - side];
    const Edge *edge = &hull->edges[edges->index[side]], *crossing = &other->edges[edges->index[1 - side]];
    Vec3 way = rotate(&query->into[side].rotation,
                      sub(other->vertices[crossing->vertex[1]], other->vertices[crossing->vertex[0]]));
    return dot(way, hull->faces[edge->face[0]].normal) * dot(way, hull->faces[edge->face[1]].normal) < 0;
}

/* The facet that the features of an earlier call have become. */
ALWAYS_INLINE Features facet_near(const Query *query, const Features *last)
{
    if (last->kind[0] != EDGE) return facet_at_face(query, last->kind[1] == FACE, last->index[last->kind[1] == FACE]);
    if (straddles(query, last, 0) && straddles(query, last, 1)) return *last;
    return facet_at_face(query, 0, query->hull[0]->edges[last->index[0]].face[0]);
}

static void search_edges(const Query *query, Axis *best)
{
    char *scratch = query->scratch;
    EdgeList lists[2];
    for (int side = 0; side < 2; side++) {
        lists[side].edges = carve(&scratch, query->hull[side]->edge_count + LANES, sizeof(int32_t));
        lists[side].count = list_edges(query, side, best, lists[side].edges);
        if (lists[side].count == 0) return;
    }
    int fewer = lists[1].count < lists[0].count;
    bool walk = lists[1 - fewer].count > MOST_EDGES_TO_PAIR && query->hull[1 - fewer]->atlas_side;
    if (walk && !query->techniques.no_walk) walk_arcs(query, fewer, &lists[fewer], scratch, best);
    else search_edge_pairs(query, lists, scratch, best);
}

/* A new winner has a float's depth and no witness. The climb gives both, unless its edges are so nearly
 * parallel that they fix no direction; then the vertices alone say how deep the axis is. */
static void settle(const Query *query, Axis *best)
{
    Vec3 normal = best->normal;
    double depth = best->depth;
    if (!climb(query, MOST_LEVEL_STEPS, best) || best->depth > depth + 0.25 * query->tolerance)
        measure_axis(query, normal, best);
}

NEVER_INLINE void culled_search(const Query *query, Axis *best)
{
    const Hull *a = query->hull[0], *b = query->hull[1];
    tally(query->counters, COUNT_SEARCHES, 1);
    tally(query->counters, COUNT_FACES, (uint64_t)a->face_count + (uint64_t)b->face_count);
    tally(query->counters, COUNT_EDGE_PAIRS, (uint64_t)a->edge_count * (uint64_t)b->edge_count);
    /* A gap within the tolerance might turn out to be an overlap, so it does not end the search. */
    double start = best->depth, clear_gap = -query->tolerance;
    search_faces(query, 0, best);
    if (best->depth > clear_gap) search_faces(query, 1, best);
    if (best->depth > clear_gap) search_edges(query, best);
    if (best->depth < start) settle(query, best);
}

/* `last` is null, or the features of a call in nearly the same pose. */
ALWAYS_INLINE void find_axis(const Query *query, const Features *last, Axis *best)
{
    bool warm = last && (last->kind[0] != VERTEX || last->kind[1] != VERTEX);
    best->features = warm ? facet_near(query, last) : facet_at_face(query, 0, guess_face(query));
    int steps = query->techniques.no_climb ? 0 : MOST_STEPS + 2 * (query->hull[0]->atlas_side + query->hull[1]->atlas_side);
    if (!climb(query, steps, best)) {
        measure_axis(query, query->hull[0]->faces[guess_face(query)].normal, best);
    } else if (best->depth < 0 || (steps > 0 && is_proven(query, best))) {
        tally(query->counters, warm ? COUNT_FEATURE_HITS : COUNT_CLIMBS, 1);
        return;
    }
    culled_search(query, best);
}

/* The best axis among one hull's face normals. */
#pragma once
#include "sat_cull.inl"

static inline double depth_to_beat(const Query *query, const Axis *best)
{
    return best->depth - MIN_GAIN * query->bounds[0]->radius;
}

/* Takes a better axis. The old witnesses stay, since any real point of a hull will do for culling. */
static inline void improve(const Query *query, Axis *best, int own, NativeVec3 normal, double depth)
{
    set_normal(query, best, own, normal);
    best->depth = depth;
}

static inline double face_depth(const Query *query, int own, const Face *face, int vertex)
{
    return face->offset - v_dot(normal_of(face), vertex_into(query, own, vertex));
}

/* Most faces that lead for a while do not win, so the other hull's deepest vertex is left to name_vertex. */
static inline void lead_with_face(const Query *query, int own, int index, double depth, Axis *best)
{
    set_features(&best->features, own, FACE, index, -1);
    improve(query, best, own, normal_of(&query->hull[own]->faces[index]), depth);
}

/* Finds the vertex that lead_with_face has left out, and with it the depth in doubles. */
ALWAYS_INLINE void name_vertex(const Query *query, Axis *best)
{
    int own = best->features.kind[1] == FACE;
    if (best->features.index[1 - own] >= 0) return;
    int vertex = best->features.index[1 - own] = scan_support(query->hull[1 - own], best->normal[1 - own]);
    best->depth = face_depth(query, own, &query->hull[own]->faces[best->features.index[own]], vertex);
}

/* Tests one face against a big other hull, by climbing on that hull only as far as needed to show that the face does
 * not win. Returns the vertex that it stopped at. */
static int test_face(const Query *query, int own, int index, Axis *best)
{
    const Face *face = &query->hull[own]->faces[index];
    NativeVec3 inward = opposing_face(query, own, face);
    double enough = depth_to_beat(query, best) - (face->offset - v_dot(normal_of(face), query->into[own].position));
    int vertex = climb_support(query->hull[1 - own], inward, enough);
    if (v_dot(inward, vertex_of(query->hull[1 - own], vertex)) >= enough) return vertex;
    vertex = sure_support(query->hull[1 - own], vertex, inward);
    double depth = face_depth(query, own, face, vertex);
    if (depth >= best->depth) return vertex;
    set_features(&best->features, own, FACE, index, vertex);
    improve(query, best, own, normal_of(face), depth);
    return vertex;
}

/* Tests the listed faces against all vertices of a small other hull. */
ALWAYS_INLINE void scan_faces(const Query *query, int own, const int32_t *list, int count, Axis *best)
{
    const Hull *other = query->hull[1 - own];
    const Face *faces = query->hull[own]->faces;
    double least = depth_to_beat(query, best);
    int winner = -1;
    for (int i = 0; i < count; i++) {
        const Face *face = &faces[list[i]];
        double depth = face->offset - v_dot(normal_of(face), query->into[own].position) +
                       scan_height(other, opposing_face(query, own, face));
        winner = depth < least ? list[i] : winner;
        least = min(depth, least);
    }
    if (winner >= 0) lead_with_face(query, own, winner, least, best);
}

ALWAYS_INLINE void search_faces(const Query *query, int own, Axis *best)
{
    int32_t *list = (int32_t *)query->scratch;
    int count = list_survivors(query, own, FACE, best, list);
    tally(query->counters, COUNT_FACES_TESTED, (uint64_t)count);

    if (!is_big(query->hull[1 - own])) scan_faces(query, own, list, count, best);
    else
        for (int i = 0; i < count; i++) test_face(query, own, list[i], best);
}

/* The best axis among one hull's face normals. */
#pragma once
#include "query/cull.inl"
#include "query/support.inl"

/* In radii of the larger hull: a smaller gain may be rounding, and is not worth chasing. */
#define LEAST_GAIN 2e-7

ALWAYS_INLINE double depth_to_beat(const Query *query, const Axis *best)
{
    return best->depth - LEAST_GAIN * query->hull[0]->radius;
}

/* Leaves the witnesses as they were: they are still real points, so they still cull. */
ALWAYS_INLINE void improve(const Query *query, Axis *best, int side, Vector normal, double depth)
{
    set_normal(query, best, side, normal);
    best->depth = depth;
}

ALWAYS_INLINE double face_depth(const Query *query, int side, const Face *face, int vertex)
{
    return face->offset - v_dot(normal_of(face), vertex_into(query, side, vertex));
}

ALWAYS_INLINE void offer_face(const Query *query, int side, int index, int vertex, Axis *best)
{
    const Face *face = &query->hull[side]->faces[index];
    double depth = face_depth(query, side, face, vertex);
    if (depth >= best->depth) return;
    set_features(&best->features, side, FACE, index, vertex);
    improve(query, best, side, normal_of(face), depth);
}

/* Most faces that lead for a while do not win, so the other hull's deepest vertex is left to name_vertex. */
ALWAYS_INLINE void lead_with_face(const Query *query, int side, int index, double depth, Axis *best)
{
    set_features(&best->features, side, FACE, index, -1);
    improve(query, best, side, normal_of(&query->hull[side]->faces[index]), depth);
}

ALWAYS_INLINE void name_vertex(const Query *query, Axis *best)
{
    int side = best->features.kind[1] == FACE;
    if (best->features.index[1 - side] >= 0) return;
    int vertex = best->features.index[1 - side] = scan_support(query->hull[1 - side], best->normal[1 - side]);
    best->depth = face_depth(query, side, &query->hull[side]->faces[best->features.index[side]], vertex);
}

/* For a big other hull. Returns a vertex of it that shows that the face no longer beats the best. */
static int probe_face(const Query *query, int side, int index, Axis *best)
{
    const Face *face = &query->hull[side]->faces[index];
    Vector inward = opposing_face(query, side, face);
    int vertex = climb_support(query->hull[1 - side], inward);
    if (face_depth(query, side, face, vertex) >= depth_to_beat(query, best)) return vertex;
    vertex = sure_support(query->hull[1 - side], vertex, inward);
    offer_face(query, side, index, vertex, best);
    return vertex;
}

ALWAYS_INLINE void scan_faces(const Query *query, int side, const int32_t *list, int count, Axis *best)
{
    const Hull *other = query->hull[1 - side];
    const Face *faces = query->hull[side]->faces;
    double least = depth_to_beat(query, best);
    int winner = -1;
    for (int i = 0; i < count; i++) {
        const Face *face = &faces[list[i]];
        double depth = face->offset - v_dot(normal_of(face), query->into[side].position) +
                       scan_height(other, opposing_face(query, side, face));
        winner = depth < least ? list[i] : winner;
        least = lesser(depth, least);
    }
    if (winner >= 0) lead_with_face(query, side, winner, least, best);
}

/* A face in each lane, against every vertex of the other hull. With few of both, that is quicker than culling. */
ALWAYS_INLINE Winner sweep_faces(const Query *query, int side)
{
    const Hull *hull = query->hull[side], *other = query->hull[1 - side];
    FloatBasis basis;
    float_basis(&basis, query->into[1 - side].basis);
    Lanes3 center = lanes3_of(query->into[side].position);
    Leaders leaders = leaders_start();
    for (int i = 0; i < blocks_for(hull->face_count); i++) {
        Lanes3 normal = lanes3_rotate(&basis, lanes3_load(&hull->planes[i].normal));
        Lanes even = lanes_splat(-LANES_LOWEST), odd = even;
        const VecBlock *block = other->vertex_blocks;
        for (int left = other->vertex_count; left > 0; left -= LANES, block++)
            for (int lane = 0; lane < LANES && lane < left; lane += 2) {
                even = lanes_min(even, lanes3_dot(normal, lanes3_splat(block, lane)));
                odd = lanes_min(odd, lanes3_dot(normal, lanes3_splat(block, lane + 1)));
            }
        leaders_offer(&leaders, lanes_add(lanes_min(even, odd), height_over(&hull->planes[i], center)));
    }
    tally(query->counters, COUNT_FACES_TESTED, (uint64_t)hull->face_count);
    return leaders_winner(&leaders);
}

ALWAYS_INLINE void search_faces(const Query *query, int side, Axis *best)
{
    int32_t *list = (int32_t *)query->scratch;
    int count = list_survivors(query, side, FACE, query->hull[1 - side]->inner_radius, best, list);
    tally(query->counters, COUNT_FACES_TESTED, (uint64_t)count);
    if (!query->hull[1 - side]->atlas_side) scan_faces(query, side, list, count, best);
    else
        for (int i = 0; i < count; i++) probe_face(query, side, list[i], best);
}

/* The best axis among one hull's face normals. */
#pragma once
#include "sat/cull.inl"
#include "sat/support.inl"

/* Only the features, the normal and the depth are kept up to date. The witness stays a real point. */
ALWAYS_INLINE void improve(Axis *best, Features features, Vec3 normal, double depth)
{
    best->features = features;
    best->normal = normal;
    best->depth = depth;
    best->margin = -INFINITY;
}

ALWAYS_INLINE double face_depth(const Query *query, int side, const Face *face, int vertex)
{
    return face->offset - dot(face->normal, transform(&query->into[side], query->hull[1 - side]->vertices[vertex]));
}

/* Returns the other hull's deepest vertex. */
static int offer_face(const Query *query, int side, int index, Axis *best)
{
    const Face *face = &query->hull[side]->faces[index];
    Vec3 inward = opposing(query, side, face->normal);
    int vertex = scan_support(query->hull[1 - side], inward);
    double depth = face_depth(query, side, face, vertex);
    if (depth < best->depth) improve(best, face_and_vertex(side, index, vertex), side ? inward : face->normal, depth);
    return vertex;
}

/* In radii of the larger hull: a smaller gain may be rounding, and chasing it costs a scan each time. */
#define LEAST_GAIN 2e-7

ALWAYS_INLINE double depth_to_beat(const Query *query, const Axis *best)
{
    return best->depth - LEAST_GAIN * query->hull[0]->radius;
}

/* For a big other hull. Returns a vertex of it that shows that the face no longer beats the best. */
static int probe_face(const Query *query, int side, int index, Axis *best)
{
    const Face *face = &query->hull[side]->faces[index];
    int vertex = quick_support(query->hull[1 - side], opposing(query, side, face->normal));
    if (face_depth(query, side, face, vertex) >= depth_to_beat(query, best)) return vertex;
    return offer_face(query, side, index, best);
}

/* A face in each lane, against every vertex of the other hull. Returns the least deep. */
ALWAYS_INLINE int sweep_faces(const Query *query, int side, int32_t *list, int count)
{
    const PlaneBlock *planes = query->hull[side]->planes;
    const Hull *other = query->hull[1 - side];
    const Pose *into_other = &query->into[1 - side];
    Leaders leaders = leaders_start(lanes_splat(LANES_LOWEST));
    pad_list(list, count);
    for (int i = 0; i < count; i += LANES) {
        Lanes3 normal = lanes3_rotate(&into_other->rotation, gather3(&planes->normal, sizeof *planes, list + i));
        Lanes offset = lanes_add(gather(planes->offset, sizeof *planes, list + i),
                                 lanes3_dot(normal, lanes3_of(into_other->position)));
        Lanes even = lanes_splat(-LANES_LOWEST), odd = even;
        for (int vertex = 0; vertex < other->vertex_count; vertex += 2) {
            const VecBlock *block = &other->vertex_blocks[block_of(vertex)];
            even = lanes_min(even, lanes3_dot(normal, lanes3_splat(block, lane_of(vertex))));
            odd = lanes_min(odd, lanes3_dot(normal, lanes3_splat(block, lane_of(vertex) + 1)));
        }
        leaders_offer(&leaders, lanes_sub(lanes_min(even, odd), offset), block_of(i));
    }
    return list[winner_index(leaders_winner(&leaders))];
}

static void search_faces(const Query *query, int side, Axis *best)
{
    int32_t *list = (int32_t *)query->scratch;
    int count = list_faces(query, side, best, list);
    tally(query->counters, COUNT_FACES_TESTED, (uint64_t)count);
    if (query->hull[1 - side]->atlas_side)
        for (int i = 0; i < count; i++) probe_face(query, side, list[i], best);
    else if (count > 0)
        offer_face(query, side, sweep_faces(query, side, list, count), best);
}

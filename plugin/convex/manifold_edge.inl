/* The contacts of an edge that lies nearly level on a face: the witness, and the other end of the edge's part over that
 * face. Between hulls that are not parallel this is by far the commonest patch, and it needs no polygon clipped. */
#pragma once
#include "supporting_faces.inl"

/* Whether an edge is a clear ridge. Beside a patch, the ridge may go on along other edges. */
static inline bool is_ridge(const Hull *hull, int edge)
{
    const HalfEdge *halves = hull->edges[edge].half;
    return patch_of(hull, halves[0].face) < 0 && patch_of(hull, halves[1].face) < 0;
}

/* The end of the own hull's edge that lies toward the other hull's face, as seen from the witness. */
ALWAYS_INLINE int far_end_of(const Query *query, const Axis *axis, const SupportingFace supports[2], int own)
{
    const Hull *hull = query->hull[own];
    const Edge *edge = &hull->edges[supports[own].edge];
    if (axis->features.kind[own] == VERTEX) return other_vertex(edge, axis->features.index[own]);
    const Hull *other = query->hull[1 - own];
    const SupportingFace *face = &supports[1 - own];
    const Face *beyond = &other->faces[other_face(&other->edges[face->edge], face->index)];
    NativeVec3 inward = v_combine(query->into[own].basis, v_sub(normal_of(face->face), normal_of(beyond)));
    NativeVec3 direction = v_sub(vertex_of(hull, edge->half[1].vertex), vertex_of(hull, edge->half[0].vertex));
    return edge->half[v_dot(direction, inward) > 0].vertex;
}

/* The fraction of a segment that lies over a polygon, if its start does. */
ALWAYS_INLINE double fraction_over(Polygon polygon, NativeVec3 start, NativeVec3 end, double slack)
{
    Lanes3 from = lanes3_of(start);
    Lanes3 to = lanes3_of(end);
    ptrdiff_t stride = polygon.count + 1;
    Lanes cuts[2] = {lanes_splat(0), lanes_splat(0)};
    for (int first = 0; first < polygon.count; first += LANES) {
        const float *side = polygon_row(polygon, POLYGON_SIDE_NORMAL) + first;
        Lanes3 normals = lanes3_rows(side, stride);
        Lanes offsets = lanes_add(lanes_load(side + 3 * stride), lanes_of(slack));
        Lanes at_end = lanes_and(lanes_first(polygon.count - first), lanes_sub(lanes3_dot(normals, to), offsets));
        clip_lanes(cuts, lanes_sub(lanes3_dot(normals, from), offsets), at_end);
    }
    return 1 - lanes_reduce_max(cuts[1]);
}

/* For the own hull's edge, whose faces fall away steeply. Fails if the surfaces there are not plain enough. */
ALWAYS_INLINE bool add_segment(const Query *query, const Axis *axis, const SupportingFace supports[2], int own,
                               LocalManifold *manifold)
{
    const Hull *other = query->hull[1 - own];
    const SupportingFace *face = &supports[1 - own];
    double slack = CLIP_NOISE * query->bounds[0]->radius;
    if (axis->inset < STUB_LENGTH * slack || face->cosine < NEARLY_FLAT || patch_of(other, face->index) >= 0 ||
        !is_ridge(query->hull[own], supports[own].edge))
        return false;
    Polygon polygon = polygon_of(other, face->index);
    if (polygon.sharpest <= (float)BLUNT_CORNER) return false;

    int vertex = far_end_of(query, axis, supports, own);
    NativeVec3 up = axis->normal[1 - own];
    NativeVec3 end = vertex_into(query, 1 - own, vertex);
    double end_depth = (face->face->offset - v_dot(normal_of(face->face), end)) / face->cosine;
    NativeVec3 landing = v_add_scaled(end, up, end_depth);
    double fraction = fraction_over(polygon, v_add_scaled(axis->witness[1 - own], up, axis->depth), landing, slack);
    double depth = min(axis->depth + fraction * (end_depth - axis->depth), axis->depth);

    NativeVec3 start = witness_on_b(axis);
    NativeVec3 direction = v_scaled(v_sub(own ? vertex_of(query->hull[1], vertex) : landing, start), fraction);
    double spacing = spacing_of(query);
    set_point(&manifold->points[0], start, (float)axis->depth);
    set_point(&manifold->points[1], v_add(start, direction), (float)depth);
    manifold->count = 1 + ((depth >= 0) & (v_dot(direction, direction) > spacing * spacing));
    return true;
}

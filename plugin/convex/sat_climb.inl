/* The climb to a locally best axis, and the proof that it is the best of all.
 *
 * Drop the origin onto the plane of a facet of the Minkowski difference. That point is the witness. If it
 * lands beyond a boundary of the facet, the neighbour across that boundary is less deep, so step there. Every boundary
 * is an edge of one hull plus a vertex of the other, and the step turns the axis about that edge. */
#pragma once
#include "sat_inner_balls.inl"

/* The boundary of a facet that the witness lies farthest beyond. */
typedef struct {
    int own, edge; /* the edge to turn about, and its hull */
    int face;      /* where the turn ends at the latest */
    int vertex;    /* of the other hull */
} Exit;

/* Sets the normals, the depth and one witness, for a face of the own hull and a vertex of the other. */
ALWAYS_INLINE void measure_face(const Query *query, int own, const Face *face, const Vec3 *vertex, Axis *axis)
{
    axis->witness[own] = v_add(rotated(query->into[own].basis, vertex), query->into[own].position);
    axis->normal[own] = normal_of(face);
    axis->normal[1 - own] = opposing_face(query, own, face);
    axis->depth = face->offset - v_dot(normal_of(face), axis->witness[own]);
}

ALWAYS_INLINE void visit_face(const Query *query, Axis *axis, Exit *exit)
{
    int own = axis->features.kind[1] == FACE;
    int index = axis->features.index[own];
    int vertex = axis->features.index[1 - own];
    const Hull *hull = query->hull[own];
    measure_face(query, own, &hull->faces[index], &query->hull[1 - own]->vertices[vertex], axis);

    Polygon polygon = polygon_of(hull, index);
    Maximum side = farthest_side_plane(polygon, lanes3_of(axis->witness[own]));
    axis->inset = -side.score - SIDE_PLANE_NOISE * hull->bounds.radius;
    int edge = (int)polygon_row(polygon, POLYGON_EDGE)[index_of_max(side)];
    *exit = (Exit){own, edge, other_face(&hull->edges[edge], index), vertex};
}

/* An edge of each hull, in that hull's frame. */
typedef struct {
    const Vec3 *ends[2][2];
    double inverse_lengths[2];
} EdgePair;

/* Where two edges pass each other. */
typedef struct {
    double along[2];  /* each edge, from 0 to 1 */
    double insets[2]; /* in proportion to the witness's distances from the facet's two pairs of sides */
    double area;      /* of the facet */
    bool is_reversed; /* the axis runs against the cross product of the edges */
} Passing;

ALWAYS_INLINE EdgePair edges_of(const Query *query, const Features *features)
{
    EdgePair edges;
    for (int own = 0; own < 2; own++) {
        const Hull *hull = query->hull[own];
        for (int end = 0; end < 2; end++)
            edges.ends[own][end] = &hull->vertices[hull->edges[features->index[own]].half[end].vertex];
        edges.inverse_lengths[own] = inverse_edge_length(hull, features->index[own]);
    }
    return edges;
}

/* Sets the normals, the depth and the inset. Fails if the edges are parallel. */
ALWAYS_INLINE bool measure_edges(const Query *query, const EdgePair *edges, Axis *axis, Passing *passing)
{
    NativeVec3 start_a = v_load(&edges->ends[0][0]->x);
    NativeVec3 edge_a = v_sub(v_load(&edges->ends[0][1]->x), start_a);
    NativeVec3 start_b = rotated(query->into[0].basis, edges->ends[1][0]);
    NativeVec3 edge_b = v_sub(rotated(query->into[0].basis, edges->ends[1][1]), start_b);
    NativeVec3 across = v_cross(edge_a, edge_b);
    NativeVec3 starts = v_sub(start_a, start_b);
    NativeVec3 between = v_sub(query->into[0].position, starts);
    double squared = v_dot(across, across);
    double inverse_a = edges->inverse_lengths[0];
    double inverse_b = edges->inverse_lengths[1];
    if (squared * (inverse_a * inverse_b) * (inverse_a * inverse_b) < PARALLEL_SQUARED) return false;

    /* Both centres are inside their hulls, so the right sign makes the two extents add up above zero. */
    double extent = v_dot(across, starts);
    double inverse_squared = 1 / squared;
    double area = sqrt(squared);
    double scale = copysign(area * inverse_squared, extent);
    axis->normal[0] = v_scaled(across, scale);
    axis->normal[1] = v_scaled(v_combine(query->into[1].basis, across), -scale);
    axis->depth = -scale * v_dot(across, between);

    NativeVec3 lever = v_cross(across, between);
    double along_a = v_dot(lever, edge_b) * inverse_squared;
    double along_b = v_dot(lever, edge_a) * inverse_squared;
    *passing = (Passing){{along_a, along_b},
                         {min(along_a, 1 - along_a) * inverse_b, min(along_b, 1 - along_b) * inverse_a},
                         area,
                         extent < 0};
    axis->inset = area * min(passing->insets[0], passing->insets[1]);
    return true;
}

/* Fails if the edges are parallel. `along` says where on each edge the two come closest, from 0 to 1. */
ALWAYS_INLINE bool visit_edges(const Query *query, Axis *axis, Exit *exit, double along[2])
{
    const Edge *edge[2] = {&query->hull[0]->edges[axis->features.index[0]],
                           &query->hull[1]->edges[axis->features.index[1]]};
    const EdgePair edges = edges_of(query, &axis->features);
    Passing passing;
    if (!measure_edges(query, &edges, axis, &passing)) return false;
    along[0] = passing.along[0];
    along[1] = passing.along[1];

    /* A witness near an end of one edge leaves by the boundary that is the other edge plus that end. */
    int own = passing.insets[0] < passing.insets[1];
    int end = along[1 - own] > 0.5;
    *exit = (Exit){own, axis->features.index[own], edge[own]->half[passing.is_reversed ^ end].face,
                   edge[1 - own]->half[end].vertex};
    return true;
}

ALWAYS_INLINE bool visit_facet(const Query *query, Axis *axis, Exit *exit, double along[2])
{
    if (axis->features.kind[0] == EDGE) return visit_edges(query, axis, exit, along);
    visit_face(query, axis, exit);
    return true;
}

/* While the axis turns from one direction to another, a vertex stays the support until one of its edges (its spokes)
 * stops falling along the axis. A spoke's slope changes linearly between `from` and `to`, so it is zero after the
 * fraction fall / (fall + rise) of the way. The first to get there has the greatest rise / fall, and that ratio is
 * returned in place of a slope. If it is not positive, no spoke comes level during the turn. */
ALWAYS_INLINE Spoke first_level_spoke(const SpokeBlock *block, Lanes3 from, Lanes3 to)
{
    Lanes3 direction = lanes3_load(&block->direction);
    Lanes rise = lanes_sub(lanes3_dot(to, direction), lanes_splat(MIN_SLOPE));
    Lanes fall = lanes_add(lanes_abs(lanes3_dot(from, direction)), lanes_splat(MIN_SLOPE));
    Maximum winner = lanes_argmax(lanes_div(rise, fall));
    return (Spoke){block->edge[winner.lane], winner.score};
}

/* Turns the axis about the exit's edge until an edge of the other hull comes level, or the face is reached. */
ALWAYS_INLINE void turn(const Query *query, const Exit *exit, Axis *axis)
{
    const Hull *other = query->hull[1 - exit->own];
    Lanes3 from = lanes3_of(axis->normal[1 - exit->own]);
    Lanes3 to = lanes3_of(opposing_face(query, exit->own, &query->hull[exit->own]->faces[exit->face]));
    Spokes spokes = spokes_of(other, exit->vertex);
    const SpokeBlock *block = spokes.first;
    Spoke first = first_level_spoke(block, from, to);
    while (++block < spokes.end) {
        Spoke next = first_level_spoke(block, from, to);
        if (next.slope > first.slope) first = next;
    }
    if (first.slope > 0) set_features(&axis->features, exit->own, EDGE, exit->edge, first.edge);
    else set_features(&axis->features, exit->own, FACE, exit->face, exit->vertex);
}

/* The point of the own hull's edge, as the witness in the other hull's frame. */
ALWAYS_INLINE NativeVec3 witness_on_edge(const Query *query, int own, const EdgePair *edges, double along)
{
    NativeVec3 start = v_load(&edges->ends[own][0]->x);
    NativeVec3 direction = v_sub(v_load(&edges->ends[own][1]->x), start);
    return point_into(query, 1 - own, v_add_scaled(start, direction, max(min(along, 1), 0)));
}

ALWAYS_INLINE void set_edge_witnesses(const Query *query, const double along[2], Axis *axis)
{
    const EdgePair edges = edges_of(query, &axis->features);
    for (int own = 0; own < 2; own++) axis->witness[1 - own] = witness_on_edge(query, own, &edges, along[own]);
}

/* The point of the face that lies under the own hull's vertex. */
ALWAYS_INLINE NativeVec3 witness_on_face(int own, const Vec3 *vertex, const Axis *axis)
{
    return v_add_scaled(v_load(&vertex->x), axis->normal[own], -axis->depth);
}

/* Unless the vertex lies over the face, the face's hull has only its centre to offer. */
ALWAYS_INLINE void set_face_witness(const Query *query, Axis *axis)
{
    int own = axis->features.kind[0] == FACE; /* the hull that has the vertex */
    const Vec3 *vertex = &query->hull[own]->vertices[axis->features.index[own]];
    axis->witness[own] = axis->inset > 0 ? witness_on_face(own, vertex, axis) : query->into[own].position;
}

/* Sets all of an axis from its features, as a climb that ends on them does. Fails if they are parallel edges. */
ALWAYS_INLINE bool measure_facet(const Query *query, Axis *axis)
{
    Exit exit;
    double along[2] = {0, 0};
    if (!visit_facet(query, axis, &exit, along)) return false;
    if (axis->features.kind[0] == EDGE) set_edge_witnesses(query, along, axis);
    else set_face_witness(query, axis);
    return true;
}

/* Sets the witnesses of the facet that was visited last. Returns whether it is a true one: whether no vertex of either
 * hull stands out beyond its features, so that the axis has the depth that it claims. */
ALWAYS_INLINE bool confirm_facet(const Query *query, const double along[2], Axis *axis)
{
    if (axis->features.kind[0] != EDGE) {
        int own = axis->features.kind[0] == FACE;
        set_face_witness(query, axis);
        return is_highest(query->hull[own], axis->features.index[own], -1, axis->normal[own]);
    }
    bool confirmed = true;
    set_edge_witnesses(query, along, axis);
    for (int own = 0; own < 2; own++) {
        int edge = axis->features.index[own];
        confirmed &=
            is_highest(query->hull[own], query->hull[own]->edges[edge].half[0].vertex, edge, axis->normal[own]);
    }
    return confirmed;
}

/* Climbs from the axis's features until the witness is inside its facet, or the depth is below `enough`, or so many
 * steps in a row have gained nothing. Returns whether the axis that it ends on has the depth that it claims. */
ALWAYS_INLINE bool climb_until(const Query *query, int steps, double enough, int max_level_steps, Axis *axis)
{
    double along[2] = {0, 0};
    double least = INFINITY;
    for (int level_steps = 0;; steps--) {
        Exit exit;
        if (!visit_facet(query, axis, &exit, along)) return false;
        level_steps = axis->depth < least ? 0 : level_steps + 1;
        least = min(axis->depth, least);
        if ((axis->inset >= 0) | (axis->depth < enough) | (steps == 0) | (level_steps == max_level_steps)) break;
        turn(query, &exit, axis);
    }
    return confirm_facet(query, along, axis);
}

/* It stops as soon as the hulls prove apart. */
static bool climb(const Query *query, int steps, Axis *axis)
{
    return climb_until(query, steps, 0, MAX_LEVEL_STEPS, axis);
}

/* Whether no other direction is less deep. The facet holds a disc around the witness, which rules out a cone of half
 * angle t around the axis, where tan(t / 2) = inset / depth. The balls rule out all but a cap around the line between
 * their centres. The cone must cover the cap. */
ALWAYS_INLINE bool is_proven(const InnerBalls *balls, NativeVec3 normal, double depth, double inset)
{
    double s = depth;
    double w = inset;
    double cos_t = s * s - w * w;
    double sin_t = 2 * s * w;
    double scale = s * s + w * w;
    NativeVec3 between = balls->between;
    double along = v_dot(between, normal);
    double across = v_length(v_add_scaled(between, normal, -along));
    double room = balls->radii - s;
    bool holds_centre = along * sin_t >= across * cos_t;
    return (w > 0) & holds_centre & (along * cos_t + across * sin_t <= room * scale);
}

/* The climb to a locally best axis, and the proof that it is the best of all.
 *
 * Drop the origin onto the plane of a facet of the Minkowski difference. If it lands beyond a side of
 * the facet, the neighbour across that side is less deep, so step there. Every side is an edge of one
 * hull plus a vertex of the other, and the step turns the axis about that edge. */
#pragma once
#include "sat/support.inl"

enum {
    /* A longer way is better left to the culled search. */
    MOST_STEPS = 24,
    /* Parallel faces make many facets in one plane, and steps between those can go in circles. */
    MOST_LEVEL_STEPS = 4
};

/* In radii: what rounding to floats leaves in a distance from a border. */
#define BORDER_NOISE 4e-7

/* The side of a facet that the witness lies farthest beyond. */
typedef struct {
    int side, edge; /* the edge to turn about, and its hull */
    int face;       /* where the turn ends at the latest */
    int vertex;     /* of the other hull */
} Exit;

ALWAYS_INLINE Winner nearest_border(const Hull *hull, const Face *face, Vec3 point)
{
    Lanes3 p = lanes3_of(point);
    Winner nearest = {LANES_LOWEST, 0, 0};
    int block = 0;
    do {
        int i = face->first_border + block * LANES;
        Lanes3 normal = {lanes_load(hull->borders.x + i), lanes_load(hull->borders.y + i),
                         lanes_load(hull->borders.z + i)};
        Lanes beyond = lanes_sub(lanes3_dot(normal, p), lanes_load(hull->borders.offset + i));
        Winner winner = lanes_winner(lanes_where(lanes_first(face->border_count - block * LANES), beyond));
        if (winner.score > nearest.score) nearest = (Winner){winner.score, block, winner.lane};
    } while (++block * LANES < face->border_count);
    return nearest;
}

ALWAYS_INLINE void visit_face(const Query *query, Axis *axis, Exit *exit)
{
    int side = axis->features.kind[1] == FACE, index = axis->features.index[side];
    const Hull *hull = query->hull[side];
    const Face *face = &hull->faces[index];
    int vertex = axis->features.index[1 - side];
    Vec3 point = transform(&query->into[side], query->hull[1 - side]->vertices[vertex]);
    axis->depth = face->offset - dot(face->normal, point);

    Winner border = nearest_border(hull, face, point);
    axis->margin = -border.score - BORDER_NOISE * hull->radius;
    axis->normal = side ? opposing(query, 1, face->normal) : face->normal;
    int edge = hull->borders.edge[face->first_border + winner_index(border)];
    *exit = (Exit){side, edge, other_face(&hull->edges[edge], index), vertex};
}

/* Fails if the edges are parallel. `along` says where on each edge the two come closest, from 0 to 1. */
ALWAYS_INLINE bool visit_edges(const Query *query, Axis *axis, Exit *exit, double along[2])
{
    const Hull *a = query->hull[0], *b = query->hull[1];
    const Edge *edge[2] = {&a->edges[axis->features.index[0]], &b->edges[axis->features.index[1]]};
    Vec3 start_a = a->vertices[edge[0]->vertex[0]], way_a = sub(a->vertices[edge[0]->vertex[1]], start_a);
    Vec3 start_b = b->vertices[edge[1]->vertex[0]];
    Vec3 way_b = rotate(&query->into[0].rotation, sub(b->vertices[edge[1]->vertex[1]], start_b));
    start_b = rotate(&query->into[0].rotation, start_b);
    Vec3 across = cross(way_a, way_b), between = sub(add(start_b, query->into[0].position), start_a);
    double squared = dot(across, across), inverse_a = edge[0]->inverse_length, inverse_b = edge[1]->inverse_length;
    if (squared * (inverse_a * inverse_b) * (inverse_a * inverse_b) < 1e-20) return false;

    /* Both centres are inside their hulls, so the right sign makes the two reaches add up above zero. */
    double reach = dot(across, sub(start_a, start_b)), inverse_squared = 1 / squared, area = sqrt(squared);
    axis->normal = scaled(across, copysign(area * inverse_squared, reach));
    axis->depth = -dot(axis->normal, between);

    Vec3 lever = cross(across, between);
    along[0] = dot(lever, way_b) * inverse_squared;
    along[1] = dot(lever, way_a) * inverse_squared;
    double margin_a = lesser(along[0], 1 - along[0]) * inverse_b, margin_b = lesser(along[1], 1 - along[1]) * inverse_a;
    axis->margin = area * lesser(margin_a, margin_b);

    int side = margin_a < margin_b, end = along[1 - side] > 0.5;
    *exit = (Exit){side, axis->features.index[side], edge[side]->face[(reach < 0) ^ end], edge[1 - side]->vertex[end]};
    return true;
}

/* Turns the axis about the exit's edge until an edge of the other hull comes level, or the face is reached. */
ALWAYS_INLINE Features turn(const Query *query, Vec3 normal, const Exit *exit)
{
    const Hull *other = query->hull[1 - exit->side];
    Lanes3 from = lanes3_of(outward(query, 1 - exit->side, normal));
    Lanes3 to = lanes3_of(opposing(query, exit->side, query->hull[exit->side]->faces[exit->face].normal));
    Spoke first = {-1, 0};
    const SpokeBlock *block = &other->spokes[other->first_spoke_block[exit->vertex]];
    do {
        Lanes3 direction = lanes3_load(&block->direction);
        Lanes rise = lanes_sub(lanes3_dot(to, direction), lanes_splat(LEAST_SLOPE));
        Lanes fall = lanes_add(lanes_abs(lanes3_dot(from, direction)), lanes_splat(LEAST_SLOPE));
        Winner winner = lanes_winner(lanes_div(rise, fall));
        if (winner.score > first.slope) first = (Spoke){block->edge[winner.lane], winner.score};
    } while (++block < &other->spokes[other->first_spoke_block[exit->vertex + 1]]);
    return first.edge < 0 ? face_and_vertex(exit->side, exit->face, exit->vertex)
                          : two_edges(exit->side, exit->edge, first.edge);
}

ALWAYS_INLINE Vec3 point_on_edge(const Hull *hull, int edge, double along)
{
    Vec3 start = hull->vertices[hull->edges[edge].vertex[0]], end = hull->vertices[hull->edges[edge].vertex[1]];
    return add_scaled(start, sub(end, start), greater(0, lesser(along, 1)));
}

ALWAYS_INLINE void place_witness(const Query *query, const double along[2], Axis *axis)
{
    const Features *features = &axis->features;
    bool inside = axis->margin > 0; /* if not, the face's hull has only its centre to offer */
    if (features->kind[0] == EDGE) {
        axis->witness[0] = point_on_edge(query->hull[0], features->index[0], along[0]);
        axis->witness[1] = transform(&query->into[0], point_on_edge(query->hull[1], features->index[1], along[1]));
    } else if (features->kind[0] == FACE) {
        axis->witness[1] = transform(&query->into[0], query->hull[1]->vertices[features->index[1]]);
        axis->witness[0] = inside ? add_scaled(axis->witness[1], axis->normal, axis->depth) : (Vec3){0, 0, 0};
    } else {
        axis->witness[0] = query->hull[0]->vertices[features->index[0]];
        axis->witness[1] = inside ? add_scaled(axis->witness[0], axis->normal, -axis->depth) : query->into[0].position;
    }
}

/* Climbs from the axis's features until the witness is inside its facet or the hulls prove apart.
 * Returns whether the axis that it ends on has the depth that it claims. */
static bool climb(const Query *query, int steps, Axis *axis)
{
    double along[2] = {0, 0}, least = INFINITY;
    for (int level_steps = 0;; steps--) {
        Exit exit;
        if (axis->features.kind[0] != EDGE) visit_face(query, axis, &exit);
        else if (!visit_edges(query, axis, &exit, along)) return false;
        level_steps += axis->depth >= least;
        least = lesser(axis->depth, least);
        if ((axis->margin >= 0) | (axis->depth < 0) | (steps == 0) | (level_steps == MOST_LEVEL_STEPS)) break;
        axis->features = turn(query, axis->normal, &exit);
    }
    place_witness(query, along, axis);
    return is_confirmed(query, axis);
}

/* Whether no other direction is less deep. The facet holds a disc around the witness, which rules out
 * a cone of half angle t around the axis, where tan(t / 2) = margin / depth. The inscribed spheres rule
 * out all but a cap around the line between the centres. The cone must cover the cap. */
ALWAYS_INLINE bool is_proven(const Query *query, const Axis *axis)
{
    double s = axis->depth, w = axis->margin;
    double cos_t = s * s - w * w, sin_t = 2 * s * w, scale = s * s + w * w;
    Vec3 between = query->into[0].position;
    double along = dot(between, axis->normal), across = length(cross(between, axis->normal));
    double room = query->hull[0]->inner_radius + query->hull[1]->inner_radius - s;
    bool holds_centre = along * sin_t >= across * cos_t;
    return (w > 0) & holds_centre & (along * cos_t + across * sin_t <= room * scale);
}

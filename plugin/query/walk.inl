/* The overlay walk: the best axis along one hull's arcs, with no loop over the other hull's edges.
 *
 * Lay this hull's Gauss map over the other's negated one (the spherical face orientation graph). An arc
 * passes through regions of the other hull, one for each deepest vertex, and every change of region is
 * an edge-edge candidate. The published walk steps through all of them. This one finds the regions at
 * the two ends and halves the way between them, and drops a stretch as soon as the vertices at its ends
 * show that it cannot beat the best. Two prisms then no longer cost the square of their size. */
#pragma once
#include "query/edges.inl"

#include <string.h>

/* Each halving takes about three quarters off a stretch's uncertainty, so this depth is never needed. */
enum { MOST_HALVINGS = 48 };

/* The plane square to the edge holds all of the arc's directions. */
typedef struct {
    double x, y;
} Flat;

typedef struct {
    Vector origin, x_axis, y_axis; /* in the other hull's frame; the axes point out of the other hull */
    const Query *query;
    int side, edge;
    Axis *best;
    uint64_t crossings;
} Walk;

typedef struct {
    Flat direction;
    Flat reach; /* of the deepest vertex, past the edge: its dot product with a direction is a depth */
} Stop;

ALWAYS_INLINE double flat_dot(Flat a, Flat b) { return a.x * b.x + a.y * b.y; }
ALWAYS_INLINE double flat_cross(Flat a, Flat b) { return a.x * b.y - a.y * b.x; }

ALWAYS_INLINE Flat reach_of(const Walk *walk, int vertex)
{
    Vector offset = v_sub(vertex_of(walk->query->hull[1 - walk->side], vertex), walk->origin);
    return (Flat){v_dot(offset, walk->x_axis), v_dot(offset, walk->y_axis)};
}

/* Afterwards the returned vertex shows that this direction does not beat the best. */
static Stop probe_direction(Walk *walk, Flat direction)
{
    const Query *query = walk->query;
    const Hull *other = query->hull[1 - walk->side];
    Vector inward = v_add_scaled(v_scaled(walk->x_axis, direction.x), walk->y_axis, direction.y);
    int vertex = climb_support(other, inward);
    Flat reach = reach_of(walk, vertex);
    if (flat_dot(reach, direction) >= depth_to_beat(query, walk->best)) return (Stop){direction, reach};

    vertex = sure_support(other, vertex, inward);
    reach = reach_of(walk, vertex);
    if (flat_dot(reach, direction) < walk->best->depth) {
        set_features(&walk->best->features, walk->side, EDGE, walk->edge,
                     steepest_spoke(other, vertex, lanes3_of(inward)).edge);
        improve(query, walk->best, 1 - walk->side, v_unit(inward), flat_dot(reach, direction));
    }
    return (Stop){direction, reach};
}

/* Between two stops, their vertices bound the depth from below, and the bound is least where both are
 * equally deep. Returns whether that direction lies between the stops and could beat the best. */
ALWAYS_INLINE bool weakest_direction(const Walk *walk, const Stop *from, const Stop *to, Flat *direction)
{
    Flat across = {to->reach.y - from->reach.y, from->reach.x - to->reach.x};
    if (flat_cross(from->direction, across) <= 0 || flat_cross(across, to->direction) <= 0) return false;
    double scale = 1 / sqrt(flat_dot(across, across));
    *direction = (Flat){across.x * scale, across.y * scale};
    return flat_dot(*direction, from->reach) < depth_to_beat(walk->query, walk->best);
}

static void walk_between(Walk *walk, Stop from, Stop end)
{
    Stop ahead[MOST_HALVINGS];
    ahead[0] = end;
    for (int count = 1; count > 0;) {
        Flat direction;
        if (count < MOST_HALVINGS && weakest_direction(walk, &from, &ahead[count - 1], &direction)) {
            Stop stop = probe_direction(walk, direction);
            walk->crossings++;
            /* With no new vertex, the two regions are neighbours, and their crossing has been offered. */
            double gain = flat_dot(direction, stop.reach) - flat_dot(direction, from.reach);
            if (gain > 0.5 * LEAST_GAIN * walk->query->hull[0]->radius) {
                ahead[count++] = stop;
                continue;
            }
        }
        from = ahead[--count];
    }
}

static void walk_arc(Walk *walk, int32_t *deepest)
{
    const Query *query = walk->query;
    const Hull *hull = query->hull[walk->side];
    const Edge *edge = &hull->edges[walk->edge];
    for (int end = 0; end < 2; end++)
        if (deepest[edge->face[end]] < 0)
            deepest[edge->face[end]] = probe_face(query, walk->side, edge->face[end], walk->best);
    if (deepest[edge->face[0]] == deepest[edge->face[1]]) return; /* one region holds the whole arc */

    const ArcBlock *arcs = &hull->arcs[block_of(walk->edge)];
    int lane = lane_of(walk->edge);
    walk->origin = vertex_into(query, 1 - walk->side, edge->vertex[0]);
    walk->x_axis = opposing(query, walk->side, v_of(block_get(&arcs->mid.normal, lane)));
    walk->y_axis = opposing(query, walk->side, v_of(block_get(&arcs->side.normal, lane)));
    walk_between(walk, (Stop){{arcs->cos_half[lane], -arcs->sin_half[lane]}, reach_of(walk, deepest[edge->face[0]])},
                 (Stop){{arcs->cos_half[lane], arcs->sin_half[lane]}, reach_of(walk, deepest[edge->face[1]])});
}

static void walk_arcs(const Query *query, int side, const EdgeList *list, char *scratch, Axis *best)
{
    int32_t *deepest = (int32_t *)scratch; /* the other hull's vertex for each face, once it is known */
    memset(deepest, -1, (size_t)query->hull[side]->face_count * sizeof *deepest);
    Walk walk = {.query = query, .side = side, .best = best};
    for (int i = 0; i < list->count && best->depth > -query->tolerance; i++) {
        walk.edge = list->edges[i];
        walk_arc(&walk, deepest);
    }
    tally(query->counters, COUNT_WALKS, 1);
    tally(query->counters, COUNT_EDGE_PAIRS_TESTED, walk.crossings);
}

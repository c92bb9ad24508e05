/* The Gauss-map walk: the best axis along one hull's arcs, with no loop over the other hull's edges.
 *
 * Lay this hull's Gauss map over the other's negated one (the spherical face orientation graph). An arc
 * passes through regions of the other hull, one for each deepest vertex, and every change of region is
 * an edge-edge candidate. The published walk steps through all of them. This one finds the regions at
 * the two ends and halves the way between them, and drops a stretch as soon as the vertices at its ends
 * show that it cannot beat the best. Two prisms then no longer cost the square of their size. */
#pragma once
#include "sat_edges.inl"

#include <string.h>

/* Each halving at the deepest vertex takes about three quarters off a stretch's uncertainty, so this depth is never
 * needed. The first few make do with any vertex that is deep enough. */
enum { MAX_HALVINGS = 48, QUICK_HALVINGS = 4 };

/* The plane square to the edge holds all of the arc's directions. */
typedef struct {
    double x, y;
} Flat;

typedef struct {
    NativeVec3 origin, x_axis, y_axis; /* in the other hull's frame; the axes point out of the other hull */
    const Query *query;
    int own, edge;
    Axis *best;
    uint64_t crossings;
} Walk;

typedef struct {
    Flat direction;
    Flat offset; /* of the deepest vertex, past the edge: its dot product with a direction is a depth */
} Stop;

static inline double flat_dot(Flat a, Flat b) { return a.x * b.x + a.y * b.y; }
static inline double flat_cross(Flat a, Flat b) { return a.x * b.y - a.y * b.x; }

static inline Flat offset_of(const Walk *walk, int vertex)
{
    NativeVec3 offset = v_sub(vertex_of(walk->query->hull[1 - walk->own], vertex), walk->origin);
    return (Flat){v_dot(offset, walk->x_axis), v_dot(offset, walk->y_axis)};
}

/* Finds a vertex of the other hull that is deep along one direction of the arc, and takes the direction if it beats the
 * best. Unless the deepest vertex is needed, the climb stops at the first that shows that it does not. */
static Stop test_direction(Walk *walk, Flat direction, bool needs_deepest)
{
    const Query *query = walk->query;
    const Hull *other = query->hull[1 - walk->own];
    NativeVec3 inward = v_add_scaled(v_scaled(walk->x_axis, direction.x), walk->y_axis, direction.y);
    double enough =
        depth_to_beat(query, walk->best) + v_dot(inward, walk->origin) + MIN_GAIN * query->bounds[0]->radius;
    int vertex = climb_support(other, inward, needs_deepest ? INFINITY : enough);
    Flat offset = offset_of(walk, vertex);
    if (flat_dot(offset, direction) >= depth_to_beat(query, walk->best)) return (Stop){direction, offset};

    vertex = sure_support(other, vertex, inward);
    offset = offset_of(walk, vertex);
    if (flat_dot(offset, direction) < walk->best->depth) {
        set_features(&walk->best->features, walk->own, EDGE, walk->edge,
                     steepest_spoke(other, vertex, lanes3_of(inward)).edge);
        improve(query, walk->best, 1 - walk->own, v_unit(inward), flat_dot(offset, direction));
    }
    return (Stop){direction, offset};
}

/* Between two stops, their vertices bound the depth from below, and the bound is least where both are equally deep.
 * Returns whether that direction lies between the stops and could beat the best. */
ALWAYS_INLINE bool weakest_direction(const Walk *walk, const Stop *from, const Stop *to, Flat *direction)
{
    Flat across = {to->offset.y - from->offset.y, from->offset.x - to->offset.x};
    if (flat_cross(from->direction, across) <= 0 || flat_cross(across, to->direction) <= 0) return false;
    double scale = 1 / sqrt(flat_dot(across, across));
    *direction = (Flat){across.x * scale, across.y * scale};
    return flat_dot(*direction, from->offset) < depth_to_beat(walk->query, walk->best);
}

static void walk_between(Walk *walk, Stop from, Stop end)
{
    Stop ahead[MAX_HALVINGS];
    ahead[0] = end;
    for (int count = 1; count > 0;) {
        Flat direction;
        if (count < MAX_HALVINGS && weakest_direction(walk, &from, &ahead[count - 1], &direction)) {
            Stop stop = test_direction(walk, direction, count > QUICK_HALVINGS);
            walk->crossings++;
            /* With no new vertex, the two regions are neighbours, and their crossing has been offered. */
            double gain = flat_dot(direction, stop.offset) - flat_dot(direction, from.offset);
            if (gain > 0.5 * MIN_GAIN * walk->query->bounds[0]->radius) {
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
    const Hull *hull = query->hull[walk->own];
    const Edge *edge = &hull->edges[walk->edge];
    for (int end = 0; end < 2; end++)
        if (deepest[edge->half[end].face] < 0)
            deepest[edge->half[end].face] = test_face(query, walk->own, edge->half[end].face, walk->best);
    if (deepest[edge->half[0].face] == deepest[edge->half[1].face]) return; /* one region holds the whole arc */

    const ArcBlock *arcs = &hull->tables.arcs[block_of(walk->edge)];
    int lane = lane_of(walk->edge);
    walk->origin = vertex_into(query, 1 - walk->own, edge->half[0].vertex);
    walk->x_axis = opposing(query, walk->own, v_of(block_get(&arcs->mid.normal, lane)));
    walk->y_axis = opposing(query, walk->own, v_of(block_get(&arcs->tangent.normal, lane)));
    walk_between(walk,
                 (Stop){{arcs->cos_half[lane], -arcs->sin_half[lane]}, offset_of(walk, deepest[edge->half[0].face])},
                 (Stop){{arcs->cos_half[lane], arcs->sin_half[lane]}, offset_of(walk, deepest[edge->half[1].face])});
}

static void walk_arcs(const Query *query, int own, const EdgeList *list, char *scratch, Axis *best)
{
    int32_t *deepest = (int32_t *)scratch; /* the other hull's vertex for each face, once it is known */
    ASSERT(is_in_scratch(query, deepest + query->hull[own]->face_count));
    memset(deepest, -1, (size_t)query->hull[own]->face_count * sizeof *deepest);
    Walk walk = {.query = query, .own = own, .best = best};
    for (int i = 0; i < list->count && best->depth > -query->tolerance; i++) {
        walk.edge = list->edges[i];
        walk_arc(&walk, deepest);
    }
    tally(query->counters, COUNT_WALKS, 1);
    tally(query->counters, COUNT_EDGE_PAIRS_TESTED, walk.crossings);
}

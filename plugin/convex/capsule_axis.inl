/* The axis of least overlap of a hull and a sphere or a capsule, or any axis that separates them.
 *
 * If the core is outside the hull, the axis runs through their closest points. If not, it is the core's own axis of
 * least overlap by the separating axis test: a face normal, or square to an edge and to the segment. */
#pragma once
#include "hull_gjk.inl"
#include "voronoi.inl"

/* The face with the widest gap to the segment. */
ALWAYS_INLINE Maximum best_face_for_segment(const Hull *hull, const Round *round, bool is_point)
{
    Lanes3 center = lanes3_of(round->center);
    Lanes3 half = is_point ? center : lanes3_of(v_scaled(round->basis[2], round->sizes.half_length));
    Argmax argmax = argmax_start();
    const PlaneBlock *block = hull->planes;
    const PlaneBlock *end = block + blocks_for(hull->face_count);
    do {
        Lanes gap = height_over(block, center);
        if (!is_point) gap = lanes_sub(gap, lanes_abs(lanes3_dot(lanes3_load(&block->normal), half)));
        if (hull->face_count <= LANES) return lanes_argmax(gap);
        argmax_offer(&argmax, gap);
    } while (++block < end);
    return argmax_result(&argmax);
}

/* Eight arcs as a round shape sees them. An arc's directions are x mid + y tangent, and so are these vectors. */
typedef struct {
    Lanes center_x; /* from the edge */
    Lanes center_y;
    Lanes axis_x;
    Lanes axis_y;
    Lanes cos_half;
    Lanes sin_half;
} ArcView;

/* A direction on each arc, and the gap along it; or "no candidate". */
typedef struct {
    Lanes x;
    Lanes y;
    Lanes gap;
} ArcAxes;

ALWAYS_INLINE ArcView view_arcs(const ArcBlock *arcs, Lanes3 center, Lanes3 axis)
{
    return (ArcView){height_over(&arcs->mid, center),
                     height_over(&arcs->tangent, center),
                     lanes3_dot(lanes3_load(&arcs->mid.normal), axis),
                     lanes3_dot(lanes3_load(&arcs->tangent.normal), axis),
                     lanes_load(arcs->cos_half),
                     lanes_load(arcs->sin_half)};
}

static inline Lanes is_on_arc(const ArcView *view, Lanes x, Lanes y)
{
    return lanes_above(lanes_mul(x, view->sin_half), lanes_mul(lanes_abs(y), view->cos_half));
}

/* Where each arc is square to the segment. The gap is to the segment's line. */
ALWAYS_INLINE ArcAxes square_to_segment(const ArcView *view)
{
    const Lanes sign_bit = lanes_splat(-0.0f);
    Lanes x = lanes_abs(view->axis_y); /* a quarter turn from the axis, in whichever sense faces the arc */
    Lanes y = lanes_xor(view->axis_x, lanes_xor(lanes_and(view->axis_y, sign_bit), sign_bit));
    Lanes squared = lanes_dot2(x, x, y, y);
    Lanes scale = lanes_div(lanes_splat(1), lanes_sqrt(lanes_add(squared, lanes_splat(LANES_TINY))));
    Lanes counts = lanes_and(is_on_arc(view, x, y), lanes_above(squared, lanes_of(PARALLEL_SQUARED)));
    x = lanes_mul(x, scale);
    y = lanes_mul(y, scale);
    return (ArcAxes){x, y, lanes_where(counts, lanes_dot2(x, view->center_x, y, view->center_y))};
}

static inline void take_arc_axis(const Hull *hull, const Round *round, const ArcAxes *axes, int lane, int edge,
                                 RoundAxis *axis)
{
    float x[LANES];
    float y[LANES];
    lanes_store(x, axes->x);
    lanes_store(y, axes->y);
    const ArcBlock *arcs = &hull->tables.arcs[block_of(edge)];
    Vec3 normal = add_scaled(scaled(block_get(&arcs->mid.normal, lane_of(edge)), x[lane]),
                             block_get(&arcs->tangent.normal, lane_of(edge)), y[lane]);
    axis->normal = v_unit(v_of(normal));
    axis->kind = EDGE;
    axis->index = edge;
    axis->has_witness = false;
    measure_round_axis(round, vertex_of(hull, hull->edges[edge].half[0].vertex), axis);
}

ALWAYS_INLINE void take_face_axis(const Hull *hull, const Round *round, int index, RoundAxis *axis)
{
    axis->normal = normal_of(&hull->faces[index]);
    axis->kind = FACE;
    axis->index = index;
    axis->has_witness = false;
    measure_round_axis(round, v_scaled(axis->normal, hull->faces[index].offset), axis);
}

/* Takes the best of the axes that are square to an edge and the segment, if its gap beats `to_beat`. */
NEVER_INLINE void search_edges_for_segment(const Hull *hull, const Round *round, double to_beat, RoundAxis *axis)
{
    require_arcs(hull);
    Lanes3 center = lanes3_of(round->center);
    Lanes3 along = lanes3_of(round->basis[2]);
    Argmax argmax = argmax_start();
    for (int i = 0; i < blocks_for(hull->edge_count); i++) {
        ArcView view = view_arcs(&hull->tables.arcs[i], center, along);
        argmax_offer(&argmax, square_to_segment(&view).gap);
    }
    Maximum best = argmax_result(&argmax);
    if (best.score <= to_beat) return;
    ArcView view = view_arcs(&hull->tables.arcs[best.block], center, along);
    ArcAxes axes = square_to_segment(&view);
    take_arc_axis(hull, round, &axes, best.lane, index_of_max(best), axis);
}

/* For when the walk is lost, or the core just about touches. GJK says whether the core is outside; if so its axis
 * replaces that of the separating axis test. */
NEVER_INLINE void settle_by_gjk(const Hull *hull, const Round *round, Counters *counters, RoundAxis *axis)
{
    GjkResult closest = {.normal = v_plain(axis->normal)};
    double rounding = MIN_OFFSET * (hull->bounds.radius + round->sizes.half_length);
    gjk_of_hull_and_core(hull, round, (GjkGoal){INFINITY, rounding, rounding}, &closest);
    tally(counters, COUNT_RESCUES, 1);
    if (round->sizes.ball_radius - closest.gap < axis->depth)
        measure_round_normal(hull, round, v_of(closest.normal), axis);
    axis->witness = v_of(ods_gjk_point_on_a(&closest));
    axis->has_witness = true;
}

/* Returns the stage that answered. `axis` has no witness only if the core is well inside, or the two are apart. */
ALWAYS_INLINE Counter find_capsule_axis(const Hull *hull, const Round *round, bool is_point, Counters *counters,
                                        RoundAxis *axis)
{
    double radius = round->sizes.ball_radius;
    double noise = HULL_FUZZ * (hull->bounds.radius + round->sizes.half_length);
    Maximum face = best_face_for_segment(hull, round, is_point);
    axis->kind = FACE;
    axis->index = index_of_max(face);
    bool is_outside = face.score > noise;
    bool is_shallow = (face.score > -noise) & (face.score < radius + noise);
    if (is_shallow && walk_to_closest(hull, round, is_point, axis)) return COUNT_CLIMBS;

    take_face_axis(hull, round, index_of_max(face), axis);
    if (axis->depth < 0) return COUNT_CLIMBS;
    if (!is_point) search_edges_for_segment(hull, round, face.score + MIN_GAIN * hull->bounds.radius, axis);
    if (axis->depth > radius + noise || axis->depth < 0) return COUNT_SEARCHES;
    RoundAxis walked = *axis;
    if ((is_outside && axis->kind == FACE) || axis->depth > radius - noise ||
        !walk_to_closest(hull, round, is_point, &walked))
        settle_by_gjk(hull, round, counters, axis);
    else *axis = walked;
    return COUNT_SEARCHES;
}

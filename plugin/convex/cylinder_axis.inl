/* The axis of least overlap of a hull and a true cylinder, or any axis that separates them.
 *
 * It is the normal of a smooth piece of their Minkowski difference. Those come from:
 *   1. a face of the hull, and a point of a rim;
 *   2. a vertex, and a cap or the side;
 *   3. an edge, and the side: square to the edge and to the cylinder's axis;
 *   4. an edge, and a rim. This one has no closed form, and takes a few steps of Newton's method.
 * Balls inside the cylinder cull the edges, as between two hulls. */
#pragma once
#include "capsule_axis.inl"
#include "sat_edges.inl"

/* ---- 1. faces ---- */

ALWAYS_INLINE Maximum best_face_for_cylinder(const Hull *hull, const Round *round)
{
    const NativeVec3 stretched[3] = {v_scaled(round->basis[0], round->sizes.disc_radius),
                                     v_scaled(round->basis[1], round->sizes.disc_radius),
                                     v_scaled(round->basis[2], round->sizes.half_length)};
    FloatBasis basis;
    float_basis(&basis, stretched);
    Lanes3 center = lanes3_of(round->center);
    Argmax argmax = argmax_start();
    for (int i = 0; i < blocks_for(hull->face_count); i++) {
        Lanes3 normal = lanes3_load(&hull->planes[i].normal);
        Lanes x = lanes3_dot(normal, lanes3_spread(basis.column[0], 1));
        Lanes y = lanes3_dot(normal, lanes3_spread(basis.column[1], 1));
        Lanes extent = lanes_add(lanes_abs(lanes3_dot(normal, lanes3_spread(basis.column[2], 1))),
                                 lanes_sqrt(lanes_dot2(x, x, y, y)));
        argmax_offer(&argmax, lanes_sub(height_over(&hull->planes[i], center), extent));
    }
    return argmax_result(&argmax);
}

/* ---- 2. vertices ---- */

/* Takes a direction along which the cylinder has this extent, if it is clearly better. */
ALWAYS_INLINE void offer_direction(const Hull *hull, const Round *round, NativeVec3 normal, double extent, double gain,
                                   RoundAxis *axis)
{
    if (scan_height(hull, normal) + extent - v_dot(normal, round->center) < axis->depth - gain)
        measure_round_normal(hull, round, normal, axis);
}

/* If the side is closest to a vertex, then to the one that is nearest the cylinder's axis. */
ALWAYS_INLINE void search_vertices(const Hull *hull, const Round *round, double gain, RoundAxis *axis)
{
    Lanes3 across[2] = {lanes3_of(round->basis[0]), lanes3_of(round->basis[1])};
    Lanes3 center = lanes3_of(round->center);
    Argmax argmax = argmax_start();
    for (int i = 0; i < blocks_for(hull->vertex_count); i++) {
        Lanes3 offset = lanes3_sub(lanes3_load(&hull->vertex_blocks[i]), center);
        Lanes x = lanes3_dot(offset, across[0]);
        Lanes y = lanes3_dot(offset, across[1]);
        argmax_offer(&argmax, lanes_sub(lanes_splat(0), lanes_dot2(x, x, y, y)));
    }
    offer_direction(hull, round, round->basis[2], round->sizes.half_length, gain, axis);
    offer_direction(hull, round, v_neg(round->basis[2]), round->sizes.half_length, gain, axis);
    NativeVec3 offset = v_sub(round->center, vertex_of(hull, index_of_max(argmax_result(&argmax))));
    NativeVec3 radial = v_add_scaled(v_scaled(round->basis[0], v_dot(offset, round->basis[0])), round->basis[1],
                                     v_dot(offset, round->basis[1]));
    double distance = v_length(radial);
    if ((distance > MIN_OFFSET * hull->bounds.radius) & (round->sizes.disc_radius - distance < axis->depth - gain))
        offer_direction(hull, round, v_scaled(radial, 1 / distance), round->sizes.disc_radius, gain, axis);
}

/* ---- 4. rims ----
 *
 * Seen along an edge, the edge is a point and a rim is an ellipse. With the cylinder's axis at an angle to the edge
 * whose sine is s and cosine k, the ellipse has the half axes k * radius, along the picture of that axis, and radius.
 * Take the normal (1, m) in those axes, and let (a, b) lead from the point to the ellipse's centre, with b >= 0. The
 * gap along the normal is
 *
 *     (a + b m - radius * sqrt(m^2 + k^2)) / sqrt(1 + m^2),
 *
 * and it stops rising where
 *
 *     slope(m) = b - a m - radius * s^2 * m / sqrt(m^2 + k^2)
 *
 * first falls to zero. That function starts at b and is convex, so Newton's method comes up to its first root from
 * below and never passes it. If it turns upward first, the gap has no maximum on this half of the ellipse. */
typedef struct {
    Lanes u_x; /* the picture of the cylinder's axis, as a unit vector */
    Lanes u_y;
    Lanes s;
    Lanes k_squared;
} RimView;

ALWAYS_INLINE RimView view_rims(const ArcView *view, Lanes along_edge)
{
    /* If the edge is parallel to the axis, the ellipse is a circle and any direction serves. */
    Lanes x = lanes_add(view->axis_x, lanes_or(lanes_and(view->axis_x, lanes_splat(-0.0f)), lanes_of(MIN_RIM_SINE)));
    Lanes s = lanes_sqrt(lanes_dot2(x, x, view->axis_y, view->axis_y));
    return (RimView){lanes_div(x, s), lanes_div(view->axis_y, s), s,
                     lanes_max(lanes_mul(along_edge, along_edge), lanes_of(MIN_RIM_COSINE * MIN_RIM_COSINE))};
}

/* `curve` is radius * s^2. Lanes that are not `active` keep some finite value. */
ALWAYS_INLINE Lanes first_root_of_slope(Lanes a, Lanes b, Lanes curve, Lanes k_squared, Lanes active, Lanes tolerance)
{
    const Lanes tiny = lanes_splat(LANES_TINY);
    const Lanes steepest = lanes_of(MAX_RIM_SLOPE);
    /* The last term of the slope never passes `curve`. With k small, Newton's method would creep up to where that stops
     * mattering. */
    Lanes excess = lanes_max(lanes_sub(b, curve), lanes_splat(0));
    Lanes m = lanes_div(excess, lanes_max(lanes_max(a, tiny), lanes_div(excess, steepest)));
    for (int step = 0; step < MAX_NEWTON_STEPS; step++) {
        Lanes squared = lanes_add(lanes_mul(m, m), k_squared);
        Lanes pull = lanes_div(curve, lanes_sqrt(squared));
        Lanes slope = lanes_sub(b, lanes_mul(m, lanes_add(a, pull)));
        Lanes fall = lanes_add(a, lanes_mul(pull, lanes_div(k_squared, squared)));
        active = lanes_and(active, lanes_and(lanes_above(slope, tolerance),
                                             lanes_above(lanes_mul(fall, lanes_sub(steepest, m)), slope)));
        active = lanes_and(active, lanes_above(fall, tiny));
        if (!lanes_bits(active)) break;
        m = lanes_add(m, lanes_div(lanes_and(active, slope), lanes_max(fall, tiny)));
    }
    return m;
}

/* Takes the better of each lane's candidate and the best normal toward one rim. `sign_bit` is set for the rim at the
 * far end of the cylinder's axis, whose normals run against that axis. */
ALWAYS_INLINE void offer_rim(const ArcView *view, const RimView *rim, RoundSizes sizes, Lanes sign_bit, Lanes tolerance,
                             ArcAxes *best)
{
    Lanes u_x = lanes_xor(rim->u_x, sign_bit);
    Lanes u_y = lanes_xor(rim->u_y, sign_bit);
    Lanes faces_rim = lanes_above(lanes_dot2(u_x, view->cos_half, lanes_abs(u_y), view->sin_half), lanes_splat(0));
    if (!lanes_bits(faces_rim)) return;

    Lanes radius = lanes_of(sizes.disc_radius);
    Lanes a =
        lanes_sub(lanes_dot2(u_x, view->center_x, u_y, view->center_y), lanes_mul(rim->s, lanes_of(sizes.half_length)));
    Lanes aside = lanes_sub(lanes_mul(u_x, view->center_y), lanes_mul(u_y, view->center_x));
    Lanes b = lanes_abs(aside);
    Lanes m =
        first_root_of_slope(a, b, lanes_mul(radius, lanes_mul(rim->s, rim->s)), rim->k_squared, faces_rim, tolerance);

    /* Whether or not that was a root, it gives a real direction, and this is its real gap. */
    Lanes squared = lanes_mul(m, m);
    Lanes scale = lanes_div(lanes_splat(1), lanes_sqrt(lanes_add(squared, lanes_splat(1))));
    Lanes gap = lanes_mul(scale, lanes_sub(lanes_add(a, lanes_mul(b, m)),
                                           lanes_mul(radius, lanes_sqrt(lanes_add(squared, rim->k_squared)))));
    m = lanes_xor(m, lanes_and(aside, lanes_splat(-0.0f)));
    Lanes x = lanes_mul(scale, lanes_sub(u_x, lanes_mul(m, u_y)));
    Lanes y = lanes_mul(scale, lanes_add(u_y, lanes_mul(m, u_x)));
    Lanes wins = lanes_and(is_on_arc(view, x, y), lanes_above(gap, best->gap));
    *best =
        (ArcAxes){lanes_select(wins, x, best->x), lanes_select(wins, y, best->y), lanes_select(wins, gap, best->gap)};
}

/* ---- 3 and 4. edges ---- */

ALWAYS_INLINE Lanes gathered_height(const float *const arcs[LANES], size_t plane, Lanes3 point, Lanes3 axis,
                                    Lanes *along_axis)
{
    Lanes3 normal = gather3(arcs, plane);
    *along_axis = lanes3_dot(normal, axis);
    return lanes_sub(lanes3_dot(normal, point), gather(arcs, plane + 3 * (size_t)LANES));
}

ALWAYS_INLINE void search_eight_edges(const Hull *hull, const Round *round, const int32_t edges[LANES], double gain,
                                      double tolerance, RoundAxis *axis)
{
    const float *arcs[LANES];
    for (int i = 0; i < LANES; i++) arcs[i] = arc_of(hull->tables.arcs, edges[i]);
    Lanes3 center = lanes3_of(round->center);
    Lanes3 along = lanes3_of(round->basis[2]);
    ArcView view;
    view.center_x = gathered_height(arcs, ARC_FIELD(mid), center, along, &view.axis_x);
    view.center_y = gathered_height(arcs, ARC_FIELD(tangent), center, along, &view.axis_y);
    view.cos_half = gather(arcs, ARC_FIELD(cos_half));
    view.sin_half = gather(arcs, ARC_FIELD(sin_half));

    ArcAxes axes = square_to_segment(&view);
    axes.gap = lanes_sub(axes.gap, lanes_of(round->sizes.disc_radius));
    RimView rim = view_rims(&view, lanes3_dot(gather3(arcs, ARC_FIELD(direction)), along));
    for (int end = 0; end < 2; end++)
        offer_rim(&view, &rim, round->sizes, lanes_splat(end ? -0.0f : 0.0f), lanes_of(tolerance), &axes);
    Maximum best = lanes_argmax(axes.gap);
    if (-best.score < axis->depth - gain) take_arc_axis(hull, round, &axes, best.lane, edges[best.lane], axis);
}

/* The cylinder's point that is deepest along the axis. */
static inline NativeVec3 deepest_of_core(const Round *round, NativeVec3 normal)
{
    Vec3 deepest = support_of_core(round->sizes, into_round(round, normal));
    return v_sub(round->center, rotated(round->basis, &deepest));
}

/* The largest ball inside the cylinder that is nearest a point of a rim. */
ALWAYS_INLINE InnerBall ball_beside(const Round *round, NativeVec3 rim_point, double depth)
{
    RoundSizes sizes = round->sizes;
    double radius = min(sizes.half_length, sizes.disc_radius);
    NativeVec3 offset = v_sub(rim_point, round->center);
    NativeVec3 axial = v_scaled(round->basis[2], v_dot(offset, round->basis[2]));
    NativeVec3 center = v_add_scaled(round->center, axial, 1 - radius / (sizes.half_length + HULL_SMALLEST));
    center = v_add_scaled(center, v_sub(offset, axial), 1 - radius / (sizes.disc_radius + HULL_SMALLEST));
    return (InnerBall){lanes3_of(center), lanes_of(radius - depth)};
}

/* `list` needs room for all edges and a block more. */
ALWAYS_INLINE void search_edges_for_cylinder(const Hull *hull, const Round *round, double gain, double tolerance,
                                             int32_t *list, RoundAxis *axis)
{
    require_arcs(hull);
    NativeVec3 deepest = deepest_of_core(round, axis->normal);
    const InnerBall point = {lanes3_of(deepest), lanes_of(gain - axis->depth)};
    const InnerBall ball = ball_beside(round, deepest, axis->depth - gain);
    int count = 0;
    for (int first = 0; first < hull->edge_count; first += 64) {
        int here = hull->edge_count - first < 64 ? hull->edge_count - first : 64;
        uint64_t bits = 0;
        for (ptrdiff_t i = block_of(first) + blocks_for(here) - 1; i >= block_of(first); i--)
            bits = bits << LANES | lanes_bits(lanes_and(arc_stays(&hull->tables.arcs[i], &ball),
                                                        arc_stays(&hull->tables.arcs[i], &point)));
        for (bits &= UINT64_MAX >> (64 - here); bits; bits &= bits - 1) list[count++] = first + lowest_bit(bits);
    }
    for (int i = 0; count > 0 && i < LANES; i++) list[count + i] = list[count - 1];
    for (int i = 0; i < count && axis->depth > -tolerance; i += LANES)
        search_eight_edges(hull, round, list + i, gain, tolerance, axis);
}

/* A gap within the tolerance might turn out to be an overlap, so it does not end the search. */
ALWAYS_INLINE void find_cylinder_axis(const Hull *hull, const Round *round, double tolerance, char *scratch,
                                      RoundAxis *axis)
{
    double gain = MIN_GAIN * (hull->bounds.radius + round->sizes.half_length + round->sizes.disc_radius);
    take_face_axis(hull, round, index_of_max(best_face_for_cylinder(hull, round)), axis);
    if (axis->depth > -tolerance) search_vertices(hull, round, gain, axis);
    if (axis->depth > -tolerance) search_edges_for_cylinder(hull, round, gain, tolerance, (int32_t *)scratch, axis);
}

/* The closest points of two shapes that a search has found to be apart.
 *
 * A separating axis only shows that the distance is at least its gap. The two are equal if the witness lies inside its
 * facet, and across a narrow gap the climb mostly gets there. GJK does the rest: corners, rims and long ways. */
#pragma once
#include "hull_gjk.inl"
#include "sat_climb.inl"

static inline NativeVec3 normal_in_query(const Query *query, const GjkResult *closest)
{
    return v_of(normal_of_gap(closest, MAX_ASIDE * query->bounds[1]->size + query->tolerance));
}

/* A search has shown a gap, and so it stays one if GJK's rounding leaves none. */
static inline double depth_of_gap(double gap) { return -max(gap, HULL_SMALLEST * HULL_SMALLEST); }

NEVER_INLINE void closest_by_gjk(const Query *query, double max_gap, Axis *axis)
{
    GjkResult closest = {.normal = v_plain(axis->normal[0])};
    gjk_of_hulls(query, support_of_hull, 0, closest_within(max_gap, query->bounds[0]->radius), &closest);
    axis->depth = -closest.gap;
    if (closest.gap > max_gap) return;
    measure_axis(query, normal_in_query(query, &closest), axis);
    axis->depth = depth_of_gap(closest.gap);
    axis->witness[1] = point_into(query, 1, v_of(ods_gjk_point_on_a(&closest)));
}

/* Afterwards the axis has the distance and A's closest point, as witness[1]; or it has a gap above `max_gap`. */
ALWAYS_INLINE void find_closest(const Query *query, double max_gap, Axis *axis)
{
    if (-axis->depth > max_gap) return;
    if (axis->inset > 0) return;
    NativeVec3 normal = axis->normal[0];
    bool names_facet = axis->features.kind[0] != VERTEX || axis->features.kind[1] != VERTEX;
    double narrow = min(NARROW_GAP * query->bounds[1]->size, max_gap);
    if (names_facet && -axis->depth <= narrow) {
        int steps = query->hull[0]->vertex_count + query->hull[1]->vertex_count;
        bool is_true = climb_until(query, steps, -narrow, 1, axis);
        if (is_true && axis->depth < 0 && (axis->inset > 0 || -axis->depth > max_gap)) return;
        if (!is_true) axis->normal[0] = normal;
    }
    closest_by_gjk(query, max_gap, axis);
}

/* The same for the query's hull `own` and a round shape. */
static void find_closest_to_round(const Query *query, int own, const Round *round, double max_gap, RoundAxis *axis)
{
    if (-axis->depth > max_gap || axis->has_witness) return;
    double ball = round->sizes.ball_radius;
    GjkResult closest = {.normal = v_plain(axis->normal)};
    gjk_of_hull_and_core(query->hull[own], round, closest_within(max_gap + ball, query->bounds[0]->radius), &closest);
    if (closest.gap - ball <= max_gap) {
        measure_round_normal(query->hull[own], round, normal_in_query(query, &closest), axis);
        axis->witness = v_of(ods_gjk_point_on_a(&closest));
        axis->has_witness = true;
    }
    axis->depth = depth_of_gap(closest.gap - ball);
}

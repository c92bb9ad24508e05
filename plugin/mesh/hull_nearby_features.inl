/* The short way out for a slender part of a hull that has pierced the surface just beside a convex edge.
 *
 * A spike that sticks in a step's riser, just under the tread, crosses nothing but the riser. Yet a little lift would
 * free it, and a depth may be no more than twice that. So here features count that are near the hull but not in it. */
#pragma once
#include "hull_internal_edges.inl"

/* To get out sideways, the hull must move by the width of its section. The cone from its deepest vertex to its
 * inscribed sphere shows that to be over half of the depth, unless the hull is slender along the push; or unless the
 * section is cut short by a neighbour, which then pushes from the side. */
static bool may_escape_sideways(const Site *site, const Push *stuck, const Pushes *pushes)
{
    if (stuck->axis.depth <= site->weld) return false;
    for (const Push *push = pushes->at; push < pushes->at + pushes->count; push++)
        if (fabs(v_dot(push->axis.normal, stuck->axis.normal)) < SIDEWAYS &&
            MAX_STRETCH * push->axis.depth < stuck->axis.depth)
            return true;
    return scan_height(site->hull, v_neg(stuck->axis.normal)) > 4 * site->hull->inner_radius;
}

static const Push *deepest_push(const Pushes *pushes)
{
    const Push *deepest = pushes->at;
    for (const Push *push = pushes->at; push < pushes->at + pushes->count; push++)
        deepest = push->axis.depth > deepest->axis.depth ? push : deepest;
    return deepest;
}

static void offer_escape(const Site *site, const Push *stuck, const Meeting *meeting, Meeting *best)
{
    if (meeting->axis.is_open && steps_over_borders(site, &stuck->axis)) return;
    if (meeting->axis.depth > 0 && meeting->axis.depth < best->axis.depth && is_direct(site, meeting) &&
        is_freed_by(site, stuck, &meeting->axis))
        *best = *meeting;
}

/* An open edge's normal may have been cut at the side, and then no longer leads to the hull's edge in its depth. */
static bool meets_hull_edge(const Site *site, const Meeting *meeting, double distance)
{
    const TerrainAxis *axis = &meeting->axis;
    const HalfEdge *halves = site->hull->edges[axis->hull_edge].half;
    NativeVec3 tail = vertex_of(site->hull, halves[0].vertex);
    NativeVec3 way = v_unit(v_sub(vertex_of(site->hull, halves[1].vertex), tail));
    NativeVec3 point =
        v_add_scaled(point_on_edge(meeting->triangle, axis->feature, distance), axis->normal, -axis->depth);
    return v_length(v_cross(way, v_sub(point, tail))) <= site->weld;
}

/* The site holds an edge's neighbours only near the hull. So an axis must be found again where the two edges cross. */
static bool find_edge_escape(const Site *site, int edge, double distance, double limit, Star *star, Meeting *meeting)
{
    const PlacedTriangle *triangle = meeting->triangle;
    double margin = min(2 * site->weld, 0.5 * triangle->lengths[edge]);
    int crossed[2];
    for (int pass = 0; pass < 2; pass++) {
        meeting->axis = (TerrainAxis){triangle->normal, limit, AXIS_OF_EDGE, edge, -1, false};
        search_edge(site, triangle,
                    point_on_edge(triangle, edge, clamp(distance, margin, triangle->lengths[edge] - margin)), star,
                    &meeting->axis);
        crossed[pass] = meeting->axis.hull_edge;
        if (crossed[pass] < 0) return false;
        distance = distance_to_crossing(site, triangle, &meeting->axis);
    }
    meeting->overlap.spans[edge] = (Span){distance, distance};
    return crossed[0] == crossed[1] && (!meeting->axis.is_open || meets_hull_edge(site, meeting, distance));
}

static void try_escapes_over(const Site *site, const PlacedTriangle *triangle, const Push *stuck, NativeVec3 tip,
                             Star *star, Meeting *best)
{
    Meeting meeting = {.triangle = triangle};
    Overlap *overlap = &meeting.overlap;
    overlap->point = overlap->lowest = vertex_of(site->hull, scan_support(site->hull, v_neg(triangle->normal)));
    meeting.axis = axis_of_face(triangle, -height_over_triangle(triangle, overlap->lowest));
    /* A face can bear on the tip, even if the hull goes lower somewhere else. */
    if (height_over_triangle(triangle, tip) <= 0 && is_in_prism(site, triangle, tip))
        overlap->point = overlap->lowest = tip;
    offer_escape(site, stuck, &meeting, best);
    for (int k = 0; k < 3; k++) {
        meeting.axis = axis_of_face(triangle, best->axis.depth);
        overlap->spans[k] = (Span){0, 0};
        try_corner(site, triangle, k, star, &meeting.axis);
        offer_escape(site, stuck, &meeting, best);

        double distance = v_dot(triangle->along[k], v_sub(tip, triangle->corners[k]));
        if (!find_edge_escape(site, k, distance, best->axis.depth, star, &meeting)) continue;
        offer_escape(site, stuck, &meeting, best);
    }
}

/* Adds a push that makes the stuck one needless, if there is one. The site must reach out to half of its depth. */
NEVER_INLINE void add_escape(const Site *site, const Push *stuck, Pushes *pushes)
{
    Meeting best = {.axis.depth = stuck->axis.depth / MAX_STRETCH};
    Star star;
    star.ways = NULL;
    NativeVec3 tip = position_of(&pushes->points.at[stuck->first_point]);
    for (int i = 0; i < site->count; i++) try_escapes_over(site, &site->triangles[i], stuck, tip, &star, &best);
    if (!best.triangle) return;
    best.axis.is_open = false; /* that has been weighed */
    Push *escape = &pushes->at[pushes->count];
    add_direct_push(site, &best, pushes);
    escape->obstacle = stuck->triangle;
}

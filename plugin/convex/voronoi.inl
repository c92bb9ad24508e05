/* The closest points of a hull and a point or a segment outside it, by a walk over Voronoi regions (M. Lin and J.
 * Canny).
 *
 * The region of a face, an edge or a vertex is the space that is nearer to it than to the rest of the hull. If the
 * closest point of the segment lies beyond a wall of that region, the walk steps to the feature on the other side. It
 * only ends where no wall is crossed, so what it finds is right. But it may find nothing, and then GJK must. */
#pragma once
#include "query.inl"
#include "round_axis.inl"

typedef enum { WALK_ON, WALK_ARRIVED, WALK_LOST } WalkState;

ALWAYS_INLINE WalkState arrive(const Round *round, NativeVec3 witness, NativeVec3 normal, double distance,
                               RoundAxis *axis)
{
    axis->witness = witness;
    axis->has_witness = true;
    axis->normal = normal;
    axis->depth = round->sizes.ball_radius - distance;
    return WALK_ARRIVED;
}

static inline NativeVec3 end_against(const Round *round, bool is_point, NativeVec3 normal)
{
    if (is_point) return round->center;
    return v_add_scaled(round->center, round->basis[2],
                        -copysign(round->sizes.half_length, v_dot(normal, round->basis[2])));
}

/* If the core is nearer to the hull than this, the line between them has no direction to speak of. */
static inline double least_distance(const Hull *hull, const Round *round, bool is_point)
{
    return MIN_OFFSET * (is_point ? hull->bounds.radius : hull->bounds.radius + round->sizes.half_length);
}

ALWAYS_INLINE WalkState walk_from_face(const Hull *hull, const Round *round, bool is_point, RoundAxis *axis)
{
    const Face *face = &hull->faces[axis->index];
    NativeVec3 point = end_against(round, is_point, normal_of(face));
    Polygon polygon = polygon_of(hull, axis->index);
    Maximum side = farthest_side_plane(polygon, lanes3_of(point));
    double height = v_dot(normal_of(face), point) - face->offset;
    /* A point that is high above the face loses as many digits more. */
    if (side.score > -SIDE_PLANE_NOISE * (hull->bounds.radius + height)) {
        axis->kind = EDGE;
        axis->index = (int)polygon_row(polygon, POLYGON_EDGE)[index_of_max(side)];
        return WALK_ON;
    }
    if (height < -HULL_FUZZ * hull->bounds.radius) return WALK_LOST;
    return arrive(round, v_add_scaled(point, normal_of(face), -height), normal_of(face), height, axis);
}

/* The closest point is over one of the edge's faces, `inset` from the edge. */
ALWAYS_INLINE WalkState leave_edge(const Hull *hull, const Round *round, bool is_point, NativeVec3 on_edge,
                                   NativeVec3 offset, int face, double inset, RoundAxis *axis)
{
    NativeVec3 normal = normal_of(&hull->faces[face]);
    double height = v_dot(normal, v_sub(end_against(round, is_point, normal), on_edge));
    double noise = 2 * SIDE_PLANE_NOISE * (hull->bounds.radius + fabs(height));
    axis->kind = FACE;
    axis->index = face;
    /* The face's own test, in floats, would send a point that is so near the edge straight back. */
    bool is_level = inset <= noise && height >= v_length(offset) - 2 * noise;
    return is_level ? arrive(round, on_edge, normal, height, axis) : WALK_ON;
}

ALWAYS_INLINE WalkState walk_from_edge(const Hull *hull, const Round *round, bool is_point, RoundAxis *axis)
{
    const HalfEdge *halves = hull->edges[axis->index].half;
    NativeVec3 start = vertex_of(hull, halves[0].vertex);
    NativeVec3 direction = v_sub(vertex_of(hull, halves[1].vertex), start);
    double fraction = is_point ? v_dot(v_sub(round->center, start), direction) / v_dot(direction, direction)
                               : fraction_nearest_to_axis(round, start, direction);
    if ((fraction <= 0) | (fraction >= 1)) {
        axis->kind = VERTEX;
        axis->index = halves[fraction > 0].vertex;
        return WALK_ON;
    }
    NativeVec3 on_edge = v_add_scaled(start, direction, fraction);
    NativeVec3 offset = v_sub(is_point ? round->center : nearest_on_axis(round, on_edge), on_edge);
    NativeVec3 across = v_cross(direction, offset);
    const NativeVec3 normals[2] = {normal_of(&hull->faces[halves[0].face]), normal_of(&hull->faces[halves[1].face])};
    const double insets[2] = {v_dot(across, normals[0]), -v_dot(across, normals[1])}; /* times the edge's length */
    const double heights[2] = {v_dot(offset, normals[0]), v_dot(offset, normals[1])};
    double distance = v_length(offset);
    bool is_between_walls = max(insets[0], insets[1]) < 0;
    bool is_outside = max(heights[0], heights[1]) > least_distance(hull, round, is_point);
    if (is_between_walls & is_outside) return arrive(round, on_edge, v_scaled(offset, 1 / distance), distance, axis);
    int k = min(insets[0], insets[1]) >= 0 ? heights[1] > heights[0] : insets[1] > insets[0];
    return leave_edge(hull, round, is_point, on_edge, offset, halves[k].face,
                      insets[k] * inverse_edge_length(hull, axis->index), axis);
}

ALWAYS_INLINE WalkState walk_from_vertex(const Hull *hull, const Round *round, bool is_point, RoundAxis *axis)
{
    NativeVec3 vertex = vertex_of(hull, axis->index);
    NativeVec3 offset = v_sub(is_point ? round->center : nearest_on_axis(round, vertex), vertex);
    double distance = v_length(offset);
    Spoke spoke = steepest_spoke(hull, axis->index, lanes3_of(offset));
    if (distance <= least_distance(hull, round, is_point)) return WALK_LOST;
    if (spoke.slope <= MIN_SLOPE * distance)
        return arrive(round, vertex, v_scaled(offset, 1 / distance), distance, axis);
    axis->kind = EDGE;
    axis->index = spoke.edge;
    return WALK_ON;
}

/* Starts at the axis's feature. Returns whether it arrived. */
ALWAYS_INLINE bool walk_to_closest(const Hull *hull, const Round *round, bool is_point, RoundAxis *axis)
{
    WalkState state = IS_SWITCHED_OFF(voronoi) ? WALK_LOST : WALK_ON;
    for (int steps = 0; state == WALK_ON && steps < MAX_VORONOI_STEPS; steps++) {
        if (axis->kind == FACE) state = walk_from_face(hull, round, is_point, axis);
        if (state == WALK_ON && axis->kind == EDGE) state = walk_from_edge(hull, round, is_point, axis);
        if (state == WALK_ON && axis->kind == VERTEX) state = walk_from_vertex(hull, round, is_point, axis);
    }
    return state == WALK_ARRIVED;
}

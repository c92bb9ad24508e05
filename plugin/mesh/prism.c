#include "prism.h"

#include "../hull/clip_line.h"

/* A bit for each side that a vertex is outside. */
static inline unsigned outcode_of(const Prism *prism, int vertex)
{
    return (unsigned)(inset_of(prism, vertex, 0) < 0) | (unsigned)(inset_of(prism, vertex, 1) < 0) << 1 |
           (unsigned)(inset_of(prism, vertex, 2) < 0) << 2;
}

static void add_point_between(const MeshPair *pair, const Prism *prism, int tail, int head, float fraction,
                              PointList *points)
{
    float depth = inset_of(prism, tail, DEPTH_ROW) * (1 - fraction) + inset_of(prism, head, DEPTH_ROW) * fraction;
    if (depth < 0) return;
    Vec3 from = pair->hull->vertices[tail];
    Vec3 position = add_scaled(from, sub(pair->hull->vertices[head], from), fraction);
    add_point(points, position, prism->triangle->normal, depth, prism->triangle->slot, NO_FEATURE);
}

/* Liang and Barsky's clipping, for an edge that is outside some side at one end, and no side at both. */
static void clip_hull_edge(const MeshPair *pair, const Prism *prism, int tail, int head, const unsigned outcodes[2],
                           PointList *points)
{
    Span span = {0, 1};
    for (unsigned sides = outcodes[0] | outcodes[1]; sides; sides &= sides - 1) {
        float start = inset_of(prism, tail, lowest_bit(sides));
        clip_span(&span, -start, start - inset_of(prism, head, lowest_bit(sides)));
    }
    if (span.from > span.to) return;
    if (outcodes[0]) add_point_between(pair, prism, tail, head, (float)span.from, points);
    if (outcodes[1]) add_point_between(pair, prism, tail, head, (float)span.to, points);
}

/* Adds a submerged vertex, and the points on its edges. An edge between two such vertices belongs to the first. */
ALWAYS_INLINE void add_points_at_vertex(const MeshPair *pair, const Prism *prism, int vertex, bool clips,
                                        PointList *points)
{
    const Hull *hull = pair->hull;
    unsigned outcodes[2] = {outcode_of(prism, vertex), 0};
    if (!outcodes[0])
        add_point(points, hull->vertices[vertex], prism->triangle->normal, inset_of(prism, vertex, DEPTH_ROW),
                  prism->triangle->slot, vertex);
    if (!clips) return;
    AROUND_VERTEX (half_edge, hull->edges, hull->vertex_starts[vertex]) {
        int head = head_of(hull->edges, half_edge);
        outcodes[1] = outcode_of(prism, head);
        bool is_taken = (head < vertex) & (inset_of(prism, head, DEPTH_ROW) >= 0);
        if (!is_taken & !(outcodes[0] & outcodes[1]) & (outcodes[0] != outcodes[1]))
            clip_hull_edge(pair, prism, vertex, head, outcodes, points);
    }
}

/* The part of a whole line that lies in the hull. If there is none, it ends before it starts. */
ALWAYS_INLINE Span span_of_line(const MeshPair *pair, Vec3 start, Vec3 direction)
{
    double nearest = -dot(start, direction);
    Vec3 point = add_scaled(start, direction, nearest);
    double radius = pair->hull->bounds.radius + pair->noise;
    if (dot(point, point) > radius * radius) return (Span){radius, -radius};
    if (pair->is_thin) return span_in_doubles(pair->hull, start, direction);
    Clipping clipping = clip_line(pair->hull, v_of(point), v_of(direction));
    return (Span){nearest + clipping.entry.score - pair->noise, nearest + clipping.exit};
}

static void add_points_under_corners(const MeshPair *pair, const Prism *prism, PointList *points)
{
    const PlacedTriangle *triangle = prism->triangle;
    double rate = -dot(prism->down, triangle->normal);
    for (int k = 0; k < 3; k++) {
        Span span = span_of_line(pair, triangle->corners[k], prism->down);
        double distance = span.to;
        if (span.from <= span.to && distance >= 0)
            add_point(points, add_scaled(triangle->corners[k], prism->down, distance), triangle->normal,
                      distance * rate, triangle->slot, NO_FEATURE);
    }
}

void ods_add_prism_points(const MeshPair *pair, const Prism *prism, bool clips, PointList *points)
{
    for (int first = 0; first < pair->hull->vertex_count; first += LANES)
        for (unsigned bits = lanes_bits(submerged_in(pair, &prism->insets[block_of(first)], first)); bits;
             bits &= bits - 1)
            add_points_at_vertex(pair, prism, first + lowest_bit(bits), clips, points);
    if (clips) add_points_under_corners(pair, prism, points);
}

void ods_drop_points_beyond_tips(const MeshPair *pair, const Prism *prism, int first, PointList *points)
{
    const PlacedTriangle *triangle = prism->triangle;
    int longest = triangle->lengths[1] > triangle->lengths[0];
    longest = triangle->lengths[2] > triangle->lengths[longest] ? 2 : longest;
    Vec3 direction = cross(prism->down, prism->inward[longest]);
    double ends[3];
    for (int k = 0; k < 3; k++) ends[k] = dot(direction, triangle->corners[k]);
    double low = min(ends[0], min(ends[1], ends[2])) - 16 * pair->noise;
    double high = max(ends[0], max(ends[1], ends[2])) + 16 * pair->noise;
    int kept = first;
    for (int i = first; i < points->count; i++) {
        double place = dot(direction, position_of(&points->at[i]));
        if (place >= low && place <= high) points->at[kept++] = points->at[i];
    }
    points->count = kept;
}

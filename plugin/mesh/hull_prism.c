/* The part of a hull that lies behind a triangle, within the prism that the triangle sweeps out. Its corners are the
 * face's candidate points: the hull's own vertices, the points where its edges leave the prism, and those where the
 * prism's edges leave the hull. The deepest says how far the hull must move along the normal to be free. */
#pragma once
#include "../geometry/manifold.h"
#include "../hull/clip_line.h"
#include "hull_triangle.inl"

typedef struct {
    MeshPoint *at;
    int count, capacity;
} PointList;

ALWAYS_INLINE void set_mesh_point(MeshPoint *point, NativeVec3 position, NativeVec3 normal, double depth, int slot,
                                  int vertex)
{
    /* Each vector's fourth element lands on the field behind it, which is written next. */
    v_store_floats((float *)point, position);
    v_store_floats((float *)point + offsetof(MeshPoint, normal) / sizeof(float), normal);
    point->depth = (float)depth;
    point->triangle = slot;
    point->vertex = vertex;
}

/* If memory is short, the point is lost and the arena has failed. */
ALWAYS_INLINE void add_point(const HullAndTriangles *local, PointList *list, NativeVec3 position, NativeVec3 normal,
                             double depth, int slot, int vertex)
{
    if (!LIKELY(list->count < list->capacity)) {
        MeshPoint *larger = arena_enlarge(local->arena, list->at, list->count, 4 * list->capacity, sizeof *larger);
        if (!larger) return;
        *list = (PointList){larger, list->count, 4 * list->capacity};
    }
    set_mesh_point(&list->at[list->count++], position, normal, depth, slot, vertex);
}

static inline NativeVec3 position_of(const MeshPoint *point)
{
    return v_of((Vec3){point->position[0], point->position[1], point->position[2]});
}

static inline NativeVec3 normal_at(const MeshPoint *point)
{
    return v_of((Vec3){point->normal[0], point->normal[1], point->normal[2]});
}

/* For eight vertices: how far inside each side of the prism, and how far behind the triangle. */
enum { DEPTH_ROW = 3 };
typedef struct {
    float rows[4][LANES];
} InsetBlock;

typedef struct {
    NativeVec3 down;      /* the way of the sweep */
    NativeVec3 inward[3]; /* of its sides */
    const PlacedTriangle *triangle;
    InsetBlock *insets; /* room for all of the hull's vertices */
} Prism;

static inline Prism prism_behind(const PlacedTriangle *triangle, InsetBlock *insets)
{
    return (Prism){
        v_neg(triangle->normal), {triangle->inward[0], triangle->inward[1], triangle->inward[2]}, triangle, insets};
}

/* A heightfield's columns fill the ground under it, with no gaps between them. */
static inline Prism column_under(const PlacedTriangle *triangle, NativeVec3 up, InsetBlock *insets)
{
    Prism prism = {.down = v_neg(up), .triangle = triangle, .insets = insets};
    for (int k = 0; k < 3; k++) {
        NativeVec3 inward = v_cross(up, triangle->along[k]);
        prism.inward[k] = v_scaled(inward, 1 / (v_length(inward) + LANES_TINY));
    }
    return prism;
}

static inline float inset_of(const Prism *prism, int vertex, int row)
{
    return prism->insets[block_of(vertex)].rows[row][lane_of(vertex)];
}

ALWAYS_INLINE void measure_insets(const HullAndTriangles *local, const Prism *prism)
{
    const PlacedTriangle *triangle = prism->triangle;
    for (int row = 0; row < 4; row++) {
        NativeVec3 direction = row == DEPTH_ROW ? v_neg(triangle->normal) : prism->inward[row];
        Lanes offset = lanes_of(row == DEPTH_ROW ? v_dot(direction, triangle->corners[0])
                                                 : v_dot(direction, triangle->corners[row]) - local->noise);
        Lanes3 along = lanes3_of(direction);
        for (int i = 0; i < blocks_for(local->hull->vertex_count); i++)
            lanes_store(prism->insets[i].rows[row],
                        lanes_sub(lanes3_dot(along, lanes3_load(&local->hull->vertex_blocks[i])), offset));
    }
}

/* A bit for each side that a vertex is outside. */
static inline unsigned outcode_of(const Prism *prism, int vertex)
{
    return (unsigned)(inset_of(prism, vertex, 0) < 0) | (unsigned)(inset_of(prism, vertex, 1) < 0) << 1 |
           (unsigned)(inset_of(prism, vertex, 2) < 0) << 2;
}

static void add_point_between(const HullAndTriangles *local, const Prism *prism, int tail, int head, float fraction,
                              PointList *points)
{
    float depth = inset_of(prism, tail, DEPTH_ROW) * (1 - fraction) + inset_of(prism, head, DEPTH_ROW) * fraction;
    if (depth < 0) return;
    NativeVec3 from = vertex_of(local->hull, tail);
    NativeVec3 position = v_add_scaled(from, v_sub(vertex_of(local->hull, head), from), fraction);
    add_point(local, points, position, prism->triangle->normal, depth, prism->triangle->slot, ON_HULL);
}

/* Liang and Barsky's clipping, for an edge that is outside some side at one end, and no side at both. */
static void clip_hull_edge(const HullAndTriangles *local, const Prism *prism, int tail, int head,
                           const unsigned outcodes[2], PointList *points)
{
    float from = 0;
    float to = 1;
    for (unsigned sides = outcodes[0] | outcodes[1]; sides; sides &= sides - 1) {
        float start = inset_of(prism, tail, lowest_bit(sides));
        float fraction = start / (start - inset_of(prism, head, lowest_bit(sides)));
        from = start < 0 && fraction > from ? fraction : from;
        to = start >= 0 && fraction < to ? fraction : to;
    }
    if (from > to) return;
    if (outcodes[0]) add_point_between(local, prism, tail, head, from, points);
    if (outcodes[1]) add_point_between(local, prism, tail, head, to, points);
}

/* Adds a submerged vertex, and the points on its edges. An edge between two such vertices belongs to the first. */
ALWAYS_INLINE void add_points_at_vertex(const HullAndTriangles *local, const Prism *prism, int vertex, bool clips,
                                        PointList *points)
{
    const Hull *hull = local->hull;
    unsigned outcodes[2] = {outcode_of(prism, vertex), 0};
    if (!outcodes[0])
        add_point(local, points, vertex_of(hull, vertex), prism->triangle->normal, inset_of(prism, vertex, DEPTH_ROW),
                  prism->triangle->slot, vertex);
    if (!clips) return;
    AROUND_VERTEX (half_edge, hull->edges, hull->vertex_starts[vertex]) {
        int head = head_of(hull->edges, half_edge);
        outcodes[1] = outcode_of(prism, head);
        bool is_taken = (head < vertex) & (inset_of(prism, head, DEPTH_ROW) >= 0);
        if (!is_taken & !(outcodes[0] & outcodes[1]) & (outcodes[0] != outcodes[1]))
            clip_hull_edge(local, prism, vertex, head, outcodes, points);
    }
}

/* The part of a whole line that lies in the hull. If there is none, it ends before it starts. */
ALWAYS_INLINE Span span_of_line(const HullAndTriangles *local, NativeVec3 start, NativeVec3 direction)
{
    double nearest = -v_dot(start, direction);
    NativeVec3 point = v_add_scaled(start, direction, nearest);
    double radius = local->hull->bounds.radius + local->noise;
    if (v_dot(point, point) > radius * radius) return (Span){radius, -radius};
    if (local->is_thin) return span_in_doubles(local->hull, start, direction);
    Clipping clipping = clip_line(local->hull, point, direction);
    return (Span){nearest + clipping.entry.score - local->noise, nearest + clipping.exit};
}

static void add_points_under_corners(const HullAndTriangles *local, const Prism *prism, PointList *points)
{
    const PlacedTriangle *triangle = prism->triangle;
    double rate = -v_dot(prism->down, triangle->normal);
    for (int k = 0; k < 3; k++) {
        Span span = span_of_line(local, triangle->corners[k], prism->down);
        double distance = span.to;
        if (span.from <= span.to && distance >= 0)
            add_point(local, points, v_add_scaled(triangle->corners[k], prism->down, distance), triangle->normal,
                      distance * rate, triangle->slot, ON_HULL);
    }
}

ALWAYS_INLINE Lanes submerged_in(const HullAndTriangles *local, const InsetBlock *block, int first)
{
    return lanes_and(lanes_at_least(lanes_load(block->rows[DEPTH_ROW]), lanes_splat(0)),
                     lanes_first(local->hull->vertex_count - first));
}

/* How many vertices of the hull are behind the triangle's plane, and how many of those are within the prism. */
typedef struct {
    int all, within;
} Submerged;

NEVER_INLINE Submerged measure_prism(const HullAndTriangles *local, const Prism *prism)
{
    Submerged submerged = {0, 0};
    measure_insets(local, prism);
    for (int first = 0; first < local->hull->vertex_count; first += LANES) {
        const InsetBlock *block = &prism->insets[block_of(first)];
        Lanes inset =
            lanes_min(lanes_min(lanes_load(block->rows[0]), lanes_load(block->rows[1])), lanes_load(block->rows[2]));
        Lanes mask = submerged_in(local, block, first);
        submerged.all += count_bits(lanes_bits(mask));
        submerged.within += count_bits(lanes_bits(lanes_and(mask, lanes_at_least(inset, lanes_splat(0)))));
    }
    return submerged;
}

/* For a prism that has been measured. Without `clips`, it adds only the hull's own vertices. */
NEVER_INLINE void add_prism_points(const HullAndTriangles *local, const Prism *prism, bool clips, PointList *points)
{
    for (int first = 0; first < local->hull->vertex_count; first += LANES)
        for (unsigned bits = lanes_bits(submerged_in(local, &prism->insets[block_of(first)], first)); bits;
             bits &= bits - 1)
            add_points_at_vertex(local, prism, first + lowest_bit(bits), clips, points);
    if (clips) add_points_under_corners(local, prism, points);
}

static inline bool has_sharp_tip(const PlacedTriangle *triangle)
{
    const NativeVec3 *along = triangle->along;
    return min(v_dot(along[0], along[1]), min(v_dot(along[1], along[2]), v_dot(along[2], along[0]))) <
           0.5 * SHARPEST_CORNER * SHARPEST_CORNER - 1;
}

/* The sides of a prism are moved out by the noise, so those of a sliver meet far beyond its tip. */
NEVER_INLINE void drop_points_beyond_tips(const HullAndTriangles *local, const Prism *prism, int first,
                                          PointList *points)
{
    const PlacedTriangle *triangle = prism->triangle;
    int longest = triangle->lengths[1] > triangle->lengths[0];
    longest = triangle->lengths[2] > triangle->lengths[longest] ? 2 : longest;
    NativeVec3 direction = v_cross(prism->down, prism->inward[longest]);
    double ends[3];
    for (int k = 0; k < 3; k++) ends[k] = v_dot(direction, triangle->corners[k]);
    double low = min(ends[0], min(ends[1], ends[2])) - 16 * local->noise;
    double high = max(ends[0], max(ends[1], ends[2])) + 16 * local->noise;
    int kept = first;
    for (int i = first; i < points->count; i++) {
        double place = v_dot(direction, position_of(&points->at[i]));
        if (place >= low && place <= high) points->at[kept++] = points->at[i];
    }
    points->count = kept;
}

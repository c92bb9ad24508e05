#include "prism.h"

/* ---- measuring ---- */

static void outline_round(const MeshPair *pair, Vec3 normal, Prism *prism)
{
#define JOIN(tail, head) \
    { \
        { \
            {.vertex = (tail)}, { .vertex = (head) } \
        } \
    }
    static const Edge edges[ROUND_VERTICES] = {JOIN(0, 1), JOIN(0, 2), JOIN(2, 3), JOIN(3, 4), JOIN(4, 5),
                                               JOIN(5, 6), JOIN(6, 7), JOIN(7, 8), JOIN(8, 0)};
    RoundSizes sizes = pair->round;
    Vec3 *vertices = prism->round_vertices;
    Vec3 core = lowest_of_core(sizes, normal);
    vertices[0] = add_scaled(core, normal, -sizes.ball_radius);
    vertices[1] = sub(vertices[0], (Vec3){0, 0, 2 * core.z});
    for (int i = 2; i < ROUND_VERTICES; i++)
        vertices[i] = core = (Vec3){sqrt(0.5) * (core.x - core.y), sqrt(0.5) * (core.x + core.y), core.z};
    prism->vertices = vertices;
    prism->edges = edges;
    prism->vertex_count = sizes.disc_radius > 0 ? ROUND_VERTICES : 2;
    prism->edge_count = sizes.disc_radius > 0 ? ROUND_VERTICES : 1;
}

static inline Lanes submerged_in(const Prism *prism, int first)
{
    return lanes_and(lanes_at_least(lanes_load(prism->insets[block_of(first)].rows[DEPTH_ROW]), lanes_splat(0)),
                     lanes_first(prism->vertex_count - first));
}

static inline Lanes within_in(const Prism *prism, int first)
{
    const InsetBlock *block = &prism->insets[block_of(first)];
    Lanes inset =
        lanes_min(lanes_min(lanes_load(block->rows[0]), lanes_load(block->rows[1])), lanes_load(block->rows[2]));
    return lanes_and(submerged_in(prism, first), lanes_at_least(inset, lanes_splat(0)));
}

static void measure_insets(const MeshPair *pair, const VecBlock *blocks, Prism *prism)
{
    const PlacedTriangle *triangle = prism->triangle;
    for (int row = 0; row < 4; row++) {
        Vec3 direction = row == DEPTH_ROW ? neg(triangle->normal) : prism->inward[row];
        Lanes offset = lanes_of(row == DEPTH_ROW ? dot(direction, triangle->corners[0])
                                                 : dot(direction, triangle->corners[row]) - pair->noise);
        Lanes3 along = lanes3_of_vec(direction);
        for (int i = 0; i < blocks_for(prism->vertex_count); i++)
            lanes_store(prism->insets[i].rows[row], lanes_sub(lanes3_dot(along, lanes3_load(&blocks[i])), offset));
    }
    prism->submerged = prism->within = 0;
    for (int first = 0; first < prism->vertex_count; first += LANES) {
        prism->submerged += count_bits(lanes_bits(submerged_in(prism, first)));
        prism->within += count_bits(lanes_bits(within_in(prism, first)));
    }
}

void ods_measure_prism(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 up, InsetBlock *insets, Prism *prism)
{
    prism->down = neg(up);
    prism->triangle = triangle;
    prism->insets = insets;
    for (int k = 0; k < 3; k++) prism->inward[k] = unit(cross(up, triangle->along[k]));
    const Hull *hull = pair->hull;
    if (hull) {
        prism->vertices = hull->vertices, prism->vertex_count = hull->vertex_count;
        prism->edges = hull->edges, prism->edge_count = hull->edge_count;
        measure_insets(pair, hull->vertex_blocks, prism);
    } else {
        VecBlock blocks[(ROUND_VERTICES + LANES - 1) / LANES] = {0};
        outline_round(pair, triangle->normal, prism);
        for (int i = 0; i < ROUND_VERTICES; i++) block_set(&blocks[block_of(i)], lane_of(i), prism->vertices[i]);
        measure_insets(pair, blocks, prism);
    }
}

/* ---- points ---- */

static inline float inset_of(const Prism *prism, int vertex, int row)
{
    return prism->insets[block_of(vertex)].rows[row][lane_of(vertex)];
}

void ods_add_prism_vertices(const Prism *prism, PointList *points)
{
    for (int first = 0; first < prism->vertex_count; first += LANES)
        for (unsigned bits = lanes_bits(within_in(prism, first)); bits; bits &= bits - 1) {
            int vertex = first + lowest_bit(bits);
            add_point(points, prism->vertices[vertex], prism->triangle->normal, inset_of(prism, vertex, DEPTH_ROW),
                      prism->triangle->slot, vertex);
        }
}

/* A bit for each side that a vertex is outside. */
static inline unsigned outcode_of(const Prism *prism, int vertex)
{
    return (unsigned)(inset_of(prism, vertex, 0) < 0) | (unsigned)(inset_of(prism, vertex, 1) < 0) << 1 |
           (unsigned)(inset_of(prism, vertex, 2) < 0) << 2;
}

static void add_point_between(const Prism *prism, int tail, int head, float fraction, PointList *points)
{
    float depth = inset_of(prism, tail, DEPTH_ROW) * (1 - fraction) + inset_of(prism, head, DEPTH_ROW) * fraction;
    if (depth < 0) return;
    Vec3 from = prism->vertices[tail];
    Vec3 position = add_scaled(from, sub(prism->vertices[head], from), fraction);
    add_point(points, position, prism->triangle->normal, depth, prism->triangle->slot, NO_FEATURE);
}

/* Liang and Barsky's clipping, for an edge that is outside some side at one end, and no side at both. */
static void clip_body_edge(const Prism *prism, int tail, int head, const unsigned outcodes[2], PointList *points)
{
    Span span = {0, 1};
    for (unsigned sides = outcodes[0] | outcodes[1]; sides; sides &= sides - 1) {
        float start = inset_of(prism, tail, lowest_bit(sides));
        clip_span(&span, -start, start - inset_of(prism, head, lowest_bit(sides)));
    }
    if (span.from > span.to) return;
    if (outcodes[0]) add_point_between(prism, tail, head, (float)span.from, points);
    if (outcodes[1]) add_point_between(prism, tail, head, (float)span.to, points);
}

static void add_points_on_edges(const Prism *prism, PointList *points)
{
    for (const Edge *edge = prism->edges; edge < prism->edges + prism->edge_count; edge++) {
        int tail = edge->half[0].vertex;
        int head = edge->half[1].vertex;
        if (inset_of(prism, tail, DEPTH_ROW) < 0 && inset_of(prism, head, DEPTH_ROW) < 0) continue;
        const unsigned outcodes[2] = {outcode_of(prism, tail), outcode_of(prism, head)};
        if (!(outcodes[0] & outcodes[1]) && outcodes[0] != outcodes[1])
            clip_body_edge(prism, tail, head, outcodes, points);
    }
}

static void add_point_under(const MeshPair *pair, const Prism *prism, Vec3 point, PointList *points)
{
    const PlacedTriangle *triangle = prism->triangle;
    Span span = pair->tests->span_of_line(pair, &point, &prism->down);
    if (span.from <= span.to && span.to >= 0)
        add_point(points, add_scaled(point, prism->down, span.to), triangle->normal,
                  -span.to * dot(prism->down, triangle->normal), triangle->slot, NO_FEATURE);
}

/* A round body can bulge into the prism between its stand-in edges. */
static void add_points_under_edges(const MeshPair *pair, const Prism *prism, PointList *points)
{
    const PlacedTriangle *triangle = prism->triangle;
    Overlap overlap = {.edges = 0};
    pair->tests->clip_edges(pair, triangle, &(Vec3){0, 0, 0}, &overlap);
    for (unsigned bits = overlap.edges; bits; bits &= bits - 1) {
        Span span = overlap.spans[lowest_bit(bits)];
        add_point_under(pair, prism, point_on_edge(triangle, lowest_bit(bits), 0.5 * (span.from + span.to)), points);
    }
}

/* Deep under a ridge or a peak, a round body's lowest point along each face's normal lies in another face's column,
 * and no edge comes near it. Its centre is in some column. */
static void add_point_under_center(const MeshPair *pair, const Prism *prism, PointList *points)
{
    const PlacedTriangle *triangle = prism->triangle;
    for (int k = 0; k < 3; k++)
        if (dot(prism->inward[k], triangle->corners[k]) > pair->noise) return;
    double height = dot(triangle->normal, triangle->corners[0]);
    if (height > 0)
        add_point_under(pair, prism, scaled(prism->down, height / dot(triangle->normal, prism->down)), points);
}

static bool has_sharp_tip(const PlacedTriangle *triangle)
{
    const Vec3 *along = triangle->along;
    return min(dot(along[0], along[1]), min(dot(along[1], along[2]), dot(along[2], along[0]))) <
           0.5 * SHARPEST_CORNER * SHARPEST_CORNER - 1;
}

/* The sides of a prism are moved out by the noise, so those of a sliver meet far beyond its tip. */
static void drop_points_beyond_tips(const MeshPair *pair, const Prism *prism, int first, PointList *points)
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

void ods_add_prism_points(const MeshPair *pair, const Prism *prism, PointList *points)
{
    int first = points->count;
    bool is_sliver = has_sharp_tip(prism->triangle);
    ods_add_prism_vertices(prism, points);
    if (prism->within == prism->submerged && !is_sliver) return;
    add_points_on_edges(prism, points);
    for (int k = 0; k < 3; k++) add_point_under(pair, prism, prism->triangle->corners[k], points);
    if (!pair->hull) add_points_under_edges(pair, prism, points);
    if (!pair->hull && points->count == first) add_point_under_center(pair, prism, points);
    if (is_sliver) drop_points_beyond_tips(pair, prism, first, points);
}

void ods_add_points_on_surface(const MeshPair *pair, const Prism *prism, PointList *points)
{
    for (const Edge *edge = prism->edges; edge < prism->edges + prism->edge_count; edge++) {
        int tail = edge->half[0].vertex;
        int head = edge->half[1].vertex;
        double depths[2] = {inset_of(prism, tail, DEPTH_ROW), inset_of(prism, head, DEPTH_ROW)};
        if ((depths[0] < 0) == (depths[1] < 0)) continue;
        Vec3 from = prism->vertices[tail];
        Vec3 point = add_scaled(from, sub(prism->vertices[head], from), depths[0] / (depths[0] - depths[1]));
        Vec3 aside = cross(prism->down, sub(point, prism->vertices[depths[0] < 0 ? head : tail]));
        if (length(aside) > max(pair->inner_radius, pair->mesh.weld) && is_in_prism(pair, prism->triangle, point))
            add_point(points, point, prism->triangle->normal, 0, prism->triangle->slot, NO_FEATURE);
    }
}

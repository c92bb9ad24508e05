/* One triangle in a hull's frame, and whether the two cross.
 *
 * They do if an edge of the triangle passes through the hull. If none does, the hull's section by the triangle's plane
 * lies wholly inside the triangle or wholly outside, and any one point of the section tells which. */
#pragma once

#include "../hull/support.h"
#include "source.h"

/* Edge k runs from corner k to the next. */
typedef struct {
    NativeVec3 corners[3];
    NativeVec3 normal;
    NativeVec3 along[3];  /* the way that each edge runs */
    NativeVec3 inward[3]; /* from each edge into the triangle, square to it */
    double lengths[3];
    int32_t slot; /* its place among the near triangles */
} PlacedTriangle;

/* How far each corner of a triangle is in front of eight of the hull's planes. */
typedef struct {
    float corners[3][LANES];
} HeightBlock;

/* A hull among the triangles that are close to it. All is in the hull's frame, around its centre. */
typedef struct {
    NativeVec3 mean; /* of the geom's points */
    const Hull *hull;
    double noise; /* in a length that has been through floats */
    double weld;
    bool is_thin; /* its edges may be so sharp that floats cannot tell where they end */
    PlacedTriangle *triangles;
    int count;
    Arena *arena;
    HeightBlock *heights; /* room for all of the hull's faces */
} HullAndTriangles;

/* The part of an edge that lies in the hull, as distances from its start. */
typedef struct {
    double from, to;
} Span;

typedef struct {
    NativeVec3 point;  /* that both hold */
    NativeVec3 lowest; /* the hull's deepest vertex behind the triangle's plane */
    double depth;      /* of that vertex */
    unsigned edges;    /* a bit for each that passes through the hull */
    Span spans[3];     /* of those */
} Overlap;

static inline int next_corner(int corner) { return corner == 2 ? 0 : corner + 1; }
static inline int previous_corner(int corner) { return corner == 0 ? 2 : corner - 1; }

/* Like arena_take, but aligned for the widest registers. */
static inline void *take_aligned(Arena *arena, int count, size_t size)
{
    void *memory = arena_take(arena, count + (int)((BLOCK_ALIGNMENT + size - 1) / size), size);
    return memory ? aligned_start(memory, 0) : NULL;
}

/* `into_hull` has the rows of the hull's rotation as its basis, and its position is the hull's centre in the terrain.
 * Fails if the triangle has no area. */
static bool place_triangle(const Triangle *triangle, const Transform *into_hull, PlacedTriangle *placed)
{
    NativeVec3 edges[3];
    for (int k = 0; k < 3; k++)
        placed->corners[k] =
            v_combine(into_hull->basis, v_sub(v_load_foreign(&triangle->corners[k].x), into_hull->position));
    for (int k = 0; k < 3; k++) {
        edges[k] = v_sub(placed->corners[next_corner(k)], placed->corners[k]);
        placed->lengths[k] = v_length(edges[k]);
    }
    double longest = max(placed->lengths[0], max(placed->lengths[1], placed->lengths[2]));
    NativeVec3 area = v_cross(edges[0], edges[1]);
    double size = v_length(area);
    double rounding = DOUBLE_ROUNDING * size_of_corner(v_plain(placed->corners[0]));
    if (size <= (MIN_TRIANGLE_WIDTH * longest + rounding) * longest) return false;
    placed->normal = v_scaled(area, 1 / size);
    for (int k = 0; k < 3; k++) {
        placed->along[k] = v_scaled(edges[k], 1 / placed->lengths[k]);
        placed->inward[k] = v_cross(placed->normal, placed->along[k]);
    }
    return true;
}

static inline double height_over_triangle(const PlacedTriangle *triangle, NativeVec3 point)
{
    return v_dot(triangle->normal, v_sub(point, triangle->corners[0]));
}

static inline double inset_from_edge(const PlacedTriangle *triangle, int edge, NativeVec3 point)
{
    return v_dot(triangle->inward[edge], v_sub(point, triangle->corners[edge]));
}

static inline NativeVec3 point_on_edge(const PlacedTriangle *triangle, int edge, double distance)
{
    return v_add_scaled(triangle->corners[edge], triangle->along[edge], distance);
}

/* The part of a whole line that lies in a thin hull. If there is none, it ends before it starts. */
NEVER_INLINE Span span_in_doubles(const Hull *hull, NativeVec3 start, NativeVec3 direction)
{
    Span span = {-INFINITY, INFINITY};
    for (const Face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        double rate = v_dot(normal_of(face), direction);
        double height = v_dot(normal_of(face), start) - face->offset - DOUBLE_ROUNDING * hull->bounds.radius;
        double distance = height / max(fabs(rate), MIN_RAY_RATE);
        if (rate > 0) span.to = min(-distance, span.to);
        else span.from = max(distance, span.from);
    }
    return span;
}

ALWAYS_INLINE int is_never_clear(Lanes heights) { return !lanes_bits(lanes_above(heights, lanes_splat(0))); }

/* Fills in the site's heights. Returns a bit for each edge that is not wholly in front of some plane, or -1 if the
 * whole triangle is. */
ALWAYS_INLINE int measure_heights(const HullAndTriangles *local, const PlacedTriangle *triangle, NativeVec3 shift)
{
    Lanes3 corners[3];
    const Lanes zero = lanes_splat(0);
    Lanes clear[3] = {zero, zero, zero}; /* the most that both ends of an edge are in front of a plane */
    Lanes all_clear = zero;

    for (int k = 0; k < 3; k++) corners[k] = lanes3_of(v_sub(triangle->corners[k], shift));
    for (int i = 0; i < blocks_for(local->hull->face_count); i++) {
        Lanes3 normals = lanes3_load(&local->hull->planes[i].normal);
        Lanes offsets = lanes_add(lanes_load(local->hull->planes[i].offset), lanes_of(local->noise));
        Lanes heights[3];
        for (int k = 0; k < 3; k++) {
            heights[k] = lanes_sub(lanes3_dot(normals, corners[k]), offsets);
            lanes_store(local->heights[i].corners[k], heights[k]);
        }
        clear[0] = lanes_max(lanes_min(heights[0], heights[1]), clear[0]);
        clear[1] = lanes_max(lanes_min(heights[1], heights[2]), clear[1]);
        clear[2] = lanes_max(lanes_min(heights[2], heights[0]), clear[2]);
        all_clear = lanes_max(lanes_min(lanes_min(heights[0], heights[1]), heights[2]), all_clear);
    }
    if (!is_never_clear(all_clear)) return -1;
    return is_never_clear(clear[0]) | is_never_clear(clear[1]) << 1 | is_never_clear(clear[2]) << 2;
}

/* Each plane that one end is in front of cuts a share off that end. If nothing is left, the span ends before it starts.
 */
ALWAYS_INLINE Span clip_mesh_edge(const HullAndTriangles *local, const PlacedTriangle *triangle, int edge)
{
    const Lanes zero = lanes_splat(0);
    Lanes cut[2] = {zero, zero};
    for (int i = 0; i < blocks_for(local->hull->face_count); i++) {
        Lanes tail = lanes_load(local->heights[i].corners[edge]);
        Lanes head = lanes_load(local->heights[i].corners[next_corner(edge)]);
        Lanes scale = lanes_div(lanes_splat(1), lanes_add(lanes_abs(lanes_sub(tail, head)), lanes_splat(LANES_TINY)));
        cut[0] = lanes_max(lanes_mul(lanes_max(tail, zero), scale), cut[0]);
        cut[1] = lanes_max(lanes_mul(lanes_max(head, zero), scale), cut[1]);
    }
    double length = triangle->lengths[edge];
    return (Span){length * (1 - MIN_FRACTION) * lanes_reduce_max(cut[0]),
                  length * (1 - (1 - MIN_FRACTION) * lanes_reduce_max(cut[1]))};
}

static inline bool is_in_prism(const HullAndTriangles *local, const PlacedTriangle *triangle, NativeVec3 point)
{
    double inset = min(inset_from_edge(triangle, 0, point), inset_from_edge(triangle, 1, point));
    return min(inset, inset_from_edge(triangle, 2, point)) >= -local->noise;
}

/* For a triangle whose edges miss the hull. The point is where the line from the lowest vertex to the highest meets it.
 */
static bool holds_section(const HullAndTriangles *local, const PlacedTriangle *triangle, NativeVec3 shift,
                          Overlap *overlap)
{
    NativeVec3 highest = vertex_of(local->hull, scan_support(local->hull, triangle->normal));
    double height = height_over_triangle(triangle, v_add(highest, shift));
    if (height < 0) return false;
    double fraction = overlap->depth / (overlap->depth + height + LANES_TINY);
    overlap->point = v_add_scaled(overlap->lowest, v_sub(highest, overlap->lowest), fraction);
    return is_in_prism(local, triangle, v_add(overlap->point, shift));
}

/* Whether the hull crosses a triangle after it has been shifted. The overlap is in the shifted hull's frame. */
NEVER_INLINE bool crosses_triangle(const HullAndTriangles *local, const PlacedTriangle *triangle, NativeVec3 shift,
                                   Overlap *overlap)
{
    int edges = measure_heights(local, triangle, shift);
    if (edges < 0) return false;
    overlap->lowest = vertex_of(local->hull, scan_support(local->hull, v_neg(triangle->normal)));
    overlap->depth = -height_over_triangle(triangle, v_add(overlap->lowest, shift));
    if (overlap->depth < 0) return false;
    overlap->edges = 0;
    for (unsigned bits = (unsigned)edges; bits; bits &= bits - 1) {
        int edge = lowest_bit(bits);
        Span span = LIKELY(!local->is_thin)
                        ? clip_mesh_edge(local, triangle, edge)
                        : span_in_doubles(local->hull, v_sub(triangle->corners[edge], shift), triangle->along[edge]);
        span = overlap->spans[edge] = (Span){max(span.from, 0), min(span.to, triangle->lengths[edge])};
        overlap->edges |= (unsigned)(span.from <= span.to) << edge;
    }
    if (!overlap->edges) return holds_section(local, triangle, shift, overlap);
    int edge = lowest_bit(overlap->edges);
    overlap->point = v_sub(point_on_edge(triangle, edge, overlap->spans[edge].from), shift);
    return true;
}

static inline bool holds_corner(const Overlap *overlap, int corner)
{
    return (overlap->edges >> corner & 1) && overlap->spans[corner].from == 0;
}

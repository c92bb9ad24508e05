/* One triangle in a hull's frame, and whether the two cross.
 *
 * They do if an edge of the triangle passes through the hull. If none does, the hull's section by the triangle's plane
 * lies wholly inside the triangle or wholly outside, and any one point of the section tells which. */
#pragma once
#include "query/ray.inl"
#include "query/support.inl"
#include "shape/terrain.h"

/* Edge k runs from corner k to the next. */
typedef struct {
    NativeVec3 corners[3];
    NativeVec3 normal;
    NativeVec3 along[3];  /* the way that each edge runs */
    NativeVec3 inward[3]; /* from each edge into the triangle, square to it */
    double lengths[3];
    int32_t slot; /* its place among the near triangles */
} PlacedTriangle;

/* A hull among the triangles that are close to it. All is in the hull's frame, around its centre. */
typedef struct {
    NativeVec3 mean; /* of the geom's points */
    const Hull *hull;
    double noise; /* in a length that has been through floats */
    double weld;
    PlacedTriangle *triangles;
    int count;
    Arena *arena;
} Site;

/* The part of an edge that lies in the hull, as distances from its start. */
typedef struct {
    double from, to;
} Span;

typedef struct {
    double depth; /* of the hull's deepest vertex behind the triangle's plane */
    Span spans[3];
    unsigned edges;   /* a bit for each that passes through the hull */
    NativeVec3 point; /* that both hold */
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
static bool place_triangle(const Triangle *triangle, const Placement *into_hull, PlacedTriangle *placed)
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
    if (size <= MIN_TRIANGLE_WIDTH * longest * longest) return false;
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

/* The part of a whole line that lies in the hull. If there is none, it ends before it starts. */
ALWAYS_INLINE Span span_of_line(const Site *site, NativeVec3 start, NativeVec3 way)
{
    double nearest = -v_dot(start, way);
    NativeVec3 point = v_add_scaled(start, way, nearest);
    double radius = site->hull->radius + site->noise;
    if (v_dot(point, point) > radius * radius) return (Span){radius, -radius};
    Clipping clipping = clip_line(site->hull, point, way);
    return (Span){nearest + clipping.entry.score - site->noise, nearest + clipping.exit + site->noise};
}

/* For a triangle whose edges miss the hull. The point is where the line from the lowest vertex to the highest meets it.
 */
static bool holds_section(const Site *site, const PlacedTriangle *triangle, NativeVec3 shift, NativeVec3 lowest,
                          Overlap *overlap)
{
    NativeVec3 highest = vertex_of(site->hull, scan_support(site->hull, triangle->normal));
    double height = height_over_triangle(triangle, v_add(highest, shift));
    if (height < 0) return false;
    double share = overlap->depth / (overlap->depth + height + LANES_TINY);
    overlap->point = v_add_scaled(lowest, v_sub(highest, lowest), share);
    for (int k = 0; k < 3; k++)
        if (inset_from_edge(triangle, k, v_add(overlap->point, shift)) < -site->noise) return false;
    return true;
}

/* Whether the hull crosses a triangle after it has been shifted. The overlap is in the shifted hull's frame. */
NEVER_INLINE bool crosses_triangle(const Site *site, const PlacedTriangle *triangle, NativeVec3 shift, Overlap *overlap)
{
    NativeVec3 lowest = vertex_of(site->hull, scan_support(site->hull, v_neg(triangle->normal)));
    overlap->depth = -height_over_triangle(triangle, v_add(lowest, shift));
    if (overlap->depth < 0) return false;
    overlap->edges = 0;
    for (int k = 0; k < 3; k++) {
        Span line = span_of_line(site, v_sub(triangle->corners[k], shift), triangle->along[k]);
        overlap->spans[k] = (Span){max(line.from, 0), min(line.to, triangle->lengths[k])};
        overlap->edges |= (unsigned)(overlap->spans[k].from <= overlap->spans[k].to) << k;
    }
    if (!overlap->edges) return holds_section(site, triangle, shift, lowest, overlap);
    int edge = lowest_bit(overlap->edges);
    overlap->point = v_sub(point_on_edge(triangle, edge, overlap->spans[edge].from), shift);
    return true;
}

static inline bool holds_corner(const Overlap *overlap, int corner)
{
    return (overlap->edges >> corner & 1) && overlap->spans[corner].from == 0;
}

/* A convex polyhedron on half-edges: the step between a point cloud and a prepared hull. */
#pragma once
#include "../base/arena.h"
#include "../base/status.h"
#include "../base/vec.h"

/* It leaves its vertex with its face on the left, as seen from outside, and `next` follows it round that face. */
typedef struct {
    int32_t vertex;
    int32_t face;
    int32_t next;
} HalfEdge;

/* Its halves have the numbers 2 * edge and 2 * edge + 1. The edge has the direction of the first. */
typedef struct {
    HalfEdge half[2];
} Edge;

typedef struct {
    Vec3 origin;  /* the mean of the points; vertices are relative to it */
    double size;  /* the distance from there to the farthest point */
    bool is_flat; /* or a line or a point, as far as single precision can tell */
    int vertex_count;
    int face_count;
    int edge_count;
    Vec3 *vertices;
    Vec3 *normals;
    Edge *edges;
    int32_t *vertex_starts; /* a half-edge that leaves each vertex */
    int32_t *face_starts;   /* a half-edge of each face */
} Polyhedron;

/* The convex hull of at least one point, in the arena. It has at most `max_vertices`, unless the set is so flat that it
 * must be thickened. */
Status ods_polyhedron_from_points(const Vec3 *points, int count, int max_vertices, Polyhedron *shape, Arena *arena);

/* Of the volume, relative to the origin. */
Vec3 ods_polyhedron_centroid(const Polyhedron *shape);

/* Twice the face's area, along its normal. */
Vec3 ods_polyhedron_area(const Polyhedron *shape, int face);

static inline int edge_of(int half_edge) { return half_edge >> 1; }
static inline int twin_of(int half_edge) { return half_edge ^ 1; }
static inline HalfEdge *half_edge_at(const Edge *edges, int half_edge) { return (HalfEdge *)edges + half_edge; }
static inline int tail_of(const Edge *edges, int half_edge) { return half_edge_at(edges, half_edge)->vertex; }
static inline int head_of(const Edge *edges, int half_edge) { return tail_of(edges, twin_of(half_edge)); }
static inline int face_of(const Edge *edges, int half_edge) { return half_edge_at(edges, half_edge)->face; }
static inline int next_of(const Edge *edges, int half_edge) { return half_edge_at(edges, half_edge)->next; }

/* Loops over the half-edges round a face, and over those that leave a vertex. */
#define EACH_IN_CYCLE(half_edge, start, step) \
    for (int(half_edge) = (start), start_ = (half_edge), more_ = 1; more_; more_ = ((half_edge) = (step)) != start_)
#define AROUND_FACE(half_edge, edges, start) EACH_IN_CYCLE (half_edge, start, next_of(edges, half_edge))
#define AROUND_VERTEX(half_edge, edges, start) EACH_IN_CYCLE (half_edge, start, next_of(edges, twin_of(half_edge)))

static inline Vec3 tail_position_of(const Polyhedron *shape, int half_edge)
{
    return shape->vertices[tail_of(shape->edges, half_edge)];
}

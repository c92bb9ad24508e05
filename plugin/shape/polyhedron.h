/* A convex polyhedron on half-edges: the step between a point cloud and a prepared hull. */
#ifndef ODESAT_SHAPE_POLYHEDRON_H
#define ODESAT_SHAPE_POLYHEDRON_H

#include "base/arena.h"
#include "base/status.h"
#include "base/vec.h"

/* An edge holds two half-edges, numbered 2 * edge and 2 * edge + 1. Half-edge k of the two leaves vertex[k], with
 * face[k] on its left as seen from outside, and next[k] follows it round that face. */
typedef struct {
    int32_t vertex[2];
    int32_t face[2];
    int32_t next[2];
} Edge;

typedef struct {
    Vec3 origin;  /* the mean of the points; vertices are relative to it */
    double size;  /* the distance from there to the farthest point */
    bool is_flat; /* or a line or a point, as far as single precision can tell */
    int vertex_count;
    int face_count;
    int edge_count;
    Vec3 *vertices; /* in the order of the input */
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
static inline int tail_of(const Edge *edges, int half_edge) { return edges[edge_of(half_edge)].vertex[half_edge & 1]; }
static inline int head_of(const Edge *edges, int half_edge) { return tail_of(edges, twin_of(half_edge)); }
static inline int face_of(const Edge *edges, int half_edge) { return edges[edge_of(half_edge)].face[half_edge & 1]; }
static inline int next_of(const Edge *edges, int half_edge) { return edges[edge_of(half_edge)].next[half_edge & 1]; }

/* Loops over the half-edges round a face, and over those that leave a vertex. */
#define EACH_IN_CYCLE(half_edge, start, step) \
    for (int(half_edge) = (start), start_ = (half_edge), more_ = 1; more_; more_ = ((half_edge) = (step)) != start_)
#define AROUND_FACE(half_edge, edges, start) EACH_IN_CYCLE(half_edge, start, next_of(edges, half_edge))
#define AROUND_VERTEX(half_edge, edges, start) EACH_IN_CYCLE(half_edge, start, next_of(edges, twin_of(half_edge)))

static inline Vec3 tail_position_of(const Polyhedron *shape, int half_edge)
{
    return shape->vertices[tail_of(shape->edges, half_edge)];
}

#endif

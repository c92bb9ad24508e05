/* The part of a body that lies behind a triangle, within the prism that the triangle sweeps out. Its corners are the
 * face's candidate points: the body's own vertices, the points where its edges leave the prism, and those where the
 * prism's edges leave the body. The deepest says how far the body must move along the normal to be free. */
#pragma once
#include "pair.h"

/* For eight vertices: how far inside each side of the prism, and how far behind the triangle. */
enum { DEPTH_ROW = 3 };
typedef struct {
    float rows[4][LANES];
} InsetBlock;

/* A round body has no vertices or edges. The line along its lowest side stands in for them, and for a cylinder also
 * an octagon in its lower rim. */
enum { RIM_CORNERS = 8, ROUND_VERTICES = RIM_CORNERS + 1 };

typedef struct {
    Vec3 down;      /* the direction of the sweep */
    Vec3 inward[3]; /* of its sides */
    const PlacedTriangle *triangle;
    InsetBlock *insets; /* room for all of the vertices */
    const Vec3 *vertices;
    const Edge *edges;
    int vertex_count, edge_count;
    int submerged; /* how many vertices are behind the triangle's plane */
    int within;    /* and how many of those are in the prism */
    Vec3 round_vertices[ROUND_VERTICES];
} Prism;

static inline int vertex_count_of(const MeshPair *pair)
{
    return pair->hull ? pair->hull->vertex_count : ROUND_VERTICES;
}

/* The prism that runs against a direction: the triangle's normal, or a heightfield's up, whose columns fill the ground
 * with no gaps between them. It must not be moved afterwards. */
void ods_measure_prism(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 up, InsetBlock *insets, Prism *prism);

void ods_add_prism_vertices(const Prism *prism, PointList *points);

/* Those vertices, and all other corners of the part. */
void ods_add_prism_points(const MeshPair *pair, const Prism *prism, PointList *points);

/* Adds the points where the body's edges pass through the triangle. One that is nearly over its edge's submerged end is
 * left out: that end holds the body as well, and pushes it out too. */
void ods_add_points_on_surface(const MeshPair *pair, const Prism *prism, PointList *points);

/* Groups the triangles of a convex mesh into regions, each of which becomes one face. */
#pragma once
#include "quickhull.h"

/* A region is named by its seed: the triangle that gives it its plane. Its boundary is one loop of half-edges, and is a
 * convex polygon of those points at which three or more regions meet. */
typedef struct {
    const Mesh *mesh;
    int32_t *seed;   /* for each slot of the mesh; -1 in an unused one */
    int32_t *start;  /* unless all are triangles, for each seed: a half-edge of the boundary that leaves a corner */
    int32_t *degree; /* for each point: how many boundaries pass through it */
    bool all_are_triangles;
} Regions;

Status ods_find_regions(const Mesh *mesh, Regions *regions, Arena *arena);

static inline bool is_on_boundary(const Regions *regions, int half_edge)
{
    return regions->seed[triangle_of(half_edge)] != regions->seed[triangle_of(mesh_twin(regions->mesh, half_edge))];
}

static inline int next_on_boundary(const Regions *regions, int half_edge)
{
    int next = next_in_triangle(half_edge);
    while (!is_on_boundary(regions, next)) next = next_in_triangle(mesh_twin(regions->mesh, next));
    return next;
}

static inline bool leaves_corner(const Regions *regions, int half_edge)
{
    return regions->degree[mesh_tail(regions->mesh, half_edge)] > 2;
}

/* Follows the boundary to the next corner. Returns the half-edge that leaves there, and gives the one that arrives. */
static inline int next_outline_corner(const Regions *regions, int half_edge, int *arriving)
{

    do {
        *arriving = half_edge;
        half_edge = next_on_boundary(regions, half_edge);
    } while (!leaves_corner(regions, half_edge));
    return half_edge;
}

/* Whether a body crosses one triangle, and the best axis if it does. */
#pragma once
#include "pair.h"

/* After the body has been shifted. The overlap is in the shifted body's frame. */
bool ods_crosses_triangle(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 shift, Overlap *overlap);

/* The least deep among the triangle's whole plane, and those of its edges and corners that lie in the body. */
TriangleAxis ods_best_triangle_axis(const MeshPair *pair, const PlacedTriangle *triangle, const Overlap *overlap,
                                    Adjacency *adjacency);

/* Whether the body no longer crosses a triangle once it has moved so far along a normal. */
static inline bool is_freed_after(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 normal, double distance)
{
    Overlap overlap;
    return !ods_crosses_triangle(pair, triangle, scaled(normal, distance), &overlap);
}

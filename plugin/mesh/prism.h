/* The part of a hull that lies behind a triangle, within the prism that the triangle sweeps out. Its corners are the
 * face's candidate points: the hull's own vertices, the points where its edges leave the prism, and those where the
 * prism's edges leave the hull. The deepest says how far the hull must move along the normal to be free. */
#pragma once
#include "../geometry/reduction.h"
#include "pair.h"

static inline Prism prism_behind(const PlacedTriangle *triangle, InsetBlock *insets)
{
    return (Prism){
        neg(triangle->normal), {triangle->inward[0], triangle->inward[1], triangle->inward[2]}, triangle, insets};
}

/* A heightfield's columns fill the ground under it, with no gaps between them. */
static inline Prism column_under(const PlacedTriangle *triangle, Vec3 up, InsetBlock *insets)
{
    Prism prism = {.down = neg(up), .triangle = triangle, .insets = insets};
    for (int k = 0; k < 3; k++) {
        Vec3 inward = cross(up, triangle->along[k]);
        prism.inward[k] = scaled(inward, 1 / (length(inward) + LANES_TINY));
    }
    return prism;
}

static inline float inset_of(const Prism *prism, int vertex, int row)
{
    return prism->insets[block_of(vertex)].rows[row][lane_of(vertex)];
}

static inline bool has_sharp_tip(const PlacedTriangle *triangle)
{
    const Vec3 *along = triangle->along;
    return min(dot(along[0], along[1]), min(dot(along[1], along[2]), dot(along[2], along[0]))) <
           0.5 * SHARPEST_CORNER * SHARPEST_CORNER - 1;
}

/* For a prism that has been measured. Without `clips`, it adds only the hull's own vertices. */
void ods_add_prism_points(const MeshPair *pair, const Prism *prism, bool clips, PointList *points);

/* The sides of a prism are moved out by the noise, so those of a sliver meet far beyond its tip. */
void ods_drop_points_beyond_tips(const MeshPair *pair, const Prism *prism, int first, PointList *points);

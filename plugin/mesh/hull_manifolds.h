/* The manifold of a hull and each triangle that crosses it, and the stages that work on those manifolds. */
#pragma once
#include "../geometry/reduction.h"
#include "hull_search.h"

/* A triangle is compared with no more pushes than this, so that time does not grow with the square of their number. */
enum { MAX_RIVALS = 6 };

/* A triangle that crosses the hull, with the best axis of its edges and corners, or else that of its whole plane. */
typedef struct {
    TriangleAxis axis;
    Overlap overlap;
    const PlacedTriangle *triangle;
} TriangleHit;

typedef struct {
    TriangleAxis axis;
    const PlacedTriangle *triangle;
    const PlacedTriangle *obstacle; /* in an escape, the other triangle that it frees the hull from; else null */
    int first_point, point_count;
    int submerged; /* how many of the hull's vertices are behind the triangle's plane */
    bool is_redundant;
} TriangleManifold;

typedef struct {
    TriangleManifold *at;
    int count;
    PointList points;
    InsetBlock *insets;
    TriangleHit *waiting; /* the triangles that cross the hull but have not pushed */
    int waiting_count;
} TriangleManifolds;

/* The next tile of a floor may begin at an open edge, and a hull that rests there has sunk a little into both. So an
 * open edge does not push aside while the face's own push is this short. */
static inline bool steps_over_borders(const HullMeshPair *pair, const TriangleAxis *face)
{
    return face->depth < BORDER_STEP * pair->hull->bounds.size;
}

/* ---- hull_manifolds.c ---- */

/* Along the triangle's edge, to where the hull's edge passes it. */
double ods_distance_to_crossing(const HullMeshPair *pair, const PlacedTriangle *triangle, const TriangleAxis *axis);

/* Whether the axis belongs to two features that really lie over each other, and not just to their planes or lines. */
bool ods_is_direct(const HullMeshPair *pair, const TriangleHit *hit);

/* Adds the push of a meeting that is direct, or else fails. */
bool ods_add_direct_manifold(const HullMeshPair *pair, const TriangleHit *hit, TriangleManifolds *manifolds);

/* Most triangles that are met only indirectly lie around a direct contact, and cross the hull because that has sunk in.
 * Those add nothing, and go on waiting. The others are parts of a patch, or of a crease that a vertex has sunk into. */
void ods_add_indirect_manifolds(const HullMeshPair *pair, TriangleManifolds *manifolds);

/* The direct pushes come first, since they may spare the others. */
void ods_add_manifolds(const HullMeshPair *pair, TriangleManifolds *manifolds);

/* For a triangle of a heightfield that a buried hull lies under. */
void ods_add_lift(const HullMeshPair *pair, const PlacedTriangle *triangle, Vec3 up, TriangleManifolds *manifolds);

/* ---- hull_internal_edges.c ---- */

/* The addresses of some hits or manifolds, the shallowest first; or null. Both types start with their axis. */
void **ods_sort_by_depth(void *items, int count, size_t size, Arena *arena);

bool ods_is_freed_by(const HullMeshPair *pair, const TriangleManifold *manifold, const TriangleAxis *other);

/* A triangle that waits in the shadow of a push that is dropped gets its turn after all. */
void ods_keep_needed_manifolds(const HullMeshPair *pair, TriangleManifolds *manifolds);

bool ods_is_one_plane(const HullMeshPair *pair, const TriangleManifolds *manifolds);

/* On a plane that lies under all of the submerged vertices, those are the contacts. The other points only show where
 * the plane happens to be cut into triangles. Fails if some vertex is not among the points. */
bool ods_drop_seam_points(const HullMeshPair *pair, TriangleManifolds *manifolds);

/* ---- hull_sides.c ---- */

/* Takes out the waiting meetings on the side of a wall that has the longer push. Each is tried against the shortest few
 * that have different normals. Returns the longest push that any gave way to, or 0. */
double ods_drop_far_sides(const HullMeshPair *pair, TriangleManifolds *manifolds);

double ods_greatest_depth(const PointList *points);

/* A plank that has pierced the surface, and is held only at its tip, swings about the tip until all of it is behind the
 * surface. So a hull that is in deeper than it is thick is also held where it enters. */
void ods_hold_where_pierced(const HullMeshPair *pair, TriangleManifolds *manifolds);

/* ---- hull_nearby_features.c ---- */

const TriangleManifold *ods_deepest_manifold(const TriangleManifolds *manifolds);

/* To get out sideways, the hull must move by the width of its section. The cone from its deepest vertex to its
 * inscribed sphere shows that to be over half of the depth, unless the hull is slender along the push; or unless the
 * section is cut short by a neighbour, which then pushes from the side. */
bool ods_may_have_shorter_axis(const HullMeshPair *pair, const TriangleManifold *stuck,
                               const TriangleManifolds *manifolds);

/* Adds a push that makes the stuck one needless, if there is one. The site must reach out to half of its depth. */
void ods_add_nearby_feature(const HullMeshPair *pair, const TriangleManifold *stuck, TriangleManifolds *manifolds);

/* The manifold of a body and each triangle that crosses it, and the stages that work on those manifolds.
 *
 * A manifold's push is a move of the body along its normal, by its depth. It frees a triangle if the body no longer
 * crosses that one afterwards. */
#pragma once
#include "prism.h"

/* A triangle is compared with no more manifolds than this, so that time does not grow with the square of their
 * number. */
enum { MAX_RIVALS = 6 };

/* A triangle that crosses the body, with the best axis of its edges and corners, or else that of its whole plane. */
typedef struct {
    TriangleAxis axis;
    Overlap overlap;
    const PlacedTriangle *triangle;
} TriangleHit;

typedef struct {
    TriangleAxis axis;
    const PlacedTriangle *triangle;
    const PlacedTriangle *obstacle; /* another triangle that it stands for, or null */
    int first_point, point_count;
    int submerged; /* how many of the body's vertices are behind the triangle's plane */
    bool is_redundant;
} TriangleManifold;

typedef struct {
    TriangleManifold *at;
    int count;
    PointList points;
    InsetBlock *insets;
    TriangleHit *waiting; /* the hits that have no manifold yet */
    int waiting_count;
} TriangleManifolds;

/* Whether the body is so little deep in a face that the face's open edges are ignored. The next tile of a floor may
 * begin at such an edge, and must not stop a body that has sunk a little into both. */
static inline bool steps_over_borders(const MeshPair *pair, const TriangleAxis *face)
{
    return face->depth < BORDER_STEP * pair->bounds.size;
}

/* ---- manifolds.c ---- */

/* Whether a hit is direct: its axis belongs to two features that really lie over each other, and not just to their
 * planes or lines. */
bool ods_is_direct(const MeshPair *pair, const TriangleHit *hit);

/* Adds the manifold of a direct hit. Fails for any other. */
bool ods_add_direct_manifold(const MeshPair *pair, const TriangleHit *hit, TriangleManifolds *manifolds);

/* Most indirect hits only lie around a direct contact, and cross the body because that has sunk in. Those go on
 * waiting. The others are parts of a patch, or of a crease that a vertex has sunk into, and get a manifold. */
void ods_add_indirect_manifolds(const MeshPair *pair, TriangleManifolds *manifolds);

/* For all waiting hits. The direct ones come first, since they may make the others needless. */
void ods_add_manifolds(const MeshPair *pair, TriangleManifolds *manifolds);

/* For a triangle of a heightfield that a buried body lies under. */
void ods_add_lift(const MeshPair *pair, const PlacedTriangle *triangle, Vec3 up, TriangleManifolds *manifolds);

/* ---- internal_edges.c ---- */

/* The addresses of some hits or manifolds, the shallowest first; or null. Both types start with their axis. */
void **ods_sort_by_depth(void *items, int count, size_t size, Arena *arena);

/* Whether a clearly shallower axis frees a manifold's triangle too. */
bool ods_is_freed_by(const MeshPair *pair, const TriangleManifold *manifold, const TriangleAxis *other);

/* Drops each manifold that another makes redundant. A hit that waited because of a dropped one gets its turn after
 * all. */
void ods_keep_needed_manifolds(const MeshPair *pair, TriangleManifolds *manifolds);

bool ods_is_one_plane(const MeshPair *pair, const TriangleManifolds *manifolds);

/* On a plane that lies under all of the submerged vertices, those are the contacts. The other points only show where
 * the plane happens to be cut into triangles. Fails if some vertex is not among the points. */
bool ods_drop_seam_points(const MeshPair *pair, TriangleManifolds *manifolds);

/* ---- sides.c ---- */

/* Where the body crosses both sides of a thin wall, drops the hits on the side that it is deeper in. Returns the
 * greatest depth of a near side that made it do so, or 0. */
double ods_drop_far_sides(const MeshPair *pair, TriangleManifolds *manifolds);

double ods_greatest_depth(const PointList *points);

/* A plank that has pierced the surface, and is held only at its tip, swings about the tip until all of it is behind the
 * surface. So a body that is in deeper than it is thick is also held where it enters. */
void ods_hold_where_pierced(const MeshPair *pair, TriangleManifolds *manifolds);

/* ---- nearby_features.c ---- */

const TriangleManifold *ods_deepest_manifold(const TriangleManifolds *manifolds);

/* Whether the deepest manifold might be more than twice as deep as some move to the side. For that move, the body must
 * clear the width of its section. That is over half of the depth unless the body is slender along the normal, or a
 * neighbouring triangle cuts the section short. */
bool ods_may_have_shorter_axis(const MeshPair *pair, const TriangleManifold *stuck, const TriangleManifolds *manifolds);

/* Adds a manifold that makes the `stuck` one redundant, if there is one. The local mesh must reach half its depth
 * out. */
void ods_add_nearby_feature(const MeshPair *pair, const TriangleManifold *stuck, TriangleManifolds *manifolds);

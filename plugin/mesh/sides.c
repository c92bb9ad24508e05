/* Which side of the surface a body belongs on. A triangle pushes toward its front, however deep the body has sunk. So a
 * body that crosses both sides of a thin wall would be pushed both ways, and one side has to give way. */
#include "crossing.h"
#include "manifolds.h"

static inline bool are_opposed(Vec3 a, Vec3 b) { return dot(a, b) < -SIDEWAYS; }

/* Of two normals that are opposed, at least one is far from any third. */
static bool may_have_opposed(const TriangleHit *hits, int count)
{
    for (int i = 1; i < count; i++)
        if (dot(hits[i].axis.normal, hits[0].axis.normal) < SIDEWAYS) return true;
    return false;
}

/* Two walls that face each other are opposed too, but neither lies behind the other, and both must hold the body. */
static bool yields_to(const MeshPair *pair, const TriangleHit *hit, const TriangleHit *shorter)
{
    const TriangleAxis *axis = &shorter->axis;
    return are_opposed(hit->axis.normal, axis->normal) &&
           height_over_triangle(shorter->triangle, hit->overlap.point) <= pair->mesh.weld &&
           is_freed_after(pair, hit->triangle, axis->normal, axis->depth + 0.5 * pair->mesh.weld);
}

double ods_drop_far_sides(const MeshPair *pair, TriangleManifolds *manifolds)
{
    TriangleHit *hits = manifolds->waiting;
    int count = manifolds->waiting_count;
    if (!may_have_opposed(hits, count)) return 0;
    double relied_on = 0;
    void **sorted = ods_sort_by_depth(hits, count, sizeof *hits, pair->mesh.arena);
    if (!sorted) return 0;

    const TriangleHit *rivals[MAX_RIVALS];
    int rival_count = 0;
    for (int i = 0; i < count; i++) {
        TriangleHit *hit = sorted[i];
        bool is_new = true;
        for (int k = 0; k < rival_count && hit->triangle; k++) {
            is_new &= !is_same_normal(hit->axis.normal, rivals[k]->axis.normal);
            if (!yields_to(pair, hit, rivals[k])) continue;
            hit->triangle = NULL;
            relied_on = max(rivals[k]->axis.depth, relied_on);
        }
        if (hit->triangle && is_new && rival_count < MAX_RIVALS) rivals[rival_count++] = hit;
    }

    manifolds->waiting_count = 0;
    for (int i = 0; i < count; i++)
        if (hits[i].triangle) hits[manifolds->waiting_count++] = hits[i];
    return relied_on;
}

double ods_greatest_depth(const PointList *points)
{
    double depth = 0;
    for (int i = 0; i < points->count; i++) depth = max(points->at[i].depth, depth);
    return depth;
}

void ods_hold_where_pierced(const MeshPair *pair, TriangleManifolds *manifolds)
{
    if (ods_greatest_depth(&manifolds->points) <= max(pair->inner_radius, pair->mesh.weld)) return;
    for (const TriangleManifold *manifold = manifolds->at; manifold < manifolds->at + manifolds->count; manifold++) {
        if (manifold->axis.kind != AXIS_OF_FACE) continue;
        Prism prism;
        ods_measure_prism(pair, manifold->triangle, manifold->triangle->normal, manifolds->insets, &prism);
        ods_add_points_on_surface(pair, &prism, &manifolds->points);
    }
}

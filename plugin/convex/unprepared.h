/* What GJK can tell about two solids before any hull is built: that they are clearly apart, or whether they overlap at
 * all.
 *
 * Whether a hull is at hand depends on other threads and on evictions, and no answer may. So "clearly" means beyond the
 * contract's band, where the search on hulls is bound to agree. */
#pragma once
#include "../collider/collider.h"

typedef struct {
    ConvexView views[2];
    double radii[2]; /* bounding, around each geom's origin */
    Pose b_in_a;
} ViewPair;

/* For two solids, or a solid and a ray. */
Status ods_view_pair(const Collider *collider, const Shape *a, const Shape *b, ViewPair *pair);

/* What GJK leaves out: the two views' radii. */
static inline double radii_of(const ViewPair *pair) { return pair->views[0].radius + pair->views[1].radius; }

/* Cores that are no farther apart than this may overlap. */
static inline double rounding_of(const ViewPair *pair)
{
    return MIN_OFFSET * (pair->radii[0] + pair->radii[1]) + HULL_SMALLEST;
}

/* A first guess at the axis. */
static inline Vec3 line_between(const ViewPair *pair)
{
    Vec3 between = pair->b_in_a.position;
    return squared_length(between) > HULL_SMALLEST * HULL_SMALLEST ? unit(between) : (Vec3){0, 0, 1};
}

/* Makes the cache entry of a new pair. Returns null if the geoms are so far apart that they deserve none. */
CacheEntry *ods_new_entry(Collider *collider, const Shape shapes[2]);

/* Finds or builds the hulls that `stored` still lacks. If GJK on the points shows the pair to be apart first, it leaves
 * `stored[0]` null. */
Status ods_fetch_hulls(Collider *collider, const Shape *const shapes[2], CachedPair *cached, StoredHull *stored[2]);

/* The slow half of find_hull_unless_apart. */
Status ods_fetch_first_hull(Collider *collider, const Shape shapes[2], StoredHull *stored[2]);

/* For CONTACTS_UNIMPORTANT. The contact is a point that both solids hold, with a depth of zero. */
Status ods_collide_yes_or_no(Collider *collider, const Shape shapes[2], Manifold *manifold);

/* The same for a sphere or a ray, which have no cache entry. It gives null if the hull is not needed, or on a
 * failure. */
ALWAYS_INLINE Status find_hull_unless_apart(Collider *collider, const Shape shapes[2], StoredHull **stored)
{
    begin_reading_hulls(&collider->hull_cache);
    *stored = hinted_hull(&collider->hull_cache, shapes[0].points);
    if (LIKELY(*stored)) return STATUS_OK;
    StoredHull *fetched[2] = {NULL, NULL};
    Status status = ods_fetch_first_hull(collider, shapes, fetched);
    *stored = fetched[0];
    return status;
}

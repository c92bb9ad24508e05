/* The overlay's two maps, as seen along `up`: the surface's triangles, and the features where the body's map meets it.
 * overlay.inl explains the method. */
#pragma once
#include "pair.h"

ALWAYS_INLINE unsigned positive_bits(Lanes a) { return lanes_bits(lanes_above(a, lanes_splat(0))); }

/* Eight triangles in the body's frame. A lane without one has a plane that nothing is under. */
typedef struct {
    VecBlock corners[3];
    PlaneBlock face;
    PlaneBlock walls[3];     /* upright, through each edge, facing inward */
    float lift_rates[LANES]; /* how far the body must rise for each unit of depth in the face */
} OverlayBlock;

/* A point of the body that lies under an edge or a corner of the surface. Each triangle there finds the same bits for
 * it, so adding up what they report tells how the surface lies around it, with no search for neighbours. */
typedef struct {
    float point[3];
    float lift;
    float normal[3];      /* of the two features that meet there */
    float opening[3];     /* the sum of the walls' normals. Those of a shared edge cancel */
    float rise, bend;     /* how steeply each triangle rises along the normal: the most, and the sum */
    float cosines[2];     /* between the normal and the triangles': the greatest and the least */
    int32_t triangles[2]; /* that have those, as counted in the blocks */
    int32_t next;         /* in its chain of the hash table, from 1 */
} Feature;

typedef struct {
    Lanes3 ups; /* `up` in each lane */
    Vec3 up;
    const MeshPair *pair;
    OverlayBlock *blocks;
    int32_t *slots; /* of the triangles, among the near ones */
    int count;
    Feature *features;
    int feature_count, feature_capacity;
    int32_t *chains;
    uint32_t chain_mask;
    PointList points;
    float greatest_lift; /* of those points */
} Overlay;

static inline Vec3 face_normal_of(const Overlay *overlay, int triangle)
{
    return block_get(&overlay->blocks[block_of(triangle)].face.normal, lane_of(triangle));
}

ALWAYS_INLINE Lanes3 direction_of_edge(const OverlayBlock *block, int from, int to)
{
    return lanes3_unit(lanes3_sub(lanes3_load(&block->corners[to]), lanes3_load(&block->corners[from])));
}

ALWAYS_INLINE Lanes least_inset_of(const OverlayBlock *block, Lanes3 point)
{
    return lanes_min(lanes_min(height_over(&block->walls[0], point), height_over(&block->walls[1], point)),
                     height_over(&block->walls[2], point));
}

/* A lift along up is at most twice the depth. So the contact goes one depth under the surface, and is then no farther
 * than that from the body either. */
ALWAYS_INLINE void add_lifted_point(Overlay *overlay, Vec3 point, float lift, Vec3 normal, int triangle)
{
    double depth = lift * dot(normal, overlay->up);
    add_point(&overlay->points, add_scaled(point, overlay->up, lift - depth), normal, depth, overlay->slots[triangle],
              NO_FEATURE);
    overlay->greatest_lift = lift > overlay->greatest_lift ? lift : overlay->greatest_lift;
}

/* ---- a point of the body under a face ---- */

NEVER_INLINE void add_face_points(Overlay *overlay, const OverlayBlock *block, unsigned bits, const VecBlock *points,
                                  const float *heights)
{
    for (; bits; bits &= bits - 1) {
        int lane = lowest_bit(bits);
        add_lifted_point(overlay, block_get(points, lane), -heights[lane] * block->lift_rates[lane],
                         block_get(&block->face.normal, lane), (int)(block - overlay->blocks) * LANES + lane);
    }
}

ALWAYS_INLINE void offer_face_points(Overlay *overlay, const OverlayBlock *block, unsigned bits, Lanes3 points,
                                     Lanes heights)
{
    if (!bits) return;
    VecBlock stored;
    float stored_heights[LANES];
    lanes3_store(&stored, points);
    lanes_store(stored_heights, heights);
    add_face_points(overlay, block, bits, &stored, stored_heights);
}

/* ---- a point of the body under an edge or a corner ---- */

/* What eight triangles report of such a point. */
typedef struct {
    VecBlock points, normals, openings;
    float lifts[LANES], rises[LANES], cosines[LANES];
} FeatureReports;

ALWAYS_INLINE bool are_equal(const float a[3], const float b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* A vertex that lies right under an edge is the end of several of the body's edges, so the normal counts too. Null if
 * memory is short. */
ALWAYS_INLINE Feature *feature_at(Overlay *overlay, const FeatureReports *reports, int lane)
{
    const float point[3] = {reports->points.x[lane], reports->points.y[lane], reports->points.z[lane]};
    const float normal[3] = {reports->normals.x[lane], reports->normals.y[lane], reports->normals.z[lane]};
    uint32_t bits[3];
    for (int k = 0; k < 3; k++) memcpy(&bits[k], &(float){point[k] + 0.0f}, sizeof *bits); /* with no negative zero */
    uint64_t hash = stirred(bits[0] | (uint64_t)bits[1] << 32, (uint64_t)bits[2] << 16);
    int32_t *chain = &overlay->chains[(uint32_t)hash & overlay->chain_mask];
    for (int number = *chain; number; number = overlay->features[number - 1].next) {
        Feature *feature = &overlay->features[number - 1];
        if (are_equal(feature->point, point) && are_equal(feature->normal, normal)) return feature;
    }
    if (!LIKELY(overlay->feature_count < overlay->feature_capacity)) {
        int capacity = 4 * overlay->feature_capacity + 32;
        Feature *larger =
            arena_enlarge(overlay->points.arena, overlay->features, overlay->feature_count, capacity, sizeof *larger);
        if (!larger) return NULL;
        overlay->features = larger;
        overlay->feature_capacity = capacity;
    }
    Feature *feature = &overlay->features[overlay->feature_count];
    *feature = (Feature){{point[0], point[1], point[2]},
                         reports->lifts[lane],
                         {normal[0], normal[1], normal[2]},
                         .rise = -1,
                         .cosines = {-2, 2},
                         .next = *chain};
    *chain = ++overlay->feature_count;
    return feature;
}

NEVER_INLINE void add_reports(Overlay *overlay, const OverlayBlock *block, unsigned bits, const FeatureReports *reports)
{
    for (; bits; bits &= bits - 1) {
        int lane = lowest_bit(bits);
        Feature *feature = feature_at(overlay, reports, lane);
        if (!feature) return;
        float rise = reports->rises[lane];
        float cosine = reports->cosines[lane];
        feature->opening[0] += reports->openings.x[lane];
        feature->opening[1] += reports->openings.y[lane];
        feature->opening[2] += reports->openings.z[lane];
        feature->rise = rise > feature->rise ? rise : feature->rise;
        feature->bend += rise;
        int triangle = (int)(block - overlay->blocks) * LANES + lane;
        if (cosine > feature->cosines[0]) feature->cosines[0] = cosine, feature->triangles[0] = triangle;
        if (cosine <= feature->cosines[1]) feature->cosines[1] = cosine, feature->triangles[1] = triangle;
    }
}

/* For points of the body in one wall. The surface is square to `tangents` there, along the body. */
ALWAYS_INLINE void offer_wall_points(Overlay *overlay, const OverlayBlock *block, int edge, unsigned bits,
                                     Lanes3 points, Lanes3 tangents)
{
    Lanes heights = height_over(&block->face, points);
    Lanes3 wall = lanes3_load(&block->walls[edge].normal);
    Lanes3 level = lanes3_cross(wall, overlay->ups);
    Lanes from_tail = lanes3_dot(level, lanes3_sub(points, lanes3_load(&block->corners[edge])));
    Lanes to_head = lanes3_dot(level, lanes3_sub(lanes3_load(&block->corners[next_corner(edge)]), points));
    bits &= lanes_bits(lanes_at_least(lanes_min(from_tail, to_head), lanes_splat(0))) &
            lanes_bits(lanes_at_least(lanes_splat(0), heights));
    if (!bits) return;

    Lanes3 normals = lanes3_cross(direction_of_edge(block, edge, next_corner(edge)), tangents);
    Lanes sign = lanes_and(lanes3_dot(normals, overlay->ups), lanes_splat(-0.0f));
    normals = lanes3_scaled(normals, lanes_xor(lanes3_inverse_length(normals), sign));
    Lanes3 face = lanes3_load(&block->face.normal);
    Lanes rates = lanes_load(block->lift_rates);
    Lanes fall = lanes_mul(lanes3_dot(wall, face), rates); /* of the triangle, for a level step inward */
    FeatureReports reports;
    lanes3_store(&reports.points, points);
    lanes3_store(&reports.normals, normals);
    lanes3_store(&reports.openings, wall);
    lanes_store(reports.lifts, lanes_mul(lanes_abs(heights), rates));
    lanes_store(reports.rises,
                lanes_sub(lanes3_dot(normals, wall), lanes_mul(lanes3_dot(normals, overlay->ups), fall)));
    lanes_store(reports.cosines, lanes3_dot(normals, face));
    add_reports(overlay, block, bits, &reports);
}

/* For one corner of each triangle, which lies so far over the body's underside. The normals point into the body. */
ALWAYS_INLINE void offer_corners(Overlay *overlay, const OverlayBlock *block, int corner, unsigned bits, Lanes lifts,
                                 Lanes3 normals)
{
    int previous = previous_corner(corner);
    FeatureReports reports;
    lanes3_store(&reports.points, lanes3_sub(lanes3_load(&block->corners[corner]), lanes3_scaled(overlay->ups, lifts)));
    lanes3_store(&reports.normals, normals);
    lanes3_store(&reports.openings,
                 lanes3_add(lanes3_load(&block->walls[corner].normal), lanes3_load(&block->walls[previous].normal)));
    lanes_store(reports.lifts, lifts);
    lanes_store(reports.rises, lanes_max(lanes3_dot(normals, direction_of_edge(block, corner, next_corner(corner))),
                                         lanes3_dot(normals, direction_of_edge(block, corner, previous))));
    lanes_store(reports.cosines, lanes3_dot(normals, lanes3_load(&block->face.normal)));
    add_reports(overlay, block, bits, &reports);
}

/* A bit for each lane of a block that holds a triangle. */
ALWAYS_INLINE unsigned lanes_in_use(const Overlay *overlay, const OverlayBlock *block)
{
    return lanes_bits(lanes_first(overlay->count - (int)(block - overlay->blocks) * LANES));
}

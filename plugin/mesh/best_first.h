/* A search of a whole mesh for the triangles with the lowest scores, by branch and bound. A score is a convex shape's
 * distance from a triangle, or if the shape moves, how far it gets before it touches.
 *
 * Scores are bounded in lanes: those of boxes in best_first.inl, and those of triangles in lane_gjk.inl. */
#pragma once
#include "../simd/blocks.h"
#include "source.h"

/* A convex shape around its mean, with the mesh's axes: some points, swept by a disc and then by a ball. */
typedef struct {
    float (*points)[3];
    uint32_t count;
    float disc_axis[3], disc_radius, ball_radius;
    float low[3], high[3], radius; /* of all that */
    Vec3 center;                   /* the mean, in the mesh's frame */
    bool moves;
    float frame[3][3];      /* if it does, the last row is its direction */
    float inverse_rates[3]; /* of that direction's parts */
} LaneShape;

static inline void set_floats(float to[3], Vec3 v) { to[0] = (float)v.x, to[1] = (float)v.y, to[2] = (float)v.z; }

/* What the lanes can tell about each of eight triangles. */
typedef struct {
    float lower[LANES]; /* no more than the score */
    /* The rest is for a shape that does not move. */
    float upper[LANES];
    VecBlock normals;     /* from the triangle to the shape, roughly */
    float corners[LANES]; /* those of the part of the triangle that is nearest: see corners_of */
} Estimates;

/* A float's last bits are then those of a whole number. */
#define NO_CORNERS 0x1p23f

/* A bit for each. */
static inline unsigned corners_of(const Estimates *estimates, int lane)
{
    return (unsigned)(estimates->corners[lane] - NO_CORNERS);
}

/* A walk of a trimesh's tree, which pauses when it has a block of leaves, or its stack is nearly full. */
typedef struct {
    const TreeNode **stack; /* of nodes that are yet to be tested */
    int depth, capacity;
    int32_t leaves[3 * LANES + 1]; /* the most promising is last */
    int leaf_count;
} TreeWalk;

typedef struct {
    void (*walk_tree)(const LaneShape *shape, double limit, TreeWalk *walk);
    /* For up to eight boxes, which lie around the shape's centre. No triangle in one scores less than its bound. */
    void (*bound_boxes)(const LaneShape *shape, const TreeNode *boxes, int count, float bounds[LANES]);
    /* For up to eight triangles. It stops refining a score that is over the limit, or by the range over another. */
    void (*estimate)(const LaneShape *shape, const Triangle *triangles, int count, double limit, double range,
                     Estimates *estimates);
} SearchKernel;

typedef struct TreeVisitor {
    const SearchKernel *kernel;
    LaneShape shape;
    /* Gets each triangle that may score within the limit, and may lower that. */
    void (*refine)(struct TreeVisitor *visitor, const Triangle *triangle, const Estimates *estimates, int lane);
    double limit; /* a higher score is of no interest */
    double range; /* nor is one that is higher than another by more than this */
    /* A plane in the mesh's frame, behind which nothing scores within the limit. At first its level is endlessly low.
     */
    Vec3 cutoff_normal;
    double cutoff_level; /* from the shape's centre */
    Triangle waiting[LANES];
    int waiting_count;
    bool met_bad_data;
} TreeVisitor;

/* Estimates the waiting triangles, and has them refined from the lowest on. */
void ods_judge_waiting(TreeVisitor *visitor);

static inline double level_of_triangle(const TreeVisitor *visitor, const Triangle *triangle, Vec3 normal)
{
    const Vec3 *c = triangle->corners;
    return max(dot(c[0], normal), max(dot(c[1], normal), dot(c[2], normal))) - dot(visitor->shape.center, normal);
}

static inline bool passes_cutoff(const TreeVisitor *visitor, const Triangle *triangle)
{
    return level_of_triangle(visitor, triangle, visitor->cutoff_normal) > visitor->cutoff_level;
}

/* A source writes a triangle to the next free place, and then calls this. */
static inline void keep_waiting(TreeVisitor *visitor)
{
    visitor->waiting_count += passes_cutoff(visitor, &visitor->waiting[visitor->waiting_count]);
    if (visitor->waiting_count == LANES) ods_judge_waiting(visitor);
}

/* From a box in the mesh's frame. */
static inline TreeNode box_for_visitor(const TreeVisitor *visitor, Vec3 low, Vec3 high)
{
    Vec3 center = sub(scaled(add(low, high), 0.5), visitor->shape.center);
    Vec3 half = scaled(sub(high, low), 0.5);
    return (TreeNode){
        {(float)center.x, (float)center.y, (float)center.z}, {(float)half.x, (float)half.y, (float)half.z}, {0}};
}

static inline bool is_within_limit(const TreeVisitor *visitor, float bound)
{
    return max(bound, 0) <= min(visitor->limit, MAX_LANE_SCORE);
}

/* These may leave some triangles waiting. */
Status ods_visit_trimesh(const TriangleSource *source, TreeVisitor *visitor, Arena *arena);
Status ods_visit_heightfield(const TriangleSource *source, TreeVisitor *visitor);

/* The surface around one point of terrain: the ways in which it leads on from there.
 *
 * A direction is a normal of the surface at that point only if none of those ways rises along it. On the Gauss map that
 * leaves an arc for a convex edge and a region for a convex corner, and nothing new where the surface is flat or
 * concave. Neighbours are found by position, so it does not matter whether the mesh is welded or has T-junctions. */
#pragma once
#include "hull_triangle.inl"

#include <stdlib.h>

typedef struct {
    VecBlock low, high;
} BoxBlock;

/* Boxes around the site's triangles, around each eight of those boxes, and so on up to a single block. */
enum { MAX_BOX_LEVELS = 9 };
typedef struct {
    BoxBlock *levels[MAX_BOX_LEVELS];
    uint64_t *order; /* for each of the lowest boxes, its triangle in the low half */
    int top;
} BoxTree;

typedef struct {
    float x, y, z, spare;
} Tangent;

typedef struct {
    BoxTree boxes;     /* made at the first look-up */
    Tangent *tangents; /* unit vectors */
    int tangent_count;
    int32_t *triangles; /* those that touch the point */
    int triangle_count;
} Adjacency;

/* One triangle adds at most so many. */
enum { TANGENTS_A_TRIANGLE = 4 };

static inline Vec3 lower_of(Vec3 a, Vec3 b) { return (Vec3){min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
static inline Vec3 higher_of(Vec3 a, Vec3 b) { return (Vec3){max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }

/* Its last block starts as boxes that hold nothing. */
static BoxBlock *new_box_level(Arena *arena, int count)
{
    BoxBlock *level = arena_take(arena, blocks_for(count), sizeof *level);
    if (!level) return NULL;
    Lanes far = lanes_splat(-LANES_LOWEST);
    lanes3_store(&level[blocks_for(count) - 1].low, (Lanes3){far, far, far});
    far = lanes_splat(LANES_LOWEST);
    lanes3_store(&level[blocks_for(count) - 1].high, (Lanes3){far, far, far});
    return level;
}

static inline void set_box(BoxBlock *level, int index, Vec3 low, Vec3 high)
{
    block_set(&level[block_of(index)].low, lane_of(index), low);
    block_set(&level[block_of(index)].high, lane_of(index), high);
}

static bool add_box_level(BoxTree *tree, int count, Arena *arena)
{
    const BoxBlock *below = tree->levels[tree->top];
    BoxBlock *level = tree->levels[++tree->top] = new_box_level(arena, count);
    for (int i = 0; level && i < count; i++) {
        Vec3 low = block_get(&below[i].low, 0);
        Vec3 high = block_get(&below[i].high, 0);
        for (int lane = 1; lane < LANES; lane++) {
            low = lower_of(block_get(&below[i].low, lane), low);
            high = higher_of(block_get(&below[i].high, lane), high);
        }
        set_box(level, i, low, high);
    }
    return level != NULL;
}

/* Ten bits of each coordinate, interleaved. Points that are near each other mostly have codes that are. */
static uint64_t morton_code(Vec3 point, double radius)
{
    const double parts[3] = {point.x, point.y, point.z};
    uint64_t code = 0;
    for (int k = 0; k < 3; k++) {
        uint64_t cell = (uint64_t)(511.5 * (1 + clamp(parts[k] / radius, -1, 1)));
        for (int bit = 0; bit < 10; bit++) code |= (cell >> bit & 1) << (3 * bit + k);
    }
    return code;
}

static int by_number(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Many triangles are sorted, so that the boxes around each eight are small. */
static void order_triangles(const HullAndTriangles *local, uint64_t *order)
{
    for (int i = 0; i < local->count; i++) order[i] = (uint64_t)i;
    if (local->count <= LANES * LANES) return;
    for (int i = 0; i < local->count; i++)
        order[i] |= morton_code(v_plain(local->triangles[i].corners[0]), local->hull->bounds.radius) << 32;
    qsort(order, (size_t)local->count, sizeof *order, by_number);
}

static bool prepare_adjacency(const HullAndTriangles *local, Adjacency *adjacency)
{
    BoxTree *tree = &adjacency->boxes;
    tree->top = 0;
    tree->levels[0] = new_box_level(local->arena, local->count);
    adjacency->triangles = arena_take(local->arena, local->count, sizeof *adjacency->triangles);
    adjacency->tangents = arena_take(local->arena, TANGENTS_A_TRIANGLE * local->count, sizeof *adjacency->tangents);
    tree->order = arena_take(local->arena, local->count, sizeof *tree->order);
    if (local->arena->failed) return false;
    order_triangles(local, tree->order);
    const Vec3 weld = {local->weld, local->weld, local->weld};
    for (int i = 0; i < local->count; i++) {
        const NativeVec3 *corners = local->triangles[(uint32_t)tree->order[i]].corners;
        Vec3 a = v_plain(corners[0]);
        Vec3 b = v_plain(corners[1]);
        Vec3 c = v_plain(corners[2]);
        set_box(tree->levels[0], i, sub(lower_of(a, lower_of(b, c)), weld), add(higher_of(a, higher_of(b, c)), weld));
    }
    for (int count = blocks_for(local->count); count > 1; count = blocks_for(count))
        if (!add_box_level(tree, count, local->arena)) return false;
    return true;
}

static inline void add_tangent(Adjacency *adjacency, NativeVec3 tangent)
{
    v_store_floats((float *)&adjacency->tangents[adjacency->tangent_count++], tangent);
}

static void add_tangents_at_corner(const PlacedTriangle *triangle, int corner, Adjacency *adjacency)
{
    NativeVec3 out = triangle->along[corner];
    NativeVec3 back = v_neg(triangle->along[previous_corner(corner)]);
    add_tangent(adjacency, out);
    add_tangent(adjacency, back);
    /* Two edges that are nearly opposite say little about the surface between them. */
    if (v_dot(out, back) < -0.5) add_tangent(adjacency, triangle->inward[corner]);
}

/* Adds the ways that lead into a triangle from a point on it: from a corner, from an edge, or from within. */
static void add_tangents_into(const HullAndTriangles *local, int index, NativeVec3 point, Adjacency *adjacency)
{
    const PlacedTriangle *triangle = &local->triangles[index];
    if (fabs(height_over_triangle(triangle, point)) > local->weld) return;
    int edge = 0;
    int corner = 0;
    double least_inset = INFINITY;
    double least_squared = INFINITY;
    for (int k = 0; k < 3; k++) {
        NativeVec3 offset = v_sub(point, triangle->corners[k]);
        double inset = v_dot(triangle->inward[k], offset);
        double squared = v_dot(offset, offset);
        edge = inset < least_inset ? k : edge;
        corner = squared < least_squared ? k : corner;
        least_inset = min(inset, least_inset);
        least_squared = min(squared, least_squared);
    }
    if (least_inset < -local->weld) return;
    adjacency->triangles[adjacency->triangle_count++] = index;
    if (least_squared <= local->weld * local->weld) {
        add_tangents_at_corner(triangle, corner, adjacency);
        return;
    }
    add_tangent(adjacency, triangle->inward[edge]);
    add_tangent(adjacency, triangle->along[edge]);
    add_tangent(adjacency, v_neg(triangle->along[edge]));
    if (least_inset > local->weld) add_tangent(adjacency, v_neg(triangle->inward[edge]));
}

ALWAYS_INLINE unsigned boxes_holding(const BoxBlock *block, Lanes3 point)
{
    Lanes3 under = lanes3_sub(lanes3_load(&block->low), point);
    Lanes3 over = lanes3_sub(point, lanes3_load(&block->high));
    Lanes outside =
        lanes_max(lanes_max(lanes_max(under.x, under.y), lanes_max(under.z, over.x)), lanes_max(over.y, over.z));
    return lanes_bits(lanes_at_least(lanes_splat(0), outside));
}

/* The star must start with its ways null. Fails if memory is short. */
NEVER_INLINE bool find_neighbours(const HullAndTriangles *local, NativeVec3 point, Adjacency *adjacency)
{
    if (local->arena->failed || (!adjacency->tangents && !prepare_adjacency(local, adjacency))) return false;
    struct {
        int level, block;
    } stack[MAX_BOX_LEVELS * LANES];
    int count = 1;
    stack[0].level = adjacency->boxes.top;
    stack[0].block = 0;
    adjacency->tangent_count = adjacency->triangle_count = 0;
    while (count > 0) {
        int level = stack[--count].level;
        int block = stack[count].block;
        for (unsigned bits = boxes_holding(&adjacency->boxes.levels[level][block], lanes3_of(point)); bits;
             bits &= bits - 1) {
            int index = block * LANES + lowest_bit(bits);
            if (level == 0) {
                add_tangents_into(local, (int)(uint32_t)adjacency->boxes.order[index], point, adjacency);
            } else {
                stack[count].level = level - 1;
                stack[count++].block = index;
            }
        }
    }
    return true;
}

/* A mask of those of the hull's outward normals whose opposite the surface has at the star's point. */
ALWAYS_INLINE Lanes opposes_active_feature(const Adjacency *adjacency, Lanes3 normals)
{
    Lanes least = lanes_splat(0);
    for (int i = 0; i < adjacency->tangent_count; i++)
        least = lanes_min(lanes3_dot(normals, lanes3_spread((const float *)&adjacency->tangents[i], 1)), least);
    return lanes_above(least, lanes_of(-MAX_RISE));
}

/* Whether the front of some triangle there looks along a direction. */
static bool any_neighbour_faces(const HullAndTriangles *local, const Adjacency *adjacency, NativeVec3 direction)
{
    for (int i = 0; i < adjacency->triangle_count; i++)
        if (v_dot(local->triangles[adjacency->triangles[i]].normal, direction) > MAX_RISE / 4) return true;
    return false;
}

/* Whether a direction leads out of the back of a pit. Seen from there, the pit is a peak. */
static bool leaves_back_of_pit(const HullAndTriangles *local, const Adjacency *adjacency, NativeVec3 direction)
{
    NativeVec3 front = v_of((Vec3){0, 0, 0});
    for (int i = 0; i < adjacency->triangle_count; i++)
        front = v_add(front, local->triangles[adjacency->triangles[i]].normal);
    double rise = 0;
    for (int i = 0; i < adjacency->tangent_count; i++)
        rise += v_dot(front, v_load_floats((const float *)&adjacency->tangents[i]));
    return rise > MAX_RISE && v_dot(front, direction) < 0;
}

/* Whether an open edge, one with a triangle on one side only, runs to or through the star's point. Two triangles run
 * along the edge between them in opposite directions, so in a sum over all edges only the open ones are left. */
static bool is_on_border(const HullAndTriangles *local, const Adjacency *adjacency, NativeVec3 point)
{
    NativeVec3 sum = v_of((Vec3){0, 0, 0});
    for (int i = 0; i < adjacency->triangle_count; i++) {
        const PlacedTriangle *triangle = &local->triangles[adjacency->triangles[i]];
        for (int k = 0; k < 3; k++) {
            double behind = v_dot(triangle->along[k], v_sub(point, triangle->corners[k]));
            double ahead = triangle->lengths[k] - behind;
            if (inset_from_edge(triangle, k, point) > local->weld || min(behind, ahead) < -local->weld) continue;
            sum = v_add_scaled(sum, triangle->along[k], (behind > local->weld) + (ahead > local->weld));
        }
    }
    return v_dot(sum, sum) > MIN_OPENING * MIN_OPENING;
}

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
} Way;

typedef struct {
    BoxTree boxes; /* made at the first look-up */
    Way *ways;     /* unit vectors */
    int way_count;
    int32_t *triangles; /* those that touch the point */
    int triangle_count;
} Star;

/* One triangle adds at most so many. */
enum { WAYS_A_TRIANGLE = 4 };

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
static void order_triangles(const Site *site, uint64_t *order)
{
    for (int i = 0; i < site->count; i++) order[i] = (uint64_t)i;
    if (site->count <= LANES * LANES) return;
    for (int i = 0; i < site->count; i++)
        order[i] |= morton_code(v_plain(site->triangles[i].corners[0]), site->hull->radius) << 32;
    qsort(order, (size_t)site->count, sizeof *order, by_number);
}

static bool prepare_star(const Site *site, Star *star)
{
    BoxTree *tree = &star->boxes;
    tree->top = 0;
    tree->levels[0] = new_box_level(site->arena, site->count);
    star->triangles = arena_take(site->arena, site->count, sizeof *star->triangles);
    star->ways = arena_take(site->arena, WAYS_A_TRIANGLE * site->count, sizeof *star->ways);
    tree->order = arena_take(site->arena, site->count, sizeof *tree->order);
    if (site->arena->failed) return false;
    order_triangles(site, tree->order);
    const Vec3 weld = {site->weld, site->weld, site->weld};
    for (int i = 0; i < site->count; i++) {
        const NativeVec3 *corners = site->triangles[(uint32_t)tree->order[i]].corners;
        Vec3 a = v_plain(corners[0]);
        Vec3 b = v_plain(corners[1]);
        Vec3 c = v_plain(corners[2]);
        set_box(tree->levels[0], i, sub(lower_of(a, lower_of(b, c)), weld), add(higher_of(a, higher_of(b, c)), weld));
    }
    for (int count = blocks_for(site->count); count > 1; count = blocks_for(count))
        if (!add_box_level(tree, count, site->arena)) return false;
    return true;
}

static inline void add_way(Star *star, NativeVec3 way) { v_store_floats((float *)&star->ways[star->way_count++], way); }

static void add_ways_from_corner(const PlacedTriangle *triangle, int corner, Star *star)
{
    NativeVec3 out = triangle->along[corner];
    NativeVec3 back = v_neg(triangle->along[previous_corner(corner)]);
    add_way(star, out);
    add_way(star, back);
    /* Two edges that are nearly opposite say little about the surface between them. */
    if (v_dot(out, back) < -0.5) add_way(star, triangle->inward[corner]);
}

/* Adds the ways that lead into a triangle from a point on it: from a corner, from an edge, or from within. */
static void add_ways_into(const Site *site, int index, NativeVec3 point, Star *star)
{
    const PlacedTriangle *triangle = &site->triangles[index];
    if (fabs(height_over_triangle(triangle, point)) > site->weld) return;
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
    if (least_inset < -site->weld) return;
    star->triangles[star->triangle_count++] = index;
    if (least_squared <= site->weld * site->weld) {
        add_ways_from_corner(triangle, corner, star);
        return;
    }
    add_way(star, triangle->inward[edge]);
    add_way(star, triangle->along[edge]);
    add_way(star, v_neg(triangle->along[edge]));
    if (least_inset > site->weld) add_way(star, v_neg(triangle->inward[edge]));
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
NEVER_INLINE bool find_star(const Site *site, NativeVec3 point, Star *star)
{
    if (site->arena->failed || (!star->ways && !prepare_star(site, star))) return false;
    struct {
        int level, block;
    } stack[MAX_BOX_LEVELS * LANES];
    int count = 1;
    stack[0].level = star->boxes.top;
    stack[0].block = 0;
    star->way_count = star->triangle_count = 0;
    while (count > 0) {
        int level = stack[--count].level;
        int block = stack[count].block;
        for (unsigned bits = boxes_holding(&star->boxes.levels[level][block], lanes3_of(point)); bits;
             bits &= bits - 1) {
            int index = block * LANES + lowest_bit(bits);
            if (level == 0) {
                add_ways_into(site, (int)(uint32_t)star->boxes.order[index], point, star);
            } else {
                stack[count].level = level - 1;
                stack[count++].block = index;
            }
        }
    }
    return true;
}

/* A mask of those of the hull's outward normals whose opposite the surface has at the star's point. */
ALWAYS_INLINE Lanes opposes_star(const Star *star, Lanes3 normals)
{
    Lanes least = lanes_splat(0);
    for (int i = 0; i < star->way_count; i++)
        least = lanes_min(lanes3_dot(normals, lanes3_spread((const float *)&star->ways[i], 1)), least);
    return lanes_above(least, lanes_of(-MAX_RISE));
}

/* Whether the front of some triangle there looks along a direction. */
static bool star_faces(const Site *site, const Star *star, NativeVec3 direction)
{
    for (int i = 0; i < star->triangle_count; i++)
        if (v_dot(site->triangles[star->triangles[i]].normal, direction) > MAX_RISE / 4) return true;
    return false;
}

/* Whether a direction leads out of the back of a pit. Seen from there, the pit is a peak. */
static bool leaves_back_of_pit(const Site *site, const Star *star, NativeVec3 direction)
{
    NativeVec3 front = v_of((Vec3){0, 0, 0});
    for (int i = 0; i < star->triangle_count; i++) front = v_add(front, site->triangles[star->triangles[i]].normal);
    double rise = 0;
    for (int i = 0; i < star->way_count; i++) rise += v_dot(front, v_load_floats((const float *)&star->ways[i]));
    return rise > MAX_RISE && v_dot(front, direction) < 0;
}

/* Whether an open edge, one with a triangle on one side only, runs to or through the star's point. Two triangles run
 * along the edge between them in opposite directions, so in a sum over all edges only the open ones are left. */
static bool is_on_border(const Site *site, const Star *star, NativeVec3 point)
{
    NativeVec3 sum = v_of((Vec3){0, 0, 0});
    for (int i = 0; i < star->triangle_count; i++) {
        const PlacedTriangle *triangle = &site->triangles[star->triangles[i]];
        for (int k = 0; k < 3; k++) {
            double behind = v_dot(triangle->along[k], v_sub(point, triangle->corners[k]));
            double ahead = triangle->lengths[k] - behind;
            if (inset_from_edge(triangle, k, point) > site->weld || min(behind, ahead) < -site->weld) continue;
            sum = v_add_scaled(sum, triangle->along[k], (behind > site->weld) + (ahead > site->weld));
        }
    }
    return v_dot(sum, sum) > MIN_OPENING * MIN_OPENING;
}

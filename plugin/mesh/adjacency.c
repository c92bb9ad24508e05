#include "adjacency.h"

#include "../simd/lanes.h"

#include <stdlib.h>

/* One triangle adds at most so many. */
enum { TANGENTS_A_TRIANGLE = 4 };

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
static void order_triangles(const LocalMesh *mesh, uint64_t *order)
{
    for (int i = 0; i < mesh->count; i++) order[i] = (uint64_t)i;
    if (mesh->count <= LANES * LANES) return;
    for (int i = 0; i < mesh->count; i++) order[i] |= morton_code(mesh->triangles[i].corners[0], mesh->radius) << 32;
    qsort(order, (size_t)mesh->count, sizeof *order, by_number);
}

static bool prepare_adjacency(const LocalMesh *mesh, Adjacency *adjacency)
{
    BoxTree *tree = &adjacency->boxes;
    tree->top = 0;
    tree->levels[0] = new_box_level(mesh->arena, mesh->count);
    adjacency->triangles = arena_take(mesh->arena, mesh->count, sizeof *adjacency->triangles);
    adjacency->tangents = arena_take(mesh->arena, TANGENTS_A_TRIANGLE * mesh->count, sizeof *adjacency->tangents);
    tree->order = arena_take(mesh->arena, mesh->count, sizeof *tree->order);
    if (!tree->levels[0] || mesh->arena->failed) return false;
    order_triangles(mesh, tree->order);
    const Vec3 weld = {mesh->weld, mesh->weld, mesh->weld};
    for (int i = 0; i < mesh->count; i++) {
        const Vec3 *corners = mesh->triangles[(uint32_t)tree->order[i]].corners;
        Vec3 a = corners[0];
        Vec3 b = corners[1];
        Vec3 c = corners[2];
        set_box(tree->levels[0], i, sub(lower_of(a, lower_of(b, c)), weld), add(higher_of(a, higher_of(b, c)), weld));
    }
    for (int count = blocks_for(mesh->count); count > 1; count = blocks_for(count))
        if (!add_box_level(tree, count, mesh->arena)) return false;
    return true;
}

static inline void add_tangent(Adjacency *adjacency, Vec3 v)
{
    adjacency->tangents[adjacency->tangent_count++] = (Tangent){(float)v.x, (float)v.y, (float)v.z};
}

static void add_tangents_at_corner(const PlacedTriangle *triangle, int corner, Adjacency *adjacency)
{
    Vec3 out = triangle->along[corner];
    Vec3 back = neg(triangle->along[previous_corner(corner)]);
    add_tangent(adjacency, out);
    add_tangent(adjacency, back);
    /* Two edges that are nearly opposite say little about the surface between them. */
    if (dot(out, back) < -0.5) add_tangent(adjacency, triangle->inward[corner]);
}

/* Adds the ways that lead into a triangle from a point on it: from a corner, from an edge, or from within. */
static void add_tangents_into(const LocalMesh *mesh, int index, Vec3 point, Adjacency *adjacency)
{
    const PlacedTriangle *triangle = &mesh->triangles[index];
    if (fabs(height_over_triangle(triangle, point)) > mesh->weld) return;
    int edge = 0;
    int corner = 0;
    double least_inset = INFINITY;
    double least_squared = INFINITY;
    for (int k = 0; k < 3; k++) {
        Vec3 offset = sub(point, triangle->corners[k]);
        double inset = dot(triangle->inward[k], offset);
        double squared = dot(offset, offset);
        edge = inset < least_inset ? k : edge;
        corner = squared < least_squared ? k : corner;
        least_inset = min(inset, least_inset);
        least_squared = min(squared, least_squared);
    }
    if (least_inset < -mesh->weld) return;
    adjacency->triangles[adjacency->triangle_count++] = index;
    if (least_squared <= mesh->weld * mesh->weld) {
        add_tangents_at_corner(triangle, corner, adjacency);
        return;
    }
    add_tangent(adjacency, triangle->inward[edge]);
    add_tangent(adjacency, triangle->along[edge]);
    add_tangent(adjacency, neg(triangle->along[edge]));
    if (least_inset > mesh->weld) add_tangent(adjacency, neg(triangle->inward[edge]));
}

ALWAYS_INLINE unsigned boxes_holding(const BoxBlock *block, Lanes3 point)
{
    Lanes3 under = lanes3_sub(lanes3_load(&block->low), point);
    Lanes3 over = lanes3_sub(point, lanes3_load(&block->high));
    Lanes outside =
        lanes_max(lanes_max(lanes_max(under.x, under.y), lanes_max(under.z, over.x)), lanes_max(over.y, over.z));
    return lanes_bits(lanes_at_least(lanes_splat(0), outside));
}

bool ods_find_neighbours(const LocalMesh *mesh, Vec3 point, Adjacency *adjacency)
{
    if (mesh->arena->failed || (!adjacency->tangents && !prepare_adjacency(mesh, adjacency))) return false;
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
        for (unsigned bits = boxes_holding(&adjacency->boxes.levels[level][block], lanes3_of_vec(point)); bits;
             bits &= bits - 1) {
            int index = block * LANES + lowest_bit(bits);
            if (level == 0) {
                add_tangents_into(mesh, (int)(uint32_t)adjacency->boxes.order[index], point, adjacency);
            } else {
                stack[count].level = level - 1;
                stack[count++].block = index;
            }
        }
    }
    return true;
}

double ods_steepest_rise(const Adjacency *adjacency, Vec3 direction)
{
    double rise = -1;
    for (int i = 0; i < adjacency->tangent_count; i++) rise = max(dot(direction, tangent_at(adjacency, i)), rise);
    return rise;
}

bool ods_any_neighbour_faces(const LocalMesh *mesh, const Adjacency *adjacency, Vec3 direction)
{
    for (int i = 0; i < adjacency->triangle_count; i++)
        if (dot(mesh->triangles[adjacency->triangles[i]].normal, direction) > MAX_RISE / 4) return true;
    return false;
}

bool ods_leaves_back_of_pit(const LocalMesh *mesh, const Adjacency *adjacency, Vec3 direction)
{
    Vec3 front = (Vec3){0, 0, 0};
    for (int i = 0; i < adjacency->triangle_count; i++)
        front = add(front, mesh->triangles[adjacency->triangles[i]].normal);
    double rise = 0;
    for (int i = 0; i < adjacency->tangent_count; i++) rise += dot(front, tangent_at(adjacency, i));
    return rise > MAX_RISE && dot(front, direction) < 0;
}

/* Two triangles run along the edge between them in opposite directions, so a sum over all edges leaves the open
 * ones. */
bool ods_is_on_border(const LocalMesh *mesh, const Adjacency *adjacency, Vec3 point)
{
    Vec3 sum = (Vec3){0, 0, 0};
    for (int i = 0; i < adjacency->triangle_count; i++) {
        const PlacedTriangle *triangle = &mesh->triangles[adjacency->triangles[i]];
        for (int k = 0; k < 3; k++) {
            double behind = dot(triangle->along[k], sub(point, triangle->corners[k]));
            double ahead = triangle->lengths[k] - behind;
            if (inset_from_edge(triangle, k, point) > mesh->weld || min(behind, ahead) < -mesh->weld) continue;
            sum = add_scaled(sum, triangle->along[k], (behind > mesh->weld) + (ahead > mesh->weld));
        }
    }
    return dot(sum, sum) > MIN_OPENING * MIN_OPENING;
}

bool ods_is_active_edge(const Adjacency *adjacency, const PlacedTriangle *triangle, int edge)
{
    for (int i = 0; i < adjacency->tangent_count; i++) {
        Vec3 direction = tangent_at(adjacency, i);
        double rise = dot(direction, triangle->normal);
        if (rise > 0.1 || (rise > -MAX_RISE && dot(direction, triangle->inward[edge]) < -0.1)) return false;
    }
    return true;
}

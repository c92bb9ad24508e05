/* The triangle source of a trimesh. It descends the bounding box tree that ODE keeps. */
#include "../base/tuning.h"
#include "best_first.h"
#include "mesh_arrays.h"

#include <string.h>

/* Fails if the triangle is not finite. */
ALWAYS_INLINE bool read_triangle(const TriangleSource *source, int32_t index, Triangle *triangle)
{
    const Trimesh *mesh = &source->mesh;
    Vec3 *corners = triangle->corners;
    if (LIKELY(!mesh->fetch))
        *triangle =
            (Triangle){{corner_of(mesh, index, 0), corner_of(mesh, index, 1), corner_of(mesh, index, 2)}, index};
    else mesh->fetch(source->context, triangle->index = index, corners);
    return islessequal(manhattan_length(corners[0]) + manhattan_length(corners[1]) + manhattan_length(corners[2]),
                       3 * HULL_LARGEST);
}

/* The areas of a closed surface cancel as vectors. */
MeshHealth ods_check_trimesh(const TriangleSource *source)
{
    Vec3 origin = {0, 0, 0};
    Vec3 net_area = origin;
    double area = 0;
    double volume = 0;
    for (int32_t i = 0; i < source->mesh.triangle_count; i++) {
        Triangle triangle;
        if (!read_triangle(source, i, &triangle)) return MESH_NOT_FINITE;
        const Vec3 *c = triangle.corners;
        Vec3 own = cross(sub(c[1], c[0]), sub(c[2], c[0]));
        origin = i == 0 ? c[0] : origin;
        net_area = add(net_area, own);
        area += manhattan_length(own);
        volume += dot(own, sub(c[0], origin));
    }
    bool is_closed = manhattan_length(net_area) < MAX_CRACK_AREA * area;
    return is_closed && volume < -MIN_TRIANGLE_WIDTH * area * sqrt(area) ? MESH_INSIDE_OUT : MESH_SOUND;
}

bool ods_measure_trimesh(const TriangleSource *source, Vec3 *low, Vec3 *high, bool *met_bad_data)
{
    *low = (Vec3){INFINITY, INFINITY, INFINITY};
    *high = neg(*low);
    for (int32_t i = 0; i < source->mesh.triangle_count; i++) {
        Triangle triangle;
        bool is_finite = read_triangle(source, i, &triangle);
        *met_bad_data |= !is_finite;
        for (int k = 0; is_finite && k < 3; k++) {
            *low = lower_of(triangle.corners[k], *low);
            *high = higher_of(triangle.corners[k], *high);
        }
    }
    return low->x <= high->x;
}

enum { FIRST_CAPACITY = 64 };

typedef struct {
    int32_t *at;
    int count, capacity;
} IndexList;

static double half_of_box(const TreeNode *node, int axis)
{
    return node->extents[axis] + TREE_NOISE * (fabsf(node->center[axis]) + node->extents[axis]);
}

/* Most bodies that are in the air end here. */
static bool meets_root(const TreeNode *root, const Region *region)
{
    const double low[3] = {region->low.x, region->low.y, region->low.z};
    const double high[3] = {region->high.x, region->high.y, region->high.z};
    bool meets = true;
    for (int k = 0; k < 3; k++)
        meets &= max(low[k] - root->center[k], root->center[k] - high[k]) <= half_of_box(root, k);
    return meets;
}

/* Goes on until it is done, or has so many leaves. */
static Status descend_until(int most_leaves, const Region *region, TreeDescent *descend, Descent *descent, Arena *arena)
{
    for (;;) {
        descent->most_leaves = most_leaves < descent->capacity ? most_leaves : descent->capacity;
        descend(region, descent);
        if (descent->depth == 0 || descent->leaf_count == most_leaves) return STATUS_OK;
        if (descent->leaf_count > MAX_MESH_TRIANGLES) return STATUS_TOO_MANY_TRIANGLES;
        descent->capacity *= 2;
        descent->stack = arena_enlarge(arena, descent->stack, descent->depth, descent->capacity, sizeof(uintptr_t));
        descent->leaves =
            arena_enlarge(arena, descent->leaves, descent->leaf_count, descent->capacity, sizeof(int32_t));
        if (arena->failed) return STATUS_NO_MEMORY;
    }
}

/* The plane of a node that is flat across an axis, and far smaller than the region. Any other's has no room. */
static Level level_of(const TreeNode *node, const Region *region)
{
    const float *extents = node->extents;
    int axis = extents[1] < extents[0];
    axis = extents[2] < extents[axis] ? 2 : axis;
    Level level = {axis, node->center[axis],
                   (float)(LEVEL_GROUND * region->radius - FLOAT_ROUNDING * fabsf(node->center[axis]))};
    bool is_fine = extents[0] + extents[1] + extents[2] < FINE_CUT * region->radius;
    return is_fine && lies_in_level(node, level) ? level : (Level){0};
}

static void start_descent(const TreeNode *root, Level level, Descent *descent)
{
    descent->stack[0] = (uintptr_t)root;
    descent->depth = 1;
    descent->leaf_count = 0;
    descent->level = level;
}

/* The first few triangles show whether the mesh is level and finely cut there. If so, and nothing near lies outside
 * that plane, no other triangle is needed. */
static Status search_tree(const TreeNode *root, const Region *region, TreeDescent *descend, bool may_stop,
                          Triangles *near, IndexList *found, Arena *arena)
{
    Descent descent = {arena_take(arena, FIRST_CAPACITY, sizeof(uintptr_t)),
                       arena_take(arena, FIRST_CAPACITY, sizeof(int32_t)), .capacity = FIRST_CAPACITY};
    if (arena->failed) return STATUS_NO_MEMORY;
    start_descent(root, (Level){0}, &descent);
    Status status = descend_until(may_stop ? LEAVES_BEFORE_LEVEL : INT32_MAX, region, descend, &descent, arena);
    Level level = status == STATUS_OK && descent.depth > 0 ? level_of(descent.last_node, region) : (Level){0};
    if (level.room > 0) {
        start_descent(root, level, &descent);
        status = descend_until(1, region, descend, &descent, arena);
        if (descent.leaf_count == 0)
            *near = (Triangles){.top = level.height, .is_level = true, .level_axis = level.axis};
        else start_descent(root, (Level){0}, &descent);
    }
    if (status == STATUS_OK && descent.depth > 0) status = descend_until(INT32_MAX, region, descend, &descent, arena);
    *found = (IndexList){descent.leaves, descent.leaf_count, descent.capacity};
    return status;
}

static bool box_meets_region(const Vec3 corners[3], const Region *region)
{
#define MEETS_ALONG(axis) \
    (min(corners[0].axis, min(corners[1].axis, corners[2].axis)) <= region->high.axis && \
     max(corners[0].axis, max(corners[1].axis, corners[2].axis)) >= region->low.axis)
    return MEETS_ALONG(x) && MEETS_ALONG(z) && MEETS_ALONG(y);
}

static Status scan(const TriangleSource *source, const Region *region, IndexList *found, bool *met_bad_data,
                   Arena *arena)
{
    for (int32_t i = 0; i < source->mesh.triangle_count; i++) {
        Triangle triangle;
        bool is_finite = read_triangle(source, i, &triangle);
        *met_bad_data |= !is_finite;
        if (!is_finite || !box_meets_region(triangle.corners, region)) continue;
        if (found->count == MAX_MESH_TRIANGLES) return STATUS_TOO_MANY_TRIANGLES;
        if (found->count == found->capacity)
            found->at = arena_enlarge(arena, found->at, found->count,
                                      found->capacity = 4 * found->capacity + FIRST_CAPACITY, sizeof *found->at);
        if (!found->at) return STATUS_NO_MEMORY;
        found->at[found->count++] = i;
    }
    return STATUS_OK;
}

Status ods_gather_trimesh(const TriangleSource *source, const Region *region, TreeDescent *descend, bool may_stop,
                          Triangles *near, Arena *arena)
{
    const Trimesh *mesh = &source->mesh;
    *near = (Triangles){.top = -INFINITY};
    if (mesh->tree && !meets_root(mesh->tree, region)) return STATUS_OK;
    IndexList found = {NULL, 0, 0};
    Status status = mesh->tree
                        ? search_tree(mesh->tree, region, descend, may_stop && !mesh->filter, near, &found, arena)
                        : scan(source, region, &found, &near->met_bad_data, arena);
    if (status != STATUS_OK || found.count == 0) return status;
    if (mesh->filter) found.count = mesh->filter(source->context, found.at, found.count);

    Triangle *triangles = arena_take(arena, found.count, sizeof *triangles);
    if (!triangles) return STATUS_NO_MEMORY;
    int count = 0;
    const TriangleSource own = *source; /* which no store can change */
    for (int i = 0; i < found.count; i++) {
        if (LIKELY(read_triangle(&own, found.at[i], &triangles[count]))) count++;
        else near->met_bad_data = true;
    }
    near->at = triangles;
    near->count = count;
    return STATUS_OK;
}

/* ---- branch and bound ---- */

ALWAYS_INLINE void offer_triangle(const TriangleSource *source, int32_t index, TreeVisitor *visitor)
{
    if (!read_triangle(source, index, &visitor->waiting[visitor->waiting_count])) visitor->met_bad_data = true;
    else if (!source->mesh.filter || source->mesh.filter(source->context, &index, 1) > 0) keep_waiting(visitor);
}

/* For a mesh that has no tree. */
static void visit_each_triangle(const TriangleSource *source, TreeVisitor *visitor)
{
    for (int32_t i = 0; i < source->mesh.triangle_count; i += LANES) {
        int count = clamped_index(LANES - 1, source->mesh.triangle_count - i) + 1;
        TreeNode boxes[LANES] = {0};
        for (int k = 0; k < count; k++) {
            Triangle triangle;
            const Vec3 *c = triangle.corners;
            if (!read_triangle(source, i + k, &triangle)) continue;
            boxes[k] =
                box_for_visitor(visitor, lower_of(c[0], lower_of(c[1], c[2])), higher_of(c[0], higher_of(c[1], c[2])));
        }
        float bounds[LANES];
        visitor->kernel->bound_boxes(&visitor->shape, boxes, count, bounds);
        for (int k = 0; k < count; k++)
            if (is_within_limit(visitor, bounds[k])) offer_triangle(source, i + k, visitor);
    }
}

Status ods_visit_trimesh(const TriangleSource *source, TreeVisitor *visitor, Arena *arena)
{
    if (!source->mesh.tree) {
        visit_each_triangle(source, visitor);
        return STATUS_OK;
    }
    const TriangleSource own = *source; /* which no store can change */
    TreeWalk walk;
    walk.stack = (const TreeNode **)&source->mesh.tree;
    walk.depth = walk.capacity = 1;
    walk.leaf_count = 0;
    while (walk.depth > 0 && visitor->limit >= 0) {
        if (walk.depth + LANES >= walk.capacity)
            walk.stack =
                arena_enlarge(arena, walk.stack, walk.depth, walk.capacity += 4 * FIRST_CAPACITY, sizeof(void *));
        if (!walk.stack) return STATUS_NO_MEMORY;
        visitor->kernel->walk_tree(&visitor->shape, visitor->limit, &walk);
        int left = walk.depth > 0 ? walk.leaf_count % LANES : 0;
        while (walk.leaf_count > left) offer_triangle(&own, walk.leaves[--walk.leaf_count], visitor);
    }
    return STATUS_OK;
}

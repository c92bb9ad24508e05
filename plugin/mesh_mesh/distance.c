/* The closest points of two trimeshes that do not cross: branch and bound over both trees, and GJK on the pairs of
 * triangles that are left. All is in the second mesh's frame. */
#include "../geometry/gjk.h"
#include "../mesh/mesh_arrays.h"
#include "two_meshes.h"

/* A node or a triangle of each mesh, as a tree names its children. */
typedef struct {
    uintptr_t children[2];
    MeshBox boxes[2];
    double bound;
} BranchPair;

typedef struct {
    const TwoMeshes *query;
    Mat3 sizes[2]; /* the poses' rotations, without their signs */
    double limit;
    bool has_found;
    Vec3 position, normal; /* on the first mesh, and into it */
    double distance;
    int32_t leaves[2];
} MeshDistance;

static void read_leaf(const MeshTree *tree, uintptr_t child, Vec3 corners[3])
{
    for (int k = 0; k < 3; k++) corners[k] = corner_of(&tree->arrays, (int32_t)(child >> 1), k);
}

static MeshBox box_of_child(const MeshTree *tree, uintptr_t child)
{
    if (!(child & 1)) {
        MeshBox box = {center_of_node((const TreeNode *)child), extents_of_node((const TreeNode *)child)};
        return (MeshBox){box.center, add_scaled(box.extents, add(abs_of(box.center), box.extents), TREE_NOISE)};
    }
    Vec3 c[3];
    read_leaf(tree, child, c);
    Vec3 low = lower_of(c[0], lower_of(c[1], c[2]));
    Vec3 high = higher_of(c[0], higher_of(c[1], c[2]));
    return (MeshBox){scaled(add(high, low), 0.5), scaled(sub(high, low), 0.5)};
}

/* By the line between the centres, and by a box around each that has the other's axes. */
static double bound_between(const MeshDistance *search, const MeshBox *boxes)
{
    const Pose *pose = &search->query->poses[0];
    Vec3 offset = sub(transform(pose, boxes[0].center), boxes[1].center);
    const Vec3 apart[2] = {abs_of(unrotate(&pose->rotation, offset)), abs_of(offset)};
    double squared = 0;
    for (int i = 0; i < 2; i++) {
        Vec3 gaps = sub(apart[i], add(boxes[i].extents, rotate(&search->sizes[1 - i], boxes[1 - i].extents)));
        squared = max(squared_length(higher_of(gaps, (Vec3){0, 0, 0})), squared);
    }
    double between = length(offset) + HULL_SMALLEST;
    double along = between - (dot(apart[0], boxes[0].extents) + dot(apart[1], boxes[1].extents)) / between;
    return squared > 0 ? max(sqrt(squared), along) : along;
}

static bool has_area(const Vec3 c[3])
{
    double longest =
        max(squared_length(sub(c[1], c[0])), max(squared_length(sub(c[2], c[0])), squared_length(sub(c[2], c[1]))));
    return length(cross(sub(c[1], c[0]), sub(c[2], c[0]))) > MIN_TRIANGLE_WIDTH * longest;
}

/* The best normal so far mostly shows at once that a pair is no closer. */
static void measure_triangles(MeshDistance *search, const BranchPair *pair)
{
    const TwoMeshes *query = search->query;
    Vec3 corners[2][3];
    for (int i = 0; i < 2; i++) read_leaf(&query->trees[i], pair->children[i], corners[i]);
    Vec3 origin = pair->boxes[1].center;
    for (int k = 0; k < 3; k++) {
        corners[0][k] = sub(transform(&query->poses[0], corners[0][k]), origin);
        corners[1][k] = sub(corners[1][k], origin);
    }
    const ConvexView views[2] = {ods_view_triangle(corners[1]), ods_view_triangle(corners[0])};
    GjkResult closest = {.normal = search->normal};
    ods_gjk_distance(views, &(Pose){IDENTITY, {0, 0, 0}}, closest_within(search->limit, query->size), &closest);
    if (closest.gap > search->limit || !has_area(corners[0]) || !has_area(corners[1])) return;
    search->has_found = true;
    search->position = add(origin, add(ods_gjk_point_on_a(&closest), closest.nearest));
    search->normal = normal_of_gap(&closest, MAX_ASIDE * query->size);
    search->distance = max(closest.gap, 0);
    search->limit = search->distance - MIN_OFFSET * query->size;
    for (int i = 0; i < 2; i++) search->leaves[i] = (int32_t)(pair->children[i] >> 1);
}

/* The larger node is opened. The more promising half comes second. */
static void split_branches(const MeshDistance *search, BranchPair pair, BranchPair halves[2])
{
    int side = pair.children[0] & 1 ||
               (!(pair.children[1] & 1) && longest_of(pair.boxes[1].extents) > longest_of(pair.boxes[0].extents));
    BranchPair parts[2] = {pair, pair};
    for (int k = 0; k < 2; k++) {
        parts[k].children[side] = ((const TreeNode *)pair.children[side])->children[k];
        parts[k].boxes[side] = box_of_child(&search->query->trees[side], parts[k].children[side]);
        parts[k].bound = bound_between(search, parts[k].boxes);
    }
    int better = parts[1].bound < parts[0].bound;
    halves[0] = parts[1 - better];
    halves[1] = parts[better];
}

static void search_both_trees(MeshDistance *search)
{
    const TwoMeshes *query = search->query;
    ARRAY_OF(BranchPair) stack = {0};
    if (!RESERVE(query->arena, &stack, 1)) return;
    BranchPair *roots = &stack.at[stack.count++];
    for (int i = 0; i < 2; i++) {
        for (int k = 0; k < 3; k++) search->sizes[i].row[k] = abs_of(query->poses[i].rotation.row[k]);
        roots->children[i] = (uintptr_t)query->trees[i].arrays.tree;
        roots->boxes[i] = box_of_child(&query->trees[i], roots->children[i]);
    }
    roots->bound = bound_between(search, roots->boxes);
    while (stack.count > 0 && RESERVE(query->arena, &stack, 1)) {
        const BranchPair *pair = &stack.at[--stack.count];
        if (max(pair->bound, 0) > search->limit) continue;
        if (pair->children[0] & pair->children[1] & 1) {
            measure_triangles(search, pair);
        } else {
            split_branches(search, *pair, stack.at + stack.count);
            stack.count += 2;
        }
    }
}

Status ods_add_closest_points(TwoMeshes *query, Manifold *manifold)
{
    MeshDistance search = {query, .limit = query->settings.max_separation, .normal = SKEW_VECTOR};
    Status status = STATUS_OK;
    arena_open(query->arena);
    for (int i = 0; i < 2 && status == STATUS_OK; i++) status = ods_find_tree_of(query, i, search.limit / query->size);
    if (status == STATUS_OK && query->trees[0].arrays.tree && query->trees[1].arrays.tree) search_both_trees(&search);
    if (search.has_found) {
        const Pose world = pose_of(&query->shapes[1]);
        ContactPoint *contact = add_in_frame(manifold, &world, search.position, search.normal, -search.distance);
        for (int i = 0; i < 2; i++) contact->features[i] = triangle_of_leaf(&query->trees[i], search.leaves[i]);
    }
    ods_arena_close(query->arena);
    return query->arena->failed ? STATUS_NO_MEMORY : status;
}

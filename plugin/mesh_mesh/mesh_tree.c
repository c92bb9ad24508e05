#include "mesh_tree.h"

typedef struct {
    float low[3], high[3];
    int32_t leaf;
} LeafBox;

typedef struct {
    int first, count;
} LeafRange;

static LeafBox box_of_triangle(const Triangle *triangle, int leaf)
{
    const Vec3 *c = triangle->corners;
    Vec3 low = lower_of(c[0], lower_of(c[1], c[2]));
    Vec3 high = higher_of(c[0], higher_of(c[1], c[2]));
    return (LeafBox){{(float)low.x, (float)low.y, (float)low.z}, {(float)high.x, (float)high.y, (float)high.z}, leaf};
}

/* Returns the longest axis. */
static int fit_node(const LeafBox *boxes, int count, TreeNode *node)
{
    LeafBox all = boxes[0];
    for (int i = 1; i < count; i++)
        for (int k = 0; k < 3; k++) {
            all.low[k] = boxes[i].low[k] < all.low[k] ? boxes[i].low[k] : all.low[k];
            all.high[k] = boxes[i].high[k] > all.high[k] ? boxes[i].high[k] : all.high[k];
        }
    int longest = 0;
    for (int k = 0; k < 3; k++) {
        node->center[k] = 0.5f * (all.high[k] + all.low[k]);
        node->extents[k] = 0.5f * (all.high[k] - all.low[k]);
        longest = node->extents[k] > node->extents[longest] ? k : longest;
    }
    return longest;
}

/* Moves the boxes that lie mostly below a place to the front, and returns their number. A lopsided split would make the
 * tree deep, so then it is half of them. */
static int split_boxes(LeafBox *boxes, int count, int axis, float place)
{
    int below = 0;
    for (int i = 0; i < count; i++) {
        LeafBox box = boxes[i];
        boxes[i] = boxes[below];
        boxes[below] = box;
        below += box.low[axis] + box.high[axis] < 2 * place;
    }
    return below > count / 16 && count - below > count / 16 ? below : count / 2;
}

/* A corner's index is its offset in the list, in doubles. */
static void index_corners(int count, uint32_t *indices)
{
    for (size_t i = 0; i < (size_t)count; i++)
        for (size_t k = 0; k < 3; k++)
            indices[3 * i + k] = (uint32_t)((i * sizeof(Triangle) + k * sizeof(Vec3)) / sizeof(double));
}

bool ods_build_mesh_tree(const Triangle *triangles, int count, MeshTree *tree, Arena *arena)
{
    int leaves = count > 1 ? count : 2; /* a tree has a node, so a lone triangle is both of its children */
    TreeNode *nodes = arena_take(arena, leaves - 1, sizeof *nodes);
    LeafRange *ranges = arena_take(arena, leaves - 1, sizeof *ranges);
    LeafBox *boxes = arena_take(arena, leaves, sizeof *boxes);
    uint32_t *indices = arena_take(arena, count, 3 * sizeof *indices);
    if (arena->failed) return false;
    index_corners(count, indices);
    for (int i = 0; i < count; i++) boxes[i] = box_of_triangle(&triangles[i], i);
    boxes[leaves - 1] = boxes[count - 1];

    ranges[0] = (LeafRange){0, leaves};
    for (int i = 0; i < leaves - 1; i++) {
        LeafRange whole = ranges[i];
        int axis = fit_node(boxes + whole.first, whole.count, &nodes[i]);
        int below = split_boxes(boxes + whole.first, whole.count, axis, nodes[i].center[axis]);
        const LeafRange parts[2] = {{whole.first, below}, {whole.first + below, whole.count - below}};
        for (int k = 0; k < 2; k++) {
            int child = i + (k ? below : 1);
            if (parts[k].count > 1) ranges[child] = parts[k];
            nodes[i].children[k] =
                parts[k].count > 1 ? (uintptr_t)&nodes[child] : 2 * (uintptr_t)boxes[parts[k].first].leaf + 1;
        }
    }
    *tree = (MeshTree){
        {(const char *)triangles, (const char *)indices, sizeof(double), 3 * sizeof *indices, leaves, .tree = nodes},
        triangles};
    return true;
}

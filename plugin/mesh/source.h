/* A triangle source: a view of a trimesh or a heightfield, both called a mesh here. It gives the triangles near a box,
 * or those that a visitor wants (best_first.h). Nothing is copied ahead of a query, since ODE reports no edits. All is
 * in the mesh's frame. */
#pragma once
#include "../base/arena.h"
#include "../base/status.h"
#include "../geometry/shape.h"

/* Its front is where the corners run counter-clockwise. */
typedef struct {
    Vec3 corners[3];
    int32_t index; /* in a trimesh, or -1 */
} Triangle;

/* The space that a box and a ball have in common. */
typedef struct {
    Vec3 low, high;
    Vec3 center;
    double radius;
    /* A tighter shape within the ball: a box around its centre with these columns as axes, grown by a smaller ball. */
    const Mat3 *axes;
    Vec3 half_lengths;
    double rounding;
} Region;

static inline Region region_of(Vec3 low, Vec3 high, Vec3 center, double radius)
{
    static const Mat3 unturned = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    return (Region){low, high, center, radius, &unturned, {0, 0, 0}, radius};
}

/* A node of OPCODE's bounding box tree. A child is a node's address, or 2 * triangle + 1. */
typedef struct {
    float center[3];
    float extents[3];
    uintptr_t children[2];
} TreeNode;

/* A plane across one of a mesh's axes, and how far from it a node may reach and still lie in it. */
typedef struct {
    int axis;
    float height, room;
} Level;

static inline bool lies_in_level(const TreeNode *node, Level level)
{
    return fabsf(node->center[level.axis] - level.height) + node->extents[level.axis] <= level.room;
}

/* A depth-first descent, which pauses when its stack is full or it has so many leaves. */
typedef struct {
    uintptr_t *stack; /* of children that are yet to be visited */
    int32_t *leaves;  /* the triangles that it has found */
    int depth, leaf_count, most_leaves;
    int capacity;              /* of the stack */
    const TreeNode *last_node; /* that it has opened */
    Level level;               /* if that has any room, the nodes in it are passed over */
} Descent;

/* See descent.inl. */
typedef void TreeDescent(const Region *region, Descent *descent);

/* The functions may call the program, and get the mesh's context. */
typedef struct {
    const char *vertices;
    const char *indices;
    ptrdiff_t vertex_stride, triangle_stride;
    int32_t triangle_count;
    bool single;          /* floats, not doubles */
    bool short_indices;   /* of 16 bits, not 32 */
    const TreeNode *tree; /* without one, every triangle is looked at */
    /* If not null, this stands in for the arrays. */
    void (*fetch)(const void *context, int32_t index, Vec3 corners[3]);
    /* If not null, this keeps those of the triangles that may collide, and returns their number. */
    int (*filter)(const void *context, int32_t *indices, int count);
    bool is_inside_out; /* if that is known */
} Trimesh;

/* In the order of ODE's numbers for them. */
typedef enum { SAMPLES_BY_CALL, SAMPLES_BYTE, SAMPLES_SHORT, SAMPLES_FLOAT, SAMPLES_DOUBLE } SampleKind;

/* A grid of heights along y, centred on the origin. Each cell is split from (x + 1, z) to (x, z + 1). */
typedef struct {
    SampleKind kind;
    const void *samples; /* row by row, with x running fastest */
    double (*sample)(const void *context, int x, int z);
    int columns, rows; /* of samples */
    double width, depth;
    double scale, offset;
    double bottom; /* it is solid down to here */
    bool wraps;
} Heightfield;

typedef struct TriangleSource {
    union {
        Trimesh mesh;
        Heightfield field;
    };
    const void *context;
} TriangleSource;

typedef struct {
    Triangle *at;
    double top; /* of a heightfield, the greatest height there; of a trimesh that is not level, minus infinity */
    int count;
    int level_axis;    /* along which the top is measured */
    bool is_floor;     /* a part of a heightfield with no border or hole, that is solid down to the region */
    bool is_level;     /* all that is near lies at the top. A heightfield then gives it as a single cell */
    bool met_bad_data; /* some triangle was left out, as it is not finite */
} Triangles;

/* How many may be near one hull. More than the first would take seconds and gigabytes, so ODE's collider gets such a
 * heightfield. For a trimesh there is none to fall back on, and the second only keeps counts from overflowing. */
enum { MAX_FIELD_TRIANGLES = 1 << 21, MAX_MESH_TRIANGLES = 1 << 26 };

/* These give at least the triangles that reach into a region, in the arena. A heightfield also gives those above it. If
 * a trimesh `may_stop` and is finely cut, it may find from its tree that all is level there, and then gives none. */
Status ods_gather_trimesh(const TriangleSource *source, const Region *region, TreeDescent *descend, bool may_stop,
                          Triangles *near, Arena *arena);
Status ods_gather_heightfield(const TriangleSource *source, const Region *region, Triangles *near, Arena *arena);

/* Around all triangles that are finite. Fails if there are none. */
bool ods_measure_trimesh(const TriangleSource *source, Vec3 *low, Vec3 *high, bool *met_bad_data);

/* A mesh that is inside out is closed and faces inward, as a room or a mirrored part does. */
typedef enum { MESH_NOT_FINITE, MESH_SOUND, MESH_INSIDE_OUT } MeshHealth;

/* Looks at every triangle. */
MeshHealth ods_check_trimesh(const TriangleSource *source);

/* Of a heightfield, over or under a point. Minus infinity where it has none. */
double ods_height_of_surface(const TriangleSource *source, Vec3 point);

static inline Status gather_triangles(const Shape *mesh, const Region *region, TreeDescent *descend, Triangles *near,
                                      Arena *arena)
{
    return mesh->kind == SHAPE_TRIMESH ? ods_gather_trimesh(mesh->source, region, descend, false, near, arena)
                                       : ods_gather_heightfield(mesh->source, region, near, arena);
}

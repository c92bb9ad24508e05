/* A prepared hull: one immutable allocation, with every position relative to the hull's centre. The last block of each
 * array is padded with copies of a real entry. A new hull is lean, and gets its tables later: see tables.h. */
#pragma once
#include "../base/tuning.h"
#include "../geometry/shape.h"
#include "../simd/blocks.h"
#include "polyhedron.h"

/* A float must hold any edge's number. */
enum { HULL_MAX_POINTS = 1 << 22 };

typedef struct {
    Vec3 normal;
    double offset;
} Face;

/* Nearly coplanar neighbours form a patch, which is one face to the manifold. */
typedef struct {
    int32_t first_face; /* in the hull's patch_lists; the largest face comes first */
    int32_t face_count;
    int32_t first_corner; /* there too: the vertices of a convex outline */
    int32_t corner_count;
    bool warped; /* one plane cannot stand for all of it */
    bool ragged; /* the outline takes in parts of other faces */
} Patch;

/* For each of eight blocks of faces or edges, a cone around its normals. */
typedef struct {
    VecBlock axis;
    float cosine[LANES];
    float sine[LANES];
    float min_offset[LANES]; /* of the hull's surface along any of those normals */
} ConeBlock;

/* What a query can work out from the rest, but reads faster from a table: see tables.h. All null in a lean hull. */
typedef struct {
    struct ArcBlock *arcs;
    struct SpokeBlock *spokes;
    int32_t *first_spoke_block; /* for each vertex, and one more */
    float *inverse_lengths;     /* of the edges */
    struct Polygon *polygons;   /* for each face, and then for each patch */
} Tables;

/* A hull that is a box, around its centre. A corner's number has a bit set for each axis along which it is negative. */
typedef struct {
    double axes[3][4];
    double half[4];  /* of its length along each */
    bool is_upright; /* the axes are the geom's */
    /* At each corner: the edge that runs along each axis, the face that lies across each, and the vertex. */
    uint8_t features[7][8];
} Cuboid;

enum { CUBOID_EDGE = 0, CUBOID_FACE = 3, CUBOID_VERTEX = 6 };

typedef struct {
    ShapeBounds bounds;  /* around the centroid, or the mean of a few vertices */
    double inner_radius; /* inscribed, around the centre */
    double shortest_edge;
    /* A long hull's spine runs from minus this to this, and is zero in any other. It has room for a fourth element. */
    Vec3 spine;
    double spine_taper; /* how much less than the inner radius a ball at either end has room for */
    int32_t vertex_count;
    int32_t face_count;
    int32_t edge_count;
    int32_t cube_map_size; /* cells along a side; zero in a small hull */

    bool is_long;
    Cuboid *cuboid; /* null unless it is one */
    VecBlock *vertex_blocks;
    Vec3 *vertices; /* with room to load a fourth element */
    Face *faces;
    /* A lean hull has no planes, and mostly no edges or other lists of indices, until it is unpacked: see packing.h. */
    Edge *edges;
    PlaneBlock *planes;
    int32_t *face_patches;   /* for each face, its patch from 1, or 0 if it is in none; null if none is */
    uint64_t scratch_needed; /* this much scratch memory: scratch_bytes_for, or in a lean hull more than there can be */
    Tables tables;
    char *workspace; /* in a query's own copy of a lean hull: where the parts of the tables that it needs are made */

    int32_t *vertex_starts; /* a half-edge that leaves each vertex */
    int32_t *face_starts;   /* a half-edge of each face */
    Patch *patches;
    int32_t *patch_lists;
    ConeBlock *face_cones;
    ConeBlock *edge_cones;
    int32_t *cube_map;        /* from directions to vertices that are about the farthest that way */
    uint16_t *packed_indices; /* null if some would not fit */
    int32_t index_count;
    int32_t spoke_block_count; /* that its tables would have */
    int32_t patch_count;
    int32_t patch_list_length;
    size_t bytes;
} Hull;

/* The lean hull of 1 to HULL_MAX_POINTS points. A set with no volume is thickened within HULL_FUZZ. The arena is only
 * for temporary use. The allocation has `room` bytes more, for the caller: see room_in. Release the hull with
 * free(). */
Status ods_hull_from_points(const Vec3 *points, int count, size_t room, Hull **hull, Arena *arena);

/* What a query needs for this hull. Clipping needs the most: two candidates of four floats for each edge of an
 * outline. */
static inline size_t scratch_bytes_for(const Hull *hull)
{
    return aligned_size((size_t)(hull->edge_count + 2 * LANES) * 8 * sizeof(float));
}

static inline bool is_big(const Hull *hull) { return hull->vertex_count > HULL_BIG; }

/* Or -1, if the face is a patch by itself. */
static inline int patch_of(const Hull *hull, int face)
{
    return hull->face_patches ? hull->face_patches[face] - 1 : -1;
}

static inline int other_vertex(const Edge *edge, int vertex)
{
    return edge->half[0].vertex ^ edge->half[1].vertex ^ vertex;
}
static inline int other_face(const Edge *edge, int face) { return edge->half[0].face ^ edge->half[1].face ^ face; }

/* Cuts the arrays of one allocation out of it, in turn. With no memory, it only adds up their sizes. */
typedef struct {
    char *memory;
    size_t used;
} Layout;

static inline void *place_array(Layout *layout, int count, size_t size)
{
    enum { ALIGNMENT = LANES * sizeof(float) };
    void *array = layout->memory ? layout->memory + layout->used : NULL;
    layout->used += ((size_t)count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return array;
}

/* The first address in an allocation at which blocks are aligned. aligned_alloc is several times slower than malloc. */
static inline char *aligned_start(void *memory, size_t used)
{
    return (char *)memory + used + (0 - ((uintptr_t)memory + used)) % BLOCK_ALIGNMENT;
}

static inline char *room_in(Hull *hull) { return aligned_start(hull, sizeof *hull); }

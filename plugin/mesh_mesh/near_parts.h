/* The parts of two meshes that are near each other, and what the stages of mesh_mesh.c hand on to one another.
 *
 * The mesh with the larger triangles is COARSE, and the other FINE. All lies in one frame, with the coarse mesh's axes
 * and the smaller mesh's middle. Its unit of length is that mesh's size, so floats will do, and tolerances need no
 * scale. A normal of the pair points into the coarse mesh. */
#pragma once
#include "../base/tuning.h"
#include "../geometry/reduction.h"
#include "../simd/blocks.h"
#include "mesh_tree.h"

enum { COARSE, FINE };

typedef struct {
    const MeshTree *tree;
    Vec3 origin;       /* of the common frame, in the mesh's own */
    Mat3 rotation;     /* from the mesh's axes to the common ones */
    double scale;      /* from the mesh's lengths to the common ones */
    bool is_smaller;   /* of the two meshes, and so more likely a body than the ground */
    bool is_flipped;   /* its triangles are read the other way round */
    bool is_two_sided; /* its winding is inconsistent, so it does not tell front from back */
} MeshSide;

/* Up to eight triangles of one mesh. A lane with no triangle, or one without area, has a box that holds nothing. */
typedef struct {
    VecBlock corners[3];
    PlaneBlock plane;
    VecBlock low, high;
    float noise[LANES];    /* what rounding leaves in a distance from the triangle */
    int32_t leaves[LANES]; /* of its tree */
    unsigned near;         /* a bit for each triangle that may be within the margin of the other mesh */
    unsigned paired;       /* and for each that is in a pair */
} TrianglePack;

/* A coarse and a fine triangle that may overlap. Each goes by its pack's number times eight, plus its lane. */
typedef struct {
    int32_t slots[2];
} TrianglePair;

/* The triangles of eight such pairs. */
typedef struct {
    VecBlock corners[2][3];
    VecBlock normals[2];
} PairBlock;

/* A piece of the curve where the surfaces cross, perhaps after the coarse mesh has been pushed some way. */
typedef struct {
    Vec3 points[2];  /* its middle, on each mesh as that lies without the push */
    Vec3 normals[2]; /* of the two triangles */
    Vec3 along;      /* from end to end, counter-clockwise around the overlap */
    TrianglePair triangles;
    /* If an accepted contact's push would free it, the longest such push; or else 0. */
    double allowance;
} Crossing;

/* A vertex and a face, or two edges, that overlap along their common normal. */
typedef struct {
    float points[2][3]; /* where the two come closest */
    float normal[3];
    float depth;    /* along the normal */
    float distance; /* between the points: more than the depth if one feature lies aside of the other */
    float rise;     /* a sine: the most that a known neighbour does, along the normal */
    TrianglePair triangles;
    uint8_t features[2]; /* of each triangle: a corner's number, FIRST_EDGE plus an edge's, or WHOLE_FACE */
    bool may_touch;      /* no known neighbour rises along the normal. If one does, this can only add to a patch */
} FeaturePair;

enum { FIRST_EDGE = 3, WHOLE_FACE = 6 };

typedef struct {
    MeshSide sides[2];
    double margin;
    /* The first round reads nothing that is in front of the other mesh, and takes only features that meet head on. */
    bool is_first_round;
    int most_pairs; /* of triangles, or of a pack and a leaf. A descent that has so many is cut short */
    bool is_cut_short;
    /* If not zero, only crossings count that a push along this unit vector works to undo. */
    Vec3 exit;
    ARRAY_OF(TrianglePack *) packs[2];
    ARRAY_OF(TrianglePair) triangle_pairs;
    PairBlock *blocks; /* of those */
    int blocks_gathered;
    ARRAY_OF(Crossing) crossings;
    ARRAY_OF(FeaturePair) pairs;
    int triangles_read;
    Arena *arena;
} NearParts;

/* What the surface is like around a feature, for some normal. From best to worst. */
typedef enum { FEATURE_ACTIVE, FEATURE_OPEN, FEATURE_FROM_BEHIND, FEATURE_GHOST } FeatureVerdict;

/* What is compiled for each instruction set. */
typedef struct MeshMeshKernel {
    /* Fills in the packs and the pairs of triangles: dual_descent.inl. */
    void (*find_near_parts)(NearParts *parts);
    /* Lists up to so many, after a push along `exit` of at most the margin: crossings.inl. */
    void (*find_crossings)(NearParts *parts, double push, int most);
    /* Lists those whose distance is within the margin: feature_pairs.inl. */
    void (*find_feature_pairs)(NearParts *parts);
    /* Looks at the neighbours of one of a pair's features: active_features.inl. */
    FeatureVerdict (*judge_feature)(const NearParts *parts, const FeaturePair *pair, int side);
    /* Both of these are for a mesh that has sunk into a plane: mesh_plane.inl. */
    bool (*add_flat_contacts)(const NearParts *parts, PointList *points);
    int (*find_submerged)(const MeshSide *side, const Vec3 *normal, double offset, LocalContact found[MAX_CONTACTS],
                          Arena *arena);
} MeshMeshKernel;

static inline const TrianglePack *pack_of(const NearParts *parts, TrianglePair pair, int side)
{
    return parts->packs[side].at[block_of(pair.slots[side])];
}

static inline Vec3 normal_of_triangle(const NearParts *parts, TrianglePair pair, int side)
{
    return block_get(&pack_of(parts, pair, side)->plane.normal, lane_of(pair.slots[side]));
}

static inline void add_mesh_contact(const NearParts *parts, TrianglePair pair, Vec3 position, Vec3 normal, double depth,
                                    PointList *points)
{
    int32_t triangles[2];
    for (int side = 0; side < 2; side++)
        triangles[side] =
            triangle_of_leaf(parts->sides[side].tree, pack_of(parts, pair, side)->leaves[lane_of(pair.slots[side])]);
    add_point(points, position, normal, depth, triangles[COARSE], triangles[FINE]);
}

/* Whether a push of the coarse mesh along a unit vector draws two crossing triangles out of each other, and not farther
 * in. */
static inline bool is_exit(const NearParts *parts, const Vec3 normals[2], Vec3 direction)
{
    double facing[2] = {-dot(normals[COARSE], direction), dot(normals[FINE], direction)};
    for (int side = 0; side < 2; side++)
        facing[side] = parts->sides[side].is_two_sided ? fabs(facing[side]) : facing[side];
    return min(facing[0], facing[1]) > -MAX_OVERHANG && facing[0] + facing[1] > MIN_EXIT_RATE;
}

/* Fails if some overlap is deeper than the margin. The contacts that it has added are right even so. */
bool ods_add_feature_contacts(const MeshMeshKernel *kernel, NearParts *parts, PointList *points);

/* Whether two near triangles of one mesh run the same way along an edge that no other runs back along. */
bool ods_is_wound_inconsistently(const NearParts *parts, int side);

/* For an overlap that is deeper than the margin. It searches anew, and takes only the sides from the parts. */
void ods_add_deep_contacts(const MeshMeshKernel *kernel, const NearParts *parts, PointList *points);

/* The judge: it holds an answer to docs/contract.md, with the oracle as the truth. Each function that ends in `fault`
 * returns null, or says which promise is broken. */
#pragma once
#include "support/answer.h"
#include "support/bodies.h"

/* In radii of the smaller body. */
#define CONTRACT_SLACK 1e-3
#define TWIN_DISTANCE 1e-6

double band_of_bodies(const Body *first, const Body *second);

/* For two solids, or a hull and a ray. */
const char *pair_fault(const Body *first, const Body *second, double max_separation, const Answer *answer);
/* The same for two solids whose depth the oracle has already given. */
const char *depth_fault(const Body *first, const Body *second, double depth, double max_separation,
                        const Answer *answer);
const char *yes_or_no_fault(const Body *first, const Body *second, const Answer *answer);
const char *cast_fault(const Body *first, const Body *second, Vec3 move, const Answer *answer);
const char *plane_fault(const Body *body, Vec3 normal, double offset, const Answer *answer);

/* Of a solid that is apart from a surface. */
const char *distance_fault(const Body *body, Pieces other, double max_separation, const Answer *answer);
/* Of two surfaces, of which the smaller has this radius. */
const char *mesh_distance_fault(Pieces first, Pieces second, double radius, double max_separation,
                                const Answer *answer);
/* With no skin, this also holds for a cast that starts apart. */
const char *sweep_fault(const Body *body, Pieces other, Vec3 move, double skin, const Answer *answer);
/* The least distance, or minus the greatest overlap. */
double gap_to_pieces(const Body *body, Pieces other);

/* How far under 0 the heightfields of the tests are solid. */
#define FIELD_THICKNESS 10

typedef struct {
    double lift;   /* that frees the body; NaN if none need do so, as in a soup of triangles */
    bool is_level; /* then the lift is the depth, and every normal is up */
    bool is_solid; /* a heightfield, in which a body can be buried */
    bool is_soup; /* of two meshes: one has holes, crosses itself or is wound inconsistently, so no depth is promised */
} GroundTruth;

/* The body and the answer are in the ground's frame. */
const char *ground_fault(const Body *body, const Ground *ground, GroundTruth truth, const Answer *answer);
/* For a mesh on a ground, which may be another model. Without a lift, only what holds for any soup is judged. */
const char *meshes_fault(const Ground *model, const Pose *pose, const Ground *ground, GroundTruth truth,
                         const Answer *answer);
const char *ray_on_ground_fault(const Body *ray, const Ground *ground, const Answer *answer);

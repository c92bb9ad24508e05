/* Two hulls in a relative pose, and the answers that the search gives about them.
 *
 * Hull A is side 0 and hull B is side 1. A direction's depth is how far the hulls overlap along it;
 * a negative depth is a gap. The search wants the direction of least depth. */
#ifndef ODESAT_SAT_QUERY_H
#define ODESAT_SAT_QUERY_H

#include "base/counters.h"
#include "hull/hull.h"

/* Each of these only saves time. Tests and the benchmark turn them off. */
typedef struct {
    bool no_face_cull, no_edge_cull, no_climb, no_walk;
} Techniques;

typedef struct {
    const Hull *hull[2]; /* A is at least as large as B */
    Pose into[2];        /* from the other hull's frame into this side's */
    double tolerance;    /* a quarter of the contract's band */
    Techniques techniques;
    Counters *counters;
    char *scratch; /* the two hulls' scratch_bytes, added up */
} Query;

typedef enum { VERTEX, EDGE, FACE } FeatureKind;

/* A face and a vertex, or two edges: a facet of the Minkowski difference. Two vertices name none. */
typedef struct {
    int32_t index[2];
    uint8_t kind[2];
} Features;

typedef struct {
    Features features;
    Vec3 normal; /* in A's frame, from A to B */
    double depth;
    /* A real point of each hull, in A's frame. They face each other along the normal if margin > 0. */
    Vec3 witness[2];
    double margin; /* how far inside its facet the witness lies */
} Axis;

ALWAYS_INLINE Features face_and_vertex(int face_side, int face, int vertex)
{
    return face_side ? (Features){{vertex, face}, {VERTEX, FACE}} : (Features){{face, vertex}, {FACE, VERTEX}};
}

ALWAYS_INLINE Features two_edges(int side, int edge, int other_edge)
{
    return (Features){{side ? other_edge : edge, side ? edge : other_edge}, {EDGE, EDGE}};
}

/* An outward direction of one hull, as the outward direction of the other hull that opposes it. */
ALWAYS_INLINE Vec3 opposing(const Query *query, int side, Vec3 direction)
{
    return neg(rotate(&query->into[1 - side].rotation, direction));
}

/* The axis as an outward direction in one hull's own frame. */
ALWAYS_INLINE Vec3 outward(const Query *query, int side, Vec3 normal)
{
    return side ? opposing(query, 0, normal) : normal;
}

ALWAYS_INLINE double pair_tolerance(const Hull *a, const Hull *b) { return 2.5e-6 * a->size + 2.5e-5 * b->size; }

#endif

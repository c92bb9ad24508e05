/* Two hulls in a relative pose, and the answers that the search gives about them.
 *
 * A direction's depth is how far the hulls overlap along it; a negative depth is a gap. The search wants
 * the direction of least depth. */
#pragma once
#include "base/counters.h"
#include "query/features.h"
#include "shape/hull.h"
#include "simd/lanes.h"

typedef struct {
    Vector basis[3], position;
} Placement;

typedef struct {
    Placement into[2];   /* from the other hull's frame into this side's */
    const Hull *hull[2]; /* A is at least as large as B */
    double tolerance;    /* a quarter of the contract's band */
    Techniques techniques;
    Counters *counters;
    char *scratch; /* the two hulls' scratch_bytes, added up */
} Query;

typedef struct {
    Vector normal[2]; /* the axis, out of each hull, in that hull's frame */
    /* A real point of the other hull, in each side's frame. If margin > 0, they face each other along the axis. */
    Vector witness[2];
    double depth;
    double margin; /* how far inside its facet the witness lies */
    Features features;
} Axis;

ALWAYS_INLINE double pair_tolerance(const Hull *a, const Hull *b) { return 2.5e-6 * a->size + 2.5e-5 * b->size; }

/* Completes a query whose hulls and into[0] are set. */
ALWAYS_INLINE void complete_query(Query *query, Techniques techniques, Counters *counters, char *scratch)
{
    v_transpose(query->into[0].basis, query->into[1].basis);
    query->into[1].position = v_neg(v_combine(query->into[1].basis, query->into[0].position));
    query->tolerance = pair_tolerance(query->hull[0], query->hull[1]);
    query->techniques = techniques;
    query->counters = counters;
    query->scratch = scratch;
}

ALWAYS_INLINE Vector vertex_of(const Hull *hull, int vertex) { return v_load(&hull->vertices[vertex].x); }
ALWAYS_INLINE Vector normal_of(const Face *face) { return v_load(&face->normal.x); }
ALWAYS_INLINE Vector turned(const Vector basis[3], const Vec3 *v) { return v_combine_parts(basis, v->x, v->y, v->z); }

/* A point of the other hull, in one side's frame. */
ALWAYS_INLINE Vector point_into(const Query *query, int side, Vector point)
{
    return v_add(v_combine(query->into[side].basis, point), query->into[side].position);
}

ALWAYS_INLINE Vector vertex_into(const Query *query, int side, int vertex)
{
    return v_add(turned(query->into[side].basis, &query->hull[1 - side]->vertices[vertex]), query->into[side].position);
}

/* An outward direction of one hull, as the outward direction of the other hull that opposes it. */
ALWAYS_INLINE Vector opposing(const Query *query, int side, Vector direction)
{
    return v_neg(v_combine(query->into[1 - side].basis, direction));
}

ALWAYS_INLINE Vector opposing_face(const Query *query, int side, const Face *face)
{
    return v_neg(turned(query->into[1 - side].basis, &face->normal));
}

ALWAYS_INLINE void set_normal(const Query *query, Axis *axis, int side, Vector normal)
{
    axis->normal[side] = normal;
    axis->normal[1 - side] = opposing(query, side, normal);
}

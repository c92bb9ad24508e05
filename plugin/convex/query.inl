/* Two hulls in a relative pose, and the answers that the search gives about them.
 *
 * A direction's depth is how far the hulls overlap along it; a negative depth is a gap. The search wants the direction
 * of least depth. That is the normal of a facet of their Minkowski difference, and a facet is made by a face of one
 * hull and a vertex of the other, or by an edge of each.
 *
 * Most functions work for either hull: `own` is the index of the one in hand, and `1 - own` that of the other. */
#pragma once
#include "../base/counters.h"
#include "../collider/features.h"
#include "../geometry/transform.h"
#include "../hull/support.h"

/* Marks a technique that only saves time. The instrumented build for tests and tools can switch those off. */
#ifndef IS_SWITCHED_OFF
#define IS_SWITCHED_OFF(technique) false
#endif

typedef struct {
    Transform into[2];            /* from the other hull's frame into this one's */
    const ShapeBounds *bounds[2]; /* A is at least as large as B */
    const Hull *hull[2];          /* null for a round shape */
    double tolerance;             /* a quarter of the contract's band */
    float lowest;                 /* the least depth of a point of the manifold: minus the maximum separation */
    Counters *counters;
    char *scratch; /* the two hulls' scratch_bytes, added up */
} Query;

typedef struct {
    NativeVec3 normal[2]; /* the axis, out of each hull, in that hull's frame */
    /* In each hull's frame, a real point of the other. If the inset is positive, they face each other along the
     * axis. */
    NativeVec3 witness[2];
    double depth;
    double inset; /* how far inside its facet the witness lies */
    Features features;
} Axis;

/* No search ends on an axis that is deeper than the best by more than this. */
static inline double search_error_of(const Query *query)
{
    return HULL_FUZZ * (query->bounds[0]->radius + query->bounds[1]->radius);
}

/* Completes a query whose hulls and transform are set. */
static inline void complete_query(Query *query, Counters *counters, char *scratch)
{
    query->tolerance = SEARCH_FRACTION * band_between(query->bounds[0]->size, query->bounds[1]->size);
    query->lowest = 0;
    query->counters = counters;
    query->scratch = scratch;
}

/* For assertions. */
static inline bool is_in_scratch(const Query *query, const void *end)
{
    size_t bytes = 0;
    for (int i = 0; i < 2; i++) bytes += query->hull[i] ? scratch_bytes_for(query->hull[i]) : 0;
    return (size_t)((const char *)end - query->scratch) <= bytes;
}

/* A point of the other hull, in the own hull's frame. */
static inline NativeVec3 point_into(const Query *query, int own, NativeVec3 point)
{
    return v_add(v_combine(query->into[own].basis, point), query->into[own].position);
}

static inline NativeVec3 vertex_into(const Query *query, int own, int vertex)
{
    return v_add(rotated(query->into[own].basis, &query->hull[1 - own]->vertices[vertex]), query->into[own].position);
}

/* An outward direction of one hull, as the outward direction of the other hull that opposes it. */
static inline NativeVec3 opposing(const Query *query, int own, NativeVec3 direction)
{
    return v_neg(v_combine(query->into[1 - own].basis, direction));
}

static inline NativeVec3 opposing_face(const Query *query, int own, const Face *face)
{
    return v_neg(rotated(query->into[1 - own].basis, &face->normal));
}

static inline void set_normal(const Query *query, Axis *axis, int own, NativeVec3 normal)
{
    axis->normal[own] = normal;
    axis->normal[1 - own] = opposing(query, own, normal);
}

/* The depth along any direction of A, from the real vertices. It names no facet. */
NEVER_INLINE void measure_axis(const Query *query, NativeVec3 normal, Axis *axis)
{
    set_normal(query, axis, 0, normal);
    for (int own = 0; own < 2; own++) {
        axis->features.kind[own] = VERTEX;
        axis->features.index[own] = scan_support(query->hull[own], axis->normal[own]);
        axis->witness[1 - own] = vertex_into(query, 1 - own, axis->features.index[own]);
    }
    axis->depth = v_dot(normal, v_sub(vertex_of(query->hull[0], axis->features.index[0]), axis->witness[0]));
    axis->inset = 0;
}

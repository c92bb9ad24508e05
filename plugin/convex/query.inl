/* Two hulls in a relative pose, and the answers that the search gives about them.
 *
 * A direction's depth is how far the hulls overlap along it; a negative depth is a gap. The search wants the direction
 * of least depth. That is the normal of a facet of their Minkowski difference, and a facet is made by a face of one
 * hull and a vertex of the other, or by an edge of each.
 *
 * Most functions work for either hull: `own` is the index of the one in hand, and `1 - own` that of the other. */
#pragma once
#include "../base/assertions.h"
#include "../base/counters.h"
#include "../collider/features.h"
#include "../hull/indexes.h"
#include "../hull/tables.h"
#include "../simd/lanes.h"

/* Marks a technique that only saves time. The instrumented build for tests and tools can switch those off. */
#ifndef IS_SWITCHED_OFF
#define IS_SWITCHED_OFF(technique) false
#endif

typedef struct {
    NativeVec3 basis[3], position;
} Transform;

typedef struct {
    Transform into[2];            /* from the other hull's frame into this one's */
    const ShapeBounds *bounds[2]; /* A is at least as large as B */
    const Hull *hull[2];          /* null for a round shape */
    double tolerance;             /* a quarter of the contract's band */
    Counters *counters;
    char *scratch; /* the two hulls' scratch_bytes, added up */
} Query;

typedef struct {
    NativeVec3 normal[2]; /* the axis, out of each hull, in that hull's frame */
    /* In each hull's frame, a real point of the other. If the inset is positive, they face each other along the axis.
     */
    NativeVec3 witness[2];
    double depth;
    double inset; /* how far inside its facet the witness lies */
    Features features;
} Axis;

static inline double band_between(double larger, double smaller)
{
    return BAND_OF_LARGER * larger + BAND_OF_SMALLER * smaller;
}
/* No search ends on an axis that is deeper than the best by more than this. */
static inline double search_error_of(const Query *query)
{
    return HULL_FUZZ * (query->bounds[0]->radius + query->bounds[1]->radius);
}

static inline void invert_transform(const Transform *pose, Transform *inverse)
{
    v_transpose(pose->basis, inverse->basis);
    inverse->position = v_neg(v_combine(inverse->basis, pose->position));
}

static inline NativeVec3 unrotated(const NativeVec3 basis[3], NativeVec3 v)
{
    NativeVec3 rows[3];
    v_transpose(basis, rows);
    return v_combine(rows, v);
}

/* Completes a query whose hulls and placements are set. */
static inline void complete_query(Query *query, Counters *counters, char *scratch)
{
    query->tolerance = SEARCH_FRACTION * band_between(query->bounds[0]->size, query->bounds[1]->size);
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

static inline NativeVec3 vertex_of(const Hull *hull, int vertex) { return v_load(&hull->vertices[vertex].x); }
static inline NativeVec3 normal_of(const Face *face) { return v_load(&face->normal.x); }
static inline NativeVec3 rotated(const NativeVec3 basis[3], const Vec3 *v)
{
    return v_combine_parts(basis, v->x, v->y, v->z);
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

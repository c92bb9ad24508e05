/* What a comparison has found so far. Under odesat-run it lies in memory that the launcher shares with every process of
 * the program, so it is still there however they end. It holds no pointers, and all zeros is an empty one. */
#pragma once
#include "../ode/abi.h"

#include <stdatomic.h>

#define RESULTS_VARIABLE "ODESAT_RUN_LEDGER"
#define RESULTS_FILE_NAME "odesat-results"

typedef enum { SIDE_ODESAT, SIDE_STOCK, SIDES, NEITHER_SIDE = SIDES } Side;

/* Pairs that odesat serves, and the rest. */
typedef enum { GROUP_SERVED, GROUP_LEFT, GROUPS } Group;

typedef enum { ONLY_ODESAT, ONLY_STOCK, OTHER_NORMAL, OTHER_DEPTH, UNSOUND, ABORTED, DIFFERENCES } Difference;

/* What is proven about two shapes, and about an answer. */
typedef enum { TRUTH_UNKNOWN, TRUTH_APART, TRUTH_OVERLAPPING } Truth;
typedef enum { NO_FAULT, FALSE_CONTACT, MISSED_OVERLAP, GHOST_NORMAL, FAULTS } Fault;

/* The second is a whole hull's limit. Only the pages that are written to take memory. */
enum { KEPT_CONTACTS = 16, KEPT_POINTS = 65535 };

typedef struct {
    int count;  /* -1 after a failed assertion */
    bool sound; /* a solver could take all its contacts */
    Fault fault;
    /* Along the deepest contact's normal, how far the shapes really overlap. NaN for a mesh. For a ray, how far the
     * hit lies off the surface. */
    double overlap;
    Contact contacts[KEPT_CONTACTS]; /* the deepest first, or a ray's nearest */
} Answer;

typedef struct {
    ShapeKind kind;
    double parameters[MAX_PARAMETERS];
    Pose pose;
    uint32_t point_count;
    Vec3 points[KEPT_POINTS]; /* of a hull or a box, or three for each triangle of a mesh that is near the other geom */
} Snapshot;

/* One call on which the colliders differ. Its geoms are in the order of the table of pairs. */
typedef struct {
    Side better;
    double severity;
    Answer answers[SIDES];
    Snapshot geoms[2];
} Case;

/* A process may die at any moment, so a new worst case is written beside the old one. */
typedef struct {
    _Atomic uint64_t count;
    _Atomic uint64_t better[SIDES];
    atomic_uint cases_written; /* the worst is in the slot of the last */
    atomic_bool is_being_written;
    Case cases[2];
} Finding;

typedef struct {
    _Atomic uint64_t calls;
    _Atomic int64_t nanoseconds[SIDES];
} Timing;

typedef struct {
    atomic_bool is_in_use, feeds_stock, uses_convex_meshes;
    atomic_bool is_abandoned; /* by the launcher, so a process that outlives it must report for itself */
    atomic_int running;       /* 0, or the number of the call that is being compared: see number_of_call */
    _Atomic uint64_t contacts[SIDES], left_contacts;
    _Atomic uint64_t unfit_calls;          /* that stock could not have survived, and was not asked */
    _Atomic int64_t comparing_nanoseconds; /* both colliders and the judge */
    _Atomic int64_t solver_nanoseconds;
    _Atomic int64_t processor_nanoseconds;            /* of the processes that collide, as they last noted it */
    _Atomic uint64_t within_slack;                    /* calls whose answers differ by no more than that */
    Timing timings[GROUPS][SHAPE_KINDS][SHAPE_KINDS]; /* the lower kind first */
    Finding findings[DIFFERENCES];
} Results;

static inline int number_of_call(Side side, ShapeKind first, ShapeKind second)
{
    return 1 + (int)side + SIDES * ((int)first + SHAPE_KINDS * (int)second);
}

static inline Vec3 first_contact_in(const Case *found)
{
    return found->answers[found->answers[SIDE_ODESAT].count > 0 ? SIDE_ODESAT : SIDE_STOCK].contacts[0].position;
}

static inline bool is_ray_case(const Case *found)
{
    return found->geoms[0].kind == SHAPE_RAY || found->geoms[1].kind == SHAPE_RAY;
}

static inline int kept_contacts_of(const Answer *answer)
{
    return answer->count < 0 ? 0 : answer->count < KEPT_CONTACTS ? answer->count : KEPT_CONTACTS;
}

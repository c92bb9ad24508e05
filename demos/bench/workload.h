/* Pairs of geoms with sets of poses, and the timing of anything over them. */
#pragma once
#include "common/stage.h"
#include "common/terrain.h"

typedef enum {
    TOUCH,      /* overlapping by 1% of the radius, at unrelated poses, so that no cache helps */
    NEAR,       /* apart by 1% */
    DEEP,       /* overlapping by half of the concentric depth */
    REST,       /* like TOUCH, but from set to set the pose only trembles */
    ROLL,       /* the same with a tremble too large for recycling */
    FLAT,       /* like REST, but face on face */
    CONCENTRIC, /* the worst case for culling */
    REGIMES
} Regime;
extern const char *const REGIME_NAMES[REGIMES];

enum { SETS = 16 };

typedef struct {
    odesat_hull *hulls[2]; /* the second is null for a partner that is not convex */
    int max_points;
    double radius; /* of the smaller shape */
    int pairs;
    dGeomID (*geoms)[2];
    Pose (*poses)[2]; /* for each set, for each pair */
    Random random;
    TerrainGeom terrain; /* the second geom of every pair, if there is one */
    bool is_dense;       /* a call then takes so long that there is only one pair */
} Workload;

/* "NAME" against itself, or "NAME-NAME"; --help lists the names. Exits on an unknown one. */
Workload workload_open(const char *name, uint64_t seed);
void workload_close(Workload *work);
void workload_pose(Workload *work, Regime regime);

/* One thing to time. `start` runs before each round and may fail; `run` answers one set. */
typedef struct Timed {
    bool (*start)(const struct Timed *timed);
    void (*run)(const struct Timed *timed, const Workload *work, int set);
    Contender contender;
    const char *option, *value; /* an odesat option to set, or null */
    void *data;
} Timed;

/* dCollide under a contender. */
Timed timed_collider(Contender contender);
void workload_place(const Workload *work, int set);

/* Nanoseconds a query: the best of rounds that alternate between the entries, so that they share the
 * machine's noise. NaN for an entry that is missing, or that aborts. */
void measure(const Workload *work, const Timed *entries, int count, int rounds, double *nanoseconds);

/* All that one thread needs to collide shapes. It knows nothing of ODE and has no global state. */
#ifndef ODESAT_PAIR_COLLIDER_H
#define ODESAT_PAIR_COLLIDER_H

#include "pair/table.h"
#include "shape/store.h"

typedef enum { CACHE_RECYCLE, CACHE_FEATURES, CACHE_OFF } CacheMode;

typedef struct Collider Collider;

typedef struct {
    const void *id; /* tells geoms apart, and is never followed */
    Source source;
    const double *position, *rotation; /* as in ODE: rows of four, whose last element is not used */
} Geom;

/* What the bounds cannot cull on one hull, given the best axis. The lists need room for twice all, and eight more. */
typedef struct {
    int32_t *faces, *edges;
    int face_count, edge_count;
} Survivors;

/* The kernel, compiled for one instruction set. Contacts are in the world's frame, and there are at most
 * `limit`, which is from 1 to MAX_CONTACTS. The normal points into the first shape. A plane (n, d) bounds the points
 * with n . p <= d. */
typedef struct {
    const char *name;
    Status (*collide)(Collider *collider, const Geom geoms[2], int limit, Contacts *contacts);
    Status (*collide_plane)(Collider *collider, const Geom *geom, const double plane[4], int limit, Contacts *contacts);
    /* The search alone, for the tools. Hull A must not be the smaller. Returns the depth. `survivors` is null, or
     * has an entry for each hull. */
    double (*search)(const Hull *a, const Hull *b, const Pose *b_in_a, Counters *counters, char *scratch,
                     Survivors *survivors);
} Backend;

typedef struct {
    const Backend *backend;
    CacheMode cache;
    double recycle_distance;
    size_t memory_limit; /* in bytes: SIZE_MAX, or at least MIN_MEMORY_LIMIT */
    bool trust_arrays;
    Techniques techniques;
} Settings;

enum { MIN_MEMORY_LIMIT = 1 << 20 };

struct Collider {
    Settings settings;
    HullStore hulls;
    PairTable pairs;
    Counters counters;
};

/* The back ends that this processor can run, fastest first, and null after the last. */
const Backend *ods_backend(int index);

Settings ods_default_settings(void);

/* The collider must not move while it is open. Close it even if opening fails. */
bool ods_collider_open(Collider *collider, const Settings *settings);
void ods_collider_close(Collider *collider);

#endif

/* A build of the kernel for tests and tools, in which techniques can be switched off and the search can be watched. The
 * library has none of this. */
#pragma once
#include "collider/collider.h"

/* Each of these only saves time. */
typedef struct {
    bool no_face_cull;
    bool no_edge_cull;
    bool no_climb;
    bool no_walk;
    bool no_sweep;
    bool no_cuboids;
    bool no_gjk_start;
    bool no_spines;
    bool no_voronoi;
    bool no_hull_cast;
} Techniques;

/* What the bounds cannot cull on one hull, given the best axis. The lists need room for twice all, and eight more. */
typedef struct {
    int32_t *faces;
    int32_t *edges;
    int face_count;
    int edge_count;
} Survivors;

typedef struct {
    Backend backend; /* point a collider's settings at this */
    Techniques techniques;
    /* The search alone. Hull A must not be the smaller, and both must have tables. Returns the depth. `survivors` is
     * null, or has an entry for each hull. */
    double (*search)(const Hull *a, const Hull *b, const Pose *b_in_a, Counters *counters, char *scratch,
                     Survivors *survivors);
} InstrumentedKernel;

extern const InstrumentedKernel instrumented_baseline;
extern const InstrumentedKernel instrumented_avx2;

/* For the instruction set that the library would choose, or else for the plainest. */
static inline InstrumentedKernel instrumented_kernel(Techniques techniques, bool fastest)
{
    InstrumentedKernel kernel = instrumented_baseline;
#ifdef ON_X86_64
    if (fastest && processor_has_avx2()) kernel = instrumented_avx2;
#endif
    (void)fastest;
    kernel.backend.mesh = ods_backend(0)->mesh;
    kernel.backend.scans = ods_backend(0)->scans;
    kernel.techniques = techniques;
    return kernel;
}

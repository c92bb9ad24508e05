/* The sections that look at odesat alone. */
#include "bench/sections.h"
#include "instrumented/instrumented.h"
#include "ode/threads.h"

#include <pthread.h>
#include <stdlib.h>

/* ---- each technique switched off in turn ---- */

static bool start_without(const Timed *timed)
{
    Collider *collider = timed_collider(ODESAT).start(timed) ? thread_collider() : NULL;
    if (collider && timed->data) collider->settings.backend = &((const InstrumentedKernel *)timed->data)->backend;
    return collider != NULL;
}

/* With no kernel, the library's own runs. */
static Timed without(InstrumentedKernel *kernel, const char *option, const char *value)
{
    return (Timed){start_without, timed_collider(ODESAT).run, ODESAT, option, value, kernel};
}

static double share(const char *part, const char *whole)
{
    return 100 * (double)odesat_get_counter(part) / (double)odesat_get_counter(whole);
}

static void run_techniques(const Request *request, Workload *work, const char *const labels[2], Table *table)
{
    static const Techniques off[] = {{.no_face_cull = true}, {.no_edge_cull = true}, {.no_climb = true},
                                     {.no_walk = true},      {.no_cuboids = true},   {.no_spines = true},
                                     {.no_gjk_start = true}, {.no_voronoi = true},   {.no_sweep = true}};
    InstrumentedKernel kernels[COUNT_OF(off)];
    Timed entries[COUNT_OF(off) + 4] = {without(NULL, NULL, NULL)};
    for (int i = 0; i < COUNT_OF(off); i++) {
        kernels[i] = instrumented_kernel(off[i], true);
        entries[1 + i] = without(&kernels[i], NULL, NULL);
    }
    entries[COUNT_OF(off) + 1] = without(NULL, "simd", "scalar");
    entries[COUNT_OF(off) + 2] = without(NULL, "cache", "features");
    entries[COUNT_OF(off) + 3] = without(NULL, "cache", "off");
    double values[COUNT_OF(entries) + 3];
    measure(work, entries, 1, 1, values);
    values[COUNT_OF(entries)] = share("searches", "calls");
    values[COUNT_OF(entries) + 1] = 100 - share("faces_tested", "faces");
    values[COUNT_OF(entries) + 2] = 100 - share("edge_pairs_tested", "edge_pairs");
    measure(work, entries, COUNT_OF(entries), request->rounds, values);
    table_row(table, labels, values);
}

const Section TECHNIQUES = {
    "techniques",
    "nanoseconds a dCollide with one technique off; then % of calls searched, and % culled in those",
    "cube,rock,complex,cylinder,ball256,prism640,prism6400,cone6000,complex-sphere,complex-capsule",
    "touch,deep,concentric,roll,rest",
    (const Column[]){{"shape", "shape", LABEL},
                     {"regime", "regime", LABEL},
                     {"all_on_ns", "all on", 0},
                     {"no_sphere_cull_ns", "sphere cull", 0},
                     {"no_edge_cull_ns", "edge cull", 0},
                     {"no_proof_ns", "proof", 0},
                     {"no_walk_ns", "walk", 0},
                     {"no_15_axes_ns", "15 axes", 0},
                     {"no_spines_ns", "spines", 0},
                     {"no_gjk_start_ns", "GJK start", 0},
                     {"no_voronoi_ns", "Voronoi", 0},
                     {"no_sweep_ns", "face sweep", 0},
                     {"no_simd_ns", "SIMD", 0},
                     {"no_recycling_ns", "recycling", 0},
                     {"no_cache_ns", "both caches", 0},
                     {"searched_percent", "searched", 1},
                     {"faces_culled_percent", "faces", 1},
                     {"edge_pairs_culled_percent", "edge pairs", 2},
                     {0}},
    .run = run_techniques};

/* ---- hull preparation ---- */

static void run_preparation(const Request *request, Workload *work, const char *const labels[2], Table *table)
{
    Cloud cloud = cloud_of_hull(work->hulls[0]);
    double values[6] = {cloud.count, INFINITY, 0, sizeof(CacheEntry) + 2 * sizeof(PairSlot), INFINITY};
    size_t entry_bytes = sizeof(StoredHull) + BLOCK_ALIGNMENT + 3 * sizeof(dReal) * (size_t)cloud.count;
    for (int i = 0; i < request->rounds * work->pairs / 4; i++) {
        double start = now_seconds();
        Prepared prepared = {lean_hull_of(cloud), NULL};
        double middle = now_seconds();
        prepared.hull = ods_hull_with_tables(prepared.lean);
        if (!prepared.hull) exit(1);
        values[4] = min(values[4], 1e6 * (now_seconds() - middle));
        values[1] = min(values[1], 1e6 * (middle - start));
        values[2] = (double)(prepared.lean->bytes + entry_bytes);
        values[5] = (double)prepared.hull->bytes;
        prepared_free(&prepared);
    }
    table_row(table, labels, values);
    cloud_free(&cloud);
}

const Section PREPARATION = {"hulls",
                             "microseconds to prepare a hull (the best of several), and memory",
                             "cube,rock,complex,cylinder,ball256,ball1024,ball10000,prism640,prism6400,cone6000",
                             NULL,
                             (const Column[]){{"shape", "shape", LABEL},
                                              {"points", "points", 0},
                                              {"prepare_us", "prepare", 1},
                                              {"hull_bytes", "hull bytes", 0},
                                              {"pair_bytes", "pair bytes", 0},
                                              {"tables_us", "tables", 1},
                                              {"table_bytes", "table bytes", 0},
                                              {0}},
                             .run = run_preparation};

/* ---- threads, all on the same geoms ---- */

static void *collide_repeatedly(void *data)
{
    const Workload *work = data;
    const Timed timed = timed_collider(ODESAT);
    for (int i = 0; i < 1000; i++) timed.run(&timed, work, 0);
    return NULL;
}

static double million_calls_a_second(Workload *work, int count)
{
    pthread_t threads[2];
    double start = now_seconds();
    for (int i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, collide_repeatedly, work) != 0) exit(1);
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
    return 1e-3 * count * work->pairs / (now_seconds() - start);
}

static void run_threads(const Request *request, Workload *work, const char *const labels[2], Table *table)
{
    double values[3] = {0};
    workload_place(work, 0);
    /* The poses stand still here, so only a regime without the caches does any searching. */
    odesat_set_option("cache", labels[1] == REGIME_NAMES[REST] ? NULL : "off");
    for (int round = 0; round < request->rounds; round++)
        for (int i = 0; i < 2; i++) values[i] = max(values[i], million_calls_a_second(work, i + 1));
    odesat_set_option("cache", NULL);
    values[2] = values[1] / values[0];
    table_row(table, labels, values);
}

const Section THREADS = {"threads",
                         "million calls a second on shared geoms (the best of the rounds)",
                         "cube,complex",
                         "touch,rest",
                         (const Column[]){{"shape", "shape", LABEL},
                                          {"regime", "regime", LABEL},
                                          {"one_thread", "1 thread", 2},
                                          {"two_threads", "2 threads", 2},
                                          {"speedup", "ratio", 2},
                                          {0}},
                         .run = run_threads};

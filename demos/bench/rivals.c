/* The sections that set odesat beside other colliders. */
#include "bench/gjk.h"
#include "bench/jolt.h"
#include "bench/sections.h"
#include "instrumented/instrumented.h"

#include <stdlib.h>

/* Keeps the compiler from dropping a query whose answer is not used. */
static volatile double sink;

#ifdef ODESAT_WITH_JOLT
static void run_jolt(const Timed *timed, const Workload *work, int set)
{
    sink = jolt_collide(timed->data, set * work->pairs, work->pairs);
}
static void run_jolt_gjk(const Timed *timed, const Workload *work, int set)
{
    sink = jolt_distance(timed->data, set * work->pairs, work->pairs);
}

static Timed open_jolt(const Workload *work, bool gjk_alone)
{
    Cloud clouds[2] = {0};
    JoltShape shapes[2];
    for (int i = 0; i < 2; i++) {
        if (work->hulls[i]) clouds[i] = cloud_of_hull(work->hulls[i]);
        shapes[i] = (JoltShape){work->geoms[0][i], (const double *)clouds[i].points, .point_count = clouds[i].count};
    }
    const Ground *grid = &work->terrain.ground;
    if (work->terrain.geom)
        shapes[1] = (JoltShape){work->terrain.geom, &grid->vertices->x, grid->vertex_count, *grid->triangles,
                                grid->triangle_count};
    JoltPairs *pairs = jolt_open(shapes, (const double *)work->poses, SETS * work->pairs);
    for (int i = 0; i < 2; i++) cloud_free(&clouds[i]);
    return (Timed){.run = !pairs ? NULL : gjk_alone ? run_jolt_gjk : run_jolt, .data = pairs};
}

static void close_jolt(const Timed *timed) { jolt_close(timed->data); }
#else
static Timed open_jolt(const Workload *work, bool gjk_alone) { return (void)work, (void)gjk_alone, (Timed){0}; }
static void close_jolt(const Timed *timed) { (void)timed; }
#endif

static Timed native_if_small(const Workload *work)
{
    return work->max_points <= 64 ? timed_collider(STOCK_NATIVE) : (Timed){0};
}

static void run_queries(const Request *request, Workload *work, const char *const labels[2], Table *table)
{
    Timed entries[] = {timed_collider(STOCK_LIBCCD), native_if_small(work), open_jolt(work, false),
                       timed_collider(ODESAT), timed_collider(ODESAT)};
    entries[4].option = "static_arrays";
    entries[4].value = "on";
    double values[7];
    measure(work, entries, COUNT_OF(entries), request->rounds, values);
    values[5] = values[0] / values[3];
    values[6] = values[0] / values[4];
    table_row(table, labels, values);
    close_jolt(&entries[2]);
}

const Section QUERIES = {
    "queries",
    "nanoseconds a dCollide; \"static\" is odesat with ODESAT_STATIC_ARRAYS",
    "cube,rock,complex,cylinder,ball256,ball1024,cube-complex,cylinder-rock,complex-slab,ball256-cube",
    "touch,near,deep,rest",
    (const Column[]){{"shape", "shape", LABEL},
                     {"regime", "regime", LABEL},
                     {"libccd_ns", "libccd", 0},
                     {"native_ns", "native", 0},
                     {"jolt_ns", "Jolt", 0},
                     {"odesat_ns", "odesat", 0},
                     {"static_ns", "static", 0},
                     {"speedup", "x libccd", 1},
                     {"static_speedup", "static x", 1},
                     {0}},
    .run = run_queries};

static void run_beside_stock(const Request *request, Workload *work, const char *const labels[2], Table *table)
{
    const Timed entries[] = {timed_collider(STOCK_LIBCCD), timed_collider(ODESAT)};
    double values[3];
    measure(work, entries, COUNT_OF(entries), request->rounds, values);
    values[2] = values[0] / values[1];
    table_row(table, labels, values);
}

static const Column BESIDE_STOCK[] = {{"shape", "shape", LABEL},  {"regime", "regime", LABEL}, {"stock_ns", "stock", 0},
                                      {"odesat_ns", "odesat", 0}, {"speedup", "x stock", 2},   {0}};

const Section FLOORS = {"floors",
                        "nanoseconds a dCollide against a box (stock is libccd) and a plane",
                        "cube-box,rock-box,complex-box,cylinder-box,cube-plane,rock-plane,complex-plane,cylinder-plane",
                        "touch,near,deep,rest,flat",
                        BESIDE_STOCK,
                        .run = run_beside_stock};

const Section ROUNDS = {"rounds",
                        "nanoseconds a dCollide against a sphere, a capsule and a cylinder (stock is libccd)",
                        "cube-sphere,complex-sphere,cube-capsule,complex-capsule,cube-drum,complex-drum",
                        "touch,near,deep,rest",
                        BESIDE_STOCK,
                        .run = run_beside_stock};

const Section RAYS = {"rays",
                      "nanoseconds a dCollide of a ray",
                      "cube-ray,complex-ray,ray-heightfield",
                      "touch",
                      BESIDE_STOCK,
                      .run = run_beside_stock};

static void run_beside_jolt(const Request *request, Workload *work, const char *const labels[2], Table *table)
{
    const Timed entries[] = {timed_collider(STOCK_LIBCCD), open_jolt(work, false), timed_collider(ODESAT)};
    double values[4];
    measure(work, entries, COUNT_OF(entries), request->rounds, values);
    values[3] = values[0] / values[2];
    table_row(table, labels, values);
    close_jolt(&entries[1]);
}

static const Column BESIDE_JOLT[] = {{"shape", "shape", LABEL},
                                     {"regime", "regime", LABEL},
                                     {"stock_ns", "stock", 0},
                                     {"jolt_ns", "Jolt", 0},
                                     {"odesat_ns", "odesat", 0},
                                     {"speedup", "x stock", 2},
                                     {0}};

const Section TERRAIN = {
    "terrain",
    "nanoseconds a dCollide against a rough trimesh and a rough heightfield",
    "cube-trimesh,complex-trimesh,crate-trimesh,sphere-trimesh,capsule-trimesh,drum-trimesh,"
    "cube-heightfield,complex-heightfield,crate-heightfield,sphere-heightfield,capsule-heightfield,"
    "drum-heightfield",
    "touch,near,rest",
    BESIDE_JOLT,
    .run = run_beside_jolt};

const Section FINE_GROUND = {"fine",
                             "nanoseconds a dCollide against finely cut ground, which is level or rough",
                             "cube-leveltrimesh,crate-leveltrimesh,drum-leveltrimesh,cube-levelheightfield,"
                             "crate-levelheightfield,drum-levelheightfield,complex-densetrimesh20000,"
                             "complex-densetrimesh2000000",
                             "flat,deep",
                             BESIDE_STOCK,
                             .run = run_beside_stock};

const Section CYLINDERS = {"cylinders",
                           "nanoseconds a dCollide of a box, a capsule and a cylinder against a cylinder",
                           "crate-drum,capsule-drum,drum-drum",
                           "touch,near,deep,rest",
                           BESIDE_JOLT,
                           .run = run_beside_jolt};

static void run_terrain_size(const Request *request, Workload *work, const char *const labels[2], Table *table)
{
    const Timed entry = timed_collider(ODESAT);
    double values[4];
    odesat_reset_counters();
    odesat_set_option("cache", "off");
    measure(work, &entry, 1, request->rounds, values);
    double calls = (double)odesat_get_counter("calls");
    values[1] = (double)odesat_get_counter("triangles_near") / calls;
    values[2] = (double)odesat_get_counter("triangles_tested") / calls;
    values[3] = (double)(odesat_get_counter("hull_bytes") + odesat_get_counter("pair_bytes")) / 1024;
    odesat_set_option("cache", NULL);
    table_row(table, labels, values);
}

const Section TERRAIN_SIZES = {"meshes",
                               "nanoseconds a dCollide, with no cache, against the number of triangles",
                               "cube-trimesh10000,cube-trimesh100000,cube-trimesh1000000,cube-heightfield10000,cube-"
                               "heightfield1000000,slab-trimesh100000,slab-heightfield100000",
                               "flat",
                               (const Column[]){{"shape", "shape", LABEL},
                                                {"regime", "regime", LABEL},
                                                {"odesat_ns", "odesat", 0},
                                                {"triangles_near", "near", 1},
                                                {"triangles_tested", "tested", 1},
                                                {"kib", "KiB held", 0},
                                                {0}},
                               .run = run_terrain_size};

/* ---- the search alone, with the relative poses worked out beforehand ---- */

typedef struct {
    Cloud clouds[2];
    Prepared prepared[2];
    Pose *poses; /* of the smaller hull in the larger one's frame */
    Counters counters;
    char *scratch;
} Bare;

static void run_search(const Timed *timed, const Workload *work, int set)
{
    Bare *bare = timed->data;
    InstrumentedKernel kernel = instrumented_kernel((Techniques){0}, true);
    for (int i = set * work->pairs; i < (set + 1) * work->pairs; i++)
        sink = kernel.search(bare->prepared[0].hull, bare->prepared[1].hull, &bare->poses[i], &bare->counters,
                             bare->scratch, NULL);
}

static void run_gjk(const Timed *timed, const Workload *work, int set)
{
    const Bare *bare = timed->data;
    for (int i = set * work->pairs; i < (set + 1) * work->pairs; i++)
        sink = gjk_distance(&bare->clouds[0], &bare->clouds[1], &bare->poses[i]);
}

/* Everything is moved to the prepared hulls' centres, as the search wants it. */
static void open_bare(const Workload *work, Bare *bare)
{
    Cloud clouds[2];
    Prepared prepared[2];
    const Hull *hulls[2];
    for (int i = 0; i < 2; i++) {
        clouds[i] = cloud_of_hull(work->hulls[i]);
        prepared[i] = prepared_of(clouds[i]);
        hulls[i] = prepared[i].hull;
        for (int k = 0; k < clouds[i].count; k++)
            clouds[i].points[k] = sub(clouds[i].points[k], hulls[i]->bounds.center);
    }
    int a = hulls[1]->bounds.size > hulls[0]->bounds.size;
    *bare = (Bare){{clouds[a], clouds[1 - a]},
                   {prepared[a], prepared[1 - a]},
                   must_allocate((size_t)work->pairs * SETS, sizeof(Pose)),
                   .scratch = must_allocate(scratch_bytes_for(hulls[0]) + scratch_bytes_for(hulls[1]), 1)};
    for (int i = 0; i < SETS * work->pairs; i++) {
        Pose larger = compose(work->poses[i][a], pose_at(hulls[a]->bounds.center));
        bare->poses[i] =
            compose(inverse(&larger), compose(work->poses[i][1 - a], pose_at(hulls[1 - a]->bounds.center)));
    }
}

static void run_distance(const Request *request, Workload *work, const char *const labels[2], Table *table)
{
    if (!work->hulls[1]) return;
    Bare bare;
    open_bare(work, &bare);
    const Timed entries[] = {
        {.run = run_search, .data = &bare}, {.run = run_gjk, .data = &bare}, open_jolt(work, true)};
    double values[4] = {0};
    measure(work, entries, COUNT_OF(entries), request->rounds, values);
    for (int i = 0; i < work->pairs; i++)
        values[3] += 100 * gjk_distance(&bare.clouds[0], &bare.clouds[1], &bare.poses[i]) / work->radius / work->pairs;
    table_row(table, labels, values);
    close_jolt(&entries[2]);
    for (int i = 0; i < 2; i++) {
        cloud_free(&bare.clouds[i]);
        prepared_free(&bare.prepared[i]);
    }
    free(bare.poses);
    free(bare.scratch);
}

const Section DISTANCE = {"gjk",
                          "nanoseconds for the search alone, which stops at any separating axis, beside GJK's distance",
                          "cube,rock,complex,cylinder,ball256,ball1024",
                          "near",
                          (const Column[]){{"shape", "shape", LABEL},
                                           {"regime", "regime", LABEL},
                                           {"search_ns", "search", 0},
                                           {"gjk_ns", "plain GJK", 0},
                                           {"jolt_gjk_ns", "Jolt GJK", 0},
                                           {"gap_percent", "gap %", 2},
                                           {0}},
                          .run = run_distance};

static void run_scaling(const Request *request, Workload *work, const char *const labels[2], Table *table)
{
    const Timed entries[] = {timed_collider(STOCK_LIBCCD), timed_collider(ODESAT)};
    double values[4];
    measure(work, entries, COUNT_OF(entries), request->rounds, values);
    values[2] = values[0] / values[1];
    values[3] = values[1] / work->max_points;
    table_row(table, labels, values);
}

const Section SCALING = {"scaling",
                         "nanoseconds a dCollide against the number of points",
                         "ball8,ball10,ball100,ball1000,ball10000,prism64,prism640,prism6400",
                         "touch,near,deep,rest,concentric",
                         (const Column[]){{"shape", "shape", LABEL},
                                          {"regime", "regime", LABEL},
                                          {"libccd_ns", "libccd", 0},
                                          {"odesat_ns", "odesat", 0},
                                          {"speedup", "x libccd", 2},
                                          {"ns_per_point", "per point", 1},
                                          {0}},
                         .run = run_scaling};

/* The section on a trimesh against a trimesh or a heightfield. It has cases of its own. */
#include "oracle/models.h"
#include "bench/sections.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

enum { MODEL_PAIRS = 4 };

typedef struct {
    const char *label, *model, *ground; /* a model, or scree */
    ModelFlaw flaw;
    bool is_heightfield, nests, is_edited;
} ModelCase;

static const ModelCase CASES[] = {{"keg-keg", "keg", .ground = "keg"},
                                  {"tray-tray", "tray", .ground = "tray"},
                                  {"mug-mug", "mug", .ground = "mug"},
                                  {"gear-gear", "gear", .ground = "gear"},
                                  {"mug-trimesh", "mug", .ground = "scree"},
                                  {"mug-heightfield", "mug", "scree", .is_heightfield = true},
                                  {"unwelded", "mug", "mug", .flaw = FLAW_UNWELDED},
                                  {"open", "mug", "mug", .flaw = FLAW_HOLES},
                                  {"mixed-winding", "mug", "mug", .flaw = FLAW_MIXED_WINDING},
                                  {"edited", "mug", "mug", .is_edited = true},
                                  {"nested", "mug", "mug", .nests = true},
                                  {"nested2000", "mug2000", "mug2000", .nests = true},
                                  {"hoop300", "hoop300", .ground = "hoop300"},
                                  {"hoop3000", "hoop3000", .ground = "hoop3000"},
                                  {"hoop100000", "hoop100000", .ground = "hoop100000"}};

static bool touches_at(dGeomID const geoms[2], Pose pose, double height)
{
    dContactGeom contact;
    pose.position.y = height;
    set_pose(geoms[0], pose);
    return dCollide(geoms[0], geoms[1], (int)(1 | CONTACTS_UNIMPORTANT), &contact, sizeof contact) > 0;
}

/* Comes down from above until it first touches. */
static Pose landing_pose(const ModelCase *own, Workload *work)
{
    const double step = 0.03;
    for (;;) {
        Pose pose = own->nests ? pose_turned((Vec3){0, 0, 0}, (Vec3){0, 1, 0}, random_real(&work->random, 0, 1))
                               : random_pose(&work->random, 0.3);
        double high = 2;
        while (high > -1 && !touches_at(work->geoms[0], pose, high - step)) high -= step;
        for (int i = 1; i <= 12; i++)
            high -= touches_at(work->geoms[0], pose, high - ldexp(step, -i)) ? 0 : ldexp(step, -i);
        pose.position.y = high;
        if (high > -1) return pose;
    }
}

/* Moves a vertex by too little to matter, and tells ODE. */
static void edit_and_collide(const Timed *timed, const Workload *work, int set)
{
    const TerrainGeom *model = timed->data;
    dContactGeom contacts[4];
    for (int i = 0; i < work->pairs; i++) {
        for (int k = 0; k < model->ground.vertex_count; k++)
            model->ground.vertices[k].x *= (set + i) % 2 ? 1 + 1e-6 : 1 - 1e-6;
        dGeomTriMeshDataUpdate(dGeomTriMeshGetData(model->geom));
        dCollide(work->geoms[i][0], work->geoms[i][1], COUNT_OF(contacts), contacts, sizeof *contacts);
    }
}

static double kib_in_status(const char *field)
{
    char line[256];
    double kib = NAN;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, field, strlen(field)) == 0) kib = strtod(line + strlen(field), NULL);
    if (status) fclose(status);
    return kib;
}

/* Runs every set once. Gives the triangles read and the contacts of a call, and the most memory that any took. */
static void count_work(const Workload *work, const Timed *timed, double values[3])
{
    timed->start(timed);
    malloc_trim(0);
    FILE *peak = fopen("/proc/self/clear_refs", "w");
    bool knows_peak = peak && fputs("5", peak) >= 0 && fclose(peak) == 0; /* which resets it */
    double before = kib_in_status("VmRSS:");
    for (int set = 0; set < SETS; set++) {
        workload_place(work, set);
        timed->run(timed, work, set);
    }
    values[0] = (double)odesat_get_counter("triangles_near") / (SETS * work->pairs);
    values[1] = (double)odesat_get_counter("contacts") / (SETS * work->pairs);
    values[2] = knows_peak ? max(kib_in_status("VmHWM:") - before, 0) : NAN;
}

static void time_regimes(const Request *request, const ModelCase *own, Workload *work, TerrainGeom *model, Table *table)
{
    /* In radii. The last is a step at 4 m/s and 60 Hz. */
    static const double depths[] = {[TOUCH] = 0.01, [NEAR] = -0.01, [DEEP] = 0.12};
    Timed entries[2] = {timed_collider(STOCK_LIBCCD), timed_collider(ODESAT)};
    for (int i = 0; own->is_edited && i < 2; i++) entries[i].run = edit_and_collide, entries[i].data = model;
    Pose landings[SETS * MODEL_PAIRS];
    if (!use_contender(ODESAT)) exit(1);
    for (int i = 0; i < COUNT_OF(landings); i++) landings[i] = landing_pose(own, work);
    for (Regime regime = TOUCH; regime <= DEEP; regime++) {
        for (int i = 0; i < COUNT_OF(landings); i++) {
            work->poses[i][0] = landings[i];
            work->poses[i][0].position.y -= depths[regime] * radius_of_model(&model->ground);
            work->poses[i][1] = pose_at((Vec3){0, 0, 0});
        }
        double values[7] = {model->ground.triangle_count};
        measure(work, entries, 2, request->rounds, values + 1);
        values[3] = values[1] / values[2];
        count_work(work, &entries[1], values + 4);
        table_row(table, (const char *[]){own->label, REGIME_NAMES[regime]}, values);
    }
}

static void ignore_message(int code, const char *format, va_list arguments)
{
    (void)code, (void)format, (void)arguments;
}

static void run_models(const Request *request, Table *table)
{
    dSetMessageHandler(ignore_message); /* stock reports each overflow of its table of contacts */
    for (const ModelCase *own = CASES; own < CASES + COUNT_OF(CASES); own++) {
        dGeomID geoms[MODEL_PAIRS][2];
        Pose poses[SETS * MODEL_PAIRS][2];
        Workload work = {.pairs = MODEL_PAIRS, geoms, poses, .random = {request->seed}};
        TerrainGeom model =
            terrain_open(model_with_flaw(model_named(own->model), own->flaw, &work.random), false, NULL);
        Ground ground = model_named(own->ground);
        ground = ground.triangle_count ? model_with_flaw(ground, own->flaw, &work.random)
                                       : ground_named(own->ground, &work.random);
        work.terrain = terrain_open(ground, own->is_heightfield, NULL);
        for (int i = 0; i < MODEL_PAIRS; i++) {
            geoms[i][0] = dCreateTriMesh(NULL, dGeomTriMeshGetData(model.geom), NULL, NULL, NULL);
            geoms[i][1] = work.terrain.geom;
        }
        time_regimes(request, own, &work, &model, table);
        for (int i = 0; i < MODEL_PAIRS; i++) dGeomDestroy(geoms[i][0]);
        terrain_close(&model);
        terrain_close(&work.terrain);
    }
    dSetMessageHandler(NULL);
}

const Section MODELS = {
    "models", "a trimesh on a trimesh or a heightfield, in cases of its own: nanoseconds a dCollide, and memory",
    .columns = (const Column[]){{"shape", "case", LABEL},
                                {"regime", "regime", LABEL},
                                {"triangles", "triangles", 0},
                                {"stock_ns", "stock", 0},
                                {"odesat_ns", "odesat", 0},
                                {"speedup", "x stock", 1},
                                {"triangles_near", "read", 0},
                                {"contacts", "contacts", 1},
                                {"peak_kib", "peak KiB", 0},
                                {0}},
    .run_alone = run_models};

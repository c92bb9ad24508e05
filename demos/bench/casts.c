/* The section on odesat_collide and odesat_cast. Stock has neither, so both colliders' dCollide in `touch` is the
 * measure. */
#include "bench/sections.h"

typedef struct {
    int limit;
    double separation; /* in radii */
} DistanceQuestion;

static void run_distances(const Timed *timed, const Workload *work, int set)
{
    (void)set;
    const DistanceQuestion *question = timed->data;
    dContactGeom contacts[4];
    for (int i = 0; i < work->pairs; i++)
        odesat_collide(work->geoms[i][0], work->geoms[i][1], (dReal)(question->separation * work->radius),
                       question->limit, contacts, sizeof *contacts);
}

/* Toward the other geom's origin, or down onto terrain. */
static void run_casts(const Timed *timed, const Workload *work, int set)
{
    (void)timed;
    dContactGeom hit;
    for (int i = 0; i < work->pairs; i++) {
        const Pose *pair = work->poses[set * work->pairs + i];
        Vec3 move = work->terrain.geom ? (Vec3){0, -4 * work->radius, 0} : sub(pair[1].position, pair[0].position);
        odesat_cast(work->geoms[i][0], work->geoms[i][1], (dReal[]){(dReal)move.x, (dReal)move.y, (dReal)move.z}, &hit);
    }
}

static void move_apart(Workload *work)
{
    for (int i = 0; i < SETS * work->pairs; i++) {
        Pose *pair = work->poses[i];
        Vec3 away = work->terrain.geom ? (Vec3){0, 1, 0} : unit(sub(pair[0].position, pair[1].position));
        pair[0].position = add_scaled(pair[0].position, away, 2 * work->radius);
    }
}

static void run_section(const Request *request, Workload *work, const char *const labels[2], Table *table)
{
    static DistanceQuestion questions[] = {{1, INFINITY}, {4, INFINITY}, {4, 0.05}};
    double values[9];
    Timed entries[] = {timed_collider(STOCK_LIBCCD), timed_collider(ODESAT), timed_collider(ODESAT)};
    workload_pose(work, TOUCH);
    measure(work, entries, 2, request->rounds, values);

    entries[0] = entries[1];
    for (int i = 0; i < 3; i++) entries[i].run = run_distances, entries[i].data = &questions[i];
    workload_pose(work, NEAR);
    measure(work, entries, 3, request->rounds, values + 2);
    entries[1].run = run_casts;
    move_apart(work);
    measure(work, entries, 2, request->rounds, values + 5);
    values[7] = values[3] / values[0];
    values[8] = values[6] / values[0];
    table_row(table, labels, values);
}

const Section CASTS = {
    "casts",
    "nanoseconds a distance across 1% of a radius (one contact, a patch, a patch within 5%), a distance across two "
    "radii, and a cast from there",
    "cube,complex,cylinder,ball256,complex-box,complex-capsule,complex-drum,complex-trimesh,"
    "complex-heightfield",
    NULL,
    (const Column[]){{"shape", "shape", LABEL},
                     {"stock_touch_ns", "stock touch", 0},
                     {"touch_ns", "touch", 0},
                     {"distance_ns", "distance", 0},
                     {"patch_ns", "patch", 0},
                     {"bounded_patch_ns", "bounded", 0},
                     {"far_ns", "far", 0},
                     {"cast_ns", "cast", 0},
                     {"patch_share", "patch/stock", 2},
                     {"cast_share", "cast/stock", 2},
                     {0}},
    .run = run_section};

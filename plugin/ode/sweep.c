/* odesat_sweep. */
#include "../include/odesat.h"
#include "obstacles.h"
#include "request.h"

typedef struct {
    SweepPlan *plan;
    SweepStart *start;
} SweepStep;

static Status run_first_pass(Collider *collider, const Shape shapes[2], const void *question, Manifold *found)
{
    (void)found;
    const SweepStep *step = question;
    return ods_note_start(collider, shapes, step->plan, step->start);
}

static Status run_second_pass(Collider *collider, const Shape shapes[2], const void *question, Manifold *found)
{
    const SweepStep *step = question;
    return ods_sweep_shapes(collider, shapes, step->plan, step->start, found);
}

/* The obstacles are in the order of their entry. */
static int sweep_through(Request request, SweepPlan *plan, Obstacle *obstacles, int count)
{
    Manifold found;
    SweepStep step = {plan, NULL};
    request.question = &step;
    request.run = run_first_pass;
    for (Obstacle *other = obstacles; other < obstacles + count && other->entry == 0; other++) {
        request.call.geoms[1] = other->geom;
        step.start = &other->start;
        if (ods_run_request(&request, &found) < 0) return -1;
    }

    int hits = 0;
    request.run = run_second_pass;
    for (Obstacle *other = obstacles; other < obstacles + count && other->entry < plan->move.length; other++) {
        request.call.geoms[1] = other->geom;
        step.start = &other->start;
        if (ods_run_request(&request, &found) < 0) return -1;
        if (found.count == 0 || (hits > 0 && found.points[0].depth >= plan->move.length)) continue;
        hits = write_manifold(&found, &request.call, IS_SINGLE);
        plan->move.length = found.points[0].depth;
    }
    return hits;
}

static int sweep_through_space(const Request *request, SweepPlan *plan)
{
    dGeomID geom = request->call.geoms[0];
    ShapeKind kind = kind_of_class(dGeomGetClass(geom));
    if (kind == SHAPE_KINDS || kind == SHAPE_RAY) return ods_refuse_pair(request);
    Arena arena;
    arena_open(&arena);
    Obstacles obstacles = {0};
    Status status = ods_find_obstacles(geom, request->call.geoms[1], plan, &obstacles, &arena);
    int hits = 0;
    if (status != STATUS_OK && status != STATUS_EMPTY) hits = ods_refuse_request(request, ods_reason_for(status));
    else if (obstacles.count > 0) hits = sweep_through(*request, plan, obstacles.at, obstacles.count);
    ods_arena_close(&arena);
    return hits;
}

int odesat_sweep(dGeomID geom, dGeomID other, const dReal translation[3], dReal skin, dContactGeom *hit)
{
    const Request request = {"odesat_sweep", {{geom, other}, 1, hit, 0}, true, NULL, NULL};
    SweepPlan plan = {.skin = skin};
    if (!ods_read_translation(&request, translation, &plan.move) || !ods_can_take_request(&request)) return -1;
    if (isnan(skin)) return ods_refuse_request(&request, "the skin is NaN");
    if (skin < 0) return ods_refuse_request(&request, "the skin is negative");
    if (plan.skin > HULL_LARGEST) return ods_refuse_request(&request, "the skin is over 1e15");
    if (dGeomIsSpace(other)) return sweep_through_space(&request, &plan);
    return sweep_through(request, &plan, &(Obstacle){.geom = other}, 1);
}

#include "ab/simulate.h"
#include "compare/stopwatch.h"
#include "oracle/triangles.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    CONTACT_LIMIT = 4,
    /* The oracle is a hundred times slower than a collider, so it sees this many pairs on each filmed step. */
    SAMPLED_PAIRS = 64,
    SECONDS_TO_HANG = 300
};

typedef struct {
    dGeomID geoms[2];
    int count;
    dContactGeom contacts[CONTACT_LIMIT];
} Meeting;

typedef struct {
    Meeting *items;
    int count, room;
} Meetings;

static const Part *part_of(dGeomID geom) { return dGeomGetData(geom); }

static bool can_disturb(dGeomID geom) { return dGeomGetBody(geom) && dBodyIsEnabled(dGeomGetBody(geom)); }

static void note_meeting(void *data, dGeomID first, dGeomID second)
{
    Meetings *meetings = data;
    if (part_of(first)->role != ROLE_FREE && part_of(second)->role != ROLE_FREE) return;
    if (!can_disturb(first) && !can_disturb(second)) return;
    if (meetings->count == meetings->room) {
        meetings->room = 2 * meetings->room + 256;
        meetings->items = realloc(meetings->items, (size_t)meetings->room * sizeof(Meeting));
        if (!meetings->items) exit(1);
    }
    meetings->items[meetings->count++] = (Meeting){.geoms = {first, second}};
}

static double seconds_on(Stopwatch stopwatch) { return max(1e-9 * (double)ods_read_stopwatch(stopwatch), 0); }

/* Returns the seconds spent in dCollide. */
static double collide_all(const Scene *scene, Meetings *meetings)
{
    meetings->count = 0;
    dSpaceCollide(scene->space, meetings, note_meeting);
    Stopwatch stopwatch = ods_start_stopwatch();
    for (Meeting *m = meetings->items; m < meetings->items + meetings->count; m++)
        m->count = dCollide(m->geoms[0], m->geoms[1], CONTACT_LIMIT, m->contacts, sizeof *m->contacts);
    return seconds_on(stopwatch);
}

static bool is_valid(const dContactGeom *c)
{
    return fabs(dCalcVectorLengthSquare3(c->normal) - 1) < 1e-2 && isfinite(dCalcVectorLengthSquare3(c->pos)) &&
           isfinite(c->depth) && c->depth >= 0;
}

/* An invalid contact would abort the solver, so it is counted and dropped. Returns the number kept. */
static int join_all(const Job *job, const Meetings *meetings, dJointGroupID joints)
{
    int kept = 0;
    for (const Meeting *m = meetings->items; m < meetings->items + meetings->count; m++)
        for (int i = 0; i < m->count; i++) {
            dContact contact = {.surface = {.mode = dContactApprox1, .mu = (dReal)0.6}, .geom = m->contacts[i]};
            if (!is_valid(&contact.geom)) {
                job->run->invalid++;
                continue;
            }
            dJointAttach(dJointCreateContact(job->scene->world, joints, &contact), dGeomGetBody(contact.geom.g1),
                         dGeomGetBody(contact.geom.g2));
            kept++;
        }
    return kept;
}

/* ---- measurements, all outside the timed part ---- */

static const Solid *solid_for(const Scene *scene, Solid *solids, const Part *part)
{
    if (!solids[part->shape].normals) solids[part->shape] = solid_of(cloud_of_hull(scene->shapes[part->shape]));
    return &solids[part->shape];
}

/* For a trimesh body and any other part. */
static double depth_of_model(const Scene *scene, const Part *own, const Part *other, const Solid *other_solid)
{
    const Ground *ground = other->geom == scene->terrain.geom ? &scene->terrain.ground : other->model;
    Pose pose = get_pose(own->geom);
    double depth = -INFINITY;
    if (other->shape < 0 && !ground) {
        for (int i = 0; i < own->model->vertex_count; i++)
            depth = max(depth, -transform(&pose, own->model->vertices[i]).z);
        return depth;
    }
    Pose theirs = get_pose(other->geom);
    Pose between = ground ? compose(inverse(&theirs), pose) : compose(inverse(&pose), theirs);
    return ground ? meeting_of_meshes(ground, own->model, &between).overlap.wide
                  : overlap_with_ground(own->model, other_solid, &between).wide;
}

/* Also gives the band within which either answer is right. */
static double exact_depth(const Scene *scene, Solid *solids, const Meeting *meeting, double *band)
{
    int plane_first = part_of(meeting->geoms[0])->shape < 0;
    const Part *a = part_of(meeting->geoms[plane_first]);
    const Part *b = part_of(meeting->geoms[!plane_first]);
    const Solid *solid = solid_for(scene, solids, a);
    const Solid *other = b->shape < 0 ? solid : solid_for(scene, solids, b);
    Pose pose = get_pose(a->geom);
    *band = band_of(solid, other);
    if (a->model || b->model) return a->model ? depth_of_model(scene, a, b, other) : depth_of_model(scene, b, a, solid);
    if (b->shape >= 0) {
        Pose between = compose(inverse(&pose), get_pose(b->geom));
        return true_depth(solid, other, &between);
    }
    if (scene->terrain.geom) {
        Pose terrain = get_pose(scene->terrain.geom);
        Pose over = compose(inverse(&terrain), pose);
        return overlap_with_ground(&scene->terrain.ground, solid, &over).wide;
    }
    double depth = -INFINITY;
    for (int i = 0; i < solid->cloud.count; i++) depth = max(depth, -transform(&pose, solid->cloud.points[i]).z);
    return depth;
}

/* Its shape is only an outline. */
static bool is_rounded(dGeomID geom)
{
    return dGeomGetClass(geom) == dCylinderClass || dGeomGetClass(geom) == dCapsuleClass;
}

static double sample_penetration(const Job *job, Solid *solids, const Meetings *meetings)
{
    Run *run = job->run;
    double worst = 0;
    int stride = meetings->count / SAMPLED_PAIRS + 1;
    for (int i = run->frame_count % stride; i < meetings->count; i += stride) {
        const Meeting *meeting = &meetings->items[i];
        if (is_rounded(meeting->geoms[0]) || is_rounded(meeting->geoms[1])) continue;
        double band;
        double depth = exact_depth(job->scene, solids, meeting, &band);
        run->sampled++;
        if (depth <= band) continue;
        run->overlaps++;
        run->missed += meeting->count == 0;
        run->penetration_sum += depth;
        worst = max(worst, depth);
    }
    run->worst_penetration = max(run->worst_penetration, worst);
    return meetings->count ? worst : NAN;
}

/* Takes them evenly, if there are too many. */
static void film_contacts(Frame *frame, const Meetings *meetings)
{
    for (const Meeting *m = meetings->items; m < meetings->items + meetings->count; m++)
        for (int i = 0; i < m->count; i++) frame->all_contacts += is_valid(&m->contacts[i]);
    int64_t seen = 0;
    for (const Meeting *m = meetings->items; m < meetings->items + meetings->count; m++)
        for (int i = 0; i < m->count; i++) {
            if (!is_valid(&m->contacts[i]) ||
                seen++ * FILM_CONTACTS < (int64_t)frame->contact_count * frame->all_contacts)
                continue;
            for (int axis = 0; axis < 3; axis++)
                frame->contacts[frame->contact_count][axis] = (float)m->contacts[i].pos[axis];
            frame->contact_count++;
        }
}

typedef struct {
    int asleep, fallen;
    double speed; /* root mean square */
} Motion;

static Motion measure_motion(const Scene *scene)
{
    Motion motion = {0};
    double squares = 0;
    for (const Part *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        if (part->role != ROLE_FREE) continue;
        motion.asleep += !can_disturb(part->geom);
        motion.fallen += has_fallen_through(scene, get_pose(part->geom).position);
        squares += dCalcVectorLengthSquare3(dBodyGetLinearVel(dGeomGetBody(part->geom)));
    }
    motion.speed = sqrt(squares / scene->bodies);
    return motion;
}

static void film(const Job *job, const Meetings *meetings)
{
    Frame *frame = &job->run->film[job->run->frame_count];
    int parts[FILM_PARTS];
    int count = filmed_parts(job->scene, parts);
    frame->step = job->run->steps;
    frame->asleep = measure_motion(job->scene).asleep;
    frame->fallen = job->run->fallen;
    for (int i = 0; i < count; i++) {
        const Part *part = &job->scene->parts[parts[i]];
        dQuaternion turn;
        dGeomGetQuaternion(part->geom, turn);
        for (int k = 0; k < 7; k++) frame->poses[i][k] = (float)(k < 3 ? dGeomGetPosition(part->geom)[k] : turn[k - 3]);
        frame->is_asleep[i] = part->role == ROLE_FREE && !can_disturb(part->geom);
    }
    film_contacts(frame, meetings);
    job->run->frame_count++;
}

static void note_motion(const Job *job, float *series)
{
    Motion motion = measure_motion(job->scene);
    series[ASLEEP] = (float)motion.asleep;
    series[SPEED_MM_S] = (float)(1e3 * motion.speed);
    if (job->run->fallen == 0) job->run->first_fall = job->run->steps;
    if (motion.fallen > job->run->fallen) job->run->fallen = motion.fallen;
}

static void record(const Job *job)
{
    Recording *recording = job->recording;
    if (!recording || job->run->steps < recording->first_step) return;
    Placing *placing = recording->placings + (ptrdiff_t)recording->steps * job->scene->part_count;
    for (const Part *part = job->scene->parts; part < job->scene->parts + job->scene->part_count; part++, placing++)
        if (dGeomGetBody(part->geom)) *placing = (Placing){get_pose(part->geom), can_disturb(part->geom)};
    recording->steps++;
}

static void show_progress(const Job *job, double seconds, double *next)
{
    bool terminal = isatty(STDERR_FILENO);
    if (seconds < *next) return;
    *next = seconds + (terminal ? 0.5 : 10);
    fprintf(stderr, "%s, %s: step %d of %d%s", job->recipe->name, CONTENDER_NAMES[job->contender], job->run->steps,
            job->recipe->steps, terminal ? "\033[K\r" : "\n");
}

/* ---- runs ---- */

static void step(const Job *job, Solid *solids, Meetings *meetings, dJointGroupID joints)
{
    Run *run = job->run;
    float *series = run->series[run->steps];
    Stopwatch stopwatch = ods_start_stopwatch();
    bool has_event = job->scene->event && run->steps == EVENT_STEP;
    if (has_event) job->scene->event(job->scene);
    double whole = seconds_on(stopwatch);
    record(job);
    stopwatch = ods_start_stopwatch();
    double narrow = collide_all(job->scene, meetings);
    whole += seconds_on(stopwatch);
    int steps_a_frame = (job->recipe->steps + FILM_FRAMES - 1) / FILM_FRAMES;
    series[PENETRATION_MM] = NAN;
    if (run->steps % steps_a_frame == 0 || has_event || run->steps + 1 == job->recipe->steps) {
        series[PENETRATION_MM] = (float)(1e3 * sample_penetration(job, solids, meetings));
        film(job, meetings);
    }
    stopwatch = ods_start_stopwatch();
    int contacts = join_all(job, meetings, joints);
    dWorldQuickStep(job->scene->world, (dReal)STEP_SECONDS);
    dJointGroupEmpty(joints);
    whole += seconds_on(stopwatch);

    note_motion(job, series);
    series[NARROW_MS] = (float)(1e3 * narrow);
    series[STEP_MS] = (float)(1e3 * whole);
    series[CONTACTS] = (float)contacts;
    run->narrow_seconds += narrow;
    run->step_seconds += whole;
    run->calls += meetings->count;
    run->contacts += contacts;
    run->steps++;
}

void simulate(const Job *job)
{
    Meetings meetings = {0};
    Solid *solids = must_allocate((size_t)job->scene->shape_count, sizeof *solids);
    dJointGroupID joints = dJointGroupCreate(0);
    Run *run = job->run;
    double start = now_seconds();
    double next_progress = isatty(STDERR_FILENO) ? 1 : 5;
    run->outcome = ABORTED;
    while (run->steps < job->recipe->steps && run->step_seconds < job->seconds_allowed) {
        alarm(SECONDS_TO_HANG);
        step(job, solids, &meetings, joints);
        show_progress(job, now_seconds() - start, &next_progress);
    }
    for (int i = 0; i < MAX_COUNTERS && odesat_counter_name(i); i++)
        run->counters[i] = odesat_get_counter(odesat_counter_name(i));
    run->outcome = run->fallen > 0 ? FELL_THROUGH : run->steps == job->recipe->steps ? FINISHED : OUT_OF_TIME;
    for (int i = 0; i < job->scene->shape_count; i++) solid_free(&solids[i]);
    free(solids);
    free(meetings.items);
    dJointGroupDestroy(joints);
}

static void restore(const Job *job, int step_index)
{
    const Placing *placing = job->recording->placings + (ptrdiff_t)step_index * job->scene->part_count;
    for (const Part *part = job->scene->parts; part < job->scene->parts + job->scene->part_count; part++, placing++) {
        if (!dGeomGetBody(part->geom)) continue;
        set_pose(part->geom, placing->pose);
        (placing->awake ? dBodyEnable : dBodyDisable)(dGeomGetBody(part->geom));
    }
}

/* Stock keeps nothing from step to step, so it gets the steps in a scattered order: if its time runs out, it
 * has still seen a fair sample. odesat gets them in order, as its caches would. */
void replay(const Job *job)
{
    enum { SCATTER = 1000003 }; /* a prime above any number of steps */
    Meetings meetings = {0};
    double seconds = 0;
    double calls = 0;
    for (const Part *part = job->scene->parts; part < job->scene->parts + job->scene->part_count; part++)
        if (part->role == ROLE_DRIVEN) { /* each is placed on its own */
            dGeomClearOffset(part->geom);
            dGeomSetBody(part->geom, dBodyCreate(job->scene->world));
        }
    for (int64_t i = 0; i < job->recording->steps && seconds < job->seconds_allowed; i++) {
        alarm(SECONDS_TO_HANG);
        restore(job, (int)(job->contender == ODESAT ? i : i * SCATTER % job->recording->steps));
        seconds += collide_all(job->scene, &meetings);
        calls += meetings.count;
    }
    if (calls > 0) job->run->replay_ns = 1e9 * seconds / calls;
    free(meetings.items);
}

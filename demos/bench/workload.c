#include "bench/workload.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const REGIME_NAMES[REGIMES] = {"touch", "near", "deep", "rest", "roll", "flat", "concentric"};

enum { CONTACT_LIMIT = 4 };

static double radius_of(const odesat_hull *hull)
{
    Cloud cloud = cloud_of_hull(hull);
    double radius = 0;
    for (int i = 0; i < cloud.count; i++) radius = max(radius, length(cloud.points[i]));
    cloud_free(&cloud);
    return radius;
}

static void add_hull(Workload *work, int side, const char *name)
{
    Cloud cloud = cloud_named(name, &work->random);
    if (cloud.count == 0) {
        fprintf(stderr, "odesat-bench: there is no shape \"%s\"; see --help\n", name);
        exit(2);
    }
    work->max_points = cloud.count > work->max_points ? cloud.count : work->max_points;
    work->hulls[side] = hull_of_cloud(cloud, ODESAT_HULL_CENTERED);
    work->radius = min(work->radius, radius_of(work->hulls[side]));
}

/* ODE lists the edges of a new geom in quadratic time, for its native routine alone. That routine would
 * take seconds a call on a big hull, so there the polygons are left out. */
static dGeomID make_geom(const odesat_hull *hull)
{
    unsigned count;
    const dReal *points = odesat_hull_points(hull, &count);
    if (count <= 64) return odesat_hull_create_geom(hull, NULL);
    return dCreateConvex(NULL, odesat_hull_planes(hull, NULL), 0, points, count, odesat_hull_polygons(hull));
}

/* Null if the name is a hull's. "cylinder" is one, so ODE's round cylinder is a "drum". */
static dGeomID make_primitive(const char *name, dReal radius)
{
    if (strcmp(name, "crate") == 0) return dCreateBox(NULL, 3 * radius / 2, radius, 4 * radius / 5);
    if (strcmp(name, "box") == 0) return dCreateBox(NULL, 3, 3, 1);
    if (strcmp(name, "plane") == 0) return dCreatePlane(NULL, 0, 0, 1, 0);
    if (strcmp(name, "sphere") == 0) return dCreateSphere(NULL, radius);
    if (strcmp(name, "capsule") == 0) return dCreateCapsule(NULL, radius / 2, radius);
    if (strcmp(name, "drum") == 0) return dCreateCylinder(NULL, 3 * radius / 5, 8 * radius / 5);
    return strcmp(name, "ray") == 0 ? dCreateRay(NULL, 6 * radius) : NULL;
}

static bool is_primitive(const char *name)
{
    dGeomID sample = make_primitive(name, 1);
    if (sample) dGeomDestroy(sample);
    return sample != NULL;
}

static bool take_word(const char **text, const char *word)
{
    bool starts = strncmp(*text, word, strlen(word)) == 0;
    *text += starts ? strlen(word) : 0;
    return starts;
}

/* Cells are 0.5 wide, and their corners up to 0.3 cells high or low. A slab gets nearly level ones, of which it covers
 * 5,000. A level terrain has cells of 0.1, and a dense one is 4 wide. Fails if the name is no terrain's. */
static bool add_terrain(Workload *work, const char *name)
{
    bool is_level = take_word(&name, "level");
    work->is_dense = take_word(&name, "dense");
    bool is_heightfield = take_word(&name, "heightfield");
    if (!is_heightfield && !take_word(&name, "trimesh")) return false;
    int cells = (int)lround(sqrt((*name ? whole_number("a terrain's size", name, 200, 20000000) : 8192) / 2.0));
    bool is_wide = work->radius > 10;
    double cell = work->is_dense ? 4.0 / cells : is_level ? 0.1 : is_wide ? 0.98 : 0.5;
    double roughness = is_level ? 0 : is_wide ? 0.005 : 0.3;
    work->terrain = terrain_open(ground_scree(&work->random, cells, cell, roughness), is_heightfield, NULL);
    return true;
}

Workload workload_open(const char *name, uint64_t seed)
{
    Workload work = {.radius = INFINITY, .random = {seed}};
    char first[32];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(name, "-"), name);
    const char *second = strchr(name, '-') ? strchr(name, '-') + 1 : NULL;
    bool has_no_hull = is_primitive(first); /* a cube then only gives it a size, and a way to lie flat */
    add_hull(&work, 0, has_no_hull ? "cube" : first);
    bool has_one_hull = second && is_primitive(second);
    if (!second) work.hulls[1] = work.hulls[0];
    else if (!has_one_hull && !add_terrain(&work, second)) add_hull(&work, 1, second);

    if ((has_no_hull && work.hulls[1]) || strcmp(first, "plane") == 0 ||
        (strcmp(first, "ray") == 0 && !work.terrain.geom)) {
        fprintf(stderr, "odesat-bench: there is no pair \"%s\"; see --help\n", name);
        exit(2);
    }
    work.pairs = work.max_points <= 100 ? 256 : work.max_points <= 500 ? 64 : work.max_points <= 2000 ? 16 : 4;
    if (work.terrain.geom && (work.radius > 10 || work.is_dense)) work.pairs = 1;
    work.geoms = must_allocate((size_t)work.pairs, sizeof *work.geoms);
    work.poses = must_allocate((size_t)work.pairs * SETS, sizeof *work.poses);
    for (int i = 0; i < work.pairs; i++) {
        work.geoms[i][0] = has_no_hull ? make_primitive(first, (dReal)work.radius) : make_geom(work.hulls[0]);
        if (work.terrain.geom) work.geoms[i][1] = work.terrain.geom;
        else work.geoms[i][1] = has_one_hull ? make_primitive(second, (dReal)work.radius) : make_geom(work.hulls[1]);
    }
    return work;
}

void workload_close(Workload *work)
{
    for (int i = 0; i < 2 * work->pairs; i++)
        if (work->geoms[i / 2][i % 2] != work->terrain.geom) dGeomDestroy(work->geoms[i / 2][i % 2]);
    terrain_close(&work->terrain);
    if (work->hulls[1] != work->hulls[0]) odesat_hull_destroy(work->hulls[1]);
    odesat_hull_destroy(work->hulls[0]);
    free(work->geoms);
    free(work->poses);
}

/* ---- poses. The first geom moves, and odesat itself measures the depths. ---- */

static bool is_plane(dGeomID geom) { return dGeomGetClass(geom) == dPlaneClass; }

static dContactGeom contact_at(const Workload *work, Pose pose)
{
    dContactGeom contact = {.depth = -1};
    set_pose(work->geoms[0][0], pose);
    dCollide(work->geoms[0][0], work->geoms[0][1], 1, &contact, sizeof contact);
    return contact;
}

/* The depth is a concave function of the way gone, so Newton's method closes in after one step. */
static Pose slide_to_depth(const Workload *work, Pose pose, Vec3 direction, double depth)
{
    double inside = 0;
    double outside = 200;
    double way = 0;
    for (int i = 0; i < 60; i++) {
        pose.position = scaled(direction, way);
        dContactGeom c = contact_at(work, pose);
        if (fabs(c.depth - depth) < 1e-4 * depth) break;
        *(c.depth > depth ? &inside : &outside) = way;
        double speed = dot(direction, (Vec3){c.normal[0], c.normal[1], c.normal[2]});
        way = speed > 0 ? way + (c.depth - depth) / speed : outside;
        if (way <= inside || way >= outside) way = (inside + outside) / 2;
    }
    return pose;
}

/* The face with the most corners, and of those the nearest to the centre. */
static Pose largest_face_down(Workload *work)
{
    unsigned count;
    unsigned most = 0;
    const dReal *plane = odesat_hull_planes(work->hulls[0], &count);
    const dReal *best = plane;
    for (const unsigned *polygon = odesat_hull_polygons(work->hulls[0]); count-- > 0;
         polygon += *polygon + 1, plane += 4)
        if (*polygon > most || (*polygon == most && plane[3] < best[3])) most = *polygon, best = plane;
    Pose twist = pose_turned((Vec3){0, 0, 0}, (Vec3){0, 0, 1}, random_real(&work->random, 0, 2 * PI));
    return compose(twist, (Pose){frame_around((Vec3){-best[0], -best[1], -best[2]}), {0, 0, 0}});
}

/* A ray has no depths of overlap. It starts three radii away, and is aimed within one radius of the centre. */
static Pose in_line_of_fire(Workload *work)
{
    Pose pose = random_pose(&work->random, random_real(&work->random, 0, work->radius));
    pose.position.z += 3 * work->radius;
    return pose;
}

/* From a height of 1, at 10 to 30 degrees down. */
static Pose aimed_at_terrain(Workload *work)
{
    const Vec3 up = {0, 1, 0};
    Vec3 start = add_scaled(up, cross(up, random_direction(&work->random)), work->terrain.ground.half_width / 2);
    Pose heading = pose_turned(start, up, random_real(&work->random, 0, 2 * PI));
    return compose(heading, pose_turned((Vec3){0, 0, 0}, (Vec3){1, 0, 0}, random_real(&work->random, PI / 18, PI / 6)));
}

/* Lowers the body until it touches, by bisection, and then on by the depth. A wide one sinks by a share of a cell. */
static Pose on_terrain(Workload *work, Regime regime)
{
    const Ground *grid = &work->terrain.ground;
    Pose pose = random_pose(&work->random, 0);
    if (regime == FLAT) pose = compose(pose_turned((Vec3){0, 0, 0}, (Vec3){1, 0, 0}, -PI / 2), largest_face_down(work));
    double reach = max(grid->half_width - work->radius, 0);
    pose.position = (Vec3){random_real(&work->random, -reach, reach), 0, random_real(&work->random, -reach, reach)};
    double low = 0.3 * grid->cell;
    double high = work->radius + low;
    for (int i = 0; i < 20; i++) {
        pose.position.y = (low + high) / 2;
        *(contact_at(work, pose).depth >= 0 ? &low : &high) = pose.position.y;
    }
    double depth = regime == NEAR ? -0.01 : regime == DEEP || regime == CONCENTRIC ? 0.3 : 0.01;
    pose.position.y -= depth * (work->radius > 10 ? 2 * grid->cell : work->radius);
    return pose;
}

static Pose pose_for_regime(Workload *work, Regime regime)
{
    if (dGeomGetClass(work->geoms[0][0]) == dRayClass) return aimed_at_terrain(work);
    if (work->terrain.geom) return on_terrain(work, regime);
    if (dGeomGetClass(work->geoms[0][1]) == dRayClass) return in_line_of_fire(work);
    Pose pose = regime == FLAT ? largest_face_down(work) : random_pose(&work->random, 0);
    if (regime == CONCENTRIC) return pose;
    Vec3 direction = random_direction(&work->random);
    if (regime == FLAT || is_plane(work->geoms[0][1])) direction = unit(add_scaled((Vec3){0, 0, 1}, direction, 0.2));
    if (regime == DEEP) return slide_to_depth(work, pose, direction, contact_at(work, pose).depth / 2);
    pose = slide_to_depth(work, pose, direction, (regime == NEAR ? 1e-3 : 1e-2) * work->radius);
    if (regime != NEAR) return pose;
    dContactGeom c = contact_at(work, pose);
    pose.position =
        add_scaled(pose.position, (Vec3){c.normal[0], c.normal[1], c.normal[2]}, c.depth + 0.01 * work->radius);
    return pose;
}

void workload_pose(Workload *work, Regime regime)
{
    const Pose origin = pose_at((Vec3){0, 0, 0});
    bool plane = is_plane(work->geoms[0][1]);
    double tremble = regime == ROLL ? 4e-3 : regime == REST || regime == FLAT ? 2e-4 : 0;
    odesat_set_option("cache", "off");
    if (!use_contender(ODESAT)) exit(1);
    if (!plane) set_pose(work->geoms[0][1], origin);
    for (int i = 0; i < SETS * work->pairs; i++) {
        Pose *pair = work->poses[i];
        if (tremble > 0 && i >= work->pairs) {
            const Pose *start = work->poses[i % work->pairs];
            Vec3 shift = scaled(random_direction(&work->random), tremble * work->radius);
            pair[0] = compose(start[0], pose_turned(shift, random_direction(&work->random), tremble));
            pair[1] = start[1];
        } else {
            pair[1] = plane || work->terrain.geom ? origin : random_pose(&work->random, 10);
            pair[0] = compose(pair[1], pose_for_regime(work, regime));
        }
    }
    odesat_set_option("cache", NULL);
}

/* ---- timing ---- */

void workload_place(const Workload *work, int set)
{
    for (int i = 0; i < work->pairs; i++)
        for (int side = 0; side < 2; side++)
            if (!is_plane(work->geoms[i][side]))
                set_pose(work->geoms[i][side], work->poses[set * work->pairs + i][side]);
    /* ODE's own collider for trimeshes reads a bounding box that a space would have updated. */
    for (int i = 0; work->terrain.geom && i < work->pairs; i++) dGeomGetAABB(work->geoms[i][0], (dReal[6]){0});
}

static bool start_collider(const Timed *timed)
{
    if (timed->option) odesat_set_option(timed->option, timed->value);
    return use_contender(timed->contender);
}

static void run_collider(const Timed *timed, const Workload *work, int set)
{
    (void)timed, (void)set;
    dContactGeom contacts[CONTACT_LIMIT];
    for (int i = 0; i < work->pairs; i++)
        dCollide(work->geoms[i][0], work->geoms[i][1], CONTACT_LIMIT, contacts, sizeof *contacts);
}

Timed timed_collider(Contender contender)
{
    return (Timed){.start = start_collider, .run = run_collider, .contender = contender};
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median_of(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, by_value);
    return values[count / 2];
}

static jmp_buf assertion;

static void leave_ode(int code, const char *format, va_list arguments)
{
    (void)code, (void)format, (void)arguments;
    longjmp(assertion, 1);
}

/* The last set runs first and untimed, so that hulls are prepared. A slow entry stops early. */
static double time_sets(const Workload *work, const Timed *timed)
{
    double seconds[SETS];
    double spent = 0;
    workload_place(work, SETS - 1);
    timed->run(timed, work, SETS - 1);
    int set = 0;
    do {
        workload_place(work, set);
        double start = now_seconds();
        timed->run(timed, work, set);
        spent += seconds[set] = now_seconds() - start;
    } while (++set < SETS && spent < 0.03);
    return 1e9 * median_of(seconds, set) / work->pairs;
}

static double time_round(const Workload *work, const Timed *timed)
{
    if (!timed->run || (timed->start && !timed->start(timed))) return NAN;
    if (setjmp(assertion)) return NAN;
    return time_sets(work, timed);
}

void measure(const Workload *work, const Timed *entries, int count, int rounds, double *nanoseconds)
{
    dSetDebugHandler(leave_ode);
    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < count; i++) {
            double time = time_round(work, &entries[i]);
            if (round == 0 || time < nanoseconds[i]) nanoseconds[i] = time;
            if (entries[i].option) odesat_set_option(entries[i].option, NULL);
        }
    dSetDebugHandler(NULL);
}

#include "ab/hills.h"
#include "ab/level.h"
#include "ab/parts.h"
#include "oracle/models.h"

#include <stdlib.h>

const char *const GROUND_NAMES[GROUNDS] = {"convex", "box", "plane", "trimesh", "heightfield"};

enum { MAX_FIXTURES = 64 };

static const Vec3 ORIGIN = {0, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};

/* The driver turns about an axis through the origin. */
static void add_driver(Scene *scene, Vec3 spin)
{
    scene->driver = dBodyCreate(scene->world);
    dBodySetKinematic(scene->driver);
    dBodySetAutoDisableFlag(scene->driver, 0);
    dBodySetAngularVel(scene->driver, (dReal)spin.x, (dReal)spin.y, (dReal)spin.z);
}

static void add_driven(Scene *scene, int shape, Pose pose)
{
    dGeomID geom = add_part(scene, NULL, shape, ROLE_DRIVEN);
    set_pose(geom, pose);
    dMatrix3 rotation;
    dGeomCopyRotation(geom, rotation);
    dGeomSetBody(geom, scene->driver);
    dGeomSetOffsetRotation(geom, rotation);
    dGeomSetOffsetPosition(geom, (dReal)pose.position.x, (dReal)pose.position.y, (dReal)pose.position.z);
}

static void add_walls(Scene *scene, double half_width, double height)
{
    int wall = add_shape(scene, cloud_box((Vec3){0.5, half_width + 1, height / 2}));
    for (int i = 0; i < 4; i++)
        set_pose(add_part(scene, NULL, wall, ROLE_WALL),
                 compose(pose_turned(ORIGIN, Z, i * PI / 2), pose_at((Vec3){half_width + 0.5, 0, height / 2})));
}

/* Layers of side by side cells, centred on the z axis, from z = 0 up. */
static Vec3 grid_cell(int index, int side, double spacing)
{
    int column = index % side;
    int row = index / side % side;
    int layer = index / (side * side);
    return scaled((Vec3){column - (side - 1) / 2.0, row - (side - 1) / 2.0, layer + 0.5}, spacing);
}

static void add_tumbled(Scene *scene, int shape, int side, double spacing, double lift)
{
    for (int i = 0; i < scene->bodies; i++) {
        Pose pose = random_pose(&scene->random, 0.02 * spacing);
        pose.position = add(pose.position, add_scaled(grid_cell(i, side, spacing), Z, lift));
        add_body(scene, NULL, shape, pose);
    }
}

static void build_pile(Scene *scene)
{
    int side = (int)ceil(cbrt(scene->bodies / 4.0));
    double half_width = 0.7 * side;
    add_walls(scene, half_width, 1.2 * scene->bodies / (side * side) + 2);
    add_tumbled(scene, add_shape(scene, cloud_ball(&scene->random, 32, (Vec3){0.5, 0.5, 0.5})), side, 1.1, 0);
    scene->extent = 2.2 * half_width;
    scene->focus.z = half_width;
}

static void build_junkyard(Scene *scene)
{
    int side = (int)ceil(sqrt(scene->bodies / 3.0));
    double half_width = 0.55 * side + 1.5;
    add_walls(scene, half_width, 8);
    Cloud rock = cloud_named("rock", NULL);
    for (int i = 0; i < rock.count; i++) rock.points[i] = scaled(rock.points[i], 0.5);
    add_tumbled(scene, add_shape(scene, rock), side, 1.1, 1.6);
    add_driver(scene, scaled(Z, 4 / half_width));
    add_driven(scene, add_shape(scene, cloud_prism(32, 0.15 * half_width, 0.8)),
               pose_at((Vec3){0.5 * half_width, 0, 0.8}));
    scene->extent = 1.5 * half_width;
}

static void build_bin(Scene *scene)
{
    static const char *const names[MAX_MODELS] = {"mug", "hoop", "reel", "gear"};
    int side = (int)ceil(cbrt(scene->bodies / 4.0));
    double half_width = 0.7 * side;
    int shapes[MAX_MODELS];
    add_walls(scene, half_width, 1.3 * scene->bodies / (side * side) + 1);
    scene->models = must_allocate(MAX_MODELS, sizeof *scene->models);
    for (int i = 0; i < MAX_MODELS; i++) {
        scene->models[i] = terrain_open(model_named(names[i]), false, NULL);
        shapes[i] = add_shape(scene, cloud_of(scene->models[i].ground.vertices, scene->models[i].ground.vertex_count));
    }
    for (int i = 0; i < scene->bodies; i++) {
        const TerrainGeom *model = &scene->models[i % MAX_MODELS];
        Pose pose = random_pose(&scene->random, 0.02);
        pose.position = add(pose.position, grid_cell(i, side, 1.25));
        add_body(scene, dCreateTriMesh(scene->space, dGeomTriMeshGetData(model->geom), NULL, NULL, NULL),
                 shapes[i % MAX_MODELS], pose);
        scene->parts[scene->part_count - 1].model = &model->ground;
    }
    scene->extent = 2 * half_width;
    scene->focus.z = 0.6 * half_width;
}

/* The drum lies along y, around the origin. */
static void build_washer(Scene *scene)
{
    enum { SEGMENTS = 20 };
    int side = (int)ceil(cbrt(scene->bodies));
    double half_depth = 0.45 * side + 0.1;
    double radius = 1.5 * half_depth + 0.8;
    double slant = tan(PI / SEGMENTS);
    Cloud segment = cloud_box((Vec3){0.25, half_depth, 1});
    for (int i = 0; i < 8; i++) segment.points[i].z *= (radius + 0.25 + segment.points[i].x) * slant;
    int shell = add_shape(scene, segment);
    int paddle = add_shape(scene, cloud_box((Vec3){0.3, half_depth, 0.1}));
    int lid = add_shape(scene, cloud_box((Vec3){radius + 0.5, 0.5, radius + 0.5}));
    dReal middle[3];
    odesat_hull_center(scene->shapes[shell], middle);
    add_driver(scene, scaled(Y, 1.5 / sqrt(radius)));
    for (int i = 0; i < SEGMENTS; i++) {
        Pose turn = pose_turned(ORIGIN, Y, 2 * PI * i / SEGMENTS);
        add_driven(scene, shell, compose(turn, pose_at((Vec3){radius + 0.25 + middle[0], 0, 0})));
        if (i % 5 == 0) add_driven(scene, paddle, compose(turn, pose_at((Vec3){radius - 0.3, 0, 0})));
    }
    for (int i = -1; i <= 1; i += 2)
        set_pose(add_part(scene, NULL, lid, ROLE_WALL), pose_at(scaled(Y, i * (half_depth + 0.5))));
    add_tumbled(scene, add_shape(scene, cloud_box((Vec3){0.25, 0.25, 0.25})), side, 0.9, -0.45 * side);
    scene->extent = 1.4 * radius;
}

static void build_stacks(Scene *scene, const char *name, double height, int storeys)
{
    int shape = add_shape(scene, cloud_named(name, NULL));
    int stacks = (scene->bodies + storeys - 1) / storeys;
    int side = (int)ceil(sqrt(stacks));
    for (int i = 0; i < scene->bodies; i++) {
        Vec3 place = add_scaled(grid_cell(i / storeys, side, 2.5), random_direction(&scene->random), 0.03);
        place.z = height * (i % storeys + 0.5);
        add_body(scene, NULL, shape, pose_turned(place, Z, random_real(&scene->random, -0.4, 0.4)));
    }
    scene->extent = max(1.4 * side, 0.75 * height * storeys);
    scene->focus.z = 0.4 * height * storeys;
}

static void build_tower(Scene *scene) { build_stacks(scene, "cube", 1, 8); }
static void build_coins(Scene *scene) { build_stacks(scene, "coin", 0.2, 10); }

/* The part of a convex cell on one side of a plane: its points there, and all crossings of the plane. */
static Cloud cut_cell(Cloud cell, Vec3 normal, double offset)
{
    Cloud part = {must_allocate((size_t)cell.count * (size_t)cell.count, sizeof(Vec3)), 0};
    for (int i = 0; i < cell.count; i++) {
        double inside = offset - dot(normal, cell.points[i]);
        if (inside < 0) continue;
        part.points[part.count++] = cell.points[i];
        for (int k = 0; k < cell.count; k++) {
            double outside = dot(normal, cell.points[k]) - offset;
            if (outside > 0)
                part.points[part.count++] =
                    add_scaled(cell.points[i], sub(cell.points[k], cell.points[i]), inside / (inside + outside));
        }
    }
    return part;
}

/* Takes over the cloud. Cuts are roughly across the cell's longest reach, so the pieces stay chunky. */
static void shatter(Scene *scene, Cloud cloud, int pieces) /* NOLINT(misc-no-recursion): 14 deep at most */
{
    odesat_hull *hull = hull_of_cloud(cloud, 0);
    Cloud cell = cloud_of_hull(hull);
    dReal c[3];
    odesat_hull_center(hull, c);
    odesat_hull_destroy(hull);
    Vec3 center = {c[0], c[1], c[2]};
    Vec3 normal = Z;
    if (pieces == 1) {
        add_body(scene, NULL, add_shape(scene, cell), pose_at(center));
        return;
    }
    for (int i = 0, longest = 0; i < cell.count; i++)
        if (length(sub(cell.points[i], center)) >= length(sub(cell.points[longest], center)))
            normal = unit(sub(cell.points[longest = i], center));
    normal = unit(add_scaled(normal, random_direction(&scene->random), 0.5));
    shatter(scene, cut_cell(cell, normal, dot(normal, center)), pieces / 2);
    shatter(scene, cut_cell(cell, neg(normal), -dot(normal, center)), pieces - pieces / 2);
    cloud_free(&cell);
}

static void build_block(Scene *scene)
{
    double half = 0.35 * cbrt(scene->bodies);
    Cloud block = cloud_box((Vec3){half, half, half});
    for (int i = 0; i < 8; i++) block.points[i].z += half + 1;
    shatter(scene, block, scene->bodies);
    scene->extent = 3 * half;
    scene->focus.z = 0.7 * half;
}

/* ---- fracture: pieces that no collider has seen before ---- */

enum { PIECE_POINTS = 20 };

/* Until the event, a piece's body waits far off and asleep, where it meets nothing. */
static void add_waiting_piece(Scene *scene, int index)
{
    int shape = add_shape(scene, cloud_ball(&scene->random, PIECE_POINTS, (Vec3){0.5, 0.5, 0.5}));
    add_body(scene, NULL, shape, pose_at((Vec3){1e4 + 2 * index, 0, 1e3}));
    dBodyDisable(dGeomGetBody(scene->parts[index].geom));
}

/* odesat has already prepared the hulls that it made. So the new geom reads a copy of the points that is a rounding
 * error off, which is as new to it as the arrays of a program that cuts its own pieces. */
static void renew_geom(const Scene *scene, Part *part, dReal *copy)
{
    unsigned point_count;
    unsigned plane_count;
    const odesat_hull *hull = scene->shapes[part->shape];
    const dReal *points = odesat_hull_points(hull, &point_count);
    const dReal *planes = odesat_hull_planes(hull, &plane_count);
    for (unsigned i = 0; i < 3 * point_count; i++) copy[i] = points[i] * (dReal)(1 - 1e-7);
    dGeomID old = part->geom;
    part->geom = dCreateConvex(scene->space, planes, plane_count, copy, point_count, odesat_hull_polygons(hull));
    dGeomSetData(part->geom, part);
    dGeomSetBody(part->geom, dGeomGetBody(old));
    dGeomSetBody(old, NULL);
    dGeomDisable(old); /* the space still owns it */
}

static void release_pieces(const Scene *scene)
{
    Random random = {2};
    int side = (int)ceil(cbrt(scene->bodies));
    for (int i = 0; i < scene->bodies; i++) {
        Pose pose = random_pose(&random, 0);
        pose.position = grid_cell(i, side, 0.88);
        renew_geom(scene, &scene->parts[i], scene->own_points + (ptrdiff_t)3 * PIECE_POINTS * i);
        set_pose(scene->parts[i].geom, pose);
        dBodyEnable(dGeomGetBody(scene->parts[i].geom));
    }
}

static void build_fracture(Scene *scene)
{
    scene->own_points = must_allocate((size_t)scene->bodies, sizeof(dReal[PIECE_POINTS][3]));
    for (int i = 0; i < scene->bodies; i++) add_waiting_piece(scene, i);
    scene->event = release_pieces;
    scene->extent = 1.2 * cbrt(scene->bodies);
    scene->focus.z = 0.25 * scene->extent;
}

const Recipe RECIPES[RECIPE_COUNT] = {
    {"pile", "a tall grid of 32-point hulls falls into a bin", build_pile, 256, 600, 20, GROUND_CONVEX},
    {"junkyard", "10-point rocks, stirred by a kinematic cylinder", build_junkyard, 150, 480, 20, GROUND_PLANE},
    {"washer", "cubes in a turning drum of convex segments", build_washer, 125, 480, 20, GROUNDS},
    {"tower", "towers of eight cubes", build_tower, 8, 1200, 100, GROUND_BOX},
    {"coins", "stacks of ten 32-sided coins", build_coins, 10, 1200, 100, GROUND_PLANE},
    {"block", "a shattered block of exactly touching cells is dropped", build_block, 64, 600, 30, GROUND_PLANE},
    {"fracture", "in one frame, new hulls of 20 points appear, packed so that neighbours overlap", build_fracture, 500,
     240, 20, GROUND_PLANE},
    {"terrain", "rocks tumble down hills, and a car on cylinder wheels drives among them", build_hills, 150, 720, 20,
     GROUND_TRIMESH},
    {"level", "no convex geom: a car, crates and capsules on floors and ramps of triangles", build_level, 60, 720, 20,
     GROUND_TRIMESH},
    {"bin", "concave trimeshes fall into a bin: mugs, hoops, reels and gears", build_bin, 48, 600, 20, GROUND_TRIMESH},
};

/* A grid has y up, so it is turned, and its z runs against the scene's y. */
static double grid_height(double x, double z, void *data)
{
    const Scene *scene = data;
    return scene->height ? scene->height(scene, x, -z) : 0;
}

static void add_terrain(Scene *scene, double half_width, bool is_heightfield)
{
    enum { CELLS = 128 };
    Ground grid = ground_grid(CELLS, 2 * half_width / CELLS, grid_height, scene);
    scene->terrain = terrain_open(grid, is_heightfield, scene->space);
    set_pose(add_part(scene, scene->terrain.geom, -1, ROLE_GROUND), pose_turned(ORIGIN, (Vec3){1, 0, 0}, PI / 2));
}

static void add_ground(Scene *scene, GroundKind ground)
{
    double half = 20 + 4 * scene->extent;
    bool is_terrain = ground == GROUND_TRIMESH || ground == GROUND_HEIGHTFIELD;
    scene->ground_reach = ground == GROUNDS ? 0 : is_terrain ? half / 2 : half;
    if (is_terrain) add_terrain(scene, scene->ground_reach, ground == GROUND_HEIGHTFIELD);
    else scene->height = NULL;
    if (ground == GROUND_PLANE) add_part(scene, dCreatePlane(scene->space, 0, 0, 1, 0), -1, ROLE_GROUND);
    if (ground != GROUND_CONVEX && ground != GROUND_BOX) return;
    dGeomID box = ground == GROUND_BOX ? dCreateBox(scene->space, (dReal)(2 * half), (dReal)(2 * half), 2) : NULL;
    dGeomSetPosition(add_part(scene, box, add_shape(scene, cloud_box((Vec3){half, half, 1})), ROLE_GROUND), 0, 0, -1);
}

Scene scene_open(const Recipe *recipe)
{
    size_t room = (size_t)recipe->bodies + MAX_FIXTURES;
    Scene scene = {dWorldCreate(),
                   dSweepAndPruneSpaceCreate(NULL, dSAP_AXES_XYZ),
                   must_allocate(room, sizeof(odesat_hull *)),
                   must_allocate(room, sizeof(Part)),
                   .bodies = recipe->bodies,
                   .random = {1}};
    dRandSetSeed(1);
    dWorldSetGravity(scene.world, 0, 0, (dReal)-9.81);
    dWorldSetQuickStepNumIterations(scene.world, recipe->iterations);
    dWorldSetContactSurfaceLayer(scene.world, (dReal)0.001);
    dWorldSetContactMaxCorrectingVel(scene.world, 2);
    dWorldSetMaxAngularSpeed(scene.world, 60);
    dWorldSetAutoDisableFlag(scene.world, 1);
    dWorldSetAutoDisableLinearThreshold(scene.world, (dReal)0.02);
    dWorldSetAutoDisableAngularThreshold(scene.world, (dReal)0.04);
    dWorldSetAutoDisableTime(scene.world, 1);
    recipe->build(&scene);
    add_ground(&scene, recipe->ground);
    return scene;
}

/* One that went over the ground's edge does not count. */
bool has_fallen_through(const Scene *scene, Vec3 position)
{
    const double well_under = 1.5; /* more than the size of any body */
    if (scene->ground_reach == 0) return position.z < -scene->extent - well_under;
    if (max(fabs(position.x), fabs(position.y)) > scene->ground_reach - well_under) return false;
    return position.z < (scene->height ? scene->height(scene, position.x, position.y) : 0) - well_under;
}

void scene_close(Scene *scene)
{
    terrain_close(&scene->terrain);
    dSpaceDestroy(scene->space);
    dWorldDestroy(scene->world);
    for (int i = 0; scene->models && i < MAX_MODELS; i++) terrain_close(&scene->models[i]);
    free(scene->models);
    for (int i = 0; i < scene->shape_count; i++) odesat_hull_destroy(scene->shapes[i]);
    free(scene->shapes);
    free(scene->parts);
    free(scene->own_points);
}

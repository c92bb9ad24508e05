/* odesat_sweep through spaces, and what a character needs of it. Here y is up. */
#include "asking.h"
#include "model_geoms.h"

#include <pthread.h>
#include <string.h>

#define NEARLY 1e-4

static const Vec3 RIGHT = {1, 0, 0};
static const Vec3 UP = {0, 1, 0};

static dSpaceID space_of_kind(int kind, dSpaceID parent)
{
    switch (kind % 4) {
    case 0: return dSimpleSpaceCreate(parent);
    case 1: return dHashSpaceCreate(parent);
    case 2: return dSweepAndPruneSpaceCreate(parent, dSAP_AXES_XZY);
    default: return dQuadTreeSpaceCreate(parent, (dVector3){0}, (dVector3){20, 20, 20}, 4);
    }
}

static dGeomID at(dGeomID geom, double x, double y, double z)
{
    dGeomSetPosition(geom, (dReal)x, (dReal)y, (dReal)z);
    return geom;
}

static dGeomID random_solid(Random *random, dSpaceID space, int kind)
{
    dReal size = (dReal)random_real(random, 0.1, 1.5);
    dGeomID geom = kind % 4 == 0   ? dCreateBox(space, size, 0.02f, 3)
                   : kind % 4 == 1 ? dCreateSphere(space, size)
                   : kind % 4 == 2 ? dCreateCapsule(space, 0.2f, size)
                                   : dCreateCylinder(space, size, 0.3f);
    place(geom, random_pose(random, 9));
    return geom;
}

/* Each kind of space holds each kind. */
START_TEST(a_space_gives_the_nearest_hit_of_its_geoms)
{
    enum { COUNT = 60 };
    Random random = seeded(2200 + _i);
    dSpaceID outer = space_of_kind(_i, NULL);
    dSpaceID inner = space_of_kind(_i / 4, outer);
    dGeomID geoms[COUNT] = {dCreatePlane(outer, 0, 1, 0, -11),
                            at(geom_of(data_of(model_named("mug"), false), inner), 1, 2, 3),
                            at(geom_of(data_of(ground_scree(&random, 8, 1, 0.3), true), outer), 0, -10, 0)};
    for (int i = 3; i < COUNT; i++) geoms[i] = random_solid(&random, i % 3 ? inner : outer, i);
    dGeomID shot = _i % 2 ? dCreateSphere(inner, 0.05f) : convex_of(cloud_named("rock", NULL), UP).geom;
    int hits = 0;
    for (int i = 0; i < 60; i++) {
        place(shot, random_pose(&random, 8));
        Vec3 move = scaled(random_direction(&random), i % 2 ? 5 : 1e4);
        double nearest = INFINITY;
        bool starts_free = true;
        for (int k = 0; k < COUNT; k++) {
            Answer hit = ask_sweep(shot, geoms[k], move, 0.01, NULL);
            nearest = hit.count ? min(hit.at[0].depth, nearest) : nearest;
            starts_free &= ask_distance(shot, geoms[k], 0.02, 1).count == 0;
        }
        dGeomID met;
        Answer hit = ask_sweep(shot, outer, move, 0.01, &met);
        if (!starts_free) continue;
        ck_assert_int_eq(hit.count, nearest < INFINITY);
        if (hit.count == 0) continue;
        ck_assert_double_eq_tol(hit.at[0].depth, nearest, NEARLY);
        ck_assert_double_eq_tol(ask_sweep(shot, met, move, 0.01, NULL).at[0].depth, nearest, NEARLY);
        hits++;
    }
    ck_assert(hits > 10 && message_count == 0);
    dSpaceRemove(inner, geoms[1]);
    dSpaceRemove(outer, geoms[2]);
    dSpaceDestroy(inner);
    dSpaceDestroy(outer);
}
END_TEST

static dGeomID first_met(dGeomID geom, dSpaceID space)
{
    dGeomID met;
    ck_assert_int_ge(ask_sweep(geom, space, scaled(RIGHT, 100), 0, &met).count, 0);
    return met;
}

START_TEST(flags_bits_and_bodies_count_as_in_a_space)
{
    dWorldID world = dWorldCreate();
    dSpaceID space = space_of_kind(_i, NULL);
    dSpaceID inner = dSimpleSpaceCreate(space);
    dGeomID ball = dCreateSphere(space, 0.1f);
    dGeomID walls[5];
    for (int i = 0; i < 5; i++) walls[i] = at(dCreateBox(i == 3 ? inner : space, 0.02f, 2, 2), i + 1, 0, 0);
    dGeomRaySet(dCreateRay(space, 2), 0.5f, -1, 0, 0, 1, 0);
    ck_assert_ptr_eq(first_met(ball, space), walls[0]);
    dGeomDisable(walls[0]);
    ck_assert_ptr_eq(first_met(ball, space), walls[1]);
    dGeomSetCategoryBits(ball, 1);
    dGeomSetCollideBits(ball, 2);
    dGeomSetCategoryBits(walls[1], 4);
    ck_assert_ptr_eq(first_met(ball, space), walls[1]); /* either one's wish is enough */
    dGeomSetCollideBits(walls[1], 4);
    ck_assert_ptr_eq(first_met(ball, space), walls[2]);
    dGeomSetBody(ball, dBodyCreate(world));
    dGeomSetBody(walls[2], dGeomGetBody(ball));
    dGeomSetOffsetPosition(walls[2], 3, 0, 0);
    ck_assert_ptr_eq(first_met(ball, space), walls[3]);
    dGeomDisable((dGeomID)inner);
    ck_assert_ptr_eq(first_met(ball, space), walls[4]);
    at(walls[4], 5, 9, 0);
    ck_assert_ptr_null(first_met(ball, space));
    ck_assert_int_eq(ask_sweep(ball, walls[0], scaled(RIGHT, 100), 0, NULL).count, 1); /* one that is named counts */
    dSpaceDestroy(inner);
    dSpaceDestroy(space);
    dWorldDestroy(world);
}
END_TEST

/* A geom that cannot be served gives itself away if it is looked at. */
START_TEST(only_geoms_near_the_path_are_visited)
{
    dSpaceID space = space_of_kind(_i, NULL);
    dGeomID ball = dCreateSphere(space, 0.1f);
    dGeomID bad = at(convex_of(cloud_box((Vec3){0.5, 0.5, 0.5}), UP).geom, 8, 1, 0);
    dSpaceAdd(space, bad);
    dGeomSetRotation(bad, (dMatrix3){0.5f, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0});
    ck_assert_int_eq(ask_sweep(ball, space, (Vec3){9, 9, 0}, 0.1, NULL).count, 0);
    dGeomID wall = at(dCreateBox(space, 0.1f, 2, 2), 4, 0, 0);
    ck_assert(ask_sweep(ball, space, (Vec3){8, 1, 0}, 0.1, NULL).count == 1 && message_count == 0);
    dGeomDestroy(wall);
    ck_assert(ask_sweep(ball, space, (Vec3){8, 1, 0}, 0.1, NULL).count == -1 && strstr(last_message, "pose"));
    dSpaceRemove(space, bad);
    dSpaceDestroy(space);
}
END_TEST

static dGeomID make_walker(int kind, dSpaceID space, double x, double height)
{
    dGeomID geom = kind == 0   ? dCreateCapsule(space, 0.3f, 1.4f)
                   : kind == 1 ? dCreateBox(space, 0.6f, 0.6f, 2)
                               : dCreateCylinder(space, 0.3f, 2);
    dGeomSetRotation(geom, (dMatrix3){1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0});
    return at(geom, x, 1 + height, 0);
}

/* The floor is of tiles that are geoms of their own, and so is the wall on its left. */
START_TEST(a_walker_slides_along_tiles_and_stops_at_a_wall)
{
    dSpaceID space = dHashSpaceCreate(NULL);
    const MeshData *tile = data_of(ground_slab((Vec3){0.5, 0.5, 0.5}), false);
    dGeomID meshes[10];
    for (int i = 0; i < 10; i++) {
        meshes[i] = at(geom_of(tile, i % 4 < 2 ? space : NULL), i, -0.5, 0);
        if (i % 4 >= 2) at(dCreateBox(space, 1, 1, 1), i, -0.5, 0);
        at(dCreateBox(space, 1, 3, 1), i, 1.5, -0.8);
    }
    dGeomID wall = at(dCreateBox(space, 1, 1, 1), 8.5, 0.6, 0);
    dGeomID walker = make_walker(_i % 3, space, 0, 0);
    const double skin = _i / 3 ? 0.01 : 0;
    for (int i = 0; i < 12; i++) {
        double gap = (double[]){0.01, 0.003, 0, -0.002}[i % 4];
        double x = (double[]){0, 0.2, 1.195}[i / 4];
        dGeomID met;
        Answer hit = ask_sweep(at(walker, x, 1 + gap, gap), space, scaled(RIGHT, 20), skin, &met);
        ck_assert_ptr_eq(met, wall);
        ck_assert_double_eq_tol(hit.at[0].depth, 7.7 - skin - x, NEARLY);
        ck_assert_double_eq_tol(hit.at[0].position.x, 8, NEARLY);
        assert_near(hit.at[0].normal, neg(RIGHT), NEARLY);
        ck_assert_int_eq(ask_sweep(walker, space, UP, skin, NULL).count, 0);
        hit = ask_sweep(walker, space, (Vec3){0.1, -0.1, 0}, skin, NULL);
        ck_assert(hit.count == 1 && fabs(hit.at[0].depth - sqrt(2) * max(gap - skin, 0)) < 2 * NEARLY);
        assert_near(hit.at[0].normal, UP, NEARLY);
    }
    for (int i = 0; i < 10; i++)
        if (i % 4 < 2) dSpaceRemove(space, meshes[i]);
    dSpaceDestroy(space);
}
END_TEST

static double floor_and_ramp(double x, double z, void *unused) { return (void)z, (void)unused, max(x, 0) / 4; }

/* Though the skin meets the foot of the ramp first. */
START_TEST(a_walker_that_touches_the_floor_meets_the_face_of_a_ramp)
{
    dGeomID level = geom_of(data_of(ground_grid(8, 1, floor_and_ramp, NULL), _i / 3), NULL);
    dGeomID walker = make_walker(_i % 3, NULL, -2, 0);
    Answer hit = ask_sweep(walker, level, scaled(RIGHT, 4), 0.02, NULL);
    ck_assert_int_eq(hit.count, 1);
    assert_near(hit.at[0].normal, unit((Vec3){-1, 4, 0}), _i % 3 ? NEARLY : 0.12);
    at(walker, hit.at[0].depth - 2, 1, 0);
    ck_assert_int_eq(ask_sweep(walker, level, (Vec3){2, _i % 3 ? 0.5 : 0.8, 0}, 0.02, NULL).count, 0);
    dGeomDestroy(walker);
}
END_TEST

START_TEST(the_back_of_a_triangle_holds_what_touches_it)
{
    dGeomID sheet = geom_of(data_of(ground_grid(8, 1, NULL, NULL), false), NULL);
    dGeomID walker = make_walker(_i, NULL, 0, 0);
    for (int i = 0; i < 3; i++) {
        Answer hit = ask_sweep(at(walker, 0, -1 + 0.001 * (i - 1), 0), sheet, UP, 0, NULL);
        ck_assert(hit.count == 1 && hit.at[0].depth < 0.0011);
        assert_near(hit.at[0].normal, neg(UP), NEARLY);
        ck_assert_int_eq(ask_sweep(walker, sheet, neg(UP), 0, NULL).count, 0);
        ck_assert_int_eq(ask_sweep(walker, sheet, scaled(RIGHT, 3), 0, NULL).count, 0);
    }
    dGeomDestroy(walker);
}
END_TEST

/* It leaves its gun sideways, and being deep in that hides nothing else. */
START_TEST(a_shot_from_inside_a_geom_still_meets_a_small_one)
{
    dSpaceID space = dSimpleSpaceCreate(NULL);
    at(dCreateBox(space, 2, 1, 2), 0, -0.3, 0);
    dGeomID target = at(dCreateSphere(space, 0.02f), 5, 0, 0);
    ck_assert_ptr_eq(first_met(dCreateSphere(space, 0.02f), space), target);
    dSpaceDestroy(space);
}
END_TEST

START_TEST(a_mesh_may_be_the_one_that_moves)
{
    dSpaceID space = dSimpleSpaceCreate(NULL);
    dGeomID slab = geom_of(data_of(ground_slab((Vec3){0.5, 0.5, 0.5}), false), NULL);
    at(dCreateSphere(space, 1), 5, 0, 0);
    at(dCreateBox(space, 20, 1, 20), 0, -1, 0);
    Answer hit = ask_sweep(slab, space, scaled(RIGHT, 9), 0.1, NULL);
    ck_assert(hit.count == 1 && hit.at[0].triangle >= 0 && fabs(hit.at[0].depth - 3.4) < NEARLY);
    assert_near(hit.at[0].position, scaled(RIGHT, 4), NEARLY);
    assert_near(hit.at[0].normal, neg(RIGHT), NEARLY);
    dSpaceDestroy(space);
}
END_TEST

static dSpaceID shared_space;
static dGeomID shared_ball;

static void *sum_sweeps(void *sum)
{
    for (int i = 0; i < 300; i++) {
        dContactGeom hit = {.depth = 0};
        odesat_sweep(shared_ball, (dGeomID)shared_space, (dReal[]){(dReal)(20 * cos(i)), (dReal)(20 * sin(i)), 1},
                     0.01f, &hit);
        *(double *)sum += hit.depth;
    }
    return NULL;
}

START_TEST(threads_may_sweep_one_space)
{
    Random random = seeded(2230);
    shared_space = dHashSpaceCreate(NULL);
    shared_ball = dCreateSphere(shared_space, 0.3f);
    for (int i = 0; i < 80; i++) random_solid(&random, shared_space, i);
    pthread_t threads[3];
    double sums[4] = {0};
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, sum_sweeps, &sums[i]);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    sum_sweeps(&sums[3]);
    for (int i = 0; i < 3; i++) ck_assert_double_eq_tol(sums[i], sums[3], 1e-9);
    dSpaceDestroy(shared_space);
}
END_TEST

static void assert_bad(dGeomID geom, void *other, Vec3 move, double skin, const char *words)
{
    for (int i = 0; i < 2; i++) ck_assert_int_eq(ask_sweep(geom, other, move, skin, NULL).count, -1);
    ck_assert_msg(message_count == 1 && strstr(last_message, words), "%s", last_message);
    message_count = 0;
}

START_TEST(bad_sweeps_get_one_message_each)
{
    dSpaceID space = dHashSpaceCreate(NULL);
    dGeomID wall = at(dCreateBox(space, 1, 1, 1), 3, 0, 0);
    dGeomID ball = dCreateSphere(NULL, 1);
    Convex cube = cube_at(0, 0, 0);
    const MeshData *slab = data_of(ground_slab((Vec3){0.5, 0.5, 0.5}), false);
    assert_bad(ball, space, RIGHT, -1e-9, "negative");
    assert_bad(ball, space, RIGHT, NAN, "skin is NaN");
    assert_bad(ball, wall, RIGHT, INFINITY, "skin is over");
    assert_bad(ball, space, (Vec3){0, NAN, 0}, 0, "translation is NaN");
    assert_bad(dCreateRay(space, 1), space, RIGHT, 0, "a ray geom and a space geom");
    assert_bad((dGeomID)space, wall, RIGHT, 0, "a space geom and a box geom");
    assert_bad(geom_of(slab, NULL), geom_of(slab, NULL), RIGHT, 0, "a trimesh geom and a trimesh geom");
    ck_assert(odesat_sweep(ball, NULL, (dReal[]){1, 0, 0}, 0, &(dContactGeom){0}) == -1 && message_count-- == 1);
    ck_assert(odesat_sweep(ball, wall, (dReal[]){1, 0, 0}, 0, NULL) == -1 && message_count-- == 1);
    ck_assert_int_eq(ask_sweep(at(ball, 2, 0, 0), space, scaled(RIGHT, 0), 0.1, NULL).count, 0);
    assert_bad(at(ball, NAN, 0, 0), space, RIGHT, 0, "pose");
    cube.points[4] = (dReal)NAN;
    assert_bad(cube.geom, space, RIGHT, 0, "point");
    set_points(cube.geom, NULL, 0);
    ck_assert(ask_sweep(cube.geom, space, scaled(RIGHT, 9), 0, NULL).count == 0 && message_count == 0);
    dGeomDestroy(ball);
    dSpaceDestroy(space);
}
END_TEST

TCase *sweep_tests(void)
{
    TCase *tests = model_geom_case("sweeps");
    tcase_add_loop_test(tests, a_space_gives_the_nearest_hit_of_its_geoms, 0, 16);
    tcase_add_loop_test(tests, flags_bits_and_bodies_count_as_in_a_space, 0, 4);
    tcase_add_loop_test(tests, only_geoms_near_the_path_are_visited, 0, 4);
    tcase_add_loop_test(tests, a_walker_slides_along_tiles_and_stops_at_a_wall, 0, 6);
    tcase_add_loop_test(tests, a_walker_that_touches_the_floor_meets_the_face_of_a_ramp, 0, 6);
    tcase_add_loop_test(tests, the_back_of_a_triangle_holds_what_touches_it, 0, 3);
    tcase_add_test(tests, a_shot_from_inside_a_geom_still_meets_a_small_one);
    tcase_add_test(tests, a_mesh_may_be_the_one_that_moves);
    tcase_add_test(tests, threads_may_sweep_one_space);
    tcase_add_test(tests, bad_sweeps_get_one_message_each);
    return tests;
}

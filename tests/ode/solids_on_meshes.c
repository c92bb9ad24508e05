/* ODE's own solids on a trimesh and a heightfield, through ODE. */
#include "asking.h"
#include "grounds.h"

#include <pthread.h>
#include <stdio.h>

enum { SPHERE, BOX, CAPSULE, CYLINDER, SOLIDS, PAIRS = 2 * SOLIDS };
static const char *const NAMES[SOLIDS] = {"sphere", "box", "capsule", "cylinder"};

static dGeomID solid;
static char counter[64];

/* Each reaches 0.4 below its middle. */
static dGeomID solid_at(int kind, Vec3 center)
{
    dGeomID geom = kind == SPHERE    ? dCreateSphere(NULL, 0.4f)
                   : kind == BOX     ? dCreateBox(NULL, 1, 0.8f, 0.6f)
                   : kind == CAPSULE ? dCreateCapsule(NULL, 0.4f, 0.6f)
                                     : dCreateCylinder(NULL, 0.4f, 0.6f);
    place(geom, pose_at(center));
    return geom;
}

/* The odd ones have a heightfield. */
static void make_pair(int pair, double height)
{
    if (pair % 2) make_field(false, true);
    else make_mesh(true, 3, NULL);
    solid = solid_at(pair / 2, (Vec3){0.1, height, 0.2});
    (void)snprintf(counter, sizeof counter, "%s_%s_calls", NAMES[pair / 2], pair % 2 ? "heightfield" : "trimesh");
}

static void destroy_solid(void) { dGeomDestroy(solid); }

START_TEST(either_order_gives_the_same_contacts_and_names_the_triangles)
{
    const int counts[SOLIDS] = {1, 4, 2, 2};
    make_pair(_i, 0.39);
    dContactGeom c[2][8];
    ck_assert_int_eq(dCollide(solid, terrain, 8, c[0], sizeof **c), counts[_i / 2]);
    ck_assert_int_eq(dCollide(terrain, solid, 8, c[1], sizeof **c), counts[_i / 2]);
    for (const dContactGeom *a = c[0], *b = c[1]; a < c[0] + counts[_i / 2]; a++, b++) {
        ck_assert(a->g1 == solid && b->g1 == terrain && a->depth == b->depth && a->normal[1] == -b->normal[1]);
        ck_assert(a->side1 == -1 && b->side2 == -1 && a->side2 == b->side1);
        ck_assert_double_eq_tol(a->depth, 0.01, 1e-6);
        ck_assert_double_eq_tol(a->normal[1], 1, 1e-6);
        if (_i % 2) ck_assert_int_eq(a->side2, -1);
        else ck_assert_double_lt(distance_from_triangle(&ground, a->side2, (Vec3){a->pos[0], 0, a->pos[2]}), 1e-5);
    }
    ck_assert_uint_eq(odesat_get_counter(counter), 2);
}
END_TEST

START_TEST(each_switch_gives_the_pair_back_to_ode)
{
    const char *const switches[3][2] = {
        {"pairs", " Convex"}, {NAMES[_i / 2], "off"}, {_i % 2 ? "heightfield" : "trimesh", "off"}};
    make_pair(_i, 0.3); /* on rough ground, stock may miss it */
    for (int i = 0; i < 2; i++) dGeomGetAABB(i ? solid : terrain, (dReal[6]){0}); /* as a space would, for stock */
    odesat_uninstall();
    Answer stock = collide(solid, terrain);
    ck_assert_int_eq(odesat_install(), 0);
    for (int i = 0; i < COUNT_OF(switches); i++) {
        ck_assert_int_gt(collide(solid, terrain).count, 0);
        ck_assert_int_eq(odesat_set_option(switches[i][0], switches[i][1]), 0);
        Answer switched = collide(solid, terrain);
        ck_assert_int_gt(stock.count, 0);
        ck_assert(same_bits(&stock, &switched));
        ck_assert_uint_eq(odesat_get_counter(counter), i + 1);
        ck_assert_int_eq(odesat_set_option(switches[i][0], NULL), 0);
    }
}
END_TEST

START_TEST(distances_and_casts_follow_from_the_same_row)
{
    make_pair(_i, 1);
    Answer found = ask_distance(solid, terrain, INFINITY, 8);
    ck_assert_int_ge(found.count, 1);
    ck_assert_double_eq_tol(found.at[0].depth, -0.6, 1e-5);
    ck_assert_double_eq_tol(found.at[0].position.y, 0.6, 1e-5);
    found = ask_cast(solid, terrain, (Vec3){1.5, -2, 0});
    ck_assert_int_eq(found.count, 1);
    ck_assert_double_eq_tol(found.at[0].depth, 0.75, 1e-4);
    ck_assert_double_eq_tol(found.at[0].position.y, 0, 1e-3);
}
END_TEST

static int refuse_all(dGeomID mesh, dGeomID other, int triangle)
{
    ck_assert(mesh == terrain && other == solid && triangle < TRIANGLES);
    return 0;
}

static int only_odd(dGeomID mesh, dGeomID other, int triangle)
{
    return !refuse_all(mesh, other, triangle) && triangle % 2;
}

START_TEST(a_meshs_callback_can_refuse_triangles)
{
    make_pair(2 * _i, 0.3);
    dGeomTriMeshSetCallback(terrain, refuse_all);
    ck_assert_int_eq(collide(solid, terrain).count, 0);
    dGeomTriMeshSetCallback(terrain, only_odd);
    Answer found = collide(solid, terrain);
    ck_assert_int_gt(found.count, 0);
    for (int i = 0; i < found.count; i++) ck_assert_int_eq(found.at[i].triangle % 2, 1);
}
END_TEST

START_TEST(a_pose_that_is_not_finite_gets_no_contacts_and_one_warning)
{
    make_pair(_i, 0.39);
    dReal *const numbers[] = {(dReal *)dGeomGetPosition(solid), (dReal *)dGeomGetRotation(solid),
                              (dReal *)dGeomGetPosition(terrain), (dReal *)dGeomGetRotation(terrain)};
    for (int i = 0; i < 2 * COUNT_OF(numbers); i++) {
        ck_assert_int_gt(collide(solid, terrain).count, 0);
        dReal good = numbers[i / 2][1];
        numbers[i / 2][1] = i % 2 ? NAN : INFINITY;
        ck_assert_int_eq(collide(solid, terrain).count, 0);
        numbers[i / 2][1] = good;
    }
    ck_assert_int_eq(message_count, 1);
    ck_assert_ptr_nonnull(strstr(last_message, "pose"));
}
END_TEST

static void *collide_often(void *answer)
{
    for (int i = 0; i < 100; i++) *(Answer *)answer = collide(solid, terrain);
    return NULL;
}

START_TEST(threads_get_the_same_bits)
{
    enum { THREADS = 3 };
    roughen(2401);
    make_pair(_i, 0.45);
    Answer expected = collide(solid, terrain);
    pthread_t threads[THREADS];
    Answer answers[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, collide_often, &answers[i]);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++) ck_assert(expected.count > 0 && same_bits(&answers[i], &expected));
}
END_TEST

/* ---- at 60 Hz, with y up ---- */

/* Every normal must be up. Returns the last velocity. */
static Vec3 slide(Vec3 velocity, Vec3 spin, dReal friction, int steps)
{
    dWorldID world = dWorldCreate();
    dJointGroupID joints = dJointGroupCreate(0);
    dWorldSetGravity(world, 0, -9.81f, 0);
    dWorldSetContactSurfaceLayer(world, 1e-3f);
    dWorldSetContactMaxCorrectingVel(world, 1);
    dBodyID body = dBodyCreate(world);
    const dReal *at = dGeomGetPosition(solid);
    dBodySetPosition(body, at[0], at[1], at[2]);
    dBodySetRotation(body, dGeomGetRotation(solid));
    dGeomSetBody(solid, body);
    dBodySetLinearVel(body, (dReal)velocity.x, (dReal)velocity.y, (dReal)velocity.z);
    dBodySetAngularVel(body, (dReal)spin.x, (dReal)spin.y, (dReal)spin.z);
    for (int step = 0; step < steps; step++) {
        dContact contacts[4] = {0};
        int count = dCollide(solid, terrain, 4, &contacts->geom, sizeof *contacts);
        for (int i = 0; i < count; i++) {
            ck_assert_double_gt(contacts[i].geom.normal[1], 1 - 1e-6);
            contacts[i].surface.mu = friction;
            dJointAttach(dJointCreateContact(world, joints, &contacts[i]), body, NULL);
        }
        dWorldQuickStep(world, 1.0f / 60);
        dJointGroupEmpty(joints);
    }
    const dReal *last = dBodyGetLinearVel(body);
    velocity = (Vec3){last[0], last[1], last[2]};
    dJointGroupDestroy(joints);
    dWorldDestroy(world);
    return velocity;
}

static const Vec3 NO_SPIN = {0, 0, 0};

/* A ball lands so fast that its centre goes under the surface. Each then slides over dozens of edges. */
START_TEST(a_solid_is_held_and_keeps_its_speed_over_inner_edges)
{
    make_pair(_i, 0);
    place(solid, pose_at((Vec3){-2.2, _i / 2 == SPHERE ? 0.41 : 0.4, -2}));
    assert_near(slide((Vec3){1, _i / 2 == SPHERE ? -30 : 0, 0.8}, NO_SPIN, 0, 240), ((Vec3){1, 0, 0.8}), 1e-3);
    ck_assert_double_eq_tol(dGeomGetPosition(solid)[1], 0.399, 1e-3);
}
END_TEST

START_TEST(a_cylinder_slides_on_its_cap_and_rolls_on_its_side_as_on_a_plane)
{
    make_pair(2 * CYLINDER + _i, 0);
    dGeomCylinderSetParams(solid, 0.3f, 0.4f);
    place(solid, pose_turned((Vec3){-2.2, 0.2, -2}, (Vec3){1, 0, 0}, PI / 2));
    assert_near(slide((Vec3){1, 0, 0.8}, NO_SPIN, 0, 240), ((Vec3){1, 0, 0.8}), 1e-3);
    ck_assert_double_eq_tol(dGeomGetPosition(solid)[1], 0.199, 1e-3);
    place(solid, pose_at((Vec3){-2.2, 0.2991, 0.3}));
    assert_near(slide((Vec3){1, 0, 0}, (Vec3){0, 0, -1 / 0.3}, dInfinity, 240), ((Vec3){1, 0, 0}), 3e-3);
}
END_TEST

/* Some 600 triangles lie under the crate. */
START_TEST(level_ground_costs_the_same_however_finely_it_is_cut)
{
    enum { STEPS = 60 };
    if (_i == 0 && !takes_any_stride()) return; /* GIMPACT has no tree that can be read */
    ground_free(&ground);
    ground = ground_grid(MOST_CELLS, 0.1, NULL, NULL);
    make_pair(2 * BOX + _i, 0);
    dGeomBoxSetLengths(solid, 2, 0.5f, 1.5f);
    place(solid, pose_turned((Vec3){-0.5, 0.2495, 0}, (Vec3){0, 1, 0}, 0.4));
    assert_near(slide((Vec3){1, 0, 0.3}, NO_SPIN, 0, STEPS), ((Vec3){1, 0, 0.3}), 1e-3);
    ck_assert_uint_le(odesat_get_counter("triangles_near"), (_i ? 2 : 24) * (uint64_t)STEPS);
}
END_TEST

TCase *solid_on_mesh_tests(void)
{
    TCase *tests = ground_case("solids_on_meshes");
    tcase_add_checked_fixture(tests, NULL, destroy_solid);
    tcase_add_loop_test(tests, either_order_gives_the_same_contacts_and_names_the_triangles, 0, PAIRS);
    tcase_add_loop_test(tests, each_switch_gives_the_pair_back_to_ode, 0, PAIRS);
    tcase_add_loop_test(tests, distances_and_casts_follow_from_the_same_row, 0, PAIRS);
    tcase_add_loop_test(tests, a_meshs_callback_can_refuse_triangles, 0, SOLIDS);
    tcase_add_loop_test(tests, a_pose_that_is_not_finite_gets_no_contacts_and_one_warning, 0, PAIRS);
    tcase_add_loop_test(tests, threads_get_the_same_bits, 0, PAIRS);
    tcase_add_loop_test(tests, a_solid_is_held_and_keeps_its_speed_over_inner_edges, 0, PAIRS);
    tcase_add_loop_test(tests, a_cylinder_slides_on_its_cap_and_rolls_on_its_side_as_on_a_plane, 0, 2);
    tcase_add_loop_test(tests, level_ground_costs_the_same_however_finely_it_is_cut, 0, 2);
    return tests;
}

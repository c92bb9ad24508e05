/* A sphere on a trimesh and a heightfield, through ODE. */
#include "asking.h"
#include "grounds.h"

static void make_ground(bool is_field)
{
    if (is_field) make_field(false, true);
    else make_mesh(true, 3, NULL);
}

static const char *counter_of(bool is_field) { return is_field ? "sphere_heightfield_calls" : "sphere_trimesh_calls"; }

static dGeomID ball_at(double radius, Vec3 center)
{
    dGeomID ball = dCreateSphere(NULL, (dReal)radius);
    place(ball, pose_at(center));
    return ball;
}

START_TEST(either_order_gives_the_same_contact_and_names_the_triangle)
{
    make_ground(_i);
    dGeomID ball = ball_at(0.4, (Vec3){0.1, 0.39, 0.2});
    dContactGeom c[2];
    ck_assert_int_eq(dCollide(ball, terrain, 1, &c[0], sizeof *c), 1);
    ck_assert_int_eq(dCollide(terrain, ball, 1, &c[1], sizeof *c), 1);
    ck_assert(c[0].g1 == ball && c[1].g1 == terrain && c[0].depth == c[1].depth && c[0].normal[1] == -c[1].normal[1]);
    ck_assert(c[0].side1 == -1 && c[1].side2 == -1 && c[0].side2 == c[1].side1);
    ck_assert_double_eq_tol(c[0].depth, 0.01, 1e-6);
    ck_assert_double_eq_tol(c[0].normal[1], 1, 1e-6);
    if (_i) ck_assert_int_eq(c[0].side2, -1);
    else ck_assert_double_lt(distance_from_triangle(&ground, c[0].side2, (Vec3){0.1, 0, 0.2}), 1e-6);
    ck_assert_uint_eq(odesat_get_counter(counter_of(_i)), 2);
    dGeomDestroy(ball);
}
END_TEST

START_TEST(each_switch_gives_the_pair_back_to_ode)
{
    const char *const switches[3][2] = {
        {"pairs", " Convex"}, {"sphere", "off"}, {_i % 2 ? "heightfield" : "trimesh", "off"}};
    make_ground(_i % 2);
    dGeomID ball = ball_at(0.9, (Vec3){0.1, 0.5, 0.2});
    odesat_uninstall();
    Answer stock = collide(ball, terrain);
    ck_assert_int_eq(odesat_install(), 0);
    ck_assert_int_eq(collide(ball, terrain).count, 1);
    ck_assert_int_eq(odesat_set_option(switches[_i / 2][0], switches[_i / 2][1]), 0);
    Answer switched = collide(ball, terrain);
    ck_assert(stock.count > 0 && same_bits(&stock, &switched));
    ck_assert_uint_eq(odesat_get_counter(counter_of(_i % 2)), 1);
    dGeomDestroy(ball);
}
END_TEST

START_TEST(distances_and_casts_follow_from_the_same_row)
{
    make_ground(_i);
    dGeomID ball = ball_at(0.4, (Vec3){0.1, 1, 0.2});
    Answer found = ask_distance(ball, terrain, INFINITY, 8);
    ck_assert_int_eq(found.count, 1);
    ck_assert_double_eq_tol(found.at[0].depth, -0.6, 1e-5);
    assert_near(found.at[0].position, ((Vec3){0.1, 0.6, 0.2}), 1e-5);
    found = ask_cast(ball, terrain, (Vec3){1.5, -2, 0});
    ck_assert_int_eq(found.count, 1);
    ck_assert_double_eq_tol(found.at[0].depth, 0.75, 1e-5);
    assert_near(found.at[0].position, ((Vec3){0.55, 0, 0.2}), 1e-3);
    dGeomDestroy(ball);
}
END_TEST

/* At 60 Hz, with y up. */
static void simulate(dBodyID body, dGeomID ball, int steps)
{
    dWorldID world = dBodyGetWorld(body);
    dJointGroupID joints = dJointGroupCreate(0);
    for (int step = 0; step < steps; step++) {
        dContact contacts[4] = {0};
        int count = dCollide(ball, terrain, 4, &contacts->geom, sizeof *contacts);
        for (int i = 0; i < count; i++) dJointAttach(dJointCreateContact(world, joints, &contacts[i]), body, NULL);
        dWorldQuickStep(world, 1.0f / 60);
        dJointGroupEmpty(joints);
    }
    dJointGroupDestroy(joints);
}

/* It lands so fast that its centre goes under the surface, and then slides over dozens of edges without friction. */
START_TEST(a_fast_ball_is_held_and_keeps_its_speed_over_inner_edges)
{
    make_ground(_i);
    dWorldID world = dWorldCreate();
    dWorldSetGravity(world, 0, -9.81f, 0);
    dWorldSetContactSurfaceLayer(world, 1e-3f);
    dWorldSetContactMaxCorrectingVel(world, 1);
    dBodyID body = dBodyCreate(world);
    dGeomID ball = dCreateSphere(NULL, 0.3f);
    dGeomSetBody(ball, body);
    dBodySetPosition(body, -2.5f, 0.31f, -2.2f);
    dBodySetLinearVel(body, 1, -25, 0.8f);
    simulate(body, ball, 300);
    const dReal *velocity = dBodyGetLinearVel(body);
    assert_near(((Vec3){velocity[0], velocity[1], velocity[2]}), ((Vec3){1, 0, 0.8}), 1e-3);
    ck_assert_double_eq_tol(dBodyGetPosition(body)[1], 0.299, 1e-3);
    dGeomDestroy(ball);
    dWorldDestroy(world);
}
END_TEST

TCase *solid_on_mesh_tests(void)
{
    TCase *tests = ground_case("solids_on_meshes");
    tcase_add_loop_test(tests, either_order_gives_the_same_contact_and_names_the_triangle, 0, 2);
    tcase_add_loop_test(tests, each_switch_gives_the_pair_back_to_ode, 0, 6);
    tcase_add_loop_test(tests, distances_and_casts_follow_from_the_same_row, 0, 2);
    tcase_add_loop_test(tests, a_fast_ball_is_held_and_keeps_its_speed_over_inner_edges, 0, 2);
    return tests;
}

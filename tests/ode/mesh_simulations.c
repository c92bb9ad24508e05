/* Thin and fast bodies on trimeshes, at a game's 60 Hz. The bodies meet only the ground. */
#include "grounds.h"

enum { PLANKS = 40 };
static const dReal STEP = (dReal)1 / 60;

static dWorldID world;
static dJointGroupID joints;
static odesat_hull *hull;

static void open_world(void)
{
    world = dWorldCreate();
    joints = dJointGroupCreate(0);
    dWorldSetGravity(world, 0, -9.81f, 0);
    dWorldSetContactSurfaceLayer(world, 1e-3f);
}

static void close_world(void)
{
    dJointGroupDestroy(joints);
    dWorldDestroy(world);
    odesat_hull_destroy(hull);
}

static void use_box(Vec3 half_lengths)
{
    Cloud cloud = cloud_box(half_lengths);
    hull = odesat_hull_create(cloud.points, (size_t)cloud.count, 0, 0, ODESAT_HULL_DOUBLES);
    cloud_free(&cloud);
}

static dGeomID release(Pose pose, Vec3 velocity, Vec3 spin)
{
    dBodyID body = dBodyCreate(world);
    dMass mass;
    odesat_hull_mass(hull, 500, &mass);
    dBodySetMass(body, &mass);
    dGeomID geom = odesat_hull_create_geom(hull, NULL);
    dGeomSetBody(geom, body);
    place(geom, pose);
    dBodySetLinearVel(body, (dReal)velocity.x, (dReal)velocity.y, (dReal)velocity.z);
    dBodySetAngularVel(body, (dReal)spin.x, (dReal)spin.y, (dReal)spin.z);
    return geom;
}

static void touch(dGeomID geom, dGeomID floor, dReal friction)
{
    dContact contacts[8] = {0};
    int count = dCollide(geom, floor, COUNT_OF(contacts), &contacts->geom, sizeof *contacts);
    for (int i = 0; i < count; i++) {
        contacts[i].surface = (dSurfaceParameters){.mode = dContactApprox1, .mu = friction};
        dJointAttach(dJointCreateContact(world, joints, &contacts[i]), dGeomGetBody(geom), dGeomGetBody(floor));
    }
}

static void step(void)
{
    dWorldQuickStep(world, STEP);
    dJointGroupEmpty(joints);
}

/* Returns how many end under the ground, which meanwhile rises and falls at a speed. */
static int throw_planks(int salt, double speed, double ground_speed, int steps)
{
    Random random = seeded(salt);
    dGeomID planks[PLANKS];
    for (int i = 0; i < PLANKS; i++) {
        Pose pose = random_pose(&random, 0.5);
        pose.position.y = 1.2 + speed * STEP * i / PLANKS;
        planks[i] = release(pose, (Vec3){0, -speed, 0}, scaled(random_direction(&random), 3));
    }
    dBodyID lift = dBodyCreate(world);
    dBodySetKinematic(lift);
    dGeomSetBody(terrain, lift);
    for (int frame = 0; frame < steps; frame++) {
        dBodySetLinearVel(lift, 0, (dReal)(frame / 30 % 2 ? -ground_speed : ground_speed), 0);
        for (int i = 0; i < PLANKS; i++) touch(planks[i], terrain, 0.5f);
        step();
    }
    int lost = 0;
    for (int i = 0; i < PLANKS; i++) {
        lost += !(dGeomGetPosition(planks[i])[1] > -0.3);
        dBodyDestroy(dGeomGetBody(planks[i]));
        dGeomDestroy(planks[i]);
    }
    return lost;
}

START_TEST(tumbling_planks_stay_on_a_floor_even_if_it_heaves)
{
    ground_free(&ground);
    ground = ground_grid(CELLS, 1, NULL, NULL);
    make_mesh(true, 3, NULL);
    use_box((Vec3){0.5, 0.15, 0.015});
    ck_assert_int_eq(throw_planks(1900, 0, 0.6 * _i, 240), 0);
}
END_TEST

/* At 15 m/s a plank moves by five times the wall's thickness in a step, so some get through whatever a collider says.
 * ODE's own loses about 12 of 40. */
START_TEST(a_thin_wall_stops_most_fast_planks)
{
    ground_free(&ground);
    ground = ground_slab((Vec3){20, 0.025, 20});
    make_mesh(true, 3, NULL);
    use_box((Vec3){0.5, 0.15, 0.015});
    int lost = 0;
    for (int i = 0; i < 5; i++) lost += throw_planks(1901 + i, 15, 0, 30);
    ck_assert_int_le(lost, 60);
}
END_TEST

/* It takes a few steps to sink in, and then meets the border of the next tile at each stage of a step in turn. */
START_TEST(a_cube_slides_from_one_tile_onto_the_next)
{
    if (_i) make_field(false, true);
    else make_mesh(true, 3, NULL);
    dGeomID next = _i ? dCreateHeightfield(NULL, field_data, 1) : dCreateTriMesh(NULL, mesh_data, NULL, NULL, NULL);
    dGeomSetPosition(next, 6, 0, 0);
    use_box((Vec3){0.3, 0.3, 0.3});
    for (int i = 0; i < 40; i++) {
        Pose pose = pose_turned((Vec3){2.5 + i * STEP / 40, 0.299, 0.1}, (Vec3){0, 1, 0}, i % 4 ? 0 : 0.1 * i);
        dGeomID cube = release(pose, (Vec3){1, 0, 0}, (Vec3){0, 0, 0});
        for (int frame = 0; frame < 90; frame++) {
            touch(cube, terrain, 0);
            touch(cube, next, 0);
            step();
        }
        const dReal *velocity = dBodyGetLinearVel(dGeomGetBody(cube));
        assert_near(((Vec3){velocity[0], 0, velocity[2]}), ((Vec3){1, 0, 0}), 1e-4);
        ck_assert_double_eq_tol(dGeomGetPosition(cube)[1], 0.3, 0.003);
        dBodyDestroy(dGeomGetBody(cube));
        dGeomDestroy(cube);
    }
    dGeomDestroy(next);
}
END_TEST

START_TEST(a_cube_that_is_given_with_70000_inner_points_rests)
{
    enum { COUNT = 70008 };
    static dReal points[COUNT][3];
    Random random = seeded(1910);
    for (int i = 0; i < COUNT; i++)
        for (int k = 0; k < 3; k++)
            points[i][k] = (dReal)(i < COUNT - 8 ? random_real(&random, -0.29, 0.29) : i >> k & 1 ? 0.3 : -0.3);
    if (_i) make_field(false, true);
    else make_mesh(true, 3, NULL);
    use_box((Vec3){0.3, 0.3, 0.3});
    dGeomID cube = release(pose_at((Vec3){0.1, 0.4, 0.2}), (Vec3){0, 0, 0}, (Vec3){0, 0, 0});
    set_points(cube, points[0], COUNT);
    for (int frame = 0; frame < 60; frame++) {
        touch(cube, terrain, 0.5f);
        step();
    }
    ck_assert_double_eq_tol(dGeomGetPosition(cube)[1], 0.3, 0.003);
    ck_assert_int_eq(message_count, 0);
    dGeomDestroy(cube);
}
END_TEST

TCase *mesh_simulation_tests(void)
{
    TCase *tests = ground_case("mesh_simulations");
    tcase_add_checked_fixture(tests, open_world, close_world);
    tcase_add_loop_test(tests, tumbling_planks_stay_on_a_floor_even_if_it_heaves, 0, 2);
    tcase_add_test(tests, a_thin_wall_stops_most_fast_planks);
    tcase_add_loop_test(tests, a_cube_slides_from_one_tile_onto_the_next, 0, 2);
    tcase_add_loop_test(tests, a_cube_that_is_given_with_70000_inner_points_rests, 0, 2);
    return tests;
}

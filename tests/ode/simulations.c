/* Whole simulations. */
#include "fixture.h"

#include <pthread.h>

static dWorldID world;
static dSpaceID space;
static dJointGroupID joints;
static odesat_hull *hull;

static void open_world(void)
{
    ck_assert_int_eq(odesat_install(), 0);
    world = dWorldCreate();
    space = dSimpleSpaceCreate(NULL);
    joints = dJointGroupCreate(0);
    dWorldSetGravity(world, 0, 0, -9.81f);
    dWorldSetContactSurfaceLayer(world, 1e-3f);
    dWorldSetContactMaxCorrectingVel(world, 1);
}

static void close_world(void)
{
    dJointGroupDestroy(joints);
    dSpaceDestroy(space);
    dWorldDestroy(world);
    odesat_hull_destroy(hull);
}

static void use_shape(Cloud cloud)
{
    hull = odesat_hull_create(cloud.points, (size_t)cloud.count, 0, 0, ODESAT_HULL_DOUBLES | ODESAT_HULL_CENTERED);
    cloud_free(&cloud);
}

static dBodyID add_body(double x, double z, double twist)
{
    dBodyID body = dBodyCreate(world);
    dMass mass;
    dMatrix3 turn;
    odesat_hull_mass(hull, 1, &mass);
    dBodySetMass(body, &mass);
    dRFromAxisAndAngle(turn, 0, 0, 1, twist);
    dBodySetRotation(body, turn);
    dBodySetPosition(body, x, 0, z);
    dGeomSetBody(odesat_hull_create_geom(hull, space), body);
    return body;
}

static void join(void *data, dGeomID first, dGeomID second)
{
    dContact contacts[4] = {0};
    int count = dCollide(first, second, 4, &contacts->geom, sizeof *contacts);
    for (int i = 0; i < count; i++) {
        contacts[i].surface = (dSurfaceParameters){.mode = dContactApprox1, .mu = 0.5f};
        dJointAttach(dJointCreateContact(world, joints, &contacts[i]), dGeomGetBody(first), dGeomGetBody(second));
    }
}

static void run(int steps)
{
    for (int i = 0; i < steps; i++) {
        dSpaceCollide(space, NULL, join);
        dWorldQuickStep(world, 0.01f);
        dJointGroupEmpty(joints);
    }
}

START_TEST(towers_of_cubes_and_coins_stand_for_ten_seconds_on_a_plane_and_a_box)
{
    bool coins = _i % 2, plane = _i / 2;
    double height = coins ? 0.2 : 1;
    use_shape(cloud_named(coins ? "coin" : "cube", NULL));
    if (plane) dCreatePlane(space, 0, 0, 1, 0);
    else dGeomSetPosition(dCreateBox(space, 20, 20, 2), 0, 0, -1);
    dWorldSetQuickStepNumIterations(world, 100);
    dBodyID top = NULL;
    for (int i = 0; i < 6; i++) top = add_body(0.03 * (i % 2), height * (i + 0.5), 0.25 * i);
    run(1000); /* in the first step, the bounding boxes may only just miss */
    const dReal *p = dBodyGetPosition(top);
    assert_near(((Vec3){p[0], p[1], p[2]}), ((Vec3){0.03, 0, 5.5 * height}), 0.02);
    ck_assert_uint_ge(odesat_get_counter(plane ? "plane_calls" : "box_calls"), 999);
    ck_assert_uint_gt(odesat_get_counter("recycled"), 2500);
}
END_TEST

START_TEST(a_hundred_prisms_on_one_spot_stay_finite)
{
    dBodyID bodies[100];
    use_shape(cloud_prism(16, 0.5, 0.3));
    dCreatePlane(space, 0, 0, 1, 0);
    dWorldSetQuickStepNumIterations(world, 3);
    for (int i = 0; i < 100; i++) bodies[i] = add_body(0, 1, i % 2 * 0.1 * i);
    run(10);
    for (int i = 0; i < 100; i++) ck_assert(isfinite(dBodyGetPosition(bodies[i])[2]));
    ck_assert_uint_gt(odesat_get_counter("contacts"), 4950);
    ck_assert_int_eq(message_count, 0);
}
END_TEST

/* A cylinder of radius and length 0.5, on a hull whose top is at z = 0. */
static dBodyID add_drum(double tilt, double height)
{
    use_shape(cloud_box((Vec3){20, 20, 0.5}));
    dGeomSetPosition(odesat_hull_create_geom(hull, space), 0, 0, -0.5f);
    dBodyID body = dBodyCreate(world);
    dMass mass;
    dMatrix3 turn;
    dMassSetCylinder(&mass, 1, 3, 0.5f, 0.5f);
    dBodySetMass(body, &mass);
    dRFromAxisAndAngle(turn, 1, 0, 0, tilt);
    dBodySetRotation(body, turn);
    dBodySetPosition(body, 0, 0, height - 1e-3);
    dGeomSetBody(dCreateCylinder(space, 0.5f, 0.5f), body);
    return body;
}

START_TEST(a_wheel_rolls_smoothly)
{
    dBodyID wheel = add_drum(PI / 2, 0.5);
    dBodySetLinearVel(wheel, 2, 0, 0);
    dBodySetAngularVel(wheel, 0, 4, 0);
    for (int step = 0; step < 500; step++) {
        run(1);
        ck_assert_double_eq_tol(dBodyGetPosition(wheel)[2], 0.499, 1e-4);
    }
    ck_assert_double_eq_tol(dBodyGetPosition(wheel)[0], 10, 0.1);
    ck_assert_double_eq_tol(dBodyGetPosition(wheel)[1], 0, 0.01);
    ck_assert_uint_eq(odesat_get_counter("cylinder_calls"), 500);
}
END_TEST

START_TEST(a_can_stands_still)
{
    dBodyID can = add_drum(0, 0.25);
    run(1000);
    const dReal *p = dBodyGetPosition(can);
    assert_near(((Vec3){p[0], p[1], p[2]}), ((Vec3){0, 0, 0.249}), 2e-4);
}
END_TEST

enum { PILE = 101 }; /* with the floor */

typedef struct {
    dVector3 position;
    dQuaternion turn;
    dVector3 velocity;
    dVector3 spin;
    dMatrix3 rotation;
} BodyState;

typedef struct {
    dGeomID geoms[PILE];
    Answer answers[PILE][PILE];
    int share;
    int shares;
} Pile;

static void *collide_share(void *data)
{
    Pile *pile = data;
    for (int i = 0; i < PILE; i++)
        for (int k = 0; k < i; k++)
            if ((i + 3 * k) % pile->shares == pile->share)
                pile->answers[i][k] = collide(pile->geoms[i], pile->geoms[k]);
    return NULL;
}

/* With more than one share, the pairs are split over new threads. */
static void step_pile(Pile *pile, int shares)
{
    pile->shares = shares;
    for (pile->share = 0; pile->share < shares; pile->share++) {
        pthread_t thread;
        if (shares == 1) collide_share(pile);
        else if (pthread_create(&thread, NULL, collide_share, pile) == 0) pthread_join(thread, NULL);
    }
    for (int i = 0; i < PILE; i++)
        for (int k = 0; k < i; k++)
            for (int n = 0; n < pile->answers[i][k].count; n++) {
                Vec3 p = pile->answers[i][k].at[n].position;
                Vec3 normal = pile->answers[i][k].at[0].normal;
                dContact contact = {
                    .surface = {.mode = dContactApprox1, .mu = 1},
                    .geom = {{p.x, p.y, p.z}, {normal.x, normal.y, normal.z}, pile->answers[i][k].at[n].depth}};
                dJointAttach(dJointCreateContact(world, joints, &contact), dGeomGetBody(pile->geoms[i]),
                             dGeomGetBody(pile->geoms[k]));
            }
    dRandSetSeed(1);
    dWorldQuickStep(world, 0.01f);
    dJointGroupEmpty(joints);
}

/* Copies the state of a body without the normalising that ODE's setters do. */
static void copy_state(dBodyID body, BodyState *state, bool restore)
{
    dReal *own[] = {(dReal *)dBodyGetPosition(body), (dReal *)dBodyGetQuaternion(body),
                    (dReal *)dBodyGetLinearVel(body), (dReal *)dBodyGetAngularVel(body),
                    (dReal *)dBodyGetRotation(body)};
    dReal *kept[] = {state->position, state->turn, state->velocity, state->spin, state->rotation};
    for (int i = 0; i < 5; i++)
        memcpy(restore ? own[i] : kept[i], restore ? kept[i] : own[i], (i == 4 ? 12 : i == 1 ? 4 : 3) * sizeof(dReal));
}

START_TEST(a_restored_world_repeats_however_its_calls_are_split)
{
    Random random = seeded(13);
    use_shape(cloud_named("complex", &random));
    dWorldSetDamping(world, 0.02f, 0.05f); /* so that some pairs settle, and are recycled */
    Pile *pile = must_allocate(1, sizeof *pile);
    for (int i = 1; i < PILE; i++) {
        dBodyID body = add_body(0, 0, i);
        dBodySetPosition(body, 1.9f * (dReal)(i % 6), 1.9f * (dReal)(i / 6 % 6), 1 + 0.05f * (dReal)i);
        pile->geoms[i] = dBodyGetFirstGeom(body);
    }
    dGeomSetPosition(pile->geoms[0] = dCreateBox(space, 200, 200, 2), 0, 0, -1);
    static BodyState states[4][PILE];
    for (int step = 0; step < 200; step++) step_pile(pile, 1);
    for (int i = 1; i < PILE; i++) copy_state(dGeomGetBody(pile->geoms[i]), &states[0][i], false);
    for (int run = 1; run < 4; run++) { /* on from there, then restored, and then also on new threads */
        for (int i = 1; i < PILE; i++) copy_state(dGeomGetBody(pile->geoms[i]), &states[0][i], true);
        for (int step = 0; step < 300; step++) step_pile(pile, run == 3 && step % 10 == 0 ? 2 + step % 3 : 1);
        for (int i = 1; i < PILE; i++) copy_state(dGeomGetBody(pile->geoms[i]), &states[run][i], false);
        ck_assert_mem_eq(states[run], states[1], sizeof *states);
    }
    ck_assert_uint_gt(odesat_get_counter("recycled"), 10000);
    free(pile);
}
END_TEST

/* A square of side 8 with z up. Without a plateau it is level. */
static dHeightfieldDataID add_heightfield(bool has_plateau)
{
    static float heights[17 * 17];
    for (int i = 0; i < 9; i++) heights[17 * (7 + i / 3) + 7 + i % 3] = has_plateau;
    dHeightfieldDataID data = dGeomHeightfieldDataCreate();
    dGeomHeightfieldDataBuildSingle(data, heights, 0, 8, 8, 17, 17, 1, 0, 1, 0);
    dMatrix3 turn;
    dRFromAxisAndAngle(turn, 1, 0, 0, (dReal)(PI / 2));
    dGeomSetRotation(dCreateHeightfield(space, data, 1), turn);
    return data;
}

START_TEST(a_slab_rests_on_a_plateau_and_a_tower_on_level_terrain)
{
    dHeightfieldDataID data = add_heightfield(_i);
    use_shape(cloud_box(_i ? (Vec3){1, 1, 0.1} : (Vec3){0.5, 0.5, 0.5}));
    dBodyID top = add_body(0.1, _i ? 1.5 : 0.5, 0.3);
    for (int i = 1; !_i && i < 3; i++) top = add_body(0.1, 0.5 + i, 0.3);
    run(200);
    const dReal *p = dBodyGetPosition(top);
    const Vec3 landed = {p[0], p[1], p[2]};
    double mean_speed = 0;
    for (int step = 0; step < 300; step++) {
        run(1);
        mean_speed += dCalcVectorLength3(dBodyGetLinearVel(top)) / 300;
    }
    /* With its usual 20 iterations, the solver itself leaves a tower 5 mm/s, also on a plane. */
    ck_assert_double_lt(mean_speed, _i ? 1e-4 : 0.01);
    ck_assert_double_eq_tol(p[2], _i ? 1.1 : 2.5, 0.01);
    ck_assert_double_eq_tol(dBodyGetPosition(top)[0], 0.1, 0.02);
    assert_near(((Vec3){p[0], p[1], p[2]}), landed, 0.005);
    dGeomHeightfieldDataDestroy(data);
}
END_TEST

START_TEST(a_buried_cube_rises_to_the_surface)
{
    dHeightfieldDataID data = add_heightfield(false);
    use_shape(cloud_named("cube", NULL));
    dBodyID cube = add_body(0.2, -0.8, 0.3);
    run(400);
    ck_assert_double_eq_tol(dBodyGetPosition(cube)[2], 0.5, 0.005);
    dGeomHeightfieldDataDestroy(data);
}
END_TEST

TCase *simulation_tests(void)
{
    TCase *tests = ode_case("simulations");
    tcase_add_checked_fixture(tests, open_world, close_world);
    tcase_add_loop_test(tests, towers_of_cubes_and_coins_stand_for_ten_seconds_on_a_plane_and_a_box, 0, 4);
    tcase_add_test(tests, a_wheel_rolls_smoothly);
    tcase_add_test(tests, a_can_stands_still);
    tcase_add_loop_test(tests, a_slab_rests_on_a_plateau_and_a_tower_on_level_terrain, 0, 2);
    tcase_add_test(tests, a_buried_cube_rises_to_the_surface);
    tcase_add_test(tests, a_hundred_prisms_on_one_spot_stay_finite);
    tcase_add_test(tests, a_restored_world_repeats_however_its_calls_are_split);
    return tests;
}

/* Concave trimeshes among each other, at a game's 60 Hz. */
#include "model_geoms.h"

static const Vec3 X = {1, 0, 0}, UP = {0, 1, 0};

static dWorldID world;
static dSpaceID space;
static dJointGroupID joints;
static dReal friction;

static void open_world(void)
{
    world = dWorldCreate();
    space = dSimpleSpaceCreate(NULL);
    joints = dJointGroupCreate(0);
    friction = 0.5f;
    dSpaceSetCleanup(space, 0);
    dWorldSetGravity(world, 0, -9.81f, 0);
    dWorldSetContactSurfaceLayer(world, 1e-3f);
    dWorldSetContactMaxCorrectingVel(world, 1);
    dWorldSetAngularDamping(world, 0.02f);
}

static void close_world(void)
{
    dJointGroupDestroy(joints);
    dSpaceDestroy(space);
    dWorldDestroy(world);
}

static dGeomID fixed(const MeshData *data, Pose pose)
{
    dGeomID geom = geom_of(data, space);
    place(geom, pose);
    return geom;
}

static dGeomID thrown(const MeshData *data, Pose pose, double speed_down)
{
    dMass mass;
    dMassSetSphereTotal(&mass, 1, 0.5f);
    dBodyID body = dBodyCreate(world);
    dBodySetMass(body, &mass);
    dBodySetLinearVel(body, 0, (dReal)-speed_down, 0);
    dGeomID geom = geom_of(data, space);
    dGeomSetBody(geom, body);
    place(geom, pose);
    return geom;
}

static void touch(void *unused, dGeomID first, dGeomID second)
{
    (void)unused;
    dContact contacts[8] = {0};
    if (!dGeomGetBody(first) && !dGeomGetBody(second)) return;
    int count = dCollide(first, second, COUNT_OF(contacts), &contacts->geom, sizeof *contacts);
    for (int i = 0; i < count; i++) {
        contacts[i].surface = (dSurfaceParameters){.mode = dContactApprox1, .mu = friction};
        dJointAttach(dJointCreateContact(world, joints, &contacts[i]), dGeomGetBody(first), dGeomGetBody(second));
    }
}

static void run_steps(int steps)
{
    for (int i = 0; i < steps; i++) {
        dSpaceCollide(space, NULL, touch);
        dWorldQuickStep(world, (dReal)1 / 60);
        dJointGroupEmpty(joints);
    }
}

static Pose pose_of_geom(dGeomID geom)
{
    const dReal *r = dGeomGetRotation(geom);
    const dReal *p = dGeomGetPosition(geom);
    return (Pose){{{{r[0], r[1], r[2]}, {r[4], r[5], r[6]}, {r[8], r[9], r[10]}}}, {p[0], p[1], p[2]}};
}

static double speed_of(dGeomID geom) { return dCalcVectorLength3(dBodyGetLinearVel(dGeomGetBody(geom))); }

static double overlap_between(const MeshData *data, dGeomID geom, const MeshData *other_data, dGeomID other)
{
    Pose frame = pose_of_geom(other);
    Pose pose = compose(inverse(&frame), pose_of_geom(geom));
    return meeting_of_meshes(&other_data->mesh, &data->mesh, &pose).overlap.wide;
}

/* A keg collides as its hull, and a tray as a mesh. */
START_TEST(five_meshes_stand_on_each_other_for_ten_seconds)
{
    static const struct {
        const char *name;
        double height;
    } kinds[] = {{"keg", 0.8}, {"tray", 0.4}, {"gear", 0.2}, {NULL, 1}};
    const MeshData *data =
        data_of(kinds[_i].name ? model_named(kinds[_i].name) : ground_slab((Vec3){0.5, 0.5, 0.5}), false);
    fixed(data_of(ground_named("level", NULL), false), pose_at((Vec3){0, 0, 0}));
    dWorldSetQuickStepNumIterations(world, 100);
    dGeomID top = NULL;
    for (int i = 0; i < 5; i++)
        top = thrown(data, pose_turned(scaled(UP, (i + 0.5) * kinds[_i].height), UP, _i == 3 ? 0 : 0.1 * i), 0);
    run_steps(600);
    assert_near(pose_of_geom(top).position, scaled(UP, 4.5 * kinds[_i].height), 0.02);
}
END_TEST

START_TEST(a_mug_that_is_thrown_into_another_nests_and_comes_out_again)
{
    Random random = seeded(2500 + _i);
    const MeshData *mug = data_of(model_named("mug"), false);
    dGeomID outer = fixed(mug, pose_at((Vec3){0, 0, 0}));
    Pose pose = compose(pose_turned(scaled(UP, 0.75 + 0.011 * _i), random_direction(&random), 0.1),
                        pose_turned((Vec3){0, 0, 0}, UP, _i));
    dGeomID inner = thrown(mug, pose, 2.5);
    friction = 0.1f;
    run_steps(90);
    double speed = 0;
    for (int i = 0; i < 30; i++, run_steps(1)) speed += speed_of(inner) / 30;
    assert_near(pose_of_geom(inner).position, scaled(UP, 0.17), 0.04);
    ck_assert_double_lt(overlap_between(mug, inner, mug, outer), 0.004);
    ck_assert_double_lt(speed, 0.03);
    dWorldSetGravity(world, 0, 3, 0);
    run_steps(60);
    ck_assert_double_gt(pose_of_geom(inner).position.y, 1.3);
}
END_TEST

START_TEST(a_hoop_that_is_dropped_on_a_level_peg_hangs_there)
{
    Random random = seeded(2510 + _i);
    const MeshData *peg = data_of(model_named("peg"), false);
    const MeshData *hoop = data_of(model_named(_i % 2 ? "hoop" : "hoop5000"), false);
    dGeomID bar = fixed(peg, pose_turned((Vec3){0, 0, 0}, X, PI / 2 - 0.05));
    dGeomID ring = thrown(hoop,
                          compose(pose_turned(scaled(random_direction(&random), 0.05), X, PI / 2),
                                  pose_turned((Vec3){0, 0, 0}, random_direction(&random), 0.15)),
                          3.4);
    dBodySetLinearDamping(dGeomGetBody(ring), 0.03f);
    run_steps(300);
    ck_assert_double_eq_tol(pose_of_geom(ring).position.y, -0.22, 0.04);
    ck_assert_double_lt(overlap_between(hoop, ring, peg, bar), 0.003);
    ck_assert_double_lt(speed_of(ring), 0.03);
}
END_TEST

START_TEST(one_gear_turns_another_without_slipping_a_tooth)
{
    const MeshData *gear = data_of(model_named("gear"), false);
    dJointID axles[2];
    for (int i = 0; i < 2; i++) {
        dGeomID geom =
            thrown(gear, pose_turned((Vec3){i * GEAR_SPACING, 0.03 * i * _i, 0}, UP, i * PI / GEAR_TEETH), 0);
        axles[i] = dJointCreateHinge(world, NULL);
        dJointAttach(axles[i], dGeomGetBody(geom), NULL);
        dJointSetHingeAnchor(axles[i], (dReal)(i * GEAR_SPACING), 0, 0);
        dJointSetHingeAxis(axles[i], 0, 1, 0);
        dJointSetHingeParam(axles[i], dParamVel, i ? 0 : 2);
        dJointSetHingeParam(axles[i], dParamFMax, i ? 0.2f : 50);
    }
    friction = 0.05f;
    for (int i = 0; i < 200; i++) {
        run_steps(1);
        double slip = remainder(dJointGetHingeAngle(axles[0]) + dJointGetHingeAngle(axles[1]), 2 * PI);
        ck_assert_double_lt(fabs(slip), 0.4 * PI / GEAR_TEETH);
    }
    ck_assert_double_gt(dJointGetHingeAngleRate(axles[0]), 1.9);
}
END_TEST

static const char *const HEAPED[] = {"mug", "hoop", "reel", "blade", "gear", "tray"};

static double bowl_height(double x, double z, void *unused)
{
    (void)unused;
    return pow(max(hypot(x, z) - 0.8, 0), 2);
}

/* They meet the ground, and those that lie on it, at 4 m/s. */
START_TEST(a_heap_comes_to_rest_with_nothing_tangled_or_lost)
{
    enum { BODIES = 10, LOOKS = 18 };
    Random random = seeded(2520 + _i);
    ModelFlaw flaw = _i < COUNT_OF(HEAPED) ? FLAW_NONE : (ModelFlaw)(_i - COUNT_OF(HEAPED) + 1);
    const MeshData *data = data_of(model_with_flaw(model_named(HEAPED[flaw ? flaw % 2 : _i]), flaw, &random), false);
    const MeshData *ground = data_of(ground_grid(20, 0.375, bowl_height, NULL), _i % 2);
    dGeomID floor = fixed(ground, pose_at((Vec3){0, 0, 0}));
    dGeomID geoms[BODIES];
    dWorldSetLinearDamping(world, 0.039f); /* for the bodies that are made from here on */
    dWorldSetAngularDamping(world, 0.05f);
    for (int i = 0; i < BODIES; i++) {
        Pose pose = random_pose(&random, 0.4);
        pose.position.y = 0.8 + 1.6 * i;
        geoms[i] = thrown(data, pose, 4);
    }
    run_steps(360);
    int calm = 0; /* a heap may still slump for a moment, but jitter never stops */
    for (int look = 0; look < LOOKS; look++) {
        double speed = 0;
        run_steps(20);
        for (int i = 0; i < BODIES; i++) speed += speed_of(geoms[i]) / BODIES;
        calm += speed < 0.05;
    }
    ck_assert_int_ge(calm, 2 * LOOKS / 3);
    for (int i = 0; i < BODIES; i++) {
        Vec3 position = pose_of_geom(geoms[i]).position;
        ck_assert_double_lt(depth_under_ground(&ground->mesh, position), 0);
        ck_assert_double_lt(overlap_between(data, geoms[i], ground, floor), 0.01);
        for (int k = 0; k < i; k++) ck_assert_double_lt(overlap_between(data, geoms[i], data, geoms[k]), 0.01);
    }
}
END_TEST

TCase *two_mesh_simulation_tests(void)
{
    TCase *tests = model_geom_case("two_mesh_simulations");
    tcase_add_checked_fixture(tests, open_world, close_world);
    tcase_add_loop_test(tests, five_meshes_stand_on_each_other_for_ten_seconds, 0, 4);
    tcase_add_loop_test(tests, a_mug_that_is_thrown_into_another_nests_and_comes_out_again, 0, 6);
    tcase_add_loop_test(tests, a_hoop_that_is_dropped_on_a_level_peg_hangs_there, 0, 4);
    tcase_add_loop_test(tests, one_gear_turns_another_without_slipping_a_tooth, 0, 2);
    tcase_add_loop_test(tests, a_heap_comes_to_rest_with_nothing_tangled_or_lost, 0,
                        COUNT_OF(HEAPED) + MODEL_FLAWS - 1);
    return tests;
}

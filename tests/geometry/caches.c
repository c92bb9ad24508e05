/* The feature cache and recycling. */
#include "support/rig.h"
#include "support/suite.h"

static const char *const PAIRS[][2] = {{"cube", "cube"},      {"crooked", "cube"}, {"complex", "rock"},
                                       {"coin", "cube"},      {"slab", "rock"},    {"distant", "distant"},
                                       {"egg", "tetrahedron"}};

static void creep(Collider *tested, const Solid solids[2], Random *random, double pace, double slack)
{
    double radius = min(solids[0].radius, solids[1].radius);
    Body bodies[2] = {{&solids[0], random_pose(random, 3)}, {&solids[1], pose_at((Vec3){0, 0, 0})}};
    Pose relative = pace < 1e-3 ? pose_at((Vec3){0, 0, 0}) : random_pose(random, 0);
    Vec3 direction = unit(add_scaled((Vec3){0, 0, 1}, random_direction(random), 0.3));
    Vec3 spin = random_direction(random);
    for (int frame = 0; frame < 50; frame++) {
        bodies[0].pose = compose(bodies[0].pose, pose_turned((Vec3){0.1, 0, 0}, spin, 0.05));
        relative = compose(relative, pose_turned((Vec3){0, 0, 0}, spin, pace));
        Axes axes = axes_of(&solids[0], &solids[1], &relative.rotation);
        relative.position = position_for_depth(&axes, direction, 4 * pace * radius * (0.5 + cos(0.2 * frame)));
        bodies[1].pose = compose(bodies[0].pose, relative);
        int first = random_below(random, 2);
        Answer answer = rig_collide(tested, &bodies[first], &bodies[1 - first], 1 + random_below(random, 4));
        assert_no_fault(
            pair_fault(&bodies[first], &bodies[1 - first], depth_at(&axes, relative.position), slack, &answer));
        axes_free(&axes);
    }
}

START_TEST(cached_answers_stay_within_the_slack)
{
    Random random = seeded(700 + _i);
    Solid solids[2];
    for (int i = 0; i < 2; i++) solids[i] = solid_of(cloud_named(PAIRS[_i][i], &random));
    for (CacheMode mode = CACHE_RECYCLE; mode <= CACHE_FEATURES; mode++) {
        Settings settings = ods_default_settings();
        settings.cache = mode;
        Collider *collider = rig_open(settings);
        for (int i = 0; i < 4; i++)
            creep(collider, solids, &random, 2e-4 * pow(3, i), mode == CACHE_RECYCLE ? MOVING_SLACK : COLD_SLACK);
        /* Two boxes have only 15 axes, and need no last features. */
        ck_assert_int_eq(counter_value(&collider->counters, COUNT_FEATURE_HITS) > 0, _i > 0);
        ck_assert_uint_gt(counter_value(&collider->counters, COUNT_AXIS_HITS), 0);
        ck_assert_int_eq(counter_value(&collider->counters, COUNT_RECYCLED) > 0, mode == CACHE_RECYCLE);
        ck_assert_uint_eq(counter_value(&collider->counters, COUNT_PAIRS_CREATED), 1); /* for both orders */
        rig_close(collider);
    }
    for (int i = 0; i < 2; i++) solid_free(&solids[i]);
}
END_TEST

/* Asks, moves once by a shift or a turn, and asks again. The contract counts the motion as shift + angle * r, and
 * beyond 1e-2 r it allows only the cold slack. */
START_TEST(an_answer_after_a_jump_is_as_good_as_the_jump_demands)
{
    Random random = seeded(750 + _i);
    Solid solids[2];
    for (int i = 0; i < 2; i++) solids[i] = solid_of(cloud_named(PAIRS[_i][i], &random));
    int small = solids[1].radius <= solids[0].radius;
    const Solid *large = &solids[1 - small];
    Collider *tested = rig_open(ods_default_settings());
    for (int i = 0; i < 300; i++) {
        Pose relative = i % 5 ? random_pose(&random, 0) : pose_at((Vec3){0, 0, 0});
        Axes axes = axes_of(large, &solids[small], &relative.rotation);
        double radius = solids[small].radius;
        relative.position = position_for_depth(&axes, random_direction(&random), radius * (i % 3 ? 0.05 : -0.005));
        axes_free(&axes);
        Body bodies[2] = {{large, random_pose(&random, 2)}, {&solids[small]}};
        bodies[1].pose = compose(bodies[0].pose, relative);
        rig_collide(tested, &bodies[0], &bodies[1], 4);

        double motion = (const double[]){0.004, 0.0105, 0.015, 0.019, 0.1}[i / 2 % 5];
        Vec3 shift = scaled(random_direction(&random), i % 2 ? motion * radius : 0);
        Pose turn = pose_turned(add(solids[small].mean, shift), random_direction(&random), i % 2 ? 0 : motion);
        relative = compose(relative, compose(turn, pose_at(neg(solids[small].mean))));
        bodies[1].pose = compose(bodies[0].pose, relative);
        Answer answer = rig_collide(tested, &bodies[0], &bodies[1], 4);
        assert_no_fault(pair_fault(&bodies[0], &bodies[1], true_depth(large, &solids[small], &relative),
                                   motion < 1e-2 ? MOVING_SLACK : COLD_SLACK, &answer));
    }
    ck_assert_uint_gt(rig_count(tested, COUNT_RECYCLED), 0);
    rig_close(tested);
    for (int i = 0; i < 2; i++) solid_free(&solids[i]);
}
END_TEST

static Solid cube;
static Body lower, upper;
static Collider *collider;

static void stack_cubes(void)
{
    cube = solid_of(cloud_named("cube", NULL));
    lower = (Body){&cube, pose_at((Vec3){0, 0, 0})};
    upper = (Body){&cube, pose_at((Vec3){0, 0, 0.997})};
    collider = rig_open(ods_default_settings());
}

static void clear_cubes(void)
{
    rig_close(collider);
    solid_free(&cube);
}

static uint64_t recycled(void) { return counter_value(&collider->counters, COUNT_RECYCLED); }

START_TEST(recycled_depths_follow_the_motion)
{
    rig_collide(collider, &upper, &lower, 4);
    upper.pose = pose_turned((Vec3){0, 0, 0.998}, (Vec3){0, 1, 0}, 1e-3);
    Answer answer = rig_collide(collider, &upper, &lower, 4);
    ck_assert_uint_eq(recycled(), 1);
    ck_assert_int_eq(answer.count, 4);
    for (int i = 0; i < 4; i++) ck_assert_double_eq_tol(answer.depths[i], 0.002 + 1e-3 * answer.positions[i].x, 1e-5);
}
END_TEST

START_TEST(a_point_just_out_of_contact_comes_in)
{
    upper.pose = pose_turned((Vec3){0, 0, 0.999}, (Vec3){0, 1, 0}, 2.4e-3);
    ck_assert_int_eq(rig_collide(collider, &upper, &lower, 4).count, 2);
    upper.pose.position.z -= 1e-3;
    ck_assert_int_eq(rig_collide(collider, &upper, &lower, 4).count, 4);
    ck_assert_uint_eq(recycled(), 1);
}
END_TEST

START_TEST(a_pair_that_jumps_away_and_back_is_not_recycled)
{
    rig_collide(collider, &upper, &lower, 4);
    upper.pose.position.z = 50;
    ck_assert_int_eq(rig_collide(collider, &upper, &lower, 4).count, 0);
    upper.pose.position.z = 0.996;
    ck_assert_int_eq(rig_collide(collider, &upper, &lower, 4).count, 4);
    ck_assert_uint_eq(recycled(), 0);
}
END_TEST

START_TEST(a_small_limit_does_not_spoil_the_next_patch)
{
    ck_assert_int_eq(rig_collide(collider, &upper, &lower, 1).count, 1);
    ck_assert_int_eq(rig_collide(collider, &upper, &lower, 4).count, 4);
    ck_assert_uint_eq(recycled(), 1);
}
END_TEST

TCase *cache_tests(void)
{
    TCase *tests = tcase_create("caches");
    tcase_add_checked_fixture(tests, stack_cubes, clear_cubes);
    tcase_add_loop_test(tests, cached_answers_stay_within_the_slack, 0, COUNT_OF(PAIRS));
    tcase_add_loop_test(tests, an_answer_after_a_jump_is_as_good_as_the_jump_demands, 0, COUNT_OF(PAIRS));
    tcase_add_test(tests, recycled_depths_follow_the_motion);
    tcase_add_test(tests, a_point_just_out_of_contact_comes_in);
    tcase_add_test(tests, a_pair_that_jumps_away_and_back_is_not_recycled);
    tcase_add_test(tests, a_small_limit_does_not_spoil_the_next_patch);
    return tests;
}

/* The feature cache and recycling, which must change the time and never a bit. */
#include "support/rig.h"
#include "support/suite.h"

static const char *const PAIRS[][2] = {{"cube", "cube"},       {"crooked", "cube"},      {"complex", "rock"},
                                       {"coin", "cube"},       {"slab", "rock"},         {"distant", "distant"},
                                       {"egg", "tetrahedron"}, {"cylinder", "cylinder"}, {"ball200", "cone"}};

typedef struct {
    Random random;
    Solid solids[2];
    Body bodies[2];
    Collider *tested, *uncached;
} Trial;

static void start_trial(Trial *trial, int pair, int salt, CacheMode mode)
{
    Settings settings = ods_default_settings();
    settings.cache = mode;
    *trial = (Trial){.random = seeded(salt + pair), .tested = rig_open(settings), .uncached = rig_open_uncached()};
    for (int i = 0; i < 2; i++) {
        trial->solids[i] = solid_of(cloud_named(PAIRS[pair][i], &trial->random));
        trial->bodies[i] = (Body){&trial->solids[i], random_pose(&trial->random, 3)};
    }
}

static void end_trial(Trial *trial)
{
    rig_close(trial->tested);
    rig_close(trial->uncached);
    for (int i = 0; i < 2; i++) solid_free(&trial->solids[i]);
}

static double smaller_radius(const Trial *trial) { return min(trial->solids[0].radius, trial->solids[1].radius); }

/* Asks in either order and with any limit. The answer must be that of a collider which remembers nothing. */
static Answer ask_both(Trial *trial, int first)
{
    int limit = random_below(&trial->random, 4) ? 4 : 1 + random_below(&trial->random, 4);
    const Body *bodies = trial->bodies;
    Answer answer = rig_collide(trial->tested, &bodies[first], &bodies[1 - first], limit);
    Answer cold = rig_collide(trial->uncached, &bodies[first], &bodies[1 - first], limit);
    ck_assert_msg(same_bits(&answer, &cold), "%d contacts from memory differ from %d", answer.count, cold.count);
    return answer;
}

static void creep(Trial *trial, double pace)
{
    Random *random = &trial->random;
    Body *bodies = trial->bodies;
    Pose relative = pace < 1e-3 ? pose_at((Vec3){0, 0, 0}) : random_pose(random, 0);
    Vec3 direction = unit(add_scaled((Vec3){0, 0, 1}, random_direction(random), 0.3));
    Vec3 spin = random_direction(random);
    for (int frame = 0; frame < 50; frame++) {
        bodies[0].pose = compose(bodies[0].pose, pose_turned((Vec3){0.1, 0, 0}, spin, 0.05));
        relative = compose(relative, pose_turned((Vec3){0, 0, 0}, spin, pace));
        Axes axes = axes_of(bodies[0].solid, bodies[1].solid, &relative.rotation);
        double depth = 4 * pace * smaller_radius(trial) * (0.5 + cos(0.2 * frame));
        relative.position = position_for_depth(&axes, direction, depth);
        bodies[1].pose = compose(bodies[0].pose, relative);
        int first = random_below(random, 2);
        Answer answer = ask_both(trial, first);
        assert_no_fault(
            depth_fault(&bodies[first], &bodies[1 - first], depth_at(&axes, relative.position), 0, &answer));
        axes_free(&axes);
    }
}

START_TEST(a_creeping_pair_meets_the_contract_and_has_the_bits_of_a_cold_one)
{
    for (CacheMode mode = CACHE_RECYCLE; mode <= CACHE_FEATURES; mode++) {
        Trial trial;
        start_trial(&trial, _i, 700, mode);
        for (int i = 0; i < 4; i++) creep(&trial, 2e-4 * pow(3, i));
        bool are_boxes = _i == 0; /* those test their 15 axes instead */
        ck_assert_int_eq(rig_count(trial.tested, COUNT_AXIS_HITS) == 0, are_boxes);
        if (mode == CACHE_FEATURES) ck_assert_uint_eq(rig_count(trial.tested, COUNT_RECYCLED), 0);
        ck_assert_uint_eq(rig_count(trial.tested, COUNT_PAIRS_CREATED), 1); /* for both orders */
        end_trial(&trial);
    }
}
END_TEST

/* One pose in three is square or nearly so, where features tie. */
static Pose touching_pose(Trial *trial, int number)
{
    Random *random = &trial->random;
    Pose relative = random_pose(random, 0);
    Vec3 direction = random_direction(random);
    if (number % 3 == 0) {
        Pose twist = pose_turned((Vec3){0, 0, 0}, (Vec3){0, 0, 1}, number % 2 * random_real(random, 0, PI));
        relative = compose(twist, pose_turned((Vec3){0, 0, 0}, direction, pow(10, random_real(random, -6, -2))));
    }
    Axes axes = axes_of(&trial->solids[0], &trial->solids[1], &relative.rotation);
    double depth = smaller_radius(trial) * pow(10, random_real(random, -3.5, -1));
    relative.position = position_for_depth(&axes, random_direction(random), depth);
    axes_free(&axes);
    return relative;
}

/* The wandering is around the limits of what a certificate covers, and crosses from one facet to the next. */
START_TEST(a_trembling_pair_is_recycled_and_has_the_bits_of_a_cold_one)
{
    Trial trial;
    CacheMode mode = _i % 3 == 2 ? CACHE_FEATURES : CACHE_RECYCLE;
    start_trial(&trial, _i / 3, 750 + 20 * (_i % 3), mode);
    if (_i % 3 == 1) trial.tested->settings.recycle_distance = 0.1;
    Random *random = &trial.random;
    for (int i = 0; i < 120; i++) {
        Pose relative = touching_pose(&trial, i);
        double pace = pow(10, random_real(random, -4.5, -2));
        for (int frame = 0; frame < 60; frame++) {
            Vec3 shift = scaled(random_direction(random), pace * smaller_radius(&trial));
            Pose turn = pose_turned(add(trial.solids[1].mean, shift), random_direction(random), pace);
            relative = squared_up(compose(relative, compose(turn, pose_at(neg(trial.solids[1].mean)))));
            trial.bodies[1].pose = compose(trial.bodies[0].pose, relative);
            ask_both(&trial, random_below(random, 2));
        }
    }
    /* Without recycling, two boxes have no use for their last features: they have only 15 axes. */
    if (mode == CACHE_RECYCLE) ck_assert_uint_gt(rig_count(trial.tested, COUNT_RECYCLED), 500);
    else ck_assert_int_eq(rig_count(trial.tested, COUNT_FEATURE_HITS) > 500, _i / 3 > 0);
    end_trial(&trial);
}
END_TEST

typedef struct {
    Pose start;
    Vec3 shift, axis;
    double angle;
} Path;

/* Where the normal jumps, two facets tie. That step is taken again in smaller ones, to come ever closer to the tie.
 * NOLINTNEXTLINE(misc-no-recursion) */
static void follow(Trial *trial, const Path *path, double from, double to, int refinements)
{
    enum { STEPS = 25 };
    double step = (to - from) / STEPS;
    Answer last = {0};
    for (int i = 0; i <= STEPS; i++) {
        double share = from + i * step;
        Pose turn = pose_turned(trial->solids[1].mean, path->axis, share * path->angle);
        Pose relative = compose(path->start, compose(turn, pose_at(neg(trial->solids[1].mean))));
        relative.position = add_scaled(relative.position, path->shift, share);
        trial->bodies[1].pose = relative;
        Answer answer = ask_both(trial, 0);
        if (refinements > 0 && last.count > 0 && answer.count > 0 &&
            length(sub(answer.at[0].normal, last.at[0].normal)) > 10 * step * path->angle + 1e-6)
            follow(trial, path, share - step, share, refinements - 1);
        last = answer;
    }
}

/* A steady slide uses up each leeway in one direction, and so leaves facets as soon as a certificate could let it. */
START_TEST(a_sliding_pair_has_the_bits_of_a_cold_one)
{
    Trial trial;
    start_trial(&trial, _i, 820, CACHE_RECYCLE);
    Random *random = &trial.random;
    trial.bodies[0].pose = pose_at((Vec3){0, 0, 0});
    for (int i = 0; i < 600; i++) {
        Path path = {trial.bodies[1].pose = touching_pose(&trial, i / 2), .axis = random_direction(random)};
        Answer first = ask_both(&trial, 0);
        if (first.count == 0) continue;
        double depth = i % 6 ? first.at[0].depth : 1e-4 * smaller_radius(&trial);
        path.start.position = add_scaled(path.start.position, first.at[0].normal, depth - first.at[0].depth);
        path.shift = scaled(unit(cross(first.at[0].normal, random_direction(random))), 0.05 * smaller_radius(&trial));
        path.angle = random_real(random, 0, 2) * depth / smaller_radius(&trial);
        follow(&trial, &path, 0, 1, 3);
    }
    ck_assert_uint_gt(rig_count(trial.tested, COUNT_RECYCLED), 1000);
    end_trial(&trial);
}
END_TEST

/* The overlap is so slight that the witness is alone, and yet the lower face takes the tie. */
START_TEST(a_grazing_pair_in_the_dead_zone_has_the_bits_of_a_cold_one)
{
    Trial trial;
    start_trial(&trial, 0, 840, CACHE_RECYCLE);
    Random *random = &trial.random;
    trial.bodies[0].pose = pose_at((Vec3){0, 0, 0});
    for (int i = 0; i < 300; i++) {
        Pose twist = pose_turned((Vec3){0, 0, 0}, (Vec3){0, 0, 1}, random_real(random, 0, PI));
        Pose relative = compose(twist, pose_turned((Vec3){0, 0, 0}, random_direction(random), 1e-3));
        Axes axes = axes_of(&trial.solids[0], &trial.solids[1], &relative.rotation);
        Vec3 direction = unit(add_scaled((Vec3){0, 0, 1}, random_direction(random), 0.2));
        relative.position = position_for_depth(&axes, direction, 3e-5);
        axes_free(&axes);
        follow(&trial, &(Path){relative, {1e-4, 0, 0}, {0, 0, 1}, 0}, 0, 1, 0);
    }
    ck_assert_uint_gt(rig_count(trial.tested, COUNT_RECYCLED), 1000);
    end_trial(&trial);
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

/* The second call proves the features, and the third may rely on that. */
static void settle(void)
{
    for (int i = 0; i < 2; i++) {
        upper.pose.position.x += 1e-5;
        rig_collide(collider, &upper, &lower, 4);
    }
    ck_assert_uint_eq(recycled(), 0);
}

START_TEST(recycled_depths_follow_the_motion)
{
    settle();
    upper.pose = pose_turned((Vec3){0, 0, 0.998}, (Vec3){0, 1, 0}, 2e-4);
    Answer answer = rig_collide(collider, &upper, &lower, 4);
    ck_assert_uint_eq(recycled(), 1);
    ck_assert_int_eq(answer.count, 4);
    for (int i = 0; i < 4; i++)
        ck_assert_double_eq_tol(answer.at[i].depth, 0.002 + 2e-4 * answer.at[i].position.x, 1e-6);
}
END_TEST

START_TEST(a_point_just_out_of_contact_comes_in)
{
    upper.pose = pose_turned((Vec3){-0.2, 0, 0.99995}, (Vec3){0, 1, 0}, 2e-4);
    settle();
    upper.pose.position.z -= 1e-3;
    Answer answer = rig_collide(collider, &upper, &lower, 4);
    ck_assert_double_gt(spanned_area(&answer), 0.79);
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
    for (int i = 0; i < 2; i++) ck_assert_int_eq(rig_collide(collider, &upper, &lower, 4).count, 4);
    ck_assert_uint_gt(recycled(), 0);
}
END_TEST

TCase *cache_tests(void)
{
    TCase *tests = tcase_create("caches");
    tcase_add_checked_fixture(tests, stack_cubes, clear_cubes);
    add_sampled_loop(tests, a_creeping_pair_meets_the_contract_and_has_the_bits_of_a_cold_one, COUNT_OF(PAIRS));
    add_sampled_loop(tests, a_sliding_pair_has_the_bits_of_a_cold_one, COUNT_OF(PAIRS));
    tcase_add_test(tests, a_grazing_pair_in_the_dead_zone_has_the_bits_of_a_cold_one);
    add_sampled_loop(tests, a_trembling_pair_is_recycled_and_has_the_bits_of_a_cold_one, 3 * COUNT_OF(PAIRS));
    tcase_add_test(tests, recycled_depths_follow_the_motion);
    tcase_add_test(tests, a_point_just_out_of_contact_comes_in);
    tcase_add_test(tests, a_pair_that_jumps_away_and_back_is_not_recycled);
    tcase_add_test(tests, a_small_limit_does_not_spoil_the_next_patch);
    return tests;
}

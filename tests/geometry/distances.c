/* Distances and casts between solids, against the oracle. */
#include "support/rig.h"
#include "support/suite.h"

#include <fenv.h>

static const char *const PAIRS[][2] = {
    {"cube", "cube"},      {"rock", "complex"},  {"cylinder", "rock"},   {"slab", "rock"},   {"rock", "slab"},
    {"spike", "splinter"}, {"blade", "flat"},    {"line", "line"},       {"point", "cube"},  {"distant", "cone"},
    {"warped", "noisy"},   {"ball200", "cube"},  {"rock", "box"},        {"cube", "plank"},  {"complex", "sphere"},
    {"slab", "dot"},       {"rock", "capsule"},  {"cube", "rod"},        {"rock", "drum"},   {"cube", "disc"},
    {"line", "drum"},      {"box", "box"},       {"plank", "box"},       {"box", "sphere"},  {"box", "capsule"},
    {"plank", "drum"},     {"sphere", "sphere"}, {"dot", "capsule"},     {"sphere", "disc"}, {"dot", "drum"},
    {"capsule", "rod"},    {"capsule", "drum"},  {"capsule", "capsule"}, {"rod", "disc"},    {"drum", "sphere"},
    {"drum", "drum"},      {"disc", "drum"}};

static Collider *collider;
static Body bodies[2];
static Random generator;

static void open_pair(const char *first, const char *second, int salt)
{
    generator = seeded(salt);
    collider = rig_open_uncached();
    bodies[0] = body_named(first, &generator);
    bodies[1] = body_named(second, &generator);
}

static void close_pair(void)
{
    rig_close(collider);
    for (int i = 0; i < 2; i++) body_free(&bodies[i]);
}

static double smaller_radius(void) { return min(radius_of_body(&bodies[0]), radius_of_body(&bodies[1])); }

/* The oracle is slow on two cylinders. */
static int pose_count(void) { return bodies[0].kind == SHAPE_CYLINDER && bodies[1].kind == SHAPE_CYLINDER ? 8 : 64; }

/* Every third pose has parallel axes, or nearly so. */
static void pose_pair(int index, double gap)
{
    Pose relative = random_pose(&generator, random_real(&generator, 0, 2));
    if (index % 3 == 0) {
        Vec3 axis = index % 2 ? (Vec3){1, 0, 0} : (Vec3){0, 0, 1};
        relative = compose(pose_turned(relative.position, axis, PI / 2 * random_below(&generator, 2)),
                           pose_turned((Vec3){0, 0, 0}, random_direction(&generator), index % 9 * 0.004 / 3));
    }
    bodies[0].pose = random_pose(&generator, 10);
    bodies[1].pose = compose(bodies[0].pose, relative);
    set_gap(&bodies[0], &bodies[1], gap);
}

static Answer measure(double max_gap, int limit)
{
    feclearexcept(FE_ALL_EXCEPT);
    Answer found = rig_ask(collider, &bodies[0], &bodies[1], (QuerySettings){limit, false, max_gap});
    ck_assert_int_eq(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
    ck_assert_int_le(found.count, limit);
    return found;
}

static Answer cast(Vec3 move)
{
    feclearexcept(FE_ALL_EXCEPT);
    Answer found = rig_cast(collider, &bodies[0], &bodies[1], move);
    ck_assert_int_eq(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
    return found;
}

START_TEST(distances_are_true)
{
    static const double gaps[] = {0.01, -0.01, 0.3, 3e-4, 5, -0.6, 0, 300};
    open_pair(PAIRS[_i][0], PAIRS[_i][1], 1300 + _i);
    for (int i = 0; i < pose_count(); i++) {
        double gap = gaps[i % COUNT_OF(gaps)] * max(smaller_radius(), 1e-3);
        pose_pair(i, gap);
        const double max_gaps[] = {INFINITY, fabs(gap) * 1.05, fabs(gap) * 0.95, 0, fabs(gap) + 0.1};
        double max_gap = max_gaps[random_below(&generator, COUNT_OF(max_gaps))];
        Answer found = measure(max_gap, i % 5 ? 4 : 1 + i % 3);
        const char *fault = pair_fault(&bodies[0], &bodies[1], max_gap, &found);
        ck_assert_msg(!fault, "%s and %s, pose %d: %s", PAIRS[_i][0], PAIRS[_i][1], i, fault);
    }
    close_pair();
}
END_TEST

/* Each path leads through a pose that is near touching, or stops short of it. */
START_TEST(casts_stop_at_the_first_touch)
{
    static const double gaps[] = {-0.01, 0.01, -0.3, 0};
    static const double ways[] = {3, 0.05, 1000, 0, 10};
    open_pair(PAIRS[_i][0], PAIRS[_i][1], 1400 + _i);
    int hits = 0;
    for (int i = 0; i < pose_count() / 2; i++) {
        pose_pair(i, gaps[i % COUNT_OF(gaps)] * smaller_radius());
        Vec3 move = scaled(random_direction(&generator), ways[i % COUNT_OF(ways)]);
        if (i % 6 == 3) move = rotate(&bodies[0].pose.rotation, (Vec3){length(move), 0, 0});
        bodies[0].pose.position = sub(bodies[0].pose.position, move);
        move = scaled(move, i % 7 == 6 ? 0.9 : 2);
        Answer found = cast(move);
        const char *fault = cast_fault(&bodies[0], &bodies[1], move, &found);
        ck_assert_msg(!fault, "%s and %s, pose %d: %s", PAIRS[_i][0], PAIRS[_i][1], i, fault);
        hits += found.count;
    }
    ck_assert_int_gt(hits, 0);
    close_pair();
}
END_TEST

static const struct {
    const char *first, *second;
    double first_turn, second_turn; /* about x */
    int count;
    double span;
} HOVERS[] = {{"cube", "cube", 0, 0, 4, 1},
              {"slab", "cube", 0, 0, 4, 1.4},
              {"coin", "coin", 0, 0, 4, 0.8},
              {"cube", "box", 0, 0, 4, 1},
              {"box", "box", 0, 0, 4, 1},
              {"slab", "capsule", 0, PI / 2, 2, 0.99},
              {"cube", "rod", 0, PI / 2, 2, 0.99},
              {"slab", "drum", 0, PI / 2, 2, 1.39},
              {"slab", "drum", 0, 0, 4, 1.1},
              {"box", "disc", 0, 0, 4, 1.7},
              {"disc", "drum", 0, 0, 4, 1.1},
              {"disc", "capsule", 0, PI / 2, 2, 0.99},
              {"drum", "drum", PI / 2, PI / 2, 2, 1.2},
              {"capsule", "drum", PI / 2, PI / 2, 2, 0.99},
              {"capsule", "rod", PI / 2, PI / 2, 2, 0.99}};

START_TEST(surfaces_that_hover_give_a_patch)
{
    open_pair(HOVERS[_i].first, HOVERS[_i].second, 1500 + _i);
    for (int i = 0; i < 3; i++) {
        double gap = (double[]){0.02, 2, -0.005}[i];
        Pose world = random_pose(&generator, 5);
        bodies[0].pose = compose(world, pose_turned((Vec3){0, 0, 0}, (Vec3){1, 0, 0}, HOVERS[_i].first_turn));
        bodies[1].pose = compose(world, pose_turned((Vec3){0, 0.1, 5}, (Vec3){1, 0, 0}, HOVERS[_i].second_turn));
        set_gap(&bodies[0], &bodies[1], gap);
        Answer found = measure(fabs(gap) + 0.01, 4);
        assert_no_fault(pair_fault(&bodies[0], &bodies[1], fabs(gap) + 0.01, &found));
        ck_assert_int_eq(found.count, HOVERS[_i].count);
        double span = 0;
        for (int k = 1; k < found.count; k++) {
            span = max(length(sub(found.at[k].position, found.at[0].position)), span);
            ck_assert_double_eq_tol(found.at[k].depth, -gap, 1e-3);
        }
        ck_assert_double_ge(span, HOVERS[_i].span);
    }
    close_pair();
}
END_TEST

START_TEST(a_tilted_cube_has_corners_in_contact_and_corners_over_a_gap)
{
    open_pair("slab", "cube", 1600);
    bodies[1].pose = pose_turned((Vec3){0, 0, 2}, (Vec3){1, 0, 0}, 0.05);
    set_gap(&bodies[0], &bodies[1], -0.01);
    ck_assert_int_eq(measure(0.03, 4).count, 2);
    Answer found = measure(0.05, 4);
    assert_no_fault(pair_fault(&bodies[0], &bodies[1], 0.05, &found));
    ck_assert_int_eq(found.count, 4);
    for (int i = 0; i < 4; i++) ck_assert_double_eq_tol(found.at[i].depth, i < 2 ? 0.01 : 0.01 - sin(0.05), 1e-4);
    close_pair();
}
END_TEST

START_TEST(corners_stay_sharp)
{
    open_pair("cube", "cube", 1601);
    bodies[1].pose = pose_at((Vec3){1.1, 1.1, 1.1}); /* every face axis shows a gap of only 0.1 */
    ck_assert_int_eq(measure(0.17, 4).count, 0);
    Answer found = measure(0.18, 4);
    ck_assert_int_eq(found.count, 1);
    ck_assert_double_eq_tol(found.at[0].depth, -0.1 * sqrt(3), 1e-9);
    assert_near(found.at[0].position, ((Vec3){0.5, 0.5, 0.5}), 1e-9);
    close_pair();
}
END_TEST

TCase *distance_tests(void)
{
    TCase *tests = tcase_create("distances");
    tcase_add_loop_test(tests, distances_are_true, 0, COUNT_OF(PAIRS));
    tcase_add_loop_test(tests, casts_stop_at_the_first_touch, 0, COUNT_OF(PAIRS));
    tcase_add_loop_test(tests, surfaces_that_hover_give_a_patch, 0, COUNT_OF(HOVERS));
    tcase_add_test(tests, a_tilted_cube_has_corners_in_contact_and_corners_over_a_gap);
    tcase_add_test(tests, corners_stay_sharp);
    return tests;
}

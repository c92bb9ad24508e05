/* Small cases with known answers, of the kinds that have broken other colliders. Each runs at three scales,
 * since no tolerance may be absolute. */
#include "support/rig.h"
#include "support/suite.h"

static const double SCALES[] = {1, 0x1p-10, 0x1p10};
static const Vec3 X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1}, ORIGIN = {0, 0, 0};

static Cloud cube(double side) { return cloud_box((Vec3){side / 2, side / 2, side / 2}); }

/* Takes over the clouds. The answer has passed the judge, and is scaled back. The normal points into the second. */
static Answer collide(int scale_index, Cloud first, Pose first_pose, Cloud second, Pose second_pose)
{
    double scale = SCALES[scale_index];
    Cloud clouds[2] = {second, first};
    Solid solids[2];
    Body bodies[2] = {{&solids[0], second_pose}, {&solids[1], first_pose}};
    for (int i = 0; i < 2; i++) {
        for (int k = 0; k < clouds[i].count; k++) clouds[i].points[k] = scaled(clouds[i].points[k], scale);
        solids[i] = solid_of(clouds[i]);
        bodies[i].pose.position = scaled(bodies[i].pose.position, scale);
    }
    Collider *collider = rig_open(ods_default_settings());
    Answer answer = rig_collide(collider, &bodies[0], &bodies[1], 4);
    Pose between = pose_between(&bodies[0], &bodies[1]);
    assert_no_fault(
        pair_fault(&bodies[0], &bodies[1], true_depth(&solids[0], &solids[1], &between), COLD_SLACK, &answer));
    for (int i = 0; i < answer.count; i++) {
        answer.positions[i] = scaled(answer.positions[i], 1 / scale);
        answer.depths[i] /= scale;
    }
    rig_close(collider);
    for (int i = 0; i < 2; i++) solid_free(&solids[i]);
    return answer;
}

static Answer two_cubes(int scale_index, double side, Vec3 offset)
{
    return collide(scale_index, cube(side), pose_at(ORIGIN), cube(side), pose_at(offset));
}

static void assert_rectangle(const Answer *answer, double left, double right, double front, double back, double depth)
{
    ck_assert_int_eq(answer->count, 4);
    assert_near(answer->normal, Z, 0);
    ck_assert_double_eq_tol(spanned_area(answer), (right - left) * (back - front), 1e-4);
    for (int i = 0; i < 4; i++) {
        Vec3 p = answer->positions[i];
        ck_assert_double_lt(min(fabs(p.x - left), fabs(p.x - right)) + min(fabs(p.y - front), fabs(p.y - back)), 1e-5);
        ck_assert_double_eq_tol(answer->depths[i], depth, 1e-6);
    }
}

START_TEST(exactly_touching_cubes_have_a_unit_normal)
{
    Answer answer = two_cubes(_i, 32, (Vec3){3, 2, 32});
    ck_assert_int_eq(answer.count, 4);
    ck_assert_double_eq(answer.depths[0], 0);
    assert_near(answer.normal, Z, 0);
}
END_TEST

START_TEST(cube_on_cube_gives_the_corners_of_the_overlap)
{
    Answer answer = two_cubes(_i, 1, (Vec3){0.3, 0.2, 0.99});
    assert_rectangle(&answer, -0.2, 0.5, -0.3, 0.5, 0.01);
    answer = two_cubes(_i, 1, (Vec3){0, 0, 0.99});
    assert_rectangle(&answer, -0.5, 0.5, -0.5, 0.5, 0.01);
}
END_TEST

START_TEST(a_cube_far_off_centre_leaves_a_slab_upward)
{
    Answer answer = collide(_i, cloud_box((Vec3){5, 5, 0.5}), pose_at(ORIGIN), cube(1), pose_at((Vec3){4, 0, 0.7}));
    assert_rectangle(&answer, 3.5, 4.5, -0.5, 0.5, 0.3);
}
END_TEST

START_TEST(a_small_cube_by_a_corner_has_no_stray_point)
{
    Answer answer = collide(_i, cube(5), pose_at(ORIGIN), cube(0.2), pose_at((Vec3){2.45, 2.45, 2.59}));
    assert_rectangle(&answer, 2.35, 2.5, 2.35, 2.5, 0.01);
}
END_TEST

START_TEST(symmetric_and_coincident_cubes_have_finite_answers)
{
    ck_assert_double_eq_tol(two_cubes(_i, 2, (Vec3){0, 0, 1.9}).depths[0], 0.1, 1e-12);
    ck_assert_double_eq_tol(two_cubes(_i, 2, ORIGIN).depths[0], 2, 1e-12);
}
END_TEST

START_TEST(a_pyramid_stands_on_all_four_corners)
{
    for (int warped = 0; warped < 2; warped++) {
        const Vec3 points[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, warped * 2e-3}, {-1, 1, 0}, {0, 0, 1}};
        Answer answer = collide(_i, cloud_box((Vec3){5, 5, 0.5}), pose_at(ORIGIN), cloud_of(points, 5),
                                pose_at((Vec3){0, 0, 0.49}));
        ck_assert_int_eq(answer.count, 4);
        ck_assert_double_eq_tol(spanned_area(&answer), 4, 1e-4);
    }
}
END_TEST

START_TEST(repeated_points_change_nothing)
{
    Cloud corners = cube(1);
    Vec3 points[36];
    for (int i = 0; i < 36; i++) points[i] = corners.points[i * 5 % 8];
    Answer answer = collide(_i, cloud_of(points, 36), pose_at(ORIGIN), corners, pose_at((Vec3){0.3, 0.2, 0.99}));
    assert_rectangle(&answer, -0.2, 0.5, -0.3, 0.5, 0.01);
}
END_TEST

START_TEST(crossed_edges_give_one_point)
{
    Answer answer = collide(_i, cube(1), pose_turned(ORIGIN, X, PI / 4), cube(1),
                            pose_turned((Vec3){0, 0, sqrt(2) - 0.01}, Y, PI / 4));
    ck_assert_int_eq(answer.count, 1);
    ck_assert_double_eq_tol(answer.depths[0], 0.01, 1e-12);
    assert_near(answer.normal, Z, 1e-12);
}
END_TEST

START_TEST(nearly_parallel_edges_keep_their_depth)
{
    for (int power = -9; power <= -3; power++)
        for (int i = 0; i < 3; i++) {
            Pose twisted = pose_turned((Vec3){0.99, 0.99, 0}, (const Vec3[]){X, Z, {1, 1, 0}}[i], pow(10, power));
            ck_assert_double_eq_tol(collide(_i, cube(1), pose_at(ORIGIN), cube(1), twisted).depths[0], 0.01,
                                    1e-6 + pow(10, power));
        }
}
END_TEST

START_TEST(a_hull_need_not_hold_its_origin)
{
    Answer answers[2];
    for (int shifted = 0; shifted < 2; shifted++) {
        Cloud cloud = cloud_named("tetrahedron", NULL);
        for (int i = 0; i < cloud.count; i++) cloud.points[i].x += 5 * shifted;
        answers[shifted] = collide(_i, cube(2), pose_at(ORIGIN), cloud, pose_at((Vec3){-5.0 * shifted, 0, 1.45}));
        ck_assert_int_eq(answers[shifted].count, 3);
    }
    ck_assert_double_eq_tol(answers[0].depths[0], answers[1].depths[0], 1e-12);
    ck_assert_double_eq_tol(spanned_area(&answers[0]), spanned_area(&answers[1]), 1e-6);
}
END_TEST

START_TEST(corners_and_edges_are_sharp)
{
    ck_assert_double_eq_tol(two_cubes(_i, 2, (Vec3){1.96, 1.96, 1.96}).depths[0], 0.04, 1e-12);
    Answer answer = two_cubes(_i, 2, (Vec3){0, 1.99, -1.95});
    ck_assert_double_eq_tol(answer.depths[0], 0.01, 1e-12);
    assert_near(answer.normal, Y, 0);
}
END_TEST

START_TEST(a_pebble_on_a_huge_floor_keeps_its_precision)
{
    Answer answer = collide(_i, cloud_box((Vec3){1e4, 1e4, 1}), pose_at(ORIGIN), cube(0.5),
                            pose_at((Vec3){7000.125, -9000.5, 1.249}));
    assert_rectangle(&answer, 6999.875, 7000.375, -9000.75, -9000.25, 0.001);
}
END_TEST

TCase *case_tests(void)
{
    const TTest *const all[] = {exactly_touching_cubes_have_a_unit_normal,
                                cube_on_cube_gives_the_corners_of_the_overlap,
                                a_cube_far_off_centre_leaves_a_slab_upward,
                                a_small_cube_by_a_corner_has_no_stray_point,
                                symmetric_and_coincident_cubes_have_finite_answers,
                                a_pyramid_stands_on_all_four_corners,
                                repeated_points_change_nothing,
                                crossed_edges_give_one_point,
                                nearly_parallel_edges_keep_their_depth,
                                a_hull_need_not_hold_its_origin,
                                corners_and_edges_are_sharp,
                                a_pebble_on_a_huge_floor_keeps_its_precision};
    TCase *tests = tcase_create("cases");
    for (size_t i = 0; i < sizeof all / sizeof(const TTest *); i++)
        tcase_add_loop_test(tests, all[i], 0, COUNT_OF(SCALES));
    return tests;
}

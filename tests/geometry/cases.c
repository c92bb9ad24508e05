/* Small cases with known answers, of the kinds that have broken other colliders. Each runs at three scales,
 * since no tolerance may be absolute. */
#include "support/rig.h"
#include "support/suite.h"

static const double SCALES[] = {1, 0x1p-10, 0x1p10};
static const Vec3 X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1}, ORIGIN = {0, 0, 0};

static Cloud cube(double side) { return cloud_box((Vec3){side / 2, side / 2, side / 2}); }

static Answer scaled_back(Answer answer, double scale)
{
    for (int i = 0; i < answer.count; i++) {
        answer.at[i].position = scaled(answer.at[i].position, 1 / scale);
        answer.at[i].depth /= scale;
    }
    return answer;
}

/* Takes over the clouds. The answer has passed the judge, and is scaled back. The normal points into the second. */
static Answer collide_up_to(int limit, int scale_index, Cloud first, Pose first_pose, Cloud second, Pose second_pose)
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
    Answer answer = rig_collide(collider, &bodies[0], &bodies[1], limit);
    Pose between = pose_between(&bodies[0], &bodies[1]);
    assert_no_fault(depth_fault(&bodies[0], &bodies[1], true_depth(&solids[0], &solids[1], &between), 0, &answer));
    rig_close(collider);
    for (int i = 0; i < 2; i++) solid_free(&solids[i]);
    return scaled_back(answer, scale);
}

static Answer collide(int scale_index, Cloud first, Pose first_pose, Cloud second, Pose second_pose)
{
    return collide_up_to(4, scale_index, first, first_pose, second, second_pose);
}

/* The same for a cloud on level ground at z = 0: a plane, a box or a hull. */
static Answer on_ground(int scale_index, ShapeKind kind, Cloud cloud, Pose pose, Vec3 ground_lengths)
{
    double scale = SCALES[scale_index];
    Pose below = pose_at(scaled(Z, -ground_lengths.z / 2));
    if (kind == SHAPE_CONVEX) return collide(scale_index, cloud_box(scaled(ground_lengths, 0.5)), below, cloud, pose);
    for (int i = 0; i < cloud.count; i++) cloud.points[i] = scaled(cloud.points[i], scale);
    Solid solid = solid_of(cloud);
    Body body = {&solid, {pose.rotation, scaled(pose.position, scale)}};
    Body box = {&solid, pose_at(scaled(below.position, scale))};
    Vec3 lengths = scaled(ground_lengths, scale);
    Collider *collider = rig_open(ods_default_settings());
    Answer answer = kind == SHAPE_BOX ? rig_collide_box(collider, &body, &box, &lengths, 4)
                                      : rig_collide_plane(collider, &body, Z, 0, 4);
    rig_close(collider);
    solid_free(&solid);
    return scaled_back(answer, scale);
}

static Answer two_cubes(int scale_index, double side, Vec3 offset)
{
    return collide(scale_index, cube(side), pose_at(ORIGIN), cube(side), pose_at(offset));
}

static void assert_rectangle(const Answer *answer, double left, double right, double front, double back, double depth)
{
    ck_assert_int_eq(answer->count, 4);
    assert_near(answer->at[0].normal, Z, 0);
    ck_assert_double_eq_tol(spanned_area(answer), (right - left) * (back - front), 1e-4);
    for (int i = 0; i < 4; i++) {
        Vec3 p = answer->at[i].position;
        ck_assert_double_lt(min(fabs(p.x - left), fabs(p.x - right)) + min(fabs(p.y - front), fabs(p.y - back)), 1e-5);
        ck_assert_double_eq_tol(answer->at[i].depth, depth, 1e-6);
    }
}

START_TEST(exactly_touching_cubes_have_a_unit_normal)
{
    Answer answer = two_cubes(_i, 32, (Vec3){3, 2, 32});
    ck_assert_int_eq(answer.count, 4);
    ck_assert_double_eq(answer.at[0].depth, 0);
    assert_near(answer.at[0].normal, Z, 0);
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
    ck_assert_double_eq_tol(two_cubes(_i, 2, (Vec3){0, 0, 1.9}).at[0].depth, 0.1, 1e-12);
    ck_assert_double_eq_tol(two_cubes(_i, 2, ORIGIN).at[0].depth, 2, 1e-12);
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
    ck_assert_double_eq_tol(answer.at[0].depth, 0.01, 1e-12);
    assert_near(answer.at[0].normal, Z, 1e-12);
}
END_TEST

START_TEST(nearly_parallel_edges_keep_their_depth)
{
    for (int power = -9; power <= -3; power++)
        for (int i = 0; i < 3; i++) {
            Pose twisted = pose_turned((Vec3){0.99, 0.99, 0}, (const Vec3[]){X, Z, {1, 1, 0}}[i], pow(10, power));
            ck_assert_double_eq_tol(collide(_i, cube(1), pose_at(ORIGIN), cube(1), twisted).at[0].depth, 0.01,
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
    ck_assert_double_eq_tol(answers[0].at[0].depth, answers[1].at[0].depth, 1e-12);
    ck_assert_double_eq_tol(spanned_area(&answers[0]), spanned_area(&answers[1]), 1e-6);
}
END_TEST

START_TEST(corners_and_edges_are_sharp)
{
    ck_assert_double_eq_tol(two_cubes(_i, 2, (Vec3){1.96, 1.96, 1.96}).at[0].depth, 0.04, 1e-12);
    Answer answer = two_cubes(_i, 2, (Vec3){0, 1.99, -1.95});
    ck_assert_double_eq_tol(answer.at[0].depth, 0.01, 1e-12);
    assert_near(answer.at[0].normal, Y, 0);
}
END_TEST

START_TEST(a_pebble_on_a_huge_floor_keeps_its_precision)
{
    Answer answer = collide(_i, cloud_box((Vec3){1e4, 1e4, 1}), pose_at(ORIGIN), cube(0.5),
                            pose_at((Vec3){7000.125, -9000.5, 1.249}));
    assert_rectangle(&answer, 6999.875, 7000.375, -9000.75, -9000.25, 0.001);
}
END_TEST

START_TEST(a_patch_is_well_spanned_when_its_deepest_corner_is_a_blunt_one)
{
    const double base[][2] = {{4.91, 1.57}, {-3.09, 1.57}, {-4.57, -1.85}, {-1.09, -1.83}, {0.96, -1.64}, {4.82, 0.16}};
    const double area = 26.6;
    Vec3 points[12];
    for (int i = 0; i < 12; i++) points[i] = (Vec3){base[i % 6][0], base[i % 6][1], i < 6 ? 0 : 0.54};
    Pose tilted = pose_turned((Vec3){0, 0, -0.01}, (Vec3){1, 0.25, 0}, 1e-4);
    for (ShapeKind kind = SHAPE_CONVEX; kind <= SHAPE_PLANE; kind++) {
        Answer answer = on_ground(_i, kind, cloud_of(points, 12), tilted, (Vec3){30, 30, 1});
        assert_near(answer.at[0].position, points[4], 0.02);
        ck_assert_double_gt(spanned_area(&answer), 0.8 * area);
    }
}
END_TEST

START_TEST(repeated_and_inner_points_give_no_contacts_of_their_own)
{
    Vec3 points[12] = {{0, 0, 0}, {1, 0, 1}, {-1, 1, 1}, {-1, -1, 1}};
    for (int i = 4; i < 12; i++) points[i] = points[i % 4];
    for (ShapeKind kind = SHAPE_CONVEX; kind <= SHAPE_PLANE; kind++)
        for (int inner = 0; inner < 2; inner++) {
            points[4].z = 0.02 * inner;
            Answer answer =
                on_ground(_i, kind, cloud_of(points, inner ? 5 : 12), pose_at(scaled(Z, -0.05)), (Vec3){9, 9, 1});
            ck_assert_int_eq(answer.count, 1);
            ck_assert_double_eq_tol(answer.at[0].depth, 0.05, 1e-9);
        }
}
END_TEST

START_TEST(a_wide_thin_floor_is_not_thickened)
{
    for (ShapeKind kind = SHAPE_CONVEX; kind <= SHAPE_BOX; kind++) {
        ck_assert_int_eq(on_ground(_i, kind, cube(0.1), pose_at((Vec3){3, 2, 0.06}), (Vec3){1e5, 1e5, 0.01}).count, 0);
        Answer answer = on_ground(_i, kind, cube(0.1), pose_at((Vec3){3, 2, 0.049}), (Vec3){1e7, 1e7, 1});
        assert_rectangle(&answer, 2.95, 3.05, 1.95, 2.05, 0.001);
    }
}
END_TEST

START_TEST(a_small_cube_that_grazes_a_sharp_wedge_has_no_stray_point)
{
    const double a = 166.34946275230143;
    const double h = 3.5555368385708794;
    const Vec3 wedge[] = {{a, a, 0}, {a, -a, 0}, {-a, a, h}, {-a, a, -h}, {-a, -a, h}, {-a, -a, -h}};
    const Pose first = {{{{-0.2148363130321852, 0.088367509456135501, 0.97264409825755727},
                          {0.57652692446187226, 0.81534004256874804, 0.05326650311900083},
                          {-0.78832865225949478, 0.57219908970262412, -0.22611089706207602}}},
                        {-7.6153132869053666, 181.9786864233823, 53.296257540608586}};
    const Pose second = {{{{-0.088367499638056318, 0.21483628551144435, -0.97264410522830147},
                           {-0.81534003839818736, -0.57652693097411367, -0.05326649647209436},
                           {-0.57219909716160866, 0.78832865499689575, 0.2261108686424097}}},
                         {-56.690320186338397, 141.86680784361542, -176.23734708215537}};
    for (int limit = 1; limit <= 4; limit++) /* the judge looks at every point */
        ck_assert_int_gt(
            collide_up_to(limit, _i, cloud_of(wedge, 6), first, cube(2 * 2.0309138298034668), second).count, 0);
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
                                a_pebble_on_a_huge_floor_keeps_its_precision,
                                a_patch_is_well_spanned_when_its_deepest_corner_is_a_blunt_one,
                                repeated_and_inner_points_give_no_contacts_of_their_own,
                                a_wide_thin_floor_is_not_thickened,
                                a_small_cube_that_grazes_a_sharp_wedge_has_no_stray_point};
    TCase *tests = tcase_create("cases");
    for (size_t i = 0; i < sizeof all / sizeof(const TTest *); i++)
        tcase_add_loop_test(tests, all[i], 0, COUNT_OF(SCALES));
    return tests;
}

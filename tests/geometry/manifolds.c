/* Contact patches. */
#include "support/rig.h"
#include "support/suite.h"

static const struct {
    const char *lower, *upper;
    double height, min_area;
} STACKS[] = {{"cube", "cube", 1, 0.3},        {"coin", "coin", 0.2, 0.3},      {"slab", "coin", 0.6, 0.45},
              {"warped", "warped", 1, 0.3},    {"dome", "cube", 1.508, 0.99},   {"cube", "cylinder", 1.5, 0.04},
              {"lattice", "cone", 1.25, 0.25}, {"cube", "prism3000", 1.5, 0.04}};

START_TEST(flat_on_flat_is_spanned_at_any_twist_and_a_slight_tilt)
{
    Random random = seeded(600 + _i);
    Solid lower = solid_of(cloud_named(STACKS[_i].lower, &random));
    Solid upper = solid_of(cloud_named(STACKS[_i].upper, &random));
    Collider *collider = rig_open_uncached();
    for (int i = 0; i < (upper.cloud.count > 100 ? 4 : 40); i++) {
        Vec3 place =
            add_scaled((Vec3){0, 0, STACKS[_i].height - 0.02}, cross(random_direction(&random), (Vec3){0, 0, 1}), 0.1);
        Pose tilt = pose_turned(place, (Vec3){1, 2, 0}, i % 2 * random_real(&random, 0, 0.005));
        Pose relative =
            compose(tilt, pose_turned((Vec3){0, 0, 0}, (Vec3){0, 0, 1}, i < 2 ? 0 : random_real(&random, 0, 7)));
        Body below = {&lower, random_pose(&random, 2)};
        Body above = {&upper, compose(below.pose, relative)};
        double depth = true_depth(&lower, &upper, &relative);
        for (int limit = 1; limit <= 4; limit++) {
            Answer answer = rig_collide(collider, &above, &below, limit);
            assert_no_fault(depth_fault(&above, &below, depth, 0, &answer));
            ck_assert_int_eq(answer.count, limit);
            if (limit == 4) ck_assert_double_gt(spanned_area(&answer), STACKS[_i].min_area);
        }
    }
    rig_close(collider);
    solid_free(&lower);
    solid_free(&upper);
}
END_TEST

START_TEST(an_edge_on_a_face_touches_at_both_ends)
{
    /* A blunt edge, and a knife edge whose faces are seen edge-on. */
    double width = _i ? 1e-4 : 1;
    const Vec3 points[] = {{-1, 0, 0}, {1, 0, 0}, {-1, -width, 1}, {1, -width, 1}, {-1, width, 1}, {1, width, 1}};
    Solid wedge = solid_of(cloud_of(points, 6));
    Solid slab = solid_of(cloud_named("slab", NULL));
    Body above = {&wedge, pose_turned((Vec3){1, 2, 0.49}, (Vec3){0, 0, 1}, 0.4)};
    Body below = {&slab, pose_at((Vec3){0, 0, 0})};
    Collider *collider = rig_open_uncached();
    Answer answer = rig_collide(collider, &above, &below, 4);
    assert_no_fault(depth_fault(&above, &below, 0.01, 0, &answer));
    ck_assert_int_eq(answer.count, 2);
    ck_assert_double_eq_tol(length(sub(answer.at[0].position, answer.at[1].position)), 2, 1e-5);
    rig_close(collider);
    solid_free(&wedge);
    solid_free(&slab);
}
END_TEST

/* The wedge is the smaller hull or the larger, and its edge ends over the cube's face or crosses both sides of it. */
START_TEST(a_tilted_edge_across_a_face_has_its_own_depth_at_each_end)
{
    double left = _i == 0 ? -0.3 : _i == 1 ? -0.6 : -3;
    double right = _i % 3 ? -left : 0.3;
    double tilt = 0.01;
    const Vec3 points[] = {{left, 0, 0},       {right, 0, 0},    {left, -0.3, 0.3},
                           {right, -0.3, 0.3}, {left, 0.3, 0.3}, {right, 0.3, 0.3}};
    Solid wedge = solid_of(cloud_of(points, 6));
    Solid cube = solid_of(cloud_named("cube", NULL));
    Body above = {&wedge, pose_turned((Vec3){0, 0.1, 0.48}, (Vec3){0, 1, 0}, tilt)};
    Body below = {&cube, pose_at((Vec3){0, 0, 0})};
    Collider *collider = rig_open_uncached();
    Answer answer = rig_collide(collider, &above, &below, 4);
    ck_assert_int_eq(answer.count, 2);
    const double ends[2] = {min(right, 0.5), max(left, -0.5)};
    for (int i = 0; i < 2; i++) {
        ck_assert_double_eq_tol(answer.at[i].position.x, ends[i], 1e-3);
        ck_assert_double_eq_tol(answer.at[i].position.y, 0.1, 1e-5);
        ck_assert_double_eq_tol(answer.at[i].depth, 0.02 + tilt * ends[i], 2e-5);
    }
    rig_close(collider);
    solid_free(&wedge);
    solid_free(&cube);
}
END_TEST

START_TEST(a_short_edge_touches_at_both_ends_only_if_it_is_all_but_level)
{
    const Vec3 points[] = {{-0.02, 0, 0}, {0.02, 0, 0}, {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1}};
    Solid chisel = solid_of(cloud_of(points, 6));
    Solid slab = solid_of(cloud_named("slab", NULL));
    Body above = {&chisel, pose_turned((Vec3){1, 2, 0.495}, (Vec3){0, 1, 0}, _i ? 0.01 : 0.002)};
    Body below = {&slab, pose_at((Vec3){0, 0, 0})};
    Collider *collider = rig_open_uncached();
    ck_assert_int_eq(rig_collide(collider, &above, &below, 4).count, _i ? 1 : 2);
    rig_close(collider);
    solid_free(&chisel);
    solid_free(&slab);
}
END_TEST

START_TEST(a_plane_gets_a_spanning_patch_from_the_underside)
{
    static const struct {
        const char *name;
        double half_height, area;
    } shapes[] = {{"coin", 0.1, 0.5}, {"cube", 0.5, 1}, {"cylinder", 1, 0.045}};
    Solid solid = solid_of(cloud_named(shapes[_i].name, NULL));
    Collider *collider = rig_open_uncached();
    for (int wholly_below = 0; wholly_below < 2; wholly_below++) {
        double depth = wholly_below ? 7 : 0.01;
        Body body = {&solid, pose_turned((Vec3){3, 1, shapes[_i].half_height - depth}, (Vec3){0, 0, 1}, 0.3)};
        Answer answer = rig_collide_plane(collider, &body, (Vec3){0, 0, 1}, 0, 4);
        ck_assert_int_eq(answer.count, 4);
        ck_assert_double_eq_tol(spanned_area(&answer), shapes[_i].area, 1e-6);
        for (int i = 0; i < 4; i++) ck_assert_double_eq_tol(answer.at[i].depth, depth, 1e-12);
    }
    rig_close(collider);
    solid_free(&solid);
}
END_TEST

START_TEST(a_single_point_gives_a_single_contact)
{
    Solid point = solid_of(cloud_of(&(Vec3){0, 0, 0}, 1));
    Solid slab = solid_of(cloud_named("slab", NULL));
    Body above = {&point, pose_at((Vec3){1, 2, 0.4})};
    Body below = {&slab, pose_at((Vec3){0, 0, 0})};
    Collider *collider = rig_open_uncached();
    ck_assert_int_eq(rig_collide(collider, &above, &below, 4).count, 1);
    ck_assert_int_eq(rig_collide_plane(collider, &above, (Vec3){0, 0, 1}, 0.5, 4).count, 1);
    rig_close(collider);
    solid_free(&point);
    solid_free(&slab);
}
END_TEST

/* Beyond the tip of a narrow face, side planes that are a little off leave a long sliver. */
START_TEST(a_small_hull_at_the_tip_of_a_narrow_face_has_no_stray_point)
{
    Random random = seeded(650);
    Collider *collider = rig_open_uncached();
    for (int i = 0; i < 400; i++) {
        double h = random_real(&random, 0.0201, 0.06);
        double half = pow(10, random_real(&random, -3, -1.5));
        const Vec3 points[] = {{1, 1, 0}, {1, -1, 0}, {-1, 1, h}, {-1, 1, -h}, {-1, -1, h}, {-1, -1, -h}};
        Solid wedge = solid_of(cloud_of(points, 6));
        Solid cube = solid_of(cloud_box((Vec3){half, half, half}));
        Vec3 place = {1 + half * random_real(&random, -0.99, 0.99), -1 - half + 1e-7,
                      half * random_real(&random, -0.9, 0.9)};
        Body below = {&wedge, random_pose(&random, 1)};
        Body above = {&cube, compose(below.pose, pose_at(place))};
        Answer answer = rig_collide(collider, &above, &below, 4);
        assert_no_fault(depth_fault(&above, &below, 1e-7, 0, &answer));
        for (int k = 0; k < answer.count; k++) {
            Pose back = inverse(&below.pose);
            ck_assert_double_le(transform(&back, answer.at[k].position).x - 1,
                                band_of(&wedge, &cube) + CONTRACT_SLACK * cube.radius);
        }
        solid_free(&wedge);
        solid_free(&cube);
    }
    rig_close(collider);
}
END_TEST

TCase *manifold_tests(void)
{
    TCase *tests = tcase_create("manifolds");
    tcase_add_loop_test(tests, flat_on_flat_is_spanned_at_any_twist_and_a_slight_tilt, 0, COUNT_OF(STACKS));
    tcase_add_loop_test(tests, an_edge_on_a_face_touches_at_both_ends, 0, 2);
    tcase_add_loop_test(tests, a_plane_gets_a_spanning_patch_from_the_underside, 0, 3);
    tcase_add_test(tests, a_single_point_gives_a_single_contact);
    tcase_add_test(tests, a_small_hull_at_the_tip_of_a_narrow_face_has_no_stray_point);
    tcase_add_loop_test(tests, a_tilted_edge_across_a_face_has_its_own_depth_at_each_end, 0, 4);
    tcase_add_loop_test(tests, a_short_edge_touches_at_both_ends_only_if_it_is_all_but_level, 0, 2);
    return tests;
}

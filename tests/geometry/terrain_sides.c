/* Which side of a surface a hull is pushed to: sunk bodies, thin walls and open edges. */
#include "terrain_fixture.h"

static Answer ask(bool is_heightfield)
{
    return rig_collide_ground(collider, &body, &ground, is_heightfield ? SHAPE_HEIGHTFIELD : SHAPE_TRIMESH,
                              pose_at((Vec3){0, 0, 0}), (QuerySettings){8});
}

static void assert_pushed(const Answer *found, Vec3 normal, double depth)
{
    ck_assert_int_gt(found->count, 0);
    ck_assert_int_eq(count_with_normal(found, normal), found->count);
    ck_assert_double_eq_tol(found->at[0].depth, depth, 1e-5);
}

/* Nearly all of its points are in its base, so their mean is under the surface. */
START_TEST(a_sunk_cone_stands_on_its_base)
{
    ground = ground_grid(8, 0.5, NULL, NULL);
    place_cloud(cloud_cone(32, 0.25, 0.6), pose_turned((Vec3){0.1, 0.28, 0.2}, (Vec3){1, 0, 0}, -PI / 2));
    ck_assert_double_lt(transform(&body.pose, solid.mean).y, 0);
    Answer found = ask(_i);
    assert_pushed(&found, UP, 0.02);
    ck_assert_int_eq(found.count, 4);
}
END_TEST

START_TEST(a_floor_gives_the_whole_depth_of_whatever_crosses_it)
{
    static const char *const shapes[] = {"cube", "rock", "coin", "cone", "blade", "cylinder"};
    Random random = seeded(1170 + _i);
    ground = _i == 2 ? ground_grid(80, 0.125, NULL, NULL) : ground_named(_i ? "patchwork" : "level", &random);
    for (int i = 0; i < (_i == 2 ? 36 : 120); i++) {
        Cloud cloud = cloud_named(shapes[i % COUNT_OF(shapes)], &random);
        place_cloud(cloud, random_pose(&random, 1));
        double depth = random_real(&random, 0.05, 0.98) * height_of_body(&body);
        sink_into(&ground, &body, depth);
        Answer found = ask(false);
        assert_no_fault(ground_fault(&body, &ground, (GroundTruth){depth, true}, &found));
    }
}
END_TEST

START_TEST(a_plank_that_has_pierced_a_floor_is_held_where_it_enters)
{
    ground = ground_grid(16, _i ? 0.25 : 4, NULL, NULL);
    place_cloud(cloud_box((Vec3){0.5, 0.015, 0.15}), pose_turned((Vec3){0.1, 0.1, 0.2}, (Vec3){0, 0, 1}, PI / 6));
    Answer found = ask(false);
    assert_pushed(&found, UP, 0.15 + 0.015 * cos(PI / 6));
    int entering = 0;
    for (int i = 0; i < found.count; i++) entering += found.at[i].depth == 0 && found.at[i].position.x > -0.1;
    ck_assert_int_eq(entering, 2);
}
END_TEST

static double pit(double x, double z, void *data)
{
    (void)data;
    return 2 * (fabs(x) + fabs(z));
}

/* The shortest way to part them is down, off the tip of the pit. */
START_TEST(a_pit_does_not_push_with_its_back)
{
    Random random = seeded(1174);
    ground = ground_grid(4, 1, pit, NULL);
    for (int i = 0; i < 100; i++) {
        Vec3 axis = random_direction(&random);
        place_cloud(cloud_box((Vec3){0.5, 0.5, 0.5}), pose_turned((Vec3){0.02, -0.45, 0}, axis, 0.002 * i));
        Answer found = ask(false);
        ck_assert_int_gt(found.count, 0);
        for (int k = 0; k < found.count; k++) ck_assert_double_gt(found.at[k].normal.y, 0.2);
    }
}
END_TEST

/* Two level squares: one at y = 0 that faces up, and one at another height that faces down. */
static Ground two_sheets(double height)
{
    const Vec3 corners[] = {{-4, 0, -4},     {-4, 0, 4},      {4, 0, 4},       {-4, 0, -4},
                            {4, 0, 4},       {4, 0, -4},      {-4, height, 4}, {-4, height, -4},
                            {4, height, -4}, {-4, height, 4}, {4, height, -4}, {4, height, 4}};
    return ground_of(corners, 4);
}

START_TEST(the_side_of_a_thin_wall_with_the_longer_push_gives_way)
{
    Random random = seeded(1175 + _i);
    double thickness = _i == 1 ? 0.05 : 0;
    ground = _i == 2 ? ground_named("sheet", &random) : two_sheets(-thickness);
    for (int i = 0; i < 200; i++) {
        place_cloud(cloud_box((Vec3){0.5, 0.15, 0.015}), random_pose(&random, 1));
        body.pose.position.y = 0;
        double reach = lift_off_ground(&ground, &solid, &body.pose);
        if (reach < thickness) continue; /* it could lie wholly inside the wall */
        double offset = (i % 2 ? 0.01 : 0.9) * reach * random_real(&random, 0.2, 1); /* from the middle of the wall */
        double sign = i % 4 < 2 ? 1 : -1;
        body.pose.position.y = sign * offset - thickness / 2;
        Answer found = ask(false);
        assert_pushed(&found, scaled(UP, sign), reach - offset + thickness / 2);
    }
}
END_TEST

START_TEST(two_walls_that_face_each_other_both_hold)
{
    ground = two_sheets(0.9);
    place_cloud(cloud_box((Vec3){0.5, 0.5, 0.5}), pose_at((Vec3){1, 0.48, -2}));
    Answer found = ask(false);
    ck_assert_int_eq(count_with_normal(&found, UP), 4);
    ck_assert_int_eq(count_with_normal(&found, neg(UP)), 4);
}
END_TEST

START_TEST(a_mesh_is_hollow_but_a_heightfield_is_solid)
{
    static const double heights[] = {-0.6, -3, -10.4};
    ground = ground_grid(8, 0.75, NULL, NULL);
    place_cloud(cloud_box((Vec3){0.5, 0.5, 0.5}), pose_at((Vec3){0.3, heights[_i], 0.2}));
    ck_assert_int_eq(ask(false).count, 0);
    Answer found = ask(true);
    assert_pushed(&found, UP, 0.5 - heights[_i]);
    ck_assert_int_eq(found.count, 4);
    body.pose.position.y = -10.6;
    ck_assert_int_eq(ask(true).count, 0);
}
END_TEST

/* It enters through a step's riser and leaves through the tread, where it is barely in. The part of the tread that
 * it lies under is another triangle, which it does not cross. */
START_TEST(a_plank_through_the_nose_of_a_step_is_lifted_out)
{
    const Vec3 corners[] = {{0, 0, -4},    {0, 0, 4},    {0.48, 0, 4}, {0, 0, -4},  {0.48, 0, 4}, {0.48, 0, -4},
                            {0.48, 0, -4}, {0.48, 0, 4}, {4, 0, 0},    {0, -1, -4}, {0, 0, 4},    {0, 0, -4}};
    ground = ground_of(corners, 4);
    place_cloud(cloud_box((Vec3){0.6, 0.002, 0.3}), pose_turned((Vec3){0.2, -0.04, 0.5}, (Vec3){0, 0, 1}, 0.1));
    Answer found = ask(false);
    ck_assert_double_eq_tol(found.at[0].depth, 0.062, 1e-3);
    for (int i = 0; i < found.count; i++) ck_assert_double_gt(found.at[i].normal.y, 0.99);
}
END_TEST

START_TEST(an_open_border_pushes_a_deep_hull_aside)
{
    ground = ground_grid(2, 2, NULL, NULL);
    place_cloud(cloud_box((Vec3){0.5, 0.5, 0.5}), pose_at((Vec3){2.49, _i ? 0.45 : 0.1, 0.7}));
    Answer found = ask(false);
    assert_pushed(&found, (Vec3){1, 0, 0}, 0.01);
    ck_assert_int_eq(found.count, 2);
}
END_TEST

/* It comes from outside, over an edge or a corner. If it is tilted, its far end hangs well under the tile's plane. */
START_TEST(a_hull_that_is_barely_in_a_tile_steps_over_its_border)
{
    static const double places[] = {0.7, 0, 1.8, 2.2995};
    ground = ground_grid(2, 2, NULL, NULL);
    for (int i = 0; i < 2 * COUNT_OF(places); i++) {
        Pose pose = pose_turned((Vec3){0, 0, 0}, (Vec3){0, 0, 1}, i % 2 ? -0.2 : 0);
        Vec3 leading_edge = transform(&pose, (Vec3){-0.3, -0.3, 0});
        pose.position = sub((Vec3){1.9995, -0.001, places[i / 2]}, leading_edge);
        place_cloud(cloud_box((Vec3){0.3, 0.3, 0.3}), pose);
        Answer found = ask(_i);
        assert_pushed(&found, UP, i % 2 ? 0.001 + 0.0005 * tan(0.2) : 0.001);
    }
}
END_TEST

START_TEST(no_hull_finds_a_side_wall_on_a_level_tile)
{
    static const char *const shapes[] = {"cube", "rock", "coin", "cone", "blade", "cylinder", "tetrahedron"};
    Random random = seeded(1180 + _i);
    ground = _i < 2 ? ground_grid(2, 2, NULL, NULL) : ground_grid(32, 0.125, NULL, NULL);
    Ground one_cell = ground_grid(1, 4, NULL, NULL);
    int touching = 0;
    for (int i = 0; i < 700; i++) {
        Cloud cloud = cloud_named(shapes[i % COUNT_OF(shapes)], &random);
        place_cloud(cloud, random_pose(&random, 0));
        if (i % 3 == 0) body.pose = pose_turned((Vec3){0, 0, 0}, UP, random_real(&random, 0, PI));
        sink_into(&one_cell, &body, random_real(&random, 0.002, 0.048) * solid.radius);
        body.pose.position.x = 2 + random_real(&random, -1, 1) * solid.radius;
        body.pose.position.z = random_real(&random, 1, 2.5);
        Answer found = ask(_i % 2);
        ck_assert_int_eq(count_with_normal(&found, UP), found.count);
        touching += found.count > 0;
    }
    ck_assert_int_gt(touching, 200);
    ground_free(&one_cell);
}
END_TEST

TCase *terrain_side_tests(void)
{
    TCase *tests = terrain_case("terrain_sides");
    tcase_add_loop_test(tests, a_sunk_cone_stands_on_its_base, 0, 2);
    tcase_add_loop_test(tests, a_floor_gives_the_whole_depth_of_whatever_crosses_it, 0, 3);
    tcase_add_loop_test(tests, a_plank_that_has_pierced_a_floor_is_held_where_it_enters, 0, 2);
    tcase_add_test(tests, a_pit_does_not_push_with_its_back);
    tcase_add_loop_test(tests, the_side_of_a_thin_wall_with_the_longer_push_gives_way, 0, 3);
    tcase_add_test(tests, two_walls_that_face_each_other_both_hold);
    tcase_add_loop_test(tests, a_mesh_is_hollow_but_a_heightfield_is_solid, 0, 3);
    tcase_add_test(tests, a_plank_through_the_nose_of_a_step_is_lifted_out);
    tcase_add_loop_test(tests, an_open_border_pushes_a_deep_hull_aside, 0, 2);
    tcase_add_loop_test(tests, a_hull_that_is_barely_in_a_tile_steps_over_its_border, 0, 2);
    tcase_add_loop_test(tests, no_hull_finds_a_side_wall_on_a_level_tile, 0, 4);
    return tests;
}

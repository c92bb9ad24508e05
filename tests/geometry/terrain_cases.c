/* Hulls on terrain, in poses whose answers are known. */
#include "terrain_fixture.h"

static const Pose UNMOVED = {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {0, 0, 0}};

static void place_box(Vec3 half_lengths, Vec3 position) { place_cloud(cloud_box(half_lengths), pose_at(position)); }

static Answer ask(bool is_heightfield, int limit)
{
    return rig_collide_ground(collider, &body, &ground, is_heightfield ? SHAPE_HEIGHTFIELD : SHAPE_TRIMESH, UNMOVED,
                              (QuerySettings){limit});
}

static void assert_all(const Answer *found, int count, Vec3 normal, double depth)
{
    ck_assert_int_eq(found->count, count);
    for (int i = 0; i < count; i++) {
        assert_near(found->at[i].normal, normal, 1e-5);
        ck_assert_double_eq_tol(found->at[i].depth, depth, 1e-5);
    }
}

START_TEST(a_cube_over_an_inner_edge_stands_on_its_corners)
{
    ground = ground_of((Vec3[]){{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 0, 0}, {4, 4, 0}, {0, 4, 0}}, 2);
    place_box((Vec3){0.3, 0.3, 0.3}, (Vec3){2.32, 2, 0.295});
    Answer found = ask(false, 16);
    assert_all(&found, 4, (Vec3){0, 0, 1}, 0.005);
    for (int i = 0; i < 4; i++) {
        Vec3 offset = sub(found.at[i].position, body.pose.position);
        assert_near(((Vec3){fabs(offset.x), fabs(offset.y), 0}), ((Vec3){0.3, 0.3, 0}), 1e-5);
        ck_assert_int_eq(found.at[i].triangle, found.at[i].position.y > found.at[i].position.x);
    }
}
END_TEST

START_TEST(a_corner_in_level_ground_is_one_contact_however_that_is_cut)
{
    Random random = seeded(1160);
    ground = ground_named("patchwork", &random);
    place_box((Vec3){0.5, 0.5, 0.5}, (Vec3){0, 0, 0});
    for (int i = 0; i < 200; i++) {
        body.pose =
            pose_turned((Vec3){random_real(&random, -3, 3), 0, random_real(&random, -3, 3)}, (Vec3){1, 0, 1}, 0.9);
        sink_into(&ground, &body, 0.1);
        Answer found = ask(false, 8);
        assert_all(&found, 1, UP, 0.1);
    }
}
END_TEST

START_TEST(a_barely_tilted_cube_on_level_ground_stands_on_its_own_corners)
{
    Random random = seeded(1165);
    ground = ground_named(_i ? "patchwork" : "level", &random);
    place_box((Vec3){0.5, 0.5, 0.5}, UP);
    collider->settings.cache = CACHE_OFF;
    for (int i = 0; i < 300; i++) {
        Vec3 place = {random_real(&random, -3, 3), 0, random_real(&random, -3, 3)};
        Vec3 axis = random_direction(&random);
        body.pose = pose_turned(place, axis, random_real(&random, 0, 3e-3));
        sink_into(&ground, &body, 1e-3);
        Answer found = ask(false, 8);
        ck_assert(found.count >= 1 && found.count <= 4);
        ck_assert_double_eq_tol(found.at[0].depth, 1e-3, 1e-6);
        for (int k = 0; k < found.count; k++) assert_near(found.at[k].normal, UP, 1e-6);
    }
}
END_TEST

static double ridge(double x, double z, void *data)
{
    (void)z, (void)data;
    return 1 - 0.5 * fabs(x);
}

START_TEST(a_cube_on_a_ridge_is_borne_along_all_of_it)
{
    ground = ground_grid(8, _i / 2 ? 0.25 : 2, ridge, NULL);
    place_box((Vec3){0.3, 0.3, 0.3}, (Vec3){0.05, 1.2, 0.1});
    Answer found = ask(_i % 2, 8);
    ck_assert_int_eq(count_with_normal(&found, UP), 2);
    ck_assert_double_eq_tol(found.at[0].depth, 0.1, 1e-5);
    double ends = 0;
    for (int i = 0; i < found.count; i++) {
        if (length(sub(found.at[i].normal, UP)) > 1e-5) continue;
        ck_assert_double_eq_tol(found.at[i].depth, 0.1, 1e-5);
        ends += fabs(found.at[i].position.z - 0.1);
    }
    ck_assert_double_eq_tol(ends, 0.6, 1e-4);
}
END_TEST

static double plateau(double x, double z, void *data)
{
    (void)data;
    return fabs(x) < 0.6 && fabs(z) < 0.6;
}

START_TEST(a_slab_on_a_plateau_gets_its_four_corners)
{
    ground = ground_grid(8, 0.5, plateau, NULL);
    place_box((Vec3){1, 0.1, 1}, (Vec3){0.1, 1.09, -0.2});
    Answer found = ask(_i, 16);
    assert_all(&found, 4, UP, 0.01);
    for (int i = 0; i < 4; i++)
        ck_assert_double_eq_tol(fabs(found.at[i].position.x * found.at[i].position.z), 0.25, 1e-4);
}
END_TEST

START_TEST(a_cube_in_a_corner_hears_from_every_wall)
{
    Random random = seeded(1161);
    const Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Vec3 corners[6][3];
    for (int wall = 0; wall < 3; wall++) {
        Vec3 u = axes[(wall + 1) % 3];
        Vec3 v = axes[(wall + 2) % 3];
        memcpy(corners[wall], (Vec3[]){{0, 0, 0}, u, v}, sizeof *corners);
        memcpy(corners[wall + 3], (Vec3[]){u, add(u, v), v}, sizeof *corners);
    }
    ground = ground_of(corners[0], 6);
    place_box((Vec3){0.5, 0.5, 0.5}, UP);
    for (int i = 0; i < 2000; i++) {
        Vec3 position = {random_real(&random, 0.46, 0.495), random_real(&random, 0.46, 0.495),
                         random_real(&random, 0.46, 0.495)};
        body.pose = pose_turned(position, random_direction(&random), 1e-3);
        int limit = i % 2 ? 3 : 12;
        Answer found = ask(false, limit);
        for (int wall = 0; wall < 3; wall++)
            ck_assert_int_ge(count_with_normal(&found, axes[wall]), limit == 3 ? 1 : 3);
    }
}
END_TEST

START_TEST(a_riser_does_not_throw_off_a_box_on_the_tread)
{
    Random random = seeded(1162);
    ground = ground_named("terraces", &random);
    place_box((Vec3){0.4, 0.3, 0.4}, UP);
    for (int i = 0; i < 200; i++) {
        body.pose = pose_turned((Vec3){random_real(&random, -0.35, 0.35), 1.89, random_real(&random, -3, 3)}, UP, i);
        Answer found = ask(false, 8);
        ck_assert_int_ge(found.count, 3);
        assert_all(&found, found.count, UP, 0.01);
    }
}
END_TEST

/* The riser is at x = 0, and is cut into shards. */
START_TEST(a_vertex_just_behind_the_riser_does_not_stop_it_either)
{
    Random random = seeded(1163);
    ground = ground_named("terraces", &random);
    place_box((Vec3){0.4, 0.3, 0.4}, UP);
    for (int i = 0; i < 3000; i++) {
        body.pose = pose_turned((Vec3){0, 1.89, random_real(&random, -3, 3)}, UP, random_real(&random, 0.2, 0.6));
        body.pose.position.x = random_real(&random, 0, 0.02) - rotate(&body.pose.rotation, (Vec3){0.4, 0, -0.4}).x;
        Answer found = ask(false, 8);
        ck_assert_int_ge(found.count, 3);
        for (int k = 0; k < found.count; k++) assert_near(found.at[k].normal, UP, 1e-5);
    }
}
END_TEST

/* The beam's top is at y = 0.5, and its end at x = 2. */
START_TEST(a_crate_over_the_end_of_a_beam_is_borne_up_to_the_edges)
{
    double overlap = _i ? 0.1 : 0.6;
    ground = ground_slab((Vec3){2, 0.5, 0.25});
    place_box((Vec3){0.5, 0.5, 0.5}, (Vec3){2.5 - overlap, 0.98, 0.1});
    Answer found = ask(false, 8);
    assert_all(&found, 4, UP, 0.02);
    ck_assert_double_eq_tol(spanned_area(&found), 0.5 * overlap, 1e-4);
}
END_TEST

START_TEST(a_crate_that_has_only_clipped_the_corner_of_a_beam_is_pushed_aside)
{
    const Vec3 away = unit((Vec3){1, 0, 1});
    ground = ground_slab((Vec3){2, 0.5, 0.25});
    place_cloud(cloud_box((Vec3){0.5, 0.5, 0.5}),
                pose_turned(add_scaled((Vec3){2, 0.98, 0.25}, away, 0.498), UP, PI / 4));
    Answer found = ask(false, 8);
    ck_assert_int_gt(found.count, 0);
    assert_near(found.at[0].normal, away, 1e-4);
    ck_assert_double_eq_tol(found.at[0].depth, 0.002, 1e-5);
}
END_TEST

START_TEST(a_spike_just_under_a_tread_is_lifted_out)
{
    Random random = seeded(1164);
    ground = ground_named("terraces", &random);
    double rise = _i ? 0.1 : -0.1; /* of its far end */
    solid = solid_of(cloud_of((Vec3[]){{0.1, -0.02, 0}, {-2, rise, -0.1}, {-2, rise, 0.1}, {-2, rise + 0.02, 0}}, 4));
    body = (Body){&solid, pose_at((Vec3){3.75, 2.8, 0.3})};
    Answer found = ask(false, 4);
    double lift = lift_off_ground(&ground, &solid, &body.pose);
    ck_assert_double_lt(lift, 0.03);
    assert_no_fault(ground_fault(&body, &ground, (GroundTruth){lift}, &found));
}
END_TEST

START_TEST(a_blade_just_under_a_tread_is_lifted_out)
{
    Random random = seeded(1166);
    ground = ground_named("terraces", &random);
    solid = solid_of(cloud_of((Vec3[]){{0.05, -5e-6, 0}, {-1, -4e-6, -0.4}, {-1, -4e-6, 0.4}, {-0.7, -2e-5, 0}}, 4));
    body = (Body){&solid, pose_at((Vec3){3.75, 2.8, 0.3})};
    Answer found = ask(false, 4);
    ck_assert_int_gt(found.count, 0);
    ck_assert_double_lt(found.at[0].depth, 1e-4);
}
END_TEST

START_TEST(a_pebble_stands_on_a_vast_triangle)
{
    ground = ground_of((Vec3[]){{-1e4, 0, -1e4}, {0, 0, 2e4}, {1e4, 0, -1e4}}, 1);
    place_box((Vec3){0.01, 0.01, 0.01}, (Vec3){300, 0.0099, -200});
    Answer found = ask(false, 8);
    assert_all(&found, 4, UP, 1e-4);
    ck_assert_double_eq_tol(found.at[0].depth, 1e-4, 1e-8);
}
END_TEST

START_TEST(a_rod_that_leans_over_two_million_triangles_is_held)
{
    ground = ground_grid(1100, 0.002, NULL, NULL);
    solid = solid_of(cloud_of((Vec3[]){{-1.09, -0.001, -1.09}, {1.09, 1, 1.09}, {1.09, 1, 1}, {1.09, 1.1, 1.09}}, 4));
    body = (Body){&solid, UNMOVED};
    Answer found = ask(false, 4);
    assert_all(&found, 1, UP, 0.001);
    ck_assert_uint_gt(rig_count(collider, COUNT_TRIANGLES_NEAR), 1 << 21);
}
END_TEST

/* With so many normals and so little room, the contacts must still lie far apart. */
START_TEST(a_slab_over_ten_thousand_triangles_is_borne_widely)
{
    Random random = seeded(1163);
    ground = ground_scree(&random, 80, 0.125, _i / 2 ? 0.05 : 0);
    place_box((Vec3){4.5, 0.5, 4.5}, (Vec3){0.01, 0.49, 0.02});
    Answer found = ask(_i % 2, 4);
    if (_i / 2) ck_assert_uint_gt(rig_count(collider, COUNT_TRIANGLES_NEAR), 10000); /* level ones are not all read */
    ck_assert_int_eq(found.count, 4);
    Answer outline = {4, {{.normal = UP}}};
    for (int i = 0; i < 4; i++) outline.at[i].position = found.at[i].position;
    ck_assert_double_gt(spanned_area(&outline), 20);
    assert_no_fault(ground_fault(&body, &ground, (GroundTruth){lift_off_ground(&ground, &solid, &body.pose)}, &found));
}

START_TEST(no_edit_is_missed_by_a_hull_at_rest)
{
    ground = ground_grid(8, 0.5, NULL, NULL);
    place_box((Vec3){0.5, 0.5, 0.5}, (Vec3){0.1, 0.49, 0.1});
    ck_assert_double_eq_tol(ask(_i, 4).at[0].depth, 0.01, 1e-5);
    ground.vertices[40].y = ground.heights[40] = 0.0625f;
    ck_assert_double_eq_tol(ask(_i, 4).at[0].depth, 0.0725, 1e-5);
    ground.vertices[40].y = ground.heights[40] = 0;
    ck_assert_double_eq_tol(ask(_i, 4).at[0].depth, 0.01, 1e-5);
    for (int i = 0; i < 8; i++) solid.cloud.points[i].y *= 1.25;
    ck_assert_double_eq_tol(ask(_i, 4).at[0].depth, 0.135, 1e-5);
}
END_TEST

/* Its tip lies under a triangle that it does not cross. */
START_TEST(a_slanting_spike_has_its_whole_depth_in_level_ground)
{
    ground = ground_grid(8, 0.5, NULL, NULL);
    solid = solid_of(cloud_of((Vec3[]){{0.05, -0.05, 0.2}, {-1, 0.3, 0.1}, {-1, 0.3, 0.3}, {-1, 0.4, 0.2}}, 4));
    body = (Body){&solid, UNMOVED};
    Answer found = ask(_i, 4);
    ck_assert(found.count > 0 && count_with_normal(&found, UP) == found.count);
    ck_assert_double_eq_tol(found.at[0].depth, 0.05, 1e-5);
}
END_TEST

START_TEST(a_hull_in_the_air_is_not_built_and_a_yes_takes_one_contact)
{
    ground = ground_grid(8, 0.5, NULL, NULL);
    place_box((Vec3){0.5, 0.5, 0.5}, (Vec3){0, 0.6, 0});
    ck_assert_int_eq(ask(_i, 4).count, 0);
    ck_assert_uint_eq(rig_count(collider, COUNT_HULLS_BUILT), 0);
    body.pose.position.y = -0.1; /* so deep that a trimesh is searched by triangles */
    ShapeKind kind = _i ? SHAPE_HEIGHTFIELD : SHAPE_TRIMESH;
    ck_assert_int_eq(rig_collide_ground(collider, &body, &ground, kind, UNMOVED, (QuerySettings){1, true}).count, 1);
    ck_assert_uint_lt(rig_count(collider, COUNT_TRIANGLES_TESTED), 8);
}
END_TEST

TCase *terrain_case_tests(void)
{
    TCase *tests = terrain_case("terrain_cases");
    tcase_add_test(tests, a_cube_over_an_inner_edge_stands_on_its_corners);
    tcase_add_test(tests, a_corner_in_level_ground_is_one_contact_however_that_is_cut);
    tcase_add_loop_test(tests, a_cube_on_a_ridge_is_borne_along_all_of_it, 0, 4);
    tcase_add_loop_test(tests, a_slab_on_a_plateau_gets_its_four_corners, 0, 2);
    tcase_add_test(tests, a_cube_in_a_corner_hears_from_every_wall);
    tcase_add_test(tests, a_riser_does_not_throw_off_a_box_on_the_tread);
    tcase_add_test(tests, a_vertex_just_behind_the_riser_does_not_stop_it_either);
    tcase_add_loop_test(tests, a_crate_over_the_end_of_a_beam_is_borne_up_to_the_edges, 0, 2);
    tcase_add_test(tests, a_crate_that_has_only_clipped_the_corner_of_a_beam_is_pushed_aside);
    tcase_add_loop_test(tests, a_spike_just_under_a_tread_is_lifted_out, 0, 2);
    tcase_add_test(tests, a_blade_just_under_a_tread_is_lifted_out);
    tcase_add_test(tests, a_pebble_stands_on_a_vast_triangle);
    tcase_add_test(tests, a_rod_that_leans_over_two_million_triangles_is_held);
    tcase_add_loop_test(tests, a_slab_over_ten_thousand_triangles_is_borne_widely, 0, 4);
    tcase_add_loop_test(tests, no_edit_is_missed_by_a_hull_at_rest, 0, 2);
    tcase_add_loop_test(tests, a_hull_in_the_air_is_not_built_and_a_yes_takes_one_contact, 0, 2);
    tcase_add_loop_test(tests, a_slanting_spike_has_its_whole_depth_in_level_ground, 0, 2);
    tcase_add_loop_test(tests, a_barely_tilted_cube_on_level_ground_stands_on_its_own_corners, 0, 2);
    return tests;
}

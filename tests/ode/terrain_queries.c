/* odesat_collide and odesat_cast on trimeshes and heightfields. */
#include "asking.h"
#include "grounds.h"

#include <fenv.h>
#include <string.h>

static void make_terrain(bool is_field, Pose world)
{
    if (is_field) make_field(false, true);
    else make_mesh(true, 3, NULL);
    place(terrain, world);
}

static void assert_on_ground(Pose world, Vec3 point, int64_t triangle)
{
    Pose back = inverse(&world);
    double least = INFINITY;
    for (int i = 0; i < TRIANGLES; i++)
        if (triangle < 0 || i == triangle)
            least = min(distance_from_triangle(&ground, i, transform(&back, point)), least);
    ck_assert_double_le(least, 1e-3);
}

static Answer distance_in_either_order(dGeomID hull, bool swaps, double max_gap, int limit)
{
    if (!swaps) return ask_distance(hull, terrain, max_gap, limit);
    Answer found = ask_distance(terrain, hull, max_gap, limit);
    for (int i = 0; i < found.count; i++) {
        found.at[i].position = add_scaled(found.at[i].position, found.at[i].normal, found.at[i].depth);
        found.at[i].normal = neg(found.at[i].normal);
    }
    return found;
}

START_TEST(distances_to_terrain_are_true)
{
    Random random = seeded(1800 + _i);
    Pose world = random_pose(&random, 3);
    Pose back = inverse(&world);
    roughen(1810 + _i);
    make_terrain(_i % 2, world);
    Pieces triangles = pieces_of_ground(&ground, world);
    Body hull = body_named(_i / 2 ? "rock" : "cube", NULL);
    dGeomID geom = convex_of(cloud_named(_i / 2 ? "rock" : "cube", NULL), (Vec3){0, 0, 0}).geom;
    for (int i = 0; i < 30; i++) {
        Pose pose = random_pose(&random, 1.8);
        pose.position.y += lift_off_ground(&ground, hull.solid, &pose) + (double[]){0.004, 0.1, 7}[i % 3];
        place(geom, hull.pose = compose(world, pose));
        double distance = gap_to_pieces(&hull, triangles);
        ck_assert_int_eq(distance_in_either_order(geom, i % 2, distance - 3e-4, 4).count, 0);
        double max_gap = i % 4 ? distance + 0.05 : INFINITY;
        Answer found = distance_in_either_order(geom, i % 2, max_gap, i % 5 ? 16 : 1);
        ck_assert_int_gt(found.count, 0);
        ck_assert_double_eq_tol(found.at[0].depth, -distance, 1e-4);
        for (int k = 0; k < found.count; k++) {
            ck_assert(found.at[k].depth <= found.at[0].depth && found.at[k].depth >= -(dReal)max_gap);
            ck_assert_double_le(fabs(outside_body(&hull, found.at[k].position)), 1e-3);
            Vec3 far_end = add_scaled(found.at[k].position, found.at[k].normal, found.at[k].depth);
            assert_on_ground(world, far_end, found.at[k].triangle);
            ck_assert(ground_has_normal(&ground, transform(&back, far_end), 2e-3, 0,
                                        rotate(&back.rotation, found.at[k].normal)));
            ck_assert((found.at[k].triangle < 0) == _i % 2);
        }
    }
    pieces_free(&triangles);
    body_free(&hull);
}
END_TEST

START_TEST(casts_stop_on_terrain)
{
    Random random = seeded(1820 + _i);
    Pose world = random_pose(&random, 3);
    roughen(1830 + _i);
    make_terrain(_i, world);
    Pieces triangles = pieces_of_ground(&ground, world);
    Body hull = body_named("rock", NULL);
    dGeomID geom = convex_of(cloud_named("rock", NULL), (Vec3){0, 0, 0}).geom;
    for (int i = 0; i < 30; i++) {
        Pose pose = random_pose(&random, 1);
        Vec3 move = {random_real(&random, -1, 1), -(double[]){0.3, 2, 50}[i % 3], random_real(&random, -1, 1)};
        pose.position.y += lift_off_ground(&ground, hull.solid, &pose) - 0.01;
        pose.position = sub(pose.position, move);
        move = rotate(&world.rotation, scaled(move, 3));
        place(geom, hull.pose = compose(world, pose));
        Answer hit = i % 2 ? ask_cast(terrain, geom, neg(move)) : ask_cast(geom, terrain, move);
        ck_assert_int_eq(hit.count, 1);
        Vec3 travel = scaled(unit(move), hit.at[0].depth);
        Vec3 start = hull.pose.position;
        for (int step = 1; step <= 8; step++) {
            hull.pose.position = add_scaled(start, travel, step / 8.0);
            ck_assert_double_ge(gap_to_pieces(&hull, triangles), -1e-4);
        }
        ck_assert_double_le(gap_to_pieces(&hull, triangles), 1e-4);
        Vec3 point = i % 2 ? add(hit.at[0].position, travel) : hit.at[0].position;
        assert_on_ground(world, point, hit.at[0].triangle);
        ck_assert_double_le(outside_body(&hull, point), 1e-3);
        ck_assert_int_eq(ask_cast(geom, terrain, scaled(travel, 0.99)).count, 0);
    }
    pieces_free(&triangles);
    body_free(&hull);
}
END_TEST

START_TEST(level_ground_acts_as_a_plane)
{
    make_terrain(_i, pose_at((Vec3){0, 0, 0}));
    dGeomID cube = cube_at(0.1, 0.7, 0.25).geom;
    feclearexcept(FE_ALL_EXCEPT);
    Answer found = ask_distance(cube, terrain, INFINITY, 16);
    ck_assert_int_eq(found.count, 4);
    for (int i = 0; i < 4; i++) {
        assert_near(found.at[i].normal, ((Vec3){0, 1, 0}), ROUNDING);
        ck_assert_double_eq_tol(found.at[i].depth, -0.2, 1e-5);
        ck_assert_double_eq_tol(fabs(found.at[i].position.x - 0.1) + fabs(found.at[i].position.z - 0.25), 1, 1e-5);
    }
    found = ask_cast(cube, terrain, (Vec3){0.8, -0.4, 0.5});
    assert_near(found.at[0].normal, ((Vec3){0, 1, 0}), ROUNDING);
    ck_assert_int_eq(ask_cast(cube, terrain, (Vec3){1e30, 0, 0}).count, 0);
    ck_assert_int_eq(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);

    place(cube, pose_turned((Vec3){0, 0.51, 0}, (Vec3){1, 0, 0}, 0.05)); /* two corners are in, and two just out */
    ck_assert_int_eq(ask_distance(cube, terrain, 0.01, 16).count, 2);
    ck_assert_int_eq(ask_distance(cube, terrain, 0.05, 16).count, 4);
    found = ask_cast(cube, terrain, (Vec3){0, 1, 0});
    ck_assert(found.count == 1 && found.at[0].depth == 0);
}
END_TEST

static double floor_and_wall(double x, double z, void *unused)
{
    return (void)z, (void)unused, x > 1.1 ? 20 * (x - 1) : 0;
}

START_TEST(a_corner_gives_contacts_with_the_floor_and_the_wall)
{
    ground_free(&ground);
    ground = ground_grid(CELLS, 0.5, floor_and_wall, NULL);
    make_terrain(_i, pose_at((Vec3){0, 0, 0}));
    Answer found = ask_distance(cube_at(0.45, 0.52, 0).geom, terrain, 0.06, 16);
    ck_assert_int_eq(count_with_normal(&found, (Vec3){0, 1, 0}), 4);
    ck_assert_int_eq(count_with_normal(&found, unit((Vec3){-20, 1, 0})), 2);
    ck_assert(found.count == 6 && found.at[1].normal.x < -0.9);
}
END_TEST

static int refuse_all(dGeomID mesh, dGeomID other, int index) { return (void)mesh, (void)other, (void)index, 0; }

START_TEST(a_triangle_is_met_from_behind_too)
{
    make_terrain(false, pose_at((Vec3){0, 0, 0}));
    dGeomID cube = cube_at(0, -2, 0).geom;
    const Answer found[2] = {ask_distance(cube, terrain, INFINITY, 4), ask_cast(cube, terrain, (Vec3){0, 9, 0})};
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(found[i].count, 1);
        ck_assert_double_eq_tol(fabs(found[i].at[0].depth), 1.5, 1e-5);
        assert_near(found[i].at[0].normal, ((Vec3){0, -1, 0}), ROUNDING);
    }
    dGeomSetPosition(cube, 0, -0.4f, 0);
    Answer sunk = ask_distance(cube, terrain, INFINITY, 8);
    ck_assert(sunk.count == 4 && count_with_normal(&sunk, (Vec3){0, 1, 0}) == 4);
    ck_assert_double_eq_tol(sunk.at[0].depth, 0.9, 1e-5);
}
END_TEST

START_TEST(of_a_two_sided_sheet_the_front_is_named)
{
    ground_free(&ground);
    ground = ground_of((Vec3[]){{-4, 0, -4}, {0, 0, 4}, {4, 0, -4}, {-4, 0, -4}, {4, 0, -4}, {0, 0, 4}}, 2);
    make_terrain(false, pose_at((Vec3){0, 0, 0}));
    dGeomID cube = cube_at(0, _i ? -2 : 2, 0).geom;
    ck_assert_int_eq(ask_distance(cube, terrain, INFINITY, 1).at[0].triangle, _i);
    ck_assert_int_eq(ask_distance(cube, terrain, INFINITY, 4).count, 4);
    ck_assert_int_eq(ask_cast(cube, terrain, (Vec3){0, _i ? 9 : -9, 0}).at[0].triangle, _i);
}
END_TEST

START_TEST(the_triangle_callback_is_asked)
{
    make_terrain(false, pose_at((Vec3){0, 0, 0}));
    dGeomID over = cube_at(0, 2, 0).geom;
    ck_assert(ask_distance(over, terrain, INFINITY, 4).count == 4 &&
              ask_cast(over, terrain, (Vec3){0, -9, 0}).count == 1);
    dGeomTriMeshSetCallback(terrain, refuse_all);
    ck_assert(ask_distance(over, terrain, INFINITY, 4).count == 0 &&
              ask_cast(over, terrain, (Vec3){0, -9, 0}).count == 0);
}
END_TEST

START_TEST(a_field_that_wraps_is_met_anywhere_and_never_for_ever)
{
    ground.heights[5 * SIDE + 6] = 1; /* a peak at x = 0, z = -0.5 */
    make_field(true, false);
    dGeomID cube = cube_at(600, 1000.5, -60.5).geom;
    ck_assert_double_eq_tol(ask_distance(cube, terrain, INFINITY, 1).at[0].depth, -999, 1e-3);
    dGeomSetPosition(cube, 601, 1, -60.5f);
    ck_assert_double_eq_tol(ask_cast(cube, terrain, (Vec3){1e20, 0, 0}).at[0].depth, 4.25, 1e-3);
    dGeomSetPosition(cube, 603, 1, -57);
    ck_assert_int_eq(ask_cast(cube, terrain, (Vec3){1e20, 1e19, 0}).count, 0);
    ck_assert_int_eq(message_count, 0);
}
END_TEST

START_TEST(bad_heights_are_left_out)
{
    ground.heights[6 * SIDE + 6] = NAN;
    make_field(false, false);
    dGeomID cube = cube_at(0, 2, 0).geom;
    ck_assert_double_eq_tol(ask_distance(cube, terrain, INFINITY, 1).at[0].depth, -1.5, 1e-5);
    ck_assert_double_eq_tol(ask_cast(cube, terrain, (Vec3){0, -9, 0}).at[0].depth, 1.5, 1e-5);
    ck_assert(message_count == 1 && strstr(last_message, "NaN"));
}
END_TEST

TCase *terrain_query_tests(void)
{
    TCase *tests = ground_case("terrain_queries");
    tcase_add_loop_test(tests, distances_to_terrain_are_true, 0, 4);
    tcase_add_loop_test(tests, casts_stop_on_terrain, 0, 2);
    tcase_add_loop_test(tests, level_ground_acts_as_a_plane, 0, 2);
    tcase_add_loop_test(tests, a_corner_gives_contacts_with_the_floor_and_the_wall, 0, 2);
    tcase_add_test(tests, a_triangle_is_met_from_behind_too);
    tcase_add_loop_test(tests, of_a_two_sided_sheet_the_front_is_named, 0, 2);
    tcase_add_test(tests, the_triangle_callback_is_asked);
    tcase_add_test(tests, a_field_that_wraps_is_met_anywhere_and_never_for_ever);
    tcase_add_test(tests, bad_heights_are_left_out);
    return tests;
}

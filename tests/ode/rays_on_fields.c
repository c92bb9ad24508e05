/* A ray against a heightfield, through ODE. */
#include "grounds.h"

static dGeomID ray;

static void make_ray(void) { ray = dCreateRay(NULL, 10); }
static void destroy_ray(void) { dGeomDestroy(ray); }

static Answer shoot(Vec3 from, Vec3 way)
{
    dGeomRaySet(ray, (dReal)from.x, (dReal)from.y, (dReal)from.z, (dReal)way.x, (dReal)way.y, (dReal)way.z);
    return collide(ray, terrain);
}

START_TEST(a_hit_is_stocks_in_either_order)
{
    Random random = seeded(2600);
    roughen(2601);
    make_field(false, true);
    Pose world = _i ? random_pose(&random, 5) : pose_at((Vec3){0, 0, 0});
    place(terrain, world);
    int hits = 0;
    for (int i = 0; i < 50; i++) {
        Vec3 from = transform(&world, add((Vec3){0, 2, 0}, random_direction(&random)));
        Vec3 way = rotate(&world.rotation, add((Vec3){0, -3, 0}, random_direction(&random)));
        odesat_set_option("pairs", "convex");
        Answer stock = shoot(from, way);
        odesat_set_option("pairs", "all");
        const Answer ours[2] = {shoot(from, way), collide(terrain, ray)};
        ck_assert(ours[0].count == 1 && ours[1].count == 1 && ours[0].at[0].depth == ours[1].at[0].depth);
        assert_near(ours[0].at[0].normal, neg(ours[1].at[0].normal), 1e-12);
        if (stock.count == 0) continue;
        hits++;
        assert_near(ours[0].at[0].position, stock.at[0].position, 1e-4);
        assert_near(ours[0].at[0].normal, stock.at[0].normal, 1e-4);
        ck_assert_double_eq_tol(ours[0].at[0].depth, stock.at[0].depth, 1e-4);
    }
    ck_assert_int_gt(hits, 40);
    ck_assert_uint_eq(odesat_get_counter("ray_heightfield_calls"), 100);
}
END_TEST

START_TEST(an_endless_ray_goes_on_over_a_field_that_wraps_and_still_ends)
{
    make_field(_i, false);
    dGeomRaySetLength(ray, dInfinity);
    Answer far = shoot((Vec3){0, 1, 0}, (Vec3){-600, -1, 800});
    ck_assert_int_eq(far.count, _i);
    if (_i) assert_near(far.at[0].position, ((Vec3){-600, 0, 800}), 0.01);
    ck_assert_int_eq(shoot((Vec3){0, 1, 0}, (Vec3){1, 0, 0.3}).count + shoot((Vec3){0, 1, 0}, (Vec3){1, 1e-3, 0}).count,
                     0);
}
END_TEST

START_TEST(a_ray_passes_through_the_hole_at_a_height_that_is_not_finite)
{
    ground.heights[VERTICES / 2] = _i ? NAN : INFINITY;
    make_field(false, false);
    ck_assert_int_eq(shoot((Vec3){0.1, 1, 0.1}, (Vec3){0, -1, 0}).count, 0);
    ck_assert_double_eq_tol(shoot((Vec3){-1, 0.2, 0.1}, (Vec3){10, -1, 0}).at[0].position.x, 1, 1e-5);
    ck_assert_int_eq(message_count, 1);
}
END_TEST

START_TEST(a_ray_that_is_not_finite_gets_no_contact_and_one_warning)
{
    make_field(true, false);
    ck_assert_int_eq(shoot((Vec3){0.1, 1, 0.1}, (Vec3){0, -1, 0}).count, 1);
    ((dReal *)(_i % 2 ? dGeomGetPosition(ray) : dGeomGetRotation(ray)))[2] = _i / 2 ? NAN : INFINITY;
    ck_assert_int_eq(collide(ray, terrain).count + collide(terrain, ray).count, 0);
    ck_assert_int_eq(message_count, 1);
}
END_TEST

TCase *ray_on_field_tests(void)
{
    TCase *tests = ground_case("rays_on_fields");
    tcase_add_checked_fixture(tests, make_ray, destroy_ray);
    tcase_add_loop_test(tests, a_hit_is_stocks_in_either_order, 0, 2);
    tcase_add_loop_test(tests, an_endless_ray_goes_on_over_a_field_that_wraps_and_still_ends, 0, 2);
    tcase_add_loop_test(tests, a_ray_passes_through_the_hole_at_a_height_that_is_not_finite, 0, 2);
    tcase_add_loop_test(tests, a_ray_that_is_not_finite_gets_no_contact_and_one_warning, 0, 4);
    return tests;
}

/* One warning, and then the safer answer. */
#include "fixture.h"

static int previous_calls;

/* Stands for stock: one good contact, and one with the zero normal that would abort the solver. */
static int previous_collider(dGeomID first, dGeomID second, int flags, dContactGeom *contacts, int skip)
{
    previous_calls++;
    contacts[0] = (dContactGeom){.depth = 0};
    *(dContactGeom *)((char *)contacts + skip) = (dContactGeom){.normal = {1, 0, 0}, .depth = 0.25f};
    return 2;
}

static void install_over_previous(void)
{
    dSetColliderOverride(dConvexClass, dConvexClass, previous_collider);
    ck_assert_int_eq(odesat_install(), 0);
}

static void assert_warned_once(const char *words)
{
    ck_assert_int_eq(message_count, 1);
    ck_assert_msg(strstr(last_message, words), "the message was: %s", last_message);
}

static void assert_previous_answers(dGeomID first, dGeomID second)
{
    for (int i = 0; i < 3; i++) {
        Answer answer = collide(first, second);
        ck_assert(answer.count == 1 && answer.at[0].depth == 0.25);
    }
}

START_TEST(what_is_not_finite_gets_no_contacts)
{
    enum { POINT, POSITION, ROTATION };
    Convex upper = cube_at(0, 0, 0.9);
    dGeomID floors[] = {cube_at(0, 0, 0).geom, dCreateBox(NULL, 1, 1, 1), dCreatePlane(NULL, 0, 0, 1, 0.5f)};
    for (int i = 0; i < 3; i++) ck_assert_int_eq(collide(upper.geom, floors[i]).count, 4);
    dReal *numbers = _i / 2 == POINT
                         ? upper.points + 1
                         : (dReal *)(_i / 2 == POSITION ? dGeomGetPosition(upper.geom) : dGeomGetRotation(upper.geom));
    dReal good = numbers[1];
    numbers[1] = _i % 2 ? NAN : -INFINITY;
    for (int i = 0; i < 6; i++) ck_assert_int_eq(collide(upper.geom, floors[i % 3]).count, 0);
    assert_warned_once(_i / 2 == POINT ? "point" : "pose");
    ck_assert_int_eq(previous_calls, 0);
    numbers[1] = good;
    for (int i = 0; i < 3; i++) ck_assert_int_eq(collide(upper.geom, floors[i]).count, 4);
    for (int i = 1; i < 3; i++) dGeomDestroy(floors[i]);
}
END_TEST

enum { SPHERE, CAPSULE, CYLINDER, RAY, PARTNERS };

/* ODE's setters assert on such sizes, but not in all builds. So the size is written over a valid one. */
static dGeomID partner_with_size(int kind, dReal size)
{
    const dReal mark = 0.4375f;
    dGeomID geom = kind == SPHERE     ? dCreateSphere(NULL, mark)
                   : kind == CAPSULE  ? dCreateCapsule(NULL, 0.3f, mark)
                   : kind == CYLINDER ? dCreateCylinder(NULL, mark, 1)
                                      : dCreateRay(NULL, mark);
    dReal *field = (dReal *)geom;
    while (memcmp(field, &mark, sizeof mark) != 0) field++;
    *field = size;
    dGeomSetPosition(geom, 0.1f, 0, 0.4f);
    return geom;
}

START_TEST(a_negative_or_nan_size_gets_no_contacts)
{
    dGeomID cube = cube_at(0, 0, 0).geom;
    dGeomID good = partner_with_size(_i / 2, 0.5f);
    dGeomID bad = partner_with_size(_i / 2, _i % 2 ? NAN : -0.5f);
    ck_assert_int_gt(collide(cube, good).count, 0);
    ck_assert_int_eq(collide(cube, bad).count + collide(bad, cube).count, 0);
    assert_warned_once("negative");
    dGeomDestroy(good);
    dGeomDestroy(bad);
}
END_TEST

START_TEST(a_bad_size_gets_no_contacts_from_a_cylinder_either)
{
    dGeomID drum = dCreateCylinder(NULL, 1, 1);
    dGeomID bad = partner_with_size(CAPSULE + _i / 2, _i % 2 ? NAN : -0.5f);
    ck_assert_int_eq(collide(drum, bad).count + collide(bad, drum).count, 0);
    assert_warned_once("negative");
    dGeomDestroy(drum);
    dGeomDestroy(bad);
}
END_TEST

START_TEST(a_size_of_zero_is_a_thin_shape)
{
    const double depths[] = {0.1, 0.4, 0.4};
    dGeomID thin = partner_with_size(_i, 0);
    ck_assert_double_eq_tol(collide(cube_at(0, 0, 0).geom, thin).at[0].depth, depths[_i], 1e-5);
    ck_assert_int_eq(message_count, 0);
    dGeomDestroy(thin);
}
END_TEST

START_TEST(a_round_shape_or_a_ray_that_is_not_finite_gets_no_contacts)
{
    dGeomID cube = cube_at(0, 0, 0).geom;
    dGeomID partner = partner_with_size(_i / 4, 0.5f);
    ck_assert_int_gt(collide(cube, partner).count, 0);
    dReal *numbers = (dReal *)(_i % 2 ? dGeomGetPosition(partner) : dGeomGetRotation(cube));
    numbers[2] = _i / 2 % 2 ? NAN : INFINITY;
    ck_assert_int_eq(collide(cube, partner).count, 0);
    assert_warned_once("pose");
    dGeomDestroy(partner);
}
END_TEST

/* dGeomRaySet leaves a matrix that is no rotation. */
START_TEST(a_ray_needs_only_its_direction)
{
    dGeomID cube = cube_at(0, 0, 0).geom;
    dGeomID ray = dCreateRay(NULL, 10);
    dGeomRaySet(ray, 2, 2, 0.1f, 1, -0.9f, 0);
    ck_assert_int_eq(collide(ray, cube).count, 0);
    ck_assert_uint_eq(odesat_get_counter("hulls_built"), 0);
    dGeomRaySet(ray, 2, 2, 0.1f, -1, -0.9f, 0);
    dGeomSetRotation(cube, (dMatrix3){1.05f, 0, 0, 0, 0, 1.05f, 0, 0, 0, 0, 1, 0});
    assert_near(collide(ray, cube).at[0].position, ((Vec3){1.0 / 3, 0.5, 0.1}), 1e-5);
    ck_assert_int_eq(message_count, 0);
    dGeomDestroy(ray);
}
END_TEST

START_TEST(a_matrix_that_is_no_rotation_is_refused_or_repaired_for_every_partner)
{
    dGeomID cube = cube_at(0, 0, 0.99).geom;
    dGeomID floors[] = {cube_at(0, 0, 0).geom, dCreateBox(NULL, 3, 3, 1), dCreatePlane(NULL, 0, 0, 1, 0.5f)};
    dGeomSetRotation(cube, (dMatrix3){1.05f, 0, 0, 0, 0, 1.05f, 0, 0, 0, 0, 1, 0});
    Answer answer = collide(cube, floors[_i]);
    ck_assert_double_eq_tol(spanned_area(&answer), 1, 1e-5);
    ck_assert_int_eq(message_count, 0);
    dGeomSetRotation(cube, (dMatrix3){3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0});
    ck_assert_int_eq(collide(cube, floors[_i]).count, 0);
    assert_warned_once("not a rotation");
    for (int i = 1; i < 3; i++) dGeomDestroy(floors[i]);
}
END_TEST

START_TEST(the_largest_hull_is_ours_and_one_point_more_is_not)
{
    enum { MOST = 1 << 22 };
    Convex cube = cube_at(0, 0, 0);
    Convex filled = cube_at(0, 0, 0.9);
    dReal *points = must_allocate(MOST + 1, 3 * sizeof *points);
    memset(points, 0, (MOST + 1) * (3 * sizeof *points));
    memcpy(points + 3 * (ptrdiff_t)(MOST - 8), cube.points, 8 * (3 * sizeof *points));
    set_points(filled.geom, points, MOST + 1);
    assert_previous_answers(filled.geom, cube.geom);
    assert_warned_once("4,194,304");
    set_points(filled.geom, points, MOST);
    Answer answer = collide(filled.geom, cube.geom);
    ck_assert_int_eq(answer.count, 4);
    ck_assert_double_eq_tol(answer.at[0].depth, 0.1, 1e-5);
    free(points);
}
END_TEST

START_TEST(a_hull_over_the_memory_limit_is_built_only_once)
{
    Random random = seeded(3);
    odesat_set_option("memory_limit", "1M");
    assert_previous_answers(convex_of(cloud_ball(&random, 1500, (Vec3){1, 1, 1}), (Vec3){0, 0, 1}).geom,
                            cube_at(0, 0, 0).geom);
    assert_warned_once("ODESAT_MEMORY_LIMIT");
    ck_assert_uint_eq(odesat_get_counter("hulls_built"), 1);
    ck_assert_uint_le(odesat_get_counter("hull_bytes") + odesat_get_counter("pair_bytes"), 1 << 20);
}
END_TEST

/* One failure is made good by a second try. If memory stays short, the previous collider answers. */
START_TEST(every_failed_allocation_is_survived)
{
    Random random = seeded(4);
    dGeomID ball = convex_of(cloud_named("ball200", &random), (Vec3){0, 0, 1.3}).geom;
    dGeomID cube = cube_at(0, 0, 0).geom;
    double depth = collide(ball, cube).at[0].depth;
    int failures = 0;
    for (;; failures++) {
        ck_assert_int_eq(odesat_install(), 0); /* empties the caches */
        allocations_until_failure = failures;
        failure_lasts = _i;
        Answer answer = collide(ball, cube);
        bool has_failed = failure_count > 0;
        allocations_until_failure = -1;
        failure_count = 0;
        if (!has_failed) break;
        ck_assert_double_eq(answer.at[0].depth, _i ? 0.25 : depth);
        ck_assert_double_eq(collide(ball, cube).at[0].depth, depth);
    }
    ck_assert_int_gt(failures, 10);
    if (_i) assert_warned_once("out of memory");
    else ck_assert_int_eq(message_count, 0);
}
END_TEST

START_TEST(a_failed_allocation_releases_the_stored_hulls)
{
    Random random = seeded(9);
    dGeomID cube = cube_at(0, 0, 0).geom;
    for (int i = 0; i < 200; i++) collide(convex_of(cloud_named("complex", &random), (Vec3){0, 0, 1}).geom, cube);
    ck_assert_uint_gt(odesat_get_counter("hull_bytes"), 1 << 20);
    dGeomID last = convex_of(cloud_named("complex", &random), (Vec3){0, 0, 1}).geom;
    allocations_until_failure = 0;
    ck_assert_int_gt(collide(last, cube).count, 0);
    ck_assert_uint_lt(odesat_get_counter("hull_bytes"), 1 << 17);
}
END_TEST

/* An override for a space takes from ODE's table the symmetry by which it is found. */
START_TEST(with_no_known_collider_to_fall_back_on_an_oversized_hull_is_served)
{
    Random random = seeded(10);
    odesat_uninstall();
    dSetColliderOverride(dSphereClass, dFirstSpaceClass, NULL);
    odesat_set_option("memory_limit", "1M");
    ck_assert_int_eq(odesat_install(), 0);
    Convex ball = convex_of(cloud_ball(&random, 5000, (Vec3){1, 1, 1}), (Vec3){0, 0, 1.4});
    ck_assert_double_eq_tol(collide(ball.geom, cube_at(0, 0, 0).geom).at[0].depth, 0.1, 5e-3);
    ck_assert_int_eq(message_count, 0);
}
END_TEST

START_TEST(the_steady_path_allocates_nothing)
{
    dGeomID upper = cube_at(0, 0, 0.9).geom;
    dGeomID lower = cube_at(0, 0, 0).geom;
    for (int i = 0; i < 60; i++) { /* until the hull has its tables */
        dGeomSetPosition(upper, (dReal)(0.01 * i), 0, 0.9f);
        collide(upper, lower);
    }
    allocations_until_failure = 0;
    for (int i = 0; i < 100; i++) {
        dGeomSetPosition(upper, (dReal)(i * i * 1e-4), 0, 0.9f);
        collide(upper, lower);
    }
    int left = allocations_until_failure;
    allocations_until_failure = -1;
    ck_assert_int_eq(left, 0);
}
END_TEST

TCase *bad_input_tests(void)
{
    TCase *tests = ode_case("bad_input");
    tcase_add_checked_fixture(tests, install_over_previous, NULL);
    tcase_add_loop_test(tests, what_is_not_finite_gets_no_contacts, 0, 6);
    tcase_add_loop_test(tests, a_matrix_that_is_no_rotation_is_refused_or_repaired_for_every_partner, 0, 3);
    tcase_add_loop_test(tests, a_negative_or_nan_size_gets_no_contacts, 0, 2 * PARTNERS);
    tcase_add_loop_test(tests, a_bad_size_gets_no_contacts_from_a_cylinder_either, 0, 4);
    tcase_add_loop_test(tests, a_size_of_zero_is_a_thin_shape, 0, RAY);
    tcase_add_loop_test(tests, a_round_shape_or_a_ray_that_is_not_finite_gets_no_contacts, 0, 4 * PARTNERS);
    tcase_add_test(tests, a_ray_needs_only_its_direction);
    tcase_add_test(tests, the_largest_hull_is_ours_and_one_point_more_is_not);
    tcase_add_test(tests, a_hull_over_the_memory_limit_is_built_only_once);
    tcase_add_loop_test(tests, every_failed_allocation_is_survived, 0, 2);
    tcase_add_test(tests, a_failed_allocation_releases_the_stored_hulls);
    tcase_add_test(tests, with_no_known_collider_to_fall_back_on_an_oversized_hull_is_served);
    tcase_add_test(tests, the_steady_path_allocates_nothing);
    return tests;
}

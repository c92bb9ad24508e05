/* Hulls from points, and their mass. */
#include "fixture.h"
#include "support/rig.h"

static odesat_hull *hull_of(Cloud cloud, unsigned max_points, unsigned flags)
{
    odesat_hull *hull =
        odesat_hull_create(cloud.points, (size_t)cloud.count, 0, max_points, flags | ODESAT_HULL_DOUBLES);
    cloud_free(&cloud);
    return hull;
}

static Vec3 vec_from(const dReal *v) { return (Vec3){v[0], v[1], v[2]}; }

static void assert_mass(odesat_hull *hull, const dMass *expected)
{
    dMass mass;
    odesat_hull_mass(hull, 2.5f, &mass);
    double tolerance = 10 * ROUNDING * expected->I[0];
    ck_assert_double_eq_tol(mass.mass, expected->mass, 10 * ROUNDING * expected->mass);
    ck_assert_double_eq_tol(2.5 * odesat_hull_volume(hull), mass.mass, ROUNDING * mass.mass);
    assert_near(vec_from(mass.c), vec_from(expected->c), ROUNDING);
    for (ptrdiff_t row = 0; row < 3; row++)
        assert_near(vec_from(mass.I + 4 * row), vec_from(expected->I + 4 * row), tolerance);
    ck_assert(dMassCheck(&mass));
    odesat_hull_destroy(hull);
}

START_TEST(a_turned_and_shifted_box_has_odes_own_mass)
{
    dMass expected;
    dMatrix3 turn;
    dRFromEulerAngles(turn, 0.4f, -1, 2);
    dMassSetBox(&expected, 2.5f, 1, 2, 3);
    dMassRotate(&expected, turn);
    if (!_i) dMassTranslate(&expected, 4, -1, 2);
    Cloud cloud = cloud_box((Vec3){0.5, 1, 1.5});
    const Pose pose = {{{vec_from(turn), vec_from(turn + 4), vec_from(turn + 8)}}, {4, -1, 2}};
    for (int i = 0; i < 8; i++) cloud.points[i] = transform(&pose, cloud.points[i]);
    odesat_hull *hull = hull_of(cloud, 0, _i ? ODESAT_HULL_CENTERED : 0);
    dReal center[3];
    odesat_hull_center(hull, center);
    assert_near(vec_from(center), pose.position, ROUNDING);
    assert_mass(hull, &expected);
}
END_TEST

START_TEST(a_pyramid_and_a_prism_have_their_closed_forms)
{
    const double a = 2;
    const double h = 3;
    const double n = 7;
    const double r = 1.5;
    dMass expected;
    double m = 2.5 * a * a * h / 3;
    double across = m * (a * a / 20 + h * h / 10);
    dMassSetParameters(&expected, m, 0, 0, h / 4, across, across, m * a * a / 10, 0, 0, 0);
    assert_mass(hull_of(cloud_of((Vec3[]){{1, 1, 0}, {1, -1, 0}, {-1, 1, 0}, {-1, -1, 0}, {0, 0, h}}, 5), 0, 0),
                &expected);

    m = 2.5 * h * n * r * r * sin(2 * PI / n) / 2;
    double axial = m * r * r * (2 + cos(2 * PI / n)) / 6;
    across = axial / 2 + m * h * h / 12;
    dMassSetParameters(&expected, m, 0, 0, 0, across, across, axial, 0, 0, 0);
    assert_mass(hull_of(cloud_prism((int)n, r, h / 2), 0, 0), &expected);
}
END_TEST

START_TEST(the_arrays_describe_a_closed_outward_surface)
{
    static const char *const names[] = {"lattice", "complex", "cone", "noisy", "distant", "ball3000"};
    Random random = seeded(6);
    odesat_hull *hull = hull_of(cloud_named(names[_i], &random), 0, ODESAT_HULL_CENTERED);
    unsigned point_count;
    unsigned plane_count;
    unsigned corners = 0;
    const dReal *points = odesat_hull_points(hull, &point_count);
    const dReal *plane = odesat_hull_planes(hull, &plane_count);
    const unsigned *polygon = odesat_hull_polygons(hull);
    for (unsigned face = 0; face < plane_count; face++, plane += 4, corners += *polygon, polygon += *polygon + 1) {
        double highest = -INFINITY;
        for (size_t i = 0; i < point_count; i++) highest = max(highest, dot(vec_from(plane), vec_from(points + 3 * i)));
        ck_assert(fabs(length(vec_from(plane)) - 1) < ROUNDING && plane[3] > 0 && fabs(highest - plane[3]) < 1e-5);
        Vec3 first[3];
        for (size_t i = 0; i < *polygon; i++) {
            Vec3 corner = vec_from(points + 3 * (size_t)polygon[1 + i]);
            if (fabs(dot(vec_from(plane), corner) - plane[3]) > 1e-5) ck_abort_msg("a corner is off its plane");
            if (i < 3) first[i] = corner;
        }
        ck_assert_double_gt(dot(first[0], cross(first[1], first[2])), 0);
    }
    ck_assert_uint_eq(point_count + plane_count, corners / 2 + 2);
    odesat_hull_destroy(hull);
}
END_TEST

START_TEST(a_cut_down_hull_keeps_most_of_the_volume)
{
    static const struct {
        unsigned points;
        double share;
    } cuts[] = {{4, 0.02}, {16, 0.5}, {64, 0.85}};
    Random random = seeded(7);
    odesat_hull *hull = hull_of(cloud_ball(&random, 5000, (Vec3){3, 1, 0.5}), cuts[_i].points, 0);
    unsigned count;
    odesat_hull_points(hull, &count);
    ck_assert_uint_eq(count, cuts[_i].points);
    ck_assert(odesat_hull_volume(hull) > cuts[_i].share * 2 * PI && odesat_hull_volume(hull) < 2 * PI);
    odesat_hull_destroy(hull);
}
END_TEST

START_TEST(points_are_read_at_any_stride)
{
    enum { STRIDE = 23 };
    char buffer[8 * STRIDE];
    memset(buffer, 0xFF, sizeof buffer);
    for (ptrdiff_t i = 0; i < 8; i++)
        memcpy(buffer + i * STRIDE, (float[]){i & 1 ? 1 : 0, i & 2 ? 2 : 0, i & 4 ? 3 : 0}, 12);
    odesat_hull *hull = odesat_hull_create(buffer, 8, STRIDE, 0, ODESAT_HULL_FLOATS);
    ck_assert_double_eq_tol(odesat_hull_volume(hull), 6, ROUNDING);
    odesat_hull_destroy(hull);
}
END_TEST

START_TEST(bad_input_is_refused_with_its_reason)
{
    Random random = seeded(8);
    Cloud cube = cloud_named("cube", NULL);
#define REFUSED(call, words) ck_assert(!(call) && strstr(last_message, words))
    REFUSED(hull_of(cloud_named("flat", &random), 0, 0), "no volume");
    REFUSED(hull_of(cloud_named("point", &random), 0, 0), "4 to");
    REFUSED(hull_of(cloud_named("cube", NULL), 3, 0), "max_points");
    REFUSED(hull_of(cloud_named("cube", NULL), 0, 1024), "flags");
    REFUSED(odesat_hull_create(cube.points, 8, 3, 0, 0), "bytes");
    cube.points[2].x = NAN;
    REFUSED(hull_of(cube, 0, 0), "NaN");
}
END_TEST

START_TEST(a_created_hull_is_not_built_again_and_answers_as_a_copy_would)
{
    Random random = seeded(12);
    odesat_hull *hull = hull_of(cloud_named("complex", &random), 0, ODESAT_HULL_CENTERED);
    ck_assert_int_eq(odesat_install(), 0);
    odesat_set_option("cache", "off");
    Cloud copy = {must_allocate(32, sizeof(Vec3)), 32};
    for (ptrdiff_t i = 0; i < 32; i++) copy.points[i] = vec_from(odesat_hull_points(hull, NULL) + 3 * i);
    dGeomID geom = odesat_hull_create_geom(hull, NULL);
    dGeomID box = dCreateBox(NULL, 1, 1, 1);
    Answer answer = collide(geom, box);
    ck_assert_int_gt(answer.count, 0);
    ck_assert_uint_eq(odesat_get_counter("hulls_built"), 0);
    dGeomDestroy(geom);
    odesat_hull_destroy(hull);
    Answer again = collide(convex_of(copy, (Vec3){0, 0, 0}).geom, box);
    ck_assert_uint_eq(odesat_get_counter("hulls_built"), 1);
    ck_assert(same_bits(&answer, &again));
    dGeomDestroy(box);
}
END_TEST

TCase *hull_array_tests(void)
{
    TCase *tests = ode_case("hull_arrays");
    tcase_add_loop_test(tests, a_turned_and_shifted_box_has_odes_own_mass, 0, 2);
    tcase_add_test(tests, a_pyramid_and_a_prism_have_their_closed_forms);
    tcase_add_loop_test(tests, the_arrays_describe_a_closed_outward_surface, 0, 6);
    tcase_add_loop_test(tests, a_cut_down_hull_keeps_most_of_the_volume, 0, 3);
    tcase_add_test(tests, points_are_read_at_any_stride);
    tcase_add_test(tests, bad_input_is_refused_with_its_reason);
    tcase_add_test(tests, a_created_hull_is_not_built_again_and_answers_as_a_copy_would);
    return tests;
}

/* Prepared hulls. */
#include "shape/hull.h"
#include "support/suite.h"

#include <stdlib.h>

static Hull *prepare(Cloud cloud)
{
    Hull *hull = NULL;
    ck_assert_int_eq(ods_hull_from_points(cloud.points, cloud.count, &hull), STATUS_OK);
    return hull;
}

static const struct {
    const char *name;
    int vertices, faces;
} COUNTS[] = {{"cube", 8, 6},      {"lattice", 8, 6}, {"cylinder", 64, 34}, {"cone", 41, 41},
              {"complex", 32, 60}, {"line", 8, 6},    {"point", 8, 6}};

START_TEST(coplanar_faces_are_merged_and_spare_points_dropped)
{
    Random random = {1};
    Cloud cloud = cloud_named(COUNTS[_i].name, &random);
    Hull *hull = prepare(cloud);
    ck_assert_int_eq(hull->vertex_count, COUNTS[_i].vertices);
    ck_assert_int_eq(hull->face_count, COUNTS[_i].faces);
    free(hull);
    cloud_free(&cloud);
}
END_TEST

static const char *const SHAPES[] = {"rock",  "dome", "noisy",   "warped", "spike",
                                     "blade", "flat", "distant", "egg",    "prism2400"};

START_TEST(planes_hold_every_point_and_the_inscribed_sphere)
{
    Random random = seeded(_i);
    Cloud cloud = cloud_named(SHAPES[_i], &random);
    Hull *hull = prepare(cloud);
    for (int f = 0; f < hull->face_count; f++) {
        const Face *face = &hull->faces[f];
        double highest = -INFINITY;
        for (int i = 0; i < cloud.count; i++)
            highest = max(highest, dot(face->normal, sub(cloud.points[i], hull->center)));
        ck_assert_double_eq_tol(highest, face->offset, HULL_FUZZ * hull->radius);
        ck_assert_double_ge(face->offset, hull->inner_radius);
    }
    free(hull);
    cloud_free(&cloud);
}
END_TEST

START_TEST(a_finely_divided_box_is_six_faces)
{
    enum { SIDE = 17 };
    Cloud cloud = {must_allocate((size_t)SIDE * SIDE * SIDE, sizeof(Vec3)), 0};
    for (int x = 0; x < SIDE; x++)
        for (int y = 0; y < SIDE; y++)
            for (int z = 0; z < SIDE; z++) cloud.points[cloud.count++] = (Vec3){x, y, z};
    Hull *hull = prepare(cloud);
    ck_assert_int_eq(hull->face_count, 6);
    ck_assert_double_eq_tol(hull->inner_radius, 8, 1e-4);
    free(hull);
    cloud_free(&cloud);
}
END_TEST

START_TEST(points_that_are_not_finite_are_refused)
{
    const double bad[] = {NAN, INFINITY, -1e200};
    Cloud cloud = cloud_box((Vec3){1, 1, 1});
    Hull *hull = NULL;
    cloud.points[5].y = bad[_i];
    ck_assert_int_eq(ods_hull_from_points(cloud.points, cloud.count, &hull), STATUS_BAD_POINTS);
    ck_assert_int_eq(ods_hull_from_box(cloud.points[5], &hull), STATUS_BAD_POINTS);
    cloud_free(&cloud);
}
END_TEST

TCase *hull_tests(void)
{
    TCase *tests = tcase_create("hulls");
    tcase_add_loop_test(tests, coplanar_faces_are_merged_and_spare_points_dropped, 0, COUNT_OF(COUNTS));
    tcase_add_loop_test(tests, planes_hold_every_point_and_the_inscribed_sphere, 0, COUNT_OF(SHAPES));
    tcase_add_test(tests, a_finely_divided_box_is_six_faces);
    tcase_add_loop_test(tests, points_that_are_not_finite_are_refused, 0, 3);
    return tests;
}

/* Prepared hulls. */
#include "hull/exact.h"
#include "hull/indexes.h"
#include "hull/tables.h"
#include "support/rig.h"
#include "support/suite.h"
#include "support/validate.h"

/* Takes over the cloud. The hull has passed the validator. */
static Hull *prepare(Cloud cloud)
{
    Hull *hull = rig_hull_of(cloud);
    assert_no_fault(rig_hull_fault(hull, cloud));
    cloud_free(&cloud);
    return hull;
}

static Cloud turned_about(Cloud cloud, Random *random, bool to_floats)
{
    Pose pose = random_pose(random, 0.5);
    for (int i = 0; i < cloud.count; i++) {
        Vec3 p = transform(&pose, cloud.points[i]);
        volatile float parts[3] = {(float)p.x, (float)p.y, (float)p.z};
        cloud.points[i] = to_floats ? (Vec3){parts[0], parts[1], parts[2]} : p;
    }
    return cloud;
}

static const struct {
    const char *name;
    int vertices, faces;
} COUNTS[] = {{"cube", 8, 6},      {"lattice", 8, 6}, {"cylinder", 64, 34}, {"cone", 41, 41},
              {"complex", 32, 60}, {"line", 8, 6},    {"point", 8, 6},      {"prism5000", 5000, 2502}};

START_TEST(coplanar_faces_are_merged_and_spare_points_dropped)
{
    Random random = {1};
    for (int rotated = 0; rotated < 2; rotated++) {
        Cloud cloud = cloud_named(COUNTS[_i].name, &random);
        Hull *hull = prepare(rotated ? turned_about(cloud, &random, false) : cloud);
        ck_assert_int_eq(hull->vertex_count, COUNTS[_i].vertices);
        ck_assert_int_eq(hull->face_count, COUNTS[_i].faces);
        free(hull);
    }
}
END_TEST

START_TEST(a_box_in_single_precision_is_six_faces)
{
    Random random = seeded(40);
    for (int i = 0; i < 100; i++) {
        Hull *hull = prepare(turned_about(cloud_named(i % 2 ? "cube" : "lattice", NULL), &random, true));
        ck_assert_int_eq(hull->face_count, 6);
        free(hull);
    }
}
END_TEST

static const char *const SHAPES[] = {"rock", "dome",    "noisy", "warped",   "spike",   "blade",
                                     "flat", "distant", "egg",   "splinter", "lattice", "prism600"};

/* Noise from far below the merging tolerance to far above it, on shapes from round to nearly flat. */
START_TEST(every_hull_is_valid_and_has_qhulls_extents)
{
    Random random = seeded(_i);
    for (int round = 0; round < 40; round++) {
        Cloud cloud = cloud_named(SHAPES[_i], &random);
        double noise = pow(10, random_real(&random, -14, -3));
        double squash = round % 4 ? 1 : pow(10, random_real(&random, -10, 0));
        for (Vec3 *p = cloud.points; p < cloud.points + cloud.count; p++) {
            *p = add_scaled(*p, random_direction(&random), noise);
            p->z *= squash;
        }
        Solid solid = solid_of(round % 3 ? turned_about(cloud, &random, round % 2) : cloud);
        Hull *hull = prepare(cloud_of(solid.cloud.points, solid.cloud.count));
        for (int f = 0; f < solid.normal_count; f++) {
            double extent = -INFINITY;
            for (int i = 0; i < hull->vertex_count; i++)
                extent = max(extent, dot(solid.normals[f], add(hull->vertices[i], hull->bounds.center)));
            if (fabs(extent - solid.offsets[f]) > HULL_FUZZ * hull->bounds.radius)
                ck_abort_msg("an extent is not Qhull's");
        }
        free(hull);
        solid_free(&solid);
    }
}
END_TEST

/* The climbs that fill the map keep off the apex, or they would take quadratic time. */
START_TEST(a_big_cones_cube_map_holds_its_supports)
{
    Random random = seeded(42);
    Hull *lean = prepare(turned_about(cloud_named("cone6000", NULL), &random, false));
    Hull *hull = ods_hull_with_tables(lean);
    for (int i = 0; i < 2000; i++) {
        Vec3 direction = random_direction(&random);
        double extent = -INFINITY;
        for (int k = 0; k < hull->vertex_count; k++) extent = max(dot(direction, hull->vertices[k]), extent);
        int hint = hull->cube_map[cube_map_cell(hull->cube_map_size, direction)];
        if (dot(direction, hull->vertices[hint]) < extent - 0.05) ck_abort_msg("a hint is far from the support");
    }
    free(hull);
    free(lean);
}
END_TEST

/* Up to about 10,900 vertices, the indices of a hull of triangles fit in 16 bits. */
START_TEST(a_hull_is_whole_on_either_side_of_the_limit_of_packing)
{
    Hull *hull = prepare(cloud_ball(&(Random){1}, _i ? 10960 : 10940, (Vec3){1, 1, 1}));
    ck_assert_int_eq(hull->packed_indices != NULL, _i == 0);
    free(hull);
}
END_TEST

START_TEST(the_validator_notices_damage)
{
    Cloud cloud = cloud_named("rock", NULL);
    Hull *lean = rig_hull_of(cloud);
    Hull *hull = ods_hull_with_tables(lean);
    if (_i == 0) hull->edges[3].half[0].next = hull->edges[3].half[1].next;
    if (_i == 1) hull->faces[2].offset -= 1e-4;
    if (_i == 2) hull->inner_radius *= 1.001;
    if (_i == 3) cloud.points[4] = scaled(cloud.points[4], 1.0001);
    if (_i == 4) hull->vertex_starts[0] = twin_of(hull->vertex_starts[0]);
    ck_assert_ptr_nonnull(hull_fault(hull, cloud.points, cloud.count));
    free(hull);
    free(lean);
    cloud_free(&cloud);
}
END_TEST

/* Three long vectors that span a known tiny volume: the rows of a matrix whose determinant no step changes. */
START_TEST(orientation_is_exact_for_the_smallest_volumes)
{
    Random random = seeded(41);
    for (int round = 0; round < 3000; round++) {
        double volume = (round % 3 - 1) * ldexp(1, round % 5 * 9);
        Vec3 rows[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, volume}};
        for (int step = 0; step < 400; step++) {
            int row = random_below(&random, 3);
            Vec3 next =
                add_scaled(rows[row], rows[(row + 1 + random_below(&random, 2)) % 3], random_below(&random, 9) - 4);
            if (length(next) < GRID_RADIUS) rows[row] = next;
        }
        double found = exact_orientation((Vec3){0, 0, 0}, rows[0], rows[1], rows[2]);
        if (found != volume) ck_abort_msg("%g in place of %g", found, volume);
    }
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
}
END_TEST

START_TEST(points_that_are_not_finite_are_refused)
{
    const double bad[] = {NAN, INFINITY, -1e200};
    Cloud cloud = cloud_box((Vec3){1, 1, 1});
    cloud.points[5].y = bad[_i];
    ck_assert_ptr_null(rig_hull_of(cloud));
    cloud_free(&cloud);
}
END_TEST

TCase *hull_tests(void)
{
    TCase *tests = tcase_create("hulls");
    tcase_add_loop_test(tests, coplanar_faces_are_merged_and_spare_points_dropped, 0, COUNT_OF(COUNTS));
    tcase_add_test(tests, a_box_in_single_precision_is_six_faces);
    tcase_add_loop_test(tests, every_hull_is_valid_and_has_qhulls_extents, 0, COUNT_OF(SHAPES));
    tcase_add_test(tests, a_big_cones_cube_map_holds_its_supports);
    tcase_add_loop_test(tests, a_hull_is_whole_on_either_side_of_the_limit_of_packing, 0, 2);
    tcase_add_loop_test(tests, the_validator_notices_damage, 0, 5);
    tcase_add_test(tests, orientation_is_exact_for_the_smallest_volumes);
    tcase_add_test(tests, a_finely_divided_box_is_six_faces);
    tcase_add_loop_test(tests, points_that_are_not_finite_are_refused, 0, 3);
    return tests;
}

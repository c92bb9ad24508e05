/* Spheres on trimeshes and heightfields: against the oracle, and in cases whose answers are known. */
#include "terrain_fixture.h"

static const struct {
    const char *name;
    bool is_level;
} GROUNDS[] = {{"level", true}, {"dunes"},           {"scree"},       {"gravel"},  {"slabs"},
               {"teeth"},       {"patchwork", true}, {"sheet", true}, {"terraces"}};

static Answer ask(ShapeKind kind, double radius, Vec3 center)
{
    body = (Body){NULL, pose_turned(center, (Vec3){0.6, 0, 0.8}, 1), SHAPE_SPHERE, {radius}};
    return rig_collide_ground(collider, &body, &ground, kind, pose_at((Vec3){1, 2, 3}), (QuerySettings){8});
}

static void assert_one_contact(const Answer *found, Vec3 normal, double depth)
{
    ck_assert_int_eq(found->count, 1);
    assert_near(found->at[0].normal, normal, 2e-3);
    ck_assert_double_eq_tol(found->at[0].depth, depth, 1e-6);
}

/* Past its middle, a sphere belongs to the underside of a two-sided sheet. */
START_TEST(dropped_spheres_meet_the_contract)
{
    static const double depths[] = {-3e-3, 5e-4, 4e-3, 0.02, 0.06, 0.3, 0.9, 1.5};
    static const double radii[] = {0.5, 0.04, 1.3};
    Random random = seeded(2200 + _i);
    ground = ground_named(GROUNDS[_i].name, &random);
    for (int i = 0; i < 480; i++) {
        double radius = radii[i % COUNT_OF(radii)];
        double reach = ground.half_width - radius - 0.5;
        double lift = radius * min(depths[i % COUNT_OF(depths)], strcmp(GROUNDS[_i].name, "sheet") == 0 ? 0.9 : 2);
        ShapeKind kind = ground.heights && random_below(&random, 2) ? SHAPE_HEIGHTFIELD : SHAPE_TRIMESH;
        body = (Body){NULL, random_pose(&random, 0), SHAPE_SPHERE, {radius}};
        body.pose.position = (Vec3){random_real(&random, -reach, reach), 0, random_real(&random, -reach, reach)};
        if (i % 5 == 0)
            body.pose.position.x = ground.cell * round(body.pose.position.x / ground.cell); /* over an edge */
        sink_into(&ground, &body, lift);
        int limit = 1 << random_below(&random, 5);
        Answer found =
            rig_collide_ground(collider, &body, &ground, kind, random_pose(&random, 20), (QuerySettings){limit});
        const char *fault =
            ground_fault(&body, &ground, (GroundTruth){lift, GROUNDS[_i].is_level, kind == SHAPE_HEIGHTFIELD}, &found);
        ck_assert_msg(!fault, "%s: radius %g, lift %g, on %s", fault, radius, lift, GROUNDS[_i].name);
        ck_assert_int_le(found.count, GROUNDS[_i].is_level ? 1 : limit);
    }
}
END_TEST

static double plateau(double x, double z, void *unused) { return (void)z, (void)unused, min(-x, 0); }
static double valley(double x, double z, void *slope) { return (void)z, *(double *)slope * fabs(x); }

START_TEST(the_normal_turns_as_a_sphere_goes_round_a_brink)
{
    ground = ground_grid(8, 0.5, plateau, NULL);
    for (int degrees = 0; degrees <= 45; degrees += 3) {
        Vec3 normal = {sin(degrees * PI / 180), cos(degrees * PI / 180), 0};
        Answer found = ask(_i ? SHAPE_HEIGHTFIELD : SHAPE_TRIMESH, 0.2,
                           add_scaled((Vec3){0, 0, 0.1 * degrees / 9}, normal, 0.195));
        assert_one_contact(&found, normal, 0.005);
    }
}
END_TEST

START_TEST(both_sides_of_a_valley_bear_a_sphere)
{
    double slope = _i ? 0.01 : 1;
    ground = ground_grid(8, 0.5, valley, &slope);
    Answer found = ask(SHAPE_HEIGHTFIELD, 0.3, (Vec3){0, 0.298 * hypot(1, slope), 0.1});
    ck_assert_int_eq(found.count, 2);
    for (int side = -1; side <= 1; side += 2)
        ck_assert_int_eq(count_with_normal(&found, unit((Vec3){side * slope, 1, 0})), 1);
}
END_TEST

START_TEST(an_open_edge_acts_as_floor_until_the_sphere_is_deep_beside_it)
{
    ShapeKind kind = _i ? SHAPE_HEIGHTFIELD : SHAPE_TRIMESH;
    ground = ground_grid(2, 1, NULL, NULL);
    Answer found = ask(kind, 0.5, (Vec3){1.03, 0.498, 0.3});
    assert_one_contact(&found, UP, sqrt(0.25 - 0.03 * 0.03) - 0.498);
    found = ask(kind, 0.5, (Vec3){1.36, 0.27, 0.3});
    assert_one_contact(&found, (Vec3){0.8, 0.6, 0}, 0.05);
    found = ask(kind, 0.5, (Vec3){1.39, -0.3, 0.3}); /* from below, it is not pulled up through the face */
    assert_one_contact(&found, (Vec3){1, 0, 0}, 0.01);
}
END_TEST

START_TEST(the_nearer_side_of_a_thin_wall_pushes)
{
    ground = ground_slab((Vec3){2, 0.025, 2});
    for (int i = -9; i <= 9; i += 2) {
        Answer found = ask(SHAPE_TRIMESH, 0.2, (Vec3){0.3, 0.02 * i, 0.4});
        assert_one_contact(&found, (Vec3){0, i > 0 ? 1 : -1, 0}, 0.225 - 0.02 * abs(i));
    }
}
END_TEST

START_TEST(a_heightfield_is_solid_and_a_trimesh_hollow)
{
    ground = ground_grid(4, 1, NULL, NULL);
    Answer found = ask(SHAPE_HEIGHTFIELD, 0.2, (Vec3){0, -3, 0.4});
    assert_one_contact(&found, UP, 3.2);
    found = ask(SHAPE_TRIMESH, 0.2, (Vec3){0, -0.15, 0.4});
    assert_one_contact(&found, UP, 0.35);
    ck_assert_int_eq(ask(SHAPE_TRIMESH, 0.2, (Vec3){0, -3, 0.4}).count, 0);
    ck_assert_int_eq(ask(SHAPE_HEIGHTFIELD, 0.2, (Vec3){0, -FIELD_THICKNESS - 0.3, 0.4}).count, 0);
}
END_TEST

TCase *sphere_on_mesh_tests(void)
{
    TCase *tests = terrain_case("spheres_on_meshes");
    tcase_add_loop_test(tests, dropped_spheres_meet_the_contract, 0, COUNT_OF(GROUNDS));
    tcase_add_loop_test(tests, the_normal_turns_as_a_sphere_goes_round_a_brink, 0, 2);
    tcase_add_loop_test(tests, both_sides_of_a_valley_bear_a_sphere, 0, 2);
    tcase_add_loop_test(tests, an_open_edge_acts_as_floor_until_the_sphere_is_deep_beside_it, 0, 2);
    tcase_add_test(tests, the_nearer_side_of_a_thin_wall_pushes);
    tcase_add_test(tests, a_heightfield_is_solid_and_a_trimesh_hollow);
    return tests;
}

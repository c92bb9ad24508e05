/* Queries that build no hull, and the rule that no answer depends on what has been built. */
#include "support/rig.h"
#include "support/suite.h"

static const char *const PAIRS[][2] = {{"cube", "cube"},   {"complex", "rock"},  {"slab", "coin"},
                                       {"distant", "egg"}, {"spike", "blade"},   {"line", "flat"},
                                       {"point", "rock"},  {"warped", "lattice"}};

static Random random_numbers;
static Solid solids[2];

static void make_solids(int pair, int salt)
{
    random_numbers = seeded(salt + pair);
    for (int i = 0; i < 2; i++) solids[i] = solid_of(cloud_named(PAIRS[pair][i], &random_numbers));
}

static void free_solids(void)
{
    for (int i = 0; i < 2; i++) solid_free(&solids[i]);
}

/* Poses the second body along a direction from the first, at a depth. Returns the true one. */
static double pose_at_depth(Body bodies[2], Pose relative, Vec3 direction, double depth)
{
    Axes axes = axes_of(&solids[0], &solids[1], &relative.rotation);
    relative.position = position_for_depth(&axes, direction, depth);
    bodies[1].pose = compose(bodies[0].pose, relative);
    depth = depth_at(&axes, relative.position);
    axes_free(&axes);
    return depth;
}

START_TEST(a_pair_that_stays_apart_needs_no_hull)
{
    make_solids(_i, 1000);
    Collider *collider = rig_open(ods_default_settings());
    Body bodies[2] = {{&solids[0], random_pose(&random_numbers, 2)}, {&solids[1]}};
    pose_at_depth(bodies, random_pose(&random_numbers, 0), random_direction(&random_numbers), -0.02);
    for (int i = 0; i < 200; i++) {
        ck_assert_int_eq(rig_collide(collider, &bodies[i % 2], &bodies[1 - i % 2], 4).count, 0);
        ck_assert_int_eq(rig_collide_plane(collider, &bodies[0], (Vec3){0, 0, 1}, -100, 4).count, 0);
    }
    ck_assert_uint_eq(rig_count(collider, COUNT_HULLS_BUILT), 0);
    rig_close(collider);
}
END_TEST

START_TEST(a_box_needs_no_hull)
{
    make_solids(0, 0);
    Collider *collider = rig_open(ods_default_settings());
    Body bodies[2] = {{&solids[0], pose_at((Vec3){0, 0, 0.9})}, {&solids[1], pose_at((Vec3){0, 0, 0})}};
    for (int i = 0; i < 50; i++)
        ck_assert_double_eq_tol(
            rig_collide_box(collider, &bodies[0], &bodies[1], &(Vec3){2, 3, 1 + 1e-3 * i}, 4).at[0].depth,
            0.1 + 5e-4 * i, 1e-12);
    ck_assert_uint_eq(rig_count(collider, COUNT_HULLS_BUILT), 1);
    rig_close(collider);
}
END_TEST

START_TEST(yes_or_no_matches_the_oracle_with_no_hull)
{
    make_solids(_i, 1100);
    Collider *collider = rig_open(ods_default_settings());
    double band = band_of(&solids[0], &solids[1]);
    const double depths[] = {-0.1, -1.5 * band, 1.5 * band, 0.05, INFINITY};
    for (int i = 0; i < 200; i++) {
        Body bodies[2] = {{&solids[0], random_pose(&random_numbers, 2)}, {&solids[1]}};
        Pose relative = i % 4 ? random_pose(&random_numbers, 0) : pose_at((Vec3){0, 0, 0});
        double depth = pose_at_depth(bodies, relative, random_direction(&random_numbers), depths[i % COUNT_OF(depths)]);
        Answer answer = rig_ask(collider, &bodies[0], &bodies[1], (QuerySettings){4, true});
        if (fabs(depth) > band) ck_assert_int_eq(answer.count, depth > 0);
        if (answer.count == 0) continue;
        ck_assert(fabs(length(answer.at[0].normal) - 1) < 1e-9 && answer.at[0].depth == 0);
        for (int k = 0; k < 2; k++) {
            Pose back = inverse(&bodies[k].pose);
            ck_assert_double_le(distance_outside(&solids[k], transform(&back, answer.at[0].position)), band);
        }
    }
    ck_assert_uint_eq(rig_count(collider, COUNT_HULLS_BUILT), 0);
    rig_close(collider);
}
END_TEST

static void prepare_fully(Collider *collider)
{
    Body others[2] = {{&solids[0], pose_at(neg(solids[0].mean))}, {&solids[1], pose_at(neg(solids[1].mean))}};
    CacheMode mode = collider->settings.cache;
    collider->settings.cache = CACHE_OFF;
    for (int i = 0; i <= SEARCHES_TO_EARN_TABLES; i++) rig_collide(collider, &others[0], &others[1], 1);
    collider->settings.cache = mode;
    ck_assert_uint_gt(collider->hull_cache.store->table_bytes, 0);
}

/* One collider always has hulls with tables. The other loses its hulls all the time, so it has none, or lean ones. */
START_TEST(no_answer_depends_on_what_is_prepared)
{
    make_solids(_i, 1200);
    Collider *ready = rig_open(ods_default_settings());
    Collider *forgetful = rig_open(ods_default_settings());
    prepare_fully(ready);
    double band = band_of(&solids[0], &solids[1]);
    Body(*pairs)[2] = must_allocate(30, sizeof *pairs);
    int touching = 0;
    for (Body(*bodies)[2] = pairs; bodies < pairs + 30; bodies++) {
        (*bodies)[0] = (Body){&solids[0], random_pose(&random_numbers, 2)};
        (*bodies)[1].solid = &solids[1];
        Pose relative = (bodies - pairs) % 3 ? random_pose(&random_numbers, 0) : pose_at((Vec3){0, 0, 0});
        Vec3 direction = random_direction(&random_numbers);
        const double depths[] = {-0.5, -0.01, -3 * band, -band, -0.1 * band, 0, 0.1 * band,
                                 2e-3, 3e-3,  -band,     1e-3,  -3,          0};
        for (int frame = 0; frame < COUNT_OF(depths); frame++) {
            pose_at_depth(*bodies, relative, direction, depths[frame]);
            int first = random_below(&random_numbers, 2);
            Answer expected = rig_collide(ready, &(*bodies)[first], &(*bodies)[1 - first], 4);
            Answer answer = rig_collide(forgetful, &(*bodies)[first], &(*bodies)[1 - first], 4);
            ck_assert(same_bits(&expected, &answer));
            touching += answer.count > 0;
            ods_store_purge(forgetful->hull_cache.store);
        }
    }
    ck_assert_int_gt(touching, 0);
    ck_assert_uint_gt(rig_count(forgetful, COUNT_WITHOUT_HULLS), rig_count(ready, COUNT_WITHOUT_HULLS));
    ck_assert_uint_eq(rig_count(forgetful, COUNT_PAIRS_CREATED), rig_count(ready, COUNT_PAIRS_CREATED));
    free(pairs);
    rig_close(ready);
    rig_close(forgetful);
}
END_TEST

TCase *unprepared_tests(void)
{
    TCase *tests = tcase_create("unprepared");
    tcase_add_checked_fixture(tests, NULL, free_solids);
    tcase_add_loop_test(tests, a_pair_that_stays_apart_needs_no_hull, 0, COUNT_OF(PAIRS));
    tcase_add_test(tests, a_box_needs_no_hull);
    tcase_add_loop_test(tests, yes_or_no_matches_the_oracle_with_no_hull, 0, COUNT_OF(PAIRS));
    tcase_add_loop_test(tests, no_answer_depends_on_what_is_prepared, 0, COUNT_OF(PAIRS));
    return tests;
}

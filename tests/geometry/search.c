/* Cold queries against the oracle. */
#include "support/rig.h"
#include "support/suite.h"

static const struct {
    const char *first, *second;
    int turns;
    Counter reached; /* a path that this pair must take */
} PAIRS[] = {
    {"cube", "cube", 20, COUNT_SEARCHES},        {"brick", "brick", 20, COUNT_SEARCHES},
    {"slab", "brick", 10, COUNT_SEARCHES},       {"crooked", "cube", 10, COUNT_CLIMBS},
    {"rock", "tetrahedron", 20, COUNT_SEARCHES}, {"complex", "complex", 10, COUNT_CLIMBS},
    {"cylinder", "cylinder", 5, COUNT_SEARCHES}, {"cone", "coin", 5, COUNT_SEARCHES},
    {"slab", "complex", 10, COUNT_CLIMBS},       {"dome", "cube", 8, COUNT_CLIMBS},
    {"noisy", "noisy", 10, COUNT_SEARCHES},      {"warped", "lattice", 3, COUNT_SEARCHES},
    {"distant", "rock", 10, COUNT_CLIMBS},       {"spike", "spike", 20, COUNT_SEARCHES},
    {"blade", "blade", 20, COUNT_SEARCHES},      {"splinter", "splinter", 20, COUNT_SEARCHES},
    {"blade", "cube", 10, COUNT_CLIMBS},         {"flat", "flat", 20, COUNT_SEARCHES},
    {"line", "flat", 20, COUNT_SEARCHES},        {"line", "line", 20, COUNT_CLIMBS},
    {"point", "rock", 10, COUNT_CLIMBS},         {"egg", "cube", 4, COUNT_SEARCHES},
    {"ball400", "ball400", 1, COUNT_WALKS},      {"prism140", "egg", 1, COUNT_SEARCHES},
    {"prism140", "prism140", 1, COUNT_WALKS},    {"prism2200", "tetrahedron", 1, COUNT_SEARCHES},
};

/* One collider with everything on, and one for each way of doing less. */
static const Techniques VARIANTS[] = {
    {0},
    {.no_climb = true, .no_cuboids = true},
    {.no_walk = true, .no_cuboids = true, .no_spines = true, .no_gjk_start = true, .no_sweep = true},
    {.no_face_cull = true, .no_edge_cull = true, .no_climb = true, .no_cuboids = true},
    {.no_face_cull = true,
     .no_edge_cull = true,
     .no_climb = true,
     .no_walk = true,
     .no_cuboids = true,
     .no_sweep = true}};
enum { VARIANT_COUNT = COUNT_OF(VARIANTS), UNCULLED = VARIANT_COUNT - 1 };

typedef struct {
    Random random;
    Solid solids[2];
    Collider *colliders[VARIANT_COUNT];
    int touching, apart;
} Sweep;

static Sweep sweep_open(int pair, int salt)
{
    Sweep sweep = {seeded(salt + pair)};
    sweep.solids[0] = solid_of(cloud_named(PAIRS[pair].first, &sweep.random));
    sweep.solids[1] = solid_of(cloud_named(PAIRS[pair].second, &sweep.random));
    for (int i = 0; i < VARIANT_COUNT; i++) {
        sweep.colliders[i] = rig_open_uncached();
        if (i > 0) rig_switch_off(sweep.colliders[i], VARIANTS[i]);
    }
    return sweep;
}

static void sweep_close(Sweep *sweep)
{
    ck_assert_int_gt(sweep->touching, 0);
    ck_assert_int_gt(sweep->apart, 0);
    for (int i = 0; i < VARIANT_COUNT; i++) rig_close(sweep->colliders[i]);
    for (int i = 0; i < 2; i++) solid_free(&sweep->solids[i]);
}

static void judge_variants(Sweep *sweep, Pose world, Pose relative, double depth)
{
    const Body bodies[2] = {{&sweep->solids[0], world}, {&sweep->solids[1], compose(world, relative)}};
    int first = random_below(&sweep->random, 2);
    int limit = 1 + random_below(&sweep->random, 4);
    Answer answers[VARIANT_COUNT];
    for (int i = 0; i < VARIANT_COUNT; i++) {
        answers[i] = rig_collide(sweep->colliders[i], &bodies[first], &bodies[1 - first], limit);
        const char *fault = answers[i].count < 0 || answers[i].count > limit
                                ? "bad count"
                                : depth_fault(&bodies[first], &bodies[1 - first], depth, 0, &answers[i]);
        if (fault) ck_abort_msg("%s, in variant %d at depth %g", fault, i, depth);
    }
    for (int i = 0; i < UNCULLED; i++) /* within the band, either may find no contact */
        if (answers[i].count > 0 && answers[UNCULLED].count > 0 &&
            fabs(answers[i].at[0].depth - answers[UNCULLED].at[0].depth) >
                band_of(&sweep->solids[0], &sweep->solids[1]) / 2)
            ck_abort_msg("variant %d differs from the unculled search at depth %g", i, depth);
    *(answers[0].count ? &sweep->touching : &sweep->apart) += 1;
}

static void judge_depths(Sweep *sweep, const Axes *axes, Pose world, Pose relative, Vec3 direction)
{
    double band = band_of(&sweep->solids[0], &sweep->solids[1]);
    double radius = max(min(sweep->solids[0].radius, sweep->solids[1].radius), 1e3 * band);
    const double depths[] = {-0.02 * radius, -1.5 * band,  0,       1.5 * band, 0.01 * radius,
                             0.1 * radius,   0.5 * radius, INFINITY};
    for (int i = 0; i < COUNT_OF(depths); i++) {
        relative.position = position_for_depth(axes, direction, depths[i]);
        judge_variants(sweep, world, relative, depth_at(axes, relative.position));
    }
}

START_TEST(unrelated_poses_match_the_oracle_with_and_without_culling)
{
    Sweep sweep = sweep_open(_i, 100);
    for (int turn = 0; turn < PAIRS[_i].turns; turn++) {
        Pose relative = random_pose(&sweep.random, 0);
        Axes axes = axes_of(&sweep.solids[0], &sweep.solids[1], &relative.rotation);
        for (int i = 0; i < 4; i++) {
            Pose world = random_pose(&sweep.random, i ? 5 : 1e6);
            judge_depths(&sweep, &axes, world, relative, random_direction(&sweep.random));
        }
        axes_free(&axes);
    }
    const Counters *all_on = &sweep.colliders[0]->counters;
    const Counters *unculled = &sweep.colliders[UNCULLED]->counters;
    /* The culls leave so few edges here that only the variant without them walks. */
    const Counters *reaching = PAIRS[_i].reached == COUNT_WALKS ? &sweep.colliders[UNCULLED - 1]->counters : all_on;
    ck_assert_uint_gt(counter_value(reaching, PAIRS[_i].reached), 0);
    ck_assert_uint_lt(counter_value(all_on, COUNT_FACES_TESTED), counter_value(unculled, COUNT_FACES_TESTED));
    ck_assert_uint_lt(counter_value(all_on, COUNT_EDGE_PAIRS_TESTED), counter_value(unculled, COUNT_EDGE_PAIRS_TESTED));
    ck_assert_uint_eq(counter_value(unculled, COUNT_WALKS), 0);
    sweep_close(&sweep);
}
END_TEST

static Pose eighth_turns(Random *random, Vec3 axis)
{
    return pose_turned((Vec3){0, 0, 0}, axis, random_below(random, 8) * PI / 4);
}

START_TEST(parallel_faces_and_edges_match_the_oracle_however_slightly_turned)
{
    static const double wobbles[] = {0, 1e-15, 1e-12, 1e-9, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3};
    Sweep sweep = sweep_open(_i, 200);
    Random *random = &sweep.random;
    for (int turn = 0; turn < 2 * PAIRS[_i].turns; turn++) {
        Pose relative = eighth_turns(random, (Vec3){0, 0, 1});
        if (turn % 2) relative = compose(relative, eighth_turns(random, (Vec3){1, 0, 0}));
        Vec3 axis = random_direction(random);
        relative =
            compose(relative, pose_turned((Vec3){0, 0, 0}, axis, wobbles[random_below(random, COUNT_OF(wobbles))]));
        Axes axes = axes_of(&sweep.solids[0], &sweep.solids[1], &relative.rotation);
        for (int i = 0; i < 3; i++) {
            int cell = i ? (14 + random_below(random, 26)) % 27 : 22;
            int x = cell % 3;
            int y = cell / 3 % 3;
            int z = cell / 9;
            Pose world = turn % 4 < 2 ? pose_at((Vec3){0, 0, 0}) : random_pose(random, 2);
            judge_depths(&sweep, &axes, world, relative, unit((Vec3){x - 1, y - 1, z - 1}));
        }
        axes_free(&axes);
    }
    if (strcmp(PAIRS[_i].first, "spike") == 0)
        ck_assert_uint_gt(counter_value(&sweep.colliders[0]->counters, COUNT_RESCUES), 0);
    sweep_close(&sweep);
}
END_TEST

/* No face or edge axis shows more than rounding here, although the gap is wide. */
START_TEST(spikes_that_point_at_each_other_do_not_touch_across_a_gap)
{
    Random random = seeded(300);
    Solid spike = solid_of(cloud_named("spike", &random));
    Collider *collider = rig_open_uncached();
    for (int i = 0; i < 200; i++) {
        double gap = random_real(&random, 1e-3, 0.1);
        Pose world = random_pose(&random, 1);
        Pose twist = pose_turned((Vec3){0, 0, 0}, (Vec3){0, 0, 1}, i);
        Body lower = {&spike, world};
        Body upper = {&spike, compose(compose(world, twist), pose_turned((Vec3){0, 0, 2 + gap}, (Vec3){1, 0, 0}, PI))};
        ck_assert_int_eq(rig_collide(collider, &lower, &upper, 4).count, 0);
    }
    rig_close(collider);
    solid_free(&spike);
}
END_TEST

/* The cones only gather what the plain cull would test one by one, so they may drop nothing that it keeps. With no
 * climb, they decide. */
START_TEST(culling_by_cones_keeps_the_best_axis_of_big_hulls)
{
    Random random = seeded(350 + _i);
    Solid solids[2] = {solid_of(cloud_named(_i ? "ball200" : "ball600", &random)),
                       solid_of(cloud_named(_i ? "ball250" : "rock", &random))};
    Collider *culled = rig_open_uncached();
    Collider *plain = rig_open_uncached();
    rig_switch_off(culled, (Techniques){.no_climb = true});
    rig_switch_off(plain, (Techniques){.no_face_cull = true, .no_edge_cull = true});
    for (int i = 0; i < 1500; i++) {
        Body first = {&solids[0], random_pose(&random, 0)};
        Body second = {&solids[1], random_pose(&random, random_real(&random, 1, 1.9))};
        double depth = rig_collide(culled, &first, &second, 1).at[0].depth;
        if (fabs(depth - rig_collide(plain, &first, &second, 1).at[0].depth) > band_of(&solids[0], &solids[1]) / 2)
            ck_abort_msg("culling lost the best axis at depth %g", depth);
    }
    rig_close(culled);
    rig_close(plain);
    for (int i = 0; i < 2; i++) solid_free(&solids[i]);
}
END_TEST

/* Too big for the oracle, so the truth is the plain test of all pairs of edges. The distances go down to concentric. */
START_TEST(short_cuts_keep_the_best_axis_of_big_prisms_and_balls)
{
    static const char *const names[][2] = {{"prism500", "prism300"}, {"prism420", "egg"}, {"ball300", "ball200"}};
    Random random = seeded(360 + _i);
    Solid solids[2] = {solid_of(cloud_named(names[_i][0], &random)), solid_of(cloud_named(names[_i][1], &random))};
    Collider *quick = rig_open_uncached();
    Collider *plain = rig_open_uncached();
    rig_switch_off(plain, VARIANTS[UNCULLED]);
    int touching = 0;
    for (int i = 0; i < 300; i++) {
        Body first = {&solids[0], random_pose(&random, 0)};
        Body second = {&solids[1], random_pose(&random, i % 3 ? random_real(&random, 0.2, 1.5) : 1e-3)};
        Answer answer = rig_collide(quick, &first, &second, 1);
        if (fabs(answer.at[0].depth - rig_collide(plain, &first, &second, 1).at[0].depth) >
            band_of(&solids[0], &solids[1]) / 2)
            ck_abort_msg("a short cut lost the best axis at depth %g", answer.at[0].depth);
        touching += answer.count;
    }
    ck_assert_int_gt(touching, 120);
    if (_i == 0) ck_assert_uint_gt(rig_count(quick, COUNT_WALKS), 0);
    rig_close(quick);
    rig_close(plain);
    for (int i = 0; i < 2; i++) solid_free(&solids[i]);
}
END_TEST

START_TEST(only_boxes_are_cuboids_and_only_long_hulls_have_spines)
{
    static const struct {
        const char *name;
        bool is_cuboid, is_long;
    } shapes[] = {{"cube", true, false},     {"brick", true, true},  {"lattice", true, false}, {"crooked", false, true},
                  {"cylinder", false, true}, {"coin", false, false}, {"complex", false, false}};
    Random random = {1000373}; /* fixed: a quarter of all bricks are too noisy for their faces to merge */
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        Cloud cloud = cloud_named(shapes[i].name, &random);
        Hull *hull = rig_hull_of(cloud);
        ck_assert_msg((hull->cuboid != NULL) == shapes[i].is_cuboid && hull->is_long == shapes[i].is_long, "%s",
                      shapes[i].name);
        free(hull);
        cloud_free(&cloud);
    }
}
END_TEST

static const char *const ON_FLOORS[] = {"cube",    "brick", "rock", "complex", "cylinder", "lattice",
                                        "distant", "egg",   "flat", "line",    "point"};

START_TEST(boxes_match_the_oracle)
{
    Random random = seeded(400 + _i);
    Solid convex = solid_of(cloud_named(ON_FLOORS[_i], &random));
    Collider *collider = rig_open(ods_default_settings());
    Vec3 lengths; /* one address for all the sizes, as after dGeomBoxSetLengths */
    int touching = 0;
    for (int i = 0; i < 24; i++) {
        lengths = (Vec3){exp(random_real(&random, -2, 4)), 1.5, i % 8 ? 0.3 * i : 0};
        Solid box = solid_of(cloud_box(scaled(lengths, 0.5)));
        Pose relative = i % 3 ? random_pose(&random, 0) : pose_at((Vec3){0, 0, 0});
        Axes axes = axes_of(&convex, &box, &relative.rotation);
        relative.position =
            position_for_depth(&axes, random_direction(&random), (const double[]){-0.01, 0.01, 0.2, 9}[i % 4]);
        Body first = {&convex, random_pose(&random, 3)};
        Body second = {&box, compose(first.pose, relative)};
        Answer answer = rig_collide_box(collider, &first, &second, &lengths, 4);
        assert_no_fault(depth_fault(&first, &second, depth_at(&axes, relative.position), 0, &answer));
        touching += answer.count > 0;
        axes_free(&axes);
        solid_free(&box);
    }
    ck_assert_int_gt(touching, 8);
    rig_close(collider);
    solid_free(&convex);
}
END_TEST

START_TEST(planes_match_the_oracle_from_clear_above_to_wholly_below)
{
    Random random = seeded(500 + _i);
    Solid solid = solid_of(cloud_named(ON_FLOORS[_i], &random));
    Collider *collider = rig_open_uncached();
    int touching = 0;
    for (int i = 0; i < 300; i++) {
        Body body = {&solid, i % 4 ? random_pose(&random, 3) : pose_at((Vec3){1, 2, 3})};
        Vec3 normal = i % 4 ? random_direction(&random) : (Vec3){0, 0, 1};
        double offset = dot(normal, transform(&body.pose, solid.mean)) + random_real(&random, -1.5, 1.5);
        int limit = 1 + random_below(&random, 4);
        Answer answer = rig_collide_plane(collider, &body, normal, offset, limit);
        ck_assert(answer.count >= 0 && answer.count <= limit);
        assert_no_fault(plane_fault(&body, normal, offset, &answer));
        touching += answer.count > 0;
    }
    ck_assert(touching > 100 && touching < 300);
    rig_close(collider);
    solid_free(&solid);
}
END_TEST

TCase *search_tests(void)
{
    TCase *tests = tcase_create("search");
    add_sampled_loop(tests, unrelated_poses_match_the_oracle_with_and_without_culling, COUNT_OF(PAIRS));
    add_sampled_loop(tests, parallel_faces_and_edges_match_the_oracle_however_slightly_turned, COUNT_OF(PAIRS));
    tcase_add_test(tests, spikes_that_point_at_each_other_do_not_touch_across_a_gap);
    add_sampled_loop(tests, culling_by_cones_keeps_the_best_axis_of_big_hulls, 2);
    add_sampled_loop(tests, short_cuts_keep_the_best_axis_of_big_prisms_and_balls, 3);
    tcase_add_test(tests, only_boxes_are_cuboids_and_only_long_hulls_have_spines);
    add_sampled_loop(tests, boxes_match_the_oracle, COUNT_OF(ON_FLOORS));
    add_sampled_loop(tests, planes_match_the_oracle_from_clear_above_to_wholly_below, COUNT_OF(ON_FLOORS));
    return tests;
}

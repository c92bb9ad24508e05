/* Spheres, capsules, cylinders and rays, against the oracle. */
#include "support/rig.h"
#include "support/suite.h"

static const char *const HULLS[] = {"cube",    "rock",   "complex", "coin", "slab", "spike", "cone",
                                    "distant", "warped", "blade",   "flat", "line", "point"};
/* Radius and length. */
static const double SIZES[][2] = {{0.5, 1}, {0.03, 0.02}, {1, 0.1}, {0.02, 4}, {30, 20}, {0, 1}, {0.5, 0}, {0, 0}};
static const ShapeKind KINDS[] = {SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_CYLINDER};
static const double DEPTHS[] = {-0.1, -1e-3, 1e-3, 0.01, 0.1, 0.5};

static Random random_numbers;

/* A third of the poses are square to the hull's axes, or nearly so. */
static Pose varied_pose(const Solid *solid, int trial)
{
    Pose pose = random_pose(&random_numbers, random_real(&random_numbers, 0, 1.5 * solid->radius));
    if (trial % 3 == 0) {
        Pose square = pose_turned(pose.position, (Vec3){1, 0, 0}, PI / 2 * random_below(&random_numbers, 2));
        double tilt = trial % 2 ? pow(10, random_real(&random_numbers, -8, -1)) : 0;
        pose = compose(square, pose_turned((Vec3){0, 0, 0}, random_direction(&random_numbers), tilt));
    }
    pose.position = add(pose.position, solid->mean);
    return pose;
}

static Answer ask_and_judge(Collider *collider, const Body *hull, const Body *partner)
{
    Answer answer = rig_collide_partner(collider, hull, partner, 4);
    const char *fault = pair_fault(hull, partner, 0, &answer);
    ck_assert_msg(!fault, "%s: kind %d, sizes %g and %g", fault, partner->kind, partner->sizes[0], partner->sizes[1]);
    return answer;
}

START_TEST(round_shapes_meet_the_contract)
{
    random_numbers = seeded(2000 + _i);
    Solid solid = solid_of(cloud_named(HULLS[_i], &random_numbers));
    Collider *collider = rig_open_uncached();
    int touching = 0;
    for (int trial = 0; trial < 900; trial++) {
        const double *sizes = SIZES[random_below(&random_numbers, COUNT_OF(SIZES))];
        Body hull = {&solid, random_pose(&random_numbers, 3)};
        Body partner = {NULL,
                        compose(hull.pose, varied_pose(&solid, trial)),
                        KINDS[random_below(&random_numbers, 3)],
                        {sizes[0], sizes[1]}};
        if (trial % 7) move_to_depth(&hull, &partner, DEPTHS[random_below(&random_numbers, COUNT_OF(DEPTHS))]);
        touching += ask_and_judge(collider, &hull, &partner).count > 0;

        Answer any = rig_ask(collider, &hull, &partner, (QuerySettings){1, true});
        assert_no_fault(yes_or_no_fault(&hull, &partner, &any));
    }
    ck_assert_int_gt(touching, 100);
    rig_close(collider);
    solid_free(&solid);
}
END_TEST

START_TEST(the_caches_change_no_bit_for_a_moving_round_shape)
{
    random_numbers = seeded(2100 + _i);
    Solid solid = solid_of(cloud_named(HULLS[_i], &random_numbers));
    Collider *collider = rig_open(ods_default_settings());
    Collider *uncached = rig_open_uncached();
    for (int trial = 0; trial < 24; trial++) {
        const double *sizes = SIZES[trial / 2 % 4];
        Body hull = {&solid, random_pose(&random_numbers, 3)};
        Body partner = {
            NULL, compose(hull.pose, varied_pose(&solid, trial)), KINDS[1 + trial % 2], {sizes[0], sizes[1]}};
        move_to_depth(&hull, &partner, 0.01);
        double speed = pow(10, random_real(&random_numbers, -4, -2));
        Vec3 shift = scaled(random_direction(&random_numbers), speed * min(solid.radius, sizes[0]));
        Pose step = pose_turned(shift, random_direction(&random_numbers), speed);
        for (int frame = 0; frame < 30; frame++) {
            if (frame % 5) partner.pose = compose(partner.pose, step);
            if (frame == 20) partner.sizes[trial % 4 / 2] *= 1.1;
            Answer answer = ask_and_judge(collider, &hull, &partner);
            Answer cold = rig_collide_partner(uncached, &hull, &partner, 4);
            ck_assert(same_bits(&answer, &cold));
        }
    }
    ck_assert_uint_gt(rig_count(collider, COUNT_RECYCLED), 20);
    rig_close(uncached);
    rig_close(collider);
    solid_free(&solid);
}
END_TEST

static void judge_two_solids(const Body *first, const Body *second)
{
    Collider *collider = rig_open_uncached();
    Answer answer = rig_collide(collider, first, second, 4);
    const char *fault = pair_fault(first, second, 0, &answer);
    ck_assert_msg(!fault, "%s: radii %g and %g", fault, first->sizes[0], second->sizes[0]);
    rig_close(collider);
}

/* The oracle is slow on two cylinders, so they get fewer poses. */
START_TEST(a_cylinder_meets_the_contract_with_a_box_a_capsule_and_a_cylinder)
{
    static const ShapeKind kinds[] = {SHAPE_BOX, SHAPE_CAPSULE, SHAPE_CYLINDER};
    static const double sizes[][2] = {{0.4, 0.2}, {1, 0.02}, {0.01, 2}, {8, 5}};
    random_numbers = seeded(2300 + _i);
    ShapeKind kind = kinds[_i / COUNT_OF(sizes)];
    Body first = body_of_kind(kind, sizes[_i % COUNT_OF(sizes)][0], sizes[_i % COUNT_OF(sizes)][1], 0.7);
    for (int trial = 0; trial < (kind == SHAPE_CYLINDER ? 2 : 200); trial++) {
        const double *own = sizes[random_below(&random_numbers, COUNT_OF(sizes))];
        first.pose = random_pose(&random_numbers, 3);
        Body cylinder = {
            NULL, compose(first.pose, varied_pose(first.solid, trial + _i)), SHAPE_CYLINDER, {own[0], own[1]}};
        if (kind == SHAPE_CYLINDER) cylinder.solid = body_of_kind(kind, own[0], own[1], 0).solid;
        move_to_depth(&first, &cylinder, DEPTHS[random_below(&random_numbers, COUNT_OF(DEPTHS))]);
        judge_two_solids(&first, &cylinder);
        body_free(&cylinder);
    }
    body_free(&first);
}
END_TEST

/* A small rim passes a large one twice within a few degrees, or is just clear of it while all other axes overlap. */
START_TEST(rims_that_graze_each_other_get_their_nearest_crossing)
{
    static const struct {
        double sizes[2][2];
        Vec3 position, axis;
    } cases[] = {
        {{{1.37275, 0.139632}, {0.108396, 1.40537}}, {-0.02825, -1.7045, -0.73131}, {-0.18562, 0.36816, 0.91105}},
        {{{0.35237, 0.0225319}, {0.095253, 0.0231205}}, {0.20038, -0.36214, 0.04664}, {0.26493, -0.02271, 0.964}},
        {{{0.60178, 0.630649}, {0.424117, 0.030359}}, {0.88573, 0.34691, -0.2872}, {0.03499, -0.03952, 0.99861}}};
    Body bodies[2];
    for (int i = 0; i < 2; i++)
        bodies[i] = body_of_kind(SHAPE_CYLINDER, cases[_i].sizes[i][0], cases[_i].sizes[i][1], 0);
    Vec3 axis = unit(cases[_i].axis);
    bodies[1].pose = pose_turned(cases[_i].position, cross((Vec3){0, 0, 1}, axis), acos(axis.z));
    judge_two_solids(&bodies[0], &bodies[1]);
    for (int i = 0; i < 2; i++) body_free(&bodies[i]);
}
END_TEST

START_TEST(rays_meet_the_contract)
{
    random_numbers = seeded(2200 + _i);
    Solid solid = solid_of(cloud_named(HULLS[_i], &random_numbers));
    Collider *collider = rig_open_uncached();
    int hits = 0;
    for (int trial = 0; trial < 2000; trial++) {
        Body hull = {&solid, random_pose(&random_numbers, 3)};
        double way = trial % 5 ? solid.radius * pow(10, random_real(&random_numbers, -2, 4)) : 0;
        Pose aim = varied_pose(&solid, trial);
        if (trial % 4 == 1) aim.position = solid.mean;
        Body ray = {NULL,
                    compose(hull.pose, compose(aim, pose_at((Vec3){0, 0, -way}))),
                    SHAPE_RAY,
                    {trial % 2 ? INFINITY : random_real(&random_numbers, 0, 2 * (way + solid.radius))}};
        hits += ask_and_judge(collider, &hull, &ray).count;
    }
    ck_assert_int_gt(hits, 200);
    rig_close(collider);
    solid_free(&solid);
}
END_TEST

/* ---- on a block whose top is the square [-1, 1] x [-1, 1] at z = 0 ---- */

static Answer on_block(Body partner)
{
    Solid block = solid_of(cloud_box((Vec3){1, 1, 0.5}));
    Collider *collider = rig_open_uncached();
    Answer answer = ask_and_judge(collider, &(Body){&block, pose_at((Vec3){0, 0, -0.5})}, &partner);
    rig_close(collider);
    solid_free(&block);
    return answer;
}

START_TEST(a_ball_near_a_rim_is_pushed_up)
{
    Answer answer = on_block((Body){NULL, pose_at((Vec3){0.95, 0.1, 0.09}), SHAPE_SPHERE, {0.1}});
    ck_assert_int_eq(answer.count, 1);
    ck_assert_double_eq_tol(answer.at[0].depth, 0.01, 1e-12);
    ck_assert_double_eq_tol(answer.at[0].normal.z, -1, 1e-12);
}
END_TEST

START_TEST(a_lying_shape_gets_both_ends_of_its_line_cut_to_the_face)
{
    double x = _i / 2 ? 0.8 : 0;
    Answer answer =
        on_block((Body){NULL, pose_turned((Vec3){x, 0.3, 0.19}, (Vec3){0, 1, 0}, PI / 2), KINDS[1 + _i % 2], {0.2, 1}});
    ck_assert_int_eq(answer.count, 2);
    ck_assert_double_eq_tol(min(answer.at[0].position.x, answer.at[1].position.x), x - 0.5, 1e-5);
    ck_assert_double_eq_tol(max(answer.at[0].position.x, answer.at[1].position.x), min(x + 0.5, 1), 1e-5);
}
END_TEST

START_TEST(a_standing_cylinder_gets_a_spanning_patch)
{
    const double radii[] = {0.5, 3, 0.5};
    const double areas[] = {0.5, 4, 0.25}; /* a square in the cap, the whole face, and half of that square */
    Answer answer = on_block((Body){NULL, pose_at((Vec3){_i == 2, 0, 0.49}), SHAPE_CYLINDER, {radii[_i], 1}});
    ck_assert_double_ge(spanned_area(&answer), 0.99 * areas[_i]);
}
END_TEST

START_TEST(an_oblique_ray_hits_where_it_should)
{
    Pose pose = pose_turned((Vec3){2, 2.5, -0.4}, (Vec3){0.9, -1, 0}, PI / 2); /* along (-1, -0.9, 0) */
    Answer answer = on_block((Body){NULL, pose, SHAPE_RAY, {10}});
    ck_assert_int_eq(answer.count, 1);
    ck_assert_double_le(length(sub(answer.at[0].position, (Vec3){1.0 / 3, 1, -0.4})), 1e-6);
    ck_assert_double_eq_tol(answer.at[0].normal.y, -1, 1e-12);
}
END_TEST

TCase *round_tests(void)
{
    TCase *tests = tcase_create("rounds");
    tcase_add_loop_test(tests, round_shapes_meet_the_contract, 0, COUNT_OF(HULLS));
    tcase_add_loop_test(tests, the_caches_change_no_bit_for_a_moving_round_shape, 0, 9);
    tcase_add_loop_test(tests, a_cylinder_meets_the_contract_with_a_box_a_capsule_and_a_cylinder, 0, 12);
    tcase_add_loop_test(tests, rims_that_graze_each_other_get_their_nearest_crossing, 0, 3);
    tcase_add_loop_test(tests, rays_meet_the_contract, 0, 11);
    tcase_add_test(tests, a_ball_near_a_rim_is_pushed_up);
    tcase_add_loop_test(tests, a_lying_shape_gets_both_ends_of_its_line_cut_to_the_face, 0, 4);
    tcase_add_loop_test(tests, a_standing_cylinder_gets_a_spanning_patch, 0, 3);
    tcase_add_test(tests, an_oblique_ray_hits_where_it_should);
    return tests;
}

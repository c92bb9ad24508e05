/* odesat_collide and odesat_cast on solids and planes. */
#include "asking.h"

#include <pthread.h>
#include <string.h>

static const char *const NAMES[] = {"rock", "box", "sphere", "capsule", "drum"};

/* Nothing is installed here. */
START_TEST(any_two_solids_are_served_in_either_order)
{
    Random random = seeded(1700 + _i);
    Body bodies[2] = {body_named(NAMES[_i % 5], NULL), body_named(NAMES[_i / 5], NULL)};
    const dGeomID geoms[2] = {geom_of_body(&bodies[0]), geom_of_body(&bodies[1])};
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 2; k++) bodies[k].pose = random_pose(&random, 1);
        set_gap(&bodies[0], &bodies[1], (double[]){0.5, -0.2, 0.02}[i]);
        for (int k = 0; k < 2; k++) place(geoms[k], bodies[k].pose);
        Answer found = ask_distance(geoms[0], geoms[1], INFINITY, 4);
        assert_no_fault(pair_fault(&bodies[0], &bodies[1], INFINITY, &found));
        Vec3 move = sub(bodies[1].pose.position, bodies[0].pose.position);
        found = ask_cast(geoms[0], geoms[1], move);
        ck_assert_int_eq(found.count, 1);
        assert_no_fault(cast_fault(&bodies[0], &bodies[1], move, &found));
        found = ask_sweep(geoms[0], geoms[1], move, 0.1, NULL);
        assert_no_fault(sweep_fault(&bodies[0], (Pieces){&bodies[1], 1}, move, 0.1, &found));
        ck_assert_int_eq(ask_sweep(geoms[0], geoms[1], scaled(found.at[0].normal, 9), 0.1, NULL).count, 0);
    }
    for (int k = 0; k < 2; k++) {
        if (bodies[k].kind != SHAPE_CONVEX) dGeomDestroy(geoms[k]);
        body_free(&bodies[k]);
    }
    ck_assert_int_eq(message_count, 0);
}
END_TEST

START_TEST(a_plane_is_served_in_either_order)
{
    dGeomID cube = cube_at(1, 2, 3).geom;
    dGeomID plane = dCreatePlane(NULL, 0, 0, 1, 0.5f);
    ck_assert_int_eq(ask_distance(cube, plane, 1.99, 4).count, 0);
    for (int swaps = 0; swaps < 2; swaps++) {
        Answer found = swaps ? ask_distance(plane, cube, INFINITY, 8) : ask_distance(cube, plane, 2.01, 8);
        ck_assert_int_eq(found.count, 4);
        for (int i = 0; i < 4; i++) {
            ck_assert_double_eq_tol(found.at[i].depth, -2, ROUNDING);
            ck_assert_double_eq_tol(found.at[i].position.z, swaps ? 0.5 : 2.5, ROUNDING);
            assert_near(found.at[i].normal, ((Vec3){0, 0, swaps ? -1 : 1}), ROUNDING);
        }
        found = swaps ? ask_cast(plane, cube, (Vec3){-3, 0, 4}) : ask_cast(cube, plane, (Vec3){3, 0, -4});
        ck_assert_int_eq(found.count, 1);
        ck_assert_double_eq_tol(found.at[0].depth, 2.5, ROUNDING);
        ck_assert_double_eq_tol(found.at[0].position.z, swaps ? 2.5 : 0.5, ROUNDING);
    }
    ck_assert_int_eq(ask_cast(cube, plane, (Vec3){0, 0, -1.99}).count, 0);
    ck_assert_int_eq(ask_cast(cube, plane, (Vec3){1e30, 0, 0}).count, 0);
    dGeomSetPosition(cube, 0, 0, 0);
    Answer sunk = ask_cast(cube, plane, (Vec3){0, 0, 1});
    ck_assert(sunk.count == 1 && sunk.at[0].depth == 0);
    dGeomDestroy(plane);
}
END_TEST

START_TEST(each_solid_is_served_over_a_plane)
{
    Random random = seeded(1740 + _i);
    Body body = body_named(NAMES[_i], NULL);
    dGeomID geom = geom_of_body(&body);
    dGeomID plane = dCreatePlane(NULL, 0, 0, 1, 0);
    for (int i = 0; i < 40; i++) {
        Vec3 up = random_direction(&random);
        double gap = (double[]){-0.1, 0.01, 0.3, 20}[i % 4];
        place(geom, body.pose = random_pose(&random, 2));
        double level = -reach_of(&body, neg(up)) - gap;
        dGeomPlaneSetParams(plane, (dReal)up.x, (dReal)up.y, (dReal)up.z, (dReal)level);
        ck_assert_int_eq(ask_distance(geom, plane, max(gap - 1e-3, 0), 4).count > 0, gap < 0);
        Answer found = ask_distance(geom, plane, INFINITY, 4);
        ck_assert(found.count >= (_i == 2 ? 1 : _i == 3 ? 2 : 3) && fabs(found.at[0].depth + gap) < 1e-4);
        for (const AnswerPoint *point = found.at; point < found.at + found.count; point++) {
            assert_near(point->normal, up, 1e-5);
            ck_assert_double_eq_tol(level - dot(up, point->position), point->depth, 1e-4);
            ck_assert_double_le(outside_body(&body, point->position), 1e-4);
        }
        Vec3 down = add_scaled(frame_around(up).row[0], up, -1);
        found = ask_cast(geom, plane, scaled(down, 30));
        ck_assert(found.count == 1 && fabs(found.at[0].depth - sqrt(2) * max(gap, 0)) < 1e-4);
        found = i / 4 % 2 ? ask_sweep(plane, geom, scaled(down, -30), 0.1, NULL)
                          : ask_sweep(geom, plane, scaled(down, 30), 0.1, NULL);
        ck_assert(found.count == 1 && fabs(found.at[0].depth - sqrt(2) * max(gap - 0.1, 0)) < 1e-4);
        ck_assert_double_eq_tol(dot(up, found.at[0].position), i / 4 % 2 ? level + gap : level, gap < 0 ? 0.11 : 1e-4);
        ck_assert_int_eq(ask_sweep(geom, plane, frame_around(up).row[0], 0.1, NULL).count, 0);
    }
    if (body.kind != SHAPE_CONVEX) dGeomDestroy(geom);
    dGeomDestroy(plane);
    body_free(&body);
}
END_TEST

START_TEST(with_no_separation_the_contacts_are_those_of_dcollide)
{
    odesat_set_option("cache", "off");
    ck_assert_int_eq(odesat_install(), 0);
    Random random = seeded(1730);
    dGeomID first = convex_of(cloud_named("complex", &random), (Vec3){0, 0, 0}).geom;
    dGeomID second = cube_at(0, 0, 0).geom;
    int touching = 0;
    for (int i = 0; i < 200; i++) {
        place(second, random_pose(&random, 1.5));
        Answer expected = collide(first, second);
        Answer found = ask_distance(first, second, 0, 4);
        ck_assert_int_eq(found.count, expected.count);
        for (int k = 0; k < found.count; k++)
            ck_assert(found.at[k].depth == expected.at[k].depth && found.at[k].position.x == expected.at[k].position.x);
        touching += found.count > 0;
    }
    ck_assert(touching > 20 && touching < 200);
}
END_TEST

/* A creeping pair is recycled, so that counter shows any change to what is remembered. */
static double sum_while_creeping(dGeomID first, dGeomID second, bool asks)
{
    double sum = 0;
    odesat_set_option("cache", "recycle");
    for (int i = 0; i < 3000; i++) {
        place(second, pose_turned((Vec3){0.1, 0, 0.98}, (Vec3){0.6, 0, 0.8}, 1e-4 * i));
        sum += collide(first, second).at[0].position.x;
        if (!asks) continue;
        place(second, pose_turned((Vec3){0.1, 0, 0.9 + 0.1 * (i % 3)}, (Vec3){1, 0, 0}, 1e-3));
        ck_assert_int_gt(ask_distance(first, second, 1, 4).count, 0);
        ck_assert_int_eq(ask_cast(first, second, (Vec3){0, 0, 1}).count, 1);
    }
    return sum;
}

START_TEST(queries_change_nothing_for_dcollide)
{
    ck_assert_int_eq(odesat_install(), 0);
    dGeomID first = cube_at(0, 0, 0).geom;
    dGeomID second = cube_at(0, 0, 0).geom;
    double expected = sum_while_creeping(first, second, false);
    uint64_t recycled = odesat_get_counter("recycled");
    ck_assert_uint_gt(recycled, 2000);
    ck_assert_double_eq(sum_while_creeping(first, second, true), expected);
    ck_assert_uint_eq(odesat_get_counter("recycled"), 2 * recycled);
}
END_TEST

static dGeomID shared[3];

static void *sum_distances(void *sum)
{
    for (int i = 0; i < 600; i++) {
        dContactGeom contact = {.depth = 0};
        odesat_collide(shared[i % 3], shared[(i + 1) % 3], dInfinity, 1, &contact, sizeof contact);
        *(double *)sum += contact.depth;
        odesat_cast(shared[i % 3], shared[(i + 1) % 3], (dReal[]){9, 0, 0}, &contact);
        *(double *)sum += 2 * contact.depth;
    }
    return NULL;
}

/* They even race to be the first, which must learn ODE's layout. */
START_TEST(threads_may_ask_at_once)
{
    shared[0] = cube_at(0, 0, 0).geom;
    shared[1] = convex_of(cloud_named("rock", NULL), (Vec3){3, 0, 0}).geom;
    shared[2] = dCreateBox(NULL, 1, 2, 3);
    dGeomSetPosition(shared[2], 6, 0, 0);
    pthread_t threads[4];
    double sums[5] = {0};
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, sum_distances, &sums[i]);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    ck_assert_uint_eq(odesat_get_counter("pair_bytes"), 0);
    sum_distances(&sums[4]);
    for (int i = 0; i < 4; i++) ck_assert(sums[i] != 0 && sums[i] == sums[4]);
    dGeomDestroy(shared[2]);
}
END_TEST

START_TEST(geoms_are_read_as_they_are_now)
{
    odesat_set_option("static_arrays", _i ? "on" : "off");
    dWorldID world = dWorldCreate();
    dBodyID body = dBodyCreate(world);
    dGeomID box = dCreateBox(NULL, 1, 1, 1);
    dGeomID ball = dCreateSphere(NULL, 0.5f);
    dGeomSetBody(ball, body);
    dGeomSetOffsetPosition(ball, 2, 0, 0);
    ck_assert_double_eq_tol(ask_distance(box, ball, 9, 1).at[0].depth, -1, ROUNDING);
    dBodySetPosition(body, 1, 0, 0);
    dGeomBoxSetLengths(box, 2, 1, 1);
    ck_assert_double_eq_tol(ask_distance(box, ball, 9, 1).at[0].depth, -1.5, ROUNDING);
    dGeomSetRotation(box, (dMatrix3){0.707f, -0.7f, 0, 0, 0.7f, 0.707f, 0, 0, 0, 0, 1, 0}); /* typed roughly */
    ck_assert_double_eq_tol(ask_distance(box, ball, 9, 1).at[0].depth, -1.47, 0.01);

    dGeomSetBody(box, body);
    ck_assert_int_eq(ask_distance(box, ball, 9, 1).count, 0);
    ck_assert_int_eq(ask_cast(box, box, (Vec3){1, 0, 0}).count, 0);
    dGeomDestroy(box);
    dGeomDestroy(ball);
    dWorldDestroy(world);
}
END_TEST

static void assert_refused_with(int first_result, int second_result, const char *words)
{
    ck_assert(first_result == -1 && second_result == -1);
    ck_assert_int_eq(message_count, 1);
    ck_assert_msg(strstr(last_message, words), "%s", last_message);
    message_count = 0;
}

#define assert_refused(call, words) assert_refused_with(call, call, words)

START_TEST(bad_questions_get_one_message_each)
{
    Convex cube = cube_at(0, 0, 0);
    dGeomID a = cube.geom;
    dGeomID b = dCreateSphere(NULL, 1);
    dGeomID ray = dCreateRay(NULL, 1);
    dGeomID plane = dCreatePlane(NULL, 0, 0, 1, 0);
    dSpaceID space = dSimpleSpaceCreate(NULL);
    dContactGeom c[2];
    assert_refused(ask_distance(a, b, -1e-9, 1).count, "negative");
    assert_refused(ask_distance(a, b, NAN, 1).count, "NaN");
    assert_refused(ask_distance(a, b, 1, 0).count, "no room");
    assert_refused(odesat_collide(a, b, 1, 2, c, 8), "skip");
    assert_refused(odesat_collide(a, NULL, 1, 1, c, sizeof *c), "null");
    assert_refused(ask_cast(a, b, (Vec3){0, NAN, 0}).count, "NaN");
    assert_refused(ask_cast(a, b, (Vec3){0, 0, -INFINITY}).count, "infinite");
    assert_refused(odesat_cast(a, b, NULL, c), "null");
    assert_refused(ask_distance(ray, a, 1, 1).count, "a ray geom and a convex geom");
    assert_refused(ask_cast(plane, plane, (Vec3){1, 0, 0}).count, "a plane geom and a plane geom");
    assert_refused(ask_cast(a, (dGeomID)space, (Vec3){1, 0, 0}).count, "space");
    dGeomSetPosition(b, (dReal)NAN, 0, 0);
    assert_refused(ask_distance(a, b, 1, 1).count, "pose");
    assert_refused(ask_cast(a, b, (Vec3){1, 0, 0}).count, "pose");
    dGeomSetPosition(b, 5, 0, 0);
    cube.points[4] = (dReal)NAN;
    assert_refused(ask_distance(a, b, 9, 1).count, "point");
    assert_refused(ask_cast(a, plane, (Vec3){1, 0, 0}).count, "point");
    set_points(a, NULL, 0);
    ck_assert(ask_distance(a, b, 9, 1).count == 0 && ask_cast(a, b, (Vec3){9, 0, 0}).count == 0 && message_count == 0);
    dGeomDestroy(b);
    dGeomDestroy(ray);
    dGeomDestroy(plane);
    dSpaceDestroy(space);
}
END_TEST

START_TEST(a_query_survives_every_failed_allocation)
{
    ck_assert_int_eq(odesat_install(), 0);
    dGeomID boxes[2] = {dCreateBox(NULL, 1, 1, 1), dCreateBox(NULL, 1, 1, 2)};
    dGeomSetPosition(boxes[1], 2, 0, 0);
    dContactGeom contact;
    int count = -1;
    for (int spared = 0; count < 0; spared++) {
        odesat_set_option("cache", "off"); /* frees all */
        failure_lasts = true;
        allocations_until_failure = spared;
        count = odesat_collide(boxes[0], boxes[1], 2, 1, &contact, sizeof contact);
        allocations_until_failure = -1;
    }
    ck_assert(count == 1 && failure_count > 3 && strstr(last_message, "memory"));
    ck_assert_double_eq_tol(contact.depth, -1, ROUNDING);
    for (int i = 0; i < 2; i++) dGeomDestroy(boxes[i]);
}
END_TEST

TCase *query_tests(void)
{
    TCase *tests = ode_case("queries");
    tcase_add_loop_test(tests, any_two_solids_are_served_in_either_order, 0, 25);
    tcase_add_test(tests, a_plane_is_served_in_either_order);
    tcase_add_loop_test(tests, each_solid_is_served_over_a_plane, 0, COUNT_OF(NAMES));
    tcase_add_test(tests, with_no_separation_the_contacts_are_those_of_dcollide);
    tcase_add_test(tests, queries_change_nothing_for_dcollide);
    tcase_add_test(tests, threads_may_ask_at_once);
    tcase_add_loop_test(tests, geoms_are_read_as_they_are_now, 0, 2);
    tcase_add_test(tests, bad_questions_get_one_message_each);
    tcase_add_test(tests, a_query_survives_every_failed_allocation);
    return tests;
}

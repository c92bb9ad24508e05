/* The format of contacts, and all that programs do to their geoms without telling us. */
#include "fixture.h"

static const Vec3 UP = {0, 0, 1};

static void install(void) { ck_assert_int_eq(odesat_install(), 0); }

/* Something with its top at z = 0.5. */
static dGeomID make_floor(int kind)
{
    return kind == 0   ? cube_at(0, 0, 0).geom
           : kind == 1 ? dCreateBox(NULL, 3, 3, 1)
                       : dCreatePlane(NULL, 0, 0, 1, 0.5f);
}

static void assert_resting(dGeomID upper, dGeomID lower, double depth)
{
    Answer answer = collide(upper, lower);
    ck_assert_int_eq(answer.count, 4);
    assert_near(answer.at[0].normal, UP, ROUNDING);
    for (int i = 0; i < 4; i++) ck_assert_double_eq_tol(answer.at[i].depth, depth, ROUNDING);
}

START_TEST(contacts_are_well_formed_and_stay_in_their_slots)
{
    typedef struct {
        dContactGeom contact;
        char padding[40];
    } Slot;
    const int flags[] = {1, 2, 3, 4, 7, (int)(CONTACTS_UNIMPORTANT | 1)};
    dGeomID geoms[2] = {cube_at(0.1, 0.2, 0.9).geom, make_floor(_i)};
    for (int round = 0; round < 4 * COUNT_OF(flags); round++) {
        int first = round % 2;
        int limit = flags[round / 4] & 0xffff;
        int apart = round / 2 % 2;
        Slot slots[8];
        Slot blank;
        memset(slots, 0x5C, sizeof slots);
        memset(&blank, 0x5C, sizeof blank);
        dGeomSetPosition(geoms[0], 0.1f, 0.2f, apart ? 1.01f : 0.9f);
        int count = dCollide(geoms[first], geoms[1 - first], flags[round / 4], &slots->contact, sizeof *slots);
        ck_assert_int_eq(count, apart ? 0 : limit < 4 ? limit : 4);
        for (int i = 0; i < 8; i++) {
            const dContactGeom *c = &slots[i].contact;
            ck_assert_mem_eq(slots[i].padding, blank.padding, sizeof blank.padding);
            if (i >= count) ck_assert_mem_eq(c, &blank.contact, sizeof *c);
            else
                ck_assert(c->g1 == geoms[first] && c->g2 == geoms[1 - first] && c->side1 == -1 && c->side2 == -1 &&
                          (flags[round / 4] < 0 ? fabs(dCalcVectorLength3(c->normal) - 1) < ROUNDING
                                                : c->normal[2] == (first ? -1 : 1)));
        }
    }
    if (_i) dGeomDestroy(geoms[1]);
}
END_TEST

START_TEST(a_resting_cube_that_shrinks_loses_contact)
{
    enum { IN_PLACE, SET_CONVEX, RECREATE };
    Convex cube = cube_at(0, 0, 0);
    Convex smaller = cube_at(0, 0, 0);
    dGeomID lower = make_floor(_i % 3);
    dGeomID upper = NULL;
    for (int shrunk = 0; shrunk < 2; shrunk++) {
        for (int i = 0; shrunk && i < 24; i++) (_i / 3 == SET_CONVEX ? smaller : cube).points[i] *= 0.95f;
        if (shrunk && _i / 3 == SET_CONVEX) set_points(upper, smaller.points, 8);
        if (shrunk && _i / 3 == RECREATE) dGeomDestroy(upper);
        if (!shrunk || _i / 3 == RECREATE) upper = dCreateConvex(NULL, cube.points, 0, cube.points, 8, &cube.count);
        dGeomSetPosition(upper, 0, 0, (dReal)0.99);
        for (int i = 0; i < 3; i++) ck_assert_int_eq(collide(upper, lower).count, shrunk ? 0 : 4);
    }
    dGeomDestroy(upper);
    if (_i % 3) dGeomDestroy(lower);
}
END_TEST

START_TEST(one_edited_point_of_a_big_hull_is_seen)
{
    Random random = seeded(1);
    Convex ball = convex_of(cloud_named("ball3000", &random), (Vec3){0, 0, 1.6});
    Convex cube = cube_at(0, 0, 0);
    ck_assert_int_eq(collide(ball.geom, cube.geom).count, 0);
    memcpy(ball.points + 3 * (ptrdiff_t)2999, (dReal[]){0, 0, -1.2f}, 3 * sizeof(dReal));
    ck_assert_double_eq_tol(collide(ball.geom, cube.geom).at[0].depth, 0.1, 1e-6);
}
END_TEST

START_TEST(a_box_follows_its_lengths_even_when_arrays_are_trusted)
{
    odesat_set_option("static_arrays", _i ? "on" : "off");
    dGeomID cube = cube_at(0, 0, 0.99).geom;
    dGeomID box = make_floor(1);
    assert_resting(cube, box, 0.01);
    dGeomBoxSetLengths(box, 3, 3, (dReal)1.2);
    assert_resting(cube, box, 0.11);
    dGeomBoxSetLengths(box, 3, 3, 0);
    ck_assert_int_eq(collide(cube, box).count, 0);
    dGeomDestroy(box);
}
END_TEST

START_TEST(trusted_arrays_are_not_read_again_but_new_ones_are)
{
    odesat_set_option("static_arrays", "on");
    Convex upper = cube_at(0, 0, 0.99);
    Convex lower = cube_at(0, 0, 0);
    Convex flat = convex_of(cloud_box((Vec3){1, 1, 0.1}), UP);
    assert_resting(upper.geom, lower.geom, 0.01);
    memset(upper.points, 0, 24 * sizeof(dReal));
    assert_resting(upper.geom, lower.geom, 0.01);
    set_points(upper.geom, flat.points, 8);
    ck_assert_int_eq(collide(upper.geom, lower.geom).count, 0);
}
END_TEST

START_TEST(arrays_may_come_late)
{
    Convex upper = cube_at(0, 0, 0.99);
    dGeomID lower = make_floor(_i);
    set_points(upper.geom, upper.points, 0);
    ck_assert_int_eq(collide(upper.geom, lower).count, 0);
    set_points(upper.geom, upper.points, 8);
    assert_resting(upper.geom, lower, 0.01);
    ck_assert_int_eq(message_count, 0);
    if (_i) dGeomDestroy(lower);
}
END_TEST

START_TEST(wrong_planes_and_winding_do_not_matter)
{
    Convex upper = cube_at(0.3, 0.2, 0.99);
    static const dReal planes[] = {0, 0, -3, 9, 0, 0, 0, -1};
    static const unsigned polygons[] = {3, 2, 1, 0, 3, 7, 7, 7};
    dGeomSetConvex(upper.geom, planes, 2, upper.points, 8, polygons);
    assert_resting(upper.geom, make_floor(0), 0.01);
}
END_TEST

START_TEST(geom_offsets_are_followed)
{
    dWorldID world = dWorldCreate();
    dBodyID body = dBodyCreate(world);
    dGeomID upper = cube_at(0, 0, 0).geom;
    dGeomID lower = make_floor(0);
    dGeomSetBody(upper, body);
    dGeomSetOffsetPosition(upper, 5, 0, 0);
    for (int i = 1; i < 3; i++) {
        dBodySetPosition(body, -5, 0, (dReal)(1 - 0.01 * i));
        assert_resting(upper, lower, 0.01 * i);
    }
    dGeomSetBody(upper, NULL);
    dWorldDestroy(world);
}
END_TEST

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
START_TEST(geom_transforms_are_followed)
{
    dGeomID holder = dCreateGeomTransform(NULL);
    dGeomID lower = make_floor(0);
    dGeomTransformSetGeom(holder, cube_at(5, 0, 0).geom);
    for (int i = 1; i < 3; i++) {
        dGeomSetPosition(holder, -5, 0, (dReal)(1 - 0.01 * i));
        assert_resting(holder, lower, 0.01 * i);
    }
    dGeomDestroy(holder);
}
END_TEST

START_TEST(a_roughly_typed_rotation_still_collides)
{
    const dReal c = _i ? 0.7f : 0.7071f;
    const dMatrix3 rough = {c, -c, 0, 0, c, c, 0, 0, 0, 0, 1, 0};
    dGeomID upper = cube_at(0, 0, 0.99).geom;
    dGeomSetRotation(upper, rough);
    assert_resting(upper, make_floor(0), 0.01);
    ck_assert_int_eq(message_count, 0);
}
END_TEST

TCase *geom_tests(void)
{
    TCase *tests = ode_case("geoms");
    tcase_add_checked_fixture(tests, install, NULL);
    tcase_add_loop_test(tests, contacts_are_well_formed_and_stay_in_their_slots, 0, 3);
    tcase_add_loop_test(tests, a_resting_cube_that_shrinks_loses_contact, 0, 9);
    tcase_add_test(tests, one_edited_point_of_a_big_hull_is_seen);
    tcase_add_loop_test(tests, a_box_follows_its_lengths_even_when_arrays_are_trusted, 0, 2);
    tcase_add_test(tests, trusted_arrays_are_not_read_again_but_new_ones_are);
    tcase_add_loop_test(tests, arrays_may_come_late, 0, 3);
    tcase_add_test(tests, wrong_planes_and_winding_do_not_matter);
    tcase_add_test(tests, geom_offsets_are_followed);
    tcase_add_test(tests, geom_transforms_are_followed);
    tcase_add_loop_test(tests, a_roughly_typed_rotation_still_collides, 0, 2);
    return tests;
}

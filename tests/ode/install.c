#include "fixture.h"
#include "support/rig.h"

#include <stdio.h>

enum { PARTNERS = 7, ORDERS = 2, ALL = (1 << PARTNERS) - 1 };

static const char *const NAMES[PARTNERS] = {"convex", "box", "plane", "sphere", "capsule", "cylinder", "ray"};

typedef struct {
    Answer answers[PARTNERS][ORDERS];
} Survey;

/* Every kind of pair in both orders, with real polygons so that any stock routine can answer. */
static Survey survey(void)
{
    Cloud cloud = cloud_named("rock", NULL);
    odesat_hull *hull = odesat_hull_create(cloud.points, 10, 0, 0, ODESAT_HULL_DOUBLES);
    dGeomID rock = odesat_hull_create_geom(hull, NULL);
    dGeomID partners[PARTNERS] = {odesat_hull_create_geom(hull, NULL),
                                  dCreateBox(NULL, 2, 2, 2),
                                  dCreatePlane(NULL, 0, 0, 1, 1),
                                  dCreateSphere(NULL, 1),
                                  dCreateCapsule(NULL, 0.5f, 1),
                                  dCreateCylinder(NULL, 1, 2),
                                  dCreateRay(NULL, 5)};
    dMatrix3 turn;
    dRFromEulerAngles(turn, 0.3f, 0.5f, 0.7f);
    dGeomSetRotation(rock, turn);
    dGeomSetPosition(rock, 0.2f, 0.1f, 1.1f);
    Survey result;
    for (int i = 0; i < PARTNERS; i++) {
        result.answers[i][0] = collide(rock, partners[i]);
        result.answers[i][1] = collide(partners[i], rock);
        dGeomDestroy(partners[i]);
    }
    dGeomDestroy(rock);
    odesat_hull_destroy(hull);
    cloud_free(&cloud);
    return result;
}

/* A bit for each partner whose answers are not stock's. */
static int changed_from(const Survey *stock)
{
    Survey now = survey();
    int changed = 0;
    for (int i = 0; i < PARTNERS * ORDERS; i++)
        changed |= !same_bits(&now.answers[i / 2][i % 2], &stock->answers[i / 2][i % 2]) << i / 2;
    return changed;
}

START_TEST(uninstall_restores_stock_bit_for_bit)
{
    Survey stock = survey();
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i <= round; i++) ck_assert_int_eq(odesat_install(), 0);
        ck_assert_int_eq(changed_from(&stock), ALL);
        ck_assert_uint_eq(odesat_get_counter("calls"), 14);
        for (int i = 1; i < PARTNERS; i++) {
            char counter[32];
            (void)snprintf(counter, sizeof counter, "%s_calls", NAMES[i]);
            ck_assert_uint_eq(odesat_get_counter(counter), ORDERS);
        }
        for (int i = 0; i <= round; i++) odesat_uninstall();
        ck_assert_int_eq(changed_from(&stock), 0);
        ck_assert_uint_eq(odesat_get_counter("hull_bytes") + odesat_get_counter("pair_bytes"), 0);
    }
    ck_assert_int_eq(message_count, 0);
}
END_TEST

START_TEST(switches_hand_pairs_back_to_stock_at_once)
{
    Survey stock = survey();
    ck_assert_int_eq(odesat_install(), 0);
    for (int i = PARTNERS - 1; i > 0; i--) {
        odesat_set_option(NAMES[i], "off");
        ck_assert_int_eq(changed_from(&stock), (1 << i) - 1);
    }
    odesat_set_option("disable", "on");
    ck_assert_int_eq(changed_from(&stock), 0);
    odesat_set_option("disable", NULL);
    odesat_set_option("box", NULL);
    ck_assert_int_eq(changed_from(&stock), 3);
}
END_TEST

enum { SOLID_CLASSES = 6 };

/* A bit for each two of ODE's own solids, rays and planes, in either order, whose answer is not the one in the table.
 * It then holds the new answers. */
static uint64_t renew_answers(Answer table[SOLID_CLASSES * SOLID_CLASSES])
{
    dGeomID geoms[2][SOLID_CLASSES];
    for (int side = 0; side < 2; side++) {
        const dGeomID made[] = {dCreateCylinder(NULL, 0.6f, 1),
                                dCreateBox(NULL, 1, 1.2f, 0.8f),
                                dCreateCapsule(NULL, 0.5f, 1),
                                dCreateSphere(NULL, 0.7f),
                                dCreateRay(NULL, 5),
                                dCreatePlane(NULL, 0, 0, 1, 0.5f)};
        memcpy(geoms[side], made, sizeof made);
        for (int i = 0; i < SOLID_CLASSES - 1; i++)
            place(made[i],
                  pose_turned((Vec3){0.2 * side, 0.1, 0.7 * side}, (Vec3){1, 2 * side, 0.3}, 0.4 + 2.4 * side));
    }
    uint64_t changed = 0;
    for (int i = 0; i < SOLID_CLASSES * SOLID_CLASSES; i++) {
        Answer answer = collide(geoms[0][i / SOLID_CLASSES], geoms[1][i % SOLID_CLASSES]);
        changed |= (uint64_t)!same_bits(&answer, &table[i]) << i;
        table[i] = answer;
    }
    for (int i = 0; i < 2 * SOLID_CLASSES; i++) dGeomDestroy(geoms[i % 2][i / 2]);
    return changed;
}

START_TEST(of_two_of_odes_solids_only_a_cylinder_with_a_box_a_capsule_or_a_cylinder_is_served)
{
    const uint64_t served = 7 | 1 << SOLID_CLASSES | 1 << 2 * SOLID_CLASSES;
    static Answer table[SOLID_CLASSES * SOLID_CLASSES];
    renew_answers(table);
    ck_assert_int_eq(odesat_install(), 0);
    ck_assert_uint_eq(renew_answers(table), served);
    ck_assert_uint_eq(odesat_get_counter("calls"), 5);
    ck_assert_uint_eq(odesat_get_counter("box_cylinder_calls") + odesat_get_counter("capsule_cylinder_calls"), 4);
    ck_assert_uint_eq(odesat_get_counter("cylinder_cylinder_calls"), 1);
    odesat_set_option(_i ? "pairs" : "cylinder", _i ? "convex" : "off");
    ck_assert_uint_eq(renew_answers(table), served);
    odesat_uninstall();
    ck_assert_uint_eq(renew_answers(table), 0);
}
END_TEST

START_TEST(install_works_again_after_ode_is_closed)
{
    Survey stock = survey();
    for (int round = 0; round < 2; round++) {
        ck_assert_int_eq(odesat_install(), 0);
        ck_assert_int_eq(changed_from(&stock), ALL);
        dCloseODE();
        ck_assert_uint_eq(odesat_get_counter("hull_bytes") + odesat_get_counter("pair_bytes"), 0);
        if (round) odesat_uninstall();
        dInitODE2(0);
        ck_assert_int_eq(changed_from(&stock), 0);
    }
}
END_TEST

START_TEST(install_before_init_is_refused)
{
    dCloseODE();
    ck_assert_int_ne(odesat_install(), 0);
    ck_assert_ptr_nonnull(strstr(last_message, "dInitODE2"));
    dInitODE2(0);
    ck_assert_int_eq(odesat_install(), 0);
}
END_TEST

START_TEST(a_caller_of_the_other_precision_is_refused)
{
    Survey stock = survey();
    ck_assert_int_ne(odesat_install_checked(sizeof(float) + sizeof(double) - sizeof(dReal)), 0);
    ck_assert_ptr_nonnull(strstr(last_message, "precision"));
    ck_assert_int_eq(changed_from(&stock), 0);
}
END_TEST

static int programs_calls;

static int programs_collider(dGeomID first, dGeomID second, int flags, dContactGeom *contacts, int skip)
{
    programs_calls++;
    return 0;
}

START_TEST(a_collider_of_the_programs_own_is_respected)
{
    if (_i == 0) dSetColliderOverride(dBoxClass, dConvexClass, programs_collider);
    ck_assert_int_eq(odesat_install(), 0);
    if (_i == 1) dSetColliderOverride(dBoxClass, dConvexClass, programs_collider);
    odesat_uninstall();
    survey();
    ck_assert_int_eq(programs_calls, 2);
}
END_TEST

TCase *install_tests(void)
{
    TCase *tests = ode_case("install");
    tcase_add_test(tests, uninstall_restores_stock_bit_for_bit);
    tcase_add_test(tests, switches_hand_pairs_back_to_stock_at_once);
    tcase_add_loop_test(tests, of_two_of_odes_solids_only_a_cylinder_with_a_box_a_capsule_or_a_cylinder_is_served, 0,
                        2);
    tcase_add_test(tests, install_works_again_after_ode_is_closed);
    tcase_add_test(tests, install_before_init_is_refused);
    tcase_add_test(tests, a_caller_of_the_other_precision_is_refused);
    tcase_add_loop_test(tests, a_collider_of_the_programs_own_is_respected, 0, 2);
    return tests;
}

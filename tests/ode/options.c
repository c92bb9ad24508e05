#include "fixture.h"

#include <locale.h>
#include <stdlib.h>

static const char *const SPELLINGS[][3] = {{"ODESAT_STATIC_ARRAYS", "ON", "on"},
                                           {"ODESAT_STATIC_ARRAYS", "yes", "on"},
                                           {"ODESAT_STATIC_ARRAYS", " 1", "on"},
                                           {"ODESAT_BOX", "False\r", "off"},
                                           {"ODESAT_CACHE", "Features", "features"},
                                           {"ODESAT_CACHE", "0", "off"},
                                           {"ODESAT_CACHE", "", "recycle"},
                                           {"ODESAT_SIMD", "off", "scalar"},
                                           {"ODESAT_RECYCLE_DISTANCE", "0,002", "0.002"},
                                           {"ODESAT_MEMORY_LIMIT", "64 MiB", "64 mib"}};

START_TEST(usual_spellings_are_understood)
{
    setenv(SPELLINGS[_i][0], SPELLINGS[_i][1], 1);
    ck_assert_int_eq(odesat_install(), 0);
    ck_assert_str_eq(odesat_get_option(SPELLINGS[_i][0]), SPELLINGS[_i][2]);
    ck_assert_int_eq(message_count, 0);
}
END_TEST

static const char *const MISTAKES[][4] = {{"ODESAT_CACHE", "sometimes", "recycle", "recycle, features, off"},
                                          {"ODESAT_RECYCLE_DISTANCE", "-1", "0.005", "from 0 to 1"},
                                          {"ODESAT_RECYCLE_DISTANCE", "5mm", "0.005", "from 0 to 1"},
                                          {"ODESAT_MEMORY_LIMIT", "64", "none", "64M"},
                                          {"ODESAT_DISABLE", "maybe", "off", "on, off"}};

START_TEST(an_unknown_value_gets_one_warning_that_lists_the_valid_ones)
{
    setenv(MISTAKES[_i][0], MISTAKES[_i][1], 1);
    for (int i = 0; i < 2; i++) ck_assert_int_eq(odesat_install(), 0);
    ck_assert_int_eq(message_count, 1);
    ck_assert_ptr_nonnull(strstr(last_message, MISTAKES[_i][3]));
    ck_assert_int_ne(odesat_set_option(MISTAKES[_i][0], MISTAKES[_i][1]), 0);
    ck_assert_str_eq(odesat_get_option(MISTAKES[_i][0]), MISTAKES[_i][2]);
}
END_TEST

START_TEST(the_program_has_priority_over_the_environment)
{
    setenv("ODESAT_CACHE", "off", 1);
    ck_assert_int_eq(odesat_set_option("cache", "features"), 0);
    ck_assert_int_eq(odesat_install(), 0);
    ck_assert_str_eq(odesat_get_option("cache"), "features");
    ck_assert_int_eq(odesat_set_option("cache", NULL), 0);
    ck_assert_str_eq(odesat_get_option("cache"), "off");
    ck_assert_int_ne(odesat_set_option("cash", "off"), 0);
    ck_assert_ptr_null(odesat_get_option("cash"));
}
END_TEST

/* tests/run makes the locale. Without it this still tests the option, in the C locale. */
START_TEST(the_recycling_distance_acts_under_a_decimal_comma)
{
    if (getenv("ODESAT_TEST_LOCALE")) {
        ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, getenv("ODESAT_TEST_LOCALE")));
        ck_assert_str_eq(localeconv()->decimal_point, ",");
    }
    setenv("ODESAT_RECYCLE_DISTANCE", _i ? "0.05" : "0.005", 1);
    ck_assert_int_eq(odesat_install(), 0);
    Convex lower = cube_at(0, 0, 0);
    Convex upper = cube_at(0, 0, 0.9);
    for (int i = 0; i < 3; i++) {
        dGeomSetPosition(upper.geom, 0.01f * (dReal)i, 0, 0.99f);
        collide(upper.geom, lower.geom);
    }
    ck_assert_uint_eq(odesat_get_counter("recycled"), _i);
    ck_assert_int_eq(message_count, 0);
}
END_TEST

START_TEST(verbose_and_stats_speak_when_asked)
{
    setenv("ODESAT_VERBOSE", "1", 1);
    setenv("ODESAT_STATS", "1", 1);
    ck_assert_int_eq(odesat_install(), 0);
    ck_assert_ptr_nonnull(strstr(last_message, "active: convex-convex, convex-box, convex-plane"));
    collide(cube_at(0, 0, 0).geom, cube_at(0, 0, 0.9).geom);
    odesat_uninstall();
    ck_assert_ptr_nonnull(strstr(last_message, "hulls: 1 built"));
    ck_assert_str_eq(odesat_counter_name(0), "calls");
    ck_assert_ptr_null(odesat_counter_name(1000));
    ck_assert_uint_eq(odesat_get_counter("contacts"), 4);
    odesat_reset_counters();
    ck_assert_uint_eq(odesat_get_counter("contacts"), 0);
}
END_TEST

TCase *option_tests(void)
{
    TCase *tests = ode_case("options");
    tcase_add_loop_test(tests, usual_spellings_are_understood, 0, sizeof SPELLINGS / sizeof *SPELLINGS);
    tcase_add_loop_test(tests, an_unknown_value_gets_one_warning_that_lists_the_valid_ones, 0,
                        sizeof MISTAKES / sizeof *MISTAKES);
    tcase_add_test(tests, the_program_has_priority_over_the_environment);
    tcase_add_loop_test(tests, the_recycling_distance_acts_under_a_decimal_comma, 0, 2);
    tcase_add_test(tests, verbose_and_stats_speak_when_asked);
    return tests;
}

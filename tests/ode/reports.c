/* The rules of --compare's verdict, on made-up results, and its stopwatch. */
#include "compare/report.h"
#include "compare/stopwatch.h"
#include "oracle/clouds.h"
#include <check.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    uint64_t calls;
    int64_t stock, odesat; /* milliseconds */
} Load;

static const struct {
    Load served, left;
    uint64_t odesat_better, stock_better, assertions;
    Decision decision;
    const char *words;
} RUNS[] = {
    {.decision = UNDECIDED, .words = "no collision"},
    {.left = {5000, 100}, .decision = STAY, .words = "would change nothing"},
    {{999, 100, 10}, .decision = UNDECIDED, .words = "too short"},
    {{5000, 100, 10}, .decision = SWITCH, .words = "10.0 times as fast"},
    {{5000, 100, 10}, .left = {5000, 100}, .decision = SWITCH, .words = "the narrow phase is 1.8 times"},
    {{5000, 100, 10}, .left = {5000, 900}, .decision = LITTLE_GAIN, .words = "1.10 times as fast"},
    {{5000, 100, 125}, .decision = STAY, .words = "0.80 times as fast"},
    {{5000, 100, 100}, .odesat_better = 5, .decision = LITTLE_GAIN, .words = "worse contact in 5, and is never better"},
    {{5000, 100, 100}, .odesat_better = 6, .decision = SWITCH_FOR_ACCURACY, .words = "worse contact in 6,"},
    {{5000, 100, 125}, .assertions = 1, .decision = SWITCH_FOR_ACCURACY, .words = "stock fails in 1 in a way"},
    {{5000, 100, 10}, .stock_better = 1, .decision = STAY, .words = "stock gives the better contact in 1."}};

static void enter_load(Timing *timing, Load load)
{
    timing->calls = load.calls;
    timing->nanoseconds[SIDE_STOCK] = 1000000 * load.stock;
    timing->nanoseconds[SIDE_ODESAT] = 1000000 * load.odesat;
}

static Results results;
static Report report;

static void setup(void) { memset(&results, 0, sizeof results); }
static void teardown(void) { ods_close_report(&report); }

START_TEST(a_verdict_follows_its_rules)
{
    enter_load(&results.timings[GROUP_SERVED][SHAPE_CONVEX][SHAPE_BOX], RUNS[_i].served);
    enter_load(&results.timings[GROUP_LEFT][SHAPE_BOX][SHAPE_BOX], RUNS[_i].left);
    results.findings[OTHER_NORMAL].count = RUNS[_i].odesat_better + RUNS[_i].stock_better;
    results.findings[OTHER_NORMAL].better[SIDE_ODESAT] = RUNS[_i].odesat_better;
    results.findings[OTHER_NORMAL].better[SIDE_STOCK] = RUNS[_i].stock_better;
    results.findings[ABORTED].count = RUNS[_i].assertions;
    results.findings[ABORTED].better[SIDE_ODESAT] = RUNS[_i].assertions;
    ods_open_report(&report, &results, &(Circumstances){0});
    ck_assert_msg(report.decision == RUNS[_i].decision && strstr(report.verdict, RUNS[_i].words), "%s", report.verdict);
}
END_TEST

START_TEST(a_crash_in_odesat_outweighs_its_speed)
{
    enter_load(&results.timings[GROUP_SERVED][SHAPE_CONVEX][SHAPE_BOX], (Load){5000, 100, 10});
    results.running = number_of_call(SIDE_ODESAT, SHAPE_CONVEX, SHAPE_RAY);
    ods_open_report(&report, &results, &(Circumstances){.ending = {0, SIGTERM}});
    ck_assert_int_eq(report.decision, SWITCH);
    ods_open_report(&report, &results, &(Circumstances){.ending = {0, SIGSEGV}});
    ck_assert_int_eq(report.decision, STAY);
    ck_assert_ptr_nonnull(strstr(report.verdict, "crashed inside odesat's collider for convex-ray"));
}
END_TEST

START_TEST(a_program_that_fails_on_odesats_contacts_is_not_told_to_switch)
{
    static const Ending failures[] = {{0, SIGABRT}, {128 + SIGABRT, 0}, {0, SIGSEGV}, {1, 0}, {255, 0}};
    enter_load(&results.timings[GROUP_SERVED][SHAPE_CONVEX][SHAPE_BOX], (Load){5000, 100, 10});
    ods_open_report(&report, &results, &(Circumstances){.ending = failures[_i]});
    ck_assert(report.decision == UNDECIDED && strstr(report.verdict, "--compare=stock"));
    ck_assert_ptr_nonnull(strstr(report.verdict, _i < 2 ? "aborted" : _i == 2 ? "crashed" : "exit status"));
    ods_open_report(&report, &results, &(Circumstances){.ending = {128 + SIGINT, 0}});
    ck_assert_int_eq(report.decision, SWITCH);
    results.feeds_stock = true;
    ods_open_report(&report, &results, &(Circumstances){.ending = failures[_i]});
    ck_assert(report.decision == SWITCH && strstr(report.verdict, "On stock's contacts, the program"));
}
END_TEST

/* Of 2 s, the comparison took 0.1 and the solver 0.9. On half the contacts, the solver would have taken half. */
START_TEST(the_solver_counts_in_the_verdict)
{
    enter_load(&results.timings[GROUP_SERVED][SHAPE_CONVEX][SHAPE_BOX], (Load){5000, 70, 10});
    results.comparing_nanoseconds = 100000000;
    results.solver_nanoseconds = 900000000;
    results.contacts[SIDE_ODESAT] = results.contacts[SIDE_STOCK] = 8000;
    ods_open_report(&report, &results, &(Circumstances){.processor_seconds = 2});
    ck_assert_msg(report.decision == LITTLE_GAIN &&
                      strstr(report.verdict, "a step is about 1.07 times as fast, and its narrow phase 7.0 times") &&
                      strstr(report.verdict, "about 1.03 times as fast: with stock, the narrow phase takes 4% of its "
                                             "processor time and the solver 46%"),
                  "%s", report.verdict);
    results.contacts[SIDE_STOCK] = 4000;
    ods_open_report(&report, &results, &(Circumstances){.processor_seconds = 2});
    ck_assert(report.decision == LITTLE_GAIN && strstr(report.verdict, "about 0.57 times") &&
              strstr(report.verdict, "8000 contacts where stock gives 4000"));
}
END_TEST

/* The program can write to the results, as it can to any of its memory. */
START_TEST(results_full_of_noise_are_safe_to_report)
{
    Random random = {(uint64_t)_i + 1};
    for (size_t i = 0; i < sizeof results; i++)
        ((unsigned char *)&results)[i] = (unsigned char)random_below(&random, 256);
    results.is_in_use = results.feeds_stock = results.uses_convex_meshes = false;
    for (Difference kind = ONLY_ODESAT; kind < DIFFERENCES; kind++)
        for (Case *found = results.findings[kind].cases; found < results.findings[kind].cases + 2; found++) {
            found->geoms[1].kind = (ShapeKind)((kind + _i) % (SHAPE_KINDS + 1));
            found->geoms[0].kind = (ShapeKind)((3 * kind + _i) % SHAPE_KINDS);
            found->better = SIDE_STOCK;
            found->answers[0].fault = found->answers[1].fault = (Fault)(_i % FAULTS);
            found->geoms[0].point_count = found->geoms[1].point_count = 9;
        }
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    ods_open_report(&report, &results, &(Circumstances){0});
    ods_write_report_as_text(out, &report);
    ods_write_report_as_page(out, &report);
    ck_assert_int_eq(fclose(out), 0);
    ck_assert_ptr_nonnull(strstr(text, "\"drawing\""));
    free(text);
}
END_TEST

/* A sleep stands in for another process's turn. */
START_TEST(the_stopwatch_leaves_out_time_off_the_processor)
{
    enum { NAP = 200000000 };
    Stopwatch stopwatch = ods_start_stopwatch();
    nanosleep(&(struct timespec){0, NAP}, NULL);
    ck_assert_int_lt(ods_read_stopwatch(stopwatch), NAP / 2);

    stopwatch = ods_start_stopwatch();
    for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 50;) continue;
    ck_assert_int_gt(ods_read_stopwatch(stopwatch), 10000000);
}
END_TEST

TCase *report_tests(void)
{
    TCase *tests = tcase_create("reports");
    tcase_add_checked_fixture(tests, setup, teardown);
    tcase_add_loop_test(tests, a_verdict_follows_its_rules, 0, COUNT_OF(RUNS));
    tcase_add_test(tests, a_crash_in_odesat_outweighs_its_speed);
    tcase_add_loop_test(tests, a_program_that_fails_on_odesats_contacts_is_not_told_to_switch, 0, 5);
    tcase_add_test(tests, the_solver_counts_in_the_verdict);
    tcase_add_loop_test(tests, results_full_of_noise_are_safe_to_report, 0, 5);
    tcase_add_test(tests, the_stopwatch_leaves_out_time_off_the_processor);
    return tests;
}

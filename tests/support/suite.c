#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

Random seeded(int salt)
{
    const char *seed = getenv("ODESAT_TEST_SEED");
    return (Random){(seed ? strtoull(seed, NULL, 10) : 1) * 1000003 + (uint64_t)salt};
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names for a wrapped function
void __real__tcase_add_test(TCase *tests, const TTest *test, int signal, int exit_value, int start, int end);

/* Check selects only whole cases. With ODESAT_TEST_NAME, a test is added only if its name has that part. */
void __wrap__tcase_add_test(TCase *tests, const TTest *test, int signal, int exit_value, int start, int end)
{
    const char *part = getenv("ODESAT_TEST_NAME");
    if (!part || strstr(test->name, part)) __real__tcase_add_test(tests, test, signal, exit_value, start, end);
}
// NOLINTEND(bugprone-reserved-identifier)

void add_sampled_loop(TCase *tests, const TTest *test, int count)
{
    int stride = getenv("ODESAT_TEST_SPARSE") ? 4 : 1;
    for (int i = 0; i < count; i += stride) tcase_add_loop_test(tests, test, i, i + 1);
}

int run_cases(const char *name, TCase *(*const *cases)(void), int count)
{
    Suite *suite = suite_create(name);
    for (int i = 0; i < count; i++) {
        TCase *tests = cases[i]();
        tcase_set_timeout(tests, 300); /* only against a hang: sanitizers and emulators are slow */
        suite_add_tcase(suite, tests);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_failed(runner) == 0 && srunner_ntests_run(runner) > 0;
    srunner_free(runner);
    return !passed;
}

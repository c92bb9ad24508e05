/* A little help with Check. Each file of tests defines one TCase and is named in its program's main.c. */
#pragma once
#include "support/judge.h"

#include <check.h>

/* ODESAT_TEST_SEED varies the property tests. The salt keeps the tests apart. */
Random seeded(int salt);

/* A loop test over many shapes. Under ODESAT_TEST_SPARSE, which is for an emulator, it takes every fourth. */
void add_sampled_loop(TCase *tests, const TTest *test, int count);

int run_cases(const char *name, TCase *(*const *cases)(void), int count);

#define assert_no_fault(expression) \
    do { \
        const char *fault_ = (expression); \
        if (fault_) ck_abort_msg("%s", fault_); \
    } while (0)

#define assert_near(a, b, tolerance) ck_assert_double_le(length(sub(a, b)), tolerance)

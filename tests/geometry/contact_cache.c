/* The pair table: what it keeps, and what it lets go. */
#include "support/rig.h"
#include "support/suite.h"

#include <stdlib.h>

static Counters counters;

static uint64_t count(Counter which) { return counter_value(&counters, which); }

/* Returns whether the pair had a record. Geom addresses are never followed, so any will do. */
static bool use_pair(ContactCache *table, uintptr_t number, uintptr_t spacing)
{
    const void *a = (const void *)(8 + number / 1000 * spacing);
    const void *b = (const void *)(4 + number % 1000 * spacing);
    if (contact_cache_find(table, b, a)) return true;
    ods_contact_cache_insert(table, a, b);
    return false;
}

START_TEST(a_stream_of_pairs_stays_bounded_and_spares_one_in_use)
{
    ContactCache table;
    size_t limit = _i ? MIN_MEMORY_LIMIT / 4 : SIZE_MAX;
    ck_assert(ods_contact_cache_open(&table, limit, &counters));
    for (uintptr_t i = 1; i <= 500000; i++) {
        use_pair(&table, 0, 16);
        use_pair(&table, i, 16);
    }
    ck_assert_uint_eq(count(COUNT_PAIRS_CREATED), 500001);
    ck_assert_uint_le(count(COUNT_PAIR_BYTES), _i ? limit : 5 << 20);
    ods_contact_cache_close(&table);
}
END_TEST

START_TEST(a_million_live_pairs_keep_their_records)
{
    ContactCache table;
    uint64_t created = 0;
    ck_assert(ods_contact_cache_open(&table, SIZE_MAX, &counters));
    for (int step = 0; step < 4; step++) {
        created = count(COUNT_PAIRS_CREATED);
        for (uintptr_t i = 0; i < 1000000; i++) use_pair(&table, i, 16);
    }
    ck_assert_uint_gt(count(COUNT_PAIRS_EVICTED), 0);
    ck_assert_uint_eq(count(COUNT_PAIRS_CREATED), created);
    ods_contact_cache_close(&table);
}
END_TEST

START_TEST(which_pairs_are_kept_does_not_depend_on_addresses)
{
    Random random = seeded(900);
    ContactCache tables[2];
    for (int i = 0; i < 2; i++) ck_assert(ods_contact_cache_open(&tables[i], SIZE_MAX, &counters));
    for (int i = 0; i < 400000; i++) {
        uintptr_t number = (uintptr_t)random_below(&random, 90000);
        if (use_pair(&tables[0], number, 16) != use_pair(&tables[1], number, 4096 + 48))
            ck_abort_msg("the tables part at use %d", i);
    }
    ck_assert_uint_gt(count(COUNT_PAIRS_EVICTED), 0);
    for (int i = 0; i < 2; i++) ods_contact_cache_close(&tables[i]);
}
END_TEST

START_TEST(the_table_shrinks_after_most_pairs_end)
{
    ContactCache table;
    ck_assert(ods_contact_cache_open(&table, SIZE_MAX, &counters));
    for (uintptr_t i = 0; i < 10000; i++) use_pair(&table, i, 16);
    for (int round = 0; round < 1000; round++) {
        for (uintptr_t i = 0; i < 1000; i++)
            if (!use_pair(&table, i % 20, 16)) ck_abort_msg("a live pair was dropped");
        ods_contact_cache_age(&table, 1000);
    }
    ck_assert_uint_lt(count(COUNT_PAIR_BYTES), 32 << 10);
    ods_contact_cache_close(&table);
}
END_TEST

static void reset_counters(void) { counters = (Counters){0}; }

TCase *contact_cache_tests(void)
{
    TCase *tests = tcase_create("contact_cache");
    tcase_add_checked_fixture(tests, reset_counters, NULL);
    tcase_add_test(tests, the_table_shrinks_after_most_pairs_end);
    tcase_add_loop_test(tests, a_stream_of_pairs_stays_bounded_and_spares_one_in_use, 0, 2);
    tcase_add_test(tests, a_million_live_pairs_keep_their_records);
    tcase_add_test(tests, which_pairs_are_kept_does_not_depend_on_addresses);
    return tests;
}

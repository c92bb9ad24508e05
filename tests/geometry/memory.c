/* The hull store and the pair table: what they keep, and what they let go. */
#include "support/rig.h"
#include "support/suite.h"

#include <stdlib.h>

static Counters counters;

static uint64_t count(Counter which) { return counter_value(&counters, which); }

/* Boxes, since they are built in microseconds. */
static void use_box(HullStore *store, int number)
{
    StoredHull *stored;
    Vec3 lengths = {1, 2, 3 + number};
    if (store_find(store, (Source){&lengths, 1, SOURCE_BOX_DOUBLES}, &stored) != STATUS_OK)
        ck_abort_msg("box %d was refused", number);
}

START_TEST(equal_points_share_one_hull)
{
    HullStore store;
    Cloud one = cloud_named("rock", NULL), other = cloud_named("rock", NULL);
    StoredHull *found[2];
    ck_assert(ods_store_open(&store, SIZE_MAX, false, &counters));
    ck_assert_int_eq(store_find(&store, (Source){one.points, 10, SOURCE_DOUBLES}, &found[0]), STATUS_OK);
    ck_assert_int_eq(store_find(&store, (Source){other.points, 10, SOURCE_DOUBLES}, &found[1]), STATUS_OK);
    ck_assert_ptr_eq(found[0], found[1]);
    other.points[9].z = nextafter(other.points[9].z, 0);
    ck_assert_int_eq(store_find(&store, (Source){other.points, 10, SOURCE_DOUBLES}, &found[1]), STATUS_OK);
    ck_assert_ptr_ne(found[0], found[1]);
    ods_store_close(&store);
    cloud_free(&one);
    cloud_free(&other);
}
END_TEST

START_TEST(a_stream_of_hulls_stays_bounded_and_spares_one_in_use)
{
    HullStore store;
    size_t limit = _i ? MIN_MEMORY_LIMIT : SIZE_MAX;
    ck_assert(ods_store_open(&store, limit, false, &counters));
    for (int i = 1; i <= 20000; i++) {
        use_box(&store, 0);
        use_box(&store, i);
        if (count(COUNT_HULL_BYTES) > (_i ? limit : 20 << 20)) ck_abort_msg("over the bound at hull %d", i);
    }
    ck_assert_uint_eq(count(COUNT_HULLS_BUILT), 20001);
    ods_store_close(&store);
}
END_TEST

START_TEST(a_hundred_thousand_live_hulls_are_not_rebuilt_on_every_step)
{
    HullStore store;
    uint64_t built = 0;
    ck_assert(ods_store_open(&store, SIZE_MAX, false, &counters));
    for (int step = 0; step < 4; step++) {
        built = count(COUNT_HULLS_BUILT);
        for (int i = 0; i < 100000; i++) use_box(&store, i);
    }
    ck_assert_uint_gt(count(COUNT_HULLS_EVICTED), 0);
    ck_assert_uint_eq(count(COUNT_HULLS_BUILT), built);
    ods_store_close(&store);
}
END_TEST

/* Two runs of one scene; in the second, other hulls keep pushing this pair's out of the store. */
START_TEST(evicting_hulls_changes_no_result)
{
    Random random = seeded(800);
    Solid solid = solid_of(cloud_named("complex", &random));
    Settings settings = ods_default_settings();
    settings.memory_limit = MIN_MEMORY_LIMIT;
    Collider *calm = rig_open(settings), *crowded = rig_open(settings);
    Body first = {&solid, random_pose(&random, 0)}, second = {&solid, random_pose(&random, 1.4)};
    for (int frame = 0; frame < 20; frame++) {
        second.pose = compose(second.pose, pose_turned((Vec3){1e-3, 0, 0}, (Vec3){1, 1, 0}, 5e-4));
        Answer expected = rig_collide(calm, &first, &second, 4), answer = rig_collide(crowded, &first, &second, 4);
        ck_assert(expected.count > 0 && same_bits(&expected, &answer));
        for (int i = 0; i < 400; i++) use_box(&crowded->hulls, i);
    }
    ck_assert_uint_gt(counter_value(&crowded->counters, COUNT_RECYCLED), 0);
    ck_assert_uint_ge(counter_value(&crowded->counters, COUNT_HULLS_BUILT), 20 * UINT64_C(401));
    rig_close(calm);
    rig_close(crowded);
    solid_free(&solid);
}
END_TEST

/* Returns whether the pair had a record. Geom addresses are never followed, so any will do. */
static bool use_pair(PairTable *table, uintptr_t number, uintptr_t spacing)
{
    const void *a = (const void *)(8 + number / 1000 * spacing), *b = (const void *)(4 + number % 1000 * spacing);
    if (table_find(table, b, a)) return true;
    ods_table_insert(table, a, b);
    return false;
}

START_TEST(a_stream_of_pairs_stays_bounded_and_spares_one_in_use)
{
    PairTable table;
    size_t limit = _i ? MIN_MEMORY_LIMIT / 4 : SIZE_MAX;
    ck_assert(ods_table_open(&table, limit, &counters));
    for (uintptr_t i = 1; i <= 500000; i++) {
        use_pair(&table, 0, 16);
        use_pair(&table, i, 16);
    }
    ck_assert_uint_eq(count(COUNT_PAIRS_CREATED), 500001);
    ck_assert_uint_le(count(COUNT_PAIR_BYTES), _i ? limit : 5 << 20);
    ods_table_close(&table);
}
END_TEST

START_TEST(a_million_live_pairs_keep_their_records)
{
    PairTable table;
    uint64_t created = 0;
    ck_assert(ods_table_open(&table, SIZE_MAX, &counters));
    for (int step = 0; step < 4; step++) {
        created = count(COUNT_PAIRS_CREATED);
        for (uintptr_t i = 0; i < 1000000; i++) use_pair(&table, i, 16);
    }
    ck_assert_uint_gt(count(COUNT_PAIRS_EVICTED), 0);
    ck_assert_uint_eq(count(COUNT_PAIRS_CREATED), created);
    ods_table_close(&table);
}
END_TEST

START_TEST(which_pairs_are_kept_does_not_depend_on_addresses)
{
    Random random = seeded(900);
    PairTable tables[2];
    for (int i = 0; i < 2; i++) ck_assert(ods_table_open(&tables[i], SIZE_MAX, &counters));
    for (int i = 0; i < 400000; i++) {
        uintptr_t number = (uintptr_t)random_below(&random, 90000);
        if (use_pair(&tables[0], number, 16) != use_pair(&tables[1], number, 4096 + 48))
            ck_abort_msg("the tables part at use %d", i);
    }
    ck_assert_uint_gt(count(COUNT_PAIRS_EVICTED), 0);
    for (int i = 0; i < 2; i++) ods_table_close(&tables[i]);
}
END_TEST

static void reset_counters(void) { counters = (Counters){0}; }

TCase *memory_tests(void)
{
    TCase *tests = tcase_create("memory");
    tcase_add_checked_fixture(tests, reset_counters, NULL);
    tcase_add_test(tests, equal_points_share_one_hull);
    tcase_add_loop_test(tests, a_stream_of_hulls_stays_bounded_and_spares_one_in_use, 0, 2);
    tcase_add_test(tests, a_hundred_thousand_live_hulls_are_not_rebuilt_on_every_step);
    tcase_add_test(tests, evicting_hulls_changes_no_result);
    tcase_add_loop_test(tests, a_stream_of_pairs_stays_bounded_and_spares_one_in_use, 0, 2);
    tcase_add_test(tests, a_million_live_pairs_keep_their_records);
    tcase_add_test(tests, which_pairs_are_kept_does_not_depend_on_addresses);
    return tests;
}

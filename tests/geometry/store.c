/* The store of hulls: what it keeps, and what it lets go. */
#include "support/rig.h"
#include "support/suite.h"

static Collider *collider;
static Solid slab;
static Body ground;

static void open_with(size_t limit)
{
    Settings settings = ods_default_settings();
    settings.cache = CACHE_OFF;
    settings.memory_limit = limit;
    collider = rig_open(settings);
    slab = solid_of(cloud_named("slab", NULL));
    ground = (Body){&slab, pose_at((Vec3){0, 0, -0.5})};
}

static void close_all(void)
{
    rig_close(collider);
    solid_free(&slab);
}

/* A tetrahedron of its own size, with an array and a geom at addresses of its own. */
typedef struct {
    Vec3 points[4];
    Solid solid;
    Body body;
} Piece;

static void shape_piece(Piece *piece, int number)
{
    *piece = (Piece){{{0, 0, -0.1}, {1, 0, 1}, {0, 1, 1}, {-1, -1, 1 + 1e-6 * number}}};
    piece->solid.cloud = (Cloud){piece->points, 4};
    piece->body = (Body){&piece->solid, pose_at((Vec3){0, 0, 0})};
}

static Piece *make_pieces(int count)
{
    Piece *pieces = must_allocate((size_t)count, sizeof *pieces);
    for (int i = 0; i < count; i++) shape_piece(&pieces[i], i);
    return pieces;
}

static void use(const Piece *piece)
{
    if (rig_collide(collider, &piece->body, &ground, 1).count != 1) ck_abort_msg("a piece lost its contact");
}

static size_t held(void) { return collider->hull_cache.store->bytes + rig_count(collider, COUNT_HULL_BYTES); }
static uint64_t built(void) { return rig_count(collider, COUNT_HULLS_BUILT) - 1; /* less the ground */ }

START_TEST(equal_points_share_one_hull)
{
    open_with(SIZE_MAX);
    Piece *pieces = make_pieces(2);
    shape_piece(&pieces[1], 0);
    for (int i = 0; i < 2; i++) use(&pieces[i]);
    ck_assert_uint_eq(built(), 1);
    pieces[1].points[3].z = nextafter(1, 0);
    use(&pieces[1]);
    ck_assert_uint_eq(built(), 2);
    free(pieces);
}
END_TEST

START_TEST(a_stream_of_hulls_stays_level_and_spares_one_in_use)
{
    open_with(_i ? MIN_MEMORY_LIMIT : SIZE_MAX);
    Piece *pieces = make_pieces(101);
    for (int i = 1; i <= 100000; i++) {
        shape_piece(&pieces[1 + i % 100], i);
        use(&pieces[1 + i % 100]);
        use(&pieces[0]);
        if (held() > (_i ? MIN_MEMORY_LIMIT / 4 * 3 : 32 << 20)) ck_abort_msg("over the bound at hull %d", i);
    }
    if (!_i) ck_assert_uint_eq(built(), 100001);
    ck_assert_uint_lt(built(), 101000);
    free(pieces);
}
END_TEST

START_TEST(a_hundred_thousand_live_hulls_are_built_once_and_go_when_they_die)
{
    enum { COUNT = 100000 };
    open_with(SIZE_MAX);
    Piece *pieces = make_pieces(COUNT);
    for (int i = 0; i < 3 * COUNT; i++) use(&pieces[i % COUNT]);
    ck_assert_uint_eq(built(), COUNT);
    ck_assert_uint_gt(held(), 64 << 20);
    for (int tick = 0; tick < 8000; tick++) { /* as if a thousand queries followed each */
        use(&pieces[0]);
        ods_hull_cache_tidy(&collider->hull_cache, 1000);
    }
    ods_collider_tidy(collider);
    ck_assert_uint_lt(held(), 1 << 20);
    ck_assert_uint_eq(built(), COUNT);
    free(pieces);
}
END_TEST

START_TEST(seldom_used_hulls_come_to_stay_among_debris)
{
    enum { LASTING = 500 };
    open_with(SIZE_MAX);
    Piece *pieces = make_pieces(LASTING + 1);
    uint64_t rebuilt = 0;
    for (int i = 0; i < 5 * 40 * LASTING; i++) {
        shape_piece(&pieces[LASTING], LASTING + i);
        use(&pieces[LASTING]);
        uint64_t before = built();
        if (i % 40 == 0) use(&pieces[i / 40 % LASTING]);
        rebuilt += i >= 3 * 40 * LASTING ? built() - before : 0;
    }
    ck_assert_uint_gt(rig_count(collider, COUNT_HULLS_EVICTED), 50000);
    ck_assert_uint_lt(rebuilt, LASTING / 20);
    free(pieces);
}
END_TEST

START_TEST(tables_stay_within_their_budget)
{
    enum { COUNT = 8000 };
    open_with(SIZE_MAX);
    Piece *pieces = make_pieces(COUNT);
    for (int i = 0; i < 2 * SEARCHES_TO_EARN_TABLES * COUNT; i++) use(&pieces[i % COUNT]);
    ck_assert_uint_ge(collider->hull_cache.store->table_bytes, TABLE_BUDGET_BYTES);
    ck_assert_uint_lt(collider->hull_cache.store->table_bytes, TABLE_BUDGET_BYTES + (16 << 10));
    free(pieces);
}
END_TEST

/* Each is the same ball, but for one point. */
typedef struct {
    Solid solid;
    Body body;
} Boulder;

static Boulder *make_boulders(int count)
{
    Boulder *boulders = must_allocate((size_t)count, sizeof *boulders);
    for (int i = 0; i < count; i++) {
        boulders[i].solid = (Solid){.cloud = cloud_ball(&(Random){1}, 1100, (Vec3){1, 1, 1})};
        boulders[i].solid.cloud.points[0].x += 1e-9 * i;
        boulders[i].body = (Body){&boulders[i].solid, pose_at((Vec3){0, 0, 0.9})};
    }
    return boulders;
}

static void use_boulders(Boulder *boulders, int count, int rounds)
{
    for (int i = 0; i < count * rounds; i++)
        if (rig_collide(collider, &boulders[i % count].body, &ground, 1).count != 1) ck_abort_msg("no contact");
}

static void free_boulders(Boulder *boulders, int count)
{
    for (int i = 0; i < count; i++) cloud_free(&boulders[i].solid.cloud);
    free(boulders);
}

START_TEST(big_hulls_get_tables_only_if_searched_often_and_only_some)
{
    enum { COUNT = 100 };
    open_with(SIZE_MAX);
    Boulder *boulders = make_boulders(COUNT);
    use_boulders(boulders, COUNT, 3);
    ck_assert_uint_lt(collider->hull_cache.store->table_bytes, 10000); /* the ground's */
    use_boulders(boulders, COUNT, SEARCHES_TO_EARN_TABLES);
    ck_assert_uint_gt(collider->hull_cache.store->table_bytes, 32 << 20);
    ck_assert_uint_lt(collider->hull_cache.store->table_bytes, 56 << 20);
    free_boulders(boulders, COUNT);
}
END_TEST

START_TEST(an_evicted_hull_is_not_freed_under_a_running_query)
{
    open_with(SIZE_MAX);
    Piece *pieces = make_pieces(1);
    HullStore *store = collider->hull_cache.store;
    use(pieces);
    begin_reading_hulls(&collider->hull_cache);
    ck_assert_uint_eq(ods_store_purge(store), 2);
    ck_assert_ptr_nonnull(store->retired_hulls);
    end_reading_hulls(&collider->hull_cache);
    ods_store_purge(store);
    ck_assert_ptr_null(store->retired_hulls);
    free(pieces);
}
END_TEST

TCase *store_tests(void)
{
    TCase *tests = tcase_create("store");
    tcase_add_checked_fixture(tests, NULL, close_all);
    tcase_add_test(tests, equal_points_share_one_hull);
    tcase_add_loop_test(tests, a_stream_of_hulls_stays_level_and_spares_one_in_use, 0, 2);
    tcase_add_test(tests, a_hundred_thousand_live_hulls_are_built_once_and_go_when_they_die);
    tcase_add_test(tests, seldom_used_hulls_come_to_stay_among_debris);
    tcase_add_test(tests, tables_stay_within_their_budget);
    tcase_add_test(tests, big_hulls_get_tables_only_if_searched_often_and_only_some);
    tcase_add_test(tests, an_evicted_hull_is_not_freed_under_a_running_query);
    return tests;
}

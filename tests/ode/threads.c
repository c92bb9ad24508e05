#include "fixture.h"

#include <pthread.h>

enum { GEOMS = 12, THREADS = 4 };

static int rounds = 10;
static dGeomID geoms[GEOMS];
static pthread_barrier_t barrier;

static void make_heap(void)
{
    Random random = seeded(5);
    ck_assert_int_eq(odesat_install(), 0);
    for (int i = 0; i < GEOMS; i++) {
        Vec3 position = random_direction(&random);
        geoms[i] = convex_of(cloud_named(i % 2 ? "complex" : "cube", &random), position).geom;
    }
}

static void *sum_depths(void *sum)
{
    for (int i = 0; i < rounds * GEOMS * GEOMS; i++)
        *(double *)sum += collide(geoms[i % GEOMS], geoms[i / GEOMS % GEOMS]).at[0].depth;
    return NULL;
}

START_TEST(threads_on_shared_geoms_agree_and_free_their_pairs)
{
    pthread_t threads[THREADS];
    double sums[THREADS] = {0};
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, sum_depths, &sums[i]);
    for (int i = 0; i < 100; i++)
        ck_assert_uint_le(odesat_get_counter("calls"), THREADS * (uint64_t)rounds * GEOMS * GEOMS);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++) ck_assert(sums[i] > 0 && sums[i] == sums[0]);
    ck_assert_uint_eq(odesat_get_counter("calls"), THREADS * (uint64_t)rounds * GEOMS * (GEOMS - 1));
    ck_assert_uint_eq(odesat_get_counter("pair_bytes"), 0);
}
END_TEST

static double sum_on_a_new_thread(void)
{
    pthread_t thread;
    double sum = 0;
    pthread_create(&thread, NULL, sum_depths, &sum);
    pthread_join(thread, NULL);
    return sum;
}

START_TEST(a_hull_is_built_once_for_all_threads)
{
    double sum = sum_on_a_new_thread();
    ck_assert_uint_eq(odesat_get_counter("hulls_built"), GEOMS / 2 + 1);
    ck_assert_double_eq(sum_on_a_new_thread(), sum);
    ck_assert_uint_eq(odesat_get_counter("hulls_built"), GEOMS / 2 + 1);
}
END_TEST

/* A tight limit keeps evicting hulls that other threads are using. */
START_TEST(evictions_by_other_threads_change_no_answer)
{
    Random random = seeded(11);
    rounds = 2; /* nearly every call builds a hull */
    for (int i = 0; i < GEOMS; i++)
        geoms[i] = convex_of(cloud_named("ball300", &random), random_direction(&random)).geom;
    double expected = sum_on_a_new_thread();
    odesat_set_option("memory_limit", "1M");
    pthread_t threads[THREADS];
    double sums[THREADS] = {0};
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, sum_depths, &sums[i]);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++) ck_assert_double_eq(sums[i], expected);
    ck_assert_uint_gt(odesat_get_counter("hulls_evicted"), 100);
}
END_TEST

static void *work_pause_work(void *sums)
{
    sum_depths(sums);
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return sum_depths((double *)sums + 1);
}

START_TEST(uninstall_frees_the_memory_of_a_thread_that_lives_on)
{
    pthread_t thread;
    double sums[2] = {0};
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, work_pause_work, sums);
    pthread_barrier_wait(&barrier);
    ck_assert_uint_gt(odesat_get_counter("hull_bytes"), 0);
    odesat_uninstall();
    ck_assert_uint_eq(odesat_get_counter("hull_bytes"), 0);
    ck_assert_int_eq(odesat_install(), 0);
    pthread_barrier_wait(&barrier);
    pthread_join(thread, NULL);
    ck_assert_double_eq(sums[0], sums[1]);
}
END_TEST

static void *slide_own_cubes(void *pair)
{
    dGeomID *own = pair;
    for (int i = 0; i < 2000; i++) {
        dGeomSetPosition(own[0], (dReal)(i * 3e-4), 0, 0.95f);
        if (collide(own[0], own[1]).count != 4) return pair;
    }
    return NULL;
}

START_TEST(threads_may_move_geoms_of_their_own)
{
    pthread_t threads[THREADS];
    dGeomID pairs[THREADS][2];
    for (int i = 0; i < 2 * THREADS; i++) pairs[i / 2][i % 2] = cube_at(0, 0, 0).geom;
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, slide_own_cubes, pairs[i]);
    for (int i = 0; i < THREADS; i++) {
        void *failed;
        pthread_join(threads[i], &failed);
        ck_assert_ptr_null(failed);
    }
}
END_TEST

TCase *thread_tests(void)
{
    TCase *tests = ode_case("threads");
    tcase_add_checked_fixture(tests, make_heap, NULL);
    tcase_add_test(tests, threads_on_shared_geoms_agree_and_free_their_pairs);
    tcase_add_test(tests, a_hull_is_built_once_for_all_threads);
    tcase_add_test(tests, evictions_by_other_threads_change_no_answer);
    tcase_add_test(tests, uninstall_frees_the_memory_of_a_thread_that_lives_on);
    tcase_add_test(tests, threads_may_move_geoms_of_their_own);
    return tests;
}

/* Every back end gives the same bits. */
#include "support/rig.h"
#include "support/suite.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>

/* None of these uses the C library's sine, so the input has the same bits on every machine. */
static const char *const SHAPES[] = {"cube",   "complex", "slab", "egg",   "lattice", "ball600",
                                     "ball12", "flat",    "line", "blade", "splinter"};

static uint64_t mix_in(uint64_t hash, const Answer *answer)
{
    const unsigned char *bytes = (const unsigned char *)&answer->normal;
    for (size_t i = 0; i < sizeof *answer - offsetof(Answer, normal); i++)
        hash = (hash ^ bytes[i]) * UINT64_C(0x100000001B3);
    return hash + (uint64_t)answer->count;
}

static uint64_t hash_of_workload(const Backend *backend)
{
    Random random = {7};
    Settings settings = ods_default_settings();
    settings.backend = backend;
    Collider *collider = rig_open(settings);
    Solid solids[COUNT_OF(SHAPES)];
    for (int i = 0; i < COUNT_OF(SHAPES); i++) solids[i] = (Solid){.cloud = cloud_named(SHAPES[i], &random)};
    uint64_t hash = 0;
    for (int i = 0; i < 2000; i++) {
        Body first = {&solids[i % COUNT_OF(SHAPES)], random_pose(&random, 0)};
        Body second = {&solids[i / COUNT_OF(SHAPES) % COUNT_OF(SHAPES)],
                       random_pose(&random, random_below(&random, 9) / 4.0)};
        if (i % 3 == 0) second.pose.rotation = first.pose.rotation;
        for (int frame = 0; frame < 4; frame++) {
            second.pose.position.x += 2e-3 * frame;
            Answer answer = rig_collide(collider, &first, &second, 4);
            hash = mix_in(hash, &answer);
        }
        Answer answer = rig_collide_plane(collider, &second, (Vec3){0, 0, 1}, 0, 4);
        hash = mix_in(hash, &answer);
        for (ShapeKind kind = SHAPE_SPHERE; kind <= SHAPE_RAY; kind++) {
            Partner partner = {kind, {i % 7 / 3.0, i % 5 / 2.0}, second.pose};
            answer = rig_collide_partner(collider, &first, &partner, 4);
            hash = mix_in(hash, &answer);
        }
    }
    for (Counter path = COUNT_SPHERES_APART; path <= COUNT_RESCUES; path++)
        ck_assert_msg(counter_value(&collider->counters, path) > 0, "path %d was not taken", path);
    for (int i = 0; i < COUNT_OF(SHAPES); i++) cloud_free(&solids[i].cloud);
    rig_close(collider);
    return hash;
}

START_TEST(all_back_ends_give_the_same_bits)
{
    uint64_t expected = hash_of_workload(ods_backend(0));
    int count = 1;
    for (; ods_backend(count); count++) ck_assert_uint_eq(hash_of_workload(ods_backend(count)), expected);
#if defined(__x86_64__) || defined(__aarch64__)
    ck_assert_int_ge(count, 2);
#endif
    printf("result hash %016" PRIx64 " from %s and %d more\n", expected, ods_backend(0)->name,
           count - 1); /* for other machines */
    ck_assert_int_eq(fflush(stdout), 0);
}
END_TEST

/* Some programs trap these. */
START_TEST(no_floating_point_exception_is_raised)
{
    for (int i = 0; ods_backend(i); i++) {
        feclearexcept(FE_ALL_EXCEPT);
        hash_of_workload(ods_backend(i));
        ck_assert_int_eq(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
    }
}
END_TEST

TCase *backend_tests(void)
{
    TCase *tests = tcase_create("backends");
    tcase_add_test(tests, all_back_ends_give_the_same_bits);
    tcase_add_test(tests, no_floating_point_exception_is_raised);
    return tests;
}

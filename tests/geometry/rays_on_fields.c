/* A ray against a heightfield, against the oracle. */
#include "support/rig.h"
#include "support/suite.h"

#include <fenv.h>

static const char *const GROUNDS[] = {"level", "dunes", "scree", "teeth"};

/* Half of them run through a sample, and along a grid line, a diagonal or the vertical. */
static Body random_ray(Random *random, const Ground *ground, int trial)
{
    Vec3 direction = random_direction(random);
    Vec3 target = ground->vertices[random_below(random, ground->vertex_count)];
    if (trial % 2) {
        direction.x = random_below(random, 3) - 1;
        direction.z = random_below(random, 3) - 1;
    } else {
        target = add(target, random_direction(random));
    }
    direction = unit(direction);
    double way = pow(10, random_real(random, -2, 2));
    const Pose back = {frame_around(direction), {0, 0, 0}};
    Pose pose = {inverse(&back).rotation, add_scaled(target, direction, -way)};
    return (Body){NULL, pose, SHAPE_RAY, {trial % 3 ? random_real(random, 0, 2 * way) : INFINITY}};
}

START_TEST(a_ray_hits_the_first_triangle_on_its_way)
{
    Random random = seeded(2500 + _i);
    Ground ground = ground_named(GROUNDS[_i], &random);
    Collider *collider = rig_open_uncached();
    int hits = 0;
    for (int trial = 0; trial < 400; trial++) {
        Body ray = random_ray(&random, &ground, trial);
        Pose world = trial % 4 < 2 ? random_pose(&random, 20) : pose_at((Vec3){0, 0, 0});
        feclearexcept(FE_ALL_EXCEPT);
        Answer found = rig_collide_ground(collider, &ray, &ground, SHAPE_HEIGHTFIELD, world, (QuerySettings){4});
        ck_assert_int_eq(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
        const char *fault = ray_on_ground_fault(&ray, &ground, &found);
        ck_assert_msg(!fault, "%s: ray %d on %s", fault, trial, GROUNDS[_i]);
        hits += found.count;
    }
    ck_assert_int_gt(hits, 100);
    rig_close(collider);
    ground_free(&ground);
}
END_TEST

TCase *ray_on_field_tests(void)
{
    TCase *tests = tcase_create("rays_on_fields");
    tcase_add_loop_test(tests, a_ray_hits_the_first_triangle_on_its_way, 0, COUNT_OF(GROUNDS));
    return tests;
}

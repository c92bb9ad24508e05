/* The judge of --compare, on made-up answers. Each fault is given to either side in turn. */
#include "compare/judge.h"
#include "mesh/source.h"
#include "oracle/clouds.h"

#include <check.h>

static const double UNTURNED[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
static const double DOWNWARD[12] = {1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0};
static const Vec3 UP = {0, 1, 0};

/* A level square with an inner edge under the origin, and a small pyramid on its tip. */
static const Vec3 SQUARE[] = {{-4, 0, -4}, {-4, 0, 4}, {4, 0, 4}, {4, 0, -4}};
static const Vec3 PYRAMID[] = {{0, -0.5, 0}, {0.5, 0.5, 0}, {-0.5, 0.5, 0.5}, {-0.5, 0.5, -0.5}};
static const uint32_t TRIANGLES[][3] = {{0, 1, 2}, {0, 2, 3}, {0, 3, 1}, {1, 3, 2}};
static const float HEIGHTS[9];
static const TriangleSource SOURCES[] = {
    {.mesh = {(const char *)SQUARE, (const char *)TRIANGLES, sizeof(Vec3), sizeof *TRIANGLES, 2}},
    {.field = {SAMPLES_FLOAT, HEIGHTS, NULL, 3, 3, 8, 8, 1, 0, -5}},
    {.mesh = {(const char *)PYRAMID, (const char *)TRIANGLES, sizeof(Vec3), sizeof *TRIANGLES, 4}}};

static const ShapeKind PAIRS[][2] = {{SHAPE_BOX, SHAPE_TRIMESH},     {SHAPE_SPHERE, SHAPE_HEIGHTFIELD},
                                     {SHAPE_TRIMESH, SHAPE_TRIMESH}, {SHAPE_TRIMESH, SHAPE_HEIGHTFIELD},
                                     {SHAPE_BOX, SHAPE_CYLINDER},    {SHAPE_RAY, SHAPE_HEIGHTFIELD}};
enum { MESH_PAIRS = 4, SOLID_PAIRS = 5 };

static Results results;

static Answer touch(Vec3 position, Vec3 normal, double depth)
{
    return (Answer){1, true, .overlap = NAN, {{position, unit(normal), depth}}};
}

static const Answer NONE = {0, true, .overlap = NAN};

/* The first shape's lowest point is so far over the second. Returns the finding, or null if there is none. */
static const Finding *judge_pair(int pair, double gap, Side side, Answer own, Answer other)
{
    const ShapeKind *kinds = PAIRS[pair];
    const double size = kinds[0] == SHAPE_SPHERE ? 0.5 : kinds[0] == SHAPE_RAY ? 9 : 1;
    const Shape shapes[2] = {{kinds[0], NULL, (double[4]){0, 0.5 + gap}, kinds[0] == SHAPE_RAY ? DOWNWARD : UNTURNED,
                              .parameters = (double[]){size, 1, 1}, &SOURCES[2]},
                             {kinds[1], NULL, (double[4]){0, kinds[1] == SHAPE_CYLINDER ? -1 : 0}, UNTURNED,
                              .parameters = (double[]){1, 2}, &SOURCES[kinds[1] == SHAPE_HEIGHTFIELD]}};
    Answer answers[SIDES];
    answers[side] = own;
    answers[1 - side] = other;
    for (Finding *finding = results.findings; finding < results.findings + DIFFERENCES; finding++) {
        finding->count = finding->better[0] = finding->better[1] = 0;
        finding->cases_written = 0;
    }
    ods_judge_answers(&results, shapes, false, answers, false);
    for (const Finding *finding = results.findings; finding < results.findings + DIFFERENCES; finding++)
        if (finding->count) return finding;
    return NULL;
}

static void assert_blamed(const Finding *finding, Side side, Fault fault)
{
    ck_assert(finding && finding->better[side] == 0 && finding->better[1 - side] == 1);
    ck_assert(finding->cases[1].answers[side].fault == fault && finding->cases[1].answers[1 - side].fault == NO_FAULT);
}

START_TEST(a_miss_and_a_false_contact_count_against_their_maker)
{
    Side side = (Side)(_i % 2);
    const Answer found = touch((Vec3){0, 0, 0}, (Vec3){0.6, 0.8, 0}, 0.02);
    assert_blamed(judge_pair(_i / 2, -0.02, side, NONE, found), side, MISSED_OVERLAP);
    assert_blamed(judge_pair(_i / 2, 0.02, side, found, NONE), side, FALSE_CONTACT);
    ck_assert_ptr_null(judge_pair(_i / 2, 1e-5, side, touch((Vec3){0, 0, 0}, UP, 1e-5), NONE));
    if (PAIRS[_i / 2][1] == SHAPE_HEIGHTFIELD)
        assert_blamed(judge_pair(_i / 2, -2, side, NONE, found), side, MISSED_OVERLAP);
}
END_TEST

START_TEST(a_ghost_counts_against_its_maker)
{
    Side side = (Side)(_i % 2);
    const Answer sound = touch((Vec3){0, -0.02, 0}, UP, 0.02);
    Answer ghost = touch((Vec3){0, 0, 0}, (Vec3){0.2, 1, -0.2}, 0.02);
    assert_blamed(judge_pair(_i / 2, -0.02, side, ghost, sound), side, GHOST_NORMAL);
    ghost.contacts[ghost.count++] = ghost.contacts[0];
    ghost.contacts[0] = sound.contacts[0];
    assert_blamed(judge_pair(_i / 2, -0.02, side, ghost, sound), side, GHOST_NORMAL);
    ck_assert_ptr_null(judge_pair(_i / 2, -0.02, side, sound, sound));
}
END_TEST

START_TEST(a_ray_must_hit_the_surface)
{
    Side side = (Side)_i;
    const Answer hit = touch((Vec3){0, 0, 0}, UP, 3);
    const Answer early = touch(UP, UP, 2);
    assert_blamed(judge_pair(SOLID_PAIRS, 2.5, side, NONE, hit), side, MISSED_OVERLAP);
    assert_blamed(judge_pair(SOLID_PAIRS, 2.5, side, early, NONE), side, FALSE_CONTACT);
    assert_blamed(judge_pair(SOLID_PAIRS, 2.5, side, early, hit), side, NO_FAULT);
}
END_TEST

TCase *proof_tests(void)
{
    TCase *tests = tcase_create("proofs");
    tcase_add_loop_test(tests, a_miss_and_a_false_contact_count_against_their_maker, 0, 2 * SOLID_PAIRS);
    tcase_add_loop_test(tests, a_ghost_counts_against_its_maker, 0, 2 * MESH_PAIRS);
    tcase_add_loop_test(tests, a_ray_must_hit_the_surface, 0, SIDES);
    return tests;
}

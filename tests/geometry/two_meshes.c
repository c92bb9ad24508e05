/* A trimesh against a trimesh or a heightfield, judged by the oracle. */
#include "oracle/models.h"
#include "support/rig.h"
#include "support/suite.h"

#include <fenv.h>
#include <string.h>

static const Vec3 UP = {0, 1, 0};

static Collider *collider;
static Ground model, ground;

static void open_rig(void) { collider = rig_open(ods_default_settings()); }

static void close_rig(void)
{
    ground_free(&model);
    ground_free(&ground);
    rig_close(collider);
}

static Answer ask_at(Pose pose, ShapeKind kind, int limit)
{
    return rig_collide_meshes(collider, &model, pose, &ground, kind, pose_at((Vec3){0, 0, 0}), (QuerySettings){limit});
}

/* Somewhere over the ground, and so far into it. Every third lies nearly flat. */
static Pose lowered(Random *random, int index, double depth)
{
    double reach = ground.half_width > 0 ? 0.5 * ground.half_width : 0.5;
    for (;;) {
        Pose pose = index % 3 ? random_pose(random, 0)
                              : compose(pose_turned((Vec3){0, 0, 0}, random_direction(random), 0.003),
                                        pose_turned((Vec3){0, 0, 0}, UP, index));
        pose.position = (Vec3){random_real(random, -reach, reach), 0, random_real(random, -reach, reach)};
        pose.position.y = meeting_of_meshes(&ground, &model, &pose).lift - depth;
        if (isfinite(pose.position.y)) return pose;
    }
}

static const struct {
    const char *model, *ground;
    ShapeKind kind;
    bool is_level;
} PAIRS[] = {{"mug", "patchwork", SHAPE_TRIMESH, true},
             {"reel", "sheet", SHAPE_TRIMESH, true},
             {"gear", "level", SHAPE_HEIGHTFIELD, true},
             {"hoop", "level", SHAPE_TRIMESH, true},
             {"tray", "scree", SHAPE_TRIMESH},
             {"hoop", "dunes", SHAPE_HEIGHTFIELD},
             {"mug", "gravel", SHAPE_HEIGHTFIELD},
             {"reel", "teeth", SHAPE_HEIGHTFIELD},
             {"blade", "terraces", SHAPE_TRIMESH},
             {"keg", "slabs", SHAPE_TRIMESH},
             {"tray", "tray", SHAPE_TRIMESH},
             {"mug", "mug", SHAPE_TRIMESH},
             {"hoop", "peg", SHAPE_TRIMESH},
             {"gear", "gear", SHAPE_TRIMESH},
             {"reel", "hoop", SHAPE_TRIMESH},
             {"keg", "mug", SHAPE_TRIMESH},
             {"blade", "blade", SHAPE_TRIMESH},
             {"hoop2000", "hoop1500", SHAPE_TRIMESH}};

static void make_pair(int index, ModelFlaw flaw, Random *random)
{
    model = model_with_flaw(model_named(PAIRS[index].model), flaw, random);
    ground = model_named(PAIRS[index].ground);
    ground = ground.triangle_count ? model_with_flaw(ground, flaw, random) : ground_named(PAIRS[index].ground, random);
}

START_TEST(a_mesh_that_is_lowered_onto_another_gets_the_contract)
{
    static const double depths[] = {-0.005, -3e-4, 3e-4, 0.002, 0.006, 0.012, 0.025};
    Random random = seeded(2000 + _i);
    make_pair(_i, _i % 2 ? FLAW_UNWELDED : FLAW_NONE, &random);
    for (int i = 0; i < (model.triangle_count > 1000 ? 7 : 42); i++) {
        double depth = depths[i % COUNT_OF(depths)];
        Pose pose = lowered(&random, i, depth);
        int limit = 1 << i % 5;
        Answer answer = rig_collide_meshes(collider, &model, pose, &ground, PAIRS[_i].kind, random_pose(&random, 20),
                                           (QuerySettings){limit});
        ck_assert_int_le(answer.count, limit);
        assert_no_fault(meshes_fault(&model, &pose, &ground, (GroundTruth){depth, PAIRS[_i].is_level}, &answer));
        if (PAIRS[_i].is_level && i % 3 == 0 && depth > 0.005 && limit >= 4)
            ck_assert_double_gt(spanned_area(&answer), 0.12);
    }
}
END_TEST

/* The far side of a hoop has a face that is parallel to the one that touches, and the other hoop dips into it there
 * with the inner side of its ridge, which is a saddle. */
START_TEST(a_patch_does_not_reach_a_saddle_across_a_hoop)
{
    Random random = seeded(2050);
    model = model_named("hoop384");
    ground = model_named("hoop384");
    for (int i = 0; i < 150; i++) {
        Pose pose = pose_turned(scaled(random_direction(&random), random_real(&random, 0, 0.1)), UP, i);
        pose.position.y += meeting_of_meshes(&ground, &model, &pose).lift - 0.012;
        const Pose back = inverse(&pose);
        const Answer answer = ask_at(pose, SHAPE_TRIMESH, 64);
        ck_assert_int_gt(answer.count, 0);
        for (const AnswerPoint *point = answer.at; point < answer.at + answer.count; point++) {
            ck_assert(ground_has_normal(&ground, point->position, 0.55, 1e-6, point->normal));
            ck_assert(ground_has_normal(&model, transform(&back, point->position), 0.55, 1e-6,
                                        rotate(&back.rotation, neg(point->normal))));
        }
    }
}
END_TEST

/* Moves the model as a solver without inertia would, and returns how many steps it takes to come free. */
static int steps_to_part(Pose *pose, ShapeKind kind)
{
    int steps = 0;
    for (Answer answer; (answer = ask_at(*pose, kind, 16)).count > 0 && answer.at[0].depth > 0.002 && steps < 100;
         steps++) {
        Vec3 move = {0, 0, 0};
        for (int i = 0; i < 20 * answer.count; i++) {
            const AnswerPoint *point = &answer.at[i % answer.count];
            move = add_scaled(move, point->normal, max(0.5 * point->depth - dot(move, point->normal), 0));
        }
        pose->position = add_scaled(pose->position, move, min(1, 0.05 / length(move)));
    }
    return steps;
}

/* 0.07 is one step at 4 m/s and 60 Hz. */
START_TEST(the_contacts_of_a_deep_overlap_lead_out_of_it)
{
    Random random = seeded(2100 + _i);
    make_pair(_i, FLAW_NONE, &random);
    for (int i = 0; i < (model.triangle_count > 1000 ? 4 : 12); i++) {
        Pose pose = lowered(&random, i, 0.07);
        Vec3 start = pose.position;
        ck_assert_int_le(steps_to_part(&pose, PAIRS[_i].kind), 40);
        ck_assert_double_lt(length(sub(pose.position, start)), 0.21);
        ck_assert_double_lt(meeting_of_meshes(&ground, &model, &pose).overlap.wide, 0.005);
    }
}
END_TEST

/* Without ODE's tree, nothing has seen that a mesh is inside out, and no depth is promised for it. */
START_TEST(a_flawed_mesh_is_pushed_up_from_the_ground)
{
    Random random = seeded(2200 + _i);
    ModelFlaw flaw = (ModelFlaw)(FLAW_HOLES + _i % 3);
    model = model_with_flaw(model_named(_i / 3 ? "mug" : "hoop"), flaw, &random);
    ground = ground_named("scree", &random);
    for (int i = 0; i < 30; i++) {
        Pose pose = lowered(&random, i, 0.01);
        Answer answer = ask_at(pose, i % 2 ? SHAPE_TRIMESH : SHAPE_HEIGHTFIELD, 8);
        assert_no_fault(
            meshes_fault(&model, &pose, &ground, (GroundTruth){NAN, .is_soup = flaw == FLAW_MIXED_WINDING}, &answer));
        if (flaw != FLAW_INSIDE_OUT) ck_assert_double_le(answer.at[0].depth, 0.0206);
        for (int k = 0; k < answer.count; k++) ck_assert_double_gt(answer.at[k].normal.y, 0);
    }
}
END_TEST

/* A flipped triangle pushes the wrong way, by the whole thickness of the other mesh, unless it is noticed. */
START_TEST(two_meshes_of_mixed_winding_get_a_short_way_out)
{
    Random random = seeded(2250 + _i);
    make_pair(10 + _i, FLAW_MIXED_WINDING, &random);
    for (int i = 0; i < 30; i++) {
        Answer answer = ask_at(lowered(&random, i, 0.005), SHAPE_TRIMESH, 8);
        ck_assert_int_gt(answer.count, 0);
        ck_assert_double_le(answer.at[0].depth, 0.1 * radius_of_model(&model));
    }
}
END_TEST

START_TEST(meshes_that_stand_exactly_on_each_other_get_a_patch)
{
    static const char *const names[] = {"keg", "tray", "gear", "reel"};
    model = model_named(names[_i]);
    ground = model_named(names[_i]);
    Pose pose = pose_at(scaled(UP, 5));
    pose.position.y += meeting_of_meshes(&ground, &model, &pose).lift - 0.001;
    Answer answer = ask_at(pose, SHAPE_TRIMESH, 16);
    ck_assert_int_ge(answer.count, 3);
    Vec3 low = {0, 0, 0};
    Vec3 high = low;
    for (const AnswerPoint *point = answer.at; point < answer.at + answer.count; point++) {
        ck_assert_double_gt(point->normal.y, 0.99);
        ck_assert_double_lt(point->depth, 0.0011);
        low = lower_of(low, point->position);
        high = higher_of(high, point->position);
    }
    ck_assert_double_gt(min(min(-low.x, -low.z), min(high.x, high.z)), 0.1);
}
END_TEST

/* The shallow leg's slab holds the crossings of the deep one too. */
START_TEST(a_deep_leg_is_found_beside_a_shallow_one)
{
    Ground keg = model_named("hoop3000");
    Vec3(*corners)[3] = must_allocate(2 * (size_t)keg.triangle_count, sizeof *corners);
    for (int i = 0; i < 6 * keg.triangle_count; i++) {
        int leg = i / (3 * keg.triangle_count);
        Vec3 v = keg.vertices[keg.triangles[i / 3 % keg.triangle_count][i % 3]];
        corners[i / 3][i % 3] = (Vec3){0.3 * v.y + leg - 0.5, 0.3 * v.z + 0.171 - (leg ? 0.04 : 0.008), 0.3 * v.x};
    }
    model = ground_of(corners[0], 2 * keg.triangle_count);
    ground = ground_named("patchwork", &(Random){5});
    Answer answer = ask_at(pose_at((Vec3){0, 0, 0}), SHAPE_TRIMESH, 8);
    ck_assert_double_eq_tol(answer.at[0].depth, 0.04, 0.002);
    ck_assert_double_gt(spanned_area(&answer), 0.02);
    free(corners);
    ground_free(&keg);
}
END_TEST

START_TEST(a_corner_in_a_groove_gets_both_of_its_faces)
{
    const Vec3 a = {0, 0, -3}, b = {0, 0, 3}, left = {-2, 1, 0}, right = {2, 1, 0}; /* NOLINT(*-isolate-declaration) */
    ground = ground_of((Vec3[]){a, left, b, b, right, a}, 2);
    const Vec3 tip = {0, 0, 0};
    const Vec3 rim[3] = {{0.2, 1, 0}, {-0.1, 1, -0.2}, {-0.1, 1, 0.2}};
    model =
        ground_of((Vec3[]){tip, rim[1], rim[0], tip, rim[2], rim[1], tip, rim[0], rim[2], rim[0], rim[1], rim[2]}, 4);
    Answer answer = ask_at(pose_at((Vec3){1e-4, -0.01, 0}), SHAPE_TRIMESH, 8);
    ck_assert_int_eq(count_with_normal(&answer, unit((Vec3){1, 2, 0})), 1);
    ck_assert_int_eq(count_with_normal(&answer, unit((Vec3){-1, 2, 0})), 1);
}
END_TEST

START_TEST(fine_meshes_that_are_deep_in_each_other_part_along_their_area_vector)
{
    model = model_named("hoop20000");
    ground = model_named("hoop20000");
    Pose pose = pose_turned((Vec3){1.04, 0, 0}, (Vec3){1, 0, 0}, 1);
    Answer answer = ask_at(pose, SHAPE_TRIMESH, 8);
    ck_assert_double_eq_tol(answer.at[0].depth, 0.1, 0.01);
    for (int i = 0; i < answer.count; i++) ck_assert_double_gt(answer.at[i].normal.x, 0.99);
    ck_assert_uint_lt(rig_count(collider, COUNT_TRIANGLES_TESTED), 20000);
}
END_TEST

START_TEST(a_mesh_is_hollow_and_a_heightfield_is_solid)
{
    model = model_named("hoop");
    ground = ground_slab((Vec3){2, 2, 2});
    ck_assert_int_eq(ask_at(pose_at((Vec3){0, 0, 0}), SHAPE_TRIMESH, 4).count, 0);
    ground_free(&ground);
    ground = ground_named("scree", &(Random){1});
    Answer answer = ask_at(pose_at((Vec3){0, -1, 0}), SHAPE_HEIGHTFIELD, 4);
    ck_assert_int_eq(count_with_normal(&answer, UP), 4);
    ck_assert_double_eq_tol(answer.at[0].depth, 1.12, 0.16);
    ck_assert_int_eq(ask_at(pose_at((Vec3){0, -FIELD_THICKNESS - 1, 0}), SHAPE_HEIGHTFIELD, 4).count, 0);
}
END_TEST

START_TEST(the_answer_does_not_depend_on_the_scale)
{
    static const double scales[] = {0x1p-40, 0x1p-10, 0x1p12, 0x1p40};
    Random random = seeded(2300);
    make_pair(11, FLAW_NONE, &random);
    Pose pose = lowered(&random, 1, 0.01);
    Answer plain = ask_at(pose, SHAPE_TRIMESH, 8);
    for (Ground *mesh = &model; mesh; mesh = mesh == &model ? &ground : NULL)
        for (int i = 0; i < mesh->vertex_count; i++) mesh->vertices[i] = scaled(mesh->vertices[i], scales[_i]);
    pose.position = scaled(pose.position, scales[_i]);
    Answer answer = ask_at(pose, SHAPE_TRIMESH, 8);
    ck_assert_int_eq(answer.count, plain.count);
    ck_assert_double_eq_tol(answer.at[0].depth / scales[_i], plain.at[0].depth, 1e-6);
}
END_TEST

START_TEST(every_back_end_gives_the_same_bits_and_the_same_yes_or_no)
{
    Random random = seeded(2400 + _i);
    make_pair(_i, (ModelFlaw)(_i % MODEL_FLAWS), &random);
    for (int i = 0; i < 4; i++) {
        Pose pose = lowered(&random, i, (double[]){0.004, -0.002, 0.02, 0.1}[i]);
        collider->settings.backend = ods_backend(0);
        feclearexcept(FE_ALL_EXCEPT);
        Answer first = ask_at(pose, PAIRS[_i].kind, 16);
        Answer any = rig_collide_meshes(collider, &model, pose, &ground, PAIRS[_i].kind, pose_at((Vec3){0, 0, 0}),
                                        (QuerySettings){1, true});
        ck_assert_int_eq(any.count, first.count > 0);
        for (int k = 1; (collider->settings.backend = ods_backend(k)); k++) {
            Answer other = ask_at(pose, PAIRS[_i].kind, 16);
            ck_assert(same_bits(&first, &other));
        }
        ck_assert_int_eq(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
    }
}
END_TEST

TCase *two_mesh_tests(void)
{
    TCase *tests = tcase_create("two_meshes");
    tcase_add_checked_fixture(tests, open_rig, close_rig);
    add_sampled_loop(tests, a_mesh_that_is_lowered_onto_another_gets_the_contract, COUNT_OF(PAIRS));
    tcase_add_test(tests, a_patch_does_not_reach_a_saddle_across_a_hoop);
    add_sampled_loop(tests, the_contacts_of_a_deep_overlap_lead_out_of_it, COUNT_OF(PAIRS));
    add_sampled_loop(tests, a_flawed_mesh_is_pushed_up_from_the_ground, 6);
    add_sampled_loop(tests, two_meshes_of_mixed_winding_get_a_short_way_out, 6);
    tcase_add_loop_test(tests, meshes_that_stand_exactly_on_each_other_get_a_patch, 0, 4);
    tcase_add_test(tests, a_deep_leg_is_found_beside_a_shallow_one);
    tcase_add_test(tests, a_corner_in_a_groove_gets_both_of_its_faces);
    tcase_add_test(tests, fine_meshes_that_are_deep_in_each_other_part_along_their_area_vector);
    tcase_add_test(tests, a_mesh_is_hollow_and_a_heightfield_is_solid);
    tcase_add_loop_test(tests, the_answer_does_not_depend_on_the_scale, 0, 4);
    add_sampled_loop(tests, every_back_end_gives_the_same_bits_and_the_same_yes_or_no, COUNT_OF(PAIRS));
    return tests;
}

/* Two of ODE's trimeshes, or one and a heightfield, with ODE's own trees and habits. */
#include "grounds.h"
#include "model_geoms.h"

#include <pthread.h>

static const Vec3 UP = {0, 1, 0};

static Pose lowered(const MeshData *model, const MeshData *ground, Random *random, double depth)
{
    for (;;) {
        Pose pose = random_pose(random, 0.4);
        pose.position.y += meeting_of_meshes(&ground->mesh, &model->mesh, &pose).lift - depth;
        if (isfinite(pose.position.y)) return pose;
    }
}

static Answer mirrored(Answer answer)
{
    for (AnswerPoint *point = answer.at; point < answer.at + answer.count; point++)
        *point =
            (AnswerPoint){point->position, neg(point->normal), point->depth, point->first_triangle, point->triangle};
    return answer;
}

static const char *const PAIRS[][2] = {{"mug", "reel"}, {"hoop", "scree"}, {"keg", "mug"},  {"keg", "keg"},
                                       {"tray", "keg"}, {"reel", "scree"}, {"keg", "scree"}};

START_TEST(either_order_gets_the_contract_and_names_the_triangles)
{
    Random random = seeded(2600 + _i);
    const MeshData *model = data_of(model_named(PAIRS[_i][0]), false);
    Ground mesh = model_named(PAIRS[_i][1]);
    const MeshData *ground = data_of(mesh.triangle_count ? mesh : ground_named(PAIRS[_i][1], &random), _i >= 5);
    dGeomID geoms[2] = {geom_of(model, NULL), geom_of(ground, NULL)};
    for (int i = 0; i < 20; i++) {
        double depth = i % 5 ? 0.008 : -0.002;
        Pose pose = lowered(model, ground, &random, depth);
        place(geoms[0], pose);
        Answer answer = i % 2 ? mirrored(collide_meshes(geoms[1], geoms[0], 8)) : collide_meshes(geoms[0], geoms[1], 8);
        assert_no_fault(meshes_fault(&model->mesh, &pose, &ground->mesh, (GroundTruth){depth}, &answer));
        ck_assert_int_eq(collide_meshes(geoms[0], geoms[1], 1 | CONTACTS_UNIMPORTANT).count, answer.count > 0);
    }
    ck_assert_uint_eq(odesat_get_counter(_i >= 5 ? "trimesh_heightfield_calls" : "trimesh_trimesh_calls"), 40);
    ck_assert_int_eq(message_count, 0);
}
END_TEST

static int refuse_triangle(dGeomID mesh, dGeomID other, int index)
{
    (void)mesh, (void)other, (void)index;
    ck_abort_msg("a callback heard of two meshes");
    return 0;
}

START_TEST(no_triangle_callback_is_called_between_two_meshes)
{
    dGeomID floor = geom_of(data_of(ground_named("level", NULL), false), NULL);
    dGeomID body = geom_of(data_of(model_named(_i ? "keg" : "reel"), false), NULL);
    dGeomTriMeshSetCallback(floor, refuse_triangle);
    dGeomTriMeshSetCallback(body, refuse_triangle);
    place(body, pose_at(scaled(UP, 0.34)));
    ck_assert_int_eq(collide_meshes(body, floor, 4).count, 4);
    ck_assert_int_eq(collide_meshes(floor, body, 4).count, 4);
}
END_TEST

START_TEST(a_mesh_that_is_edited_on_every_step_is_seen_as_it_is)
{
    MeshData *model = data_of(model_named(_i ? "keg" : "hoop"), false);
    const MeshData *ground = data_of(ground_named("patchwork", &(Random){1}), false);
    dGeomID geoms[2] = {geom_of(model, NULL), geom_of(ground, NULL)};
    Random random = seeded(2610);
    for (int step = 0; step < 20; step++) {
        for (int i = 0; i < model->mesh.vertex_count; i++) model->mesh.vertices[i].x *= step % 3 ? 1.1 : 0.8;
        update_data(model);
        Pose pose = lowered(model, ground, &random, 0.005);
        place(geoms[0], pose);
        Answer answer = collide_meshes(geoms[0], geoms[1], 4);
        assert_no_fault(meshes_fault(&model->mesh, &pose, &ground->mesh, (GroundTruth){0.005, true}, &answer));
    }
}
END_TEST

/* A hundred times the triangles, at the same depth in triangles, are hardly more work. */
START_TEST(the_triangles_that_are_read_follow_the_contact_and_not_the_meshes)
{
    if (!dCheckConfiguration("ODE_EXT_opcode")) return; /* there is no tree to read */
    uint64_t read[2];
    for (int i = 0; i < 2; i++) {
        const MeshData *hoop = data_of(model_named(i ? "hoop100000" : "hoop1000"), false);
        dGeomID geoms[2] = {geom_of(hoop, NULL), geom_of(hoop, NULL)};
        place(geoms[0], pose_turned((Vec3){i ? 1.1398 : 1.13, 0, 0}, (Vec3){1, 0, 0}, 1));
        odesat_reset_counters();
        ck_assert_int_gt(collide_meshes(geoms[0], geoms[1], 4).count, 0);
        read[i] = odesat_get_counter("triangles_near");
    }
    ck_assert_uint_gt(read[0], 0);
    ck_assert_uint_lt(read[1], 20 * read[0]);
}
END_TEST

/* The mesh is the body there, and the solid its ground: over one face, over an edge, and buried. */
START_TEST(a_detailed_mesh_rests_on_a_large_solid)
{
    const MeshData *reel = data_of(model_named("reel"), false);
    dGeomID mesh = geom_of(reel, NULL);
    dGeomID solid = _i == 0   ? dCreateBox(NULL, 6, 6, 2)
                    : _i == 1 ? dCreateCylinder(NULL, 3, 2)
                              : convex_of(cloud_box((Vec3){3, 3, 1}), (Vec3){0, 0, 0}).geom;
    place(solid, pose_turned((Vec3){0, -1, 0}, (Vec3){1, 0, 0}, PI / 2));
    for (int i = 0; i < 2; i++) {
        place(mesh, pose_turned((Vec3){i ? 2.8 : 1, 0.345, 0}, UP, 1));
        Answer answer = collide_meshes(mesh, solid, 4);
        ck_assert_int_eq(count_with_normal(&answer, UP), 4);
        ck_assert_double_eq_tol(answer.at[0].depth, 0.005, 1e-4);
        ck_assert_double_gt(spanned_area(&answer), 0.2);
        for (int k = 0; k < 4; k++)
            ck_assert(answer.at[k].position.x < 3.006 && answer.at[k].first_triangle >= 0 && answer.at[k].triangle < 0);
    }
    place(mesh, pose_at((Vec3){0, -0.5, 0}));
    ck_assert_int_gt(collide_meshes(mesh, solid, 4).count, 0);
    place(mesh, pose_at((Vec3){0, 0.351, 0}));
    ck_assert_int_eq(collide_meshes(mesh, solid, 4).count, 0);
    if (_i < 2) dGeomDestroy(solid);
}
END_TEST

START_TEST(bad_meshes_get_one_message_and_the_rest_still_collides)
{
    MeshData *reel = data_of(model_named("reel"), false);
    dGeomID geoms[2] = {geom_of(reel, NULL), geom_of(data_of(ground_named("level", NULL), _i), NULL)};
    dGeomID lone = geom_of(data_of(ground_of((Vec3[]){{-1, 0, -1}, {0, 0, 1}, {1, 0, -1}}, 1), false), NULL);
    place(geoms[0], pose_at(scaled(UP, 0.34)));
    ck_assert_int_gt(collide_meshes(geoms[0], lone, 4).count, 0);
    if (takes_any_stride()) { /* without vertices, GIMPACT itself crashes as it destroys the geom */
        dTriMeshDataID nothing = dGeomTriMeshDataCreate();
        dGeomID empty = dCreateTriMesh(NULL, nothing, NULL, NULL, NULL);
        ck_assert_int_eq(collide_meshes(empty, geoms[1], 4).count + collide_meshes(geoms[0], empty, 4).count, 0);
        dGeomDestroy(empty);
        dGeomTriMeshDataDestroy(nothing);
    }
    ck_assert_int_eq(message_count, 0);

    reel->mesh.vertices[65].x = NAN;
    reel->mesh.vertices[55].y = 1e20;
    update_data(reel);
    for (int i = 0; i < 2; i++) ck_assert_int_eq(collide_meshes(geoms[0], geoms[1], 4).count, 4);
    ck_assert_int_eq(message_count, 1);
    dGeomSetPosition(geoms[0], NAN, 0, 0);
    ck_assert_int_eq(collide_meshes(geoms[0], geoms[1], 4).count, 0);
    ck_assert_int_eq(message_count, 2);
}
END_TEST

/* A query that runs out of memory is tried again, and then left to ODE. */
START_TEST(a_failed_allocation_anywhere_changes_no_answer)
{
    const MeshData *mug = data_of(model_named("mug"), false);
    dGeomID geoms[2] = {geom_of(mug, NULL), geom_of(mug, NULL)};
    place(geoms[0], pose_turned((Vec3){0.03, 0.2, 0}, UP, 0.1));
    static dContactGeom contacts[2][16];
    int count = dCollide(geoms[0], geoms[1], 16, contacts[0], sizeof **contacts);
    ck_assert_int_gt(count, 0);
    for (int i = 0; failure_count == i; i++) {
        allocations_until_failure = i;
        int again = dCollide(geoms[0], geoms[1], 16, contacts[1], sizeof **contacts);
        allocations_until_failure = -1;
        ck_assert_int_eq(again, count);
        ck_assert_mem_eq(contacts[0], contacts[1], sizeof *contacts);
    }
    ck_assert_int_gt(failure_count, 2);
}
END_TEST

typedef struct {
    dGeomID geoms[2];
    Answer answer;
} Job;

static void *collide_often(void *data)
{
    Job *job = data;
    for (int i = 0; i < 50; i++) job->answer = collide_meshes(job->geoms[0], job->geoms[1], 8);
    return NULL;
}

START_TEST(threads_get_the_same_bits)
{
    const MeshData *datas[2] = {data_of(model_named(_i ? "keg" : "mug"), false), data_of(model_named("hoop"), false)};
    const Pose pose = lowered(datas[0], datas[1], &(Random){3}, 0.01);
    static Job jobs[4];
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) {
        jobs[i] = (Job){{geom_of(datas[0], NULL), geom_of(datas[1], NULL)}};
        place(jobs[i].geoms[0], pose);
    }
    collide_often(&jobs[0]);
    for (int i = 1; i < 4; i++) pthread_create(&threads[i], NULL, collide_often, &jobs[i]);
    for (int i = 1; i < 4; i++) pthread_join(threads[i], NULL);
    for (int i = 1; i < 4; i++) ck_assert(jobs[0].answer.count > 0 && same_bits(&jobs[0].answer, &jobs[i].answer));
}
END_TEST

TCase *two_mesh_tests(void)
{
    TCase *tests = model_geom_case("two_meshes");
    tcase_add_loop_test(tests, either_order_gets_the_contract_and_names_the_triangles, 0, COUNT_OF(PAIRS));
    tcase_add_loop_test(tests, no_triangle_callback_is_called_between_two_meshes, 0, 2);
    tcase_add_loop_test(tests, a_mesh_that_is_edited_on_every_step_is_seen_as_it_is, 0, 2);
    tcase_add_test(tests, the_triangles_that_are_read_follow_the_contact_and_not_the_meshes);
    tcase_add_loop_test(tests, a_detailed_mesh_rests_on_a_large_solid, 0, 3);
    tcase_add_loop_test(tests, bad_meshes_get_one_message_and_the_rest_still_collides, 0, 2);
    tcase_add_test(tests, a_failed_allocation_anywhere_changes_no_answer);
    tcase_add_loop_test(tests, threads_get_the_same_bits, 0, 2);
    return tests;
}

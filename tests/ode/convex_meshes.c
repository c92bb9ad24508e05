/* Trimeshes that collide as their hulls, and those that must not. */
#include "mesh_models.h"

#include <pthread.h>
#include <string.h>

enum { LIMIT = 16 };

static const char *const SHAPES[] = {"cube", "complex", "cylinder", "distant", "ball300"};

static Vec3 vector_of(const dReal *v) { return (Vec3){v[0], v[1], v[2]}; }

static bool collides_as_hull(dGeomID mesh)
{
    dGeomID ball = dCreateSphere(NULL, 0.7);
    uint64_t before = odesat_get_counter("convex_mesh_calls");
    collide(mesh, ball);
    dGeomDestroy(ball);
    return odesat_get_counter("convex_mesh_calls") > before;
}

static double distance_from_model(const Model *model, int triangle, Vec3 point)
{
    ck_assert(triangle >= 0 && 3 * triangle < model->corner_count);
    Vec3 c[3];
    for (int i = 0; i < 3; i++) c[i] = corner_of_model(model, 3 * triangle + i);
    Vec3 normal = unit(cross(sub(c[1], c[0]), sub(c[2], c[0])));
    double to_edges = INFINITY;
    bool is_over = true;
    for (int i = 0; i < 3; i++) {
        Vec3 way = sub(c[(i + 1) % 3], c[i]);
        Vec3 offset = sub(point, c[i]);
        is_over &= dot(cross(way, offset), normal) >= 0;
        to_edges = min(to_edges, length(add_scaled(offset, way, -clamp(dot(offset, way) / dot(way, way), 0, 1))));
    }
    return is_over ? fabs(dot(sub(point, c[0]), normal)) : to_edges;
}

static Vec3 mean_of_model(const Model *model)
{
    Vec3 sum = {0, 0, 0};
    for (int i = 0; i < model->corner_count; i++) sum = add(sum, corner_of_model(model, i));
    return scaled(sum, 1.0 / model->corner_count);
}

static dGeomID make_partner(int kind)
{
    static const float heights[9] = {0, 0.1f, 0, 0.1f, 0.2f, 0, 0, 0.1f, 0};
    switch (kind) {
    case 0: return dCreateBox(NULL, 1, 0.7, 0.5);
    case 1: return dCreateSphere(NULL, 0.4);
    case 2: return dCreateCapsule(NULL, 0.3, 1);
    case 3: return dCreateCylinder(NULL, 0.4, 0.6);
    case 4: return dCreatePlane(NULL, 0, 0.6, 0.8, 0);
    default: break;
    }
    dHeightfieldDataID data = dGeomHeightfieldDataCreate();
    dGeomHeightfieldDataBuildSingle(data, heights, 0, 8, 8, 3, 3, 1, 0, 1, 0);
    return dCreateHeightfield(NULL, data, 1);
}

static void destroy_partner(dGeomID geom)
{
    dHeightfieldDataID data =
        dGeomGetClass(geom) == dHeightfieldClass ? dGeomHeightfieldGetHeightfieldData(geom) : NULL;
    dGeomDestroy(geom);
    if (data) dGeomHeightfieldDataDestroy(data);
}

/* `other_twin` is what the other geom should act as. Returns how many of the poses touch. */
static int compare_with_twin(const Model *model, dGeomID other, dGeomID other_twin, Random *random)
{
    dGeomID twin = twin_of_model(model);
    int touching = 0;
    for (int i = 0; i < 60; i++) {
        Pose pose = compose(random_pose(random, random_real(random, 0.3, 1.3)), pose_at(neg(mean_of_model(model))));
        Pose back = inverse(&pose);
        place(model->geom, pose);
        place(twin, pose);
        dContactGeom got[LIMIT];
        dContactGeom wanted[LIMIT];
        int first = i % 2;
        int count = dCollide(first ? model->geom : other, first ? other : model->geom, LIMIT, got, sizeof *got);
        ck_assert_int_eq(
            count > 0, dCollide(first ? twin : other_twin, first ? other_twin : twin, LIMIT, wanted, sizeof *got) > 0);
        if (count == 0) continue;
        touching++;
        ck_assert_double_eq_tol(got[0].depth, wanted[0].depth, 1e-4);
        ck_assert_double_gt(dot(vector_of(got[0].normal), vector_of(wanted[0].normal)), 0.99);
        for (const dContactGeom *c = got; c < got + count; c++) {
            ck_assert((first ? c->g1 : c->g2) == model->geom && (first ? c->g2 : c->g1) == other);
            ck_assert_int_eq((first ? c->side2 : c->side1) >= 0, dGeomGetClass(other) == dTriMeshClass);
            double distance =
                distance_from_model(model, first ? c->side1 : c->side2, transform(&back, vector_of(c->pos)));
            ck_assert_double_lt(distance, 2 * c->depth + 0.003);
        }
    }
    return touching;
}

START_TEST(a_convex_mesh_collides_as_its_hull_with_every_partner_and_names_its_triangles)
{
    Random random = seeded(1510 + _i);
    Model *model = model_of(SHAPES[_i / 2], _i % 2);
    show_model(model);
    for (int kind = 0; kind < 6; kind++) {
        dGeomID other = make_partner(kind);
        ck_assert_int_gt(compare_with_twin(model, other, other, &random), 0);
        destroy_partner(other);
    }
    Model *rock = model_of("rock", false);
    dGeomID twin = twin_of_model(rock);
    ck_assert_int_gt(compare_with_twin(model, twin, twin, &random), 0);
    ck_assert_int_gt(compare_with_twin(model, show_model(rock), twin, &random), 0);
    Model *dented = model_of("rock", true);
    add_dent(dented, 0.2);
    show_model(dented);
    ck_assert_int_gt(compare_with_twin(model, dented->geom, dented->geom, &random), 0);
    ck_assert_uint_eq(odesat_get_counter("meshes_convex"), 2);
    ck_assert_uint_eq(odesat_get_counter("meshes_other"), 1);
    ck_assert_uint_eq(odesat_get_counter("convex_mesh_calls"), 540);
    ck_assert_int_eq(message_count, 0);
}
END_TEST

/* By default it is still hollow: the partner is inside, then crosses the surface, and then does so deeply. */
START_TEST(a_small_convex_mesh_is_a_hull_by_default_but_solid_only_on_request)
{
    Model *cube = model_of("cube", false);
    for (int i = 0; i < 3 * cube->vertex_count; i++) cube->vertices[i / 3][i % 3] *= 8;
    dGeomID mesh = show_model(cube);
    Model *rock = model_of("rock", true);
    if (_i == 5) add_dent(rock, 0.2);
    dGeomID other = _i < 4 ? make_partner(_i) : show_model(rock);
    for (int is_solid = 0; is_solid < 2; is_solid++) {
        odesat_set_option("convex_meshes", is_solid ? "on" : NULL);
        odesat_reset_counters();
        for (int i = 0; i < 3; i++) {
            place(other, pose_turned((Vec3){0.1, 0.2, (double[]){2, 4.25, 3.9}[i]}, (Vec3){1, 2, 3}, 1));
            dContactGeom contact;
            ck_assert_int_eq(dCollide(other, mesh, 1 | CONTACTS_UNIMPORTANT, &contact, sizeof contact),
                             i > 0 || is_solid);
            Answer answer = collide(other, mesh);
            ck_assert_int_eq(answer.count > 0, i > 0 || is_solid);
            if (i > 0) assert_near(answer.at[0].normal, ((Vec3){0, 0, 1}), 1e-5);
        }
        ck_assert_uint_ge(odesat_get_counter("convex_mesh_calls"), is_solid ? 6 : 2);
    }
    if (_i < 4) destroy_partner(other);
}
END_TEST

/* From inside with and without backface culling, and right through with all hits. */
START_TEST(a_ray_meets_a_solid_mesh_as_it_does_under_stock)
{
    dGeomID mesh = show_model(model_of("cube", true));
    dGeomID ray = dCreateRay(NULL, 5);
    dGeomRaySet(ray, 0.1f, 0.2f, _i == 2 ? -2 : 0, 0, 0, 1);
    dGeomRaySetBackfaceCull(ray, _i == 0);
    Answer ours = collide(ray, mesh);
    odesat_uninstall();
    Answer stocks = collide(ray, mesh);
    ck_assert_int_eq(ours.count, _i);
    ck_assert(same_bits(&ours, &stocks));
    dGeomDestroy(ray);
}
END_TEST

START_TEST(a_cube_on_a_plane_names_the_triangles_of_its_base)
{
    Model *cube = model_of("cube", true);
    dGeomID floor = dCreatePlane(NULL, 0, 0, 1, -0.499);
    dContactGeom contacts[4];
    ck_assert_int_eq(dCollide(show_model(cube), floor, 4, contacts, sizeof *contacts), 4);
    for (int i = 0; i < 12; i++) ck_assert_double_eq(corner_of_model(cube, 3 * contacts[i / 3].side1 + i % 3).z, -0.5);
    dGeomDestroy(floor);
}
END_TEST

START_TEST(a_dent_within_the_band_a_crack_of_rounding_and_a_t_junction_all_count)
{
    Model *dented = model_of("cube", true);
    add_dent(dented, 5e-5);
    ck_assert(collides_as_hull(show_model(dented)));

    Model *cut = model_of("complex", false);
    const Vec3 c[3] = {corner_of_model(cut, 0), corner_of_model(cut, 1), corner_of_model(cut, 2)};
    add_triangle(cut, c[0], scaled(add(c[1], c[2]), 0.5), c[2]);
    add_triangle(cut, c[0], c[0], c[1]); /* with no area */
    cut->indices[2] = cut->indices[cut->corner_count - 5];
    for (int i = 0; i < cut->vertex_count; i += 7) cut->vertices[i][i % 3] = nextafterf(cut->vertices[i][i % 3], 2);
    ck_assert(collides_as_hull(show_model(cut)));
}
END_TEST

static int accept_triangle(dGeomID mesh, dGeomID other, int index) { return (void)mesh, (void)other, index >= 0; }

enum { OPEN, TUBE, CONCAVE, BARELY_CONCAVE, INWARD, HOLLOW, TWICE_OVER, WITH_CALLBACK, FLAWS };

static Model *flawed_model(int flaw)
{
    Model *model = model_of(flaw == OPEN ? "ball300" : "cube", flaw != TUBE);
    int corners = model->corner_count;
    if (flaw == OPEN) model->corner_count -= 3;
    if (flaw == CONCAVE || flaw == BARELY_CONCAVE) add_dent(model, flaw == CONCAVE ? 0.2 : 2e-4);
    for (int i = 0; i < corners; i += 3) {
        const Vec3 c[3] = {corner_of_model(model, i), corner_of_model(model, i + 1), corner_of_model(model, i + 2)};
        dTriIndex second = model->indices[i + 1];
        if (flaw == TUBE && c[0].z == c[1].z && c[0].z == c[2].z) model->indices[i + 2] = second;
        if (flaw == INWARD) model->indices[i + 1] = model->indices[i], model->indices[i] = second;
        if (flaw == HOLLOW) add_triangle(model, scaled(c[1], 0.9), scaled(c[0], 0.9), scaled(c[2], 0.9));
        if (flaw == TWICE_OVER) add_triangle(model, c[0], c[1], c[2]);
    }
    show_model(model);
    if (flaw == WITH_CALLBACK) dGeomTriMeshSetCallback(model->geom, accept_triangle);
    return model;
}

static int collide_raw(dGeomID first, dGeomID second, double numbers[LIMIT][9])
{
    dContactGeom c[LIMIT] = {0};
    dGeomGetAABB(first, (dReal[6]){0});
    dGeomGetAABB(second, (dReal[6]){0});
    int count = dCollide(first, second, LIMIT, c, sizeof *c);
    for (int i = 0; i < count; i++)
        memcpy(numbers[i],
               (double[]){c[i].pos[0], c[i].pos[1], c[i].pos[2], c[i].normal[0], c[i].normal[1], c[i].normal[2],
                          c[i].depth, c[i].side1, c[i].side2},
               sizeof *numbers);
    return count;
}

START_TEST(any_other_mesh_gets_the_same_bits_as_before)
{
    Random random = seeded(1530 + _i);
    Model *model = flawed_model(_i);
    ck_assert(!collides_as_hull(model->geom));
    dGeomID others[] = {make_partner(0), make_partner(3), make_partner(4), flawed_model(CONCAVE)->geom,
                        cube_at(0, 0, 0).geom};
    int contacts = 0;
    for (int i = 0; i < 4 * (int)(sizeof others / sizeof(dGeomID)); i++) {
        dGeomID pair[2] = {model->geom, others[i / 4]};
        double numbers[2][LIMIT][9] = {0};
        int counts[2];
        place(model->geom, random_pose(&random, 0.6));
        if (_i == WITH_CALLBACK && dGeomGetClass(pair[1]) != dBoxClass) continue; /* the others never call it */
        for (int on = 0; on < 2; on++) {
            odesat_set_option("convex_meshes", on ? "on" : "off");
            counts[on] = collide_raw(pair[i % 2], pair[1 - i % 2], numbers[on]);
        }
        ck_assert_int_eq(counts[0], counts[1]);
        ck_assert_mem_eq(numbers[0], numbers[1], sizeof *numbers);
        contacts += counts[0];
    }
    ck_assert_int_gt(contacts, 0);
    ck_assert_uint_eq(odesat_get_counter("convex_mesh_calls"), 0);
    for (int i = 0; i < 3; i++) destroy_partner(others[i]);
}
END_TEST

START_TEST(an_edit_shows_at_the_next_call)
{
    odesat_set_option("static_arrays", _i / 2 ? "on" : "off"); /* which says nothing about meshes */
    Model *model = model_of(_i % 2 ? "ball300" : "cube", true);
    float *middle = add_dent(model, 0);
    dGeomID floor = dCreatePlane(NULL, 0, 0, 1, 0);
    double depth = collide(show_model(model), floor).at[0].depth;
    for (int round = 0; round < 8; round++) {
        for (int i = 0; i < 3 * model->vertex_count; i++) model->vertices[i / 3][i % 3] *= 2;
        update_model(model);
        depth *= 2;
        ck_assert_double_eq_tol(collide(model->geom, floor).at[0].depth, depth, 1e-5 * depth);
        for (int step = 0; step < 2; step++) {
            for (int i = 0; i < 3; i++) middle[i] *= step ? 2 : 0.5f;
            update_model(model);
            ck_assert_int_eq(collides_as_hull(model->geom), step);
        }
    }
    dGeomDestroy(floor);
}
END_TEST

START_TEST(a_big_mesh_that_is_closed_by_an_edit_qualifies_before_long_and_is_not_examined_each_time)
{
    Model *model = model_of("ball300", true);
    dTriIndex *last = &model->indices[model->corner_count - 1];
    dTriIndex kept = *last;
    *last = last[-1];
    show_model(model);
    for (int i = 0; i < 1000; i++) ck_assert(!collides_as_hull(model->geom));
    ck_assert_uint_eq(odesat_get_counter("meshes_other"), 1);
    *last = kept;
    update_model(model);
    for (int i = 0; !collides_as_hull(model->geom); i++) ck_assert_int_lt(i, model->corner_count / 3);
}
END_TEST

START_TEST(the_option_the_partners_and_uninstall_give_the_meshes_back)
{
    dGeomID mesh = show_model(model_of("ball300", true));
    ck_assert(collides_as_hull(mesh));
    static const char *const options[] = {"convex_meshes", "sphere"};
    for (int i = 0; i < 4; i++) {
        odesat_set_option(options[i / 2], i % 2 ? "on" : "off");
        ck_assert_int_eq(collides_as_hull(mesh), i % 2);
    }
    ck_assert_int_eq(odesat_install(), 0);
    ck_assert(collides_as_hull(mesh));
    odesat_uninstall();
    ck_assert(!collides_as_hull(mesh));
    ck_assert_uint_eq(odesat_get_counter("mesh_bytes"), 0);
}
END_TEST

START_TEST(verdicts_stay_inside_the_memory_limit_and_survive_failed_allocations)
{
    odesat_set_option("memory_limit", "2M");
    Model *model = model_of("complex", true);
    static dTriIndex copies[200][3 * 60];
    show_model(model);
    for (int i = 0; i < COUNT_OF(copies); i++) {
        memcpy(copies[i], model->indices, sizeof *copies);
        dTriMeshDataID data = dGeomTriMeshDataCreate();
        dGeomTriMeshDataBuildSingle(data, model->vertices, sizeof *model->vertices, model->vertex_count, copies[i],
                                    COUNT_OF(*copies), sizeof(dTriIndex[3]));
        dGeomID mesh = dCreateTriMesh(NULL, data, NULL, NULL, NULL);
        allocations_until_failure = i < 20 ? i / 2 : -1;
        bool is_hull = collides_as_hull(mesh);
        allocations_until_failure = -1;
        ck_assert(is_hull || i < 20);
        ck_assert_uint_lt(odesat_get_counter("mesh_bytes"), 150 << 10);
        dGeomDestroy(mesh);
        dGeomTriMeshDataDestroy(data);
    }
    ck_assert_int_gt(failure_count, 3);
}
END_TEST

static void *collide_often(void *geoms)
{
    int count = 0;
    for (int i = 0; i < 300; i++) count += collide(((dGeomID *)geoms)[0], ((dGeomID *)geoms)[1]).count;
    return count == 1200 ? geoms : NULL;
}

START_TEST(threads_share_meshes)
{
    dGeomID geoms[2] = {show_model(model_of("cube", true)), show_model(model_of("cube", false))};

    place(geoms[1], pose_at((Vec3){0.1, 0.2, 0.99}));
    ck_assert_ptr_nonnull(collide_often(geoms));
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, collide_often, geoms);
    for (int i = 0; i < 3; i++) {
        void *result;
        pthread_join(threads[i], &result);
        ck_assert_ptr_nonnull(result);
    }
}
END_TEST

TCase *convex_mesh_tests(void)
{
    TCase *tests = model_case("convex_meshes");
    tcase_add_loop_test(tests, a_convex_mesh_collides_as_its_hull_with_every_partner_and_names_its_triangles, 0,
                        2 * COUNT_OF(SHAPES));
    tcase_add_loop_test(tests, a_small_convex_mesh_is_a_hull_by_default_but_solid_only_on_request, 0, 6);
    tcase_add_loop_test(tests, a_ray_meets_a_solid_mesh_as_it_does_under_stock, 0, 3);
    tcase_add_test(tests, a_cube_on_a_plane_names_the_triangles_of_its_base);
    tcase_add_test(tests, a_dent_within_the_band_a_crack_of_rounding_and_a_t_junction_all_count);
    tcase_add_loop_test(tests, any_other_mesh_gets_the_same_bits_as_before, 0, FLAWS);
    tcase_add_loop_test(tests, an_edit_shows_at_the_next_call, 0, 4);
    tcase_add_test(tests, a_big_mesh_that_is_closed_by_an_edit_qualifies_before_long_and_is_not_examined_each_time);
    tcase_add_test(tests, the_option_the_partners_and_uninstall_give_the_meshes_back);
    tcase_add_test(tests, verdicts_stay_inside_the_memory_limit_and_survive_failed_allocations);
    tcase_add_test(tests, threads_share_meshes);
    return tests;
}

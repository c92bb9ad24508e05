/* Distances, casts and sweeps on meshes, for each kind of solid, and distances between two meshes. */
#include "oracle/models.h"
#include "support/rig.h"
#include "support/suite.h"

static const char *const SOLIDS[] = {"rock", "box", "sphere", "capsule", "drum"};
static const Vec3 UP = {0, 1, 0};

static Collider *collider;
static Random draws;
static Ground ground;
static RigMesh mesh;
static Pieces triangles;
static Body body;

/* Each solid meets a trimesh with a tree, one without, and a heightfield. */
static void open_case(int number, int salt, Ground own)
{
    draws = seeded(salt + number);
    collider = rig_open_uncached();
    ground = own.triangle_count ? own : ground_scree(&draws, 8, 0.7, 0.3);
    rig_open_mesh(&mesh, &ground, number / 5 == 2 ? SHAPE_HEIGHTFIELD : SHAPE_TRIMESH, pose_at((Vec3){0, 0, 0}),
                  number / 5 == 0);
    triangles = pieces_of_ground(&ground, pose_at((Vec3){0, 0, 0}));
    body = body_named(SOLIDS[number % 5], NULL);
}

static void close_case(void)
{
    body_free(&body);
    pieces_free(&triangles);
    rig_close_mesh(&mesh);
    ground_free(&ground);
    rig_close(collider);
}

static void hover(double height)
{
    body.pose = random_pose(&draws, 1.5);
    sink_into(&ground, &body, -height);
}

START_TEST(distances_to_a_mesh_are_true)
{
    open_case(_i, 2100, (Ground){0});
    for (int i = 0; i < 12; i++) {
        hover((double[]){0.003, 0.2, 9}[i % 3]);
        const QuerySettings query = {i % 2 ? 1 : 16, false, i % 4 < 2 ? INFINITY : 0.15};
        Answer found = rig_ask_shape(collider, &body, &mesh.shape, query);
        assert_no_fault(distance_fault(&body, triangles, query.max_separation, &found));
    }
    close_case();
}
END_TEST

/* The oracle's closest point on a triangle is a contact if the surface has that normal there. */
START_TEST(each_peak_and_ridge_within_range_gives_a_normal)
{
    open_case(_i, 2120, (Ground){0});
    int others = 0;
    for (int i = 0; i < 12; i++) {
        hover(0.01);
        Answer found = rig_ask_shape(collider, &body, &mesh.shape, (QuerySettings){64, false, INFINITY});
        for (const Body *piece = triangles.at; piece < triangles.at + triangles.count; piece++) {
            Answer own = rig_ask(collider, &body, piece, (QuerySettings){1, false, 0.9 * radius_of_body(&body)});
            Vec3 point = add_scaled(own.at[0].position, own.at[0].normal, own.at[0].depth);
            bool is_real = own.count > 0 && own.at[0].normal.y > 0.7;
            for (const Body *other = triangles.at; is_real && other < triangles.at + triangles.count; other++)
                is_real = outside_body(other, point) > 2e-3 ||
                          reach_of(other, own.at[0].normal) < dot(own.at[0].normal, point) + 1e-5;
            ck_assert(!is_real || count_with_normal(&found, own.at[0].normal) > 0);
            others += is_real && own.at[0].depth < found.at[0].depth - 1e-3;
        }
    }
    ck_assert_int_gt(others, 0);
    close_case();
}
END_TEST

START_TEST(casts_and_sweeps_stop_on_a_mesh)
{
    open_case(_i, 2140, (Ground){0});
    int hits = 0;
    for (int i = 0; i < 12; i++) {
        hover(i % 2 ? 0.3 : 5);
        Vec3 move = scaled(add_scaled(random_direction(&draws), UP, i % 2 ? -0.5 : -5), 3);
        double skin = (double[]){0, 0, 0.1}[i % 3];
        Answer hit = i % 3 ? rig_sweep(collider, &body, &mesh.shape, move, skin)
                           : rig_cast_at(collider, &body, &mesh.shape, move);
        assert_no_fault(sweep_fault(&body, triangles, move, skin, &hit));
        hits += hit.count;
    }
    ck_assert_int_gt(hits, 3);
    close_case();
}
END_TEST

/* Without a skin of its own, nothing may use up the little that it is given. */
START_TEST(a_solid_slides_over_rough_ground_and_never_into_it)
{
    open_case(_i, 2160, (Ground){0});
    double skin = _i % 2 ? 0.01 : 0;
    double travel = 0;
    hover(0.1);
    for (int i = 0; i < 30; i++) {
        Vec3 home = {-0.1 * body.pose.position.x, -0.2, -0.1 * body.pose.position.z};
        Vec3 move = add_scaled(home, random_direction(&draws), 0.2);
        for (int round = 0; round < 3; round++) {
            Answer hit = rig_sweep(collider, &body, &mesh.shape, move, skin);
            if (i % 5 == 0) assert_no_fault(sweep_fault(&body, triangles, move, skin, &hit));
            Vec3 step = hit.count ? scaled(unit(move), hit.at[0].depth) : move;
            body.pose.position = add(body.pose.position, step);
            travel += length(step);
            if (hit.count == 0) break;
            move = sub(move, step);
            move = add_scaled(move, hit.at[0].normal, -dot(move, hit.at[0].normal));
        }
    }
    ck_assert_double_gt(gap_to_pieces(&body, triangles), 0.9 * skin);
    ck_assert_double_gt(travel, 1);
    close_case();
}
END_TEST

/* It starts at the skin, within it, touching, and sunk in as a solver leaves it. */
START_TEST(the_seams_of_a_level_floor_stop_nothing)
{
    open_case(_i, 2180, ground_grid(16, 0.5, NULL, NULL));
    for (int i = 0; i < 40; i++) {
        body.pose =
            i % 2 ? random_pose(&draws, 1) : pose_turned((Vec3){0.25 * (i % 3), 0, 0}, (Vec3){1, 0, 0}, i * PI / 4);
        sink_into(&ground, &body, (double[]){-0.01, -0.004, 0, 0.002, 0.2}[i % 5]);
        double skin = i / 10 % 2 ? 0.01 : 0;
        Vec3 along = {cos(i), 0, sin(i)};
        ck_assert_int_eq(rig_sweep(collider, &body, &mesh.shape, scaled(along, 2), skin).count, 0);
        ck_assert_int_eq(rig_sweep(collider, &body, &mesh.shape, add_scaled(along, UP, 0.01), skin).count, 0);
        Answer hit = rig_sweep(collider, &body, &mesh.shape, add_scaled(along, UP, -0.02), skin);
        ck_assert_int_eq(hit.count, 1);
        assert_near(hit.at[0].normal, UP, 1e-4);
        ck_assert(hit.at[0].depth == 0 || (skin == 0 && i % 5 < 2) || (i % 5 == 0 && hit.at[0].depth < 1e-9));
    }
    close_case();
}
END_TEST

START_TEST(two_meshes_have_a_true_distance)
{
    static const char *const names[][2] = {{"mug", "peg"}, {"hoop200", "hoop200"}, {"gear", "blade"}};
    Random random = seeded(2190 + _i);
    collider = rig_open_uncached();
    Ground models[2] = {model_named(names[_i][0]), model_named(names[_i][1])};
    int apart = 0;
    for (int i = 0; i < 6; i++) {
        RigMesh meshes[2];
        Pieces pieces[2];
        for (int k = 0; k < 2; k++) {
            Pose pose = random_pose(&random, (double[]){0.7, 1.2, 20}[i % 3]);
            rig_open_mesh(&meshes[k], &models[k], SHAPE_TRIMESH, pose, (i + k) % 4 > 0);
            pieces[k] = pieces_of_ground(&models[k], pose);
        }
        const Shape shapes[2] = {meshes[0].shape, meshes[1].shape};
        Answer found = rig_query(collider, shapes, (QuerySettings){4, false, INFINITY});
        assert_no_fault(mesh_distance_fault(pieces[0], pieces[1], 0.5, INFINITY, &found));
        double gap = -found.at[0].depth;
        if (gap > 1e-3) {
            apart++;
            ck_assert_double_le(outside_body(&pieces[0].at[found.at[0].first_triangle], found.at[0].position), 1e-6);
            ck_assert_int_eq(rig_query(collider, shapes, (QuerySettings){4, false, gap - 2e-4}).count, 0);
            ck_assert_int_eq(rig_query(collider, shapes, (QuerySettings){4, false, gap + 2e-4}).count, 1);
        }
        for (int k = 0; k < 2; k++) {
            rig_close_mesh(&meshes[k]);
            pieces_free(&pieces[k]);
        }
    }
    ck_assert_int_gt(apart, 1);
    for (int k = 0; k < 2; k++) ground_free(&models[k]);
    rig_close(collider);
}
END_TEST

TCase *mesh_query_tests(void)
{
    TCase *tests = tcase_create("mesh_queries");
    add_sampled_loop(tests, distances_to_a_mesh_are_true, 15);
    add_sampled_loop(tests, each_peak_and_ridge_within_range_gives_a_normal, 5);
    add_sampled_loop(tests, casts_and_sweeps_stop_on_a_mesh, 15);
    add_sampled_loop(tests, a_solid_slides_over_rough_ground_and_never_into_it, 15);
    add_sampled_loop(tests, the_seams_of_a_level_floor_stop_nothing, 15);
    add_sampled_loop(tests, two_meshes_have_a_true_distance, 3);
    return tests;
}

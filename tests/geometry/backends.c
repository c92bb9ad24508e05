/* Every back end gives the same bits, and leaves the processor as it found it. */
#include "mesh/pair.h"
#include "mesh_mesh/near_parts.h"
#include "support/rig.h"
#include "support/suite.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>

/* None of these uses the C library's sine, so the input has the same bits on every machine. */
static const char *const SHAPES[] = {"cube",   "complex", "slab", "egg",   "lattice", "ball600",
                                     "ball12", "flat",    "line", "blade", "splinter"};

static uint64_t mix_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

static uint64_t mix_in(uint64_t hash, const Answer *answer)
{
    ck_assert_int_ge(answer->count, 0);
    return mix_bytes(hash, answer->at, (size_t)answer->count * sizeof *answer->at) + (uint64_t)answer->count;
}

/* At any height, so some are buried and some are in the air. */
static uint64_t mix_in_terrain(uint64_t hash, Collider *collider, const Solid *solids, double roughness, Random *random)
{
    static const ShapeKind kinds[] = {SHAPE_CONVEX, SHAPE_BOX,     SHAPE_CONVEX,
                                      SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_CYLINDER};
    Ground ground = ground_scree(random, 12, 0.5, roughness);
    for (int i = 0; i < 132; i++) {
        Body body = {&solids[i % COUNT_OF(SHAPES)],
                     random_pose(random, 1),
                     kinds[i / 2 % COUNT_OF(kinds)],
                     {i % 7 / 4.0, i % 5 / 2.0, 1}};
        for (int frame = 0; frame < 4; frame++) {
            body.pose.position.x += 1e-3 * frame;
            Answer found = rig_collide_ground(collider, &body, &ground, i % 2 ? SHAPE_TRIMESH : SHAPE_HEIGHTFIELD,
                                              pose_at((Vec3){1, 2, 3}), (QuerySettings){8});
            hash = mix_in(hash, &found);
        }
    }
    ground_free(&ground);
    return hash;
}

static uint64_t mix_in_mesh_queries(uint64_t hash, Collider *collider, const Solid *solids, Random *random)
{
    static const ShapeKind kinds[] = {SHAPE_CONVEX, SHAPE_BOX, SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_CYLINDER};
    Ground ground = ground_scree(random, 12, 0.5, 0.3);
    for (int i = 0; i < 40; i++) {
        RigMesh mesh;
        rig_open_mesh(&mesh, &ground, i % 2 ? SHAPE_TRIMESH : SHAPE_HEIGHTFIELD, pose_at((Vec3){0, -3, 0}), true);
        const Body body = {&solids[i % COUNT_OF(SHAPES)], random_pose(random, 1), kinds[i % 5], {0.5, 1, 1}};
        const Answer found[2] = {rig_ask_shape(collider, &body, &mesh.shape, (QuerySettings){4, false, INFINITY}),
                                 rig_sweep(collider, &body, &mesh.shape, (Vec3){0.3, -9, 0}, 0.01 * (i % 3))};
        ck_assert_int_gt(found[0].count, 0);
        for (int k = 0; k < 2; k++) hash = mix_in(hash, &found[k]);
        rig_close_mesh(&mesh);
    }
    ground_free(&ground);
    return hash;
}

/* A rough sheet that is tossed onto the ground, which is level in every third case. */
static uint64_t mix_in_two_meshes(uint64_t hash, Collider *collider, Random *random)
{
    Ground sheet = ground_scree(random, 5, 0.2, 0.3);
    int touching = 0;
    for (int i = 0; i < 60; i++) {
        Ground ground = ground_scree(random, 8, 0.5, 0.2 * (i % 3));
        Answer found =
            rig_collide_meshes(collider, &sheet, random_pose(random, 0.6), &ground,
                               i % 2 ? SHAPE_TRIMESH : SHAPE_HEIGHTFIELD, pose_at((Vec3){1, 2, 3}), (QuerySettings){8});
        hash = mix_in(hash, &found);
        touching += found.count > 0;
        ground_free(&ground);
    }
    ck_assert_int_gt(touching, 20);
    ground_free(&sheet);
    return hash;
}

static uint64_t mix_in_queries(uint64_t hash, const Backend *backend, const Solid *solids, Random *random)
{
    static const ShapeKind kinds[] = {SHAPE_CONVEX, SHAPE_BOX, SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_CYLINDER};
    Collider *collider = rig_open_uncached();
    collider->settings.backend = backend;
    for (int i = 0; i < 1000; i++) {
        Body bodies[2];
        for (int k = 0; k < 2; k++) {
            int kind = k == 0 ? i % 5 : i % 5 + i / 5 % (5 - i % 5);
            bodies[k] = (Body){
                &solids[(i + k * (i / 7)) % COUNT_OF(SHAPES)], random_pose(random, 1.5), kinds[kind], {0.5, 1 + k, 1}};
        }
        const Answer found[2] = {rig_ask(collider, &bodies[0], &bodies[1], (QuerySettings){4, false, INFINITY}),
                                 rig_cast(collider, &bodies[0], &bodies[1], neg(bodies[0].pose.position))};
        ck_assert_int_gt(found[0].count, 0);
        for (int k = 0; k < 2; k++) hash = mix_in(hash, &found[k]);
    }
    rig_close(collider);
    return hash;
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
            Body partner = {NULL, second.pose, kind, {i % 7 / 3.0, i % 5 / 2.0}};
            answer = rig_collide_partner(collider, &first, &partner, 4);
            hash = mix_in(hash, &answer);
        }
    }
    for (Counter path = COUNT_SPHERES_APART; path <= COUNT_RESCUES; path++)
        ck_assert_msg(counter_value(&collider->counters, path) > 0, "path %d was not taken", path);
    for (int i = 0; i < 3; i++) hash = mix_in_terrain(hash, collider, solids, 0.4 * i, &random);
    hash = mix_in_queries(hash, backend, solids, &random);
    hash = mix_in_mesh_queries(hash, collider, solids, &random);
    hash = mix_in_two_meshes(hash, collider, &random);
    for (int i = 0; i < COUNT_OF(SHAPES); i++) cloud_free(&solids[i].cloud);
    rig_close(collider);
    return hash;
}

/* Some programs trap the exceptions. */
START_TEST(all_back_ends_give_the_same_bits_and_raise_no_floating_point_exception)
{
    feclearexcept(FE_ALL_EXCEPT);
    uint64_t expected = hash_of_workload(ods_backend(0));
    int count = 1;
    for (; ods_backend(count); count++) ck_assert_uint_eq(hash_of_workload(ods_backend(count)), expected);
    ck_assert_int_eq(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
#if defined(__x86_64__) || defined(__aarch64__)
    ck_assert_int_ge(count, 2);
#endif
    printf("result hash %016" PRIx64 " from %s and %d more\n", expected, ods_backend(0)->name,
           count - 1); /* for other machines */
    ck_assert_int_eq(fflush(stdout), 0);
}
END_TEST

#ifdef __x86_64__
static int dirty_returns;

/* Notes whether the upper half of any AVX register holds something. */
static Status inspect_registers(Status status)
{
    static const char zeros[16 * 16];
    char halves[sizeof zeros];
    __asm__ volatile(".irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
                     "vextractf128 $1, %%ymm\\i, 16 * \\i(%1)\n"
                     ".endr\n"
                     : "=m"(halves)
                     : "r"(halves));
    dirty_returns += memcmp(halves, zeros, sizeof zeros) != 0;
    return status;
}

#define INSPECTED(name) \
    static Status inspect_##name(Collider *collider, const Shape shapes[2], QuerySettings query, Manifold *manifold) \
    { \
        return inspect_registers(ods_backend(0)->name(collider, shapes, query, manifold)); \
    }
EACH_KERNEL_PAIR(INSPECTED)

static bool inspect_cast(Collider *collider, const Shape shapes[2], const Translation *move, Manifold *manifold)
{
    return inspect_registers((Status)ods_backend(0)->cast_hulls(collider, shapes, move, manifold));
}

static bool inspect_overlay(const MeshQuery *query, const MeshPair *pair, MeshContacts *found)
{
    return inspect_registers((Status)ods_backend(0)->mesh->overlay(query, pair, found));
}

static void inspect_gaps(const MeshPair *pair, const Triangles *near, bool is_floor, float *gaps)
{
    ods_backend(0)->mesh->measure_gaps(pair, near, is_floor, gaps);
    inspect_registers(STATUS_OK);
}

static void inspect_plane(const MeshPair *pair, const Vec3 *normal, double offset, int limit, MeshContacts *found)
{
    ods_backend(0)->mesh->collide_with_plane(pair, normal, offset, limit, found);
    inspect_registers(STATUS_OK);
}

/* It follows the mesh's other entries, so it also looks at what they have left. */
static bool inspect_clipping(const MeshPair *pair, const PlacedTriangle *triangle, const Vec3 *shift, Overlap *overlap)
{
    inspect_registers(STATUS_OK);
    return inspect_registers((Status)ods_backend(0)->mesh->hull_tests.clip_edges(pair, triangle, shift, overlap));
}

static void inspect_descent(NearParts *parts)
{
    ods_backend(0)->mesh_mesh->find_near_parts(parts);
    inspect_registers(STATUS_OK);
}

static void inspect_crossings(NearParts *parts, double push, int most)
{
    ods_backend(0)->mesh_mesh->find_crossings(parts, push, most);
    inspect_registers(STATUS_OK);
}

static void inspect_feature_pairs(NearParts *parts)
{
    ods_backend(0)->mesh_mesh->find_feature_pairs(parts);
    inspect_registers(STATUS_OK);
}

static FeatureVerdict inspect_verdict(const NearParts *parts, const FeaturePair *pair, int side)
{
    return (FeatureVerdict)inspect_registers((Status)ods_backend(0)->mesh_mesh->judge_feature(parts, pair, side));
}

static bool inspect_flat_contacts(const NearParts *parts, PointList *points)
{
    return inspect_registers((Status)ods_backend(0)->mesh_mesh->add_flat_contacts(parts, points));
}

static int inspect_submerged(const MeshSide *side, const Vec3 *normal, double offset, LocalContact *found, Arena *arena)
{
    return (int)inspect_registers(
        (Status)ods_backend(0)->mesh_mesh->find_submerged(side, normal, offset, found, arena));
}

/* Otherwise the program's SSE code, such as ODE's solver, runs at about half its speed. */
START_TEST(avx_registers_are_left_clean)
{
#define INSPECTOR(name) inspect_##name,
    MeshKernel mesh = *ods_backend(0)->mesh;
    mesh.overlay = inspect_overlay;
    mesh.measure_gaps = inspect_gaps;
    mesh.collide_with_plane = inspect_plane;
    mesh.hull_tests.clip_edges = inspect_clipping;
    const MeshMeshKernel two = {inspect_descent, inspect_crossings,     inspect_feature_pairs,
                                inspect_verdict, inspect_flat_contacts, inspect_submerged};
    const Backend inspected = {"", EACH_KERNEL_PAIR(INSPECTOR) inspect_cast, ods_backend(0)->scans, &mesh, &two};
    hash_of_workload(&inspected);
    ck_assert_int_eq(dirty_returns, 0);
}
END_TEST
#endif

TCase *backend_tests(void)
{
    TCase *tests = tcase_create("backends");
    tcase_add_test(tests, all_back_ends_give_the_same_bits_and_raise_no_floating_point_exception);
#ifdef __x86_64__
    if (strcmp(ods_backend(0)->name, "avx2") == 0) tcase_add_test(tests, avx_registers_are_left_clean);
#endif
    return tests;
}

#include "support/rig.h"

#include "dispatch/sweep_plan.h"
#include "hull/tables.h"
#include "mesh/source.h"
#include "mesh_mesh/mesh_tree.h"
#include "support/validate.h"

#include <stdlib.h>

typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): the collider is first, to stand for all of it */
    Collider collider;
    HullStore store;
    InstrumentedKernel kernel;
} Rig;

static void *aligned_zeros(size_t bytes)
{
    void *memory = aligned_alloc(CACHE_LINE, aligned_size(bytes));
    if (!memory) abort();
    return memset(memory, 0, bytes);
}

Collider *rig_open(Settings settings)
{
    Rig *rig = aligned_zeros(sizeof *rig);
    rig->store = (HullStore)EMPTY_STORE;
    rig->store.limit = store_limit(settings.memory_limit);
    if (!ods_collider_open(&rig->collider, &settings, &rig->store)) abort();
    return &rig->collider;
}

Collider *rig_open_uncached(void)
{
    Settings settings = ods_default_settings();
    settings.cache = CACHE_OFF;
    return rig_open(settings);
}

Collider *rig_open_twin(void)
{
    Settings settings = ods_default_settings();
    settings.cache = CACHE_OFF;
    for (int i = 0; ods_backend(i); i++) settings.backend = ods_backend(i);
    return rig_open(settings);
}

void rig_switch_off(Collider *collider, Techniques techniques)
{
    Rig *rig = (Rig *)collider;
    rig->kernel = instrumented_kernel(techniques, collider->settings.backend == ods_backend(0));
    collider->settings.backend = &rig->kernel.backend;
}

void rig_close(Collider *collider)
{
    ods_collider_close(collider);
    ods_store_purge(&((Rig *)collider)->store);
    free(collider);
}

/* ODE leaves every fourth number unset, so here it is one that would do harm. */
Shape rig_shape_of(const Body *body, double numbers[16])
{
    for (int i = 0; i < 4; i++) {
        Vec3 v = i < 3 ? body->pose.rotation.row[i] : body->pose.position;
        memcpy(numbers + 4 * (ptrdiff_t)i, (double[]){v.x, v.y, v.z, NAN}, 4 * sizeof(double));
    }
    Cloud cloud = body->kind == SHAPE_CONVEX ? body->solid->cloud : (Cloud){0};
    return (Shape){body->kind, body, numbers + 12, numbers, {cloud.points, (uint32_t)cloud.count, false}, body->sizes};
}

static Answer answer_of(Status status, const Manifold *manifold)
{
    Answer answer = {status == STATUS_OK ? manifold->count : -1};
    for (int i = 0; i < answer.count; i++) {
        const ContactPoint *point = &manifold->points[i];
        answer.at[i] = (AnswerPoint){vec_of(point->position), vec_of(point->normal), point->depth, point->features[1],
                                     point->features[0]};
    }
    return answer;
}

Answer rig_query(Collider *collider, const Shape shapes[2], QuerySettings query)
{
    Manifold manifold;
    return answer_of(ods_collide_shapes(collider, shapes, query, &manifold), &manifold);
}

Answer rig_ask(Collider *collider, const Body *first, const Body *second, QuerySettings query)
{
    double numbers[2][16];
    return rig_query(collider, (Shape[]){rig_shape_of(first, numbers[0]), rig_shape_of(second, numbers[1])}, query);
}

Answer rig_ask_shape(Collider *collider, const Body *body, const Shape *other, QuerySettings query)
{
    double numbers[16];
    return rig_query(collider, (Shape[]){rig_shape_of(body, numbers), *other}, query);
}

Answer rig_cast_at(Collider *collider, const Body *body, const Shape *other, Vec3 move)
{
    double numbers[16];
    const Shape shapes[2] = {rig_shape_of(body, numbers), *other};
    Manifold manifold;
    return answer_of(ods_cast_shapes(collider, shapes, (Translation){unit(move), length(move), NULL}, &manifold),
                     &manifold);
}

Answer rig_cast(Collider *collider, const Body *first, const Body *second, Vec3 move)
{
    double numbers[16];
    const Shape other = rig_shape_of(second, numbers);
    return rig_cast_at(collider, first, &other, move);
}

Answer rig_sweep(Collider *collider, const Body *body, const Shape *other, Vec3 move, double skin)
{
    double numbers[16];
    const Shape shapes[2] = {rig_shape_of(body, numbers), *other};
    SweepPlan plan = {{unit(move), length(move)}, skin};
    SweepStart start = {false};
    Manifold manifold;
    Status status = ods_note_start(collider, shapes, &plan, &start);
    return answer_of(status == STATUS_OK ? ods_sweep_shapes(collider, shapes, &plan, &start, &manifold) : status,
                     &manifold);
}

Answer rig_collide(Collider *collider, const Body *first, const Body *second, int limit)
{
    return rig_ask(collider, first, second, (QuerySettings){limit});
}

static Answer collide_as(Collider *collider, const Body *first, const Body *second, ShapeKind kind,
                         const double *parameters, int limit)
{
    double numbers[2][16];
    Shape shapes[2] = {rig_shape_of(first, numbers[0]), rig_shape_of(second, numbers[1])};
    shapes[1].kind = kind;
    shapes[1].parameters = parameters;
    return rig_query(collider, shapes, (QuerySettings){limit});
}

Answer rig_collide_box(Collider *collider, const Body *convex, const Body *box, const Vec3 *lengths, int limit)
{
    return collide_as(collider, convex, box, SHAPE_BOX, (double[]){lengths->x, lengths->y, lengths->z}, limit);
}

Answer rig_collide_plane(Collider *collider, const Body *body, Vec3 normal, double offset, int limit)
{
    return collide_as(collider, body, body, SHAPE_PLANE, (double[]){normal.x, normal.y, normal.z, offset}, limit);
}

Answer rig_collide_partner(Collider *collider, const Body *body, const Body *partner, int limit)
{
    static _Thread_local Body other;
    other = *partner;
    return rig_collide(collider, body, &other, limit);
}

static TriangleSource source_of(const Ground *ground, ShapeKind kind)
{
    if (kind == SHAPE_TRIMESH)
        return (TriangleSource){.mesh = {(const char *)ground->vertices, (const char *)ground->triangles, sizeof(Vec3),
                                         sizeof *ground->triangles, ground->triangle_count}};
    double width = 2 * ground->half_width;
    return (TriangleSource){.field = {SAMPLES_FLOAT, ground->heights, NULL, ground->side, ground->side, width, width, 1,
                                      0, -FIELD_THICKNESS}};
}

void rig_open_mesh(RigMesh *mesh, const Ground *ground, ShapeKind kind, Pose pose, bool has_tree)
{
    mesh->source = source_of(ground, kind);
    mesh->shape = rig_shape_of(&(Body){NULL, pose, kind}, mesh->numbers);
    mesh->shape.id = ground;
    mesh->shape.parameters = NULL;
    mesh->shape.source = &mesh->source;
    arena_open(&mesh->arena);
    if (!has_tree || kind != SHAPE_TRIMESH || ground->triangle_count < 2) return;
    Triangle *triangles = arena_take(&mesh->arena, ground->triangle_count, sizeof *triangles);
    for (int i = 0; i < ground->triangle_count; i++) ground_corners(ground, i, triangles[i].corners);
    MeshTree tree;
    if (ods_build_mesh_tree(triangles, ground->triangle_count, &tree, &mesh->arena))
        mesh->source.mesh.tree = tree.arrays.tree;
}

void rig_close_mesh(RigMesh *mesh) { ods_arena_close(&mesh->arena); }

static Answer seen_from(Pose world, Answer answer)
{
    for (AnswerPoint *point = answer.at; point < answer.at + answer.count; point++) {
        point->position = unrotate(&world.rotation, sub(point->position, world.position));
        point->normal = unrotate(&world.rotation, point->normal);
    }
    return answer;
}

Answer rig_collide_ground(Collider *collider, const Body *body, const Ground *ground, ShapeKind kind, Pose world,
                          QuerySettings query)
{
    double numbers[2][16];
    const TriangleSource source = source_of(ground, kind);
    Body bodies[2] = {*body, {NULL, world, kind}};
    bodies[0].pose = compose(world, body->pose);
    Shape shapes[2] = {rig_shape_of(&bodies[0], numbers[0]), rig_shape_of(&bodies[1], numbers[1])};
    shapes[0].id = body;
    shapes[1].id = ground;
    shapes[1].source = &source;
    return seen_from(world, rig_query(collider, shapes, query));
}

Answer rig_collide_meshes(Collider *collider, const Ground *model, Pose pose, const Ground *ground, ShapeKind kind,
                          Pose world, QuerySettings query)
{
    double numbers[2][16];
    const TriangleSource sources[2] = {source_of(model, SHAPE_TRIMESH), source_of(ground, kind)};
    const Body bodies[2] = {{NULL, compose(world, pose), SHAPE_TRIMESH}, {NULL, world, kind}};
    Shape shapes[2] = {rig_shape_of(&bodies[0], numbers[0]), rig_shape_of(&bodies[1], numbers[1])};
    for (int i = 0; i < 2; i++) shapes[i].source = &sources[i];
    return seen_from(world, rig_query(collider, shapes, query));
}

Hull *rig_hull_of(Cloud cloud)
{
    Arena arena;
    Hull *hull = NULL;
    arena_open(&arena);
    Status status = ods_hull_from_points(cloud.points, cloud.count, 0, &hull, &arena);
    ods_arena_close(&arena);
    return status == STATUS_OK ? hull : NULL;
}

const char *rig_hull_fault(const Hull *lean, Cloud cloud)
{
    Hull *hull = lean ? ods_hull_with_tables(lean) : NULL;
    const char *fault = hull ? hull_fault(hull, cloud.points, cloud.count) : "no hull";
    free(hull);
    return fault;
}

uint64_t rig_count(const Collider *collider, Counter which) { return counter_value(&collider->counters, which); }

/* Reads bytes as a small terrain, a solid, and a sequence of distances, casts and sweeps. The solid goes where each
 * sweep takes it, and then slides on along what it has hit. Distances to a second mesh are asked too. */
#include "fuzz/input.h"
#include "oracle/models.h"
#include "support/rig.h"

typedef struct {
    Ground ground, model;
    RigMesh mesh;
    Pieces triangles;
    Body body;
    double skin;
    Collider *collider, *twin; /* the twin is the slowest back end */
} World;

static Body take_body(Input *input)
{
    static const ShapeKind kinds[] = {SHAPE_BOX, SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_CYLINDER};
    static const double choices[] = {0.5, 1, 0.25, 2, 1e-3, 0.05};
    int choice = take(input);
    Random random = {(uint64_t)choice};
    if (choice % 5 == 4)
        return body_of_cloud(cloud_ball(&random, 4 + choice / 8, (Vec3){0.5, 0.5, choice & 1 ? 0.5 : 0.01}));
    double sizes[3];
    for (int i = 0; i < 3; i++) sizes[i] = choices[take(input) % COUNT_OF(choices)];
    return body_of_kind(kinds[choice % 5], sizes[0], sizes[1], sizes[2]);
}

/* A heightfield is solid, which its triangles alone do not show. */
static bool is_in_the_open(const World *world)
{
    return world->mesh.shape.kind == SHAPE_TRIMESH ||
           (lift_of_body(&world->ground, &world->body) < 0 &&
            depth_under_ground(&world->ground, world->body.pose.position) < 0);
}

static void measure(World *world, Input *input)
{
    int choice = take(input);
    const QuerySettings query = {1 << choice / 2 % 5, false, choice % 2 ? INFINITY : take_tiny(input)};
    Answer found = rig_ask_shape(world->collider, &world->body, &world->mesh.shape, query);
    Answer twins = rig_ask_shape(world->twin, &world->body, &world->mesh.shape, query);
    insist(found.count > query.limit ? "over the limit" : NULL);
    insist(same_bits(&found, &twins) ? NULL : "the back ends differ");
    insist(distance_fault(&world->body, world->triangles, query.max_separation, &found));
}

static void cast(World *world, Vec3 way)
{
    if (gap_to_pieces(&world->body, world->triangles) < 1e-3) return;
    Answer found = rig_cast_at(world->collider, &world->body, &world->mesh.shape, way);
    Answer twins = rig_cast_at(world->twin, &world->body, &world->mesh.shape, way);
    insist(same_bits(&found, &twins) ? NULL : "the back ends differ");
    insist(sweep_fault(&world->body, world->triangles, way, 0, &found));
}

static void slide(World *world, Vec3 way)
{
    for (int round = 0; round < 3 && length(way) > 1e-9 && is_in_the_open(world); round++) {
        Answer found = rig_sweep(world->collider, &world->body, &world->mesh.shape, way, world->skin);
        Answer twins = rig_sweep(world->twin, &world->body, &world->mesh.shape, way, world->skin);
        insist(same_bits(&found, &twins) ? NULL : "the back ends differ");
        insist(sweep_fault(&world->body, world->triangles, way, world->skin, &found));
        Vec3 step = found.count ? scaled(unit(way), found.at[0].depth) : way;
        world->body.pose.position = add(world->body.pose.position, step);
        way = sub(way, step);
        if (found.count) way = add_scaled(way, found.at[0].normal, -dot(way, found.at[0].normal));
    }
}

static void measure_between_meshes(World *world, bool has_tree)
{
    RigMesh model;
    rig_open_mesh(&model, &world->model, SHAPE_TRIMESH, world->body.pose, has_tree);
    Answer found =
        rig_query(world->collider, (Shape[]){model.shape, world->mesh.shape}, (QuerySettings){4, false, INFINITY});
    rig_close_mesh(&model);
    Pieces own = pieces_of_ground(&world->model, world->body.pose);
    insist(mesh_distance_fault(own, world->triangles, radius_of_model(&world->model) + 1, INFINITY, &found));
    pieces_free(&own);
}

static void step(World *world, Input *input)
{
    static const double lengths[] = {1, 4, 0.01, 100};
    int action = take(input);
    Vec3 way = scaled(take_vector(input), lengths[action / 8 % COUNT_OF(lengths)]);
    if (action % 8 < 2) {
        world->body.pose = take_move(input, world->body.pose, action % 8 == 0);
        world->body.pose.position.y += action % 8;
    } else if (action % 8 == 2 && world->mesh.shape.kind == SHAPE_TRIMESH) {
        measure_between_meshes(world, action & 64);
    } else if (is_in_the_open(world)) {
        if (action % 8 == 3) measure(world, input);
        else if (action % 8 == 4) cast(world, way);
        else slide(world, way);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = {data, data + size};
    World world = {.collider = rig_open_uncached(), .twin = rig_open_twin()};
    int mode = take(&input);
    world.ground = mode % 3 == 0 ? take_soup(&input)
                                 : ground_grid(3, mode & 128 ? 0.5 : 2, mode & 64 ? NULL : take_height, &input);
    world.model = take_soup(&input);
    world.skin = mode & 32 ? take_tiny(&input) : 0;
    world.body = take_body(&input);
    world.body.pose.position.y = 3;
    world.triangles = pieces_of_ground(&world.ground, pose_at((Vec3){0, 0, 0}));
    rig_open_mesh(&world.mesh, &world.ground, mode % 3 == 2 ? SHAPE_HEIGHTFIELD : SHAPE_TRIMESH,
                  pose_at((Vec3){0, 0, 0}), mode & 16);
    while (input.next < input.end) step(&world, &input);
    rig_close_mesh(&world.mesh);
    pieces_free(&world.triangles);
    body_free(&world.body);
    ground_free(&world.ground);
    ground_free(&world.model);
    rig_close(world.collider);
    rig_close(world.twin);
    return 0;
}

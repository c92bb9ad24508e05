/* Reads bytes as two solids and a sequence of moves, and holds each distance, cast and sweep to the contract. */
#include "fuzz/input.h"
#include "support/rig.h"

typedef struct {
    Body bodies[2];
    Collider *collider, *twin; /* the twin is the slowest back end, and never has the hulls at hand */
} World;

static Body take_body(Input *input, ShapeKind kind)
{
    static const double choices[] = {0.5, 1, 0.25, 2, 0, 1e-3, 0.05, 30};
    double sizes[3];
    if (kind == SHAPE_CONVEX) return body_of_cloud(take_cloud(input));
    for (int i = 0; i < 3; i++) sizes[i] = choices[take(input) % COUNT_OF(choices)];
    return body_of_kind(kind, sizes[0], sizes[1], sizes[2]);
}

/* In the order that the kernel wants. Two cylinders are rare, since the oracle is too slow on them. */
static void take_bodies(Input *input, Body bodies[2])
{
    static const ShapeKind kinds[] = {SHAPE_CONVEX, SHAPE_CONVEX,  SHAPE_BOX,
                                      SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_CYLINDER};
    int choice = take(input);
    int first = choice == 254 ? COUNT_OF(kinds) - 1 : choice % (COUNT_OF(kinds) - 1);
    int second = first + take(input) % (COUNT_OF(kinds) - first);
    bodies[0] = take_body(input, kinds[first]);
    bodies[1] = take_body(input, kinds[second]);
}

static void move(Body bodies[2], Input *input, int action)
{
    double size = action == 0 ? take_tiny(input) : 1;
    Pose change = take_turn(input, action == 0 ? size : take(input) % 16 * PI / 8);
    change.position = scaled(take_vector(input), 2 * size);
    bodies[1].pose = action == 0 ? squared_up(compose(bodies[1].pose, change)) : change;
    if (action != 2) return;
    double gap = take_step(input);
    set_gap(&bodies[0], &bodies[1], gap * take_tiny(input));
}

static void measure(World *world, Input *input)
{
    int choice = take(input);
    double max_gap = choice % 4 == 0 ? INFINITY : choice % 4 == 1 ? 0 : take_tiny(input);
    int limit = 4 - choice / 4 % 4;
    Answer found =
        rig_ask(world->collider, &world->bodies[0], &world->bodies[1], (QuerySettings){limit, false, max_gap});
    Answer twins = rig_ask(world->twin, &world->bodies[0], &world->bodies[1], (QuerySettings){limit, false, max_gap});
    insist(found.count > limit ? "over the limit" : NULL);
    insist(same_bits(&found, &twins) ? NULL : "the back ends differ");
    insist(pair_fault(&world->bodies[0], &world->bodies[1], max_gap, &found));
}

/* The way leads through the present pose. */
static void cast(World *world, Input *input)
{
    static const double lengths[] = {1, 4, 0.01, 100};
    Body *bodies = world->bodies;
    Vec3 way = take_vector(input);
    way = scaled(way, lengths[take(input) % COUNT_OF(lengths)]);
    if (band_of_bodies(&bodies[0], &bodies[1]) < 1e-11) return; /* the rounding along the way is wider */
    Body start = bodies[0];
    start.pose.position = sub(start.pose.position, way);

    Answer found = rig_cast(world->collider, &start, &bodies[1], scaled(way, 2));
    Answer twins = rig_cast(world->twin, &start, &bodies[1], scaled(way, 2));
    insist(same_bits(&found, &twins) ? NULL : "the back ends differ");
    insist(cast_fault(&start, &bodies[1], scaled(way, 2), &found));
}

/* From the present pose. */
static void sweep(World *world, Input *input)
{
    Body *bodies = world->bodies;
    int choice = take(input);
    Vec3 way = take_vector(input);
    way = add_scaled(way, take_vector(input), choice & 1 ? take_tiny(input) : 0);
    double skin = choice & 2 ? take_tiny(input) : 0;
    Body *mover = &bodies[choice / 4 % 2];
    Body *other = &bodies[1 - choice / 4 % 2];
    if (band_of_bodies(mover, other) < 1e-9) return;
    double numbers[16];
    const Shape shape = rig_shape_of(other, numbers);
    Answer found = rig_sweep(world->collider, mover, &shape, way, skin);
    Answer twins = rig_sweep(world->twin, mover, &shape, way, skin);
    insist(same_bits(&found, &twins) ? NULL : "the back ends differ");
    insist(sweep_fault(mover, (Pieces){other, 1}, way, skin, &found));
}

static void measure_over_plane(World *world, Input *input)
{
    Vec3 normal = take_vector(input);
    normal = length(normal) > 0 ? unit(normal) : (Vec3){0, 0, 1};
    double depth = take_step(input);
    depth *= take_tiny(input);
    double offset = depth - reach_of(&world->bodies[1], neg(normal));
    Answer found = rig_collide_plane(world->collider, &world->bodies[1], normal, offset, 4);
    insist(plane_fault(&world->bodies[1], normal, offset, &found));
}

static void step(World *world, Input *input)
{
    int action = take(input);
    Body *bodies = world->bodies;
    move(bodies, input, action % 3);
    ods_store_purge(world->twin->hull_cache.store);
    if (action >= 240) measure_over_plane(world, input);
    else if (action >= 160) sweep(world, input);
    else if (action / 3 % 2) cast(world, input);
    else measure(world, input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = {data, data + size};
    World world = {.collider = rig_open_uncached(), .twin = rig_open_twin()};
    take_bodies(&input, world.bodies);
    while (input.next < input.end) step(&world, &input);
    for (int i = 0; i < 2; i++) body_free(&world.bodies[i]);
    rig_close(world.collider);
    rig_close(world.twin);
    return 0;
}

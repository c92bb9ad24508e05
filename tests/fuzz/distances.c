/* Reads bytes as two solids and a sequence of moves, and holds each distance and cast to the contract. */
#include "fuzz/input.h"
#include "support/bodies.h"

typedef struct {
    Figure figures[2];
    Collider *collider, *twin; /* the twin is the slowest back end, and never has the hulls at hand */
} World;

static Figure take_figure(Input *input, ShapeKind kind)
{
    static const double choices[] = {0.5, 1, 0.25, 2, 0, 1e-3, 0.05, 30};
    double sizes[3];
    if (kind == SHAPE_CONVEX) return figure_of_cloud(take_cloud(input));
    for (int i = 0; i < 3; i++) sizes[i] = choices[take(input) % COUNT_OF(choices)];
    return figure_of_kind(kind, sizes[0], sizes[1], sizes[2]);
}

/* In the order that the kernel wants. Two cylinders are left out, since the oracle is too slow on them. */
static void take_figures(Input *input, Figure figures[2])
{
    static const ShapeKind kinds[] = {SHAPE_CONVEX, SHAPE_CONVEX,  SHAPE_BOX,
                                      SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_CYLINDER};
    int first = take(input) % (COUNT_OF(kinds) - 1);
    int second = first + take(input) % (COUNT_OF(kinds) - first);
    figures[0] = take_figure(input, kinds[first]);
    figures[1] = take_figure(input, kinds[second]);
}

static void move(Figure figures[2], Input *input, int action)
{
    double size = action == 0 ? take_tiny(input) : 1;
    Pose change = take_turn(input, action == 0 ? size : take(input) % 16 * PI / 8);
    change.position = scaled(take_vector(input), 2 * size);
    figures[1].pose = action == 0 ? squared_up(compose(figures[1].pose, change)) : change;
    if (action != 2) return;
    double gap = take_step(input);
    set_gap(&figures[0], &figures[1], gap * take_tiny(input));
}

static void measure(World *world, const Shape shapes[2], Input *input)
{
    int choice = take(input);
    double max_gap = choice % 4 == 0 ? INFINITY : choice % 4 == 1 ? 0 : take_tiny(input);
    int limit = 4 - choice / 4 % 4;
    TerrainContacts found = rig_measure(world->collider, shapes, max_gap, limit);
    TerrainContacts twins = rig_measure(world->twin, shapes, max_gap, limit);
    insist(found.count > limit ? "over the limit" : NULL);
    insist(same_terrain_bits(&found, &twins) ? NULL : "the back ends differ");
    insist(distance_fault(&world->figures[0], &world->figures[1], max_gap, &found));
}

/* The way leads through the present pose. */
static void cast(World *world, Input *input)
{
    static const double lengths[] = {1, 4, 0.01, 100};
    Figure *figures = world->figures;
    Vec3 way = take_vector(input);
    way = scaled(way, lengths[take(input) % COUNT_OF(lengths)]);
    if (band_of_figures(&figures[0], &figures[1]) < 1e-11) return; /* the rounding along the way is wider */
    Figure start = figures[0];
    start.pose.position = sub(start.pose.position, way);

    double numbers[2][16];
    const Shape shapes[2] = {shape_of_figure(&start, numbers[0]), shape_of_figure(&figures[1], numbers[1])};
    TerrainContacts found = rig_cast(world->collider, shapes, scaled(way, 2));
    TerrainContacts twins = rig_cast(world->twin, shapes, scaled(way, 2));
    insist(same_terrain_bits(&found, &twins) ? NULL : "the back ends differ");
    insist(cast_fault(&start, &figures[1], scaled(way, 2), &found));
}

static void step(World *world, Input *input)
{
    int action = take(input);
    Figure *figures = world->figures;
    move(figures, input, action % 3);
    ods_store_purge(world->twin->hull_cache.store);
    double numbers[2][16];
    const Shape shapes[2] = {shape_of_figure(&figures[0], numbers[0]), shape_of_figure(&figures[1], numbers[1])};
    if (action / 3 % 2) cast(world, input);
    else measure(world, shapes, input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = {data, data + size};
    Settings settings = ods_default_settings();
    settings.cache = CACHE_OFF;
    World world = {.collider = rig_open(settings)};
    for (int i = 0; ods_backend(i); i++) settings.backend = ods_backend(i);
    world.twin = rig_open(settings);
    take_figures(&input, world.figures);
    while (input.next < input.end) step(&world, &input);
    for (int i = 0; i < 2; i++) figure_free(&world.figures[i]);
    rig_close(world.collider);
    rig_close(world.twin);
    return 0;
}

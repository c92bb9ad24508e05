/* Reads bytes as point sets, poses and a sequence of calls, and holds every answer to the contract. */
#include "fuzz/input.h"
#include "support/rig.h"

enum { SLOTS = 3 };

typedef struct {
    Vec3 points[MAX_POINTS_IN_SET]; /* always at one address, like an array that is edited in place */
    Solid solid;
    Body body;
} Slot;

typedef struct {
    Slot slots[SLOTS];
    Body partner;
    Collider *collider, *twin; /* the twin is the slowest back end, and remembers no pair */
} World;

static void keep_cloud(Slot *slot, Cloud cloud)
{
    solid_free(&slot->solid);
    memcpy(slot->points, cloud.points, (size_t)cloud.count * sizeof(Vec3));
    slot->solid = solid_of(cloud);
}

static void edit_point(Slot *slot, Input *input)
{
    Cloud cloud = cloud_of(slot->points, slot->solid.cloud.count);
    Vec3 *point = &cloud.points[take(input) % cloud.count];
    Vec3 way = take_vector(input);
    *point = add_scaled(*point, way, take_tiny(input));
    keep_cloud(slot, cloud);
}

static void nudge(Slot *slot, Input *input)
{
    Pose change = take_turn(input, take_tiny(input));
    Vec3 way = take_vector(input);
    change.position = scaled(way, take_tiny(input));
    slot->body.pose = squared_up(compose(slot->body.pose, change));
}

static void bring_together(const Slot *fixed, Slot *moved, Input *input)
{
    Pose relative = take_turn(input, take(input) % 16 * PI / 8);
    Axes axes = axes_of(&fixed->solid, &moved->solid, &relative.rotation);
    Vec3 direction = take_vector(input);
    double depth = take_step(input);
    depth *= take_tiny(input) * min(fixed->solid.radius, moved->solid.radius);
    relative.position = position_for_depth(&axes, length(direction) > 0 ? unit(direction) : (Vec3){0, 0, 1}, depth);
    if (isfinite(length(relative.position))) moved->body.pose = squared_up(compose(fixed->body.pose, relative));
    axes_free(&axes);
}

/* The collider sees the slots' own arrays, and the judge sees the solids' copies. */
static Answer ask(Collider *collider, Slot *first, Slot *second, int limit)
{
    Slot *slots[2] = {first, second ? second : first};
    Solid views[2];
    for (int i = 0; i < 2; i++) {
        views[i].cloud = (Cloud){slots[i]->points, slots[i]->solid.cloud.count};
        slots[i]->body.solid = &views[i];
    }
    Answer answer = second ? rig_collide(collider, &first->body, &second->body, limit)
                           : rig_collide_plane(collider, &first->body, (Vec3){0, 0, 1}, 0, limit);
    for (int i = 0; i < 2; i++) slots[i]->body.solid = &slots[i]->solid;
    return answer;
}

/* With no second slot, the first meets a plane. */
static void collide(World *world, Slot *first, Slot *second, int limit)
{
    ods_store_purge(world->twin->hull_cache.store); /* so that it has no hulls, or lean ones */
    Answer answer = ask(world->collider, first, second, limit);
    Answer twins = ask(world->twin, first, second, limit);
    insist(answer.count < 0 || answer.count > limit ? "refused, or over the limit" : NULL);
    insist(same_bits(&answer, &twins) ? NULL : "the back end or the caches changed the answer");
    if (!second) {
        insist(plane_fault(&first->body, (Vec3){0, 0, 1}, 0, &answer));
        return;
    }
    Pose between = pose_between(&first->body, &second->body);
    insist(depth_fault(&first->body, &second->body, true_depth(&first->solid, &second->solid, &between), 0, &answer));
}

/* A new round shape or ray, or the last one a little farther on. */
static void change_partner(Body *partner, const Slot *slot, Input *input)
{
    static const double sizes[] = {0.5, 1, 0.25, 0, 1e-3, 0.05, 30};
    int style = take(input);
    Pose change = take_turn(input, style & 1 ? take_tiny(input) : take(input) % 16 * PI / 8);
    change.position = take_vector(input);
    if (style & 1) {
        change.position = scaled(change.position, take_tiny(input));
        partner->pose = squared_up(compose(partner->pose, change));
        return;
    }
    partner->kind = (ShapeKind)(SHAPE_SPHERE + style / 4 % 4);
    for (int i = 0; i < 2; i++) partner->sizes[i] = sizes[take(input) % COUNT_OF(sizes)];
    partner->pose = squared_up(compose(slot->body.pose, change));
    double depth = take_step(input);
    if (style & 2 && partner->kind != SHAPE_RAY) move_to_depth(&slot->body, partner, depth * take_tiny(input));
}

static void collide_partner(World *world, const Slot *slot, int limit)
{
    ods_store_purge(world->twin->hull_cache.store);
    Answer answer = rig_collide_partner(world->collider, &slot->body, &world->partner, limit);
    Answer twins = rig_collide_partner(world->twin, &slot->body, &world->partner, limit);
    insist(answer.count < 0 || answer.count > limit ? "refused, or over the limit" : NULL);
    insist(same_bits(&answer, &twins) ? NULL : "the back end or the caches changed the answer");
    insist(pair_fault(&slot->body, &world->partner, 0, &answer));
}

static void step(World *world, Input *input)
{
    int action = take(input);
    int choice = take(input);
    Slot *first = &world->slots[choice % SLOTS];
    Slot *second = &world->slots[(choice % SLOTS + 1 + choice / SLOTS % 2) % SLOTS];
    if (action % 8 >= 6 && action >= 64) {
        change_partner(&world->partner, first, input);
        collide_partner(world, first, 4 - action / 8 % 4);
        return;
    }
    switch (action % 8) {
    case 0: keep_cloud(first, take_cloud(input)); return;
    case 1: edit_point(first, input); break;
    case 2:
    case 3: bring_together(first, second, input); break;
    case 4:
    case 5: nudge(first, input); break;
    case 6: second = NULL; break;
    default: break;
    }
    collide(world, first, second, 4 - action / 8 % 4);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = {data, data + size};
    World *world = must_allocate(1, sizeof *world);
    Settings settings = ods_default_settings();
    int mode = take(&input);
    settings.cache = (CacheMode)(mode % 3);

    world->collider = rig_open(settings);
    world->twin = rig_open_twin();
    if (mode / 3 % 4 == 3) {
        rig_switch_off(world->collider, (Techniques){.no_climb = true});
        rig_switch_off(world->twin, (Techniques){.no_climb = true});
    }
    for (int i = 0; i < SLOTS; i++) {
        keep_cloud(&world->slots[i], cloud_box((Vec3){0.5, 0.5, 0.5}));
        world->slots[i].body = (Body){&world->slots[i].solid, pose_at((Vec3){0, 0, i})};
    }
    world->partner = (Body){NULL, pose_at((Vec3){0, 0, 0.99}), SHAPE_CYLINDER, {0.5, 1}};
    while (input.next < input.end) step(world, &input);
    for (int i = 0; i < SLOTS; i++) solid_free(&world->slots[i].solid);
    rig_close(world->collider);
    rig_close(world->twin);
    free(world);
    return 0;
}

/* Reads bytes as two meshes, and a sequence of moves and edits.
 *
 * Either may be any soup, which no move need free, and whose triangles may pass through each other. So the answer is
 * held to what is promised of all meshes: yes or no, the points and the format. A sound model must get its depth too.
 */
#include "fuzz/input.h"
#include "oracle/models.h"
#include "support/rig.h"

#include <fenv.h>

typedef struct {
    Ground meshes[2];
    ShapeKind kind; /* of the second */
    Pose pose;
    bool is_soup;
    Collider *collider, *twin; /* the twin is the slowest back end */
} World;

static Ground take_mesh(World *world, Input *input)
{
    static const char *const names[] = {"keg", "tray", "blade", "hoop54", "peg"};
    int choice = take(input);
    if (choice % 2) {
        world->is_soup = true;
        return take_soup(input);
    }
    Random random = {(uint64_t)choice};
    ModelFlaw flaw = (ModelFlaw)(choice / 10 % 3 ? FLAW_NONE : choice / 30 % MODEL_FLAWS);
    world->is_soup |= flaw > FLAW_UNWELDED;
    return model_with_flaw(model_named(names[choice / 2 % COUNT_OF(names)]), flaw, &random);
}

static void move(World *world, Input *input, int action)
{
    world->pose = take_move(input, world->pose, action == 0);
    if (action != 2) return;
    double lift = meeting_of_meshes(&world->meshes[1], &world->meshes[0], &world->pose).lift;
    double depth = take_step(input);
    depth *= take_tiny(input);
    if (fabs(lift) < 1e3) world->pose.position.y += lift - depth;
}

static void collide(World *world, int limit)
{
    Answer answers[2];
    feclearexcept(FE_ALL_EXCEPT);
    for (int i = 0; i < 2; i++)
        answers[i] =
            rig_collide_meshes(i ? world->twin : world->collider, &world->meshes[0], world->pose, &world->meshes[1],
                               world->kind, pose_at((Vec3){0, 0, 0}), (QuerySettings){limit});
    insist(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) ? "a floating-point exception" : NULL);
    insist(answers[0].count < 0 || answers[0].count > limit ? "refused, or over the limit" : NULL);
    insist(same_bits(&answers[0], &answers[1]) ? NULL : "the back end changed the answer");
    const GroundTruth truth = {NAN, .is_solid = world->kind == SHAPE_HEIGHTFIELD, .is_soup = world->is_soup};
    insist(meshes_fault(&world->meshes[0], &world->pose, &world->meshes[1], truth, &answers[0]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = {data, data + size};
    Settings settings = ods_default_settings();
    int mode = take(&input);
    World world = {.kind = mode % 4 == 3 ? SHAPE_HEIGHTFIELD : SHAPE_TRIMESH,
                   pose_at((Vec3){0, 0.5, 0}),
                   .collider = rig_open(settings)};
    world.twin = rig_open_twin();
    world.meshes[0] = take_mesh(&world, &input);
    world.meshes[1] =
        mode % 4 < 2 ? take_mesh(&world, &input) : ground_grid(3, mode & 128 ? 0.25 : 1, take_height, &input);
    while (input.next < input.end) {
        int action = take(&input);
        if (action % 4 == 3) take_edit(&input, &world.meshes[action >> 7]);
        else move(&world, &input, action % 4);
        world.is_soup |= action % 4 == 3;
        collide(&world, 1 << action / 4 % 6);
    }
    for (int i = 0; i < 2; i++) ground_free(&world.meshes[i]);
    rig_close(world.collider);
    rig_close(world.twin);
    return 0;
}

#include "terrain_fixture.h"

Collider *collider;
Ground ground;
Solid solid;
Body body;

static void start(void)
{
    collider = rig_open(ods_default_settings());
    ground = (Ground){0};
    solid = (Solid){0};
}

static void finish(void)
{
    rig_close(collider);
    ground_free(&ground);
    solid_free(&solid);
}

TCase *terrain_case(const char *name)
{
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, start, finish);
    return tests;
}

void place_cloud(Cloud cloud, Pose pose)
{
    solid_free(&solid);
    solid = solid_of(cloud);
    body = (Body){&solid, pose};
}

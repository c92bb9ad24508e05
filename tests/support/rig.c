#include "support/rig.h"

#include <stdlib.h>

Collider *rig_open(Settings settings)
{
    Collider *collider = must_allocate(1, sizeof *collider);
    if (!ods_collider_open(collider, &settings)) abort();
    return collider;
}

Collider *rig_open_uncached(void)
{
    Settings settings = ods_default_settings();
    settings.cache = CACHE_OFF;
    return rig_open(settings);
}

void rig_close(Collider *collider)
{
    ods_collider_close(collider);
    free(collider);
}

/* ODE leaves every fourth number unset, so here it is one that would do harm. */
static Geom geom_of(const Body *body, double numbers[16])
{
    for (int i = 0; i < 4; i++) {
        Vec3 v = i < 3 ? body->pose.rotation.row[i] : body->pose.position;
        memcpy(numbers + 4 * (ptrdiff_t)i, (double[]){v.x, v.y, v.z, NAN}, 4 * sizeof(double));
    }
    return (Geom){
        body, {body->solid->cloud.points, (uint32_t)body->solid->cloud.count, SOURCE_DOUBLES}, numbers + 12, numbers};
}

static Answer answer_of(Status status, const Contacts *contacts)
{
    Answer answer = {.count = status == STATUS_OK ? contacts->count : -1};
    if (answer.count > 0) memcpy(&answer.normal, contacts->normal, sizeof(Vec3));
    for (int i = 0; i < answer.count; i++) {
        memcpy(&answer.positions[i], contacts->positions[i], sizeof(Vec3));
        answer.depths[i] = contacts->depths[i];
    }
    return answer;
}

Answer rig_collide_box(Collider *collider, const Body *convex, const Body *box, const Vec3 *lengths, int limit)
{
    double numbers[2][16];
    Geom geoms[2] = {geom_of(convex, numbers[0]), geom_of(box, numbers[1])};
    if (lengths) geoms[1].source = (Source){lengths, 1, SOURCE_BOX_DOUBLES};
    Contacts contacts;
    return answer_of(collider->settings.backend->collide(collider, geoms, limit, &contacts), &contacts);
}

Answer rig_collide(Collider *collider, const Body *first, const Body *second, int limit)
{
    return rig_collide_box(collider, first, second, NULL, limit);
}

Answer rig_collide_plane(Collider *collider, const Body *body, Vec3 normal, double offset, int limit)
{
    double numbers[16], plane[4] = {normal.x, normal.y, normal.z, offset};
    Geom geom = geom_of(body, numbers);
    Contacts contacts;
    return answer_of(collider->settings.backend->collide_plane(collider, &geom, plane, limit, &contacts), &contacts);
}

bool same_bits(const Answer *a, const Answer *b)
{
    size_t start = offsetof(Answer, normal);
    return a->count == b->count && memcmp((const char *)a + start, (const char *)b + start, sizeof *a - start) == 0;
}

#include "support/rig.h"
#include "hull/tables.h"
#include "hull/validate.h"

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
    const Cloud *cloud = &body->solid->cloud;
    return (Shape){SHAPE_CONVEX, body, numbers + 12, numbers, {cloud->points, (uint32_t)cloud->count, false},
                   NULL,         NULL};
}

Answer rig_ask(Collider *collider, const Body *first, const Body *second, ShapeKind kind, const double *parameters,
               QuerySettings query)
{
    double numbers[2][16];
    Shape shapes[2] = {rig_shape_of(first, numbers[0]), rig_shape_of(second, numbers[1])};
    shapes[1].kind = kind;
    shapes[1].parameters = parameters;
    Manifold contacts;
    Answer answer = {.count =
                         ods_collide_shapes(collider, shapes, query, &contacts) == STATUS_OK ? contacts.count : -1};
    if (answer.count > 0) memcpy(&answer.normal, contacts.points[0].normal, sizeof(Vec3));
    for (int i = 0; i < answer.count; i++) {
        memcpy(&answer.positions[i], contacts.points[i].position, sizeof(Vec3));
        answer.depths[i] = contacts.points[i].depth;
    }
    return answer;
}

Answer rig_collide_box(Collider *collider, const Body *convex, const Body *box, const Vec3 *lengths, int limit)
{
    return rig_ask(collider, convex, box, SHAPE_BOX, (double[]){lengths->x, lengths->y, lengths->z},
                   (QuerySettings){limit});
}

Answer rig_collide(Collider *collider, const Body *first, const Body *second, int limit)
{
    return rig_ask(collider, first, second, SHAPE_CONVEX, NULL, (QuerySettings){limit});
}

Answer rig_collide_plane(Collider *collider, const Body *body, Vec3 normal, double offset, int limit)
{
    return rig_ask(collider, body, body, SHAPE_PLANE, (double[]){normal.x, normal.y, normal.z, offset},
                   (QuerySettings){limit});
}

/* All partners count as one geom, which changes its kind and its sizes. */
Answer rig_collide_partner(Collider *collider, const Body *body, const Partner *partner, int limit)
{
    static _Thread_local Body other;
    other = (Body){body->solid, partner->pose};
    return rig_ask(collider, body, &other, partner->kind, partner->sizes, (QuerySettings){limit});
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
    const char *fault = hull ? ods_hull_fault(hull, cloud.points, cloud.count) : "no hull";
    free(hull);
    return fault;
}

uint64_t rig_count(const Collider *collider, Counter which) { return counter_value(&collider->counters, which); }

bool same_bits(const Answer *a, const Answer *b)
{
    size_t start = offsetof(Answer, normal);
    return a->count == b->count && memcmp((const char *)a + start, (const char *)b + start, sizeof *a - start) == 0;
}

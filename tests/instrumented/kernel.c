#include "instrumented/instrumented.h"

static _Thread_local Techniques techniques;
#define IS_SWITCHED_OFF(technique) (techniques.no_##technique)

#define ON_ENTRY(collider) (techniques = ((const InstrumentedKernel *)(collider)->settings.backend)->techniques)
#include "convex/kernel.inl"

static double search(const Hull *a, const Hull *b, const Pose *b_in_a, Counters *counters, char *scratch,
                     Survivors *survivors)
{
    const Vec3 *rows = b_in_a->rotation.row;
    Query query;
    query.hull[0] = a;
    query.hull[1] = b;
    query.bounds[0] = &a->bounds;
    query.bounds[1] = &b->bounds;
    v_transpose((NativeVec3[]){v_of(rows[0]), v_of(rows[1]), v_of(rows[2])}, query.into[0].basis);
    query.into[0].position = v_of(b_in_a->position);
    invert_transform(&query.into[0], &query.into[1]);
    complete_query(&query, counters, scratch);
    techniques = (Techniques){0};
    Axis axis;
    find_axis(&query, &axis);
    for (int own = 0; survivors && own < 2; own++) {
        survivors[own].face_count = list_survivors(&query, own, FACE, &axis, survivors[own].faces);
        survivors[own].edge_count = list_survivors(&query, own, EDGE, &axis, survivors[own].edges);
    }
    return axis.depth;
}

const InstrumentedKernel INSTRUMENTED_NAME = {.backend = {.name = "instrumented", CONVEX_KERNEL}, .search = search};

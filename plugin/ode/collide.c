/* The functions that dCollide calls. */
#include "messages.h"
#include "repair.h"
#include "threads.h"

ALWAYS_INLINE int deliver(Collider *collider, const Manifold *found, const Call *call, bool single, ShapeKind partner)
{
    tally(&collider->counters, COUNT_CONTACTS, (uint64_t)found->count);
    NOT_UNROLLED
    for (ptrdiff_t i = 0; i < found->count; i++) {
        const ContactPoint *point = &found->points[i];
        write_contact_parts((char *)call->contacts + i * call->skip, single, point->position, point->normal,
                            point->depth, is_mesh(partner) ? point->feature : -1, call->convex, call->other);
    }
    return found->count;
}

/* ---- when the kernel refuses ---- */

/* Drops the contacts that would abort the solver, such as libccd's zero normals. */
static int ask_previous(const Call *call, bool single, ShapeKind partner)
{
    DoubleContact found[MAX_MESH_CONTACTS];
    int count = ods_call_previous(single, partner, call->convex, call->other,
                                  query_settings_of(call->flags, partner).limit, found, sizeof *found);
    ptrdiff_t kept = 0;
    for (int i = 0; i < count; i++) {
        Contact contact = read_contact(&found[i], single);
        contact.part = -1;
        if (is_sound(&contact))
            write_contact((char *)call->contacts + kept++ * call->skip, single, contact, call->convex, call->other);
    }
    return (int)kept;
}

static bool is_bad_input(Status status)
{
    return status == STATUS_EMPTY || status == STATUS_BAD_POINTS || status == STATUS_BAD_SIZE ||
           status == STATUS_BAD_POSE;
}

/* A rough rotation is repaired, and memory is freed, for a second try. Input that is sound but too much for us goes to
 * the previous collider, unless that is ODE's for trimeshes, which aborts on most meshes. */
COLD static int recover(Status status, Call call, bool single, ShapeKind partner)
{
    ShapePair pair;
    read_shapes(call.convex, call.other, single, partner, &pair);
    Status fault = is_bad_input(status) && status != STATUS_BAD_POSE ? status : STATUS_OK;
    for (int i = 0; i < 2 && fault == STATUS_OK; i++) fault = ods_repair_shape(&pair.shapes[i], &pair.poses[i]);
    if (status == STATUS_NO_MEMORY) ods_store_purge(ods_shared_store());

    Collider *collider = thread_collider();
    Manifold found;
    if (fault != STATUS_OK) status = fault;
    else if (collider && (status == STATUS_BAD_POSE || status == STATUS_NO_MEMORY))
        status = collide_shapes(collider, pair.shapes, query_settings_of(call.flags, partner), &found);
    if (status == STATUS_OK) return deliver(collider, &found, &call, single, partner);
    if (status == STATUS_EMPTY) return 0;
    if (collider) tally(&collider->counters, COUNT_REFUSED, 1);
    bool has_fallback =
        !is_bad_input(status) && partner != SHAPE_TRIMESH && ods_bindings[single].previous[partner].function;
    ods_warn_once(status, has_fallback);
    return has_fallback ? ask_previous(&call, single, partner) : 0;
}

/* ---- the steady path ---- */

ALWAYS_INLINE int collide(Call call, bool single, ShapeKind partner)
{
    Collider *collider = thread_collider();
    if (!collider) return recover(STATUS_NO_MEMORY, call, single, partner);
    tally(&collider->counters, COUNT_CALLS, 1);
    if (partner != SHAPE_CONVEX) tally(&collider->counters, calls_with(partner), 1);

    ShapePair pair;
    Manifold found;
    read_shapes(call.convex, call.other, single, partner, &pair);
    Status status = collide_shapes(collider, pair.shapes, query_settings_of(call.flags, partner), &found);
    if (is_mesh(partner) && collider->met_bad_triangle) {
        collider->met_bad_triangle = false;
        ods_warn_once(STATUS_BAD_TRIANGLE, false);
    }
    return status == STATUS_OK ? deliver(collider, &found, &call, single, partner)
                               : recover(status, call, single, partner);
}

#define COLLIDERS(KIND, name, ...) DEFINE_COLLIDERS(collide, KIND, name)
EACH_PARTNER(COLLIDERS)
ColliderFunction *const ods_colliders[2][SHAPE_KINDS] = {EACH_PARTNER(COLLIDER_SLOTS)};

/* The functions that dCollide calls: one for each row of the table of pairs, and each precision. */
#include "../dispatch/dispatch.h"
#include "../dispatch/pairs.h"
#include "convex_meshes.h"
#include "repair.h"
#include "threads.h"

/* Drops the contacts that would abort the solver, such as libccd's zero normals. */
static int ask_previous(const Call *call, bool single, ShapeKind first, ShapeKind second)
{
    DoubleContact found[MAX_MESH_CONTACTS];
    const Call own = {{call->geoms[0], call->geoms[1]},
                      query_settings_of(call, most_contacts(first, second)).limit,
                      found,
                      sizeof *found};
    int count = ods_call_entry(ods_bindings[single].previous[first][second], single, &own);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        Contact contact = read_contact(&found[i], single);
        if (second != SHAPE_TRIMESH) contact.sides[0] = contact.sides[1] = -1;
        if (is_sound(&contact)) write_contact(call, kept++, single, contact);
    }
    return kept;
}

ALWAYS_INLINE int deliver(Collider *collider, const Manifold *found, const Call *call, bool single)
{
    tally(&collider->counters, COUNT_CONTACTS, (uint64_t)found->count);
    return write_manifold(found, call, single);
}

/* A refused query may get a second try. Input that is sound but too much for us goes to the previous collider, unless
 * that is ODE's for a convex geom on a trimesh, which aborts on most meshes. */
COLD static int recover(Status status, Call call, bool single, ShapeKind first, ShapeKind second)
{
    ShapePair pair;
    Manifold found;
    read_shapes(&call, single, first, second, &pair);
    status = ods_prepare_retry(status, &pair);
    Collider *collider = thread_collider();
    if (status == STATUS_OK)
        status = collider
                     ? ods_collide_shapes(collider, pair.shapes, query_settings_of(&call, MAX_MESH_CONTACTS), &found)
                     : STATUS_NO_MEMORY;
    if (status == STATUS_OK) return deliver(collider, &found, &call, single);
    if (status == STATUS_EMPTY) return 0;

    if (collider) tally(&collider->counters, COUNT_REFUSED, 1);
    bool has_fallback = !is_bad_input(status) && !(first == SHAPE_CONVEX && second == SHAPE_TRIMESH) &&
                        ods_bindings[single].previous[first][second].function;
    ods_warn_once(status, has_fallback);
    return has_fallback ? ask_previous(&call, single, first, second) : 0;
}

ALWAYS_INLINE int serve(Call call, bool single, ShapeKind first, ShapeKind second, CollideFunction *collide)
{
    Collider *collider = thread_collider();
    if (!collider && !collide) return ods_call_entry(ods_bindings[single].previous[first][second], single, &call);
    if (!collider) return recover(STATUS_NO_MEMORY, call, single, first, second);
    ShapePair pair;
    Manifold found;
    read_shapes(&call, single, first, second, &pair);
    QuerySettings settings = query_settings_of(&call, most_contacts(first, second));
    bool is_solid = ods_bindings[single].has_solid_meshes;
    bool are_hulls = (first == SHAPE_TRIMESH || second == SHAPE_TRIMESH) &&
                     (may_be_hull(&pair.shapes[0], is_solid) || may_be_hull(&pair.shapes[1], is_solid)) &&
                     ods_collide_as_hulls(collider, pair.shapes, settings, is_solid, &found);
    if (!are_hulls && !collide) return ods_call_entry(ods_bindings[single].previous[first][second], single, &call);
    tally(&collider->counters, calls_of(first, second), 1);
    Status status = are_hulls ? STATUS_OK : collide_in_order(collide, collider, pair.shapes, settings, &found);
    if (is_mesh(second)) warn_of_bad_triangles(collider);
    return status == STATUS_OK ? deliver(collider, &found, &call, single)
                               : recover(status, call, single, first, second);
}

#define DEFINE_COLLIDER(name, single, FIRST, SECOND, collide) \
    static inline int name(void *first, void *second, int flags, void *contacts, int skip) \
    { \
        return serve((Call){{first, second}, flags, contacts, skip}, single, SHAPE_##FIRST, SHAPE_##SECOND, collide); \
    }
#define DEFINE_COLLIDERS(FIRST, SECOND, collide, ...) \
    DEFINE_COLLIDER(double_##FIRST##_##SECOND, false, FIRST, SECOND, collide) \
    DEFINE_COLLIDER(single_##FIRST##_##SECOND, true, FIRST, SECOND, collide)
EACH_PAIR(DEFINE_COLLIDERS)

#define COLLIDER_CELLS(FIRST, SECOND, collide, cast, role) \
    [0][SHAPE_##FIRST][SHAPE_##SECOND] = (role) != ONLY_FOR_QUERIES ? double_##FIRST##_##SECOND : NULL, \
    [1][SHAPE_##FIRST][SHAPE_##SECOND] = (role) != ONLY_FOR_QUERIES ? single_##FIRST##_##SECOND : NULL,
ColliderFunction *const ods_colliders[2][SHAPE_KINDS][SHAPE_KINDS] = {EACH_PAIR(COLLIDER_CELLS)};

#include "interpose.h"

#include "../ode/classes.h"

static Binding watched;
static bool is_single_precision;
static ColliderFunction *placed;
static ColliderFunction *originals[SHAPE_KINDS][SHAPE_KINDS];
/* A transform and a space have no kind. They ask dCollide again about the geoms inside them. */
static ShapeKind kinds_of_classes[ODE_FIRST_SPACE_CLASS];

static ColliderFunction **entry_in_table(ShapeKind first, ShapeKind second)
{
    return &watched.table[partner_of(first).ode_class * ODE_CLASSES + partner_of(second).ode_class].function;
}

static bool is_among(ColliderFunction *const functions[SHAPE_KINDS], ColliderFunction *function)
{
    for (ShapeKind kind = SHAPE_CONVEX; kind < SHAPE_KINDS; kind++)
        if (function == functions[kind]) return true;
    return false;
}

void ods_interpose(bool single, ColliderFunction *hook, bool over_meshes)
{
    const Binding *binding = &ods_bindings[single];
    ColliderEntry *table = binding->table ? binding->table : ods_probe_table(&binding->ode);
    if (!table || (watched.table && watched.table != table)) return;
    memcpy(&watched, binding, sizeof watched);
    watched.table = table;
    is_single_precision = single;
    placed = hook;
    for (ShapeKind first = SHAPE_CONVEX; first < SHAPE_KINDS; first++) {
        kinds_of_classes[partner_of(first).ode_class] = first;
        for (ShapeKind second = SHAPE_CONVEX; second < SHAPE_KINDS; second++) {
            ColliderFunction **entry = entry_in_table(first, second);
            if (!*entry || *entry == hook || is_among(binding->functions, *entry)) continue;
            if (!over_meshes && is_among(ods_mesh_colliders[single], *entry)) continue;
            originals[first][second] = *entry;
            *entry = hook;
        }
    }
}

Interposed ods_interposed(void *first, void *second)
{
    ShapeKind a = kinds_of_classes[watched.ode.dGeomGetClass(first)];
    ShapeKind b = kinds_of_classes[watched.ode.dGeomGetClass(second)];
    return (Interposed){&watched, originals[a][b], {a, b}, is_single_precision};
}

void ods_put_back(const Interposed *call)
{
    for (int i = 0; i < 2; i++) {
        ShapeKind first = call->kinds[i];
        ShapeKind second = call->kinds[1 - i];
        ColliderFunction *expected = placed;
        atomic_compare_exchange_strong((_Atomic(ColliderFunction *) *)entry_in_table(first, second), &expected,
                                       originals[first][second]);
    }
}

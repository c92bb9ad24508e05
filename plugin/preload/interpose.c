#include "interpose.h"

static Binding watched; /* a copy, since a second ODE may take the binding over */
static ColliderFunction *placed;
static ColliderFunction *originals[SHAPE_KINDS][SHAPE_KINDS];
static ColliderFunction **entry_in_table(ShapeKind first, ShapeKind second)
{
    return &watched.table[class_of(first).ode_class * ODE_CLASSES + class_of(second).ode_class].function;
}

void ods_interpose(bool single, ColliderFunction *hook)
{
    const Binding *binding = &ods_bindings[single];
    ColliderEntry *table = binding->table ? binding->table : ods_probe_table(&binding->ode);
    if (!table || (watched.table && watched.table != table)) return;
    memcpy(&watched, binding, sizeof watched);
    watched.table = table;
    placed = hook;
    for (ShapeKind first = SHAPE_CONVEX; first < SHAPE_KINDS; first++) {
        for (ShapeKind second = SHAPE_CONVEX; second < SHAPE_KINDS; second++) {
            ColliderFunction **entry = entry_in_table(first, second);
            if (!*entry || *entry == hook || binding->placed[first][second]) continue;
            originals[first][second] = *entry;
            *entry = hook;
        }
    }
}

Interposed ods_interposed(void *first, void *second)
{
    ShapeKind a = kind_of_geom(&watched, first);
    ShapeKind b = kind_of_geom(&watched, second);
    return (Interposed){originals[a][b], {a, b}};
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

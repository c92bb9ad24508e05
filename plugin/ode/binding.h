/* Our hold on ODE: one binding for each precision, since a collider function gets no context. */
#pragma once
#include "classes.h"
#include "probe.h"

#include <stdatomic.h>

typedef struct {
    GeomLayout layout;
    OdeApi ode;
    atomic_bool has_layout; /* so geoms can be read, attached or not */
    bool attached;
    bool has_solid_meshes;
    ColliderEntry *table;      /* may be null */
    ColliderFunction *wrapper; /* if not null, it takes the place of each of our colliders */
    /* These three hold for two kinds in either order. */
    bool serves[SHAPE_KINDS][SHAPE_KINDS];              /* the pair is in our table, and the options allow it */
    ColliderFunction *placed[SHAPE_KINDS][SHAPE_KINDS]; /* what we have put in ODE's table, or null */
    ColliderEntry previous[SHAPE_KINDS][SHAPE_KINDS];   /* what was there before */
} Binding;

/* Each for double, and then for single precision. A collider of ours is only in the cell of the table's own order. */
extern INTERNAL Binding ods_bindings[2];
extern INTERNAL ColliderFunction *const ods_colliders[2][SHAPE_KINDS][SHAPE_KINDS];

/* Defines such an array of two colliders, which pass their call and their precision on to a function. */
#define DEFINE_FOR_PRECISION(function, precision, single) \
    static int function##_##precision(void *first, void *second, int flags, void *contacts, int skip) \
    { \
        return function(&(Call){{first, second}, flags, contacts, skip}, single); \
    }
#define DEFINE_FOR_BOTH_PRECISIONS(array, function) \
    DEFINE_FOR_PRECISION(function, in_double, false) \
    DEFINE_FOR_PRECISION(function, in_single, true) \
    ColliderFunction *const array[2] = {function##_in_double, function##_in_single}

static inline ShapeKind kind_of_geom(const Binding *binding, void *geom)
{
    return kind_of_class(binding->ode.dGeomGetClass(geom));
}

bool ods_is_single(const OdeApi *ode);

/* Registers our colliders, as far as the options allow. ODE's colliders must be initialised. Returns false, with a
 * message, if this ODE cannot be read. */
bool ods_attach(const OdeApi *ode, ColliderFunction *wrapper);
void ods_detach(void);

/* Makes geoms readable without taking over any collider. Any thread may call it. Fails as ods_attach does. */
bool ods_learn_layout(const OdeApi *ode);
bool ods_can_read(const Binding *binding, ShapeKind kind);

/* Gives back the memory after a dCloseODE. If it is not known to have been the last, other threads keep their pairs. */
void ods_note_close(bool was_last);

/* Brings ODE's table and every thread in line with changed options. */
void ods_apply_options(void);

/* What ODE calls now for two convex geoms. False if there is no way to tell. */
bool ods_current_collider(const Binding *binding, ColliderEntry *entry);

/* Calls an entry of ODE's table as dCollide would. */
int ods_call_entry(ColliderEntry entry, bool single, const Call *call);

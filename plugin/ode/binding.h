/* Our hold on ODE: one binding for each precision, since a collider function gets no context. */
#ifndef ODESAT_ODE_BINDING_H
#define ODESAT_ODE_BINDING_H

#include "probe.h"

#include <stdatomic.h>

/* For a table of collider functions: defines two for a partner that each call `function`, and names them in their
 * places. */
#define DEFINE_COLLIDERS(function, KIND, name) \
    static int name##_double(void *convex, void *other, int flags, void *contacts, int skip) \
    { \
        return function((Call){convex, other, flags, contacts, skip}, false, SHAPE_##KIND); \
    } \
    static int name##_single(void *convex, void *other, int flags, void *contacts, int skip) \
    { \
        return function((Call){convex, other, flags, contacts, skip}, true, SHAPE_##KIND); \
    }
#define COLLIDER_SLOTS(KIND, name, ...) [0][SHAPE_##KIND] = name##_double, [1][SHAPE_##KIND] = name##_single,

typedef struct {
    GeomLayout layout;
    OdeApi ode;
    atomic_bool has_layout; /* so geoms can be read, attached or not */
    bool attached;
    bool taken[SHAPE_KINDS];
    bool has_meshes;
    ColliderEntry *table;                /* may be null */
    ColliderFunction *const *functions;  /* ours, for each partner */
    ColliderEntry previous[SHAPE_KINDS]; /* with the convex geom first */
    /* The same with a trimesh first. These entries are a layer above the others, so a previous one may be ours. */
    ColliderEntry previous_of_meshes[SHAPE_KINDS];
} Binding;

extern INTERNAL Binding ods_bindings[2];                               /* double, then single precision */
extern INTERNAL ColliderFunction *const ods_colliders[2][SHAPE_KINDS]; /* in the same order */
extern INTERNAL ColliderFunction *const ods_mesh_colliders[2][SHAPE_KINDS];

/* The call's first geom is a trimesh. Returns -1, and writes nothing, unless it or the other is a convex one. */
int ods_collide_mesh_as_hull(const Call *call, bool single, ShapeKind partner);

bool ods_is_single(const OdeApi *ode);

/* Registers `functions`, as far as the options allow. ODE's colliders must be initialised. Returns false,
 * with a message, if this ODE cannot be read. */
bool ods_attach(const OdeApi *ode, ColliderFunction *const functions[SHAPE_KINDS]);
void ods_detach(void);

/* Makes geoms readable without taking over any collider. Any thread may call it. Fails as ods_attach does. */
bool ods_learn_layout(const OdeApi *ode);

bool ods_can_read(const Binding *binding, ShapeKind partner);

/* Gives back the memory after a dCloseODE. If it is not known to have been the last, other threads keep their pairs. */
void ods_note_close(bool was_last);

/* Brings ODE's table and every thread in line with changed options. */
void ods_apply_options(void);

/* What ODE calls now for a convex geom and a partner. False if there is no way to tell. */
bool ods_current_collider(const Binding *binding, ShapeKind partner, ColliderEntry *entry);

/* The raw answer of a collider, or of a convex geom's previous one, as dCollide would give it. */
int ods_call_entry(ColliderEntry entry, bool single, const Call *call);
int ods_call_previous(bool single, ShapeKind partner, void *convex, void *other, int flags, void *contacts, int skip);

#endif

/* Our hold on ODE: one binding for each precision, since a collider function gets no context. */
#ifndef ODESAT_ODE_BINDING_H
#define ODESAT_ODE_BINDING_H

#include "ode/probe.h"
#include "pair/collider.h"

/* What a convex geom meets. */
typedef enum { MEETS_CONVEX, MEETS_BOX, MEETS_PLANE, PARTNER_KINDS } Partner;

typedef struct {
    GeomLayout layout;
    OdeApi ode;
    bool attached;
    ColliderEntry *table;                      /* may be null */
    ColliderFunction *const *functions;        /* ours, for each partner */
    ColliderEntry previous[PARTNER_KINDS];     /* with the convex geom first */
    bool taken[PARTNER_KINDS];
} Binding;

#pragma GCC visibility push(hidden)
extern Binding ods_bindings[2];                                /* double, then single precision */
extern ColliderFunction *const ods_colliders[2][PARTNER_KINDS]; /* in the same order */
#pragma GCC visibility pop

bool ods_is_single(const OdeApi *ode);

/* Registers `functions`, as far as the options allow. ODE's colliders must be initialised. Returns false,
 * with a message, if this ODE cannot be read. */
bool ods_attach(const OdeApi *ode, ColliderFunction *const functions[PARTNER_KINDS]);
void ods_detach(void);

/* Brings ODE's table and every thread in line with changed options. */
void ods_apply_options(void);

/* What ODE calls now for a convex geom and a partner. False if there is no way to tell. */
bool ods_current_collider(const Binding *binding, Partner partner, ColliderEntry *entry);

/* The previous collider's raw answer, as dCollide would give it. */
int ods_call_previous(bool single, Partner partner, void *convex, void *other, int flags, void *contacts, int skip);

ALWAYS_INLINE const void *field(const void *geom, ptrdiff_t offset) { return (const char *)geom + offset; }

/* dCollide has brought the pose up to date. It is the geom's own, so offsets and transforms work. */
ALWAYS_INLINE void read_geom(void *geom, bool single, bool box, Geom *result)
{
    const Binding *binding = &ods_bindings[single];
    const void *position = *(const void *const *)field(geom, binding->layout.pose);
    const void *rotation = field(position, binding->layout.rotation);
    result->id = geom;
    result->pose = (Pose){{{vec_at(rotation, 0, single), vec_at(rotation, 4, single), vec_at(rotation, 8, single)}},
                          vec_at(position, 0, single)};
    if (box) {
        result->source = (Source){field(geom, binding->layout.lengths), 1, single ? SOURCE_BOX_FLOATS : SOURCE_BOX_DOUBLES};
        return;
    }
    result->source.kind = single ? SOURCE_FLOATS : SOURCE_DOUBLES;
    if (binding->ode.dGeomGetConvex) {
        binding->ode.dGeomGetConvex(geom, NULL, NULL, &result->source.data, &result->source.count, NULL);
    } else {
        result->source.data = *(const void *const *)field(geom, binding->layout.points);
        result->source.count = *(const unsigned *)field(geom, binding->layout.point_count);
    }
}

ALWAYS_INLINE Plane read_plane(const void *geom, bool single)
{
    const void *reals = field(geom, ods_bindings[single].layout.plane);
    return (Plane){vec_at(reals, 0, single), real_at(reals, 3, single)};
}

#endif

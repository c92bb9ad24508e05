/* Timed calls to a collider, for a comparison. A failed assertion in stock is survived. */
#pragma once
#include "../geometry/manifold.h"
#include "../ode/abi.h"

/* Room for the contacts that the program does not get. */
typedef struct {
    DoubleContact contacts[MAX_MESH_CONTACTS];
} SpareContacts;

/* Takes ODE's dGetDebugHandler and dSetDebugHandler, which may be null. */
void ods_prepare_measuring(bool single, AnyFunction *get_handler, AnyFunction *set_handler);

/* Fails if this thread is measuring already: a trimesh's callback may call dCollide. That is then a part of the outer
 * call. */
bool ods_begin_measuring(void);
void ods_end_measuring(void);

/* One comparison at a time, since ODE's debug handler belongs to the whole process. */
void ods_lock_comparisons(void);
void ods_unlock_comparisons(void);

/* Needs the lock. Returns -1 if an assertion fails. */
int ods_time_stock(ColliderEntry entry, bool single, const Call *call, int64_t *nanoseconds);

static inline Call call_aside(Call call, SpareContacts *spare)
{
    int limit = call.flags & ODE_LIMIT_MASK;
    int flags = call.flags - limit + (limit < MAX_MESH_CONTACTS ? limit : MAX_MESH_CONTACTS);
    return (Call){{call.geoms[0], call.geoms[1]}, flags, spare->contacts, sizeof *spare->contacts};
}

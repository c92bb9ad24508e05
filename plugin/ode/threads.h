/* The state of the process: one store of hulls, and a collider for each thread that calls dCollide. */
#ifndef ODESAT_ODE_THREADS_H
#define ODESAT_ODE_THREADS_H

#include "../pair/collider.h"

/* A release cannot reach other threads' variables, so it starts a new era instead. */
typedef struct {
    Collider *collider;
    uint64_t era;
} ThreadSlot;

extern INTERNAL THREAD_LOCAL ThreadSlot ods_thread_slot;
extern INTERNAL uint64_t ods_era;

HullStore *ods_shared_store(void);

/* The slow half of thread_collider. */
Collider *ods_thread_start(void);

/* Null if memory is short. */
ALWAYS_INLINE Collider *thread_collider(void)
{
    const ThreadSlot *slot = &ods_thread_slot;
    return slot->era == ods_era ? slot->collider : ods_thread_start();
}

/* A second collider of this thread's, which remembers no pairs. What it is asked cannot change what the first answers.
 * Null if memory is short. */
Collider *ods_uncached_collider(void);

/* Frees every thread's collider and the stored hulls. New colliders take these settings. No query may be running. */
void ods_threads_release(const Settings *settings);

/* Frees as much as is safe while other threads collide: this thread's collider and the stored hulls. */
void ods_threads_release_own(void);

/* Whether exit has been called. Other threads may then still be colliding. */
bool ods_process_is_exiting(void);

/* Calls `listener` whenever a thread makes its first query. */
void ods_threads_listen(void (*listener)(void));

/* Over the threads that are running and those that have ended. */
void ods_counter_totals(uint64_t totals[COUNTER_KINDS]);
void ods_counters_reset(void);

#endif

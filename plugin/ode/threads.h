/* The state of the process: one store of hulls, and a collider for each thread that calls dCollide. */
#pragma once
#include "../collider/collider.h"
#include "../mesh/convex_mesh_cache.h"

#ifdef ON_WINDOWS

/* The key that reports a thread's end holds its collider too. */
ALWAYS_INLINE Collider *started_collider(void) { return ods_thread_value(); }
static inline void set_started_collider(Collider *collider) { (void)collider; }
static inline void forget_started_colliders(void) {}

#else

/* A release cannot reach other threads' variables, so it starts a new era instead. */
typedef struct {
    Collider *collider;
    uint64_t era;
} ThreadSlot;

extern INTERNAL THREAD_LOCAL ThreadSlot ods_thread_slot;
extern INTERNAL uint64_t ods_era;

/* This thread's, or null if it has none yet. */
ALWAYS_INLINE Collider *started_collider(void)
{
    return ods_thread_slot.era == ods_era ? ods_thread_slot.collider : NULL;
}
static inline void set_started_collider(Collider *collider) { ods_thread_slot = (ThreadSlot){collider, ods_era}; }
static inline void forget_started_colliders(void) { ods_era++; }

#endif

HullStore *ods_shared_store(void);

/* The slow half of thread_collider. */
Collider *ods_thread_start(void);

/* Null if memory is short. */
ALWAYS_INLINE Collider *thread_collider(void)
{
    Collider *collider = started_collider();
    return LIKELY(collider) ? collider : ods_thread_start();
}

/* For what thread_collider has returned. */
ConvexMeshCache *ods_convex_meshes_of(Collider *collider);

/* A second collider of this thread's, which remembers no pairs. What it is asked cannot change what the first answers.
 * Null if memory is short. */
Collider *ods_uncached_collider(void);

/* Frees every thread's collider and the stored hulls. New colliders take these settings. No query may be running. */
void ods_threads_release(const Settings *settings);

/* Frees as much as is safe while other threads collide: this thread's collider and the stored hulls. */
void ods_threads_release_own(void);

/* Over the threads that are running and those that have ended. */
void ods_counter_totals(uint64_t totals[COUNTER_KINDS]);
/* To what they were before a thread ended or ODE was closed, if that is more than now. */
void ods_raise_gauges(uint64_t totals[COUNTER_KINDS]);
void ods_counters_reset(void);

#include "threads.h"

#include "progress.h"

typedef struct Thread {
    Collider collider;
    ConvexMeshCache meshes;
    Collider *uncached; /* for distances and casts; null until the first */
    struct Thread *next;
    struct Thread **link;
} Thread;

#ifndef ON_WINDOWS
THREAD_LOCAL ThreadSlot ods_thread_slot;
uint64_t ods_era = 1;
#endif

static HullStore store = EMPTY_STORE;
static Settings settings_in_force;

/* It is taken before the store's, and guards all that follows. */
static Mutex lock = UNLOCKED_MUTEX;
static Thread *threads;
static ThreadKey ending;
static bool have_key;
static uint64_t carried[COUNTER_KINDS];    /* from ended threads, less what a reset has taken off */
static uint64_t most_freed[COUNTER_KINDS]; /* of each gauge, the highest level at which a thread has ended */

/* Distances and casts count only for what they do to the store and to memory. */
static uint64_t count_of(const Thread *thread, Counter which)
{
    bool is_shared = which == COUNT_HULLS_BUILT || which == COUNT_HULLS_EVICTED || (int)which >= FIRST_GAUGE;
    return counter_value(&thread->collider.counters, which) +
           (is_shared && thread->uncached ? counter_value(&thread->uncached->counters, which) : 0);
}

static void unlist(Thread *thread)
{
    *thread->link = thread->next;
    if (thread->next) thread->next->link = thread->link;
    for (int i = 0; i < FIRST_GAUGE; i++) carried[i] += count_of(thread, (Counter)i);
}

static uint64_t running_total(Counter which)
{
    uint64_t total = 0;
    for (const Thread *thread = threads; thread; thread = thread->next) total += count_of(thread, which);
    return total + (which == COUNT_HULL_BYTES ? atomic_load(&store.bytes) : 0);
}

static void note_levels(uint64_t most[COUNTER_KINDS])
{
    for (int i = FIRST_GAUGE; i < COUNTER_KINDS; i++) {
        uint64_t level = running_total((Counter)i);
        most[i] = level > most_freed[i] ? level : most_freed[i];
    }
}

static void retire_thread(Thread *thread)
{
    note_levels(most_freed);
    ods_close_meshes(&thread->meshes, &thread->collider.hull_cache);
    ods_collider_close(&thread->collider);
    if (thread->uncached) ods_collider_close(thread->uncached);
    unlist(thread);
    free_aligned(thread->uncached);
    free_aligned(thread);
}

/* ---- fork. The child has only the calling thread, so no other may hold a lock as it is copied. ---- */

static void before_fork(void)
{
    ods_mutex_lock(&lock);
    ods_mutex_lock(&store.lock);
}

static void after_fork(void)
{
    ods_mutex_unlock(&store.lock);
    ods_mutex_unlock(&lock);
}

/* The other threads' colliders may be half way through a change, so they are forgotten and not freed. */
static void after_fork_in_child(void)
{
    after_fork();
    for (Thread *thread = threads; thread; thread = thread->next) {
        if (started_collider() == &thread->collider) continue;
        ods_store_remove_reader(&store, &thread->collider.hull_cache.reader);
        if (thread->uncached) ods_store_remove_reader(&store, &thread->uncached->hull_cache.reader);
        unlist(thread);
    }
}

static void watch_forks(void) { ods_around_fork(before_fork, after_fork, after_fork_in_child); }

HullStore *ods_shared_store(void)
{
    static Once once = NOT_YET;
    ods_run_once(&once, watch_forks);
    return &store;
}

static void lock_threads(void)
{
    ods_shared_store();
    ods_mutex_lock(&lock);
}

/* ---- the life of a thread ---- */

static void end_thread(void *unused)
{
    (void)unused;
    lock_threads();
    if (started_collider()) {
        retire_thread((Thread *)started_collider());
        ods_thread_key_set(ending, NULL);
    }
    ods_mutex_unlock(&lock);
    set_started_collider(NULL);
}

static bool enlist(Thread *thread)
{
    lock_threads();
    have_key = have_key || ods_thread_key_create(&ending, end_thread);
    bool listed = have_key && ods_thread_key_set(ending, thread);
    if (listed) {
        thread->next = threads;
        thread->link = &threads;
        if (threads) threads->link = &thread->next;
        threads = thread;
    }
    ods_mutex_unlock(&lock);
    return listed;
}

static void report_query(void) { ods_report_progress(PROGRESS_QUERIED); }

Collider *ods_thread_start(void)
{
    ods_watch_exit();
    /* Aligned, so that no two threads write to one cache line. */
    Thread *thread = allocate_aligned(CACHE_LINE, aligned_size(sizeof *thread));
    if (!thread) return NULL;
    thread->uncached = NULL;
    thread->meshes = empty_convex_mesh_cache(sixteenths(settings_in_force.memory_limit, 1));
    if (!ods_collider_open(&thread->collider, &settings_in_force, ods_shared_store()) || !enlist(thread)) {
        ods_collider_close(&thread->collider);
        free_aligned(thread);
        return NULL;
    }
    set_started_collider(&thread->collider);
    if (!ods_has_reported(PROGRESS_QUERIED)) ods_collider_listen(&thread->collider, report_query);
    return &thread->collider;
}

ConvexMeshCache *ods_convex_meshes_of(Collider *collider) { return &((Thread *)collider)->meshes; }

Collider *ods_uncached_collider(void)
{
    Thread *thread = (Thread *)thread_collider();
    if (!thread || LIKELY(thread->uncached)) return thread ? thread->uncached : NULL;
    Settings settings = settings_in_force;
    settings.cache = CACHE_OFF;
    Collider *collider = allocate_aligned(CACHE_LINE, aligned_size(sizeof *collider));
    if (collider && !ods_collider_open(collider, &settings, &store)) {
        ods_collider_close(collider);
        free_aligned(collider);
        return NULL;
    }
    report_query();
    lock_threads();
    thread->uncached = collider;
    ods_mutex_unlock(&lock);
    return collider;
}

void ods_threads_release(const Settings *settings)
{
    lock_threads();
    while (threads) retire_thread(threads);
    forget_started_colliders();
    settings_in_force = *settings;
    if (have_key) ods_thread_key_delete(ending); /* our code may be unloaded before the threads end */
    have_key = false;
    ods_mutex_unlock(&lock);
    ods_store_purge(&store);
    store.limit = store_limit(settings->memory_limit);
}

void ods_threads_release_own(void)
{
    end_thread(NULL);
    ods_store_purge(&store);
}

/* ---- counters ---- */

void ods_counter_totals(uint64_t totals[COUNTER_KINDS])
{
    lock_threads();
    for (int i = 0; i < COUNTER_KINDS; i++) totals[i] = carried[i] + running_total((Counter)i);
    ods_mutex_unlock(&lock);
}

void ods_raise_gauges(uint64_t totals[COUNTER_KINDS])
{
    lock_threads();
    note_levels(totals);
    ods_mutex_unlock(&lock);
}

void ods_counters_reset(void)
{
    lock_threads();
    for (int i = 0; i < FIRST_GAUGE; i++) carried[i] = 0 - running_total((Counter)i);
    memset(most_freed, 0, sizeof most_freed);
    ods_mutex_unlock(&lock);
}

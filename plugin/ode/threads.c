#include "ode/threads.h"
#include "ode/options.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct Thread {
    Collider collider;
    struct Thread *next, **link;
} Thread;

THREAD_LOCAL ThreadSlot ods_thread_slot;
uint64_t ods_era = 1;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Thread *threads;
static pthread_key_t ending;
static bool have_key;
static uint64_t carried[COUNTER_KINDS]; /* from ended threads, less what a reset has taken off */
static void (*start_listener)(void);

static void retire(Thread *thread)
{
    for (int i = 0; i < FIRST_GAUGE; i++) carried[i] += counter_value(&thread->collider.counters, (Counter)i);
    ods_collider_close(&thread->collider);
    free(thread);
}

static void end_thread(void *data)
{
    Thread *thread = data;
    pthread_mutex_lock(&lock);
    if (ods_thread_slot.era == ods_era) {
        *thread->link = thread->next;
        if (thread->next) thread->next->link = thread->link;
        retire(thread);
    }
    pthread_mutex_unlock(&lock);
    ods_thread_slot = (ThreadSlot){NULL, 0};
}

static bool enlist(Thread *thread)
{
    pthread_mutex_lock(&lock);
    have_key = have_key || pthread_key_create(&ending, end_thread) == 0;
    bool listed = have_key && pthread_setspecific(ending, thread) == 0;
    if (listed) {
        thread->next = threads;
        thread->link = &threads;
        if (threads) threads->link = &thread->next;
        threads = thread;
    }
    pthread_mutex_unlock(&lock);
    return listed;
}

Collider *ods_thread_start(void)
{
    /* Aligned, so that no two threads write to one cache line. */
    Thread *thread = aligned_alloc(BLOCK_ALIGNMENT, aligned_size(sizeof *thread));
    if (!thread) return NULL;
    if (!ods_collider_open(&thread->collider, &ods_options()->settings) || !enlist(thread)) {
        ods_collider_close(&thread->collider);
        free(thread);
        return NULL;
    }
    ods_thread_slot = (ThreadSlot){&thread->collider, ods_era};
    if (start_listener) start_listener();
    return &thread->collider;
}

void ods_threads_release(void)
{
    pthread_mutex_lock(&lock);
    for (Thread *next; threads; threads = next) {
        next = threads->next;
        retire(threads);
    }
    if (have_key) pthread_key_delete(ending); /* our code may be unloaded before the threads end */
    have_key = false;
    ods_era++;
    pthread_mutex_unlock(&lock);
}

void ods_threads_listen(void (*listener)(void)) { start_listener = listener; }

static uint64_t running_total(Counter which)
{
    uint64_t total = 0;
    for (const Thread *thread = threads; thread; thread = thread->next)
        total += counter_value(&thread->collider.counters, which);
    return total;
}

void ods_counter_totals(uint64_t totals[COUNTER_KINDS])
{
    pthread_mutex_lock(&lock);
    for (int i = 0; i < COUNTER_KINDS; i++) totals[i] = carried[i] + running_total((Counter)i);
    pthread_mutex_unlock(&lock);
}

void ods_counters_reset(void)
{
    pthread_mutex_lock(&lock);
    for (int i = 0; i < FIRST_GAUGE; i++) carried[i] = 0 - running_total((Counter)i);
    pthread_mutex_unlock(&lock);
}

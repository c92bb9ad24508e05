#include "measure.h"

#include "../ode/binding.h"
#include "../ode/threads.h"
#include "stopwatch.h"

#include <setjmp.h>
#include <stdarg.h>

typedef void DebugHandler(int code, const char *format, va_list arguments);

static struct {
    DebugHandler *(*get)(void);
    void (*set)(DebugHandler *handler);
} guards[2];

static Mutex lock = UNLOCKED_MUTEX;
static _Thread_local bool is_measuring;
static _Thread_local jmp_buf *landing;
static DebugHandler *hosts_handler;

void ods_lock_comparisons(void) { ods_mutex_lock(&lock); }
void ods_unlock_comparisons(void) { ods_mutex_unlock(&lock); }

/* A comparison holds this lock while it takes the collider's, so a fork must take it first: that is, hear of it
 * last. */
static void watch_forks(void)
{
    ods_shared_store();
    ods_around_fork(ods_lock_comparisons, ods_unlock_comparisons, ods_unlock_comparisons);
}

void ods_prepare_measuring(bool single, AnyFunction *get_handler, AnyFunction *set_handler)
{
    static Once once = NOT_YET;
    ods_run_once(&once, watch_forks);
    guards[single].get = (DebugHandler * (*)(void)) get_handler;
    guards[single].set = get_handler ? (void (*)(DebugHandler *))set_handler : NULL;
}

bool ods_begin_measuring(void)
{
    if (is_measuring) return false;
    is_measuring = true;
    return true;
}

void ods_end_measuring(void) { is_measuring = false; }

/* Another thread's assertion is the program's business. */
static void leave_stock(int code, const char *format, va_list arguments)
{
    if (landing) longjmp(*landing, 1);
    if (hosts_handler) hosts_handler(code, format, arguments);
}

int ods_time_stock(ColliderEntry entry, bool single, const Call *call, int64_t *nanoseconds)
{
    jmp_buf here;
    volatile int count = -1;
    *nanoseconds = 0;
    hosts_handler = guards[single].set ? guards[single].get() : NULL;
    if (guards[single].set) guards[single].set(leave_stock);
    landing = &here;
    if (!setjmp(here)) {
        Stopwatch stopwatch = ods_start_stopwatch();
        count = ods_call_entry(entry, single, call);
        *nanoseconds = ods_read_stopwatch(stopwatch);
    }
    landing = NULL;
    if (guards[single].set) guards[single].set(hosts_handler);
    return count;
}

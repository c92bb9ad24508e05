#include "compare.h"
#include "../ode/options.h"
#include "../ode/threads.h"
#include "verdicts.h"

#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <time.h>

typedef void DebugHandler(int code, const char *format, va_list arguments);

static struct {
    DebugHandler *(*get)(void);
    void (*set)(DebugHandler *handler);
} guards[2];

/* One comparison at a time: the handler and the tallies belong to the whole process. */
static Mutex lock = UNLOCKED_MUTEX;
static _Thread_local jmp_buf *landing;

static void lock_comparisons(void) { mutex_lock(&lock); }
static void unlock_comparisons(void) { mutex_unlock(&lock); }

/* A comparison holds this lock while it takes the collider's, so a fork must take it first: that is, hear of it last.
 */
static void watch_forks(void)
{
    ods_shared_store();
    around_fork(lock_comparisons, unlock_comparisons, unlock_comparisons);
}

void ods_compare_guard(bool single, AnyFunction *get_handler, AnyFunction *set_handler)
{
    static Once once = NOT_YET;
    run_once(&once, watch_forks);
    guards[single].get = (DebugHandler * (*)(void)) get_handler;
    guards[single].set = get_handler ? (void (*)(DebugHandler *))set_handler : NULL;
}

static void leave_stock(int code, const char *format, va_list arguments)
{
    (void)code, (void)format, (void)arguments;
    if (landing) longjmp(*landing, 1);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* -1 if an assertion fails. */
static int call_stock(bool single, ShapeKind partner, const Call *call)
{
    jmp_buf here;
    volatile int count = -1;
    DebugHandler *hosts = guards[single].set ? guards[single].get() : NULL;
    if (guards[single].set) guards[single].set(leave_stock);
    landing = &here;
    if (!setjmp(here))
        count = ods_call_previous(single, partner, call->convex, call->other, call->flags, call->contacts, call->skip);
    landing = NULL;
    if (guards[single].set) guards[single].set(hosts);
    return count;
}

static Answer ask(bool stock, bool single, ShapeKind partner, const Call *call)
{
    Answer answer = {.sound = true, .seconds = -now()};
    answer.count =
        stock ? call_stock(single, partner, call)
              : ods_colliders[single][partner](call->convex, call->other, call->flags, call->contacts, call->skip);
    answer.seconds += now();
    for (ptrdiff_t i = 0; i < answer.count; i++) {
        Contact contact = read_contact((char *)call->contacts + i * call->skip, single);
        answer.sound &= is_sound(&contact);
        if (i == 0 || isgreater(contact.depth, answer.deepest.depth)) answer.deepest = contact;
    }
    return answer;
}

static int compare(Call call, bool single, ShapeKind partner)
{
    enum { ROOM = 64 };
    DoubleContact unused[ROOM];
    int limit = call.flags & ODE_LIMIT_MASK;
    const Call aside = {call.convex, call.other, call.flags - limit + (limit < ROOM ? limit : ROOM), unused,
                        sizeof *unused};
    bool feed_stock = ods_options()->compare == COMPARE_FEED_STOCK;
    ShapePair pair;
    read_shapes(call.convex, call.other, single, partner, &pair);
    /* Stock can hang on what is not finite, and a program that is fed by odesat would never have called it. */
    if (!feed_stock && !ods_can_compare(pair.shapes))
        return ods_colliders[single][partner](call.convex, call.other, call.flags, call.contacts, call.skip);

    mutex_lock(&lock);
    static unsigned turn; /* whoever goes second finds the geoms in the processor's cache */
    Answer answers[2];
    for (unsigned i = turn++ % 2, done = 0; done < 2; done++, i ^= 1)
        answers[i] = ask(i, single, partner, i == feed_stock ? &call : &aside);
    ods_judge_answers(pair.shapes, &answers[0], &answers[1]);
    mutex_unlock(&lock);
    return answers[feed_stock].count > 0 ? answers[feed_stock].count : 0;
}

#define COMPARERS(KIND, name, ...) DEFINE_COLLIDERS(compare, KIND, name)
EACH_PARTNER(COMPARERS)
ColliderFunction *const ods_comparers[2][SHAPE_KINDS] = {EACH_PARTNER(COLLIDER_SLOTS)};

DESTRUCTOR static void report_at_exit(void)
{
    if (!mutex_try_lock(&lock)) return; /* a thread is still colliding */
    /* The program's locale may have a decimal comma, which would spoil the lists of numbers. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t hosts = uselocale(plain);
    ods_print_verdicts();
    uselocale(hosts);
    if (plain) freelocale(plain);
    mutex_unlock(&lock);
}

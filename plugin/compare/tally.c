#include "tally.h"

#include "../ode/options.h"
#include "../ode/progress.h"
#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static Results *_Atomic results;
static bool is_launchers;
static atomic_bool has_calls; /* from this process */

static Results *map_results(int flags, int file)
{
    void *memory = mmap(NULL, sizeof(Results), PROT_READ | PROT_WRITE, flags, file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static void open_results(void)
{
    int host_error = errno;
    int file = ods_open_launchers_file(RESULTS_VARIABLE, RESULTS_FILE_NAME, O_RDWR);
    struct stat status;
    if (file >= 0 && fstat(file, &status) == 0 && status.st_size == sizeof(Results))
        results = map_results(MAP_SHARED, file);
    if (file >= 0) close(file);
    is_launchers = results != NULL;
    if (!results) results = map_results(MAP_PRIVATE | MAP_ANONYMOUS, -1);
    if (results) {
        results->is_in_use = true;
        results->feeds_stock = ods_options()->compare == COMPARE_FEED_STOCK;
        results->uses_convex_meshes = ods_options()->convex_meshes;
    }
    errno = host_error;
}

Results *ods_results(void)
{
    static Once once = NOT_YET;
    ods_run_once(&once, open_results);
    return results;
}

bool ods_is_comparing(void) { return results != NULL; }

/* The system tells the launcher only of processes that have been waited for. */
static void note_processor_time(void)
{
    static _Atomic clock_t noted;
    clock_t now = clock();
    clock_t before = atomic_exchange(&noted, now);
    if (now > before) results->processor_nanoseconds += (int64_t)(now - before) * (1000000000 / CLOCKS_PER_SEC);
}

void ods_tally_call(Group group, ShapeKind first, ShapeKind second, const int64_t nanoseconds[SIDES])
{
    Timing *timing = first < second ? &results->timings[group][first][second] : &results->timings[group][second][first];
    for (Side side = SIDE_ODESAT; side < SIDES; side++)
        atomic_fetch_add_explicit(&timing->nanoseconds[side], nanoseconds[side], memory_order_relaxed);
    if (atomic_fetch_add_explicit(&timing->calls, 1, memory_order_relaxed) % 256 == 0) note_processor_time();
    atomic_store_explicit(&has_calls, true, memory_order_relaxed);
}

DESTRUCTOR static void report_at_exit(void)
{
    if (!has_calls || (is_launchers && !results->is_abandoned)) return;
    /* The program's locale may have a decimal comma, which would spoil the lists of numbers. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t hosts = uselocale(plain);
    static Report report;
    ods_open_report(&report, results, &(Circumstances){.processor_seconds = (double)clock() / CLOCKS_PER_SEC});
    ods_write_report_as_text(stderr, &report);
    ods_close_report(&report);
    uselocale(hosts);
    if (plain) freelocale(plain);
}

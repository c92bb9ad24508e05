#include "tally.h"
#include "../ode/options.h"
#include "../ode/progress.h"
#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static Ledger *ledger;
static bool is_launchers;
static atomic_bool has_calls; /* from this process */

static Ledger *map_ledger(int flags, int file)
{
    void *memory = mmap(NULL, sizeof(Ledger), PROT_READ | PROT_WRITE, flags, file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static void open_ledger(void)
{
    int host_error = errno;
    int file = ods_open_launchers_file(LEDGER_VARIABLE, LEDGER_FILE_NAME, O_RDWR);
    struct stat status;
    if (file >= 0 && fstat(file, &status) == 0 && status.st_size == sizeof(Ledger))
        ledger = map_ledger(MAP_SHARED, file);
    if (file >= 0) close(file);
    is_launchers = ledger != NULL;
    if (!ledger) ledger = map_ledger(MAP_PRIVATE | MAP_ANONYMOUS, -1);
    if (ledger) ledger->feeds_stock = ods_options()->compare == COMPARE_FEED_STOCK;
    if (ledger) ledger->uses_convex_meshes = ods_options()->convex_meshes;
    errno = host_error;
}

Ledger *ods_ledger(void)
{
    static Once once = NOT_YET;
    run_once(&once, open_ledger);
    return ledger;
}

void ods_tally_call(Group group, ShapeKind first, ShapeKind second, const int64_t nanoseconds[SIDES])
{
    Timing *timing = first < second ? &ledger->timings[group][first][second] : &ledger->timings[group][second][first];
    for (Side side = SIDE_ODESAT; side < SIDES; side++)
        atomic_fetch_add_explicit(&timing->nanoseconds[side], nanoseconds[side], memory_order_relaxed);
    atomic_fetch_add_explicit(&timing->calls, 1, memory_order_relaxed);
    atomic_store_explicit(&has_calls, true, memory_order_relaxed);
}

DESTRUCTOR static void report_at_exit(void)
{
    if (!has_calls || (is_launchers && !ledger->is_abandoned)) return;
    /* The program's locale may have a decimal comma, which would spoil the lists of numbers. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t hosts = uselocale(plain);
    static Report report;
    ods_open_report(&report, ledger, NULL, 0);
    ods_write_report_as_text(stderr, &report);
    ods_close_report(&report);
    uselocale(hosts);
    if (plain) freelocale(plain);
}

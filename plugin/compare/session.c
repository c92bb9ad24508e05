#include "session.h"

#include <errno.h>
#include <signal.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

bool ods_create_results(Comparison *comparison)
{
    int file = ods_above_standard_files(memfd_create(RESULTS_FILE_NAME, MFD_CLOEXEC));
    if (file < 0) return false;
    void (*on_limit)(int) = signal(SIGXFSZ, SIG_IGN); /* a limit on the size of files holds for this one too */
    bool has_size = ftruncate(file, sizeof(Results)) == 0;
    signal(SIGXFSZ, on_limit);
    void *memory = has_size ? mmap(NULL, sizeof(Results), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    if (memory == MAP_FAILED) return false;
    comparison->results = memory;
    comparison->results_file = file;
    return true;
}

static bool names_a_page(const char *name)
{
    const char *ending = strrchr(name, '.');
    return ending && (strcasecmp(ending, ".html") == 0 || strcasecmp(ending, ".htm") == 0);
}

static void write_page(FILE *out, const void *report) { ods_write_report_as_page(out, report); }
static void write_json(FILE *out, const void *report) { ods_write_report_as_json(out, report); }

bool ods_finish_comparison(const Comparison *comparison, const Circumstances *run)
{
    static Report report;
    const WholeFile *file = &comparison->report;
    comparison->results->is_abandoned = true;
    ods_open_report(&report, comparison->results, run);
    bool is_written = !file->name || ods_write_file(file, names_a_page(file->name) ? write_page : write_json, &report);
    int error = errno;
    ods_write_report_as_text(stderr, &report);
    ods_close_report(&report);
    errno = error;
    return is_written;
}

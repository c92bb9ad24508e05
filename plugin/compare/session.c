#include "session.h"

#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* If we were started with stderr closed, a new file could take its number and get our messages. */
static int above_standard_files(int file)
{
    if (file < 0 || file > STDERR_FILENO) return file;
    int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(file);
    return moved;
}

bool ods_create_results(Comparison *comparison)
{
    int file = above_standard_files(memfd_create(RESULTS_FILE_NAME, MFD_CLOEXEC));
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

bool ods_reserve_report(Comparison *comparison, const char *name)
{
    int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    comparison->report_is_new = file >= 0;
    if (file < 0 && errno == EEXIST) file = open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    comparison->report_name = name;
    comparison->report_file = above_standard_files(file);
    return comparison->report_file >= 0 && write(comparison->report_file, "", 0) == 0; /* a full device says so */
}

void ods_cancel_comparison(const Comparison *comparison)
{
    if (comparison->report_is_new) unlink(comparison->report_name);
}

static bool names_a_page(const char *name)
{
    const char *ending = strrchr(name, '.');
    return ending && (strcasecmp(ending, ".html") == 0 || strcasecmp(ending, ".htm") == 0);
}

static bool write_file(const Comparison *comparison, const Report *report)
{
    struct stat status;
    int file = comparison->report_file;
    if (fstat(file, &status) != 0 || (S_ISREG(status.st_mode) && ftruncate(file, 0) != 0)) return false;
    FILE *out = fdopen(file, "w");
    if (!out) return false;
    (names_a_page(comparison->report_name) ? ods_write_report_as_page : ods_write_report_as_json)(out, report);
    bool has_failed = ferror(out);
    return fclose(out) == 0 && !has_failed;
}

bool ods_finish_comparison(const Comparison *comparison, char *const *command, int status, bool *had_calls)
{
    static Report report;
    comparison->results->is_abandoned = true;
    ods_open_report(&report, comparison->results, command, status);
    bool is_written = !comparison->report_name || write_file(comparison, &report);
    int error = errno;
    *had_calls = has_any_call(&report);
    if (*had_calls) ods_write_report_as_text(stderr, &report);
    ods_close_report(&report);
    errno = error;
    return is_written;
}

#include "progress.h"

#include <stdatomic.h>

#ifdef ON_WINDOWS

static void tell_launcher(char byte) { (void)byte; } /* there is none */

#else

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static void tell_launcher(char byte)
{
    static const char expected[] = "/memfd:" PROGRESS_FILE_NAME;
    const char *path = getenv(PROGRESS_VARIABLE);
    if (!path) return;
    /* A daemon can outlive the launcher, and by then the path may lead to another process's file. */
    int host_error = errno;
    int file = -1;
    char target[sizeof expected] = "";
    if (readlink(path, target, sizeof target - 1) > 0 && strcmp(target, expected) == 0)
        file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file >= 0) {
        (void)!write(file, &byte, 1);
        close(file);
    }
    errno = host_error;
}

#endif

static atomic_bool reported[PROGRESS_KINDS];

bool ods_has_reported(Progress progress) { return atomic_load_explicit(&reported[progress], memory_order_relaxed); }

void ods_report_progress(Progress progress)
{
    if (!ods_has_reported(progress) && !atomic_exchange(&reported[progress], true)) tell_launcher((char)progress);
}

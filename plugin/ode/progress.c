#include "progress.h"

#include <stdatomic.h>

#ifdef ON_WINDOWS

static void tell_launcher(char byte) { (void)byte; } /* there is none */

#else

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* A daemon can outlive the launcher, and by then the path may lead to another process's file. */
int ods_open_launchers_file(const char *variable, const char *name, int flags)
{
    static const char prefix[] = "/memfd:";
    const char *path = getenv(variable);
    char target[64] = "";
    if (!path || readlink(path, target, sizeof target - 1) <= 0 || strncmp(target, prefix, strlen(prefix)) != 0 ||
        strncmp(target + strlen(prefix), name, strlen(name)) != 0)
        return -1;
    return open(path, flags | O_CLOEXEC);
}

static void tell_launcher(char byte)
{
    int host_error = errno;
    int file = ods_open_launchers_file(PROGRESS_VARIABLE, PROGRESS_FILE_NAME, O_WRONLY | O_APPEND);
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

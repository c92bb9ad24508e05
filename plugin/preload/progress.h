/* How the processes under odesat-run tell it how far the collider got: a byte each, appended to a file in
 * the launcher's memory, which they reach by a path in the environment. */
#ifndef ODESAT_PRELOAD_PROGRESS_H
#define ODESAT_PRELOAD_PROGRESS_H

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PROGRESS_VARIABLE "ODESAT_RUN_PROGRESS"
#define PROGRESS_FILE_NAME "odesat-run"

typedef enum { PROGRESS_NONE, PROGRESS_SAW_ODE, PROGRESS_INSTALLED, PROGRESS_QUERIED } Progress;

static inline void report_progress(Progress progress)
{
    static atomic_uint reported;
    static const char expected[] = "/memfd:" PROGRESS_FILE_NAME;
    const char *path = getenv(PROGRESS_VARIABLE);
    if (!path || atomic_fetch_or(&reported, 1u << progress) >> progress & 1) return;
    /* A daemon can outlive the launcher, and by then the path may lead to another process's file. */
    int host_error = errno;
    int file = -1;
    char target[sizeof expected] = "";
    char byte = (char)progress;
    if (readlink(path, target, sizeof target - 1) > 0 && strcmp(target, expected) == 0)
        file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file >= 0) {
        (void)!write(file, &byte, 1);
        close(file);
    }
    errno = host_error;
}

#endif

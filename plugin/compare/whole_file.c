#include "whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int ods_above_standard_files(int file)
{
    if (file < 0 || file > STDERR_FILENO) return file;
    int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(file);
    return moved;
}

/* A new file beside the one that a name leads to, with that one's permissions. */
typedef struct {
    char target[PATH_MAX], name[PATH_MAX + sizeof "/.odesat-XXXXXX"];
    int file;
} Draft;

static bool open_draft(const char *name, Draft *draft)
{
    if (!realpath(name, draft->target)) snprintf(draft->target, sizeof draft->target, "%s", name);
    const char *slash = strrchr(draft->target, '/');
    snprintf(draft->name, sizeof draft->name, "%.*s.odesat-XXXXXX", slash ? (int)(slash + 1 - draft->target) : 0,
             draft->target);
    mode_t mask = umask(0);
    umask(mask);
    struct stat old = {.st_mode = 0666 & ~mask};
    if (stat(draft->target, &old) == 0 ? access(draft->target, W_OK) != 0 : errno != ENOENT || !*name) return false;
    draft->file = ods_above_standard_files(mkostemp(draft->name, O_CLOEXEC));
    if (draft->file >= 0) fchmod(draft->file, old.st_mode & 0777);
    return draft->file >= 0;
}

bool ods_reserve_file(WholeFile *file, const char *name)
{
    struct stat status;
    *file = (WholeFile){name, -1};
    bool names_a_descriptor = strncmp(name, "/dev/std", 8) == 0 || strncmp(name, "/dev/fd/", 8) == 0;
    if (names_a_descriptor || (stat(name, &status) == 0 && !S_ISREG(status.st_mode))) {
        file->stream = ods_above_standard_files(open(name, O_WRONLY | O_APPEND | O_CLOEXEC));
        return file->stream >= 0 && write(file->stream, "", 0) == 0; /* a full device says so */
    }
    Draft draft;
    return open_draft(name, &draft) && close(draft.file) == 0 && unlink(draft.name) == 0;
}

static bool fill_and_close(int file, void (*write_to)(FILE *out, const void *data), const void *data)
{
    FILE *out = fdopen(file, "w");
    if (!out) return false;
    write_to(out, data);
    bool has_failed = ferror(out);
    return fclose(out) == 0 && !has_failed;
}

/* Signals wait meanwhile, so that no draft is left behind. */
bool ods_write_file(const WholeFile *file, void (*write_to)(FILE *out, const void *data), const void *data)
{
    if (file->stream >= 0) return fill_and_close(file->stream, write_to, data);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    Draft draft;
    bool is_open = open_draft(file->name, &draft);
    bool is_written = is_open && fill_and_close(draft.file, write_to, data) && rename(draft.name, draft.target) == 0;
    int error = errno;
    if (is_open && !is_written) unlink(draft.name);
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return is_written;
}

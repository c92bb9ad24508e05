#include "job_control.h"

#include "../base/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* How often we look for what no signal tells. */
static const struct timespec POLL_PERIOD = {0, 100000000};

/* ---- files ---- */

/* Null if the process's files cannot be seen. */
static DIR *files_of(pid_t process)
{
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/fd", process);
    return opendir(path);
}

void ods_close_inherited_files(void)
{
    DIR *files = files_of(getpid());
    if (!files) return;
    for (const struct dirent *entry; (entry = readdir(files));) {
        int file = (int)strtol(entry->d_name, NULL, 10);
        bool is_ours = fcntl(file, F_GETFD) & FD_CLOEXEC; /* no inherited file is, or it would not have come through */
        if (entry->d_name[0] != '.' && file != STDERR_FILENO && !is_ours) close(file);
    }
    closedir(files);
}

static bool has_closed(pid_t program, const struct stat *file)
{
    DIR *files = files_of(program);
    if (!files) return false;
    bool may_have_it = false;
    for (const struct dirent *entry; !may_have_it && (entry = readdir(files));) {
        struct stat other;
        if (fstatat(dirfd(files), entry->d_name, &other, 0) != 0) may_have_it = errno != ENOENT;
        else may_have_it = other.st_dev == file->st_dev && other.st_ino == file->st_ino;
    }
    closedir(files);
    return !may_have_it;
}

/* We need stderr for a message at the end, but not at the price of holding a pipe open. */
typedef struct {
    struct stat file;
    bool is_watched;
    bool was_closed; /* at the last look. Many programs close it just before they end, so once is not enough. */
} ErrorPipe;

static ErrorPipe find_error_pipe(void)
{
    ErrorPipe errors = {0};
    errors.is_watched =
        fstat(STDERR_FILENO, &errors.file) == 0 && (S_ISFIFO(errors.file.st_mode) || S_ISSOCK(errors.file.st_mode));
    return errors;
}

static void follow_error_pipe(ErrorPipe *errors, pid_t program)
{
    bool is_closed = has_closed(program, &errors->file);
    errors->is_watched = !(is_closed && errors->was_closed);
    errors->was_closed = is_closed;
    if (!errors->is_watched) close(STDERR_FILENO);
}

/* ---- signals ---- */

static void take_signal(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    sigprocmask(SIG_BLOCK, &only, NULL);
}

/* A terminal signals the whole process group, so those signals have reached the program already. */
static bool is_for_program(const siginfo_t *info, pid_t child)
{
    if (info->si_code == SI_KERNEL) return info->si_signo == SIGHUP && getsid(0) == getpid();
    return info->si_code <= 0 && info->si_pid != child;
}

static bool is_stopped(pid_t process)
{
    char path[64];
    char line[512] = "";
    (void)snprintf(path, sizeof path, "/proc/%d/stat", process);
    FILE *file = fopen(path, "r");
    if (!file) return true; /* we cannot tell, so the shell must continue us */
    (void)!fgets(line, sizeof line, file);
    (void)fclose(file);
    const char *name_end = strrchr(line, ')');
    return name_end && (name_end[2] == 'T' || name_end[2] == 't');
}

/* Stops, so that the shell sees the job stop. Someone may then continue only the program, as a debugger does, and a
 * stopped process cannot notice that. So a helper watches meanwhile, and wakes us. */
static void stop_with(pid_t program, int number)
{
    pid_t launcher = getpid();
    pid_t helper = fork();
    if (helper == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        while (getppid() == launcher) {
            nanosleep(&POLL_PERIOD, NULL);
            if (!is_stopped(program)) kill(launcher, SIGCONT);
        }
        _exit(0);
    }
    take_signal(number);
    if (helper < 0) return;
    kill(helper, SIGKILL);
    waitpid(helper, NULL, 0);
}

int ods_supervise(pid_t program)
{
    sigset_t all;
    sigfillset(&all);
    ErrorPipe errors = find_error_pipe();
    for (;;) {
        siginfo_t info;
        int status;
        int number = sigtimedwait(&all, &info, errors.is_watched ? &POLL_PERIOD : NULL);
        if (number > 0 && is_for_program(&info, program)) kill(program, number);
        if (waitpid(program, &status, WNOHANG | WUNTRACED) == program) {
            if (!WIFSTOPPED(status)) return status;
            stop_with(program, WSTOPSIG(status));
        } else if (number < 0 && errors.is_watched) {
            follow_error_pipe(&errors, program);
        }
    }
}

int ods_end_like(int status)
{
    if (WIFEXITED(status)) return WEXITSTATUS(status);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* our core would replace the program's */
    take_signal(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}

/* odesat-run: runs a program with libodesat-preload.so, and says so if the collider was never used.
 *
 * It stays behind as the program's parent, because the program may end in any way, or be a script that starts
 * the real one. It passes signals down, gives the report of a comparison, and ends as the program ends. */
#include "../compare/session.h"
#include "../ode/progress.h"
#include "job_control.h"
#include "silence.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* As env and timeout have them. */
enum { EXIT_LAUNCHER_FAILED = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

#define LIBRARY "libodesat-preload.so"

static const char HELP[] =
    "Usage: odesat-run [OPTION]... PROGRAM [ARGUMENT]...\n"
    "Runs an unmodified ODE program with odesat as its collider.\n\n"
    "  --convex-meshes   make each closed convex trimesh solid\n"
    "  --verbose         print a line when the collider becomes active\n"
    "  --stats           print the counters at exit\n"
    "  --compare[=WHO]   run stock and odesat on every pair, and say at the end whether to switch;\n"
    "                    the program gets the contacts of WHO: odesat (default) or stock\n"
    "  --report FILE     compare, and also write the report as JSON, or as a page if FILE ends in .html\n"
    "  --help, --version\n\n"
    "Other options are ODESAT_* environment variables. The exit status is the program's.\n";

static _Noreturn void fail(int status, const char *what, const char *why)
{
    (void)fprintf(stderr, "odesat-run: %s: %s\n", what, why);
    exit(status);
}

static void set_variable(const char *name, const char *value)
{
    if (setenv(name, value, 1) != 0) fail(EXIT_LAUNCHER_FAILED, name, strerror(errno));
}

/* Returns the index of the program. */
static int read_options(int argc, char **argv, const char **report, bool *compares)
{
    static const struct option options[] = {
        {"verbose", no_argument, NULL, 'b'},       {"stats", no_argument, NULL, 's'},
        {"compare", optional_argument, NULL, 'c'}, {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},       {"convex-meshes", no_argument, NULL, 'm'},
        {"report", required_argument, NULL, 'r'},  {0}};
    for (int option; (option = getopt_long(argc, argv, "+h", options, NULL)) != -1;) {
        if (option == 'h' || option == 'v')
            exit(fputs(option == 'h' ? HELP : "odesat-run " ODESAT_VERSION "\n", stdout) < 0);
        if (option == '?') fail(EXIT_LAUNCHER_FAILED, "bad option", "see odesat-run --help");
        if (option == 'c' && optarg && strcasecmp(optarg, "odesat") != 0 && strcasecmp(optarg, "stock") != 0)
            fail(EXIT_LAUNCHER_FAILED, optarg, "--compare takes odesat or stock");
        *compares |= option == 'c' || option == 'r';
        if (option == 'r') *report = optarg;
        else
            set_variable(option == 'c'   ? "ODESAT_COMPARE"
                         : option == 's' ? "ODESAT_STATS"
                         : option == 'm' ? "ODESAT_CONVEX_MESHES"
                                         : "ODESAT_VERBOSE",
                         optarg ? optarg : "on");
    }
    if (optind == argc) fail(EXIT_LAUNCHER_FAILED, "no program given", "see odesat-run --help");
    return optind;
}

/* A path by which our descendants reach one of our open files. */
static void path_of_descriptor(int file, char path[PATH_MAX])
{
    (void)snprintf(path, PATH_MAX, "/proc/%d/fd/%d", getpid(), file);
}

static void find_library(char path[PATH_MAX])
{
    static const char *const places[] = {ODESAT_BIN_TO_LIB, "../lib"}; /* installed, and in the build tree */
    char self[PATH_MAX];
    char guess[2 * PATH_MAX];
    if (!realpath("/proc/self/exe", self)) fail(EXIT_LAUNCHER_FAILED, "/proc/self/exe", strerror(errno));
    *strrchr(self, '/') = '\0';
    for (int i = 0; i < 2; i++) {
        (void)snprintf(guess, sizeof guess, "%s/%s/" LIBRARY, self, places[i]);
        if (!realpath(guess, path)) continue;
        /* LD_PRELOAD has no way to quote these. */
        if (strpbrk(path, " :")) path_of_descriptor(open(path, O_RDONLY | O_CLOEXEC), path);
        return;
    }
    fail(EXIT_LAUNCHER_FAILED, guess, "not found");
}

/* Ours goes last, since a sanitizer's runtime insists on being first. */
static void add_to_preload(void)
{
    char library[PATH_MAX];
    char *value;
    find_library(library);
    const char *existing = getenv("LD_PRELOAD");
    if (asprintf(&value, "%s%s%s", existing ? existing : "", existing && *existing ? ":" : "", library) < 0)
        fail(EXIT_LAUNCHER_FAILED, "LD_PRELOAD", "out of memory");
    set_variable("LD_PRELOAD", value);
    free(value);
}

/* -1 where the system has no such files; then we cannot tell what happened, and say nothing. */
static int open_progress(void)
{
    char path[PATH_MAX];
    int file = memfd_create(PROGRESS_FILE_NAME, MFD_CLOEXEC);
    path_of_descriptor(file, path);
    if (file >= 0) set_variable(PROGRESS_VARIABLE, path);
    return file;
}

/* A report needs the shared results. Without them, each process compares by itself, and prints what it found if it
 * exits. */
static Comparison prepare_comparison(const char *report)
{
    Comparison comparison = {0};
    const char *mode = getenv("ODESAT_COMPARE");
    bool feeds_stock = mode && strcasestr(mode, "stock");
    if (report && !feeds_stock) set_variable("ODESAT_COMPARE", "odesat");
    if (!report && !mode) return comparison;
    if (ods_create_results(&comparison)) {
        char path[PATH_MAX];
        path_of_descriptor(comparison.results_file, path);
        set_variable(RESULTS_VARIABLE, path);
        comparison.results->feeds_stock = feeds_stock;
    } else if (report) {
        fail(EXIT_LAUNCHER_FAILED, "no shared memory for the report", strerror(errno));
    }
    if (report && !ods_reserve_file(&comparison.report, report)) fail(EXIT_LAUNCHER_FAILED, report, strerror(errno));
    return comparison;
}

/* Leaves every signal blocked in the launcher, and as it was in the program. */
static pid_t start(char **command, int failure_pipe)
{
    sigset_t all;
    sigset_t inherited;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &inherited);
    void (*on_child)(int) = signal(SIGCHLD, SIG_DFL);
    pid_t launcher = getpid();
    pid_t child = fork();
    if (child < 0) fail(EXIT_LAUNCHER_FAILED, "fork", strerror(errno));
    if (child > 0) return child;

    prctl(PR_SET_PDEATHSIG, SIGKILL); /* the one signal that cannot be passed on */
    if (getppid() != launcher) _exit(EXIT_LAUNCHER_FAILED);
    (void)signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &inherited, NULL);
    execvp(command[0], command);
    int error = errno;
    (void)!write(failure_pipe, &error, sizeof error);
    _exit(EXIT_CANNOT_RUN);
}

static double processor_seconds_of_children(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

int main(int argc, char **argv)
{
    const char *report = NULL;
    bool compares = false;
    char **command = argv + read_options(argc, argv, &report, &compares);
    add_to_preload();
    int progress_file = open_progress();
    Comparison comparison = prepare_comparison(report);
    int failure[2];
    int error;
    if (pipe2(failure, O_CLOEXEC) != 0) fail(EXIT_LAUNCHER_FAILED, "pipe", strerror(errno));
    pid_t child = start(command, failure[1]);
    close(failure[1]);
    if (read(failure[0], &error, sizeof error) > 0)
        fail(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, command[0], strerror(error));
    ods_close_inherited_files();

    int status = ods_supervise(child);
    const Reports reports = ods_read_reports(progress_file);
    const Circumstances run = {command, ending_of(status), processor_seconds_of_children(),
                               progress_file >= 0 ? ods_reason_for_no_comparison(&reports, ending_of(status)) : NULL};
    compares = comparison.results && (compares || comparison.results->is_in_use); /* by ODESAT_COMPARE alone */
    bool is_reported = !compares || ods_finish_comparison(&comparison, &run);
    if (!is_reported) (void)fprintf(stderr, "odesat-run: %s: %s\n", report, strerror(errno));
    if (progress_file >= 0 && !compares) ods_explain_silence(&reports, run.ending);
    return is_reported || status != 0 ? ods_end_like(status) : EXIT_LAUNCHER_FAILED;
}

#include "ab/trial.h"
#include "ab/simulate.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_RECORDING_BYTES = 256 << 20 };
#define MIN_SECONDS_ALLOWED 1.5

static Run *current_run;

int filmed_parts(const Scene *scene, int parts[FILM_PARTS])
{
    int count = 0;
    int room = FILM_PARTS - (scene->part_count - scene->bodies);
    int stride = (scene->bodies + room - 1) / room;
    int seen = 0;
    for (int i = 0; i < scene->part_count; i++)
        if (scene->parts[i].role == ROLE_FREE ? seen++ % stride == 0 : scene->parts[i].role != ROLE_GROUND)
            parts[count++] = i;
    return count;
}

static void *shared_memory(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory != MAP_FAILED) return memory;
    perror("odesat-ab: mmap");
    exit(1);
}

static size_t run_bytes(const Recipe *recipe) { return sizeof(Run) + (size_t)recipe->steps * sizeof(float[SERIES]); }

static void keep_reason(int code, const char *format, va_list arguments)
{
    (void)code;
    if (current_run->outcome == ABORTED && !current_run->reason[0])
        vsnprintf(current_run->reason, sizeof current_run->reason, format, arguments);
    _exit(1);
}

static void in_own_process(void (*work)(const Job *), const Job *job)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        current_run = job->run;
        dSetDebugHandler(keep_reason);
        dSetErrorHandler(keep_reason);
        if (use_contender(job->contender)) work(job);
        _exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        perror("odesat-ab: fork");
        exit(1);
    }
    if (WIFSIGNALED(status) && job->run->outcome == ABORTED && !job->run->reason[0])
        snprintf(job->run->reason, sizeof job->run->reason, "%s",
                 WTERMSIG(status) == SIGALRM ? "a step hung" : strsignal(WTERMSIG(status)));
    if (isatty(STDERR_FILENO)) fputs("\033[K", stderr);
}

Trial trial_run(const Recipe *recipe, unsigned wanted, int patience)
{
    Trial trial = {*recipe, scene_open(recipe), {NULL}};
    size_t step_bytes = (size_t)trial.scene.part_count * sizeof(Placing);
    int recorded = (size_t)recipe->steps < MAX_RECORDING_BYTES / step_bytes ? recipe->steps
                                                                            : (int)(MAX_RECORDING_BYTES / step_bytes);
    size_t recording_bytes = sizeof(Recording) + (size_t)recorded * step_bytes;
    Recording *recording = shared_memory(recording_bytes);
    recording->first_step = recipe->steps - recorded;

    /* odesat goes first: its run is the one that is recorded, and that sets the time for the others. */
    static const Contender order[CONTENDERS] = {ODESAT, STOCK_LIBCCD, STOCK_NATIVE};
    double allowed = INFINITY;
    for (int i = 0; i < CONTENDERS; i++) {
        Contender contender = order[i];
        if (!(wanted >> contender & 1)) continue;
        Run *run = trial.runs[contender] = shared_memory(run_bytes(recipe));
        run->replay_ns = NAN;
        Job job = {&trial.scene, recipe, contender, allowed, recording->steps ? NULL : recording, run};
        in_own_process(simulate, &job);
        job.recording = recording;
        job.seconds_allowed = allowed / 4;
        in_own_process(replay, &job);
        if (contender == ODESAT && patience > 0) allowed = max(MIN_SECONDS_ALLOWED, patience * run->step_seconds);
    }
    munmap(recording, recording_bytes);
    return trial;
}

void trial_free(Trial *trial)
{
    for (int i = 0; i < CONTENDERS; i++)
        if (trial->runs[i]) munmap(trial->runs[i], run_bytes(&trial->recipe));
    scene_close(&trial->scene);
}

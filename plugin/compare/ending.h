/* How the program ended. */
#pragma once
#include "../base/text.h"

#include <signal.h>
#include <stdbool.h>
#include <sys/wait.h>

typedef struct {
    int exit_status, signal;
} Ending;

static inline Ending ending_of(int wait_status)
{
    return (Ending){WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 0,
                    WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0};
}

/* A shell between us and the program turns its signal into a status above 128. */
static inline int signal_in(Ending ending)
{
    return ending.exit_status > 128 && ending.exit_status <= 128 + SIGSYS ? ending.exit_status - 128 : ending.signal;
}

static inline bool has_crashed(Ending ending)
{
    int signal = signal_in(ending);
    return signal == SIGABRT || signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL ||
           signal == SIGTRAP || signal == SIGSYS;
}

/* To be stopped from outside, as by Ctrl-C, is no failure. */
static inline bool has_failed(Ending ending)
{
    return has_crashed(ending) || (ending.exit_status != 0 && !signal_in(ending));
}

/* Words that follow "the program". */
static inline void describe_ending(Ending ending, char *text, size_t room)
{
    int signal = signal_in(ending);
    if (signal == SIGABRT) append_text(text, room, "aborted, as it does when an assertion fails");
    else if (signal)
        append_text(text, room, "%s (signal %d: %s)", has_crashed(ending) ? "crashed" : "was stopped", signal,
                    strsignal(signal));
    else if (ending.exit_status) append_text(text, room, "failed with exit status %d", ending.exit_status);
    else append_text(text, room, "ended normally");
}

/* How the processes under odesat-run tell it how far the collider got, and what else was collided: a byte each,
 * appended to a file in the launcher's memory, which they reach by a path in the environment. A program that has odesat
 * linked in reports too. */
#pragma once
#include "abi.h"

#define PROGRESS_VARIABLE "ODESAT_RUN_PROGRESS"
#define PROGRESS_FILE_NAME "odesat-run"

typedef enum {
    PROGRESS_NONE,
    PROGRESS_SAW_ODE,
    PROGRESS_DISABLED,
    PROGRESS_INSTALLED,
    PROGRESS_QUERIED,
    PROGRESS_SAW_PAIR, /* and on from here, one for each pair of classes */
    PROGRESS_KINDS = PROGRESS_SAW_PAIR + ODE_FIRST_SPACE_CLASS * ODE_FIRST_SPACE_CLASS
} Progress;

/* The file of that name, whose path the launcher put in that variable; or -1. Not on Windows. */
int ods_open_launchers_file(const char *variable, const char *name, int flags);

/* Each is passed on only once, and only under the launcher. */
void ods_report_progress(Progress progress);
bool ods_has_reported(Progress progress);

static inline Progress progress_of_pair(int first_class, int second_class)
{
    int low = first_class < second_class ? first_class : second_class;
    return (Progress)(PROGRESS_SAW_PAIR + low * ODE_FIRST_SPACE_CLASS + first_class + second_class - low);
}

static inline void ods_report_pair(int first_class, int second_class)
{
    ods_report_progress(progress_of_pair(first_class, second_class));
}

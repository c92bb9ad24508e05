/* Sorts the differences between two colliders' answers, and keeps the worst of each kind.
 * Not safe for threads. */
#ifndef ODESAT_PRELOAD_VERDICTS_H
#define ODESAT_PRELOAD_VERDICTS_H

#include "../ode/shapes.h"

typedef struct {
    int count; /* -1 after a failed assertion */
    bool sound;
    Contact deepest;
    double seconds;
} Answer;

/* Whether both shapes have points, and all their numbers are finite. Stock crashes on a mesh that is too small to have
 * a tree. */
bool ods_can_compare(const Shape shapes[2]);

void ods_judge_answers(const Shape shapes[2], const Answer *ours, const Answer *stock);

/* On stderr. Prints nothing if nothing was judged. */
void ods_print_verdicts(void);

#endif

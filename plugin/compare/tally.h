/* This process's side of the results. */
#pragma once
#include "results.h"

/* The launcher's, or else one of our own, which is reported when the process exits. Null if there is no memory. */
Results *ods_results(void);

/* Counts one call. Safe for threads. */
void ods_tally_call(Group group, ShapeKind first, ShapeKind second, const int64_t nanoseconds[SIDES]);

/* Whether this process has asked for the results. */
bool ods_is_comparing(void);

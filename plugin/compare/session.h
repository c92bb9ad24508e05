/* The launcher's side of --compare: it owns the results, and reports once the program has ended. */
#pragma once
#include "results.h"

typedef struct {
    Results *results; /* or null */
    int results_file;
    const char *report_name; /* or null */
    int report_file;
    bool report_is_new;
} Comparison;

/* These two fail with errno set. A report that exists keeps its contents until there are new ones. */
bool ods_create_results(Comparison *comparison);
bool ods_reserve_report(Comparison *comparison, const char *name);

/* For a program that did not start. */
void ods_cancel_comparison(const Comparison *comparison);

/* Prints the report unless there were no calls, and writes the file. Fails, with errno set, if it cannot. */
bool ods_finish_comparison(const Comparison *comparison, char *const *command, int status, bool *had_calls);

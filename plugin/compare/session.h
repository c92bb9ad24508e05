/* The launcher's side of --compare: it owns the results, and reports once the program has ended. */
#pragma once
#include "report.h"
#include "whole_file.h"

typedef struct {
    Results *results; /* or null */
    int results_file;
    WholeFile report; /* its name may be null */
} Comparison;

/* Fails with errno set. */
bool ods_create_results(Comparison *comparison);

/* Prints the report, and writes the file. Fails, with errno set, if it cannot. */
bool ods_finish_comparison(const Comparison *comparison, const Circumstances *run);

/* A trial as a table, as JSON, and as a page. */
#ifndef ODESAT_AB_REPORT_H
#define ODESAT_AB_REPORT_H

#include "ab/trial.h"

#include <stdio.h>

void print_trial(const Trial *trial);

/* One JSON object. The page also wants the shapes, the series and the film. */
void write_trial_json(FILE *out, const Trial *trial, bool for_page);

void write_page(FILE *out, const Trial *trials, int count);

#endif

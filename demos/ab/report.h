/* Trials and their summary for a terminal, as JSON, and as a page. */
#pragma once
#include "ab/summary.h"

#include <stdio.h>

void print_trial(const Trial *trial);
void print_summary(const Summary *summary);

/* One JSON object. `write_more`, if not null, adds members to each scene's. */
void write_results(FILE *out, const Trial *trials, const Summary *summary,
                   void (*write_more)(FILE *out, const Trial *trial));

void write_page(FILE *out, const Trial *trials, const Summary *summary);

/* For the page: a JSON array of pairs of hulls, with what the search culls as they close in. */
void write_culling(FILE *out);

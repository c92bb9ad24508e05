/* Why odesat served or compared nothing, from what the program's processes have told the launcher. */
#pragma once
#include "../compare/ending.h"
#include "../ode/progress.h"

typedef struct {
    bool reported[PROGRESS_KINDS];
} Reports;

Reports ods_read_reports(int progress_file);

/* For a plain run. Says nothing if odesat was used. */
void ods_explain_silence(const Reports *reports, Ending ending);

/* For a comparison that has no calls: the reason and the remedy, or null if it ran and met no pair that it serves. */
const char *ods_reason_for_no_comparison(const Reports *reports, Ending ending);

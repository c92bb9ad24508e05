/* The launcher's last word, if odesat got no calls. */
#pragma once

/* Reads what the program's processes have reported: see ode/progress.h. */
void ods_explain_silence(int progress_file);

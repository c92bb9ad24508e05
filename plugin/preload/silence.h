/* The launcher's last word, if odesat got no calls. */
#ifndef ODESAT_PRELOAD_SILENCE_H
#define ODESAT_PRELOAD_SILENCE_H

/* Reads what the program's processes have reported: see ode/progress.h. */
void ods_explain_silence(int progress_file);

#endif

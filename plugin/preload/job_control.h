/* The launcher's parent takes it for the program. These make that so for signals, job control and pipes. Every signal
 * must be blocked. */
#pragma once
#include <sys/types.h>

/* The other end of a pipe must see it close when the program closes it. Keeps stderr, and the files that we opened to
 * close on exec: the program reaches those through /proc. */
void ods_close_inherited_files(void);

/* Passes signals on and stops when the program stops, until it ends. Returns its status, as from waitpid. */
int ods_supervise(pid_t program);

/* Dies of the signal that the program died of, or else returns the exit status. */
int ods_end_like(int status);

/* The counters, by name and as a report. */
#ifndef ODESAT_ODE_STATS_H
#define ODESAT_ODE_STATS_H

#include <stdint.h>

const char *ods_counter_name(int index);
uint64_t ods_counter_named(const char *name);
void ods_say_stats(void);

#endif

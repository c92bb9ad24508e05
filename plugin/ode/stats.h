/* The counters, by name and as a report. */
#pragma once
#include <stdint.h>

const char *ods_counter_name(int index);
uint64_t ods_counter_named(const char *name);
void ods_say_stats(void);

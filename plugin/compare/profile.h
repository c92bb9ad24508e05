/* Under --compare, times the rest of the narrow phase: the pairs that are left to ODE. */
#pragma once
#include <stdbool.h>

/* For a binding that has just been attached. Needs the results, and ods_prepare_measuring. */
void ods_start_profile(bool single);

/* Under odesat-run, notes which pairs of classes the program leaves to ODE, so that the launcher can say why odesat got
 * no calls. */
#pragma once
#include <stdbool.h>

/* For a binding that has just been attached. */
void ods_start_census(bool single);

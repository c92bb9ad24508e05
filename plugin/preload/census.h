/* Under odesat-run, notes which pairs of classes the program leaves to ODE, so that the launcher can say why odesat got
 * no calls. */
#ifndef ODESAT_PRELOAD_CENSUS_H
#define ODESAT_PRELOAD_CENSUS_H

#include <stdbool.h>

/* For a binding that has just been attached. */
void ods_start_census(bool single);

#endif

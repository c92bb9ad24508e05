/* odesat-run --compare: both colliders answer every pair with a convex geom. */
#ifndef ODESAT_COMPARE_COMPARE_H
#define ODESAT_COMPARE_COMPARE_H

#include "../ode/abi.h"

/* Like ods_colliders. They need the ledger, and ods_prepare_measuring. */
extern ColliderFunction *const ods_comparers[2][SHAPE_KINDS];

#endif

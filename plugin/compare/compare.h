/* odesat-run --compare: both colliders answer every pair that odesat serves. */
#pragma once
#include "../ode/abi.h"

/* A binding's wrapper, for each precision. They need the results, and ods_prepare_measuring. */
extern ColliderFunction *const ods_comparers[2];

/* A second look at two shapes that a query has refused. */
#pragma once
#include "shapes.h"

/* Frees memory, or gives each shape the nearest true rotation. Returns STATUS_OK if the query is worth a second try,
 * and else why not. A shape that is beyond repair counts as bad input, since ODE's own routines could hang on it. */
Status ods_prepare_retry(Status status, ShapePair *pair);

static inline bool is_bad_input(Status status)
{
    return status == STATUS_EMPTY || status == STATUS_BAD_POINTS || status == STATUS_BAD_SIZE ||
           status == STATUS_BAD_POSE;
}

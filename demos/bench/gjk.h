/* A plain GJK distance query, as a yardstick for the search on hulls that are apart. */
#ifndef ODESAT_BENCH_GJK_H
#define ODESAT_BENCH_GJK_H

#include "oracle/clouds.h"

/* 0 if the hulls overlap. */
double gjk_distance(const Cloud *a, const Cloud *b, const Pose *b_in_a);

#endif
